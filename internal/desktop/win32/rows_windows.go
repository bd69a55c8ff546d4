package win32

import (
	"cmp"
	"context"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// A list view with check boxes shows each as the first or the second picture of an item's state.
const (
	getExtendedStyle = 0x1037 // LVM_GETEXTENDEDLISTVIEWSTYLE
	withCheckBoxes   = 0x4    // LVS_EX_CHECKBOXES
	statePicture     = 0xF000 // LVIS_STATEIMAGEMASK
	checkedPicture   = 0x2000
)

// Rows implements desktop.Controls, for the standard list box and list view, and Swing's.
func (d *Desktop) Rows(ctx context.Context, w desktop.Window, id desktop.NodeID, span desktop.Span) (desktop.Rows, error) {
	first, end := span.First, span.End
	h, a, err := target(w, id)
	if err != nil {
		return desktop.Rows{}, err
	}
	if a.source == fromJava {
		bridge, err := bridgeTo(h)
		if err != nil {
			return desktop.Rows{}, err
		}
		return bridge.Rows(ctx, h, a.path, first, end)
	}
	return onThread(ctx, func(ctx context.Context) (rows desktop.Rows, err error) {
		r := &treeReader{messenger: messenger{ctx: ctx}}
		l := r.lister(sdk.HWND(a.handle))
		defer l.close()
		switch kind := r.control(l.h); {
		case kind == listViewControl:
			rows = l.listViewRows(first, end)
		case kind == listBoxControl && l.hasStrings():
			rows = desktop.Rows{Count: l.number(l.h, sdk.LB_GETCOUNT, 0), Top: l.number(l.h, sdk.LB_GETTOPINDEX, 0)}
			for i := first; i < min(end, rows.Count) && l.err == nil; i++ {
				rows.Cells = append(rows.Cells, []desktop.Cell{{Text: l.itemText(i)}})
			}
		default:
			return rows, cmp.Or(l.err, desktop.ErrUnsupported)
		}
		return rows, cmp.Or(l.err, l.memory.err)
	})
}

func (l *lister) listViewRows(first, end int) desktop.Rows {
	rows := desktop.Rows{Count: l.number(l.h, sdk.LVM_GETITEMCOUNT, 0), Top: l.number(l.h, sdk.LVM_GETTOPINDEX, 0)}
	columns, header := 1, sdk.HWND(l.send(l.h, sdk.LVM_GETHEADER, 0, 0))
	if l.style&sdk.LVS_TYPEMASK == sdk.LVS_REPORT {
		columns = max(min(l.number(header, sdk.HDM_GETITEMCOUNT, 0), longList), 1)
		if first == 0 {
			rows.Headers = l.headerTexts(header, columns)
		}
	}
	ticks := l.send(l.h, getExtendedStyle, 0, 0)&withCheckBoxes != 0
	for i := first; i < min(end, rows.Count) && l.err == nil; i++ {
		cells := make([]desktop.Cell, columns)
		for column := range cells {
			cells[column].Text = l.cellText(i, column)
		}
		cells[0].Checkable = ticks
		cells[0].Checked = ticks && l.isTicked(i)
		rows.Cells = append(rows.Cells, cells)
	}
	return rows
}

func (l *lister) isTicked(row int) bool {
	return l.send(l.h, sdk.LVM_GETITEMSTATE, uintptr(row), statePicture) == checkedPicture
}

func (l *lister) headerTexts(header sdk.HWND, count int) (texts []string) {
	titles := l.lister(header)
	defer titles.close()
	for i := range count {
		titles.ask(sdk.HDM_GETITEMW, i, sdk.HDITEMW{Mask: sdk.HDI_TEXT, PszText: titles.memory.textAt(), CchTextMax: textRoom})
		texts = append(texts, titles.memory.text())
	}
	return texts
}
