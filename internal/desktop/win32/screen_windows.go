package win32

import (
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// baseDPI is the resolution at which a monitor's scale is 1.
const baseDPI = 96

// printTime is how long a program may take to draw itself for us.
const printTime = 2 * time.Second

// collectors are the callbacks of EnumWindows and EnumDisplayMonitors. A process can make only so many.
var collectors struct {
	sync.Once
	sync.Mutex
	window, monitor uintptr
	found           []uintptr
}

// enumerate returns the handles that an Enum function passes to one of its two arguments.
func enumerate(run func(window, monitor uintptr)) []uintptr {
	c := &collectors
	c.Do(func() {
		collect := func(handle, _ uintptr) uintptr { c.found = append(c.found, handle); return 1 }
		c.window = windows.NewCallback(collect)
		c.monitor = windows.NewCallback(func(handle, _, _, _ uintptr) uintptr { return collect(handle, 0) })
	})
	c.Lock()
	defer c.Unlock()
	c.found = nil
	run(c.window, c.monitor)
	return c.found
}

// monitor is a desktop.Monitor with the part that the task bar leaves free.
type monitor struct {
	desktop.Monitor
	work image.Rectangle
}

func monitors() []monitor {
	var all []monitor
	for _, handle := range enumerate(func(_, callback uintptr) { sdk.EnumDisplayMonitors(0, nil, callback, 0) }) {
		info := sdk.MONITORINFO{CbSize: uint32(unsafe.Sizeof(sdk.MONITORINFO{}))}
		if !sdk.GetMonitorInfo(sdk.Handle(handle), &info) {
			continue // unplugged meanwhile
		}
		m := monitor{
			desktop.Monitor{Bounds: info.RcMonitor.Rectangle(), Scale: float64(dpiOf(sdk.Handle(handle))) / baseDPI},
			info.RcWork.Rectangle(),
		}
		if has(info.DwFlags, sdk.MONITORINFOF_PRIMARY) {
			all = slices.Insert(all, 0, m)
		} else {
			all = append(all, m)
		}
	}
	return all
}

func dpiOf(monitor sdk.Handle) uint32 {
	var x, y uint32
	if sdk.GetDpiForMonitor(monitor, sdk.MDT_EFFECTIVE_DPI, &x, &y).Err() != nil {
		return baseDPI
	}
	return x
}

func monitorDPI(h sdk.HWND) uint32 {
	return dpiOf(sdk.MonitorFromWindow(h, sdk.MONITOR_DEFAULTTONEAREST))
}

// stretchOf returns how many pixels of the screen one of a window's own takes.
func stretchOf(h sdk.HWND) float64 {
	own := sdk.GetDpiForWindow(h)
	if own == 0 {
		return 1
	}
	return float64(monitorDPI(h.Root())) / float64(own)
}

// Monitors implements desktop.Screen.
func (d *Desktop) Monitors(context.Context) ([]desktop.Monitor, error) {
	var all []desktop.Monitor
	for _, m := range monitors() {
		all = append(all, m.Monitor)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%w: no monitor is connected", desktop.ErrNoDesktop)
	}
	return all, nil
}

// Capture implements desktop.Screen.
func (d *Desktop) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	picture, err := paint(area, func(canvas sdk.Handle) error {
		screen, err := sdk.GetDC(0)
		if err != nil {
			return err
		}
		defer sdk.ReleaseDC(0, screen)
		for _, m := range monitors() { // what lies between monitors is undefined
			part := area.Intersect(m.Bounds)
			if part.Empty() {
				continue
			}
			to := part.Min.Sub(area.Min)
			if err := sdk.BitBlt(canvas, to.X, to.Y, part.Dx(), part.Dy(), screen, part.Min.X, part.Min.Y,
				sdk.SRCCOPY); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, explain("capturing the screen", err)
	}
	excluded := enumerate(func(callback, _ uintptr) { sdk.EnumWindows(callback, 0) })
	excluded = slices.DeleteFunc(excluded, func(h uintptr) bool { return !d.isExcluded(sdk.HWND(h)) })
	if len(excluded) > 0 {
		blacken(picture, d.stack(), func(w desktop.Window) bool { return slices.Contains(excluded, uintptr(w.ID)) })
	}
	return picture, nil
}

// isExcluded reports a window that its program keeps out of pictures. They show what lies behind it.
func isExcluded(h sdk.HWND) bool {
	var affinity uint32
	return has(h.Style(), sdk.WS_VISIBLE) && sdk.GetWindowDisplayAffinity(h, &affinity) && affinity != sdk.WDA_NONE
}

// CaptureWindow asks the window to draw itself, then copies its surface, and takes the screen's word if both are black.
func (d *Desktop) CaptureWindow(ctx context.Context, w desktop.Window) (*image.RGBA, error) {
	h, err := handleOf(w)
	if err != nil {
		return nil, err
	}
	if has(h.Style(), sdk.WS_MINIMIZE) {
		return nil, fmt.Errorf("%w: %q is minimised, so it draws nothing; restore it", desktop.ErrUnsupported, w.Title)
	}
	bounds, frame, client := h.Bounds(), frameOf(h), h.Client()
	for _, draw := range []func(sdk.HWND, sdk.Handle) error{printWindow, copySurface} {
		drawing, cancel := context.WithTimeout(ctx, printTime)
		picture, err := onThread(drawing, func(context.Context) (*image.RGBA, error) {
			return paint(bounds, func(canvas sdk.Handle) error { return draw(h, canvas) })
		})
		cancel()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			continue
		}
		picture = enlarge(picture, stretchOf(h))
		if !isBlack(picture, client) {
			return picture.SubImage(frame).(*image.RGBA), nil
		}
	}
	if d.isCovered(w.ID, client) {
		return nil, fmt.Errorf("%w: %q gives a black picture while it is covered; uncover it",
			desktop.ErrUnsupported, w.Title)
	}
	return d.Capture(ctx, frame)
}

func printWindow(h sdk.HWND, canvas sdk.Handle) error {
	if sdk.IsHungAppWindow(h) {
		return context.DeadlineExceeded
	}
	return sdk.PrintWindow(h, canvas, sdk.PW_RENDERFULLCONTENT)
}

func copySurface(h sdk.HWND, canvas sdk.Handle) error {
	surface, err := sdk.GetWindowDC(h)
	if err != nil {
		return err
	}
	defer sdk.ReleaseDC(h, surface)
	size := h.Bounds().Size()
	return sdk.BitBlt(canvas, 0, 0, size.X, size.Y, surface, 0, 0, sdk.SRCCOPY)
}

func (d *Desktop) isCovered(id desktop.WindowID, area image.Rectangle) bool {
	for _, w := range d.stack() {
		if w.ID == id {
			break
		}
		if !w.Minimized && w.Frame.Overlaps(area) {
			return true
		}
	}
	return false
}

// paint returns what draw puts on a black canvas of these bounds.
func paint(bounds image.Rectangle, draw func(canvas sdk.Handle) error) (*image.RGBA, error) {
	if bounds.Empty() {
		return image.NewRGBA(bounds), nil
	}
	runtime.LockOSThread() // a device context is released by the thread that got it
	defer runtime.UnlockOSThread()
	canvas, err := sdk.CreateCompatibleDC(0)
	if err != nil {
		return nil, err
	}
	defer sdk.DeleteDC(canvas)
	var pixels *byte
	bitmap, err := sdk.CreateDIBSection(canvas, &sdk.BITMAPINFOHEADER{
		BiSize:  uint32(unsafe.Sizeof(sdk.BITMAPINFOHEADER{})),
		BiWidth: int32(bounds.Dx()), BiHeight: -int32(bounds.Dy()), // negative: the top row comes first
		BiPlanes: 1, BiBitCount: 32,
	}, sdk.DIB_RGB_COLORS, &pixels, 0, 0)
	if err != nil {
		return nil, err
	}
	defer sdk.DeleteObject(bitmap)
	defer sdk.SelectObject(canvas, sdk.SelectObject(canvas, bitmap))
	if err := draw(canvas); err != nil {
		return nil, err
	}
	sdk.GdiFlush()
	return fromBGRX(unsafe.Slice(pixels, 4*bounds.Dx()*bounds.Dy()), bounds), nil
}
