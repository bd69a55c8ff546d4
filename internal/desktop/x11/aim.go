//go:build linux

package x11

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
)

const (
	// raiseTime is how long a window manager is given to act on a window's request for the front.
	raiseTime = 150 * time.Millisecond
	// markMessage is what deskbot sends itself, to know that all earlier events have arrived.
	markMessage = "_DESKBOT_MARK"
	// lateMarks is how many marks are kept that came after their sender had given up.
	lateMarks = 16
)

// raiseRequest is a request to the window manager to bring a window to the front.
type raiseRequest struct {
	window xproto.Window
	at     time.Time
}

// raiseMonitor listens for such requests. A window manager delays each click and then gives it to the top window, so a
// window that is about to be raised could take a click while it is still out of sight.
type raiseMonitor struct {
	x      *conn
	latest atomic.Pointer[raiseRequest]
	sent   atomic.Uint32 // the number of the latest mark
	marks  chan uint32
}

// watchRaises reads the connection's events until it closes, which also keeps them from filling xgb's queue.
func watchRaises(x *conn) *raiseMonitor {
	c := &raiseMonitor{x: x, marks: make(chan uint32, lateMarks)}
	activate, mark := x.atom("_NET_ACTIVE_WINDOW"), x.atom(markMessage)
	xproto.ChangeWindowAttributes(x.Conn, x.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify})
	go func() {
		for event := range x.events() {
			message, _ := event.(xproto.ClientMessageEvent)
			switch {
			case message.Type == activate:
				c.latest.Store(&raiseRequest{message.Window, time.Now()})
			case message.Type == mark && message.Data.Data32[0] == x.setup.ResourceIdBase && len(c.marks) < lateMarks:
				c.marks <- message.Data.Data32[1]
			}
		}
	}()
	return c
}

// pending returns how long the latest request may still take, if it is for another window than w.
func (c *raiseMonitor) pending(w xproto.Window) (time.Duration, error) {
	if err := c.catchUp(); err != nil {
		return 0, err
	}
	if latest := c.latest.Load(); latest != nil && latest.window != w {
		return raiseTime - time.Since(latest.at), nil
	}
	return 0, nil
}

// catchUp returns once every request made so far has been received.
func (c *raiseMonitor) catchUp() error {
	x, mark, limit := c.x, c.sent.Add(1), time.After(time.Second)
	err := x.message(x.root, xproto.EventMaskSubstructureNotify, x.root, markMessage, x.setup.ResourceIdBase, mark)
	for heard := mark - 1; err == nil && heard != mark; {
		select {
		case heard = <-c.marks:
		case <-limit:
			err = fmt.Errorf("the X server holds back its events: %w", context.DeadlineExceeded)
		}
	}
	return err
}

// withServerGrab runs do while the server serves no other program, so that no window comes between a look and a press.
func (x *conn) withServerGrab(do func() error) error {
	xproto.GrabServer(x.Conn)
	defer xproto.UngrabServer(x.Conn)
	return do()
}

// aimed reports whether the input is real and meant for a window, which another could therefore take from it.
func (in *input) aimed() bool { return !in.posted && in.window.ID != 0 }

// owns reports whether a child of the root is the input's window, or a menu of its program.
func (in *input) owns(top xproto.Window) bool {
	id := xproto.Window(in.window.ID)
	own, err := in.d.x.topLevel(id)
	return err == nil && top == own || top != xproto.WindowNone && in.d.x.sameProgram(top, id)
}

// pressButton presses only if the pointer is over the input's window, and no other is on its way to the front.
func (in *input) pressButton(ctx context.Context, number byte) error {
	if !in.aimed() {
		return in.device.button(number, true)
	}
	x := in.d.x
	for {
		var wait time.Duration
		err := x.withServerGrab(func() (err error) {
			if wait, err = in.d.raiseMonitor.pending(xproto.Window(in.window.ID)); err != nil || wait > 0 {
				return err
			}
			pointer, err := xproto.QueryPointer(x.Conn, x.root).Reply()
			if err == nil && !in.owns(pointer.Child) {
				err = desktop.ErrCovered
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			return in.device.button(number, true)
		})
		if err != nil || wait <= 0 {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

// pressKey presses only if the keyboard is still where focused wants it.
func (in *input) pressKey(keys *keymap, s stroke, focused func() error) error {
	if in.posted {
		return in.press(keys, s)
	}
	return in.d.x.withServerGrab(func() error {
		if err := focused(); err != nil {
			return err
		}
		return in.press(keys, s)
	})
}

// inProgram checks that the keyboard is with the input's program.
func (in *input) inProgram() error {
	if !in.aimed() {
		return nil
	}
	x := in.d.x
	focus, err := xproto.GetInputFocus(x.Conn).Reply()
	if err != nil || focus.Focus > xproto.InputFocusPointerRoot && x.sameProgram(focus.Focus, xproto.Window(in.window.ID)) {
		return err
	}
	top, err := x.focus()
	if err == nil && top != xproto.WindowNone && !in.owns(top) {
		return fmt.Errorf("%w: another window took the keyboard, so the key was not sent", desktop.ErrFocusLost)
	}
	return err
}
