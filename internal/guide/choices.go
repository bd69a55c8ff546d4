package guide

import (
	"fmt"
	"slices"

	"deskbot/internal/vocab"
)

// groundTick sets a check box only if the task names it. The model says which way, unless the task plainly says no.
func (g *guide) groundTick(f *field, proposed string, taken []span, form []*field) []*entry {
	t := g.task
	m := t.Mention(vocab.Parse(f.label), func(s span) bool { return overlapsAny(taken, s) })
	whole := slices.DeleteFunc(t.names(f.label), func(s span) bool { return overlapsAny(taken, s) })
	if len(m.Spans) == 0 && len(whole) == 0 {
		if free, ok := t.freeClause(taken); ok && t.foreign(f.label) && proposed != "" && proposed != f.value {
			return []*entry{{f, proposed, free}}
		}
		return nil
	}
	spans := slices.Concat(whole, m.Spans)
	// Words that fit another field better are about that one.
	if slices.ContainsFunc(form, func(other *field) bool {
		o := t.Mention(vocab.Parse(other.name), nil)
		better := o.Share > m.Share || o.Share == m.Share && o.Words > m.Words
		return other != f && better && !slices.ContainsFunc(spans, func(s span) bool { return !overlapsAny(o.Spans, s) })
	}) {
		return nil
	}
	c := t.clauseAt(spans[0])
	denied := slices.ContainsFunc(t.words(unsetting), func(s span) bool {
		return c.Overlaps(s) && unsetting.Find(vocab.Parse(f.label)) == nil
	})
	listed := len(whole) > 0 && slices.ContainsFunc(t.words(setting), func(s span) bool { return s.End <= whole[0].Start })
	var ticked bool
	switch {
	case m.Share < enough && m.Words < 2 && len(whole) == 0, proposed == "" && !listed && (!denied || m.Share < 1):
		return nil
	case denied:
	case proposed == "false" && f.value == "false" && !listed:
		return nil
	default:
		ticked = proposed != "false" || listed
	}
	at := spans[0]
	for _, s := range spans {
		if c.Overlaps(s) {
			at = span{Start: min(at.Start, s.Start), End: max(at.End, s.End)}
		}
	}
	return []*entry{{f, fmt.Sprint(ticked), at}}
}

// groundChoice adds the option that the task names, or else the one that the model chose if the task comes near it. An
// option takes the place of a text that is merely its name, typed into some field that the task does not name.
func (g *guide) groundChoice(f *field, proposed string, entries []*entry) []*entry {
	t := g.task
	yields := func(e *entry, s span) bool {
		return e.field.kind == textField && e.at == s && t.cue(e.field.words(), s) < enough && !t.quoted(s) &&
			slices.ContainsFunc(entries, func(o *entry) bool { return o != e && o.field.kind == textField })
	}
	taken := func(s span) bool {
		return overlapsAny(t.values, s) || t.passive(t.clauseAt(s)) ||
			slices.ContainsFunc(entries, func(e *entry) bool { return e.at.Overlaps(s) && !yields(e, s) })
	}
	var named []*entry
	for _, o := range f.options {
		for _, s := range slices.DeleteFunc(t.names(o.name), taken) {
			named = append(named, &entry{f, o.name, s})
		}
	}
	// "Windows 10" also names the option "Windows".
	named = slices.DeleteFunc(slices.Clone(named), func(e *entry) bool {
		return slices.ContainsFunc(named, func(o *entry) bool { return o.at != e.at && o.at.Holds(e.at) })
	})
	var choice *entry
	m := t.Mention(vocab.Parse(proposed), taken)
	label := t.Mention(vocab.Parse(f.name), taken)
	free, isFree := t.freeClause(slices.Concat(t.values, spansOf(entries)))
	switch at := slices.IndexFunc(named, func(e *entry) bool { return e.value == proposed }); {
	case at >= 0:
		choice = named[at]
	case len(named) == 1 && (t.isLiteral(named[0].at) || t.cue(f.name, named[0].at) >= enough):
		choice = named[0]
	case !slices.Contains(namesOf(f.options), proposed) || proposed == f.value && m.Share < 1:
		return entries
	case len(m.Spans) > 0 && g.fitsBest(f, proposed, taken):
		choice = &entry{f, proposed, m.Spans[0]}
	case label.Share >= 1 && len(label.Spans) > 0 && len(named) == 0 && t.foreign(proposed):
		choice = &entry{f, proposed, t.clauseAt(label.Spans[0]).span}
	case t.foreign(proposed) && t.foreign(f.name) && isFree:
		choice = &entry{f, proposed, free}
	default:
		return entries
	}
	return append(slices.DeleteFunc(entries, func(e *entry) bool { return e.at != (span{}) && yields(e, choice.at) }), choice)
}

// fitsBest reports an option that the task comes nearer than any other of its field.
func (g *guide) fitsBest(f *field, name string, skip func(span) bool) bool {
	own := g.task.Mention(vocab.Parse(name), skip)
	fieldNamed := g.task.mention(f.name).Share >= enough
	return (own.Share >= enough || fieldNamed) && !slices.ContainsFunc(f.options, func(o option) bool {
		other := g.task.Mention(vocab.Parse(o.name), skip)
		return o.name != name && other.Share >= own.Share && other.Words >= own.Words
	})
}

// freeClause returns a clause after the first value that gives none, and so may be about a field whose label is in
// another language.
func (t *task) freeClause(taken []span) (span, bool) {
	for _, c := range t.clauses {
		late := slices.ContainsFunc(taken, func(s span) bool { return s != span{} && s.End <= c.Start })
		if late && !overlapsAny(taken, c.span) && !c.remark && !t.says(acting+" "+pressing, c.span) && !t.isLiteral(c.span) {
			return c.span, true
		}
	}
	return span{}, false
}

func (t *task) isLiteral(s span) bool {
	return slices.ContainsFunc(t.literals, func(l literal) bool { return l.Overlaps(s) })
}
