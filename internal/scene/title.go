package scene

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskbot/internal/desktop"
)

// titleSeparator divides a title such as "Orders | Shop - Chromium" into its parts.
var titleSeparator = regexp.MustCompile(`\s[-–—·•»>/]\s|[|:]`)

// SurelyNamed reports whether a name from a routine means w, and not some window whose title happens to contain it.
// It must be the program's name, the whole title, or the first words of one of the title's parts. A title that is
// the name plus a qualifier does not count: "Orders - Test company" and "Orders (returns)" may be other programs.
func SurelyNamed(w desktop.Window, name string) bool {
	if Fold(w.Title) == Fold(name) || IsProgram(w, name) {
		return true
	}
	title, name := plainTitle(w.Title), plainTitle(name)
	starts := []int{0}
	for _, separator := range titleSeparator.FindAllStringIndex(title, -1) {
		starts = append(starts, separator[1])
	}
	return slices.ContainsFunc(starts, func(start int) bool {
		rest, found := strings.CutPrefix(strings.TrimLeft(title[start:], " *["), name)
		next, _ := utf8.DecodeRuneInString(rest)
		if !found || unicode.IsLetter(next) || unicode.IsDigit(next) {
			return false
		}
		return start > 0 || !isQualifier(rest, w)
	})
}

func plainTitle(title string) string {
	return strings.TrimLeft(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(title))), " "), "*")
}

// isQualifier reports whether the rest of a title is set apart and says which window of that name this is. Marks, numbers,
// a maximised child form's "- [title]" and the program's own name say no such thing.
func isQualifier(rest string, w desktop.Window) bool {
	rest = strings.TrimLeft(rest, " ")
	first, _ := utf8.DecodeRuneInString(rest)
	if unicode.IsLetter(first) || strings.HasPrefix(rest, "- [") {
		return false
	}
	words := strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	namesProgram := len(last) > 3 && strings.Contains(Fold(w.App+" "+w.Class), last)
	return !namesProgram || len(titleSeparator.FindAllString(" "+rest, -1)) != 1
}
