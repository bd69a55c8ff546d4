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
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// hoverRest is how long the pointer rests before it presses. Some programs ignore a press that comes with the move.
const hoverRest = 25 * time.Millisecond

var (
	toPress = locate.Criteria{Checks: []locate.Check{locate.Answering, locate.Unblocked, locate.Enabled, locate.NotBehindMenu, reachable}}
	toPoint = locate.Criteria{Checks: []locate.Check{locate.Answering, locate.Unblocked, reachable}}
)

// reachable reports a window that the system would not let our input reach.
func reachable(o *locate.Locator, at *locate.Spot) error {
	_, err := openInput(o, at.Window)
	return err
}

// raise puts w in front and gives it the keyboard, unless it has it or is not that kind of window.
func (o *operation) raise(ctx context.Context, w desktop.Window) error {
	if o.Background() || !scene.Workable(w) {
		return nil
	}
	var asked time.Time
	return poll.Until(ctx, o.SettleLimit(), func() error {
		all, err := o.Windows(ctx)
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
			if err := o.Desk.Raise(ctx, now); err != nil {
				return err
			}
		}
		return poll.NotYet(action.FocusLost, "%s could not be brought to the front, so nothing was sent; click it once yourself, "+
			"or close what holds the focus", scene.Title(w))
	})
}

// approach brings the pointer to rest on a spot, and returns the spot once it has been seen to be the same thing as
// before, still, and on top. It presses nothing.
func (o *operation) approach(ctx context.Context, at *locate.Spot, wanted locate.Criteria) (*locate.Spot, error) {
	if err := cmp.Or(o.awaitSingleClick(ctx, at), o.reopenMenu(ctx, at)); err != nil {
		return nil, err
	}
	if o.far != nil {
		var err error
		if at, err = o.bringIntoView(ctx, wanted); err != nil {
			return nil, err
		}
	}
	raised := false
	way := &uncoverer{operation: o}
	err := o.Await(ctx, way.patience, func() error {
		now, open := o.Now.Windows.ByID(at.Window.ID)
		if !raised || open && !now.Active { // another may take the focus meanwhile
			if err := o.raise(ctx, at.Window); err != nil {
				return err
			}
			raised = true
		}
		arrived, err := o.Recheck(ctx, at, wanted)
		if err != nil {
			return err
		}
		at = arrived
		if err := way.uncover(ctx, at); err != nil {
			return err
		}
		if err := o.hoverOver(ctx, at); err != nil {
			return err
		}
		if at.Target != nil { // hovering may change the pixels by which it was found, so do not search again
			return o.checkUnmoved(ctx, at)
		}
		if at, err = o.Recheck(ctx, arrived, wanted); err != nil {
			at = arrived
			return err
		}
		if !arrived.Point.In(at.Box) || !at.Element.Drawn && at.Box != arrived.Box {
			return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", o.DescribeSpot(at))
		}
		at.Point = arrived.Point
		return o.OnTop(ctx, at)
	})
	return at, err
}

func (o *operation) hoverOver(ctx context.Context, at *locate.Spot) error {
	if err := o.OnTop(ctx, at); err != nil {
		return err
	}
	input, err := o.input(at.Window)
	rest := hoverRest
	if at.Element.Is(desktop.RoleTextBox) && o.known.Replace { // a field takes any press, and what is typed is read back
		rest = 0
	}
	// It arrives in two moves, since Qt's menus ignore the one by which the pointer enters.
	for _, point := range []image.Point{at.Point.Sub(image.Pt(1, 0)), at.Point} {
		if err == nil {
			err = cmp.Or(input.Move(ctx, point), poll.Sleep(ctx, rest/2))
		}
	}
	return err
}

// checkUnmoved observes again, and reports a window that has moved from under the pointer.
func (o *operation) checkUnmoved(ctx context.Context, at *locate.Spot) error {
	if err := o.Refresh(ctx, locate.MaxAge); err != nil {
		return err
	}
	if now, _ := o.Now.Windows.ByID(at.Window.ID); at.Window.ID != 0 && now.Frame != at.Window.Frame {
		o.Invalidate()
		return poll.NotYet(action.Timeout, "%s keeps moving, so nothing was sent", scene.Title(at.Window))
	}
	return o.OnTop(ctx, at)
}

// opener is a click or chord that did nothing but open a menu.
type opener func(ctx context.Context, o *operation) error

// reopenMenu opens the menu of a spot again, if it closed when the person left it to approve the action.
func (o *operation) reopenMenu(ctx context.Context, at *locate.Spot) error {
	if !scene.IsMenu(at.Window) {
		return nil
	}
	all, err := o.Windows(ctx)
	if err != nil || len(o.Menus(all)) > 0 {
		return err
	}
	for depth, reopen := range o.state.openers {
		err := errors.Join(reopen(ctx, o), poll.Until(ctx, o.SettleLimit(), func() error {
			if err := o.Reread(ctx); err != nil || len(o.Menus(o.Now.Windows)) > depth {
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
	was, now, openers := o.Menus(o.before.Windows), o.Menus(o.Now.Windows), o.state.openers
	if len(now) > 0 && !was.Has(now[0].ID) {
		openers = append(openers[:min(len(now)-1, len(openers))], reopen)
	}
	o.state.openers = slices.Delete(openers, min(len(now), len(openers)), len(openers))
}
