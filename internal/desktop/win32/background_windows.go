package win32

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// chordTime is how long a program is shown the modifiers of a posted key.
const chordTime = 40 * time.Millisecond

// leftKeys are the keys that give each modifier. WPF asks for those.
var leftKeys = map[uint16]uint16{sdk.VK_SHIFT: sdk.VK_LSHIFT, sdk.VK_CONTROL: sdk.VK_LCONTROL, sdk.VK_MENU: sdk.VK_LMENU}

// postedInput is a pointer and a keyboard that exist only as messages to one window and its children.
type postedInput struct {
	d         *Desktop
	top       sdk.HWND
	at        image.Point
	pressed   sdk.HWND // gets the pointer's messages while a button is down, as if it had captured it
	buttons   uintptr  // MK_ flags
	modifiers []uint16
	lastPress struct {
		time.Time
		at image.Point
	}
}

// Background implements desktop.Desktop.
func (d *Desktop) Background(w desktop.Window) (desktop.Input, error) {
	h, err := reach(w)
	if err != nil {
		return nil, err
	}
	return &postedInput{d: d, top: h, at: centre(h.Client())}, nil
}

// childAt returns the innermost control at a point, whatever covers its top-level window.
func childAt(h sdk.HWND, p image.Point) sdk.HWND {
	var backdrop sdk.HWND
	for _, child := range h.Children() {
		if !has(child.Style(), sdk.WS_VISIBLE) || !p.In(child.Bounds()) || isClickThrough(child.ExStyle()) {
			continue
		}
		if !isBackdrop(child) {
			return childAt(child, p)
		}
		backdrop = cmp.Or(backdrop, child) // a dialog's controls may lie under the box or the tabs that frame them
	}
	if backdrop != 0 {
		return childAt(backdrop, p)
	}
	return h
}

// point posts a message about the pointer. Windows converts a message's point between the scales of its sender and its
// receiver in some versions only, so the sender takes on the receiver's.
func (in *postedInput) point(to sdk.HWND, message uint32, delta int) error {
	offset, stretch := in.at.Sub(to.Client().Min), stretchOf(to)
	p := image.Pt(int(float64(offset.X)/stretch), int(float64(offset.Y)/stretch))
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer sdk.SetThreadDpiAwarenessContext(sdk.SetThreadDpiAwarenessContext(sdk.GetWindowDpiAwarenessContext(to)))
	if delta != 0 { // the wheel's messages alone count from the desktop's corner
		p = p.Add(to.Client().Min)
	}
	keys := in.buttons | flagIf[uintptr](in.holds(sdk.VK_CONTROL), sdk.MK_CONTROL) |
		flagIf[uintptr](in.holds(sdk.VK_SHIFT), sdk.MK_SHIFT)
	return post(to, message, keys|words(0, delta), words(p.X, p.Y))
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

func words(low, high int) uintptr { return uintptr(uint16(low)) | uintptr(uint16(high))<<16 }

func post(to sdk.HWND, message uint32, w, l uintptr) error {
	err := sdk.PostMessage(to, message, w, l)
	if err != nil && !sdk.IsWindow(to) {
		return desktop.ErrGone
	}
	return explain("posting input", err)
}

func (in *postedInput) holds(modifier uint16) bool { return slices.Contains(in.modifiers, modifier) }

func (in *postedInput) Move(_ context.Context, p image.Point) error {
	in.at = p
	return in.point(cmp.Or(in.pressed, childAt(in.top, p)), sdk.WM_MOUSEMOVE, 0)
}

func (in *postedInput) Button(ctx context.Context, b desktop.Button, down bool) error {
	// Each button's messages are DOWN, UP and DBLCLK, in this order.
	message, flag := uint32(sdk.WM_LBUTTONDOWN), uintptr(sdk.MK_LBUTTON)
	switch b {
	case desktop.Right:
		message, flag = sdk.WM_RBUTTONDOWN, sdk.MK_RBUTTON
	case desktop.Middle:
		message, flag = sdk.WM_MBUTTONDOWN, sdk.MK_MBUTTON
	}
	if !down {
		return in.release(ctx, message+1, flag)
	}
	if !in.at.In(in.top.Client()) {
		return fmt.Errorf("%w: a title bar or menu bar takes no background input; use the program's shortcut, "+
			"or gui.input: foreground", desktop.ErrUnsupported)
	}
	in.pressed = childAt(in.top, in.at)
	for h := in.pressed; h != 0; h = sdk.GetAncestor(h, sdk.GA_PARENT) {
		if has(h.Style(), sdk.WS_DISABLED) { // it would obey a message, though no person could click it
			in.pressed = 0
			return nil
		}
	}
	in.d.clicked.Store(in.top, in.pressed)
	quick := time.Since(in.lastPress.Time) < time.Duration(sdk.GetDoubleClickTime())*time.Millisecond
	if quick && in.lastPress.at == in.at && has(sdk.GetClassLong(in.pressed, sdk.GCL_STYLE), sdk.CS_DBLCLKS) {
		message, in.lastPress.Time = message+2, time.Time{}
	} else {
		in.lastPress.Time, in.lastPress.at = time.Now(), in.at
	}
	in.buttons |= flag
	return in.withModifiers(ctx, in.pressed, func() error { return in.point(in.pressed, message, 0) })
}

func (in *postedInput) release(ctx context.Context, message uint32, flag uintptr) error {
	to := in.pressed
	in.pressed = 0
	if !sdk.IsWindow(to) { // the press has closed it
		in.buttons &^= flag
		return nil
	}
	return in.withModifiers(ctx, to, func() error {
		// A control that captures the pointer is told where the real one is, and takes the click for abandoned.
		err := in.point(to, sdk.WM_MOUSEMOVE, 0)
		in.buttons &^= flag
		return cmp.Or(err, in.point(to, message, 0))
	})
}

func (in *postedInput) Wheel(_ context.Context, dx, dy int) (err error) {
	to := childAt(in.top, in.at)
	for delta := range notches(-dy) {
		err = cmp.Or(err, in.point(to, sdk.WM_MOUSEWHEEL, delta))
	}
	for delta := range notches(dx) {
		err = cmp.Or(err, in.point(to, sdk.WM_MOUSEHWHEEL, delta))
	}
	return err
}

// focusIn returns the control that a window's keys go to. An inactive program has no focus, and there it is the
// control that was last clicked.
func (d *Desktop) focusIn(top sdk.HWND) sdk.HWND {
	if focus := top.Queue().HwndFocus; focus == top || sdk.IsChild(top, focus) {
		return focus
	}
	if last, ok := d.clicked.Load(top); ok && sdk.IsChild(top, last.(sdk.HWND)) {
		return last.(sdk.HWND)
	}
	return 0
}

func (in *postedInput) Key(ctx context.Context, k desktop.Key, down bool) error {
	codes := keysIn(in.top, k)
	switch {
	case k == desktop.Win:
		return fmt.Errorf("%w: the Windows key cannot be sent in the background", desktop.ErrUnsupported)
	case k.IsModifier():
		in.modifiers = slices.DeleteFunc(in.modifiers, func(m uint16) bool { return m == codes[0] })
		if down {
			in.modifiers = append(in.modifiers, codes[0])
		}
		return nil
	case !down: // it was posted with the press, while the modifiers showed
		return nil
	case codes == nil:
		return in.Text(ctx, string(k), desktop.TextOptions{})
	}
	to, code := cmp.Or(in.d.focusIn(in.top), in.top), codes[len(codes)-1]
	defer func(held []uint16) { in.modifiers = held }(in.modifiers)
	in.modifiers = slices.Concat(in.modifiers, codes[:len(codes)-1])
	if code == 'A' && slices.Equal(in.modifiers, []uint16{sdk.VK_CONTROL}) {
		defer selectAll(ctx, to)
	}
	return in.withModifiers(ctx, to, func() error { return in.stroke(to, code) })
}

func (in *postedInput) stroke(to sdk.HWND, code uint16) error {
	message := uint32(sdk.WM_KEYDOWN)
	flags := uintptr(sdk.MapVirtualKeyEx(code, sdk.MAPVK_VK_TO_VSC, layoutOf(to))) |
		flagIf[uintptr](slices.Contains(extendedKeys, code), sdk.KF_EXTENDED)
	if in.holds(sdk.VK_MENU) && !in.holds(sdk.VK_CONTROL) {
		message, flags = sdk.WM_SYSKEYDOWN, flags|sdk.KF_ALTDOWN
	}
	if err := post(to, message, uintptr(code), flags<<16|1); err != nil {
		return err
	}
	_ = post(to, message+1, uintptr(code), (flags|sdk.KF_REPEAT|sdk.KF_UP)<<16|1) // the press may have closed it
	return nil
}

// withModifiers shows a program the held modifiers while it handles what act posts. Messages cannot carry them: a
// program asks its thread's table of keys.
func (in *postedInput) withModifiers(ctx context.Context, to sdk.HWND, act func() error) error {
	if len(in.modifiers) == 0 {
		if err := act(); err != nil {
			return err
		}
		_ = catchUp(ctx, to, 1) // the input is sent, and a program that is busy with it is no failure
		return nil
	}
	return doOnThread(ctx, func(ctx context.Context) error {
		if err := answers(ctx, to); err != nil {
			return err
		}
		defer joinQueue(to)()
		var before [256]byte
		sdk.GetKeyboardState(&before)
		during := before
		for _, code := range in.modifiers {
			during[code] |= 0x80
			during[leftKeys[code]] |= 0x80
		}
		sdk.SetKeyboardState(&during)
		defer sdk.SetKeyboardState(&before)
		err := act()
		for range 2 { // a sent message overtakes the posted ones, so only its second answer means that they are done
			_ = pause(ctx, chordTime/2)
			_ = answers(ctx, to)
		}
		return err
	})
}

func (in *postedInput) Text(ctx context.Context, text string, _ desktop.TextOptions) error {
	to := in.d.focusIn(in.top)
	if to == 0 {
		return fmt.Errorf("%w: a window in the background has no focus; name the field to type into", desktop.ErrUnsupported)
	}
	a := messenger{ctx: ctx}
	c := a.control(to)
	text = unixLines(text)
	route := routeFor(text, field{control: c, ansi: !sdk.IsWindowUnicode(to)})
	if route != typed && (c == editControl || c == richEditControl) && !has(to.Style(), sdk.ES_READONLY) {
		a.replaceSelection(to, text)
		return a.err
	}
	if route == pasteOnly {
		return fmt.Errorf("%w: this field takes no tabs or line breaks in the background", desktop.ErrUnsupported)
	}
	for runes := range slices.Chunk([]rune(text), burst) {
		for _, unit := range codeUnits(string(runes)) {
			if err := post(to, sdk.WM_CHAR, uintptr(unit), 1); err != nil {
				return err
			}
		}
		if err := catchUp(ctx, to, len(runes)); err != nil {
			return err
		}
	}
	return nil
}

// replaceSelection edits a field as typing would: within its limit, and with notice to its program.
func (a *messenger) replaceSelection(edit sdk.HWND, text string) {
	const undoable = 1
	a.send(edit, sdk.EM_REPLACESEL, undoable, uintptr(unsafe.Pointer(sdk.Wide(strings.ReplaceAll(text, "\n", "\r\n")))))
}
