package outline

import (
	"image"
	"slices"

	"deskbot/internal/raster"
)

// A lattice is the columns and rows of a grid, without the lines between them.
type lattice struct {
	columns, rows []span
	headed        bool // the first row names the columns
}

func (l lattice) cell(column, row int) image.Rectangle {
	return image.Rect(l.columns[column].from, l.rows[row].from, l.columns[column].to, l.rows[row].to)
}

func (l lattice) box() image.Rectangle {
	return l.cell(0, 0).Union(l.cell(len(l.columns)-1, len(l.rows)-1))
}

// grids finds the tables that lineUp makes of adjoining faces, and returns the faces that are left.
func (c *canvas) grids(faces []*face, lineUp func([]*face) (lattice, bool)) (grids []Control, rest []*face) {
	rest = slices.Clone(faces)
	for _, cells := range c.adjoining(faces) {
		l, ok := lineUp(cells)
		if !ok {
			continue
		}
		grid := c.grid(l, faces)
		if slices.ContainsFunc(grids, func(other Control) bool { return other.Box.Overlaps(grid.Box) }) {
			continue
		}
		grids = append(grids, grid)
		rest = slices.DeleteFunc(rest, func(f *face) bool {
			return f.box.Overlaps(grid.Box) || f.box.Overlaps(grid.Box.Inset(-c.px(3))) && f.inkIn(f.box).Empty()
		})
	}
	return grids, rest
}

// adjoining gathers the faces that no more than a line parts, side by side or one above the other. The largest
// gathering comes first.
func (c *canvas) adjoining(faces []*face) [][]*face {
	faces = slices.DeleteFunc(slices.Clone(faces), func(f *face) bool { return f.box.Dy() < 10 || f.box.Dy() > c.px(80) })
	joined, line, slack := raster.NewSets(len(faces)), c.px(2)+1, c.px(2)
	for i, a := range faces {
		for j := i + 1; j < len(faces) && faces[j].box.Min.Y <= a.box.Max.Y+line; j++ {
			a, b := a.box, faces[j].box
			across, down := max(a.Min.X-b.Max.X, b.Min.X-a.Max.X), b.Min.Y-a.Max.Y
			if across >= 0 && across <= line && raster.Near(a.Min.Y, b.Min.Y, slack) && raster.Near(a.Max.Y, b.Max.Y, slack) ||
				down >= 0 && (raster.Near(a.Min.X, b.Min.X, slack) || raster.Near(a.Max.X, b.Max.X, slack)) {
				joined.Join(i, j)
			}
		}
	}
	gatherings := make([][]*face, len(faces))
	for i, f := range faces {
		gatherings[joined.Find(i)] = append(gatherings[joined.Find(i)], f)
	}
	gatherings = slices.DeleteFunc(gatherings, func(g []*face) bool { return len(g) < 2 })
	slices.SortStableFunc(gatherings, func(a, b []*face) int { return len(b) - len(a) })
	return gatherings
}

// latticeOf lines adjoining faces up. The rows are all that they have; the columns are those of the row with the most,
// since a selection may hide the lines within a row and the cell with the focus may be no face.
func (c *canvas) latticeOf(cells []*face) (l lattice, ok bool) {
	rows := inRows(cells)
	keypad := !slices.ContainsFunc(cells, func(f *face) bool { return !f.rounded() && !f.border().raised })
	if len(rows) < 2 || keypad {
		return l, false
	}
	var widest []*face
	for _, row := range rows[1:] {
		if len(row) > len(widest) {
			widest = row
		}
	}
	if len(widest) < 2 {
		return l, false
	}
	// A heading may have a blank end that no other row has.
	for top := rows[0]; len(top) > len(widest); top = top[:len(top)-1] {
		if last := top[len(top)-1]; len(rows) == 2 && !last.inkIn(last.box).Empty() {
			widest = top
		}
	}
	for _, f := range widest {
		if last := len(l.columns) - 1; last >= 0 && f.box.Min.X-l.columns[last].to > c.px(12) {
			l.columns = append(l.columns, span{l.columns[last].to + c.px(1), f.box.Min.X - c.px(1)})
		}
		l.columns = append(l.columns, span{f.box.Min.X, f.box.Max.X})
	}
	l.rows = c.rowSpans(rows, l.columns)
	// One tall row under a heading is a list whose rows have no lines between them.
	if len(l.rows) < 2 || len(cells) < 4 || len(l.rows) == 2 && l.rows[1].length() > 2*l.rows[0].length() {
		return l, false
	}
	l.headed = c.looksHeaded(l)
	if !l.headed {
		if band, ok := c.headingAbove(l); ok {
			l.rows, l.headed = slices.Insert(l.rows, 0, band), true
		}
	}
	return l, true
}

// rowSpans gives the heights of the rows that keep to the columns.
func (c *canvas) rowSpans(rows [][]*face, columns []span) (spans []span) {
	for len(rows) > 2 && c.isBar(rows[0], rows[1], columns) {
		rows = rows[1:]
	}
	for _, row := range rows {
		lowest := slices.MinFunc(row, func(a, b *face) int { return a.box.Dy() - b.box.Dy() })
		if c.ruled(row, columns) {
			spans = append(spans, span{lowest.box.Min.Y, lowest.box.Max.Y})
		}
	}
	return spans
}

// isBar reports a row at the top that only lies above a grid, as a toolbar does. It is one face, and stands apart from the
// next row or has ink across a line between columns.
func (c *canvas) isBar(row, next []*face, columns []span) bool {
	bar := row[0]
	if len(row) > 1 {
		return !c.ruled(row, columns)
	}
	return next[0].box.Min.Y-bar.box.Max.Y > c.px(4) || len(next) == 1 || !c.ruled(next, columns) ||
		slices.ContainsFunc(columns[1:], func(column span) bool {
			return bar.inkIn(image.Rect(column.from-c.px(3), bar.box.Min.Y, column.from+c.px(2), bar.box.Max.Y).Intersect(bar.box)).Dx() > c.px(3)
		})
}

// inRows sorts faces that come from the top down into rows.
func inRows(faces []*face) (rows [][]*face) {
	for _, f := range faces {
		if last := len(rows) - 1; last >= 0 && raster.Centre(f.box).Y < rows[last][0].box.Max.Y {
			rows[last] = append(rows[last], f)
		} else {
			rows = append(rows, []*face{f})
		}
	}
	for _, row := range rows {
		slices.SortFunc(row, leftToRight)
	}
	return rows
}

func leftToRight(a, b *face) int { return a.box.Min.X - b.box.Min.X }

// looksHeaded reports whether the first row differs from all the others in its colour or its height.
func (c *canvas) looksHeaded(l lattice) bool {
	last := len(l.columns) - 1
	fill := c.commonest(l.cell(last, 0))
	sameFill, sameHeight := fill.vivid(), false
	for y := 1; y < len(l.rows); y++ {
		sameFill = sameFill || c.commonest(l.cell(last, y)) == fill
		sameHeight = sameHeight || raster.Near(l.rows[y].length(), l.rows[0].length(), c.px(2))
	}
	return !sameFill || !sameHeight
}

// ruled reports whether the faces of a row begin where columns do, which the tabs above a grid do not.
func (c *canvas) ruled(row []*face, columns []span) bool {
	return !slices.ContainsFunc(row, func(f *face) bool {
		return f.box.Min.X < columns[len(columns)-1].to &&
			!slices.ContainsFunc(columns, func(column span) bool { return raster.Near(f.box.Min.X, column.from, c.px(3)) })
	})
}

// headingAbove finds a heading that is no row of faces, as when short lines part its columns: a band right above the
// lattice, with text in most columns and none across them.
func (c *canvas) headingAbove(l lattice) (band span, ok bool) {
	x := l.columns[0].to - c.px(4)
	band.to = l.rows[0].from - c.px(2) - 1
	band.from = band.to - 1
	for band.from > c.Rect.Min.Y && c.at(x, band.from-1).distance(c.at(x, band.from)) < 5*sameShade {
		band.from--
	}
	if band.length() < c.px(12) || band.length() > c.px(36) {
		return band, false
	}
	titled := 0
	for _, column := range l.columns {
		f := c.plainFace(image.Rect(column.from+1, band.from, column.to-c.px(2), band.to))
		if ink := f.inkIn(f.box); ink.Dy() >= band.length()-1 || ink.Max.X == f.box.Max.X {
			return band, false
		} else if !ink.Empty() {
			titled++
		}
	}
	return band, 2*titled > len(l.columns)
}

// grid describes each cell of a lattice.
func (c *canvas) grid(l lattice, faces []*face) Control {
	box := l.box()
	faces = slices.DeleteFunc(slices.Clone(faces), func(f *face) bool { return !f.box.Overlaps(box) })
	grid := Control{Kind: Grid, Box: box}
	for y := range l.rows {
		row, kind := Control{Kind: Row, Box: l.cell(0, y).Union(l.cell(len(l.columns)-1, y)), On: true}, Cell
		if y == 0 && l.headed {
			row.On, kind = false, Header
		}
		for x := range l.columns {
			f := c.cellFace(l.cell(x, y), faces)
			f.wipeFocusRing()
			cell := f.describe(kind, f.box)
			if toggle, ok := f.sunkenToggle(); ok {
				c.paint(toggle.Box, f.fill)
				cell = Control{Kind: kind, Parts: []Control{toggle}}
			}
			cell.Box = l.cell(x, y)
			row.On = row.On && (f.fill.vivid() || x == 0) // the first column may be a fixed one
			row.Parts = append(row.Parts, cell)
		}
		grid.Parts = append(grid.Parts, row)
	}
	return withoutBlankEnd(grid)
}

// withoutBlankEnd drops the last column of a grid if it only fills the room up.
func withoutBlankEnd(grid Control) Control {
	last := len(grid.Parts[0].Parts) - 1
	if last < 2 || grid.Parts[0].Parts[0].Kind != Header ||
		slices.ContainsFunc(grid.Parts, func(row Control) bool { return !row.Parts[last].Text.Empty() }) {
		return grid
	}
	grid.Box.Max.X = grid.Parts[0].Parts[last-1].Box.Max.X
	for i := range grid.Parts {
		row := &grid.Parts[i]
		row.Parts, row.Box.Max.X = row.Parts[:last], grid.Box.Max.X
	}
	return grid
}

// cellFace returns the face that makes up a cell, or failing that the cell's box as one.
func (c *canvas) cellFace(cell image.Rectangle, faces []*face) *face {
	for _, f := range faces {
		if f.box.In(cell.Inset(-c.px(2))) && 10*raster.Area(f.box) >= 7*raster.Area(cell) {
			return f
		}
	}
	return c.plainFace(cell)
}
