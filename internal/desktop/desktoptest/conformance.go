package desktoptest

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"
	"time"

	"deskbot/internal/desktop"
)

// Backend is what the conformance suite runs on.
type Backend struct {
	desktop.Desktop
	OpenProbe func(desktop.ProbeSpec) (desktop.Probe, error)
	// OpenOther starts another program, which ends with the test, and returns its window.
	OpenOther func(*testing.T) desktop.Window
}

var probeSpec = desktop.ProbeSpec{
	Title: "conformance", Frame: image.Rect(200, 150, 620, 450), Field: image.Rect(60, 100, 300, 130),
	Marks: []image.Rectangle{image.Rect(40, 40, 48, 48)}, Colour: color.RGBA{R: 255, B: 255, A: 255},
}

// Conformance tests what the layers above rely on in every back end.
func Conformance(t *testing.T, backend Backend) {
	for _, rule := range []struct {
		name string
		test func(*trial)
	}{
		{"a window lies on a monitor", (*trial).geometry},
		{"pictures have desktop coordinates", (*trial).pictures},
		{"a press lands on its pixel", (*trial).press},
		{"text and keys reach the focus", (*trial).typing},
		{"a window can be moved, minimised and raised", (*trial).arranging},
		{"another program in front is sent nothing", (*trial).covered},
		{"a closed window is gone", (*trial).closing},
		{"its own input is not the person's", (*trial).watching},
	} {
		func() {
			trial := &trial{T: t, Backend: backend, ctx: t.Context(), rule: rule.name}
			defer trial.open()()
			rule.test(trial)
		}()
	}
}

// trial is one rule on a probe window of its own. It is no subtest, since a synctest bubble can have none.
type trial struct {
	*testing.T
	Backend
	ctx    context.Context
	rule   string
	probe  desktop.Probe
	window desktop.Window
	input  desktop.Input
	closed bool
}

func (t *trial) must(errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%s: %v", t.rule, err)
	}
}

func (t *trial) want(holds bool, format string, args ...any) {
	t.Helper()
	if !holds {
		t.Errorf(t.rule+": "+format, args...)
	}
}

// await lists the windows until a condition holds. The probe's window is zero while it is not listed.
func (t *trial) await(what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(20 * time.Millisecond) {
		t.window = t.find(func(w desktop.Window) bool { return w.Title == probeSpec.Title })
		if holds() {
			return
		}
	}
	t.Fatalf("%s: waited in vain for %s; the window is %+v", t.rule, what, t.window)
}

func (t *trial) find(is func(desktop.Window) bool) desktop.Window {
	all, err := t.Windows(t.ctx)
	t.must(err)
	if at := slices.IndexFunc(all, is); at >= 0 {
		return all[at]
	}
	return desktop.Window{}
}

func (t *trial) open() (closeProbe func()) {
	var err error
	t.probe, err = t.OpenProbe(probeSpec)
	t.must(err, t.Ready(t.ctx))
	t.await("the window", func() bool { return t.window.ID != 0 })
	t.raise()
	t.input, err = t.Input(t.window)
	t.must(err)
	return t.closeProbe
}

func (t *trial) closeProbe() {
	if !t.closed {
		t.closed = true
		t.probe.Close()
		t.await("the window to close", func() bool { return t.window.ID == 0 })
	}
}

func (t *trial) raise() {
	t.must(t.Raise(t.ctx, t.window))
	raised := time.Now()
	t.await("the window to show in front", func() bool {
		if !t.window.Active || t.window.Minimized {
			// A window manager that is still busy with the last window may take the focus away again.
			if time.Since(raised) > 2*time.Second {
				t.must(t.Raise(t.ctx, t.window))
				raised = time.Now()
			}
			return false
		}
		picture, err := t.Capture(t.ctx, t.window.Frame)
		return err == nil && t.showsMark(picture) && t.topAtMark() == t.window.ID
	})
}

func (t *trial) mark() image.Point { return probeSpec.Marks[0].Min.Add(t.window.Client.Min) }

// showsMark looks at the mark's corner and its neighbour, so that a picture which is one pixel out fails.
func (t *trial) showsMark(picture *image.RGBA) bool {
	p := t.mark()
	return picture.RGBAAt(p.X, p.Y) == probeSpec.Colour && picture.RGBAAt(p.X-1, p.Y) != probeSpec.Colour &&
		picture.RGBAAt(p.X, p.Y-1) != probeSpec.Colour
}

func (t *trial) topAtMark() desktop.WindowID {
	id, err := t.WindowAt(t.ctx, t.mark())
	t.must(err)
	return id
}

func (t *trial) click(p image.Point) {
	t.must(t.input.Move(t.ctx, p), t.input.Button(t.ctx, desktop.Left, true), t.input.Button(t.ctx, desktop.Left, false))
}

func (t *trial) geometry() {
	monitors, err := t.Monitors(t.ctx)
	t.must(err)
	w := t.window
	t.want(w.Frame.In(monitors[0].Bounds) && w.Scale == monitors[0].Scale, "%+v is not on %+v", w, monitors)
	t.want(!w.Client.Empty() && w.Client.In(w.Frame), "the client area of %+v", w)
	t.want(w.Kind == desktop.KindWindow && !w.Disabled && !w.Hung && !w.Modal, "the state of %+v", w)
}

func (t *trial) pictures() {
	area := t.window.Client.Union(image.Rect(-10, 0, 0, 10))
	picture, err := t.Capture(t.ctx, area)
	t.must(err)
	t.want(picture.Rect == area && picture.Opaque() && t.showsMark(picture), "the picture of %v covers %v", area, picture.Rect)
	t.want(picture.RGBAAt(-5, 5) == color.RGBA{A: 255}, "it is not black beside the monitor")
}

// showsAsOnScreen compares a window's own picture with the screen's. The rule is for other programs' windows: under
// Wine, a process's picture of its own window differs.
func (t *trial) showsAsOnScreen(w desktop.Window) bool {
	own, err := t.CaptureWindow(t.ctx, w)
	t.must(err)
	shown, err := t.Capture(t.ctx, w.Client)
	t.must(err)
	cropped := image.NewRGBA(w.Client)
	draw.Draw(cropped, w.Client, own, w.Client.Min, draw.Src)
	return bytes.Equal(cropped.Pix, shown.Pix)
}

func (t *trial) press() {
	t.click(t.mark())
	t.await("one press on the mark", func() bool { return slices.Equal(t.probe.Presses(), []image.Point{probeSpec.Marks[0].Min}) })
}

func (t *trial) typing() {
	field := probeSpec.Field.Add(t.window.Client.Min)
	t.click(field.Min.Add(field.Size().Div(2)))
	t.must(t.input.Text(t.ctx, "Ada 1!", desktop.TextOptions{}), t.input.Key(t.ctx, "x", true), t.input.Key(t.ctx, "x", false))
	t.await("the text", func() bool { return t.probe.Text() == "Ada 1!x" })
	tree, err := t.Tree(t.ctx, t.window, 50)
	if !t.probe.HasControl() {
		t.want(errors.Is(err, desktop.ErrNoTree), "a window with no controls gives %v", err)
		return
	}
	t.must(err)
	t.want(slices.ContainsFunc(tree.Root.Children, func(n *desktop.Node) bool {
		return n.Role == desktop.RoleTextBox && n.Value == "Ada 1!x" && n.Bounds == field && n.State.Has(desktop.Focused)
	}), "the tree has no focused field with the text")
}

func (t *trial) arranging() {
	frame := t.window.Frame.Add(image.Pt(37, 21))
	t.must(t.Place(t.ctx, t.window, frame))
	t.await("the new frame", func() bool { return t.window.Frame == frame })
	t.must(t.Minimize(t.ctx, t.window))
	t.await("it to be minimised", func() bool { return t.window.Minimized })
	t.raise()
}

func (t *trial) covered() {
	t.must(t.input.Move(t.ctx, t.mark()))
	other := t.OpenOther(t.T)
	t.must(t.Place(t.ctx, other, other.Frame.Add(t.window.Frame.Min.Sub(other.Frame.Min))), t.Raise(t.ctx, other))
	t.await("the other window to be in front", func() bool {
		return t.topAtMark() == other.ID && t.find(func(w desktop.Window) bool { return w.Active }).ID == other.ID
	})
	t.await("its picture to match the screen", func() bool {
		return t.showsAsOnScreen(t.find(func(w desktop.Window) bool { return w.ID == other.ID }))
	})
	first := t.find(func(w desktop.Window) bool { return w.ID == other.ID || w.ID == t.window.ID })
	t.want(first.ID == other.ID, "the topmost window is not listed first")
	for _, c := range []struct{ got, want error }{
		{t.input.Button(t.ctx, desktop.Left, true), desktop.ErrCovered},
		{t.input.Wheel(t.ctx, 0, 1), desktop.ErrCovered},
		{t.input.Key(t.ctx, "x", true), desktop.ErrFocusLost},
		{t.input.Text(t.ctx, "x", desktop.TextOptions{}), desktop.ErrFocusLost},
	} {
		t.want(errors.Is(c.got, c.want), "got %v, want %v", c.got, c.want)
	}
	t.raise()
	t.press()
	t.want(t.probe.Text() == "", "the window got the text %q", t.probe.Text())
}

func (t *trial) closing() {
	closed := t.window
	t.closeProbe()
	_, err := t.CaptureWindow(t.ctx, closed)
	t.want(errors.Is(err, desktop.ErrGone), "its picture gives %v", err)
}

func (t *trial) watching() {
	ctx, stop := context.WithCancel(t.ctx)
	defer stop()
	events, err := t.Watch(ctx)
	t.must(err)
	t.press()
	stop()
	for event := range events {
		t.want(false, "it reported %+v", event)
	}
}
