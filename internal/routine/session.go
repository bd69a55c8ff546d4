package routine

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/gui"
	"deskbot/internal/scene"
)

// Runner runs routines.
type Runner struct {
	Home    string              // the state folder, which keeps approvals and ledgers
	Library Library             // where the routines are that others name
	Redact  func(string) string // takes the secrets out of a text
	Healer  Healer              // nil unless a step that finds no target may be repaired
	// Pause, if set, is called before each step, and may wait for the person. An error halts the pass.
	Pause func(ctx context.Context, job *engine.Job, next Upcoming) error
}

// Upcoming is a step that is about to be taken.
type Upcoming struct {
	Routine string
	Line    int
	Step    string // with its values
}

// Run does the routine once, in a job that the caller ends.
func (rn *Runner) Run(ctx context.Context, job *engine.Job, r *Routine, given Values) Outcome {
	s, only, err := rn.openAndBind(ctx, job, r, given)
	if err == nil {
		err = s.Approve(ctx)
	}
	if err != nil {
		return NotStarted(err)
	}
	return s.WithRepairs(s.runOnce(ctx, only))
}

// runOnce makes the only pass, and leaves the starting screen behind if it can.
func (s *Session) runOnce(ctx context.Context, only Pass) Outcome {
	outcome := s.Run(ctx, only)
	if halt := s.Recover(ctx, outcome).Halt; halt != nil {
		outcome.Summary += "\nrecover " + halt.String()
	}
	return outcome
}

// Session is one routine at work in one job, for any number of passes.
type Session struct {
	*shared
	routine  *Routine
	isCallee bool
	callees  map[*call]*Session
	secret   map[string]bool // by parameter

	lock *action.Lock

	isSetUp bool
	atStart scene.Windows // those that were open after the setup

	pending   []pendingStep
	repairs   map[*Step][]*Step
	announced map[*Step]bool // the steps whose message box has told of success
}

// shared is what a session has in common with those of the routines that it calls.
type shared struct {
	runner   *Runner
	tools    toolset
	outer    *engine.Job // the caller's, which the routine's approval does not cover
	approved bool
	planned  bool // a dry run has left out a write, so the screen is no longer what the steps would meet
	passes   int
	lastPass *pass
}

// Open finds the routine's pictures and tools, and the routines that it calls.
func (rn *Runner) Open(ctx context.Context, job *engine.Job, r *Routine) (*Session, error) {
	s, err := rn.open(ctx, job.Engine(), r)
	if err == nil {
		s.outer = job
	}
	return s, err
}

func (rn *Runner) open(ctx context.Context, e *engine.Engine, r *Routine) (*Session, error) {
	if err := r.Link(rn.Library); err != nil {
		return nil, err
	}
	tools := toolset{}
	for _, member := range r.family() {
		for _, picture := range member.pictures() {
			path := member.resolve(picture.Text)
			if _, err := os.Stat(path); err != nil {
				return nil, member.errorAt(picture.Line, "the picture %s is missing; keep a routine's pictures beside it", path)
			}
		}
		if err := tools.add(ctx, e, member, member.Steps); err != nil {
			return nil, err
		}
	}
	return newSession(&shared{runner: rn, tools: tools}, r), nil
}

func newSession(common *shared, r *Routine) *Session {
	s := &Session{
		shared: common, routine: r, secret: r.secretParams(), callees: map[*call]*Session{},
		repairs: map[*Step][]*Step{}, announced: map[*Step]bool{},
	}
	for _, c := range r.calls {
		s.callees[c] = newSession(common, c.callee)
		s.callees[c].isCallee = true
		s.shareSecrets(c)
	}
	return s
}

// openAndBind opens a session for a single pass with these values. They are also the one row of a group.
func (rn *Runner) openAndBind(ctx context.Context, job *engine.Job, r *Routine, given Values) (*Session, Pass, error) {
	s, err := rn.Open(ctx, job, r)
	if err != nil {
		return nil, Pass{}, err
	}
	for _, column := range r.LineColumns() {
		if !slices.Contains(r.ParamNames(), column) {
			return nil, Pass{}, action.Errorf(action.BadArguments, "the routine %s enters the lines of a document; give them with --rows", r.Name)
		}
	}
	s.conceal(given)
	only, err := s.Bind(given, given)
	only.Last = true
	return s, only, err
}

// Bind adds the defaults to the given values and to the rows of a group, and finds all that can be wrong with a pass
// before it begins.
func (s *Session) Bind(given Values, lines ...Values) (bound Pass, err error) {
	if bound.Values, err = s.routine.bind(given); err != nil {
		return bound, err
	}
	for _, line := range lines {
		cells, err := s.routine.bindLine(line)
		if err != nil {
			return bound, err
		}
		bound.Lines = append(bound.Lines, cells)
	}
	return bound, s.tools.check(s.routine, bound.Values, bound.Lines)
}

// Pass is one way through the steps.
type Pass struct {
	Values Values   // from Bind
	Lines  []Values // likewise: the rows of a group
	Last   bool     // no other pass follows

	// BeforeWrite, if set, is called before the first write, with the variables so far. An error halts the pass.
	BeforeWrite func(output Values) error
	// Commit, if set, is called once the last required step has succeeded. Confirmed is false if the last write was
	// sent to the desktop and its effect was not seen. An error halts the pass.
	Commit func(output Values, confirmed bool) error
}

// Run makes one pass.
func (s *Session) Run(ctx context.Context, opts Pass) Outcome {
	s.observer().ForgetEntries()
	p := s.newPass(opts, inSteps)
	s.passes, s.lastPass = s.passes+1, p
	halt := p.setUp(ctx)
	if halt == nil {
		halt = p.runBlock(ctx, s.routine.body)
	}
	if halt == nil {
		halt = p.finish(ctx)
	}
	if halt == nil && p.Last {
		_ = p.clearKnownPopups(ctx) // the row is in, whatever is left showing
	}
	return p.outcome(ctx, halt)
}

func (s *Session) newPass(opts Pass, in section) *pass {
	p := &pass{Session: s, Pass: opts, section: in, mentions: s.conceal(opts.Values), tables: map[string]gui.Table{}}
	p.progress, p.Values = &progress{top: p}, s.routine.datesOn(time.Now())
	maps.Copy(p.Values, opts.Values)
	// The last pass's lock is kept if it has the same windows, since it outlasts a change of title.
	names, _ := s.routine.windows(opts.Values) // Bind has seen the error
	lock := action.SavedLock(names, s.routine.Apps)
	if s.lock == nil || in == inSteps && !slices.Equal(lock.Names, s.lock.Names) {
		s.lock = lock
	}
	return p
}

// send performs a step's call, waiting this long for its target.
func (s *Session) send(ctx context.Context, step *Step, call action.Call, script action.Script, timeout time.Duration) action.Result {
	if s.planned {
		timeout = action.NoWait
	}
	opts := engine.Options{
		Lock: s.lock, Yes: s.approved && step.inFile, Planned: s.planned, Pictures: s.routine.folder(), TargetTimeout: timeout,
		Scripted: true, Script: script,
	}
	result := s.outer.Nested(opts).Do(ctx, call)
	s.planned = s.planned || result.Outcome == action.Planned
	return result
}
