package ocr

import (
	"image"
	"slices"
)

// withoutBars takes out carets and separators: bare upright lines that are taller than the text and reach below it.
func (s *sheet) withoutBars(glyphs []shape) []shape {
	var text band
	var bottoms []int
	bodies := make([]image.Rectangle, len(glyphs))
	for i, glyph := range glyphs {
		bodies[i] = bodyOf(glyph)
		if bodies[i].Dy() >= 5 && sharedRows(bodies[i], s.core) > 0 {
			text.box, bottoms = text.box.Union(bodies[i]), append(bottoms, bodies[i].Max.Y)
		}
	}
	if len(glyphs) == 1 && bodies[0].Empty() {
		return nil // the caret of an empty field
	}
	if len(bottoms) == 0 {
		return glyphs
	}
	slices.Sort(bottoms)
	text.baseline = bottoms[len(bottoms)*2/3]
	var kept []shape
	for i, glyph := range glyphs {
		switch bare := bodies[i].Empty(); {
		case bodies[i] == glyph.box || !text.isExceededBy(glyph.box, i == len(glyphs)-1):
		case bare && !isPipe(glyphs, i, text.box):
			if glyph.box.Dy() > text.box.Dy()*7/4 {
				s.walls = append(s.walls, glyph.box.Min.X)
			}
			continue
		case !bare && glyph.box.Min.Y < text.box.Min.Y && len(glyphs) > 1:
			glyph.box = bodies[i] // the caret touches a letter
		}
		kept = append(kept, glyph)
	}
	return kept
}

// band is where a row's text lies, its upright lines aside.
type band struct {
	box      image.Rectangle
	baseline int
}

// isExceededBy reports whether an upright line is more than an l, which stands on the baseline, or a stroke of 引 or 川.
func (b band) isExceededBy(bar image.Rectangle, last bool) bool {
	above, below := b.box.Min.Y-bar.Min.Y, bar.Max.Y-b.box.Max.Y
	switch {
	case above < 0 || below < 0:
		return false
	case below > 0 && (above > 0 && above+below > 2 || last && b.box.Dx() > 3*b.box.Dy()/2):
		return true
	}
	return above > 0 && above+below > 1 && bar.Max.Y > b.baseline+1
}

// isPipe reports whether a bar is the character |, as in a command: of the text's size, with a space on both sides.
func isPipe(glyphs []shape, i int, text image.Rectangle) bool {
	spaced := func(other int) bool { return 2*gapBetween(glyphs[i].box, glyphs[other].box) > text.Dy() }
	return i > 0 && i+1 < len(glyphs) && spaced(i-1) && spaced(i+1) && glyphs[i].box.Dy() <= text.Dy()+3
}

// withoutUnderlines takes out the marks of mnemonics, which turn an F into an E. Such a line hangs below the baseline,
// or stands between brackets, unlike the lowest stroke of 但.
func withoutUnderlines(glyphs []shape) []shape {
	var kept []shape
	for i, glyph := range glyphs {
		line := glyph.box
		var letter image.Rectangle
		var brackets, lower int
		for _, other := range glyphs[max(i-2, 0):min(i+3, len(glyphs))] {
			switch box := other.box; {
			case box.Dy() < 5:
			case gapBetween(box, line) < 0 && box.Max.Y < line.Min.Y && line.Min.Y-box.Max.Y < 4:
				letter = box
			case box.Max.Y >= line.Min.Y && box.Dy() >= 3*box.Dx() && box.Dx() > 1 && gapBetween(box, line) < 4:
				brackets++
			case box.Max.Y >= line.Min.Y:
				lower++
			}
		}
		latin := letter.Dx() <= line.Dx()+2 && line.Dx() <= letter.Dy()+3 && line.Dy() <= 2
		if letter.Empty() || !latin || brackets < 2 && lower+brackets > 0 || len(glyphs) < 3 {
			kept = append(kept, glyph)
		}
	}
	return kept
}

// bodyOf returns the box of a shape without the full-height line, if any, at its left or right side.
func bodyOf(part shape) image.Rectangle {
	heights := make([]int, part.box.Dx())
	for x, y := range part.pixels() {
		if image.Pt(x, y).In(part.box) {
			heights[x-part.box.Min.X]++
		}
	}
	rest, thickest, full := part.box, 1+part.box.Dy()/8, part.box.Dy()-part.box.Dy()/14*2
	for n := 0; n < thickest && rest.Dx() > 0 && heights[rest.Dx()-1] >= full; n++ {
		rest.Max.X--
	}
	for n := 0; n < thickest && rest.Max.X == part.box.Max.X && heights[n] >= full && n+1 < len(heights); n++ {
		rest.Min.X++
	}
	if rest == part.box || part.box.Dy() < 9 {
		return part.box
	}
	var body image.Rectangle
	for _, r := range part.runs {
		body = body.Union(r.box().Intersect(rest))
	}
	if !body.Empty() && body.Dy() < 5 {
		return part.box // the flag of a 1
	}
	return body
}
