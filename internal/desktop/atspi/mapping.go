package atspi

import (
	"image"
	"math"
)

const (
	minScale, maxScale = 0.5, 4

	// How far a program's box may be from the real one, in the program's pixels.
	rounding = 2
	padding  = 8  // around the items of a menu
	shadow   = 64 // around a window that draws its own frame
)

// mapping takes a program's coordinates to the desktop's. GTK, Qt and Chromium count scaled pixels, and GTK 4 from
// its own corner.
type mapping struct {
	scale  float64
	offset image.Point
}

// physical is the mapping of a program that counts the desktop's own pixels.
var physical = mapping{scale: 1}

func times(p image.Point, factor float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*factor)), int(math.Round(float64(p.Y)*factor)))
}

func (m mapping) apply(r image.Rectangle) image.Rectangle {
	if r.Empty() {
		return r
	}
	return image.Rectangle{Min: times(r.Min, m.scale), Max: times(r.Max, m.scale)}.Add(m.offset)
}

func (m mapping) undo(p image.Point) image.Point { return times(p.Sub(m.offset), 1/m.scale) }

// length gives a length of the program's in the desktop's pixels.
func (m mapping) length(n int) int { return int(math.Ceil(float64(n) * m.scale)) }

// takes reports whether m puts every edge of a reported box within slack of the actual one's.
func (m mapping) takes(reported, actual image.Rectangle, slack int) bool {
	if reported.Empty() || !(m.scale >= minScale && m.scale <= maxScale) {
		return false
	}
	box, margin := m.apply(reported), -m.length(slack)
	return box.In(actual.Inset(margin)) && actual.In(box.Inset(margin))
}

// scaled finds the mapping of a program that counts from the desktop's corner. It compares the boxes' middles, which
// an even margin does not move.
func scaled(reported, actual image.Rectangle, slack int) (mapping, bool) {
	from, to := reported.Min.Add(reported.Max), actual.Min.Add(actual.Max)
	ratio := float64(to.X+to.Y) / float64(from.X+from.Y)
	for _, scale := range []float64{math.Round(ratio), ratio} { // rounding alone must not make a fraction
		if m := (mapping{scale: scale}); m.takes(reported, actual, slack) {
			return m, true
		}
	}
	return mapping{}, false
}

// cornered finds the mapping of a program that counts from its window's corner, at a whole scale. That corner is inside
// any border which the program draws around the window.
func cornered(reported, actual image.Rectangle) (mapping, bool) {
	m := mapping{math.Round(float64(actual.Dx()) / float64(reported.Dx())), actual.Min}
	if border := (actual.Dx() - m.length(reported.Dx())) / 2; border > 0 && border <= m.length(padding) {
		actual = actual.Inset(border)
		m.offset = actual.Min
	}
	return m, reported.Min == image.Point{} && m.takes(reported, actual, rounding)
}

// shadowed finds the mapping of a program whose box includes a shadow, which is as wide on the left as on the right.
// That leaves too little to measure a scale by, so only the usual ones are tried.
func shadowed(reported, actual image.Rectangle) (mapping, bool) {
	for m := physical; m.scale <= maxScale; m.scale += 0.25 {
		box, slack := m.apply(reported), m.length(rounding)
		lean := box.Min.X + box.Max.X - actual.Min.X - actual.Max.X
		if m.takes(reported, actual, shadow) && actual.In(box.Inset(-slack)) && max(lean, -lean) <= slack {
			return m, true
		}
	}
	return mapping{}, false
}

// ofPage finds the mapping of a web page that shows in a view of a window mapped by m. Chromium counts physical pixels
// in its pages and scaled ones around them; other browsers count the same in both.
func (m mapping) ofPage(reported, view image.Rectangle) (best mapping, ok bool) {
	least := 0.0
	for _, candidate := range []mapping{m, physical} {
		box := candidate.apply(reported)
		if score := likeness(box, view); score > least && box.In(view.Inset(-m.length(rounding))) {
			least, best, ok = score, candidate, true
		}
	}
	return best, ok
}

// likeness is the share of two rectangles' joint area that is in both.
func likeness(a, b image.Rectangle) float64 {
	area := func(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }
	both := area(a.Intersect(b))
	return both / max(area(a)+area(b)-both, 1)
}
