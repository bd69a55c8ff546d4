package locate

import (
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const (
	// PaintGap is the time without a changed pixel after which a window counts as painted.
	PaintGap   = 12 * time.Millisecond
	paintLimit = 150 * time.Millisecond
	scrollGap  = 50 * time.Millisecond
)

// AwaitPaint gives a window that is new, or is read from its pixels, a moment to finish drawing.
func (t *Tracker) AwaitPaint(ctx context.Context) error {
	all, err := t.Windows(ctx)
	if err != nil {
		return err
	}
	w, found := t.Family(all).First(func(w desktop.Window) bool {
		known := t.Now.Pane(w.ID)
		return !w.Minimized && (known == nil || known.Drawn)
	})
	if !found {
		return nil
	}
	var last *image.RGBA
	if known := t.Now.Pane(w.ID); known != nil {
		last = known.Picture
	}
	for began := time.Now(); time.Since(began) < paintLimit; {
		picture, err := t.Observer.Capture(ctx, all, w)
		if err != nil || scene.Identical(picture, last) && !scene.Flat(picture) {
			break
		}
		last = picture
		if err := poll.Sleep(ctx, PaintGap); err != nil {
			return err
		}
	}
	return nil
}

// AwaitStill lets smooth scrolling come to rest, so that the next scene holds.
func (t *Tracker) AwaitStill(ctx context.Context, w desktop.Window) error {
	var last *image.RGBA
	for range 12 {
		if err := poll.Sleep(ctx, scrollGap); err != nil {
			return err
		}
		picture, err := t.Observer.Capture(ctx, t.Now.Windows, w)
		if err != nil || scene.Identical(picture, last) {
			break
		}
		last = picture
	}
	return nil
}

// FamilyPicture shows the observed windows with their frames, even where others cover them.
func (t *Tracker) FamilyPicture(ctx context.Context) (*image.RGBA, error) {
	var area image.Rectangle
	for _, pane := range t.Now.Panes {
		if !pane.Window.Minimized {
			area = area.Union(pane.Window.Frame)
		}
	}
	if area.Empty() {
		return nil, action.Errorf(action.TargetNotFound, "no window shows that a picture could be taken of; focus one first")
	}
	picture, err := t.Observer.Screenshot(ctx, t.Now, area)
	if err == nil && slices.ContainsFunc(t.Now.Windows.Over(t.Home, t.Home.Client), func(w desktop.Window) bool { return t.Now.Pane(w.ID) == nil }) {
		t.Observer.Overlay(picture, t.Now)
	}
	return picture, err
}
