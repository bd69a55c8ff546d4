package desktoptest

import (
	"context"
	"image"
	"slices"

	"deskbot/internal/desktop"
)

// Over puts the control at the place of another. The one that was added later is on top.
func (c *Control) Over(other *Control) *Control {
	return c.change(func() { c.node.Bounds = other.node.Bounds })
}

// Shift moves the control within its window.
func (c *Control) Shift(by image.Point) *Control {
	return c.change(func() { c.node.Bounds = c.node.Bounds.Add(by) })
}

// Hold makes the control the parent of others, which were added after it, and fits it around them.
func (c *Control) Hold(children ...*Control) *Control {
	return c.change(func() {
		c.node.Bounds = image.Rectangle{}
		for _, child := range children {
			child.parent = c
			c.node.Bounds = c.node.Bounds.Union(child.node.Bounds)
		}
	})
}

// ControlAt implements desktop.Controls. The fake's nodes give their Z instead.
func (*Desktop) ControlAt(context.Context, desktop.Window, desktop.NodeID, image.Point) []desktop.NodeID {
	return nil
}

// Reveal implements desktop.Controls. It raises a child form; nothing scrolls.
func (d *Desktop) Reveal(_ context.Context, w desktop.Window, id desktop.NodeID) error {
	err := desktop.ErrUnsupported
	_ = d.with(w, func(w *Window) {
		isRaised := func(c *Control) bool {
			return c != nil && c.node.ID == id && c.node.State.Has(desktop.Floating)
		}
		var raised []*Control
		w.controls = slices.DeleteFunc(w.controls, func(c *Control) bool {
			moves := isRaised(c) || isRaised(c.parent)
			if moves {
				raised, err = append(raised, c), nil
			}
			return moves
		})
		w.controls = append(w.controls, raised...)
	})
	return err
}
