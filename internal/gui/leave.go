package gui

import (
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// finishEntry ends the typing in the current field before an action elsewhere. It closes the field's suggestions, which
// would swallow a click. Before a press it moves the focus out, since many programs take a value only then.
func (g *entryGuard) finishEntry(ctx context.Context) error {
	field := g.entries.Current(g.Now)
	if field == nil || field.Is(desktop.RoleText) || g.Background() || scene.IsMenu(g.window) || field.Pane.Window.ID != g.window.ID {
		return nil
	}
	byKey := g.intent.Gesture == action.Pressing
	suggests := len(g.Menus(g.Now.Windows)) > 0
	if byKey && g.purpose != commit.Saves && suggests || g.intent.Point == nil && !byKey {
		return nil // these keys are meant for the field or its suggestions
	}
	if suggests {
		if err := g.closeSuggestions(ctx, field); err != nil {
			return err
		}
	}
	if side := g.entries.CameFrom(field); side != 0 && g.purpose.MayCommit() {
		return g.revisitCell(ctx, field, side)
	}
	if !g.mustLeave(field) {
		return nil
	}
	left, err := g.leave(ctx, field)
	if err == nil && field.Name == "" {
		err = g.checkMovedEditor(ctx, field)
	}
	if err != nil || !left || !g.mustReturn(field) {
		return err
	}
	return g.returnTo(ctx, field)
}

func (g *entryGuard) closeSuggestions(ctx context.Context, field *scene.Element) error {
	s := &selection{operation: g.operation, at: locate.SpotOf(field), origin: field}
	defer g.Invalidate()
	return s.closeUpTo(ctx, 1) // a second Escape could cancel the form
}

// mustLeave reports whether the action may commit or hide the field, and leaving it first would spoil nothing.
func (g *entryGuard) mustLeave(field *scene.Element) bool {
	focus := field.Pane.Focus()
	if focus != nil && focus != field && !scene.Centre(focus.Box).In(field.Box) && !field.Drawn && !field.Is(desktop.RoleCell) {
		return false
	}
	switch {
	case g.intent.Gesture == action.Pressing && g.purpose != commit.Saves:
		// Enter in a cell or in a nameless box over an item only ends the editing, and leaving would close the box.
		inForm := !field.Is(desktop.RoleCell) && field.Name != "" && g.intent.Form != nil && g.intent.Form.Buttons > 0
		return g.purpose.MayCommit() && inForm && !g.suggestsInPage(field)
	case g.purpose >= commit.Accepts, g.aim.Is(desktop.RoleTab):
		return true
	}
	return g.purpose.MayCommit() && (g.aim.Is(desktop.RoleButton) || !g.suggestsInPage(field))
}

// suggestsInPage reports texts that typing has brought up under a field. They would go when it is left.
func (g *entryGuard) suggestsInPage(field *scene.Element) bool {
	return slices.ContainsFunc(textsBelow(field), func(text string) bool { return !slices.Contains(g.state.below, text) })
}

func textsBelow(field *scene.Element) (texts []string) {
	area := image.Rect(field.Box.Min.X, field.Box.Max.Y, field.Box.Max.X, field.Box.Max.Y+2*field.Box.Dy())
	for _, e := range field.Pane.Elements {
		if e.Name != "" && e.Box.Overlaps(area) && !e.Is(desktop.RoleButton) && !e.Editable() {
			texts = append(texts, e.Name)
		}
	}
	return texts
}

// mustReturn reports a press that leaves the focus where it is, so that it must be put back: a key, a menu, a toolbar.
func (g *entryGuard) mustReturn(field *scene.Element) bool {
	if field.Is(desktop.RoleCell) || g.aim.Is(desktop.RoleTab) {
		return false
	}
	return g.intent.Gesture == action.Pressing || g.aim.Is(desktop.RoleMenuItem) || g.intent.Point.Pt().Y < field.Box.Min.Y
}

// leave moves the focus out of a field, and reports whether it went.
func (g *entryGuard) leave(ctx context.Context, field *scene.Element) (left bool, err error) {
	w := field.Pane.Window
	other := g.otherField(field)
	if isMultiline(field) && (other == nil || g.mustReturn(field)) {
		return false, nil // it would take Tab for text, and coming back would move the caret
	}
	if err := g.raise(ctx, w); err != nil {
		return false, err
	}
	hasFocus := g.focusWatch(ctx, field)
	if isMultiline(field) {
		err = g.clickField(ctx, other)
	} else {
		err = g.pressKeys(ctx, w, slices.Repeat([]desktop.Chord{leavingKey(field)}, max(field.Segments, 1))...)
	}
	if err != nil {
		return false, err
	}
	g.entries.Leave()
	defer g.Invalidate()
	err = poll.Until(ctx, focusLag, func() error {
		if hasFocus() {
			return poll.NotYet(action.NoChange, "nothing has changed")
		}
		return nil
	})
	if action.CodeOf(err) == action.NoChange { // the program holds the focus there, or does not show where it is
		return !field.State.Has(desktop.Focused), nil
	}
	return err == nil, err
}

// leavingKey is Shift+Tab, because Tab completes a file's name and adds a row to a grid. A list that gets the focus
// may load its first item, so the focus goes the other way there.
func leavingKey(field *scene.Element) desktop.Chord {
	elements := field.Pane.Elements
	for _, e := range slices.Backward(elements[:slices.Index(elements, field)]) {
		switch {
		case field.Is(desktop.RoleCell), e.Is(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleButton, desktop.RoleCheckBox):
			return desktop.Chord{desktop.Shift, desktop.Tab}
		case e.Is(desktop.RoleCell, desktop.RoleOption, desktop.RoleTreeItem):
			return desktop.Chord{desktop.Tab}
		}
	}
	return desktop.Chord{desktop.Shift, desktop.Tab}
}

// otherField returns a one-line field that was typed into earlier, and so is safe to click; or nil.
func (g *entryGuard) otherField(field *scene.Element) *scene.Element {
	for _, e := range g.entries.Fields(field.Pane) {
		if e != field && e.Is(desktop.RoleTextBox) && !isMultiline(e) && !e.State.Has(desktop.Offscreen|desktop.Disabled) {
			return e
		}
	}
	return nil
}

// focusWatch returns the cheapest test of whether a field still has the focus: asking it, the tree, or else the pixels.
func (g *entryGuard) focusWatch(ctx context.Context, field *scene.Element) func() bool {
	w := field.Pane.Window
	asks := func() bool {
		brief, cancel := context.WithTimeout(ctx, focusLag)
		defer cancel()
		return g.Desk.HasFocus(brief, w, field.Node)
	}
	switch {
	case field.State.Has(desktop.Focused) && asks():
		return asks
	case field.State.Has(desktop.Focused):
		return func() bool {
			pane, err := g.readTree(ctx, w)
			now := pane.Again(field)
			return err == nil && now != nil && now.State.Has(desktop.Focused)
		}
	}
	began := time.Now()
	return func() bool {
		picture, err := g.Observer.Capture(ctx, g.Now.Windows, w)
		// A caret that blinks changes only the field, and a focus that moves changes something else as well.
		moved := slices.ContainsFunc(scene.Patches(field.Pane.Picture, picture, w.Scale), func(p scene.Patch) bool { return !p.Box.In(field.Box) })
		return err == nil && (!moved || time.Since(began) < locate.PaintGap)
	}
}

func (g *entryGuard) clickField(ctx context.Context, field *scene.Element) error {
	at, err := g.approach(ctx, locate.SpotOf(field), toType)
	if err != nil {
		return err
	}
	return g.press(ctx, at, leftClick)
}

// returnTo puts the caret back at the end of a field. It clicks, since Tab could be text to what has the focus now.
func (g *entryGuard) returnTo(ctx context.Context, field *scene.Element) error {
	if err := g.Reread(ctx); err != nil {
		return err
	}
	g.entries.Observe(g.Now)
	now := g.Now.Pane(field.Pane.Window.ID).Again(field)
	if now == nil {
		return nil // the step's own Ready says what has become of the focus
	}
	at, err := g.approach(ctx, locate.SpotOf(now), toType)
	if err != nil {
		return err
	}
	t := &typing{operation: g.operation, at: at}
	if err := t.focus(ctx); err != nil {
		return err
	}
	if err := g.pressKeys(ctx, at.Window, desktop.Chord{desktop.End}); err != nil {
		return err
	}
	if err := g.Reread(ctx); err != nil || len(g.Menus(g.Now.Windows)) == 0 {
		return err
	}
	return g.closeSuggestions(ctx, now)
}
