package gui

import (
	"context"
	"errors"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/stitch"
)

var errColumnsOutOfView = errors.New("it has columns out of view; make its window wider, or use the program's own export")

// readDrawn reads a grid from its pixels, from the top and a few rows at a turn.
func (s *scroller) readDrawn(ctx context.Context, limit int) (g grid, err error) {
	g.headers, g.count, g.drawn = gridInScene(s.holder, 0).headers, -1, true
	if err := s.toTop(ctx); err != nil {
		return g, err
	}
	rows, err := s.scan(ctx, func(items []*scene.Element, first int) bool {
		g.addView(items, first)
		return len(g.cells) > limit
	})
	if err != nil {
		return g, err
	}
	if len(g.cells) > limit {
		g.cells = g.cells[:limit]
		return g, nil
	}
	g.short, err = s.shortfall(ctx, rows)
	if g.short == nil {
		g.count = len(g.cells)
	}
	return g, err
}

// addView takes the rows in view. The first and the last of a view may be cut, so another view's reading of them is kept.
func (g *grid) addView(items []*scene.Element, first int) {
	known := len(g.cells) - 1
	for i, item := range items {
		cells := cellsOf(item)
		switch row := first + i; {
		case row >= known:
			g.cells = append(g.cells[:row], cells)
		case i > 0 && i < len(items)-1:
			for column := range min(len(cells), len(g.cells[row])) {
				old := &g.cells[row][column]
				old.Unsure = old.Unsure || old.Text != cells[column].Text || old.Checked != cells[column].Checked
			}
		}
	}
}

// shortfall says why a grid that scrolls no further may have more than was read.
func (s *scroller) shortfall(ctx context.Context, rows *stitch.Rows) (why, err error) {
	pane := s.Now.Pane(s.holder.Pane.Window.ID)
	area := pane.AreaAround(s.holder)
	switch {
	case rows.Err() != nil:
		return rows.Err(), nil
	case rows.Top() == 0 && (area.State.Has(desktop.Tall) && !s.moved || !pane.HasRoomBelow(s.holder)):
		return errors.New("the wheel does not move it, and it may have more rows; make its window taller, or use the program's own export"), nil
	}
	wide, err := s.turn(ctx, image.Pt(1, 0))
	if wide && err == nil {
		_, err = s.turn(ctx, image.Pt(-1, 0))
	}
	if wide || area.State.Has(desktop.Wide) {
		return errColumnsOutOfView, err
	}
	return nil, err
}

// drawnGridWith returns the one drawn grid that has a cell target's heading, or nil.
func drawnGridWith(s *scene.Scene, target action.Target) *scene.Element {
	grids := slices.DeleteFunc(s.Elements(), func(e *scene.Element) bool {
		_, blocked := s.Windows.Blocker(e.Pane.Window)
		return !e.Drawn || !e.IsGrid() || blocked || !slices.ContainsFunc(gridInScene(e, 0).headers, func(heading string) bool {
			return scene.SameName(heading, target.Column)
		})
	})
	if target.Row == "" || len(grids) != 1 {
		return nil
	}
	return grids[0]
}

// scrollToCell reads a drawn grid to be sure that one row has the target's name, and scrolls back to that.
func (s *scroller) scrollToCell(ctx context.Context, target action.Target) (*locate.Spot, error) {
	g, err := s.readDrawn(ctx, searchedRows)
	if err != nil {
		return nil, err
	}
	far, err := g.rowWith([]string{target.Row}, nil)
	switch {
	case err != nil:
		return nil, err
	case g.short != nil && !errors.Is(g.short, errColumnsOutOfView):
		return nil, g.incomplete(s.holder)
	case far == nil:
		return nil, action.Errorf(action.TargetNotFound, "no row has %s", scene.Quote(target.Row))
	}
	for notches := 1; ; {
		items := s.items()
		cell, _ := s.Now.Find(target, nil)
		if cell != nil && (notches == 0 || cell.Parent != items[0]) { // the first row may be cut
			return locate.SpotOf(cell), nil
		}
		if notches == 0 {
			return nil, action.Errorf(action.TargetCovered, "%s stays out of view; scroll to it first", target)
		}
		if notches, err = s.step(ctx, -1); err != nil {
			return nil, err
		}
	}
}
