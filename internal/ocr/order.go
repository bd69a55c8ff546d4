package ocr

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/raster"
)

// outermost drops the lines that lie within a believable other one, such as the hole of a large 0.
func outermost(lines []Line) []Line {
	slices.SortStableFunc(lines, func(a, b Line) int { return raster.Area(b.Box) - raster.Area(a.Box) })
	var kept []Line
	for _, line := range lines {
		covers := func(other Line) bool {
			return raster.Centre(line.Box).In(other.Box) && other.Confidence >= minConfidence
		}
		if !slices.ContainsFunc(kept, covers) {
			kept = append(kept, line)
		}
	}
	return kept
}

// inReadingOrder sorts lines into rows from the top, and each row from the left.
func inReadingOrder(lines []Line) []Line {
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(raster.Centre(a.Box).Y-raster.Centre(b.Box).Y, byLeft(a.Box, b.Box))
	})
	for start, end := 0, 0; start < len(lines); start = end {
		for end = start + 1; end < len(lines) && sameRow(lines[start].Box, lines[end].Box); {
			end++
		}
		slices.SortStableFunc(lines[start:end], func(a, b Line) int { return byLeft(a.Box, b.Box) })
	}
	return lines
}

func sameRow(a, b image.Rectangle) bool { return 2*sharedRows(a, b) >= min(a.Dy(), b.Dy()) }

// joinSpacedLabels mends labels such as "姓　　名：", which Chinese forms spread out to line up with longer ones. Three
// lone characters in a row, or two with a line between them, are cells and stay apart.
func joinSpacedLabels(p *image.RGBA, lines []Line) []Line {
	pair := func(i int) bool { return i >= 0 && i+1 < len(lines) && isSpacedPair(p, lines[i], lines[i+1]) }
	var joined []Line
	for i := 0; i < len(lines); i++ {
		if pair(i) && !pair(i-1) && !pair(i+1) {
			joined = append(joined, joinLines(lines[i:i+2]))
			i++
		} else {
			joined = append(joined, lines[i])
		}
	}
	return joined
}

func isSpacedPair(p *image.RGBA, left, right Line) bool {
	isLone := func(text string) bool {
		r, size := utf8.DecodeRuneInString(text)
		return size == len(text) && unicode.Is(unicode.Han, r)
	}
	if !isLone(left.Text) || !isLone(strings.TrimRight(right.Text, ":：")) || !sameRow(left.Box, right.Box) {
		return false
	}
	both := left.Box.Union(right.Box)
	between := image.Rect(left.Box.Max.X+1, both.Min.Y, right.Box.Min.X-1, both.Max.Y)
	return 2*between.Dx() <= 5*both.Dy() && share(between, func(x, y int) bool {
		return colourAt(p, x, y).distance(colourAt(p, between.Min.X, y)) > 8
	}) == 0
}
