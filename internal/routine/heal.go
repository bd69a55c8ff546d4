package routine

import (
	"context"
	"fmt"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/secret"
)

// Healer repairs steps for the length of one session.
type Healer interface {
	// Heal does a failed step in another way, and returns the steps that would do the same again. Sent says, also beside
	// an error, that input may have reached a program.
	Heal(ctx context.Context, job *engine.Job, failure Failure) (repair []*Step, sent bool, err error)
	// Patch returns the routine's file with the repairs so far, and the difference.
	Patch(r *Routine) (file []byte, diff string, err error)
}

// Failure is a step that found no target, and sent nothing.
type Failure struct {
	Routine *Routine
	Step    *Step
	Values  Values
	Detail  string
	// Verify checks the step's own expectation, given the result of the repair's last action.
	Verify func(last action.Result) error
}

// heal has a step repaired, outside the routine's approval. The repair replaces the step on later passes; the file is
// not changed.
func (p *pass) heal(ctx context.Context, step *Step, failure action.Result) action.Result {
	p.outer.Notice("step %d found no way (%s); the model is asked to repair it", step.Number, failure.Detail)
	if err := p.beginWrite(); err != nil {
		failure.Fail(err)
		return failure
	}
	repair, sent, err := p.runner.Healer.Heal(ctx, p.outer.Nested(engine.Options{Lock: p.lock, Scripted: true}), Failure{
		Routine: p.routine, Step: step, Values: p.Values, Detail: failure.Detail,
		Verify: func(last action.Result) error { return p.verifyRepair(ctx, step, last) },
	})
	failure.Sent, p.sent = sent, p.sent || sent
	if sent {
		p.commits.stored = step // nothing is known of what the model pressed
	}
	if err == nil {
		err = p.tools.add(ctx, p.outer.Engine(), p.routine, repair)
	}
	if err != nil {
		failure.Detail += fmt.Sprintf("; the model did not repair it: %v", err)
		if code := action.CodeOf(err); code == action.Stopped || code == action.Denied {
			failure.Error = code
		}
		return failure
	}
	for _, part := range repair {
		part.Number, part.Line, part.place = step.Number, step.Line, step.place
	}
	p.repairs[step] = repair
	return action.Result{Action: step.Action, OK: true, Sent: sent}
}

func (p *pass) verifyRepair(ctx context.Context, step *Step, last action.Result) (err error) {
	if p.tools.writes(step) {
		p.verified, p.answered = last.Outcome == action.Confirmed, false
	}
	if step.checked() {
		wait := &Step{Action: "wait", Line: step.Line, Args: &Value{Kind: Map, Items: []*Value{step.expect}}}
		if timeout := step.Args.Get("timeout"); timeout != nil {
			wait.Args.Items = append(wait.Args.Items, timeout)
		}
		if err := p.tools.add(ctx, p.outer.Engine(), p.routine, []*Step{wait}); err != nil {
			return err
		}
		if err := p.do(ctx, wait, p.Values, time.Second).Err(); err != nil {
			return err
		}
	}
	if step.Into != "" {
		if secret.Mentioned(last.Text + last.Path) { // last comes from the journal, which keeps no exact copy
			return action.Errorf(action.Denied, "what the repair read holds a secret, so it cannot be entered; correct the step by hand")
		}
		last.Exact = action.Exact{Text: last.Text, Path: last.Path}
		p.Values[step.Into], err = step.read(last)
	}
	return err
}

// WithRepairs adds to an outcome the file as healing would change it.
func (s *Session) WithRepairs(outcome Outcome) Outcome {
	if len(s.repairs) == 0 {
		return outcome
	}
	var err error
	if outcome.Healed, outcome.Diff, err = s.runner.Healer.Patch(s.routine); err != nil {
		s.outer.Notice("the repair cannot be written into the routine: %v", err)
	}
	return outcome
}
