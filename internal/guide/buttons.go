package guide

import (
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// button returns the button with one of the words and the fewest others, or nil. Of equals, an enabled one comes first,
// and then the last, since a form's own buttons stand below its toolbar.
func (p *page) button(words vocab.Set) *control {
	var best *control
	cost := func(c *control) int {
		n := 2 * len(vocab.Parse(c.label).Tokens)
		if !c.enabled() {
			n += 100
		}
		return n
	}
	for _, c := range p.buttons() {
		if words.In(c.label) && !vocab.Declining.In(c.label) && (best == nil || cost(c) <= cost(best)) {
			best = c
		}
	}
	return best
}

// nextButton returns a wizard's Next, or nil.
func (p *page) nextButton() *control {
	next := p.button(advancing)
	if next == nil {
		return nil
	}
	label := vocab.Parse(next.label)
	plain := (advancing + " step page").Find(label)
	if slices.ContainsFunc(label.Tokens, func(token vocab.Token) bool { return !overlapsAny(plain, token.Span) }) {
		return nil // Next year, or Save and continue
	}
	return next
}

// commitButton returns the button that hands the page's form to its program, or nil.
func (p *page) commitButton(t *task) *control {
	buttons := p.buttons()
	if p.menuBar != nil { // a toolbar's Add or Save is about the document, unless it follows the fields
		boxes := slices.DeleteFunc(p.fields(), func(f *field) bool { return f.kind != textField || vocab.Searching.In(f.name) })
		buttons = slices.DeleteFunc(buttons, func(c *control) bool {
			return len(boxes) == 0 || slices.Index(p.controls, c) < slices.Index(p.controls, boxes[0].control) && !vocab.Saving.In(c.label)
		})
	}
	var best *control
	bestRank := 0
	for _, c := range buttons {
		rank := t.commitRank(c)
		if rank > 0 && rank >= bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

// commitRank is above 0 for a button that may commit a form: highest if the task says to press it, then Save and OK.
func (t *task) commitRank(c *control) int {
	label := vocab.Parse(c.label)
	words := len(label.Tokens)
	if label.Chinese() {
		words = (words + 1) / 2
	}
	told := slices.ContainsFunc(t.names(c.label), func(s span) bool {
		return t.says(pressing, t.clauseAt(s).span) && !overlapsAny(slices.Concat(t.values, t.pressed), s) && !t.passive(t.clauseAt(s))
	})
	rank := 0
	switch {
	case vocab.Declining.In(c.label) || vocab.Dismissing.In(c.label) && !vocab.Saving.In(c.label) || words > 4 && !vocab.Submitting.In(c.label):
		return 0
	case told && !advancing.In(c.label) && !vocab.Adding.In(c.label):
		rank = 60 + 2*words
	case (vocab.Saving + " ok submit finish 确定 確定 提交 完成").In(c.label):
		rank = 40
	case (vocab.Accepting + " " + vocab.Submitting).In(c.label) && c.Is(desktop.RoleButton) && (c.enabled() || words == 1):
		rank = 20
	default:
		return 0
	}
	if !c.enabled() {
		rank -= 5
	}
	if rank <= 20 && vocab.Adding.In(c.label) && t.asksFor(vocab.Adding) {
		rank += 5
	}
	if !t.foreign(c.label) {
		rank++
	}
	return rank - 2*min(words, 4)
}

// toolbarSave returns the Save on the toolbar of the program's main window, or nil.
func (p *page) toolbarSave() *scene.Element {
	main := p.scene.Pane(p.scene.Windows.Main(p.window).ID)
	if main == nil || !slices.ContainsFunc(main.Elements, (*scene.Element).OpensMenu) {
		return nil
	}
	at := slices.IndexFunc(main.Elements, func(e *scene.Element) bool { return e.Is(desktop.RoleButton) && vocab.Saving.In(e.Name) })
	if at < 0 {
		return nil
	}
	return main.Elements[at]
}

func (p *page) offersSave() bool {
	save := p.toolbarSave()
	return save != nil && !save.State.Has(desktop.Disabled)
}

// twinsBefore counts the buttons with a button's label that come before a control. A page of several forms has one each.
func (p *page) twinsBefore(c, button *control) (count int) {
	for _, other := range p.controls[:max(slices.Index(p.controls, c), 0)] {
		if other.Role == button.Role && other.label == button.label {
			count++
		}
	}
	return count
}

// ownTwin returns the first button with a button's label that follows the last entry in a web page, or else that button.
func (g *guide) ownTwin(p *page, button *control) *control {
	if button == nil || !button.Paged || len(g.form.entries) == 0 {
		return button
	}
	last := slices.Index(p.controls, p.again(g.form.entries[len(g.form.entries)-1].field.control))
	for _, c := range p.controls[last+1:] {
		if last >= 0 && c.Role == button.Role && c.label == button.label {
			return c
		}
	}
	return button
}

// inSameForm narrows the fields that a value may be for to those in the form of the other entries, if there are any.
func (g *guide) inSameForm(tie, entries []*entry) []*entry {
	if g.page == nil || len(entries) == 0 || entries[0].field.control == nil || !entries[0].field.Paged {
		return tie
	}
	p := g.page
	button := p.commitButton(g.task)
	if button == nil {
		return tie
	}
	formOf := func(e *entry) int { return p.twinsBefore(p.again(e.field.control), button) }
	near := slices.DeleteFunc(slices.Clone(tie), func(e *entry) bool { return formOf(e) != formOf(entries[0]) })
	if len(near) == 0 {
		return tie
	}
	return near
}
