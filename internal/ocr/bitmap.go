package ocr

import (
	"image"
	"iter"
	"math/bits"

	"deskbot/internal/raster"
)

// bitmap is a set of pixels.
type bitmap struct {
	rect   image.Rectangle
	stride int
	words  []uint64
}

func newBitmap(rect image.Rectangle) *bitmap {
	stride := rect.Dx()/64 + 1 // every row ends in a clear bit
	return &bitmap{rect, stride, make([]uint64, stride*rect.Dy())}
}

func (b *bitmap) row(y int) []uint64 { return b.words[(y-b.rect.Min.Y)*b.stride:][:b.stride] }

func (b *bitmap) has(x, y int) bool {
	column := x - b.rect.Min.X
	return image.Pt(x, y).In(b.rect) && b.row(y)[column/64]>>(column%64)&1 == 1
}

func (b *bitmap) set(x, y int) {
	column := uint(x - b.rect.Min.X)
	b.row(y)[column/64] |= 1 << (column % 64)
}

// paint adds the pixels of area to the set, or takes them out.
func (b *bitmap) paint(area image.Rectangle, on bool) {
	area = area.Intersect(b.rect)
	for x, end := area.Min.X-b.rect.Min.X, area.Max.X-b.rect.Min.X; !area.Empty() && x < end; {
		count := min(64-x%64, end-x)
		mask := ^uint64(0) >> (64 - count) << (x % 64)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			if on {
				b.row(y)[x/64] |= mask
			} else {
				b.row(y)[x/64] &^= mask
			}
		}
		x += count
	}
}

// lines returns the level and the upright stretches that are at least of the given lengths.
func (b *bitmap) lines(level, upright int) *bitmap {
	lines := newBitmap(b.rect)
	for r := range b.runs() {
		if r.box().Dx() >= level {
			lines.paint(r.box(), true)
		}
	}
	for at := range max(len(b.words)-(upright-1)*b.stride, 0) {
		columns := b.words[at]
		for i := 1; i < upright && columns != 0; i++ {
			columns &= b.words[at+i*b.stride]
		}
		for i := 0; i < upright && columns != 0; i++ {
			lines.words[at+i*b.stride] |= columns
		}
	}
	return lines
}

// remove takes out the pixels of another set with the same bounds.
func (b *bitmap) remove(other *bitmap) {
	for i, word := range other.words {
		b.words[i] &^= word
	}
}

// run is a stretch of pixels in one row, from left up to right.
type run struct{ y, left, right int32 }

func (r run) box() image.Rectangle {
	return image.Rect(int(r.left), int(r.y), int(r.right), int(r.y)+1)
}

// runs yields the set's stretches, top to bottom and left to right.
func (b *bitmap) runs() iter.Seq[run] {
	return func(yield func(run) bool) {
		for y := b.rect.Min.Y; y < b.rect.Max.Y; y++ {
			var carry uint64
			var left int32
			for i, word := range b.row(y) {
				for changes := word ^ (word<<1 | carry); changes != 0; changes &= changes - 1 {
					bit := bits.TrailingZeros64(changes)
					x := int32(b.rect.Min.X + 64*i + bit)
					if word>>bit&1 == 1 {
						left = x
					} else if !yield(run{int32(y), left, x}) {
						return
					}
				}
				carry = word >> 63
			}
		}
	}
}

// shape is a group of pixels that touch, corners included.
type shape struct {
	box  image.Rectangle
	area int
	runs []run
}

// shapes parts the set into its shapes, by joining the runs of neighbouring rows.
func (b *bitmap) shapes() []shape {
	var runs []run
	var parent raster.Sets
	above := 0
	for r := range b.runs() {
		self := len(runs)
		runs, parent = append(runs, r), append(parent, int32(self))
		for runs[above].y < r.y-1 || runs[above].y < r.y && runs[above].right < r.left {
			above++
		}
		for i := above; runs[i].y < r.y && runs[i].left <= r.right; i++ {
			parent.Join(self, i)
		}
	}
	// A parent comes before its children, so one pass can replace each by the number of its shape.
	var sizes []int
	for i, p := range parent {
		if int(p) == i {
			parent[i], sizes = int32(len(sizes)), append(sizes, 0)
		} else {
			parent[i] = parent[p]
		}
		sizes[parent[i]]++
	}
	shapes, sorted := make([]shape, len(sizes)), make([]run, len(runs))
	for i, size := range sizes {
		shapes[i].runs, sorted = sorted[:0:size], sorted[size:]
	}
	for i, r := range runs {
		s := &shapes[parent[i]]
		s.box, s.area, s.runs = s.box.Union(r.box()), s.area+int(r.right-r.left), append(s.runs, r)
	}
	return shapes
}

// pixels yields the x and y of each of the shape's pixels.
func (s shape) pixels() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		for _, r := range s.runs {
			for x := r.left; x < r.right; x++ {
				if !yield(int(x), int(r.y)) {
					return
				}
			}
		}
	}
}
