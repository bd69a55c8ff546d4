package ocr

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/raster"
)

// look is what a blob resembles, judged with the blobs close beside it.
type look int

const (
	likeText look = iota
	likeIcon      // squarish and set apart, as an icon is, but so is a lone character
	likeBox       // that, and outlined all round, as a check box or a radio button is
)

// withoutIcons removes icons and records their x, so that words are not joined across them. It also notes what
// each remaining blob resembles.
func (s *sheet) withoutIcons(blobs []blob) []blob {
	height := boxOf(blobs).Dy()
	groups := splitBlobs(blobs, func(left, right blob) bool {
		return gapBetween(left.box, right.box) >= max(3, (height+2)/5)
	})
	var kept []blob
	for i, group := range groups {
		// A terminal's block cursor follows the text without a gap.
		if last := len(group) - 1; last > 0 && s.isBlock(group[last].box) {
			group = group[:last]
		}
		box := boxOf(group)
		if s.isBlock(box) || s.isArrow(box) || s.isBullet(box) || s.isPainted(box, len(groups) > 1) || s.isColourful(box) {
			s.walls = append(s.walls, raster.Centre(box).X)
			continue
		}
		appearance := likeText
		if s.isOutlined(box) && standsApart(groups, i, height) {
			appearance = likeBox
		} else if isSquarish(box) {
			appearance = likeIcon
		}
		for _, b := range group {
			b.look = appearance
			kept = append(kept, b)
		}
	}
	return kept
}

func isSquarish(box image.Rectangle) bool {
	return box.Dy() >= 8 && 2*box.Dx() <= 3*box.Dy() && 3*box.Dx() >= 2*box.Dy()
}

// standsApart is false of an o or a 口, which is lower than its neighbours and close to them.
func standsApart(groups [][]blob, index, rowHeight int) bool {
	box := boxOf(groups[index])
	tooClose := func(other int) bool {
		if other < 0 || other == len(groups) {
			return false
		}
		gap := gapBetween(box, boxOf(groups[other]))
		return 5*gap <= 2*box.Dy() && (gap < 4 || box.Dy() < rowHeight)
	}
	return !tooClose(index-1) && !tooClose(index+1)
}

// isBlock reports whether a box is a terminal's cursor, filled or hollow, or a patch of colour.
func (s *sheet) isBlock(box image.Rectangle) bool {
	if box.Dx() < 5 || box.Dy() < 9 || 2*box.Dx() > 3*box.Dy() {
		return false
	}
	depth := s.depth.GrayAt(box.Min.X, raster.Centre(box).Y).Y
	even := func(x, y int) bool { return s.inked.has(x, y) && s.depth.GrayAt(x, y).Y == depth }
	hollow := func(x, y int) bool { return s.inked.has(x, y) != image.Pt(x, y).In(grow(box, -1, -1)) }
	return share(box, even) > 0.9 || box.Dy() > 11 && share(box, hollow) == 1
}

// isBullet reports whether a box holds a round spot at mid-height, as of a radio button or a password.
func (s *sheet) isBullet(box image.Rectangle) bool {
	return box.Dy() >= 5 && raster.Near(box.Dx(), box.Dy(), 1) && raster.Near(raster.Centre(box).Y, raster.Centre(s.core).Y, 2) &&
		share(box, s.inked.has) > 0.7 && share(box.Inset(1+box.Dy()/8), func(x, y int) bool {
		return raster.Near(int(s.depth.GrayAt(x, y).Y), int(s.depth.GrayAt(raster.Centre(box).X, raster.Centre(box).Y).Y), 20)
	}) > 0.85 && s.inked.has(raster.Centre(box).X, raster.Centre(box).Y)
}

// isArrow reports whether a box holds the flat chevron or triangle of a drop-down list.
func (s *sheet) isArrow(box image.Rectangle) bool {
	if box.Dy() < 4 || 10*box.Dx() < 13*box.Dy() || box.Dx() > 3*box.Dy() {
		return false
	}
	for y := box.Min.Y + box.Dy()/3; y < box.Max.Y; y++ {
		left, right := box.Min.X, box.Max.X
		for left < right && !s.inked.has(left, y) {
			left++
		}
		for left < right && !s.inked.has(right-1, y) {
			right--
		}
		slope := (y - box.Min.Y) * box.Dx() / (2 * box.Dy())
		if !raster.Near(left-box.Min.X, slope, 2) || !raster.Near(left-box.Min.X, box.Max.X-right, 1) {
			return false
		}
	}
	return s.inked.has(raster.Centre(box).X, box.Max.Y-1) && !s.inked.has(box.Min.X+1, box.Max.Y-1)
}

// isColourful reports whether much of a box is solid ink of very different colours.
func (s *sheet) isColourful(box image.Rectangle) bool {
	if box.Dy() < 12 || box.Dx() > 2*box.Dy() {
		return false
	}
	var solid []colour
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if share(image.Rect(x-1, y-1, x+2, y+2), s.inked.has) == 1 {
				solid = append(solid, colourAt(s.picture, x, y))
			}
		}
	}
	if 6*len(solid) < box.Dx()*box.Dy() {
		return false
	}
	// Blends of one ink and the paper all lie on a line, so that going by them is no detour.
	ink := slices.MaxFunc(solid, func(a, b colour) int { return a.distance(s.paper) - b.distance(s.paper) })
	onTheWay := func(c colour) bool { return c.distance(ink)+c.distance(s.paper) < ink.distance(s.paper)+30 }
	return 3*len(slices.DeleteFunc(slices.Clone(solid), onTheWay)) > len(solid)
}

// isPainted reports whether a box has shading that text lacks: a fill of its own, or only much fainter ink than the
// rest of its row.
func (s *sheet) isPainted(box image.Rectangle, accompanied bool) bool {
	if !isSquarish(box) {
		return false
	}
	strong := func(x, y int) bool { return 2*int(s.depth.GrayAt(x, y).Y) > s.contrast }
	paper := func(x, y int) bool { return colourAt(s.picture, x, y).distance(s.paper) < 16 }
	return share(box, s.contrary) > 0.35 && share(s.box, s.contrary) < 0.3 ||
		box.Dy() > 11 && share(box, paper) < 0.08 ||
		accompanied && share(box, strong) == 0 && s.isOutlined(box)
}

// isOutlined reports whether a box is square, and inked along the middle of all four sides.
func (s *sheet) isOutlined(box image.Rectangle) bool {
	if !raster.Near(box.Dx(), box.Dy(), 1) || box.Dx() < 10 {
		return false
	}
	across, down := grow(box, -box.Dx()*3/8, 0), grow(box, 0, -box.Dy()*3/8)
	top, bottom, left, right := across, across, down, down
	top.Max.Y, bottom.Min.Y, left.Max.X, right.Min.X = box.Min.Y+1, box.Max.Y-1, box.Min.X+1, box.Max.X-1
	return !slices.ContainsFunc([]image.Rectangle{top, bottom, left, right}, func(side image.Rectangle) bool {
		return share(side, s.inked.has) < 1
	})
}

// What the recogniser makes of icons, and what it may be believed about.
const (
	boxLookalikes    = "口O0oQD"
	squareLookalikes = "OQ0V" // as letters they are narrower
	pictograms       = "凸凹囗〇曰冂匚厂•·。"
	ticks            = "VvyYxX×√✓レ7/oO0·."
	signs            = "$#%&@+-−×÷=*/<>?!()[]{}±√¥￥€£~^"
	// sureOfIcon is the confidence that something shaped like an icon needs to count as a character.
	sureOfIcon = 0.9
)

// isIcon judges a word by its looks and by what it was read as.
func (w word) isIcon(detected, atEnd bool) bool {
	if !slices.ContainsFunc(w.chars, char.isText) || w.isMask() {
		return true
	}
	first, lone, appearance := w.chars[0], len(w.chars) == 1, w.look()
	wide := appearance != likeText && w.box.Dy() >= 10 && w.box.Dx() >= w.box.Dy()
	switch {
	case lone && appearance == likeBox && first.among(boxLookalikes):
		return true
	case lone && atEnd && (first.among(pictograms) || wide && first.among(squareLookalikes)):
		return true
	case (lone && atEnd && appearance != likeText || !detected) && !first.among(signs):
		return slices.ContainsFunc(w.chars, func(c char) bool { return c.confidence < sureOfIcon })
	}
	return false
}

// look is that of the word's blobs, if none is like text.
func (w word) look() look {
	if len(w.blobs) == 0 || slices.ContainsFunc(w.blobs, func(b blob) bool { return b.look == likeText }) {
		return likeText
	}
	return w.blobs[0].look
}

// isMask reports whether a word is the dots or stars of a password, read as 〇〇〇〇 or 大大大大.
func (w word) isMask() bool {
	differs := func(c char) bool { return c.text != w.chars[0].text }
	return len(w.chars) > 3 && w.chars[0].rune() > unicode.MaxASCII && !slices.ContainsFunc(w.chars, differs)
}

// isTick reports whether a line is the mark in a check box or a radio button.
func (land island) isTick(line Line) bool {
	size := max(line.Box.Dx(), line.Box.Dy())
	return utf8.RuneCountInString(line.Text) == 1 && strings.Contains(ticks, line.Text) &&
		slices.ContainsFunc(land.marks, func(mark image.Rectangle) bool {
			return line.Box.In(mark) && raster.Near(mark.Dx(), mark.Dy(), 2) && mark.Dy() > size+1 && mark.Dy() < 2*size
		})
}

// isText is false for shapes, dingbats and emoji.
func (c char) isText() bool {
	r := c.rune()
	return r < 0x2190 || !unicode.IsSymbol(r) || c.among(signs) || unicode.Is(unicode.Sm, r) && r < 0x2500
}
