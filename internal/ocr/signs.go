package ocr

import (
	"image"
	"math"
	"slices"

	"deskbot/internal/raster"
)

// sign names a strip that is one of a calculator's plainest signs, or returns nothing. The recogniser is poor at these
// when no letters give them a scale.
func (s *strip) sign() string {
	if len(s.blobs) != 1 {
		return ""
	}
	parts, box := s.blobs[0].shapes, s.box
	flat := func(part shape) bool {
		return part.box.Dx() >= max(2*part.box.Dy(), box.Dx()-1, 3) && 4*part.area > 3*part.box.Dx()*part.box.Dy()
	}
	switch {
	case len(parts) == 2 && flat(parts[0]) && flat(parts[1]) && box.Dx() > box.Dy():
		return "="
	case len(parts) != 1:
		return ""
	case box.Dx() <= 4 && box.Dy() <= 4 && box.Dx() <= box.Dy()+1:
		return "."
	case flat(parts[0]) && box.Dx() <= 24:
		return "-"
	case box.Dy() >= 7 && isSlash(parts[0]):
		return "/"
	case box.Dy() >= 5 && isCross(parts[0]):
		return "+"
	}
	return bracket(parts[0])
}

// bracket names a thin, tall shape that bends evenly to one side, or returns nothing.
func bracket(part shape) string {
	box, runs := part.box, part.runs
	thick := func(r run) bool { return r.box().Dx() > 2+box.Dy()/12 }
	if len(runs) != box.Dy() || box.Dy() < max(10, 3*box.Dx()) || box.Dx() < 3 || slices.ContainsFunc(runs, thick) {
		return ""
	}
	top, middle, bottom := runs[0], runs[len(runs)/2], runs[len(runs)-1]
	switch {
	case min(top.left, bottom.left) > middle.left && min(top.right, bottom.right) > middle.right:
		return "("
	case max(top.left, bottom.left) < middle.left && max(top.right, bottom.right) < middle.right:
		return ")"
	}
	return ""
}

func isSlash(part shape) bool {
	box := part.box
	if len(part.runs) != box.Dy() || 4*box.Dx() < box.Dy() || box.Dx() < 3 {
		return false
	}
	top, bottom := part.runs[0], part.runs[len(part.runs)-1]
	return int(top.right) == box.Max.X && int(bottom.left) == box.Min.X && !slices.ContainsFunc(part.runs, func(r run) bool {
		along := float64(r.y-top.y) / float64(bottom.y-top.y)
		expected := (1-along)*float64(top.left+top.right) + along*float64(bottom.left+bottom.right)
		return r.box().Dx() > 2+box.Dy()/8 || math.Abs(float64(r.left+r.right)-expected) > 1.5
	}) && top.left >= bottom.right
}

// isCross reports whether a shape is two even strokes that meet in their middles, unlike those of 十.
func isCross(part shape) bool {
	box, thickest := part.box, 2+part.box.Dy()/8
	var arms image.Rectangle
	for _, r := range part.runs {
		switch stroke := r.box(); {
		case stroke.Dx() >= box.Dx()-1:
			arms = arms.Union(stroke)
		case stroke.Dx() > thickest || gapBetween(stroke, grow(image.Rectangle{raster.Centre(box), raster.Centre(box)}, 1, 0)) >= 0:
			return false
		}
	}
	above, below := arms.Min.Y-box.Min.Y, box.Max.Y-arms.Max.Y
	return !arms.Empty() && arms.Dy() <= thickest && raster.Near(above, below, box.Dy()/12) && raster.Near(box.Dx(), box.Dy(), 1)
}

// isSpeck reports whether a line is a lone dot, dash or cross that is not in the middle of a key or a cell. Such a
// cross closes a window or a tab.
func isSpeck(p *image.RGBA, line Line) bool {
	if line.Text != "." && line.Text != "-" && line.Text != "×" {
		return false
	}
	const farthest = 100
	room := func(x, step int) (pixels int) {
		at := image.Pt(x, line.Box.Min.Y)
		for ; at.In(p.Rect) && pixels < farthest; at.X += step {
			if colourAt(p, at.X, at.Y).distance(colourAt(p, x, at.Y)) > edgeContrast {
				return pixels
			}
			pixels++
		}
		return farthest
	}
	left, right := room(line.Box.Min.X-2, -1), room(line.Box.Max.X+1, 1)
	return min(left, right) < 6 || max(left, right) == farthest || !raster.Near(left, right, 3)
}
