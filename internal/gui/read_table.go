package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/disk"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/sheet"
)

type readTableArgs struct {
	Target *action.Target `json:"target,omitempty"`
	Path   string         `json:"path,omitempty" jsonschema:".csv or .xlsx"`
	Next   *action.Target `json:"next,omitempty"`
	Limit  int            `json:"limit,omitempty"`
}

// pageLimit is how long the next page may take to come.
const pageLimit = 10 * time.Second

var pageNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)page \d+|第\s*\d+\s*[页/]|\d+ of \d+`) })

var toReadRows = locate.Criteria{Prefer: (*scene.Element).IsGrid, Checks: []locate.Check{locate.Answering}}

// tableReading is one read_table action.
type tableReading struct {
	*operation
	readTableArgs
	element *scene.Element
	pager   *scene.Element // as it was approved
}

func (c *Controller) readTableTool() action.Tool {
	return define(c, "read_table", action.Read, action.Traits{Essential: true, MayWrite: true},
		"Read all rows of a grid or list. next is its pager. With that or a path it is a write.",
		func(ctx context.Context, o *operation, args readTableArgs) (*action.Step, error) {
			r := &tableReading{operation: o, readTableArgs: args}
			r.Target = cmp.Or(r.Target, &action.Target{Type: string(desktop.RoleTable)})
			if r.Limit < 0 || r.Limit > maxTableRows {
				return nil, action.Errorf(action.BadArguments, "limit is 1 to %d rows", maxTableRows)
			}
			if r.Path != "" && !slices.Contains([]string{".csv", ".xlsx"}, strings.ToLower(filepath.Ext(r.Path))) {
				return nil, action.Errorf(action.BadArguments, "path is a .csv or .xlsx file")
			}
			o.Writes = r.Next != nil
			if err := r.findGrid(ctx); err != nil {
				return nil, err
			}
			step := o.readingOf(locate.SpotOf(r.element), r.perform)
			step.Intent.Input = needsInput(r.element, cmp.Or(r.Limit, maxTableRows))
			return step, errors.Join(r.planPager(ctx, &step.Intent), r.planFile(&step.Intent))
		})
}

func (r *tableReading) findGrid(ctx context.Context) error {
	at, err := r.Locator.Find(ctx, *r.Target, toReadRows)
	if err != nil {
		return err
	}
	r.element = at.Element.Grid()
	if r.element == nil {
		return action.Errorf(action.BadArguments, "%s is no table or list, and is in none; use read_text", r.DescribeSpot(at))
	}
	return nil
}

// planPager makes the intent that of a click on the pager, so that the gate judges it as one.
func (r *tableReading) planPager(ctx context.Context, intent *action.Intent) error {
	if r.Next == nil {
		return nil
	}
	at, err := r.Locator.Find(ctx, *r.Next, toPoint)
	if err != nil {
		return err
	}
	if at.Element == nil || at.Target != nil {
		return action.Errorf(action.BadArguments, "next names a button or a link, by its text")
	}
	r.pager, intent.Effect, intent.Button = at.Element, action.Write, string(desktop.Left)
	r.aimAt(intent, "read every page of the table, each time with a click on", at)
	return nil
}

func (r *tableReading) planFile(intent *action.Intent) (err error) {
	if r.Path == "" {
		return nil
	}
	r.Path, err = disk.Resolve(r.Scope.Abs(r.Path))
	intent.Effect, intent.Writes = action.Write, []string{r.Path}
	intent.Summary = fmt.Sprintf("%s, and save the rows as %s", intent.Summary, r.Path)
	return err
}

func (r *tableReading) perform(ctx context.Context, result *action.Result) error {
	limit := cmp.Or(r.Limit, maxTableRows)
	var err error
	if r.element, err = r.loadRows(ctx, r.element, limit); err != nil {
		return err
	}
	g, err := r.readGrid(ctx, r.element, limit)
	if err == nil && r.pager != nil {
		err = r.readPages(ctx, &g, limit)
	}
	if err != nil {
		return err
	}
	if r.Limit == 0 && g.short == nil && len(g.cells) != g.count {
		g.short = fmt.Errorf("the limit is %d rows; filter the table in its program", maxTableRows)
	}
	t := g.table()
	whole := t.text()
	result.Text, result.Data, result.Via = scene.Shorten(whole, maxRead), action.Encode(t), r.element.Via()
	result.Truncated, result.Detail = result.Text != whole, fmt.Sprintf("%d rows were read", len(t.Rows))
	if g.drawn {
		result.Detail = t.fromPixels()
	}
	if err := g.incomplete(r.element); err != nil {
		return err
	}
	if r.Path != "" || r.pager != nil {
		result.Outcome = action.Confirmed
	}
	return r.save(t, result)
}

func (r *tableReading) save(t Table, result *action.Result) error {
	if r.Path == "" {
		return nil
	}
	data, err := sheet.Encode(r.Path, t.lines())
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(r.Path), 0o755), disk.WriteFile(r.Path, data, 0o644))
	}
	result.Path, result.Sent = r.Path, r.sent.note(err) == nil
	return err
}

// readPages turns the pages until the pager is disabled or gone.
func (r *tableReading) readPages(ctx context.Context, all *grid, limit int) error {
	for page := *all; all.short == nil; {
		next, more, err := r.nextPager(ctx)
		switch {
		case err != nil || !more:
			return err
		case len(all.cells) >= limit:
			all.count = -1
			return nil
		}
		before := r.Now.Text()
		if next, err = r.ready(ctx, next, toPress); err == nil {
			err = r.click(ctx, next, leftClick)
		}
		if err != nil {
			return err
		}
		if page, err = r.awaitPage(ctx, page, before); action.CodeOf(err) == action.NoChange {
			all.count, all.short = -1, err
			return nil
		} else if err != nil {
			return err
		}
		all.count, all.short = len(all.cells)+len(page.cells), page.short
		all.cells = append(all.cells, page.cells[:min(len(page.cells), limit-len(all.cells))]...)
	}
	all.count = -1
	return nil
}

// nextPager returns the pager if it can be pressed. One that is disabled or gone may only be waiting for the page.
func (r *tableReading) nextPager(ctx context.Context) (at *locate.Spot, more bool, err error) {
	err = poll.Until(ctx, r.SettleLimit(), func() error {
		if err := cmp.Or(r.Reread(ctx), r.Hung()); err != nil {
			return err
		}
		e, err := r.Now.Find(*r.Next, nil)
		if miss, _ := errors.AsType[*scene.Miss](err); miss != nil && miss.Code == action.AmbiguousTarget {
			return r.Observer.Explain(ctx, r.Now, miss)
		}
		if e == nil && r.Now.Partial() != "" {
			return poll.NotYet(action.Incomplete, "%s", r.Now.Partial())
		}
		if e == nil || e.Role != r.pager.Role || e.State.Has(desktop.Disabled) {
			return poll.NotYet(action.TargetDisabled, "%s is disabled; something else must be done first", r.pager)
		}
		at = locate.SpotOf(e)
		return nil
	})
	if action.CodeOf(err) == action.TargetDisabled {
		return nil, false, nil
	}
	return at, true, err
}

// awaitPage waits for other rows, and for them to stay. Where two pages have the same rows, only time can tell, and
// something else in the window must have changed, such as the page's number.
func (r *tableReading) awaitPage(ctx context.Context, last grid, before *scene.Text) (page grid, err error) {
	var seen grid
	err = poll.Until(ctx, r.Timeout.Or(pageLimit), func() error {
		if err := r.Reread(ctx); err != nil {
			return err
		}
		page = grid{}
		if e, _ := r.Now.Find(*r.Target, (*scene.Element).IsGrid); e.Grid() != nil {
			page, _ = r.readGrid(ctx, e.Grid(), maxTableRows) // a page that is being replaced may go meanwhile
		}
		steady := reflect.DeepEqual(page.cells, seen.cells)
		seen = page
		if steady && !slices.ContainsFunc(r.Now.Panes, isLoading) && !page.isPlaceholder(last) && !reflect.DeepEqual(page.cells, last.cells) {
			return nil
		}
		return poll.NotYet(action.NoChange, "%s brought no other page, and is not disabled; if the program is slow, give a timeout", r.pager)
	})
	if action.CodeOf(err) == action.NoChange && !page.isPlaceholder(last) && numberChanged(before, r.Now.Text()) {
		return page, nil
	}
	return page, err
}

func isLoading(pane *scene.Pane) bool { return pane.Loading }

// isPlaceholder reports a page with no rows yet, or with one that only says so.
func (g grid) isPlaceholder(last grid) bool {
	if len(g.cells) != 1 {
		return len(g.cells) == 0
	}
	return len(slices.Compact(slices.DeleteFunc(textsOf(g.cells[0], nil), func(text string) bool { return text == "" }))) <= 1 &&
		len(last.cells) > 0 && len(last.cells[0]) > 1
}

// numberChanged reports whether a text that counts pages has changed.
func numberChanged(before, now *scene.Text) bool {
	numbers := func(t *scene.Text) (found []string) {
		for _, pane := range t.Panes {
			for _, phrase := range slices.Concat(pane.Lines...) {
				found = append(found, pageNumber().FindAllString(phrase.Text, -1)...)
			}
		}
		return found
	}
	return !slices.Equal(numbers(before), numbers(now))
}
