package win32

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// The classes of Excel's elements.
const (
	sheetClass     = "XLSpreadsheetGrid"
	sheetCellClass = "XLSpreadsheetCell"
)

// nullValue is what Windows Forms says of an empty cell, also in Chinese.
const nullValue = "(null)"

var sheetHeadingClasses = []string{"XLGridRowHeader", "XLGridColumnHeader", "XLSelectAllHeader"}

// cellText returns what a cell shows. Most toolkits name a cell by its place, such as "B7" or "Price Row 3", and give the
// text as its value. Browsers and Qt give it as the name, beside an empty value.
func (p properties) cellText() string {
	value, hasValue := p[sdk.UIA_ValueValuePropertyId].(string)
	if !hasValue {
		value = property[string](p, sdk.UIA_LegacyIAccessibleValuePropertyId)
	}
	switch {
	case p.toolkit() == windowsForms && strings.EqualFold(value, nullValue):
		return ""
	case p.isWeb() || p.toolkit() == "Qt":
	case hasValue, p.toolkit() == windowsForms, p.class() == sheetCellClass:
		return unixLines(value)
	case p.toolkit() == wpf && p.kind() == sdk.UIA_CustomControlTypeId: // of the row for a new item
		return ""
	}
	return unixLines(cmp.Or(value, p.name()))
}

// address returns a spreadsheet cell's, or "". Its name may be spelt out for a screen reader.
func (p properties) address() string {
	for _, text := range []string{property[string](p, sdk.UIA_AutomationIdPropertyId), p.name()} {
		if _, ok := desktop.CellPlace(text); ok {
			return text
		}
	}
	return ""
}

// isRow tells the "data items" that are rows from those that are cells.
func (f *found) isRow() bool {
	if f.role() != desktop.RoleCell || f.gives(sdk.UIA_GridItemRowPropertyId) || f.kind() == 0 {
		return f.role() == desktop.RoleRow
	}
	return len(f.children) > 1 || slices.ContainsFunc(f.children, func(c *found) bool { return c.gives(sdk.UIA_GridItemRowPropertyId) })
}

// contents returns the children without the margin in which a grid numbers its rows or marks the current one.
func (f *found) contents() []*found {
	children := slices.DeleteFunc(slices.Clone(f.children), func(c *found) bool {
		return slices.Contains(sheetHeadingClasses, c.class()) ||
			c.toolkit() == windowsForms && c.legacyRole() == sdk.ROLE_SYSTEM_ROWHEADER ||
			c.toolkit() == wpf && c.kind() == sdk.UIA_HeaderItemControlTypeId && f.kind() == sdk.UIA_DataItemControlTypeId
	})
	valueOf := func(i int) string { return property[string](children[i].properties, sdk.UIA_ValueValuePropertyId) }
	// The corner above that margin is a heading with a name of the toolkit's, and the only one without a value.
	if len(children) > 1 && f.toolkit() == windowsForms && children[0].role() == desktop.RoleHeader &&
		children[0].name() != "" && valueOf(0) == "" && slices.ContainsFunc(children, func(c *found) bool { return c.cellText() != "" }) {
		return children[1:]
	}
	return children
}

// settleRow takes from a row its name, which is a number or the name of a type, and makes cells of its texts.
func settleRow(n *desktop.Node) {
	n.Role = desktop.RoleRow
	if len(n.Children) > 0 {
		n.Name = ""
	}
	for _, child := range n.Children {
		if child.Role == desktop.RoleText || child.Role == desktop.RoleGeneric {
			child.Role = desktop.RoleCell
		}
	}
}

// settleSheet lists a sheet's cells in reading order. Excel hangs those of a formatted table under that.
func settleSheet(sheet *desktop.Node) {
	var cells, others []*desktop.Node
	for _, child := range sheet.Children {
		count := len(cells)
		for n := range nodes(child) {
			if n.Address != "" {
				cells = append(cells, n)
				sheet.State |= n.State & desktop.Focused
			}
		}
		if len(cells) == count && child.Role != desktop.RoleTable {
			others = append(others, child)
		}
	}
	slices.SortStableFunc(cells, func(a, b *desktop.Node) int {
		first, _ := desktop.CellPlace(a.Address)
		second, _ := desktop.CellPlace(b.Address)
		return cmp.Or(first.Y-second.Y, first.X-second.X)
	})
	cells = slices.CompactFunc(cells, func(a, b *desktop.Node) bool { return a.Address == b.Address })
	sheet.Children, sheet.Count, sheet.State = slices.Concat(cells, others), 0, sheet.State|desktop.Sheet
}

// cellOf words a cell. One that has no text of its own is read by the controls in it.
func cellOf(n *desktop.Node) desktop.Cell {
	cell := desktop.Cell{Text: n.Name}
	if cell.Text == "True" || cell.Text == "False" { // a tick, as .NET words it
		return cell
	}
	var texts []string
	for part := range nodes(n) {
		cell.Checked = cell.Checked || part.State.Has(desktop.Checked)
		cell.Checkable = cell.Checkable || cell.Checked || part.Role == desktop.RoleCheckBox
		switch {
		case part.Role == desktop.RoleTextBox, part.Role == desktop.RoleComboBox:
			texts = append(texts, part.Value)
		case part != n && len(part.Children) == 0 && part.Role != desktop.RoleImage:
			texts = append(texts, part.Name)
		}
	}
	cell.Text = cmp.Or(cell.Text, strings.TrimSpace(strings.Join(texts, " ")))
	return cell
}
