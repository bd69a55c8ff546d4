package replay

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
	"time"
)

// animation collects pictures for a GIF. Each frame holds only the area that changed.
type animation struct {
	out      io.Writer
	frames   gif.GIF
	previous *image.RGBA
}

func (a *animation) Show(img *image.RGBA, hold time.Duration) error {
	area := changedArea(a.previous, img)
	frame := image.NewPaletted(area, commonColours(img, area))
	nearest := map[color.RGBA]uint8{} // a screen has few colours, and searching the palette is slow
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := img.RGBAAt(x, y)
			index, known := nearest[c]
			if !known {
				index = uint8(frame.Palette.Index(c))
				nearest[c] = index
			}
			frame.SetColorIndex(x, y, index)
		}
	}
	a.frames.Image = append(a.frames.Image, frame)
	a.frames.Delay = append(a.frames.Delay, int(hold/(10*time.Millisecond)))
	a.previous = img
	return nil
}

func (a *animation) Close() error { return gif.EncodeAll(a.out, &a.frames) }

func changedArea(before, after *image.RGBA) image.Rectangle {
	if before == nil {
		return after.Rect
	}
	var area image.Rectangle
	for y := range after.Rect.Dy() {
		for x := range after.Rect.Dx() {
			if before.RGBAAt(x, y) != after.RGBAAt(x, y) {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return cmp.Or(area, image.Rect(0, 0, 1, 1))
}

// commonColours picks the 256 commonest colours, counting near shades as one so that gradients leave room for text.
func commonColours(img *image.RGBA, area image.Rectangle) color.Palette {
	counts, shades := map[int]int{}, map[int]color.RGBA{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := img.RGBAAt(x, y)
			family := int(c.R>>3)<<10 | int(c.G>>3)<<5 | int(c.B>>3)
			counts[family]++
			if counts[family]%64 == 1 { // so a large flat area keeps its exact shade
				shades[family] = c
			}
		}
	}
	families := slices.SortedFunc(maps.Keys(counts), func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) })
	var palette color.Palette
	for _, family := range families[:min(len(families), 256)] {
		palette = append(palette, shades[family])
	}
	return palette
}
