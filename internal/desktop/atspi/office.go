package atspi

import (
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// describeOffice reads the documents of LibreOffice, and reports whether nothing is left to describe.
func (w *walk) describeOffice(c *control) (done bool) {
	node := c.node
	switch {
	case c.role == roleSpreadsheet:
		node.Role, node.Name, node.State = desktop.RoleGeneric, "", 0
		w.adoptChildren(c)
	case c.role == roleTextDocument && node.State.Has(desktop.Editable):
		node.Name = ""
		w.paragraphs(c)
	case c.parent == nil:
		return false
	case c.parent.isSheet():
		node.Address, node.Name = node.Name, w.text(c.ref)
		node.State &^= desktop.Editable | desktop.Multiline
	case c.isSheet():
		node.State = node.State&^(desktop.Editable|desktop.Multiline) | desktop.Sheet
		w.collection(c)
		node.Count = 0 // it claims a million
	case c.parent.role == roleSpreadsheet && node.State.Has(desktop.Editable): // the editor of a cell
		node.Role, node.Name, node.State = desktop.RoleTextBox, "", node.State&^(desktop.Editable|desktop.Multiline)
		w.paragraphs(c)
	default:
		return false
	}
	return true
}

func (c *control) isSheet() bool {
	return c.parent != nil && c.parent.role == roleSpreadsheet && c.role.translate() == desktop.RoleTable
}

// paragraphs gives a document the text and the focus of its paragraphs. It has only those that are in view.
func (w *walk) paragraphs(c *control) {
	const flowsTo, flowsFrom = 10, 11
	var lines []string
	children := w.children(c.ref)
	for i, child := range children {
		lines = append(lines, w.text(child))
		c.node.State |= w.statesOf(child).translate(roleParagraph) & desktop.Focused
		if i > 0 && i < len(children)-1 && w.roleOf(child) == roleParagraph {
			continue
		}
		related := ask[relations](w.ctx, w.link, child, accessible+".GetRelationSet").value()
		if w.roleOf(child) != roleParagraph || i == 0 && !related[flowsFrom].isNull() || i == len(children)-1 && !related[flowsTo].isNull() {
			c.node.State |= desktop.Excerpt
		}
	}
	c.node.Value = strings.Join(lines, "\n")
}

// sheetCellAt is cellAt by the cell's name, since a sheet has more cells than an index can count.
func (w *walk) sheetCellAt(sheet ref, p image.Point) (image.Point, bool) {
	return desktop.CellPlace(w.name(ask[ref](w.ctx, w.link, sheet, component+".GetAccessibleAtPoint", int32(p.X), int32(p.Y), uint32(0)).value()))
}

// readSheet reads the first columns of some rows.
func (g *gridReader) readSheet(first, end, columns int) desktop.Rows {
	for column := range min(columns, g.columns) {
		g.shown = append(g.shown, column)
	}
	return desktop.Rows{Cells: g.read(first, end, func(r ref) desktop.Cell { return desktop.Cell{Text: g.text(r)} })}
}

// undoDrift corrects the places of LibreOffice's own controls, which it may count as if it had no menu bar. Their root fills
// the panel of GTK's that holds it, and so does each panel of GTK's within them, whose places are right.
func (c *control) undoDrift(reported image.Rectangle) {
	box := c.mapping.apply(reported)
	if c.parent == nil || box.Empty() || box.Size() != c.parent.node.Bounds.Size() {
		return
	}
	shift := c.parent.node.Bounds.Min.Sub(box.Min)
	if c.role == roleRootPane || shift.Add(c.drift) == (image.Point{}) {
		c.drift, c.mapping.offset = c.drift.Add(shift), c.mapping.offset.Add(shift)
	}
}

// joinOfficeComboBox makes one drop-down of the parts that LibreOffice shows in place of a hidden real one: a button that
// draws the choice, or a field and a button.
func joinOfficeComboBox(c *control) {
	hidden := func(part *control) bool { return part.node == nil && part.role.translate() == desktop.RoleComboBox }
	parts := c.node.Children
	if len(c.children) != 3 || len(parts) == 0 || !slices.ContainsFunc(c.children, hidden) {
		return
	}
	box := parts[0]
	if box.Role == desktop.RoleTextBox {
		box.State |= desktop.Editable
	} else {
		box.State, box.Name = box.State&^desktop.Checked|desktop.Unsure, ""
	}
	box.Role, box.Bounds, box.State, box.Children = desktop.RoleComboBox, c.node.Bounds, box.State|desktop.HasPopup, nil
	c.node.Children = parts[:1]
}
