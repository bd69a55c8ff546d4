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
		return t.says(pressing, t.clauseAt(s).span) && !t.acted(s) && !t.passive(t.clauseAt(s))
	})
	rank := 0
	switch {
	case vocab.Declining.In(c.label) || vocab.Dismissing.In(c.label) && !vocab.Saving.In(c.label) || words > 4:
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
	if !t.foreign(c.label) {
		rank++
	}
	return rank - 2*min(words, 4)
}

// save hands a form that has been filled in to its program, once the task has nothing more for it.
func (g *guide) save(ctx context.Context, p *page) error {
	button, next := p.commitButton(g.task), p.nextButton()
	if button != nil && g.opener != nil && g.opener.control != nil && p.again(g.opener.control) == button &&
		g.opener.control.Pane.Window.ID == p.window.ID && len(g.form.entries) == 1 && len(g.task.unplaced()) == 0 {
		return g.commit(ctx, p, &move{text: "Enter", key: "enter"}) // Add has opened an editor in a list
	}
	if button != nil && vocab.Adding.In(button.label) && (g.form.picked || !g.task.asksFor(vocab.Adding) && !vocab.Adding.In(p.window.Title) && p.button(closing) != nil) {
		button = nil // it would start another record
	}
	if next != nil && next.enabled() && (button == nil || !button.enabled() || len(g.task.unplaced()) > 0) &&
		!g.tried[p.signature()] {
		g.tried[p.signature()] = true
		return g.turnPage(ctx, p, next)
	}
	if gaps := g.task.unplaced(); len(gaps) > 0 {
		return g.placeGap(ctx, p, gaps)
	}
	if g.doubtsForm() {
		return g.halt(journal.Failed, "%q may not be the form that the task means, so it was not saved. Open the right form, and run the task again.",
			"“%s”未必是任务所指的表单，因此未保存。请打开正确的表单，再重新运行任务。", p.window.Title)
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

// doubtsForm reports a form that the model found, and that has no word for what the task is about.
func (g *guide) doubtsForm() bool {
	t := g.task
	if object, named := t.object(); named && g.guessed && !t.acted(object) && !overlapsAny(t.shown, object) {
		return true
	}
	return g.guesses > 0 && len(t.labels) == 0 && !slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.kind != textField })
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
	var moves []*move
	buttons := slices.DeleteFunc(p.buttons(), func(c *control) bool { return c.elsewhere || !c.enabled() })
	for _, c := range buttons {
		if m := g.moveOf(c); m.exact || !risky.In(c.label) && (m.score >= 1 || len(buttons) <= 3 && p.tabs() == nil) {
			m.score++
			moves = append(moves, m)
		}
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
		reveals := m.control.Is(desktop.RoleButton, desktop.RoleTab) && vocab.Set("advanced more details 高级 更多 详细").In(m.label)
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
	answer, err := g.askPerson(ctx, "No field was found for %q. Save the form without it? (yes/no)",
		"找不到可以填写“%s”的字段。不填它，直接保存表单吗？（是/否）", rest)
	if err == nil && vocab.Set("y yes 是 好").In(answer) && !vocab.Trouble.In(answer) {
		g.task.known = append(g.task.known, gaps...)
		return nil
	}
	return cmp.Or(err, g.halt(journal.Failed, "No field was found for %q, so the form was not saved. Name the field in the task, or finish the form by hand.",
		"找不到可以填写“%s”的字段，表单未保存。请在任务中写明字段名称，或手动填完表单。", rest))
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
			return false, cmp.Or(err, g.halt(journal.Failed, "The form needs %q, which the task does not give, so it was not saved. Add the value to the task.",
				"表单需要填写“%s”，但任务没有给出，因此未保存。请在任务中补上这个值。", f.name))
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
	return g.halt(journal.Failed, "The program refused: %q. Correct that in the task, and run it again.",
		"程序拒绝了操作：“%s”。请在任务中更正后重新运行。", scene.Shorten(message, 300))
}

// send performs a commit's own input.
func (g *guide) send(ctx context.Context, p *page, m *move) (action.Result, error) {
	if m.key != "" {
		return g.do(ctx, keyCall(m.key))
	}
	return g.press(ctx, p, m)
}
