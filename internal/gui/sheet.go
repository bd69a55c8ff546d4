package gui

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
)

// maxSheetCells bounds what is read of a spreadsheet.
const maxSheetCells = 2_000_000

func (o *operation) sheetRows(ctx context.Context, sheet *scene.Element, span desktop.Span) ([][]desktop.Cell, error) {
	rows, err := o.spanOf(ctx, sheet, span)
	if err == nil && (len(rows.Cells) != span.End-span.First || len(rows.Cells[0]) != span.Columns) {
		err = action.Errorf(action.TargetNotFound, "%s has no such cell", sheet)
	}
	return rows.Cells, err
}

// findInSheet finds a cell by its address, whether it shows or not.
func (o *operation) findInSheet(ctx context.Context, target action.Target, wanted locate.Criteria) (*locate.Spot, error) {
	at, err := o.Locator.Find(ctx, action.Target{Type: "sheet", Window: target.Window}, locate.Criteria{})
	if err != nil {
		return nil, err
	}
	sheet := at.Element
	if cell, _ := o.Now.Find(target, nil); cell != nil && !cell.State.Has(desktop.Offscreen) {
		return locate.SpotOf(cell), o.Check(locate.SpotOf(cell), wanted.Checks)
	}
	place, _ := desktop.CellPlace(target.Cell) // the target has been validated
	cells, err := o.sheetRows(ctx, sheet, desktop.Span{First: place.Y, End: place.Y + 1, Columns: place.X + 1})
	if err != nil {
		return nil, err
	}
	o.far = &farRow{grid: sheet, target: target}
	at = o.far.spot()
	at.Element.Name, at.Element.Address = cells[0][place.X].Text, target.Cell
	return at, o.Check(at, wanted.Checks)
}

// scrollToAddress turns the wheel until a cell shows whole.
func (s *scroller) scrollToAddress(ctx context.Context, address string) (*locate.Spot, error) {
	place, _ := desktop.CellPlace(address) // it has been validated
	for range maxTurns {
		cell, _ := s.Now.Find(action.Target{Cell: address}, nil)
		items := s.items()
		if cell != nil && !cell.State.Has(desktop.Offscreen) {
			return locate.SpotOf(cell), nil
		} else if len(items) == 0 {
			break
		}
		row := items[len(items)/2].Children // frozen rows and columns are at the edges
		middle, _ := desktop.CellPlace(row[len(row)/2].Address)
		notches := image.Pt(0, (place.Y-middle.Y)/rowsPerNotch)
		if slices.ContainsFunc(items, func(item *scene.Element) bool {
			first, _ := desktop.CellPlace(item.Children[0].Address)
			return first.Y == place.Y
		}) {
			notches = image.Pt(cmp.Or((place.X-middle.X)/2, place.X-middle.X), 0)
		}
		moved, err := s.turn(ctx, image.Pt(notches.X, max(min(notches.Y, 5*MaxNotches), -5*MaxNotches)))
		if err != nil {
			return nil, err
		} else if !moved {
			break
		}
	}
	return nil, action.Errorf(action.TargetCovered, "%s stays out of view; scroll to it first", address)
}

// readSheet reads up to a spreadsheet's last used cell. The first row gives the headings.
func (s *scroller) readSheet(ctx context.Context, limit int) (g grid, err error) {
	last, err := s.lastCell(ctx)
	if err != nil {
		return g, err
	}
	g.count = last.Y
	width, end := last.X+1, min(last.Y, limit)+1
	if width*end > maxSheetCells {
		end, g.short = maxSheetCells/width, errors.New("it has too many cells; use the program's own export")
	}
	for chunk := max(2000/width, 1); len(g.cells) < end; {
		cells, err := s.sheetRows(ctx, s.holder, desktop.Span{First: len(g.cells), End: min(len(g.cells)+chunk, end), Columns: width})
		if err != nil {
			return g, err
		}
		g.cells = append(g.cells, cells...)
	}
	if last.Y == 1 && end == 2 && cmp.Or(textsOf(g.cells[1], nil)...) == "" { // lastCell has stepped off a sheet's only cell
		g.cells, g.count = g.cells[:1], g.count-1
	}
	g.headers, g.cells = textsOf(g.cells[0], nil), g.cells[1:]
	return g, nil
}
