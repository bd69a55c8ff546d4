package engine

import (
	"time"

	"deskbot/internal/action"
	"deskbot/internal/gui"
)

// State is what a job's actions leave for its later ones. A job that replaces another takes it over, by Options.State,
// so that an old message stays old and a write with no effect is still not repeated.
type State struct {
	desktop  *gui.State
	noEffect map[string]action.Intent // writes that were sent and showed nothing, by sameWrite
	wroteAt  time.Time                // when the last write began
}

// NewState returns the state of a job that has done nothing yet.
func NewState() *State { return &State{desktop: gui.NewState(), noEffect: map[string]action.Intent{}} }

// ForgetWindow makes the next job start in the window that is in front. No job may be using the state.
func (s *State) ForgetWindow() { s.desktop.Attention = action.Attention{} }

// ForgetEntries starts a new record: what was entered for earlier ones is no longer read again before a commit.
func (j *Job) ForgetEntries() {
	j.acting.Lock()
	defer j.acting.Unlock()
	j.state.desktop.ForgetEntries()
}
