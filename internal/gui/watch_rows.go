package gui

import (
	"context"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// A long grid gives only the rows in view, and a new one may land elsewhere. So a grid that has grown is searched, some
// rows at each look. The search begins at the end, where most programs add.
const (
	firstRows = 4
	mostRows  = 64
)

// gridWatch is what has been read of one grid.
type gridWatch struct {
	count int        // its rows at the time
	rows  [][]string // some of them, the last first
}

// readLastRows notes how each long grid ends before a write.
func (w *Watch) readLastRows(ctx context.Context) {
	w.lastRows = map[desktop.NodeID][]string{}
	if w.pixels.before == nil {
		return
	}
	for _, pane := range w.pixels.before.Panes {
		for _, grid := range pane.Elements {
			if grid.Count == 0 {
				continue
			}
			rows, err := w.o.rowsOf(ctx, grid, grid.Count-1, grid.Count)
			if err == nil && len(rows.Cells) == 1 {
				w.lastRows[grid.Node] = textsOf(rows.Cells[0], nil)
			}
		}
	}
}

// appended returns the rows after the one that was last, or nil unless that one has kept its place.
func (g *gridWatch) appended(had int, wasLast []string) [][]string {
	added := g.count - had
	if len(g.rows) > added && slices.Equal(g.rows[added], wasLast) && !slices.Equal(g.rows[0], wasLast) {
		return g.rows[:added]
	}
	return nil
}

// readGrownGrids gives the expectation more rows of the grids that have grown, and reports whether there were any.
func (w *Watch) readGrownGrids(ctx context.Context) (more bool) {
	if w.baseline == nil {
		return false
	}
	var added, unsure [][]string
	grids := map[desktop.NodeID]*gridWatch{}
	for _, before := range w.baseline.Panes {
		pane := w.o.Now.Pane(before.Window.ID)
		if pane == nil {
			continue
		}
		for _, grid := range pane.Elements {
			had := before.Counts[grid.Node]
			if had == 0 || grid.Count <= had {
				continue
			}
			read := w.grids[grid.Node]
			if read == nil || read.count != grid.Count {
				read = &gridWatch{count: grid.Count}
			}
			more = w.readMoreRows(ctx, grid, read) || more
			grids[grid.Node] = read
			if rows := read.appended(had, w.lastRows[grid.Node]); rows != nil {
				added = append(added, rows...)
			} else {
				unsure = append(unsure, read.rows...)
			}
		}
	}
	w.grids = grids
	w.expected.SetGrownRows(added, unsure)
	return more
}

func (w *Watch) readMoreRows(ctx context.Context, grid *scene.Element, read *gridWatch) bool {
	end := read.count - len(read.rows)
	if end == 0 {
		return false
	}
	first := max(end-min(firstRows+len(read.rows), mostRows), 0)
	rows, err := w.o.rowsOf(ctx, grid, first, end)
	if err != nil || len(rows.Cells) == 0 { // then only the rows in view can be the proof
		return false
	}
	for _, cells := range slices.Backward(rows.Cells) {
		read.rows = append(read.rows, textsOf(cells, nil))
	}
	return true
}
