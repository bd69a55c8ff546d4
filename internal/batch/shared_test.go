package batch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/queue"
	"deskbot/internal/queue/queuetest"
	"deskbot/internal/routine"
)

// onServer is the server on which new rigs run their batches, while the tests of the local ledger are repeated there.
var onServer func(t *testing.T) *queue.Queue

func connect(t *testing.T) *queue.Queue { return queuetest.Start(t).Connect(t, 300*time.Millisecond) }

func (r *rig) runner(home string) *routine.Runner {
	return &routine.Runner{Home: home, Library: routine.Library(filepath.Join(home, "routines")), Redact: r.Redact}
}

func (r *rig) share(opts Options) (Added, error) {
	job := r.Job(engine.Options{Listener: func(e journal.Event) { r.told += e.Notice }})
	defer job.End(journal.End{})
	opts.Path = r.path
	return Share(r.t.Context(), r.runner(r.home), job, r.routine, r.queue, opts)
}

func (r *rig) mustShare() Added {
	r.t.Helper()
	added, err := r.share(Options{})
	r.must(err)
	return added
}

// drain works on a desktop of its own. It returns nothing after a crash, and then waits until the row is in doubt.
func (r *rig) drain(mode engine.Options) (worked Worked) {
	defer func() {
		if value := recover(); value != nil && value != "killed" {
			panic(value)
		}
		for r.status().Counts[string(Running)] > 0 {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	w := Worker{Queue: r.queue, Runner: r.runner(r.Config.Home), Engine: r.Engine, Job: mode, UntilEmpty: true}
	return w.Run(r.t.Context())
}

func (r *rig) status() *Shared {
	r.t.Helper()
	status, err := StatusOf(r.t.Context(), r.queue, "")
	r.must(err)
	return status
}

// runShared does through the queue what Run does on one desktop.
func (r *rig) runShared(mode engine.Options, opts Options) Outcome {
	r.told = ""
	if _, err := r.share(opts); err != nil {
		r.told += err.Error()
		return notStarted(err)
	}
	outcome := Outcome{Outcome: r.drain(mode).Outcome}
	status := r.status()
	r.must(status.WriteResults(strings.TrimSuffix(r.path, filepath.Ext(r.path)) + resultsSuffix))
	if status.Decide != nil || status.Left() > 0 {
		outcome.Status = journal.Failed
	}
	outcome.Rows, r.told = &Tally{Decide: status.Decide}, fmt.Sprint(r.told, outcome.Summary, status.Counts)
	return outcome
}

func newSharedRig(t *testing.T, table string) *rig {
	r := newRig(t, table)
	r.queue = connect(t)
	return r
}

// The others rest on the order of rows, on a run that halts at a row to decide, or on files of the local ledger.
var sharedTests = map[string]func(*testing.T){
	"AFileInWhichEveryRowIsCorrected":                   TestAFileInWhichEveryRowIsCorrected,
	"AKeyKeepsItsZeros":                                 TestAKeyKeepsItsZeros,
	"AParameterHasAFormat":                              TestAParameterHasAFormat,
	"ARenamedTabIsTheSameSheetAndASecondTabIsNot":       TestARenamedTabIsTheSameSheetAndASecondTabIsNot,
	"AResultsFileGivesItsRowsAsTheyWere":                TestAResultsFileGivesItsRowsAsTheyWere,
	"ARowIsNotDoneIfAnotherColumnSaysItMayBeNew":        TestARowIsNotDoneIfAnotherColumnSaysItMayBeNew,
	"ARowThatSentNothingIsSimplyDoneAgain":              TestARowThatSentNothingIsSimplyDoneAgain,
	"AWorkbookSavedAsCSVKeepsItsRows":                   TestAWorkbookSavedAsCSVKeepsItsRows,
	"AfterAKillTheResultsAreTrue":                       TestAfterAKillTheResultsAreTrue,
	"AnEmptyCellIsRefusedUnlessItsParameterHasADefault": TestAnEmptyCellIsRefusedUnlessItsParameterHasADefault,
	"AnOfficeNeverDoublesOrDropsARow":                   TestAnOfficeNeverDoublesOrDropsARow,
	"RespelledCellsAreTheSame":                          TestRespelledCellsAreTheSame,
	"RestartForgetsOnlyForThisFile":                     TestRestartForgetsOnlyForThisFile,
	"RowsAreKnownByTheirValuesOrTheirKey":               TestRowsAreKnownByTheirValuesOrTheirKey,
	"RowsThatAFilterHidesAreDecided":                    TestRowsThatAFilterHidesAreDecided,
	"TheNextDaysFileJustRuns":                           TestTheNextDaysFileJustRuns,
}

func TestTheLocalLedgersTestsPassOnNATS(t *testing.T) {
	onServer = connect
	defer func(seeds int) { onServer, *officeSeeds = nil, seeds }(*officeSeeds)
	*officeSeeds = max(1, *officeSeeds/25)
	for name, test := range sharedTests {
		t.Run(name, test)
	}
}

func TestRowsAddedTwiceAreEnteredOnceOnNATS(t *testing.T) {
	r := newSharedRig(t, "a,1 b,1")
	first := r.mustShare()
	r.write("a,1 b,1 c,1")
	r.home = t.TempDir()
	second := r.mustShare()
	if first.Rows != 2 || second.Rows != 1 || second.Known != 2 || second.Counts["pending"] != 3 {
		t.Fatalf("%+v, then %+v", first, second)
	}
	r.switchTo("copy.csv")
	r.write("a,1 b,1 c,1 d,1")
	r.want(Options{}, "duplicate duplicate duplicate done", "a b c d")
	r.want(Options{InDoubt: Skip, Lines: []int{2, 3}}, "skipped skipped duplicate done", "")
	r.want(Options{InDoubt: Redo}, "skipped skipped done done", "c")
}

func TestTheQueueAndOneDesktopKnowOfEachOtherOnNATS(t *testing.T) {
	r := newRig(t, "a,1")
	r.want(Options{}, "done", "a")
	r.write("a,1 b,1")
	r.queue = connect(t)
	r.mustShare()
	if r.entered = nil; r.drain(engine.Options{Yes: true}).Status != journal.Done || len(r.entered) != 1 {
		t.Fatalf("it entered %q", r.entered)
	}
	r.queue = nil
	r.want(Options{}, "done in_doubt", "")
	r.queue = connect(t) // a server that has lost its store
	r.want(Options{}, "done in_doubt", "")
}

func TestCancelledRowsAreQueuedAnewOnNATS(t *testing.T) {
	r := newSharedRig(t, "a,1 b,1")
	if count, err := Cancel(t.Context(), r.queue, r.mustShare().Batch); count != 2 {
		t.Fatal(count, err)
	}
	if worked := r.drain(engine.Options{}); worked.Status != journal.Done {
		t.Fatalf("a cancelled batch still wants approval: %+v", worked)
	}
	r.define("params: [name, country]", "new-{{name}}")
	r.want(Options{}, "done done", "new-a new-b")
}

func TestARowThatFailsEverywhereLeavesTheQueueOnNATS(t *testing.T) {
	r := newSharedRig(t, "a,1 b,1")
	r.failAt("a", failsUnsent)
	r.mustShare()
	for range maxFailures + 1 {
		r.drain(engine.Options{Yes: true})
	}
	if counts := r.status().Counts; counts["failed"] != 1 || counts["done"] != 1 {
		t.Fatal(counts)
	}
}

func TestSecretsAreNotSharedOnNATS(t *testing.T) {
	r := newSharedRig(t, "a,1234")
	r.define("params: [name, {name: country, secret: true}]", "{{name}}")
	r.wantRefused(Options{}, "secrets stay on each desktop")
}

func TestARoutineRunsOnlyWhereItsContentIsApprovedOnNATS(t *testing.T) {
	r := newSharedRig(t, "a,1")
	r.home = t.TempDir()
	save := func(folder, text string) string {
		r.must(os.MkdirAll(folder, 0o700))
		r.must(os.WriteFile(filepath.Join(folder, "inner.yaml"), []byte("format: 1\nparams: [name]\nsteps: [{action: enter, name: '"+text+"'}]"), 0o600))
		path := filepath.Join(folder, "add.yaml")
		r.must(os.WriteFile(path, []byte("format: 1\nparams: [name]\nsteps: [{run: inner, with: {name: '{{name}}'}}]"), 0o600))
		return path
	}
	share := func(table, text string) {
		folder := t.TempDir()
		var err error
		r.routine, err = routine.Load(save(folder, text))
		r.must(err)
		r.write(table)
		r.mustShare()
		r.must(os.RemoveAll(folder))
	}
	listed, person := engine.Options{AutoApprove: []string{"add"}}, &asker{}
	want := func(mode engine.Options, status journal.Status, entered string) {
		t.Helper()
		if worked := r.drain(mode); worked.Status != status || strings.Join(r.entered, " ") != entered {
			t.Fatalf("%+v after %q", worked, r.entered)
		}
	}
	save(filepath.Join(r.Config.Home, "routines"), "own-{{name}}")
	share("a,1", "{{name}}")
	want(listed, journal.Refused, "")
	want(engine.Options{Approver: person}, journal.Done, "a")
	share("a,1 b,1", "{{name}}")
	want(engine.Options{}, journal.Done, "a b")
	share("a,1 b,1 c,1", "own-{{name}}")
	want(engine.Options{}, journal.Refused, "a b")
	want(listed, journal.Done, "a b own-c")
}

func TestAGroupIsOneRecordOnNATS(t *testing.T) {
	r := newSharedRig(t, "")
	var err error
	r.routine, err = routine.Parse([]byte("format: 1\nparams: [order]\ngroup: order\n"+
		"steps: [{for_each: rows, as: line, steps: [{action: enter, name: '{{order}}{{line.item}}'}]}]"), "add.yaml")
	r.must(err)
	r.writeWhole("order,item A,x A,y B,x")
	r.want(Options{}, "done done done", "Ax Ay Bx")
	r.writeWhole("order,item B,x A,y A,x")
	r.want(Options{}, "done done done", "")
	r.writeWhole("order,item B,x B,z A,y A,x")
	r.want(Options{}, "edited edited done done", "")
}

func TestNoCrashDoublesASharedRowOnNATS(t *testing.T) {
	r, random := newSharedRig(t, "a,1 b,1 c,1 d,1 e,1 f,1 g,1 h,1"), rand.New(rand.NewPCG(1, 1))
	r.fault = func(string) fault { return fault(random.IntN(2) * random.IntN(int(faults))) }
	for r.run(Options{}).Status != journal.Done {
		for _, q := range r.status().Questions() {
			decision := map[bool]Decision{true: Skip, false: Redo}[strings.Contains(strings.Join(r.entered, ""), q.Cells[0])]
			_, err := Decide(t.Context(), r.queue, "", decision, []int{q.Line})
			r.must(err)
		}
	}
	if len(r.entered) != 8 {
		t.Fatalf("it entered %q", r.entered)
	}
}
