package batch

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/ledger"
	"deskbot/internal/queue"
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
	home    string
	path    string
	fault   func(name string) fault
	entered []string
	told    string
	queue   *queue.Queue // if set, batches go through it
	pause   func(context.Context, *engine.Job, routine.Upcoming) error
}

type enterArgs struct {
	Name string `json:"name"`
}

func newRig(t *testing.T, table string) *rig {
	r := &rig{Rig: enginetest.New(t), t: t, path: filepath.Join(t.TempDir(), "in", "in.csv"), fault: func(string) fault { return none }}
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
	r.home = r.Config.Home
	if onServer != nil {
		r.queue = onServer(t)
	}
	r.must(os.Mkdir(filepath.Dir(r.path), 0o700))
	r.define("params: [name, country]", "{{name}}")
	r.write(table)
	return r
}

// define makes the routine, which enters this text.
func (r *rig) define(top, text string) {
	var err error
	r.routine, err = routine.Parse([]byte("format: 1\n"+top+"\nsteps: [{action: enter, name: '"+text+"'}]"), "add.yaml")
	r.must(err)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// write takes rows between spaces.
func (r *rig) write(table string) { r.writeWhole("name,country " + table) }

func (r *rig) writeWhole(table string) {
	r.must(os.WriteFile(r.path, []byte(strings.ReplaceAll(table, " ", "\n")), 0o600))
}

// switchTo makes another file in the folder the rows.
func (r *rig) switchTo(name string) { r.path = filepath.Join(filepath.Dir(r.path), name) }

func (r *rig) run(opts Options) Outcome { return r.runIn(engine.Options{Yes: true}, opts) }

// runIn returns the zero outcome after a crash.
func (r *rig) runIn(mode engine.Options, opts Options) (outcome Outcome) {
	if r.queue != nil {
		return r.runShared(mode, opts)
	}
	defer func() {
		if value := recover(); value != nil && value != "killed" {
			panic(value)
		}
	}()
	r.told, mode.Listener = "", func(e journal.Event) { r.told += strings.TrimLeft(e.Notice+"\n", "\n") }
	job := r.Job(mode)
	defer job.End(journal.End{})
	opts.Path = r.path
	outcome = Run(r.t.Context(), &routine.Runner{Home: r.home, Redact: r.Redact, Pause: r.pause}, job, r.routine, opts)
	r.told += outcome.Summary
	return outcome
}

func (r *rig) statuses() (statuses []string) {
	r.t.Helper()
	data, err := os.ReadFile(strings.TrimSuffix(r.path, filepath.Ext(r.path)) + ".results.csv")
	if err != nil {
		r.t.Fatalf("%v\n%s", err, r.told)
	}
	lines, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	r.must(err)
	for _, cells := range lines[1:] {
		statuses = append(statuses, cells[1])
	}
	return statuses
}

// want runs the batch, and checks the results file and what the run entered.
func (r *rig) want(opts Options, statuses, entered string) {
	r.t.Helper()
	r.entered = nil
	outcome := r.run(opts)
	if got := r.statuses(); strings.Join(got, " ") != statuses || strings.Join(r.entered, " ") != entered {
		r.t.Fatalf("the rows are %q after entering %q; want %q after %q\n%s", got, r.entered, statuses, entered, r.told)
	}
	finished := !slices.ContainsFunc(strings.Fields(statuses), func(s string) bool { return s != "done" && s != "skipped" && s != "hidden" })
	if (outcome.Status == journal.Done) != finished {
		r.t.Fatalf("with the rows %q the run is %q\n%s", statuses, outcome.Status, r.told)
	}
}

// wantRefused checks that the batch enters nothing, and says why.
func (r *rig) wantRefused(opts Options, why string) {
	r.t.Helper()
	r.entered = nil
	if outcome := r.run(opts); outcome.Status == journal.Done || r.entered != nil {
		r.t.Fatalf("it entered %q\n%s", r.entered, r.told)
	}
	r.wantTold(why)
}

func (r *rig) wantTold(parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.told, part) {
			r.t.Fatalf("%q is not in\n%s", part, r.told)
		}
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

// fullLedger cannot store rows in one state.
type fullLedger struct {
	Ledger
	refuses, last ledger.State
}

func (l *fullLedger) Note(_ int, state ledger.State, _, _ map[string]string) { l.last = state }

func (l *fullLedger) Undo(int) {}

func (l *fullLedger) Flush() error {
	if l.last == l.refuses {
		return errors.New("the disk is full")
	}
	return nil
}

func TestALedgerThatCannotBeWrittenHaltsTheRow(t *testing.T) {
	for state, want := range map[ledger.State]status{ledger.Begun: failed, ledger.Finished: inDoubt} {
		r := newRig(t, "a,1")
		session, err := (&routine.Runner{Redact: strings.Clone}).Open(t.Context(), r.OwnJob(), r.routine)
		r.must(err)
		b := &batch{
			Options: Options{Path: r.path}, routine: r.routine, session: session, job: r.OwnJob(), redact: strings.Clone,
			ledger: &fullLedger{refuses: state}, rows: []row{{status: pending}},
		}
		b.results = &resultsFile{batch: b}
		r.must(b.load())
		if outcome := b.runRecord(t.Context(), span{0, 1}, true); outcome.Halt == nil || b.rows[0].status != want || (r.entered == nil) != (state == ledger.Begun) {
			t.Errorf("without %s the row is %s, after entering %q", state, b.rows[0].status, r.entered)
		}
	}
}

func TestAfterAKillTheResultsAreTrue(t *testing.T) {
	r := newRig(t, "a,1 b,1 c,1")
	r.failAt("b", crashesSent)
	r.want(Options{}, "done in_doubt pending", "a b")
}

func TestTheLogIsBoundedAndKeepsTheRowThatFailed(t *testing.T) {
	var table strings.Builder
	for i := range 400 {
		fmt.Fprintf(&table, "name%d,1 ", i)
	}
	r := newRig(t, table.String())
	r.Config.Logs.MaxMB = 1
	r.failAt("name399", failsSent)
	r.run(Options{})
	run, err := journal.Read(r.Config.LogsDir(), "last")
	r.must(err)
	attempts := run.Attempts()
	if last := attempts[len(attempts)-1]; len(attempts) > 200 || !strings.Contains(string(last.Call.Args), "name399") || last.Result.OK {
		t.Errorf("of %d actions the last is %+v", len(attempts), last)
	}
	if !slices.ContainsFunc(run.Events, func(e journal.Event) bool { return strings.Contains(e.Notice, "logs.max_mb") }) {
		t.Error("the log does not say that it is cut")
	}
}
