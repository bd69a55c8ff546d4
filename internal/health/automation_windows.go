package health

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32"
	"deskbot/internal/lang"
)

func automationEffect() lang.Text {
	return lang.Textf("the controls of WPF, Office and browsers can be found only by their visible text")
}

// checkAutomation reports UI Automation if it answers for none of the windows on top. Their trees may hide that, since
// standard controls are read without it.
func checkAutomation(ctx context.Context, desk desktop.Desktop, windows []desktop.Window) Findings {
	d, ok := desk.(*win32.Desktop)
	if !ok || len(windows) == 0 {
		return nil
	}
	var failure error
	for _, w := range windows[:min(len(windows), treeSamples)] {
		reading, cancel := context.WithTimeout(ctx, treeTime)
		_, failure = d.Describe(reading, w, 1)
		cancel()
		if failure == nil {
			return nil
		}
	}
	return Findings{topic("automation", lang.Same("UI Automation")).Warn(lang.OfError(failure), Problem{
		Effect: automationEffect(), Fix: lang.Textf("run `deskbot doctor --self-test` to learn more"),
	})}
}

// automationTrial works a form in another process whose controls only UI Automation knows.
type automationTrial struct {
	desk   *win32.Desktop
	sample *win32.Sample
	window desktop.Window
	root   *desktop.Node
	button *desktop.Node
}

func testAutomation(ctx context.Context, desk *win32.Desktop) Findings {
	t := &automationTrial{desk: desk}
	defer t.close()
	findings := Findings{proof{effect: automationEffect(), run: func(ctx context.Context) (lang.Text, error) { return t.readAndClick(ctx, false) }}.
		prove(ctx, topic("automation", lang.Same("UI Automation")))}
	if !findings.Ready() {
		return findings
	}
	findings = append(findings, proof{effect: lang.Textf("their tables cannot be read whole, and background input fails"), run: t.usePatterns}.
		prove(ctx, topic("patterns", lang.Textf("UI Automation's patterns"))))
	if t.window.Scale == 1 {
		return findings
	}
	t.close()
	stretched := proof{
		effect: lang.Textf("clicks may miss in programs that Windows stretches"),
		run:    func(ctx context.Context) (lang.Text, error) { return t.readAndClick(ctx, true) },
	}.prove(ctx, topic("stretched", lang.Textf("UI Automation in a stretched window")))
	if stretched.Level == Failed {
		stretched.Level, stretched.Fix = Warning, lang.Textf("if they do, set the display's scale to 100%%")
	}
	return append(findings, stretched)
}

func (t *automationTrial) close() {
	if t.sample != nil {
		t.sample.Close()
	}
	t.sample = nil
}

func (t *automationTrial) readAndClick(ctx context.Context, stretched bool) (seen lang.Text, err error) {
	if t.sample, err = win32.StartSample(stretched); err != nil {
		return seen, err
	}
	if err := keepTrying(ctx, func() error { return t.raise(ctx) }); err != nil {
		return seen, err
	}
	began := time.Now()
	tree, err := t.desk.Describe(ctx, t.window, 50)
	took := time.Since(began).Milliseconds()
	if err != nil {
		return seen, fmt.Errorf("%w, after %d ms", err, took)
	}
	t.root = tree.Root
	t.button = findNode(t.root, func(n *desktop.Node) bool { return n.Role == desktop.RoleButton && n.Name == win32.SampleButton })
	if t.button == nil {
		return seen, fmt.Errorf("it did not find the form's button, in %d ms", took)
	}
	if err := pressIn(ctx, t.desk, t.window, t.buttonPoint()); err != nil {
		return seen, err
	}
	seen = lang.Textf("found a button in another process in %d ms, and a click hit it", took)
	for len(t.sample.Events()) == 0 && ctx.Err() == nil { // a miss need not be waited out
		time.Sleep(pollTime)
	}
	return seen, t.received("pressed " + win32.SampleButton)
}

func (t *automationTrial) buttonPoint() image.Point {
	return t.button.Bounds.Min.Add(t.button.Bounds.Size().Div(2))
}

func (t *automationTrial) raise(ctx context.Context) error {
	windows, err := t.desk.Windows(ctx)
	at := slices.IndexFunc(windows, func(w desktop.Window) bool { return w.PID == t.sample.PID && w.Kind == desktop.KindWindow })
	if at < 0 {
		return errors.Join(fmt.Errorf("the form did not open: %q", t.sample.Events()), err)
	}
	t.window = windows[at]
	if top, _ := t.desk.WindowAt(ctx, t.window.Client.Min); top != t.window.ID || !t.window.Active {
		return errors.Join(errors.New("the window does not get the keyboard"), t.desk.Raise(ctx, t.window))
	}
	return nil
}

// received checks what the form says of itself.
func (t *automationTrial) received(event string) error {
	if got := t.sample.Events(); !slices.Contains(got, event) {
		return fmt.Errorf("the form reports %q, and not %q", got, event)
	}
	return nil
}

func (t *automationTrial) usePatterns(ctx context.Context) (seen lang.Text, err error) {
	const text = "12 箱"
	err = t.desk.CheckPatterns(ctx, t.window, t.button.ID)
	if win32.IsNotImplemented(err) {
		return seen, lacking{err}
	} else if err != nil {
		return seen, err
	}
	field := findNode(t.root, func(n *desktop.Node) bool { return n.Name == win32.SampleField })
	grid := findNode(t.root, func(n *desktop.Node) bool { return n.Role == desktop.RoleTable })
	if field == nil || grid == nil {
		return seen, errors.New("it did not find the form's field and grid")
	}
	if err := errors.Join(t.desk.SetValue(ctx, t.window, field.ID, text), t.desk.Invoke(ctx, t.window, t.button.ID)); err != nil {
		return seen, err
	}
	if hit := t.desk.ControlAt(ctx, t.window, t.button.ID, t.buttonPoint()); !slices.Contains(hit, t.button.ID) {
		return seen, fmt.Errorf("it finds %q at the button %s", hit, t.button.ID)
	}
	return lang.Textf("set a value, pressed a button, told what is on top and read a table"),
		errors.Join(t.readGrid(ctx, grid), keepTrying(ctx, func() error {
			return errors.Join(t.received("set "+text), t.received("invoked "+win32.SampleButton))
		}))
}

func (t *automationTrial) readGrid(ctx context.Context, grid *desktop.Node) error {
	rows, err := t.desk.Rows(ctx, t.window, grid.ID, desktop.Span{End: len(win32.SampleRows)})
	if err != nil {
		return err
	}
	got := [][]string{rows.Headers}
	for _, row := range rows.Cells {
		var texts []string
		for _, cell := range row {
			texts = append(texts, cell.Text)
		}
		got = append(got, texts)
	}
	if !slices.EqualFunc(got, win32.SampleRows, slices.Equal) {
		return fmt.Errorf("the table %q was read as %q", win32.SampleRows, got)
	}
	return nil
}
