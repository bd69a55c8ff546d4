package engine

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/config"
	"deskbot/internal/gate"
	"deskbot/internal/journal"
	"deskbot/internal/secret"
)

// bench is an engine with one tool, whose calls say what it finds and what comes of it.
type bench struct {
	*Engine
	t       *testing.T
	cfg     *config.Config
	steps   []string // what the tool was made to do, in order
	answers []approval.Answer
	asked   []approval.Request
}

type pokeArgs struct {
	Name    string         `json:"name"`
	App     string         `json:"app,omitempty"`
	Outcome action.Outcome `json:"outcome,omitempty"`
	Absent  bool           `json:"absent,omitempty"`
	Writes  string         `json:"writes,omitempty"`
	Hangs   bool           `json:"hangs,omitempty"`
}

func newBench(t *testing.T) *bench {
	t.Setenv("TEST_PASSWORD", "hunter2")
	cfg := config.Default(t.TempDir())
	cfg.Safety.Workspace, cfg.Secrets = t.TempDir(), map[string]config.Secret{"erp": {Env: "TEST_PASSWORD"}}
	policy, err := gate.New(cfg, []string{cfg.Home})
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{t: t, cfg: cfg, Engine: New(Parts{Config: cfg, Policy: policy, Vault: secret.New(cfg), Shared: t.TempDir()})}
	b.Add(action.Define("click", action.Write, "", b.prepare))
	return b
}

func (b *bench) prepare(_ context.Context, _ action.Request, args pokeArgs) (*action.Step, error) {
	step := &action.Step{Intent: action.Intent{
		Summary: "click " + args.Name, Point: &action.Point{}, Window: &action.Window{App: args.App}, Control: &action.Control{Role: "button", Name: args.Name},
	}}
	if args.Writes != "" {
		step.Intent.Writes = []string{args.Writes}
	}
	if args.Absent {
		return step, action.Errorf(action.TargetNotFound, "no %s", args.Name)
	}
	step.Ready = func(context.Context) error { b.steps = append(b.steps, "ready"); return nil }
	step.Perform = func(ctx context.Context, result *action.Result) error {
		run, err := journal.Read(b.cfg.LogsDir(), "last")
		if err != nil || run.Events[len(run.Events)-1].Action == nil {
			b.t.Errorf("%s is performed before it is in the journal (%v)", args.Name, err)
		}
		b.steps, result.Sent = append(b.steps, args.Name), true
		result.Outcome, result.Changes = args.Outcome, []string{args.Name}
		result.Diff = []action.Change{{Kind: action.TextChanged, Name: args.Name, Now: args.Name}}
		if args.Hangs {
			<-ctx.Done()
		}
		return ctx.Err()
	}
	return step, nil
}

func (b *bench) Approve(_ context.Context, req approval.Request) (approval.Answer, error) {
	b.asked, b.steps = append(b.asked, req), append(b.steps, "ask")
	answer := b.answers[0]
	b.answers = b.answers[1:]
	return answer, nil
}

func (b *bench) Ask(context.Context, string) (string, error) { return "", nil }

func (b *bench) start(opts Options) *Job {
	job, err := b.Start(opts)
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { job.End(journal.End{}) })
	return job
}

func click(args string) action.Call {
	return action.Call{Name: "click", Args: []byte("{" + args + "}")}
}

func (b *bench) want(job *Job, args string, code action.Code) action.Result {
	b.t.Helper()
	result := job.Do(b.t.Context(), click(args))
	if result.Error != code {
		b.t.Errorf("%s: got %s, want %q", args, action.Encode(result), code)
	}
	return result
}

func (b *bench) did(steps ...string) {
	b.t.Helper()
	if !slices.Equal(b.steps, steps) {
		b.t.Errorf("the tool did %q, want %q", b.steps, steps)
	}
}

func TestAWriteWithNobodyToAskIsNotPerformed(t *testing.T) {
	b := newBench(t)
	b.want(b.start(Options{}), `"name":"OK"`, action.NeedsApproval)
	b.did()
}

func TestTheTargetIsCheckedAgainAfterTheAnswer(t *testing.T) {
	b := newBench(t)
	b.answers = []approval.Answer{{}, {Reason: "use Apply"}, {Yes: true}}
	job := b.start(Options{Approver: b})
	if bare := b.want(job, `"name":"OK"`, action.Denied); !bare.Declined {
		t.Error("a bare no does not end the run")
	}
	if told := b.want(job, `"name":"OK"`, action.Denied); told.Declined || !strings.Contains(told.Detail, "use Apply") {
		t.Errorf("the reason was lost: %+v", told)
	}
	if result := b.want(job, `"name":"OK"`, ""); result.Outcome != action.Unverified {
		t.Errorf("a write that saw nothing is %q", result.Outcome)
	}
	b.did("ask", "ask", "ask", "ready", "OK")
}

func TestYesForAProgramCoversNeitherOthersNorPayment(t *testing.T) {
	b := newBench(t)
	b.answers = []approval.Answer{{Yes: true, Always: true}, {}, {}}
	job := b.start(Options{Approver: b})
	b.want(job, `"name":"OK","app":"crm"`, "")
	b.want(job, `"name":"Next","app":"crm"`, "")
	b.want(job, `"name":"付款","app":"crm"`, action.Denied)
	b.want(job, `"name":"Next","app":"mail"`, action.Denied)
	b.did("ask", "ready", "OK", "ready", "Next", "ask", "ask")
}

func TestAWriteThatShowedNothingIsNotRepeatedUnasked(t *testing.T) {
	b := newBench(t)
	job := b.start(Options{Yes: true})
	b.want(job, `"name":"Pay","outcome":"no_change"`, action.NoChange)
	b.want(job, `"name":"Next","outcome":"no_change","expect":"nothing"`, "")
	if again := b.want(job.Nested(Options{}), `"name":"Pay","outcome":"changed"`, action.NoChange); again.Sent {
		t.Error("the repeat claims to have been sent")
	}
	b.want(job, `"name":"Pay","outcome":"changed","repeat":true`, "")
	b.did("ready", "Pay", "ready", "Next", "ready", "Pay")
}

func TestADryRunPlansWhatDoesNotExistYetAndStillDenies(t *testing.T) {
	b := newBench(t)
	job := b.start(Options{DryRun: true, Approver: b})
	b.want(job, `"name":"Next","absent":true`, action.TargetNotFound)
	first, later := b.want(job, `"name":"Open"`, ""), b.want(job, `"name":"Next","absent":true`, "")
	if first.Outcome != action.Planned || !*first.Located || later.Outcome != action.Planned || *later.Located {
		t.Errorf("got %s and %s", action.Encode(first), action.Encode(later))
	}
	b.want(job, `"name":"Save","absent":true,"writes":`+string(action.Encode(filepath.Join(b.cfg.Home, "config.yaml"))), action.Denied)
	b.did()
}

func TestABatchAsksOnceBeforeItsFirstAction(t *testing.T) {
	b := newBench(t)
	b.answers = []approval.Answer{{Yes: true}}
	calls := []action.Call{click(`"name":"Open"`), click(`"name":"hunter2"`), click(`"name":"Next","absent":true`)}
	results, err := b.start(Options{Approver: b}).ApprovedBatch(t.Context(), calls)
	want := "1. click Open\n2. click {{secret:erp}}\n3. click " + string(calls[2].Args)
	if err != nil || len(results) != 3 || !strings.HasSuffix(b.asked[0].Intent.Summary, want) {
		t.Errorf("asked %+v, and got %+v, %v", b.asked, results, err)
	}
	b.did("ask", "ready", "Open", "ready", "hunter2")
}

func TestNothingIsPerformedWithoutTheJournal(t *testing.T) {
	b := newBench(t)
	job := b.start(Options{Yes: true})
	if err := job.journal.Close(); err != nil {
		t.Fatal(err)
	}
	if result := b.want(job, `"name":"OK"`, action.ToolFailed); result.Sent || !strings.Contains(result.Detail, "journal cannot be written") {
		t.Errorf("got %+v", result)
	}
	b.did("ready")
}

func TestASecretReachesNeitherPromptResultNorJournal(t *testing.T) {
	b := newBench(t)
	b.answers = []approval.Answer{{Yes: true}}
	job := b.start(Options{Approver: b})
	result := b.want(job, `"name":"hunter2"`, "")
	stored, err := os.ReadFile(filepath.Join(job.journal.Dir, "events.jsonl"))
	if shown := string(stored) + string(action.Encode(result)) + string(action.Encode(b.asked)); err != nil || strings.Contains(shown, "hunter2") {
		t.Errorf("%v: %s", err, shown)
	}
}

func TestStopFromAnotherProcessEndsTheActionAndTheJob(t *testing.T) {
	b := newBench(t)
	if running, err := StopAll(b.parts.Shared); running || err != nil {
		t.Fatalf("with no job: %v, %v", running, err)
	}
	job := b.start(Options{Yes: true, Listener: func(event journal.Event) {
		if event.Action != nil {
			if running, err := StopAll(b.parts.Shared); !running || err != nil {
				t.Errorf("with a job: %v, %v", running, err)
			}
		}
	}})
	b.want(job, `"name":"Slow","hangs":true`, action.Stopped)
	b.want(job.Nested(Options{}), `"name":"OK"`, action.Stopped)
	if slices.Contains(b.steps, "OK") {
		t.Error("a stopped job went on")
	}
}

func TestAPausedJobWaitsToBeResumed(t *testing.T) {
	b := newBench(t)
	job := b.start(Options{Yes: true})
	job.Pause("a test")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if result := job.Do(ctx, click(`"name":"Early"`)); result.Error != action.Timeout {
		t.Errorf("got %+v", result)
	}
	job.Resume()
	b.want(job, `"name":"Late"`, "")
	b.did("ready", "Late")
}

func TestAnOldFileMeetsNoExpectation(t *testing.T) {
	b := newBench(t)
	path := filepath.Join(b.cfg.Safety.Workspace, "out.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	exports := false
	job := b.start(Options{Yes: true, Listener: func(event journal.Event) {
		if event.Action != nil && exports {
			if err := os.WriteFile(path, []byte("newer"), 0o600); err != nil {
				t.Error(err)
			}
		}
	}})
	b.want(job, `"name":"Export","expect":{"file":"out.csv"},"timeout":0.5`, action.ExpectationFailed)
	exports = true
	if result := b.want(job, `"name":"Export","expect":{"file":"out.csv"}`, ""); result.Outcome != action.Confirmed {
		t.Errorf("got %+v", result)
	}
}

func TestAFileThatItsProgramKeepsOpenCanMeetAnExpectation(t *testing.T) {
	b := newBench(t)
	document, err := os.Create(filepath.Join(b.cfg.Safety.Workspace, "out.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer document.Close()
	job := b.start(Options{Yes: true, Listener: func(event journal.Event) {
		if event.Action != nil {
			_, _ = document.WriteString("saved") // the expectation fails without it
		}
	}})
	b.want(job, `"name":"Export","expect":{"file":"out.csv"}`, "")
}
