package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
)

const clickSave = `{"action":"click","target":"Save"}`

// person answers each question by a function, which gets the question's number from 1.
type person struct {
	asked  []approval.Request
	answer func(ctx context.Context, n int) (approval.Answer, error)
}

func (p *person) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	p.asked = append(p.asked, req)
	return p.answer(ctx, len(p.asked))
}

func (p *person) Ask(ctx context.Context, _ string) (string, error) {
	_, err := p.answer(ctx, 0)
	return "", err
}

// press is the person's own chord, a second from now.
func press(r *enginetest.Rig, keys string) {
	time.Sleep(time.Second)
	chord, _ := desktop.ParseChord(keys)
	r.Desk.Person(desktop.Event{Kind: desktop.KeyDown, Chord: chord})
	synctest.Wait()
}

func TestTheStopKeyWorksBeforeTheFirstInput(t *testing.T) {
	for _, opts := range []engine.Options{{Yes: true}, {DryRun: true}} {
		enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
			r.Desk.Open("Orders").Button("Save", nil)
			job := r.Job(opts)
			thinking, cancel := job.Context(t.Context())
			defer cancel()
			press(r, "a")
			if job.Paused() || thinking.Err() != nil {
				t.Fatal("a job that does not drive the desktop was held up by typing")
			}
			press(r, r.Config.Safety.StopKey)
			if result := job.Do(t.Context(), r.Call(clickSave)); thinking.Err() == nil || result.Error != action.Stopped {
				t.Errorf("%+v: got %s", opts, action.Encode(result))
			}
			r.WantReceived()
		})
	}
}

func TestTheStopKeyEndsAQuestion(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		job := r.Job(engine.Options{Approver: &person{answer: func(ctx context.Context, _ int) (approval.Answer, error) {
			press(r, r.Config.Safety.StopKey)
			return approval.Answer{}, ctx.Err()
		}}})
		if _, err := job.Ask(t.Context(), "Which customer?"); action.CodeOf(err) != action.Stopped {
			t.Errorf("got %v", err)
		}
	})
}

func TestAJobSaysWhenTheStopKeyCannotBeHeard(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		r.Desk.Before("Watch", func() error { return errors.New("the hook was refused") })
		var notices string
		job := r.Job(engine.Options{Listener: func(e journal.Event) { notices += e.Notice }})
		if err := job.Acquire(t.Context()); err != nil || !strings.Contains(notices, "the hook was refused") {
			t.Errorf("got %v, and the notices %q", err, notices)
		}
	})
}

func TestAPanicInAListenerStopsTheJobAndNotTheProcess(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		r.Desk.Open("Orders").Button("Save", nil)
		job := r.Job(engine.Options{Yes: true, Listener: func(e journal.Event) {
			if e.Notice != "" {
				panic("a bug")
			}
		}})
		if err := job.Acquire(t.Context()); err != nil {
			t.Fatal(err)
		}
		press(r, "a") // the notice of the pause comes from the goroutine that watches the keyboard
		if result := job.Do(t.Context(), r.Call(clickSave)); result.OK || !strings.Contains(result.Detail, "has a bug") {
			t.Errorf("got %s", action.Encode(result))
		}
	})
}
