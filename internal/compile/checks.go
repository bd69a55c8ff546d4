package compile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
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
		return w.generalize(w.completed(a, w.after(i), *a.expect))
	case !a.intent.Input || a.chooses() || a.traits.ReadsBack && a.tool != "select": // a menu's command is not read back
		return nil
	}
	next := w.after(i)
	if next != nil && next.tool == "wait" {
		return nil // the wait holds the proof
	}
	expect := w.windowCheck(a, next)
	text, fresh := w.textCheck(a)
	switch {
	case a.messageBefore(next) != "":
		expect.Text, expect.Gone = a.messageBefore(next), ""
	case fresh && !a.changed(action.WindowOpened):
		expect.Text, expect.Window = text, "" // a title may be one that shows only while a page loads
	case fresh || expect == (action.Expect{}):
		expect.Text = text
	}
	if expect == (action.Expect{}) {
		return nil
	}
	return w.generalize(expect)
}

// after returns the action that follows the one at i, or nil.
func (w *writer) after(i int) *recordedAction {
	if i+1 == len(w.actions) {
		return nil
	}
	return w.actions[i+1]
}

// messageBefore returns what the message box that the action opened says, or "". The next action has seen it better,
// since a box may be read before it is painted.
func (a *recordedAction) messageBefore(next *recordedAction) string {
	if next != nil && next.intent.Message != "" && next.intent.Message != a.intent.Message && a.writes() {
		return next.intent.Message
	}
	return a.message
}

// completed adds to an expectation of the run the whole of the message that met it.
func (w *writer) completed(a, next *recordedAction, expect action.Expect) action.Expect {
	if expect.Matches != "" || expect.Nothing {
		return expect
	}
	message := a.messageBefore(next)
	text, _ := w.textCheck(a)
	switch {
	case message != "" && (expect.Text == "" || scene.Occurrences(message, expect.Text) > 0):
		expect.Text = message
	case w.saysSuccess(text) && (!w.saysSuccess(expect.Text) || scene.Occurrences(text, expect.Text) > 0):
		expect.Text = text
	}
	return expect
}

// dialog returns what the message box that an action works in must say, or nil.
func (w *writer) dialog(a *recordedAction) any {
	if a.intent.Message == "" {
		return nil
	}
	says := w.generalize(action.Expect{Text: a.intent.Message})
	if says.Text != "" {
		return says.Text
	}
	return says
}

func (w *writer) saysSuccess(text string) bool {
	return vocab.SaysSuccess(placeholders().ReplaceAllString(w.bound.peek(text), " # "))
}

var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^{}]+\}\}`) })

// chooses reports a select that is read back, and that changes nothing on a pass that finds it so already.
func (a *recordedAction) chooses() bool {
	return a.tool == "select" && a.args["context"] == nil && (a.intent.Control == nil && a.result.Outcome == action.Confirmed ||
		a.on(desktop.RoleTab, desktop.RoleRadio, desktop.RoleCheckBox, desktop.RoleComboBox, desktop.RoleOption))
}

// windowCheck expects the window that the action opened, or else that the one it closed is gone.
func (w *writer) windowCheck(a, next *recordedAction) (expect action.Expect) {
	for _, check := range a.checks {
		if w.isLastingTitle(a, check.Window) {
			continue
		}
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
	if next != nil && a.changed(action.WindowRetitled) && expect.Window != "" && !a.changed(action.WindowOpened) {
		here, there := a.intent.Window, next.intent.Window
		if there != nil && there.ID == here.ID && there.Title != here.Title { // the title that it came to rest at
			expect.Window = there.Title
		}
	}
	if expect.Window != "" {
		expect.Gone = ""
	}
	return expect
}

// isLastingTitle reports a new title that the next pass would find there already, such as one with the * of an edited file.
func (w *writer) isLastingTitle(a *recordedAction, title string) bool {
	retitles := func(a *recordedAction, to func(string) bool) bool {
		return slices.ContainsFunc(a.result.Diff, func(c action.Change) bool { return c.Kind == action.WindowRetitled && to(c.Now) })
	}
	return retitles(a, func(now string) bool { return now == title }) && !w.bound.mentions(title) &&
		!slices.ContainsFunc(w.actions, func(other *recordedAction) bool {
			return other != a && retitles(other, func(now string) bool { return now != title })
		})
}

// textCheck chooses the most telling text that the action brought up, and says whether another pass would bring it anew.
func (w *writer) textCheck(a *recordedAction) (text string, fresh bool) {
	best := 0
	for _, check := range a.checks {
		rank := w.rankText(a, check.Text)
		if rank > best || rank == best && rank >= 6 && strings.Contains(check.Text, text) { // the whole of it
			best, text = rank, check.Text
		}
	}
	return text, best >= 3
}

// rankText says how well a text would prove an action, from 0 for not at all.
func (w *writer) rankText(a *recordedAction, text string) int {
	passing := strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…")
	hasLetter, hasValue := strings.ContainsFunc(text, unicode.IsLetter), w.bound.mentions(text)
	at := slices.IndexFunc(a.result.Diff, func(c action.Change) bool {
		return c.Kind == action.TextChanged && c.Now == text && c.Role != desktop.RoleTextBox
	})
	switch {
	case passing || !hasLetter && !hasValue:
		return 0
	case w.saysSuccess(text) && hasValue:
		return 8
	case w.saysSuccess(text) && (at >= 0 || len(strings.Fields(text)) > 1 || !a.changed(action.ElementGone)):
		return 7
	case hasValue && w.bound.withValue(text) == nil:
		return 6
	case hasValue && hasLetter:
		return 5
	case hasValue: // a number, which other rows may have too
		return 4
	case at >= 0 && w.sharesPlace(a, a.result.Diff[at]):
		return 3
	case at >= 0:
		return 2
	}
	return 1 // it appeared, and may be mere data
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
	digits := regexp.MustCompile(`\d+(?:(?:,|\\\.)\d+)*`) // in a quoted text
	counts := false
	pattern := w.bound.template(expect.Text, func(text string) string {
		counts = counts || digits.MatchString(text)
		spaced := regexp.MustCompile(`\s+`).ReplaceAllLiteralString(regexp.QuoteMeta(text), `\s*`)
		return digits.ReplaceAllStringFunc(spaced, func(number string) string {
			if strings.ContainsAny(number, ".,") {
				return `[\d.,]*\d`
			}
			return `\d+`
		})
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
