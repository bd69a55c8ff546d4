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
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer // nil until Start
	due   time.Time
}

type key struct{}

// With returns a context whose deadline Start can set, and which hides any outer one from Suspend and Extend.
func With(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	ctx = context.WithValue(ctx, key{}, &clock{cancel: cancel})
	return ctx, func() {
		Suspend(ctx)
		cancel(nil)
	}
}

// Start makes ctx, which must come from With, end with cause after limit.
func Start(ctx context.Context, limit time.Duration, cause error) {
	c := ctx.Value(key{}).(*clock)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer, c.due = time.AfterFunc(limit, func() { c.cancel(cause) }), time.Now().Add(limit)
}

// Suspend stops ctx's clock, if one is running, until resume is called.
func Suspend(ctx context.Context) (resume func()) { return suspend(ctx, 0) }

// Extend gives ctx more time, if its clock is running.
func Extend(ctx context.Context, by time.Duration) { suspend(ctx, by)() }

func suspend(ctx context.Context, extra time.Duration) (resume func()) {
	c, ok := ctx.Value(key{}).(*clock)
	if !ok {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timer == nil || !c.timer.Stop() {
		return func() {}
	}
	left := time.Until(c.due) + extra
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.due = time.Now().Add(left)
		c.timer.Reset(left)
	}
}
