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
				whole := append(slices.Clone(path), entry.Name)
				if entry.Submenu {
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

func (g *guide) controlMoves(p *page) (moves []*move) {
	for _, c := range p.controls {
		// A tab that has been looked at is opened by choosing a control on it.
		newTab := c.Is(desktop.RoleTab) && !c.chosen() && (g.tabs[p.place()][c.key] == nil || g.task.asksFor(pressing+" "+opening))
		pressable := newTab || c.Is(desktop.RoleButton, desktop.RoleLink, desktop.RoleMenuItem)
		plain := c.Is(desktop.RoleText, desktop.RoleImage) && !c.Parent.Is(desktop.RoleRow)
		if c.label == "" || !c.enabled() || !pressable && !plain {
			continue
		}
		m, around := g.describeMove(p, c)
		g.rate(m, around)
		if !c.Is(desktop.RoleButton, desktop.RoleLink) && m.score > 0 {
			m.score -= 0.1 // a button of the same name is meant
		}
		otherRecord := c.Row != "" && g.isCommand(m) && p.hasTwin(c) && g.wants(around).Share < 1
		if !otherRecord && (pressable || g.mayBeClickable(p, m)) {
			moves = append(moves, m)
		}
	}
	return moves
}

// describeMove returns the click on a control, and the words around it that say what it is about.
func (g *guide) describeMove(p *page, c *control) (m *move, around string) {
	m = &move{text: c.label, label: c.label, control: c}
	switch {
	case c.Parent.Is(desktop.RoleRow):
		others := slices.DeleteFunc(strings.Split(c.Row, " | "), func(cell string) bool { return cell == c.Name })
		if len(others) > 0 && c.Parent.Children[0] != c.Element {
			m.text += " (" + scene.Shorten(strings.Join(others[:min(len(others), 2)], ", "), 60) + ")"
			around = cmp.Or(g.namedCell(c.Parent), others[0])
		}
	case c.Row != "" && p.hasTwin(c):
		m.text, around = m.text+" ("+scene.Shorten(c.Row, 60)+")", c.Row
	case c.elsewhere:
		around = c.tab.label
	}
	return m, around
}

// mayBeClickable reports a plain text that the task treats as a control, as many in web pages and in pixels are.
func (g *guide) mayBeClickable(p *page, m *move) bool {
	t := g.task
	named := len(vocab.Parse(m.label).Tokens) <= 3 && slices.ContainsFunc(t.names(m.label), func(s span) bool {
		return t.isLiteral(s) && !t.acted(s) && !t.follows(becoming, s)
	})
	return m.exact || named && !p.isDialog() || m.control.Drawn && m.score >= enough
}

// is reports a click on a control of one of the roles.
func (m *move) is(roles ...desktop.Role) bool { return m.control != nil && m.control.Is(roles...) }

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

// opensDialog reports a name with an ellipsis, of which OCR may see only one dot.
func opensDialog(name string) bool {
	return strings.Contains(scene.Fold(name), "..") || strings.HasSuffix(name, ").")
}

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
