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
	checked bool     // its menu entry has a tick
	unasked bool     // it saves a document, which the task does not mention
	score   float64
	ranked  bool   // its score allows for the other moves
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
	for _, c := range p.menuBar {
		if c.enabled() {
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
					moves = append(moves, g.menuMove(whole, entry.Checked))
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
	return g.task.Mention(vocab.Parse(label), g.isSpent)
}

// isSpent reports a part of the task that calls for no further move.
func (g *guide) isSpent(s span) bool {
	t := g.task
	return overlapsAny(t.values, s) || t.passive(t.clauseAt(s)) || overlapsAny(g.references, s) ||
		t.text(s) == "open" && t.follows("the an", s) || overlapsAny(t.pressed, s) && t.says(pressing, t.clauseAt(s).span)
}

// rate scores a move by its label, and less so by what stands around it.
func (g *guide) rate(m *move, around string) *move {
	t := g.task
	own := g.wants(m.label)
	context := t.Mention(vocab.Parse(around), func(s span) bool {
		return g.isSpent(s) || t.says(vocab.Saving, t.clauseAt(s).span) && !vocab.Saving.In(m.label) // "save the file" is no call for File > New
	})
	m.spans = own.Spans
	if len(own.Spans) > 0 {
		m.score = own.Share + 0.1*min(own.Words, 3)
	}
	only := func(spans []span) bool {
		return len(own.Spans) > 0 && !slices.ContainsFunc(own.Spans, func(s span) bool { return !overlapsAny(spans, s) })
	}
	verbs := t.words(vocab.Adding + " " + altering + " " + vocab.Removing + " " + opening)
	here := slices.Concat(t.pressed, t.mention(g.page.window.Title).Spans)
	if only(verbs) && own.Share < 1 || only(here) && !only(verbs) && !(vocab.Adding+" "+acting).In(m.label) && !g.task.isLiteral(own.Spans[0]) {
		m.score *= 0.4 // it does that to something else, or leads to where the run is
	}
	if len(context.Spans) > 0 {
		m.score += context.Share * (0.2 + 0.6*own.Share)
		m.spans = append(m.spans, context.Spans...)
	}
	if vocab.Adding.In(m.label) && t.asksFor(vocab.Adding) && own.Words > 1.5 && own.Share == 1 {
		m.score += 0.7 // it says both what to do and to what
	} else if vocab.Adding.In(m.label) && g.lacksRecord() {
		m.score *= 1.8
	}
	for _, s := range t.names(m.label) {
		c := t.clauseAt(s)
		whole := slices.Contains(t.quotes, s) || !t.quoted(s)
		if whole && !t.passive(c) && !t.acted(s) && t.says(pressing, c.span) && (t.isLiteral(s) || t.follows(pressing, s) || t.follows("the on", s)) {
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

// lacksRecord reports a task that does not say whether to add or to edit, and has a value which no page has shown.
func (g *guide) lacksRecord() bool {
	t := g.task
	return !t.asksFor(vocab.Adding+" "+altering+" "+acting+" "+pressing+" "+opening+" "+switching+" set 设") && len(g.rowMoves(g.page)) == 0
}

func (g *guide) controlMoves(p *page) (moves []*move) {
	for _, c := range p.controls {
		inRow := c.Parent.Is(desktop.RoleRow)
		pressable := c.Is(desktop.RoleButton, desktop.RoleLink, desktop.RoleMenuItem) || c.Is(desktop.RoleTab) && !c.chosen() && (g.tabs[p.place()][c.key] == nil || g.task.asksFor(pressing+" "+opening))
		if c.label == "" || !c.enabled() || !pressable && (inRow || !c.Is(desktop.RoleText, desktop.RoleImage)) {
			continue
		}
		m := &move{text: c.label, label: c.label, control: c}
		around := ""
		if inRow {
			others := slices.DeleteFunc(strings.Split(c.Row, " | "), func(cell string) bool { return cell == c.Name })
			if len(others) > 0 && c.Parent.Children[0] != c.Element {
				m.text += " (" + scene.Shorten(strings.Join(others[:min(len(others), 2)], ", "), 60) + ")"
				around = cmp.Or(g.namedCell(c.Parent), others[0])
			}
		} else if c.Row != "" && p.hasTwin(c) {
			m.text, around = m.text+" ("+scene.Shorten(c.Row, 60)+")", c.Row
		} else if c.elsewhere {
			around = c.tab.label
		}
		g.rate(m, around)
		if c.Row != "" && p.hasTwin(c) && g.isCommand(m) && g.wants(around).Share < 1 {
			continue // it is another record's
		}
		if !c.Is(desktop.RoleButton, desktop.RoleLink) && m.score > 0 {
			m.score -= 0.1 // a button of the same name is meant
		}
		if !pressable {
			named := slices.ContainsFunc(g.task.names(c.label), func(s span) bool {
				return g.task.isLiteral(s) && !g.task.acted(s) && len(vocab.Parse(c.label).Tokens) <= 3 && !g.task.follows(becoming, s)
			})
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
		if g.task.asksFor(vocab.Adding) || !m.opens && !slices.ContainsFunc(spans, func(s span) bool { return !g.task.acted(s) }) {
			m.score *= 0.6
		} else if slices.ContainsFunc(spans, g.task.isLiteral) && (m.control.Is(desktop.RoleLink) || g.task.alters()) {
			m.score += 0.6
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

func (g *guide) menuMove(path []string, checked bool) *move {
	var labels []string
	for _, name := range path {
		labels = append(labels, cleanLabel(name))
	}
	last := len(path) - 1
	return g.rate(&move{text: strings.Join(labels, menuSeparator), label: labels[last], menu: path, checked: checked}, strings.Join(labels[:last], " "))
}

// usable ranks moves, and leaves out those that were tried here, that could do harm unasked, or that come later.
func (g *guide) usable(p *page, moves []*move) []*move {
	t := g.task
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		if g.tried[p.place()+m.id()] || m.score < 1 && len(m.menu) == 2 && vocab.Set("file 文件").In(m.menu[0]) && vocab.Adding.In(m.label) {
			return true
		}
		if vocab.Adding.In(m.label) && (t.alters() || t.onlyCommands()) && !m.exact {
			return true
		}
		// A command that acts at once is not tried on half its name.
		acts := m.menu != nil || m.control != nil && (m.control.Is(desktop.RoleMenuItem) || m.control.Is(desktop.RoleButton) && p.menuBar != nil)
		if acts && !opensDialog(m.name()) && !leading.In(m.label) && !acting.In(m.text) && g.wants(m.label).Share < 0.7 {
			return true
		}
		hazards := risky.Find(vocab.Parse(m.label))
		return slices.ContainsFunc(hazards, func(s span) bool { return len(g.wants(m.label[s.Start:s.End]).Spans) == 0 }) && !m.exact
	})
	// Submit waits for what the task asks before it.
	moves = g.nounsFirst(moves)
	all, commit := slices.Clone(moves), p.commitButton(t)
	moves = slices.DeleteFunc(moves, func(m *move) bool {
		final := g.isCommand(m) || m.control != nil && m.control == commit && len(p.fields()) > 0 && !vocab.Adding.In(m.label)
		return (final || m.exact) && g.isEarly(m, final, all) || m.control != nil && m.control.Row != "" && hasBetterTwin(m, all)
	})
	slices.SortStableFunc(moves, func(a, b *move) int { return cmp.Compare(b.score, a.score) })
	return moves
}

// nounsFirst puts what the task is about before what it does: a bare Add may add something else, and Edit would open
// whichever record is chosen.
func (g *guide) nounsFirst(moves []*move) []*move {
	verbs := g.task.words(vocab.Adding + " " + altering)
	isVerb := func(s span) bool { return overlapsAny(verbs, s) }
	noun := slices.ContainsFunc(moves, func(m *move) bool { return m.label != "" && m.score >= 1 && !slices.ContainsFunc(m.spans, isVerb) })
	record := slices.ContainsFunc(moves, func(m *move) bool { return m.label == "" && m.control != nil && !m.opens && m.score >= 1 })
	for _, m := range moves {
		bare := len(m.spans) > 0 && !slices.ContainsFunc(m.spans, func(s span) bool { return !isVerb(s) })
		if !m.ranked && (bare && noun || record && altering.In(m.label)) {
			m.score, m.ranked = m.score*0.5, true
		}
	}
	return moves
}

// isEarly reports a press that must wait for something which the task asks before it. A final press also waits for
// every name in its own clause: "delete Bob" is not done by deleting whoever is chosen.
func (g *guide) isEarly(m *move, final bool, others []*move) bool {
	t := g.task
	if len(m.spans) == 0 {
		return true
	}
	own := t.clauseAt(m.spans[0])
	asksMore := opensDialog(m.name()) && !vocab.Removing.In(m.label)
	if slices.ContainsFunc(t.gaps(), func(s span) bool {
		return s.End <= own.Start || final && !asksMore && own.Holds(s) && t.isLiteral(s) && s != own.span && !overlapsAny(m.spans, s)
	}) {
		return true
	}
	return final && slices.ContainsFunc(others, func(o *move) bool {
		return o.score >= enough/2 && !risky.In(o.label) &&
			slices.ContainsFunc(o.spans, func(s span) bool { return s.End <= own.Start && !t.acted(t.clauseAt(s).span) })
	})
}

// hasBetterTwin reports the same button in a row that the task names, when it does not name this one.
func hasBetterTwin(m *move, all []*move) bool {
	return m.label != "" && slices.ContainsFunc(all, func(o *move) bool { return o.label == m.label && o.score > m.score })
}

// opensDialog reports a name with an ellipsis, of which OCR may see only two dots.
func opensDialog(name string) bool { return strings.Contains(scene.Fold(name), "..") }

// name returns the control's or the entry's name as the program writes it.
func (m *move) name() string {
	switch {
	case m.control != nil:
		return m.control.Name
	case m.menu != nil:
		return m.menu[len(m.menu)-1]
	}
	return ""
}

func (m *move) id() string {
	if m.control != nil {
		return fmt.Sprint(tabKey(m.control), m.control.key, m.opens)
	}
	return m.text
}
