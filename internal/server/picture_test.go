package server

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const lineGap = 13

// ruled returns a white screen with black columns, each a pixel wide.
func ruled(width, height int) *image.RGBA {
	screen := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
	for x := lineGap / 2; x < width; x += lineGap {
		draw.Draw(screen, image.Rect(x, 0, x+1, height), image.Black, image.Point{}, draw.Src)
	}
	return screen
}

func TestShrinkingLosesNoThinLine(t *testing.T) {
	for _, size := range []image.Point{{1366, 768}, {1600, 900}, {1920, 1080}, {1920, 1200}, {2560, 1440}} {
		shrunk, _, err := image.Decode(bytes.NewReader(pictureContent(ruled(size.X, size.Y), maxAnswer)[1].(*mcp.ImageContent).Data))
		if err != nil {
			t.Fatal(err)
		}
		lines, inLine := 0, false
		for x := range shrunk.Bounds().Dx() {
			dark := color.GrayModel.Convert(shrunk.At(x, 9)).(color.Gray).Y < 200
			if dark && !inLine {
				lines++
			}
			inLine = dark
		}
		if want := (size.X + lineGap/2) / lineGap; lines != want {
			t.Errorf("%v: %d lines of %d", size, lines, want)
		}
	}
}

func BenchmarkA1080pPicture(b *testing.B) {
	screen := ruled(1920, 1080)
	b.ReportAllocs()
	for b.Loop() {
		pictureContent(screen, maxAnswer)
	}
}
