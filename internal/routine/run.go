package routine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
)

// pass is the interpreter's state during one Pass.
type pass struct {
	*Session
	Pass

	mentions Values // of the secret parameters
	expected *Value // the expectation of the last required step, or nil
	failure  string // an error box that the last write brought up, and that no step has dealt with

	writing  bool // BeforeWrite has been called
	sent     bool
	verified bool // the last required write was seen to have its effect
	answered bool // or it went to a tool, whose answer is all that can be known of it
}

// runBlock runs statements in order, and returns the halt of the first that fails.
func (p *pass) runBlock(ctx context.Context, block []statement) *Halt {
	for _, statement := range block {
		if halt := statement.run(ctx, p); halt != nil {
			return halt
		}
	}
	return nil
}

func (s *Step) run(ctx context.Context, p *pass) *Halt {
	result := p.runStep(ctx, s)
	if result.OK && s.commits {
		if err := p.commit(); err != nil {
			result.Fail(err)
		}
	}
	if !result.OK {
		return p.halt(ctx, s, result)
	}
	return nil
}

// commit ends the pass's required steps.
func (p *pass) commit() error {
	if p.failure != "" {
		return action.Errorf(action.ExpectationFailed, "the program reports an error: %s", scene.Quote(p.failure))
	}
	p.verified = p.verified && p.unprovenSave() == nil
	if p.Commit == nil {
		return nil
	}
	return p.Commit(p.output(), p.verified || p.answered)
}

// runStep does a step of the file, or its repair.
func (p *pass) runStep(ctx context.Context, step *Step) (result action.Result) {
	if step.Optional {
		return p.runOptional(ctx, step)
	}
	if repair := p.repairs[step]; repair != nil {
		for _, part := range repair {
			result = p.runRequired(ctx, part)
			if !result.OK {
				break
			}
		}
		return result
	}
	result = p.runRequired(ctx, step)
	if p.runner.Healer != nil && obstructed(result) && !p.outer.Options().DryRun {
		return p.heal(ctx, step, result)
	}
	return result
}

func (p *pass) beginWrite() error {
	if p.writing || p.BeforeWrite == nil {
		return nil
	}
	p.writing = true
	return p.BeforeWrite(p.output())
}

// do performs a step once.
func (p *pass) do(ctx context.Context, step *Step, values Values, timeout time.Duration) action.Result {
	result, writes := action.Result{Action: step.Action}, p.tools.writes(step)
	call, err := p.callOf(step, values)
	if err == nil && writes {
		err = p.beginWrite()
	}
	if err != nil {
		result.Fail(err)
		return result
	}
	result = p.send(ctx, step, call, p.scriptOf(step, values), timeout)
	p.sent = p.sent || result.Sent
	if !step.Optional && result.OK {
		p.noteProof(step, result)
	}
	if step.Into != "" && result.OK {
		values[step.Into], err = step.read(result)
		if err != nil && !p.planned {
			result.Fail(err)
		} else if err != nil || result.Outcome == action.Planned {
			values[step.Into] = "1" // nothing was there to read yet
		}
	}
	return result
}

func (p *pass) callOf(step *Step, values Values) (action.Call, error) {
	tool := p.tools[step.Action]
	step = p.withMentions(step)
	// Where other steps lead into other windows, this one means the routine's own.
	if len(p.routine.Windows) == 1 && len(p.lock.Names) > 1 && tool.Desktop && !tool.OpensWindow && step.Args.Get("window") == nil {
		args := append(slices.Clone(step.Args.Items), textValue("window", p.routine.Windows[0]))
		step = &Step{Action: step.Action, Args: &Value{Kind: Map, Items: args}}
	}
	call, err := step.call(tool, values)
	if err != nil {
		return call, action.Errorf(action.BadArguments, "%v", err)
	}
	return call, nil
}

// noteProof notes what a required step proves. A wait speaks for the write before it.
func (p *pass) noteProof(step *Step, result action.Result) {
	if step.checked() || p.tools.writes(step) {
		p.expected, p.failure = step.expect, ""
	}
	if !step.checked() && result.Evidence.Failed {
		p.failure = result.Evidence.Message
	}
	confirmed := result.Outcome == action.Confirmed
	switch {
	case p.tools.writes(step):
		p.verified, p.answered = confirmed, !p.tools[step.Action].Desktop
	case confirmed:
		p.verified = true
	}
}

func (p *pass) output() Values {
	output := Values{}
	for _, name := range p.routine.Variables() {
		if value, read := p.Values[name]; read && !p.planned {
			output[name] = p.runner.Redact(value)
		}
	}
	return output
}

func (p *pass) outcome(halt *Halt) Outcome {
	outcome := Outcome{Output: p.output(), Halt: halt, Sent: p.sent}
	if halt != nil {
		outcome.Status, outcome.Summary = journal.EndOf(halt.Result).Status, p.routine.Name+" "+halt.String()
		return outcome
	}
	outcome.Status, outcome.Verified, outcome.Summary = journal.Done, p.verified, "the routine "+p.routine.Name
	if p.outer.Options().DryRun {
		outcome.Status, outcome.Verified = journal.Planned, false
	}
	for _, name := range p.routine.Variables() {
		if value, read := outcome.Output[name]; read {
			outcome.Summary += fmt.Sprintf("\n  %s: %q", name, value)
		}
	}
	return outcome
}
