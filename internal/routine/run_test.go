package routine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
)

// shop is a program with a name field and a Save button, and a routine's session in it.
type shop struct {
	*enginetest.Rig
	t       *testing.T
	window  *desktoptest.Window
	name    *desktoptest.Control
	status  *desktoptest.Control
	save    *desktoptest.Control
	session *Session
	hooks   []string
}

const (
	typeName  = `{action: type, target: Name, text: "{{a}}"}`
	clickSave = `{action: click, target: Save, expect: {text: "Saved {{a}}"}}`
	dismiss   = `{action: click, target: Later, optional: true}`
)

func inShop(t *testing.T, steps []string, test func(t *testing.T, s *shop)) {
	enginetest.Run(t, func(t *testing.T, rig *enginetest.Rig) {
		s := &shop{Rig: rig, t: t, window: rig.Desk.Open("Shop")}
		s.name, s.status = s.window.Field("Name"), s.window.Label("Ready")
		s.save = s.window.Button("Save", func() { s.status.SetName("Saved " + s.name.Value()) })
		r, err := Parse([]byte("format: 1\nwindow: Shop\nparams: [a]\nsteps: ["+strings.Join(steps, ", ")+"]"), "r.yaml")
		if err != nil {
			t.Fatal(err)
		}
		runner := &Runner{Home: rig.Config.Home, Redact: func(text string) string { return text }}
		if s.session, err = runner.Open(t.Context(), rig.OwnJob(), r); err != nil {
			t.Fatal(err)
		}
		test(t, s)
	})
}

// run makes a pass whose hooks note what the program had received by then.
func (s *shop) run(value string) Outcome {
	return s.session.Run(s.t.Context(), Pass{
		Values: Values{"a": value},
		BeforeWrite: func(Values) error {
			s.hooks = append(s.hooks, fmt.Sprint("begin after ", len(s.Desk.Received())))
			return nil
		},
		Commit: func(_ Values, confirmed bool) error {
			s.hooks = append(s.hooks, fmt.Sprint("commit ", confirmed))
			return nil
		},
	})
}

func (s *shop) clicks(name string) (n int) {
	for _, input := range s.Desk.Received() {
		if input == "click "+name {
			n++
		}
	}
	return n
}

func TestAPassBeginsBeforeItsFirstInputAndCommitsOnce(t *testing.T) {
	read := `{action: read_text, target: {text: Saved, partial: true}, extract: 'Saved (.*)', into: saved}`
	inShop(t, []string{typeName, clickSave, read, dismiss}, func(t *testing.T, s *shop) {
		outcome := s.run("Ada")
		if outcome.Status != journal.Done || !outcome.Verified || outcome.Output["saved"] != "Ada" {
			t.Errorf("ended as %+v", outcome)
		}
		if want := []string{"begin after 0", "commit true"}; !slices.Equal(s.hooks, want) {
			t.Errorf("the hooks saw %q, want %q", s.hooks, want)
		}
	})
}

func TestAWriteWithNoExpectationCommitsUnconfirmed(t *testing.T) {
	inShop(t, []string{`{action: click, target: Save}`}, func(t *testing.T, s *shop) {
		s.run("Ada")
		if !slices.Contains(s.hooks, "commit false") || s.session.CheckCommit() == nil {
			t.Errorf("the hooks saw %q, and CheckCommit gave %v", s.hooks, s.session.CheckCommit())
		}
	})
}

func TestNothingIsSentIfBeforeWriteFails(t *testing.T) {
	inShop(t, []string{typeName, clickSave}, func(t *testing.T, s *shop) {
		outcome := s.session.Run(t.Context(), Pass{Values: Values{"a": "Ada"}, BeforeWrite: func(Values) error { return errors.New("disk full") }})
		if outcome.Halt == nil || outcome.Sent {
			t.Errorf("ended as %+v", outcome)
		}
		s.WantReceived()
	})
}

func TestAnUnmetExpectationHaltsAndIsNotSentAgain(t *testing.T) {
	inShop(t, []string{typeName, clickSave, typeName}, func(t *testing.T, s *shop) {
		s.save.OnClick(1, func() { s.status.SetName("No such customer") })
		halt := s.run("Ada").Halt
		if halt == nil || halt.Step != 2 || halt.Expected != `{text: "Saved Ada"}` || !strings.Contains(halt.Scene, "No such customer") {
			t.Fatalf("halted with %+v", halt)
		}
		if s.clicks("Save") != 1 || len(s.hooks) != 1 {
			t.Errorf("the program received %q, and the hooks saw %q", s.Desk.Received(), s.hooks)
		}
	})
}

func TestAPopUpThatComesAfterItsStepIsStillDismissed(t *testing.T) {
	inShop(t, []string{typeName, clickSave, dismiss}, func(t *testing.T, s *shop) {
		s.run("Ada")
		dialog := s.window.Dialog("Update")
		dialog.Button("Later", dialog.Close)
		if outcome := s.run("Bob"); outcome.Status != journal.Done || s.clicks("Later") != 1 || s.clicks("Save") != 2 {
			t.Errorf("ended as %+v after %q", outcome, s.Desk.Received())
		}
	})
}

// renamer repairs a click by pressing Store instead.
type renamer struct{ calls int }

func (h *renamer) Heal(ctx context.Context, job *engine.Job, f Failure) ([]*Step, bool, error) {
	h.calls++
	result := job.Do(ctx, action.Call{Name: "click", Args: []byte(`{"target":"Store"}`)})
	if err := f.Verify(result); err != nil {
		return nil, result.Sent, err
	}
	repair, err := Parse(withStep(strings.Replace(clickSave, "Save,", "Store,", 1)), "repair.yaml")
	return repair.Steps, result.Sent, err
}

func (*renamer) Patch(*Routine) ([]byte, string, error) { return nil, "", nil }

func TestARepairCountsOnlyIfTheStepsExpectationHolds(t *testing.T) {
	for shows, repaired := range map[string]bool{"Saved ": true, "Archived ": false} {
		inShop(t, []string{typeName, clickSave}, func(t *testing.T, s *shop) {
			s.save.SetName("Store").OnClick(1, func() { s.status.SetName(shows + s.name.Value()) })
			healer := &renamer{}
			s.session.runner.Healer = healer
			if outcome := s.run("Ada"); (outcome.Halt == nil) != repaired || !repaired && !outcome.Halt.Result.Sent {
				t.Fatalf("with %q it ended as %+v", shows, outcome)
			}
			if repaired && (!s.run("Bob").Verified || healer.calls != 1) {
				t.Errorf("the next pass did not use the repair: %q", s.Desk.Received())
			}
		})
	}
}

func TestOptionalTakesEveryTruthValueOfYAML(t *testing.T) {
	for word, want := range map[string]bool{"true": true, "yes": true, "On": true, "no": false, "~": false} {
		r, err := Parse(withStep("{action: click, target: x, optional: "+word+"}"), "r.yaml")
		if err != nil || r.Steps[0].Optional != want {
			t.Errorf("%s gave %v", word, err)
		}
	}
}

func TestAnApprovalOfTheFirstReleaseStillHolds(t *testing.T) {
	const home = "../app/testdata/released"
	r, err := Load(home + "/routines/add.yaml")
	if err != nil {
		t.Fatal(err)
	}
	subject := approval.Routine{Path: "/tmp/example/home/routines/add.yaml", Digest: r.digest(), Writes: []string{"click"}}
	if covered, err := (approval.Rules{}).ApproveRoutine(t.Context(), home, subject); !covered || err != nil {
		t.Errorf("got %v, %v", covered, err)
	}
}

func TestARoutineThatDecidesRunsAsATool(t *testing.T) {
	inShop(t, []string{typeName}, func(t *testing.T, s *shop) {
		library := Library(t.TempDir())
		const top = "format: 1\nwindow: Shop\nparams: [a]\nsetup: [{action: wait, expect: {window: Shop}}]\nrecover: [" + dismiss + "]\n"
		steps := `steps: [` + typeName + `, {if: {equals: ["{{a}}", Bob]}, then: [{reject: not Bob}]}, ` + clickSave + `]`
		if err := os.WriteFile(library.Path("add"), []byte(top+steps), 0o600); err != nil {
			t.Fatal(err)
		}
		s.Add(s.session.runner.Tools(library)...)
		s.WantError(`{"action":"routine__add","a":"Bob"}`, action.Rejected, "not Bob")
		s.Want(`{"action":"routine__add","a":"Ada"}`, action.Confirmed)
	})
}
