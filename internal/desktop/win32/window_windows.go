package win32

import (
	"cmp"
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// windowSpec describes a window of deskbot's own. Without a style it is hidden, and only takes messages.
type windowSpec struct {
	class, title   string
	style, exStyle uint32
	bounds         image.Rectangle
	stretched      bool // Windows scales it, as it does an old program
	// build adds the controls and shows the window.
	build func(h sdk.HWND)
	// handle reports whether it has dealt with a message.
	handle func(h sdk.HWND, message uint32, w, l uintptr) bool
	// describe answers WM_GETOBJECT, or returns 0.
	describe func(h sdk.HWND, w, l uintptr) uintptr
}

// ownWindow is a window with a thread of its own, on which build and handle run.
type ownWindow struct {
	h      sdk.HWND
	closed chan struct{}
}

var ownWindows struct {
	sync.Once
	procedure uintptr
	handlers  sync.Map // HWND → windowSpec
}

func openWindow(spec windowSpec) (*ownWindow, error) {
	w := &ownWindow{closed: make(chan struct{})}
	opened := make(chan error)
	go func() {
		runtime.LockOSThread() // and never unlocked: the thread ends with its queue
		defer close(w.closed)
		if spec.stretched {
			unaware := sdk.DPI_AWARENESS_CONTEXT_UNAWARE
			sdk.SetThreadDpiAwarenessContext(sdk.Handle(unaware))
		}
		var err error
		if w.h, err = spec.create(); err != nil {
			opened <- fmt.Errorf("opening a window: %w", err)
			return
		}
		ownWindows.handlers.Store(w.h, spec)
		defer ownWindows.handlers.Delete(w.h)
		if spec.build != nil {
			spec.build(w.h)
		}
		opened <- nil
		pump()
	}()
	return w, <-opened
}

func (spec windowSpec) create() (sdk.HWND, error) {
	ownWindows.Do(func() { ownWindows.procedure = windows.NewCallback(windowProcedure) })
	class, module := sdk.Wide(cmp.Or(spec.class, "Deskbot")), sdk.GetModuleHandle(nil)
	// Registering a class again fails and does no harm; any other failure fails the next call too.
	_ = sdk.RegisterClassEx(&sdk.WNDCLASSEXW{
		CbSize: uint32(unsafe.Sizeof(sdk.WNDCLASSEXW{})), LpfnWndProc: ownWindows.procedure, HInstance: module,
		HCursor: sdk.LoadCursor(0, sdk.IDC_ARROW), HbrBackground: sdk.COLOR_BTNFACE + 1, LpszClassName: class,
	})
	b := spec.bounds
	return sdk.CreateWindowEx(spec.exStyle, class, sdk.Wide(spec.title), spec.style, b.Min.X, b.Min.Y, b.Dx(), b.Dy(),
		0, 0, module, 0)
}

func windowProcedure(h sdk.HWND, message uint32, w, l uintptr) uintptr {
	stored, _ := ownWindows.handlers.Load(h)
	spec, _ := stored.(windowSpec) // there is none while the window is being made
	if spec.handle != nil && spec.handle(h, message, w, l) {
		return 0
	}
	if spec.describe != nil && message == sdk.WM_GETOBJECT {
		if answer := spec.describe(h, w, l); answer != 0 {
			return answer
		}
	}
	if message == sdk.WM_DESTROY {
		sdk.PostQuitMessage(0)
	}
	return sdk.DefWindowProc(h, message, w, l)
}

// pump delivers this thread's messages until it is told to quit.
func pump() {
	message := new(sdk.MSG)
	var pin runtime.Pinner // callbacks run Go code, and may move the stack, while Windows holds the address
	pin.Pin(message)
	defer pin.Unpin()
	for sdk.GetMessage(message, 0, 0, 0) > 0 {
		sdk.TranslateMessage(message)
		sdk.DispatchMessage(message)
	}
}

func (w *ownWindow) close() {
	if sdk.PostMessage(w.h, sdk.WM_CLOSE, 0, 0) == nil { // else it has closed itself
		<-w.closed
	}
}

// newFont makes the font of the user interface in a size at 96 DPI.
func newFont(size int, scale float64) sdk.Handle {
	return sdk.CreateFont(-int(float64(size)*scale), 0, 0, 0, sdk.FW_NORMAL, false, false, false, sdk.DEFAULT_CHARSET, 0, 0,
		sdk.CLEARTYPE_QUALITY, 0, sdk.Wide("Microsoft YaHei UI"))
}

// fill paints an area in a colour written 0xBBGGRR.
func fill(dc sdk.Handle, area image.Rectangle, colour uint32) {
	brush := sdk.CreateSolidBrush(colour)
	sdk.FillRect(dc, sdk.Rect(area), brush)
	sdk.DeleteObject(brush)
}

// repaint answers WM_PAINT.
func repaint(h sdk.HWND, draw func(dc sdk.Handle)) {
	if dc, err := sdk.GetDC(h); err == nil {
		draw(dc)
		sdk.ReleaseDC(h, dc)
	}
	sdk.ValidateRect(h, nil)
}
