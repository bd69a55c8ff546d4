package verify

import (
	"fmt"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/scene"
)

const (
	// FollowUp is how long a passing change, such as a menu closing, waits for the effect that it leads to.
	FollowUp = 600 * time.Millisecond
	// TickTime is how long a soft change must stand: longer than the tick of a clock.
	TickTime = 1100 * time.Millisecond
)

// Settler decides from a series of scenes when input has had its effect, or will have none.
type Settler struct {
	Before *scene.Scene
	Cause  scene.Cause
	Limit  time.Duration // gui.settle
	Scale  float64       // of the window
	// Moves says that the input moves content about, so that changed pixels are the effect and no clock.
	Moves bool
	// Counters are the places whose text is known to change only when asked. The settler adds to them.
	Counters map[string]bool

	latest     Sample
	changes    []scene.Change
	candidates []*candidate
}

// Sample is one observation, with the times after the input at which it began and ended.
type Sample struct {
	*scene.Scene
	Began, Ended time.Duration
}

// candidate is a soft change that counts as an effect if it stays.
type candidate struct {
	scene.Change
	picture *image.RGBA
	since   time.Duration
	awaited bool // it came within the limit, and has not changed again by itself
}

// Add takes the next sample, and reports whether waiting is over.
func (s *Settler) Add(sample Sample) (done bool) {
	s.latest, s.changes = sample, scene.Compare(s.Before, sample.Scene, s.Cause)
	for i, change := range s.changes {
		if change.Weight == scene.Soft && s.isEffect(change) {
			s.changes[i].Weight = scene.Firm
		}
	}
	pending := s.has(scene.Soft) && slices.ContainsFunc(s.candidates, func(c *candidate) bool {
		return c.awaited && sample.Began-c.since < TickTime
	})
	if pending && s.resized() { // "Saved 9" became "Saved 10", which takes more room
		return s.has(scene.Firm)
	}
	return s.has(scene.Firm) || s.has(scene.Passing) && sample.Ended >= s.followUp() || s.overdue() && !pending
}

// Result returns the outcome as of the latest sample, and the changes that count.
func (s *Settler) Result() (action.Outcome, []scene.Change) {
	outcome := action.Unchanged
	switch {
	case s.has(scene.Firm) || s.has(scene.Passing):
		outcome = action.Changed
	case s.has(scene.Foreign):
		outcome = action.Unverified
	}
	return outcome, WithoutSoft(s.changes, image.Rectangle{})
}

// WithoutSoft drops the soft changes, except those that overlap keep.
func WithoutSoft(changes []scene.Change, keep image.Rectangle) []scene.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c scene.Change) bool { return c.Weight == scene.Soft && !c.Box.Overlaps(keep) })
}

// isEffect reports whether a soft change has stood for longer than a clock's would, now or earlier in the job.
func (s *Settler) isEffect(change scene.Change) bool {
	key := fmt.Sprint(change.Window, change.Box.Min.Div(16))
	couldBeSpinner := change.Box.Dy() < int(64*max(s.Scale, 1))
	if s.Moves && !couldBeSpinner || change.Check != nil && s.Counters[key] {
		return true
	}
	now := &candidate{Change: change, since: s.latest.Ended}
	if pane := s.latest.Pane(change.Window); pane != nil {
		now.picture = pane.Picture
	}
	at := slices.IndexFunc(s.candidates, func(c *candidate) bool {
		return c.Window == change.Window && (c.Box == change.Box || c.Box.Overlaps(change.Box))
	})
	if at < 0 {
		now.awaited = !s.overdue()
		s.candidates = append(s.candidates, now)
		return false
	}
	if s.ticked(s.candidates[at], now) {
		s.candidates[at] = now
	}
	if s.latest.Began-s.candidates[at].since < TickTime {
		return false
	}
	s.Counters[key] = true
	return true
}

func (s *Settler) ticked(old, now *candidate) bool {
	if old.Check != nil && now.Check != nil {
		return old.Text != now.Text // a tree knows of text before it is painted, so the paint is no further tick
	}
	return old.picture != nil && now.picture != nil &&
		slices.ContainsFunc(scene.Patches(scene.Crop(old.picture, old.Box.Union(now.Box)), now.picture, s.Scale), scene.Patch.Solid)
}

func (s *Settler) has(weight scene.Weight) bool {
	return slices.ContainsFunc(s.changes, func(c scene.Change) bool { return c.Weight == weight })
}

// overdue goes by the sample's start, since on a slow machine one sample can take longer than the limit.
func (s *Settler) overdue() bool { return s.latest.Began > s.Limit }

// followUp is nothing for a move of the focus, and the whole limit for a menu item that promises a dialog.
func (s *Settler) followUp() time.Duration {
	pressed := s.Cause.Pressed
	switch {
	case pressed != nil && scene.PromisesDialog(pressed.Name):
		return s.Limit
	case len(s.latest.Panes) < len(s.Before.Panes), s.resized():
		return FollowUp
	}
	return 0
}

func (s *Settler) resized() bool {
	return slices.ContainsFunc(s.latest.Panes, func(now *scene.Pane) bool {
		old := s.Before.Pane(now.Window.ID)
		return old != nil && old.Window.Frame.Size() != now.Window.Frame.Size()
	})
}
