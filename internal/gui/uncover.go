package gui

import (
	"cmp"
	"context"
	"image"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

// toastLimit is how long a part of a window that lies over a target is waited out.
const toastLimit = 10 * time.Second

// uncoverer clears the way to one spot. It tries each remedy once.
type uncoverer struct {
	*operation
	raised, nudged, escaped, parked bool
}

// uncover returns nil if nothing in its own window covers the spot, whose point it may move. Otherwise it does what is
// safe about the cover, and returns a poll.NotYet error. It never closes a dialog.
func (u *uncoverer) uncover(ctx context.Context, at *locate.Spot) error {
	cover := u.Cover(ctx, at)
	if cover == nil {
		return u.closeBrowserSuggestions(ctx, at)
	}
	defer u.Invalidate()
	var err error
	field := suggester(at, cover)
	switch {
	case cover.Behind != nil && !u.raised:
		u.raised = true
		_ = u.Desk.Reveal(ctx, at.Window, cover.Behind.ID) // if the program refuses, the target stays covered
	case cover.Behind != nil && !u.nudged:
		u.nudged = true
		err = u.raiseByEdge(ctx, at, cover.Behind)
	case field != nil && !u.escaped:
		u.escaped = true
		err = u.closeSuggestions(ctx, at, field)
	default:
		if point, free := locate.FreePoint(at); free {
			at.Point = point
			return nil
		}
		err = u.park(ctx, at, cover)
	}
	return cmp.Or(err, u.Covered(at, cover))
}

// raiseByEdge clicks the frame of a child form that does not come up when it is asked to, as Swing's do not.
func (u *uncoverer) raiseByEdge(ctx context.Context, at *locate.Spot, form *desktop.Node) error {
	if err := cmp.Or(u.AwaitStill(ctx, at.Window), u.Reread(ctx)); err != nil {
		return err
	}
	pane := u.Now.Pane(at.Window.ID)
	if now := pane.Again(at.Element); now == nil || now.FormOver(at.Point) == nil {
		return nil // it has come up after all
	}
	point, found := pane.FreeEdge(form)
	edge := &locate.Spot{Window: at.Window, Point: point}
	if found && u.hoverOver(ctx, edge) == nil {
		return u.press(ctx, edge, leftClick)
	}
	return nil
}

// closeBrowserSuggestions closes the list of earlier entries that a browser hangs on a field. It is a window of its own,
// and the browser keeps Escape from the page while it shows.
func (u *uncoverer) closeBrowserSuggestions(ctx context.Context, at *locate.Spot) error {
	pane := u.Now.Pane(at.Window.ID)
	if pane == nil || u.escaped || u.Background() || at.Element.Is(desktop.RoleMenuItem) {
		return nil
	}
	field := pane.Focus()
	list, covered := u.Now.Windows.First(func(w desktop.Window) bool { return at.Point.In(w.Frame) && field.HasPopup(w) })
	if !covered {
		return nil
	}
	u.escaped = true
	defer u.Invalidate()
	return cmp.Or(u.closeSuggestions(ctx, at, field), u.CoveredByWindow(at, list))
}

// suggester returns the field whose suggestions a cover is. It is nil in a dialog, which Escape might close with them.
func suggester(at *locate.Spot, cover *scene.Cover) *scene.Element {
	if at.Element == nil || at.Window.Kind != desktop.KindWindow {
		return nil
	}
	if field := at.Element.Pane.SuggestsFor(cover.Node); field != nil && !field.InDialog() {
		return field
	}
	return nil
}

// closeSuggestions presses Escape in a field, and reports one that lost its text to that.
func (u *uncoverer) closeSuggestions(ctx context.Context, at *locate.Spot, field *scene.Element) error {
	if !field.State.Has(desktop.Focused) {
		if err := u.OnTop(ctx, locate.SpotOf(field)); err != nil {
			return err
		}
		if err := u.press(ctx, locate.SpotOf(field), leftClick); err != nil {
			return err
		}
	}
	if err := u.pressKeys(ctx, at.Window, desktop.Chord{desktop.Escape}); err != nil {
		return err
	}
	if err := cmp.Or(u.AwaitStill(ctx, at.Window), u.Reread(ctx)); err != nil {
		return err
	}
	if now := u.Now.Pane(at.Window.ID).Again(field); now != nil && now.Value != field.Value {
		return action.Errorf(action.TargetCovered, "closing the suggestions over %s changed %s, so nothing was pressed; fill it in again",
			u.DescribeSpot(at), field)
	}
	return nil
}

// park moves the pointer to the window's corner, since a toast or tooltip stays for as long as it is pointed at.
func (u *uncoverer) park(ctx context.Context, at *locate.Spot, cover *scene.Cover) error {
	if u.parked || cover.Node.Role == desktop.RoleDialog {
		return nil
	}
	u.parked = true
	input, err := u.input(at.Window)
	if err == nil {
		_ = input.Move(ctx, at.Window.Client.Min.Add(image.Pt(1, 1))) // the corner may be off the screen
	}
	return err
}

// patience is how long to keep trying: longer for something that may go by itself.
func (u *uncoverer) patience() time.Duration {
	if u.parked {
		return max(u.SettleLimit(), toastLimit)
	}
	return max(u.SettleLimit(), locate.CallLimit)
}
