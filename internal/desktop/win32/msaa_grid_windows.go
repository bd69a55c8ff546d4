package win32

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

var lastNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+)\D*$`) })

// childrenToRead returns all of a few children. Of many it returns those that show: the headings and frozen rows at the start,
// and the run that is scrolled into view.
func (a accessible) childrenToRead(ctx context.Context, count int) (indices []int) {
	for i := 0; i < count && (count <= longList || ctx.Err() == nil && i < largeGrid && a.showsChild(i)); i++ {
		indices = append(indices, i)
	}
	if len(indices) == count {
		return indices
	}
	for i := a.firstInView(ctx, len(indices), count); i < count && len(indices) < largeGrid && ctx.Err() == nil && a.showsChild(i); i++ {
		indices = append(indices, i)
	}
	return indices
}

func (a accessible) showsChild(index int) bool { return ofChild(a, index, accessible.shows) }

// firstInView returns the first child from an index on that shows, or count. It asks what is in the middle of the view, and
// only if that does not tell goes through the children, by less than a page at a time.
func (a accessible) firstInView(ctx context.Context, from, count int) int {
	const tallestRow = 60
	at := a.indexAtCentre()
	if at >= 0 && at < from { // the view starts with the first child
		return count
	}
	if at < 0 || at >= count || !a.showsChild(at) {
		stride := max(a.bounds().Dy()/tallestRow, 1)
		for at = from; at < count && ctx.Err() == nil && !a.showsChild(at); {
			at += stride
		}
	}
	for at < count && at > from && ctx.Err() == nil && a.showsChild(at-1) {
		at--
	}
	return min(at, count)
}

// indexAtCentre returns about which child lies halfway down, or -1. A child that is an object does not know its index, but
// rows and cells are named by their number.
func (a accessible) indexAtCentre() int {
	box := a.bounds()
	hit := a.object.Variant(sdk.IAccessible_accHitTest, uintptr(box.Min.X+min(box.Dx()/2, 20)), uintptr(centre(box).Y))
	object := hit.Object().As(&sdk.IID_IAccessible)
	defer object.Release()
	if part, _ := hit.Take().(int); part > 0 {
		return part - 1
	}
	number := lastNumber().FindStringSubmatch(accessible{object: object}.text(sdk.IAccessible_get_accName))
	if number == nil {
		return -1
	}
	index, _ := strconv.Atoi(number[1]) // one that is too large is past the end
	return index
}

// rowRange returns which of a table's children are its rows of data. It is empty, and not whole, if the table scrolls and
// may have more rows than it tells of.
func (a accessible) rowRange(h sdk.HWND) (first, end int, whole bool) {
	const mostOthers = 4 // scroll bars, and an editor
	count := a.childCount()
	isHeadings := func(row accessible) bool { return ofChild(row, 0, accessible.role) == sdk.ROLE_SYSTEM_COLUMNHEADER }
	if count > 0 && ofChild(a, 0, isHeadings) {
		first = 1
	}
	for end = count; end > first && ofChild(a, end-1, accessible.role) != sdk.ROLE_SYSTEM_ROW; end-- {
		if count-end == mostOthers {
			return 0, 0, !hasVerticalBar(h)
		}
	}
	if hasVerticalBar(h) && (end == first || a.showsChild(first) && a.showsChild(end-1)) {
		return 0, 0, false
	}
	return first, end, true
}

// hasVerticalBar also knows, by its shape, a scroll bar that is a window of the toolkit's own.
func hasVerticalBar(h sdk.HWND) bool {
	return has(h.Style(), sdk.WS_VSCROLL) || slices.ContainsFunc(h.Children(), func(child sdk.HWND) bool {
		size := child.Bounds().Size()
		return has(child.Style(), sdk.WS_VISIBLE) && size.X > 0 && size.Y > 3*size.X && 2*size.Y > h.Bounds().Dy()
	})
}

// accessibleRows serves desktop.Controls.Rows for a table that has its rows as children, as those of Windows Forms do.
func accessibleRows(ctx context.Context, id address, span desktop.Span) (desktop.Rows, error) {
	return onThread(ctx, func(ctx context.Context) (desktop.Rows, error) {
		return inApartment(windows.COINIT_MULTITHREADED, func() (rows desktop.Rows, err error) {
			h, table := sdk.HWND(id.handle), findAccessible(id)
			defer table.object.Release()
			if table.role() != sdk.ROLE_SYSTEM_TABLE {
				return rows, errNoPattern
			}
			first, end, _ := table.rowRange(h)
			if end == first {
				return rows, errNoPattern
			}
			rows.Count = end - first
			if span.First == 0 {
				rows.Top = table.topRow(ctx, first, end) - first
			}
			toolkit := toolkitOf(h.Class())
			if span.First == 0 && first > 0 {
				var headings []desktop.Cell
				headings, err = table.cells(0, toolkit)
				for _, heading := range headings {
					rows.Headers = append(rows.Headers, heading.Text)
				}
			}
			for i := first + span.First; err == nil && i < min(first+span.End, end); i++ {
				cells, failure := table.cells(i, toolkit)
				rows.Cells, err = append(rows.Cells, cells), cmp.Or(failure, ctx.Err())
			}
			if err == nil && table.role() != sdk.ROLE_SYSTEM_TABLE { // its last cells would read as empty
				err = desktop.ErrGone
			}
			return rows, err
		})
	})
}

// topRow returns the first of the rows that are scrolled into view, below any that are frozen.
func (a accessible) topRow(ctx context.Context, first, end int) int {
	leading := first
	for leading < end && leading < largeGrid && a.showsChild(leading) {
		leading++
	}
	if top := a.firstInView(ctx, leading, end); top < end {
		return top
	}
	return first
}

// cells reads the row at an index.
func (a accessible) cells(index int, toolkit string) (cells []desktop.Cell, err error) {
	row := a.child(index)
	defer row.object.Release()
	f := &found{properties: properties{sdk.UIA_FrameworkIdPropertyId: toolkit}}
	for column := range min(row.childCount(), widestGrid) {
		p := ofChild(row, column, func(cell accessible) properties { return cell.properties(toolkit) })
		if p.legacyRole() == 0 {
			return nil, fmt.Errorf("%w: a cell of the table does not answer", desktop.ErrGone)
		}
		f.children = append(f.children, &found{properties: p})
	}
	for _, cell := range f.contents() {
		cells = append(cells, cellOf(cell.describe(1)))
	}
	if cells == nil {
		return nil, errNoPattern
	}
	return cells, nil
}
