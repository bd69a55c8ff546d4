package scene

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/textmetric"

	"golang.org/x/text/unicode/norm"
)

// Quote puts screen text in quotes, escaping whatever could forge a line.
func Quote(text string) string { return strconv.QuoteToGraphic(text) }

// Fold drops the differences that a person does not see as such: case, width and spacing.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
}

// name is a control's name as it is compared.
type name struct {
	core string
	key  string // the S of 保存(S): either side may leave it out, but two of them must agree
}

var (
	mnemonicMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\s(])_(\pL)|&([\pL\d])`) })
	mnemonicKey  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+)\(([a-z0-9])\)$`) })
)

func parseName(text string) name {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\t") // a menu item's shortcut follows a tab
	if strings.ContainsAny(text, "&_") {
		text = mnemonicMark().ReplaceAllString(text, "$1$2$3")
	}
	core := trimEnding(Fold(text))
	if strings.HasSuffix(core, ")") {
		if parts := mnemonicKey().FindStringSubmatch(core); parts != nil && !isASCII(parts[1]) {
			return name{trimEnding(parts[1]), parts[2]}
		}
	}
	return name{core: core}
}

// trimEnding removes a trailing colon or ellipsis, unless that is all there is.
func trimEnding(text string) string {
	trimmed := strings.TrimSuffix(text, ":")
	bare := strings.TrimRight(trimmed, ".")
	// OCR may see one dot of three, but the one after a number is no ellipsis.
	if last, _ := utf8.DecodeLastRuneInString(bare); len(trimmed)-len(bare) > 1 || !unicode.IsDigit(last) {
		trimmed = bare
	}
	if trimmed == "" {
		return text
	}
	return trimmed
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func (n name) equals(m name) bool {
	return n.core == m.core && (n.key == m.key || n.key == "" || m.key == "")
}

// SameName reports whether two names are one, ignoring case, width, spacing, mnemonics and a trailing colon or ellipsis.
func SameName(a, b string) bool { return parseName(a).equals(parseName(b)) }

// PromisesDialog reports whether a name has the ellipsis of a command that asks for more.
func PromisesDialog(name string) bool { return strings.Contains(Fold(name), "...") }

// Occurrences counts how often text stands in line, ignoring case, width and spacing. A part of a longer word or number
// does not count: "Saved 1" is not in "Saved 12", nor "saved" in "Unsaved".
func Occurrences(line, text string) int {
	var runes []rune
	var starts []bool // whether a new word begins at each rune
	previous := ' '
	for _, r := range strings.ToLower(norm.NFKC.String(line)) {
		if !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
			runes, starts = append(runes, r), append(starts, !oneWord(previous, r))
		}
		previous = r
	}
	starts = append(starts, true)
	want, count := Fold(text), 0
	for i, n := 0, utf8.RuneCountInString(want); n > 0 && i+n <= len(runes); i++ {
		if starts[i] && starts[i+n] && string(runes[i:i+n]) == want {
			count++
		}
	}
	return count
}

// oneWord reports whether two neighbours belong to one number, or to one word of a script that is written with spaces.
func oneWord(a, b rune) bool {
	spaced := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek) }
	return unicode.IsDigit(a) && unicode.IsDigit(b) || spaced(a) && spaced(b)
}

// Distance is the number of characters that must be changed to make one text the other, ignoring case, width and spacing.
func Distance(a, b string) int { return textmetric.EditDistance(Fold(a), Fold(b)) }

// Shorten cuts the middle out of a text that is longer than most characters.
func Shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
}

// HasWord reports a text with a letter or a digit.
func HasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// WithoutDirection drops the invisible marks that programs put around amounts and dates to set the direction of writing.
func WithoutDirection(text string) string {
	return strings.Map(func(r rune) rune { return pick(unicode.Is(unicode.Bidi_Control, r), -1, r) }, text)
}
