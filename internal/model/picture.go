package model

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"math"

	"golang.org/x/image/draw"
)

// Limits describe the pictures that a provider passes to its model unchanged. Were it to resize one, the model's
// pixels would no longer be ours.
type Limits struct {
	Long, Short int  // the most pixels along the longer and the shorter side; 0 for any number
	Patch       int  // the side of the squares into which the model cuts a picture
	Patches     int  // the most squares
	Least       int  // the fewest squares, if they are whole
	Whole       bool // each side must be a whole number of squares
}

// Fit returns the largest size within the limits that has the given size's shape and magnifies it no more than
// they demand.
func (l Limits) Fit(size image.Point) image.Point {
	filling := func(patches int) float64 {
		return float64(l.Patch) * math.Sqrt(float64(patches)/float64(size.X*size.Y))
	}
	scale := min(max(1, filling(l.Least)), filling(l.Patches))
	if l.Long > 0 {
		scale = min(scale, float64(l.Long)/float64(max(size.X, size.Y)), float64(l.Short)/float64(min(size.X, size.Y)))
	}
	side := func(length int) int {
		if l.Whole {
			return max(2, int(math.Round(float64(length)*scale/float64(l.Patch)))) * l.Patch
		}
		return max(1, int(math.Round(float64(length)*scale)))
	}
	patches := func(size image.Point) int { // the squares at the edges count in full
		return ((size.X + l.Patch - 1) / l.Patch) * ((size.Y + l.Patch - 1) / l.Patch)
	}
	fitted := image.Pt(side(size.X), side(size.Y))
	for patches(fitted) > l.Patches {
		scale *= 0.99
		fitted = image.Pt(side(size.X), side(size.Y))
	}
	for patches(fitted) < l.Least { // after rounding down
		if fitted.X >= fitted.Y {
			fitted.X += l.Patch
		} else {
			fitted.Y += l.Patch
		}
	}
	return fitted
}

// Picture is an image as a model gets it.
type Picture struct {
	Source image.Image // a picture of the screen has desktop coordinates as its bounds
	Size   image.Point // as sent

	mime, data string
}

// NewPicture sizes an image that is not empty for a model, after magnifying it by zoom.
func NewPicture(source image.Image, zoom int, limits Limits) *Picture {
	return &Picture{Source: source, Size: limits.Fit(source.Bounds().Size().Mul(zoom))}
}

// encoded returns the media type and the bytes in base64. They are made once, and so are the same in every request.
func (p *Picture) encoded() (mime, data string) {
	if p.data != "" {
		return p.mime, p.data
	}
	sized := image.NewRGBA(image.Rectangle{Max: p.Size})
	if p.Size == p.Source.Bounds().Size() {
		draw.Draw(sized, sized.Rect, p.Source, p.Source.Bounds().Min, draw.Src)
	} else {
		draw.CatmullRom.Scale(sized, sized.Rect, p.Source, p.Source.Bounds(), draw.Src, nil)
	}
	// PNG keeps small text sharp. Only a screen full of photographs is too large that way. Neither encoder can fail
	// on an image that is not empty and a buffer.
	const largestPNG = 700 << 10
	var out bytes.Buffer
	p.mime = "image/png"
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, sized)
	if out.Len() > largestPNG {
		out.Reset()
		p.mime = "image/jpeg"
		_ = jpeg.Encode(&out, sized, &jpeg.Options{Quality: 85})
	}
	p.data = base64.StdEncoding.EncodeToString(out.Bytes())
	return p.mime, p.data
}

func (p *Picture) dataURL() string {
	mime, data := p.encoded()
	return "data:" + mime + ";base64," + data
}
