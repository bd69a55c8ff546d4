package ocr

import (
	"image"
	"slices"
)

// strip is a stretch of one line of text, alone on clean paper.
type strip struct {
	box     image.Rectangle
	ink     *image.Gray // from 0 for paper to 255, over box and a pixel around it
	blobs   []blob      // from the left; none if the ink could not be told from the paper
	trusted bool
	setting
}

// setting is all that a strip's reading depends on beside its ink.
type setting struct {
	height   int  // of the text, which is more than the box's for a sign or for small letters alone
	detected bool // the detector took it for text
}

// blob is ink with blank columns on both sides: a letter, a part of a character, or letters that touch.
type blob struct {
	box    image.Rectangle
	shapes []shape
	look   look
}

func boxOf(blobs []blob) image.Rectangle {
	var box image.Rectangle
	for _, b := range blobs {
		box = box.Union(b.box)
	}
	return box
}

// splitBlobs parts blobs wherever apart says so of two neighbours.
func splitBlobs(blobs []blob, apart func(left, right blob) bool) [][]blob {
	var parts [][]blob
	start := 0
	for i := range blobs {
		if i+1 == len(blobs) || apart(blobs[i], blobs[i+1]) {
			parts, start = append(parts, blobs[start:i+1]), i+1
		}
	}
	return parts
}

// strips groups a row's glyphs into stretches, which end at walls, icons and wide gaps.
func (s *sheet) strips(glyphs []shape) []*strip {
	var blobs []blob
	for _, glyph := range glyphs {
		if last := len(blobs) - 1; last >= 0 && gapBetween(blobs[last].box, glyph.box) < 0 {
			blobs[last].box, blobs[last].shapes = blobs[last].box.Union(glyph.box), append(blobs[last].shapes, glyph)
		} else {
			blobs = append(blobs, blob{box: glyph.box, shapes: []shape{glyph}})
		}
	}
	if !s.trusted {
		blobs = s.withoutIcons(blobs)
	}
	height := max(boxOf(blobs).Dy(), 8)
	var strips []*strip
	for _, part := range splitBlobs(blobs, func(left, right blob) bool {
		between := func(x int) bool { return left.box.Max.X <= x && x < right.box.Min.X }
		return 2*gapBetween(left.box, right.box) > 3*height || slices.ContainsFunc(s.walls, between)
	}) {
		if box := boxOf(part); sharedRows(box, s.core) > 0 {
			strips = append(strips, s.strip(part))
		}
	}
	return strips
}

// strip copies the ink of some blobs, with their soft rims, onto clean paper at full contrast.
func (s *sheet) strip(blobs []blob) *strip {
	box := boxOf(blobs)
	out := &strip{box: box, ink: image.NewGray(grow(box, 1, 1)), blobs: blobs, trusted: s.trusted}
	out.setting = setting{max(box.Dy(), 8), s.detected && gapBetween(box, s.core) < 0}
	if len(blobs) == 1 && box.Dy() < 8 {
		out.height = max(out.height, box.Dx()*3/2)
	}
	own := newBitmap(out.ink.Rect)
	for _, b := range blobs {
		for _, part := range b.shapes {
			for _, r := range part.runs {
				if inside := r.box().Intersect(part.box); !inside.Empty() {
					own.paint(grow(inside, 1, 1), true)
				}
			}
		}
	}
	for r := range own.runs() {
		for x, y := int(r.left), int(r.y); x < int(r.right); x++ {
			depth := s.depth.GrayAt(x, y)
			if int(depth.Y) <= s.faintest && !s.erased.has(x, y) || s.inked.has(x, y) && image.Pt(x, y).In(box) {
				out.ink.SetGray(x, y, depth)
			}
		}
	}
	stretch(out.ink.Pix)
	return out
}

// wholeStrip takes the row as it is, by brightness alone.
func (s *sheet) wholeStrip() *strip {
	out := &strip{box: s.box, ink: image.NewGray(s.box), setting: setting{s.box.Dy() * 3 / 4, true}}
	for y := s.box.Min.Y; y < s.box.Max.Y; y++ {
		for x := s.box.Min.X; x < s.box.Max.X; x++ {
			step := colourAt(s.picture, x, y).brightness() - s.paper.brightness()
			if !s.lighter {
				step = -step
			}
			out.ink.Pix[out.ink.PixOffset(x, y)] = uint8(max(step, 0))
		}
	}
	stretch(out.ink.Pix)
	return out
}

func stretch(ink []uint8) {
	deepest := max(int(slices.Max(ink)), 1)
	for i, depth := range ink {
		ink[i] = uint8(int(depth) * 255 / deepest)
	}
}
