package health

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/native"
	"deskbot/internal/lang"
)

const (
	// trialTime is how long one step of the self-test waits for its effect. Some start a process, which a scanner may hold up.
	trialTime = 30 * time.Second
	pollTime  = 20 * time.Millisecond
)

// The self-test's window. Its marks lie far apart, so that a wrong scale shows as well as a wrong offset.
var (
	probeSize   = image.Pt(520, 320)
	probeMarks  = []image.Rectangle{image.Rect(12, 12, 20, 20), image.Rect(470, 220, 478, 228)}
	probeField  = image.Rect(60, 100, 440, 132)
	probeColour = color.RGBA{R: 230, G: 20, B: 140, A: 255}
)

// SelfTest opens a window on each monitor, and proves on it that pictures, the control tree, the pointer and the
// keyboard work and agree. It sends input to no window but its own.
func SelfTest(ctx context.Context, a *app.App) Findings {
	desk, err := a.GUI.Desktop()
	var monitors []desktop.Monitor
	if err == nil {
		monitors, _, err = survey(ctx, desk)
	}
	if err != nil {
		return Findings{noDisplay(err)}
	}
	var findings Findings
	for i, monitor := range monitors {
		t := &trial{desk: desk, monitor: monitor, number: i, stopKey: a.Config.Safety.StopKey}
		findings = append(findings, t.run(ctx)...)
	}
	return append(findings, testSystem(ctx, a, desk)...)
}

// trial is the self-test on one monitor.
type trial struct {
	desk    desktop.Desktop
	monitor desktop.Monitor
	number  int
	stopKey string

	probe  desktop.Probe
	window desktop.Window
	marks  []image.Point // their corners on the desktop, as the picture shows them
	typed  string
}

// proof is a step of a trial, which needs those before it.
type proof struct {
	id            string
	title, effect lang.Text
	run           func(context.Context) (seen lang.Text, err error)
}

// notTried is the outcome of a step for which this machine has nothing at hand.
type notTried struct{ why lang.Text }

func (notTried) Error() string { return "not tried" }

// lacking is the error of a step that this system does not offer.
type lacking struct{ error }

func (p proof) prove(ctx context.Context, about Topic) Finding {
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	seen, err := p.run(ctx)
	if untried, ok := errors.AsType[notTried](err); ok {
		return about.Fine(untried.why)
	}
	if lack, ok := errors.AsType[lacking](err); ok {
		return about.Warn(lang.OfError(lack.error), Problem{Effect: p.effect, Fix: lang.Textf("run deskbot on Windows itself")})
	}
	if err != nil {
		return about.Fail(lang.OfError(err), Problem{Effect: p.effect, Fix: lang.Textf(
			"run it again with your hands off the mouse and keyboard, and let your security software allow deskbot; " +
				"if it still fails, report the output of `deskbot doctor --self-test --json`")})
	}
	return about.Fine(seen)
}

func (t *trial) run(ctx context.Context) (findings Findings) {
	defer func() {
		if t.probe != nil {
			t.probe.Close()
		}
	}()
	for _, p := range append([]proof{
		{"window", lang.Textf("Window"), lang.Textf("programs cannot be brought to the front"), t.open},
		{"capture", lang.Textf("Capture"), lang.Textf("text and pictures cannot be found"), t.capture},
		{"click", lang.Textf("Click"), lang.Textf("clicks would miss"), t.click},
		{"typing", lang.Textf("Typing"), lang.Textf("text would not arrive intact"), t.enter},
		{"tree", lang.Textf("Control tree"), lang.Textf("controls cannot be read"), t.readTree},
	}, t.systemProofs()...) {
		if p.id == "tree" && !t.probe.HasControl() {
			break
		}
		about := Topic{ID: fmt.Sprintf("%s-%d", p.id, t.number), Title: lang.Textf("%s, monitor %d", p.title, t.number)}
		findings = append(findings, p.prove(ctx, about))
		if !findings.Ready() {
			break
		}
	}
	return findings
}

// keepTrying polls until attempt succeeds, and returns its last failure when ctx ends.
func keepTrying(ctx context.Context, attempt func() error) error {
	for {
		err := attempt()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pollTime):
		}
	}
}

func (t *trial) open(ctx context.Context) (seen lang.Text, err error) {
	screen := t.monitor.Bounds
	frame := image.Rectangle{Max: probeSize}.Add(screen.Min.Add(screen.Size().Sub(probeSize).Div(2)))
	title := fmt.Sprintf("deskbot self-test %d.%d", os.Getpid(), t.number)
	if t.probe, err = native.OpenProbe(desktop.ProbeSpec{
		Title: title, Frame: frame, Marks: probeMarks, Colour: probeColour, Field: probeField,
	}); err != nil {
		return seen, err
	}
	err = keepTrying(ctx, func() error {
		if err := t.locate(ctx, title); err != nil {
			return err
		}
		switch {
		case !t.window.Frame.In(screen):
			return errors.Join(fmt.Errorf("the window stays at %v", t.window.Frame), t.desk.Place(ctx, t.window, frame))
		case !t.window.Active:
			return errors.Join(errors.New("the window does not get the keyboard"), t.desk.Raise(ctx, t.window))
		}
		return nil
	})
	return lang.Textf("opened and raised on %d×%d at (%d, %d), %.0f%%",
		screen.Dx(), screen.Dy(), screen.Min.X, screen.Min.Y, 100*t.monitor.Scale), err
}

func (t *trial) locate(ctx context.Context, title string) error {
	windows, err := t.desk.Windows(ctx)
	at := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.Title == title })
	if at < 0 {
		return errors.Join(errors.New("the window is not among those listed"), err)
	}
	t.window = windows[at]
	return nil
}

func (t *trial) capture(ctx context.Context) (lang.Text, error) {
	return lang.Textf("the marks are where the window is said to be"), keepTrying(ctx, func() error {
		if err := t.locate(ctx, t.window.Title); err != nil {
			return err
		}
		picture, err := t.desk.Capture(ctx, t.window.Frame)
		if err != nil {
			return err
		}
		t.marks = nil
		for _, mark := range probeMarks {
			place := mark.Add(t.window.Client.Min)
			if found := marked(picture, place.Inset(-8)); found != place {
				return fmt.Errorf("the mark at %v shows at %v", place, found)
			}
			t.marks = append(t.marks, place.Min)
		}
		return nil
	})
}

// marked returns the bounds of the marks' colour in an area. A remote desktop may have only 16 bits for it.
func marked(picture *image.RGBA, area image.Rectangle) (bounds image.Rectangle) {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 16 }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c := picture.RGBAAt(x, y); near(c.R, probeColour.R) && near(c.G, probeColour.G) && near(c.B, probeColour.B) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func pressIn(ctx context.Context, desk desktop.Desktop, w desktop.Window, p image.Point) error {
	input, err := desk.Input(w)
	if err != nil {
		return err
	}
	if err := input.Move(ctx, p); err != nil {
		return err
	}
	if top, err := desk.WindowAt(ctx, p); err != nil || top != w.ID {
		return errors.Join(fmt.Errorf("another window is over %v", p), err)
	}
	return errors.Join(input.Button(ctx, desktop.Left, true), input.Button(ctx, desktop.Left, false))
}

func (t *trial) click(ctx context.Context) (seen lang.Text, err error) {
	var want []image.Point
	for i, corner := range t.marks {
		half := probeMarks[i].Size().Div(2)
		if err := pressIn(ctx, t.desk, t.window, corner.Add(half)); err != nil {
			return seen, err
		}
		want = append(want, probeMarks[i].Min.Add(half))
	}
	return lang.Textf("each landed on its pixel"), keepTrying(ctx, func() error {
		if got := t.probe.Presses(); !slices.Equal(got, want) {
			return fmt.Errorf("the window was clicked at %v, not at %v", got, want)
		}
		return nil
	})
}

func (t *trial) enter(ctx context.Context) (seen lang.Text, err error) {
	text := "Text Editor 10"
	if t.probe.HasControl() {
		text += " 张三，@😀"
	}
	if err := pressIn(ctx, t.desk, t.window, t.window.Client.Min.Add(probeField.Min).Add(probeField.Size().Div(2))); err != nil {
		return seen, err
	}
	return lang.Textf("%q arrived", text), t.typeMore(ctx, text)
}

func (t *trial) typeMore(ctx context.Context, text string) error {
	input, err := t.desk.Input(t.window)
	if err == nil {
		err = input.Text(ctx, text, desktop.TextOptions{})
	}
	if err != nil {
		return err
	}
	t.typed += text
	return keepTrying(ctx, func() error {
		if got := t.probe.Text(); got != t.typed {
			return fmt.Errorf("%q arrived as %q", t.typed, got)
		}
		return nil
	})
}

func (t *trial) readTree(ctx context.Context) (seen lang.Text, err error) {
	tree, err := t.desk.Tree(ctx, t.window, 50)
	if err != nil {
		return seen, err
	}
	place := probeField.Add(t.window.Client.Min)
	if !slices.ContainsFunc(tree.Root.Children, func(n *desktop.Node) bool {
		return n.Role == desktop.RoleTextBox && n.Value == t.typed && n.Bounds == place && n.State.Has(desktop.Focused)
	}) {
		return seen, fmt.Errorf("it holds no focused field at %v with the typed text", place)
	}
	return lang.Textf("it gives the field's place, focus and text"), nil
}
