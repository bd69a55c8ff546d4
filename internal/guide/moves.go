package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// move is something that can be done next, besides filling in a form.
type move struct {
	text    string   // as the model gets it
	label   string   // the control's own name
	control *control // what is clicked
	menu    []string // or a menu's path
	window  string   // or the ref of another window
	fill    bool     // or the page's fields are filled in
	key     string   // or a key is pressed
	opens   bool     // it is a double click
	score   float64
	spans   []span // the parts of the task that it would account for
	exact   bool   // the task names it, word for word, as what to press
}

// moves lists what could be done on a page, the likeliest first. Menus are opened only if nothing else is named.
func (g *guide) moves(ctx context.Context, p *page) ([]*move, error) {
	moves := g.usable(p, slices.Concat(g.controlMoves(p), g.rowMoves(p), g.windowMoves(p)))
	if len(moves) > 0 && moves[0].exact {
		return moves, nil
	}
	var paths [][]string
	for _, c := range p.where(desktop.RoleMenuItem) {
		if c.enabled() && c.State.Has(desktop.HasPopup) {
			paths = append(paths, []string{c.Name})
		}
	}
	for depth := 0; depth < 2 && len(paths) > 0; depth++ {
		var deeper [][]string
		for _, path := range paths {
			entries, err := g.menu(ctx, p, path)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if whole := append(slices.Clone(path), entry.Name); entry.Submenu {
					deeper = append(deeper, whole)
				} else {
					moves = append(moves, g.menuMove(whole))
				}
			}
		}
		moves = g.usable(p, moves)
		found := len(moves) > 0 && moves[0].score >= 1
		paths = slices.DeleteFunc(deeper, func(path []string) bool { return found && len(g.wants(cleanLabel(path[len(path)-1])).Spans) == 0 })
	}
	return moves, nil
}

// wants says how the parts of the task that are still open refer to a label.
func (g *guide) wants(label string) vocab.Mention {
	t := g.task
	return t.Mention(vocab.Parse(label), func(s span) bool {
		return overlapsAny(t.values, s) || t.passive(t.clauseAt(s)) || overlapsAny(g.references, s) ||
			overlapsAny(t.pressed, s) && t.says(pressing, t.clauseAt(s).span)
	})
}

// rate scores a move by its label, and less so by what stands around it.
func (g *guide) rate(m *move, around string) *move {
	t := g.task
	own, context := g.wants(m.label), g.wants(around)
	m.spans = own.Spans
	if len(own.Spans) > 0 {
		m.score = own.Share + 0.1*float64(min(len(own.Spans), 3))
	}
	if len(context.Spans) > 0 {
		m.score += context.Share * (0.2 + own.Share/2)
		m.spans = append(m.spans, context.Spans...)
	}
	if vocab.Adding.In(m.label) && !t.asksFor(vocab.Adding) {
		m.score *= 0.7
	}
	for _, s := range t.names(m.label) {
		c := t.clauseAt(s)
		whole := slices.Contains(t.quotes, s) || !t.quoted(s)
		if whole && !t.passive(c) && !t.acted(s) && t.says(pressing, c.span) && (t.quoted(s) || t.isLiteral(s) || t.follows(pressing, s)) {
			m.exact, m.spans = true, append(m.spans, s)
			m.score += 1.5
			if t.text(s) == m.label {
				m.score += 0.5
			}
			break
		}
	}
	return m
}

func (g *guide) controlMoves(p *page) (moves []*move) {
	for _, c := range p.controls {
		inRow := c.Parent.Is(desktop.RoleRow)
		pressable := c.Is(desktop.RoleButton, desktop.RoleLink) || c.Is(desktop.RoleMenuItem) && !c.State.Has(desktop.HasPopup) ||
			c.Is(desktop.RoleTab) && !c.chosen()
		if c.label == "" || !c.enabled() || !pressable && (inRow || !c.Is(desktop.RoleText, desktop.RoleImage)) {
			continue
		}
		m := &move{text: c.label, label: c.label, control: c}
		around := ""
		if inRow {
			around = strings.Trim(strings.Replace(c.Row, c.Name, "", 1), " |")
			m.text += " (" + scene.Shorten(around, 60) + ")"
			around = g.namedCell(c.Parent)
		} else if c.tab != nil && c.tab.key != g.firstTab {
			around = c.tab.label
		}
		g.rate(m, around)
		if !pressable {
			m.score -= 0.3 // a control of the same name is meant
			named := slices.ContainsFunc(g.task.names(c.label), func(s span) bool { return g.task.isLiteral(s) && !g.task.acted(s) })
			if !m.exact && (!named || p.isDialog()) && (!c.Drawn || m.score < enough) {
				continue
			}
		}
		moves = append(moves, m)
	}
	return moves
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
		moves = append(moves, m)
	}
	return moves
}

func (g *guide) windowMoves(p *page) (moves []*move) {
	if p.isDialog() && p.scene.Windows.Main(p.window).ID != p.window.ID {
		return nil
	}
	for _, w := range p.scene.Windows {
		if !scene.Workable(w) || w.Own || p.scene.Pane(w.ID) != nil || p.scene.Windows.Main(w).ID != w.ID || g.Locked {
			continue
		}
		m := g.rate(&move{text: "the window " + scene.Shorten(w.Title, 60), label: w.Title, window: p.scene.WindowRef(w.ID)}, "")
		if app := g.task.names(strings.TrimSuffix(w.App, ".exe")); len(app) > 0 || len(g.task.names(w.Title)) > 0 {
			m.score += 1.5
		}
		m.label, m.spans, m.exact = "", nil, false
		moves = append(moves, m)
	}
	return moves
}

func (g *guide) menuMove(path []string) *move {
	var labels []string
	for _, name := range path {
		labels = append(labels, cleanLabel(name))
	}
	last := len(path) - 1
	return g.rate(&move{text: strings.Join(labels, menuSeparator), label: labels[last], menu: path}, strings.Join(labels[:last], " "))
}

// usable ranks moves, and leaves out those that were tried here, that could do harm unasked, or that come later.
func (g *guide) usable(p *page, moves []*move) []*move {
	t := g.task
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		if g.tried[p.place()+m.id()] {
			return true
		}
		hazards := risky.Find(vocab.Parse(m.label))
		return slices.ContainsFunc(hazards, func(s span) bool { return len(g.wants(m.label[s.Start:s.End]).Spans) == 0 }) && !m.exact
	})
	// Submit waits for what the task asks before it.
	early := slices.DeleteFunc(slices.Clone(moves), func(m *move) bool { return risky.In(m.label) })
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		if !vocab.Submitting.In(m.label) && !m.exact || len(m.spans) == 0 {
			return false
		}
		start := t.clauseAt(m.spans[0]).Start
		return slices.ContainsFunc(t.gaps(), func(s span) bool { return s.End <= start }) ||
			risky.In(m.label) && slices.ContainsFunc(early, func(o *move) bool {
				return o.score >= enough && slices.ContainsFunc(o.spans, func(s span) bool { return s.End <= start && !t.acted(t.clauseAt(s).span) })
			})
	})
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Compare(b.score, a.score) })
	return moves
}

func (m *move) id() string {
	if m.control != nil {
		return fmt.Sprint(tabKey(m.control), m.control.key, m.opens)
	}
	return m.text
}
