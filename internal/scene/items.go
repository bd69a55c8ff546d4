package scene

import (
	"image"
	"math"
	"slices"

	"deskbot/internal/desktop"
)

// ItemsOf lists the rows that show in a list, tree or grid of this or an earlier observation, from the top and without
// its header. P may be nil.
func (p *Pane) ItemsOf(holder *Element) []*Element {
	if p == nil {
		return nil
	}
	now := p.Again(holder)
	if holder.Drawn && holder.IsGrid() { // it is as tall as its rows
		now = nil
		if at := slices.IndexFunc(p.Elements, func(e *Element) bool { return e.Drawn && e.IsGrid() && e.Box.Overlaps(holder.Box) }); at >= 0 {
			now = p.Elements[at]
		}
	}
	items := p.where(func(e *Element) bool {
		switch {
		case e.State.Has(desktop.Offscreen) || e.IsHeaderRow():
			return false
		case !holder.IsGrid():
			return e.Drawn && e.Is(desktop.RoleText, desktop.RoleButton) && e.Name != "" && Centre(e.Box).In(holder.Box)
		}
		return now != nil && e.Is(desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem) && e.Parent.Grid() == now
	})
	slices.SortStableFunc(items, func(a, b *Element) int { return a.Box.Min.Y - b.Box.Min.Y })
	return items
}

// IsHeaderRow reports a row of headings.
func (e *Element) IsHeaderRow() bool {
	return len(e.Children) > 0 && e.Children[0].Is(desktop.RoleHeader)
}

// HoldsItems reports a grid, or a drawn box with lines in it, which may be a list or a tree.
func (e *Element) HoldsItems() bool {
	return e.IsGrid() || e.Is(desktop.RoleCanvas) || e.Is(desktop.RoleTextBox) && e.Drawn && len(e.Children) > 0
}

// AreaOf returns the area with drawn lines in it that a text is the label of, or nil.
func (p *Pane) AreaOf(label *Element) (best *Element) {
	least := math.MaxInt
	for _, area := range p.areas {
		if cost := p.labelCost(area, label); cost < least && !p.separated(area, label) && len(p.ItemsOf(area)) > 0 {
			best, least = area, cost
		}
	}
	return best
}

// AreaAround returns the area in which an element is drawn, or the element itself if the tree knows of none.
func (p *Pane) AreaAround(e *Element) *Element {
	for _, area := range slices.Backward(p.areas) {
		if Centre(e.Box).In(area.Box) {
			return area
		}
	}
	return e
}

// HasRoomBelow reports a drawn grid under whose last row there is blank room for another.
func (p *Pane) HasRoomBelow(grid *Element) bool {
	items := p.ItemsOf(grid)
	if len(items) == 0 {
		return false
	}
	last := items[len(items)-1].Box
	room := image.Rect(last.Min.X+p.px(4), last.Max.Y+p.px(3), last.Max.X-p.px(4), last.Max.Y+last.Dy())
	return room.In(p.Picture.Rect) && Flat(Crop(p.Picture, room))
}

// Tree returns the tree that an element is known to be a node of, or nil. E may be nil.
func (e *Element) Tree() *Element {
	if e == nil || e.Role != desktop.RoleTreeItem && !e.State.Has(desktop.Expandable) {
		return nil
	}
	return e.Parent.Grid()
}
