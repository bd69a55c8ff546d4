package outline

import (
	"image"

	"deskbot/internal/raster"
)

// inked reports whether a pixel within the face's outline stands out from it.
func (f *face) inked(x, y int) bool {
	if y < f.box.Min.Y || y >= f.box.Max.Y {
		return false
	}
	span := f.spans[y-f.box.Min.Y]
	if x < span.from || x >= span.to {
		return false
	}
	return f.isInk(f.Pix[f.PixOffset(x, y):])
}

func (f *face) isInk(pixel []uint8) bool {
	here := colourOf(pixel)
	return here != f.fill && here.distance(f.fill) >= inkContrast
}

// inkIn returns the box around the ink within a part of the face.
func (f *face) inkIn(part image.Rectangle) image.Rectangle {
	var ink image.Rectangle
	for y := max(part.Min.Y, f.box.Min.Y); y < min(part.Max.Y, f.box.Max.Y); y++ {
		span := f.spans[y-f.box.Min.Y]
		left, right := max(part.Min.X, span.from), min(part.Max.X, span.to)
		if left >= right {
			continue
		}
		row := f.Pix[f.PixOffset(left, y):f.PixOffset(right, y)]
		for ; len(row) >= 4 && (colourOf(row) == f.fill || !f.isInk(row)); row = row[4:] {
			left++
		}
		for ; len(row) >= 4 && (colourOf(row[len(row)-4:]) == f.fill || !f.isInk(row[len(row)-4:])); row = row[:len(row)-4] {
			right--
		}
		ink = ink.Union(image.Rect(left, y, right, y+1))
	}
	return ink
}

// inkCount counts the inked pixels of a part.
func (f *face) inkCount(part image.Rectangle) (count int) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if f.inked(x, y) {
				count++
			}
		}
	}
	return count
}

// strongestInk returns the colour in a part that differs most from the face.
func (f *face) strongestInk(part image.Rectangle) colour {
	strongest := f.fill
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if f.inked(x, y) && f.at(x, y).distance(f.fill) > strongest.distance(f.fill) {
				strongest = f.at(x, y)
			}
		}
	}
	return strongest
}

// glyphs cuts a part's ink at its blank columns.
func (f *face) glyphs(part image.Rectangle) []image.Rectangle {
	var glyphs []image.Rectangle
	for x := part.Min.X; x < part.Max.X; x++ {
		column := f.inkIn(image.Rect(x, part.Min.Y, x+1, part.Max.Y))
		if last := len(glyphs) - 1; last >= 0 && glyphs[last].Max.X == x {
			glyphs[last] = glyphs[last].Union(column)
		} else if !column.Empty() {
			glyphs = append(glyphs, column)
		}
	}
	return glyphs
}

// lines cuts a part's ink at its blank rows, but not at those within a character such as i or 三.
func (f *face) lines(part image.Rectangle) []image.Rectangle {
	var lines []image.Rectangle
	for y := part.Min.Y; y < part.Max.Y; y++ {
		row := f.inkIn(image.Rect(part.Min.X, y, part.Max.X, y+1))
		if row.Empty() {
			continue
		}
		if last := len(lines) - 1; last >= 0 && (lines[last].Max.Y == y || y-lines[last].Min.Y < f.px(11)) {
			lines[last] = lines[last].Union(row)
		} else {
			lines = append(lines, row)
		}
	}
	// A stroke that is left over at the foot of a line belongs to it.
	for i := len(lines) - 1; i > 0; i-- {
		if lines[i].Dy() <= f.px(3) && lines[i].Min.Y-lines[i-1].Max.Y <= f.px(6) {
			lines[i-1] = lines[i-1].Union(lines[i])
			lines = append(lines[:i], lines[i+1:]...)
		}
	}
	return lines
}

// describe returns the control whose text is the ink in a part of the face.
func (f *face) describe(kind Kind, part image.Rectangle) Control {
	control := Control{Kind: kind, Box: f.box}
	if ink := f.inkIn(part); !ink.Empty() {
		control.Text = ink.Inset(-f.px(4)).Intersect(part)
		// The branches of a tree view join all its lines into one mass of ink.
		control.Wrapped = len(f.lines(ink)) > 1 || ink.Dy() > f.px(64)
	}
	return control
}

// centred reports whether ink has like margins, and some, on both sides.
func (f *face) centred(ink image.Rectangle) bool {
	left, right := ink.Min.X-f.box.Min.X, f.box.Max.X-ink.Max.X
	above, below := ink.Min.Y-f.box.Min.Y, f.box.Max.Y-ink.Max.Y
	return !ink.Empty() && min(left, right) >= 2 && raster.Near(left, right, f.px(4)+min(left, right)/5) &&
		raster.Near(above, below, f.px(6))
}

// arrow reports whether a glyph is the triangle or chevron that opens a list.
func (f *face) arrow(glyph image.Rectangle) bool {
	if glyph.Dy() < 3 || glyph.Dx() > f.px(16) || 10*glyph.Dx() < 14*glyph.Dy() || glyph.Dx() > 3*glyph.Dy() {
		return false
	}
	var widths []int
	for y := glyph.Min.Y; y < glyph.Max.Y; y++ {
		row := f.inkIn(image.Rect(glyph.Min.X, y, glyph.Max.X, y+1))
		if row.Empty() || !raster.Near(row.Min.X-glyph.Min.X, glyph.Max.X-row.Max.X, 1) {
			return false
		}
		widths = append(widths, row.Dx())
	}
	return 2*widths[len(widths)-1] <= glyph.Dx() && 4*widths[0] >= 3*glyph.Dx()
}

// masked reports whether a line is the dots or stars that stand for a password.
func (f *face) masked(line image.Rectangle) bool {
	glyphs := f.glyphs(line)
	dots, stars := true, line.Dy() >= 4 && line.Max.Y <= raster.Centre(f.box).Y+f.px(2) && 2*line.Dy() <= f.box.Dy()
	for _, g := range glyphs {
		if !raster.Near(g.Min.Y, line.Min.Y, 1) || !raster.Near(g.Max.Y, line.Max.Y, 1) || g.Dx() < line.Dy()-2 {
			return false
		}
		// Neighbours may touch, so the first square of each glyph stands for it.
		square := image.Rect(g.Min.X, g.Min.Y, min(g.Max.X, g.Min.X+g.Dy()), g.Max.Y)
		heart := square.Inset(square.Dy() / 3)
		dots = dots && square.Dy() >= 4 && 10*f.inkCount(square) >= 7*raster.Area(square) && f.solid(heart)
		stars = stars && f.inked(raster.Centre(square).X, raster.Centre(square).Y)
	}
	return dots || stars && line.Dy() <= f.px(8)
}

// solid reports whether a part is all ink of about one colour.
func (f *face) solid(part image.Rectangle) bool {
	first := f.at(part.Min.X, part.Min.Y)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if !f.inked(x, y) || f.at(x, y).distance(first) > inkContrast {
				return false
			}
		}
	}
	return true
}
