package outline

import (
	"image"
	"math"
	"slices"

	"deskbot/internal/raster"
)

// A check box or radio button measures from minToggle pixels, since old programs do not scale it, to maxToggle at
// 96 DPI.
const (
	minToggle = 10
	maxToggle = 24
)

// toggles finds the check boxes and radio buttons among the blobs, and wipes them.
func (c *canvas) toggles(blobs []*shape) []Control {
	var toggles []Control
	for _, b := range blobs {
		if !raster.Near(b.box.Dx(), b.box.Dy(), 1+b.box.Dy()/16) || 10*b.area < 8*b.hull() {
			continue
		}
		toggle, ground, ok := Control{Kind: Radio, Box: b.box}, c.groundAround(b.box.Inset(-1)), false
		switch diamond := b.follows(func(y float64) float64 { return 1 - math.Abs(y) }); {
		case 100*b.hull() >= 92*raster.Area(b.box):
			toggle.Kind = CheckBox
			toggle.On, ok = c.tick(b, ground)
		case diamond || b.follows(func(y float64) float64 { return math.Sqrt(1 - y*y) }):
			toggle.On, ok = c.dot(b.box, ground, diamond)
		}
		if ok && c.standsApart(b, ground) {
			toggles = append(toggles, toggle)
		}
	}
	for _, t := range toggles {
		c.paint(t.Box, c.groundAround(t.Box.Inset(-1)))
	}
	return toggles
}

// follows reports whether a shape's sides keep to a curve, which gives the half width at each y from -1 to 1.
func (s *shape) follows(curve func(y float64) float64) bool {
	width, height := float64(s.box.Dx()), float64(s.box.Dy())
	var off float64
	for i, span := range s.spans {
		margin := (1 - curve((2*float64(i)+1)/height-1)) * width / 2
		off += math.Abs(float64(span.from-s.box.Min.X)-margin) + math.Abs(float64(s.box.Max.X-span.to)-margin)
	}
	return off/(2*height) < 0.55+height/80
}

// dot reports whether a radio button is on: whether its centre differs from the ring around that.
func (c *canvas) dot(box image.Rectangle, ground colour, diamond bool) (on, ok bool) {
	heart := c.plainFace(image.Rect(-1, -1, 1, 1).Add(raster.Centre(box)))
	if heart.countNear(heart.fill) < raster.Area(heart.box)*3/4 {
		return false, false
	}
	if diamond {
		return heart.fill.vivid(), heart.fill.vivid() || pale(heart.fill, ground)
	}
	// The ring is narrow and a bevel may shift it, so each way out counts if any of its pixels differs.
	differing, centre := 0, raster.Centre(box)
	for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		way := c.crossing(centre.Add(image.Pt(min(step.X, 0), min(step.Y, 0)).Mul(1-box.Dy()%2)), step, box.Dy()/3+1)
		if slices.ContainsFunc(way, func(met colour) bool { return met.distance(heart.fill) >= 2*inkContrast }) {
			differing++
		}
	}
	if differing >= 3 && (!pale(heart.fill, ground) || differing == 4) {
		return true, true
	}
	bullet := heart.fill.distance(ground) >= legible && c.at(centre.X, box.Min.Y+1) == heart.fill
	return false, pale(heart.fill, ground) && !bullet
}

// tick reports whether a check box is on. What holds more than a plain mark of one colour is an icon.
func (c *canvas) tick(b *shape, ground colour) (on, ok bool) {
	if !c.straightSides(b.box) {
		return false, false
	}
	well := c.plainFace(b.box.Inset((b.box.Dy() + 2) / 5))
	ink := well.inkIn(well.box)
	switch {
	case !ink.Empty():
		return true, well.ticked(ink) || well.inverse().ticked(well.inverse().inkIn(well.box))
	case well.fill.vivid():
		return true, !c.evenRim(b) // filled within a bevel; without one it is a swatch
	}
	return false, pale(well.fill, ground)
}

// straightSides tells the clean edge of a drawn square from the ragged one of a character.
func (c *canvas) straightSides(box image.Rectangle) bool {
	corner := box.Dy() / 4
	for i := corner; i < min(box.Dx(), box.Dy())-corner-1; i++ {
		x, y := box.Min.X+i, box.Min.Y+i
		step := max(c.at(x, box.Min.Y).distance(c.at(x+1, box.Min.Y)), c.at(x, box.Max.Y-1).distance(c.at(x+1, box.Max.Y-1)),
			c.at(box.Min.X, y).distance(c.at(box.Min.X, y+1)), c.at(box.Max.X-1, y).distance(c.at(box.Max.X-1, y+1)))
		if step > 3*sameShade {
			return false
		}
	}
	return true
}

// pale reports whether an empty toggle could have this colour: white, about that of its ground, or dark on dark.
func pale(fill, ground colour) bool {
	return !fill.vivid() && (fill.dark() == ground.dark() || fill.brightness() >= 225)
}

// inverse returns the face with ink and ground swapped, for a mark so bold that it was taken for the ground.
func (f *face) inverse() *face {
	inverse := *f
	inverse.fill = f.strongestInk(f.box)
	return &inverse
}

// ticked tells a tick or a cross from the strokes inside 国 and 因, a tree's plus and minus, and most icons.
func (f *face) ticked(ink image.Rectangle) bool {
	if ink.Dx() < 4 {
		return false
	}
	centre := raster.Centre(ink)
	if f.inked(centre.X, centre.Y) && f.inked(ink.Min.X+1, ink.Min.Y+1) && f.inked(ink.Max.X-2, ink.Max.Y-2) &&
		!f.inked(centre.X, ink.Min.Y) && !f.inked(ink.Min.X, centre.Y) {
		return true
	}
	// A tick is one stroke in every column, and is highest at its right end.
	columns := make([]image.Rectangle, ink.Dx())
	for i := range columns {
		columns[i] = f.inkIn(image.Rect(ink.Min.X+i, ink.Min.Y, ink.Min.X+i+1, ink.Max.Y))
		if columns[i].Empty() || f.inkCount(columns[i]) != columns[i].Dy() {
			return false
		}
	}
	first, last := columns[0], columns[len(columns)-1]
	return last.Min.Y < first.Min.Y && last.Max.Y < ink.Max.Y
}

// standsApart tells a toggle from a character of the same shape, such as 口 or O. A character is drawn in one strong
// ink on its ground, is seldom an exact square, and has close neighbours.
func (c *canvas) standsApart(b *shape, ground colour) bool {
	size, gap := b.box.Dy(), 2
	if !c.filled(b, ground) {
		rim := c.at(b.box.Min.X, raster.Centre(b.box).Y)
		if inner := c.at(b.box.Min.X+1, raster.Centre(b.box).Y); inner.distance(ground) > rim.distance(ground) {
			rim = inner
		}
		regular := b.box.Dx() == size && (b.hull() < raster.Area(b.box) || c.evenRim(b) && c.at(raster.Centre(b.box).X, b.box.Max.Y-1) == rim)
		gap = max(3, size/4)
		if size < 12 || !regular && rim.distance(ground) >= legible {
			return false
		}
	}
	blank := func(box image.Rectangle) bool {
		side := c.plainFace(box)
		return side.countNear(ground) == raster.Area(side.box)
	}
	box := b.box
	return blank(image.Rect(box.Min.X-gap, box.Min.Y, box.Min.X, box.Max.Y)) &&
		blank(image.Rect(box.Max.X, box.Min.Y, box.Max.X+gap, box.Max.Y))
}

// filled reports whether much of a blob has a colour that ink on this ground cannot give: an accent, or paper.
func (c *canvas) filled(b *shape, ground colour) bool {
	box, paper, accent := b.box, 0, 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if here := c.at(x, y); here.vivid() {
				accent++
			} else if lighter := here.brightness() - ground.brightness(); abs(lighter) > sameShade && lighter < 0 == ground.dark() {
				paper++
			}
		}
	}
	return 6*paper >= raster.Area(box) || 5*(paper+accent) >= 3*b.area
}

// countNear counts the face's pixels of about this colour.
func (f *face) countNear(c colour) (count int) {
	for y := f.box.Min.Y; y < f.box.Max.Y; y++ {
		for x := f.box.Min.X; x < f.box.Max.X; x++ {
			if f.at(x, y).distance(c) <= 3*sameShade {
				count++
			}
		}
	}
	return count
}

// adopt puts the toggles that lie in a grid into their cells, and returns the others.
func adopt(grids, toggles []Control) []Control {
	return slices.DeleteFunc(toggles, func(toggle Control) bool {
		parts := grids
		for {
			i := slices.IndexFunc(parts, func(part Control) bool { return raster.Centre(toggle.Box).In(part.Box) })
			if i < 0 {
				return false
			}
			if holder := &parts[i]; holder.Kind == Cell || holder.Kind == Header {
				holder.Parts = append(holder.Parts, toggle)
				return true
			}
			parts = parts[i].Parts
		}
	})
}
