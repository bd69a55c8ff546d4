package gui_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

const saveAndExpect = `{"action":"click","target":{"text":"Save"},"expect":{"text":"Record saved"}}`

// every calls do with 1, 2, 3… until the test ends.
func every(t *testing.T, period time.Duration, do func(int)) {
	go func() {
		for i := 1; ; i++ {
			select {
			case <-time.After(period):
				do(i)
			case <-t.Context().Done():
				return
			}
		}
	}()
}

func TestSettlingEndsWithTheEffect(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.onSave(900*time.Millisecond, func() { f.status.SetName("Record saved") })
		began := time.Now()
		result := f.Want(clickSave, action.Changed)
		if took := time.Since(began); took > 1200*time.Millisecond {
			t.Errorf("an effect after 900 ms was reported after %v", took)
		}
		if want := []string{`text "Ready" is now "Record saved"`}; !slices.Equal(result.Changes, want) {
			t.Errorf("got %q, want %q", result.Changes, want)
		}
		if want := []action.Change{{Kind: action.TextChanged, Role: "text", Name: "Ready", Now: "Record saved"}}; !slices.Equal(result.Diff, want) {
			t.Errorf("got %+v, want %+v", result.Diff, want)
		}
	})
}

func TestAClickWithNoEffectIsNotSentTwice(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.save.OnClick(1, nil)
		f.WantError(clickSave, action.NoChange, "nothing changed")
		f.WantError(clickSave, action.NoChange, "already sent")
		f.WantReceived("click Save")
	})
}

func TestWhatTicksByItselfIsNoEffect(t *testing.T) {
	for _, format := range []string{"Time 10:00:%02d", "%d packets"} {
		onForm(t, func(t *testing.T, f *form) {
			f.save.OnClick(1, nil)
			f.status.SetName(fmt.Sprintf(format, 0))
			every(t, time.Second, func(i int) { f.status.SetName(fmt.Sprintf(format, i)) })
			f.WantError(clickSave, action.NoChange, "nothing changed")
		})
	}
}

func TestACounterThatMovesOnceIsAnEffect(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		count := 1
		f.status.SetName("Saved 1")
		f.save.OnClick(1, func() {
			count++
			f.status.SetName(fmt.Sprint("Saved ", count))
		})
		f.Want(clickSave, action.Changed)
		began := time.Now()
		f.Want(clickSave, action.Changed)
		if took := time.Since(began); took > 300*time.Millisecond {
			t.Errorf("a counter that is known not to tick was watched for %v", took)
		}
	})
}

func TestAnotherProgramsWindowProvesNothing(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.onSave(0, func() { f.Desk.Open("Chat") })
		f.Want(clickSave, action.Unverified)
	})
}

func TestTypedTextIsReadBack(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.name.SetValue("old")
		f.Want(`{"action":"type","target":{"text":"Name"},"text":"Ada"}`, action.Confirmed)
		f.Want(`{"action":"type","target":{"text":"Name"},"text":" 张三","append":true}`, action.Confirmed)
		f.Want(`{"action":"type","text":"!"}`, action.Confirmed)
		if got := f.name.Value(); got != "Ada 张三!" {
			t.Errorf("the field holds %q", got)
		}
	})
}

func TestAFieldThatAltersTheTextFailsTheReadBack(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.name.Filter(strings.ToUpper)
		result := f.WantError(`{"action":"type","target":{"text":"Name"},"text":"Ada"}`, action.ExpectationFailed, "does not hold")
		if result.Actual == nil || *result.Actual != "ADA" || result.Outcome != action.Changed || !result.Sent {
			t.Errorf("got %s", action.Encode(result))
		}
	})
}

func TestAPasswordIsNotReadBack(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.name.SetState(desktop.Secret)
		f.Want(`{"action":"type","target":{"text":"Name"},"text":"hunter2"}`, action.Unverified)
	})
}

func TestAChoiceIsReadBackAndNotMadeTwice(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.window.DropDown("City", "Oslo", "Lima")
		const lima = `{"action":"select","target":{"text":"City"},"value":"Lima"}`
		f.Want(lima, action.Confirmed)
		if f.Want(lima, action.Confirmed).Sent {
			t.Error("what was chosen already counts as sent")
		}
		f.WantError(`{"action":"select","target":{"text":"City"},"value":"Rome"}`, action.TargetNotFound, "Rome")
		if got := f.Desk.Received(); !slices.Equal(got[:3], []string{"click City", "click Lima", "click City"}) || !slices.Contains(got, "key escape") {
			t.Errorf("the program received %q", got)
		}
	})
}

func TestAnExpectationOutwaitsSettling(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.onSave(8*time.Second, func() { f.status.SetName("Record saved") })
		f.Want(saveAndExpect, action.Confirmed)
	})
}

func TestAnOldMessageConfirmsNothingUntilItComesBack(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.Want(saveAndExpect, action.Confirmed)
		f.save.OnClick(1, func() {
			f.status.SetName("Working")
			time.AfterFunc(time.Second, func() { f.status.SetName("Record saved") })
		})
		f.Want(saveAndExpect, action.Confirmed)
		f.save.OnClick(1, nil)
		f.WantError(saveAndExpect, action.ExpectationFailed, "already showing")
	})
}

func TestExpectingAWindowAndItsEnd(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.onSave(time.Second, func() {
			dialog := f.window.Dialog("Receipt")
			dialog.Button("OK", dialog.Close)
		})
		f.Want(`{"action":"click","target":{"text":"Save"},"expect":{"window":"Receipt"}}`, action.Confirmed)
		f.Want(`{"action":"click","target":{"text":"OK"},"expect":{"gone":"Receipt"}}`, action.Confirmed)
		f.WantError(`{"action":"key","keys":"f5","expect":{"gone":"Error"}}`, action.ExpectationFailed, "did not show beforehand")
	})
}

func TestWaitCountsWhatCameSinceTheLastWrite(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.Want(clickSave, action.Changed)
		f.Want(`{"action":"wait","expect":{"text":"Record saved"}}`, action.Confirmed)
		f.WantError(clickSave, action.NoChange, "")
		f.WantError(`{"action":"wait","expect":{"text":"Record saved"}}`, action.ExpectationFailed, "already showing")
	})
}

func TestOtherJobsDoNotTakeAJobsBaseline(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.status.SetName("Record saved")
		f.WantError(clickSave, action.NoChange, "")
		f.OwnJob().ReleaseDesktop()
		for range 8 {
			other := f.Job(engine.Options{Yes: true})
			if err := other.Do(t.Context(), f.Call(`{"action":"hover","target":{"text":"Name"},"expect":"nothing"}`)).Err(); err != nil {
				t.Fatal(err)
			}
			other.ReleaseDesktop()
		}
		f.WantError(`{"action":"wait","expect":{"text":"Record saved"}}`, action.ExpectationFailed, "already showing")
	})
}

func TestATornReadingConfirmsNothing(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		step := 1
		f.Desk.Before("Tree", func() error {
			step = -step
			f.window.Move(image.Pt(step, 0))
			return nil
		})
		if result := f.Do(`{"action":"observe"}`); !result.Truncated {
			t.Errorf("it is not marked as partial: %s", action.Encode(result))
		}
		f.WantError(`{"action":"wait","expect":{"text":"Ready"}}`, action.ExpectationFailed, "keeps moving")
		f.WantError(`{"action":"key","keys":"enter"}`, action.Timeout, "keeps moving")
		f.WantReceived()
		f.Desk.Before("Tree", nil)
		f.Want(`{"action":"wait","expect":{"text":"Ready"}}`, action.Confirmed)
	})
}

func TestAJobTakesOverTheBaselineOfTheOneItReplaces(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.status.SetName("Record saved")
		opts := engine.Options{Yes: true, State: engine.NewState()}
		first := f.Job(opts)
		first.Do(t.Context(), f.Call(clickSave))
		first.End(journal.End{})
		result := f.Job(opts).Do(t.Context(), f.Call(`{"action":"wait","expect":{"text":"Record saved"}}`))
		if result.Error != action.ExpectationFailed {
			t.Errorf("got %s", action.Encode(result))
		}
	})
}
