package health

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"deskbot/internal/app"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32"
	"deskbot/internal/lang"
)

// systemProofs are the steps that Windows adds on the first monitor.
func (t *trial) systemProofs() []proof {
	if t.number > 0 {
		return nil
	}
	return []proof{
		{"input-method", lang.Textf("Input method"), lang.Textf("text would not arrive intact"), t.enterPastInputMethod},
		{"stop-key", lang.Textf("Stop key"), lang.Textf("the stop key and pausing by mouse do not work"), t.pressStopKey},
	}
}

// enterPastInputMethod types what an open input method would take for pinyin, or widen.
func (t *trial) enterPastInputMethod(ctx context.Context) (seen lang.Text, err error) {
	const text = " nihao, 12."
	defer win32.SwitchInputMethod(context.WithoutCancel(ctx), t.window, win32.InputModeOf(ctx, t.window).Open)
	win32.SwitchInputMethod(ctx, t.window, true)
	before := win32.InputModeOf(ctx, t.window)
	if !before.Open {
		return seen, notTried{lang.Textf("not tried: switch to your input method, and run this again")}
	}
	if err := t.typeMore(ctx, text); err != nil {
		return seen, err
	}
	if after := win32.InputModeOf(ctx, t.window); after != before {
		return seen, fmt.Errorf("the input method was %+v, and is left %+v", before, after)
	}
	windows, err := t.desk.Windows(ctx)
	if at := slices.IndexFunc(windows, func(w desktop.Window) bool {
		return w.PID == os.Getpid() && w.ID != t.window.ID && (w.Kind == desktop.KindDialog || w.Kind == desktop.KindWindow)
	}); at >= 0 {
		return seen, fmt.Errorf("its bar %s is taken for a window of the program", windows[at].Class)
	}
	return lang.Textf("text passes it by, and its mode is kept"), err
}

func (t *trial) pressStopKey(ctx context.Context) (seen lang.Text, err error) {
	chord, err := desktop.ParseChord(t.stopKey)
	if err != nil {
		return seen, err
	}
	events, err := t.desk.Watch(ctx)
	if err == nil {
		err = win32.PressAsPerson(t.window, chord)
	}
	if err != nil {
		return seen, err
	}
	for event := range events {
		if event.Kind == desktop.KeyDown && slices.Equal(event.Chord, chord) {
			return lang.Textf("%s was pressed, and heard", chord), nil
		}
	}
	return seen, fmt.Errorf("%s was pressed, and not heard", chord)
}

// testSystem tries what takes another program.
func testSystem(ctx context.Context, a *app.App, desk desktop.Desktop) Findings {
	d, ok := desk.(*win32.Desktop)
	if !ok {
		return nil
	}
	return append(testAutomation(ctx, d), test32Bit(ctx, a, d))
}

// test32Bit reads a program of the person's, and sends it nothing.
func test32Bit(ctx context.Context, a *app.App, desk *win32.Desktop) Finding {
	return proof{effect: lang.Textf("controls cannot be read"), run: func(ctx context.Context) (seen lang.Text, err error) {
		_, windows, err := survey(ctx, desk)
		if err != nil {
			return seen, err
		}
		for _, w := range windows {
			if w.Own || w.Hidden || w.Hung || a.Policy.Hides(w.App, w.Class, w.Title) || !win32.Is32Bit(w) {
				continue
			}
			tree, err := desk.Tree(ctx, w, 500)
			if err == nil {
				return lang.Textf("read the controls of %s", w.App), checkItems(tree.Root, w)
			} else if !errors.Is(err, desktop.ErrNoTree) {
				return seen, fmt.Errorf("%s: %w", w.App, err)
			}
		}
		return seen, notTried{lang.Textf("not tried: open one that has lists or tabs, and run this again")}
	}}.prove(ctx, topic("32-bit", lang.Textf("32-bit program")))
}

// checkItems fails if no tab, heading or item has a text, as when they are asked for in the wrong layout.
func checkItems(root *desktop.Node, w desktop.Window) error {
	isItem := func(n *desktop.Node) bool {
		return slices.Contains([]desktop.Role{desktop.RoleTab, desktop.RoleHeader, desktop.RoleTreeItem}, n.Role)
	}
	if findNode(root, isItem) != nil && findNode(root, func(n *desktop.Node) bool { return isItem(n) && n.Name != "" }) == nil {
		return fmt.Errorf("the tabs and headings of %s have no text", w.App)
	}
	return nil
}

func findNode(n *desktop.Node, is func(*desktop.Node) bool) *desktop.Node {
	if n == nil || is(n) {
		return n
	}
	for _, child := range n.Children {
		if match := findNode(child, is); match != nil {
			return match
		}
	}
	return nil
}
