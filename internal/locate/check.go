package locate

import (
	"context"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Check is a condition that a spot must meet before input is sent to it.
type Check func(l *Locator, at *Spot) error

// Check returns the first check that a spot fails.
func (l *Locator) Check(at *Spot, checks []Check) error {
	for _, c := range checks {
		if err := c(l, at); err != nil {
			return err
		}
	}
	return nil
}

// Answering requires that the program is not hung.
func Answering(l *Locator, _ *Spot) error { return l.Hung() }

// Unblocked requires that no modal dialog is in the way.
func Unblocked(l *Locator, at *Spot) error {
	if dialog, blocked := l.Now.Windows.Blocker(at.Window); blocked {
		return poll.NotYet(action.TargetCovered, "%s is blocked by %s; deal with that first", l.DescribeSpot(at), scene.Title(dialog))
	}
	return nil
}

// Enabled requires that the control and its window take input.
func Enabled(l *Locator, at *Spot) error {
	if at.Window.Disabled || at.Element != nil && at.Element.State.Has(desktop.Disabled) {
		return poll.NotYet(action.TargetDisabled, "%s is disabled; something else must be done first", l.DescribeSpot(at))
	}
	return nil
}

// NotBehindMenu refuses a press that an open menu would swallow.
func NotBehindMenu(l *Locator, at *Spot) error {
	if scene.IsMenu(at.Window) || at.Target != nil || at.Element.Is(desktop.RoleMenuItem, desktop.RoleComboBox) {
		return nil
	}
	var field *scene.Element // its suggestions are closed if they are in the way
	if pane := l.Now.Pane(at.Window.ID); pane != nil {
		field = pane.Focus()
	}
	if slices.ContainsFunc(l.Now.Elements(), func(e *scene.Element) bool {
		return e.Role == desktop.RoleMenuItem && scene.IsMenu(e.Pane.Window) && !field.HasPopup(e.Pane.Window)
	}) {
		return poll.NotYet(action.TargetCovered, "a menu is open, and would swallow input meant for %s; press escape first", l.DescribeSpot(at))
	}
	return nil
}

// Recheck finds a spot again in a fresh observation, and checks it.
func (l *Locator) Recheck(ctx context.Context, old *Spot, wanted Criteria) (*Spot, error) {
	seen := l.Now
	if err := l.RefreshSteady(ctx); err != nil {
		return nil, err
	}
	at := old
	if l.Now != seen || old.Element != nil && l.Now.Pane(old.Window.ID) != old.Element.Pane {
		var err error
		if at, err = l.findAgain(ctx, old, wanted); err != nil {
			return nil, err
		}
	}
	if err := l.Check(at, wanted.Checks); err != nil {
		return nil, err
	}
	if at.Element != nil && at.Element.State.Has(desktop.Offscreen) {
		if err := l.Desk.Reveal(ctx, at.Window, at.Element.Node); err != nil {
			return nil, action.Errorf(action.TargetCovered, "%s is out of view; scroll to it first", l.DescribeSpot(at))
		}
		l.Invalidate()
		return nil, poll.NotYet(action.TargetCovered, "%s stays out of view; scroll to it first", l.DescribeSpot(at))
	}
	return at, nil
}

// findAgain returns the spot as it is now. What was approved is the only thing that may be acted on.
func (l *Locator) findAgain(ctx context.Context, old *Spot, wanted Criteria) (*Spot, error) {
	changed := poll.NotYet(action.StaleRef, "%s has gone or changed since it was chosen, so nothing was sent; observe again",
		l.DescribeSpot(old))
	if err := l.Hung(); err != nil {
		return nil, err
	}
	switch {
	case old.Target == nil:
		fresh := l.Now.Refind(old.Element)
		if fresh == nil && l.Now.Unsure() {
			l.Invalidate()
			return nil, poll.NotYet(action.Timeout, "nothing was sent: %s", l.Now.Partial())
		} else if fresh == nil {
			return nil, changed
		}
		at := SpotOf(fresh)
		at.Via = old.Via
		if fresh.Box.Size() == old.Box.Size() {
			at.Point = fresh.Box.Min.Add(old.Point.Sub(old.Box.Min))
		}
		return at, nil
	case old.picture != nil:
		pane := l.Now.Pane(old.Window.ID)
		if pane == nil || pane.Window.Frame != old.Window.Frame {
			return nil, changed
		}
		at := *old
		at.Element = pane.At(at.Point)
		return &at, l.unchanged(old.picture, pane.Picture, old.Point)
	}
	at, err := l.locate(ctx, *old.Target, wanted)
	if err != nil {
		return nil, err
	}
	if at.Window.ID != old.Window.ID && !scene.IsMenu(at.Window) || !wanted.ByPlace && differentControls(at.Element, old.Element) {
		return nil, changed
	}
	return at, nil
}

// differentControls reports whether another control has taken one's place. A mere text may change as it likes.
func differentControls(a, b *scene.Element) bool {
	control := func(e *scene.Element) bool { return e != nil && !e.Drawn && e.Role != desktop.RoleText }
	return (control(a) || control(b)) && !a.Same(b)
}

// OnTop reports a spot at which something else would get the click: a part of its own window, or another window.
func (l *Locator) OnTop(ctx context.Context, at *Spot) error {
	if cover := l.Cover(ctx, at); cover != nil {
		return l.Covered(at, cover)
	}
	if l.Background() {
		return nil
	}
	monitors, err := l.Desk.Monitors(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(monitors, func(m desktop.Monitor) bool { return at.Point.In(m.Bounds) }) {
		return action.Errorf(action.CoordOutOfBounds, "%s lies off the screen; move its window first", l.DescribeSpot(at))
	}
	id, err := l.Desk.WindowAt(ctx, at.Point)
	if err != nil || id == at.Window.ID {
		return err
	}
	cover, _ := l.Now.Windows.ByID(id)
	if cover.Kind == "" {
		cover.Kind = "another window"
	}
	return l.CoveredByWindow(at, cover)
}

// CoveredByWindow is the error for a spot under another window.
func (l *Locator) CoveredByWindow(at *Spot, cover desktop.Window) error {
	return poll.NotYet(action.TargetCovered, "%s is covered by %s; close or move that first", l.DescribeSpot(at), scene.Title(cover))
}
