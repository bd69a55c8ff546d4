package gui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// verify reads the text back from the field, wherever a field can be read.
func (t *typing) verify(ctx context.Context, result *action.Result, wait bool) error {
	t.sentAt = time.Now()
	if t.cell() != nil {
		return t.verifyCell(ctx, result, wait)
	}
	field := t.field()
	if field == nil {
		if err := t.settle(ctx, result, verify.Settler{}, wait); err != nil {
			return err
		}
		field = t.changedField()
		if field == nil {
			return t.verifyOnScreen(ctx, result, wait)
		}
		*result = action.Result{Action: result.Action, OK: true, Sent: result.Sent, Via: result.Via, Point: result.Point}
		t.typed.Before = field.Value
	}
	now, err := t.readBack(ctx, result, wait, func() (*scene.Element, error) {
		return t.Now.Pane(field.Pane.Window.ID).Again(field), nil
	})
	t.noteEntry(field, now, err)
	repainted := !field.Drawn && poll.Sleep(ctx, locate.PaintGap) == nil && t.Recapture(ctx) // a tree knows of text before it is painted
	changes := verify.WithoutSoft(scene.Compare(t.before, t.Now, scene.Cause{Typed: true}), field.Box)
	if result.Outcome == action.Confirmed { // by the field's value, beside which a caret or a focus ring is no news
		changes = slices.DeleteFunc(changes, func(c scene.Change) bool { return c.Kind == action.PixelsChanged })
	}
	t.reportEffect(result, changes)
	if err == nil && !repainted {
		t.NoteSettled()
	}
	return err
}

// readBack waits for a field to hold the text, and returns the field as it was last seen.
func (t *typing) readBack(ctx context.Context, result *action.Result, wait bool, find func() (*scene.Element, error),
) (now *scene.Element, err error) {
	t.Invalidate()
	trimmed := false
	err = poll.Until(ctx, limitIf(wait, t.SettleLimit()), func() error {
		if err := t.refreshPainted(ctx, locate.TreePoll); err != nil {
			return err
		}
		now, err = find()
		if err != nil {
			return err
		}
		if now == nil && t.Hung() != nil {
			result.Outcome = action.Unverified
			return poll.Retry(t.Hung())
		}
		t.typed.Multiline, t.typed.Elapsed = isMultiline(now), time.Since(t.sentAt)
		err := t.typed.ReadBack(result, now)
		if err != nil && wait && !trimmed && now != nil && now.Segments == 0 && t.typed.Completed(now.Value) {
			trimmed = true
			return cmp.Or(t.dropCompletion(ctx), err)
		}
		if err != nil && t.unsure && t.typed.Elapsed > verify.FollowUp {
			return action.AsError(err)
		}
		return err
	})
	return now, err
}

// dropCompletion deletes the ending that a program has proposed, and left selected after the caret.
func (t *typing) dropCompletion(ctx context.Context) error {
	defer t.Invalidate()
	return t.pressKeys(ctx, t.at.Window, desktop.Chord{desktop.Delete})
}

// noteEntry remembers what the field is to hold when its form is committed, even if it does not hold that now.
func (t *typing) noteEntry(field, now *scene.Element, differs error) {
	value := t.typed.Wanted()
	switch {
	case now == nil:
		return
	case differs != nil && t.Expect != nil && !t.Expect.Nothing && now.Value == "": // it takes a code and empties itself
		value = ""
	case differs != nil && t.Expect != nil && isExpected(now.Value, *t.Expect):
		value = now.Value
	case differs == nil && t.typed.AtCaret && !field.Drawn && !notation.Same(value, now.Value, field.Value):
		value = now.Value
	}
	t.noteText(field, value, t.typed)
}

// changedField returns the one field that took text typed at an unknown focus, as it was before; or nil.
func (t *typing) changedField() *scene.Element {
	var changed []*scene.Element
	for _, old := range t.before.Elements() {
		now := t.Now.Pane(old.Pane.Window.ID).Again(old)
		if old.Role == desktop.RoleTextBox && now != nil && now.Value != old.Value && !t.at.Window.Terminal {
			changed = append(changed, old)
		}
	}
	if len(changed) != 1 || t.at.Element.Is(desktop.RoleTable) {
		return nil
	}
	return changed[0]
}

// verifyOnScreen reads back text that went into no known field, as in a terminal or a register that a program draws.
func (t *typing) verifyOnScreen(ctx context.Context, result *action.Result, wait bool) error {
	if result.Outcome == action.Unchanged && (t.at.Window.Terminal || t.typed.Secret) {
		result.Outcome = action.Unverified // a prompt for a password shows nothing
	}
	if result.Outcome != action.Changed || scene.Fold(t.typed.Text) == "" {
		return nil
	}
	echo, completed, err := t.findOnScreen(ctx, wait)
	if completed && wait {
		if err := t.dropCompletion(ctx); err != nil {
			return err
		}
		echo, _, err = t.findOnScreen(ctx, wait)
	}
	switch {
	case action.CodeOf(err) == action.NoChange:
		result.Detail = "the text itself could not be read back"
		return nil
	case err == nil:
		result.Outcome = action.Confirmed
	}
	if echo != nil {
		t.typed.AtCaret = false
		t.noteText(echo, t.typed.Text, t.typed)
	}
	return err
}

// findOnScreen waits briefly for the text to show, in the scene or else in the pixels that have changed.
func (t *typing) findOnScreen(ctx context.Context, wait bool) (echo *scene.Element, completed bool, err error) {
	err = poll.Until(ctx, limitIf(wait, verify.FollowUp), func() (err error) {
		if err := t.Refresh(ctx, locate.MaxAge); err != nil {
			return err
		}
		echo, err = t.typed.FindEcho(t.before, t.Now)
		if echo != nil {
			return err
		}
		shows := err == nil // but perhaps as the start of a longer word
		lines, err := t.readChangedLines(ctx)
		if err != nil {
			return err
		}
		completed, err = t.typed.ReadLines(lines)
		if shows && !completed {
			return nil
		}
		return err
	})
	return echo, completed, err
}
