package gui

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// rowsPerNotch is how far most programs scroll. The real figure is learned from the first turn.
	rowsPerNotch = 3
	// searchedRows bounds the grids in which a name is looked for.
	searchedRows = 20_000
)

// farRow is a target in a row that is out of view.
type farRow struct {
	grid   *scene.Element
	index  int
	cells  []string
	target action.Target
}

func rowsInView(e *scene.Element) (count int) {
	for _, row := range e.Children {
		if !row.State.Has(desktop.Offscreen) && !row.IsHeaderRow() {
			count++
		}
	}
	return count
}

// needsInput reports a grid that cannot be read without the wheel or keys, when this many rows are wanted.
func needsInput(e *scene.Element, wanted int) bool {
	return e.IsGrid() && e.Drawn || e.State.Has(desktop.Sheet) || mayLoadMore(e, wanted)
}

// mayLoadMore reports a grid that may fetch more rows as it is scrolled, when this many are wanted. Only scrolling tells.
func mayLoadMore(e *scene.Element, wanted int) bool {
	return e.Count > rowsInView(e) && e.Count <= wanted
}

// loadTime is how long a grid that is at its end gets to fetch more rows. A round number of them suggests that it will.
func loadTime(count int) time.Duration {
	if count%10 == 0 || count%25 == 0 || count%64 == 0 {
		return 700 * time.Millisecond
	}
	return 300 * time.Millisecond
}

// loadRows scrolls such a grid to its end until it has the wanted rows or grows no more, and returns it as it is then.
func (o *operation) loadRows(ctx context.Context, e *scene.Element, wanted int) (*scene.Element, error) {
	if e.Paged && e.Pane.Loading {
		return o.awaitLoaded(ctx, e)
	}
	if !mayLoadMore(e, wanted) {
		return e, nil
	}
	start, err := o.rowsOf(ctx, e, 0, 0)
	for count := e.Count; err == nil && count <= wanted; {
		if err := o.scrollToRow(ctx, e, count); err != nil {
			return nil, err
		}
		was := count
		err = poll.Until(ctx, loadTime(e.Count), func() error {
			rows, err := o.rowsOf(ctx, e, 0, 0)
			count = rows.Count
			if err != nil || count != was {
				return err
			}
			return poll.NotYet(action.NoChange, "no more rows came")
		})
	}
	if err != nil && action.CodeOf(err) != action.NoChange {
		return nil, err
	}
	err = cmp.Or(o.scrollToRow(ctx, e, start.Top), o.Reread(ctx))
	return cmp.Or(o.Now.Pane(e.Pane.Window.ID).Again(e), e), err
}

// awaitLoaded returns a table of a web page once all of the page has come.
func (o *operation) awaitLoaded(ctx context.Context, e *scene.Element) (loaded *scene.Element, err error) {
	err = poll.Until(ctx, o.Timeout.Or(pageLimit), func() error {
		if err := o.Reread(ctx); err != nil {
			return err
		}
		loaded = o.Now.Pane(e.Pane.Window.ID).Again(e)
		if loaded == nil || loaded.Pane.Loading {
			return poll.NotYet(action.Incomplete, "the page of %s is still loading; give a longer timeout, or stop it", e)
		}
		return nil
	})
	return loaded, err
}

// scrollToRow turns the wheel over a grid until the row is in the middle of it, or the grid goes no further.
func (o *operation) scrollToRow(ctx context.Context, e *scene.Element, index int) error {
	over := locate.SpotOf(e)
	if err := cmp.Or(locate.Unblocked(&o.Locator, over), o.raise(ctx, over.Window), o.Reread(ctx)); err != nil {
		return action.AsError(err)
	}
	shown, perNotch := rowsInView(e), float64(rowsPerNotch)
	rows, err := o.rowsOf(ctx, e, 0, 0)
	for turns := 0; err == nil && turns < maxTableRows/MaxNotches; turns++ {
		top := rows.Top
		// At most one notch goes beyond an end, where the wheel may pass to the form around the grid.
		notches := int(math.Ceil(float64(max(min(index-shown/2, rows.Count-shown+2), 0)-top) / perNotch))
		if notches == 0 || top < index && index < top+shown-2 {
			break
		}
		notches = max(min(notches, 5*MaxNotches), -5*MaxNotches)
		if err := o.OnTop(ctx, over); err != nil {
			return action.AsError(err)
		}
		if err := cmp.Or(o.wheel(ctx, over, image.Pt(0, notches)), o.AwaitStill(ctx, over.Window)); err != nil {
			return err
		}
		rows, err = o.rowsOf(ctx, e, 0, 0)
		if rows.Top == top {
			break
		}
		if rows.Top > 0 && rows.Top+shown < rows.Count {
			perNotch = max(float64(rows.Top-top)/float64(notches), 0.2)
		}
	}
	o.Invalidate()
	return err
}

func namesARow(target action.Target) bool {
	return target.Row != "" || slices.Contains([]string{"cell", "row", "option", "treeitem"}, target.Type)
}

// Find is Locator.Find for a write, which also reaches the rows of a grid that are out of view.
func (o *operation) Find(ctx context.Context, target action.Target, wanted locate.Criteria) (*locate.Spot, error) {
	if target.Cell != "" {
		return o.findInSheet(ctx, target, wanted)
	}
	searched := map[desktop.NodeID]int{}
	if !o.Writes || !namesARow(target) { // a dialog that has yet to come may be meant, so the rows are searched last
		return o.findInAnyRow(ctx, target, wanted, searched)
	}
	patience := o.Scope.TargetTimeout
	o.Scope.TargetTimeout = action.NoWait
	at, err := o.findInAnyRow(ctx, target, wanted, searched)
	o.Scope.TargetTimeout = patience
	if action.CodeOf(err) != action.TargetNotFound {
		clear(searched)
	}
	if err == nil {
		return at, nil
	}
	return o.findInAnyRow(ctx, target, wanted, searched)
}

// findInAnyRow leaves out the grids that had as many rows when they were searched, and adds to those.
func (o *operation) findInAnyRow(ctx context.Context, target action.Target, wanted locate.Criteria, searched map[desktop.NodeID]int,
) (*locate.Spot, error) {
	at, err := o.Locator.Find(ctx, target, wanted)
	if !o.Writes || o.Now == nil || target.Form() != action.ByText || target.Partial || target.Nth != nil {
		return at, err
	}
	var grids []*scene.Element
	switch {
	case err == nil && at.Element.State.Has(desktop.Offscreen) && at.Element.Parent.Grid() != nil:
		grids = []*scene.Element{at.Element.Parent.Grid()}
	case action.CodeOf(err) == action.TargetNotFound && (namesARow(target) || target.Type == "" && o.TargetTimeout() != action.NoWait):
		grids = slices.DeleteFunc(o.Now.Elements(), func(e *scene.Element) bool { return e.Count == searched[e.Node] })
	}
	for _, grid := range grids {
		searched[grid.Node] = grid.Count
	}
	far, miss := o.searchRows(ctx, grids, target)
	if drawn := drawnGridWith(o.Now, target); far == nil && drawn != nil && action.CodeOf(err) == action.TargetNotFound {
		far = &farRow{grid: drawn, cells: []string{target.Row}, target: target}
	}
	switch {
	case far == nil:
		return at, cmp.Or(miss, err)
	case at == nil:
		at = far.spot()
	}
	if err = o.Check(at, wanted.Checks); err == nil {
		o.far = far
	}
	return at, err
}

// searchRows finds the one row of these grids that has a target's name, or nil.
func (o *operation) searchRows(ctx context.Context, grids []*scene.Element, target action.Target) (far *farRow, err error) {
	names := []string{cmp.Or(target.Row, target.Text)}
	if target.Near != nil {
		names = append(names, target.Near.Text)
	}
	for _, e := range grids {
		if _, blocked := o.Now.Windows.Blocker(e.Pane.Window); blocked || e.Count <= rowsInView(e) || e.Count > searchedRows || names[0] == "" {
			continue
		}
		g, err := o.readGrid(ctx, e, searchedRows)
		if err != nil || g.short != nil {
			continue
		}
		found, err := g.rowWith(names, far)
		if err != nil {
			return nil, err
		}
		if found != far {
			far, found.grid, found.target = found, e, target
		}
	}
	return far, nil
}

// rowWith returns the one row that has all the names, or else the one that was found in another grid.
func (g grid) rowWith(names []string, far *farRow) (*farRow, error) {
	for index, row := range g.cells {
		cells := textsOf(row, nil)
		lacks := func(name string) bool {
			return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && scene.SameName(cell, name) })
		}
		if slices.ContainsFunc(names, lacks) {
			continue
		}
		if far != nil {
			return nil, action.Errorf(action.AmbiguousTarget, "the rows %d and %d both have %s; add near, with another text of the row",
				far.index+1, index+1, scene.Quote(names[0]))
		}
		far = &farRow{index: index, cells: cells}
	}
	return far, nil
}

// spot stands for the target until it is in view.
func (f *farRow) spot() *locate.Spot {
	return locate.SpotOf(&scene.Element{
		Role: desktop.RoleCell, Name: f.target.Text, Row: strings.Join(f.cells, " | "), Box: f.grid.Box, State: desktop.Offscreen,
		Pane: f.grid.Pane, Parent: f.grid,
	})
}

// bringIntoView scrolls to the row that Find has chosen, and returns the target there.
func (o *operation) bringIntoView(ctx context.Context, wanted locate.Criteria) (at *locate.Spot, err error) {
	far := o.far
	o.far = nil
	if far.target.Cell != "" {
		return o.scrollerOf(far.grid).scrollToAddress(ctx, far.target.Cell)
	}
	if far.grid.Drawn {
		return o.scrollerOf(far.grid).scrollToCell(ctx, far.target)
	}
	if err := o.scrollToRow(ctx, far.grid, far.index); err != nil {
		return nil, err
	}
	err = o.Await(ctx, o.SettleLimit, func() error {
		if err := o.Reread(ctx); err != nil {
			return err
		}
		if again := o.Now.Pane(far.grid.Pane.Window.ID).Again(far.grid); again != nil {
			if e, _ := o.Now.Within(again).Find(far.target, wanted.Prefer); e != nil {
				at = locate.SpotOf(e)
				return nil
			}
		}
		return poll.NotYet(action.TargetCovered, "%s stays out of view; scroll to it first", far.target)
	})
	return at, err
}
