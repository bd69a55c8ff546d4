package locate

import (
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// hitTestLag is how long a browser gets to work out what is at a point. Its first answer is a guess.
const hitTestLag = 40 * time.Millisecond

// Cover returns the part of a spot's own window that would get a press there, or keep it out; or nil. The program is
// asked only where the tree has two things at the point.
func (l *Locator) Cover(ctx context.Context, at *Spot) *scene.Cover {
	e := at.Element
	switch {
	case at.Landmark != nil:
		return at.Landmark.FormOver(at.Point)
	case e == nil || at.Target != nil:
		return nil // a point means whatever is on top there
	}
	if dialog := e.Modal(); dialog != nil && l.isReal(ctx, dialog) {
		return dialog.AsCover()
	}
	if !e.Overlapped(at.Point) {
		return nil
	}
	return e.CoverAt(at.Point, l.controlAt(ctx, e, at.Point))
}

// isReal tells an open dialog from one that a page has only made transparent.
func (l *Locator) isReal(ctx context.Context, dialog *scene.Element) bool {
	hit := l.controlAt(ctx, dialog, dialog.Point())
	return hit == nil || slices.Contains(hit, dialog.Node) || dialog.CoverAt(dialog.Point(), hit) == nil
}

func (l *Locator) controlAt(ctx context.Context, e *scene.Element, point image.Point) []desktop.NodeID {
	ctx, cancel := context.WithTimeout(ctx, CallLimit)
	defer cancel()
	hit := l.Desk.ControlAt(ctx, e.Pane.Window, e.Node, point)
	if hit == nil || !e.Paged || l.hitTested == point {
		return hit
	}
	l.hitTested = point
	_ = poll.Sleep(ctx, hitTestLag) // if ctx has ended, the next call gives no answer
	return l.Desk.ControlAt(ctx, e.Pane.Window, e.Node, point)
}

// Covered is the error for a spot under a cover.
func (l *Locator) Covered(at *Spot, cover *scene.Cover) error {
	return poll.NotYet(action.TargetCovered, "%s is covered by %s; close or move that first", l.DescribeSpot(at), cover)
}

// FreePoint returns a point of a partly covered control at which nothing else lies.
func FreePoint(at *Spot) (image.Point, bool) {
	e := at.Element
	if at.Target != nil || e.Modal() != nil ||
		!e.Is(desktop.RoleButton, desktop.RoleTextBox, desktop.RoleCell, desktop.RoleTab, desktop.RoleOption) {
		return at.Point, false
	}
	dx, dy := e.Box.Dx()/3, e.Box.Dy()/3
	for _, shift := range []image.Point{{X: -dx}, {Y: dy}, {Y: -dy}} { // not to the right, where fields have their arrows
		point := e.Point().Add(shift)
		if !e.Overlapped(point.Sub(image.Pt(2, 2))) && !e.Overlapped(point.Add(image.Pt(2, 2))) {
			return point, true
		}
	}
	return at.Point, false
}
