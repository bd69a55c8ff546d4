package record_test

import (
	"context"
	"image"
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
		hand, _ := r.Desk.Input(desktop.Window{})
		click := func(p image.Point) {
			time.Sleep(time.Second)
			_ = hand.Move(ctx, p)
			for _, kind := range []desktop.EventKind{desktop.ButtonDown, desktop.ButtonUp} {
				r.Desk.Person(desktop.Event{Kind: kind, Point: p, Button: desktop.Left})
				time.Sleep(time.Millisecond)
				_ = hand.Button(ctx, desktop.Left, kind == desktop.ButtonDown)
			}
		}
		write := func(text string) {
			for _, letter := range text {
				time.Sleep(200 * time.Millisecond)
				r.Desk.Person(desktop.Event{Kind: desktop.KeyDown, Chord: desktop.Chord{desktop.Key(letter)}, Text: string(letter)})
				_ = hand.Text(ctx, string(letter), desktop.TextOptions{})
			}
		}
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
				click(user.Box().Min)
				write("ada")
				click(password.Box().Min)
				write("1234")
				click(enter.Box().Min)
				time.Sleep(time.Second)
			}()
		})
		want := []string{"click User ", "type User ada", "click PIN ", "type PIN {{secret:pin}}", "click Enter ", "welcome"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	})
}
