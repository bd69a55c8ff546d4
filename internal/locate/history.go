package locate

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// History is what a job saw around its last write. It keeps text and no pictures, so that every job can have one.
type History struct {
	Before, After *scene.Text    // After is nil until the effect has been observed
	Sense         scene.Sense    // with which Before was read
	Home          desktop.Window // whose family Before shows

	settled atomic.Pointer[scene.Scene] // the whole of After, for TreePoll after it was read
	readAt  time.Time                   // of settled
}

// NoteBefore records the latest observation as the one just before a write.
func (t *Tracker) NoteBefore() {
	h := t.History
	h.Before, h.After, h.Sense, h.Home = t.Now.Text(), nil, t.Sense, t.Home
	h.settled.Store(nil)
}

// NoteAfter records the latest observation as the write's effect.
func (t *Tracker) NoteAfter() {
	t.History.After = t.Now.Text()
	t.History.settled.Store(nil)
}

// NoteSettled lets a write that follows at once start from the latest observation, which saves reading the tree.
func (t *Tracker) NoteSettled() {
	h, now := t.History, t.Now
	h.readAt = t.readAt
	h.settled.Store(now)
	time.AfterFunc(TreePoll, func() { h.settled.CompareAndSwap(now, nil) })
}

// reuseSettled takes the scene of NoteSettled, if not even a caret has changed since. It reports whether it did.
func (t *Tracker) reuseSettled(ctx context.Context, all scene.Windows) bool {
	h := t.History
	last := h.settled.Load()
	recent := last != nil && h.Sense == t.Sense && time.Since(h.readAt) <= TreePoll
	if !t.Writes || t.Now != nil || !recent || !t.stillShows(ctx, all, last) {
		return false
	}
	t.Now, t.readAt = last, h.readAt
	return true
}

// stillShows reports whether the windows and every pixel of the home's are as in s.
func (t *Tracker) stillShows(ctx context.Context, all scene.Windows, s *scene.Scene) bool {
	return slices.Equal(all, s.Windows) && slices.EqualFunc(t.Family(all), s.Panes, func(w desktop.Window, pane *scene.Pane) bool {
		if w != pane.Window || pane.Picture == nil || pane.Unsure() {
			return false
		}
		picture, err := t.Observer.Capture(ctx, all, w)
		return err == nil && !scene.Differs(pane.Picture, picture, picture.Rect)
	})
}
