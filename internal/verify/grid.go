package verify

import (
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// gridProof is what is known of the rows of a long grid, in view or not, the last first.
type gridProof struct {
	old   []string // all that it had in the baseline, or nil if they were not read
	now   []string // some that it has now
	added []string // those that it is known to have gained at its end
}

// ExpectsValue reports an expectation that a cell with an entered value would meet.
func ExpectsValue(expect action.Expect, s *scene.Text, memory Memory) bool {
	entered := memory.Entered.With(inputsOf(s)...)
	return slices.ContainsFunc(newCounters(expect, entered), func(c *counter) bool {
		return c.pattern == nil && entered.onlyValues(c.text) || c.pattern != nil && slices.ContainsFunc(entered, c.pattern.MatchString)
	})
}

func (e *Expectation) grid(node desktop.NodeID) *gridProof {
	if e.grids[node] == nil {
		e.grids[node] = &gridProof{}
	}
	return e.grids[node]
}

// SetOldRows gives all rows that a grid had in the baseline. After a write that commits, a match that the grid already
// had does not become new by being scrolled to.
func (e *Expectation) SetOldRows(node desktop.NodeID, rows [][]string, commits bool) {
	g := e.grid(node)
	g.old = joinCells(rows)
	for _, c := range e.counters {
		if found, _ := c.find(g.old, nil); commits && found != nil {
			c.recounted = append(c.recounted, node)
		}
	}
}

// Recounts reports a grid whose rows in view prove nothing, so that all its rows must be read again.
func (e *Expectation) Recounts(node desktop.NodeID) bool {
	return slices.ContainsFunc(e.counters, func(c *counter) bool { return slices.Contains(c.recounted, node) })
}

// SetRows gives some rows that a grid has now, and those of them that it is known to have gained.
func (e *Expectation) SetRows(node desktop.NodeID, rows, added [][]string) {
	g := e.grid(node)
	g.now, g.added = joinCells(rows), joinCells(added)
}

func joinCells(rows [][]string) (lines []string) {
	for _, cells := range rows {
		lines = append(lines, strings.Join(cells, cellBreak))
	}
	return lines
}

// findInGrids returns the matches of a grid that has more of them than it had.
func (e *Expectation) findInGrids(c *counter) []match {
	for _, g := range e.grids {
		if added := c.findListed(g.added); len(added) > 0 {
			return added
		}
		old, _ := c.find(g.old, nil)
		if now := c.findListed(g.now); g.old != nil && len(now) > len(old) {
			return now
		}
	}
	return nil
}
