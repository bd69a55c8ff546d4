package ocr

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// eraseLines takes out frames, grid lines, underlines and the dots of a focus rectangle, which may touch the text.
func (s *sheet) eraseLines() {
	area := s.inked.rect
	s.erased = newBitmap(area)
	for r := range s.inked.runs() {
		line := r.box()
		// Text lies within the row, so what leaves its surroundings is a line, unless the picture ends there.
		leaves := line.Min.X == area.Min.X && area.Min.X > s.whole.Min.X ||
			line.Max.X == area.Max.X && area.Max.X < s.whole.Max.X
		if line.Dx() > 2*s.box.Dy()+8 || line.Dx() == area.Dx() && area.Dx() > 8 || leaves && line.Dx() > 3 {
			s.erased.paint(line, true)
		}
	}
	var uprights []image.Rectangle
	for x := area.Min.X; x < area.Max.X; x++ {
		if line, ok := s.upright(x); ok {
			uprights, s.walls = append(uprights, line), append(s.walls, x)
		}
	}
	for _, line := range uprights {
		s.erased.paint(line, true)
	}
	s.inked.remove(s.erased)
	for _, dot := range s.dots() {
		s.inked.paint(image.Rectangle{dot, dot.Add(image.Pt(1, 1))}, false)
	}
}

// upright returns the line that crosses the row in column x, however faint, if there is one.
func (s *sheet) upright(x int) (line image.Rectangle, ok bool) {
	area, middle := s.inked.rect, raster.Centre(s.core).Y
	own, inked := colourAt(s.picture, x, middle), s.inked.has(x, middle)
	if own.distance(s.paper) <= 8 {
		return line, false
	}
	continues := func(y int) bool {
		return inked && s.inked.has(x, y) ||
			image.Pt(x, y).In(area) && 2*colourAt(s.picture, x, y).distance(own) < own.distance(s.paper)
	}
	line = image.Rect(x, middle, x+1, middle+1)
	for continues(line.Min.Y - 1) {
		line.Min.Y--
	}
	for continues(line.Max.Y) {
		line.Max.Y++
	}
	differsFromLeft := func(x, y int) bool {
		return colourAt(s.picture, x, y).distance(colourAt(s.picture, max(x-1, area.Min.X), y)) > 8
	}
	if !inked && share(line, differsFromLeft) < 0.8 {
		return line, false // within a patch of slightly different paper
	}
	leavesAbove := s.isCutOff(image.Rect(x, line.Min.Y, x+1, middle))
	leavesBelow := s.isCutOff(image.Rect(x, middle, x+1, line.Max.Y))
	if leavesAbove && line.Max.Y > s.core.Max.Y || leavesBelow && line.Min.Y < s.core.Min.Y {
		return line, true
	}
	// The side of a frame ends at the frame's other lines, or close to them if its corners are round.
	meets := func(y int) bool { return share(image.Rect(x-3, y-2, x+4, y+3), s.erased.has) > 0 }
	return line, (line.Min.Y == area.Min.Y || meets(line.Min.Y)) && (line.Max.Y == area.Max.Y || meets(line.Max.Y-1)) &&
		line.Dy() >= max(min(s.box.Dy()-2, s.core.Dy()+8), 13)
}

// isDebris reports whether a shape is what is left of a frame whose lines were erased.
func (s *sheet) isDebris(part shape) bool {
	if part.box.Dy() > 2 && part.area > 5 && sharedRows(part.box, s.core) > 1 {
		return false
	}
	return slices.ContainsFunc(part.runs, func(r run) bool { return share(grow(r.box(), 1, 1), s.erased.has) > 0 })
}

// dots returns the pixels of dotted lines: lone ones, two apart, four or more in a row.
func (s *sheet) dots() []image.Point {
	lone := map[image.Point]bool{}
	for _, part := range s.inked.shapes() {
		if part.area <= 2 {
			for x, y := range part.pixels() {
				lone[image.Pt(x, y)] = true
			}
		}
	}
	var dots []image.Point
	for dot := range lone {
		for _, step := range []image.Point{{X: 2}, {Y: 2}} {
			chain := []image.Point{dot, dot.Add(step), dot.Add(step.Mul(2)), dot.Add(step.Mul(3))}
			if lone[chain[1]] && lone[chain[2]] && lone[chain[3]] {
				dots = append(dots, chain...)
			}
		}
	}
	return dots
}
