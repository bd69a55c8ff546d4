package gui

import (
	"context"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/secret"
)

// verify reads the text back from the field, wherever a field can be read.
func (t *typing) verify(ctx context.Context, result *action.Result, wait bool) error {
	t.sentAt = time.Now()
	field := t.field()
	if field == nil {
		if err := t.settle(ctx, result, scene.Cause{}, wait); err != nil {
			return err
		}
		if field = t.changedField(); field == nil {
			return t.verifyLoose(ctx, result, wait)
		}
		*result = action.Result{Action: result.Action, OK: true, Sent: true, Via: result.Via, Point: result.Point}
		t.held = field.Value
	}
	limit := t.settleLimit()
	if !wait {
		limit = 0
	}
	t.readAt = time.Time{}
	err := poll.Until(ctx, limit, func() error {
		if err := t.awaitPaint(ctx); err != nil {
			return err
		}
		if err := t.refresh(ctx, treePoll); err != nil {
			return err
		}
		return t.readBack(result, t.now.Pane(field.Pane.Window.ID).Again(field))
	})
	repainted := !field.Drawn && poll.Sleep(ctx, paintGap) == nil && t.retake(ctx) // a tree knows of text before it is painted
	t.record(result, slices.DeleteFunc(scene.Compare(t.before, t.now, scene.Cause{Typed: true}), func(c scene.Change) bool {
		return c.Weight == scene.Soft && !c.Box.Overlaps(field.Box)
	}))
	if err == nil && !repainted {
		t.markSettled()
	}
	return err
}

func (t *typing) readBack(result *action.Result, field *scene.Element) error {
	result.Outcome = action.Unverified
	switch {
	case field == nil && t.hung() != nil:
		return poll.Retry(t.hung())
	case field == nil:
		result.Detail = "the field has gone, so the text cannot be read back"
		return nil
	case field.Pane.Torn:
		return poll.NotYet(action.Timeout, "%s", field.Pane.Partial)
	case field.State.Has(desktop.Secret):
		result.Detail = "a password field cannot be read back"
		return nil
	}
	have := strings.ReplaceAll(field.Value, "\r\n", "\n")
	exact, doubt := t.holds(have), ""
	if field.Drawn {
		exact, doubt = t.seemsToHold(field)
	}
	switch {
	case exact:
		result.Outcome, result.Detail = action.Confirmed, ""
		return nil
	case doubt != "":
		result.Detail = doubt
		return nil
	case have != t.held:
		result.Outcome = action.Changed
	default:
		result.Outcome = action.Unchanged
	}
	differs := action.Errorf(action.ExpectationFailed, "%s does not hold what was typed", field)
	if !secret.Mentioned(t.Text) { // a part of a secret would not be recognised as one
		differs.Actual = &have
		differs.Detail += ", but " + scene.Quote(scene.Shorten(have, 200))
	}
	return poll.Retry(differs)
}

// holds reports whether a value is what typing should have left. At the focus, text lands wherever the caret was, and in
// place of any selection.
func (t *typing) holds(value string) bool {
	held := strings.ReplaceAll(t.held, "\r\n", "\n")
	if t.Target != nil {
		return value == strings.ReplaceAll(t.wanted(), "\r\n", "\n")
	}
	if value == held { // right only if the text took the place of itself, which time alone can show
		return value == t.text && time.Since(t.sentAt) > followUp
	}
	for at := range len(value) - len(t.text) + 1 {
		if strings.HasPrefix(value[at:], t.text) && strings.HasPrefix(held, value[:at]) && strings.HasSuffix(held, value[at+len(t.text):]) {
			return true
		}
	}
	return false
}

// lookAlikes are the characters that small type draws alike, each replaced by the first of its kind.
var lookAlikes = strings.NewReplacer("o", "0", "l", "1", "i", "1", "|", "1", "—", "-", "一", "-", "_", "", "。", ".", ",", ".")

// seemsToHold compares by OCR, which sees no spaces and not every character apart. It returns a doubt where the pixels
// can show neither that the text is right nor that it is wrong.
func (t *typing) seemsToHold(field *scene.Element) (exact bool, doubt string) {
	have, want := scene.Fold(field.Value), scene.Fold(t.wanted())
	matches := func(have, want string) bool {
		return have == want || t.Target == nil && have != scene.Fold(t.held) && strings.Contains(have, want)
	}
	if matches(have, want) {
		return true, ""
	}
	have, want = lookAlikes.Replace(have), lookAlikes.Replace(want)
	if matches(have, want) {
		return false, "the field reads " + scene.Quote(field.Value) + ", which differs only in characters that look alike"
	}
	// The first and last character of a text that overflows may be cut through.
	if inner := []rune(have); len(inner) > 4 && strings.Contains(want, string(inner[1:len(inner)-1])) && t.overflows(field) {
		return false, "the text is longer than the field shows; what shows of it is right"
	}
	return false, ""
}

// overflows estimates whether the text is too long to show whole in a drawn field, even in small type.
func (t *typing) overflows(field *scene.Element) bool {
	width := func(text string) int { return 7 * (len(text) + len([]rune(text))) / 2 }
	room := int(float64(field.Box.Dx()) / max(field.Pane.Window.Scale, 1))
	return t.multiline() || width(t.wanted()) > room*3/4 && width(field.Value) > room/2
}

// changedField returns the one field that took text typed at an unknown focus, as it was before; or nil.
func (t *typing) changedField() *scene.Element {
	var changed []*scene.Element
	for _, old := range t.before.Elements() {
		now := t.now.Pane(old.Pane.Window.ID).Again(old)
		if old.Role == desktop.RoleTextBox && now != nil && now.Value != old.Value && !t.at.window.Terminal {
			changed = append(changed, old)
		}
	}
	if len(changed) != 1 || t.at.element.Is(desktop.RoleCell, desktop.RoleTable) {
		return nil
	}
	return changed[0]
}

// verifyLoose confirms text that went into no known field, such as a terminal, if it now shows once more than it did.
func (t *typing) verifyLoose(ctx context.Context, result *action.Result, wait bool) error {
	shown := func(s *scene.Scene) (count int) {
		for _, pane := range s.Panes {
			count += strings.Count(scene.Fold(strings.Join(pane.Lines(), "")), scene.Fold(t.text))
		}
		return count
	}
	if result.Outcome == action.Unchanged && (t.at.window.Terminal || secret.Mentioned(t.Text)) {
		result.Outcome = action.Unverified // a prompt for a password shows nothing
	}
	if result.Outcome != action.Changed || scene.Fold(t.text) == "" {
		return nil
	}
	limit := followUp
	if !wait {
		limit = 0
	}
	err := poll.Until(ctx, limit, func() error {
		if err := t.refresh(ctx, fresh); err != nil || shown(t.now) > shown(t.before) {
			return err
		}
		return poll.NotYet(action.ExpectationFailed, "the text does not show")
	})
	if action.CodeOf(err) == action.ExpectationFailed {
		result.Detail = "the text itself could not be read back"
		return nil
	}
	if err == nil {
		result.Outcome = action.Confirmed
	}
	return err
}
