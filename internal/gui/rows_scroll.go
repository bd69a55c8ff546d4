package gui

import (
	"cmp"
	"context"
	"image"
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
	// loadTime is how long a grid that is at its end gets to fetch more rows.
	loadTime = 700 * time.Millisecond
	// fewestFetched is the least that a grid which fetches its rows in parts is taken to begin with.
	fewestFetched = 50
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
		if !row.State.Has(desktop.Offscreen) && (len(row.Children) == 0 || !row.Children[0].Is(desktop.RoleHeader)) {
			count++
		}
	}
	return count
}

// mayLoadMore reports a grid whose round number of rows suggests that it fetches more as it is scrolled.
func mayLoadMore(e *scene.Element) bool {
	return e.Count >= fewestFetched && e.Count > rowsInView(e) && (e.Count%10 == 0 || e.Count%25 == 0 || e.Count%64 == 0)
}

// loadAllRows scrolls such a grid to its end until it grows no more, and returns it as it is then.
func (o *operation) loadAllRows(ctx context.Context, e *scene.Element) (*scene.Element, error) {
	if !mayLoadMore(e) {
		return e, nil
	}
	for count := e.Count; count <= maxTableRows; {
		if err := o.scrollToRow(ctx, e, count); err != nil {
			return nil, err
		}
		was := count
		err := poll.Until(ctx, loadTime, func() error {
			rows, err := o.rowsOf(ctx, e, 0, 0)
			count = rows.Count
			if err != nil || count != was {
				return err
			}
			return poll.NotYet(action.NoChange, "no more rows came")
		})
		if action.CodeOf(err) == action.NoChange {
			break
		} else if err != nil {
			return nil, err
		}
	}
	err := o.Reread(ctx)
	return cmp.Or(o.Now.Pane(e.Pane.Window.ID).Again(e), e), err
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
		notches := int(float64(min(index-shown/2, rows.Count)-top) / perNotch)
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
	if o.Writes && namesARow(target) { // no dialog that may yet come is meant, so the rows are searched at once
		patience := o.Scope.TargetTimeout
		o.Scope.TargetTimeout = action.NoWait
		at, err := o.findInAnyRow(ctx, target, wanted)
		o.Scope.TargetTimeout = patience
		if err == nil {
			return at, nil
		}
	}
	return o.findInAnyRow(ctx, target, wanted)
}

func (o *operation) findInAnyRow(ctx context.Context, target action.Target, wanted locate.Criteria) (*locate.Spot, error) {
	at, err := o.Locator.Find(ctx, target, wanted)
	if !o.Writes || o.Now == nil || target.Form() != action.ByText || target.Partial || target.Nth != nil {
		return at, err
	}
	var grids []*scene.Element
	switch {
	case err == nil && at.Element.State.Has(desktop.Offscreen) && at.Element.Parent.Grid() != nil:
		grids = []*scene.Element{at.Element.Parent.Grid()}
	case action.CodeOf(err) == action.TargetNotFound && (namesARow(target) || target.Type == "" && o.TargetTimeout() != action.NoWait):
		grids = o.Now.Elements()
	}
	far, miss := o.searchRows(ctx, grids, target)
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
			far = &farRow{e, index, cells, target}
		}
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
