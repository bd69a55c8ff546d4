//go:build linux

package x11

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
)

// Watch reports all input but this desktop's own. The server records each faked event right after the request for
// it, and says whose request that was, so VNC and xdotool count as the person. No grab, as of an open menu, hides any.
func (d *Desktop) Watch(ctx context.Context) (<-chan desktop.Event, error) {
	if !d.x.has(extRecord) {
		return nil, fmt.Errorf("%w: the X server lacks the RECORD extension, so deskbot cannot see the stop key; "+
			"use `deskbot stop`", desktop.ErrUnsupported)
	}
	stream, err := d.x.record(ctx)
	if err != nil {
		return nil, err
	}
	events := make(chan desktop.Event, 256)
	go diag.Contain(func() { //nolint:errcheck // the reader sees the events end
		defer close(events)
		w := watcher{x: d.x, ours: map[byte]bool{}, lent: map[xproto.Keycode][]xproto.Keysym{}}
		for items, err := stream.next(); err == nil; items, err = stream.next() {
			for _, item := range items {
				if event, ok := w.see(item); ok {
					select {
					case events <- event:
					case <-ctx.Done():
					}
				}
			}
		}
	})
	return events, nil
}

// watcher turns a recording into the person's events.
type watcher struct {
	x     *conn
	faked []byte        // our request whose event comes next
	ours  map[byte]bool // the keys that we hold, which repeat without a request
	// lent holds recorded changes of the keymap: VNC servers and xdotool undo theirs before we could look.
	lent map[xproto.Keycode][]xproto.Keysym
}

func (w *watcher) see(item recorded) (desktop.Event, bool) {
	if item.request {
		w.note(item)
		return desktop.Event{}, false
	}
	kind, raw := item.data[0]&0x7f, xproto.KeyPressEventNew(item.data).(xproto.KeyPressEvent) // one layout for all
	detail := byte(raw.Detail)
	event := desktop.Event{Time: time.Now(), Point: image.Pt(int(raw.RootX), int(raw.RootY))}
	if w.isOurs(kind, detail, event.Point) {
		return event, false
	}
	for _, m := range modifierMasks {
		if raw.State&m.mask != 0 {
			event.Chord = append(event.Chord, m.key)
		}
	}
	switch {
	case kind == xproto.MotionNotify:
		event.Kind = desktop.Moved
	case kind == xproto.KeyPress:
		return w.keyDown(event, raw)
	case kind == xproto.ButtonPress && detail <= buttonRight:
		event.Kind, event.Button = desktop.ButtonDown, buttons[detail]
	case kind == xproto.ButtonRelease && detail <= buttonRight:
		event.Kind, event.Button = desktop.ButtonUp, buttons[detail]
	case kind == xproto.ButtonPress && detail <= wheelRight:
		event.Kind = desktop.Scrolled
		event.Wheel = []image.Point{wheelUp: {Y: -1}, wheelDown: {Y: 1}, wheelLeft: {X: -1}, wheelRight: {X: 1}}[detail]
	default:
		return event, false
	}
	return event, true
}

func (w *watcher) note(request recorded) {
	data := request.data
	if data[0] != changeKeyboardMapping {
		w.faked = nil
		if request.client == w.x.setup.ResourceIdBase {
			w.faked = data
		}
		return
	}
	first, width, syms := xproto.Keycode(data[4]), int(data[5]), decode32(data[8:])
	for i := 0; width > 0 && i < int(data[1]) && len(syms) >= (i+1)*width; i++ {
		code := first + xproto.Keycode(i)
		w.lent[code] = nil
		for _, sym := range syms[i*width:][:width] {
			w.lent[code] = append(w.lent[code], xproto.Keysym(sym))
		}
	}
}

func (w *watcher) isOurs(kind, detail byte, at image.Point) bool {
	faked := w.faked
	w.faked = nil
	ours := faked != nil && faked[4] == kind
	if ours && kind == xproto.MotionNotify {
		// The server keeps the pointer on the screen, and a move that changes nothing may cause no event.
		to := image.Pt(int(int16(xgb.Get16(faked[24:]))), int(int16(xgb.Get16(faked[26:]))))
		return to == at || !to.In(rectangle(0, 0, w.x.screen.WidthInPixels, w.x.screen.HeightInPixels))
	}
	switch kind {
	case xproto.KeyPress:
		w.ours[detail] = w.ours[detail] || ours && faked[5] == detail
		return w.ours[detail]
	case xproto.KeyRelease:
		delete(w.ours, detail)
	}
	return ours // a button's number may differ from the request's, on a left-handed mouse
}

func (w *watcher) keyDown(event desktop.Event, raw xproto.KeyPressEvent) (desktop.Event, bool) {
	keys, err := w.x.keymap()
	if err != nil {
		return event, false
	}
	if syms := w.lent[raw.Detail]; len(syms) > 0 && syms[0] != 0 {
		keys[raw.Detail] = syms
	}
	sym := keys.meaning(raw.Detail, raw.State)
	key := keyOfKeysym(keys.at(raw.Detail, 0))
	if r := runeOfKeysym(sym); r != 0 {
		if raw.State&xproto.ModMaskLock != 0 && unicode.IsLetter(r) {
			r = unicode.SimpleFold(r)
		}
		if raw.State&(xproto.ModMaskControl|xproto.ModMask1|xproto.ModMask4) == 0 {
			event.Text = string(r)
		}
		if sym >= keysymKeypad && sym < keysymUnicode {
			key = desktop.Key(r)
		}
	}
	if key != "" && !slices.Contains(event.Chord, key) {
		event.Chord = append(event.Chord, key)
	}
	event.Kind = desktop.KeyDown
	return event, true
}

// meaning returns the keysym of a key that is pressed in a state.
func (m *keymap) meaning(code xproto.Keycode, state uint16) xproto.Keysym {
	const altGr, numLock, layoutShift = xproto.ModMask5, xproto.ModMask2, 13
	column := 2 * int(state>>layoutShift&1)
	if state&altGr != 0 {
		column += 4
	}
	second := m.at(code, 1)
	onKeypad := second >= keysymKeypad && second <= keysymKeypad+'9'
	if (state&xproto.ModMaskShift != 0) != (onKeypad && state&numLock != 0) {
		column++
	}
	return cmp.Or(m.at(code, column), m.at(code, column%2), m.at(code, 0))
}
