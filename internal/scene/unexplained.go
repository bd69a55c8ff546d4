package scene

import (
	"context"
	"image"

	"deskbot/internal/desktop"
	"deskbot/internal/ocr"
)

const (
	// An area must be this large, at 96 DPI, to be more than a gap in the layout. An empty one may be one line, such as a heading.
	leastAreaWidth, leastAreaHeight, leastLineHeight = 200, 96, 20
	// editorParts is the most controls that make up a cell's editor: a field, and a button or two.
	editorParts = 3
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
		if n != root && p.isUnexplained(root, n) {
			n.Children = append(n.Children, &desktop.Node{Role: desktop.RoleCanvas, Bounds: n.Bounds})
		}
	}
	if p.Picture != nil && !p.TimedOut {
		visit(root)
	}
}

func (p *Pane) isUnexplained(root, n *desktop.Node) bool {
	box := n.Bounds.Intersect(p.Window.Client)
	if n.Role != desktop.RoleGeneric || len(n.Children) > 2 || box.Dx() < p.px(leastAreaWidth) || box.Dy() < p.px(leastLineHeight) {
		return false
	}
	inner := box.Inset(p.px(6))
	if !hasEdges(p.Picture, inner, image.Rectangle{}) {
		return false
	}
	known := explainedIn(root, inner, nil)
	if len(known) == 0 {
		return true
	}
	var editor image.Rectangle
	for _, part := range known {
		editor = editor.Union(part.Bounds)
	}
	isEditor := len(known) <= editorParts && known[0].Role == desktop.RoleTextBox && editor.Dy() <= known[0].Bounds.Dy()+p.px(4)
	return isEditor && box.Dy() >= max(p.px(leastAreaHeight), 2*editor.Dy()) && hasEdges(p.Picture, inner, editor)
}

// explainedIn adds the first few nodes that say what shows in a box.
func explainedIn(n *desktop.Node, box image.Rectangle, found []*desktop.Node) []*desktop.Node {
	isLayout := n.Role == desktop.RoleGeneric || n.Role == desktop.RoleGroup || n.Role == desktop.RoleTabList || n.Role == desktop.RoleScrollBar
	switch {
	case len(found) > editorParts || n.State.Has(desktop.Offscreen):
		return found
	case !isLayout && n.Bounds.Overlaps(box):
		return append(found, n)
	}
	for _, child := range n.Children {
		found = explainedIn(child, box, found)
	}
	return found
}

// hasEdges reports a row of pixels in a box that has many edges outside skipped.
func hasEdges(picture *image.RGBA, box, skipped image.Rectangle) bool {
	box = box.Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y += 3 {
		pixels, edges := row(picture, box, y), 0
		for i := 5; i < len(pixels); i += 4 {
			if max(pixels[i], pixels[i-4])-min(pixels[i], pixels[i-4]) >= contrast && !image.Pt(box.Min.X+i/4, y).In(skipped) {
				edges++
			}
		}
		if edges >= leastEdges {
			return true
		}
	}
	return false
}

// readChoices reads the drop-downs whose tree does not say what they hold from their pixels, left of the arrow.
func (o *Observer) readChoices(ctx context.Context, pane *Pane) (err error) {
	walk(pane.Top, func(e *Element) {
		text := e.Box.Inset(pane.px(5))
		text.Max.X -= text.Dy()
		if e.Role != desktop.RoleComboBox || !e.State.Has(desktop.Unsure) || !text.In(pane.Picture.Rect) || text.Empty() {
			return
		}
		if err == nil && o.Reader.Available() == nil {
			var line ocr.Line
			line, err = o.Reader.ReadBox(ctx, pane.Picture, text)
			e.Value = line.Text
		}
	})
	return err
}

// isUnread reports an area in which something is drawn that neither the tree nor the reader of text accounts for.
func (e *Element) isUnread() bool {
	return e.Role == desktop.RoleCanvas && len(e.Children) == 0 && e.Pane != nil && e.Pane.Picture != nil &&
		!Flat(Crop(e.Pane.Picture, e.Box.Inset(e.Pane.px(4))))
}
