package win32

import (
	"cmp"
	"context"
	"errors"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Rows implements desktop.Controls.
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
	var rows desktop.Rows
	err = errNoPattern
	if a.source == fromWindow {
		h = sdk.HWND(a.handle)
		rows, err = standardRows(ctx, h, first, end)
	}
	if errors.Is(err, errNoPattern) && (a.source == fromUIA || a.source == fromWindow && !isWindowsForms(h.Class())) {
		rows, err = d.automationRows(ctx, h, a, span)
	}
	if errors.Is(err, errNoPattern) && (a.source == fromMSAA || a.source == fromWindow) {
		return accessibleRows(ctx, a, span)
	}
	return rows, err
}

func (d *Desktop) automationRows(ctx context.Context, h sdk.HWND, a address, span desktop.Span) (desktop.Rows, error) {
	if _, err := d.automation(); err != nil {
		return desktop.Rows{}, errNoPattern
	}
	return automate(ctx, d, h, func(window *automationElement) (desktop.Rows, error) {
		grid, err := window.find(a)
		if err != nil {
			return desktop.Rows{}, err
		}
		// The reading ends early enough for the grid to be scrolled back.
		reading, cancel := share(window.session.ctx, 0.9)
		defer cancel()
		return readRows(reading, grid, span, h.Root().Bounds())
	})
}

// standardRows reads a standard list box or list view.
func standardRows(ctx context.Context, h sdk.HWND, first, end int) (desktop.Rows, error) {
	return onThread(ctx, func(ctx context.Context) (rows desktop.Rows, err error) {
		r := &treeReader{messenger: messenger{ctx: ctx}}
		l := r.lister(h)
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
			return rows, cmp.Or(l.err, errNoPattern)
		}
		return rows, cmp.Or(l.err, l.memory.err)
	})
}

func (l *lister) listViewRows(first, end int) desktop.Rows {
	rows := desktop.Rows{Count: l.number(l.h, sdk.LVM_GETITEMCOUNT, 0)}
	if first == 0 {
		rows.Top = l.topItem()
	}
	columns, header := 1, sdk.HWND(l.send(l.h, sdk.LVM_GETHEADER, 0, 0))
	if l.isReport() {
		columns = max(min(l.number(header, sdk.HDM_GETITEMCOUNT, 0), longList), 1)
		if first == 0 {
			rows.Headers = l.headerTexts(header, columns)
		}
	}
	ticks := l.hasTicks()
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

func (l *lister) headerTexts(header sdk.HWND, count int) (texts []string) {
	titles := l.lister(header)
	defer titles.close()
	for i := range count {
		texts = append(texts, titles.heading(i))
	}
	return texts
}
