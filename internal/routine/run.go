package routine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

// Runner runs routines.
type Runner struct {
	Home   string              // the state folder, which keeps approvals and ledgers
	Logs   string              // the journals, from which a repair is read
	Redact func(string) string // takes the secrets out of a text
	Saver  *Saver              // turns a repair into steps
	Healer Healer              // nil unless a step that finds no target may be repaired
}

// session is one routine at work in one job, for any number of passes.
type session struct {
	*Runner
	routine *Routine
	tools   toolset
	outer   *engine.Job // the caller's, which the routine's approval does not cover
	covered bool

	job  *engine.Job // the last step's, which holds the lock
	lock []string

	skipped []skip // the optional steps whose pop-ups may still come
	repairs map[*Step][]*Step
	planned bool // a dry run has passed its first write
}

// Run does the routine once, in a job that the caller ends.
func (rn *Runner) Run(ctx context.Context, job *engine.Job, r *Routine, given Values) Outcome {
	s, values, err := rn.check(ctx, job, r, given)
	if err == nil {
		s.covered, err = rn.approve(ctx, job, r, s.tools)
	}
	if err != nil {
		return refusal(err)
	}
	return s.once(ctx, values)
}

func (rn *Runner) open(ctx context.Context, job *engine.Job, r *Routine) (*session, error) {
	tools, err := r.prepare(ctx, job.Engine())
	return &session{Runner: rn, routine: r, tools: tools, outer: job, repairs: map[*Step][]*Step{}}, err
}

// check finds all that can be wrong with one pass before it begins.
func (rn *Runner) check(ctx context.Context, job *engine.Job, r *Routine, given Values) (*session, Values, error) {
	values, err := r.Bind(given)
	if err != nil {
		return nil, nil, err
	}
	s, err := rn.open(ctx, job, r)
	if err != nil {
		return nil, nil, err
	}
	return s, values, s.tools.check(r, values)
}

func (s *session) once(ctx context.Context, values Values) Outcome {
	p := &pass{session: s, values: values, last: true}
	return s.withRepairs(p.outcome(p.run(ctx)))
}

// confine starts the job of the steps, unless the last pass's has the same windows: its lock outlasts a change of title.
func (s *session) confine(values Values) {
	if lock, _ := s.routine.windows(values); s.job == nil || !slices.Equal(lock, s.lock) { // check has seen the error
		s.lock, s.job = lock, s.outer.Nested(engine.Options{Windows: lock, Yes: s.covered, Scripted: true})
	}
}

// send performs a call, waiting this long for its target. Each step's job descends from the last one's, so that a dry
// run knows what it has planned.
func (s *session) send(ctx context.Context, call action.Call, patience time.Duration, approved bool) action.Result {
	if s.planned {
		patience = glance
	}
	opts := engine.Options{Pictures: filepath.Dir(s.routine.Path), Patience: patience, Scripted: true}
	var job *engine.Job
	if approved {
		s.job = s.job.Nested(opts)
		job = s.job
	} else {
		opts.Windows = s.lock
		job = s.outer.Nested(opts)
	}
	result := job.Do(ctx, call)
	s.planned = s.planned || result.Outcome == action.Planned
	return result
}

// number is the step's place in the file, from 1. Those of a repair have the place of the step that they stand for.
func (s *session) number(step *Step) int {
	return 1 + slices.IndexFunc(s.routine.Steps, func(own *Step) bool { return own == step || slices.Contains(s.repairs[own], step) })
}

// pass is one way through the steps.
type pass struct {
	*session
	values Values
	last   bool // no other pass follows

	// beforeWrite is called before the first write, and afterProof once the last required step has succeeded.
	beforeWrite, afterProof func() error

	sent     bool
	verified bool // the last required write was seen to have its effect
	answered bool // or it went to a tool, whose answer is all that can be known of it
}

// run returns nil if it got through.
func (p *pass) run(ctx context.Context) *Halt {
	p.confine(p.values)
	final := lastRequired(p.routine.Steps)
	for i, step := range p.routine.Steps {
		result := p.take(ctx, step, i > final)
		if result.OK && i == final && p.afterProof != nil {
			if err := p.afterProof(); err != nil {
				result.Fail(err)
			}
		}
		if !result.OK {
			return p.halt(ctx, step, result)
		}
	}
	return nil
}

func lastRequired(steps []*Step) int {
	for i, step := range slices.Backward(steps) {
		if !step.Optional {
			return i
		}
	}
	return -1
}

// take does one step of the file. Trailing says that only optional steps are left.
func (p *pass) take(ctx context.Context, step *Step, trailing bool) (result action.Result) {
	if step.Optional {
		return p.try(ctx, step, trailing && p.last)
	}
	if repair := p.repairs[step]; repair != nil {
		for _, part := range repair {
			if result = p.insist(ctx, part); !result.OK {
				break
			}
		}
		return result
	}
	if result = p.insist(ctx, step); p.Healer != nil && obstructed(result) && !p.outer.Options().DryRun {
		return p.heal(ctx, step, result)
	}
	return result
}

// do performs a step once.
func (p *pass) do(ctx context.Context, step *Step, values Values, patience time.Duration) action.Result {
	result, writes := action.Result{Action: step.Action}, p.tools.writes(step)
	call, err := p.callOf(step, values)
	if err == nil && writes && p.beforeWrite != nil {
		err, p.beforeWrite = p.beforeWrite(), nil
	}
	if err != nil {
		result.Fail(err)
		return result
	}
	result = p.send(ctx, call, patience, slices.Contains(p.routine.Steps, step))
	p.sent = p.sent || result.Sent
	if !step.Optional && result.OK {
		p.weigh(step, result)
	}
	if step.Into != "" && result.OK {
		if values[step.Into], err = step.read(result); err != nil && !p.planned {
			result.Fail(err)
		} else if err != nil || result.Outcome == action.Planned {
			values[step.Into] = "1" // nothing was there to read yet
		}
	}
	return result
}

func (p *pass) callOf(step *Step, values Values) (action.Call, error) {
	tool := p.tools[step.Action]
	// Where other steps lead into other windows, this one means the routine's own.
	if len(p.routine.Windows) == 1 && len(p.lock) > 1 && tool.Desktop && step.Action != "launch" && field(step.args, "window") == nil {
		args := *step.args
		args.Content = append(slices.Clone(args.Content), text("window"), text(p.routine.Windows[0]))
		step = &Step{Action: step.Action, args: &args}
	}
	call, err := step.call(tool, values)
	if err != nil {
		return call, action.Errorf(action.BadArguments, "%v", err)
	}
	return call, nil
}

// weigh notes what a required step proves. A wait speaks for the write before it.
func (p *pass) weigh(step *Step, result action.Result) {
	switch confirmed := result.Outcome == action.Confirmed; {
	case p.tools.writes(step):
		p.verified, p.answered = confirmed, !p.tools[step.Action].Desktop
	case confirmed:
		p.verified = true
	}
}

// read returns the value that the step takes from its result.
func (s *Step) read(result action.Result) (string, error) {
	value := strings.TrimSpace(result.Text)
	if value == "" {
		value = result.Path
	}
	if s.Extract == nil {
		if result.Truncated {
			return "", action.Errorf(action.ToolFailed, "what was read is too long to be whole; take a part of it with extract")
		}
		return value, nil
	}
	found := s.Extract.FindStringSubmatch(value)
	if found == nil {
		return "", &action.Error{Code: action.ExpectationFailed, Actual: &value, Detail: fmt.Sprintf("%.300q does not match", value)}
	}
	return found[min(1, len(found)-1)], nil
}

func (p *pass) output() Values {
	output := Values{}
	for _, name := range p.routine.Variables() {
		if value, read := p.values[name]; read && !p.planned {
			output[name] = value
		}
	}
	return output
}

func (p *pass) outcome(halt *Halt) Outcome {
	outcome := Outcome{Output: p.output(), Halt: halt, sent: p.sent}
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
