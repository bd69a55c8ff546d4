package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// cellBreak stands between the phrases of a line. A text may run across it, but each side is a message of its own.
const cellBreak = "\v"

// Lines returns a pane's lines in the form in which expectations read them.
func Lines(lines []scene.TextLine) []string {
	joined := make([]string, len(lines))
	for i, line := range lines {
		joined[i] = line.Join(cellBreak)
	}
	return joined
}

// match is a place where an expected text stands, with the rest of its message on each side.
type match struct{ before, text, after string }

func matchAt(lines string, start, end int) match {
	before, after := lines[:start], lines[end:]
	before = before[strings.LastIndexAny(before, "\n"+cellBreak)+1:]
	if cut := strings.IndexAny(after, "\n"+cellBreak); cut >= 0 {
		after = after[:cut]
	}
	return match{before, lines[start:end], after}
}

func (m match) message() string {
	return strings.TrimSpace(strings.ReplaceAll(m.before+m.text+m.after, cellBreak, " "))
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d]*[\d.,]*\d`) })

var groupedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?$`) })

// widePunctuation gets its space, so that it still ends a clause once it is narrow.
var widePunctuation = strings.NewReplacer("，", ", ", "；", "; ", "！", "! ", "？", "? ")

// normalize removes differences of width, and writes 1,200.50 as 1200.5. Three decimals stay, since 1.200 may be 1200.
func normalize(text string) string {
	text = norm.NFKC.String(widePunctuation.Replace(text))
	if !strings.ContainsAny(text, ".,") {
		return text
	}
	return number().ReplaceAllStringFunc(text, func(token string) string {
		digits := strings.TrimLeftFunc(token, isHan)
		parts := groupedNumber().FindStringSubmatch(digits)
		if parts == nil {
			return token
		}
		decimals := parts[2]
		if len(decimals) != len(".000") {
			decimals = strings.TrimSuffix(strings.TrimRight(decimals, "0"), ".")
		}
		return strings.TrimSuffix(token, digits) + strings.ReplaceAll(parts[1], ",", "") + decimals
	})
}

// findText lists the places where text stands in lines, ignoring case, width and spacing. Fold is unicode.ToLower, or
// foldLookAlike.
func findText(lines, text string, fold func(rune) rune) (matches []match) {
	lines = normalize(lines)
	var shown []rune
	var starts, ends []int // of each rune that counts
	for at, r := range lines {
		if !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
			_, size := utf8.DecodeRuneInString(lines[at:])
			shown, starts, ends = append(shown, fold(r)), append(starts, at), append(ends, at+size)
		}
	}
	wanted := []rune(strings.Map(fold, scene.Fold(normalize(text))))
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(shown); i++ {
		if slices.Equal(shown[i:i+len(wanted)], wanted) {
			matches = append(matches, matchAt(lines, starts[i], ends[i+len(wanted)-1]))
		}
	}
	return matches
}

// foldLookAlike gives one character for all that OCR reads alike.
func foldLookAlike(r rune) rune {
	if folded := []rune(scene.FoldLookAlikes(string(r))); len(folded) == 1 {
		return folded[0]
	}
	return r
}

// whole reports whether the match is no mere part of a longer word, name, code or number.
func (m match) whole() bool { return m.beginsWhole() && m.endsWhole() }

func (m match) beginsWhole() bool {
	outer, rest := lastRune(m.before)
	further, _ := lastRune(rest)
	inner, _ := firstRune(m.text)
	switch {
	case isHan(outer) && isHan(inner):
		return vocab.BeginsWithWording(m.text) || vocab.EndsInWording(m.before) || vocab.EndsInNoun(m.before)
	case outer == '-' && unicode.IsDigit(inner):
		return false
	case sameClass(outer, inner):
		return false
	case isCoded(outer) && isCoded(inner), connects(further, outer, inner):
		return beginsWithWord(m.text) || !connects(further, outer, inner) && endsInWord(m.before) // OCR loses spaces
	}
	return true
}

func (m match) endsWhole() bool {
	outer, rest := firstRune(m.after)
	further, _ := firstRune(rest)
	inner, _ := lastRune(m.text)
	switch {
	case isHan(inner) && isHan(outer):
		return vocab.EndsInWording(m.text) || vocab.BeginsWithWording(m.after)
	case sameClass(inner, outer):
		return false
	case isCoded(inner) && isCoded(outer), connects(inner, outer, further):
		return endsInWord(m.text) || beginsWithWord(m.after)
	case outer == ' ' && unicode.IsUpper(further): // "Saved Ada" in "Saved Ada Lovelace"
		name, _ := firstRune(m.text[strings.LastIndexByte(m.text, ' ')+1:])
		return !unicode.IsUpper(name) || !unicode.IsLetter(inner) || !vocab.SaysSuccess(m.text) ||
			vocab.EndsInWording(m.text) || vocab.BeginsWithWording(rest)
	}
	return true
}

func firstRune(text string) (r rune, rest string) {
	r, size := utf8.DecodeRuneInString(text)
	return r, text[size:]
}

func lastRune(text string) (r rune, rest string) {
	r, size := utf8.DecodeLastRuneInString(text)
	return r, text[:len(text)-size]
}

// minWord is the length from which letters beside a digit are a word, and no part of a code.
const minWord = 4

func beginsWithWord(text string) bool {
	word := strings.TrimSuffix(text, strings.TrimLeftFunc(text, isSpaced))
	return len(word) >= minWord && vocab.IsWording(word)
}

func endsInWord(text string) bool {
	word := strings.TrimPrefix(text, strings.TrimRightFunc(text, isSpaced))
	return len(word) >= minWord && vocab.IsWording(word)
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// isSpaced reports a letter of a script that is written with spaces.
func isSpaced(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek) }

// isCoded reports a character of a word, code or number.
func isCoded(r rune) bool { return unicode.IsDigit(r) || isSpaced(r) }

func sameClass(a, b rune) bool {
	return unicode.IsDigit(a) && unicode.IsDigit(b) || isSpaced(a) && isSpaced(b)
}

// connects reports whether mark makes one code or number of its neighbours, as in A1-2, 10:30 and example.com.
func connects(left, mark, right rune) bool {
	if mark == ',' || mark == ':' {
		return unicode.IsDigit(left) && unicode.IsDigit(right)
	}
	return strings.ContainsRune("-_.@/", mark) && isCoded(left) && isCoded(right)
}

// Entered is the values that stood in fields. A word in one, as in "Error Ltd" or 未来科技, is not the program's.
type Entered []string

const maxEntered = 100

// With returns the values and some more, without the oldest if they are too many.
func (values Entered) With(more ...string) Entered {
	values = slices.Clone(values)
	for _, value := range more {
		value = normalize(strings.TrimSpace(value))
		if utf8.RuneCountInString(value) > 1 {
			values = append(slices.DeleteFunc(values, func(old string) bool { return old == value }), value)
		}
	}
	return values[max(len(values)-maxEntered, 0):]
}

func inputsOf(s *scene.Text) (values []string) {
	for _, pane := range s.Panes {
		for _, phrase := range slices.Concat(pane.Lines...) {
			if phrase.Input {
				values = append(values, phrase.Text)
			}
		}
	}
	return values
}

// wording returns a text without the entered values. A value that is itself a word such as "No" or 失败 stays.
func (values Entered) wording(text string) string {
	text = normalize(text)
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, value := range slices.SortedFunc(slices.Values(values), longestFirst) {
		if strings.Contains(text, value) && !vocab.IsWording(value) {
			text = mask(text, value)
		}
	}
	return text
}

// mask puts a sign in place of a value, wherever that is no part of a longer word or number.
func mask(text, value string) string {
	first, _ := firstRune(value)
	last, _ := lastRune(value)
	parts := strings.Split(text, value)
	masked := parts[0]
	for _, rest := range parts[1:] {
		previous, _ := lastRune(masked)
		next, _ := firstRune(rest)
		if sameClass(previous, first) || sameClass(last, next) {
			masked += value + rest
		} else {
			masked += " # " + rest
		}
	}
	return masked
}

// onlyValues reports a text with no word of the program's own, such as a code. An error message may name it as well.
func (values Entered) onlyValues(text string) bool {
	return !slices.ContainsFunc(vocab.Parse(values.wording(text)).Tokens, func(t vocab.Token) bool { return t.Kind != vocab.Code })
}

// contradicted reports whether the rest of its message takes back what a match says.
func (values Entered) contradicted(m match) bool {
	text := values.wording(m.text)
	if m.before+m.after == "" || vocab.Objects(text) { // an error is what was expected
		return false
	}
	before, after := values.wording(m.before), values.wording(m.after)
	leading, trailing := vocab.Clauses(before), vocab.Clauses(after)
	clause := leading[len(leading)-1] + text + trailing[0]
	switch {
	case vocab.SaysFailure(before + text + after), vocab.Objects(clause) && len(vocab.Clauses(text)) == 1:
		return true
	case vocab.Objects(leading[len(leading)-1]):
		return true
	case vocab.SaysSuccess(text):
		return vocab.Defers(clause) && !vocab.Defers(text)
	}
	return values.onlyValues(m.text) && !vocab.SaysSuccess(clause) && (vocab.Objects(before+text+after) || vocab.Defers(clause))
}
