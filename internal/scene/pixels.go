package scene

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"deskbot/internal/disk"
)

const (
	// contrast is the least difference in a colour channel that counts. Hover tints and fades stay under it.
	contrast = 40
	// cell is the side of the squares in which changed pixels are gathered into patches.
	cell = 8
)

// Patch is a connected area of changed pixels.
type Patch struct {
	Box image.Rectangle
	// Hollow says that it is no more than a line or an outline: a caret, a focus ring, a border that lit up.
	Hollow bool
}

// Patches lists where two pictures differ, within the bounds that they share.
func Patches(a, b *image.RGBA, scale float64) []Patch {
	if a == nil || b == nil {
		return nil
	}
	cells := changedCells(a, b)
	edge := int(4 * max(scale, 1))
	var patches []Patch
	for len(cells.order) > 0 {
		start := cells.order[0]
		cells.order = cells.order[1:]
		if cells.boxes[start].Empty() {
			continue
		}
		box := cells.takeConnected(start)
		thin := min(box.Dx(), box.Dy()) < edge
		ring := box.Dx() > 6*edge && box.Dy() > 3*edge && !Differs(a, b, box.Inset(edge))
		patches = append(patches, Patch{Box: box, Hollow: thin || ring})
	}
	return patches
}

// Differs reports whether two pictures differ anywhere in box.
func Differs(a, b *image.RGBA, box image.Rectangle) bool {
	differs := false
	eachChange(a, b, box, func(image.Point) bool { differs = true; return false })
	return differs
}

// Identical reports whether two pictures are the same to the last bit.
func Identical(a, b *image.RGBA) bool {
	if a == nil || b == nil || a.Rect != b.Rect {
		return a == b
	}
	for y := a.Rect.Min.Y; y < a.Rect.Max.Y; y++ {
		if !bytes.Equal(row(a, a.Rect, y), row(b, a.Rect, y)) {
			return false
		}
	}
	return true
}

// Flat reports whether every row of a picture is like its first, as in a window that has not been painted yet.
func Flat(picture *image.RGBA) bool {
	box := picture.Rect
	for y := box.Min.Y + 1; y < box.Max.Y; y++ {
		if !bytes.Equal(row(picture, box, y), row(picture, box, box.Min.Y)) {
			return false
		}
	}
	return true
}

func row(picture *image.RGBA, box image.Rectangle, y int) []byte {
	return picture.Pix[picture.PixOffset(box.Min.X, y):picture.PixOffset(box.Max.X, y)]
}

// eachChange calls visit for each pixel of box that differs, until it returns false.
func eachChange(a, b *image.RGBA, box image.Rectangle, visit func(image.Point) bool) {
	box = box.Intersect(a.Rect).Intersect(b.Rect)
	apart := func(p, q byte) bool { return max(p, q)-min(p, q) >= contrast }
	for y := box.Min.Y; y < box.Max.Y; y++ {
		p, q := row(a, box, y), row(b, box, y)
		if bytes.Equal(p, q) {
			continue
		}
		for i := 0; i < len(p); i += 4 {
			if (apart(p[i], q[i]) || apart(p[i+1], q[i+1]) || apart(p[i+2], q[i+2])) && !visit(image.Pt(box.Min.X+i/4, y)) {
				return
			}
		}
	}
}

// cells holds, for each square with a change in it, the box around its changed pixels.
type cells struct {
	boxes map[image.Point]image.Rectangle
	order []image.Point
}

func changedCells(a, b *image.RGBA) cells {
	c := cells{boxes: map[image.Point]image.Rectangle{}}
	var at image.Point
	var run image.Rectangle // the changes of one row in one square, gathered before the map is touched
	flush := func() {
		if _, known := c.boxes[at]; !known && !run.Empty() {
			c.order = append(c.order, at)
		}
		if !run.Empty() {
			c.boxes[at] = c.boxes[at].Union(run)
		}
	}
	eachChange(a, b, a.Rect, func(p image.Point) bool {
		if square := p.Sub(a.Rect.Min).Div(cell); square != at {
			flush()
			at, run = square, image.Rectangle{}
		}
		run = run.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		return true
	})
	flush()
	return c
}

// takeConnected removes the squares that touch start, directly or not, and returns the box around their changes.
func (c cells) takeConnected(start image.Point) image.Rectangle {
	var box image.Rectangle
	for todo := []image.Point{start}; len(todo) > 0; {
		at := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		changed, ok := c.boxes[at]
		if !ok {
			continue
		}
		box = box.Union(changed)
		delete(c.boxes, at)
		for n := range 9 {
			todo = append(todo, at.Add(image.Pt(n%3-1, n/3-1)))
		}
	}
	return box
}

// Solid reports whether the patch is more than a line or an outline.
func (p Patch) Solid() bool { return !p.Hollow }

// SavePNG writes a picture to a file that only its owner can read.
func SavePNG(path string, picture image.Image) error {
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&data, picture); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.WriteFile(path, data.Bytes(), 0o600)
}
