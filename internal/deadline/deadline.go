// Package deadline gives a context a time limit that can be suspended, for waits that are not the work's own: a person's
// answer, a model's, or a download.
package deadline

import (
	"context"
	"sync"
	"time"
)

// clock ends a context when its time is used up.
type clock struct {
	outer  *clock
	cancel context.CancelCauseFunc

	mu          sync.Mutex
	timer       *time.Timer   // nil until Start
	left        time.Duration // as of since
	since       time.Time
	suspensions int
}

type key struct{}

func clockOf(ctx context.Context) *clock {
	c, _ := ctx.Value(key{}).(*clock)
	return c
}

// With returns a context whose deadline Start can set, and which hides any outer one from Suspend and Extend.
func With(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	c := &clock{outer: clockOf(parent), cancel: cancel}
	return context.WithValue(ctx, key{}, c), func() {
		c.suspend(0)
		cancel(nil)
	}
}

// Start makes ctx, which must come from With, end with cause after limit.
func Start(ctx context.Context, limit time.Duration, cause error) {
	c := clockOf(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.left, c.since = limit, time.Now()
	c.timer = time.AfterFunc(limit, func() { c.cancel(cause) })
}

// WithLimit is With and Start together.
func WithLimit(parent context.Context, limit time.Duration, cause error) (ctx context.Context, stop func()) {
	ctx, stop = With(parent)
	Start(ctx, limit, cause)
	return ctx, stop
}

// Suspend stops ctx's innermost clock, if it has been started, until resume is called.
func Suspend(ctx context.Context) (resume func()) { return clockOf(ctx).suspend(0) }

// SuspendAll stops every clock that ctx is under, as is right while a person is asked, until resume is called.
func SuspendAll(ctx context.Context) (resume func()) {
	var resumes []func()
	for c := clockOf(ctx); c != nil; c = c.outer {
		resumes = append(resumes, c.suspend(0))
	}
	return func() {
		for _, resume := range resumes {
			resume()
		}
	}
}

// Extend gives ctx's innermost clock more time, if it has been started.
func Extend(ctx context.Context, by time.Duration) { clockOf(ctx).suspend(by)() }

// suspend stops the clock and adds extra to its time. It runs again when every suspension has been resumed.
func (c *clock) suspend(extra time.Duration) (resume func()) {
	if c == nil {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer == nil {
		return func() {}
	}
	if c.suspensions == 0 {
		c.timer.Stop()
		c.left -= time.Since(c.since)
	}
	c.suspensions++
	c.left += extra
	return sync.OnceFunc(c.resume)
}

func (c *clock) resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.suspensions--
	if c.suspensions == 0 {
		c.since = time.Now()
		c.timer.Reset(c.left)
	}
}
