package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

const (
	maxTableRows = 100_000
	// A call into the program asks for few rows at first, and for more while it answers quickly.
	firstChunk, largestChunk = 10, 200
	quickCall                = locate.CallLimit / 10
)

// Table is what read_table gives.
type Table struct {
	Columns  []string   `json:"columns"`
	Rows     [][]string `json:"rows"`
	Complete bool       `json:"complete"`
	// Uncertain lists the cells that may be misread from pixels, as a row and a column that count from 0.
	Uncertain [][2]int `json:"uncertain,omitempty"`
}

// grid is a table as it was read.
type grid struct {
	headers []string
	cells   [][]desktop.Cell
	count   int // of its rows, or -1 if that is not known
	drawn   bool
	short   error // why it could not be read to its end
}

// rowsOf asks the program for some of a grid's rows.
func (o *operation) rowsOf(ctx context.Context, e *scene.Element, first, end int) (desktop.Rows, error) {
	return o.spanOf(ctx, e, desktop.Span{First: first, End: end})
}

func (o *operation) spanOf(ctx context.Context, e *scene.Element, span desktop.Span) (desktop.Rows, error) {
	if e.Drawn || e.Node == "" {
		return desktop.Rows{}, desktop.ErrUnsupported
	}
	ctx, cancel := context.WithTimeout(ctx, locate.CallLimit)
	defer cancel()
	return o.Desk.Rows(ctx, e.Pane.Window, e.Node, span)
}

// readGrid reads up to limit rows, whether they show or not. It sends no input, but to a drawn grid or a sheet.
func (o *operation) readGrid(ctx context.Context, e *scene.Element, limit int) (g grid, err error) {
	if e.Drawn {
		return o.scrollerOf(e).readDrawn(ctx, limit)
	}
	if e.State.Has(desktop.Sheet) {
		return o.scrollerOf(e).readSheet(ctx, limit)
	}
	chunk, began := firstChunk, time.Now()
	first, err := o.rowsOf(ctx, e, 0, min(chunk, limit))
	if errors.Is(err, desktop.ErrUnsupported) {
		return gridInScene(e, limit), nil
	} else if err != nil {
		return g, err
	}
	g = grid{headers: first.Headers, cells: first.Cells, count: first.Count}
	for len(g.cells) < min(g.count, limit) && g.short == nil {
		if time.Since(began) < quickCall {
			chunk = min(2*chunk, largestChunk)
		} else {
			chunk = max(chunk/2, firstChunk)
		}
		began = time.Now()
		next, err := o.rowsOf(ctx, e, len(g.cells), min(len(g.cells)+chunk, limit))
		switch {
		case action.CodeOf(err) == action.Stopped:
			return g, err
		case errors.Is(err, context.DeadlineExceeded) && chunk > firstChunk && ctx.Err() == nil:
			chunk = firstChunk
		case err != nil || len(next.Cells) == 0:
			g.short = errors.New("the program stopped answering")
		case next.Count != g.count:
			g.short = errors.New("its rows changed while they were read; read it again")
		default:
			g.cells = append(g.cells, next.Cells...)
		}
	}
	if first.More && len(g.cells) < limit {
		g.count, g.short = -1, errors.New("the page holds only the rows in view; use the program's own export")
	}
	return g, nil
}

// gridInScene takes the rows of a grid that its program does not give by number.
func gridInScene(e *scene.Element, limit int) (g grid) {
	for _, row := range e.Children {
		cells := cellsOf(row)
		if row.IsHeaderRow() && g.cells == nil {
			g.headers = textsOf(cells, nil)
		} else {
			g.cells = append(g.cells, cells)
		}
	}
	g.count, g.cells = len(g.cells), g.cells[:min(len(g.cells), limit)]
	if (e.Pane.Partial != "" || e.Count > g.count) && len(g.cells) < limit {
		g.count, g.short = cmp.Or(e.Count, -1), errors.New("its program gives only the rows in view; use the program's own export")
	}
	return g
}

// textsOf words a row. In the columns that have ticks, a cell is true or false, before any caption.
func textsOf(cells []desktop.Cell, ticks map[int]bool) []string {
	texts := make([]string, len(cells))
	for column, cell := range cells {
		texts[column] = scene.WithoutDirection(cell.Text)
		if ticks[column] {
			texts[column] = strings.TrimSpace(strconv.FormatBool(cell.Checked) + " " + texts[column])
		}
	}
	return texts
}

func (g grid) table() Table {
	ticks := map[int]bool{} // by column, since Qt does not tell an empty box from no box
	for _, row := range g.cells {
		for column, cell := range row {
			ticks[column] = ticks[column] || cell.Checkable || cell.Checked
		}
	}
	t := Table{Columns: append([]string{}, g.headers...), Rows: [][]string{}, Complete: g.short == nil && len(g.cells) == g.count}
	for at, row := range g.cells {
		t.Rows = append(t.Rows, textsOf(row, ticks))
		for column, cell := range row {
			if cell.Unsure || ticks[column] && g.drawn && !cell.Checkable {
				t.Uncertain = append(t.Uncertain, [2]int{at, column})
			}
		}
	}
	return t
}

// incomplete is the error for a grid that was not read to its end, or nil.
func (g grid) incomplete(e *scene.Element) error {
	switch {
	case g.short == nil:
		return nil
	case g.count < 0:
		return action.Errorf(action.Incomplete, "only %d rows of %s were read: %v", len(g.cells), e, g.short)
	}
	return action.Errorf(action.Incomplete, "only %d of the %d rows of %s were read: %v", len(g.cells), g.count, e, g.short)
}

// lines returns the header, if there is one, and the rows.
func (t Table) lines() [][]string {
	if cmp.Or(t.Columns...) == "" {
		return t.Rows
	}
	return slices.Concat([][]string{t.Columns}, t.Rows)
}

// text has a line for each row, with tabs between its cells.
func (t Table) text() string {
	var lines []string
	for _, cells := range t.lines() {
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n")
}

func (t Table) fromPixels() string {
	return fmt.Sprintf("%d rows were read from pixels, and %d cells are uncertain; scrolling may have changed the current row",
		len(t.Rows), len(t.Uncertain))
}
