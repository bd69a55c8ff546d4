package secret

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	ellipsis = "…"
	// shortestPart is the shortest piece of a secret that is still hidden when the rest has been cut off.
	shortestPart = 4
	// escapeStarts are the bytes with which a character may begin when it is escaped.
	escapeStarts = `\&%+`
)

// matchLength returns how many bytes at the start of text spell value, or -1. Each character may be written as itself,
// or escaped as in JSON, XML, HTML, CSV, SQL or a URL. With cut, a start of value that ends in an ellipsis counts too.
func matchLength(text string, value []rune, cut bool) int {
	ends := []int{0} // an & or a backslash may or may not begin an escape, so each reading is followed
	best := -1
	for i, want := range value {
		var next []int
		for _, at := range ends {
			if cut && i >= shortestPart && strings.HasPrefix(text[at:], ellipsis) {
				best = at
			}
			for _, size := range [...]int{literalLength(text[at:], want), escapeLength(text[at:], want)} {
				if size > 0 && !slices.Contains(next, at+size) {
					next = append(next, at+size)
				}
			}
		}
		if next == nil {
			return best
		}
		ends = next
	}
	if last := value[len(value)-1]; last == '"' || last == '\'' || last == '\\' {
		return slices.Min(ends) // the second quote may be the one that closes the text
	}
	return slices.Max(ends)
}

func literalLength(text string, want rune) int {
	if r, size := utf8.DecodeRuneInString(text); r == want {
		return size
	}
	return 0
}

// escapeLength returns the length of an escape for want at the start of text, or 0.
func escapeLength(text string, want rune) int {
	if text == "" {
		return 0
	}
	switch first := text[0]; {
	case first == '\\':
		return backslashLength(text, want)
	case first == '&':
		end := strings.IndexByte(text[:min(len(text), 12)], ';') + 1
		if end > 0 && html.UnescapeString(text[:end]) == string(want) {
			return end
		}
	case first == '%':
		end := min(3*utf8.RuneLen(want), len(text))
		if decoded, _ := url.PathUnescape(text[:end]); decoded == string(want) && end > 1 {
			return end
		}
	case first == '+' && want == ' ':
		return 1
	case want == '\n' && strings.HasPrefix(text, "\r\n"), (want == '"' || want == '\'') && strings.HasPrefix(text, string(want)+string(want)):
		return 2
	}
	return 0
}

func backslashLength(text string, want rune) int {
	if high, low := utf16.EncodeRune(want); high != utf8.RuneError {
		pair := fmt.Sprintf(`\u%04x\u%04x`, high, low)
		if strings.EqualFold(text[:min(len(text), len(pair))], pair) {
			return len(pair)
		}
	}
	if r, _, rest, err := strconv.UnquoteChar(text, '"'); err == nil && r == want {
		return len(text) - len(rest)
	}
	if size := literalLength(text[1:], want); size > 0 && !unicode.IsLetter(want) && !unicode.IsDigit(want) {
		return 1 + size
	}
	return 0
}

// lookalikes are the characters that OCR confuses, each mapped to one of its group.
var lookalikes = strings.NewReplacer("o", "0", "i", "1", "l", "1", "s", "5", "b", "8", "z", "2", "g", "9")

// resembles reports whether text may be value as a field has cut or reformatted it, or as OCR has misread it. InField
// says that it stands just where value was typed, so that less of a likeness will do.
func resembles(text, value string, inField bool) bool {
	reading, whole := skeleton(text), skeleton(value)
	errors, shortest := len(whole)/4, 2*shortestPart
	if inField {
		errors, shortest = (len(whole)-1)/2, shortestPart
	}
	return len(whole) >= shortestPart && distanceWithin(reading, whole) <= errors ||
		len(reading) >= shortest && distanceWithin(whole, reading) <= len(reading)/4
}

func skeleton(text string) []rune {
	return slices.DeleteFunc([]rune(lookalikes.Replace(strings.ToLower(text))), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// distanceWithin returns the fewest edits that make part equal to some stretch of text.
func distanceWithin(text, part []rune) int {
	row := make([]int, len(text)+1) // zeros, since the stretch may start anywhere
	for i, want := range part {
		diagonal := row[0]
		row[0] = i + 1
		for j, r := range text {
			if r != want {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return slices.Min(row)
}
