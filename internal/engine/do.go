package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/commit"
	"deskbot/internal/deadline"
	"deskbot/internal/gate"
	"deskbot/internal/journal"
	"deskbot/internal/locate"
)

// attempt is one call from validation to its result.
type attempt struct {
	*Job
	tool   action.Tool
	req    action.Request
	step   *action.Step
	entry  journal.Action
	seq    int // of the entry, once it is in the journal
	result action.Result

	approved []action.Shown        // the values that the person saw, if their yes was for this action
	changed  []approval.Difference // from those of an earlier yes, which has lapsed

	password string    // a digest of the one that is typed
	sentAt   time.Time // when a write began
}

// Do runs one action. Whatever happens is in the result.
func (j *Job) Do(ctx context.Context, call action.Call) action.Result {
	j.acting.Lock()
	defer j.acting.Unlock()
	ctx, cancel := j.Context(ctx)
	defer cancel()

	began := time.Now()
	a := &attempt{Job: j, entry: journal.Action{Call: call}, result: action.Result{Action: call.Name, OK: true}}
	ctx, stop := deadline.With(ctx)
	defer stop()
	if err := withCause(ctx, a.execute(ctx)); err != nil {
		a.result.Fail(err)
	}
	a.withholdUnplaced()
	a.remember()
	a.redact()
	a.close(time.Since(began))
	return a.result
}

// Batch runs actions in order until one fails, and returns a result for each that was attempted.
func (j *Job) Batch(ctx context.Context, calls []action.Call) []action.Result {
	var results []action.Result
	for _, call := range calls {
		result := j.Do(ctx, call)
		results = append(results, result)
		if !result.OK {
			break
		}
	}
	return results
}

func (a *attempt) execute(ctx context.Context) error {
	if err := a.awaitResume(ctx); err != nil {
		return err
	}
	if a.opts.DryRun {
		return a.plan(ctx, a.judgeRestored(ctx))
	}
	for call := a.entry.Call; ; {
		err := a.judgeRestored(ctx)
		if err == nil {
			err = a.authorize(ctx)
		}
		if err == nil { // answering the prompt moved the focus, and the window may have changed meanwhile
			a.changed, err = a.recheck(ctx)
		}
		if err != nil {
			return err
		}
		if len(a.changed) == 0 {
			return a.perform(ctx)
		}
		// Start over, so that the question and the journal show the window as it is now.
		a.Notice("the window changed while it waited for approval, so deskbot asks again")
		a.entry, a.approved = journal.Action{Call: call}, nil
		deadline.Suspend(ctx)
	}
}

// judge validates, locates and asks the gate. A denial comes before any failure to locate.
func (a *attempt) judge(ctx context.Context) (err error) {
	call := a.entry.Call
	if a.tool, err = a.engine.Tool(ctx, call.Name); err != nil {
		return err
	}
	if a.tool.Denied != "" {
		return action.Errorf(action.Denied, "%s", a.tool.Denied)
	}
	a.req = action.Request{Args: call.Args, Seen: call.Seen, Scope: &a.scope}
	if !a.tool.Verbatim {
		if a.req.Common, a.req.Args, err = call.Split(); err != nil {
			return err
		}
	}
	a.restoreMarks()
	if a.tool.Desktop {
		a.startDeadline(ctx)
	}
	a.step, err = a.tool.Prepare(ctx, a.req)
	if a.step == nil {
		return err
	}
	intent := &a.step.Intent
	intent.Tool, intent.Gesture = call.Name, a.tool.Gesture
	if intent.Effect == "" {
		intent.Effect = a.tool.Effect
	}
	a.entry.Intent, a.entry.Verdict = intent, a.verdict(*intent)
	a.forgetPassword()
	if a.entry.Verdict.Tier == gate.Deny {
		return denial(a.entry.Verdict)
	}
	if check := a.scope.Script.Check; check != nil && err == nil {
		return check(*intent)
	}
	return err
}

// settlesPerStep is how many times gui.settle a desktop action may take, besides its target's wait and its timeout.
const settlesPerStep = 60

// startDeadline bounds a desktop action from locating to verifying, however many waits and calls it takes. Other tools
// have timeouts of their own.
func (a *attempt) startDeadline(ctx context.Context) {
	settle := max(locate.DefaultSettle, time.Duration(a.engine.parts.Config.GUI.Settle))
	limit := a.scope.TargetTimeout + a.req.Timeout.Or(expectLimit) + settlesPerStep*settle
	deadline.Start(ctx, limit, action.Errorf(action.Timeout, "%s passed its deadline of %v; observe to see how far it got, "+
		"and raise gui.settle if the program is just slow", a.tool.Name, limit.Round(time.Second)))
}

func (a *attempt) writes() bool {
	return a.step.Intent.Effect != action.Read && !a.step.Intent.Composite
}

// authorize takes the lease on the desktop, and asks the person if the gate says so.
func (a *attempt) authorize(ctx context.Context) error {
	defer deadline.Suspend(ctx)() // people and other jobs may take any time
	intent := a.step.Intent
	if err := a.refuseRepeat(); err != nil {
		return err
	}
	if intent.Input {
		if err := a.Acquire(ctx); err != nil {
			return err
		}
		a.announce(intent)
	}
	if a.entry.Verdict.Tier == gate.Ask {
		var err error
		a.entry.Approval, a.approved, err = a.Approvals().Approve(ctx, a.request())
		a.result.Declined = errors.Is(err, approval.ErrDeclined)
		if err != nil {
			return err
		}
	}
	return a.awaitResume(ctx)
}

func (a *attempt) perform(ctx context.Context) error {
	expected, err := a.takeBaseline(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(a.writeAhead(), a.noteTypedSecrets()); err != nil {
		return err
	}
	if a.writes() && a.opts.BeforeWrite != nil {
		if err := a.opts.BeforeWrite(ctx); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if a.writes() {
		a.sentAt = time.Now()
	}
	if err := a.step.Perform(ctx, &a.result); err != nil {
		return err
	}
	return a.verify(ctx, expected)
}

// verify settles the outcome. An expectation that holds has the last word, even over a read-back that differs.
func (a *attempt) verify(ctx context.Context, expected *expectation) error {
	var unmet, unseen error
	if expected != nil {
		unmet = expected.await(ctx)
	}
	if a.step.Verify != nil && ctx.Err() == nil {
		unseen = a.step.Verify(ctx, &a.result, expected == nil)
	}
	switch {
	case expected != nil && unmet == nil:
		a.result.Outcome = action.Confirmed
		return nil
	case unseen != nil:
		return unseen
	case unmet != nil && a.result.Outcome == action.Confirmed:
		a.result.Outcome = action.Changed
	case unmet == nil && a.result.Outcome == action.Unchanged && a.req.Expect == nil && !commit.OnKeypad(a.step.Intent):
		return action.Errorf(action.NoChange, "%s was sent, and nothing changed on the screen. It may still have counted: "+
			`look before you go on. Give "expect":"nothing" where no effect is meant to show`,
			a.step.Intent.Summary)
	case a.result.Outcome == "" && a.writes():
		a.result.Outcome = action.Unverified
	}
	if unmet == nil {
		return ctx.Err()
	}
	return unmet
}

// plan is the dry run: reads run, and writes are judged but not performed.
func (a *attempt) plan(ctx context.Context, judged error) error {
	if judged == nil && !a.writes() {
		skipped := a.planned && a.req.Expect != nil
		if skipped {
			a.req.Expect = nil
		}
		judged = a.perform(ctx)
		if judged == nil {
			a.planned = a.planned || a.result.Outcome == action.Planned
			if skipped {
				a.result.Outcome = action.Planned
			}
			return nil
		}
	}
	notYet := []action.Code{action.TargetNotFound, action.StaleRef, action.TargetDisabled, action.TargetCovered,
		action.FocusLost, action.ToolFailed}
	if judged != nil && (!a.planned || !slices.Contains(notYet, action.CodeOf(judged))) {
		return judged
	}
	a.planned, a.result.Outcome, a.result.Located = true, action.Planned, new(judged == nil)
	a.scope.TargetTimeout = action.NoWait // what the plan would bring about is not worth waiting for
	if judged == nil {
		a.result.Point, a.result.Detail = a.step.Intent.Point, a.step.Intent.Summary
	}
	return nil
}

// writeAhead puts the action in the journal. Nothing is performed unless this succeeds.
func (a *attempt) writeAhead() (err error) {
	if a.seq != 0 {
		return nil
	}
	if a.entry.Intent != nil {
		a.entry.Before = journal.PictureOf(a.entry.Intent.Picture)
	}
	entry := a.entry
	if entry.Intent != nil && a.forms == nil { // only a model's run is resumed
		intent := *entry.Intent
		intent.Form, entry.Intent = nil, &intent
	}
	a.seq, err = a.record(journal.Event{Action: &entry})
	return err
}

// close puts the result in the journal.
func (a *attempt) close(took time.Duration) {
	after := a.result.Evidence.After
	if after == nil && len(a.result.Pictures) > 0 {
		after = a.result.Pictures[0]
	}
	if a.writeAhead() != nil {
		return
	}
	if a.forms == nil {
		a.result.Evidence.Response = nil
	}
	// The result stands whether or not it can be stored; the next action's entry fails in the same way.
	_ = a.Record(journal.Event{Result: &journal.Result{
		Result: a.result, Of: a.seq, Evidence: a.result.Evidence, After: journal.PictureOf(after),
		Millis: took.Milliseconds(),
	}})
}
