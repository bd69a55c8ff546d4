package ocr

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// sheet is the surroundings of a row, as ink on paper, whatever their real colours.
type sheet struct {
	row
	view
	paper    colour
	lighter  bool        // the text is lighter than the paper
	contrast int         // of the strongest ink
	faintest int         // the depth above which a pixel is ink
	depth    *image.Gray // how far each pixel is from the paper
	inked    *bitmap
	erased   *bitmap // the lines that were taken out of inked
	walls    []int   // the columns of lines that cross the row, such as a grid's
}

// cutRow returns the stretches of text in a row.
func (v view) cutRow(r row) []*strip {
	p := v.picture
	r.box, r.core = r.box.Intersect(p.Rect), r.core.Intersect(p.Rect)
	if r.core.Empty() {
		return nil
	}
	if patch, ok := ground(p, r); ok {
		v, r.box, r.core = view{crop(p, patch), patch}, r.box.Intersect(patch), r.core.Intersect(patch)
	}
	s := newSheet(v, r)
	if s.contrast <= edgeContrast {
		return nil
	}
	if s.textured() {
		return []*strip{s.wholeStrip()}
	}
	s.eraseLines()
	return s.strips(withoutUnderlines(s.withoutBars(s.glyphs())))
}

// ground returns the patch of plain colour on which a row's text lies, if it ends close by: a selection's highlight, or
// the inside of a field.
func ground(p *image.RGBA, r row) (patch image.Rectangle, ok bool) {
	inner := background(p, r.core)
	if lone := r.core.Dx() < 2*r.core.Dy(); lone && inner.isGrey() {
		inner = background(p, r.box) // the middle of one bold character is mostly ink
	}
	around, middle := grow(r.box, 4, 4).Intersect(p.Rect), raster.Centre(r.core)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		stretch := image.Rect(middle.X, y, middle.X, y+1)
		for stretch.Min.X > around.Min.X && colourAt(p, stretch.Min.X-1, y) == inner {
			stretch.Min.X--
		}
		for stretch.Max.X < around.Max.X && colourAt(p, stretch.Max.X, y) == inner {
			stretch.Max.X++
		}
		if stretch.Dx() >= max(r.core.Dx()-2, 5) {
			patch = patch.Union(stretch)
		}
	}
	inside := func(x, y int) bool { return colourAt(p, x, y) == inner }
	tight := patch.Dx() < around.Dx() && patch.Dy() < around.Dy() || inner != background(p, r.box)
	holds := patch.Min.Y < r.core.Min.Y && patch.Max.Y >= r.core.Max.Y || !inner.isGrey() && patch.Dy() > r.core.Dy()
	return patch, tight && holds && patch.Dy() > 10 && share(patch, inside) > 0.5
}

func newSheet(v view, r row) *sheet {
	p := v.picture
	area := grow(r.box, 2, 2+r.box.Dy()/5).Intersect(p.Rect)
	s := &sheet{row: r, view: v, paper: background(p, r.box), depth: image.NewGray(area), inked: newBitmap(area)}
	lean := 0
	for y := r.core.Min.Y; y < r.core.Max.Y; y++ {
		for x := r.core.Min.X; x < r.core.Max.X; x++ {
			c := colourAt(p, x, y)
			s.contrast = max(s.contrast, c.distance(s.paper))
			lean += c.distance(s.paper) * (c.brightness() - s.paper.brightness())
		}
	}
	s.lighter = lean > 0
	s.faintest = min(max(s.contrast/4, 12), 44)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			depth := colourAt(p, x, y).distance(s.paper)
			if depth == 0 || 3*depth < 2*s.contrast && s.contrary(x, y) {
				continue // paper, or the highlight of embossed text
			}
			s.depth.Pix[s.depth.PixOffset(x, y)] = uint8(depth)
			if depth > s.faintest {
				s.inked.set(x, y)
			}
		}
	}
	return s
}

// contrary reports whether a pixel lies on the other side of the paper's brightness than the text.
func (s *sheet) contrary(x, y int) bool {
	step := colourAt(s.picture, x, y).brightness() - s.paper.brightness()
	return s.lighter && step < -8 || !s.lighter && step > 8
}

// textured reports whether the text lies on a photograph or a pattern, where ink cannot be told from paper.
func (s *sheet) textured() bool {
	flat := func(x, y int) bool {
		return colourAt(s.picture, x, y).distance(colourAt(s.picture, max(x-1, s.box.Min.X), y)) < 2
	}
	paper := func(x, y int) bool { return colourAt(s.picture, x, y).distance(s.paper) < 12 }
	return s.detected && share(s.box, flat) < 0.3 && share(s.box, paper) < 0.3
}

// glyphs returns the shapes that belong to the row, from the left: not frames, and not parts of the neighbouring rows.
func (s *sheet) glyphs() []shape {
	var glyphs []shape
	for _, part := range s.inked.shapes() {
		box := part.box
		above, below := s.box.Min.Y-box.Min.Y, box.Max.Y-s.box.Max.Y
		switch {
		case gapBetween(box, s.box) >= 0 || s.isDebris(part):
		case above > 0 && below > 0 || s.surrounds(part):
			if box.Dx() < box.Dy() {
				s.walls = append(s.walls, raster.Centre(box).X)
			}
		case sharedRows(box, s.core) > 0 && (above <= 1 && below <= 1 || 2*sharedRows(box, s.core) > s.core.Dy()):
			part.box = box.Intersect(grow(s.box, 2, 1))
			glyphs = append(glyphs, part)
		case above <= 0 && below <= 0 && !s.isCutOff(box):
			glyphs = append(glyphs, part)
		}
	}
	slices.SortFunc(glyphs, func(a, b shape) int { return byLeft(a.box, b.box) })
	return glyphs
}

// isCutOff reports whether a shape may go on above or below the sheet.
func (s *sheet) isCutOff(box image.Rectangle) bool {
	area := s.inked.rect
	return box.Min.Y == area.Min.Y && area.Min.Y > s.whole.Min.Y || box.Max.Y == area.Max.Y && area.Max.Y < s.whole.Max.Y
}

// surrounds reports whether a shape is a frame around the row's core, such as a small button's.
func (s *sheet) surrounds(part shape) bool {
	if !grow(s.core, 2, 2).In(part.box) || part.box.Dy() < 14 || part.box.Dx() < part.box.Dy()+4 {
		return false
	}
	for _, r := range part.runs {
		if r.box().Overlaps(grow(part.box, -3, -3)) {
			return false
		}
	}
	return true
}
