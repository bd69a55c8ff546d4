package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/lang"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// Status is how a row stands, as the results file says it.
type Status = status

// The statuses. Working is told only to a Watcher.
const (
	Pending   = pending
	Done      = done
	Skipped   = skipped
	Hidden    = hidden
	Failed    = failed
	Rejected  = rejected
	InDoubt   = inDoubt
	Edited    = edited
	Duplicate = duplicate

	Working Status = "working"
)

// Report is how the rows of a file stand.
type Report struct {
	Header  []string // all the file's columns
	Tabs    []string // a workbook's sheets, the one that was read first
	Params  []string // those that a column fills
	Columns []string // that column, for each
	Notes   []string // what the person should know about how the file was read
	Rows    []Row
}

// Row is how one row stands.
type Row struct {
	Line   int
	Status Status
	Detail lang.Text
	Run    string   // that has begun it, if any
	Cells  []string // for the report's Params, without secrets
}

// Watcher follows a run row by row.
type Watcher interface {
	// Planned is called before the first row. The report is the watcher's to keep.
	Planned(*Report)
	Changed(at int, row Row)
}

// runLog is what a batch needs of its job.
type runLog interface {
	ID() string
	Notice(format string, args ...any)
	BeginPart(uneventful bool) (removed bool, err error)
}

// notes is the log of a batch that does not run.
type notes struct{ lines []string }

func (*notes) ID() string { return "" }

func (*notes) BeginPart(bool) (bool, error) { return false, nil }

func (n *notes) Notice(format string, args ...any) {
	n.lines = append(n.lines, fmt.Sprintf(format, args...))
}

// Survey tells how the rows stand, with all the checks of a run. It needs no job, and changes nothing.
func Survey(ctx context.Context, runner *routine.Runner, e *engine.Engine, r *routine.Routine, opts Options) (*Report, error) {
	return survey(ctx, runner, e, r, LedgerOf(r), opts)
}

// SurveyFirst is Survey for rows from which the routine of this name is still to be learnt.
func SurveyFirst(ctx context.Context, runner *routine.Runner, e *engine.Engine, name string, opts Options) (*Report, error) {
	columns, err := columnsOf(opts)
	if err != nil {
		return nil, err
	}
	r, err := outlineFor(name, columns)
	if err != nil {
		return nil, err
	}
	return survey(ctx, runner, e, r, ledgerOfLesson(r), opts)
}

func survey(ctx context.Context, runner *routine.Runner, e *engine.Engine, r *routine.Routine, whose ledger.Routine, opts Options) (*Report, error) {
	session, err := runner.Inspect(ctx, e, r)
	if err != nil {
		return nil, err
	}
	log := &notes{}
	b := &batch{Options: opts, routine: r, session: session, job: log, dryRun: true, redact: runner.Redact}
	b.Key = cmp.Or(b.Key, r.Key)
	if err := b.load(); err != nil {
		return nil, err
	}
	history, err := ledger.Open(runner.Home, whose, ledger.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer history.Close()
	b.ledger, b.results = history, &resultsFile{batch: b}
	if err := b.plan(history); err != nil {
		return nil, err
	}
	report := b.report()
	report.Notes = log.lines
	b.recallMisses(report)
	return report, nil
}

func (b *batch) report() *Report {
	report := &Report{Header: b.table.Header, Rows: make([]Row, len(b.rows))}
	if b.table.OtherSheets != nil {
		report.Tabs = append([]string{b.table.Sheet}, b.table.OtherSheets...)
	}
	for _, f := range b.fills {
		report.Params, report.Columns = append(report.Params, f.Name), append(report.Columns, b.table.Header[f.column])
	}
	for i := range b.rows {
		report.Rows[i] = b.reportRow(i)
	}
	return report
}

func (b *batch) reportRow(i int) Row {
	r := b.rows[i]
	told := Row{Line: b.table.Rows[i].Line, Status: r.status, Run: b.job.ID(), Cells: make([]string, len(b.fills))}
	if !r.decided && r.halt == nil {
		told.Run = b.ledger.Verdict(i).Run
	}
	if r.status != done && (r.status != rejected || r.halt != nil) {
		told.Detail = b.detail(i)
	}
	for n, f := range b.fills {
		told.Cells[n] = "••••"
		if !b.session.Secret(f.Name) {
			told.Cells[n] = b.redact(b.table.Rows[i].Cell(f.column))
		}
	}
	return told
}

// watch tells the watcher of a record that is about to be entered, or that has had its turn.
func (b *batch) watch(s span, working bool) {
	if b.Watcher == nil {
		return
	}
	for i := range s.rows {
		row := b.reportRow(i)
		if working {
			row.Status, row.Detail = Working, lang.Text{}
		}
		b.Watcher.Changed(i, row)
	}
}

// recallMisses marks the new rows that the results file has as rejected or failed, unless they were corrected since.
// The ledger does not know them.
func (b *batch) recallMisses(report *Report) {
	results, err := rows.Read(b.Results, b.wantedOfResults())
	if err != nil || !results.Results {
		return
	}
	for _, old := range results.Rows {
		was := status(results.Status(old))
		line, _ := strconv.Atoi(old.Cell(0))
		at, found := slices.BinarySearchFunc(report.Rows, line, func(r Row, line int) int { return r.Line - line })
		if was != rejected && was != failed || !found || report.Rows[at].Status != pending {
			continue
		}
		corrected := slices.ContainsFunc(b.fills, func(f fill) bool {
			column := results.Column(f.Name)
			return !b.session.Secret(f.Name) && (column < 0 || old.Cell(column) != b.table.Rows[at].Cell(f.column))
		})
		if !corrected {
			report.Rows[at].Status, report.Rows[at].Detail = was, lang.Same(old.Cell(len(results.Header)-1))
		}
	}
}

// limited cuts the records that are due down to those that the options ask for.
func (b *batch) limited(due []span) []span {
	if b.OnlyDecided {
		due = slices.DeleteFunc(due, func(s span) bool { return b.decision(s.first) != Redo })
	}
	if b.Limit > 0 {
		due = due[:min(len(due), max(b.Limit-b.Taught, 0))]
	}
	return due
}

// Origin is what a batch was run on. It is kept with the run, and holds no secret.
type Origin struct {
	Routine  string            `json:"routine"` // its file
	Path     string            `json:"path"`
	Results  string            `json:"results"`
	Encoding string            `json:"encoding,omitempty"`
	Sheet    string            `json:"sheet,omitempty"`
	Key      string            `json:"key,omitempty"`
	Hidden   Decision          `json:"hidden,omitempty"`
	Columns  map[string]string `json:"columns,omitempty"`
	Set      routine.Values    `json:"set,omitempty"`
}

const originFile = "batch.json"

// Options returns those that go on with the same rows.
func (o Origin) Options() Options {
	return Options{
		Path: o.Path, Results: o.Results, Encoding: o.Encoding, Sheet: o.Sheet, Key: o.Key, Hidden: o.Hidden, Columns: o.Columns, Set: o.Set,
	}
}

// OriginOf reads the origin of the run in this folder. A run that is no batch has none.
func OriginOf(runDir string) (origin Origin, err error) {
	data, err := os.ReadFile(filepath.Join(runDir, originFile))
	if err != nil {
		return origin, err
	}
	return origin, json.Unmarshal(data, &origin)
}

func (b *batch) keepOrigin(job *engine.Job) error {
	if b.dryRun {
		return nil
	}
	origin := Origin{
		Routine: b.routine.Path, Path: realPath(b.Path), Results: realPath(b.Results), Encoding: b.Encoding, Sheet: b.Sheet, Key: b.Key,
		Hidden: b.Hidden, Columns: b.Columns, Set: b.open(b.Set),
	}
	_, scratch := job.Folders()
	data, err := json.Marshal(origin)
	return errors.Join(err, disk.WriteFile(filepath.Join(filepath.Dir(scratch), originFile), data, 0o600))
}
