package win32

import (
	"cmp"
	"context"
	"image"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Windows implements desktop.Manager.
func (d *Desktop) Windows(context.Context) ([]desktop.Window, error) { return d.stack(), nil }

func (d *Desktop) stack() []desktop.Window {
	var stack []topLevel
	active := sdk.GetForegroundWindow()
	apps := map[uint32]string{}
	for _, handle := range enumerate(func(callback, _ uintptr) { sdk.EnumWindows(callback, 0) }) {
		h := sdk.HWND(handle)
		if !has(h.Style(), sdk.WS_VISIBLE) {
			continue
		}
		t := describeTopLevel(h)
		t.Active = h == active
		if hung := d.unmask(h); hung != h {
			h, t = hung, describeTopLevel(hung).behind(t)
		}
		t.Own = slices.Contains(d.hosts(), uint32(t.PID))
		if t.shows() {
			pid := contentOf(h, t.Class).PID()
			if _, known := apps[pid]; !known {
				apps[pid] = executableOf(pid)
			}
			t.App = apps[pid]
		}
		stack = append(stack, t)
	}
	return arrange(stack)
}

// unmask returns the window that a ghost stands for, if Windows tells, and otherwise h.
func (d *Desktop) unmask(h sdk.HWND) sdk.HWND {
	if h.Class() != ghostClass {
		return h
	}
	return cmp.Or(d.hungBehind(h), h)
}

func hungBehind(ghost sdk.HWND) sdk.HWND {
	h, _ := sdk.HungWindowFromGhostWindow(ghost) // it is not documented, and may be missing
	return h
}

func describeTopLevel(h sdk.HWND) topLevel {
	style, queue := h.Style(), h.Queue()
	t := topLevel{
		Window: desktop.Window{
			ID: desktop.WindowID(h), PID: int(h.PID()), Title: h.Title(), Class: h.Class(),
			Frame: frameOf(h), Client: drawnArea(h), Scale: float64(monitorDPI(h)) / baseDPI,
			Minimized: has(style, sdk.WS_MINIMIZE), Disabled: has(style, sdk.WS_DISABLED), Hung: sdk.IsHungAppWindow(h),
		},
		style: style, exStyle: h.ExStyle(), thread: h.Thread(), unseen: isInvisible(h), tracking: queue.HwndCapture != 0,
	}
	if t.Class == menuClass && queue.HwndMenuOwner != 0 && queue.HwndMenuOwner.Class() != menuClass {
		t.owners = append(t.owners, desktop.WindowID(queue.HwndMenuOwner.Root()))
	}
	for owner := sdk.GetWindow(h, sdk.GW_OWNER); owner != 0; owner = sdk.GetWindow(owner, sdk.GW_OWNER) {
		t.owners = append(t.owners, desktop.WindowID(owner))
	}
	return t
}

// contentOf looks through the frame that the system puts round a Store program.
func contentOf(h sdk.HWND, class string) sdk.HWND {
	if class == storeFrameClass {
		if content := sdk.FindWindowEx(h, 0, sdk.Wide("Windows.UI.Core.CoreWindow"), nil); content != 0 {
			return content
		}
	}
	return h
}

// frameOf returns a window's bounds without the invisible borders by which it is resized.
func frameOf(h sdk.HWND) image.Rectangle {
	var frame sdk.RECT
	result := sdk.DwmGetWindowAttribute(h, sdk.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&frame), unsafe.Sizeof(frame))
	if result.Err() != nil || frame.Rectangle().Empty() {
		return h.Bounds()
	}
	return frame.Rectangle()
}

// drawnArea returns the client area together with the menu bar.
func drawnArea(h sdk.HWND) image.Rectangle {
	area := h.Client()
	if has(h.Style(), sdk.WS_CHILD) || sdk.GetMenu(h) == 0 {
		return area
	}
	bar := sdk.MENUBARINFO{CbSize: uint32(unsafe.Sizeof(sdk.MENUBARINFO{}))}
	if sdk.GetMenuBarInfo(h, sdk.OBJID_MENU, 0, &bar) && !bar.RcBar.Rectangle().Empty() {
		area.Min.Y = min(area.Min.Y, int(bar.RcBar.Top))
	} else {
		area.Min.Y -= int(sdk.GetSystemMetricsForDpi(sdk.SM_CYMENU, monitorDPI(h)))
	}
	return area.Intersect(h.Bounds())
}

func isInvisible(h sdk.HWND) bool {
	var cloaked, flags uint32
	var alpha byte
	_ = sdk.DwmGetWindowAttribute(h, sdk.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), unsafe.Sizeof(cloaked)) // else it is not
	return cloaked != 0 || sdk.GetLayeredWindowAttributes(h, nil, &alpha, &flags) && has(flags, sdk.LWA_ALPHA) && alpha == 0
}

// WindowAt implements desktop.Manager. It may name a window of the shell, such as the Start menu, that Windows does
// not list to programs.
func (d *Desktop) WindowAt(ctx context.Context, p image.Point) (desktop.WindowID, error) {
	hit, err := onThread(ctx, func(context.Context) (sdk.HWND, error) { return d.unmask(rootAt(p)), nil })
	if err != nil {
		return 0, err
	}
	// WindowFromPoint sees through a disabled window, and a click does not.
	for _, w := range d.stack() {
		if w.ID == desktop.WindowID(hit) {
			break
		}
		if w.Disabled && !w.Minimized && p.In(w.Frame) && (hit == 0 || !has(hit.ExStyle(), sdk.WS_EX_TOPMOST)) {
			return w.ID, nil
		}
	}
	return desktop.WindowID(hit), nil
}

// rootAt returns the top-level window at a point. It may ask that window for its shape, and so wait for its program.
func rootAt(p image.Point) sdk.HWND { return sdk.WindowFromPoint(byValue(p)).Root() }

// topAt is rootAt by rectangles alone, and waits for no program.
func topAt(p image.Point) sdk.HWND {
	return sdk.ChildWindowFromPointEx(sdk.HWND(windows.GetDesktopWindow()), byValue(p), sdk.CWP_SKIPINVISIBLE|sdk.CWP_SKIPTRANSPARENT)
}

// byValue packs a POINT into the one register in which it is passed.
func byValue(p image.Point) uintptr { return uintptr(uint32(p.X)) | uintptr(uint32(p.Y))<<32 }
