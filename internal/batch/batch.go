// Package batch runs a routine once for each row of a table. A ledger keeps a row from being entered twice, whenever a
// run is interrupted and whatever happens to the file.
package batch

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/lang"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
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
	Taught   int    // the rows that First has just entered, which count as this run's
	Results  string // the results file; by default beside Path

	Columns     map[string]string // the header of a parameter's column, where that is not its name
	Limit       int               // the most records that are entered, those that are Taught included; 0 for all
	OnlyDecided bool              // no record is entered but those that InDoubt is for
	Lang        lang.Lang         // of the results file; by default the user's
	Watcher     Watcher           // may be nil

	// Progress, if set, is told after each row.
	Progress func(Progress)
}

// Outcome is how a batch ended.
type Outcome struct {
	routine.Outcome
	Rows *Tally `json:"rows,omitempty"`
	// Encounter is the last dialog that stopped a row, and that the routine does not know.
	Encounter *routine.Encounter `json:"-"`
}

// Ledger is where a batch notes how its rows stand, by their places in the table.
type Ledger interface {
	Verdict(row int) ledger.Verdict
	Note(row int, state ledger.State, values, output map[string]string)
	Undo(row int)
	Reject(row int)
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
	job     runLog
	dryRun  bool
	redact  func(string) string
	ledger  Ledger

	table *rows.Table
	fills []fill
	rows  []row
	// lineColumns are read for each row of a group. ExtraColumns are those of a group that are no parameters.
	lineColumns, extraColumns []string

	encounter *routine.Encounter
	results   *resultsFile
	eventful  bool // the last record was not done
	trimmed   bool // the journal no longer keeps each row that is done
}

// Run does the routine once for each row that it has not been done for, in a job that the caller ends. It halts at a
// row after which the next would start from an unknown screen.
func Run(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, opts Options) Outcome {
	return work(ctx, runner, job, r, LedgerOf(r), opts, func(b *batch) routine.Outcome { return b.session.WithRepairs(b.runRows(ctx)) })
}

// LedgerOf says whose ledger a routine's rows are in.
func LedgerOf(r *routine.Routine) ledger.Routine {
	return ledger.Routine{Name: r.Name, FileName: routine.Portable(r.Name), Steps: r.StepsDigest()}
}

func notStarted(err error) Outcome { return Outcome{Outcome: routine.NotStarted(err)} }

// work reads, checks and plans the rows, has them entered, and writes the results.
func work(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, whose ledger.Routine, opts Options,
	enter func(*batch) routine.Outcome,
) Outcome {
	if info, _ := os.Stat(opts.Path); info != nil && info.Size() > largeFile {
		defer debug.SetGCPercent(debug.SetGCPercent(largeGCPercent))
	}
	b, err := newBatch(ctx, runner, job, r, opts)
	if err != nil {
		return notStarted(err)
	}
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
	b.tellPlan()
	if err := b.session.Approve(ctx); err != nil {
		return notStarted(err)
	}
	if err := b.begin(); err != nil {
		return notStarted(err)
	}
	if err := b.keepOrigin(job); err != nil {
		return notStarted(err)
	}
	if b.Watcher != nil {
		b.Watcher.Planned(b.report())
	}
	outcome := enter(b)
	digest, err := b.results.write(false)
	if err != nil {
		job.Notice("%v; the same command writes it again, and repeats no row", err)
	}
	if err := b.ledger.Finish(digest); err != nil {
		job.Notice("%v", err) // every row is in it already
	}
	return b.summarize(outcome)
}

// newBatch reads the rows, and checks all that does not depend on which of them are done.
func newBatch(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, opts Options) (*batch, error) {
	session, err := runner.Open(ctx, job, r)
	if err != nil {
		return nil, err
	}
	b := &batch{Options: opts, routine: r, session: session, job: job, dryRun: job.Options().DryRun, redact: runner.Redact}
	b.Key = cmp.Or(b.Key, r.Key)
	if err := b.load(); err != nil {
		return nil, action.Errorf(action.BadArguments, "%v", err)
	}
	return b, nil
}

// begin stores what the results file said and what the person has decided to skip, and then replaces that file.
func (b *batch) begin() error {
	for s := range b.records {
		if b.decision(s.first) != Skip {
			continue
		}
		for i := range s.rows {
			if b.ledger.Verdict(i).Standing != ledger.Done {
				b.ledger.Note(i, ledger.Skipped, nil, nil)
			}
			b.rows[i].status, b.rows[i].decided = skipped, true
		}
	}
	if err := b.ledger.Flush(); err != nil {
		return err
	}
	_, err := b.results.write(true)
	return err
}

// decision returns what the person has said of the record that begins with a row, if it is theirs to decide.
func (b *batch) decision(first int) Decision {
	if !b.rows[first].status.undecided() {
		return ""
	}
	named := func(r sheet.Row) bool { return slices.Contains(b.Lines, r.Line) }
	if b.Lines != nil && !slices.ContainsFunc(b.table.Rows[first:b.record(first).end], named) {
		return ""
	}
	return b.InDoubt
}
