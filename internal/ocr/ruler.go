package ocr

import (
	"image"
	"math"
	"slices"
	"unicode"
)

// ruler measures the gaps of one strip.
type ruler struct {
	cell       float64 // the usual advance of a narrow character
	monospaced bool
	kerning    float64 // the usual gap between letters
}

func measure(blobs []blob, chars []char) ruler {
	box := boxOf(blobs)
	cells := len(chars)
	for _, c := range chars {
		if c.isWide() {
			cells++
		}
	}
	// Spaces are not counted, so the gaps wide enough to be one are left out of the width.
	width, space := box.Dx()+1, max(3, box.Dy()*2/5)
	blanks := []int{space / 2}
	for i := 1; i < len(blobs); i++ {
		blank := gapBetween(blobs[i-1].box, blobs[i].box)
		blanks = append(blanks, blank)
		if blank > space {
			width -= blank - space/2
		}
	}
	cell := max(float64(width)/float64(cells), 0.42*float64(box.Dy()))
	if pitch, regular := latticePitch(blobs, cell); regular && cells == len(chars) {
		return ruler{cell: pitch, monospaced: true}
	}
	slices.Sort(blanks)
	return ruler{cell: cell, kerning: float64(blanks[len(blanks)/3])}
}

// latticePitch looks near guess for a pitch at which the letters stand in a regular row, as a terminal's do.
func latticePitch(blobs []blob, guess float64) (pitch float64, regular bool) {
	letters := slices.DeleteFunc(slices.Clone(blobs), func(b blob) bool { return float64(b.box.Dx()) > 1.4*guess })
	if len(letters) < 6 {
		return 0, false
	}
	best, span := 0.0, float64(boxOf(blobs).Dx())
	for try := 0.9 * guess; try < 1.35*guess; try += try * try / span / 12 {
		var sines, cosines float64
		for _, b := range letters {
			sine, cosine := math.Sincos(math.Pi * float64(b.box.Min.X+b.box.Max.X-2*blobs[0].box.Min.X) / try)
			sines, cosines = sines+sine, cosines+cosine
		}
		if agreement := math.Hypot(sines, cosines) / float64(len(letters)); agreement > best {
			best, pitch = agreement, try
		}
	}
	return pitch, best > 0.72+1.4/float64(len(letters))
}

// judge says whether the gap between two blobs is a space, and whether it is wide enough to end the line: more than
// one space.
func (r ruler) judge(before, after image.Rectangle, left, right char, readAsSpace bool) (space, far bool) {
	width := float64(gapBetween(before, after))
	// A narrow letter may stand in the middle of a whole cell, and Chinese punctuation in a corner of two.
	bare := width
	for _, side := range []image.Rectangle{before, after} {
		bare -= max(0, 0.75*r.cell-float64(side.Dx())) / 2
	}
	punctuated := left.isWide() && unicode.IsPunct(right.rune()) || right.isWide() && unicode.IsPunct(left.rune())
	switch {
	case left.isWidePunctuation() || right.isWidePunctuation():
		far = bare >= 2.4*r.cell
		return far, far
	case bare >= 1.6*r.cell:
		return true, true
	case r.monospaced:
		return bare >= 0.8*r.cell, false
	case left.isWide() && right.isWide():
		return bare >= 0.85*r.cell, false
	case punctuated:
		return readAsSpace && width >= 0.5*r.cell, false
	}
	lettered := unicode.In(left.rune(), unicode.Latin) && unicode.In(right.rune(), unicode.Latin)
	if readAsSpace {
		return width >= max(r.kerning+1, 0.3*r.cell), false
	}
	return bare >= 0.85*r.cell || width >= r.kerning+3 && bare >= 0.65*r.cell && lettered, false
}
