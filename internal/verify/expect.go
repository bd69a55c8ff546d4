// Package verify decides what an action did, from scenes before and after it. It reads no desktop and no clock: its
// callers observe, and wait for as long as it answers poll.NotYet.
package verify

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Expectation judges an action.Expect against a baseline. If "Saved" shows in the baseline, only a new "Saved" meets it:
// one more, one that went and came back, or one that stays while the program visibly takes the input.
type Expectation struct {
	Memory
	Script action.Script

	expect   action.Expect
	counters []*counter
	before   *scene.Text // nil where it only has to hold

	oldWindows scene.Windows             // those that had the expected title all along
	wasThere   bool                      // what is expected to go has been seen
	listedIn   map[desktop.WindowID]bool // the windows where it has been seen: true if in a row
	repeat     repeatWatch
	failure    string // an error message that showed, if only for a moment
	painted    Painted
	grids      map[desktop.NodeID]*gridProof
	missing    bool
	metAt      *time.Duration // when a weak proof first held
}

// Memory is what a job remembers of the screens before its writes.
type Memory struct {
	Entered   Entered
	Uncovered map[desktop.WindowID]scene.PaneText // each drawn window, when nothing last covered it
}

// Note adds the screen just before a write.
func (m *Memory) Note(s *scene.Text) {
	m.Entered = m.Entered.With(inputsOf(s)...)
	uncovered := map[desktop.WindowID]scene.PaneText{}
	for id, pane := range m.Uncovered {
		if s.Windows.Has(id) {
			uncovered[id] = pane
		}
	}
	for _, pane := range s.Panes {
		if pane.Drawn && !pane.Covered {
			uncovered[pane.Window.ID] = pane
		}
	}
	m.Uncovered = uncovered
}

// Painted is what OCR read in windows that have a tree, in the baseline and now.
type Painted struct{ Before, After []string }

// Standing makes an expectation with no baseline, which only has to hold.
func Standing(expect action.Expect, memory Memory) *Expectation {
	return &Expectation{
		Memory: memory, expect: expect, wasThere: true, counters: newCounters(expect, memory.Entered),
		listedIn: map[desktop.WindowID]bool{}, grids: map[desktop.NodeID]*gridProof{},
	}
}

// OfWrite makes the expectation of a write that is about to be sent.
func OfWrite(expect action.Expect, before *scene.Text, memory Memory) (*Expectation, error) {
	e := OfWait(expect, before, nil, memory)
	// If the baseline is incomplete, old text could look new.
	if len(e.counters) > 0 && slices.ContainsFunc(before.Panes, func(p scene.PaneText) bool { return p.Unsure }) {
		return nil, action.Errorf(action.Timeout, "nothing was sent, since its effect could not be proven: %s", before.Partial)
	}
	e.oldWindows, e.wasThere = e.titled(before.Windows), shows(before, expect.Gone)
	return e, nil
}

// OfWait makes the expectation of a read that follows a write. Its texts must be new since before that write; a window
// only has to be there. After may be nil.
func OfWait(expect action.Expect, before, after *scene.Text, memory Memory) *Expectation {
	e := Standing(expect, memory)
	e.before = before
	e.placeGone(before)
	for _, c := range e.counters {
		for _, pane := range before.Panes {
			c.countBaseline(pane, memory.Uncovered[pane.Window.ID])
		}
		if after != nil {
			c.observe(after) // to note what went away while the write settled
		}
	}
	return e
}

// NeedsText reports whether all the windows must be read. Otherwise those that have opened are enough.
func (e *Expectation) NeedsText() bool { return len(e.counters) > 0 || e.expect.Gone != "" }

// Missing reports whether the last observation had an expected text nowhere but in fields. A tree may have left it out.
func (e *Expectation) Missing() bool { return e.missing }

// SetPainted gives the text that the following observations have in their pixels.
func (e *Expectation) SetPainted(painted Painted) { e.painted = painted }

func occurrences(lines []string, text string) (count int) {
	if strings.Contains(text, "\n") {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		count += scene.Occurrences(line, text)
	}
	return count
}

func shows(s *scene.Text, text string) bool {
	return text != "" && slices.ContainsFunc(s.Panes, func(p scene.PaneText) bool { return occurrences(Lines(p.Lines), text) > 0 })
}

func (e *Expectation) titled(all scene.Windows) scene.Windows {
	return all.Where(func(w desktop.Window) bool {
		return e.expect.Window != "" && !w.Own && len(scene.Windows{w}.Named(e.expect.Window)) > 0
	})
}

// Judge takes the next observation, made this long after the first, and returns an error unless the expectation is met.
// The error is poll.NotYet, except for an error box, after which there is nothing to wait for.
func (e *Expectation) Judge(s *scene.Text, elapsed time.Duration) error {
	unmet := []error{e.judgeWindow(s), e.judgeGone(s)}
	var proof []match
	e.missing = false
	for _, c := range e.counters {
		matches, err := e.judgeCounter(c, s, elapsed)
		proof, unmet = append(proof, matches...), append(unmet, err)
	}
	err := errors.Join(unmet...)
	if surprise := e.judgeUnexpected(s, proof, err == nil); surprise != nil {
		return surprise
	}
	if err == nil && e.Script.Saves && e.strengthOf(proof) == weak {
		e.metAt = cmp.Or(e.metAt, &elapsed)
		if elapsed-*e.metAt < FollowUp {
			return poll.NotYet(action.ExpectationFailed, "the expectation has held too briefly to rule out an error")
		}
	}
	return err
}

// judgeCounter returns the matches that meet a counter, or why there are none.
func (e *Expectation) judgeCounter(c *counter, s *scene.Text, elapsed time.Duration) ([]match, error) {
	seen := c.observe(s)
	if seen.fresh != nil {
		return seen.fresh, nil
	}
	if listed := e.findInGrids(c); listed != nil {
		return listed, nil
	}
	if !seen.outside && c.recounted == nil {
		e.missing = true
		painted, fresh := c.findPainted(e.painted)
		if fresh {
			return painted, nil
		}
		seen.old = append(seen.old, painted...)
	}
	switch {
	case seen.old != nil && e.saidAgain(s, seen.old, elapsed):
		return seen.old, nil
	case seen.old != nil:
		return nil, poll.NotYet(action.ExpectationFailed, "%s was already showing beforehand, and nothing else shows that the "+
			"program took the input. It may have: look before you send it again", c.what())
	case c.recounted != nil:
		return nil, poll.NotYet(action.ExpectationFailed, "%s was in the list beforehand, and the list has no more of it now. "+
			"Look before you send the input again", c.what())
	case seen.rejected != nil:
		return nil, poll.NotYet(action.ExpectationFailed, "%s does not show as a message of its own; the program says %s",
			c.what(), quoteShort(seen.rejected[0].message()))
	case s.Partial != "":
		return nil, poll.NotYet(action.ExpectationFailed, "%s does not show; %s", c.what(), s.Partial)
	}
	return nil, poll.NotYet(action.ExpectationFailed, "%s does not show", c.what())
}

func quoteShort(message string) string { return scene.Quote(scene.Shorten(message, 300)) }

func (e *Expectation) judgeWindow(s *scene.Text) error {
	titled := e.titled(s.Windows)
	e.oldWindows = e.oldWindows.Where(func(old desktop.Window) bool { return titled.Has(old.ID) })
	switch {
	case e.expect.Window == "" || len(titled) > len(e.oldWindows):
		return nil
	case len(titled) > 0:
		return poll.NotYet(action.ExpectationFailed, "the window %q was already open beforehand, which proves nothing", e.expect.Window)
	}
	return poll.NotYet(action.ExpectationFailed, "no window %q has opened", e.expect.Window)
}

func (e *Expectation) judgeGone(s *scene.Text) error {
	text := e.expect.Gone
	there := shows(s, text)
	e.wasThere = e.wasThere || there
	e.placeGone(s)
	switch {
	case text == "":
		return nil
	case there:
		return poll.NotYet(action.ExpectationFailed, "%q still shows", text)
	case !e.wasThere:
		return poll.NotYet(action.ExpectationFailed, "%q did not show beforehand, so its absence proves nothing", text)
	}
	for _, pane := range s.Panes {
		// The rows out of view could hide a row, but no dialog or message.
		beside := pane.Long && !pane.Unsure && len(e.listedIn) > 0 && !e.listedIn[pane.Window.ID]
		if pane.Partial != "" && !beside {
			return poll.NotYet(action.ExpectationFailed, "%q cannot be shown to be gone: %s", text, pane.Partial)
		}
	}
	return nil
}

// placeGone notes where the text that is expected to go stands.
func (e *Expectation) placeGone(s *scene.Text) {
	text := e.expect.Gone
	if text == "" {
		return
	}
	for _, pane := range s.Panes {
		count := occurrences(Lines(pane.Lines), text)
		if count > 0 {
			loose := occurrences(Lines(without(pane.Lines, func(p scene.Phrase) bool { return p.Listed })), text)
			e.listedIn[pane.Window.ID] = e.listedIn[pane.Window.ID] || loose < count
		}
	}
}
