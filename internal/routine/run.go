package routine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// pass is the interpreter's state in one routine, during one Pass.
type pass struct {
	*Session
	Pass
	*progress

	section  section
	caller   *pass  // of the routine that has called this one, or nil
	row      *pass  // what the steps of a setup, a pop-up or recover have interrupted
	mentions Values // of the secret parameters
	tables   map[string]gui.Table
	round    string // which lines of the loops are being entered
}

// progress is how far a row has got. The routines that it calls share it.
type progress struct {
	top *pass // whose hooks and variables are the row's

	expected *Value                // the expectation of the last required step, or nil
	failure  string                // an error box that the last write brought up, and that no step has dealt with
	excused  func(verify.Box) bool // the error boxes that its steps are there to dismiss
	typed    []string
	way      way
	commits  commits
	lastStep *Step

	writing   bool // BeforeWrite has been called
	sent      bool
	sentAside bool // by a setup or a pop-up's steps
	verified  bool // the last required write was seen to have its effect
	answered  bool // or it went to a tool, whose answer is all that can be known of it
	finished  bool // Commit has been called
}

// runBlock runs statements in order, and returns the halt of the first that fails.
func (p *pass) runBlock(ctx context.Context, block []statement) *Halt {
	for _, statement := range block {
		step := statement.head()
		if step.Optional && step.place.last && p.section == inSteps {
			if halt := p.finish(ctx); halt != nil {
				return halt
			}
		}
		if pause := p.runner.Pause; pause != nil {
			next := Upcoming{Routine: p.routine.Name, Line: step.Line, Step: p.runner.Redact(p.describeSafely(step))}
			if err := pause(ctx, p.outer, next); err != nil {
				return p.haltWith(ctx, step, err)
			}
		}
		if halt := p.clearKnownPopups(ctx); halt != nil {
			return halt
		}
		if halt := statement.run(ctx, p); halt != nil {
			return halt
		}
	}
	return nil
}

func (s *Step) run(ctx context.Context, p *pass) *Halt {
	tool := p.tools[s.Action]
	if s.fills(tool) && !s.Optional {
		p.commits.pressed = false
	}
	result := p.runStep(ctx, s)
	if !result.OK {
		return p.halt(ctx, s, result)
	}
	p.way = p.way.after(s, tool)
	if !s.Optional {
		p.lastStep = s
	}
	return nil
}

// finish ends the row's required steps.
func (p *pass) finish(ctx context.Context) *Halt {
	if p.finished || p.lastStep == nil {
		return nil
	}
	p.finished = true
	if p.failure != "" {
		_ = p.clearKnownPopups(ctx) // what it leaves is reported below
	}
	var err error
	p.verified = p.verified && p.way.hidden == nil
	if p.failure != "" {
		err = action.Errorf(action.ExpectationFailed, "the program reports an error: %s", scene.Quote(p.failure))
	} else if p.top.Commit != nil {
		err = p.top.Commit(p.output(), p.verified || p.answered)
	}
	if err == nil {
		return nil
	}
	halt := p.haltWith(ctx, p.lastStep, err)
	halt.Result.Sent = p.sent
	return halt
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
	if p.runner.Healer != nil && !p.isCallee && p.section == inSteps && obstructed(result) && !p.outer.Options().DryRun {
		return p.heal(ctx, step, result)
	}
	return result
}

func (p *pass) beginWrite() error {
	if p.writing || p.top.BeforeWrite == nil {
		return nil
	}
	p.writing = true
	return p.top.BeforeWrite(p.output())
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
	result = p.perform(ctx, &write{step: step, tool: p.tools[step.Action], call: call, round: p.round}, values, timeout)
	if !step.Optional && result.OK {
		p.noteProof(step, result)
	}
	if step.Into != "" && result.OK {
		values[step.Into], err = step.read(result)
		if p.keepTable(step, result) && result.Truncated && step.Extract == nil {
			values[step.Into], err = result.Detail, nil // the loop has all of it
		}
		if err != nil && !p.planned {
			result.Fail(err)
		} else if err != nil || result.Outcome == action.Planned {
			values[step.Into] = "1" // nothing was there to read yet
		}
	}
	return result
}

// perform sends a step's call, and asks whether the program has refused the row.
func (p *pass) perform(ctx context.Context, w *write, values Values, timeout time.Duration) action.Result {
	var verdict error
	script := p.scriptOf(w, values)
	script.Meanwhile = p.meanwhile(w.step, w, &verdict)
	w.result = p.send(ctx, w.step, w.call, script, timeout)
	p.sent = p.sent || w.result.Sent
	if status := journal.EndOf(w.result).Status; verdict == nil && p.sent && (status == journal.Done || status == journal.Failed) {
		stored := p.commits.stored
		if w.result.Sent {
			stored = p.storedBefore(w)
		}
		verdict = p.refusal(ctx, w.step, stored, false, !w.result.OK)
	}
	if verdict != nil {
		w.result.Fail(verdict)
	}
	if w.result.Sent && w.step.Action != "read_table" {
		p.noteWrite(w, values)
	}
	return w.result
}

func (p *pass) noteWrite(w *write, values Values) {
	expected, _ := messageOf(w.step.expect, values) // a step may expect no text
	w.says = []string{w.result.Evidence.Message, w.intent.Message}
	if w.result.OK {
		w.says = append(w.says, expected.Text)
	}
	for _, check := range w.result.Evidence.Checks {
		w.says = append(w.says, check.Text)
	}
	w.values = verify.Entered{}.With(slices.Collect(maps.Values(values))...)
	p.commits.note(*w)
	if w.intent.Text != "" {
		p.typed = append(p.typed, w.intent.Text)
	}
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
	if step.checked() && !p.tools.writes(step) {
		p.commits.noteWait(step)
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
	for owner := p; owner != nil; owner = owner.caller {
		for _, name := range owner.routine.Variables() {
			if value, read := owner.Values[name]; read && !p.planned {
				output[name] = cmp.Or(output[name], p.runner.Redact(value))
			}
		}
	}
	return output
}

func (p *pass) outcome(ctx context.Context, halt *Halt) Outcome {
	outcome := Outcome{Output: p.output(), Halt: halt, Sent: p.sent || p.sentAside}
	if halt != nil {
		outcome.Status, outcome.Summary = journal.EndOf(halt.Result).Status, halt.pass.routine.Name+" "+halt.String()
		unsaved := outcome.Status == journal.Failed && !p.finished && p.commits.none() && p.recovers(ctx, halt)
		outcome.Repeatable = !p.sent || outcome.Status == journal.Rejected || unsaved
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
