package record_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
)

func TestGesturesBecomeActionsWithoutThePassword(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		window := r.Desk.Open("Login")
		user, password := window.Field("User"), window.Field("PIN").SetState(desktop.Secret)
		status := window.Label("Ready")
		enter := window.Button("Enter", func() { status.SetName("Welcome") })

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var got []string
		job := r.Job(engine.Options{Listener: func(e journal.Event) {
			if a := e.Action; a != nil {
				got = append(got, a.Call.Name+" "+a.Intent.Control.Name+" "+a.Intent.Text)
			}
			if e.Result != nil && e.Result.Outcome == action.Changed && slices.Contains(e.Result.Changes, `text "Ready" is now "Welcome"`) {
				got = append(got, "welcome")
			}
		}})
		_, err := job.RecordPerson(ctx, func() {
			go func() {
				defer stop()
				r.Desk.PersonClicks(user)
				r.Desk.PersonTypes("ada")
				r.Desk.PersonClicks(password)
				r.Desk.PersonTypes("1234")
				r.Desk.PersonClicks(enter)
				time.Sleep(time.Second)
			}()
		})
		want := []string{"click User ", "type User ada", "click PIN ", "type PIN {{secret:pin}}", "click Enter ", "welcome"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	})
}
