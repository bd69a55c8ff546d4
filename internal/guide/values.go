package guide

import (
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/lang"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// entry is a value for a field.
type entry struct {
	field *field
	value string
	at    span // where the task gives it; empty for a value from the screen or the person
}

// ground keeps the proposed values that stand in the task or on the screen, each in one field. Where nothing tells
// which of several fields a value is for, they come back as rivals.
func (g *guide) ground(fields []*field, proposed map[*field]string) (entries []*entry, rivals [][]*entry) {
	splitSizes(fields, proposed)
	var texts []*entry
	for _, f := range fields {
		if f.kind == textField || f.kind == choiceField && len(f.options) == 0 {
			texts = append(texts, g.groundText(f, g.noted(proposed[f], proposed))...)
		}
	}
	texts = g.withDoubted(g.withCued(g.withLabelled(texts, fields), fields), fields, proposed)
	entries, rivals = g.settleOverlaps(slices.DeleteFunc(texts, g.task.isMisplaced))
	for _, f := range fields {
		taken := slices.Concat(g.task.values, spansOf(entries))
		switch {
		case f.kind == checkField:
			entries = append(entries, g.groundTick(f, proposed[f], taken, fields)...)
		case len(f.options) > 0:
			entries = g.groundChoice(f, proposed[f], entries)
		}
	}
	return entries, rivals
}

func spansOf(entries []*entry) (spans []span) {
	for _, e := range entries {
		spans = append(spans, e.at)
	}
	return spans
}

const quoteMarks = `"“”「」`

// groundText returns an entry for each place in the task that a proposed text may come from.
func (g *guide) groundText(f *field, value string) (found []*entry) {
	t := g.task
	value = strings.Trim(value, quoteMarks)
	if value == "" || value == f.value && len(t.names(value)) == 0 {
		return nil
	}
	if f.is(desktop.Secret) && slices.Contains(g.Secrets, value) && len(t.names(value)) > 0 {
		return []*entry{{f, "{{secret:" + value + "}}", t.names(value)[0]}}
	}
	if at, date, ok := t.dateFor(value, f.value, g.Today); ok {
		return []*entry{{f, date, at}}
	}
	for _, at := range t.places(value) {
		at = g.wholeName(t.trim(at, f))
		e := &entry{f, t.text(at), at}
		if !overlapsAny(t.values, at) && !overlapsAny(g.references, at) && !t.isInstruction(e) && !g.isFarFetched(e) && g.suits(e) {
			found = append(found, e)
		}
	}
	if found == nil && len(t.names(value)) == 0 && slices.ContainsFunc(g.notes, func(note []string) bool {
		return slices.ContainsFunc(note[1:], func(cell string) bool { return scene.Occurrences(cell, value) > 0 })
	}) {
		return []*entry{{field: f, value: value}}
	}
	return found
}

// maxUncued is the most tokens of a value that runs over several clauses with no label before it.
const maxUncued = 6

// isInstruction reports a value that is a piece of the task's own wording.
func (t *task) isInstruction(e *entry) bool {
	if t.quoted(e.at) && !slices.ContainsFunc(t.quotes, func(q span) bool { return e.at.Holds(q) && q != e.at }) {
		return t.says(pressing, t.clauseAt(e.at).span) && t.follows(pressing, e.at) || scene.SameName(e.value, e.field.name)
	}
	c := t.clauseAt(e.at)
	cued := t.cue(e.field.words(), e.at) >= enough
	switch {
	case e.at.Start == c.Start && !cued && (e.field.isNotes() || t.says(acting+" "+pressing+" "+vocab.Adding+" "+vocab.Editing, e.at)):
		return true
	case !c.Holds(e.at) && !cued && (len(vocab.Parse(e.value).Tokens) > maxUncued ||
		slices.ContainsFunc(t.literals, func(l literal) bool { return !l.weak && e.at.Holds(l.span) && !c.Holds(l.span) })):
		return !e.field.isNotes() && !vocab.Set("address street 地址 住址").In(e.field.name)
	case t.passive(c) && !c.remark && !t.says(negating, e.at), t.follows(pressing, e.at):
		return true
	}
	return scene.SameName(e.value, e.field.name) || t.quoted(e.at)
}

// isFarFetched reports a value that nothing in the task ties to its field, and that is not of the field's kind either.
func (g *guide) isFarFetched(e *entry) bool {
	f, t := e.field, g.task
	c, cue := t.clauseAt(e.at), t.cue(f.words(), e.at)
	hasDigit := strings.ContainsAny(e.value, "0123456789")
	_, wasNumber := number(f.value)
	_, isNumber := number(e.value)
	switch {
	case f.under != "" && t.mention(f.under).Share < 0.7:
		return true
	case t.quoted(e.at):
		return false
	case wasNumber && !isNumber && hasDigit && len(t.tokensIn(e.at)) > 1, isNumber && t.precedes(e.at, multiplying):
		return true
	case coded.In(f.name) && !hasDigit && cue < 1 && !vocab.Set("name title 名称").In(f.name):
		return true
	case cue >= enough:
		return false
	case f.isNotes() && f.control != nil && !g.page.isEditor() && t.mention(f.name).Share < enough:
		return !c.Holds(e.at) || hasDigit || slices.ContainsFunc(t.hints, func(h hint) bool { return h.Overlaps(e.at) })
	}
	// Asked again about what is left over, a small model finds a field for anything.
	return len(g.form.entries) > 0 && !t.isLiteral(e.at) && !overlapsAny(t.mention(f.words()).Spans, c.span)
}

// suits reports whether the field can be meant to get the value. What a record already holds is replaced only where
// the task points at it.
func (g *guide) suits(e *entry) bool {
	f, t := e.field, g.task
	_, wasNumber := number(f.value)
	_, isNumber := number(e.value)
	switch {
	case !t.isLiteral(e.at) && vocab.Parse(f.name+" "+g.title()).Mention(vocab.Parse(e.value), nil).Share == 1:
		return false // "a new customer" is no customer's name
	case f.value == e.value:
		return true
	case g.overwrites(e):
		return false
	case t.mention(f.words()).Share >= enough:
		return true
	case wasNumber && (!isNumber || g.isUntranslated(f)), f.is(desktop.Secret) && !t.asksFor("password passphrase pin 密码 口令"), f.control != nil && t.alters() && g.isStray(e):
		return false
	case f.value == "" || wasNumber || f.kind != textField || g.opened || g.page.startsRecord():
		return true
	case slices.ContainsFunc(t.Tokens, func(token vocab.Token) bool { return token.Span == e.at && token.Kind == vocab.Code }):
		return true
	}
	return t.asksFor(vocab.Adding) || f.is(desktop.Multiline) || len(t.names(f.value)) > 0 || t.follows(becoming+" 了", e.at)
}

// isUntranslated reports an English label in a Chinese window, to which no word of a Chinese task can point.
func (g *guide) isUntranslated(f *field) bool {
	phrase := f.control != nil && strings.Contains(f.name, " ")
	return phrase && g.task.lang == lang.Chinese && g.task.foreign(f.name) && vocab.Parse(g.title()).Chinese()
}

// overwrites reports that a task to add a record would replace a value of an existing one, or a text on a page that
// nothing shows to be a new record's.
func (g *guide) overwrites(e *entry) bool {
	t, f := g.task, e.field
	amount, numeric := number(f.value)
	filled := f.value != "" && (!numeric || amount != 0) && !f.is(desktop.Multiline)
	if g.editing && filled && t.asksFor(vocab.Adding) && !t.asksFor(altering+" set 设") {
		return true
	}
	if f.control == nil || f.value == "" || numeric || g.opened || !t.asksFor(vocab.Adding) || g.page.isEditor() || len(t.shown) > 0 {
		return false
	}
	commit := g.page.commitButton(t)
	return !vocab.Adding.In(g.title()) && commit != nil && vocab.Set("apply update changes 应用 更新 修改 变更").In(commit.label)
}

// isStray reports an edit of a field that the task does not name: with the name of the record that was meant, which
// would overwrite another's, or with the value for a field that it does name.
func (g *guide) isStray(e *entry) bool {
	t := g.task
	recordName := !t.follows(becoming+" 了 是", e.at) && slices.ContainsFunc(t.literals, func(l literal) bool { return l.weak && l.Overlaps(e.at) })
	return recordName || e.field.value != "" && len(t.names(e.field.value)) == 0 && g.namesOther(e)
}

// namesOther reports that the words before a value name some other field of the page.
func (g *guide) namesOther(e *entry) bool {
	return g.page != nil && slices.ContainsFunc(g.page.fields(), func(o *field) bool {
		return o.name != e.field.name && o.kind == textField && g.task.cue(o.name, e.at) >= enough && !g.form.has(o)
	})
}

func (g *guide) title() string {
	if g.page == nil {
		return ""
	}
	return g.page.window.Title
}

func number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.NewReplacer(",", "", " ", "").Replace(strings.Trim(text, "$€£¥￥%元 ")), 64)
	return n, err == nil && strings.ContainsAny(text, "0123456789")
}

func sameNumber(a, b string) bool {
	x, okX := number(a)
	y, okY := number(b)
	return okX && okY && x == y
}
