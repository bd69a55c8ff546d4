package guide

import (
	"maps"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

// takeNotes keeps the lines of a page that a task refers to for a value, as in "the same price as Bolt".
func (g *guide) takeNotes(p *page) {
	t := g.task
	for _, word := range t.words(referring) {
		c := t.clauseAt(word)
		for _, line := range p.facts() {
			for _, cell := range line[:len(line)-1] {
				names := slices.DeleteFunc(t.names(cell), func(s span) bool { return !c.Holds(s) })
				if len(names) > 0 && len(g.notes) < maxNotes && !overlapsAny(g.references, names[0]) && !overlapsAny(t.values, names[0]) {
					note := slices.DeleteFunc(slices.Clone(line), func(other string) bool { return other == cell })
					g.notes, g.references = append(g.notes, slices.Insert(note, 0, cell)), append(g.references, names...)
					t.labels = append(t.labels, names...)
					t.toCopy = append(t.toCopy, word)
				}
			}
		}
	}
}

// noted returns the one value of the note that a proposed value names, unless the model has given that value to a field
// itself. Otherwise it returns the proposed value.
func (g *guide) noted(proposed string, all map[*field]string) string {
	for _, note := range g.notes {
		if len(note) == 2 && note[0] == strings.Trim(proposed, quoteMarks) && !slices.Contains(slices.Collect(maps.Values(all)), note[1]) {
			return note[1]
		}
	}
	return proposed
}

// facts lists a page's rows, its filled fields and its texts such as "Total: 12", each as a name and values.
func (p *page) facts() (lines [][]string) {
	for _, c := range p.controls {
		var cells []string
		switch {
		case c.Is(desktop.RoleRow):
			cells = strings.Split(c.Row, " | ")
		case c.Is(desktop.RoleTextBox) && c.Value != "" && c.label != "":
			cells = []string{c.label, c.Value}
		case c.Is(desktop.RoleText):
			for cell := range strings.FieldsFuncSeq(c.Name, func(r rune) bool { return r == ':' || r == '：' }) {
				cells = append(cells, strings.TrimSpace(cell))
			}
		}
		if len(cells) > 1 && len(vocab.Parse(strings.Join(cells, " ")).Tokens) <= 5*maxIdentity {
			lines = append(lines, cells)
		}
	}
	return lines
}
