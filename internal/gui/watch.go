package gui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// Since says from when on an expectation must have come true.
type Since int

// The baselines of an expectation.
const (
	SinceReady     Since = iota // a write's Step.Ready has just observed its window
	SinceNow                    // any other write is about to be performed
	SinceLastWrite              // a read waits for what the job's last write set off
	Standing                    // it only has to hold
)

// Watch observes the screen for an expectation.
type Watch struct {
	o             *operation
	expected      *verify.Expectation
	baseline      *scene.Text // nil where it only has to hold
	began         time.Time   // of the first check
	blankSince    time.Time   // when a dialog was first seen with nothing in it
	unlistedSince time.Time   // when the program first told of a dialog that was not listed
	pixels        pixelWatch
	oldGrids      map[desktop.NodeID]*gridRows // the long grids, in the baseline
	grids         map[desktop.NodeID]*gridRows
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
	tool.Desktop, tool.Traits = true, action.Traits{Essential: true, Waits: true}
	return tool
}

// Watch takes an expectation's baseline.
func (c *Controller) Watch(ctx context.Context, scope *action.Scope, asked action.Common, since Since) (*Watch, error) {
	o, err := c.begin(ctx, action.Request{Scope: scope, Common: asked}, false)
	if err != nil {
		return nil, err
	}
	w := &Watch{o: o, expected: verify.Standing(*asked.Expect, o.state.memory)}
	last := o.History
	switch {
	case since == SinceNow:
		if err := w.observe(ctx); err != nil {
			return nil, err
		}
		o.noteGrids(ctx, commit.Unknown)
		w.baseline, w.pixels.before = o.Now.Text(), o.Now
	case since == Standing || last.Before == nil:
		return w, nil
	default:
		w.baseline, o.Sense, o.Home = last.Before, last.Sense, last.Home
		w.pixels.before = o.state.lastBefore.Load()
	}
	if since != SinceLastWrite {
		w.expected, err = verify.OfWrite(*asked.Expect, w.baseline, o.state.memory)
		if err == nil {
			w.knowOldRows()
		}
		return w, err
	}
	w.expected = verify.OfWait(*asked.Expect, last.Before, last.After, o.state.memory)
	w.knowOldRows()
	if asked.Window != "" || o.Home.PID != scope.Attention.PID {
		o.Home = desktop.Window{}
	}
	return w, nil
}

// observe reads the job's window, and any that its program has opened since the baseline.
func (w *Watch) observe(ctx context.Context) error {
	o := w.o
	all, err := o.Windows(ctx)
	if err != nil {
		return err
	}
	if o.Home.ID == 0 {
		if err := o.ChooseHome(ctx, all, o.Window); err != nil && action.CodeOf(err) != action.TargetNotFound {
			return err
		}
	}
	return o.ObserveThese(ctx, all, w.watched)
}

func (w *Watch) watched(all scene.Windows) scene.Windows {
	if !w.expected.NeedsText() && w.baseline == nil {
		return nil
	}
	family := w.o.Family(all)
	return all.Where(func(win desktop.Window) bool {
		related := win.PID != 0 && (win.PID == w.o.Home.PID || win.PID == w.o.Scope.Attention.PID)
		if !w.expected.NeedsText() { // only a message box could speak against a title
			return (related || family.Has(win.ID)) && (win.Kind == desktop.KindDialog || win.Modal) && !w.baseline.Windows.Has(win.ID)
		}
		if family.Has(win.ID) || w.baseline == nil || !related || !scene.Workable(win) {
			return family.Has(win.ID)
		}
		// What was read in a window has not gone just because the window is minimised, or has left the family.
		wasRead := slices.ContainsFunc(w.baseline.Panes, func(p scene.PaneText) bool { return p.Window.ID == win.ID })
		return wasRead || !w.baseline.Windows.Has(win.ID) && !win.Minimized
	})
}

// Check observes once, and returns an error unless the expectation is met: poll.NotYet while it still may be.
func (w *Watch) Check(ctx context.Context) error {
	if w.began.IsZero() {
		w.began = time.Now()
	}
	if err := w.observe(ctx); err != nil {
		return err
	}
	w.o.NoteSettled()
	text := w.o.Now.Text()
	w.expected.Script = w.o.Scope.Script
	if !samePictures(w.pixels.read, w.o.Now) {
		w.expected.SetPainted(verify.Painted{})
	}
	unmet := w.expected.Judge(text, time.Since(w.began))
	if unmet != nil && w.expected.NeedsText() && poll.Retries(unmet) && w.readGrids(ctx) {
		unmet = w.expected.Judge(text, time.Since(w.began))
	}
	if unmet == nil {
		return w.awaitDialog(text)
	}
	if !w.expected.Missing() {
		return unmet
	}
	read, err := w.readPixels(ctx)
	if err != nil || !read {
		return cmp.Or(err, unmet)
	}
	if err := w.expected.Judge(text, time.Since(w.began)); err != nil {
		return err
	}
	return w.awaitDialog(text)
}

// awaitDialog gives a dialog that is opening a moment to show its text, which may be an error.
func (w *Watch) awaitDialog(text *scene.Text) error {
	blank := slices.ContainsFunc(text.Panes, func(pane scene.PaneText) bool {
		return len(pane.Lines) == 1 && pane.Window.Kind == desktop.KindDialog && w.baseline != nil && !w.baseline.Windows.Has(pane.Window.ID)
	})
	unlisted := slices.ContainsFunc(w.o.Now.Panes, func(pane *scene.Pane) bool { return pane.Opening })
	if blank && isRecent(&w.blankSince, verify.FollowUp) || unlisted && isRecent(&w.unlistedSince, w.o.SettleLimit()) {
		return poll.NotYet(action.ExpectationFailed, "a dialog is opening, and shows nothing yet")
	}
	return nil
}

// isRecent notes the time of its first call, and reports whether that is less than a limit ago.
func isRecent(since *time.Time, limit time.Duration) bool {
	if since.IsZero() {
		*since = time.Now()
	}
	return time.Since(*since) < limit
}

// ProvesTask observes once, for verify.Expectation.ProvesTask.
func (w *Watch) ProvesTask(ctx context.Context, backdrop *action.Backdrop, own verify.Own) (bool, error) {
	if err := w.observe(ctx); err != nil {
		return false, err
	}
	return w.expected.ProvesTask(w.o.Now, backdrop, own), nil
}
