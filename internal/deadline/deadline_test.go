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

func TestSuspendAllStopsEveryEnclosingClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := errors.New("late")
		outer, cancelOuter := WithLimit(t.Context(), 5*time.Second, late)
		defer cancelOuter()
		inner, cancelInner := WithLimit(outer, time.Minute, errors.New("inner"))
		defer cancelInner()
		start := time.Now()

		time.Sleep(2 * time.Second)
		first, second := SuspendAll(inner), SuspendAll(inner)
		time.Sleep(time.Hour)
		first()
		first()
		time.Sleep(time.Hour)
		second()

		<-inner.Done()
		if got, want := time.Since(start), 2*time.Hour+5*time.Second; got != want {
			t.Errorf("ended after %v, want %v", got, want)
		}
		if !errors.Is(context.Cause(inner), late) {
			t.Errorf("cause = %v", context.Cause(inner))
		}
	})
}
