package sheet

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var asSpaces = strings.NewReplacer("\r", " ", "\n", " ", "\t", " ")

// htmlTable follows the tags of the tables that programs export and name .xls.
type htmlTable struct {
	*builder
	line, column int
	busyUntil    map[int]int // for each column, the last line that a cell from above reaches

	open  *merge // the cell that is being read
	cell  strings.Builder
	inert bool // inside a style or a script
}

func readHTML(text string, into *builder) error {
	t := &htmlTable{builder: into, busyUntil: map[int]int{}}
	tokens := html.NewTokenizer(strings.NewReader(text))
	for into.err == nil {
		switch tokens.Next() {
		case html.ErrorToken:
			t.endCell()
			return nil // a string has no error but its end
		case html.TextToken:
			if !t.inert {
				t.cell.WriteString(asSpaces.Replace(string(tokens.Text())))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			t.start(tokens.Token())
		case html.EndTagToken:
			name, _ := tokens.TagName()
			t.inert = false
			if tag := atom.Lookup(name); tag == atom.Td || tag == atom.Th || tag == atom.Tr || tag == atom.Table {
				t.endCell()
			}
		}
	}
	return nil
}

func (t *htmlTable) start(tag html.Token) {
	switch tag.DataAtom {
	case atom.Style, atom.Script:
		t.inert = true
	case atom.Br, atom.P, atom.Div:
		t.cell.WriteByte('\n')
	case atom.Tr:
		t.endCell()
		t.line, t.column = t.line+1, 0
		if strings.Contains(strings.ReplaceAll(attribute(tag, "style"), " ", ""), "display:none") {
			t.hidden = append(t.hidden, t.line)
		}
	case atom.Td, atom.Th:
		t.endCell()
		t.line = max(t.line, 1)
		for t.busyUntil[t.column] >= t.line {
			t.column++
		}
		span := func(name string) int {
			n, _ := strconv.Atoi(attribute(tag, name))
			return min(max(n, 1), maxColumns) - 1
		}
		t.open = &merge{top: t.line, bottom: t.line + span("rowspan"), left: t.column, right: t.column + span("colspan")}
		t.column = t.open.right + 1
		t.cell.Reset()
	}
}

func (t *htmlTable) endCell() {
	m := t.open
	if m == nil {
		return
	}
	t.open = nil
	var lines []string
	for line := range strings.Lines(t.cell.String()) {
		words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\n' })
		lines = append(lines, strings.ReplaceAll(strings.Join(words, " "), "\u00A0", " "))
	}
	t.text(m.top, m.left, unwrap(strings.Join(lines, "\n")))
	if m.bottom > m.top || m.right > m.left {
		t.merges = append(t.merges, *m)
	}
	for column := m.left; column <= m.right && m.bottom > m.top; column++ {
		t.busyUntil[column] = m.bottom
	}
}

func attribute(tag html.Token, name string) string {
	for _, a := range tag.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
