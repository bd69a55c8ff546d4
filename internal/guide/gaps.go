package guide

import (
	"slices"
	"strings"

	"deskbot/internal/vocab"
)

// gaps lists the parts of the task that demand something which has not been done: a name or value with no place, and a
// word such as "click" or "delete" with no press.
func (t *task) gaps() (open []span) {
	if !t.copied {
		open = slices.Clone(t.toCopy)
	}
	for _, l := range t.literals {
		c := t.clauseAt(l.span)
		waived := t.passive(c) && (l.weak || !c.remark) || l.weak && t.isPreface(c) && t.asksFor(vocab.Adding) ||
			l.weak && t.says(days, l.span) && t.isRemark(t.tail(c)) && len(t.values) > 0
		if !waived && !t.placed(l.span) {
			open = append(open, l.span)
		}
	}
	for _, s := range t.words(pressing) {
		if c := t.clauseAt(s); !t.passive(c) && !overlapsAny(t.pressed, c.span) && !overlapsAny(t.labels, s) && !t.isChoiceClick(c) {
			open = append(open, c.span)
		}
	}
	for _, s := range t.words(acting) {
		if !t.passive(t.clauseAt(s)) && !t.acted(s) {
			open = append(open, s)
		}
	}
	slices.SortFunc(open, func(a, b span) int { return a.Start - b.Start })
	return open
}

// isChoiceClick reports a clause such as "click the box Urgent", which a value has met.
func (t *task) isChoiceClick(c clause) bool {
	return overlapsAny(t.values, c.span) && !t.says(acting, c.span)
}

// placed reports whether every number and word of a literal has been entered, pressed or found on the screen.
func (t *task) placed(s span) bool {
	if slices.ContainsFunc(t.known, func(k span) bool { return k.Holds(s) }) {
		return true
	}
	unit := !t.quoted(s) && overlapsAny(t.values, span{Start: s.Start, End: s.Start + 1}) // as in 5kg
	for i, r := range t.text(s) {
		if vocab.IsAlphanumeric(r) && !t.acted(span{Start: s.Start + i, End: s.Start + i + 1}) && (!unit || r <= '9') {
			return false
		}
	}
	return true
}

// isPreface reports a clause before the first value.
func (t *task) isPreface(c clause) bool {
	return len(t.values) > 0 && !slices.ContainsFunc(t.values, func(v span) bool { return v.Start < c.End })
}

// strangeWords counts the words in a part of the task that are neither usual nor on the screen.
func (t *task) strangeWords(in span) (count float64) {
	usual := slices.Concat(t.known, t.shown, (idle + " " + acting + " " + pressing + " " + altering + " " + vocab.Adding).Find(t.Phrase))
	for i, token := range t.Tokens {
		switch {
		case !in.Holds(token.Span) || t.isUnit(i) || overlapsAny(usual, token.Span) || t.acted(token.Span):
		case token.Kind == vocab.Han:
			count += 0.5
		default:
			count++
		}
	}
	return count
}

// object returns the words that say what is to be added, as "expense" in "enter an expense of 20".
func (t *task) object() (s span, ok bool) {
	verbs := t.words(vocab.Adding)
	if len(verbs) == 0 {
		return s, false
	}
	usual := slices.Concat(verbs, idle.Find(t.Phrase), vocab.Set("一 笔 位").Find(t.Phrase))
	for _, token := range t.Tokens {
		switch {
		case token.Start < verbs[0].End, !ok && overlapsAny(usual, token.Span):
		case overlapsAny(usual, token.Span) || overlapsAny(t.values, token.Span) || t.quoted(token.Span) || !t.clauseAt(verbs[0]).Holds(token.Span):
			return s, ok
		case !ok:
			s, ok = token.Span, true
		default:
			s.End = token.End
		}
	}
	return s, ok
}

// open lists all that is left to do.
func (t *task) open() []span {
	open := t.gaps()
	requests, _ := t.leftovers()
	for _, c := range requests {
		open = append(open, c.span)
	}
	return open
}

// unplaced lists what is left for the form that is being filled in: all before the task tells to save it.
func (t *task) unplaced() []span {
	last := 0
	for _, v := range t.values {
		last = max(last, v.End)
	}
	limit := len(t.Text)
	for _, s := range t.words(acting + " " + pressing) {
		if c := t.clauseAt(s); s.Start >= last && !t.passive(c) && !t.acted(s) {
			limit = min(limit, max(c.Start, last))
		}
	}
	return slices.DeleteFunc(t.open(), func(s span) bool {
		return s.End > limit || !t.isLiteral(s) && t.says(acting+" "+pressing, s)
	})
}

// rest returns the clauses that have these gaps.
func (t *task) rest(gaps []span) string {
	var parts []string
	for _, c := range t.clauses {
		if overlapsAny(gaps, c.span) {
			parts = append(parts, t.text(t.withQuotes(c.span)))
		}
	}
	return strings.Join(parts, t.lang.Say(", "))
}

// withQuotes widens a span to the quotation marks at its ends.
func (t *task) withQuotes(s span) span {
	for _, at := range quotations().FindAllStringIndex(t.Text, -1) {
		if q := (span{Start: at[0], End: at[1]}); q.Overlaps(s) {
			s = span{Start: min(s.Start, q.Start), End: max(s.End, q.End)}
		}
	}
	return s
}

// notice accounts for the names in the task that a page shows as its own: its title, labels and chosen record.
func (t *task) notice(p *page) {
	t.shown = append(t.shown, t.mention(p.window.Title).Spans...)
	t.noteHints(p.fields())
	for _, text := range p.identity(!t.asksFor(vocab.Removing)) {
		shown := vocab.Parse(text)
		for _, l := range t.literals {
			if shown.Find(vocab.Parse(t.text(l.span))) != nil && (l.weak || len(shown.Tokens) <= maxIdentity) && !t.isNewValue(l) {
				t.known = append(t.known, l.span)
			}
		}
	}
}

// maxIdentity is the most tokens of a text that names a record; a longer one is prose, and may mention anything.
const maxIdentity = 12

// isNewValue reports a literal that has to be entered or pressed, whatever shows already.
func (t *task) isNewValue(l literal) bool {
	return t.follows(becoming, l.span) || t.says(pressing, t.clauseAt(l.span).span) || overlapsAny(t.words(reckoning), l.span)
}

// precedes reports whether one of a set's words stands just after a span.
func (t *task) precedes(s span, set vocab.Set) bool {
	return slices.ContainsFunc(t.words(set), func(word span) bool {
		return word.Start >= s.End && strings.TrimSpace(t.Text[s.End:word.Start]) == ""
	})
}

// follows reports whether one of a set's words stands just before a span.
func (t *task) follows(set vocab.Set, s span) bool {
	return slices.ContainsFunc(t.words(set), func(word span) bool {
		return word.End <= s.Start && !strings.ContainsFunc(t.Text[word.End:s.Start], vocab.IsAlphanumeric)
	})
}
