package batch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/compile"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/ocr"
	"deskbot/internal/routine"
)

// stock is a program that takes any code but A3.
type stock struct {
	*enginetest.Rig
	t       *testing.T
	window  *desktoptest.Window
	code    *desktoptest.Control
	submit  *desktoptest.Control
	ok      *desktoptest.Control // of the latest message box
	saved   []string
	notices []string
}

const (
	typeCode  = `{"action":"type","target":"Code","text":"A0"}`
	clickSave = `{"action":"click","target":"Save"}`
	clickOK   = `{"action":"click","target":"OK"}`
)

// inStock runs a test beside the program, which answers each save in its own way.
func inStock(t *testing.T, answer func(s *stock, code string, taken bool), test func(t *testing.T, s *stock)) {
	enginetest.Run(t, func(t *testing.T, rig *enginetest.Rig) {
		s := &stock{Rig: rig, t: t, window: rig.Desk.Open("Stock")}
		s.code = s.window.Field("Code")
		s.window.Field("Amount")
		s.submit = s.window.Button("Save", func() {
			code := s.code.Value()
			if code != "A3" {
				s.saved = append(s.saved, code)
			}
			answer(s, code, code != "A3")
		})
		test(t, s)
	})
}

func (s *stock) box(message string) {
	dialog := s.window.Dialog("提示")
	dialog.Label(message)
	s.ok = dialog.Button("OK", dialog.Close)
}

// boxes answers with one of two message boxes that have the same title.
func boxes(success, refusal string) func(*stock, string, bool) {
	return func(s *stock, code string, taken bool) {
		message := refusal
		if taken {
			message = success
		}
		s.box(strings.ReplaceAll(message, "%", code))
	}
}

// save does a job, and saves it with the parameter code.
func (s *stock) save(calls ...string) *routine.Routine {
	s.t.Helper()
	job := s.Job(engine.Options{Yes: true})
	for _, call := range calls {
		if err := job.Do(s.t.Context(), s.Call(call)).Err(); err != nil {
			s.t.Fatalf("%s: %v", call, err)
		}
	}
	return s.compile(job)
}

// record is save for a person who types the code, clicks Save, and clicks OK in the box that follows.
func (s *stock) record() *routine.Routine {
	s.t.Helper()
	ctx, stop := context.WithCancel(s.t.Context())
	defer stop()
	job := s.Job(engine.Options{})
	_, err := job.RecordPerson(ctx, func() {
		go func() {
			defer stop()
			s.Desk.PersonClicks(s.code)
			s.Desk.PersonTypes("A0")
			s.Desk.PersonClicks(s.submit)
			time.Sleep(time.Second)
			s.Desk.PersonClicks(s.ok)
			time.Sleep(time.Second)
		}()
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return s.compile(job)
}

func (s *stock) compile(job *engine.Job) *routine.Routine {
	s.t.Helper()
	job.End(journal.End{Status: journal.Done})
	run, err := journal.Read(s.Config.LogsDir(), job.ID())
	if err != nil {
		s.t.Fatal(err)
	}
	compiler := compile.Compiler{Library: routine.Library(s.t.TempDir()), Engine: s.Engine, Reader: ocr.New(ocr.Options{ModelDir: s.t.TempDir()})}
	r, err := compiler.Save(s.t.Context(), run, compile.Options{Name: "enter", Params: routine.Values{"code": "A0"}})
	if err != nil {
		s.t.Fatal(err)
	}
	s.saved = nil
	return r
}

func (s *stock) parse(steps string) *routine.Routine {
	s.t.Helper()
	r, err := routine.Parse([]byte("format: 1\nwindow: Stock\nparams: [code]\nsteps: [{action: type, target: Code, text: '{{code}}'}, "+steps+"]"), "r.yaml")
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}

func (s *stock) run(r *routine.Routine, table string) Outcome {
	path := filepath.Join(s.t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
		s.t.Fatal(err)
	}
	job := s.Job(engine.Options{Yes: true, Listener: func(e journal.Event) { s.notices = append(s.notices, e.Notice) }})
	runner := &routine.Runner{Home: s.Config.Home, Redact: func(text string) string { return text }}
	return Run(s.t.Context(), runner, job, r, Options{Path: path})
}

// mustHaltAtA3 runs four rows, of which the program refuses the third.
func (s *stock) mustHaltAtA3(r *routine.Routine) {
	s.t.Helper()
	outcome := s.run(r, "code\nA1\nA2\nA3\nA4\n")
	if outcome.Rows == nil || outcome.Rows.Done != 2 || outcome.Rows.InDoubt != 1 || !slices.Equal(s.saved, []string{"A1", "A2"}) {
		s.t.Errorf("the program has %q after %s\n%s", s.saved, outcome.Summary, r.Source)
	}
	if received := s.Desk.Received(); received[len(received)-1] != "click Save" {
		s.t.Errorf("the refusal was dismissed: %q", received)
	}
}

func TestASavedRoutineKnowsADialogByWhatItSays(t *testing.T) {
	for success, refusal := range map[string]string{"保存成功": "保存失败", "单据 17 (%) 入账": "单据 % 挂起", "Saved %": "Not saved %"} {
		inStock(t, boxes(success, refusal), func(t *testing.T, s *stock) {
			r := s.save(typeCode, clickSave, clickOK)
			if !slices.Equal(r.Apps, []string{"stock"}) || !strings.Contains(string(r.Source), "dialog:") || r.WeakSteps() != nil {
				t.Errorf("weak steps %v in\n%s", r.WeakSteps(), r.Source)
			}
			s.mustHaltAtA3(r)
		})
	}
}

func TestARecordedRoutineKnowsADialogByWhatItSays(t *testing.T) {
	inStock(t, boxes("单据 17 (%) 入账", "单据 % 挂起"), func(t *testing.T, s *stock) {
		r := s.record()
		if !slices.Equal(r.Apps, []string{"stock"}) || !strings.Contains(string(r.Source), "dialog:") {
			t.Errorf("recorded as\n%s", r.Source)
		}
		s.mustHaltAtA3(r)
	})
}

func TestARoutineThatExpectsOnlyATitleTakesNoRefusal(t *testing.T) {
	for _, refusal := range []string{"保存失败", "编号已存在", "单据 % 挂起"} {
		inStock(t, boxes("保存成功", refusal), func(_ *testing.T, s *stock) {
			s.mustHaltAtA3(s.parse("{action: click, target: Save, expect: {window: 提示}}, {action: click, target: OK, expect: {gone: 提示}}"))
		})
	}
}

func TestACodeInAListIsProofAndOneInAnErrorIsNot(t *testing.T) {
	for _, delay := range []time.Duration{0, 300 * time.Millisecond} {
		inStock(t, func(s *stock, code string, taken bool) {
			s.code.SetValue("")
			if taken || delay > 0 {
				s.window.Add(desktop.RoleOption, code)
			}
			if !taken {
				time.AfterFunc(delay, func() { s.box(code + " is on hold") })
			}
		}, func(t *testing.T, s *stock) {
			r := s.save(typeCode, clickSave)
			if want := []routine.WeakStep{{Step: 2, Weakness: routine.NoMessage}}; !slices.Equal(r.WeakSteps(), want) {
				t.Errorf("weak steps %v in\n%s", r.WeakSteps(), r.Source)
			}
			s.mustHaltAtA3(r)
		})
	}
}

func TestAnOptionalStepLeavesAnotherDialogAlone(t *testing.T) {
	for step, dismissed := range map[string]bool{"": false, ", dialog: Stock is low": false, ", dialog: Printer error": true} {
		inStock(t, func(*stock, string, bool) {}, func(t *testing.T, s *stock) {
			s.box("Printer error 5")
			r, err := routine.Parse([]byte("format: 1\nparams: [code]\nsteps: [{action: click, target: OK, optional: true"+step+
				"}, {action: type, target: Code, text: '{{code}}'}]"), "r.yaml")
			if err != nil {
				t.Fatal(err)
			}
			outcome := s.run(r, "code\nA1\n")
			if slices.Contains(s.Desk.Received(), "click OK") != dismissed || (outcome.Rows.Done == 1) != dismissed {
				t.Errorf("with %q the program received %q: %s", step, s.Desk.Received(), outcome.Summary)
			}
		})
	}
}

func TestTypingAfterASaveDoesNotProveIt(t *testing.T) {
	const next = "{action: type, target: Amount, text: x}"
	for steps, refused := range map[string]bool{
		"{action: click, target: Save}, " + next:                  true,
		"{action: click, target: Save, expect: nothing}, " + next: true,
		"{action: key, keys: [f2]}, " + next:                      true,
		"{action: select, value: File > Save}, " + next:           true,
		"{action: key, keys: [tab]}, " + next:                     false,
	} {
		inStock(t, func(*stock, string, bool) {}, func(t *testing.T, s *stock) {
			outcome := s.run(s.parse(steps), "code\nA1\n")
			if (action.CodeOf(outcome.Fault) == action.BadArguments) != refused || refused && s.Desk.Received() != nil {
				t.Errorf("%s: %s", steps, outcome.Summary)
			}
		})
	}
}

func TestAConstantIsListedAndAColumnThatFeedsNothingIsNamed(t *testing.T) {
	inStock(t, boxes("Saved %", ""), func(t *testing.T, s *stock) {
		r := s.save(typeCode, `{"action":"type","target":"Amount","text":"-12.50"}`, clickSave, clickOK)
		if want := []routine.Constant{{Step: 2, Field: "Amount", Value: "-12.50"}}; !slices.Equal(r.Constants(), want) {
			t.Errorf("got %v", r.Constants())
		}
		if outcome := s.run(r, "code,amount\nA1,7\n"); outcome.Fault == nil || !strings.Contains(outcome.Summary, `"amount"`) || s.saved != nil {
			t.Errorf("the program has %q after %s", s.saved, outcome.Summary)
		}
		if outcome := s.run(r, "code,price\nA1,7\n"); outcome.Rows.Done != 1 || !strings.Contains(strings.Join(s.notices, ""), `["price"]`) {
			t.Errorf("said %q, and %s", s.notices, outcome.Summary)
		}
	})
}

func TestARoutineWorksOnlyInItsProgram(t *testing.T) {
	inStock(t, boxes("Saved %", ""), func(t *testing.T, s *stock) {
		r := s.save(typeCode, clickSave, clickOK)
		sent := len(s.Desk.Received())
		s.window.Close()
		s.Desk.OpenAs(desktop.Window{Title: "Stock", PID: 7, App: "other", Kind: desktop.KindWindow, Frame: s.window.Info().Frame}).Field("Code")
		if outcome := s.run(r, "code\nA1\n"); outcome.Rows.Pending != 1 || len(s.Desk.Received()) != sent {
			t.Errorf("ended as %s", outcome.Summary)
		}
	})
}
