package match

import (
	"image"
	"math"

	"deskbot/internal/raster"
)

// A pattern is the template at one scale, with the sums that every score needs.
type pattern struct {
	pixels *image.RGBA
	size   image.Point
	scale  float64
	sums   [3]float64    // of each channel
	spread [3][3]float64 // the channels' covariances, summed over the pixels
	energy float64       // the squared distance from its mean colour, summed likewise
}

func newPattern(pixels *image.RGBA, scale float64) *pattern {
	p := &pattern{pixels: pixels, size: pixels.Rect.Size(), scale: scale}
	// Counting from the first pixel makes a flat template's energy exactly zero.
	first := row(pixels, pixels.Rect, 0)
	var sums [3]int64
	var products [3][3]int64
	for y := range p.size.Y {
		for rest := row(pixels, pixels.Rect, y); len(rest) >= 4; rest = rest[4:] {
			for i := range 3 {
				d := int64(rest[i]) - int64(first[i])
				sums[i] += d
				for j := range 3 {
					products[i][j] += d * (int64(rest[j]) - int64(first[j]))
				}
			}
		}
	}
	n := float64(raster.Area(pixels.Rect))
	for i := range 3 {
		p.sums[i] = float64(sums[i]) + n*float64(first[i])
		for j := range 3 {
			p.spread[i][j] = float64(products[i][j]) - float64(sums[i])*float64(sums[j])/n
		}
		p.energy += p.spread[i][i]
	}
	return p
}

// score is the exact correlation with the part of picture in box, or 0 where that is flat.
func (p *pattern) score(picture *image.RGBA, box image.Rectangle) float64 {
	var red, green, blue, squares, products int64
	for y := range p.size.Y {
		ours, theirs := row(p.pixels, p.pixels.Rect, y), row(picture, box, y)
		for ; len(ours) >= 4 && len(theirs) >= 4; ours, theirs = ours[4:], theirs[4:] {
			r, g, b := int64(theirs[0]), int64(theirs[1]), int64(theirs[2])
			red, green, blue = red+r, green+g, blue+b
			squares += r*r + g*g + b*b
			products += r*int64(ours[0]) + g*int64(ours[1]) + b*int64(ours[2])
		}
	}
	n := float64(raster.Area(box))
	energy, covariance := float64(squares), float64(products)
	for i, sum := range [...]int64{red, green, blue} {
		mean := float64(sum) / n
		energy -= mean * float64(sum)
		covariance -= mean * p.sums[i]
	}
	if energy < flatEnergy {
		return 0
	}
	// Rounding lets a perfect match reach a threshold of 1, and equal matches tie.
	const precision = 1e9
	return min(1, math.Round(covariance/math.Sqrt(energy*p.energy)*precision)/precision)
}

// flatEnergy is less than the energy of any integers that are not all equal, and more than rounding leaves.
const flatEnergy = 0.25

// A mix weighs red, green and blue into one channel. Whole weights keep its sums exact.
type mix [3]int32

// share is the part of the pattern's energy that shows in m.
func (p *pattern) share(m mix) float64 {
	var energy, length float64
	for i := range 3 {
		length += float64(m[i] * m[i])
		for j := range 3 {
			energy += float64(m[i]*m[j]) * p.spread[i][j]
		}
	}
	return energy / length / p.energy
}

// bestMix returns the mix in which the pattern varies most. For text or a two-colour icon that is nearly all of it.
func (p *pattern) bestMix() mix {
	best := mix{1, 1, 1}
	for r := range int32(4) {
		for g := int32(-3); g <= 3; g++ {
			for b := int32(-3); b <= 3; b++ {
				if m := (mix{r, g, b}); m != (mix{}) && p.share(m) > p.share(best)+1e-9 {
					best = m
				}
			}
		}
	}
	return best
}

// row returns the bytes of box's row y.
func row(img *image.RGBA, box image.Rectangle, y int) []uint8 {
	return img.Pix[img.PixOffset(box.Min.X, box.Min.Y+y):][:4*box.Dx()]
}
