// Package poll waits for a condition by trying again.
package poll

import (
	"context"
	"errors"
	"time"

	"deskbot/internal/action"
)

// Polling starts fast, for programs that react at once, and slows down for those that take minutes.
const (
	firstPause   = 4 * time.Millisecond
	longestPause = 200 * time.Millisecond
)

type retryable struct{ error }

func (r retryable) Unwrap() error { return r.error }

// Retry marks err as a failure that may go away, so that Until tries again.
func Retry(err error) error { return retryable{err} }

// Retries reports whether err is marked by Retry.
func Retries(err error) bool {
	_, retry := errors.AsType[retryable](err)
	return retry
}

// NotYet is Retry for a new error.
func NotYet(code action.Code, format string, args ...any) error {
	return Retry(action.Errorf(code, format, args...))
}

// Until calls try until it returns nil or an error that is not marked by Retry. However slow a try is, Until gives up
// only after one that started at the limit or later. The error is then unmarked, so an outer Until does not wait again.
func Until(ctx context.Context, limit time.Duration, try func() error) error {
	began := time.Now()
	for {
		waited := time.Since(began)
		err := try()
		if !Retries(err) {
			return err
		}
		if waited >= limit || limit < firstPause {
			return action.AsError(err)
		}
		if err := Sleep(ctx, min(firstPause+waited/10, longestPause, limit-waited)); err != nil {
			return err
		}
	}
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
