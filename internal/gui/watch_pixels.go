package gui

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/ocr"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// Some trees leave out text that shows. So an expected text that does not come is also looked for in the pixels.
const (
	// pixelsAfter is how long a tree is given before that.
	pixelsAfter = 500 * time.Millisecond
	// Only what has changed is read until wholeAfter. Then the rest is too, since the text may have stood there all along.
	wholeAfter = 2 * time.Second
	// keepScene is how long the pictures from before a write are kept for a wait that follows it.
	keepScene = time.Minute
)

// pixelWatch reads what has been painted since a baseline.
type pixelWatch struct {
	before *scene.Scene // nil if there is no baseline
	read   *scene.Scene // the last one that was read
	next   time.Duration
	whole  bool
}

// readPixels gives the expectation the text in the latest observation's pixels, and reports whether that is news.
func (w *Watch) readPixels(ctx context.Context) (bool, error) {
	p, now := &w.pixels, w.o.Now
	if w.baseline != nil && p.before == nil || time.Since(w.began) < max(p.next, pixelsAfter) {
		return false, nil
	}
	whole := time.Since(w.began) >= wholeAfter
	if whole == p.whole && samePictures(p.read, now) {
		return false, nil
	}
	p.whole = whole
	started := time.Now()
	var painted verify.Painted
	for _, pane := range now.Panes {
		if pane.Drawn || !pane.Legible() || pane.Window.Terminal {
			continue
		}
		before, after, err := w.paintedIn(ctx, pane)
		if errors.Is(err, ocr.ErrNoModels) {
			break
		} else if err != nil {
			return false, err
		}
		painted.Before, painted.After = append(painted.Before, before...), append(painted.After, after...)
	}
	w.expected.SetPainted(painted)
	p.read, p.next = now, time.Since(w.began)+2*time.Since(started) // most of the time is left to the tree
	return true, nil
}

func samePictures(a, b *scene.Scene) bool {
	return a != nil && slices.EqualFunc(a.Panes, b.Panes, func(a, b *scene.Pane) bool {
		return a.Window == b.Window && !slices.ContainsFunc(scene.Patches(a.Picture, b.Picture, a.Window.Scale), scene.Patch.Solid)
	})
}

// paintedIn reads the strip of a window that has changed, as it was and as it is.
func (w *Watch) paintedIn(ctx context.Context, pane *scene.Pane) (before, after []string, err error) {
	var old *scene.Pane
	if w.pixels.before != nil {
		old = w.pixels.before.Pane(pane.Window.ID)
	}
	if old == nil {
		after, err = w.readLines(ctx, pane, pane.Picture.Rect, nil)
		return nil, after, err
	}
	if old.Picture == nil {
		return nil, nil, nil
	}
	oldStrip, strip := old.Picture.Rect, pane.Picture.Rect
	if oldStrip == strip && !w.pixels.whole {
		strip = changedStrip(old.Picture, pane)
		oldStrip = strip
	}
	// What was under a dialog may be old, although the baseline's picture does not have it.
	covers := w.pixels.before.Windows.Over(old.Window, old.Window.Client).Where(func(cover desktop.Window) bool {
		return scene.Flat(scene.Crop(old.Picture, cover.Frame))
	})
	if after, err = w.readLines(ctx, pane, strip, covers); err != nil {
		return nil, nil, err
	}
	before, err = w.readLines(ctx, old, oldStrip, nil)
	return before, after, err
}

// changedStrip spans the window's width, so that no line is cut.
func changedStrip(old *image.RGBA, pane *scene.Pane) (strip image.Rectangle) {
	margin := int(24 * max(pane.Window.Scale, 1))
	for _, patch := range scene.Patches(old, pane.Picture, pane.Window.Scale) {
		if patch.Solid() {
			strip = strip.Union(image.Rect(old.Rect.Min.X, patch.Box.Min.Y-margin, old.Rect.Max.X, patch.Box.Max.Y+margin))
		}
	}
	return strip.Intersect(old.Rect)
}

// readLines reads a part of a window, without what stands in its fields or under covers.
func (w *Watch) readLines(ctx context.Context, pane *scene.Pane, area image.Rectangle, covers scene.Windows) (texts []string, err error) {
	if area.Empty() {
		return nil, nil
	}
	lines, err := w.o.Observer.Reader.Read(ctx, scene.Crop(pane.Picture, area))
	for _, line := range lines {
		inField := slices.ContainsFunc(pane.Elements, func(e *scene.Element) bool {
			return e.Editable() && e.Value != "" && scene.Centre(line.Box).In(e.Box)
		})
		if !inField && !slices.ContainsFunc(covers, func(cover desktop.Window) bool { return cover.Frame.Overlaps(line.Box) }) {
			texts = append(texts, line.Text)
		}
	}
	return texts, err
}
