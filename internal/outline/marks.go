package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// wipeExpanders removes the triangles by which a tree's nodes are opened, which would read as D or V. In a grid a
// triangle may be part of a value.
func (c *canvas) wipeExpanders(blobs []*shape, grids []Control) {
	for _, b := range blobs {
		box, ground := b.box, c.groundAround(b.box.Inset(-1))
		if min(box.Dx(), box.Dy()) < 4 || max(box.Dx(), box.Dy()) > c.px(14) ||
			slices.ContainsFunc(grids, func(grid Control) bool { return box.Overlaps(grid.Box) }) {
			continue
		}
		around := c.plainFace(box.Inset(-2))
		around.fill = ground
		if around.inkCount(around.box) == around.inkCount(box) && (b.pointsRight() || b.pointsDown(around)) {
			c.paint(box.Inset(-1), ground)
		}
	}
}

func (s *shape) pointsRight() bool {
	height := len(s.spans)
	for i, span := range s.spans {
		reach := s.box.Dx() * (height - abs(2*i+1-height)) / height
		if span.from != s.box.Min.X || !raster.Near(span.length(), reach, 2) {
			return false
		}
	}
	return 10*height >= 12*s.box.Dx()
}

func (s *shape) pointsDown(f *face) bool {
	top := image.Rect(s.box.Min.X+1, s.box.Min.Y, s.box.Max.X-1, s.box.Min.Y+1)
	return 10*s.box.Dx() >= 12*s.box.Dy() && f.inkCount(top) == top.Dx() && s.follows(func(y float64) float64 { return (1 - y) / 2 })
}

// sunkenToggle finds the classic check box in a cell, of which only the dark top and left side stand out on white.
func (f *face) sunkenToggle() (toggle Control, ok bool) {
	ink := f.inkIn(f.box.Inset(2))
	if ink.Dx() < minToggle || ink.Dx() > f.px(16) || !raster.Near(ink.Dx(), ink.Dy(), 1) {
		return toggle, false
	}
	full := func(part image.Rectangle) bool { return f.inkCount(part) == raster.Area(part) }
	x, y, side := ink.Min.X, ink.Min.Y, min(ink.Dx(), ink.Dy())-2
	if !full(image.Rect(x, y, x+side, y+2)) || !full(image.Rect(x, y, x+2, y+side)) || f.at(x, y+side/2) == f.at(x+1, y+side/2) {
		return toggle, false
	}
	well := f.inkIn(image.Rect(x+3, y+3, x+side, y+side))
	return Control{Kind: CheckBox, Box: ink, On: !well.Empty()}, well.Empty() || f.ticked(well)
}
