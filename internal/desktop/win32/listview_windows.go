package win32

import (
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// A list or a tree with check boxes shows each as the first or the second picture of an item's state.
const (
	statePicture   = sdk.LVIS_STATEIMAGEMASK
	checkedPicture = 0x2000
)

func (l *lister) isReport() bool { return l.style&sdk.LVS_TYPEMASK == sdk.LVS_REPORT }

func (l *lister) hasTicks() bool {
	return l.send(l.h, sdk.LVM_GETEXTENDEDLISTVIEWSTYLE, 0, 0)&sdk.LVS_EX_CHECKBOXES != 0
}

func (l *lister) isTicked(row int) bool {
	return l.send(l.h, sdk.LVM_GETITEMSTATE, uintptr(row), statePicture) == checkedPicture
}

func (l *lister) listView() (items []*desktop.Node) {
	indices, ticks := l.itemsToRead(), l.hasTicks()
	var columns []sdk.RECT
	if l.isReport() && len(indices) > 0 {
		columns = l.columns(indices[0])
	}
	for _, i := range indices {
		if l.err != nil {
			break
		}
		var n *desktop.Node
		if columns != nil {
			n = l.row(i, columns)
		} else {
			n = l.item(desktop.RoleOption, l.cellText(i, 0), l.place(sdk.LVM_GETITEMRECT, i, sdk.RECT{Left: sdk.LVIR_LABEL}), i)
			n.State |= flagIf(ticks, desktop.Checkable) | flagIf(ticks && l.isTicked(i), desktop.Checked)
		}
		n.State |= flagIf(l.send(l.h, sdk.LVM_GETITEMSTATE, uintptr(i), sdk.LVIS_SELECTED) != 0, desktop.Selected)
		items = append(items, n)
	}
	return items
}

// itemsToRead returns all of a short list, and of a long one those in view.
func (l *lister) itemsToRead() (indices []int) {
	count := l.number(l.h, sdk.LVM_GETITEMCOUNT, 0)
	first, end := l.inView(count, l.number(l.h, sdk.LVM_GETTOPINDEX, 0), l.number(l.h, sdk.LVM_GETCOUNTPERPAGE, 0)+1)
	if count > longList && !l.knowsItsTop() {
		return l.itemsHit()
	}
	for i := first; i < end; i++ {
		indices = append(indices, i)
	}
	return indices
}

// knowsItsTop is false with icons and with groups, where a list says that it shows everything from the first item on.
func (l *lister) knowsItsTop() bool {
	inOrder := l.isReport() || l.style&sdk.LVS_TYPEMASK == sdk.LVS_LIST
	return inOrder && l.number(l.h, sdk.LVM_ISGROUPVIEWENABLED, 0) == 0
}

// topItem returns the first item in view.
func (l *lister) topItem() int {
	if l.knowsItsTop() {
		return l.number(l.h, sdk.LVM_GETTOPINDEX, 0)
	}
	return append(l.itemsHit(), 0)[0]
}

// itemsHit finds the items in view, from the top down, by asking what is at points that lie closer than any item is large.
func (l *lister) itemsHit() (indices []int) {
	size := scaled(l.client.Size(), 1/l.stretch)
	message, across, down := uint32(sdk.LVM_HITTEST), 24, 14
	if l.isReport() {
		message, across = sdk.LVM_SUBITEMHITTEST, size.X
	}
	for y := down / 2; y < size.Y && l.err == nil; y += down {
		for x := 12; x < size.X; x += across {
			i := int(int32(l.ask(message, 0, sdk.LVHITTESTINFO{Pt: sdk.POINT{X: int32(x), Y: int32(y)}})))
			if i >= 0 && !slices.Contains(indices, i) {
				indices = append(indices, i)
			}
		}
	}
	return indices
}

// columns returns the places of one row's cells, whose sides are those of every row's.
func (l *lister) columns(row int) []sdk.RECT {
	places := []sdk.RECT{l.place(sdk.LVM_GETITEMRECT, row, sdk.RECT{Left: sdk.LVIR_LABEL})}
	count := l.number(sdk.HWND(l.send(l.h, sdk.LVM_GETHEADER, 0, 0)), sdk.HDM_GETITEMCOUNT, 0)
	for column := 1; column < min(count, longList); column++ {
		places = append(places, l.place(sdk.LVM_GETSUBITEMRECT, row, sdk.RECT{Left: sdk.LVIR_BOUNDS, Top: int32(column)}))
	}
	return places
}

// row reads a row of a table. One that is out of view is known by its first cell alone.
func (l *lister) row(i int, columns []sdk.RECT) *desktop.Node {
	whole := l.place(sdk.LVM_GETITEMRECT, i, sdk.RECT{Left: sdk.LVIR_BOUNDS})
	row := l.item(desktop.RoleRow, "", whole, i)
	for column, place := range columns {
		place.Top, place.Bottom = whole.Top, whole.Bottom
		if place.Left >= place.Right { // a hidden column
			continue
		}
		ticked := column == 0 && l.hasTicks()
		if ticked {
			place.Left = whole.Left
		}
		cell := l.item(desktop.RoleCell, l.cellText(i, column), place, i, column)
		if ticked {
			cell.State |= desktop.Checkable | flagIf(l.isTicked(i), desktop.Checked)
		}
		row.Children = append(row.Children, cell)
		if row.State.Has(desktop.Offscreen) {
			break
		}
	}
	return row
}

func (l *lister) cellText(row, column int) string {
	query := sdk.LVITEMW{ISubItem: int32(column), PszText: l.memory.textAt(), CchTextMax: textRoom}
	if l.ask(sdk.LVM_GETITEMTEXTW, row, query) == 0 {
		return ""
	}
	return l.memory.text()
}
