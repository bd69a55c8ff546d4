package poll

import (
	"testing"
	"testing/synctest"
	"time"

	"deskbot/internal/action"
)

func TestASlowTryIsFollowedByOneThatStartsAfterTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := 0
		err := Until(t.Context(), time.Second, func() error {
			tries++
			time.Sleep(time.Minute)
			return NotYet(action.Timeout, "busy")
		})
		if tries != 2 || action.CodeOf(err) != action.Timeout {
			t.Errorf("%d tries, and then %v", tries, err)
		}
	})
}

func TestNestedWaitsDoNotMultiply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		err := Until(t.Context(), time.Hour, func() error {
			return Until(t.Context(), time.Second, func() error { return NotYet(action.TargetNotFound, "missing") })
		})
		if took := time.Since(began); took > 2*time.Second || action.CodeOf(err) != action.TargetNotFound {
			t.Errorf("after %v: %v", took, err)
		}
	})
}
