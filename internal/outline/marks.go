package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// wipeExpanders removes the marks by which a tree's nodes are opened. A triangle would read as D or V, and boxes and the
// dotted branches between them would join the lines. In a grid a triangle may be part of a value.
func (c *canvas) wipeExpanders(blobs []*shape, grids []Control) {
	var branches image.Rectangle
	for _, b := range blobs {
		box, ground := b.box, c.groundAround(b.box.Inset(-1))
		if min(box.Dx(), box.Dy()) < 4 || max(box.Dx(), box.Dy()) > c.px(14) ||
			slices.ContainsFunc(grids, func(grid Control) bool { return box.Overlaps(grid.Box) }) {
			continue
		}
		around := c.plainFace(box.Inset(-2))
		around.fill = ground
		if around.boxedSign(box) {
			c.paint(image.Rect(box.Min.X, box.Min.Y-c.px(5), box.Max.X+c.px(5), box.Max.Y+c.px(5)), ground) // with the stubs of its branches
			branches = branches.Union(image.Rect(box.Min.X, box.Min.Y-c.px(24), box.Max.X+c.px(48), c.Rect.Max.Y))
		}
		if around.inkCount(around.box) == around.inkCount(box) && (b.pointsRight() || b.pointsDown(around)) {
			c.paint(box.Inset(-1), ground)
		}
	}
	c.wipeDots(branches.Intersect(c.Rect.Inset(1)))
}

// boxedSign reports a plus or a minus in a square. Unlike the stroke in 日, it does not reach the sides.
func (f *face) boxedSign(box image.Rectangle) bool {
	side := box.Dy()
	square := image.Rect(box.Min.X, box.Min.Y, box.Min.X+side, box.Max.Y) // a branch may touch its right side
	if side < 7 || side%2 == 0 || !raster.Near(box.Dx(), side, 1) {
		return false
	}
	x, y, inner := square.Min.X, square.Min.Y+side/2, square.Inset(1)
	return f.inkCount(square)-f.inkCount(inner) == 4*(side-1) && f.inkIn(inner).Dx() == side-4 && f.inked(x+side/2, y) && f.inked(x+2, y)
}

// wipeDots removes the single pixels that stand one apart in a row or a column of three or more.
func (c *canvas) wipeDots(area image.Rectangle) {
	isDot := func(p image.Point) bool {
		if !p.In(area) {
			return false
		}
		ground := c.at(p.X-1, p.Y)
		return c.at(p.X, p.Y).distance(ground) >= inkContrast && c.at(p.X+1, p.Y) == ground && c.at(p.X, p.Y-1) == ground &&
			c.at(p.X, p.Y+1) == ground
	}
	var dots []image.Point
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for _, step := range []image.Point{{2, 0}, {0, 2}} {
				if p := image.Pt(x, y); isDot(p) && isDot(p.Sub(step)) && isDot(p.Add(step)) {
					dots = append(dots, p.Sub(step), p, p.Add(step))
				}
			}
		}
	}
	for _, p := range dots {
		c.paint(image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}, c.at(p.X-1, p.Y))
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
