package atspi

import (
	"cmp"
	"context"
	"image"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
)

const (
	// widest is the most columns of a grid whose rows are read. A spreadsheet claims a thousand or more.
	widest = 256
	// headerRows is how many rows at the top of a web page's table may be its header.
	headerRows = 3
)

// gridReader reads one grid through its Table interface.
type gridReader struct {
	*walk
	grid    ref
	columns int
	shown   []int // the columns that the program does not hide
}

// Rows implements desktop.Controls.
func (c *Controls) Rows(ctx context.Context, w desktop.Window, id desktop.NodeID, span desktop.Span) (rows desktop.Rows, err error) {
	first, end := span.First, span.End
	l, grid, err := c.resolve(ctx, w, id)
	if err != nil {
		return rows, err
	}
	count, claimed := askProperty[int32](ctx, l, grid, table, "NRows"), ask[attributes](ctx, l, grid, accessible+".GetAttributes")
	g := &gridReader{walk: &walk{ctx: ctx, link: l}, grid: grid, columns: int(askProperty[int32](ctx, l, grid, table, "NColumns").value())}
	if span.Columns > 0 {
		return g.readSheet(first, min(end, int(count.value())), span.Columns), cmp.Or(ctx.Err(), g.closed())
	}
	if g.columns == 0 || g.columns > widest {
		return rows, cmp.Or(ctx.Err(), desktop.ErrUnsupported)
	}
	skipped := g.countHeaderRows()
	g.findShown(skipped == 0)
	rows.Count = max(int(count.value())-skipped, 0)
	if total, _ := strconv.Atoi(claimed.value()["rowcount"]); total < 0 || total > int(count.value()) {
		rows.More = true
	}
	if first == 0 {
		rows.Headers, rows.Top = g.headers(skipped), max(g.top()-skipped, 0)
	}
	rows.Cells = g.read(first+skipped, min(end, rows.Count)+skipped, func(r ref) desktop.Cell { return g.cell(r, 0) })
	return rows, cmp.Or(ctx.Err(), g.closed())
}

// closed reports a program that has gone, whose cells would otherwise read as empty.
func (g *gridReader) closed() error {
	if _, err := askProperty[int32](g.ctx, g.link, g.grid, table, "NColumns").get(); err != nil {
		return desktop.ErrGone
	}
	return nil
}

func (g *gridReader) at(row, column int) answer[ref] {
	return ask[ref](g.ctx, g.link, g.grid, table+".GetAccessibleAt", int32(row), int32(column))
}

// countHeaderRows finds the header of a web page's table, which counts among its rows.
func (g *gridReader) countHeaderRows() (count int) {
	for ; count < headerRows; count++ {
		if cell := g.at(count, g.columns-1).value(); cell.isNull() || g.roleOf(cell).translate() != desktop.RoleHeader {
			break
		}
	}
	return count
}

func (g *gridReader) header(column int) answer[ref] {
	return ask[ref](g.ctx, g.link, g.grid, table+".GetColumnHeader", int32(column))
}

// findShown leaves out the columns whose headings have a height and no width, which is how Qt hides one.
func (g *gridReader) findShown(byHeadings bool) {
	for column := range g.columns {
		if heading := g.header(column).value(); byHeadings && !heading.isNull() {
			if box := askExtents(g.ctx, g.link, heading).value(); box.Width == 0 && box.Height > 0 {
				continue
			}
		}
		g.shown = append(g.shown, column)
	}
}

func (g *gridReader) headers(rows int) (names []string) {
	for _, column := range g.shown {
		header := g.header(column)
		if rows > 0 {
			header = g.at(rows-1, column)
		}
		names = append(names, g.cell(header.value(), 0).Text)
	}
	return names
}

// top returns the first row that shows.
func (g *gridReader) top() int {
	area := askExtents(g.ctx, g.link, g.grid).value().rect()
	if parent := askProperty[ref](g.ctx, g.link, g.grid, accessible, "Parent").value(); !parent.isNull() && g.roleOf(parent) == roleViewport {
		area = cmp.Or(area.Intersect(askExtents(g.ctx, g.link, parent).value().rect()), area) // Swing's table is as tall as all its rows
	}
	for i := range probes {
		if cell, ok := g.cellAt(g.grid, area.Min.Add(image.Pt(1, 1).Mul(2+i*probeStep))); ok && cell.Y >= 0 {
			return cell.Y
		}
	}
	return 0
}

func (g *gridReader) read(first, end int, describe func(ref) desktop.Cell) (rows [][]desktop.Cell) {
	type place struct {
		cell *desktop.Cell
		at   answer[ref]
	}
	var places []place
	for row := first; row < end; row++ {
		cells := make([]desktop.Cell, len(g.shown))
		for i, column := range g.shown {
			places = append(places, place{&cells[i], g.at(row, column)})
		}
		rows = append(rows, cells)
	}
	each(places, func(p place) { *p.cell = describe(p.at.value()) })
	return rows
}

// cell reads a cell's name, or else its text and what its parts say.
func (g *gridReader) cell(r ref, depth int) (cell desktop.Cell) {
	if r.isNull() || depth > 4 {
		return cell
	}
	name, state := askProperty[string](g.ctx, g.link, r, accessible, "Name"), ask[states](g.ctx, g.link, r, accessible+".GetState")
	cell.Text, cell.Checked = strings.TrimSpace(name.value()), state.value().has(stateChecked)
	cell.Checkable = cell.Checked || state.value().has(stateCheckable)
	if depth > 0 || cell.Text == "" {
		switch kind := g.roleOf(r); {
		case kind == rolePassword:
			return desktop.Cell{}
		case kind.translate() == desktop.RoleCheckBox:
			return desktop.Cell{Checkable: true, Checked: cell.Checked}
		case kind.translate() == desktop.RoleTextBox:
			return desktop.Cell{Text: g.text(r)}
		}
	}
	if cell.Text == "" {
		g.addParts(&cell, r, depth)
	}
	return cell
}

func (g *gridReader) addParts(cell *desktop.Cell, r ref, depth int) {
	action := ask[string](g.ctx, g.link, r, "org.a11y.atspi.Action.GetName", int32(0))
	own, children := g.rawText(r), g.children(r)
	cell.Checkable = cell.Checkable || action.value() == "toggle" // GTK's tick
	var parts []string
	for _, child := range children {
		part := g.cell(child, depth+1)
		cell.Checked, cell.Checkable = cell.Checked || part.Checked, cell.Checkable || part.Checkable
		parts = append(parts, part.Text)
	}
	// Firefox has a cell's words as its own text, with a mark in the place of each child.
	if strings.Count(own, embedded) == len(parts) {
		for _, part := range parts {
			own = strings.Replace(own, embedded, part, 1)
		}
		parts = []string{own}
	}
	cell.Text = strings.TrimSpace(strings.Join(parts, " "))
}
