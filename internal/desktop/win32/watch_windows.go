package win32

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// watchBacklog is how many events wait for a slow reader. All of the desktop's input waits for a hook, so none blocks.
const watchBacklog = 1024

// watcher turns what the low-level hooks see into events.
type watcher struct {
	d       *Desktop
	events  chan desktop.Event
	last    image.Point
	turned  image.Point // the part of a notch that a smooth wheel has made
	pending []uint16    // the first half of a character
	ended   bool        // under hooks.mu
}

// trail is where the pointer was last sent. A move to such a point is ours even without the signature: SetCursorPos
// signs nothing, and virtual machines echo each move a little later.
type trail struct {
	sync.Mutex
	points []image.Point
}

func (t *trail) add(p image.Point) {
	const remembered = 32
	t.Lock()
	defer t.Unlock()
	t.points = append(t.points[max(len(t.points)-remembered, 0):], p)
}

func (t *trail) has(p image.Point) bool {
	t.Lock()
	defer t.Unlock()
	return slices.Contains(t.points, p)
}

// Watch implements desktop.Desktop. Windows keeps from it what is typed into elevated programs.
func (d *Desktop) Watch(ctx context.Context) (<-chan desktop.Event, error) {
	hooks.changing.Lock()
	defer hooks.changing.Unlock()
	if hooks.installed.Load() == 0 {
		var err error
		if hooks.remove, err = installHooks(); err != nil {
			return nil, err
		}
	}
	w := &watcher{d: d, events: make(chan desktop.Event, watchBacklog), last: pointer()}
	hooks.mu.Lock()
	hooks.watchers = append(hooks.watchers, w)
	hooks.mu.Unlock()
	hooks.installed.Add(1)
	context.AfterFunc(ctx, w.end)
	return w.events, nil
}

func (w *watcher) end() {
	hooks.changing.Lock()
	defer hooks.changing.Unlock()
	hooks.mu.Lock()
	hooks.watchers = slices.DeleteFunc(hooks.watchers, func(other *watcher) bool { return other == w })
	w.ended = true
	hooks.mu.Unlock()
	if hooks.installed.Add(-1) == 0 {
		hooks.remove()
	}
	close(w.events)
}

func (w *watcher) report(e desktop.Event) {
	hooks.mu.Lock()
	defer hooks.mu.Unlock()
	if w.ended {
		return
	}
	if e.Kind == desktop.Moved && len(w.events) > watchBacklog/2 { // leave room for the stop key
		return
	}
	e.Time = time.Now()
	select {
	case w.events <- e:
	default:
	}
}

func (w *watcher) mouse(message uintptr, m *sdk.MSLLHOOKSTRUCT) {
	at, before := m.Pt.Point(), w.last
	w.last = at
	if m.DwExtraInfo == signature() {
		return
	}
	e := desktop.Event{Point: at, Chord: heldModifiers()}
	delta := int(int16(m.MouseData >> 16))
	switch message {
	case sdk.WM_MOUSEMOVE:
		if at == before || w.d.trail.has(at) {
			return
		}
	case sdk.WM_MOUSEWHEEL, sdk.WM_MOUSEHWHEEL:
		if message == sdk.WM_MOUSEWHEEL {
			w.turned.Y -= delta
		} else {
			w.turned.X += delta
		}
		e.Kind, e.Wheel = desktop.Scrolled, w.turned.Div(sdk.WHEEL_DELTA)
		w.turned = w.turned.Sub(e.Wheel.Mul(sdk.WHEEL_DELTA))
		if e.Wheel == (image.Point{}) {
			return
		}
	case sdk.WM_LBUTTONDOWN, sdk.WM_RBUTTONDOWN, sdk.WM_MBUTTONDOWN:
		e.Kind, e.Button = desktop.ButtonDown, buttonOf(message)
	case sdk.WM_LBUTTONUP, sdk.WM_RBUTTONUP, sdk.WM_MBUTTONUP:
		e.Kind, e.Button = desktop.ButtonUp, buttonOf(message)
	default:
		return
	}
	w.report(e)
}

// buttonOf counts on each button having three messages.
func buttonOf(message uintptr) desktop.Button {
	return [...]desktop.Button{desktop.Left, desktop.Right, desktop.Middle}[(message-sdk.WM_LBUTTONDOWN)/3]
}

func (w *watcher) key(_ uintptr, k *sdk.KBDLLHOOKSTRUCT) {
	if k.DwExtraInfo == signature() || has(k.Flags, sdk.LLKHF_UP) {
		return
	}
	e := desktop.Event{Kind: desktop.KeyDown, Point: pointer(), Chord: heldModifiers()}
	e.Echo = has(k.Flags, sdk.LLKHF_INJECTED) && sentLately()
	if k.VkCode == sdk.VK_PACKET { // a character from an on-screen keyboard or a remote control
		w.pending = append(w.pending, uint16(k.ScanCode))
		if k.ScanCode&0xfc00 == 0xd800 {
			return
		}
		e.Text, w.pending = windows.UTF16ToString(w.pending), nil
		e.Chord = append(e.Chord, desktop.Key(strings.ToLower(e.Text)))
		w.report(e)
		return
	}
	layout := layoutOf(sdk.GetForegroundWindow())
	name := keyNamed(uint16(k.VkCode), rune(uint16(sdk.MapVirtualKeyEx(uint16(k.VkCode), sdk.MAPVK_VK_TO_CHAR, layout))))
	// The hook comes before the key counts as held, and a chord has its order.
	chord, err := desktop.ParseChord(append(strings.Split(e.Chord.String(), "+")[:len(e.Chord)], string(name))...)
	if err != nil {
		return // a key without a name, such as the volume's
	}
	e.Chord, e.Text = chord, typedBy(k, layout)
	w.report(e)
}

func heldModifiers() (held desktop.Chord) {
	for _, m := range virtualKeys[:4] {
		if isHeld(m.code) || m.key == desktop.Win && isHeld(sdk.VK_RWIN) {
			held = append(held, m.key)
		}
	}
	return held
}

// typedBy returns the text that a key gives with the modifiers that are held.
func typedBy(k *sdk.KBDLLHOOKSTRUCT, layout sdk.Handle) string {
	if isHeld(sdk.VK_CONTROL) != isHeld(sdk.VK_MENU) || isHeld(sdk.VK_LWIN) || isHeld(sdk.VK_RWIN) {
		return "" // a shortcut; Ctrl and Alt together are AltGr
	}
	var state [256]byte
	for _, code := range []uint16{sdk.VK_SHIFT, sdk.VK_CONTROL, sdk.VK_MENU} {
		state[code] = byte(flagIf[uint16](isHeld(code), 0x80))
	}
	state[sdk.VK_CAPITAL] = byte(sdk.GetKeyState(sdk.VK_CAPITAL) & 1)
	const keepDeadKeys = 4 // or the accent that the person has just pressed would be used up here
	var text [8]uint16
	length := sdk.ToUnicodeEx(k.VkCode, k.ScanCode, &state, &text[0], int32(len(text)), keepDeadKeys, layout)
	return strings.TrimFunc(windows.UTF16ToString(text[:max(length, 0)]), unicode.IsControl)
}
