package agent

import (
	"bytes"
	"context"
	"image"
	"slices"

	"deskbot/internal/gui"
	"deskbot/internal/scene"
)

// observe adds the screen as it is now to a turn.
func (r *run) observe(ctx context.Context, t *turn) {
	if r.tools.noDesktop != nil {
		return
	}
	// A picture that the model asked for is the one that it will point into.
	look := gui.Look{Picture: r.profile.Vision && t.screen == nil}
	if r.profile.Context < roomyContext {
		look.Budget = r.profile.Context / 4
	}
	view, err := r.job.Look(ctx, look)
	t.scene, t.outline, t.unseen = view.Text, view.Outline, err
	if err == nil {
		t.names = view.Scene.Names()
	}
	bySight := slices.ContainsFunc(t.calls, func(d *turnCall) bool { return d.bySight })
	if view.Picture != nil && (view.Outline.NeedsPicture || bySight) {
		t.screen = r.history.newPicture(view.Picture, view.Outline.Area)
	}
}

// newPicture cuts the windows' area out of a picture of the screen. It returns nil if the model has just that already.
func (h *history) newPicture(screen *image.RGBA, windows image.Rectangle) *picture {
	if windows.Overlaps(screen.Rect) {
		screen = scene.Crop(screen, windows)
	}
	if last := h.lastPicture(); last != nil {
		if old, ok := last.source.(*image.RGBA); ok && samePixels(old, screen) {
			return nil
		}
	}
	return &picture{source: screen, zoom: 1}
}

func samePixels(a, b *image.RGBA) bool {
	if a.Rect != b.Rect {
		return false
	}
	row := func(p *image.RGBA, y int) []byte {
		return p.Pix[p.PixOffset(p.Rect.Min.X, y):p.PixOffset(p.Rect.Max.X, y)]
	}
	for y := a.Rect.Min.Y; y < a.Rect.Max.Y; y++ {
		if !bytes.Equal(row(a, y), row(b, y)) {
			return false
		}
	}
	return true
}
