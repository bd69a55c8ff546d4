package win32

import (
	"context"
	"fmt"
	"image"
	"maps"
	"sync/atomic"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// These elements are shaped as the sources of WPF say, and as others have recorded of Excel and Chromium.

const (
	nameID, valueID, readOnlyID = sdk.UIA_NamePropertyId, sdk.UIA_ValueValuePropertyId, sdk.UIA_ValueIsReadOnlyPropertyId
	rowID, toolkitID, classID   = sdk.UIA_GridItemRowPropertyId, sdk.UIA_FrameworkIdPropertyId, sdk.UIA_ClassNamePropertyId
	virtualID                   = sdk.UIA_IsVirtualizedItemPatternAvailablePropertyId
)

var screen = image.Rect(0, 0, 800, 600)

// fake is an element whose patterns are the functions that it has.
type fake struct {
	known     func() properties
	inside    func() ([]element, error)
	document  *document
	chosen    []element
	at        func(row, column int) element
	headings  []element
	items     []element
	onRealize func() element
	onScroll  func(across, down float64)
}

var lastFake atomic.Int32

func made(kind int, name string, box image.Rectangle, more properties, children ...element) *fake {
	p := properties{sdk.UIA_ControlTypePropertyId: kind, nameID: name, sdk.UIA_RuntimeIdPropertyId: []int32{7, lastFake.Add(1)}}
	if !box.Empty() {
		p[sdk.UIA_BoundingRectanglePropertyId] = boxOf(box)
	}
	maps.Copy(p, more)
	return &fake{known: func() properties { return p }, inside: func() ([]element, error) { return children, nil }}
}

func ifAny[T any](has bool, value T) (T, error) {
	if !has {
		return value, errNoPattern
	}
	return value, nil
}

func (f *fake) properties() properties        { return maps.Clone(f.known()) }
func (f *fake) children() ([]element, error)  { return f.inside() }
func (f *fake) selection() ([]element, error) { return ifAny(f.chosen != nil, f.chosen) }
func (f *fake) headers() ([]element, error)   { return ifAny(f.headings != nil, f.headings) }

func (f *fake) text() (document, error) {
	if f.document == nil {
		return document{}, errNoPattern
	}
	return *f.document, nil
}

func (f *fake) cell(row, column int) (element, error) {
	if f.at == nil {
		return nil, errNoPattern
	}
	return f.at(row, column), nil
}

func (f *fake) itemAfter(previous element) (element, error) {
	for i, item := range f.items {
		if i == 0 && previous == nil || i > 0 && f.items[i-1] == previous {
			return item, nil
		}
	}
	return ifAny[element](f.items != nil, nil)
}

func (f *fake) realize() (element, error) {
	if f.onRealize == nil {
		return f, nil
	}
	return f.onRealize(), nil
}

func (f *fake) scrollTo(across, down float64) error {
	f.onScroll(across, down)
	return nil
}

func line(row, column int) image.Rectangle {
	return image.Rect(0, 0, 100, 20).Add(image.Pt(100*column, 20*row))
}

func label(text string, box image.Rectangle) element {
	return made(sdk.UIA_TextControlTypeId, text, box, nil)
}

// scrolled is a WPF control that shows three of its items.
type scrolled struct {
	*fake
	count, top int
}

func newScrolled(kind, count, top int, more properties) *scrolled {
	const shown = 3
	s := &scrolled{fake: made(kind, "", image.Rect(0, 0, 400, 80), more), count: count, top: top}
	fixed := s.known()
	s.known = func() properties {
		p := properties{
			toolkitID: wpf, sdk.UIA_IsItemContainerPatternAvailablePropertyId: true, sdk.UIA_ScrollHorizontalScrollPercentPropertyId: -1.0,
			sdk.UIA_ScrollVerticalViewSizePropertyId:      100 * shown / float64(count),
			sdk.UIA_ScrollVerticalScrollPercentPropertyId: 100 * float64(s.top) / float64(count-shown),
		}
		maps.Copy(p, fixed)
		return p
	}
	s.onScroll = func(_, down float64) { s.top = int(down/100*float64(count-shown) + 0.5) }
	return s
}

func (s *scrolled) show(index int) { s.top = max(min(s.top, index), index-2) }

// wpfGrid has a bound column, a hidden one, one of templates, and last the row for a new item. Asked for a cell, it scrolls.
func wpfGrid(count, top int) *scrolled {
	g := newScrolled(sdk.UIA_DataGridControlTypeId, count, top, properties{sdk.UIA_GridRowCountPropertyId: count, sdk.UIA_GridColumnCountPropertyId: 3})
	cell := func(row, column int) element {
		box, p := line(1+row-g.top, column/2), properties{toolkitID: wpf, rowID: row, valueID: ""}
		place := fmt.Sprintf("Item: Shop.Order, Column Display Index: %d", column)
		switch {
		case column == 1:
			return made(sdk.UIA_CustomControlTypeId, place, image.Rectangle{}, properties{toolkitID: wpf, rowID: row, valueID: "hidden", virtualID: true})
		case row == count-1:
			delete(p, valueID)
			return made(sdk.UIA_CustomControlTypeId, "Item: {NewItemPlaceholder}, Column Display Index: 0", box, p)
		case column == 0:
			p[valueID] = fmt.Sprint("A", row)
			return made(sdk.UIA_CustomControlTypeId, place, box, p)
		}
		return made(sdk.UIA_CustomControlTypeId, place, box, p, label(fmt.Sprint(row, "kg"), box))
	}
	g.at = func(row, column int) element { g.show(row); return cell(row, column) }
	for i, name := range []string{"Order", "Key", "Weight"} {
		g.headings = append(g.headings, made(sdk.UIA_HeaderItemControlTypeId, name, line(0, i/2), properties{toolkitID: wpf}))
	}
	g.inside = func() ([]element, error) {
		rows := []element{made(sdk.UIA_HeaderControlTypeId, "", image.Rect(0, 0, 400, 20), nil, g.headings[0], g.headings[2])}
		for row := g.top; row < min(g.top+4, count); row++ { // one more is made than shows
			margin := made(sdk.UIA_HeaderItemControlTypeId, "", line(1+row-g.top, 0), properties{toolkitID: wpf})
			rows = append(rows, made(sdk.UIA_DataItemControlTypeId, "Shop.Order", line(1+row-g.top, 0), nil, margin, cell(row, 0), cell(row, 2)))
		}
		return rows, nil
	}
	return g
}

// wpfList has items that are named after their type, and show a text only once they are made.
func wpfList(count, top int) *scrolled {
	l := newScrolled(sdk.UIA_ListControlTypeId, count, top, nil)
	for i := range count {
		item := made(sdk.UIA_ListItemControlTypeId, "Shop.City", image.Rectangle{}, properties{virtualID: true})
		item.onRealize = func() element {
			l.show(i)
			return made(sdk.UIA_ListItemControlTypeId, "Shop.City", line(0, 0), nil, label(fmt.Sprint("City", i), line(0, 0)))
		}
		l.items = append(l.items, item)
	}
	return l
}

// excelSheet counts its headings as a row and a column. Its first row is a formatted table's, and the row that is skipped is hidden.
func excelSheet(skipped int) *fake {
	cell := func(row, column int) element {
		if row >= skipped {
			row++
		}
		address := fmt.Sprintf("%c%d", 'A'+column-1, row)
		return made(map[bool]int{true: sdk.UIA_HeaderItemControlTypeId, false: sdk.UIA_DataItemControlTypeId}[row == 1], address, line(row, column), properties{
			classID: sheetCellClass, sdk.UIA_AutomationIdPropertyId: address, rowID: row, readOnlyID: false,
			valueID: map[string]string{"A1": "Item", "B1": "Stock", "A2": "螺丝", "B3": "7"}[address], sdk.UIA_HasKeyboardFocusPropertyId: address == "B2",
		})
	}
	sheet := made(sdk.UIA_DataGridControlTypeId, "Grid", screen,
		properties{classID: sheetClass, sdk.UIA_GridRowCountPropertyId: 1 << 20, sdk.UIA_GridColumnCountPropertyId: 1 << 14},
		made(sdk.UIA_DataItemControlTypeId, "A", line(0, 1), properties{classID: "XLGridColumnHeader", rowID: 0}), cell(2, 1), cell(2, 2),
		made(sdk.UIA_TableControlTypeId, "stock", screen, nil, cell(1, 1), cell(1, 2)))
	sheet.at = cell
	return sheet
}

// webTable has a row of headings, and every row as a child. Its cells have their text as the name, beside an empty value.
func webTable(count, top int) *fake {
	table := made(sdk.UIA_DataGridControlTypeId, "", image.Rect(0, 0, 200, 40),
		properties{toolkitID: "Chrome", sdk.UIA_GridRowCountPropertyId: count, sdk.UIA_GridColumnCountPropertyId: 2})
	table.at = func(row, column int) element {
		p := properties{toolkitID: "Chrome", rowID: row, valueID: ""}
		if row == 0 {
			p[sdk.UIA_LegacyIAccessibleRolePropertyId] = sdk.ROLE_SYSTEM_COLUMNHEADER
		}
		return made(sdk.UIA_DataItemControlTypeId, fmt.Sprintf("r%dc%d", row, column), line(row-top, column), p)
	}
	table.inside = func() ([]element, error) { panic("a large table was asked for all its children") }
	return table
}

func windowOf(children ...element) *fake {
	return made(sdk.UIA_PaneControlTypeId, "", screen, nil, children...)
}

func newWalk(ctx context.Context) *walk {
	return &walk{ctx: ctx, view: screen, room: 2500, skips: func(properties) bool { return false }}
}

func treeOf(ctx context.Context, children ...element) desktop.Tree {
	w := newWalk(ctx)
	w.run(windowOf(children...))
	tree, _ := w.tree(1)
	return tree
}
