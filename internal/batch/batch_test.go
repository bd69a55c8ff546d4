package batch

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// fault is what goes wrong when a row is entered.
type fault int

const (
	none fault = iota
	failsUnsent
	failsSent
	crashesUnsent
	crashesSent
	faults
)

// rig runs a routine whose one step enters a name.
type rig struct {
	*enginetest.Rig
	t       *testing.T
	routine *routine.Routine
	path    string
	fault   func(name string) fault
	entered []string
}

type enterArgs struct {
	Name string `json:"name"`
}

func newRig(t *testing.T, table string) *rig {
	r := &rig{Rig: enginetest.New(t), t: t, path: filepath.Join(t.TempDir(), "in.csv"), fault: func(string) fault { return none }}
	r.Add(action.Define("enter", action.Write, "", func(_ context.Context, _ action.Request, args enterArgs) (*action.Step, error) {
		return &action.Step{Perform: func(_ context.Context, result *action.Result) error {
			f := r.fault(args.Name)
			if f != failsUnsent && f != crashesUnsent {
				r.entered, result.Sent = append(r.entered, args.Name), true
			}
			switch f {
			case crashesUnsent, crashesSent:
				panic("killed")
			case none:
				return nil
			}
			return errors.New("it failed")
		}}, nil
	}))
	var err error
	r.routine, err = routine.Parse([]byte("format: 1\nparams: [name, country]\nsteps: [{action: enter, name: {{name}}}]"), "add.yaml")
	r.must(err)
	r.write(table)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// write takes rows between spaces.
func (r *rig) write(table string) {
	r.must(os.WriteFile(r.path, []byte(strings.ReplaceAll("name,country "+table, " ", "\n")), 0o600))
}

// run returns the zero outcome after a crash.
func (r *rig) run(opts Options) (outcome Outcome) {
	defer func() {
		if value := recover(); value != nil && value != "killed" {
			panic(value)
		}
	}()
	job := r.Job(engine.Options{Yes: true})
	defer job.End(journal.End{})
	opts.Path = r.path
	return Run(r.t.Context(), &routine.Runner{Home: r.Config.Home, Redact: func(s string) string { return s }}, job, r.routine, opts)
}

// want runs the batch, and checks the results file and what the run entered.
func (r *rig) want(opts Options, statuses, entered string) {
	r.t.Helper()
	r.entered = nil
	outcome := r.run(opts)
	data, err := os.ReadFile(strings.TrimSuffix(r.path, ".csv") + ".results.csv")
	r.must(err)
	var got []string
	for _, line := range slices.Collect(strings.Lines(string(data)))[1:] {
		got = append(got, strings.Split(line, ",")[1])
	}
	if strings.Join(got, " ") != statuses || strings.Join(r.entered, " ") != entered {
		r.t.Fatalf("the rows are %q after entering %q; want %q after %q\n%s", got, r.entered, statuses, entered, outcome.Summary)
	}
}

func (r *rig) failAt(at string, f fault) {
	r.fault = func(name string) fault {
		if name == at {
			return f
		}
		return none
	}
}

func TestARowThatSentNothingIsSimplyDoneAgain(t *testing.T) {
	r := newRig(t, "a,1 b,1 c,1")
	r.failAt("b", failsUnsent)
	r.want(Options{}, "done failed pending", "a")
	r.failAt("", none)
	r.want(Options{}, "done done done", "b c")
}

func TestARowInDoubtWaitsForThePerson(t *testing.T) {
	for decision, want := range map[Decision][2]string{Redo: {"done done done", "b c"}, Skip: {"done skipped done", "c"}} {
		r := newRig(t, "a,1 b,1 c,1")
		r.failAt("b", failsSent)
		r.want(Options{}, "done in_doubt pending", "a b")
		r.failAt("b", failsUnsent)
		r.want(Options{InDoubt: Redo}, "done in_doubt pending", "") // which must not clear the doubt
		r.failAt("", none)
		r.want(Options{}, "done in_doubt pending", "")
		r.want(Options{InDoubt: decision}, want[0], want[1])
		r.want(Options{InDoubt: Redo}, want[0], "")
	}
}

func TestRowsAreKnownByTheirValuesOrTheirKey(t *testing.T) {
	r := newRig(t, "a,1.50 a,1.50 b,2")
	r.want(Options{}, "done done done", "a a b")
	r.write("b,2 a,1.5 a,1.5 a,1.5")
	r.want(Options{}, "done done done done", "a")
	r.write("b,3")
	r.want(Options{Key: "name"}, "edited", "")
	r.want(Options{Restart: true}, "done", "b")
}

func TestNoRowIsEnteredTwiceOrLostWhateverFails(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRig(t, "a,1 b,1 c,1 d,1 e,1")
		unknown := map[string]bool{} // crashed before its input, which the ledger cannot tell
		r.fault = func(name string) fault {
			f := fault(random.IntN(int(faults)))
			unknown[name] = f == crashesUnsent
			return f
		}
		for tries := 0; r.run(Options{InDoubt: Skip}).Status != journal.Done; tries++ {
			if tries == 50 {
				t.Fatalf("seed %d: the batch never ends", seed)
			}
		}
		want := slices.DeleteFunc([]string{"a", "b", "c", "d", "e"}, func(name string) bool { return unknown[name] })
		if !slices.Equal(r.entered, want) {
			t.Errorf("seed %d: entered %q, want %q", seed, r.entered, want)
		}
	}
}

// fullLedger cannot write records in one state.
type fullLedger struct {
	Ledger
	refuses State
}

func (l fullLedger) Write(record *Record) error {
	if record.State == l.refuses {
		return errors.New("the disk is full")
	}
	return nil
}

func TestALedgerThatCannotBeWrittenHaltsTheRow(t *testing.T) {
	for state, want := range map[State]status{Begun: failed, Finished: inDoubt} {
		r := newRig(t, "")
		session, err := (&routine.Runner{Redact: strings.Clone}).Open(t.Context(), r.OwnJob(), r.routine)
		r.must(err)
		b := &batch{session: session, job: r.OwnJob(), ledger: fullLedger{refuses: state}}
		row := &Row{status: pending, values: routine.Values{"name": "a"}}
		if outcome := b.runRow(t.Context(), row, true); outcome.Halt == nil || row.status != want || (r.entered == nil) != (state == Begun) {
			t.Errorf("without %s the row is %s, after entering %q", state, row.status, r.entered)
		}
	}
}

func TestALedgerOfTheFirstReleaseIsResumed(t *testing.T) {
	const released, name = "../app/testdata/released/", "add-e41800fa2377848ceb1dfe88.jsonl"
	r := newRig(t, "")
	if runtime.GOOS == "linux" { // the name comes from the table's absolute path
		if path, _ := ledgerPath("", "add", "/tmp/example/work/in.csv", ""); filepath.Base(path) != name {
			t.Errorf("the ledger would be looked for as %s", path)
		}
	}
	path, err := ledgerPath(r.Config.Home, "add", r.path, "")
	r.must(errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)))
	for from, to := range map[string]string{"ledgers/" + name: path, "in.csv": r.path} {
		data, err := os.ReadFile(released + from)
		r.must(errors.Join(err, os.WriteFile(to, data, 0o600)))
	}
	r.want(Options{}, "done done skipped in_doubt pending", "")
	r.want(Options{InDoubt: Redo}, "done done skipped done done", "Dee Eve")
}
