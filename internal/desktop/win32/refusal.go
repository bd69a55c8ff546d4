package win32

import (
	"context"
	"time"

	"deskbot/internal/diag"
)

// refusalTime is how long an action may take to fail. One that takes longer is under way.
const refusalTime = 300 * time.Millisecond

// awaitRefusal runs an action that may not return until a person closes the dialog that it opens. The action finds its
// control, then calls begin, and performs only if that is true: never after the caller has been told that it did not.
func awaitRefusal(ctx context.Context, action func(ctx context.Context, begin func() bool) error) error {
	begun, done := make(chan struct{}), make(chan error, 1)
	begin := func() bool {
		select {
		case begun <- struct{}{}:
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() { done <- diag.Guard(func() error { return action(ctx, begin) }) }()
	select {
	case <-begun:
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return err
		}
	case <-time.After(refusalTime):
	}
	return nil
}
