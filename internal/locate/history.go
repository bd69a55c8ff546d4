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

	settled atomic.Pointer[scene.Scene] // the latest observation, for TreePoll after it was read
	readAt  time.Time                   // of settled
	sense   scene.Sense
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

// NoteSettled lets whoever observes next start from the latest observation, which saves reading the tree.
func (t *Tracker) NoteSettled() {
	h, now := t.History, t.Now
	h.readAt, h.sense = t.readAt, t.Sense
	h.settled.Store(now)
	time.AfterFunc(TreePoll, func() { h.settled.CompareAndSwap(now, nil) })
}

// ReuseSettled takes the home's family from the scene of NoteSettled, if not even a caret has changed since. It reports
// whether it did.
func (t *Tracker) ReuseSettled(ctx context.Context, all scene.Windows) bool {
	h := t.History
	last := h.settled.Load()
	if last == nil || h.sense != t.Sense || time.Since(h.readAt) > TreePoll || !slices.Equal(all, last.Windows) {
		return false
	}
	family := &scene.Scene{Windows: all}
	for _, w := range t.Family(all) {
		pane := last.Pane(w.ID)
		if pane == nil || w != pane.Window || pane.Picture == nil || pane.Unsure() || pane.Remembered && !t.Observer.Trusting {
			return false
		}
		if picture, err := t.Observer.Capture(ctx, all, w); err != nil || scene.Differs(pane.Picture, picture, picture.Rect) {
			return false
		}
		family.Panes = append(family.Panes, pane)
	}
	t.Now, t.readAt = family, h.readAt
	return true
}
