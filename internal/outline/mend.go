package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// rejoin mends the fields that a caret cuts in two. Unlike a grid's line, it ends at the border.
func (c *canvas) rejoin(faces []*face) []*face {
	for i := 1; i < len(faces); i++ {
		left, right := faces[i-1], faces[i]
		gap := image.Rect(left.box.Max.X, left.box.Min.Y, right.box.Min.X, left.box.Max.Y)
		if right.box.Min.Y != gap.Min.Y || right.box.Max.Y != gap.Max.Y || gap.Min.X != left.box.Max.X ||
			gap.Dx() > c.px(2) || left.fill != right.fill {
			continue
		}
		bar := c.at(gap.Min.X, gap.Min.Y)
		if bar.distance(left.fill) < 200 || bar.distance(c.at(gap.Min.X, gap.Min.Y-1)) < inkContrast ||
			bar.distance(c.at(gap.Min.X, gap.Max.Y)) < inkContrast {
			continue
		}
		for y := range left.spans {
			left.spans[y].to = right.spans[y].to
		}
		left.box = left.box.Union(right.box)
		faces = slices.Delete(faces, i, i+1)
	}
	return faces
}

// restack mends the lists that their chosen item cuts in two: paper and a band of the same width, with no line between.
func (c *canvas) restack(faces []*face) []*face {
	for _, band := range slices.Clone(faces) {
		if band.box.Dy() < c.px(12) || band.box.Dy() > c.px(36) || band.fill.brightness() >= 245 {
			continue
		}
		var parts []*face
		for _, f := range faces {
			if f.fill.brightness() >= 245 && (f.box.Max.Y == band.box.Min.Y || f.box.Min.Y == band.box.Max.Y) &&
				raster.Near(f.box.Min.X, band.box.Min.X, c.px(2)) && raster.Near(f.box.Max.X, band.box.Max.X, c.px(2)) {
				parts = append(parts, f)
			}
		}
		if len(parts) == 0 || band.inkIn(band.box).Empty() {
			continue
		}
		list := c.plainFace(band.box.Union(parts[0].box).Union(parts[len(parts)-1].box))
		list.fill, list.band = parts[0].fill, band.box
		if list.paper(list.border()) {
			faces = append(slices.DeleteFunc(faces, func(f *face) bool { return f == band || slices.Contains(parts, f) }), list)
		}
	}
	return faces
}

// widen mends the fields whose start a selection fills from top to bottom.
func (c *canvas) widen(faces []*face) []*face {
	for _, f := range faces {
		// A selection may have a bevel of its own.
		top, bottom, left := f.box.Min.Y+1, f.box.Max.Y-2, f.box.Min.X-1
		highlight := c.at(left-1, top)
		if f.box.Dy() > c.px(36) || f.fill.vivid() || !highlight.vivid() || c.at(left-1, top-2) == highlight {
			continue
		}
		for left > c.Rect.Min.X && (c.at(left-1, top) == highlight || c.at(left-1, bottom) == highlight) {
			left--
		}
		if f.box.Min.X-left >= c.px(6) {
			f.box.Min.X = left
			for y := range f.spans {
				f.spans[y].from = left
			}
		}
	}
	return faces
}
