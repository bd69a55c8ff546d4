// Package verify decides what an action did, from scenes before and after it. It reads no desktop and no clock: its
// callers observe, and wait for as long as it answers poll.NotYet.
package verify

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Expectation judges an action.Expect against a baseline. If "Saved" shows in the baseline, only a new "Saved" meets it:
// one more, or one that went and came back.
type Expectation struct {
	expect   action.Expect
	counters []*counter

	oldWindows scene.Windows // those that had the expected title all along
	wasThere   bool          // what is expected to go has been seen
}

// counter counts the matches of a text or pattern in each window. It is met when a window has more of one than at its
// lowest: "Saved 18" after "Saved 17" is new for a pattern, and a second "Saved" in a log is new for a text.
type counter struct {
	what     string
	find     func(lines []string) map[string]int
	lowest   map[desktop.WindowID]map[string]int
	lastLine map[desktop.WindowID]string
}

// Standing makes an expectation with no baseline, which only has to hold.
func Standing(expect action.Expect) *Expectation {
	e := &Expectation{expect: expect, wasThere: true}
	e.addCounters()
	return e
}

// OfWrite makes the expectation of a write that is about to be sent. Uncovered has each window's lines from when
// nothing last covered it.
func OfWrite(expect action.Expect, before *scene.Text, uncovered map[desktop.WindowID][]string) (*Expectation, error) {
	e := Standing(expect)
	// If the baseline is incomplete, old text could look new.
	if len(e.counters) > 0 && slices.ContainsFunc(before.Panes, func(p scene.PaneText) bool { return p.Unsure }) {
		return nil, action.Errorf(action.Timeout, "nothing was sent, since its effect could not be proven: %s", before.Partial)
	}
	e.countBaseline(before, uncovered)
	e.oldWindows, e.wasThere = e.titled(before.Windows), shows(before, expect.Gone)
	return e, nil
}

// OfWait makes the expectation of a read that follows a write. Its texts must be new since before that write; a window
// only has to be there. After may be nil.
func OfWait(expect action.Expect, before, after *scene.Text, uncovered map[desktop.WindowID][]string) *Expectation {
	e := Standing(expect)
	e.countBaseline(before, uncovered)
	if after != nil {
		_ = e.Judge(after) // to note what went away while the write settled
	}
	return e
}

// NeedsText reports whether windows must be read. Otherwise their titles are enough.
func (e *Expectation) NeedsText() bool { return len(e.counters) > 0 || e.expect.Gone != "" }

func (e *Expectation) addCounters() {
	add := func(what string, find func([]string) map[string]int) {
		e.counters = append(e.counters, &counter{what, find, map[desktop.WindowID]map[string]int{}, map[desktop.WindowID]string{}})
	}
	if text := e.expect.Text; text != "" {
		add("the text "+scene.Quote(text), func(lines []string) map[string]int {
			if count := occurrences(lines, text); count > 0 {
				return map[string]int{text: count}
			}
			return map[string]int{}
		})
	}
	if e.expect.Matches != "" {
		pattern := regexp.MustCompile("(?m)" + e.expect.Matches) // it was compiled when it was read
		add("a match of "+scene.Quote(e.expect.Matches), func(lines []string) map[string]int {
			found := pattern.FindAllString(strings.Join(lines, "\n"), -1)
			if found == nil { // a prompt ends in a space, which OCR cannot see
				found = pattern.FindAllString(strings.Join(lines, " \n")+" ", -1)
			}
			counts := map[string]int{}
			for _, match := range found {
				counts[scene.Fold(match)]++
			}
			return counts
		})
	}
}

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
	return slices.ContainsFunc(s.Panes, func(p scene.PaneText) bool { return occurrences(p.Lines, text) > 0 })
}

func (e *Expectation) countBaseline(before *scene.Text, uncovered map[desktop.WindowID][]string) {
	for _, pane := range before.Panes {
		id := pane.Window.ID
		for _, t := range e.counters {
			t.lowest[id], t.lastLine[id] = t.find(pane.Lines), pane.Lines[len(pane.Lines)-1]
			if !pane.Covered {
				continue
			}
			// An old message does not become new by coming out from under a dialog.
			for found, count := range t.find(uncovered[id]) {
				t.lowest[id][found] = max(t.lowest[id][found], count)
			}
		}
	}
}

func (e *Expectation) titled(all scene.Windows) scene.Windows {
	return all.Where(func(w desktop.Window) bool {
		return e.expect.Window != "" && !w.Own && len(scene.Windows{w}.Named(e.expect.Window)) > 0
	})
}

// Judge takes the next observation, and returns a poll.NotYet error unless the expectation is met.
func (e *Expectation) Judge(s *scene.Text) error {
	unmet := []error{e.judgeWindow(s), e.judgeGone(s)}
	for _, t := range e.counters {
		unmet = append(unmet, t.judge(s))
	}
	return errors.Join(unmet...)
}

func (t *counter) judge(s *scene.Text) error {
	met, old := false, false
	for _, pane := range s.Panes {
		if !pane.Legible {
			continue
		}
		id, lines := pane.Window.ID, pane.Lines
		counts, lowest := t.find(lines), t.lowest[id]
		for found, count := range counts {
			met, old = met || count > lowest[found], true
		}
		for found := range lowest {
			if !pane.Unsure && !pane.Covered {
				lowest[found] = min(lowest[found], counts[found])
			}
		}
		// A terminal scrolls old prompts away as new ones come, so that their number says little.
		met = met || pane.Window.Terminal && len(t.find(lines[len(lines)-1:])) > 0 && len(t.find([]string{t.lastLine[id]})) == 0
	}
	switch {
	case met:
		return nil
	case old:
		return poll.NotYet(action.ExpectationFailed, "%s was already showing beforehand, which proves nothing; expect something new", t.what)
	case s.Partial != "":
		return poll.NotYet(action.ExpectationFailed, "%s does not show; %s", t.what, s.Partial)
	}
	return poll.NotYet(action.ExpectationFailed, "%s does not show", t.what)
}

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
	switch {
	case text == "":
		return nil
	case there:
		return poll.NotYet(action.ExpectationFailed, "%q still shows", text)
	case !e.wasThere:
		return poll.NotYet(action.ExpectationFailed, "%q did not show beforehand, so its absence proves nothing", text)
	case s.Partial != "":
		return poll.NotYet(action.ExpectationFailed, "%q cannot be shown to be gone: %s", text, s.Partial)
	}
	return nil
}
