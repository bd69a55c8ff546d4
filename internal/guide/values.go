package guide

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/desktop"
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
	var texts []*entry
	for _, f := range fields {
		if f.kind == textField || f.kind == choiceField && len(f.options) == 0 {
			texts = append(texts, g.groundText(f, proposed[f])...)
		}
	}
	entries, rivals = g.settleOverlaps(slices.DeleteFunc(g.withCued(texts, fields), g.task.isMisplaced))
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

// groundText returns an entry for each place in the task that a proposed text may come from.
func (g *guide) groundText(f *field, value string) (found []*entry) {
	t := g.task
	value = strings.Trim(value, `"“”「」`)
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
		at = g.wholeName(t.withoutLabel(at, f.name))
		e := &entry{f, t.text(at), at}
		if !overlapsAny(t.values, at) && !overlapsAny(g.references, at) && !t.isInstruction(e) && g.suits(e) {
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
	tokens := slices.DeleteFunc(slices.Clone(t.Tokens), func(token vocab.Token) bool { return !token.Overlaps(at) })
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

// withoutLabel takes the field's own name off the front of a Chinese value, which no space sets apart.
func (t *task) withoutLabel(at span, label string) span {
	for _, s := range t.names(label) {
		if s.Start == at.Start && s.End < at.End && !t.quoted(at) && s.Start == t.clauseAt(at).Start && vocab.Parse(label).Chinese() {
			rest := t.Text[s.End:at.End]
			at.Start = at.End - len(strings.TrimLeft(rest, " :：是为"))
		}
	}
	return at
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

// suits reports whether the field can be meant to get the value. What a record already holds is replaced only where
// the task points at it.
func (g *guide) suits(e *entry) bool {
	f, t := e.field, g.task
	_, wasNumber := number(f.value)
	_, isNumber := number(e.value)
	switch {
	case !t.isLiteral(e.at) && vocab.Parse(f.name+" "+g.title()).Mention(vocab.Parse(e.value), nil).Share == 1:
		return false // "a new customer" is no customer's name
	case f.value == e.value || t.mention(f.words()).Share >= enough:
		return true
	case wasNumber && !isNumber, f.is(desktop.Secret) && !t.asksFor("password passphrase pin 密码 口令"), f.control != nil && t.alters() && g.isStray(e):
		return false
	case f.value == "" || wasNumber || f.kind != textField || g.opened:
		return true
	}
	return t.asksFor(vocab.Adding) || f.is(desktop.Multiline) || len(t.names(f.value)) > 0 || t.follows(becoming+" 了", e.at)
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
