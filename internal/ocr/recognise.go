package ocr

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"deskbot/internal/ocr/nn"
)

// Sizes in the recogniser's pixels.
const (
	lineHeight = 48
	lineMargin = 8
	stepWidth  = 8   // it names one character, or none, for each step across
	longest    = 900 // a longer line is read in parts, which bounds memory

	// Text is scaled to inkHeight, which enlarges a screen's small text about three times. While a character is in
	// doubt it is read again: larger, and then as if it were all small letters.
	inkHeight, largerHeight, smallLetterHeight = 32, 38, 23
	certainEnough                              = 0.75
)

// char is one character that the recogniser read.
type char struct {
	text       string
	confidence float64
	x          float64 // about its middle
}

func (c char) rune() rune {
	r, _ := utf8.DecodeRuneInString(c.text)
	return r
}

func (c char) among(set string) bool { return strings.Contains(set, c.text) }

// recognise reads a strip's characters.
func (j job) recognise(ctx context.Context, s *strip) ([]char, error) {
	parts, err := each(ctx, s.parts(), func(ctx context.Context, part image.Rectangle) ([]char, error) {
		ink := s.ink.SubImage(part).(*image.Gray)
		key := pixelKey(ink.Pix, ink.Stride, part.Size(), s.setting)
		chars, err := j.strips.get(ctx, key, func() ([]char, error) { return j.recogniseSurely(ctx, ink, s.setting) })
		chars = slices.Clone(chars)
		for i := range chars {
			chars[i].x += float64(part.Min.X)
		}
		return chars, err
	})
	for i := 1; i < len(parts); i++ { // the recogniser saw neither side of the gap between two parts
		if len(parts[i]) > 0 && len(parts[i-1]) > 0 && !parts[i][0].isWide() {
			space := char{" ", 1, (parts[i-1][len(parts[i-1])-1].x + parts[i][0].x) / 2}
			parts[i] = slices.Insert(parts[i], 0, space)
		}
	}
	return slices.Concat(parts...), err
}

// parts cuts a long strip at its widest gaps.
func (s *strip) parts() []image.Rectangle {
	limit := longest * s.height / inkHeight
	var parts []image.Rectangle
	rest := s.ink.Rect
	for rest.Dx() > limit {
		cut, widest := rest.Min.X+limit, 0
		for i := 1; i < len(s.blobs); i++ {
			left, right := s.blobs[i-1].box.Max.X, s.blobs[i].box.Min.X
			if at := (left + right) / 2; at > rest.Min.X+limit/3 && at < min(rest.Min.X+limit, rest.Max.X-limit/8) &&
				right-left >= widest {
				cut, widest = at, right-left
			}
		}
		parts = append(parts, image.Rect(rest.Min.X, rest.Min.Y, cut, rest.Max.Y))
		rest.Min.X = cut
	}
	return append(parts, rest)
}

// recogniseSurely returns the surest reading of the ink.
func (j job) recogniseSurely(ctx context.Context, ink *image.Gray, s setting) (best []char, err error) {
	for i, height := range []float64{inkHeight, largerHeight, smallLetterHeight} {
		chars, err := j.recogniseAt(ctx, ink, height/float64(s.height))
		if err != nil {
			return nil, err
		}
		if i == 0 || len(chars) > 0 && certainty(chars) > certainty(best) {
			best = chars
		}
		if !s.detected || certainty(best) >= certainEnough || i > 0 && len(best) > 4 {
			break
		}
	}
	return best, nil
}

// certainty is the chance that all characters are right, spaces aside.
func certainty(chars []char) float64 {
	product := 1.0
	for _, c := range chars {
		if c.text != " " && c.confidence < 0.95 {
			product *= c.confidence
		}
	}
	return product
}

// recogniseAt returns characters whose places are relative to the ink's left side.
func (j job) recogniseAt(ctx context.Context, ink *image.Gray, scale float64) (chars []char, err error) {
	size := ink.Rect.Size()
	width := int(math.Ceil((float64(size.X)*scale+2*lineMargin)/stepWidth)) * stepWidth
	left, top := (float64(size.X)-float64(width)/scale)/2, (float64(size.Y)-lineHeight/scale)/2
	err = j.workers.do(ctx, func(w *worker) error {
		input := w.picture(width, lineHeight)
		paintInk(input, ink, taps(width, left, scale, size.X), taps(lineHeight, top, scale, size.Y))
		output, err := j.recogniser.Run(ctx, &w.scratch, input)
		if err != nil {
			return err
		}
		if len(output.Shape) != 3 || output.Shape[2] != len(j.alphabet.texts) {
			return fmt.Errorf("%w: the recogniser's output, of shape %v, does not fit a dictionary of %d characters",
				nn.ErrModel, output.Shape, len(j.alphabet.texts)-2)
		}
		chars = j.alphabet.decode(output.Data)
		for i := range chars {
			chars[i].x = left + chars[i].x*float64(width)/float64(output.Shape[1])/scale
		}
		return nil
	})
	return chars, err
}

// paintInk scales ink into the recogniser's input, as black (-1) on white (1).
func paintInk(input nn.Picture, ink *image.Gray, across, down []tap) {
	line := make([]float32, ink.Rect.Dx())
	dst := input.Pix
	for _, rows := range down {
		clear(line)
		for i, weight := range rows.weights {
			for x, depth := range ink.Pix[(rows.first+i)*ink.Stride:][:len(line)] {
				line[x] += weight * float32(depth)
			}
		}
		for _, columns := range across {
			var depth float32
			for i, weight := range columns.weights {
				depth += weight * line[columns.first+i]
			}
			value := 1 - depth*(2.0/255)
			dst[0], dst[1], dst[2], dst = value, value, value, dst[3:]
		}
	}
}
