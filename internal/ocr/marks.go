package ocr

import (
	"encoding/binary"
	"image"
	"slices"
)

const (
	// edgeContrast is the least step in colour that counts as detail. Disabled text has about three times as much.
	edgeContrast = 20
	// largestGlyph is the height above which a shape is taken for a frame, a grid or a photograph.
	largestGlyph = 120
	// The shortest level and upright stretches of a frame that are taken for its lines.
	levelLine, uprightLine = 16, 11
)

// findMarks returns the boxes of the shapes that may be glyphs or words, from the left, and the shapes that are too
// large for that without being mere lines.
func findMarks(p *image.RGBA, isFrame func(*image.RGBA, shape) bool) (marks []image.Rectangle, textures []shape) {
	frames, straight := newBitmap(p.Rect), newBitmap(p.Rect)
	for _, edge := range edges(p).shapes() {
		if edge.box.Dy() <= largestGlyph && !isFrame(p, edge) {
			marks = append(marks, markOf(edge))
			continue
		}
		for x, y := range edge.pixels() {
			frames.set(x, y)
			if !isCorner(p, x, y) {
				straight.set(x, y)
			}
		}
	}
	// Text may touch a frame, and is what remains without the frame's lines.
	frames.remove(straight.lines(levelLine, uprightLine))
	for _, edge := range frames.shapes() {
		switch {
		case edge.box.Dy() > largestGlyph:
			textures = append(textures, edge)
		case edge.box.Dy() > 5 && edge.box.Dx() > 2 && 2*edge.area > 3*edge.box.Dy()+2*edge.box.Dx():
			marks = append(marks, markOf(edge))
		}
	}
	slices.SortFunc(marks, byLeft)
	return marks, textures
}

// edges returns the pixels that differ from their left or upper neighbour.
func edges(p *image.RGBA) *bitmap {
	found, order := newBitmap(p.Rect), binary.LittleEndian
	size := 4 * p.Rect.Dx()
	for y := range p.Rect.Dy() {
		row, above := p.Pix[y*p.Stride:][:size], p.Pix[max(y-1, 0)*p.Stride:][:size]
		left := colour(order.Uint32(row))
		for at := 0; at < size; at += 4 {
			here, up := colour(order.Uint32(row[at:at+4])), colour(order.Uint32(above[at:at+4]))
			const small = 0x0f0f0f // colours that differ in these bits alone are close
			if ((here^left)|(here^up))&^small != 0 &&
				max(here.squaredDistance(left), here.squaredDistance(up)) > edgeContrast*edgeContrast {
				found.set(p.Rect.Min.X+at/4, p.Rect.Min.Y+y)
			}
			left = here
		}
	}
	return found
}

// isCorner reports whether an edge is neither level nor upright at a pixel. Text is full of corners; lines have none.
func isCorner(p *image.RGBA, x, y int) bool {
	left, up := max(x-1, p.Rect.Min.X), max(y-1, p.Rect.Min.Y)
	twist := colourAt(p, x, y).brightness() - colourAt(p, left, y).brightness() -
		colourAt(p, x, up).brightness() + colourAt(p, left, up).brightness()
	return max(twist, -twist) > edgeContrast
}

func corners(p *image.RGBA, edge shape) (count int) {
	for x, y := range edge.pixels() {
		if isCorner(p, x, y) {
			count++
		}
	}
	return count
}

// isPlainFrame reports whether an edge is made mostly of lines, and is too wide or too empty for a glyph.
func isPlainFrame(p *image.RGBA, edge shape) bool {
	width, height := edge.box.Dx(), edge.box.Dy()
	if stroke := height > 3 && height < 16 && width < 16*height; width <= 32 || stroke || edge.area >= 9*(width+height) {
		return false
	}
	inside := func(r run) bool { return r.box().Overlaps(edge.box.Inset(4)) }
	hollow := 5*width > 6*height && !slices.ContainsFunc(edge.runs, inside)
	return (2*width > 3*height || hollow) && 3*corners(p, edge) < edge.area
}

// markOf is the box of the ink inside an edge, which reaches one pixel further right and down.
func markOf(edge shape) image.Rectangle {
	size := image.Pt(max(edge.box.Dx()-1, 1), max(edge.box.Dy()-1, 1))
	return image.Rectangle{edge.box.Min, edge.box.Min.Add(size)}
}
