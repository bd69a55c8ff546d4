//go:build linux

package x11

import (
	"cmp"
	"fmt"
	"image"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
)

// Background returns input that is posted to w. A program may ignore posted events, so the caller reads back.
func (d *Desktop) Background(w desktop.Window) (desktop.Input, error) {
	if w.Terminal {
		return nil, fmt.Errorf("%w: terminals ignore background input; use foreground input", desktop.ErrUnsupported)
	}
	device := &postedDevice{x: d.x, window: xproto.Window(w.ID), at: w.Client.Min}
	return &input{d: d, device: device, window: w, posted: true, held: map[desktop.Key]stroke{}}, nil
}

// postedDevice makes up the events that a real device would cause, and keeps the state that they carry.
type postedDevice struct {
	x      *conn
	window xproto.Window
	at     image.Point
	state  uint16
	keys   *keymap
}

func (p *postedDevice) move(to image.Point) error {
	p.at = to
	return cmp.Or(p.post(xproto.EnterNotify, xproto.NotifyDetailAncestor), p.post(xproto.MotionNotify, 0))
}

func (p *postedDevice) button(number byte, down bool) error {
	defer p.hold(buttonMask(min(number, wheelDown)), down)
	return p.post(pressOrRelease(xproto.ButtonPress, down), number)
}

func (p *postedDevice) key(code xproto.Keycode, down bool) (err error) {
	if p.keys == nil {
		if p.keys, err = p.x.keymap(); err != nil {
			return err
		}
	}
	for _, m := range modifierMasks {
		if keyOfKeysym(p.keys.at(code, 0)) == m.key {
			defer p.hold(m.mask, down)
		}
	}
	return p.post(pressOrRelease(xproto.KeyPress, down), byte(code))
}

func (p *postedDevice) hold(mask uint16, down bool) {
	p.state &^= mask
	if down {
		p.state |= mask
	}
}

// post sends a key to the window, and a pointer event to its innermost part under the pointer.
func (p *postedDevice) post(kind, detail byte) error {
	// These events all have one layout.
	event := xproto.KeyPressEvent{
		Detail: xproto.Keycode(detail), Root: p.x.root, RootX: int16(p.at.X), RootY: int16(p.at.Y), State: p.state,
		SameScreen: kind != xproto.EnterNotify, // there this byte is the mode, and 0 is normal
	}
	for inner := p.window; inner != xproto.WindowNone; {
		place, err := xproto.TranslateCoordinates(p.x.Conn, p.x.root, inner, event.RootX, event.RootY).Reply()
		if err != nil {
			return err
		}
		event.Event, event.EventX, event.EventY = inner, place.DstX, place.DstY
		inner = place.Child
		if kind <= xproto.KeyRelease {
			break
		}
	}
	wire := event.Bytes()
	wire[0] = kind
	return xproto.SendEventChecked(p.x.Conn, false, event.Event, 0, string(wire)).Check()
}
