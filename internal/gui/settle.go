package gui

import (
	"context"
	"slices"
	"time"
	"weak"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// takeBaseline makes the latest observation the one that effects are measured against, with pictures of this instant.
func (o *operation) takeBaseline(ctx context.Context) {
	o.Recapture(ctx)
	o.before = o.Now
	o.NoteBefore()
	if backdrop := o.Scope.Backdrop; backdrop != nil {
		verify.AddToBackdrop(backdrop, o.Now)
		backdrop.Fixed = true
	}
	o.state.memory.Note(o.History.Before)
	state, before := o.state, o.before
	state.lastBefore.Store(before)
	held := weak.Make(before)
	time.AfterFunc(keepScene, func() { state.lastBefore.CompareAndSwap(held.Value(), nil) })
}

// settle observes until the settler has decided, and sets the result's outcome. The caller gives its Cause and Moves.
func (o *operation) settle(ctx context.Context, result *action.Result, settler verify.Settler, wait bool) error {
	settler.Before, settler.Limit, settler.Scale, settler.Counters = o.before, o.SettleLimit(), o.Home.Scale, o.state.counters
	settler.Once = !wait
	sent := time.Now()
	o.Invalidate()
	if !wait { // an expectation has just been observed
		if all, err := o.Windows(ctx); err == nil {
			o.ReuseSettled(ctx, all)
		}
	}
	// The limit is only a backstop: the settler says when the wait is over.
	err := poll.Until(ctx, o.SettleLimit()+4*locate.CallLimit, func() error {
		began := time.Since(sent)
		maxAge := locate.TreePoll
		if !slices.ContainsFunc(o.Now.Panes, func(p *scene.Pane) bool { return p.HasTree || p.Hung }) {
			maxAge = time.Hour // what was read from pixels changes only with them
		}
		if err := o.refreshPainted(ctx, maxAge); err != nil {
			return err
		}
		done := settler.Add(verify.Sample{Scene: o.Now, Began: began, Ended: time.Since(sent)})
		if wait && !done {
			return poll.NotYet(action.NoChange, "nothing has changed")
		}
		return nil
	})
	if err != nil && action.CodeOf(err) != action.NoChange {
		return err
	}
	outcome, changes := settler.Result()
	result.Outcome = outcome
	o.reportEffect(result, changes)
	o.NoteSettled()
	return nil
}

func (o *operation) refreshPainted(ctx context.Context, maxAge time.Duration) error {
	if err := o.AwaitPaint(ctx); err != nil {
		return err
	}
	return o.Refresh(ctx, maxAge)
}

// limitIf returns limit, or no time at all for a Step.Verify that is told not to wait.
func limitIf(wait bool, limit time.Duration) time.Duration {
	if !wait {
		return 0
	}
	return limit
}

// reportEffect puts what was observed into a result, and follows the program to a window that the action opened.
func (o *operation) reportEffect(result *action.Result, changes []scene.Change) {
	verify.Effect{
		Before: o.before, After: o.Now, Changes: changes, Form: o.form, Entered: o.state.memory.Entered, Picture: o.Observer.Composite(o.Now),
	}.Report(result)
	verify.AddToBackdrop(o.Scope.Backdrop, o.Now)
	o.NoteAfter()
	opened, found := o.Now.Windows.First(func(w desktop.Window) bool {
		return w.Kind == desktop.KindWindow && w.PID == o.Home.PID && w.PID != 0 && !o.before.Windows.Has(w.ID)
	})
	if found {
		o.WorkIn(o.Now.Windows, opened)
	}
}
