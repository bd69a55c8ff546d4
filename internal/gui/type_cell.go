package gui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// cell is the cell of a grid that will take the text, or nil. Some grids call a cell focused while a field has the keyboard.
func (t *typing) cell() *scene.Element {
	e := t.at.Element
	if !e.Is(desktop.RoleCell) || t.Target == nil && slices.ContainsFunc(e.Pane.Elements, func(other *scene.Element) bool {
		return other.Is(desktop.RoleTextBox) && other.State.Has(desktop.Focused)
	}) {
		return nil
	}
	return e
}

// cellNow observes again, and returns the cell.
func (t *typing) cellNow(ctx context.Context) (*scene.Element, error) {
	if err := cmp.Or(t.Reread(ctx), t.Hung()); err != nil {
		return nil, err
	}
	now := t.Now.Pane(t.at.Window.ID).Again(t.cell())
	if now == nil && t.cell().Drawn { // an editor may hide the lines of the grid
		now = t.Now.Pane(t.at.Window.ID).At(t.at.Point)
	}
	if now == nil {
		return nil, action.Errorf(action.StaleRef, "%s has gone, so no more was typed; observe again", t.DescribeSpot(t.at))
	}
	return now, nil
}

// startEditing makes sure that the cell takes text, and returns what is left to type. It tries one character, because a
// grid takes the keys that a locked cell refuses as a search for another cell, and may then edit that one.
func (t *typing) startEditing(ctx context.Context) (rest string, err error) {
	if err := t.AwaitStill(ctx, t.at.Window); err != nil {
		return "", err
	}
	cell, err := t.cellNow(ctx)
	if err != nil {
		return "", err
	}
	if verify.EditorOf(cell) != nil || t.typed.Secret {
		return t.typed.Text, t.clearEditor(ctx, cell)
	}
	if other := focusedCell(cell.Pane); other != nil && other != cell {
		return "", action.Errorf(action.FocusLost, "%s was clicked but did not take the focus, so nothing was typed", t.DescribeSpot(t.at))
	}
	// A character that no key gives may be pasted, which opens no editor. A digit stands in for it.
	first, rest, standsIn := "0", t.typed.Text, true
	if rest != "" && rest[0] <= unicode.MaxASCII {
		first, rest, standsIn = rest[:1], rest[1:], false
	}
	err = cmp.Or(t.sendText(ctx, first), t.awaitEditor(ctx, cell))
	if t.searches() {
		return t.typed.Text, t.openByClicks(ctx, first)
	}
	if err != nil {
		return "", err
	}
	if old := verify.ValueOf(cell); old != "" && t.keeps(ctx, old) { // as Swing's editor does, which takes no Home or End
		return t.typed.Text, t.pressKeys(ctx, t.at.Window, slices.Repeat([]desktop.Chord{{desktop.Backspace}}, len([]rune(old))+1)...)
	}
	if !standsIn {
		return rest, nil
	}
	return rest, t.pressKeys(ctx, t.at.Window, desktop.Chord{desktop.Backspace})
}

// keeps reports an editor that has added the first character to the cell's old text.
func (t *typing) keeps(ctx context.Context, old string) bool {
	t.typed.Before = old
	field, _ := t.cellText(ctx, t.Now.Pane(t.at.Window.ID).Again(t.cell())) // what cannot be read is read back later
	return field != nil && len(field.Value) > len(old) && strings.HasPrefix(scene.Fold(field.Value), scene.Fold(old))
}

// openByClicks opens and empties the editor of a grid that took the first character for a search, as GTK's does. It edits
// a cell that is clicked while its row is the current one.
func (t *typing) openByClicks(ctx context.Context, first string) error {
	closeSearch := func() error {
		return cmp.Or(t.pressKeys(ctx, t.at.Window, desktop.Chord{desktop.Escape}), t.AwaitStill(ctx, t.at.Window), t.Reread(ctx))
	}
	if err := closeSearch(); err != nil {
		return err
	}
	at, err := t.approach(ctx, t.at, toType)
	for range 2 {
		if err == nil {
			err = cmp.Or(t.awaitSingleClick(ctx, at), t.click(ctx, at, leftClick))
		}
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(t.sendText(ctx, first), poll.Sleep(ctx, focusLag), t.Reread(ctx)); err != nil {
		return err
	}
	if t.searches() {
		return cmp.Or(closeSearch(), t.locked())
	}
	return t.pressKeys(ctx, t.at.Window, lineKeys(false)...)
}

// searches reports a pop-up that holds nothing but a field. An editor's suggestions are a list.
func (t *typing) searches() bool {
	return slices.ContainsFunc(t.Now.Panes, func(p *scene.Pane) bool {
		return scene.IsMenu(p.Window) && len(p.Elements) <= 1 && !p.Window.Frame.Overlaps(t.at.Box.Inset(-4)) &&
			!slices.ContainsFunc(p.Elements, func(e *scene.Element) bool { return e.Is(desktop.RoleMenuItem, desktop.RoleOption) })
	})
}

func (t *typing) locked() error {
	return action.Errorf(action.TargetDisabled, "%s took no text: it is locked, or must be opened first, as by a double click",
		t.DescribeSpot(t.at))
}

func (t *typing) clearEditor(ctx context.Context, cell *scene.Element) error {
	if t.Target == nil || verify.EditorOf(cell) == nil {
		return nil
	}
	return t.pressKeys(ctx, t.at.Window, lineKeys(t.Append)...)
}

func focusedCell(pane *scene.Pane) *scene.Element {
	if focus := pane.Focus(); focus.Is(desktop.RoleCell) {
		return focus
	}
	return nil
}

// awaitEditor waits until a key has changed the cell, or has made the grid move on.
func (t *typing) awaitEditor(ctx context.Context, was *scene.Element) error {
	locked := t.locked()
	return poll.Until(ctx, t.SettleLimit(), func() error {
		now, err := t.cellNow(ctx)
		switch {
		case err != nil:
			return err
		case verify.EditorOf(now) != nil:
			return nil
		case movedOn(was, now), t.searches():
			return locked
		case now.Name != was.Name || scene.Differs(was.Pane.Picture, now.Pane.Picture, now.Box.Inset(2)):
			return nil
		}
		return poll.Retry(locked)
	})
}

// movedOn reports that another cell has become the current one.
func movedOn(was, now *scene.Element) bool {
	if !was.Drawn {
		other := focusedCell(now.Pane)
		return other != nil && other != now
	}
	return slices.ContainsFunc(was.Pane.Elements, func(e *scene.Element) bool {
		inColumn := e.Is(desktop.RoleCell) && e.Parent != was.Parent && e.Box.Min.X == was.Box.Min.X
		return inColumn && scene.Differs(was.Pane.Picture, now.Pane.Picture, e.Box.Inset(4))
	})
}

// abandonEditing closes an editor that this job left open in the cell and that no tree shows, so that typing starts afresh.
func (t *typing) abandonEditing(ctx context.Context) error {
	cell := t.cell()
	if cell == nil || t.Target == nil || cell.Drawn || verify.EditorOf(cell) != nil || !t.state.entries.Editing(cell) {
		return nil
	}
	return t.pressKeys(ctx, t.at.Window, desktop.Chord{desktop.Escape})
}

// verifyCell reads the text back from a cell's editor. Where only pixels show that, and leave a doubt, the cell decides
// once it has been left.
func (t *typing) verifyCell(ctx context.Context, result *action.Result, wait bool) error {
	cell := t.cell()
	t.typed.Before = verify.ValueOf(cell)
	seen, err := t.readBack(ctx, result, wait, func() (*scene.Element, error) {
		pane := t.Now.Pane(cell.Pane.Window.ID)
		now := pane.Again(cell)
		if now == nil && pane != nil && cell.Drawn {
			now = pane.At(t.at.Point)
		}
		return t.cellText(ctx, now)
	})
	if action.CodeOf(err) == action.ExpectationFailed && t.unsure && (!seen.Drawn || !notation.DifferentNumbers(t.typed.Text, seen.Value)) {
		err, result.Outcome, result.Detail = nil, action.Unverified, "the cell is read again once it has been left"
	}
	t.noteText(cell, t.typed.Text, t.typed)
	t.reportEffect(result, verify.WithoutSoft(scene.Compare(t.before, t.Now, scene.Cause{Typed: true}), cell.Box))
	return err
}

// cellText returns the cell as a field that holds what is being typed there.
func (t *typing) cellText(ctx context.Context, cell *scene.Element) (*scene.Element, error) {
	if cell == nil {
		return nil, nil
	}
	field := *cell
	field.Name, field.Value = t.cell().Name, verify.ValueOf(cell)
	t.unsure = cell.Drawn
	if cell.Drawn || verify.EditorOf(cell) != nil || field.Value != t.typed.Before {
		return &field, nil
	}
	t.unsure = true
	if t.Observer.Reader.Available() != nil || cell.Pane.Picture == nil {
		return &field, nil
	}
	line, err := t.Observer.Reader.ReadBox(ctx, cell.Pane.Picture, cell.Box.Inset(2))
	field.Value, field.Drawn = line.Text, true
	return &field, err
}

// checkLeftCell reports a cell that did not keep its text when a key ended the editing. Many grids store it at once.
func (g *entryGuard) checkLeftCell(ctx context.Context, cell *scene.Element) error {
	return poll.Until(ctx, focusLag, func() error {
		if err := g.Refresh(ctx, locate.TreePoll); err != nil {
			return err
		}
		g.entries.Observe(g.Now)
		return g.entries.CheckField(g.Now.Pane(cell.Pane.Window.ID).Again(cell))
	})
}
