package outline

import (
	"image"
	"slices"
)

// listUnder finds the rows of a list that has headings but no lines: the lines of text below them, which must all keep
// to the headings' columns.
func (c *canvas) listUnder(faces []*face) (l lattice, ok bool) {
	headings := inRows(faces)[0]
	first := headings[0].box
	for _, f := range headings {
		if !f.inkIn(f.box).Empty() {
			l.columns = append(l.columns, span{f.box.Min.X, f.box.Max.X})
		}
	}
	if len(l.columns) < 2 {
		return l, false
	}
	l.rows, l.headed = []span{{first.Min.Y, first.Max.Y}}, true
	body := image.Rect(l.columns[0].from+1, first.Max.Y+c.px(2), l.columns[len(l.columns)-1].to-1, c.Rect.Max.Y).Intersect(c.Rect)
	if body.Dx() < c.px(36) {
		return l, false
	}
	bar := body // where a scroll bar may lie over the rows
	bar.Min.X, body.Max.X = body.Max.X-c.px(12), body.Max.X-c.px(12)
	lines := c.listLines(body, l.columns)
	for i, line := range lines {
		pad := c.px(3)
		if i > 0 {
			pad = min(pad, (line.from-lines[i-1].to)/2)
		}
		if i+1 < len(lines) {
			pad = min(pad, (lines[i+1].from-line.to)/2)
		}
		l.rows = append(l.rows, span{max(line.from-pad, body.Min.Y), min(line.to+pad, body.Max.Y)})
	}
	if len(lines) == 0 || slices.ContainsFunc(lines, func(line span) bool { return line.length() > c.px(28) }) {
		return l, false
	}
	// Text under a row of tabs or buttons is no list unless it uses their columns.
	filled, whole := 0, 1
	if len(lines) >= 4 { // the first may be cut
		whole = 2
	}
	for x := range l.columns {
		if f := c.plainFace(l.cell(x, whole)); f.inkIn(f.box).Dy() >= 6 {
			filled++
		}
	}
	if filled < 2 || lines[0].from-body.Min.Y > c.px(10*whole) {
		return l, false
	}
	bar.Max.Y = l.box().Max.Y
	c.wipeUprights(bar, body)
	return l, true
}

// wipeUprights removes the strokes in a strip of a list's body that are taller than any character.
func (c *canvas) wipeUprights(strip, body image.Rectangle) {
	grounds := make([]colour, strip.Dy())
	for i := range grounds {
		grounds[i] = c.commonest(image.Rect(body.Min.X, strip.Min.Y+i, body.Max.X, strip.Min.Y+i+1))
	}
	for x := strip.Min.X; x < strip.Max.X; x++ {
		for i, top := 0, 0; i <= len(grounds); i++ {
			if i < len(grounds) && c.at(x, strip.Min.Y+i).distance(grounds[i]) > sameShade {
				continue
			}
			for at := top; at < i && i-top > c.px(28); at++ {
				c.paint(image.Rect(x, strip.Min.Y+at, x+1, strip.Min.Y+at+1), grounds[at])
			}
			top = i + 1
		}
	}
}

// listLines goes down a list's body to its border. Each row of pixels has its own ground, for the sake of stripes and
// of the selection. It returns nothing if text runs from one column into the next.
func (c *canvas) listLines(body image.Rectangle, columns []span) []span {
	paper := c.commonest(image.Rect(body.Min.X, body.Min.Y, body.Max.X, body.Min.Y+c.px(60)))
	if paper.brightness() < 240 && !paper.dark() && !paper.vivid() {
		return nil
	}
	var lines []span
	for y := body.Min.Y; y < body.Max.Y; y++ {
		row := c.plainFace(image.Rect(body.Min.X, y, body.Max.X, y+1))
		ink := row.inkCount(row.box)
		if ink == 0 && row.fill.distance(paper) >= inkContrast/2 && !row.fill.vivid() && !paper.vivid() && len(lines) > 0 {
			break
		}
		if focusRing := 5*ink > 2*body.Dx() && row.dotted(row.box.Min, image.Pt(1, 0), body.Dx()); ink == 0 || focusRing {
			continue
		}
		if slices.ContainsFunc(columns[1:], func(column span) bool {
			return row.inked(column.from-1, y)
		}) {
			return nil
		}
		if last := len(lines) - 1; last >= 0 && (lines[last].to == y || y-lines[last].from < c.px(11)) {
			lines[last].to = y + 1
		} else {
			lines = append(lines, span{y, y + 1})
		}
	}
	return slices.DeleteFunc(lines, func(line span) bool { return line.length() < 6 })
}
