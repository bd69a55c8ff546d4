package ocr

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The recogniser takes little notice of how large a glyph is beside its neighbours. This file decides by measuring
// between the characters that differ in little else.

// letters yields the characters that have a blob of their own.
func letters(words []word) iter.Seq2[*char, blob] {
	return func(yield func(*char, blob) bool) {
		for _, w := range words {
			for i, b := range w.blobs {
				if len(w.chars) == len(w.blobs) && 2*b.box.Dx() <= 3*b.box.Dy() && !yield(&w.chars[i], b) {
					return
				}
			}
		}
	}
}

// fixCase sets by their height the case of letters whose two forms differ in little else.
func fixCase(words []word) {
	tallTop, smallTop, baseline := math.MinInt, math.MaxInt, math.MaxInt
	for c, b := range letters(words) {
		if c.among("ABDEFGHKLMNRTYbdhk0123456789") {
			tallTop = max(tallTop, b.box.Min.Y)
		} else if c.among("aemnr") {
			smallTop, baseline = min(smallTop, b.box.Min.Y), min(baseline, b.box.Max.Y)
		}
	}
	for c, b := range letters(words) {
		switch top := b.box.Min.Y; {
		case c.text == "P" && b.box.Max.Y-2 >= baseline:
			c.text = "p"
		case !c.among("cosuvwxzCOSUVWXZ") || tallTop == math.MinInt:
		case top <= tallTop && top < smallTop:
			c.text = strings.ToUpper(c.text)
		case top >= smallTop && top > tallTop:
			c.text = strings.ToLower(c.text)
		}
	}
}

// fixLookalikes tells 1 from /, 0 from O, X from ×, # from 井 and * from 米, by slant, width and size.
func fixLookalikes(words []word) {
	lone := len(words) == 1 && len(words[0].chars) == 1
	for c, b := range letters(words) {
		width, height, whole := b.box.Dx(), b.box.Dy(), len(b.shapes) == 1
		switch {
		case c.text == "1" && whole && height > 9 && isSlash(b.shapes[0]):
			c.text = "/"
		case c.text == "0" && whole && c.confidence < 0.95 && 8*width >= 7*height:
			c.text = "O"
		case lone && c.text == "X" && width >= height:
			c.text = "×"
		case lone && c.text == "井" && 8*width < 7*height:
			c.text = "#"
		case lone && c.isWide() && height > 4 && height < 9:
			c.text = "*"
		}
	}
}

// fixPipes tells a terminal's | from I, l and 1, which have serifs in its fonts.
func fixPipes(words []word) {
	for _, w := range words {
		if len(w.chars) == 1 && 5*w.box.Dx() <= w.box.Dy() && w.chars[0].among("Il1") {
			w.chars[0].text = "|"
		}
	}
}

// fixKana replaces Japanese syllables by the Chinese characters that look the same, in a text without other kana.
func fixKana(chars []char) {
	kana, han := []rune("ロカエニタトハー"), []rune("口力工二夕卜八一")
	if slices.ContainsFunc(chars, func(c char) bool {
		return unicode.In(c.rune(), unicode.Hiragana, unicode.Katakana) && !slices.Contains(kana, c.rune())
	}) {
		return
	}
	for i, c := range chars {
		if at := slices.Index(kana, c.rune()); at >= 0 {
			chars[i].text = string(han[at])
		}
	}
}
