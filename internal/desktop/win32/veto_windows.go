package win32

import (
	"context"
	"fmt"
	"image"
	"sync/atomic"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// aim is what must stay as it is for the presses that are being sent.
type aim struct {
	front  sdk.HWND
	pid    uint32 // of the program that the pointer is meant for; 0 for keys
	at     image.Point
	top    sdk.HWND // at that point
	missed atomic.Bool
}

func aimAt(p image.Point, pid uint32) *aim {
	return &aim{front: sdk.GetForegroundWindow(), pid: pid, at: p, top: topAt(p)}
}

// intruder returns another program's window that has come under the pointer, or 0. It need not have taken the keyboard.
func (a *aim) intruder() sdk.HWND {
	if a.pid == 0 {
		return 0
	}
	if top := topAt(a.at); top != a.top && top.PID() != a.pid {
		return top
	}
	return 0
}

// sending is set during sendWhile. Only the job that holds the lease sends input, so there is one at most.
var sending atomic.Pointer[aim]

// sendWhile sends events, and reports whether every press went out while the aim held. Windows cannot look and
// press in one step, but each event passes our hooks last of all, and those drop a press that would miss.
func sendWhile(a *aim, events ...sdk.INPUT) (stayed bool, err error) {
	unhook, err := holdHooks()
	if err != nil {
		return false, err
	}
	defer unhook()
	if sdk.GetForegroundWindow() != a.front {
		return false, nil
	}
	sending.Store(a)
	defer sending.Store(nil)
	err = send(events...)
	return !a.missed.Load(), err
}

// holdHooks makes sure that the hooks are installed until unhook is called. Without them no press is sent.
func holdHooks() (unhook func(), err error) {
	if hooks.installed.Load() > 0 {
		return func() {}, nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	events, err := new(Desktop).Watch(ctx)
	if err != nil {
		cancel()
		return nil, fmt.Errorf("%w: nothing was sent, since the hook that keeps input out of the wrong window was refused (%w); "+
			"allow deskbot in your security software, or set gui.input to background", desktop.ErrUnsupported, err)
	}
	return func() {
		cancel()
		for range events { //nolint:revive // it closes once the hooks are removed
		}
	}, nil
}

// sendPresses is sendWhile for the pointer. It looks again afterwards, for a window that came after the hook had looked.
func sendPresses(a *aim, events ...sdk.INPUT) error {
	stayed, err := sendWhile(a, events...)
	if err != nil {
		return err
	} else if !stayed {
		return desktop.ErrCovered
	}
	return a.intercepted()
}

// intercepted reports another program's window that is under the pointer after a press.
func (a *aim) intercepted() error {
	// A menu that the press has closed uncovers a window too.
	if h := a.intruder(); h != 0 && has(a.top.Style(), sdk.WS_VISIBLE) && a.at.In(a.top.Bounds()) {
		return desktop.InterceptedError{By: desktop.WindowID(h)}
	}
	return nil
}

// sendKeys is sendWhile for the window that has the keyboard.
func sendKeys(holder sdk.HWND, events ...sdk.INPUT) error {
	stayed, err := sendWhile(&aim{front: holder}, events...)
	if err == nil && !stayed {
		return focusLost()
	}
	return err
}

// vetoed reports whether a hook must drop one of our presses. It waits for no other program, as a hook must not.
func vetoed() bool {
	a := sending.Load()
	if a != nil && (a.intruder() != 0 || sdk.GetForegroundWindow() != a.front) {
		a.missed.Store(true)
	}
	return a != nil && a.missed.Load()
}
