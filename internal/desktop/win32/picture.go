package win32

import (
	"encoding/binary"
	"image"
	"math/bits"
	"slices"

	"golang.org/x/image/draw"

	"deskbot/internal/desktop"
)

// fromBGRX copies the pixels of a GDI bitmap, whose fourth byte means nothing, into an opaque picture.
func fromBGRX(pixels []byte, bounds image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(bounds)
	for i := 0; i+4 <= len(pixels); i += 4 {
		bgrx := binary.LittleEndian.Uint32(pixels[i:])
		binary.LittleEndian.PutUint32(picture.Pix[i:], bits.ReverseBytes32(bgrx)>>8|0xff000000)
	}
	return picture
}

// isBlack reports whether nothing was drawn in an area. PrintWindow reports success also then.
func isBlack(picture *image.RGBA, area image.Rectangle) bool {
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(area.Min.X, y):][:4*area.Dx()]
		for i := 0; i < len(row); i += 4 {
			if row[i]|row[i+1]|row[i+2] != 0 {
				return false
			}
		}
	}
	return true
}

// enlarge fits the picture of a stretched window to its place on the screen, if the program drew it at its own size
// and left the rest black.
func enlarge(picture *image.RGBA, stretch float64) *image.RGBA {
	whole := picture.Rect
	drawn := image.Rectangle{Min: whole.Min, Max: whole.Min.Add(scaled(whole.Size(), 1/stretch))}
	right, below := whole, whole
	right.Min.X, below.Min.Y = drawn.Max.X+1, drawn.Max.Y+1
	if stretch <= 1 || !isBlack(picture, right) || !isBlack(picture, below) {
		return picture
	}
	enlarged := image.NewRGBA(whole)
	draw.ApproxBiLinear.Scale(enlarged, whole, picture, drawn, draw.Src, nil)
	return enlarged
}

// blacken paints over the chosen windows of a stack, except where others cover them.
func blacken(picture *image.RGBA, stack []desktop.Window, chosen func(desktop.Window) bool) {
	mask := image.NewAlpha(picture.Rect)
	for _, w := range slices.Backward(stack) {
		switch {
		case w.Minimized:
		case chosen(w):
			draw.Draw(mask, w.Frame, image.Opaque, image.Point{}, draw.Src)
		default:
			draw.Draw(mask, w.Frame, image.Transparent, image.Point{}, draw.Src)
		}
	}
	draw.DrawMask(picture, picture.Rect, image.Black, image.Point{}, mask, picture.Rect.Min, draw.Over)
}
