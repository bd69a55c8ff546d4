package engine

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
)

const signalPoll = 20 * time.Millisecond

// Stop ends the job's current action at once, and fails every later one.
func (r *run) Stop(why string) { r.stop(action.Errorf(action.Stopped, "%s", why)) }

// Err returns STOPPED once the job has been stopped or has ended.
func (r *run) Err() error { return context.Cause(r.stopped) }

// Pause holds the job before its next action, and reports whether it was running.
func (r *run) Pause(why string) bool {
	r.mu.Lock()
	running := r.resumed == nil
	if running {
		r.resumed = make(chan struct{})
	}
	r.mu.Unlock()
	if running {
		r.Notice("paused: %s; to go on, press %s, use the console or run `deskbot resume`", why, resumeKey)
	}
	return running
}

// Resume lets a paused job go on.
func (r *run) Resume() {
	r.mu.Lock()
	was := r.unpause()
	r.mu.Unlock()
	if was {
		r.Notice("resumed")
	}
}

// unpause ends a pause, and reports whether there was one. The caller holds mu.
func (r *run) unpause() bool {
	if r.resumed == nil {
		return false
	}
	close(r.resumed)
	r.resumed, r.graceUntil = nil, time.Now().Add(inputGrace)
	return true
}

// Paused reports whether the job waits to be resumed.
func (r *run) Paused() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.resumed != nil
}

func (r *run) awaitResume(ctx context.Context) error {
	r.mu.Lock()
	resumed := r.resumed
	r.mu.Unlock()
	if resumed != nil {
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// StopAll asks every job on the desktop with this shared folder to stop, and reports whether there was one.
func StopAll(shared string) (bool, error) { return signalAll(shared, stopFile) }

// ResumeAll asks every paused job to go on, and reports whether there was a job at all.
func ResumeAll(shared string) (bool, error) { return signalAll(shared, resumeFile) }

func signalAll(shared, signal string) (bool, error) {
	if err := os.MkdirAll(shared, 0o700); err != nil {
		return false, err
	}
	active := flock.New(filepath.Join(shared, activeFile))
	defer active.Close()
	if idle, err := active.TryLock(); idle || err != nil {
		return false, err
	}
	return true, os.WriteFile(filepath.Join(shared, signal), []byte(rand.Text()), 0o600)
}

// presence makes a job at work known to other processes, and listens for their signals.
type presence struct {
	leave func()
}

func (r *run) register() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.presence != nil || r.stopped.Err() != nil {
		return
	}
	// Without the folder, taking the lease fails and says why; a job that sends no input can do without.
	_ = os.MkdirAll(r.engine.parts.Shared, 0o700)
	stopAsked, resumeAsked := changes(r.shared(stopFile)), changes(r.shared(resumeFile))
	active := flock.New(r.shared(activeFile))
	_ = active.RLock()
	ctx, cancel := context.WithCancel(r.stopped)
	r.presence = &presence{leave: func() { cancel(); _ = active.Close() }}
	r.engine.setActive(r.root, true)
	go r.engine.guard(func() {
		for tick, first := time.Tick(signalPoll), true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if first { // not sooner, so that a quick job on files never opens the desktop
				go r.engine.guard(func() { _ = r.engine.watchInput() }) // a job that needs the desktop reports the failure
			}
			if stopAsked() {
				r.Stop("`deskbot stop` was run")
			}
			if resumeAsked() {
				r.Resume()
			}
		}
	})
}

// changes returns a function that reports whether a file has new content since it was last asked.
func changes(path string) func() bool {
	last, _ := os.ReadFile(path)
	return func() bool {
		now, _ := os.ReadFile(path)
		if len(now) == 0 || slices.Equal(now, last) {
			return false
		}
		last = now
		return true
	}
}
