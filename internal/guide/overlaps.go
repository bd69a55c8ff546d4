package guide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// linking is what may stand between a label and its value.
var linking = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s:："“]*(is|to|as|[改设换填写]?[成为是]|[填写])?[\s:："“]*$`)
})

// withCued also proposes each value for the field whose label stands directly before it, whatever the model made of it.
func (g *guide) withCued(entries []*entry, fields []*field) []*entry {
	t := g.task
	all := slices.Clone(entries)
	for _, e := range entries {
		for _, f := range fields {
			named := t.mention(f.name)
			moved := &entry{f, e.value, e.at}
			led := named.Share >= enough && t.leadsTo(named.Spans, e.at) || t.abbreviates(f.name, e.at)
			known := slices.ContainsFunc(all, func(o *entry) bool { return *o == *moved })
			if f.kind == textField && !known && led &&
				t.cue(e.field.words(), e.at) < min(t.cue(f.name, e.at), enough) && !g.isFarFetched(moved) && g.suits(moved) {
				all = append(all, moved)
			}
		}
	}
	return all
}

// withDoubted also proposes an address or the like, which the task ties to no field, for a field where the model made
// up one of the same shape. It may have put the real one in the wrong place. A field that is named for the shape wins.
func (g *guide) withDoubted(entries []*entry, fields []*field, proposed map[*field]string) []*entry {
	all := slices.Clone(entries)
	for _, e := range entries {
		shape := shapeOf(e.value)
		if shape == "" || g.task.mention(e.field.words()).Share >= enough {
			continue
		}
		for _, f := range fields {
			taken := slices.ContainsFunc(entries, func(o *entry) bool { return o.field == f })
			moved := &entry{f, e.value, e.at}
			switch {
			case f.kind == checkField || len(f.options) > 0 || f.value != "" || taken || shape.In(e.field.name):
			case shapeOf(proposed[f]) != shape || g.isFarFetched(moved) || !g.suits(moved):
			case shape.In(f.name):
				e.field = f
			default:
				all = append(all, moved)
			}
		}
	}
	return all
}

// shapeOf returns the words for a field that takes such a value, if it is a mail address, a path or a host's name.
func shapeOf(value string) vocab.Set {
	_, isNumber := number(value)
	switch {
	case isNumber || strings.Contains(value, " "):
	case strings.Contains(value, "@"):
		return "email e-mail mail 邮箱 邮件"
	case strings.ContainsAny(value, `/\`):
		return "url path folder 网址 路径 文件夹"
	case strings.Contains(value, "."):
		return "server host 服务器 主机"
	}
	return ""
}

// splitSizes shares a proposed "800×600" between a field and the next, if a times sign stands between the two.
func splitSizes(fields []*field, proposed map[*field]string) {
	isTimes := func(r rune) bool { return strings.ContainsRune("×xX* ", r) }
	for i := 1; i < len(fields); i++ {
		parts := strings.FieldsFunc(proposed[fields[i-1]], isTimes)
		if len(parts) == 2 && fields[i].name != "" && strings.TrimFunc(fields[i].name, isTimes) == "" {
			proposed[fields[i-1]], proposed[fields[i]] = parts[0], parts[1]
		}
	}
}

// abbreviates reports a clause that is the first character of a Chinese label and then the value, as 名芳 is for 名字.
func (t *task) abbreviates(label string, value span) bool {
	before := t.Text[min(t.clauseAt(value).Start, value.Start):value.Start]
	return utf8.RuneCountInString(before) == 1 && utf8.RuneCountInString(label) == 2 && strings.HasPrefix(label, before)
}

// withLabelled adds the numbers and quotations that the model left out, where a field's label stands directly before one.
func (g *guide) withLabelled(entries []*entry, fields []*field) []*entry {
	t := g.task
	for _, l := range t.literals {
		c := t.clauseAt(l.span)
		whole := t.quoted(l.span) || l.End == c.End
		if l.weak || !whole || t.passive(c) || overlapsAny(slices.Concat(t.values, spansOf(entries)), l.span) || t.says(reckoning, l.span) {
			continue
		}
		for _, f := range fields {
			taken := slices.ContainsFunc(entries, func(o *entry) bool { return o.field == f })
			if f.kind == textField && !taken && t.leadsTo(t.names(f.name), l.span) {
				found := g.groundText(f, t.text(l.span))
				entries = append(entries, slices.DeleteFunc(found, func(e *entry) bool { return e.at != l.span })...)
			}
		}
	}
	return entries
}

// leadsTo reports that one of the labels stands directly before a value.
func (t *task) leadsTo(labels []span, value span) bool {
	return slices.ContainsFunc(labels, func(label span) bool {
		return label.End <= value.Start && linking().MatchString(t.Text[label.End:value.Start])
	})
}

// isMisplaced reports a phone number or the like in a field that is not named for one. Its own may be further down.
func (t *task) isMisplaced(e *entry) bool {
	own := t.mention(e.field.words()).Spans
	return t.leadsTo(slices.DeleteFunc(t.words(particular), func(word span) bool { return overlapsAny(own, word) }), e.at) &&
		t.cue(e.field.words(), e.at) < 1
}

// withNameSplit shares a whole name between the two fields for it, where it was put into one.
func withNameSplit(entries []*entry, fields []*field) []*entry {
	find := func(labels ...string) *field {
		at := slices.IndexFunc(fields, func(f *field) bool {
			return slices.ContainsFunc(labels, func(label string) bool { return scene.SameName(strings.ReplaceAll(f.name, "_", " "), label) })
		})
		if at < 0 {
			return nil
		}
		return fields[at]
	}
	given, family := find("First name", "Given name", "名", "名字"), find("Last name", "Surname", "Family name", "姓", "姓氏")
	names := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.field != given && e.field != family })
	if given == nil || family == nil || len(names) != 1 || names[0].at == (span{}) || given.value+family.value != "" {
		return entries
	}
	whole := names[0]
	tokens := vocab.Parse(whole.value).Tokens
	chinese := len(tokens) > 1 && len(tokens) <= 3 && surnames.In(tokens[0].Key)
	if !chinese && (len(tokens) != 2 || tokens[0].Kind != vocab.Word || !strings.Contains(whole.value, " ")) {
		return entries
	}
	if chinese {
		given, family = family, given
	}
	head := &entry{given, whole.value[:tokens[0].End], span{Start: whole.at.Start, End: whole.at.Start + tokens[0].End}}
	*whole = entry{family, whole.value[tokens[1].Start:], span{Start: whole.at.Start + tokens[1].Start, End: whole.at.End}}
	return append(entries, head)
}

// settleOverlaps gives each field at most one of its entries, and each part of the task to at most one field.
func (g *guide) settleOverlaps(all []*entry) (kept []*entry, rivals [][]*entry) {
	t := g.task
	cue := func(e *entry) float64 { return t.cue(e.field.words(), e.at) }
	all = t.withoutSwallowed(all)
	slices.SortStableFunc(all, func(a, b *entry) int { return cmp.Or(cmp.Compare(cue(b), cue(a)), len(b.value)-len(a.value)) })
	settled := map[*field]bool{}
	var taken []span
	for _, e := range all {
		twin := slices.IndexFunc(kept, func(k *entry) bool { return k.at == e.at && t.wantsTwice(k, e) })
		if settled[e.field] || overlapsAny(taken, e.at) && twin < 0 {
			continue
		}
		tie := slices.DeleteFunc(slices.Clone(all), func(o *entry) bool {
			elsewhere := slices.ContainsFunc(all, func(x *entry) bool { return x.field == o.field && x != o })
			return o != e && (o.at != e.at || cue(o) < cue(e) || elsewhere || settled[o.field] || o.field.isNotes() || t.wantsTwice(o, e))
		})
		if len(tie) > 1 && e.field.isNotes() {
			continue
		}
		taken, settled[e.field] = append(taken, e.at), true
		if len(tie) > 1 && e.at != (span{}) {
			rivals = append(rivals, tie)
		} else {
			kept = append(kept, e)
		}
	}
	return kept, rivals
}

// wantsTwice reports two fields that both take one value, as a password and its confirmation do.
func (t *task) wantsTwice(a, b *entry) bool {
	confirms := vocab.Confirming.In(a.field.name) != vocab.Confirming.In(b.field.name)
	return confirms || a.field.is(desktop.Secret) && b.field.is(desktop.Secret) && t.asksFor("both twice 都 两")
}

// withoutSwallowed deals with a value that holds another field's, which the task gives nowhere else. A first name is cut
// out of the whole name; anything else is dropped, and so asked for again.
func (t *task) withoutSwallowed(all []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(all), func(outer *entry) bool {
		for _, inner := range all {
			elsewhere := slices.ContainsFunc(all, func(o *entry) bool { return o.field == inner.field && !outer.at.Overlaps(o.at) })
			if inner.field == outer.field || inner.at == outer.at || inner.at == (span{}) || !outer.at.Holds(inner.at) ||
				elsewhere || t.quoted(outer.at) || inner.field.isNotes() {
				continue
			}
			rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSuffix(outer.value, inner.value), inner.value))
			if rest == outer.value || len(vocab.Parse(rest).Tokens) > 2 || rest == "" || rest[0] >= 'a' && rest[0] <= 'z' {
				return true
			}
			outer.at.Start += strings.Index(outer.value, rest)
			outer.value, outer.at.End = rest, outer.at.Start+len(rest)
		}
		return false
	})
}
