package guide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// pickRecord chooses the one row or item that the task names, so that the form beside it shows the right record.
func (g *guide) pickRecord(ctx context.Context, p *page) (bool, error) {
	if g.task.asksFor(vocab.Adding) || g.form.sent || g.DryRun {
		return false, nil
	}
	moves := slices.DeleteFunc(g.usable(p, g.rowMoves(p)), func(m *move) bool {
		named := m.spans[0]
		label := slices.ContainsFunc(p.fields(), func(f *field) bool { return overlapsAny(g.task.mention(f.name).Spans, named) && f.kind != choiceField })
		return m.control.elsewhere || overlapsAny(g.task.shown, named) && !g.task.isLiteral(named) || label && !g.task.isLiteral(named)
	})
	if slices.ContainsFunc(moves, func(m *move) bool { return m.opens }) {
		return false, nil
	}
	moves = slices.DeleteFunc(moves, func(m *move) bool { return m.control.Is(desktop.RoleLink) || m.score < moves[0].score })
	slices.SortStableFunc(moves, func(a, b *move) int { return a.spans[0].Start - b.spans[0].Start })
	switch {
	case len(moves) == 0:
		return g.pickDrawnRecord(ctx, p)
	case len(moves) > 1 && moves[0].spans[0] == moves[1].spans[0]:
		return false, g.halt(journal.Failed, "Several records match %q. Say which one is meant.",
			g.task.text(moves[0].spans[0]))
	}
	g.form.picked = true
	return true, g.perform(ctx, p, moves[0])
}

// pickDrawnRecord looks in a dialog's pixels for a name that its tree does not have, since many lists draw themselves.
func (g *guide) pickDrawnRecord(ctx context.Context, p *page) (bool, error) {
	t := g.task
	names := slices.DeleteFunc(t.gaps(), func(s span) bool { return !slices.Contains(t.literals, literal{s, true}) || t.follows(becoming, s) })
	if len(names) == 0 || !p.isDialog() || g.tried[p.place()] {
		return false, nil
	}
	g.tried[p.place()] = true
	drawn, err := g.observe(ctx, gui.Look{OCR: true})
	if err != nil {
		return false, err
	}
	for _, c := range drawn.where(desktop.RoleText) {
		if spans := t.names(c.label); c.Drawn && len(spans) > 0 && overlapsAny(names, spans[0]) {
			_, err := g.press(ctx, drawn, &move{control: c})
			g.pressedFor(&move{text: c.label, spans: spans})
			g.form.picked = true
			return true, err
		}
	}
	return false, nil
}

// namedCells lists a row's cells that the task names, word for word, as the record that it is about.
func (g *guide) namedCells(row *scene.Element) (cells []*scene.Element, spans []span) {
	t := g.task
	all := row.Children
	if !row.Is(desktop.RoleRow) {
		all = []*scene.Element{row}
	}
	for _, cell := range all {
		_, isNumber := number(cell.Name)
		if !cell.Is(desktop.RoleCell, desktop.RoleLink, desktop.RoleText, desktop.RoleOption, desktop.RoleTreeItem) ||
			isNumber && len(cell.Name) < 3 || vocab.Filler.In(cell.Name) && len(vocab.Parse(cell.Name).Tokens) == 1 {
			continue
		}
		for _, s := range t.names(cell.Name) {
			if !t.passive(t.clauseAt(s)) && !t.follows(becoming, s) && !overlapsAny(g.references, s) && !overlapsAny(t.values, s) {
				cells, spans = append(cells, cell), append(spans, s)
				break
			}
		}
	}
	return cells, spans
}

func (g *guide) namedCell(row *scene.Element) string {
	cells, _ := g.namedCells(row)
	var names []string
	for _, cell := range cells {
		names = append(names, cell.Name)
	}
	return strings.Join(names, " ")
}

// rowMoves offers the records that the task names: to choose one, and to open one that is chosen.
func (g *guide) rowMoves(p *page) (moves []*move) {
	for _, c := range p.where(desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem) {
		cells, spans := g.namedCells(c.Element)
		if len(cells) == 0 || !c.enabled() {
			continue
		}
		aim := cells[0]
		if at := slices.IndexFunc(c.Children, func(e *scene.Element) bool { return e.Is(desktop.RoleLink) }); at >= 0 {
			aim = c.Children[at]
		}
		m := &move{
			text: scene.Shorten(cmp.Or(c.Row, c.label), 80), control: cmp.Or(p.of(aim), c), spans: spans, opens: c.chosen(),
			score: 0.6 + 0.3*float64(min(len(cells), 2)),
		}
		if m.opens {
			m.text = "open " + m.text
			m.score -= 0.2
		}
		if m.opens && !c.Is(desktop.RoleRow) {
			m.score = 0.1
		}
		if g.task.asksFor(vocab.Adding) || !m.opens && !slices.ContainsFunc(spans, func(s span) bool { return !g.task.acted(s) }) {
			m.score *= 0.6
		} else if slices.ContainsFunc(spans, g.task.isLiteral) && (m.control.Is(desktop.RoleLink) || g.task.alters()) {
			m.score += 0.6
		}
		moves = append(moves, m)
	}
	return moves
}

// isForTask reports a form that the task is to be entered in.
func (g *guide) isForTask(p *page) bool {
	t := g.task
	switch {
	case t.onlyCommands():
		return g.opened && p.isDialog() && !t.asksFor(vocab.Removing)
	case t.alters() && p.startsRecord(), g.namesOtherPage(p):
		return false
	}
	return !g.needsNewRecord(p)
}

// namesOtherPage reports a link whose whole name is in the task, on a page whose title the task has nothing of.
func (g *guide) namesOtherPage(p *page) bool {
	t := g.task
	own, _, _ := strings.Cut(strings.NewReplacer(" – ", "|", " - ", "|").Replace(p.window.Title), "|")
	if g.opened || len(t.mention(own).Spans) > 0 {
		return false
	}
	return slices.ContainsFunc(g.usable(p, g.controlMoves(p)), func(m *move) bool {
		return m.is(desktop.RoleLink) && slices.ContainsFunc(t.names(m.label), func(s span) bool {
			named := slices.ContainsFunc(t.hints, func(h hint) bool { return h.Overlaps(s) })
			return !named && !t.quoted(s) && !t.acted(s) && t.clauseAt(s) == t.clauses[0] && !t.says(vocab.Adding+" "+altering, s)
		})
	})
}

// startsRecord reports a title such as "Add customer".
func (p *page) startsRecord() bool {
	adds := vocab.Adding.Find(vocab.Parse(p.window.Title))
	return len(adds) > 0 && adds[0].Start == 0 && !altering.In(p.window.Title)
}

// needsNewRecord reports a form that shows an old record, or is about something else, when the task is to add one.
func (g *guide) needsNewRecord(p *page) bool {
	if !g.task.asksFor(vocab.Adding) || g.opener != nil || vocab.Adding.In(p.window.Title) && len(g.task.mention(p.window.Title).Spans) > 1 {
		return false
	}
	commit := p.commitButton(g.task)
	starts := slices.ContainsFunc(g.usable(p, g.controlMoves(p)), func(m *move) bool {
		return vocab.Adding.In(m.label) && m.control != commit && (commit == nil || !vocab.Adding.In(commit.label))
	})
	boxes := slices.DeleteFunc(p.fields(), func(f *field) bool { return f.kind != textField || vocab.Searching.In(f.name) })
	return starts && (len(boxes) == 0 || boxes[0].value != "" || commit == nil || p.menuBar != nil)
}
