// Package match finds a template in a picture by normalised correlation. Its scores are those of OpenCV's
// TM_CCOEFF_NORMED on the three colour channels.
//
// The search is coarse to fine and loses nothing. A sweep correlates the one mix of colours in which the template
// varies most, which gives each place a ceiling for its score; only places whose ceiling reaches the threshold are
// scored in full, in integers.
package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"deskbot/internal/raster"

	"golang.org/x/image/draw"
)

const (
	// DefaultThreshold is the least score that counts as a match unless Options says otherwise.
	DefaultThreshold = 0.82
	// MaxPixels is the size of the largest picture that is searched: a little more than four 4K monitors.
	MaxPixels = 36_000_000

	// minShrunkSide keeps shrinking from wearing a template down to a blot, which would match every other blot.
	minShrunkSide = 10
)

// Errors that Find wraps.
var (
	ErrFlat      = errors.New("the template is one flat colour")
	ErrOversized = errors.New("the template is larger than the picture")
	ErrEmpty     = errors.New("nothing to search")
	ErrTooLarge  = errors.New("the picture is too large")
	ErrVague     = errors.New("the template fits nearly everywhere")
)

// Match is one place where the template shows.
type Match struct {
	Score float64         // 1 for the template itself, also when it is brighter or paler
	Box   image.Rectangle // in the picture's own coordinates
	Scale float64         // its size there, over the template's
}

// Options tune a search. The zero value finds the template at any display scaling.
type Options struct {
	Threshold float64   // the least score, above 0 and up to 1; 0 means DefaultThreshold
	Scales    []float64 // the sizes to try, over the template's; none means AllScales
}

// Validate reports a threshold or a scale that makes no sense.
func (o Options) Validate() error {
	if !(o.Threshold >= 0 && o.Threshold <= 1) {
		return fmt.Errorf("the threshold must be from 0 to 1, not %v", o.Threshold)
	}
	for _, scale := range o.Scales {
		if !(scale >= 0.1 && scale <= 10) {
			return fmt.Errorf("a scale must be from 0.1 to 10, not %v", scale)
		}
	}
	return nil
}

// displayScales are the steps from 100% to 200% that desktops offer.
var displayScales = [...]float64{1, 1.25, 1.5, 1.75, 2}

// ScalesFor lists the sizes that a template may have on a display of this scale, whichever it was cut on.
func ScalesFor(display float64) []float64 {
	scales := []float64{1}
	for _, cut := range displayScales {
		if cut != display {
			scales = append(scales, display/cut)
		}
	}
	return scales
}

// AllScales lists the sizes that a template may have when neither its display's scale nor the picture's is known.
func AllScales() []float64 {
	var scales []float64
	for _, display := range displayScales {
		scales = append(scales, ScalesFor(display)...)
	}
	slices.Sort(scales)
	return slices.Compact(scales)
}

// Find returns every match, best first, and equal ones in reading order. Of places that overlap by more than a third
// only the best counts. Alpha is ignored.
func Find(ctx context.Context, picture, template *image.RGBA, opts Options) ([]Match, error) {
	if opts.Threshold == 0 {
		opts.Threshold = DefaultThreshold
	}
	if len(opts.Scales) == 0 {
		opts.Scales = AllScales()
	}
	if err := validate(picture, template, opts); err != nil {
		return nil, err
	}
	original := newPattern(template, 1)
	if original.energy == 0 {
		return nil, fmt.Errorf("%w, so it has no score; cut one that includes an edge or some text", ErrFlat)
	}
	patterns := resized(original, opts.Scales, picture.Rect.Size())
	if len(patterns) == 0 {
		return nil, fmt.Errorf("%w: %s against %s; cut a smaller one, or check their order",
			ErrOversized, dimensions(template), dimensions(picture))
	}
	candidates, err := sweep(ctx, picture, patterns, opts.Threshold)
	if err != nil {
		return nil, err
	}
	return choose(ctx, picture, candidates, opts.Threshold)
}

func validate(picture, template *image.RGBA, opts Options) error {
	switch {
	case picture.Rect.Empty() || template.Rect.Empty():
		return fmt.Errorf("%w: the picture is %s and the template %s", ErrEmpty, dimensions(picture), dimensions(template))
	case raster.Area(picture.Rect) > MaxPixels:
		return fmt.Errorf("%w: %s is more than %d million pixels; search a part of it",
			ErrTooLarge, dimensions(picture), MaxPixels/1_000_000)
	}
	return opts.Validate()
}

// resized returns the template at each of the scales that give it a size of its own within room.
func resized(original *pattern, scales []float64, room image.Point) []*pattern {
	// Where two scales round to one size, the one nearer to 1 names it.
	scales = slices.SortedFunc(slices.Values(scales), func(a, b float64) int {
		return cmp.Compare(math.Abs(math.Log(a)), math.Abs(math.Log(b)))
	})
	var patterns []*pattern
	for _, scale := range scales {
		size := image.Pt(scaled(original.size.X, scale), scaled(original.size.Y, scale))
		worn := scale < 1 && min(size.X, size.Y) < minShrunkSide && len(patterns) > 0
		known := slices.ContainsFunc(patterns, func(p *pattern) bool { return p.size == size })
		if size.X > room.X || size.Y > room.Y || worn || known {
			continue
		}
		if size == original.size {
			patterns = append(patterns, original)
			continue
		}
		pixels := image.NewRGBA(image.Rectangle{Max: size})
		draw.CatmullRom.Scale(pixels, pixels.Rect, original.pixels, original.pixels.Rect, draw.Src, nil)
		if p := newPattern(pixels, scale); p.energy > 0 {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func scaled(length int, scale float64) int { return max(1, int(math.Round(float64(length)*scale))) }

func dimensions(img *image.RGBA) string { return fmt.Sprintf("%d×%d", img.Rect.Dx(), img.Rect.Dy()) }
