package guide

import (
	"cmp"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

// wants says how the parts of the task that are still open refer to a label.
func (g *guide) wants(label string) vocab.Mention {
	return g.task.Mention(vocab.Parse(label), g.isSpent)
}

// isSpent reports a part of the task that calls for no further move.
func (g *guide) isSpent(s span) bool {
	t := g.task
	return overlapsAny(t.values, s) || t.passive(t.clauseAt(s)) || overlapsAny(g.references, s) ||
		t.text(s) == "open" && t.follows("the an", s) || overlapsAny(t.pressed, s) && t.says(pressing, t.clauseAt(s).span)
}

// rate scores a move by its label, and less so by what stands around it. A score of 1 is a label that the task has in full.
func (g *guide) rate(m *move, around string) *move {
	t := g.task
	own := g.wants(m.label)
	m.spans = own.Spans
	if len(own.Spans) > 0 {
		m.score = own.Share + 0.1*min(own.Words, 3)
	}
	if g.isBeside(m.label, own) {
		m.score *= 0.4
	}
	context := t.Mention(vocab.Parse(around), func(s span) bool {
		// "Save the file" is no call for File > New.
		return g.isSpent(s) || t.says(vocab.Saving, t.clauseAt(s).span) && !vocab.Saving.In(m.label)
	})
	if len(context.Spans) > 0 {
		m.score += context.Share * (0.2 + 0.6*own.Share)
		m.spans = append(m.spans, context.Spans...)
	}
	switch {
	case !vocab.Adding.In(m.label):
	case t.asksFor(vocab.Adding) && own.Words > 1.5 && own.Share == 1:
		m.score += 0.7 // it says both what to do and to what
	case g.lacksRecord():
		m.score *= 1.8
	}
	if object, ok := t.object(); ok && m.menu != nil && slices.ContainsFunc(t.names(m.label), func(s span) bool { return s.End == object.End }) {
		m.score += 0.7 // it is the kind of thing that is to be added
	}
	if told, ok := t.toldToPress(m.label); ok {
		m.exact, m.spans = true, append(m.spans, told)
		m.score += 1.5
		if t.text(told) == m.label {
			m.score += 0.5
		}
	}
	return m
}

// isBeside reports a label that does the task's verb to something else, or that leads to where the run is already.
func (g *guide) isBeside(label string, own vocab.Mention) bool {
	t := g.task
	only := func(spans []span) bool {
		return len(own.Spans) > 0 && !slices.ContainsFunc(own.Spans, func(s span) bool { return !overlapsAny(spans, s) })
	}
	if only(t.words(vocab.Adding + " " + altering + " " + vocab.Removing + " " + opening)) {
		return own.Share < 1 || only(t.pressed) && !vocab.Adding.In(label) && !vocab.Removing.In(label)
	}
	here := slices.Concat(t.pressed, t.mention(g.page.window.Title).Spans)
	return only(here) && !(vocab.Adding + " " + acting).In(label) && !t.isLiteral(own.Spans[0])
}

// toldToPress finds where the task names a label, word for word, as what to press.
func (t *task) toldToPress(label string) (span, bool) {
	for _, s := range t.names(label) {
		c := t.clauseAt(s)
		whole := slices.Contains(t.quotes, s) || !t.quoted(s)
		if whole && !t.passive(c) && !overlapsAny(slices.Concat(t.values, t.pressed), s) && t.says(pressing, c.span) && (t.isLiteral(s) || t.follows(pressing+" the on", s)) {
			return s, true
		}
	}
	return span{}, false
}

// lacksRecord reports a task that does not say whether to add or to edit, and names no record of the page.
func (g *guide) lacksRecord() bool {
	t := g.task
	return !t.asksFor(vocab.Adding+" "+altering+" "+acting+" "+pressing+" "+opening+" "+switching+" set 设") && len(g.rowMoves(g.page)) == 0
}

// usable ranks moves, and leaves out those that were tried here, that could do harm unasked, or that come later.
func (g *guide) usable(p *page, moves []*move) []*move {
	moves = slices.DeleteFunc(moves, func(m *move) bool { return g.tried[p.place()+m.id()] || !m.exact && g.isUnasked(p, m) })
	moves = g.nounsFirst(moves)
	all, commit := slices.Clone(moves), p.commitButton(g.task)
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		final := g.isCommand(m) || commit != nil && m.control == commit && len(p.fields()) > 0 && (p.startsRecord() || !vocab.Adding.In(m.label))
		blank := final && m.control == commit && p.startsRecord() && !m.exact && len(g.form.entries) == 0
		return blank || (final || m.exact) && g.isEarly(m, final, all) || hasBetterTwin(m, all)
	})
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Compare(b.score, a.score) })
	return moves
}

// isUnasked reports a move that would change something, and that the task gives no good reason for.
func (g *guide) isUnasked(p *page, m *move) bool {
	if aside.In(m.label) && !g.task.asksFor(opening) {
		return true
	}
	newFile := m.score < 1 && len(m.menu) == 2 && vocab.Set("file 文件").In(m.menu[0])
	if vocab.Adding.In(m.label) && (newFile || g.task.alters() || g.task.onlyCommands() || g.task.points()) {
		return true
	}
	// A command that acts at once is not tried on half its name.
	command := m.menu != nil || m.is(desktop.RoleMenuItem) || m.is(desktop.RoleButton) && p.menuBar != nil
	if command && !opensDialog(m.name()) && !leads(m.label) && !acting.In(m.text) && g.wants(m.label).Share < 0.7 {
		return true
	}
	return slices.ContainsFunc(risky.Find(vocab.Parse(m.label)), func(s span) bool { return g.wants(m.label[s.Start:s.End]).Share < 0.7 })
}

// nounsFirst puts what the task is about before what it does: a bare Add may add something else, and Edit would open
// whichever record is chosen.
func (g *guide) nounsFirst(moves []*move) []*move {
	verbs := g.task.words(vocab.Adding + " " + altering)
	isVerb := func(s span) bool { return overlapsAny(verbs, s) }
	noun := slices.ContainsFunc(moves, func(m *move) bool { return m.label != "" && m.score >= 1 && !slices.ContainsFunc(m.spans, isVerb) })
	record := slices.ContainsFunc(moves, func(m *move) bool { return m.label == "" && m.control != nil && !m.opens && m.score >= 1 })
	for _, m := range moves {
		bare := len(m.spans) > 0 && !slices.ContainsFunc(m.spans, func(s span) bool { return !isVerb(s) })
		nouns := slices.DeleteFunc(slices.Clone(m.spans), isVerb)
		switch {
		case m.ranked:
		case !m.exact && g.isPartOfLabel(nouns, moves):
			m.score, m.ranked = m.score*0.3, true
		case bare && noun, record && altering.In(m.label):
			m.score, m.ranked = m.score*0.5, true
		}
	}
	return moves
}

// isPartOfLabel reports words that only begin a longer name, which another move has in full: "ticket" in "ticket types".
func (g *guide) isPartOfLabel(words []span, moves []*move) bool {
	return len(words) > 0 && slices.ContainsFunc(moves, func(m *move) bool {
		return m.score >= 1 && slices.ContainsFunc(g.task.names(m.label), func(name span) bool {
			return !slices.ContainsFunc(words, func(s span) bool { return !name.Holds(s) || s.End == name.End })
		})
	})
}

// isEarly reports a press that must wait for something which the task asks before it. A final press also waits for
// every name in its own clause: "delete Bob" is not done by deleting whoever is chosen.
func (g *guide) isEarly(m *move, final bool, others []*move) bool {
	t := g.task
	if len(m.spans) == 0 {
		return true
	}
	own := t.clauseAt(m.spans[0])
	asksMore := opensDialog(m.name()) && !vocab.Removing.In(m.label)
	if slices.ContainsFunc(t.gaps(), func(s span) bool {
		return s.End <= own.Start || final && !asksMore && own.Holds(s) && t.isLiteral(s) && s != own.span && !overlapsAny(m.spans, s)
	}) {
		return true
	}
	return final && slices.ContainsFunc(others, func(o *move) bool {
		return o.score >= enough/2 && !risky.In(o.label) &&
			slices.ContainsFunc(o.spans, func(s span) bool { return s.End <= own.Start && !t.acted(t.clauseAt(s).span) })
	})
}

// hasBetterTwin reports the same button in a row that the task names, when it does not name this one.
func hasBetterTwin(m *move, all []*move) bool {
	return m.label != "" && m.control != nil && m.control.Row != "" &&
		slices.ContainsFunc(all, func(o *move) bool { return o.label == m.label && o.score > m.score })
}
