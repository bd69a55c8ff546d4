package agent

import (
	"context"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

type doneArgs struct {
	Summary string `json:"summary" jsonschema:"for the user: the answer, or what was done and what was not"`
	Success *bool  `json:"success"`
}

// proof is what the run knows that bears on a model's claim to be done.
type proof struct {
	denial  string         // of the last action, if the gate denied it
	refuted *action.Expect // a claim that the screen contradicted, with nothing done since
	warned  bool           // it has claimed success after a failed write, with nothing done since
}

func (p *proof) did(result action.Result) {
	if result.Sent {
		*p = proof{}
	}
	if result.Error == action.Denied {
		p.denial = result.Detail
	}
}

// done ends the run, unless the model claims a success that the screen or its own results contradict.
func (r *run) done(ctx context.Context, call action.Call, result *action.Result) error {
	var args doneArgs
	common, err := decode(call, &args)
	if err != nil {
		return err
	}
	end := journal.End{Status: journal.Done, Summary: strings.TrimSpace(args.Summary)}
	switch {
	case args.Success != nil && !*args.Success:
		end.Status = journal.Failed
	case r.job.Options().DryRun:
		end.Status, result.Outcome = journal.Planned, action.Planned
	default:
		if err := r.checkSuccess(ctx, common, &end); err != nil {
			return err
		}
	}
	if end.Status == journal.Failed && r.proof.denial != "" {
		end.Status = journal.Refused
		if !strings.Contains(end.Summary, r.proof.denial) {
			end.Summary = fmt.Sprintf("%s (%s)", end.Summary, r.proof.denial)
		}
	}
	if end.Verified {
		result.Outcome = action.Confirmed
	}
	r.end = &end
	return nil
}

// checkSuccess checks a claim of success. One that follows a failed write goes back to the model once, and then fails the run.
func (r *run) checkSuccess(ctx context.Context, claim action.Common, end *journal.End) error {
	expect := claim.Expect
	if expect == nil || expect.Nothing {
		expect = r.proof.refuted // to drop the evidence is not to answer it
	}
	verdict, err := r.job.Prove(ctx, expect, claim.Timeout.Or(0))
	if err != nil {
		if action.CodeOf(err) == action.ExpectationFailed {
			r.proof.refuted = expect
		}
		return fmt.Errorf("not accepted as done: %w. Finish the task, or expect what does prove it, or give success false", err)
	}
	failed := verdict.Failed
	switch {
	case failed != nil && !r.proof.warned:
		r.proof.warned = true
		return action.Errorf(action.ExpectationFailed, "not accepted as done: the last write, %s, failed with %s. Finish the task, "+
			"or expect what the program shows now that it is finished, or give success false", failed.Action, failed.Error)
	case failed != nil:
		end.Status = journal.Failed
		end.Summary = fmt.Sprintf("the last write, %s, failed with %s: %s. The model said: %s", failed.Action, failed.Error, failed.Detail, end.Summary)
	case expect != nil && !verdict.Verified:
		r.job.Notice("%s proves nothing: it held all along, or shows only where it was typed", expect)
	}
	end.Verified = verdict.Verified
	return nil
}
