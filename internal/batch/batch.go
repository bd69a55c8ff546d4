// Package batch runs a routine once for each row of a table. A ledger keeps a row from being entered twice, whenever a
// run is interrupted and whatever happens to the file.
package batch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// The cells of a large file stay in memory to the end, and by default Go would let as much garbage gather beside them.
const (
	largeFile      = 4 << 20
	largeGCPercent = 30
)

// Decision is what the person wants done with some rows.
type Decision string

// The decisions.
const (
	Redo  Decision = "redo"  // for rows that may have been entered
	Enter Decision = "enter" // for hidden rows
	Skip  Decision = "skip"
)

// Options say which rows a routine is run for.
type Options struct {
	Path     string
	Encoding string
	Sheet    string
	Set      routine.Values // the parameters that are the same for every row
	Key      string         // the column that tells rows apart; by default the routine's
	InDoubt  Decision       // for the rows that are in doubt, edited or duplicates
	Lines    []int          // the only ones that InDoubt is for, if there are any
	Hidden   Decision
	Restart  bool
	Results  string // the results file; by default beside Path

	// Progress, if set, is told after each row. Left is 0 while it is not known.
	Progress func(done, total int, left time.Duration)
}

// Outcome is how a batch ended.
type Outcome struct {
	routine.Outcome
	Rows *Tally `json:"rows,omitempty"`
}

// Ledger is where a batch notes how its rows stand, by their places in the table.
type Ledger interface {
	Verdict(row int) ledger.Verdict
	Note(row int, state ledger.State, values, output map[string]string)
	Undo(row int)
	NoteSecret(param string)
	// Flush returns once all notes would survive a power cut.
	Flush() error
	Finish(resultsDigest string) error
}

// batch is a routine working through a table.
type batch struct {
	Options
	routine *routine.Routine
	session *routine.Session
	job     *engine.Job
	dryRun  bool
	redact  func(string) string
	ledger  Ledger

	table   *rows.Table
	fills   []fill
	rows    []row
	results *resultsFile
	trimmed bool // the journal no longer keeps each row that is done
}

// Run does the routine once for each row that it has not been done for, in a job that the caller ends. It halts at the
// first row that fails, since the next would start from an unknown screen.
func Run(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, opts Options) Outcome {
	notStarted := func(err error) Outcome { return Outcome{Outcome: routine.NotStarted(err)} }
	session, err := runner.Open(ctx, job, r)
	if err != nil {
		return notStarted(err)
	}
	b := &batch{Options: opts, routine: r, session: session, job: job, dryRun: job.Options().DryRun, redact: runner.Redact}
	b.Key = cmp.Or(b.Key, r.Key)
	if info, _ := os.Stat(b.Path); info != nil && info.Size() > largeFile {
		defer debug.SetGCPercent(debug.SetGCPercent(largeGCPercent))
	}
	if err := b.load(); err != nil {
		return notStarted(action.Errorf(action.BadArguments, "%v", err))
	}
	whose := ledger.Routine{Name: r.Name, FileName: routine.Portable(r.Name), Steps: r.StepsDigest()}
	history, err := ledger.Open(runner.Home, whose, ledger.Options{Run: job.ID(), ReadOnly: b.dryRun, Restart: opts.Restart})
	if err != nil {
		return notStarted(err)
	}
	defer history.Close()
	b.ledger, b.results = history, &resultsFile{batch: b}
	defer b.results.close()
	if err := b.plan(history); err != nil {
		return notStarted(err)
	}
	if err := session.Approve(ctx); err != nil {
		return notStarted(err)
	}
	if err := b.begin(); err != nil {
		return notStarted(err)
	}
	outcome := b.runRows(ctx)
	digest, err := b.results.write(false)
	if err != nil {
		job.Notice("%v; the same command writes it again, and repeats no row", err)
	}
	if err := b.ledger.Finish(digest); err != nil {
		job.Notice("%v", err) // every row is in it already
	}
	return b.summarize(session.WithRepairs(outcome))
}

// begin stores what the results file said and what the person has decided to skip, and then replaces that file.
func (b *batch) begin() error {
	for i := range b.rows {
		if b.decision(i) == Skip {
			b.ledger.Note(i, ledger.Skipped, nil, nil)
			b.rows[i].status, b.rows[i].decided = skipped, true
		}
	}
	if err := b.ledger.Flush(); err != nil {
		return err
	}
	_, err := b.results.write(true)
	return err
}

// decision returns what the person has said of a row that is theirs to decide.
func (b *batch) decision(i int) Decision {
	if !b.rows[i].status.undecided() || b.Lines != nil && !slices.Contains(b.Lines, b.table.Rows[i].Line) {
		return ""
	}
	return b.InDoubt
}

// due lists the rows that this run enters. No new row after one that is in doubt or edited is among them.
func (b *batch) due() (due []int) {
	halted := false
	for i, r := range b.rows {
		switch {
		case b.decision(i) == Redo, r.status == pending && !halted:
			due = append(due, i)
		case r.status == inDoubt, r.status == edited:
			halted = true
		}
	}
	return due
}

// runRows goes through the rows that are due, and returns the outcome of the last.
func (b *batch) runRows(ctx context.Context) (outcome routine.Outcome) {
	outcome.Status = journal.Done
	due, began := b.due(), time.Now()
	for n, i := range due {
		outcome = b.runRow(ctx, i, n == len(due)-1)
		if outcome.Status != journal.Done && outcome.Status != journal.Planned {
			outcome.Summary = fmt.Sprintf("line %d of %s: %s", b.table.Rows[i].Line, b.Path, outcome.Summary)
			return outcome
		}
		outcome.Summary = ""
		if b.Progress != nil {
			remaining := len(due) - n - 1
			b.Progress(len(b.rows)-remaining, len(b.rows), time.Since(began)/time.Duration(n+1)*time.Duration(remaining))
		}
	}
	if i := slices.IndexFunc(b.rows, func(r row) bool { return r.status.undecided() }); i >= 0 {
		outcome.Status, outcome.Verified = journal.Failed, false
		values, _ := b.session.Bind(b.given(i)) // it may be a row that cannot be entered
		outcome.Summary = fmt.Sprintf("%s is in doubt: %s", action.Encode(b.open(values)), b.detail(i))
		outcome.Summary = fmt.Sprintf("line %d of %s: %s", b.table.Rows[i].Line, b.Path, outcome.Summary)
	}
	return outcome
}
