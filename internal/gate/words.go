package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"deskbot/internal/action"
)

// Cyrillic and Greek letters, and the Latin ones that they pass for.
const (
	lookalikes = "авеіјкмнорсѕтухαβεικμνορτυχıς"
	latin      = "abeijkmhopcstyxabeikmnoptyxis"
)

// fold removes the differences that a reader overlooks: case, width, accents, invisible characters and look-alikes.
func fold(text string) string {
	from := []rune(lookalikes)
	return strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Mn, unicode.Cf, unicode.Cc):
			return -1
		case r > unicode.MaxASCII && slices.Contains(from, r):
			return rune(latin[slices.Index(from, r)])
		}
		return r
	}, norm.NFKD.String(text))
}

// deniedWord is an entry of safety.deny_words.
type deniedWord struct {
	written string
	pattern *regexp.Regexp // over folded text
}

// parseDeniedWord matches the entry at the start or end of a word ("reformat", but not "information"), or spelled out
// with anything between its letters ("f-o-r-m-a-t"). Chinese has no word ends, and matches anywhere.
func parseDeniedWord(written string) (deniedWord, error) {
	letters := strings.Split(strings.ReplaceAll(fold(written), " ", ""), "")
	if len(letters) == 0 {
		return deniedWord{}, fmt.Errorf("%q has no visible character", written)
	}
	start, end := "", ""
	if isLatin(letters[0]) {
		start = `(?:^|[^a-z])`
	}
	if isLatin(letters[len(letters)-1]) {
		end = `(?:$|[^a-z])`
	}
	for i, letter := range letters {
		letters[i] = regexp.QuoteMeta(letter)
	}
	plain := strings.Join(strings.Fields(regexp.QuoteMeta(fold(written))), " *")
	spread := strings.Join(letters, `[ \pP\pS]*`)
	pattern, err := regexp.Compile(start + plain + "|" + plain + end + "|" + start + spread + end)
	return deniedWord{written, pattern}, err
}

func isLatin(letter string) bool { return letter >= "a" && letter <= "z" }

func (w deniedWord) count(folded string) int { return len(w.pattern.FindAllStringIndex(folded, -1)) }

// checkWords denies input that makes a denied word appear. One that is there already does not block the field.
func (p *Policy) checkWords(intent action.Intent, c Circumstances) error {
	if len(p.denyWords) == 0 || intent.Text == "" && len(intent.Keys) == 0 {
		return nil
	}
	edits := [][2]string{{"", intent.Text}}
	lines := []line{c.Typed.lineOf(intent)}
	if intent.Control != nil {
		lines = append(lines, line{Left: intent.Control.Value})
	}
	for _, before := range lines {
		if after := before.edited(intent); !intent.Replace && !strings.HasPrefix(before.text(), after.text()) {
			edits = append(edits, [2]string{before.text(), after.text()})
		}
	}
	for _, edit := range edits {
		before, after := fold(edit[0]), fold(edit[1])
		for _, word := range p.denyWords {
			if word.count(after) > word.count(before) {
				return fmt.Errorf("this would type %q, which is in safety.deny_words", word.written)
			}
		}
	}
	return nil
}
