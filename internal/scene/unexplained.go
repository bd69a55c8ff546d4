package scene

import (
	"image"

	"deskbot/internal/desktop"
)

const (
	// An area must be this large, at 96 DPI, to be more than a gap in the layout.
	leastAreaWidth, leastAreaHeight = 200, 80
	// leastEdges is how many changes of colour along one row of pixels suggest text.
	leastEdges = 16
)

// markUnexplained makes a canvas of each large part of the tree that says nothing of what is drawn in it. A register may have
// one field there, its editor.
func (p *Pane) markUnexplained(root *desktop.Node) {
	var visit func(n *desktop.Node)
	visit = func(n *desktop.Node) {
		if n.Role == desktop.RoleDocument || n.State.Has(desktop.Offscreen) {
			return
		}
		for _, child := range n.Children {
			visit(child)
		}
		inner := n.Bounds.Intersect(p.Window.Client).Inset(p.px(8))
		if n == root || n.Role != desktop.RoleGeneric || len(n.Children) > 2 || inner.Dx() < p.px(leastAreaWidth) || inner.Dy() < p.px(leastAreaHeight) {
			return
		}
		known := explainedIn(root, inner, nil)
		isEditor := len(known) == 1 && known[0].Role == desktop.RoleTextBox && 2*known[0].Bounds.Dy() < inner.Dy()
		if len(known) == 0 && hasEdges(p.Picture, inner, image.Rectangle{}) || isEditor && hasEdges(p.Picture, inner, known[0].Bounds) {
			n.Children = append(n.Children, &desktop.Node{Role: desktop.RoleCanvas, Bounds: n.Bounds})
		}
	}
	if p.Picture != nil && !p.TimedOut {
		visit(root)
	}
}

// explainedIn adds the first few nodes that say what shows in a box.
func explainedIn(n *desktop.Node, box image.Rectangle, found []*desktop.Node) []*desktop.Node {
	isLayout := n.Role == desktop.RoleGeneric || n.Role == desktop.RoleGroup || n.Role == desktop.RoleTabList || n.Role == desktop.RoleScrollBar
	switch {
	case len(found) > 1 || n.State.Has(desktop.Offscreen):
		return found
	case !isLayout && n.Bounds.Overlaps(box):
		return append(found, n)
	}
	for _, child := range n.Children {
		found = explainedIn(child, box, found)
	}
	return found
}

// hasEdges reports a row of pixels in a box that has many edges, and is not level with skipped.
func hasEdges(picture *image.RGBA, box, skipped image.Rectangle) bool {
	box = box.Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y += 3 {
		pixels, edges := row(picture, box, y), 0
		for i := 5; i < len(pixels) && (y < skipped.Min.Y || y >= skipped.Max.Y); i += 4 {
			if max(pixels[i], pixels[i-4])-min(pixels[i], pixels[i-4]) >= contrast {
				edges++
			}
		}
		if edges >= leastEdges {
			return true
		}
	}
	return false
}
