package guide

import (
	"cmp"
	"context"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// save hands a form that has been filled in to its program, once the task has nothing more for it.
func (g *guide) save(ctx context.Context, p *page) error {
	button, next := p.commitButton(g.task), p.nextButton()
	if g.editsInList(p, button) {
		return g.commit(ctx, p, &move{text: "Enter", key: "enter"})
	}
	button = g.ownTwin(p, button)
	if add := g.enabledAdd(p); add != nil {
		button = add
	} else if g.startsAnother(p, button) {
		button = nil
	}
	if next != nil && next.enabled() && (button == nil || !button.enabled() || len(g.task.unplaced()) > 0) &&
		!g.tried[p.signature()] {
		g.tried[p.signature()] = true
		return g.turnPage(ctx, p, next)
	}
	if gaps := g.task.unplaced(); len(gaps) > 0 {
		return g.placeGap(ctx, p, gaps)
	}
	if g.doubtsForm() || g.spansForms(p, button) {
		return g.halt(journal.Failed, "%q may not be the form that the task means, so it was not saved. Open the right form, and run the task again.", p.window.Title)
	}
	if asked, err := g.askRequired(ctx, p, button); asked || err != nil {
		return err
	}
	if err := g.checkEntries(g.page); err != nil && !g.DryRun {
		return err
	}
	m, err := g.commitMove(ctx, p, button)
	if m == nil || err != nil {
		g.form.sent, g.asked = false, true // it is a document, or a setting that counts at once
		return err
	}
	return g.commit(ctx, p, m)
}

// editsInList reports that the page's Add has opened an editor for one value, and so does not also commit it.
func (g *guide) editsInList(p *page, button *control) bool {
	if button == nil || g.opener == nil || g.opener.control == nil {
		return false
	}
	opener := g.opener.control
	texts := slices.DeleteFunc(slices.Clone(g.form.entries), func(e *entry) bool { return e.field.kind != textField })
	return opener.Pane.Window.ID == p.window.ID && p.again(opener) == button && len(texts) == 1 && len(g.task.unplaced()) == 0
}

// enabledAdd returns the Add that was grey until the form was filled in, or nil. OK would drop what it has not taken.
// Of several, such as "Add & keep" and "Add", it is the plainest.
func (g *guide) enabledAdd(p *page) *control {
	buttons := p.buttons()
	slices.SortStableFunc(buttons, func(a, b *control) int { return len(a.label) - len(b.label) })
	for _, c := range buttons {
		wasGrey := slices.ContainsFunc(g.form.grey, func(old *control) bool { return old.key == c.key })
		if wasGrey && c.enabled() && !c.elsewhere && vocab.Adding.In(c.label) && g.task.asksFor(vocab.Adding) {
			return c
		}
	}
	return nil
}

// startsAnother reports an Add beside the record that is being edited, or an Update among settings.
func (g *guide) startsAnother(p *page, button *control) bool {
	editing := g.form.picked || !g.task.asksFor(vocab.Adding) && !vocab.Adding.In(p.window.Title) && p.button(closing) != nil
	return button != nil && (vocab.Adding + " update 更新").In(button.label) && editing && (vocab.Adding.In(button.label) || p.tabs() != nil && !g.form.picked)
}

// doubtsForm reports a form that the model found, and that has no word for what the task is about.
func (g *guide) doubtsForm() bool {
	t := g.task
	if object, named := t.object(); named && g.guessed && !t.acted(object) && !overlapsAny(t.shown, object) {
		return true
	}
	return g.guesses > 0 && len(t.labels) == 0 && !slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.kind != textField })
}

// spansForms reports entries in a web page that lie on both sides of a twin of the button, and so in different forms.
func (g *guide) spansForms(p *page, button *control) bool {
	forms := map[int]bool{}
	for _, e := range g.form.entries {
		if now := p.again(e.field.control); now != nil && button != nil && now.Paged {
			forms[p.twinsBefore(now, button)] = true
		}
	}
	return len(forms) > 1
}

func (g *guide) moveOf(c *control) *move {
	return g.rate(&move{text: c.label, label: c.label, control: c}, "")
}

// commitMove returns what commits the form, or nil if nothing seems to.
func (g *guide) commitMove(ctx context.Context, p *page, button *control) (*move, error) {
	if button != nil {
		return g.moveOf(button), nil
	}
	if closer := p.button(closing); closer != nil && p.isDialog() {
		return g.moveOf(closer), nil
	}
	if !g.isForm(p) {
		return nil, nil
	}
	moves := g.otherButtons(p)
	if len(moves) == 0 && slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.Paged }) && len(p.fields()) > 2 {
		return nil, g.halt(journal.Failed, "No button was found that saves the form. Name it in the task, or press it by hand.")
	}
	if len(moves) == 0 && len(p.fields()) > 2 { // settings, of which a text counts once its field is left
		_, err := g.do(ctx, keyCall("tab"))
		return nil, err
	}
	if len(moves) == 0 && slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.kind == textField && !e.field.is(desktop.Multiline) }) {
		return &move{text: "Enter", key: "enter"}, nil
	}
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Compare(b.score, a.score) })
	return g.chooseMove(ctx, p, moves)
}

// otherButtons lists the buttons of unknown name that may commit the form. In a web page they follow its fields.
func (g *guide) otherButtons(p *page) []*move {
	var moves []*move
	buttons := slices.DeleteFunc(p.buttons(), func(c *control) bool {
		before := slices.ContainsFunc(g.form.entries, func(e *entry) bool {
			return c.Box.Max.Y <= e.field.Box.Min.Y || c.Box.Max.X <= e.field.Box.Min.X && c.Box.Min.Y < e.field.Box.Max.Y
		})
		return c.elsewhere || !c.enabled() || before && c.Paged
	})
	for _, c := range buttons {
		if m := g.moveOf(c); m.exact || !risky.In(c.label) && (m.score >= 1 || len(buttons) <= 3 && p.tabs() == nil) {
			m.score++
			moves = append(moves, m)
		}
	}
	return moves
}

// turnPage presses a wizard's Next.
func (g *guide) turnPage(ctx context.Context, p *page, next *control) error {
	if err := g.checkEntries(g.page); err != nil && !g.DryRun {
		return err
	}
	before, m := g.page, g.moveOf(next)
	result, err := g.press(ctx, p, m)
	if err != nil || g.DryRun {
		return g.planned(err)
	}
	after, err := g.lookSettled(ctx)
	if err != nil {
		return err
	}
	if r := g.reaction(before, after); r.kind == refused || !result.OK {
		return g.refusal(ctx, after, cmp.Or(r.text, result.Detail))
	}
	g.pressedFor(m)
	g.form.rounds = 0
	return nil
}

// placeGap looks for where a value of the task belongs, before the form is saved without it.
func (g *guide) placeGap(ctx context.Context, p *page, gaps []span) error {
	moves := slices.DeleteFunc(g.usable(p, slices.Concat(g.controlMoves(p), g.rowMoves(p))), func(m *move) bool {
		reveals := m.control.Is(desktop.RoleButton, desktop.RoleTab) && !m.control.elsewhere && !unsetting.In(m.label) &&
			vocab.Set("advanced more details 高级 更多 详细").In(m.label)
		if reveals {
			m.score = max(m.score, enough)
		}
		leaves := m.control.Is(desktop.RoleLink) || m.label == "" && !g.task.asksFor(vocab.Adding) || m.opens ||
			m.label != "" && !reveals && (vocab.Adding.In(m.label) || g.isCommand(m) || g.wants(m.label).Share < 1)
		return leaves || !reveals && !slices.ContainsFunc(m.spans, func(s span) bool { return overlapsAny(gaps, s) }) || m.score < enough
	})
	if len(moves) > 0 {
		g.form.rounds = min(g.form.rounds, maxRounds-1)
		return g.perform(ctx, p, moves[0])
	}
	rest := g.task.rest(gaps)
	if scrolled, err := g.scrollOn(ctx, p, rest); scrolled || err != nil {
		return err
	}
	answer, err := g.askPerson(ctx, "No field was found for %q. Save the form without it? (yes/no)", rest)
	if err == nil && vocab.Set("y yes 是 好").In(answer) && !vocab.SaysTrouble(answer) {
		g.task.known = append(g.task.known, gaps...)
		return nil
	}
	return cmp.Or(err, g.halt(journal.Failed, "No field was found for %q, so the form was not saved. Name the field in the task, or finish the form by hand.", rest))
}

// askRequired has the person fill in a field without which the form cannot be saved, and reports whether they did.
func (g *guide) askRequired(ctx context.Context, p *page, button *control) (bool, error) {
	// A dialog that a commit has opened, such as Save As, is not confirmed empty.
	fields := g.dataFields(p)
	stuck := button != nil && !button.enabled() && !g.DryRun || p.isDialog() && !slices.ContainsFunc(fields, g.form.has) && p.nextButton() == nil
	for _, f := range fields {
		if f.kind != textField || f.value != "" || f.is(desktop.Secret) || g.form.has(f) || !f.required() && !stuck {
			continue
		}
		e, err := g.askFor(ctx, f)
		if e == nil || err != nil {
			return false, cmp.Or(err, g.halt(journal.Failed, "The form needs %q, which the task does not give, so it was not saved. Add the value to the task.", f.name))
		}
		return true, g.enterAll(ctx, []*entry{e})
	}
	return false, nil
}

// refusal answers a program's no. If it names an empty field the person is asked for that; otherwise the run ends.
func (g *guide) refusal(ctx context.Context, p *page, message string) error {
	said := vocab.Parse(message)
	for _, f := range g.dataFields(p) {
		if f.kind != textField || f.value != "" || f.is(desktop.Secret) || g.form.has(f) || said.Mention(vocab.Parse(f.name), nil).Share < 1 {
			continue
		}
		e, err := g.askFor(ctx, f)
		if err != nil {
			return err
		}
		if e != nil {
			return g.enterAll(ctx, []*entry{e})
		}
	}
	return g.halt(journal.Failed, "The program refused: %q. Correct that in the task, and run it again.", scene.Shorten(message, 300))
}

// send performs a commit's own input.
func (g *guide) send(ctx context.Context, p *page, m *move) (action.Result, error) {
	if m.key != "" {
		return g.do(ctx, keyCall(m.key))
	}
	return g.press(ctx, p, m)
}

// saveDocument saves the file in which a program keeps the record that it has just taken.
func (g *guide) saveDocument(ctx context.Context, p *page) error {
	if ok := p.button(confirming); ok != nil && p.isDialog() && !g.tried[p.place()+ok.key] {
		g.tried[p.place()+ok.key] = true
		return g.commit(ctx, p, g.moveOf(ok))
	}
	if closer := p.button(closing); closer != nil && p.isDialog() && !g.tried[p.place()+closer.key] {
		g.tried[p.place()+closer.key] = true
		_, err := g.press(ctx, p, g.moveOf(closer))
		return err
	}
	g.mustSave = false
	if p.isDialog() {
		return nil
	}
	if !p.unsaved() && !p.offersSave() {
		g.task.pressed = append(g.task.pressed, g.task.words(vocab.Saving)...)
		return nil
	}
	m := &move{text: "Ctrl+S", key: "ctrl+s"}
	if save := p.button(vocab.Saving); save != nil && save.enabled() {
		m = g.moveOf(save)
	}
	m.unasked = !g.task.asksFor(vocab.Saving)
	return g.commit(ctx, p, m)
}
