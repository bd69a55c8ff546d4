package verify

import (
	"fmt"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

const (
	// reactionTime is how soon most programs answer. A later change is more likely to have come by itself.
	reactionTime = 250 * time.Millisecond
	// maxRestless is how many texts may change by themselves at one time. More are an effect.
	maxRestless = 4
)

// candidate is a soft change that counts as an effect if it stays.
type candidate struct {
	scene.Change
	picture *image.RGBA
	first   time.Duration // when it came
	since   time.Duration // of its last flip
	hold    time.Duration // for how long it must then stand
	flips   int           // how often it came, changed or went back
	awaited bool          // it came within the limit, and has not kept changing for longer than FollowUp
	present bool          // in the latest sample; otherwise the place is as it was
	flashed bool          // it is a new text, which counts even if it goes again
}

// restless returns the indexes of the firm changes that a marquee or a blinking label would make too.
func (s *Settler) restless() (indexes []int) {
	for i, c := range s.changes {
		if c.Weight != scene.Firm || c.Role != desktop.RoleText && c.Kind != action.WindowRetitled {
			continue
		}
		shows := c.Now
		if c.Kind == action.ElementAppeared {
			shows = c.Name
		}
		blinks := c.Kind == action.ElementAppeared || c.Kind == action.ElementGone || c.Kind == action.TextChanged && (c.Name == "" || c.Now == "")
		late := c.Kind == action.TextChanged && s.latest.Began > reactionTime
		earlier := s.candidateAt(c)
		if scrolled(c.Name, c.Now) || earlier != nil && (earlier.flips > 1 || earlier.Text == c.Text) || (blinks || late) && !vocab.SaysSuccess(shows) {
			indexes = append(indexes, i)
		}
	}
	if len(indexes) > maxRestless {
		return nil
	}
	return indexes
}

// scrolled reports whether one text is the other moved along by some characters, allowing for OCR's mistakes.
func scrolled(old, now string) bool {
	a, b := []rune(scene.Fold(old)), []rune(scene.Fold(now))
	length := min(len(a), len(b))
	if length < 5 {
		return false
	}
	continues := func(a, b []rune, by int) bool {
		common := min(len(a)-by, len(b))
		return scene.Distance(string(a[by:by+common]), string(b[:common])) <= common/8
	}
	for by := range length/2 + 1 { // by 0 it has only grown or shrunk, as one that enters from the side does
		if (by > 0 || len(a) != len(b)) && (continues(a, b, by) || continues(b, a, by)) {
			return true
		}
	}
	return false
}

// unpainted reports a tab whose name changed in the tree alone, as a browser's does to tell of its use of memory.
func (s *Settler) unpainted(c scene.Change) bool {
	old, now := s.Before.Pane(c.Window), s.latest.Pane(c.Window)
	return c.Kind == action.TextChanged && c.Role == desktop.RoleTab && old.Window.Client == now.Window.Client &&
		!scene.Differs(old.Picture, now.Picture, c.Box)
}

func (s *Settler) candidateAt(change scene.Change) *candidate {
	for _, c := range s.candidates {
		if c.Window == change.Window && (c.Box == change.Box || c.Box.Overlaps(change.Box)) {
			return c
		}
	}
	return nil
}

// track follows a soft change from sample to sample, and reports whether it has stood for longer than a clock's would,
// now or earlier in the job. Restless says that it would be firm but for how it looks.
func (s *Settler) track(change scene.Change, restless bool, seen map[*candidate]bool) (isEffect bool) {
	key := fmt.Sprint(change.Window, change.Box.Min.Div(16))
	couldBeSpinner := change.Box.Dy() < int(64*max(s.Scale, 1))
	if s.Moves && !couldBeSpinner || change.Check != nil && s.Counters[key] {
		return true
	}
	now := candidate{Change: change, since: s.latest.Ended, hold: TickTime, flips: 1, present: true, flashed: restless && change.Check != nil}
	if change.Check != nil && !restless { // figures are often renewed every other second
		now.hold *= 2
	}
	if s.latest.Began > reactionTime && change.Kind != action.PixelsChanged {
		now.hold *= 2
	}
	if pane := s.latest.Pane(change.Window); pane != nil {
		now.picture = pane.Picture
	}
	c := s.candidateAt(change)
	switch {
	case c == nil:
		c = &now
		c.first, c.awaited = s.latest.Ended, !s.overdue()
		s.candidates = append(s.candidates, c)
	case seen[c]: // one text went, and another came in its place
	case !c.present || s.ticked(c, &now):
		// One change may come in steps: a text is emptied first, or a page is read while it is being replaced.
		now.first, now.flips, now.awaited = c.first, c.flips+1, !s.overdue() && s.latest.Began-c.first < FollowUp
		*c = now
	}
	seen[c] = true
	if s.latest.Began-c.since < c.hold {
		return false
	}
	s.Counters[key] = true
	return true
}

// noteReverted notes the candidates whose places are as they were before the input.
func (s *Settler) noteReverted(seen map[*candidate]bool) {
	for _, c := range s.candidates {
		if c.present && !seen[c] {
			c.present, c.since, c.hold = false, s.latest.Ended, 2*TickTime
			c.flips++
			c.awaited = c.awaited && c.flashed
		}
	}
}

// flashes returns the texts that showed once, went, and have not come back as a blinking one would.
func (s *Settler) flashes() (changes []scene.Change) {
	for _, c := range s.candidates {
		if !c.present && c.awaited && s.latest.Began-c.since >= c.hold {
			flash := c.Change
			flash.Weight, flash.Check = scene.Firm, nil
			changes = append(changes, flash)
		}
	}
	return changes
}

func (s *Settler) ticked(old, now *candidate) bool {
	if old.Check != nil && now.Check != nil {
		return old.Text != now.Text // a tree knows of text before it is painted, so the paint is no further tick
	}
	return old.picture != nil && now.picture != nil &&
		slices.ContainsFunc(scene.Patches(scene.Crop(old.picture, old.Box.Union(now.Box)), now.picture, s.Scale), scene.Patch.Solid)
}
