// Package notation tells a value that a program has written in its own format from one that it has changed.
package notation

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Same reports whether shown is the value that was entered: the same text, the same number, date or time in another
// format, or the text inside an input mask. Blank is what the field showed beforehand, which tells its units.
func Same(entered, shown, blank string) bool {
	entered, shown = normalize(entered), normalize(shown)
	if entered == shown {
		return true
	}
	before, _ := parseNumber(normalize(blank))
	want, wantsNumber := parseNumber(entered)
	have, hasNumber := parseNumber(shown)
	switch {
	case entered == "": // a number field or a mask is never quite empty
		return hasNumber && have.digits == "0" && have.knownUnit(before) || strings.Trim(shown, maskCharacters+"_") == ""
	case sameMoment(entered, shown):
		return true
	case wantsNumber && hasNumber && want.same(have, before):
		return true
	case wantsNumber && hasNumber && have.knownUnit(before):
		return false
	}
	return masked(entered, shown)
}

// IsFigure reports a text that is a plain number, a date or a time.
func IsFigure(text string) bool {
	n, isNumber := parseNumber(normalize(text))
	_, isMoment := parseMoment(normalize(text))
	return isNumber && n.knownUnit(number{}) || isMoment
}

// DifferentNumbers reports two texts that are both plain numbers, and not the same.
func DifferentNumbers(a, b string) bool {
	x, isNumber := parseNumber(normalize(a))
	y, isNumberToo := parseNumber(normalize(b))
	return isNumber && isNumberToo && x.knownUnit(y) && (x.digits != y.digits || x.negative != y.negative)
}

// normalize removes the differences of width and line ends, invisible marks, and the space around a text.
func normalize(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || unicode.Is(unicode.Cf, r):
			return -1
		case r == '−':
			return '-'
		case r >= '！' && r <= '～', r == '￥', unicode.Is(unicode.Zs, r):
			return []rune(norm.NFKC.String(string(r)))[0]
		}
		return r
	}, norm.NFC.String(text))
	return strings.TrimSpace(text)
}

// maskCharacters are what input masks put between the characters that are typed.
const maskCharacters = " ()-./:"

// masked reports whether shown is entered with a mask's characters added, as in (555) 010-4477.
func masked(entered, shown string) bool {
	rest := []rune(entered)
	for _, r := range shown {
		switch {
		case len(rest) > 0 && r == rest[0]:
			rest = rest[1:]
		case !strings.ContainsRune(maskCharacters, r):
			return false
		}
	}
	return len(rest) == 0 && strings.ContainsFunc(entered, unicode.IsDigit) && !hasFraction(entered)
}

// hasFraction reports a number such as 1.5, which a mask would make another.
func hasFraction(text string) bool {
	_, isNumber := parseNumber(text)
	return isNumber && strings.ContainsAny(text, ".,")
}
