package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// maskKey is a virtual key without a meaning. Tapped before Alt or Win is let go, it keeps a menu from opening.
const maskKey = 0xe8

// signature marks this process's input. Input that other programs inject, such as a remote control's, is a person's.
func signature() uintptr { return uintptr(0x5d000000 | windows.GetCurrentProcessId()&0xffffff) }

// realInput is the pointer and keyboard that the person uses too.
type realInput struct {
	d        *Desktop
	pid      uint32 // of the program that keys are meant for, or 0 for any
	terminal bool
	at       *image.Point // of the last move
	move     sdk.INPUT    // the event that leads exactly there, or one without flags

	unlockedFor desktop.Key // the held key for which Caps Lock was turned off
}

// Input implements desktop.Desktop.
func (d *Desktop) Input(w desktop.Window) (desktop.Input, error) {
	if w.ID == 0 {
		return &realInput{d: d, move: mouseEvent(0, 0)}, nil
	}
	h, err := reach(w)
	if err != nil {
		return nil, err
	}
	return &realInput{d: d, pid: h.PID(), terminal: w.Terminal, move: mouseEvent(0, 0)}, nil
}

// echoTime is how long after our input a key that a program injects is taken for its answer to that.
const echoTime = time.Second

var lastSent atomic.Pointer[time.Time]

func sentLately() bool {
	last := lastSent.Load()
	return last != nil && time.Since(*last) < echoTime
}

func send(events ...sdk.INPUT) error {
	if len(events) == 0 {
		return nil
	}
	now := time.Now()
	lastSent.Store(&now)
	_, err := sdk.SendInput(len(events), &events[0], unsafe.Sizeof(events[0]))
	return explain("sending input", err)
}

func mouseEvent(flags uint32, data int) sdk.INPUT {
	event := sdk.INPUT{Type: sdk.INPUT_MOUSE}
	*event.Mouse() = sdk.MOUSEINPUT{DwFlags: flags, MouseData: int32(data), DwExtraInfo: signature()}
	return event
}

func keyboardEvent(key sdk.KEYBDINPUT, down bool) sdk.INPUT {
	key.DwFlags |= flagIf[uint32](!down, sdk.KEYEVENTF_KEYUP)
	key.DwExtraInfo = signature()
	event := sdk.INPUT{Type: sdk.INPUT_KEYBOARD}
	*event.Keyboard() = key
	return event
}

// keyEvent carries the scan code too, which is all that browsers and remote desktops look at.
func keyEvent(code uint16, down bool) sdk.INPUT {
	return keyboardEvent(sdk.KEYBDINPUT{
		WVk: code, WScan: uint16(sdk.MapVirtualKeyEx(code, sdk.MAPVK_VK_TO_VSC, layoutOf(sdk.GetForegroundWindow()))),
		DwFlags: flagIf[uint32](slices.Contains(extendedKeys, code), sdk.KEYEVENTF_EXTENDEDKEY),
	}, down)
}

func characterEvent(unit uint16, down bool) sdk.INPUT {
	return keyboardEvent(sdk.KEYBDINPUT{WScan: unit, DwFlags: sdk.KEYEVENTF_UNICODE}, down)
}

func layoutOf(h sdk.HWND) sdk.Handle { return sdk.GetKeyboardLayout(h.Thread()) }

func keysIn(h sdk.HWND, k desktop.Key) []uint16 {
	return keysFor(k, func(character uint16) int16 { return sdk.VkKeyScanEx(character, layoutOf(h)) })
}

func pointer() image.Point {
	var p sdk.POINT
	_ = sdk.GetCursorPos(&p) // it fails where input does, which says why
	return p.Point()
}

func (in *realInput) Move(_ context.Context, p image.Point) error {
	metric := func(index int32) int { return int(sdk.GetSystemMetrics(index)) }
	desk := image.Rect(0, 0, metric(sdk.SM_CXVIRTUALSCREEN), metric(sdk.SM_CYVIRTUALSCREEN)).
		Add(image.Pt(metric(sdk.SM_XVIRTUALSCREEN), metric(sdk.SM_YVIRTUALSCREEN)))
	if !p.In(desk) {
		return explain("moving the pointer", fmt.Errorf("%v is on no monitor", p))
	}
	in.d.trail.add(p)
	in.at, in.move = &p, mouseEvent(sdk.MOUSEEVENTF_MOVE|sdk.MOUSEEVENTF_ABSOLUTE|sdk.MOUSEEVENTF_VIRTUALDESK, 0)
	to := absolute(p, desk)
	in.move.Mouse().Dx, in.move.Mouse().Dy = int32(to.X), int32(to.Y)
	for range 3 { // a hand on the mouse can come between the move and the look
		if err := send(in.move); err != nil || pointer() == p {
			return err
		}
	}
	// Between monitors of different scales the steps are not even.
	in.move = mouseEvent(0, 0)
	return explain("moving the pointer", sdk.SetCursorPos(p.X, p.Y))
}

// Button repeats the last move in the same event, so that nothing can shift the pointer in between.
func (in *realInput) Button(ctx context.Context, b desktop.Button, down bool) error {
	if down && in.at != nil && in.move.Mouse().DwFlags == 0 && pointer() != *in.at {
		if err := in.Move(ctx, *in.at); err != nil {
			return err
		}
		if now := pointer(); now != *in.at {
			return fmt.Errorf("the pointer stays at %v and not at %v; a program or a person is holding it", now, *in.at)
		}
	}
	// SendInput means the buttons by their place, which for a left-handed person is the other one.
	var flags uint32 = sdk.MOUSEEVENTF_RIGHTDOWN
	if b == desktop.Middle {
		flags = sdk.MOUSEEVENTF_MIDDLEDOWN
	} else if (b == desktop.Left) == (sdk.GetSystemMetrics(sdk.SM_SWAPBUTTON) == 0) {
		flags = sdk.MOUSEEVENTF_LEFTDOWN
	}
	if !down {
		flags <<= 1 // each button's UP follows its DOWN
	}
	event := in.move
	event.Mouse().DwFlags |= flags
	if !down {
		return send(event)
	}
	return in.sendAimed(ctx, event)
}

// sendAimed sends the pointer's events only if the input's program is under it, and no other is on its way there.
func (in *realInput) sendAimed(ctx context.Context, events ...sdk.INPUT) error {
	if in.pid == 0 || in.at == nil {
		return send(events...)
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	return doOnThread(ctx, func(ctx context.Context) error {
		a := aimAt(*in.at, in.pid)
		front, hit := a.front, rootAt(*in.at)
		// A window gets the keyboard first, and comes to the top when its program gets round to it.
		rising := front.PID() != in.pid && in.at.In(front.Bounds()) && !has(hit.ExStyle(), sdk.WS_EX_TOPMOST)
		switch {
		case hit.PID() != in.pid || rising:
			return desktop.ErrCovered
		case ctx.Err() != nil:
			return ctx.Err()
		}
		return sendPresses(a, events...)
	})
}

func (in *realInput) Wheel(ctx context.Context, dx, dy int) error {
	var events []sdk.INPUT
	for delta := range notches(-dy) {
		events = append(events, mouseEvent(sdk.MOUSEEVENTF_WHEEL, delta))
	}
	for delta := range notches(dx) {
		events = append(events, mouseEvent(sdk.MOUSEEVENTF_HWHEEL, delta))
	}
	return in.sendAimed(ctx, events...)
}

// notches yields a turn of the wheel notch by notch, because old programs scroll once for each message.
func notches(n int) iter.Seq[int] {
	delta := sdk.WHEEL_DELTA
	if n < 0 {
		n, delta = -n, -delta
	}
	return slices.Values(slices.Repeat([]int{delta}, n))
}

// Key turns Caps Lock off while a letter, Ctrl or Alt is down, since some programs would take Ctrl+S for Ctrl+Shift+S.
// It does so before the modifier, with which the Caps Lock key would switch an input method's mode.
func (in *realInput) Key(ctx context.Context, k desktop.Key, down bool) error {
	affected := k.IsLetter() || k == desktop.Ctrl || k == desktop.Alt
	if down && affected && in.unlockedFor == "" && capsLock().isOn(k.IsLetter() && !isHeld(sdk.VK_CONTROL) && !isHeld(sdk.VK_MENU)) {
		if err := tapCapsLock(); err != nil {
			return err
		}
		in.unlockedFor = k
	}
	err := in.key(ctx, k, down)
	if in.unlockedFor == k && (!down || err != nil) {
		in.unlockedFor = ""
		return cmp.Or(err, tapCapsLock())
	}
	return err
}

func (in *realInput) key(ctx context.Context, k desktop.Key, down bool) error {
	holder := sdk.GetForegroundWindow()
	// A modifier does nothing alone, and may be held for the click that gives its window the keyboard.
	deliver := send
	if down && !k.IsModifier() {
		if err := in.checkHolder(holder); err != nil {
			return err
		}
		deliver = func(events ...sdk.INPUT) error { return sendKeys(holder, events...) }
	}
	var events []sdk.INPUT
	codes := keysIn(holder, k)
	for _, code := range codes {
		events = append(events, keyEvent(code, down))
	}
	if events == nil {
		for _, unit := range codeUnits(string(k)) {
			events = append(events, characterEvent(unit, down))
		}
	} else if !down {
		slices.Reverse(events)
	}
	if err := deliver(events...); err != nil {
		return errors.Join(err, releaseHeld(codes)) // the Shift that a key needs may have gone out before it
	}
	if down && k == "a" && isHeld(sdk.VK_CONTROL) && !isHeld(sdk.VK_SHIFT) && !isHeld(sdk.VK_MENU) {
		selectAll(ctx, holder.Queue().HwndFocus)
	}
	return nil
}

// selectAll completes Ctrl+A in the edit control of programs without visual styles, which does not know that chord.
func selectAll(ctx context.Context, focus sdk.HWND) {
	if a := (messenger{ctx: ctx}); focus != 0 && a.control(focus) == editControl {
		a.send(focus, sdk.EM_SETSEL, 0, ^uintptr(0))
	}
}

// checkHolder refuses to type while another program has the keyboard.
func (in *realInput) checkHolder(holder sdk.HWND) error {
	if in.pid == 0 || holder.PID() == in.pid {
		return nil
	}
	return focusLost()
}

// focusLost does not name the window, which may be a hidden program's.
func focusLost() error {
	return cmp.Or(currentSession().check(), fmt.Errorf("%w: another window has the keyboard", desktop.ErrFocusLost))
}

func isHeld(code uint16) bool { return sdk.GetAsyncKeyState(code) < 0 }

var sidedModifiers = []uint16{
	sdk.VK_LSHIFT, sdk.VK_RSHIFT, sdk.VK_LCONTROL, sdk.VK_RCONTROL, sdk.VK_LMENU, sdk.VK_RMENU, sdk.VK_LWIN, sdk.VK_RWIN,
}

// releaseHeld releases those of the keys that are held.
func releaseHeld(codes []uint16) error {
	var events []sdk.INPUT
	if isHeld(sdk.VK_MENU) || isHeld(sdk.VK_LWIN) || isHeld(sdk.VK_RWIN) {
		events = append(events, keyEvent(maskKey, true), keyEvent(maskKey, false))
	}
	for _, code := range codes {
		if isHeld(code) {
			events = append(events, keyEvent(code, false))
		}
	}
	return send(events...)
}

// Release implements desktop.Desktop. Windows does not say who holds a key, so the person's are released too.
func (d *Desktop) Release(context.Context) error {
	var buttons []sdk.INPUT
	for code, flags := range map[uint16]uint32{
		sdk.VK_LBUTTON: sdk.MOUSEEVENTF_LEFTUP, sdk.VK_RBUTTON: sdk.MOUSEEVENTF_RIGHTUP, sdk.VK_MBUTTON: sdk.MOUSEEVENTF_MIDDLEUP,
	} {
		if isHeld(code) {
			buttons = append(buttons, mouseEvent(flags, 0))
		}
	}
	var keys []uint16
	for code := uint16(sdk.VK_BACK); code <= sdk.VK_OEM_102; code++ {
		// The modes of input methods count as held for as long as they are on.
		isMode := code >= sdk.VK_KANA && code <= sdk.VK_KANJI
		if !isMode && (code < sdk.VK_SHIFT || code > sdk.VK_MENU) {
			keys = append(keys, code)
		}
	}
	return errors.Join(send(buttons...), releaseHeld(keys))
}
