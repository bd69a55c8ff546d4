package ocr

import (
	"image"
	"math"
	"strings"
	"unicode"
)

// word is characters with the ink that they were read from.
type word struct {
	chars  []char
	blobs  []blob
	box    image.Rectangle
	joined bool // no space parts it from the word before: it stands alone only to be judged as an icon
	far    bool // the gap before it ends a line
}

// isWide reports whether a character takes two cells of a terminal, as Chinese ones do.
func (c char) isWide() bool { return c.rune() >= 0x2e80 }

// isWidePunctuation is true of signs such as ， and （, whose cell is mostly blank.
func (c char) isWidePunctuation() bool {
	return c.rune() > unicode.MaxLatin1 && unicode.IsPunct(c.rune())
}

// lines turns what was read in a strip into lines without icons.
func (s *strip) lines(chars []char) []Line {
	var lines []Line
	var current []word
	flush := func() {
		if len(current) > 0 {
			lines, current = append(lines, lineOf(current)), nil
		}
	}
	fixKana(chars)
	words := s.words(chars)
	for i, w := range words {
		if w.far {
			flush()
		}
		last := i+1 == len(words) || words[i+1].far
		atEnd := !w.joined && (last || len(current) == 0 && !words[i+1].joined) // the C of C:\ does not stand alone
		if len(w.chars) == 0 || !s.trusted && w.isIcon(s.detected, atEnd) {
			flush()
			continue
		}
		current = append(current, w)
	}
	flush()
	return lines
}

func lineOf(words []word) Line {
	var line Line
	count := 0
	for i, w := range words {
		if i == 0 || !w.joined {
			line.Words = append(line.Words, Word{})
		}
		last := &line.Words[len(line.Words)-1]
		for _, c := range w.chars {
			last.Text += c.text
			line.Confidence += c.confidence
		}
		last.Box, line.Box, count = last.Box.Union(w.box), line.Box.Union(w.box), count+len(w.chars)
	}
	var texts []string
	for _, w := range line.Words {
		texts = append(texts, w.Text)
	}
	line.Text, line.Confidence = strings.Join(texts, " "), line.Confidence/float64(count)
	return line
}

// words parts a strip at its spaces. The recogniser both drops and invents them, so the ink has the last word.
func (s *strip) words(read []char) []word {
	var chars []char
	spaced := map[int]bool{} // by the index of the character that follows
	for _, c := range read {
		if strings.TrimSpace(c.text) == "" {
			spaced[len(chars)] = true
		} else {
			chars = append(chars, c)
		}
	}
	if len(chars) == 0 {
		return nil
	}
	if len(s.blobs) == 0 {
		return s.wordsByPlace(chars, spaced)
	}
	if len(chars) == len(s.blobs) { // then the ink knows each character's place better
		for i, b := range s.blobs {
			if middle := float64(b.box.Min.X+b.box.Max.X) / 2; math.Abs(chars[i].x-middle) < float64(s.height)/2 {
				chars[i].x = middle
			}
		}
	}
	ruler := measure(s.blobs, chars)
	words := s.wordsByGaps(chars, spaced, ruler)
	fixCase(words)
	fixLookalikes(words)
	if ruler.monospaced {
		fixPipes(words)
	}
	return words
}

func (s *strip) wordsByGaps(chars []char, spaced map[int]bool, ruler ruler) []word {
	var words []word
	var next word
	var from gap
	end := func(to gap) {
		next.chars, next.blobs = chars[from.char:to.char], s.blobs[from.blob:to.blob]
		next.box = boxOf(next.blobs)
		words, from = append(words, next), to
	}
	for _, g := range gapsBetween(s.blobs, chars) {
		before, after := s.blobs[g.blob-1], s.blobs[g.blob]
		// Ink beyond the first or last character is a stroke of it, unless it is set apart.
		space, far := before.look != after.look || float64(g.width) >= ruler.cell, false
		if g.char > 0 && g.char < len(chars) {
			space, far = ruler.judge(before.box, after.box, chars[g.char-1], chars[g.char], spaced[g.char])
			space = space && (float64(g.width) > ruler.cell || !insideNumber(chars, g.char))
		}
		if space || before.look != after.look && g.width >= 3 {
			end(g)
			next = word{joined: !space, far: far}
		}
	}
	end(gap{blob: len(s.blobs), char: len(chars)})
	return words
}

// insideNumber reports whether the character at index follows a decimal point or a thousands separator.
func insideNumber(chars []char, index int) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(chars) && unicode.IsDigit(chars[i].rune()) }
	return isDigit(index-2) && isDigit(index) && (chars[index-1].text == "." ||
		chars[index-1].text == "," && isDigit(index+1) && isDigit(index+2) && !isDigit(index+3))
}

// wordsByPlace parts a strip whose ink is unknown where the recogniser saw spaces.
func (s *strip) wordsByPlace(chars []char, spaced map[int]bool) []word {
	var words []word
	for i, c := range chars {
		if i == 0 || spaced[i] {
			words = append(words, word{})
		}
		half := s.height / 3
		if c.isWide() {
			half = s.height * 3 / 5
		}
		w := &words[len(words)-1]
		cell := image.Rect(int(c.x)-half, s.box.Min.Y, int(c.x)+half, s.box.Max.Y)
		w.chars, w.box = append(w.chars, c), w.box.Union(cell.Intersect(s.box))
	}
	return words
}

// gap is blank columns, with the indexes of the blob and of the character that follow them.
type gap struct{ blob, char, width int }

// gapsBetween returns the widest gap between each two characters, and before the first and after the last.
func gapsBetween(blobs []blob, chars []char) []gap {
	var gaps []gap
	next := 0
	for i := 1; i < len(blobs); i++ {
		left, right := blobs[i-1].box.Max.X, blobs[i].box.Min.X
		for next < len(chars) && chars[next].x < float64(left+right)/2 {
			next++
		}
		g := gap{i, next, right - left}
		if last := len(gaps) - 1; last < 0 || gaps[last].char != next {
			gaps = append(gaps, g)
		} else if g.width > gaps[last].width {
			gaps[last] = g
		}
	}
	return gaps
}
