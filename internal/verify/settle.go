package verify

import (
	"cmp"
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
	// Once says that there will be one sample only, so that no change can be watched.
	Once bool
	// Counters are the places whose text is known to change only when asked. The settler adds to them.
	Counters map[string]bool

	latest     Sample
	changes    []scene.Change
	softened   []int // the changes that are soft only because a marquee or a blinking label would make them too
	candidates []*candidate
	firstFirm  time.Duration // when a firm change first showed
}

// Sample is one observation, with the times after the input at which it began and ended.
type Sample struct {
	*scene.Scene
	Began, Ended time.Duration
}

// Add takes the next sample, and reports whether waiting is over.
func (s *Settler) Add(sample Sample) (done bool) {
	s.latest = sample
	s.changes = slices.DeleteFunc(scene.Compare(s.Before, sample.Scene, s.Cause), s.unpainted)
	s.softened = nil
	if !s.Once && !s.Moves && !s.Cause.Hover && !s.resized() {
		s.softened = s.restless()
	}
	seen := map[*candidate]bool{}
	for i, change := range s.changes {
		if restless := slices.Contains(s.softened, i); restless || change.Weight == scene.Soft {
			s.changes[i].Weight = scene.Soft
			if s.track(change, restless, seen) {
				s.changes[i].Weight = scene.Firm
			}
		}
	}
	s.noteReverted(seen)
	s.changes = append(s.changes, s.flashes()...)
	if s.has(scene.Firm) {
		s.firstFirm = cmp.Or(s.firstFirm, sample.Ended)
		return !s.awaitsAnswer()
	}
	pending := slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.awaited && sample.Began-c.since < c.hold })
	if pending && s.resized() { // "Saved 9" became "Saved 10", which takes more room
		return false
	}
	return s.has(scene.Passing) && sample.Ended >= s.followUp() && !slices.ContainsFunc(sample.Panes, s.loading) || s.overdue() && !pending
}

// Result returns the outcome as of the latest sample, and the changes that count.
func (s *Settler) Result() (action.Outcome, []scene.Change) {
	outcome, changes := action.Unchanged, slices.Clone(s.changes)
	switch {
	case s.has(scene.Firm) || s.has(scene.Passing):
		outcome = action.Changed
		for _, i := range s.softened { // beside an effect, they are taken for a part of it
			if c := s.candidateAt(changes[i]); c == nil || c.flips == 1 {
				changes[i].Weight = scene.Firm
			}
		}
	case s.has(scene.Foreign):
		outcome = action.Unverified
	}
	return outcome, WithoutSoft(changes, image.Rectangle{})
}

// WithoutSoft drops the soft changes, except those that overlap keep.
func WithoutSoft(changes []scene.Change, keep image.Rectangle) []scene.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c scene.Change) bool { return c.Weight == scene.Soft && !c.Box.Overlaps(keep) })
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
