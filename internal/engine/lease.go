package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// The files that this user's processes share for one desktop.
const (
	leaseFile  = "lease"  // locked by the job that drives the desktop
	holderFile = "holder" // names that job, and is left behind if it is killed
	activeFile = "active" // share-locked by every job at work
	stopFile   = "stop"   // rewritten to stop every job
	resumeFile = "resume" // rewritten to resume every job
	typedFile  = "typed.json"
)

// lease is the right to send input.
type lease struct {
	lock   *flock.Flock
	cancel context.CancelFunc // ends what runs for as long as the lease is held
}

// Acquire takes the lease on the desktop, which the first input otherwise does. It is kept until ReleaseDesktop or End.
func (j *Job) Acquire(ctx context.Context) error {
	j.register()
	j.mu.Lock()
	held := j.lease != nil
	j.mu.Unlock()
	if held {
		return nil
	}
	desk, err := j.engine.parts.GUI.Desktop()
	if err != nil {
		return err
	}
	if err := j.takeTurn(ctx); err != nil {
		return err
	}
	l, err := j.lockDesktop(ctx, desk)
	if err != nil {
		<-j.engine.turn
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lease, j.graceUntil = l, time.Now().Add(inputGrace)
	return nil
}

func (j *Job) takeTurn(ctx context.Context) error {
	select {
	case j.engine.turn <- struct{}{}:
		return nil
	default:
	}
	if !j.opts.Queue {
		return j.busy()
	}
	select {
	case j.engine.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for another job to let go of the desktop: %w", ctx.Err())
	}
}

func (r *run) busy() error {
	holder, _ := os.ReadFile(r.shared(holderFile))
	return action.Errorf(action.Busy, "another job is driving this desktop%s; wait for it, or end it with `deskbot stop`", holder)
}

func (r *run) shared(name string) string { return filepath.Join(r.engine.parts.Shared, name) }

func (r *run) lockDesktop(ctx context.Context, desk desktop.Desktop) (*lease, error) {
	lock := flock.New(r.shared(leaseFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("taking the lease on the desktop: %w", err)
	}
	if !locked {
		return nil, errors.Join(r.busy(), lock.Close())
	}
	if _, absent := os.Stat(r.shared(holderFile)); absent == nil { // the last job was killed, perhaps with a key down
		err = desk.Release(ctx)
	}
	if err == nil {
		err = os.WriteFile(r.shared(holderFile), fmt.Appendf(nil, " (run %s, process %d)", r.journal.ID, os.Getpid()), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	held, cancel := context.WithCancel(context.Background())
	go r.engine.guard(func() { desk.KeepAwake(held) })
	if err := r.engine.watchInput(); err != nil {
		r.Notice("the stop key and pausing by mouse do not work here (%v); Ctrl+C and `deskbot stop` do", err)
	}
	return &lease{lock: lock, cancel: cancel}, nil
}

// ReleaseDesktop lets go of the desktop and ends a pause, for a job that waits for its caller's next request.
func (j *Job) ReleaseDesktop() {
	j.mu.Lock()
	l, p := j.lease, j.presence
	j.lease, j.presence = nil, nil
	j.unpause()
	j.mu.Unlock()
	if l != nil {
		l.cancel()
		_ = os.Remove(j.shared(holderFile)) // left behind, it costs the next job one needless release
		_ = l.lock.Close()
		<-j.engine.turn
	}
	if p != nil {
		p.leave()
		j.engine.setActive(j.root, false)
	}
}

// DesktopReady reports NO_DESKTOP while the desktop is locked or missing.
func (e *Engine) DesktopReady(ctx context.Context) error {
	desk, err := e.parts.GUI.Desktop()
	if err != nil {
		return err
	}
	return desk.Ready(ctx)
}
