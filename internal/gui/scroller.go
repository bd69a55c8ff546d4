package gui

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/stitch"
)

// maxTurns bounds the scrolling of a view that never comes to rest.
const maxTurns = 2000

// scroller goes through the rows of a list, tree or grid that its program does not give by number.
type scroller struct {
	*operation
	holder  *scene.Element // as it was found
	notches int            // of one turn
	moved   bool           // some turn has changed the view
	slowest time.Duration  // that one took to show
}

func (o *operation) scrollerOf(holder *scene.Element) *scroller {
	return &scroller{operation: o, holder: holder, notches: 1}
}

// items lists the rows in view in the latest observation.
func (s *scroller) items() []*scene.Element {
	return s.Now.Pane(s.holder.Pane.Window.ID).ItemsOf(s.holder)
}

// mayScroll is false where the tree shows that all rows are in view. The wheel would then move what is around them.
func (s *scroller) mayScroll() bool {
	now := s.Now.Pane(s.holder.Pane.Window.ID).Again(s.holder)
	return now == nil || now.Drawn || now.Pane.Long && !now.Paged ||
		slices.ContainsFunc(now.Pane.Elements, func(e *scene.Element) bool { return e.Grid() == now && e.State.Has(desktop.Offscreen) })
}

// turn turns the wheel and reports whether that changed the view, which it then observes again.
func (s *scroller) turn(ctx context.Context, notches image.Point) (moved bool, err error) {
	if !s.mayScroll() {
		return false, nil
	}
	over := locate.SpotOf(s.holder)
	over.Element = nil
	if err := cmp.Or(locate.Unblocked(&s.Locator, over), s.raise(ctx, over.Window), s.OnTop(ctx, over)); err != nil {
		return false, action.AsError(err)
	}
	before, err := s.Observer.Capture(ctx, s.Now.Windows, over.Window)
	if err == nil {
		err = s.wheel(ctx, over, notches)
	}
	if err != nil {
		return false, err
	}
	rows := s.holder.Box
	rows.Max.X -= int(16 * max(over.Window.Scale, 1)) // a scroll bar may fade in there
	began := time.Now()
	err = poll.Until(ctx, max(s.SettleLimit()/4, 4*s.slowest), func() error {
		now, err := s.Observer.Capture(ctx, s.Now.Windows, over.Window)
		if err != nil || scene.Differs(before, now, rows) {
			return err
		}
		return poll.NotYet(action.NoChange, "nothing has changed")
	})
	if action.CodeOf(err) == action.NoChange {
		return false, nil
	}
	s.moved, s.slowest = true, max(s.slowest, time.Since(began))
	return true, cmp.Or(err, s.AwaitStill(ctx, over.Window), s.Reread(ctx), s.Hung())
}

// step scrolls a little, down for 1 and up for -1. It returns by how many notches, or 0 at the end. In some drawn grids the
// wheel moves the current row, which may not show, and scrolls only once that is at the edge.
func (s *scroller) step(ctx context.Context, direction int) (notches int, err error) {
	tries := []int{s.notches}
	if s.holder.Is(desktop.RoleTable) && s.holder.Drawn && (!s.moved || direction < 0) {
		half := (len(s.items()) + 1) / 2
		tries = append(tries, half, half)
	}
	for _, turn := range tries {
		notches += turn
		if moved, err := s.turn(ctx, image.Pt(0, direction*turn)); moved || err != nil {
			return notches, err
		}
	}
	return 0, nil
}

// toTop scrolls up as far as it goes.
func (s *scroller) toTop(ctx context.Context) error {
	defer func() { s.moved = false }()
	for range maxTurns {
		was := rowsOfItems(s.items())
		moved, err := s.turn(ctx, image.Pt(0, -MaxNotches))
		if err != nil || !moved || slices.EqualFunc(was, rowsOfItems(s.items()), slices.Equal) {
			return err
		}
	}
	return action.Errorf(action.Timeout, "%s keeps moving, so nothing was sent", s.holder)
}

// scan scrolls down from where the view is. It calls visit with the rows in view and the number of the first, until that
// returns true or the end is reached.
func (s *scroller) scan(ctx context.Context, visit func(items []*scene.Element, first int) bool) (*stitch.Rows, error) {
	items := s.items()
	rows := stitch.Begin(rowsOfItems(items))
	for idle := 0; !visit(items, rows.Top()); {
		notches, err := s.step(ctx, 1)
		if err != nil {
			return rows, err
		}
		if notches == 0 || idle > len(items)+2 {
			rows.End()
			break
		}
		items, idle = s.items(), idle+1
		shift := rows.Add(rowsOfItems(items), notches)
		if rows.Err() != nil {
			break
		}
		if shift > 0 {
			idle = 0
			if 4*shift <= len(items) {
				s.notches = min(2*s.notches, MaxNotches)
			}
		}
	}
	return rows, nil
}

// rowsOfItems gives the texts by which rows are known again after a turn.
func rowsOfItems(items []*scene.Element) [][]string {
	rows := make([][]string, len(items))
	for i, item := range items {
		cells := cellsOf(item)
		ticks := map[int]bool{}
		for column, cell := range cells {
			ticks[column] = cell.Checked
		}
		rows[i] = textsOf(cells, ticks)
	}
	return rows
}

func cellsOf(row *scene.Element) (cells []desktop.Cell) {
	parts := row.Children
	if !row.Is(desktop.RoleRow) {
		parts = []*scene.Element{row}
	} else if row.Drawn {
		parts = withEditors(row)
	}
	for _, part := range parts {
		cells = append(cells, desktop.Cell{
			Text: part.Text(), Checked: part.State.Has(desktop.Checked), Unsure: part.State.Has(desktop.Unsure),
			Checkable: part.Is(desktop.RoleCheckBox) || part.State.Has(desktop.Checkable),
		})
	}
	return cells
}

// withEditors lists the cells of a drawn row, with each real field in place of the cell that it lies over.
func withEditors(row *scene.Element) []*scene.Element {
	parts := slices.Clone(row.Children)
	for _, e := range row.Pane.Elements {
		if !e.Drawn && e.Is(desktop.RoleTextBox, desktop.RoleComboBox) && !e.State.Has(desktop.Offscreen) && scene.Centre(e.Box).In(row.Box) {
			parts = append(parts, e)
		}
	}
	slices.SortStableFunc(parts, func(a, b *scene.Element) int { return a.Box.Min.X - b.Box.Min.X })
	return parts
}
