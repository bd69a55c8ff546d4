package routine

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
)

// Runner runs routines.
type Runner struct {
	Home   string              // the state folder, which keeps approvals and ledgers
	Redact func(string) string // takes the secrets out of a text
	Healer Healer              // nil unless a step that finds no target may be repaired
}

// Run does the routine once, in a job that the caller ends.
func (rn *Runner) Run(ctx context.Context, job *engine.Job, r *Routine, given Values) Outcome {
	s, values, err := rn.openAndBind(ctx, job, r, given)
	if err == nil {
		err = s.Approve(ctx)
	}
	if err != nil {
		return NotStarted(err)
	}
	return s.WithRepairs(s.Run(ctx, Pass{Values: values, Last: true}))
}

// Session is one routine at work in one job, for any number of passes.
type Session struct {
	runner   *Runner
	routine  *Routine
	tools    toolset
	outer    *engine.Job // the caller's, which the routine's approval does not cover
	approved bool
	secret   map[string]bool // by parameter

	job  *engine.Job // the last step's, which holds the lock
	lock *action.Lock

	pending   []pendingStep
	repairs   map[*Step][]*Step
	announced map[*Step]bool // the steps whose message box has told of success
	planned   bool           // a dry run has passed its first write
}

// Open finds the routine's pictures and tools.
func (rn *Runner) Open(ctx context.Context, job *engine.Job, r *Routine) (*Session, error) {
	for _, picture := range r.pictures() {
		if _, err := os.Stat(r.picturePath(picture)); err != nil {
			return nil, r.errorAt(picture.Line, "the picture %s is missing; keep a routine's pictures beside it", r.picturePath(picture))
		}
	}
	s := &Session{runner: rn, routine: r, tools: toolset{}, outer: job, repairs: map[*Step][]*Step{}, announced: map[*Step]bool{}}
	s.secret = r.secretParams()
	return s, s.tools.add(ctx, job.Engine(), r, r.Steps)
}

// openAndBind opens a session for a single pass with these values.
func (rn *Runner) openAndBind(ctx context.Context, job *engine.Job, r *Routine, given Values) (*Session, Values, error) {
	s, err := rn.Open(ctx, job, r)
	if err != nil {
		return nil, nil, err
	}
	s.conceal(given)
	values, err := s.Bind(given)
	return s, values, err
}

// Bind adds the defaults to the given values, and finds all that can be wrong with a pass before it begins.
func (s *Session) Bind(given Values) (Values, error) {
	values, err := s.routine.bind(given)
	if err != nil {
		return nil, err
	}
	return values, s.tools.check(s.routine, values)
}

// Pass is one way through the steps.
type Pass struct {
	Values Values // from Bind
	Last   bool   // no other pass follows

	// BeforeWrite, if set, is called before the first write, with the variables so far. An error halts the pass.
	BeforeWrite func(output Values) error
	// Commit, if set, is called once the last required step has succeeded. Confirmed is false if the last write was
	// sent to the desktop and its effect was not seen. An error halts the pass.
	Commit func(output Values, confirmed bool) error
}

// Run makes one pass.
func (s *Session) Run(ctx context.Context, opts Pass) Outcome {
	p := &pass{Session: s, Pass: opts, mentions: s.conceal(opts.Values)}
	p.Values = maps.Clone(opts.Values)
	if s.job != nil {
		s.job.ForgetEntries()
	}
	// The last pass's job is kept if it has the same windows, since its lock outlasts a change of title.
	names, _ := s.routine.windows(p.Values) // Bind has seen the error
	lock := action.SavedLock(names, s.routine.Apps)
	if s.job == nil || !slices.Equal(lock.Names, s.lock.Names) {
		s.lock = lock
		s.job = s.outer.Nested(engine.Options{Lock: s.lock, Yes: s.approved, Scripted: true})
	}
	return p.outcome(p.runBlock(ctx, s.routine.body))
}

// send performs a step's call, waiting this long for its target. Each step's job descends from the last one's, so that
// a dry run knows what it has planned.
func (s *Session) send(ctx context.Context, step *Step, call action.Call, script action.Script, timeout time.Duration) action.Result {
	if s.planned {
		timeout = action.NoWait
	}
	opts := engine.Options{Pictures: filepath.Dir(s.routine.Path), TargetTimeout: timeout, Scripted: true, Script: script}
	var job *engine.Job
	if step.inFile {
		s.job = s.job.Nested(opts)
		job = s.job
	} else {
		opts.Lock = s.lock
		job = s.outer.Nested(opts)
	}
	result := job.Do(ctx, call)
	s.planned = s.planned || result.Outcome == action.Planned
	return result
}
