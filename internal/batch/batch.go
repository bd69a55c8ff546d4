// Package batch runs a routine once for each row of a table. A ledger keeps a row from being entered twice, whenever a
// run is interrupted.
package batch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// Decision is what the person wants done with the rows that are in doubt or were edited.
type Decision string

// The decisions. With none, the run halts at such a row.
const (
	Redo Decision = "redo"
	Skip Decision = "skip"
)

// Options say which rows a routine is run for.
type Options struct {
	Path     string
	Encoding string
	Sheet    string
	Set      routine.Values // the parameters that are the same for every row
	Key      string         // the column that tells rows apart, if one does
	InDoubt  Decision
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

// batch is a routine working through a table.
type batch struct {
	Options
	routine *routine.Routine
	session *routine.Session
	job     *engine.Job
	dryRun  bool
	redact  func(string) string
	ledger  Ledger

	table       *rows.Table
	identifying []string // the folded headers of the columns that a row is known by
	rows        []*Row
	written     time.Time // when the results file last was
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
	if err := b.load(); err != nil {
		return notStarted(action.Errorf(action.BadArguments, "%v", err))
	}
	if err := session.Approve(ctx); err != nil {
		return notStarted(err)
	}
	path, err := ledgerPath(runner.Home, r.Name, opts.Path, b.table.Sheet)
	if err != nil {
		return notStarted(err)
	}
	b.ledger = &fileLedger{path: path, restart: opts.Restart, readOnly: b.dryRun}
	defer b.ledger.Close()
	if err := b.claim(); err != nil {
		return notStarted(err)
	}
	outcome := b.runRows(ctx)
	if err := b.writeResults(); err != nil {
		job.Notice("%v; the same command writes it again, and repeats no row", err)
	}
	return b.summarize(session.WithRepairs(outcome))
}

// load reads the table, and checks every row.
func (b *batch) load() (err error) {
	if err := errors.Join(b.routine.CheckGiven(b.Set), b.session.CheckCommit(), b.checkResultsPath()); err != nil {
		return err
	}
	wanted := rows.Wanted{Encoding: b.Encoding, Sheet: b.Sheet}
	for _, param := range b.routine.Params {
		if _, set := b.Set[param.Name]; !set && param.Default == nil {
			wanted.Columns = append(wanted.Columns, param.Name)
		} else if !set {
			wanted.Optional = append(wanted.Optional, param.Name)
		}
	}
	filled := slices.Concat(wanted.Columns, wanted.Optional)
	if filled == nil {
		return fmt.Errorf("the routine %s has no parameter left that a row could fill", b.routine.Name)
	}
	if b.Key != "" {
		wanted.Columns = append(wanted.Columns, b.Key)
	}
	if b.table, err = rows.Read(b.Path, wanted); err != nil {
		return err
	}
	filled = slices.DeleteFunc(filled, func(name string) bool { return b.table.Column(name) < 0 })
	for _, name := range filled {
		b.identifying = append(b.identifying, rows.Fold(name))
	}
	if err := b.checkUnused(filled); err != nil {
		return err
	}
	for _, line := range b.table.Rows {
		if err := b.addRow(line, filled); err != nil {
			return fmt.Errorf("%s, line %d: %w", b.Path, line.Line, err)
		}
	}
	return b.checkKey()
}

// checkUnused names the columns that fill no parameter. One that is headed like a field with a constant is refused,
// since every row would get the constant in place of its own value.
func (b *batch) checkUnused(filled []string) error {
	var unused []string
	for i, header := range b.table.Header {
		isColumn := func(name string) bool { return b.table.Column(name) == i }
		if strings.TrimSpace(header) == "" || slices.ContainsFunc(filled, isColumn) {
			continue
		}
		for _, constant := range b.routine.Constants() {
			if constant.Field != "" && isColumn(constant.Field) {
				return fmt.Errorf("the column %q fills no parameter, and step %d would enter %q there for every row; make that "+
					"value a parameter in %s, or rename the column", header, constant.Step, constant.Value, b.routine.Path)
			}
		}
		if b.Key == "" || !isColumn(b.Key) {
			unused = append(unused, header)
		}
	}
	if unused != nil {
		b.job.Notice("the columns %q fill no parameter, so their values are not entered; the parameters are %q", unused, b.routine.ParamNames())
	}
	return nil
}

func (b *batch) addRow(line rows.Row, filled []string) (err error) {
	given := routine.Values{}
	maps.Copy(given, b.Set)
	r := &Row{cells: line.Cells, status: pending, Record: Record{Run: b.job.ID(), Line: line.Line, Cells: routine.Values{}, Values: routine.Values{}}}
	for i, header := range b.table.Header {
		r.Record.Cells[rows.Fold(header)] = b.redact(line.Cells[i])
	}
	for _, name := range filled {
		given[name] = line.Cells[b.table.Column(name)]
	}
	if r.values, err = b.session.Bind(given); err != nil {
		return err
	}
	for name, value := range r.values {
		r.Record.Values[name] = b.redact(value)
	}
	b.rows = append(b.rows, r)
	return nil
}

func (b *batch) checkKey() error {
	if b.Key == "" {
		return nil
	}
	b.identifying = []string{rows.Fold(b.Key)}
	lines, at := map[string]int{}, b.table.Column(b.Key)
	for _, r := range b.rows {
		key := r.cells[at]
		switch {
		case key == "":
			return fmt.Errorf("%s, line %d: the key %s is empty", b.Path, r.Record.Line, b.Key)
		case lines[key] != 0:
			return fmt.Errorf("%s, lines %d and %d: both have the key %q", b.Path, lines[key], r.Record.Line, key)
		default:
			lines[key] = r.Record.Line
		}
	}
	return nil
}

// claim sets each row's status from the ledger, and writes the first results.
func (b *batch) claim() error {
	left, err := b.ledger.Claim(b.rows, b.identifying)
	if err != nil {
		return err
	}
	if len(left) > 0 && b.Key == "" {
		b.job.Notice("%d rows of earlier runs are no longer in the file, such as %s. One that was edited counts as a new "+
			"row; with --key it is recognised", len(left), action.Encode(left[0].Values))
	}
	for _, r := range b.rows {
		r.resume()
	}
	return b.writeResults()
}

// runRows goes through the rows that are left, and returns the outcome of the last.
func (b *batch) runRows(ctx context.Context) (outcome routine.Outcome) {
	outcome.Status = journal.Done
	left := slices.DeleteFunc(slices.Clone(b.rows), func(r *Row) bool { return r.status == done || r.status == skipped })
	began := time.Now()
	for i, r := range left {
		switch {
		case r.status == pending || b.InDoubt == Redo:
			outcome = b.runRow(ctx, r, i == len(left)-1)
		case b.InDoubt == Skip:
			r.status, r.Record.State = skipped, Skipped
			if err := b.ledger.Write(&r.Record); err != nil {
				outcome = routine.NotStarted(err)
			}
		default:
			outcome.Status, outcome.Verified = journal.Failed, false
			outcome.Summary = fmt.Sprintf("%s is in doubt: %s", action.Encode(r.Record.Values), r.detail)
		}
		if outcome.Status != journal.Done && outcome.Status != journal.Planned {
			outcome.Summary = fmt.Sprintf("line %d of %s: %s", r.Record.Line, b.Path, outcome.Summary)
			if r.status == inDoubt || r.status == edited {
				outcome.Summary += "\nLook in the program for this row, then run again with --in-doubt redo to enter it, " +
					"or --in-doubt skip to leave it."
			}
			return outcome
		}
		outcome.Summary = ""
		if b.Progress != nil {
			remaining := len(left) - i - 1
			b.Progress(len(b.rows)-remaining, len(b.rows), time.Since(began)/time.Duration(i+1)*time.Duration(remaining))
		}
		if time.Since(b.written) > resultsInterval {
			_ = b.writeResults() // a spreadsheet may hold it open; the last attempt is reported
		}
	}
	return outcome
}
