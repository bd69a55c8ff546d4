// Package deadline gives a context a time limit that can be suspended, for waits that are not the work's own: a person's
// answer, a model's, or a download.
package deadline

import (
	"context"
	"sync"
	"time"
)

// Timer ends a context when its time is used up. It does not run until Start.
type Timer struct {
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
}

type key struct{}

// New returns a context that the timer will end.
func New(parent context.Context) (context.Context, *Timer) {
	ctx, cancel := context.WithCancelCause(parent)
	t := &Timer{cancel: cancel}
	return context.WithValue(ctx, key{}, t), t
}

// Start makes the context end with cause after limit.
func (t *Timer) Start(limit time.Duration, cause error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer, t.due = time.AfterFunc(limit, func() { t.cancel(cause) }), time.Now().Add(limit)
}

// Stop ends the context and releases the timer.
func (t *Timer) Stop() {
	t.suspend(0)
	t.cancel(nil)
}

// Suspend stops the clock of ctx's innermost timer, if one is running, until resume is called.
func Suspend(ctx context.Context) (resume func()) { return suspend(ctx, 0) }

// Extend gives ctx's innermost timer more time, if it is running.
func Extend(ctx context.Context, by time.Duration) { suspend(ctx, by)() }

func suspend(ctx context.Context, extra time.Duration) (resume func()) {
	if t, ok := ctx.Value(key{}).(*Timer); ok {
		return t.suspend(extra)
	}
	return func() {}
}

func (t *Timer) suspend(extra time.Duration) (resume func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer == nil || !t.timer.Stop() {
		return func() {}
	}
	left := time.Until(t.due) + extra
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.due = time.Now().Add(left)
		t.timer.Reset(left)
	}
}
