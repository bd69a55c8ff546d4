package gui

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Since says from when on an expectation must have come true.
type Since int

// The baselines of an expectation.
const (
	SinceNow       Since = iota // a write is about to be performed
	SinceLastWrite              // a read waits for what the job's last write set off
	Standing                    // it only has to hold
)

// Watch follows an expectation on the screen. What was true at its baseline confirms nothing until it has lapsed and
// come back.
type Watch struct {
	o       *operation
	expect  action.Expect
	tallies []*tally
	start   *scene.Scene // nil where it only has to hold

	oldWindows scene.Windows // those that had the expected title all along
	wasThere   bool          // what is expected to go has been seen
}

// tally counts the finds of a text or pattern in each window. It is met when a window has more of one than at its
// lowest: "Saved 18" after "Saved 17" is news to a pattern, and a second "Saved" in a log is news to a text.
type tally struct {
	what     string
	find     func(lines []string) map[string]int
	lowest   map[desktop.WindowID]map[string]int
	lastLine map[desktop.WindowID]string
}

func waitTool() action.Tool {
	type waitArgs struct {
		Expect action.Expect `json:"expect"`
	}
	tool := action.Define("wait", action.Read,
		"Wait until expect holds, for 10 s or timeout. Text that already showed before the last write does not count.",
		func(_ context.Context, req action.Request, _ waitArgs) (*action.Step, error) {
			if req.Expect == nil || req.Expect.Nothing {
				return nil, action.Errorf(action.BadArguments, `wait needs something to wait for, such as "expect":{"text":"Done"}`)
			}
			return reading("wait for "+req.Expect.String(), func(context.Context, *action.Result) error { return nil }), nil
		})
	tool.Desktop = true
	return tool
}

// Watch takes an expectation's baseline.
func (h *Hands) Watch(ctx context.Context, scope *action.Scope, asked action.Common, since Since) (*Watch, error) {
	o, err := h.begin(ctx, action.Request{Scope: scope, Common: asked}, false)
	if err != nil {
		return nil, err
	}
	w := &Watch{o: o, expect: *asked.Expect, wasThere: since != SinceNow}
	w.addTallies()
	last := h.recall(scope.Attention)
	switch {
	case since == SinceNow && last.before != nil && last.after == nil && time.Since(last.readied) < fresh:
		w.begin(last.before, last.sense)
	case since == SinceNow:
		if err := w.look(ctx); err != nil {
			return nil, err
		}
		w.begin(o.now, o.sense)
	case since == SinceLastWrite && last.before != nil:
		w.begin(last.before, last.sense)
		w.oldWindows = nil // a window that is waited for only has to be there
		if last.after != nil {
			_ = w.judge(last.after) // for what lapsed while the write settled
		}
	}
	// What a baseline has missed would pass for news.
	if since == SinceNow && len(w.tallies) > 0 && w.start.Unsure() {
		return nil, action.Errorf(action.Timeout, "nothing was sent, since its effect could not be proven: %s", w.start.Partial())
	}
	if since == SinceLastWrite && (asked.Window != "" || o.home.PID != scope.Attention.PID) {
		o.home = desktop.Window{}
	}
	return w, nil
}

func (w *Watch) addTallies() {
	add := func(what string, find func([]string) map[string]int) {
		w.tallies = append(w.tallies, &tally{what, find, map[desktop.WindowID]map[string]int{}, map[desktop.WindowID]string{}})
	}
	if text := w.expect.Text; text != "" {
		add("the text "+scene.Quote(text), func(lines []string) map[string]int {
			if count := occurrences(lines, text); count > 0 {
				return map[string]int{text: count}
			}
			return map[string]int{}
		})
	}
	if w.expect.Matches != "" {
		pattern := regexp.MustCompile("(?m)" + w.expect.Matches) // it was compiled when it was read
		add("a match of "+scene.Quote(w.expect.Matches), func(lines []string) map[string]int {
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

func shows(s *scene.Scene, text string) bool {
	return slices.ContainsFunc(s.Panes, func(p *scene.Pane) bool { return occurrences(p.Lines(), text) > 0 })
}

func (w *Watch) begin(s *scene.Scene, sense scene.Sense) {
	w.start, w.o.sense, w.oldWindows = s, sense, w.titled(s)
	w.wasThere = w.wasThere || shows(s, w.expect.Gone)
	if len(s.Panes) > 0 {
		w.o.home = s.Panes[len(s.Panes)-1].Window
	}
	for _, pane := range s.Panes {
		lines := pane.Lines()
		for _, t := range w.tallies {
			t.lowest[pane.Window.ID], t.lastLine[pane.Window.ID] = t.find(lines), lines[len(lines)-1]
			if !s.BehindOthers(pane) {
				continue
			}
			// An old message does not become news by coming out from under a dialog.
			for found, count := range t.find(w.o.recall(w.o.Scope.Attention).inSight[pane.Window.ID]) {
				t.lowest[pane.Window.ID][found] = max(t.lowest[pane.Window.ID][found], count)
			}
		}
	}
}

func (w *Watch) titled(s *scene.Scene) scene.Windows {
	return s.Windows.Where(func(win desktop.Window) bool {
		return w.expect.Window != "" && !win.Own && len(scene.Windows{win}.Named(w.expect.Window)) > 0
	})
}

// look observes the job's window, and any that its program has opened since the baseline.
func (w *Watch) look(ctx context.Context) error {
	o := w.o
	all, err := o.windows(ctx)
	if err != nil {
		return err
	}
	if o.home.ID == 0 {
		if err := o.chooseHome(ctx, all, o.Window); err != nil && action.CodeOf(err) != action.TargetNotFound {
			return err
		}
	}
	o.now, err = o.eyes.ObserveSteady(ctx, all, o.windows, w.watched, o.sense)
	return err
}

func (w *Watch) watched(all scene.Windows) scene.Windows {
	if len(w.tallies) == 0 && w.expect.Gone == "" {
		return nil // titles are enough
	}
	family := w.o.family(all)
	return all.Where(func(win desktop.Window) bool {
		related := win.PID != 0 && (win.PID == w.o.home.PID || win.PID == w.o.Scope.Attention.PID)
		return family.Has(win.ID) || w.start != nil && related && scene.Workable(win) && !w.start.Windows.Has(win.ID)
	})
}

// Check looks once, and returns an error that Until waits out unless the expectation is met.
func (w *Watch) Check(ctx context.Context) error {
	if err := w.look(ctx); err != nil {
		return err
	}
	return w.judge(w.o.now)
}

func (w *Watch) judge(s *scene.Scene) error {
	unmet := []error{w.judgeWindow(s), w.judgeGone(s)}
	for _, t := range w.tallies {
		unmet = append(unmet, t.judge(s))
	}
	return errors.Join(unmet...)
}

func (t *tally) judge(s *scene.Scene) error {
	met, old := false, false
	for _, pane := range s.Panes {
		if !pane.Legible() {
			continue
		}
		id, lines := pane.Window.ID, pane.Lines()
		counts, lowest := t.find(lines), t.lowest[id]
		for found, count := range counts {
			met, old = met || count > lowest[found], true
		}
		for found := range lowest {
			if !pane.TimedOut && !s.BehindOthers(pane) {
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
	}
	return poll.NotYet(action.ExpectationFailed, "%s does not show%s", t.what, prefixed("; ", s.Partial()))
}

func (w *Watch) judgeWindow(s *scene.Scene) error {
	titled := w.titled(s)
	w.oldWindows = w.oldWindows.Where(func(old desktop.Window) bool { return titled.Has(old.ID) })
	switch {
	case w.expect.Window == "" || len(titled) > len(w.oldWindows):
		return nil
	case len(titled) > 0:
		return poll.NotYet(action.ExpectationFailed, "the window %q was already open beforehand, which proves nothing", w.expect.Window)
	}
	return poll.NotYet(action.ExpectationFailed, "no window %q has opened", w.expect.Window)
}

func (w *Watch) judgeGone(s *scene.Scene) error {
	text := w.expect.Gone
	there := shows(s, text)
	w.wasThere = w.wasThere || there
	switch {
	case text == "":
		return nil
	case there:
		return poll.NotYet(action.ExpectationFailed, "%q still shows", text)
	case !w.wasThere:
		return poll.NotYet(action.ExpectationFailed, "%q did not show beforehand, so its absence proves nothing", text)
	case s.Partial() != "":
		return poll.NotYet(action.ExpectationFailed, "%q cannot be shown to be gone: %s", text, s.Partial())
	}
	return nil
}
