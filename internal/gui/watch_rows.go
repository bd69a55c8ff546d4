package gui

import (
	"context"
	"slices"
	"time"

	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// A long grid gives only the rows in view, and a new one may land elsewhere. So a grid that has grown is searched, some
// rows at each look. The search begins at the end, where most programs add.
const (
	firstRows = 4
	mostRows  = 64
	// noteLimit is how long the rows of a window's grids are read before a write.
	noteLimit = 20 * time.Second
)

// gridRows is the end of a long grid, or all of it.
type gridRows struct {
	count int        // its rows at the time
	rows  [][]string // the last first
}

func (g *gridRows) whole() bool { return len(g.rows) == g.count }

// appendedTo returns the rows after the last of an earlier reading, or nil unless that one has kept its place.
func (g *gridRows) appendedTo(old *gridRows) [][]string {
	added := g.count - old.count
	if added > 0 && len(g.rows) > added && slices.Equal(g.rows[added], old.rows[0]) && !slices.Equal(g.rows[0], old.rows[0]) {
		return g.rows[:added]
	}
	return nil
}

// noteGrids reads how each long grid ends before a write. If a cell could meet the write's expectation it reads all rows,
// since only they tell a new cell from an old one.
func (o *operation) noteGrids(ctx context.Context, purpose commit.Purpose) {
	ctx, cancel := context.WithTimeout(ctx, noteLimit)
	defer cancel()
	earlier := o.state.grids
	o.state.grids, o.state.commits = map[desktop.NodeID]*gridRows{}, purpose >= commit.Accepts || o.Scope.Script.Saves
	if o.Expect == nil && !purpose.MayCommit() {
		return
	}
	expectsValue := o.Expect != nil && verify.ExpectsValue(*o.Expect, o.Now.Text(), o.state.memory)
	for _, grid := range o.Now.Elements() {
		if !mayHideNewRow(grid) {
			continue
		}
		read := &gridRows{count: grid.Count}
		if !o.readMoreRows(ctx, grid, read) {
			continue
		}
		o.state.grids[grid.Node] = read
		if !expectsValue || grid.Count > searchedRows {
			continue
		}
		if old := earlier[grid.Node]; old != nil && old.whole() && read.appendedTo(old) != nil {
			read.rows = slices.Concat(read.appendedTo(old), old.rows)
		}
		for o.readMoreRows(ctx, grid, read) {
		}
	}
}

// mayHideNewRow reports a grid that is longer than its view, or so nearly full that a row or two more would make it so.
func mayHideNewRow(grid *scene.Element) bool {
	if grid.Count == 0 || grid.Count > rowsInView(grid) {
		return grid.Count > 0
	}
	last := grid.Children[len(grid.Children)-1].Box
	return grid.Box.Max.Y-last.Max.Y < 3*last.Dy()
}

// readMoreRows reads the rows before those that have been read, and reports whether there were any.
func (o *operation) readMoreRows(ctx context.Context, grid *scene.Element, read *gridRows) bool {
	end := read.count - len(read.rows)
	if end == 0 {
		return false
	}
	first := max(end-min(firstRows+len(read.rows), mostRows), 0)
	rows, err := o.rowsOf(ctx, grid, first, end)
	if err != nil || len(rows.Cells) != end-first { // then only the rows in view can be the proof
		return false
	}
	for _, cells := range slices.Backward(rows.Cells) {
		read.rows = append(read.rows, textsOf(cells, nil))
	}
	return true
}

// knowOldRows tells the expectation of the grids that were read whole, and are in the baseline as they were then.
func (w *Watch) knowOldRows() {
	w.oldGrids, w.grids = map[desktop.NodeID]*gridRows{}, map[desktop.NodeID]*gridRows{}
	for _, pane := range w.baseline.Panes {
		for node, count := range pane.Counts {
			old := w.o.state.grids[node]
			if old == nil || old.count != count {
				continue
			}
			w.oldGrids[node] = old
			if old.whole() {
				w.expected.SetOldRows(node, old.rows, w.o.state.commits)
			}
		}
	}
}

// readGrids gives the expectation more rows of the grids that may hold its proof, and reports whether there were any.
func (w *Watch) readGrids(ctx context.Context) (more bool) {
	for _, grid := range w.o.Now.Elements() {
		old := w.oldGrids[grid.Node]
		if old == nil || grid.Count <= old.count && !w.expected.Recounts(grid.Node) {
			continue
		}
		read := w.grids[grid.Node]
		if read == nil || read.count != grid.Count || read.whole() { // a cell may be filled in later than its row is added
			read = &gridRows{count: grid.Count}
			w.grids[grid.Node] = read
		}
		if !old.whole() && len(read.rows) > grid.Count-old.count {
			read.rows = nil // the rows before the new ones could prove nothing
		}
		more = w.o.readMoreRows(ctx, grid, read) || more
		w.expected.SetRows(grid.Node, read.rows, read.appendedTo(old))
	}
	return more
}
