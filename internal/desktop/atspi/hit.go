package atspi

import (
	"context"
	"image"
	"slices"

	"deskbot/internal/desktop"
)

// maxDepth bounds a climb or descent through a program's objects, which may form a loop.
const maxDepth = 128

// ControlAt asks the web page that id is in. GTK and Qt are not asked: they answer with the first control that has the
// point in its box, which is the lowest.
func (c *Controls) ControlAt(ctx context.Context, w desktop.Window, id desktop.NodeID, p image.Point) []desktop.NodeID {
	l, control, err := c.resolve(ctx, w, id)
	if err != nil {
		return nil
	}
	reader := &walk{ctx: ctx, link: l}
	var page ref
	for _, r := range reader.ancestry(control) {
		if reader.roleOf(r) == roleWebPage {
			page = r
		}
	}
	if page == (ref{}) {
		return nil
	}
	frames, _ := c.frames(ctx, w.PID) // with none, no frame fits
	_, m, fits := bestFrame(frames, w)
	if fits && m != physical {
		m, fits = m.ofPage(askExtents(ctx, l, page).value().rect(), w.Frame)
	}
	if !fits {
		return nil
	}
	var ids []desktop.NodeID
	hit := reader.ancestry(reader.innermostAt(page, m.undo(p)))
	for _, r := range hit[:slices.Index(hit, page)+1] {
		ids = append(ids, idOf(r))
	}
	return ids
}

// ancestry lists a control and those above it.
func (w *walk) ancestry(r ref) (all []ref) {
	for !r.isNull() && r.path != rootPath && len(all) < maxDepth {
		all = append(all, r)
		r = askProperty[ref](w.ctx, w.link, r, accessible, "Parent").value()
	}
	return all
}

func (w *walk) innermostAt(r ref, p image.Point) ref {
	for range maxDepth {
		inner := ask[ref](w.ctx, w.link, r, component+".GetAccessibleAtPoint", int32(p.X), int32(p.Y), uint32(0)).value()
		if inner.isNull() || inner == r {
			break
		}
		r = inner
	}
	return r
}

// stack gives a control's children their order from the bottom up. Toolkits paint later children over earlier ones,
// but Swing's layered panes list the top one first, and a page's order says nothing.
func (c *control) stack(kit toolkit) {
	if c.inDocument || c.node.Role == desktop.RoleDocument || c.columns > 0 {
		return
	}
	children := c.node.Children
	for i, child := range children {
		switch {
		case child.State.Has(desktop.Floating) && kit == javaToolkit:
			child.Z = len(children) - i
		case child.State.Has(desktop.Floating): // listed as they were opened, so only the active one's place is known
			child.Z = 1
			if child.State.Has(desktop.Focused) {
				child.Z = len(children) + 1
			}
		case c.role == roleLayeredPane || c.role == roleRootPane:
			child.Z = len(children) - i
		default:
			child.Z = i + 1
		}
	}
}
