package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/commit"
	"deskbot/internal/diag"
	"deskbot/internal/disk"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
)

// Options describe a job.
type Options struct {
	Kind    string   // for the journal: run, do, routine, mcp, gateway, demo
	Task    string   // for the journal
	Windows []string // the window lock: parts of titles, or program names

	Yes         bool              // approve what would ask
	AutoApprove []string          // tools that need no approval
	Approver    approval.Approver // nil where there is nobody to ask
	DryRun      bool
	Gateway     bool // the calls come over HTTP, where a command must always be listed
	// Scripted says that the calls come from a routine, which may well save equal records.
	Scripted bool
	// Queue makes the job wait for another job of this process to let go of the desktop, instead of being BUSY.
	Queue bool
	// State is that of the ended job which this one replaces, or nil.
	State *State

	Lock          *action.Lock  // a routine's, in place of Windows
	Pictures      string        // see action.Scope
	TargetTimeout time.Duration // see action.Scope
	Script        action.Script
	Planned       bool // a nested job goes on with a dry run that has passed its first write

	// BeforeWrite, if set, is called at the last moment before each write. An error keeps it from being sent.
	BeforeWrite func(context.Context) error
	// Listener is told each event of the run once it is stored, one at a time. It must not call Record.
	Listener func(journal.Event)
}

// Job is a sequence of actions with one journal, lease, window lock and stop. Its actions run one at a time; Stop,
// Pause, Resume and Record may be called from anywhere.
type Job struct {
	*run
	opts  Options
	scope action.Scope

	acting  sync.Mutex
	planned bool            // a dry run has passed its first write
	grant   *approval.Grant // for the action that is running; the jobs nested in it do not inherit it

	forms *commit.History // nil unless a model is at work
	task  *task           // nil outside a task in words
}

// run is what a job shares with the jobs nested in it.
type run struct {
	engine    *Engine
	root      *Job
	journal   *journal.Writer
	began     time.Time
	stopped   context.Context
	stop      context.CancelCauseFunc
	ending    sync.Once
	recording sync.Mutex // keeps the listener's calls in order
	// recordsPerson leaves the stop key to the recorder, which must first take in the input that came before it.
	recordsPerson atomic.Bool

	mu         sync.Mutex
	presence   *presence
	lease      *lease
	resumed    chan struct{} // non-nil while paused
	questions  int           // open ones
	graceUntil time.Time     // until then, a moving mouse does not pause
	trusted    sync.Map      // see approval.Rules.Programs
	state      *State
	announced  bool
}

// Start begins a job and its journal. End it when it is over.
func (e *Engine) Start(opts Options) (*Job, error) {
	cfg := e.parts.Config
	log, err := journal.Create(cfg.LogsDir(), e.parts.Vault.Redact)
	if err != nil {
		return nil, err
	}
	log.MaxMB = cfg.Logs.MaxMB
	opts.Yes = opts.Yes || !cfg.Safety.Confirm
	r := &run{engine: e, journal: log, began: time.Now(), state: cmp.Or(opts.State, NewState())}
	r.stopped, r.stop = context.WithCancelCause(context.Background())
	scope := r.state.desktop.Scope()
	scope.Workspace, scope.Scratch = cfg.Safety.Workspace, filepath.Join(realPath(log.Dir), "scratch")
	r.root = r.newJob(opts, *scope)
	err = r.root.Record(journal.Event{Start: &journal.Start{
		Run: log.ID, Kind: opts.Kind, Task: opts.Task, Windows: opts.Windows, DryRun: opts.DryRun,
		Workspace: cfg.Safety.Workspace, Version: e.parts.Version,
	}})
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	if err := journal.Prune(cfg.LogsDir(), cfg.Logs.MaxMB, cfg.Logs.MaxDays); err != nil {
		r.Notice("old runs could not be removed: %v", err)
	}
	return r.root, nil
}

func (r *run) newJob(opts Options, scope action.Scope) *Job {
	j := &Job{run: r, opts: opts, scope: scope}
	j.scope.Narrow(&action.Lock{Names: opts.Windows})
	j.scope.Narrow(opts.Lock)
	j.scope.Pictures, j.scope.TargetTimeout, j.scope.Script = opts.Pictures, opts.TargetTimeout, opts.Script
	j.scope.Reveal, j.scope.Permit, j.scope.Ask = j.reveal, j.permit, j.Ask
	return j
}

// Nested returns a job inside j, for a tool that runs actions of its own. Of opts, Windows and Lock narrow the lock; Yes,
// DryRun, Gateway and Scripted add to j's; Approver replaces j's if it is set; Pictures, TargetTimeout and Script are its own. It needs no End.
func (j *Job) Nested(opts Options) *Job {
	inner := j.opts
	inner.Windows, inner.Lock = opts.Windows, opts.Lock
	inner.Pictures, inner.TargetTimeout, inner.Script = opts.Pictures, opts.TargetTimeout, opts.Script
	inner.Yes, inner.DryRun, inner.Gateway = inner.Yes || opts.Yes, inner.DryRun || opts.DryRun, inner.Gateway || opts.Gateway
	inner.Scripted = inner.Scripted || opts.Scripted
	if opts.Approver != nil {
		inner.Approver = opts.Approver
	}
	nested := j.newJob(inner, j.scope)
	nested.planned, nested.forms, nested.task = j.planned || opts.Planned, j.forms, j.task
	return nested
}

type jobKey struct{}

// JobOf returns the job whose action is running under ctx, or nil.
func JobOf(ctx context.Context) *Job {
	job, _ := ctx.Value(jobKey{}).(*Job)
	return job
}

// Context returns a context that also ends when the job is stopped, for waits between actions such as a model's call.
func (j *Job) Context(parent context.Context) (context.Context, context.CancelFunc) {
	j.register()
	ctx, cancel := context.WithCancelCause(context.WithValue(parent, jobKey{}, j))
	if j.stopped.Err() != nil {
		cancel(context.Cause(j.stopped))
	}
	unhook := context.AfterFunc(j.stopped, func() { cancel(context.Cause(j.stopped)) })
	return ctx, func() { unhook(); cancel(nil) }
}

// ID names the run.
func (j *Job) ID() string { return j.journal.ID }

// Options returns how the job was started, with what it inherited.
func (j *Job) Options() Options { return j.opts }

// Engine returns the engine that runs the job.
func (j *Job) Engine() *Engine { return j.engine }

// Folders returns the workspace and the run's scratch folder.
func (j *Job) Folders() (workspace, scratch string) { return j.scope.Workspace, j.scope.Scratch }

// Record adds an event to the journal, and tells the listener.
func (j *Job) Record(event journal.Event) error {
	_, err := j.record(event)
	return err
}

func (r *run) record(event journal.Event) (seq int, err error) {
	r.recording.Lock()
	defer r.recording.Unlock()
	stored, err := r.journal.Write(event)
	if listener := r.root.opts.Listener; err == nil && listener != nil {
		if bug := diag.Guard(func() error { listener(stored); return nil }); bug != nil {
			r.stop(bug)
		}
	}
	return stored.Seq, err
}

// Notice tells the person something, through the journal.
func (r *run) Notice(format string, args ...any) {
	_, _ = r.record(journal.Event{Notice: fmt.Sprintf(format, args...)}) // the next action finds a broken journal
}

// BeginPart starts a part of a long run, as journal.Writer.BeginPart does.
func (j *Job) BeginPart(uneventful bool) (removed bool, err error) {
	return j.journal.BeginPart(uneventful)
}

// Flush waits until the journal's pictures so far are in their files.
func (j *Job) Flush() error { return j.journal.Flush() }

// Look observes the desktop as the job sees it: inside its lock, and following the window that it works in.
func (j *Job) Look(ctx context.Context, look gui.Look) (gui.View, error) {
	return observing(ctx, j, func(ctx context.Context) (gui.View, error) { return j.engine.look(ctx, &j.scope, look) })
}

// End writes the job's last event, lets go of the desktop and closes the journal. It returns end with the run's id and
// without secrets. Only the first call has an effect, and none on a nested job.
func (j *Job) End(end journal.End) journal.End {
	end.Run, end.Summary = j.ID(), j.engine.parts.Vault.Redact(end.Summary)
	if j != j.root {
		return end
	}
	j.ending.Do(func() {
		j.Stop("the job has ended")
		j.ReleaseDesktop()
		if err := errors.Join(j.Record(journal.Event{End: &end}), j.journal.Close()); err != nil {
			fmt.Fprintln(os.Stderr, "deskbot: the journal is incomplete:", err)
		}
	})
	return end
}

// withCause replaces the bare error of a context that has ended by the reason why it did.
func withCause(ctx context.Context, err error) error {
	if action.CodeOf(context.Cause(ctx)) == action.Timeout && action.CodeOf(err) == action.Stopped {
		return context.Cause(ctx) // a step's deadline, which nobody should take for the stop key
	}
	if ctx.Err() == nil || !errors.Is(err, context.Canceled) {
		return err
	}
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		if action.CodeOf(cause) == action.ToolFailed { // a signal, say
			return action.Errorf(action.Stopped, "%v", cause)
		}
		return cause
	}
	return action.Errorf(action.Stopped, "stopped by the caller")
}

func realPath(path string) string {
	if resolved, err := disk.Resolve(path); err == nil {
		return resolved
	}
	return path
}
