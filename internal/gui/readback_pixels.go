package gui

import (
	"context"
	"image"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// maxChangedLines is how many lines of changed pixels are read. More means that the page has moved.
const maxChangedLines = 6

// readChangedLines reads the lines whose pixels typing has changed, for a window whose tree leaves its text out.
func (t *typing) readChangedLines(ctx context.Context) (lines []verify.Line, err error) {
	was, now := t.before.Pane(t.at.Window.ID), t.Now.Pane(t.at.Window.ID)
	if was == nil || now == nil || now.Window.Terminal || t.Observer.Reader.Available() != nil {
		return nil, nil
	}
	boxes := changedLines(was, now)
	if len(boxes) > maxChangedLines {
		return nil, nil
	}
	for _, box := range boxes {
		before, err := t.Observer.Reader.ReadBox(ctx, was.Picture, box)
		if err != nil {
			return nil, err
		}
		after, err := t.Observer.Reader.ReadBox(ctx, now.Picture, box)
		if err != nil {
			return nil, err
		}
		lines = append(lines, verify.Line{Before: before.Text, Now: after.Text})
	}
	return lines, nil
}

// changedLines joins the changed patches that stand side by side, and leaves out those of buttons.
func changedLines(was, now *scene.Pane) (boxes []image.Rectangle) {
	scale := max(now.Window.Scale, 1)
	gap, tallest, margin := image.Pt(int(12*scale), 0), int(48*scale), int(2*scale)
	for _, patch := range scene.Patches(was.Picture, now.Picture, scale) {
		box := patch.Box
		if box.Dy() > tallest || box.Dy() < 3*margin || now.At(scene.Centre(box)).Is(desktop.RoleButton) {
			continue
		}
		reach := image.Rectangle{Min: box.Min.Sub(gap), Max: box.Max.Add(gap)}
		boxes = slices.DeleteFunc(boxes, func(other image.Rectangle) bool {
			if other.Overlaps(reach) {
				box = box.Union(other)
			}
			return other.Overlaps(reach)
		})
		boxes = append(boxes, box.Inset(-margin).Intersect(now.Picture.Rect).Intersect(was.Picture.Rect))
	}
	return boxes
}
