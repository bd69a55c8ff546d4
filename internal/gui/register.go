package gui

import (
	"context"
	"errors"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/notation"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// revisitCell has a register take the text of its current cell before the row is posted. It moves the editor towards the
// cell that it came from, and back, where it then shows what was kept.
func (g *entryGuard) revisitCell(ctx context.Context, editor *scene.Element, side int) error {
	w := editor.Pane.Window
	away, back := desktop.Chord{desktop.Shift, desktop.Tab}, desktop.Chord{desktop.Tab}
	if side > 0 {
		away, back = back, away
	}
	move := func(key desktop.Chord, moved bool) error {
		if err := g.pressKeys(ctx, w, key); err != nil {
			return err
		}
		return poll.Until(ctx, g.SettleLimit(), func() error {
			pane, err := g.readTree(ctx, w)
			now := pane.Again(editor)
			if err != nil || now != nil && now.Box.Min.Y == editor.Box.Min.Y && verify.EditorMoved(editor, pane) == moved {
				return err
			}
			return poll.NotYet(action.FocusLost, "%s did not let its cell be left and entered again, so the row was not posted; look at it", editor)
		})
	}
	g.revisited = true
	defer g.Invalidate()
	if err := g.raise(ctx, w); err != nil {
		return err
	}
	if err := move(away, true); err != nil {
		return err
	}
	if err := move(back, false); err != nil {
		return err
	}
	return g.AwaitStill(ctx, w)
}

// checkMovedEditor reads a cell from the pixels once its editor has moved on, since a register that draws its cells has
// none of them in its tree.
func (g *entryGuard) checkMovedEditor(ctx context.Context, editor *scene.Element) error {
	if !editor.Is(desktop.RoleTextBox) || editor.Drawn || editor.Value == "" || editor.Name != "" && !notation.IsFigure(editor.Value) {
		return nil
	}
	typed := verify.Typed{Text: editor.Value, Secret: g.entries.IsSecret(editor)}
	err := poll.Until(ctx, focusLag, func() error {
		if err := g.Refresh(ctx, locate.TreePoll); err != nil {
			return err
		}
		pane := g.Now.Pane(editor.Pane.Window.ID)
		if verify.EditorMoved(editor, pane) {
			defer g.Invalidate()
			return g.readLeftCell(ctx, typed, editor, pane.Picture)
		}
		now := pane.Again(editor)
		if editor.Name == "" && now != nil && !notation.Same(editor.Value, now.Value, "") {
			g.Invalidate()
			return poll.NotYet(action.NoChange, "nothing has changed") // an editor gets its next text before it moves
		}
		return nil
	})
	var failure *action.Error
	switch {
	case action.CodeOf(err) == action.NoChange:
		return nil
	case !errors.As(err, &failure) || failure.Actual == nil:
	case g.Expect != nil && isExpected(*failure.Actual, *g.Expect):
		return nil
	default: // it stops the commit, also if this action's expectation holds
		g.entries.AddChanged(editor, *failure.Actual)
	}
	return err
}

func (g *entryGuard) readLeftCell(ctx context.Context, typed verify.Typed, editor *scene.Element, picture *image.RGBA) error {
	if picture == nil || g.Observer.Reader.Available() != nil {
		return nil
	}
	box := editor.Box
	if !slices.ContainsFunc(scene.Patches(editor.Pane.Picture, picture, editor.Pane.Window.Scale), func(p scene.Patch) bool {
		return p.Box.Overlaps(box) && p.Box.Dx() > box.Dx()/2 // more than a caret
	}) {
		return poll.NotYet(action.NoChange, "nothing has changed") // a tree knows of the move before it is painted
	}
	strip := image.Rect(picture.Rect.Min.X, box.Min.Y-2, picture.Rect.Max.X, box.Max.Y+2)
	lines, err := g.Observer.Reader.Read(ctx, scene.Crop(picture, strip))
	if err != nil {
		return err
	}
	var cell, all []string
	var ink image.Rectangle
	for _, line := range lines {
		all = append(all, line.Text)
		if line.Box.Overlaps(box) {
			cell, ink = append(cell, line.Text), ink.Union(line.Box)
		}
	}
	if cell == nil {
		return poll.NotYet(action.NoChange, "nothing has changed")
	}
	return typed.ReadLeftCell(cell, all, box.Dx()-ink.Dx() > 2*box.Dy())
}
