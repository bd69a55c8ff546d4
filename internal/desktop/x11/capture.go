//go:build linux

package x11

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"deskbot/internal/desktop"
)

const (
	// repaintTime is what a program gets to draw a frame.
	repaintTime = 40 * time.Millisecond
	// redrawLimit is how long a covered program may take to hear that it must draw.
	redrawLimit = 800 * time.Millisecond
)

// capturer holds the shared memory and the redirected windows that captures use.
type capturer struct {
	sync.Mutex
	segment    shm.Seg
	memory     []byte   // shared with the server
	unshared   bool     // the server is on another machine or in another container
	redirected sync.Map // the top-level windows that the server draws off screen for us
}

// Monitors lists the monitors. Xinerama puts the primary first.
func (d *Desktop) Monitors(ctx context.Context) ([]desktop.Monitor, error) {
	return within(ctx, func() ([]desktop.Monitor, error) {
		areas, err := d.x.monitors()
		scale := d.x.scale()
		var monitors []desktop.Monitor
		for _, area := range areas {
			monitors = append(monitors, desktop.Monitor{Bounds: area, Scale: scale})
		}
		return monitors, err
	})
}

func (x *conn) monitors() ([]image.Rectangle, error) {
	whole, err := x.askBounds(x.root)()
	if err != nil {
		return nil, err
	}
	var areas []image.Rectangle
	if x.has(extXinerama) {
		reply, err := xinerama.QueryScreens(x.Conn).Reply()
		if err != nil {
			return nil, err
		}
		for _, s := range reply.ScreenInfo {
			area := rectangle(s.XOrg, s.YOrg, s.Width, s.Height).Intersect(whole)
			if !area.Empty() && !slices.Contains(areas, area) { // mirrored monitors are one
				areas = append(areas, area)
			}
		}
	}
	if len(areas) == 0 {
		areas = append(areas, whole)
	}
	return areas, nil
}

// scale is the same on all monitors under X11.
func (x *conn) scale() float64 {
	for line := range strings.Lines(x.property(x.root, "RESOURCE_MANAGER").text()) {
		if value, ok := strings.CutPrefix(line, "Xft.dpi:"); ok {
			if dpi, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && dpi > 0 {
				return dpi / 96
			}
		}
	}
	return 1
}

// Capture returns what the person sees in area.
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	return within(ctx, func() (*image.RGBA, error) { return d.capture(area) })
}

func (d *Desktop) capture(area image.Rectangle) (*image.RGBA, error) {
	monitors, err := d.x.monitors()
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	if !slices.ContainsFunc(monitors, area.In) {
		draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	}
	for _, monitor := range monitors {
		if err := d.capturer.read(d.x, xproto.Drawable(d.x.root), image.Point{}, picture, area.Intersect(monitor)); err != nil {
			return nil, err
		}
	}
	return picture, nil
}

// CaptureWindow returns w's frame. Where w is covered, the server is asked to keep it off screen from now on.
func (d *Desktop) CaptureWindow(ctx context.Context, w desktop.Window) (*image.RGBA, error) {
	return within(ctx, func() (*image.RGBA, error) {
		layers, err := d.layers()
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(layers, func(l layer) bool { return l.ID == w.ID })
		if at < 0 {
			return nil, desktop.ErrGone
		}
		l := layers[at]
		covers := func(above layer) bool { return !above.Minimized && above.Frame.Overlaps(l.Frame) }
		switch {
		case l.Minimized:
			return nil, fmt.Errorf("%w: a minimised window has no picture; focus it first", desktop.ErrUnsupported)
		case !slices.ContainsFunc(layers[:at], covers):
			return d.capture(l.Frame)
		case !d.x.has(extComposite):
			return nil, fmt.Errorf("%w: this X server keeps no picture of a covered window; focus it first", desktop.ErrUnsupported)
		}
		if _, ok := d.capturer.redirected.Load(l.top); ok {
			return d.captureOffScreen(l)
		}
		return d.redirect(ctx, l)
	})
}

// redirect has the server keep l off screen, and waits until the program has drawn the part that was covered: until
// then that part holds the pixels of the window above.
func (d *Desktop) redirect(ctx context.Context, l layer) (*image.RGBA, error) {
	if _, err := composite.QueryVersion(d.x.Conn, 0, 4).Reply(); err != nil {
		return nil, err
	}
	if err := composite.RedirectWindowChecked(d.x.Conn, l.top, composite.RedirectAutomatic).Check(); err != nil {
		return nil, err
	}
	var picture *image.RGBA
	for range 4 {
		brief, cancel := context.WithTimeout(ctx, redrawLimit)
		err := d.x.catchUp(brief, xproto.Window(l.ID), repaintTime)
		cancel()
		if err != nil {
			return nil, err
		}
		time.Sleep(repaintTime)
		previous := picture
		if picture, err = d.captureOffScreen(l); err != nil {
			return nil, err
		}
		if previous != nil && bytes.Equal(previous.Pix, picture.Pix) {
			break
		}
	}
	d.capturer.redirected.Store(l.top, true)
	return picture, nil
}

func (d *Desktop) captureOffScreen(l layer) (*image.RGBA, error) {
	area, err := d.x.askBounds(l.top)()
	if err != nil {
		return nil, err
	}
	pixmap, err := xproto.NewPixmapId(d.x.Conn)
	if err != nil {
		return nil, err
	}
	if err := composite.NameWindowPixmapChecked(d.x.Conn, l.top, pixmap).Check(); err != nil {
		d.capturer.redirected.Delete(l.top) // the number may name a new window by now
		return nil, err
	}
	defer xproto.FreePixmap(d.x.Conn, pixmap)
	size, err := xproto.GetGeometry(d.x.Conn, xproto.Drawable(pixmap)).Reply()
	if err != nil {
		return nil, err
	}
	area = area.Inset(-(int(size.Width) - area.Dx()) / 2) // the pixmap includes the window's border
	picture := image.NewRGBA(area.Intersect(l.Frame))
	return picture, d.capturer.read(d.x, xproto.Drawable(pixmap), area.Min, picture, picture.Rect)
}

// read copies an area into picture, from a drawable whose corner is at origin.
func (c *capturer) read(x *conn, from xproto.Drawable, origin image.Point, picture *image.RGBA, area image.Rectangle) error {
	if area.Empty() {
		return nil
	}
	c.Lock()
	defer c.Unlock()
	left, top := int16(area.Min.X-origin.X), int16(area.Min.Y-origin.Y)
	width, height := uint16(area.Dx()), uint16(area.Dy())
	const allPlanes = ^uint32(0)
	if c.share(x, 4*area.Dx()*area.Dy()) {
		reply, err := shm.GetImage(x.Conn, from, left, top, width, height, allPlanes, xproto.ImageFormatZPixmap, c.segment, 0).Reply()
		if err != nil {
			return err
		}
		return convert(picture, area, c.memory[:reply.Size], reply.Depth)
	}
	reply, err := xproto.GetImage(x.Conn, xproto.ImageFormatZPixmap, from, left, top, width, height, allPlanes).Reply()
	if err != nil {
		return err
	}
	return convert(picture, area, reply.Data, reply.Depth)
}

// share reports whether at least size bytes are shared with the server.
func (c *capturer) share(x *conn, size int) bool {
	if c.unshared || len(c.memory) >= size {
		return !c.unshared
	}
	c.release(x)
	c.unshared = !x.has(extShm) || !strings.HasPrefix(x.display, ":") || c.attach(x, size) != nil
	return !c.unshared
}

func (c *capturer) attach(x *conn, size int) error {
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return err
	}
	c.memory, err = unix.SysvShmAttach(id, 0, 0)
	// Linux keeps a removed segment while it is attached, so nothing is left behind even after a kill.
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	if err != nil {
		return err
	}
	if c.segment, err = shm.NewSegId(x.Conn); err != nil {
		return err
	}
	return shm.AttachChecked(x.Conn, c.segment, uint32(id), false).Check()
}

func (c *capturer) release(x *conn) {
	if c.memory != nil {
		shm.Detach(x.Conn, c.segment)
		_ = unix.SysvShmDetach(c.memory)
		c.memory = nil
	}
}

// convert writes the server's little-endian pixels into an area of picture.
func convert(picture *image.RGBA, area image.Rectangle, data []byte, depth byte) error {
	stride := len(data) / area.Dy()
	for y := range area.Dy() {
		from, to := data[y*stride:], picture.Pix[picture.PixOffset(area.Min.X, area.Min.Y+y):][:4*area.Dx()]
		switch {
		case (depth == 24 || depth == 32) && stride >= len(to):
			for i := 0; i < len(to); i += 4 {
				binary.LittleEndian.PutUint32(to[i:], bits.ReverseBytes32(binary.LittleEndian.Uint32(from[i:])<<8|0xff))
			}
		case depth == 16: // usual over VNC and xrdp
			for i := 0; i < len(to); i += 4 {
				p := int(binary.LittleEndian.Uint16(from[i/2:]))
				copy(to[i:], []byte{byte((p >> 11) * 255 / 31), byte((p >> 5 & 63) * 255 / 63), byte((p & 31) * 255 / 31), 0xff})
			}
		default:
			return fmt.Errorf("%w: the display has %d bits a pixel; start it with a depth of 24", desktop.ErrUnsupported, depth)
		}
	}
	return nil
}
