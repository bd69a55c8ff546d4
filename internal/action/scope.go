package action

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"deskbot/internal/desktop"
)

// Scope is what a tool may know of the job that calls it. A job's actions run one at a time, so it needs no mutex.
type Scope struct {
	Workspace string // where relative paths start
	Scratch   string // the run's own folder for files, which may not exist yet
	Pictures  string // a routine's folder: relative templates start here, and may be read without the gate

	Attention *Attention
	Desktop   DesktopState
	Backdrop  *Backdrop // nil outside a task
	Locks     []*Lock   // input must lie within every one
	// TargetTimeout is how long a target that is not there yet is waited for; gui.settle if it is 0.
	TargetTimeout time.Duration
	Script        Script

	// Reveal fills in each {{secret:NAME}}, for use in the named program. Call it at the last moment.
	Reveal func(text, app string) (string, error)
	// Permit reports DENIED if the gate would deny the intent. It is for what shows only on the way: a redirect, or
	// the real entry of a menu.
	Permit func(Intent) error
	// Ask puts a question to the person, and reports NEEDS_APPROVAL if there is nobody.
	Ask func(ctx context.Context, question string) (string, error)
}

// Script is what a routine knows of the step that it is taking.
type Script struct {
	PopUps bool // it has steps for message boxes, so one that reports no trouble fails no expectation
	Saves  bool // the step saves, so a weak proof must stand for a moment, in case an error follows
	// Check, if set, may refuse the step once it is known where its input would land.
	Check func(Intent) error
	// Meanwhile, if set, is called now and then while the step's expectation is unmet, and before a failure ends the
	// wait. It reports whether it has cleared something away. An error ends the wait.
	Meanwhile func(ctx context.Context) (cleared bool, err error)
}

// DesktopState is what the desktop tools keep from one action of a job to the next. Package gui implements it.
type DesktopState interface {
	// Scope returns a scope that gives the tools this state, locked onto the windows if any are named.
	Scope(windows ...string) *Scope
}

// NoWait is the TargetTimeout that allows one look.
const NoWait = time.Nanosecond

// Attention is where a job is working. Keys go there, and not to whatever has taken the focus since.
type Attention struct {
	Window   desktop.WindowID
	PID      int
	Name     string // by which an action last named a window of that process
	Launched int    // the process that the job last launched
}

// Lock confines input to some windows, with their dialogs and menus. Jobs that share one share its windows.
type Lock struct {
	Names []string // parts of titles, or program names
	Apps  []string // if there are any, only these programs' windows match
	Saved bool     // the names are a routine's, so nobody has seen what they match today: see scene.SurelyNamed
	// Held is what each name has matched, so that the lock survives a change of title and stays with its process.
	Held map[string]Binding
}

// Binding is the window of one of a lock's names, as it was last seen.
type Binding struct {
	Window desktop.Window
	Beside []desktop.Window // all that were open then
}

// SavedLock returns a routine's lock. Without names it holds the job to the programs alone.
func SavedLock(names, apps []string) *Lock {
	if len(names) == 0 {
		names = apps
	}
	return &Lock{Names: names, Apps: apps, Saved: true}
}

// Narrow adds a lock, unless it is nil or names no window.
func (s *Scope) Narrow(lock *Lock) {
	if lock != nil && len(lock.Names) > 0 {
		s.Locks = append(slices.Clone(s.Locks), lock)
	}
}

// Abs makes a path absolute, starting from the workspace.
func (s *Scope) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Workspace, path)
}
