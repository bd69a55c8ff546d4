package outline

import (
	"encoding/binary"
	"image"
)

// A colour is a pixel's red, green and blue, from the low byte up.
type colour uint32

const (
	// sameShade is how far two colours of one face may differ where they touch, as in a gradient.
	sameShade = 4
	// inkContrast is how far ink differs from its ground at least. Greyed text just reaches it.
	inkContrast = 32
)

func colourOf(pixel []uint8) colour { return colour(binary.LittleEndian.Uint32(pixel) & 0xffffff) }

func (c colour) rgb() (r, g, b int) { return int(c & 0xff), int(c >> 8 & 0xff), int(c >> 16) }

// distance is the greatest difference in any channel.
func (c colour) distance(other colour) int {
	r, g, b := c.rgb()
	or, og, ob := other.rgb()
	return max(abs(r-or), abs(g-og), abs(b-ob))
}

// brightness runs from 0 for black to 255 for white.
func (c colour) brightness() int {
	r, g, b := c.rgb()
	return (2*r + 5*g + b) / 8
}

// vivid tells an accent or a selection from the greys and tints that faces have.
func (c colour) vivid() bool {
	r, g, b := c.rgb()
	return max(r, g, b)-min(r, g, b) >= 56
}

func (c colour) dark() bool { return c.brightness() < 110 }

// toward returns the colour that lies part of whole of the way to other.
func (c colour) toward(other colour, part, whole int) colour {
	r, g, b := c.rgb()
	or, og, ob := other.rgb()
	return colour(r+(or-r)*part/whole) | colour(g+(og-g)*part/whole)<<8 | colour(b+(ob-b)*part/whole)<<16
}

// at returns the colour of the nearest pixel that the picture has.
func (c *canvas) at(x, y int) colour {
	x, y = min(max(x, c.Rect.Min.X), c.Rect.Max.X-1), min(max(y, c.Rect.Min.Y), c.Rect.Max.Y-1)
	return colourOf(c.Pix[c.PixOffset(x, y):])
}

func (c *canvas) set(x, y int, to colour) {
	binary.LittleEndian.PutUint32(c.Pix[c.PixOffset(x, y):], uint32(to)|0xff000000)
}

func (c *canvas) paint(box image.Rectangle, to colour) {
	box = box.Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			c.set(x, y, to)
		}
	}
}

// commonest returns the colour that most of a sample of box has.
func (c *canvas) commonest(box image.Rectangle) colour {
	counts := map[colour]int{}
	var best colour
	for y := box.Min.Y; y < box.Max.Y; y += 1 + box.Dy()/12 {
		for x := box.Min.X; x < box.Max.X; x += 1 + box.Dx()/12 {
			here := c.at(x, y)
			counts[here]++
			if counts[here] > counts[best] {
				best = here
			}
		}
	}
	return best
}
