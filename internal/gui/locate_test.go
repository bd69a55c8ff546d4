package gui_test

import (
	"context"
	"fmt"
	"image"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
)

const clickSave = `{"action":"click","target":{"text":"Save"}}`

// form is a program with a field, a Save button and a status line.
type form struct {
	*enginetest.Rig
	window             *desktoptest.Window
	name, save, status *desktoptest.Control
}

func onForm(t *testing.T, test func(t *testing.T, f *form)) {
	t.Helper()
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		f := &form{Rig: r, window: r.Desk.Open("Orders")}
		f.name = f.window.Field("Name")
		f.save = f.window.Button("Save", func() { f.status.SetName("Record saved") })
		f.status = f.window.Label("Ready")
		test(t, f)
	})
}

// onSave makes Save do something else, after a delay.
func (f *form) onSave(delay time.Duration, do func()) {
	f.save.OnClick(1, func() { time.AfterFunc(delay, do) })
}

// cover opens another program's window over the form. It takes no focus.
func (f *form) cover() {
	f.Desk.OpenAs(desktop.Window{Title: "Update", Kind: desktop.KindAlert, Frame: f.window.Info().Frame})
}

// meanwhile approves each action, after doing something while the question is open.
type meanwhile func()

func (m meanwhile) Approve(context.Context, approval.Request) (approval.Answer, error) {
	m()
	return approval.Answer{Yes: true}, nil
}

func (meanwhile) Ask(context.Context, string) (string, error) { return "", nil }

func TestATargetIsWaitedFor(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.save.SetName("Loading").SetState(desktop.Disabled)
		time.AfterFunc(700*time.Millisecond, func() { f.save.SetName("Save") })
		time.AfterFunc(1400*time.Millisecond, func() { f.save.SetState(0) })
		f.Want(clickSave, action.Changed)
		f.WantReceived("click Save")
	})
}

func TestATargetThatCannotBePressedIsSentNothing(t *testing.T) {
	for code, arrange := range map[action.Code]func(*form){
		action.TargetNotFound:  func(f *form) { f.save.Remove() },
		action.AmbiguousTarget: func(f *form) { f.window.Button("Save", nil) },
		action.TargetDisabled:  func(f *form) { f.save.SetState(desktop.Disabled) },
		action.TargetCovered:   func(f *form) { f.window.Dialog("Licence").Button("Agree", nil) },
		action.Timeout:         func(f *form) { f.window.SetLag(time.Hour) },
	} {
		t.Run(string(code), func(t *testing.T) {
			onForm(t, func(t *testing.T, f *form) {
				arrange(f)
				if f.WantError(clickSave, code, "").Sent {
					t.Error("the result says that input was sent")
				}
				f.WantReceived()
			})
		})
	}
}

func TestFurtherWaysAreTriedOnlyForWhatIsMissing(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.Button("Twin", nil)
		f.window.Button("Twin", nil)
		f.WantError(`{"action":"click","target":{"text":"Twin","or":[{"text":"Save"}]}}`, action.AmbiguousTarget, "")
		f.Want(`{"action":"click","target":{"text":"Store","or":[{"text":"Save"}]}}`, action.Changed)
		f.WantReceived("click Save")
	})
}

func TestANamedWindowIsRaised(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.Desk.Open("Mail").Button("Send", nil)
		f.Want(`{"action":"click","window":"Orders","target":{"text":"Save"}}`, action.Changed)
		f.WantReceived("click Save")
	})
}

func TestALockKeepsInputInItsWindow(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		mail := f.Desk.Open("Mail")
		mail.Move(image.Pt(500, 0))
		send := mail.Button("Send", nil).Box().Min
		job := f.Job(engine.Options{Yes: true, Windows: []string{"Orders"}})
		for _, call := range []string{
			`{"action":"click","window":"Mail","target":{"text":"Send"}}`,
			fmt.Sprintf(`{"action":"click","target":{"x":%d,"y":%d}}`, send.X, send.Y),
		} {
			if result := job.Do(t.Context(), f.Call(call)); result.Error != action.OutsideWindow {
				t.Errorf("%s: %s", call, action.Encode(result))
			}
		}
		f.WantReceived()
	})
}

func TestKeysGoToTheWindowThatTheJobWorksIn(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.OnKey("f5", func() { f.status.SetName("Refreshed") })
		f.Want(clickSave, action.Changed)
		f.Desk.Open("Chat").Field("Message")
		f.Want(`{"action":"key","keys":"f5"}`, action.Changed)
		f.window.Close()
		f.WantError(`{"action":"key","keys":"enter"}`, action.FocusLost, "has closed")
		f.WantReceived("click Save", "key f5")
	})
}

func TestTheTargetIsFoundAgainAfterApproval(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*form)
		want     action.Code
		received []string
	}{
		"moved":    {func(f *form) { f.window.Move(image.Pt(300, 45)) }, "", []string{"click Save"}},
		"replaced": {func(f *form) { f.save.SetName("Delete") }, action.StaleRef, nil},
		"covered":  {(*form).cover, action.TargetCovered, nil},
	} {
		t.Run(name, func(t *testing.T) {
			onForm(t, func(t *testing.T, f *form) {
				job := f.Job(engine.Options{Approver: meanwhile(func() {
					time.Sleep(time.Minute)
					c.change(f)
				})})
				if result := job.Do(t.Context(), f.Call(clickSave)); result.Error != c.want {
					t.Errorf("got %s, want %q", action.Encode(result), c.want)
				}
				f.WantReceived(c.received...)
			})
		})
	}
}
