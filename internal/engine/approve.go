package engine

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/deadline"
	"deskbot/internal/disk"
	"deskbot/internal/gate"
	"deskbot/internal/journal"
)

func denial(verdict gate.Verdict) error { return action.Errorf(action.Denied, "%s", verdict.Reason) }

// Approvals returns the rules by which the job's writes get a yes.
func (j *Job) Approvals() approval.Rules {
	rules := approval.Rules{Yes: j.opts.Yes, Unattended: j.opts.AutoApprove, Programs: &j.trusted, Grant: j.grant}
	if j.opts.Approver != nil {
		rules.Prompt = j.prompt
	}
	return rules
}

// prompt shows a request to the person, without its secrets.
func (j *Job) prompt(ctx context.Context, req approval.Request) (approval.Answer, error) {
	ctx, cancel := j.Context(ctx)
	defer cancel()
	defer j.openQuestion()()
	req.Run = j.ID()
	shown := approval.Request{Intent: action.Intent{Picture: req.Intent.Picture}}
	if err := json.Unmarshal(action.MapStrings(action.Encode(req), j.engine.parts.Vault.Redact), &shown); err != nil {
		return approval.Answer{}, err
	}
	answer, err := j.opts.Approver.Approve(ctx, shown)
	return answer, withCause(ctx, err)
}

// Ask puts a question to the person.
func (j *Job) Ask(ctx context.Context, question string) (string, error) {
	if j.opts.Approver == nil {
		return "", action.Errorf(action.NeedsApproval, "there is nobody to ask")
	}
	ctx, cancel := j.Context(ctx)
	defer cancel()
	defer j.openQuestion()()
	answer, err := j.opts.Approver.Ask(ctx, j.engine.parts.Vault.Redact(question))
	return answer, withCause(ctx, err)
}

// openQuestion lets the person use the mouse and keyboard without pausing the job, until the returned function is called.
func (r *run) openQuestion() func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.questions++
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.questions--
		r.graceUntil = time.Now().Add(inputGrace)
	}
}

// ApprovedBatch is Batch with one question before the first input. An action asks again if, when its turn comes, it is
// not what the person saw. The error says why the batch was not begun.
func (j *Job) ApprovedBatch(ctx context.Context, calls []action.Call) ([]action.Result, error) {
	if j.opts.DryRun {
		return j.Batch(ctx, calls), nil
	}
	grants, err := j.Approvals().ApproveBatch(ctx, j.preview(ctx, calls))
	if err != nil {
		return nil, err
	}
	var results []action.Result
	inner := j.Nested(Options{})
	for i, call := range calls {
		inner.grant = grants[i]
		results = append(results, inner.Do(ctx, call))
		if !results[i].OK {
			break
		}
	}
	return results, nil
}

// preview judges calls without performing or journaling anything, and returns a grant for each that would ask. It stops
// at the first call that is bound to fail.
func (j *Job) preview(ctx context.Context, calls []action.Call) []*approval.Grant {
	j.acting.Lock()
	defer j.acting.Unlock()
	ctx, cancel := j.Context(ctx)
	defer cancel()

	grants := make([]*approval.Grant, len(calls))
	written, worked := false, map[string]bool{}
	for i, call := range calls {
		a := &attempt{Job: j, entry: journal.Action{Call: call}}
		limited, stop := deadline.With(ctx)
		err := a.judge(limited)
		stop()
		switch code := action.CodeOf(err); {
		case err != nil && (!written || code == action.Denied || code == action.BadArguments || code == action.ToolNotFound):
			return grants
		case err != nil && a.tool.Effect != action.Read: // an earlier action may bring up its target
			grants[i] = approval.AsGiven(a.entry.Call, nil)
		case err != nil || a.entry.Verdict.Tier != gate.Ask:
		case written && a.goesToFocus() && !a.entry.Verdict.Irreversible: // an earlier action may move the focus
			grants[i] = approval.AsGiven(a.entry.Call, a.step.Intent.Window)
		default:
			grants[i] = approval.Observed(a.request())
		}
		if grants[i] != nil && err == nil && a.step.Intent.Window != nil {
			app := a.step.Intent.Window.App
			if !worked[app] { // from then on, the batch itself changes what the program shows
				grants[i].Values = a.shown()
			}
			worked[app] = !a.tool.Harmless || worked[app]
		}
		written = written || err == nil && a.step.Intent.Effect == action.Write
	}
	return grants
}

// goesToFocus reports keyboard input that names no target.
func (a *attempt) goesToFocus() bool {
	var args struct{ Target json.RawMessage }
	intent := a.step.Intent
	return (intent.Keys != nil || intent.Text != "") && json.Unmarshal(a.req.Args, &args) == nil && args.Target == nil
}

func (j *Job) verdict(intent action.Intent) gate.Verdict {
	circumstances := gate.Circumstances{
		Gateway: j.opts.Gateway,
		Expand:  disk.Expand,
		Folders: []string{realPath(j.scope.Workspace), j.scope.Scratch},
	}
	if intent.Input {
		circumstances.Typed = j.typed()
	}
	return j.engine.parts.Policy.Judge(intent, circumstances)
}

func (j *Job) permit(intent action.Intent) error {
	if verdict := j.verdict(intent); verdict.Tier == gate.Deny {
		return denial(verdict)
	}
	return nil
}

// typed reads what was lately typed on this desktop, by any process. It is forgotten with the session.
func (r *run) typed() (typed gate.Typed) {
	if data, err := os.ReadFile(filepath.Join(r.engine.parts.Shared, typedFile)); err == nil {
		_ = json.Unmarshal(data, &typed) // a damaged file is an empty one
	}
	return typed
}

func (r *run) noteTyped(intent action.Intent) {
	data := action.Encode(r.typed().After(intent))
	if err := os.WriteFile(filepath.Join(r.engine.parts.Shared, typedFile), data, 0o600); err != nil {
		r.stop(action.Errorf(action.ToolFailed, "what was typed cannot be remembered for the gate: %v", err))
	}
}

// announce tells the person which window the run works in, before its first input there.
func (r *run) announce(intent action.Intent) {
	r.mu.Lock()
	first := intent.Window != nil && !r.announced
	r.announced = r.announced || first
	r.mu.Unlock()
	if first {
		r.Notice("working in window %q (%s)", intent.Window.Title, intent.Window.App)
	}
}
