package compile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// check chooses what the action at i must be seen to do on every later pass, or nil where its own read-back or any change
// will do. It must hold for other values, and must not be left showing by the pass before, which would prove nothing.
func (w *writer) check(i int) *action.Expect {
	a := w.actions[i]
	switch {
	case a.tool == "scroll" && a.expect == nil:
		return &action.Expect{Nothing: true} // the last pass may have left it scrolled; the next target shows if not
	case a.expect == nil && a.result.Outcome == action.Unchanged && !a.chooses() && a.tool != "type":
		return &action.Expect{Nothing: true} // it showed nothing in the run either
	case a.expect != nil && !a.chooses():
		return w.generalize(*a.expect)
	case !a.intent.Input || a.chooses() || a.traits.ReadsBack && a.tool != "select": // a menu's command is not read back
		return nil
	}
	var next *recordedAction
	if i+1 < len(w.actions) {
		next = w.actions[i+1]
	}
	if next != nil && next.tool == "wait" {
		return nil // the wait holds the proof
	}
	expect := a.windowCheck(next)
	if text, fresh := w.textCheck(a); fresh || expect == (action.Expect{}) {
		expect.Text = text
	}
	if expect == (action.Expect{}) {
		return nil
	}
	return w.generalize(expect)
}

// chooses reports a select that is read back, and that changes nothing on a pass that finds it so already.
func (a *recordedAction) chooses() bool {
	return a.tool == "select" && a.args["context"] == nil && (a.intent.Control == nil && a.result.Outcome == action.Confirmed ||
		a.on(desktop.RoleTab, desktop.RoleRadio, desktop.RoleCheckBox, desktop.RoleComboBox, desktop.RoleOption))
}

// windowCheck expects the window that the action opened, or else that the one it closed is gone.
func (a *recordedAction) windowCheck(next *recordedAction) (expect action.Expect) {
	for _, check := range a.checks {
		expect.Window, expect.Gone = cmp.Or(expect.Window, check.Window), cmp.Or(expect.Gone, check.Gone)
	}
	// One dialog that leads to another may have been seen in the moment between the two.
	closed := slices.ContainsFunc(a.result.Diff, func(c action.Change) bool { return c.Kind == action.WindowClosed && c.Name != "" })
	if closed && next != nil {
		here, there := a.intent.Window, next.intent.Window
		if there != nil && there.Kind == desktop.KindDialog &&
			there.App == here.App && there.Title == here.Title {
			expect.Window = there.Title
		}
	}
	if expect.Window != "" {
		expect.Gone = ""
	}
	return expect
}

// textCheck chooses the most telling text that the action brought up, and says whether another pass would bring it anew.
func (w *writer) textCheck(a *recordedAction) (text string, fresh bool) {
	best := 0
	for _, check := range a.checks {
		passing := strings.HasSuffix(check.Text, "...") || strings.HasSuffix(check.Text, "…")
		at := slices.IndexFunc(a.result.Diff, func(c action.Change) bool {
			return c.Kind == action.TextChanged && c.Now == check.Text && c.Role != desktop.RoleTextBox
		})
		rank := 1 // it appeared, and may be mere data
		switch {
		case passing || !strings.ContainsFunc(check.Text, unicode.IsLetter) && !w.bound.mentions(check.Text):
			continue
		case w.bound.mentions(check.Text) && w.bound.withValue(check.Text) == nil:
			rank = 5
		case w.bound.mentions(check.Text):
			rank = 4
		case at >= 0 && w.sharesPlace(a, a.result.Diff[at]):
			rank = 3
		case at >= 0:
			rank = 2
		}
		if rank > best {
			best, text = rank, check.Text
		}
	}
	return text, best >= 3
}

// sharesPlace reports whether another step writes to the same status line, before or after.
func (w *writer) sharesPlace(a *recordedAction, own action.Change) bool {
	return slices.ContainsFunc(w.actions, func(other *recordedAction) bool {
		return other != a && slices.ContainsFunc(other.result.Diff, func(c action.Change) bool {
			inPlace := c.Kind == action.TextChanged || c.Kind == action.StateChanged
			return inPlace && c.Role == own.Role && (c.Name == own.Now || c.Now == own.Name && own.Name != "")
		})
	})
}

// generalize restates an expectation of the run for any values. A number that is no parameter, such as a record's, may be
// any number.
func (w *writer) generalize(expect action.Expect) *action.Expect {
	digits := regexp.MustCompile(`\d+`)
	counts := false
	pattern := w.bound.template(expect.Text, func(text string) string {
		counts = counts || digits.MatchString(text)
		spaced := regexp.MustCompile(`\s+`).ReplaceAllLiteralString(regexp.QuoteMeta(text), `\s*`)
		return digits.ReplaceAllLiteralString(spaced, `\d+`)
	})
	expect.Matches = w.bound.plain(expect.Matches)
	if counts && expect.Matches == "" && strings.ContainsFunc(expect.Text, unicode.IsLetter) {
		expect.Text, expect.Matches = "", pattern
	}
	for _, part := range []*string{&expect.Text, &expect.Gone, &expect.Window, &expect.File} {
		*part = w.bound.plain(*part)
	}
	return &expect
}
