package ocr

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// row is a guess at where one line of text lies.
type row struct {
	box  image.Rectangle // holds the text, with a little room
	core image.Rectangle // along its middle: every letter crosses these rows, though not every stroke
	// detected is false for marks that the detector passed over, as it often does a lone digit or sign. Most icons
	// are among them too, so more is asked of what they are read as.
	detected bool
	trusted  bool // it is all that a field holds, so none of it is an icon
}

// detectedRow undoes the shrinking that the detector was taught.
func detectedRow(core image.Rectangle) row {
	room := max(3, (3*core.Dx()*core.Dy()+2*(core.Dx()+core.Dy()))/(4*(core.Dx()+core.Dy())))
	return row{box: grow(core, room, room), core: core, detected: true}
}

// rowAround is the row of text whose ink has the given box.
func rowAround(ink image.Rectangle) row {
	return row{box: grow(ink, 2, 2), core: grow(ink, 0, -ink.Dy()/5), detected: true}
}

// strips returns all that may be text in the island, given the detector's cores.
func (land island) strips(cores []image.Rectangle) []*strip {
	var strips []*strip
	claimed := newBitmap(land.picture.Rect)
	take := func(r row) {
		for _, s := range land.cutRow(r) {
			if middle := raster.Centre(s.box); !claimed.has(middle.X, middle.Y) {
				strips = append(strips, s)
				if r.detected {
					claimed.paint(s.box, true)
				}
			}
		}
	}
	for _, r := range land.detectedRows(cores) {
		take(r)
		// A part of the row on another background, such as a selected item, is still unclaimed.
		for _, rest := range unclaimed(r, claimed) {
			take(rest)
		}
	}
	for _, ink := range land.strayMarks(claimed) {
		take(row{box: grow(ink, 2, 2), core: ink})
	}
	return strips
}

// detectedRows widens each core over the marks beside it, and joins those that then meet: the detector drops signs
// from the ends of lines, and breaks lines at spaces.
func (land island) detectedRows(cores []image.Rectangle) []row {
	var found, rows []row
	for _, core := range cores {
		found = append(found, land.unstack(detectedRow(core))...)
	}
	slices.SortFunc(found, func(a, b row) int { return byLeft(a.box, b.box) })
	for _, r := range found {
		r.box = widen(heighten(r, land.marks), land.marks)
		before := slices.IndexFunc(rows, func(other row) bool {
			low, high := min(r.core.Dy(), other.core.Dy()), max(r.core.Dy(), other.core.Dy())
			return gapBetween(r.box, other.box) <= 0 && 2*sharedRows(r.core, other.core) > low && high < 2*low
		})
		if before < 0 {
			rows = append(rows, r)
		} else {
			rows[before].box, rows[before].core = rows[before].box.Union(r.box), rows[before].core.Union(r.core)
		}
	}
	return rows
}

// unstack parts a row that is really several, as the detector finds a closely set list.
func (land island) unstack(r row) []row {
	box := r.box.Intersect(land.picture.Rect)
	if r.core.Dy() < 14 || 3*r.core.Dx() > 2*r.core.Dy() && 2*r.core.Dx() < 3*r.core.Dy() && land.textHeight() > 16 {
		return []row{r} // too low for that, or perhaps one large character
	}
	detail := func(x, y int) bool {
		return colourAt(land.picture, x, y).distance(colourAt(land.picture, max(x-1, box.Min.X), y)) > edgeContrast
	}
	var rows []row
	band := image.Rect(r.core.Min.X, box.Min.Y, r.core.Max.X, box.Min.Y)
	for y := box.Min.Y; y <= box.Max.Y; y++ {
		if y < box.Max.Y && share(image.Rect(band.Min.X, y, band.Max.X, y+1), detail) > 0 {
			band.Max.Y = y + 1
			continue
		}
		if band.Dy() >= 7 && sharedRows(band, r.core) > 2 {
			line := rowAround(band)
			line.box = image.Rect(box.Min.X, band.Min.Y-1, box.Max.X, band.Max.Y+1)
			rows = append(rows, line)
		}
		band.Min.Y, band.Max.Y = y+1, y+1
	}
	if len(rows) < 2 {
		return []row{r}
	}
	return rows
}

// heighten returns a row's box with room for the tall letters that cross its core.
func heighten(r row, marks []image.Rectangle) image.Rectangle {
	box, limit := r.box, grow(r.box, 0, 1+r.box.Dy()/8)
	for _, mark := range marks {
		lone := r.core.Dx() < 2*r.core.Dy() && mark.Dx() < mark.Dy() && mark.Dy() < 2*r.box.Dy() // its core says little
		if mark.Overlaps(r.core) && (lone || sharedRows(mark, limit) == mark.Dy() && mark.Dy() <= r.box.Dy()) {
			box.Min.Y, box.Max.Y = min(box.Min.Y, mark.Min.Y-1), max(box.Max.Y, mark.Max.Y+1)
		}
	}
	return box
}

// widen stretches a box over the marks, ordered from the left, that carry on its line.
func widen(box image.Rectangle, marks []image.Rectangle) image.Rectangle {
	absorb := func(_ int, mark image.Rectangle) bool {
		if sharedRows(mark, box) >= max(mark.Dy()-1, 1) && 3*gapBetween(mark, box) < 2*box.Dy() {
			box.Min.X, box.Max.X = min(box.Min.X, mark.Min.X-1), max(box.Max.X, mark.Max.X+1)
		}
		return true
	}
	slices.All(marks)(absorb)
	slices.Backward(marks)(absorb)
	return box
}

// unclaimed returns the stretches of a row's core, wide enough for a word, that no strip has taken.
func unclaimed(r row, claimed *bitmap) []row {
	var rest []row
	start, y := r.core.Min.X, raster.Centre(r.core).Y
	for x := start; x <= r.core.Max.X; x++ {
		if x < r.core.Max.X && !claimed.has(x, y) {
			continue
		}
		if x-start > 2*r.box.Dy() && x-start < r.core.Dx() {
			part := r
			part.core.Min.X, part.core.Max.X = start, x
			part.box.Min.X, part.box.Max.X = start+1, x-1
			if start == r.core.Min.X {
				part.box.Min.X = r.box.Min.X
			}
			if x == r.core.Max.X {
				part.box.Max.X = r.box.Max.X
			}
			rest = append(rest, part)
		}
		start = x + 1
	}
	return rest
}

// strayMarks returns groups of the unclaimed marks that stand on a plain background.
func (land island) strayMarks(claimed *bitmap) []image.Rectangle {
	var groups []image.Rectangle
	for _, mark := range land.marks {
		if middle := raster.Centre(mark); claimed.has(middle.X, middle.Y) || !land.standsClear(mark) {
			continue
		}
		// Marks come from the left, so only the latest groups can be near.
		for i := len(groups) - 1; i >= max(len(groups)-64, 0); i-- {
			if belongTogether(groups[i], mark) {
				mark, groups = mark.Union(groups[i]), slices.Delete(groups, i, i+1)
			}
		}
		groups = append(groups, mark)
	}
	return slices.DeleteFunc(groups, func(group image.Rectangle) bool {
		return max(group.Dx(), group.Dy()) < 4 && len(land.marks) > 1 || share(group, claimed.has) > 0
	})
}

// standsClear reports whether the pixels around a mark are nearly all of one colour, as they are not in a photograph.
func (land island) standsClear(mark image.Rectangle) bool {
	around := grow(mark, 2, 2).Intersect(land.picture.Rect)
	paper := colourAt(land.picture, around.Min.X, raster.Centre(around).Y)
	rim := func(x, y int) bool { return !image.Pt(x, y).In(mark) }
	plain := func(x, y int) bool { return rim(x, y) && colourAt(land.picture, x, y).distance(paper) < 12 }
	return share(around, plain) >= 0.7*share(around, rim)
}

// belongTogether reports whether two marks are strokes of one glyph or glyphs of one word. A key and its label are not.
func belongTogether(a, b image.Rectangle) bool {
	if a.Dx()*a.Dy() < b.Dx()*b.Dy() {
		a, b = b, a
	}
	switch {
	case b.In(grow(a, -3, -3)):
		return false
	case gapBetween(a, b) < 0:
		flat := min(a.Dy(), b.Dy()) <= max(3, a.Dx()/4)
		return flat && -sharedRows(a, b) <= min(a.Dx()*3/4, 14)+1 || sharedRows(a, b) > 0
	}
	return sharedRows(a, b) > 0 && 2*gapBetween(a, b) <= min(max(a.Dy(), b.Dy()), 3*min(a.Dy(), b.Dy())+6) &&
		max(a.Dy(), b.Dy()) <= max(24, 3*min(a.Dy(), b.Dy()))
}

// fieldStrips returns the text in a field, without the field's own frame.
func fieldStrips(picture *image.RGBA, field image.Rectangle) []*strip {
	around := view{crop(picture, grow(field, 3, 3)), picture.Rect}
	framed := false
	marks, _ := findMarks(around.picture, func(p *image.RGBA, edge shape) bool {
		// Only a frame runs out of the field's surroundings, or goes all round it in straight lines.
		encloses := 5*edge.box.Dx() >= 4*field.Dx() && 5*edge.box.Dy() >= 4*field.Dy() && edge.box.Dy() > 15
		frame := isPlainFrame(p, edge) || !edge.box.In(grow(field, 2, 2)) || encloses && 4*corners(p, edge) < edge.area
		framed = framed || frame
		return frame
	})
	var ink image.Rectangle
	for _, mark := range marks {
		if raster.Centre(mark).In(field) {
			ink = ink.Union(mark.Intersect(field))
		}
	}
	if ink.Empty() {
		return nil
	}
	r := rowAround(ink)
	r.trusted = !framed // within a frame there may be a button, too
	return around.cutRow(r)
}
