package ocr

import (
	"encoding/binary"
	"image"
	"math"
)

// colour is a pixel as it lies in an image.RGBA, red in the lowest byte.
type colour uint32

func colourAt(p *image.RGBA, x, y int) colour {
	return colour(binary.LittleEndian.Uint32(p.Pix[p.PixOffset(x, y):]))
}

func (c colour) rgb() (r, g, b int) { return int(c & 0xff), int(c >> 8 & 0xff), int(c >> 16 & 0xff) }

func (c colour) brightness() int {
	r, g, b := c.rgb()
	return (5*r + 8*g + 3*b) / 16
}

func (c colour) isGrey() bool {
	r, g, b := c.rgb()
	return max(r, g, b)-min(r, g, b) < 40
}

// distance is how different two colours look, from 0 to 255.
func (c colour) distance(other colour) int {
	if c == other {
		return 0
	}
	return int(math.Sqrt(float64(c.squaredDistance(other))))
}

func (c colour) squaredDistance(other colour) int {
	r1, g1, b1 := c.rgb()
	r2, g2, b2 := other.rgb()
	r, g, b := r1-r2, g1-g2, b1-b2
	return (5*r*r + 8*g*g + 3*b*b) / 16
}

// background returns the colour of median brightness in area, which is never that of text with some room around it.
func background(p *image.RGBA, area image.Rectangle) colour {
	var counts [256]int
	var examples [256]colour
	area = area.Intersect(p.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := colourAt(p, x, y)
			counts[c.brightness()]++
			examples[c.brightness()] = c
		}
	}
	level := 0
	for seen := counts[0]; 2*seen < area.Dx()*area.Dy(); seen += counts[level] {
		level++
	}
	return examples[level]
}

// share returns the part of area's pixels that pass the test.
func share(area image.Rectangle, test func(x, y int) bool) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if test(x, y) {
				count++
			}
		}
	}
	return float64(count) / float64(max(area.Dx()*area.Dy(), 1))
}

func crop(p *image.RGBA, area image.Rectangle) *image.RGBA { return p.SubImage(area).(*image.RGBA) }

func grow(r image.Rectangle, dx, dy int) image.Rectangle {
	return image.Rect(r.Min.X-dx, r.Min.Y-dy, r.Max.X+dx, r.Max.Y+dy)
}

// sharedRows is how many rows two boxes have in common; negative when there are rows between them.
func sharedRows(a, b image.Rectangle) int { return min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y) }

// gapBetween is how many columns lie between two boxes; negative when they share some.
func gapBetween(a, b image.Rectangle) int { return max(a.Min.X, b.Min.X) - min(a.Max.X, b.Max.X) }

// tap is the source pixels that make one pixel of a scaled row or column.
type tap struct {
	first   int
	weights []float32
}

// taps scales by linear interpolation, widened when shrinking so that no pixel is skipped. The output begins at
// origin in the source; what lies outside the source's size is left out, and so counts as zero.
func taps(count int, origin, scale float64, size int) []tap {
	reach := max(1, 1/scale)
	all, weights := make([]tap, count), make([]float32, 0, count*int(2*reach+1))
	for i := range all {
		middle, start := origin+(float64(i)+0.5)/scale-0.5, len(weights)
		first := min(max(int(math.Floor(middle-reach))+1, 0), size)
		for at := first; at < size && float64(at) < middle+reach; at++ {
			weights = append(weights, float32((1-math.Abs(float64(at)-middle)/reach)/reach))
		}
		all[i] = tap{first, weights[start:]}
	}
	return all
}
