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

// trialTime is how long one step of the self-test waits for its effect.
const trialTime = 8 * time.Second

// The self-test's window. Its marks lie far apart, so that a wrong scale shows as well as a wrong offset.
var (
	probeSize   = image.Pt(520, 320)
	probeMarks  = []image.Rectangle{image.Rect(12, 12, 20, 20), image.Rect(470, 220, 478, 228)}
	probeField  = image.Rect(60, 100, 440, 132)
	probeColour = color.RGBA{R: 230, G: 20, B: 140, A: 255}
)

// SelfTest opens a window on each monitor, and proves on it that pictures, the control tree, the pointer and the
// keyboard work and agree. It sends input to no other window.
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
		t := &trial{desk: desk, monitor: monitor, number: i}
		findings = append(findings, t.run(ctx)...)
	}
	return findings
}

// trial is the self-test on one monitor.
type trial struct {
	desk    desktop.Desktop
	monitor desktop.Monitor
	number  int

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

func (t *trial) run(ctx context.Context) (findings Findings) {
	defer func() {
		if t.probe != nil {
			t.probe.Close()
		}
	}()
	for _, p := range []proof{
		{"window", lang.Both("Window", "窗口"), lang.Both("programs cannot be brought to the front", "无法将程序切换到前台"), t.open},
		{"capture", lang.Both("Capture", "截图"), lang.Both("text and pictures cannot be found", "无法查找文字和图片"), t.capture},
		{"click", lang.Both("Click", "点击"), lang.Both("clicks would miss", "点击会偏移"), t.click},
		{"typing", lang.Both("Typing", "输入"), lang.Both("text would not arrive intact", "文字无法完整输入"), t.enter},
		{"tree", lang.Both("Control tree", "控件树"), lang.Both("controls cannot be read", "无法读取控件"), t.readTree},
	} {
		if p.id == "tree" && !t.probe.HasControl() {
			break
		}
		about := topic(fmt.Sprintf("%s-%d", p.id, t.number),
			fmt.Sprintf("%s, monitor %d", p.title.EN, t.number), fmt.Sprintf("%s（%d 号显示器）", p.title.ZH, t.number))
		proving, cancel := context.WithTimeout(ctx, trialTime)
		seen, err := p.run(proving)
		if cancel(); err != nil {
			return append(findings, about.Fail(lang.Same(err.Error()), Problem{Effect: p.effect, Fix: lang.Both(
				"run it again with your hands off the mouse and keyboard, and let your security software allow deskbot; "+
					"if it still fails, report the output of `deskbot doctor --self-test --json`",
				"请勿触碰鼠标和键盘，并在安全软件中允许 deskbot 后重试；若仍失败，请反馈 `deskbot doctor --self-test --json` 的输出")}))
		}
		findings = append(findings, about.Fine(seen))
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
		case <-time.After(20 * time.Millisecond):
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
	return lang.Both("opened and raised on %d×%d at (%d, %d), %.0f%%", "已在 %d×%d @ (%d, %d)、%.0f%% 的显示器上打开并激活",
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
	return lang.Both("the marks are where the window is said to be", "标记的位置与窗口位置一致"), keepTrying(ctx, func() error {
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

func (t *trial) press(ctx context.Context, p image.Point) error {
	input, err := t.desk.Input(t.window)
	if err != nil {
		return err
	}
	if err := input.Move(ctx, p); err != nil {
		return err
	}
	if top, err := t.desk.WindowAt(ctx, p); err != nil || top != t.window.ID {
		return errors.Join(fmt.Errorf("another window is over %v", p), err)
	}
	return errors.Join(input.Button(ctx, desktop.Left, true), input.Button(ctx, desktop.Left, false))
}

func (t *trial) click(ctx context.Context) (seen lang.Text, err error) {
	var want []image.Point
	for i, corner := range t.marks {
		half := probeMarks[i].Size().Div(2)
		if err := t.press(ctx, corner.Add(half)); err != nil {
			return seen, err
		}
		want = append(want, probeMarks[i].Min.Add(half))
	}
	return lang.Both("each landed on its pixel", "每次点击都准确到像素"), keepTrying(ctx, func() error {
		if got := t.probe.Presses(); !slices.Equal(got, want) {
			return fmt.Errorf("the window was clicked at %v, not at %v", got, want)
		}
		return nil
	})
}

func (t *trial) enter(ctx context.Context) (seen lang.Text, err error) {
	if t.typed = "Text Editor 10"; t.probe.HasControl() {
		t.typed += " 张三，@😀"
	}
	if err := t.press(ctx, t.window.Client.Min.Add(probeField.Min).Add(probeField.Size().Div(2))); err != nil {
		return seen, err
	}
	input, err := t.desk.Input(t.window)
	if err == nil {
		err = input.Text(ctx, t.typed, desktop.TextOptions{})
	}
	if err != nil {
		return seen, err
	}
	return lang.Both("%q arrived", "已收到 %q", t.typed), keepTrying(ctx, func() error {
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
	return lang.Both("it gives the field's place, focus and text", "已读到输入框的位置、焦点和文字"), nil
}
