package gui

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// verify reads the text back from the field, wherever a field can be read.
func (t *typing) verify(ctx context.Context, result *action.Result, wait bool) error {
	sent := time.Now()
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
	t.Invalidate()
	err := poll.Until(ctx, limitIf(wait, t.SettleLimit()), func() error {
		if err := t.refreshPainted(ctx, locate.TreePoll); err != nil {
			return err
		}
		now := t.Now.Pane(field.Pane.Window.ID).Again(field)
		if now == nil && t.Hung() != nil {
			result.Outcome = action.Unverified
			return poll.Retry(t.Hung())
		}
		t.typed.Multiline, t.typed.Elapsed = t.multiline(), time.Since(sent)
		return t.typed.ReadBack(result, now)
	})
	repainted := !field.Drawn && poll.Sleep(ctx, locate.PaintGap) == nil && t.Recapture(ctx) // a tree knows of text before it is painted
	t.reportEffect(result, verify.WithoutSoft(scene.Compare(t.before, t.Now, scene.Cause{Typed: true}), field.Box))
	if err == nil && !repainted {
		t.NoteSettled()
	}
	return err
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
	if len(changed) != 1 || t.at.Element.Is(desktop.RoleCell, desktop.RoleTable) {
		return nil
	}
	return changed[0]
}

// verifyOnScreen confirms text that went into no known field, such as a terminal, if it now shows once more than it did.
func (t *typing) verifyOnScreen(ctx context.Context, result *action.Result, wait bool) error {
	if result.Outcome == action.Unchanged && (t.at.Window.Terminal || t.typed.Secret) {
		result.Outcome = action.Unverified // a prompt for a password shows nothing
	}
	if result.Outcome != action.Changed || scene.Fold(t.typed.Text) == "" {
		return nil
	}
	err := poll.Until(ctx, limitIf(wait, verify.FollowUp), func() error {
		if err := t.Refresh(ctx, locate.MaxAge); err != nil || t.Now.Count(t.typed.Text) > t.before.Count(t.typed.Text) {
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
