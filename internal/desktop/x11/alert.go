//go:build linux

package x11

import (
	"bufio"
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// An alert's measures, in pixels at 96 DPI.
const (
	alertWidth    = 420
	alertMargin   = 16
	alertFontSize = 18
	alertMaxLines = 12
)

// alert is the job of the helper that shows one.
type alert struct {
	Text     string
	Duration time.Duration
}

// Notify shows the alert in a window of deskbot's own, since a bare display has no notification service.
func (d *Desktop) Notify(ctx context.Context, text string, duration time.Duration) error {
	h, err := startHelper(ctx, alertHelper, alert{text, duration})
	if err != nil {
		return err
	}
	return h.orders.Close()
}

// showAlert keeps an alert on top until its time is up or it is clicked.
func showAlert(x *conn, orders *bufio.Reader) error {
	var job alert
	if err := readJob(orders, &job); err != nil {
		return err
	}
	window, err := x.openAlert(job.Text)
	if err != nil {
		return err
	}
	report(statusReady)
	events, end := x.events(), time.After(job.Duration)
	for raise := time.Tick(time.Second); ; {
		select {
		case event, open := <-events:
			if _, clicked := event.(xproto.ButtonReleaseEvent); clicked || !open {
				return nil
			}
		case <-raise:
			xproto.ConfigureWindow(x.Conn, window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
		case <-end:
			return nil
		}
	}
}

func (x *conn) openAlert(text string) (xproto.Window, error) {
	scale := x.scale()
	picture := drawAlert(text, faceFor(text, alertFontSize*scale), scale)
	background, err := x.upload(picture)
	if err != nil {
		return 0, err
	}
	area, err := x.freeCorner(picture.Rect.Size())
	if err != nil {
		return 0, err
	}
	window, err := xproto.NewWindowId(x.Conn)
	if err != nil {
		return 0, err
	}
	xproto.CreateWindow(x.Conn, 0, window, x.root, int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()),
		0, xproto.WindowClassInputOutput, 0, xproto.CwBackPixmap|xproto.CwOverrideRedirect|xproto.CwEventMask,
		[]uint32{uint32(background), 1, xproto.EventMaskButtonPress | xproto.EventMaskButtonRelease})
	x.setProperty(window, x.atom("_NET_WM_NAME"), x.atom("UTF8_STRING"), 8, []byte(text[:min(len(text), chunkSize)]))
	x.setProperty(window, xproto.AtomWmName, xproto.AtomString, 8, []byte("deskbot"))
	x.setProperty(window, xproto.AtomWmClass, xproto.AtomString, 8, []byte("deskbot\x00deskbot\x00"))
	x.setProperty(window, x.atom("_NET_WM_WINDOW_TYPE"), xproto.AtomAtom, 32,
		encode32(uint32(x.atom("_NET_WM_WINDOW_TYPE_NOTIFICATION"))))
	return window, xproto.MapWindowChecked(x.Conn, window).Check()
}

// freeCorner finds room at the top right of the primary monitor, below the alerts that are there.
func (x *conn) freeCorner(size image.Point) (image.Rectangle, error) {
	monitors, err := x.monitors()
	if err != nil {
		return image.Rectangle{}, err
	}
	area := image.Rectangle{Max: size}.Add(image.Pt(monitors[0].Max.X-size.X-alertMargin, monitors[0].Min.Y+3*alertMargin))
	layers, err := x.stack()
	for _, l := range slices.Backward(layers) {
		if other, err := x.askBounds(l.top)(); err == nil && l.popup && other.Overlaps(area) &&
			other.Max.Y+alertMargin+size.Y <= monitors[0].Max.Y {
			area = area.Add(image.Pt(0, other.Max.Y+alertMargin/2-area.Min.Y))
		}
	}
	return area, err
}

// upload copies a picture to the server, a row at a time.
func (x *conn) upload(picture *image.RGBA) (xproto.Pixmap, error) {
	pixmap, err := xproto.NewPixmapId(x.Conn)
	if err != nil {
		return 0, err
	}
	pen, err := xproto.NewGcontextId(x.Conn)
	if err != nil {
		return 0, err
	}
	size, depth := picture.Rect.Size(), x.screen.RootDepth
	xproto.CreatePixmap(x.Conn, depth, pixmap, xproto.Drawable(x.root), uint16(size.X), uint16(size.Y))
	xproto.CreateGC(x.Conn, pen, xproto.Drawable(pixmap), 0, nil)
	for y := range size.Y {
		var row []byte
		for column := range size.X {
			c := picture.RGBAAt(column, y)
			if depth == 16 {
				row = append(row, c.G>>2<<5|c.B>>3, c.R&0xf8|c.G>>5)
			} else {
				row = append(row, c.B, c.G, c.R, 0)
			}
		}
		xproto.PutImage(x.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(pixmap), pen, uint16(size.X), 1, 0, int16(y), 0, depth, row)
	}
	return pixmap, nil
}

func drawAlert(text string, face font.Face, scale float64) *image.RGBA {
	width, margin := int(alertWidth*scale), int(alertMargin*scale)
	lines, pitch := wrap(text, face, width-2*margin), face.Metrics().Height.Ceil()*6/5
	picture := image.NewRGBA(image.Rect(0, 0, width, 2*margin+pitch*len(lines)))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{0xd9, 0x77, 0x06, 0xff}), image.Point{}, draw.Src)
	draw.Draw(picture, picture.Rect.Inset(2), image.NewUniform(color.RGBA{0xff, 0xfb, 0xeb, 0xff}), image.Point{}, draw.Src)
	for i, line := range lines {
		pen := font.Drawer{Dst: picture, Src: image.Black, Face: face, Dot: fixed.P(margin, margin+i*pitch+face.Metrics().Ascent.Ceil())}
		pen.DrawString(line)
	}
	return picture
}

// wrap breaks lines at the last space that fits, or anywhere in text without spaces.
func wrap(text string, face font.Face, width int) []string {
	lines := []string{""}
	for _, r := range strings.NewReplacer("\r", "", "\t", " ").Replace(text) {
		last := &lines[len(lines)-1]
		switch {
		case len(lines) > alertMaxLines:
			return append(lines[:alertMaxLines], "…")
		case r == '\n':
			lines = append(lines, "")
		case font.MeasureString(face, *last+string(r)).Ceil() <= width:
			*last += string(r)
		default:
			rest := ""
			if space := strings.LastIndexByte(*last, ' '); space > 0 && r != ' ' && !unicode.Is(unicode.Han, r) {
				*last, rest = (*last)[:space], (*last)[space+1:]
			}
			lines = append(lines, strings.TrimLeft(rest+string(r), " "))
		}
	}
	return lines
}
