package atspi

import (
	"image"

	"deskbot/internal/desktop"
)

const (
	// smallCollection is the most children of a table or list that are all read, in view or not.
	smallCollection = 200
	// maxRows and maxColumns bound what is read of a larger one. No screen shows more.
	maxRows, maxColumns = 120, 64
	// A cell is looked for at points this far apart, which is enough to get past a header or a scroll bar.
	probes, probeStep = 6, 12
)

// collection adopts the children of a table, tree or list; of a large one, only those in view.
func (w *walk) collection(c *control) {
	w.label(c)
	if c.inDocument && !c.states.has(stateManages) {
		w.adoptChildren(c)
		return
	}
	rowCount := askProperty[int32](w.ctx, w.link, c.ref, table, "NRows")
	columnCount := askProperty[int32](w.ctx, w.link, c.ref, table, "NColumns")
	all := image.Rect(0, 0, int(columnCount.value()), int(rowCount.value()))
	if all.Dx() == 0 {
		w.adoptChildren(c)
		return
	}
	c.columns, c.node.Count = all.Dx(), all.Dy()
	wanted := all
	if all.Dx()*all.Dy() > smallCollection {
		wanted = w.inView(c, all)
		if wanted != all {
			w.partial.Store(true)
		}
	}
	var headers, cells []answer[ref]
	for column := wanted.Min.X; column < wanted.Max.X && c.node.Role != desktop.RoleList && w.toolkit != javaToolkit && !c.isSheet(); column++ {
		headers = append(headers, ask[ref](w.ctx, w.link, c.ref, table+".GetColumnHeader", int32(column)))
	}
	for row := wanted.Min.Y; row < wanted.Max.Y; row++ {
		for column := wanted.Min.X; column < wanted.Max.X; column++ {
			cells = append(cells, ask[ref](w.ctx, w.link, c.ref, table+".GetAccessibleAt", int32(row), int32(column)))
		}
	}
	for _, header := range headers {
		c.adopt(header.value(), 0)
	}
	for i, cell := range cells {
		c.adopt(cell.value(), wanted.Min.Y+i/wanted.Dx()+1)
		if w.toolkit == javaToolkit || c.isSheet() {
			c.namePlace(cell.value(), wanted.Min.Y+i/wanted.Dx(), wanted.Min.X+i%wanted.Dx())
		}
	}
}

// inView returns the columns and rows that show. It asks which cells are at points near the table's corners, since
// asking a cell where it is tells nothing once that is out of view.
func (w *walk) inView(c *control, all image.Rectangle) image.Rectangle {
	area, cellAt := c.node.Bounds, w.cellAt
	if c.isSheet() {
		cellAt = w.sheetCellAt
	}
	probe := func(corner, inward image.Point, otherwise image.Point) image.Point {
		for i := range probes {
			if cell, ok := cellAt(c.ref, c.mapping.undo(corner).Add(inward.Mul(2+i*probeStep))); ok && cell.In(all) {
				return cell
			}
		}
		return otherwise
	}
	first := probe(area.Min, image.Pt(1, 1), image.Point{})
	limit := first.Add(image.Pt(maxColumns, maxRows))
	lastRow := probe(image.Pt(area.Min.X, area.Max.Y), image.Pt(1, -1), limit).Y
	lastColumn := probe(image.Pt(area.Max.X, area.Min.Y), image.Pt(-1, 1), limit).X
	// One more on each side, for what the points missed.
	view := image.Rect(first.X-1, first.Y-1, min(lastColumn+2, limit.X), min(lastRow+2, limit.Y))
	return view.Intersect(all)
}

// cellAt returns the column and row of the cell at a point in the program's coordinates.
func (w *walk) cellAt(grid ref, p image.Point) (image.Point, bool) {
	cell := ask[ref](w.ctx, w.link, grid, component+".GetAccessibleAtPoint", int32(p.X), int32(p.Y), uint32(0)).value()
	if cell.isNull() {
		return image.Point{}, false
	}
	index, err := ask[int32](w.ctx, w.link, cell, accessible+".GetIndexInParent").get()
	if err != nil || w.roleOf(cell).translate() == desktop.RoleHeader {
		return image.Point{}, false
	}
	row := ask[int32](w.ctx, w.link, grid, table+".GetRowAtIndex", index)
	column := ask[int32](w.ctx, w.link, grid, table+".GetColumnAtIndex", index)
	return image.Pt(int(column.value()), int(row.value())), true
}
