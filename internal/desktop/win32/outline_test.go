package win32

import (
	"fmt"
	"strings"

	"deskbot/internal/desktop"
)

// outline prints a tree, one indented line for each node.
func outline(root *desktop.Node) string {
	states := strings.Fields("disabled focused checked selected expanded popup readonly multiline secret offscreen editable")
	var text strings.Builder
	var write func(n *desktop.Node, indent string)
	write = func(n *desktop.Node, indent string) {
		text.WriteString(indent + string(n.Role))
		if n.Name != "" {
			fmt.Fprintf(&text, " %q", n.Name)
		}
		if n.Value != "" {
			fmt.Fprintf(&text, " =%q", n.Value)
		}
		for bit, word := range states {
			if n.State.Has(1 << bit) {
				text.WriteString(" " + word)
			}
		}
		text.WriteString("\n")
		for _, child := range n.Children {
			write(child, indent+" ")
		}
	}
	write(root, " ")
	return text.String()
}

// textOfRows has a word for the headings and for each row.
func textOfRows(rows desktop.Rows) string {
	lines := []string{strings.Join(rows.Headers, "|")}
	for _, row := range rows.Cells {
		var texts []string
		for _, cell := range row {
			texts = append(texts, cell.Text+map[bool]string{true: "✓"}[cell.Checked])
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return strings.Join(lines, " ")
}
