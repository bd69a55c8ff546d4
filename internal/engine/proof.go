package engine

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/gui"
	"deskbot/internal/verify"
)

// task is what a job knows that bears on whether a task in words is done. A nil task notes nothing.
type task struct {
	began  time.Time
	sent   bool           // any write, also in a run that this one continues
	typed  []string       // each text that was typed into a field
	loose  []string       // each text that was typed elsewhere, as into a terminal or a cell
	failed *action.Result // the last write, if it failed
	// mayBeLate says that the failed write was sent, and that its effect may yet show. Typed text is read back at once.
	mayBeLate bool
}

// Verdict is how things stand for a driver that takes its task to be done.
type Verdict struct {
	// Verified says that the expectation holds, and neither held all along nor rests on what the job itself typed.
	Verified bool
	// Failed is the last write, if it failed and nothing has made up for that. The task is then not done.
	Failed *action.Result
}

// BeginTask says that a model is about to work on a task in this job. Its forms are guarded, and Prove can be asked.
func (j *Job) BeginTask() {
	j.task, j.scope.Backdrop = &task{began: time.Now()}, &action.Backdrop{}
	if j.forms == nil {
		j.GuardForms(&commit.History{})
	}
}

func (t *task) noteWrite(traits action.Traits, result action.Result) {
	switch {
	case t == nil, result.Error == action.AlreadyDone:
	case result.OK && traits.Arranges, !result.OK && traits.Harmless:
	case result.OK:
		t.failed = nil
	default:
		t.failed, t.mayBeLate = &result, result.Sent && traits.Gesture != action.Typing
	}
}

// noteLateEffect takes a wait that came true as the effect of a write that was sent and seemed to fail.
func (t *task) noteLateEffect() {
	if t != nil && t.mayBeLate {
		t.failed = nil
	}
}

func (t *task) noteSent(traits action.Traits, intent action.Intent) {
	if t == nil {
		return
	}
	t.sent = true
	if traits.Gesture != action.Typing || intent.Form == nil {
		return
	}
	if _, inField := intent.Form.Field(intent.Form.Aim); inField {
		t.typed = append(t.typed, intent.Text)
	} else {
		t.loose = append(t.loose, intent.Text)
	}
}

// Prove judges the end of the task that BeginTask began. It waits up to limit for expect, which may be nil, and reports
// EXPECTATION_FAILED if that does not hold.
func (j *Job) Prove(ctx context.Context, expect *action.Expect, limit time.Duration) (Verdict, error) {
	failed := j.task.failed
	if expect == nil {
		return Verdict{Failed: failed}, nil
	}
	if err := j.Check(ctx, *expect, limit); err != nil {
		return Verdict{}, err
	}
	// A press that never reached the program has not saved what is waiting in a form, whatever an earlier one showed.
	if failed != nil && (!j.task.sent || !failed.Sent && j.forms.Uncommitted()) {
		return Verdict{Failed: failed}, nil
	}
	proven, err := j.provesTask(ctx, *expect)
	if !proven {
		return Verdict{Failed: failed}, err
	}
	return Verdict{Verified: true}, nil
}

// provesTask reports whether an expectation that holds is the program's own word on the task.
func (j *Job) provesTask(ctx context.Context, expect action.Expect) (bool, error) {
	if expect.File != "" {
		return true, nil
	}
	j.acting.Lock()
	defer j.acting.Unlock()
	ctx, cancel := j.Context(ctx)
	defer cancel()
	own := verify.Own{Typed: j.task.typed, Values: j.forms.Values(), Loose: j.task.loose}
	j.mu.Lock()
	var backdrop *action.Backdrop
	if j.state.wroteAt.After(j.task.began) {
		backdrop = j.scope.Backdrop
	}
	j.mu.Unlock()
	watch, err := j.engine.parts.GUI.Watch(ctx, &j.scope, action.Common{Expect: &expect}, gui.Standing)
	if err != nil {
		return false, withCause(ctx, err)
	}
	proven, err := watch.ProvesTask(ctx, backdrop, own)
	return proven, withCause(ctx, err)
}
