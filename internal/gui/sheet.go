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
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// maxSheetCells bounds what is read of a spreadsheet.
const maxSheetCells = 2_000_000

func (o *operation) sheetRows(ctx context.Context, sheet *scene.Element, span desktop.Span) ([][]desktop.Cell, error) {
	ctx, cancel := context.WithTimeout(ctx, locate.CallLimit)
	defer cancel()
	rows, err := o.Desk.Rows(ctx, sheet.Pane.Window, sheet.Node, span)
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
	g.headers, g.cells = textsOf(g.cells[0], nil), g.cells[1:]
	return g, nil
}

// lastCell asks the program by Ctrl+End, since nothing else tells how far a sheet is used, and goes back.
func (s *scroller) lastCell(ctx context.Context) (last image.Point, err error) {
	w := s.holder.Pane.Window
	if err := cmp.Or(locate.Unblocked(&s.Locator, locate.SpotOf(s.holder)), s.raise(ctx, w), s.Reread(ctx)); err != nil {
		return last, action.AsError(err)
	}
	pane := s.Now.Pane(w.ID)
	sheet := pane.Again(s.holder)
	if sheet == nil || !sheet.State.Has(desktop.Focused) || pane.Focus().Grid() != sheet {
		return last, action.Errorf(action.Incomplete, "no cell of %s has the focus, so its end cannot be found; finish any editing, and click a cell", s.holder)
	}
	start := cmp.Or(pane.Focus().Address, "A1")
	for _, key := range []desktop.Key{desktop.Home, desktop.End} {
		if err := s.pressKeys(ctx, w, desktop.Chord{desktop.Ctrl, key}); err != nil {
			return last, err
		}
		was := last
		err = poll.Until(ctx, s.SettleLimit(), func() error {
			if err := cmp.Or(s.AwaitStill(ctx, w), s.Reread(ctx), s.Hung()); err != nil {
				return err
			}
			var known bool
			if cell := focusedCell(s.Now.Pane(w.ID)); cell != nil {
				last, known = desktop.CellPlace(cell.Address)
			}
			if !known {
				return poll.NotYet(action.Incomplete, "the last cell of %s does not show", s.holder)
			}
			if key == desktop.End && last == was {
				return poll.NotYet(action.NoChange, "nothing has changed")
			}
			return nil
		})
		if err != nil && action.CodeOf(err) != action.NoChange {
			return last, err
		}
	}
	return last, s.goTo(ctx, start)
}

func (s *scroller) goTo(ctx context.Context, address string) error {
	if err := s.pressKeys(ctx, s.holder.Pane.Window, desktop.Chord{desktop.Ctrl, desktop.Home}); err != nil || address == "A1" {
		return err
	}
	if err := cmp.Or(s.AwaitStill(ctx, s.holder.Pane.Window), s.Reread(ctx)); err != nil {
		return err
	}
	at, err := s.scrollToAddress(ctx, address)
	if err != nil {
		return err
	}
	return s.click(ctx, at, leftClick)
}
