package deadline

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestSuspendedTimeDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := With(t.Context())
		defer stop()
		began, late := time.Now(), errors.New("late")
		Start(ctx, 3*time.Second, late)
		time.Sleep(time.Second)
		resume := Suspend(ctx)
		Suspend(ctx)() // an inner suspension does not end the outer one
		time.Sleep(time.Hour)
		resume()
		<-ctx.Done()
		if took := time.Since(began); took != time.Hour+3*time.Second || !errors.Is(context.Cause(ctx), late) {
			t.Errorf("after %v: %v", took, context.Cause(ctx))
		}
	})
}
