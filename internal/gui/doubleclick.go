package gui

import (
	"context"
	"image"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
)

// By default, systems take a press for the second of a double click within this time and these pixels at 100%.
const (
	doubleClickTime  = 500 * time.Millisecond
	doubleClickReach = 6
)

// pressMark is where and when a mouse button was pressed.
type pressMark struct {
	point image.Point
	time  time.Time
}

// joinsLastPress reports whether a press at a spot would make a double click with the last one.
func (o *operation) joinsLastPress(at *locate.Spot) bool {
	last := o.state.lastPress
	near := image.Rectangle{Min: last.point, Max: last.point}.Inset(-reachAt(at))
	return time.Since(last.time) < doubleClickTime && at.Point.In(near)
}

func reachAt(at *locate.Spot) int { return int(doubleClickReach * max(at.Window.Scale, 1)) }

// awaitSingleClick waits before a second press on a row, which a double click would open. A button counts each press.
func (o *operation) awaitSingleClick(ctx context.Context, at *locate.Spot) error {
	if !o.joinsLastPress(at) || !at.Element.Is(desktop.RoleCell, desktop.RoleOption, desktop.RoleTreeItem) {
		return nil
	}
	return poll.Sleep(ctx, doubleClickTime-time.Since(o.state.lastPress.time))
}

// stepAside moves a second press in a field, to which a double click may not give the focus.
func (o *operation) stepAside(at *locate.Spot) {
	aside := at.Point.Sub(image.Pt(2*reachAt(at), 0))
	if o.joinsLastPress(at) && at.Target == nil && at.Element.Is(desktop.RoleTextBox) && aside.In(at.Element.Box) {
		at.Point = aside
	}
}
