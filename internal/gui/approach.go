package gui

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// hoverRest is how long the pointer rests before it presses. Some programs ignore a press that comes with the move.
	hoverRest = 25 * time.Millisecond
	// fresh is how long elements are trusted without being read again, as long as their pixels stay the same.
	fresh = 250 * time.Millisecond
)

// check is a condition that a spot must meet before input is sent to it.
type check func(o *operation, at *spot) error

var (
	toPress = aim{checks: []check{answering, unblocked, enabled, notBehindMenu, reachable}}
	toPoint = aim{checks: []check{answering, unblocked, reachable}}
)

func (o *operation) check(at *spot, checks []check) error {
	for _, c := range checks {
		if err := c(o, at); err != nil {
			return err
		}
	}
	return nil
}

func answering(o *operation, _ *spot) error { return o.hung() }

func unblocked(o *operation, at *spot) error {
	if dialog, blocked := o.now.Windows.Blocker(at.window); blocked {
		return poll.NotYet(action.TargetCovered, "%s is blocked by %s; deal with that first", o.describeSpot(at), scene.Title(dialog))
	}
	return nil
}

func enabled(o *operation, at *spot) error {
	if at.window.Disabled || at.element != nil && at.element.State.Has(desktop.Disabled) {
		return poll.NotYet(action.TargetDisabled, "%s is disabled; something else must be done first", o.describeSpot(at))
	}
	return nil
}

// notBehindMenu refuses a press that an open menu would swallow.
func notBehindMenu(o *operation, at *spot) error {
	if scene.IsMenu(at.window) || at.target != nil || at.element.Is(desktop.RoleMenuItem, desktop.RoleComboBox) {
		return nil
	}
	if slices.ContainsFunc(o.now.Elements(), func(e *scene.Element) bool {
		return e.Role == desktop.RoleMenuItem && scene.IsMenu(e.Pane.Window)
	}) {
		return poll.NotYet(action.TargetCovered, "a menu is open, and would swallow input meant for %s; press escape first", o.describeSpot(at))
	}
	return nil
}

// reachable reports a window that the system would not let our input reach.
func reachable(o *operation, at *spot) error {
	_, err := o.input(at.window)
	return err
}

// raise puts w in front and gives it the keyboard, unless it has it or is not that kind of window.
func (o *operation) raise(ctx context.Context, w desktop.Window) error {
	if o.background() || !scene.Workable(w) {
		return nil
	}
	var asked time.Time
	return poll.Until(ctx, o.settleLimit(), func() error {
		all, err := o.windows(ctx)
		if err != nil {
			return err
		}
		now, open := all.ByID(w.ID)
		if !open {
			return action.Errorf(action.TargetNotFound, "%s has closed; observe again", scene.Title(w))
		}
		_, menuOpen := all.Family(now).First(scene.IsMenu)
		_, buried := all.Over(now, now.Frame).First(func(other desktop.Window) bool {
			return scene.Workable(other) && !all.Family(now).Has(other.ID)
		})
		// A window that is always on top stays above the raised one, and matters only if it is over the target.
		if now.Active && !now.Minimized && (!buried || !asked.IsZero()) || menuOpen && !buried {
			return nil
		}
		if time.Since(asked) > 500*time.Millisecond {
			asked = time.Now()
			if err := o.desk.Raise(ctx, now); err != nil {
				return err
			}
		}
		return poll.NotYet(action.FocusLost, "%s could not be brought to the front, so nothing was sent; click it once yourself, "+
			"or close what holds the focus", scene.Title(w))
	})
}

// approach brings the pointer to rest on a spot, and returns the spot once it has been seen to be the same thing as
// before, still, and on top. It presses nothing.
func (o *operation) approach(ctx context.Context, at *spot, wanted aim) (*spot, error) {
	if err := o.reopenMenu(ctx, at); err != nil {
		return nil, err
	}
	raised := false
	err := poll.Until(ctx, max(o.settleLimit(), callLimit), func() error {
		if now, open := o.now.Windows.ByID(at.window.ID); !raised || open && !now.Active { // another may take the focus meanwhile
			if err := o.raise(ctx, at.window); err != nil {
				return err
			}
			raised = true
		}
		arrived, err := o.recheck(ctx, at, wanted)
		if err != nil {
			return err
		}
		at = arrived
		if err := o.hoverOver(ctx, at); err != nil {
			return err
		}
		if at.target != nil { // the pointer changes the look of what was found by its look
			return o.unmoved(ctx, at)
		}
		if at, err = o.recheck(ctx, arrived, wanted); err != nil {
			at = arrived
			return err
		}
		if !arrived.point.In(at.box) || !at.element.Drawn && at.box != arrived.box {
			return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", o.describeSpot(at))
		}
		at.point = arrived.point
		return o.onTop(ctx, at)
	})
	return at, err
}

// recheck finds a spot again in a fresh observation, and checks it.
func (o *operation) recheck(ctx context.Context, old *spot, wanted aim) (*spot, error) {
	seen := o.now
	if err := o.refreshSteady(ctx); err != nil {
		return nil, err
	}
	at := old
	if o.now != seen || old.element != nil && o.now.Pane(old.window.ID) != old.element.Pane {
		var err error
		if at, err = o.findAgain(ctx, old, wanted); err != nil {
			return nil, err
		}
	}
	if err := o.check(at, wanted.checks); err != nil {
		return nil, err
	}
	if at.element != nil && at.element.State.Has(desktop.Offscreen) {
		if err := o.desk.Reveal(ctx, at.window, at.element.Node); err != nil {
			return nil, action.Errorf(action.TargetCovered, "%s is out of view; scroll to it first", o.describeSpot(at))
		}
		o.readAt = time.Time{}
		return nil, poll.NotYet(action.TargetCovered, "%s stays out of view; scroll to it first", o.describeSpot(at))
	}
	return at, nil
}

// findAgain returns the spot as it is now. What was approved is the only thing that may be acted on.
func (o *operation) findAgain(ctx context.Context, old *spot, wanted aim) (*spot, error) {
	changed := poll.NotYet(action.StaleRef, "%s has gone or changed since it was chosen, so nothing was sent; observe again",
		o.describeSpot(old))
	if err := o.hung(); err != nil {
		return nil, err
	}
	switch {
	case old.target == nil:
		twin := o.now.Twin(old.element)
		if twin == nil && o.now.Unsure() {
			o.readAt = time.Time{}
			return nil, poll.NotYet(action.Timeout, "nothing was sent: %s", o.now.Partial())
		} else if twin == nil {
			return nil, changed
		}
		at := spotOf(twin)
		at.via = old.via
		if twin.Box.Size() == old.box.Size() {
			at.point = twin.Box.Min.Add(old.point.Sub(old.box.Min))
		}
		return at, nil
	case old.picture != nil:
		pane := o.now.Pane(old.window.ID)
		if pane == nil || pane.Window.Frame != old.window.Frame {
			return nil, changed
		}
		at := *old
		at.element = pane.At(at.point)
		return &at, o.unchanged(old.picture, pane.Picture, old.point)
	}
	at, err := o.locate(ctx, *old.target, wanted)
	if err != nil {
		return nil, err
	}
	if at.window.ID != old.window.ID && !scene.IsMenu(at.window) || !wanted.byPlace && differentControls(at.element, old.element) {
		return nil, changed
	}
	return at, nil
}

// differentControls reports whether another control has taken one's place. A mere text may change as it likes.
func differentControls(a, b *scene.Element) bool {
	control := func(e *scene.Element) bool { return e != nil && !e.Drawn && e.Role != desktop.RoleText }
	return (control(a) || control(b)) && !a.Same(b)
}

func (o *operation) hoverOver(ctx context.Context, at *spot) error {
	if err := o.onTop(ctx, at); err != nil {
		return err
	}
	input, err := o.input(at.window)
	// It arrives in two moves, since Qt's menus ignore the one by which the pointer enters.
	for _, point := range []image.Point{at.point.Sub(image.Pt(1, 0)), at.point} {
		if err == nil {
			err = cmp.Or(input.Move(ctx, point), poll.Sleep(ctx, hoverRest/2))
		}
	}
	return err
}

// unmoved observes again, and reports a window that has moved from under the pointer.
func (o *operation) unmoved(ctx context.Context, at *spot) error {
	if err := o.refresh(ctx, fresh); err != nil {
		return err
	}
	if now, _ := o.now.Windows.ByID(at.window.ID); at.window.ID != 0 && now.Frame != at.window.Frame {
		o.readAt = time.Time{}
		return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", scene.Title(at.window))
	}
	return o.onTop(ctx, at)
}

// onTop reports a spot at which another window would get the click.
func (o *operation) onTop(ctx context.Context, at *spot) error {
	if o.background() {
		return nil
	}
	monitors, err := o.desk.Monitors(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(monitors, func(m desktop.Monitor) bool { return at.point.In(m.Bounds) }) {
		return action.Errorf(action.CoordOutOfBounds, "%s lies off the screen; move its window first", o.describeSpot(at))
	}
	id, err := o.desk.WindowAt(ctx, at.point)
	if err != nil || id == at.window.ID {
		return err
	}
	cover, _ := o.now.Windows.ByID(id)
	if cover.Kind == "" {
		cover.Kind = "another window"
	}
	return poll.NotYet(action.TargetCovered, "%s is covered by %s; close or move that first", o.describeSpot(at), scene.Title(cover))
}

// opener is a click or chord that did nothing but open a menu.
type opener func(ctx context.Context, o *operation) error

// reopenMenu opens the menu of a spot again, if it closed when the person left it to approve the action.
func (o *operation) reopenMenu(ctx context.Context, at *spot) error {
	if !scene.IsMenu(at.window) {
		return nil
	}
	all, err := o.windows(ctx)
	if _, open := o.family(all).First(scene.IsMenu); err != nil || open {
		return err
	}
	for depth, reopen := range o.recall(o.Scope.Attention).openers {
		err := errors.Join(reopen(ctx, o), poll.Until(ctx, o.settleLimit(), func() error {
			if err := o.look(ctx); err != nil || len(o.family(o.now.Windows).Where(scene.IsMenu)) > depth {
				return err
			}
			return poll.NotYet(action.StaleRef, "it did not open")
		}))
		if err != nil {
			return action.Errorf(action.StaleRef, "the menu has closed, and could not be opened again: %v", err)
		}
	}
	return nil
}

// noteOpener remembers how the input just sent opened a menu, if it did.
func (o *operation) noteOpener(reopen opener) {
	menus := func(s *scene.Scene) scene.Windows { return o.family(s.Windows).Where(scene.IsMenu) }
	was, now := menus(o.before), menus(o.now)
	o.remember(o.Scope.Attention, func(m *memory) {
		if len(now) > 0 && !was.Has(now[0].ID) {
			m.openers = append(m.openers[:min(len(now)-1, len(m.openers))], reopen)
		}
		m.openers = m.openers[:min(len(now), len(m.openers))]
	})
}
