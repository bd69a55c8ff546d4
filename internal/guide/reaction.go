package guide

import (
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// reactionKind is what a program made of a commit, the least telling first.
type reactionKind int

const (
	silent    reactionKind = iota
	unclear                // it shows something that is neither a yes nor a no
	doubtful               // it shows both a word of trouble and a row with an entered value
	cleared                // the form was emptied or replaced
	continued              // it opened another form
	boxed                  // it opened a message box
	closed                 // the form's dialog closed, its button went grey, or the document's title got or lost its star
	listed                 // an entered value shows in a new row
	stored                 // it says so
	refused
)

type reaction struct {
	kind reactionKind
	text string
}

// reaction compares the page before a commit with the page now.
func (g *guide) reaction(before, after *page) reaction {
	if after.window.ID != 0 && !before.scene.Windows.Has(after.window.ID) && after.isDialog() {
		if after.isMessage() {
			return reaction{boxed, after.message()}
		}
		return reaction{kind: continued}
	}
	oldProse, oldRows := lines(before.scene)
	prose, rows := lines(after.scene)
	prose, rows = added(oldProse, prose), added(oldRows, rows)
	if title := after.window.Title; title != before.window.Title && !g.showsEntry(before.window.Title) && !g.stillHolds(before, after) {
		rows = append(rows, title) // the new record's own page
	}
	if r := g.inWords(before, after, prose, first(rows, g.showsEntry)); r.kind != silent {
		return r
	}
	if kind := g.inLooks(before, after); kind != silent || len(prose)+len(rows) == 0 {
		return reaction{kind: kind}
	}
	return reaction{unclear, strings.Join(slices.Concat(prose, rows), " ")}
}

func first(lines []string, test func(string) bool) string {
	if at := slices.IndexFunc(lines, test); at >= 0 {
		return lines[at]
	}
	return ""
}

// inWords judges the new lines, and the new row that holds an entered value. On the same form any word of trouble
// outweighs a word of success; a new page may explain its own fields in such words.
func (g *guide) inWords(before, after *page, prose []string, row string) reaction {
	yes := first(prose, func(line string) bool { return vocab.SaysStored(g.own(line)) })
	troubles := slices.DeleteFunc(slices.Clone(prose), func(line string) bool { return !vocab.SaysTrouble(g.own(line)) })
	question, agree := first(prose, vocab.Asks), after.button(agreeing)
	sameWindow := after.window.ID == before.window.ID
	switch {
	case question != "" && yes == "" && agree != nil && before.again(agree) == nil: // a page that asks, in place of a box
		return reaction{boxed, question}
	case len(troubles) > 0 && (yes == "" && row == "" || sameWindow && after.place() == before.place() && g.stillHolds(before, after)):
		return reaction{refused, strings.Join(troubles[:min(len(troubles), 3)], " ")}
	case yes != "":
		return reaction{stored, yes}
	case len(troubles) > 0 && (after.place() == before.place() || g.stillHolds(before, after)): // the row may be a preview
		return reaction{doubtful, strings.Join(troubles[:min(len(troubles), 3)], " ")}
	case sameWindow && len(after.secrets()) > len(before.secrets()): // it wants a sign-in first
		return reaction{refused, after.window.Title}
	case row != "":
		return reaction{listed, row}
	}
	return reaction{}
}

// inLooks judges what became of the form and its document. A program that has ended with the form may have crashed.
func (g *guide) inLooks(before, after *page) reactionKind {
	own := func(p *page) int {
		return len(p.scene.Windows.Where(func(w desktop.Window) bool { return w.PID == before.window.PID && scene.Workable(w) }))
	}
	gone := !after.scene.Windows.Has(before.window.ID)
	replaced := len(g.form.entries) > 0 && !g.stillHolds(before, after) && len(after.buttons()) != len(before.buttons())
	switch {
	case gone && own(after) == 0 && own(before) > 1:
		return silent
	case gone && own(after) == 0 && !before.isDialog():
		return cleared
	case gone, before.unsaved() != after.unsaved(), before.isDialog() && !before.offersSave() && after.offersSave(),
		g.task.asksFor(vocab.Removing) && g.lostNamed(before, after):
		return closed
	case replaced, g.wasReset(before, after):
		return cleared
	}
	return silent
}

// lines returns what a scene says outside its fields and buttons. Rows come apart.
func lines(s *scene.Scene) (prose, rows []string) {
	for _, pane := range s.Panes {
		if scene.IsMenu(pane.Window) {
			continue
		}
		texts := *pane
		texts.Elements = nil
		for _, e := range pane.Elements {
			switch {
			case e.Is(desktop.RoleRow):
				rows = append(rows, e.Row)
			case e.Is(desktop.RoleOption, desktop.RoleTreeItem):
				rows = append(rows, e.Name)
			case e.Parent.Is(desktop.RoleRow, desktop.RoleTextBox) || e.IsLabel():
			case e.Is(desktop.RoleText, desktop.RoleLink), e.Is(desktop.RoleTextBox) && e.State.Has(desktop.ReadOnly):
				texts.Elements = append(texts.Elements, e)
			}
		}
		prose = append(prose, texts.Lines()[1:]...)
	}
	return prose, rows
}

// added returns the lines that now stand more often than before.
func added(before, after []string) []string {
	old := map[string]int{}
	for _, line := range before {
		old[line]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(line string) bool {
		old[line]--
		return old[line] >= 0
	})
}

// own returns a line without the entered values, which may hold any word.
func (g *guide) own(line string) string {
	for _, e := range g.form.entries {
		if e.field.kind != checkField && e.value != "" {
			line = strings.ReplaceAll(line, e.value, " ")
		}
	}
	return line
}

// lostNamed reports that a line which the task names has gone from a page that is otherwise the same.
func (g *guide) lostNamed(before, after *page) bool {
	oldProse, oldRows := lines(before.scene)
	prose, rows := lines(after.scene)
	lost := added(slices.Concat(prose, rows), slices.Concat(oldProse, oldRows))
	return before.place() == after.place() && slices.ContainsFunc(lost, func(line string) bool {
		return slices.ContainsFunc(g.task.literals, func(l literal) bool { return scene.Occurrences(line, g.task.text(l.span)) > 0 })
	})
}

func (p *page) secrets() []*control {
	return slices.DeleteFunc(p.where(desktop.RoleTextBox), func(c *control) bool { return !c.State.Has(desktop.Secret) })
}

func (g *guide) showsEntry(line string) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		return e.field.kind == textField && len(e.value) > 1 && scene.Occurrences(line, e.value) > 0
	})
}

// stillHolds reports whether the form still shows something that was entered.
func (g *guide) stillHolds(before, after *page) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		was, now := before.again(e.field.control), after.again(e.field.control)
		return was != nil && now != nil && (e.field.kind == textField || !g.typed()) && now.FormValue() == was.FormValue()
	})
}

// wasReset reports a field that still shows, and no longer holds what was typed.
func (g *guide) wasReset(before, after *page) bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool {
		was, now := before.again(e.field.control), after.again(e.field.control)
		return was != nil && now != nil && e.field.kind == textField && was.Value != "" && (now.Value == "" || now.Value == e.field.value) && now.Value != was.Value
	})
}

func (g *guide) typed() bool {
	return slices.ContainsFunc(g.form.entries, func(e *entry) bool { return e.field.kind == textField })
}
