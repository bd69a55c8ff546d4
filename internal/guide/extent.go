package guide

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

// places lists where a text stands in the task, each widened to the whole token or quotation that it is most of.
func (t *task) places(value string) (spans []span) {
	pattern := regexp.MustCompile(`(?i)` + strings.Join(strings.Fields(regexp.QuoteMeta(value)), `\s*`))
	for _, match := range pattern.FindAllStringIndex(t.Text, -1) {
		if at, whole := t.widen(span{Start: match[0], End: match[1]}); whole {
			spans = append(spans, at)
		}
	}
	// 12.5 is not what the task says, but it is what the model means by 12.50.
	for _, token := range t.Tokens {
		if spans == nil && sameNumber(token.Key, value) {
			spans = append(spans, token.Span)
		}
	}
	return spans
}

// widen reports false for a piece of a word or number.
func (t *task) widen(at span) (span, bool) {
	for _, q := range t.quotes {
		if q.Overlaps(at) && (at.Holds(q) && at.End-at.Start <= q.End-q.Start+len(`“”.`) || q.Holds(at) && 3*(at.End-at.Start) > 2*(q.End-q.Start)) {
			return q, true
		}
	}
	tokens := t.tokensIn(at)
	if len(tokens) == 0 {
		return at, false
	}
	first, last := tokens[0], tokens[len(tokens)-1]
	head, tail := t.Text[first.Start:max(at.Start, first.Start)], t.Text[min(at.End, last.End):last.End]
	if !strings.ContainsFunc(head+tail, vocab.IsAlphanumeric) {
		end := last.End
		if closer := strings.IndexAny(t.Text[end:max(at.End, end)], ")）%"); closer >= 0 {
			_, size := utf8.DecodeRuneInString(t.Text[end+closer:])
			end += closer + size
		}
		return span{Start: min(first.Start, at.Start), End: end}, true
	}
	if first == last && first.Kind == vocab.Code && strings.ContainsAny(first.Key, `/\`) && 2*(at.End-at.Start) > first.End-first.Start {
		return first.Span, true // most of a path
	}
	// A host may stand before its port, and a number before its unit.
	_, isNumber := number(t.text(at))
	separators := ":"
	if isNumber {
		separators = ":x*" // as in 1280x720
	}
	unit := isNumber && head == "" && !strings.ContainsFunc(tail, func(r rune) bool { return !unicode.IsLetter(r) })
	return at, unit || (head == "" || strings.Contains(separators, head[len(head)-1:])) && (tail == "" || strings.Contains(separators, tail[:1]))
}

// wholeName widens a value to the name of a record on the screen that the task gives in full, as "Current account".
func (g *guide) wholeName(at span) span {
	if g.page == nil || g.task.quoted(at) {
		return at
	}
	for _, e := range g.page.scene.Elements() {
		if !e.Is(desktop.RoleCell, desktop.RoleOption, desktop.RoleTreeItem) {
			continue
		}
		for _, s := range g.task.names(e.Name) {
			if s.Start == at.Start && s.End > at.End {
				at = s
			}
		}
	}
	return at
}

// trim takes what only goes with a value off its ends: the field's own name, a linking word, or a number's unit.
func (t *task) trim(at span, f *field) span {
	if t.quoted(at) {
		return at
	}
	tokens := t.tokensIn(at)
	labels := t.mention(f.words()).Spans
	if _, numeric := number(f.value); numeric || f.control == nil {
		if n, ok := t.numberIn(tokens); ok && (numeric || overlapsAny(labels, span{Start: n.End, End: at.End})) {
			return n
		}
	}
	for _, s := range t.names(f.name) { // no space sets a Chinese label apart
		if s.Start == at.Start && s.End < at.End && s.Start == t.clauseAt(at).Start && vocab.Parse(f.name).Chinese() {
			at.Start = at.End - len(strings.TrimLeft(t.Text[s.End:at.End], " :：是为"))
			return at
		}
	}
	extras := slices.Concat(labels, t.words("由 是 为 叫 给"))
	core := slices.DeleteFunc(slices.Clone(tokens), func(token vocab.Token) bool { return token.Kind == vocab.Han && overlapsAny(extras, token.Span) })
	if len(core) == 1 && len(tokens) > 1 && core[0].Kind != vocab.Han {
		return core[0].Span
	}
	return at
}

func (t *task) tokensIn(at span) []vocab.Token {
	return slices.DeleteFunc(slices.Clone(t.Tokens), func(token vocab.Token) bool { return !token.Overlaps(at) })
}

// maxUnit is the most tokens of a number's unit, as in 分钟.
const maxUnit = 2

// numberIn returns the number of a value such as "80 kB/s". A word that multiplies it is no unit.
func (t *task) numberIn(tokens []vocab.Token) (span, bool) {
	_, isNumber := number(tokens[0].Key)
	unit := span{Start: tokens[0].End, End: tokens[len(tokens)-1].End}
	plain := len(tokens) <= 1+maxUnit && !strings.ContainsAny(t.text(unit), "0123456789") && !t.says(multiplying, unit)
	return tokens[0].Span, isNumber && plain
}
