package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// tabs finds rows of tabs, and returns the faces that are left. The chosen tab is open toward its page, so it is a bump
// on the page's region; the others are faces in a line with it.
func (c *canvas) tabs(regions []*shape, faces []*face) (tabs []Control, rest []*face) {
	for _, page := range regions {
		chosen := c.bump(page)
		if chosen == nil {
			continue
		}
		row := []*face{chosen}
		for {
			i := slices.IndexFunc(faces, func(f *face) bool { return c.nextTab(row, f) })
			if i < 0 {
				break
			}
			row = append(row, faces[i])
		}
		chosen.wipeFocusRing()
		if len(row) == 1 || chosen.inkIn(chosen.box).Empty() {
			continue
		}
		for _, f := range row {
			tab := f.describe(Tab, f.box)
			tab.On = f == chosen
			tabs = append(tabs, tab)
		}
		faces = slices.DeleteFunc(faces, func(f *face) bool {
			return f.box == page.box || slices.ContainsFunc(row, func(tab *face) bool { return raster.Centre(f.box).In(tab.box) })
		})
	}
	return tabs, faces
}

// bump returns the part of a region that stands up from the rest like a tab, or nil.
func (c *canvas) bump(page *shape) *face {
	if page.box.Dx() < c.px(60) || len(page.spans) < c.px(24) {
		return nil
	}
	height := slices.IndexFunc(page.spans, func(s span) bool { return 20*s.length() >= 19*page.box.Dx() })
	if height < c.px(13) || height > c.px(44) {
		return nil
	}
	waist := page.spans[height/2]
	hollow := 2*slices.Max(page.inRow[height/4:3*height/4]) < waist.length() // a border has the same outline
	if hollow || waist.length() < c.px(20) || 4*waist.length() > 3*page.box.Dx() {
		return nil
	}
	for height > 1 && !raster.Near(page.spans[height-1].length(), waist.length(), c.px(4)) {
		height--
	}
	box := image.Rect(waist.from, page.box.Min.Y, waist.to, page.box.Min.Y+height)
	spans := slices.Clone(page.spans[:height])
	for i, s := range spans {
		spans[i] = span{max(s.from, waist.from), min(s.to, waist.to)}
	}
	return &face{canvas: c, shape: shape{box: box, spans: spans, fill: c.commonest(box)}}
}

// nextTab reports whether f has a caption and continues a row of tabs at either end.
func (c *canvas) nextTab(row []*face, f *face) bool {
	chosen := row[0].box
	if !raster.Near(f.box.Max.Y, chosen.Max.Y, c.px(4)) || !raster.Near(f.box.Min.Y, chosen.Min.Y, c.px(5)) ||
		slices.ContainsFunc(row, func(tab *face) bool { return tab.box.Overlaps(f.box) }) {
		return false
	}
	if f.box.Min.Y == chosen.Min.Y && f.fill == row[0].fill {
		return false // nothing marks the chosen one, so these are cells
	}
	return slices.ContainsFunc(row, func(tab *face) bool {
		gap := max(f.box.Min.X-tab.box.Max.X, tab.box.Min.X-f.box.Max.X)
		return gap >= 0 && gap <= c.px(6)
	}) && f.inkIn(f.box).Dy() >= 6
}
