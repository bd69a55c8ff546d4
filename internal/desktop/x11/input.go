//go:build linux

package x11

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"deskbot/internal/desktop"
)

// The pointer's buttons. X11 counts the wheel's directions among them.
const (
	buttonLeft byte = iota + 1
	buttonMiddle
	buttonRight
	wheelUp
	wheelDown
	wheelLeft
	wheelRight
)

var buttons = [...]desktop.Button{buttonLeft: desktop.Left, buttonMiddle: desktop.Middle, buttonRight: desktop.Right}

// device delivers single events.
type device interface {
	move(p image.Point) error
	button(number byte, down bool) error
	key(code xproto.Keycode, down bool) error
}

// input implements desktop.Input on a device.
type input struct {
	d      *Desktop
	device device
	window desktop.Window
	posted bool                   // the device is not the real one, so the focus and the real keyboard do not matter
	held   map[desktop.Key]stroke // a key is released as it was pressed
}

// Input returns the real pointer and keyboard.
func (d *Desktop) Input(w desktop.Window) (desktop.Input, error) {
	return &input{d: d, device: realDevice{d.x}, window: w, held: map[desktop.Key]stroke{}}, nil
}

// realDevice moves the server's own pointer and keyboard, through XTEST.
type realDevice struct{ x *conn }

func (r realDevice) fake(event, detail byte, p image.Point) error {
	return xtest.FakeInputChecked(r.x.Conn, event, detail, xproto.TimeCurrentTime, r.x.root, int16(p.X), int16(p.Y), 0).Check()
}

func (r realDevice) move(p image.Point) error { return r.fake(xproto.MotionNotify, 0, p) }

func (r realDevice) button(number byte, down bool) error {
	err := r.fake(pressOrRelease(xproto.ButtonPress, down), number, image.Point{})
	if err != nil || down || number > wheelDown {
		return err
	}
	// A window manager holds each click back while it looks at it, and keys sent meanwhile would arrive first. The
	// button counts as down until it has let the click through.
	awaitManager(func() bool {
		pointer, err := xproto.QueryPointer(r.x.Conn, r.x.root).Reply()
		return err != nil || pointer.Mask&buttonMask(number) == 0
	})
	return nil
}

func (r realDevice) key(code xproto.Keycode, down bool) error {
	return r.fake(pressOrRelease(xproto.KeyPress, down), byte(code), image.Point{})
}

func pressOrRelease(press byte, down bool) byte {
	if down {
		return press
	}
	return press + 1
}

func (in *input) Move(ctx context.Context, p image.Point) error {
	return perform(ctx, func() error { return in.device.move(p) })
}

func (in *input) Button(ctx context.Context, b desktop.Button, down bool) error {
	return perform(ctx, func() error {
		in.d.clipboard.giveBack()
		number := slices.Index(buttons[:], b)
		if number < 1 {
			return fmt.Errorf("%w: the button %q", desktop.ErrUnsupported, b)
		}
		if err := in.begin(ctx, down); err != nil {
			return err
		}
		if down {
			return in.pressButton(ctx, byte(number))
		}
		return in.device.button(byte(number), false)
	})
}

func (in *input) Wheel(ctx context.Context, dx, dy int) error {
	return perform(ctx, func() error {
		for number, notches := range []int{wheelUp: -dy, wheelDown: dy, wheelLeft: -dx, wheelRight: dx} {
			for range notches {
				if err := in.pressButton(ctx, byte(number)); err != nil {
					return err
				}
				if err := cmp.Or(in.device.button(byte(number), false), ctx.Err()); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (in *input) Key(ctx context.Context, k desktop.Key, down bool) error {
	return perform(ctx, func() error {
		in.d.clipboard.giveBack()
		in.d.typing.Lock()
		defer in.d.typing.Unlock()
		keys, err := in.keymap()
		if err != nil {
			return err
		}
		if err := in.begin(ctx, down); err != nil {
			return err
		}
		s, found := in.held[k]
		if !found {
			if s, found, err = in.findKey(keys, k); err != nil {
				return err
			}
		}
		switch {
		case found && down && k.IsModifier(): // it may be held for the click that gives its window the keyboard
			in.held[k] = s
			return in.press(keys, s)
		case found && down:
			if err = in.withoutCapsLock(k, func() error { return in.pressKey(keys, s, in.inProgram) }); err == nil {
				in.held[k] = s
			}
			return err
		case found:
			delete(in.held, k)
			return in.device.key(s.code, false)
		case down: // a key that the keyboard lacks is lent, pressed and released in one go
			return in.tapAll(ctx, keys, []xproto.Keysym{keysymOfKey(k)})
		}
		return nil
	})
}

// begin frees the modifiers before a first press, to which they would give another meaning.
func (in *input) begin(ctx context.Context, down bool) error {
	if !down || in.posted || len(in.held) > 0 {
		return nil
	}
	return in.d.x.freeModifiers(ctx)
}

// withoutCapsLock presses a letter with Caps Lock off, since Ctrl+S would otherwise arrive as Ctrl+Shift+S does.
func (in *input) withoutCapsLock(k desktop.Key, press func() error) error {
	if in.posted || !k.IsLetter() {
		return press()
	}
	x := in.d.x
	before, err := x.locks()
	if err != nil {
		return err
	}
	if before.modifiers&xproto.ModMaskLock == 0 {
		return press()
	}
	if err := x.setLocks(locks{before.modifiers &^ xproto.ModMaskLock, before.layout}); err != nil {
		return err
	}
	return cmp.Or(press(), x.setLocks(before))
}

// findKey prefers the chosen layout. Programs look in the other for a shortcut such as ctrl+s under a Russian layout.
func (in *input) findKey(keys *keymap, k desktop.Key) (stroke, bool, error) {
	locked, err := in.d.x.locks()
	chosen := int(locked.layout % 2)
	for _, layout := range []int{chosen, 1 - chosen} {
		if s, ok := keys.find(keysymOfKey(k), layout); ok {
			return s, true, err
		}
	}
	return stroke{}, false, err
}

// keymap returns the map by which this input's keys will be read.
func (in *input) keymap() (*keymap, error) {
	if !in.posted {
		// Each keyboard has its own map, and the server shows that of the one last used. Releasing a key that is not
		// down makes that XTEST's, and reaches no program.
		if err := in.device.key(in.d.x.setup.MinKeycode, false); err != nil {
			return nil, err
		}
	}
	return in.d.x.keymap()
}

// press presses a key, with Shift around it where it needs that.
func (in *input) press(keys *keymap, s stroke) error {
	if _, held := in.held[desktop.Shift]; !s.shift || held {
		return in.device.key(s.code, true)
	}
	shift, _ := keys.find(keysymOfKey(desktop.Shift), 0)
	return cmp.Or(in.device.key(shift.code, true), in.device.key(s.code, true), in.device.key(shift.code, false))
}

// Release lets go of every key and button that was pressed through XTEST. The person's own stay down.
func (d *Desktop) Release(ctx context.Context) error {
	return perform(ctx, func() error {
		pointer, err := xproto.QueryPointer(d.x.Conn, d.x.root).Reply()
		if err != nil {
			return err
		}
		for number := buttonLeft; number <= buttonRight; number++ {
			if pointer.Mask&buttonMask(number) != 0 {
				err = cmp.Or(err, realDevice{d.x}.button(number, false))
			}
		}
		return cmp.Or(err, d.x.releaseKeys())
	})
}

func buttonMask(number byte) uint16 { return xproto.ButtonMask1 << (number - 1) }

func (x *conn) releaseKeys() error {
	down, err := xproto.QueryKeymap(x.Conn).Reply()
	for code := 0; err == nil && code < 256; code++ {
		if down.Keys[code/8]&(1<<(code%8)) != 0 {
			err = realDevice{x}.key(xproto.Keycode(code), false)
		}
	}
	return err
}

// freeModifiers releases the keys that are down, and waits a moment for those under the person's fingers.
func (x *conn) freeModifiers(ctx context.Context) error {
	if err := x.releaseKeys(); err != nil {
		return err
	}
	const held = xproto.ModMaskShift | xproto.ModMaskControl | xproto.ModMask1 | xproto.ModMask4 | xproto.ModMask5
	for range 100 {
		pointer, err := xproto.QueryPointer(x.Conn, x.root).Reply()
		if err != nil || pointer.Mask&held == 0 {
			return err
		}
		if err := pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return errors.New("a modifier key is held down on the keyboard, so nothing was sent; let go of it")
}
