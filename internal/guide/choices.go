package guide

import (
	"slices"

	"deskbot/internal/vocab"
)

// groundTick sets a check box only if the task names it. The model says which way, unless the task plainly says no.
func (g *guide) groundTick(f *field, proposed string, taken []span, form []*field) []*entry {
	t := g.task
	isTaken := func(s span) bool { return overlapsAny(taken, s) }
	m, whole := t.Mention(vocab.Parse(f.label), isTaken), slices.DeleteFunc(t.names(f.label), isTaken)
	spans := slices.Concat(whole, m.Spans)
	if len(spans) == 0 {
		if free, ok := t.freeClause(taken); ok && t.foreign(f.label) && proposed != "" && proposed != f.value {
			return []*entry{{f, proposed, free}}
		}
		return nil
	}
	if m.Share < enough && m.Words < 2 && len(whole) == 0 || t.fitsOtherField(f, m, spans, form) {
		return nil
	}
	c, at := t.clauseAt(spans[0]), spans[0]
	for _, s := range spans {
		if c.Overlaps(s) {
			at = span{Start: min(at.Start, s.Start), End: max(at.End, s.End)}
		}
	}
	listed := len(whole) > 0 && t.says(setting, span{End: whole[0].Start})
	if f.enables && !t.says(unsetting, c.span) && slices.ContainsFunc(t.gaps(), func(s span) bool { return t.isLiteral(s) && !isTaken(s) }) {
		return []*entry{{f, "true", at}}
	}
	if state := tickState(f, proposed, t.says(unsetting, c.span), listed, m.Share == 1); state != "" {
		return []*entry{{f, state, at}}
	}
	return nil
}

// tickState returns what a box that the task mentions is set to, or "" to leave it. The task may say no in the same
// clause, list the box among things to tick, or have all of its label.
func tickState(f *field, proposed string, saysNo, listed, whole bool) string {
	negative := unsetting.In(f.label)
	switch {
	case saysNo && !negative && (proposed != "" || whole || listed):
		return "false"
	case listed, saysNo && negative && whole && proposed == "": // "Turn off sync" is ticked for "with sync turned off"
		return "true"
	case proposed == "false" && f.value == "false":
		return ""
	}
	return proposed
}

// fitsOtherField reports that the words which mention a box are better taken for another field's.
func (t *task) fitsOtherField(f *field, m vocab.Mention, spans []span, form []*field) bool {
	return slices.ContainsFunc(form, func(other *field) bool {
		o := t.Mention(vocab.Parse(other.name), nil)
		better := o.Share > m.Share || o.Share == m.Share && o.Words > m.Words
		own := slices.DeleteFunc(slices.Clone(spans), func(s span) bool { return overlapsAny(o.Spans, s) })
		return other != f && better && (len(own) == 0 || other.kind == checkField && m.Share < 1 && 2*len(own) < len(spans))
	})
}

// groundChoice adds a field's option to the entries. It takes the place of a text that is merely its name, proposed for
// some field that the task does not name.
func (g *guide) groundChoice(f *field, proposed string, entries []*entry) []*entry {
	t := g.task
	yields := func(e *entry, s span) bool {
		return e.field.kind == textField && e.at == s && t.cue(e.field.words(), s) < enough && !t.quoted(s) &&
			slices.ContainsFunc(entries, func(o *entry) bool { return o != e && o.field.kind == textField })
	}
	taken := func(s span) bool {
		return overlapsAny(t.values, s) || t.passive(t.clauseAt(s)) && t.clauseAt(s).span != s ||
			slices.ContainsFunc(entries, func(e *entry) bool { return e.at.Overlaps(s) && !yields(e, s) })
	}
	named := t.namedOptions(f, taken)
	var choice *entry
	switch at := slices.IndexFunc(named, func(e *entry) bool { return e.value == proposed }); {
	case at >= 0:
		choice = named[at]
	case len(named) == 1 && (t.isLiteral(named[0].at) || t.cue(f.name, named[0].at) >= enough):
		choice = named[0]
	case slices.Contains(namesOf(f.options), proposed):
		choice = g.nearOption(f, proposed, taken, spansOf(entries))
	}
	if choice == nil {
		return entries
	}
	return append(slices.DeleteFunc(entries, func(e *entry) bool { return e.at != (span{}) && yields(e, choice.at) }), choice)
}

// namedOptions lists the options that the task has word for word. "Windows 10" does not also name "Windows".
func (t *task) namedOptions(f *field, taken func(span) bool) []*entry {
	var named []*entry
	for _, o := range f.options {
		for _, s := range slices.DeleteFunc(t.names(o.name), taken) {
			if !generic.In(o.name) || len(t.tokensIn(s)) > 2 || overlapsAny(t.mention(f.name).Spans, t.clauseAt(s).span) {
				named = append(named, &entry{f, o.name, s})
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(named), func(e *entry) bool {
		return slices.ContainsFunc(named, func(o *entry) bool { return o.at != e.at && o.at.Holds(e.at) })
	})
}

// nearOption accepts the model's option if the task comes near its name, or may say it in another language.
func (g *guide) nearOption(f *field, proposed string, taken func(span) bool, used []span) *entry {
	t := g.task
	m, label := t.Mention(vocab.Parse(proposed), taken), t.Mention(vocab.Parse(f.name), taken)
	free, isFree := t.freeClause(slices.Concat(t.values, used))
	switch {
	case proposed == f.value && m.Share < 1, generic.In(proposed) && len(label.Spans) == 0 && !t.foreign(f.name):
	case len(m.Spans) > 0 && g.fitsBest(f, proposed, taken):
		return &entry{f, proposed, m.Spans[0]}
	case t.foreign(proposed) && label.Share >= 1 && len(label.Spans) > 0:
		return &entry{f, proposed, t.clauseAt(label.Spans[0]).span}
	case t.foreign(proposed) && t.foreign(f.name) && isFree:
		return &entry{f, proposed, free}
	}
	return nil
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
