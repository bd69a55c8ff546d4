package guide

import (
	"slices"
	"strings"

	"deskbot/internal/vocab"
)

// hint is a part of the task that names a field or an option of a page.
type hint struct {
	span
	tick, ticked bool
}

// noteHints records where the task names these fields and their options.
func (t *task) noteHints(fields []*field) {
	for _, f := range fields {
		var spans []span
		if m := t.mention(f.name); m.Share > enough || m.Words >= 2 {
			spans = m.Spans
		}
		for _, o := range f.options {
			if o.name != f.value && !generic.In(o.name) {
				spans = append(spans, t.names(o.name)...)
			}
		}
		for _, s := range spans {
			h := hint{s, f.kind == checkField, f.kind == checkField && f.value == "true"}
			if !slices.Contains(t.hints, h) {
				t.hints = append(t.hints, h)
			}
		}
	}
}

// leftovers sorts the clauses that end in words for which nothing has been done. A request must be met before the form
// is saved. A remark is worth a look at the other tabs, and is named in the summary.
func (t *task) leftovers() (requests, remarks []clause) {
	for _, c := range t.clauses {
		tail := t.tail(c)
		switch {
		case t.isHinted(c, tail):
			requests = append(requests, c)
		case !t.isLeftOver(c, tail):
		case t.isRemark(tail):
			remarks = append(remarks, c)
		default:
			requests = append(requests, c)
		}
	}
	return requests, remarks
}

// tail returns the end of a clause that nothing has been done for. Words before a value only lead up to it.
func (t *task) tail(c clause) span {
	tail := c.span
	for _, s := range slices.Concat(t.values, t.pressed, t.labels) {
		if c.Overlaps(s) {
			tail.Start = max(tail.Start, s.End)
		}
	}
	return tail
}

// isHinted reports a clause that names a field which has got no value. One that says no asks only for a tick to be cleared.
func (t *task) isHinted(c clause, tail span) bool {
	return len(t.values) > 0 && !c.remark && slices.ContainsFunc(t.hints, func(h hint) bool {
		switch {
		case !tail.Holds(h.span) || t.quoted(h.span) || overlapsAny(t.shown, h.span) || t.says(acting+" "+pressing, c.span):
			return false
		case t.passive(c):
			return h.ticked && t.says(unsetting, c.span)
		}
		return h.tick || !t.isPreface(c)
	})
}

func (t *task) isLeftOver(c clause, tail span) bool {
	untouched := tail == c.span
	first := t.isPreface(c) || len(t.values) == 0 && !slices.ContainsFunc(t.pressed, func(s span) bool { return s.Start < c.End })
	if first && (len(t.values) == 0 || !untouched || t.introduces(c)) {
		return false
	}
	if t.passive(c) || untouched && t.says(acting+" "+pressing, c.span) {
		return false
	}
	if untouched && !t.says(altering, c.span) {
		return t.strangeWords(tail) >= 1
	}
	return t.strangeWords(tail) >= 2
}

// introduces reports a clause before the first value that only says what the task is about, as "Add a customer" does.
func (t *task) introduces(c clause) bool {
	if t.says(toggling, c.span) {
		return false
	}
	return t.Chinese() || t.typed || overlapsAny(t.shown, c.span) || t.isRemark(c.span) || t.says(vocab.Adding+" "+altering+" "+opening+" in on", span{Start: c.Start, End: c.Start + 1})
}

// isRemark reports words that tell something, and ask for nothing. English begins a request with its verb.
func (t *task) isRemark(words span) bool {
	if t.says(wishing, words) {
		return false
	}
	if t.Chinese() {
		cutShort := slices.ContainsFunc(t.texts, func(s span) bool { return s.End == words.Start })
		return !cutShort && t.says(chatting, words) && !t.says(ordering, words)
	}
	leads := t.words(joining + " please just")
	for _, token := range t.Tokens {
		if words.Holds(token.Span) && !overlapsAny(leads, token.Span) {
			return t.says(telling, token.Span) || t.follows("so", token.Span) && !t.says(ordering+" "+altering+" add create", token.Span)
		}
	}
	return false
}

// skipped returns the remarks, as the task words them.
func (t *task) skipped() string {
	_, remarks := t.leftovers()
	var parts []string
	for _, c := range remarks {
		parts = append(parts, strings.Trim(t.text(t.tail(c)), ` "”`))
	}
	return strings.Join(parts, t.lang.Say(", "))
}
