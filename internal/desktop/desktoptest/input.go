package desktoptest

import (
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/desktop"
)

const doubleClickTime = 400 * time.Millisecond

// click is the latest press of a button.
type click struct {
	window  *Window
	control *Control
	at      time.Time
	count   int
}

// input is the pointer and keyboard, meant for the program pid, or for any if that is 0.
type input struct {
	*Desktop
	pid int
}

// Input implements desktop.Desktop.
func (d *Desktop) Input(w desktop.Window) (desktop.Input, error) { return input{d, w.PID}, nil }

// Background implements desktop.Desktop. The fake takes real input only.
func (*Desktop) Background(desktop.Window) (desktop.Input, error) { return nil, desktop.ErrUnsupported }

// deliver handles an event under the lock, and then runs the program's reaction, if there is one, outside it.
func (in input) deliver(handle func() (react func(), err error)) error {
	in.mu.Lock()
	react, err := handle()
	in.mu.Unlock()
	if react != nil {
		react()
	}
	return err
}

func (in input) misses(w *Window) bool { return in.pid != 0 && (w == nil || w.info.PID != in.pid) }

func (in input) Move(_ context.Context, p image.Point) error {
	defer in.lock()()
	in.pointer = p
	return nil
}

func (in input) Button(ctx context.Context, b desktop.Button, down bool) error {
	if !down {
		return in.deliver(func() (func(), error) { return in.release(b), nil })
	}
	if err := in.enter(ctx, "Button"); err != nil {
		return err
	}
	defer in.lock()()
	w := in.topAt(in.pointer)
	if in.misses(w) {
		return desktop.ErrCovered
	}
	last := in.click
	in.click = click{at: time.Now(), count: 1}
	if w == nil || w.describe().Disabled {
		return nil
	}
	w.raise()
	in.click.window, in.click.control = w, w.controlAt(in.pointer)
	if in.click.control == last.control && time.Since(last.at) < doubleClickTime {
		in.click.count = last.count + 1
	}
	if w.probe != nil && b == desktop.Left && in.click.control == nil {
		w.probe.presses = append(w.probe.presses, in.pointer.Sub(w.describe().Client.Min))
	}
	return nil
}

func (w *Window) controlAt(p image.Point) *Control {
	for _, c := range slices.Backward(w.controls) {
		if p.In(c.box()) && !c.node.State.Has(desktop.Disabled) && !c.passesClicks() {
			return c
		}
	}
	return nil
}

func (in input) release(b desktop.Button) (react func()) {
	w, c := in.click.window, in.click.control
	in.click.window = nil
	switch {
	case w == nil || c == nil:
		return nil
	case !in.pointer.In(c.box()):
		in.log("drag %s", c.node.Name)
		return nil
	case b != desktop.Left:
		in.log("%s-click %s", b, c.node.Name)
		return nil
	case in.click.count == 2 && c.onClick[2] != nil:
		in.log("double-click %s", c.node.Name)
		return c.onClick[2]
	}
	in.log("click %s", c.node.Name)
	leave := w.focus.leaveFor(c)
	switch c.node.Role {
	case desktop.RoleTextBox:
		w.focus, c.selected = c, false
	case desktop.RoleCheckBox:
		c.node.State ^= desktop.Checked
	}
	return inTurn(leave, c.onClick[1])
}

// leaveFor returns what the program does when the focus goes from c, which may be nil, to next.
func (c *Control) leaveFor(next *Control) func() {
	if c == nil || c == next {
		return nil
	}
	return c.onLeave
}

// inTurn joins reactions, any of which may be nil.
func inTurn(reactions ...func()) func() {
	return func() {
		for _, react := range reactions {
			if react != nil {
				react()
			}
		}
	}
}

// tab moves the focus to the next field or button, or to the one before.
func (w *Window) tab(back bool) (react func()) {
	stops := slices.DeleteFunc(slices.Clone(w.controls), func(c *Control) bool {
		return !slices.Contains([]desktop.Role{desktop.RoleTextBox, desktop.RoleButton}, c.node.Role)
	})
	if back {
		slices.Reverse(stops)
	}
	if len(stops) == 0 {
		return nil
	}
	next := stops[(slices.Index(stops, w.focus)+1)%len(stops)]
	react, w.focus = w.focus.leaveFor(next), next
	return react
}

func (in input) Wheel(ctx context.Context, dx, dy int) error {
	if err := in.enter(ctx, "Wheel"); err != nil {
		return err
	}
	defer in.lock()()
	if in.misses(in.topAt(in.pointer)) {
		return desktop.ErrCovered
	}
	in.log("wheel %d,%d", dx, dy)
	return nil
}

func (in input) Key(ctx context.Context, k desktop.Key, down bool) error {
	if !down {
		defer in.lock()()
		in.held = slices.DeleteFunc(in.held, func(held desktop.Key) bool { return held == k })
		return nil
	}
	if err := in.enter(ctx, "Key"); err != nil {
		return err
	}
	return in.deliver(func() (func(), error) {
		w := in.active
		if w == nil || in.misses(w) {
			return nil, desktop.ErrFocusLost
		}
		in.held = append(in.held, k)
		if k.IsModifier() {
			return nil, nil
		}
		in.log("key %s", in.held)
		if top := in.stack[0]; top.info.Kind == desktop.KindMenu {
			w = top
		}
		if k == desktop.Tab {
			return inTurn(w.tab(slices.Contains(in.held, desktop.Shift)), w.onKey[in.held.String()]), nil
		}
		w.focus.edit(in.held)
		return w.onKey[in.held.String()], nil
	})
}

// edit handles a chord in a field. The caret is always at the end, or else all of the text is selected.
func (c *Control) edit(chord desktop.Chord) {
	if c == nil {
		return
	}
	key := chord[len(chord)-1]
	switch {
	case key == desktop.End || key == desktop.Home:
		c.selected = slices.Contains(chord, desktop.Shift)
	case key == desktop.Backspace && c.selected:
		c.insert("")
	case len(chord) == 1 && len([]rune(key)) == 1:
		c.insert(string(key))
	}
}

func (c *Control) insert(text string) {
	if c.selected {
		c.node.Value, c.selected = "", false
	}
	c.node.Value += text
	if c.filter != nil {
		c.node.Value = c.filter(c.node.Value)
	}
}

func (in input) Text(ctx context.Context, text string, _ desktop.TextOptions) error {
	if err := in.enter(ctx, "Text"); err != nil {
		return err
	}
	defer in.lock()()
	if in.active == nil || in.misses(in.active) {
		return desktop.ErrFocusLost
	}
	in.log("text %s", text)
	if field := in.active.focus; field != nil {
		field.insert(text)
	}
	return nil
}
