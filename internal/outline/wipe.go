package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// wipeFocusRing removes the dotted rectangle around the text of a control that has the keyboard.
func (f *face) wipeFocusRing() {
	ring := f.inkIn(f.box)
	across, down := image.Pt(1, 0), image.Pt(0, 1)
	if ring.Dy() < f.px(12) || ring.Dx() < f.px(12) || !f.dotted(ring.Min, across, ring.Dx()) ||
		!f.dotted(ring.Min, down, ring.Dy()) || !f.dotted(image.Pt(ring.Max.X-1, ring.Min.Y), down, ring.Dy()) {
		return
	}
	inside := ring.Inset(int(f.scale))
	f.paint(image.Rect(ring.Min.X, ring.Min.Y, ring.Max.X, inside.Min.Y), f.fill)
	f.paint(image.Rect(ring.Min.X, inside.Max.Y, ring.Max.X, ring.Max.Y), f.fill)
	f.paint(image.Rect(ring.Min.X, ring.Min.Y, inside.Min.X, ring.Max.Y), f.fill)
	f.paint(image.Rect(inside.Max.X, ring.Min.Y, ring.Max.X, ring.Max.Y), f.fill)
}

// dotted reports whether ink comes and goes all along a line.
func (f *face) dotted(from, step image.Point, length int) bool {
	changes := 0
	for p := from; p != from.Add(step.Mul(length-1)); p = p.Add(step) {
		if f.inked(p.X, p.Y) != f.inked(p.X+step.X, p.Y+step.Y) {
			changes++
		}
	}
	return 3*int(f.scale)*changes >= 2*length
}

// highlight finds a selection so tight that its text cuts it into pieces: a line that is mostly one colour, and not
// that of a pen.
func (f *face) highlight(line image.Rectangle) (selection *face, ok bool) {
	selection = f.plainFace(line)
	tone := selection.fill.brightness()
	return selection, line.Dy() >= f.px(11) && selection.fill.distance(f.fill) >= inkContrast &&
		(selection.fill.vivid() || tone > 60 && tone < 225) && 5*selection.countNear(selection.fill) > 2*raster.Area(line)
}

// wipeSelection redraws selected text in the face's own colours.
func (f *face) wipeSelection(selection *face) {
	ink, pen := selection.strongestInk(selection.box), colour(0)
	if f.fill.dark() {
		pen = 0xffffff
	}
	whole := max(abs(ink.brightness()-selection.fill.brightness()), inkContrast)
	for y := selection.box.Min.Y; y < selection.box.Max.Y; y++ {
		own := &f.spans[y-f.box.Min.Y]
		*own = span{min(own.from, selection.box.Min.X), max(own.to, selection.box.Max.X)}
		for x := selection.box.Min.X; x < selection.box.Max.X; x++ {
			f.set(x, y, f.fill.toward(pen, min(whole, abs(f.at(x, y).brightness()-selection.fill.brightness())), whole))
		}
	}
}

// wipeCaret removes the text cursor from a line: a plain bar that is taller than the letters.
func (f *face) wipeCaret(line image.Rectangle) {
	if line.Empty() || line.Dy() < f.px(13) && 10*line.Dy() < 7*f.box.Dy() {
		return
	}
	var bar image.Rectangle
	for x := line.Min.X; x < line.Max.X; x++ {
		if column := image.Rect(x, line.Min.Y, x+1, line.Max.Y); f.inkCount(column) == line.Dy() && f.sharp(column) {
			bar = bar.Union(column)
		}
	}
	if bar.Empty() || bar.Dx() > f.px(2) {
		return
	}
	before := f.inkIn(image.Rect(line.Min.X, line.Min.Y, bar.Min.X, line.Max.Y))
	after := f.inkIn(image.Rect(bar.Max.X, line.Min.Y, line.Max.X, line.Max.Y))
	text := before.Union(after)
	// The stem of 中 is as tall and as plain, but other strokes cross it; that of 引 is hardly taller than the rest.
	if !text.Empty() && (bar.Dy()-text.Dy() < 2 || f.crossed(bar) && bar.Dy()-text.Dy() < f.px(3)+1 ||
		f.crossed(bar) && text.Dx() < 2*bar.Dy()) {
		return
	}
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		f.paint(image.Rect(bar.Min.X, y, bar.Max.X, y+1), f.behind(bar, y))
	}
}

// sharp reports whether a column's ends are those of a drawn line, where a letter's stem would fade.
func (f *face) sharp(column image.Rectangle) bool {
	return f.at(column.Min.X, column.Min.Y).distance(f.at(column.Min.X, column.Max.Y-1)) <= 2*sameShade
}

func (f *face) crossed(bar image.Rectangle) bool {
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		if f.inked(bar.Min.X-1, y) && f.inked(bar.Max.X, y) {
			return true
		}
	}
	return false
}

// behind guesses what a caret hides in one row: the fainter of its neighbours.
func (f *face) behind(bar image.Rectangle, y int) colour {
	if !f.inked(bar.Min.X-1, y) || !f.inked(bar.Max.X, y) {
		return f.fill
	}
	sides := []colour{f.at(bar.Min.X-1, y), f.at(bar.Max.X, y)}
	return slices.MinFunc(sides, func(a, b colour) int { return a.distance(f.fill) - b.distance(f.fill) })
}

// wipeFrames removes the borders of controls and groups, whose ends read as dashes and brackets beside a label. They
// are long rules, and the large regions that keep to the edge of their box.
func (c *canvas) wipeFrames(m *segmentation) {
	frame := make([]bool, len(m.boxes))
	for number, box := range m.boxes {
		frame[number] = box.Dx() >= c.px(40) && (box.Dy() >= c.px(14) || box.Dy() <= c.px(2))
	}
	m.eachRun(func(number int32, run image.Rectangle) {
		frame[number] = frame[number] && !run.Overlaps(m.boxes[number].Inset(c.px(4)))
	})
	grounds := map[int32]colour{}
	for number, is := range frame {
		if is {
			grounds[int32(number)] = c.groundAround(m.boxes[number].Inset(-c.px(3)))
		}
	}
	m.eachRun(func(number int32, run image.Rectangle) {
		if frame[number] {
			c.paint(run, grounds[number])
		}
	})
}

// wipeBlockCursors removes a terminal's cursor: an upright block, filled or hollow, with nothing after it.
func (c *canvas) wipeBlockCursors(blobs []*shape, controls []Control) {
	for _, b := range blobs {
		box := b.box
		if b.hull() != raster.Area(box) || 3*box.Dx() > 2*box.Dy() || 3*box.Dx() < box.Dy() || box.Dy() < 11 {
			continue
		}
		after := c.plainFace(image.Rect(box.Max.X, box.Min.Y, box.Max.X+3*box.Dx(), box.Max.Y))
		inside := c.plainFace(box.Inset(1))
		if after.inkCount(after.box) == 0 && inside.inkCount(inside.box) == 0 && c.evenRim(b) &&
			!slices.ContainsFunc(controls, func(control Control) bool { return box.Overlaps(control.Box) }) {
			c.paint(box, c.at(box.Max.X, box.Min.Y))
		}
	}
}

// evenRim reports whether a blob's first and last pixel in each row have one colour.
func (c *canvas) evenRim(b *shape) bool {
	rim := c.at(b.spans[0].from, b.box.Min.Y)
	for i, span := range b.spans {
		if y := b.box.Min.Y + i; c.at(span.from, y).distance(rim) > sameShade || c.at(span.to-1, y).distance(rim) > sameShade {
			return false
		}
	}
	return true
}
