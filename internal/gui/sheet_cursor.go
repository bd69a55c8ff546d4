package gui

import (
	"cmp"
	"context"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
)

// cursorTurns bounds the corrections on the way back to a cell. Hidden rows and merged cells make the keys overshoot.
const cursorTurns = 12

// lastCell asks the program by Ctrl+End, since nothing else tells how far a sheet is used, and goes back. It presses only
// keys that move the cursor.
func (s *scroller) lastCell(ctx context.Context) (last image.Point, err error) {
	w := s.holder.Pane.Window
	if err := cmp.Or(locate.Unblocked(&s.Locator, locate.SpotOf(s.holder)), s.raise(ctx, w), s.Reread(ctx)); err != nil {
		return last, action.AsError(err)
	}
	sheet := s.Now.Pane(w.ID).Again(s.holder)
	start, known := s.cursor()
	if sheet == nil || !sheet.State.Has(desktop.Focused) || !known {
		return last, action.Errorf(action.Incomplete, "no cell of %s has the focus, so its end cannot be found; finish any editing, and click a cell", s.holder)
	}
	home := start
	if start != (image.Point{}) {
		home, err = s.moveCursor(ctx, func(at image.Point) bool { return at != start }, desktop.Chord{desktop.Ctrl, desktop.Home})
		if err != nil && action.CodeOf(err) != action.NoChange { // frozen headings may keep it where it is
			return last, err
		}
	}
	beyondHome := func(at image.Point) bool { return at != home && at.X >= home.X && at.Y >= home.Y }
	last, err = s.moveCursor(ctx, beyondHome, desktop.Chord{desktop.Ctrl, desktop.End})
	if action.CodeOf(err) == action.NoChange { // another key tells a sheet of one cell from a program that is late
		last, err = s.moveCursor(ctx, beyondHome, desktop.Chord{desktop.ArrowDown})
	}
	if action.CodeOf(err) == action.NoChange {
		return last, action.Errorf(action.Incomplete, "the last cell of %s does not show", s.holder)
	} else if err != nil {
		return last, err
	}
	return last, s.returnCursor(ctx, last, start)
}

// cursor is the place of the sheet's current cell in the latest observation.
func (s *scroller) cursor() (at image.Point, known bool) {
	pane := s.Now.Pane(s.holder.Pane.Window.ID)
	if pane == nil || focusedCell(pane) == nil {
		return at, false
	}
	return desktop.CellPlace(focusedCell(pane).Address)
}

// moveCursor presses keys, and waits until the cursor rests at a place that arrived accepts.
func (s *scroller) moveCursor(ctx context.Context, arrived func(image.Point) bool, keys ...desktop.Chord) (at image.Point, err error) {
	w := s.holder.Pane.Window
	if err := s.pressKeys(ctx, w, keys...); err != nil {
		return at, err
	}
	err = poll.Until(ctx, s.SettleLimit(), func() error {
		if err := cmp.Or(s.AwaitStill(ctx, w), s.Reread(ctx), s.Hung()); err != nil {
			return err
		}
		var known bool
		at, known = s.cursor()
		if !known {
			return poll.NotYet(action.Incomplete, "the last cell of %s does not show", s.holder)
		} else if !arrived(at) {
			return poll.NotYet(action.NoChange, "nothing has changed")
		}
		return nil
	})
	return at, err
}

// returnCursor moves the cursor back, so that what is typed next goes where it would have gone.
func (s *scroller) returnCursor(ctx context.Context, at, to image.Point) (err error) {
	for turn := 0; at != to && err == nil && turn < cursorTurns; turn++ {
		from, keys := at, keysAcross(to.Sub(at), len(s.items()))
		if turn == 0 && to.Y <= at.Y/2 {
			keys = []desktop.Chord{{desktop.Ctrl, desktop.Home}}
		}
		at, err = s.moveCursor(ctx, func(at image.Point) bool { return at != from }, keys...)
	}
	if at != to && (err == nil || action.CodeOf(err) == action.NoChange) {
		return action.Errorf(action.FocusLost, "the cursor of %s did not go back to its cell; click that, and read again", s.holder)
	}
	return err
}

// keysAcross moves a cursor by about so many columns and rows, when a page has this many rows.
func keysAcross(by image.Point, page int) []desktop.Chord {
	along := func(steps int, forward, back desktop.Key) []desktop.Chord {
		if steps < 0 {
			steps, forward = -steps, back
		}
		return slices.Repeat([]desktop.Chord{{forward}}, steps)
	}
	if pages := by.Y / max(page, 10); pages/2 != 0 {
		return along(pages, desktop.PageDown, desktop.PageUp)
	}
	return slices.Concat(along(by.Y, desktop.ArrowDown, desktop.ArrowUp), along(by.X, desktop.ArrowRight, desktop.ArrowLeft))
}
