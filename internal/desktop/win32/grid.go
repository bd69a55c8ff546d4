package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"sort"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

const (
	// widestGrid bounds the columns that are read.
	widestGrid = 500
	// longestList bounds a list that can only be counted item by item.
	longestList = 2000
)

func unsupported(why string) error { return fmt.Errorf("%w: %s", desktop.ErrUnsupported, why) }

// size returns what the Grid pattern says.
func (p properties) size() (rows, columns int, isGrid bool) {
	rows, isGrid = p[sdk.UIA_GridRowCountPropertyId].(int)
	return rows, property[int](p, sdk.UIA_GridColumnCountPropertyId), isGrid
}

// virtualizes reports a list or grid that makes its rows only as they come into view.
func (p properties) virtualizes() bool {
	return p.is(sdk.UIA_IsItemContainerPatternAvailablePropertyId)
}

// scrolls reports that the Scroll pattern knows of more above or below.
func (p properties) scrolls() bool {
	shown := property[float64](p, sdk.UIA_ScrollVerticalViewSizePropertyId)
	return shown > 0 && shown < 100
}

// scrolledPast returns how many of these rows lie above the view, by the Scroll pattern.
func (p properties) scrolledPast(rows int) int {
	if !p.scrolls() {
		return 0
	}
	hidden := 1 - property[float64](p, sdk.UIA_ScrollVerticalViewSizePropertyId)/100
	return max(int(math.Round(property[float64](p, sdk.UIA_ScrollVerticalScrollPercentPropertyId)/100*hidden*float64(rows))), 0)
}

// topRow finds a grid's first row in view, without moving it.
func topRow(grid element, view image.Rectangle) (top int, err error) {
	p := grid.properties()
	rows, _, _ := p.size()
	if p.scrolls() || p.virtualizes() {
		return p.scrolledPast(rows), nil
	}
	top = sort.Search(rows, func(row int) bool {
		cell, failure := grid.cell(row, 0)
		err = cmp.Or(err, failure)
		return err != nil || cell.properties().bounds().Empty() || cell.properties().bounds().Max.Y > view.Min.Y
	})
	return top, err
}

// gridReader reads the rows of a list or grid, whether they show or not.
type gridReader struct {
	ctx   context.Context
	grid  element
	moved bool // it may have been scrolled
}

// readRows serves desktop.Controls.Rows. A grid that scrolls in order to answer is put back.
func readRows(ctx context.Context, grid element, span desktop.Span, view image.Rectangle) (desktop.Rows, error) {
	r, p := &gridReader{ctx: ctx, grid: grid}, grid.properties()
	defer func() {
		if r.moved && p.gives(sdk.UIA_ScrollVerticalScrollPercentPropertyId) {
			_ = grid.scrollTo(property[float64](p, sdk.UIA_ScrollHorizontalScrollPercentPropertyId),
				property[float64](p, sdk.UIA_ScrollVerticalScrollPercentPropertyId)) // else the next look sees where it is
		}
	}()
	switch _, columns, isGrid := p.size(); {
	case p.class() == sheetClass:
		return r.sheet(span)
	case p.role() == desktop.RoleList && p.virtualizes():
		return r.list(span)
	case isGrid && columns > 0 && columns <= widestGrid:
		return r.table(span, cmp.Or(p.bounds(), view).Intersect(view))
	}
	return desktop.Rows{}, errNoPattern
}

// at returns a cell, which it has made if need be.
func (r *gridReader) at(row, column int) (element, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.moved = r.moved || r.grid.properties().virtualizes()
	cell, err := r.grid.cell(row, column)
	if err != nil {
		return nil, err
	}
	return r.made(cell)
}

func (r *gridReader) made(e element) (element, error) {
	if !e.properties().is(sdk.UIA_IsVirtualizedItemPatternAvailablePropertyId) {
		return e, nil
	}
	r.moved = true
	return e.realize()
}

// contents describes a cell or an item with the controls in it.
func (r *gridReader) contents(e element) (*desktop.Node, error) {
	const most = 50
	everywhere := image.Rect(math.MinInt32, math.MinInt32, math.MaxInt32, math.MaxInt32)
	w := &walk{ctx: r.ctx, view: everywhere, room: most, skips: func(properties) bool { return false }}
	w.run(e)
	tree, err := w.tree(1)
	if tree.TimedOut {
		return nil, context.DeadlineExceeded
	}
	return tree.Root, err
}

func (r *gridReader) table(span desktop.Span, view image.Rectangle) (rows desktop.Rows, err error) {
	count, _, _ := r.grid.properties().size()
	headings, err := r.headingRows()
	if err != nil {
		return rows, err
	}
	rows.Count = count - headings
	if span.First == 0 {
		if rows.Top, err = topRow(r.grid, view); err != nil {
			return rows, err
		}
		rows.Top = max(rows.Top-headings, 0)
	}
	if span.End == 0 { // only the count and the top are wanted, and the grid must not move
		return rows, nil
	}
	shown, err := r.shownColumns()
	if err == nil && span.First == 0 {
		rows.Headers, err = r.headers(shown, headings)
	}
	for row := span.First; err == nil && row < min(span.End, rows.Count); row++ {
		var cells []desktop.Cell
		cells, err = r.row(row+headings, shown)
		rows.Cells = append(rows.Cells, cells)
	}
	return rows, err
}

// headingRows counts the rows of headings at the top of a web page's table.
func (r *gridReader) headingRows() (int, error) {
	p := r.grid.properties()
	rows, columns, _ := p.size()
	count := 0
	for ; p.isWeb() && count < rows; count++ {
		cell, err := r.at(count, columns-1)
		if err != nil || cell.properties().role() != desktop.RoleHeader {
			return count, err
		}
	}
	return count, nil
}

// shownColumns leaves out the columns that a program hides. WPF counts them, but never makes their cells.
func (r *gridReader) shownColumns() (shown []int, err error) {
	p := r.grid.properties()
	rows, columns, _ := p.size()
	for column := range columns {
		if rows > 0 && p.virtualizes() {
			cell, err := r.at(0, column)
			if errors.Is(err, desktop.ErrGone) || err == nil && cell.properties().bounds().Empty() {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		shown = append(shown, column)
	}
	if shown == nil {
		return nil, errNoPattern
	}
	return shown, nil
}

// headers is empty unless there is one for each column.
func (r *gridReader) headers(shown []int, headingRows int) (texts []string, err error) {
	if headingRows > 0 {
		cells, err := r.row(headingRows-1, shown)
		for _, cell := range cells {
			texts = append(texts, cell.Text)
		}
		return texts, err
	}
	all, err := r.grid.headers()
	if err != nil && !errors.Is(err, errNoPattern) {
		return nil, err
	}
	_, columns, _ := r.grid.properties().size()
	for i, column := range shown {
		switch len(all) {
		case columns:
			texts = append(texts, all[column].properties().name())
		case len(shown):
			texts = append(texts, all[i].properties().name())
		}
	}
	return texts, nil
}

func (r *gridReader) row(row int, columns []int) (cells []desktop.Cell, err error) {
	for _, column := range columns {
		cell, err := r.at(row, column)
		if err != nil {
			return nil, err
		}
		n := cell.properties().node(1)
		if n.Name == "" || n.Role == desktop.RoleTextBox { // which is named after its column
			if n, err = r.contents(cell); err != nil {
				return nil, err
			}
		}
		if n.Role == desktop.RoleTextBox {
			n.Name = ""
		}
		cells = append(cells, cellOf(n))
	}
	return cells, nil
}

// list reads a list that has no Grid pattern.
func (r *gridReader) list(span desktop.Span) (rows desktop.Rows, err error) {
	before := r.grid.properties()
	var item element
	for {
		if item, err = r.grid.itemAfter(item); err != nil || item == nil {
			break
		}
		rows.More = rows.Count == longestList
		if rows.More {
			break
		}
		if rows.Count >= span.First && rows.Count < span.End {
			cell, err := r.item(item)
			if err != nil {
				return rows, err
			}
			rows.Cells = append(rows.Cells, []desktop.Cell{cell})
		}
		rows.Count++
	}
	rows.Top = before.scrolledPast(rows.Count)
	return rows, cmp.Or(err, r.ctx.Err())
}

// item reads a list's item by what it shows. Its name may be that of a type in the program.
func (r *gridReader) item(e element) (desktop.Cell, error) {
	e, err := r.made(e)
	if err != nil {
		return desktop.Cell{}, err
	}
	n, err := r.contents(e)
	if err != nil {
		return desktop.Cell{}, err
	}
	cell := cellOf(&desktop.Node{Children: n.Children})
	cell.Text = cmp.Or(cell.Text, n.Name)
	return cell, nil
}

// sheet reads the first columns of some rows. How Excel's Grid pattern counts is not documented, so one cell tells where it
// starts, and each must have the address that is expected.
func (r *gridReader) sheet(span desktop.Span) (rows desktop.Rows, err error) {
	sample, err := r.at(1, 1)
	if err != nil {
		return rows, err
	}
	place, _ := desktop.CellPlace(sample.properties().address())
	shift := image.Pt(1, 1).Sub(place)
	for row := span.First; row < span.End; row++ {
		cells := make([]desktop.Cell, span.Columns)
		for column := range cells {
			cell, err := r.at(row+shift.Y, column+shift.X)
			if err != nil {
				return rows, err
			}
			p := cell.properties()
			merged := property[int](p, sdk.UIA_GridItemRowSpanPropertyId) > 1 || property[int](p, sdk.UIA_GridItemColumnSpanPropertyId) > 1
			switch place, _ := desktop.CellPlace(p.address()); {
			case place == image.Pt(column, row):
				cells[column].Text = p.cellText()
			case !merged:
				return rows, unsupported("the sheet gave another cell than was asked for; show its hidden rows and columns, or read its file")
			}
		}
		rows.Cells = append(rows.Cells, cells)
	}
	return rows, nil
}
