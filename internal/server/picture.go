package server

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"deskbot/internal/action"
)

// Providers shrink a larger picture again without a word, and then its caption would be wrong.
const (
	maxSide   = 1568
	maxPixels = 1_150_000
)

// wireSize is the length of v in a message, with every character that may be escaped counted as if it were.
func wireSize(v any) int {
	data, _ := json.Marshal(v) // of our own types
	return len(data)
}

// pictureContent returns a picture that takes at most room bytes of a message, with a caption that maps it back.
func pictureContent(source image.Image, room int) []mcp.Content {
	const captionRoom = 500
	area := source.Bounds()
	width, height := float64(area.Dx()), float64(area.Dy())
	for scale := min(1, maxSide/max(width, height), math.Sqrt(maxPixels/(width*height))); ; scale *= 0.8 {
		size, sized := image.Pt(max(1, int(width*scale)), max(1, int(height*scale))), source
		if size != area.Size() {
			canvas := image.NewRGBA(image.Rectangle{Max: size})
			scalerFor(scale).Scale(canvas, canvas.Rect, source, area, draw.Src, nil)
			sized = canvas
		}
		fits := func(data []byte) bool { return base64.StdEncoding.EncodedLen(len(data))+captionRoom <= room }
		content := &mcp.ImageContent{MIMEType: "image/png", Data: encodePNG(sized)}
		if !fits(content.Data) { // a photograph, most likely
			var out bytes.Buffer
			_ = jpeg.Encode(&out, sized, &jpeg.Options{Quality: 80}) // a buffer cannot fail
			content = &mcp.ImageContent{MIMEType: "image/jpeg", Data: out.Bytes()}
		}
		if fits(content.Data) || size == image.Pt(1, 1) {
			return []mcp.Content{text(caption(area, size)), content}
		}
	}
}

// scalerFor picks the scaler that is twice as quick where it loses no thin line, as for a 1080p screen.
func scalerFor(scale float64) draw.Scaler {
	if scale >= 0.7 {
		return draw.ApproxBiLinear
	}
	return draw.BiLinear
}

func caption(area image.Rectangle, size image.Point) string {
	shows := fmt.Sprintf("The picture is %dx%d and shows the area %s.", size.X, size.Y, action.Encode(action.BoxOf(area)))
	if area == (image.Rectangle{Max: size}) {
		return shows
	}
	return fmt.Sprintf("%s Targets take desktop pixels: the picture's (px, py) is x = %d + px × %.4f, y = %d + py × %.4f.",
		shows, area.Min.X, float64(area.Dx())/float64(size.X), area.Min.Y, float64(area.Dy())/float64(size.Y))
}

func encodePNG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture) // a buffer cannot fail
	return out.Bytes()
}
