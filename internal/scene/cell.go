package scene

import (
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// findCell returns what is in the row with a target's Row, below the heading that is its Column.
func findCell(all []*Element, t action.Target) (*Element, error) {
	var rows []*Element
	for _, e := range named(all, action.Target{Text: t.Row}) {
		if e.Parent.Is(desktop.RoleRow) && !e.Is(desktop.RoleHeader) && !slices.Contains(rows, e.Parent) {
			rows = append(rows, e.Parent)
		}
	}
	if len(rows) == 0 {
		return nil, &Miss{action.TargetNotFound, "no row has " + Quote(t.Row), nearMisses(all, action.Target{Text: t.Row})}
	}
	var cells []*Element
	for _, row := range rows {
		headings := filter(named(all, action.Target{Text: t.Column}), func(e *Element) bool { return e.heads(row) })
		cells = append(cells, filter(row.Children, func(cell *Element) bool {
			return slices.ContainsFunc(headings, func(heading *Element) bool { return cell.isBelow(heading) })
		})...)
	}
	if len(rows) == 1 && len(cells) == 2 { // a web page's cell, and the field in it
		cells = narrow(cells, func(e *Element) bool { return e.field() || e.Is(desktop.RoleCheckBox) })
	}
	switch {
	case len(cells) == 0:
		return nil, &Miss{action.TargetNotFound, "the row with " + Quote(t.Row) + " shows no cell below " + Quote(t.Column), rows}
	case len(rows) > 1 || len(cells) > 1:
		return nil, &Miss{action.AmbiguousTarget, "more than one cell is in a row with " + Quote(t.Row) + " and below " + Quote(t.Column), cells}
	}
	return cells[0], nil
}

// heads reports whether the element is a heading of the table that a row is in. Pixels and sheets show one as a cell of the first row.
func (e *Element) heads(row *Element) bool {
	table := row.Parent
	return table != nil && e.within(table) && (e.Is(desktop.RoleHeader) || (e.Drawn || e.Address != "") && e.Parent == table.Children[0] && e.Parent != row)
}

func (e *Element) isBelow(heading *Element) bool {
	shared := min(e.Box.Max.X, heading.Box.Max.X) - max(e.Box.Min.X, heading.Box.Min.X)
	return 2*shared > min(e.Box.Dx(), heading.Box.Dx())
}

// MayHoldTick reports a cell that may be a check box. Qt tells only of a tick, so that is an empty cell, or one in a
// column that has a tick.
func (e *Element) MayHoldTick() bool {
	if !e.Is(desktop.RoleCell) || e.Drawn || e.Parent == nil || e.Address != "" {
		return false
	}
	return e.Name == "" || e.State.Has(desktop.Checkable) || slices.ContainsFunc(e.Pane.Elements, func(other *Element) bool {
		return other.Is(desktop.RoleCell) && other.State.Has(desktop.Checked) && other.within(e.Parent.Parent) && other.isBelow(e)
	})
}
