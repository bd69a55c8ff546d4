package jab

import (
	"cmp"
	"context"
	"image"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/swing"
)

// walk reads one window.
type walk struct {
	program
	ctx     context.Context
	idOf    func(path []int) desktop.NodeID
	place   func(image.Rectangle) image.Rectangle // takes Java's pixels to the desktop's
	budget  int
	partial bool
}

// stepTo is how a path names a child. A layered pane puts its pop-ups first, so its children are counted from the end.
func stepTo(parent facts, index int) int {
	if parent.role == "layered pane" {
		return index - parent.children
	}
	return index
}

// follow returns the object at the end of a path, or 0.
func follow(p program, o object, path []int) object {
	for _, step := range path {
		if step < 0 {
			step += p.facts(o).children
		}
		o = p.child(o, step)
	}
	return o
}

// fitting returns the function that takes a reported box to the actual one. Older Javas count scaled pixels.
func fitting(reported, actual image.Rectangle) func(image.Rectangle) image.Rectangle {
	scale := func(p image.Point) image.Point {
		p = p.Sub(reported.Min)
		return image.Pt(p.X*actual.Dx()/max(reported.Dx(), 1), p.Y*actual.Dx()/max(reported.Dx(), 1)).Add(actual.Min)
	}
	return func(r image.Rectangle) image.Rectangle { return image.Rectangle{Min: scale(r.Min), Max: scale(r.Max)} }
}

// read describes an object and what is in it, or returns nil if it does not show within clip.
func (w *walk) read(o object, path []int, clip image.Rectangle) *desktop.Node {
	w.budget--
	if w.budget < 0 || w.ctx.Err() != nil {
		w.partial = true
		return nil
	}
	f := w.facts(o)
	whole := w.place(f.bounds)
	node := &desktop.Node{ID: w.idOf(path), Name: f.name, Bounds: whole.Intersect(clip)}
	node.Role, node.State = f.translate()
	switch {
	case f.role == "label" && f.bounds.Dx() > 0 && f.bounds.Dy() == 0: // a table's heading, of which only the width is right
		node.Role, node.Bounds = desktop.RoleHeader, image.Rect(0, clip.Min.Y, whole.Dx(), clip.Max.Y)
	case !f.is("showing") && !f.is("expanded") && !f.is("collapsed") && !f.is("selectable"), whole.Dx() <= 0, f.role == "separator":
		return nil
	case node.Bounds.Empty():
		node.Bounds, node.State = whole, node.State|desktop.Offscreen
	}
	if f.role == "viewport" {
		clip = node.Bounds
	}
	w.describe(o, f, node, path, clip)
	swing.Normalize(node)
	fitCells(node)
	return node
}

func (w *walk) describe(o object, f facts, node *desktop.Node, path []int, clip image.Rectangle) {
	first, end := 0, f.children
	switch node.Role {
	case desktop.RoleTextBox:
		if !node.State.Has(desktop.Secret) {
			node.Value = w.text(o)
		}
		return
	case desktop.RoleButton:
		node.Name = cmp.Or(node.Name, f.description) // an icon has only its tooltip
		return
	case desktop.RoleMenuItem, desktop.RoleScrollBar: // an open menu is a child of the layered pane as well
		return
	case desktop.RoleComboBox:
		node.Value, first = w.facts(w.chosen(o)).name, 1 // and so is its list
	case desktop.RoleTable:
		w.readCells(o, w.place(f.bounds), node, path)
		return
	case desktop.RoleList:
		node.Count = f.children
		first, end = w.inView(w.place(f.bounds), node.Bounds, f.children)
	case desktop.RoleText:
		if !f.is("expanded") {
			return
		}
	}
	for i := first; i < end; i++ {
		child := w.read(w.child(o, i), append(slices.Clip(path), stepTo(f, i)), clip)
		if child == nil {
			continue
		}
		if f.role == "layered pane" || f.role == "desktop pane" || f.role == "root pane" {
			child.Z = end - i
		}
		if node.Role == desktop.RoleMenu && (child.Role == desktop.RoleCheckBox || child.Role == desktop.RoleRadio) {
			child.Role = desktop.RoleMenuItem
		}
		node.Children = append(node.Children, child)
	}
	lineUpHeadings(node.Children, w.place(f.bounds).Min.X, clip)
}

func lineUpHeadings(nodes []*desktop.Node, x int, clip image.Rectangle) {
	for _, n := range nodes {
		if n.Role != desktop.RoleHeader {
			return
		}
		n.Bounds = n.Bounds.Add(image.Pt(x, 0))
		x = n.Bounds.Max.X
		if n.Bounds.Overlaps(clip) {
			n.Bounds = n.Bounds.Intersect(clip)
		} else {
			n.State |= desktop.Offscreen
		}
	}
}

// inView returns the rows that show of a list or table whose rows are all alike.
func (w *walk) inView(whole, view image.Rectangle, rows int) (first, end int) {
	first = topRow(whole, view, rows)
	end = min((view.Max.Y-whole.Min.Y)*rows/max(whole.Dy(), 1)+1, rows)
	w.partial = w.partial || end-first < rows
	return first, end
}

func topRow(whole, view image.Rectangle, rows int) int {
	return max((view.Min.Y-whole.Min.Y)*rows/max(whole.Dy(), 1), 0)
}

// readCells works out the cells' places, since the bridge gives a cell as the one component that paints them all.
func (w *walk) readCells(table object, whole image.Rectangle, node *desktop.Node, path []int) {
	columns, rows := w.size(table)
	node.Count = rows
	first, end := w.inView(whole, node.Bounds, rows)
	for row := first; row < end && w.ctx.Err() == nil; row++ {
		selected := w.selected(table, row*columns)
		for column := range columns {
			index := row*columns + column
			cell := cellOf(w.facts(w.child(table, index)))
			box := image.Rect(column*whole.Dx()/columns, row*whole.Dy()/rows, (column+1)*whole.Dx()/columns, (row+1)*whole.Dy()/rows)
			n := &desktop.Node{ID: w.idOf(append(slices.Clip(path), index)), Name: cell.Text, Bounds: box.Add(whole.Min), Row: row + 1}
			n.Bounds.Min.Y, n.Bounds.Max.Y = max(n.Bounds.Min.Y, node.Bounds.Min.Y), min(n.Bounds.Max.Y, node.Bounds.Max.Y)
			if cell.Checked {
				n.State |= desktop.Checked
			}
			if selected {
				n.State |= desktop.Selected
			}
			node.Children = append(node.Children, n)
		}
	}
}

func cellOf(f facts) desktop.Cell {
	return desktop.Cell{Text: swing.PlainText(f.name), Checked: f.is("checked"), Checkable: f.role == "check box"}
}

// fitCells gives the cells of a scroll pane's table the sides of their headings.
func fitCells(pane *desktop.Node) {
	table := swing.TableIn(pane)
	if table == nil {
		return
	}
	columns := slices.IndexFunc(table.Children, func(n *desktop.Node) bool { return n.Role != desktop.RoleHeader })
	if columns <= 0 {
		return
	}
	for i, cell := range table.Children[columns:] {
		heading := table.Children[i%columns]
		cell.Bounds.Min.X, cell.Bounds.Max.X = heading.Bounds.Min.X, heading.Bounds.Max.X
		cell.State |= heading.State & desktop.Offscreen
	}
}

// readRows reads a table or list, of which view is the viewport.
func readRows(ctx context.Context, p program, grid, view object, first, end int) (rows desktop.Rows, err error) {
	f := p.facts(grid)
	columns, count := 1, f.children
	switch f.role {
	case "table":
		columns, count = p.size(grid)
	case "list":
	default:
		return rows, desktop.ErrUnsupported
	}
	rows.Count, rows.Top = count, topRow(f.bounds, p.facts(view).bounds, count)
	if first == 0 && f.role == "table" {
		rows.Headers = p.headings(grid, columns)
	}
	for row := first; row < min(end, count) && ctx.Err() == nil; row++ {
		cells := make([]desktop.Cell, columns)
		for column := range cells {
			f := p.facts(p.child(grid, row*columns+column))
			if f.role == "" { // which must not pass for an empty cell
				return rows, desktop.ErrGone
			}
			cells[column] = cellOf(f)
		}
		rows.Cells = append(rows.Cells, cells)
	}
	return rows, ctx.Err()
}
