package batch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/ledger"
	"deskbot/internal/queue"
	"deskbot/internal/routine"
)

// sharedRoutine is what a worker needs besides a row's values.
type sharedRoutine struct {
	Bundle routine.Bundle `json:"bundle"`
	Path   string         `json:"path"` // on the machine that added it
	Set    routine.Values `json:"set,omitempty"`
	Fills  []string       `json:"fills"` // the names of a row's values
}

// sharedTable is a batch's file, as its results show it.
type sharedTable struct {
	Header    []string       `json:"header"`
	Params    []string       `json:"params"` // that the columns fill, or ""
	Variables []string       `json:"variables,omitempty"`
	Records   []sharedRecord `json:"records"`
}

// sharedRecord is one row, or the rows of a group.
type sharedRecord struct {
	Lines []int      `json:"lines"`
	Cells [][]string `json:"cells"`
	// Earlier is set if an earlier batch has the same record. It is then entered and decided there, so only once.
	Earlier *place `json:"earlier,omitempty"`

	Status status         `json:"status,omitempty"` // until its key says otherwise
	Detail string         `json:"detail,omitempty"`
	Output routine.Values `json:"output,omitempty"`
	Values [][]string     `json:"values,omitempty"`
	Fault  string         `json:"fault,omitempty"` // why it cannot be entered, whatever is decided
}

// place is where a record's key is.
type place struct {
	Batch string `json:"batch"`
	Line  int    `json:"line"`
}

// sharedEntries are a batch's part of the shared ledger.
type sharedEntries struct {
	Entries []byte      `json:"entries"`
	Firsts  map[int]int `json:"firsts,omitempty"` // for each later line of a group, its first
}

// Added is what came of sharing a file.
type Added struct {
	Batch  string         `json:"batch,omitempty"`
	Rows   int            `json:"rows"` // those that were queued
	Total  int            `json:"total"`
	Known  int            `json:"known"`            // those that an earlier batch or run has
	Decide []int          `json:"decide,omitempty"` // the lines of the rows that are left to a person
	Counts map[string]int `json:"counts,omitempty"`
}

// sharing is a file on its way into the queue. Two ledgers judge it: the shared one, and this machine's own, which
// knows of runs without the queue and of results files.
type sharing struct {
	*batch
	id            string
	head          *queue.Ledger
	store         *ledger.Shared
	firsts        map[string]map[int]int // by batch
	shared, local *ledger.Ledger
}

// Share checks a file as Run does, and queues its new rows for the desktops that work on the queue.
func Share(ctx context.Context, runner *routine.Runner, job *engine.Job, r *routine.Routine, q *queue.Queue, opts Options) (Added, error) {
	b, err := newBatch(ctx, runner, job, r, opts)
	if err != nil {
		return Added{}, err
	}
	bundle, err := r.Pack(runner.Library)
	if err != nil {
		return Added{}, err
	}
	s := &sharing{batch: b, id: queue.NewID()}
	if s.local, err = ledger.Open(runner.Home, LedgerOf(r), ledger.Options{Run: s.id, ReadOnly: b.dryRun, Restart: b.Restart}); err != nil {
		return Added{}, err
	}
	defer s.local.Close()
	if err := s.openShared(ctx, q); err != nil {
		return Added{}, err
	}
	if err := s.plan(); err != nil {
		return Added{}, err
	}
	table, entries, work := s.gather()
	added := s.count(table)
	if b.dryRun {
		return added, nil
	}
	if err := s.shared.Finish(""); err != nil {
		return Added{}, err
	}
	entries.Entries = s.store.Added
	host, _ := os.Hostname() // it is only shown
	head := queue.Batch{ID: s.id, Routine: r.Name, File: realPath(b.Path), By: host, Added: time.Now()}
	parts := map[queue.Part]any{
		queue.RoutinePart: sharedRoutine{Bundle: bundle, Path: r.Path, Set: b.Set, Fills: s.fillNames()},
		queue.TablePart:   table, queue.LedgerPart: entries,
	}
	if err := q.Add(ctx, s.head, head, parts, work); err != nil {
		return Added{}, err
	}
	if err := s.local.Finish(""); err != nil {
		job.Notice("%v", err) // the shared ledger has every row
	}
	added.Batch = s.id
	return added, s.conclude(ctx, q, &added)
}

// conclude applies --in-doubt, and counts the rows as they stand then.
func (s *sharing) conclude(ctx context.Context, q *queue.Queue, added *Added) error {
	if s.InDoubt != "" {
		decided, err := Decide(ctx, q, s.id, s.InDoubt, s.Lines)
		if err != nil {
			return err
		}
		if s.InDoubt == Redo {
			added.Rows += decided
		}
	}
	status, err := StatusOf(ctx, q, s.id)
	if err == nil {
		added.Decide, added.Counts = status.Decide, status.Counts
	}
	return err
}

// openShared reads the routine's earlier batches. A row that one of them may yet enter counts as entered.
func (s *sharing) openShared(ctx context.Context, q *queue.Queue) (err error) {
	whose := LedgerOf(s.routine)
	if s.head, err = q.Ledger(ctx, whose.Name, whose.Steps); err != nil {
		return err
	}
	s.store, s.firsts = &ledger.Shared{Salt: s.head.Salt}, map[string]map[int]int{}
	states := map[string]map[int]queue.State{}
	for _, id := range s.head.Batches {
		var part sharedEntries
		if err := q.Part(ctx, id, queue.LedgerPart, &part); err != nil {
			return err
		}
		if states[id], err = q.States(ctx, id); err != nil {
			return err
		}
		s.store.Earlier, s.firsts[id] = append(s.store.Earlier, part.Entries), part.Firsts
	}
	s.store.Current = func(run string, line int) ledger.State {
		switch state := states[run][s.placeOf(run, line).Line]; {
		case state.Dropped():
			return ledger.Untouched
		case state.Mark == queue.Skipped:
			return ledger.Skipped
		}
		return ledger.Finished
	}
	s.shared, err = ledger.OpenShared(s.store, whose, s.id)
	return err
}

func (s *sharing) placeOf(batch string, line int) place {
	return place{batch, cmp.Or(s.firsts[batch][line], line)}
}

// judgeOf returns the ledger that has the say on a row. What this machine noted of a batch that the server knows is
// only a copy; of one that the server has lost, it is all that is left.
func (s *sharing) judgeOf(row int) *ledger.Ledger {
	if s.shared.Standing(row) != ledger.New || s.local.Standing(row) == ledger.New || slices.Contains(s.head.Batches, s.local.Verdict(row).Run) {
		return s.shared
	}
	return s.local
}

func (s *sharing) plan() error {
	table, err := s.judge(s.local)
	if err != nil {
		return err
	}
	if err := s.shared.Judge(table, s.Restart); err != nil {
		return err
	}
	if err := s.classify(func(row int) ledger.Standing { return s.judgeOf(row).Standing(row) }); err != nil {
		return err
	}
	return s.checkSecrets()
}

// checkSecrets refuses values that would reach the server, and that are to be stored nowhere.
func (s *sharing) checkSecrets() error {
	for i, r := range s.table.Rows {
		for name, value := range s.given(i) {
			if value != "" && s.session.Secret(name) || s.redact(value) != value {
				return action.Errorf(action.BadArguments, "line %d: the value of %q is a secret, and secrets stay on each desktop; "+
					"write {{secret:NAME}} in the routine, and set it there", r.Line, name)
			}
		}
	}
	return nil
}

func (s *sharing) fillNames() (names []string) {
	for _, f := range s.fills {
		names = append(names, f.Name)
	}
	return names
}

// gather makes the batch's parts, and notes its rows in both ledgers.
func (s *sharing) gather() (table sharedTable, entries sharedEntries, work []queue.Work) {
	results := &resultsFile{batch: s.batch}
	results.prepare()
	table.Variables, entries.Firsts = s.routine.Variables(), map[int]int{}
	for _, at := range results.columns {
		param := ""
		if n := slices.IndexFunc(s.fills, func(f fill) bool { return f.column == at }); n >= 0 {
			param = s.fills[n].Name
		}
		table.Header, table.Params = append(table.Header, s.table.Header[at]), append(table.Params, param)
	}
	for span := range s.records {
		record := s.recordOf(span, results)
		table.Records = append(table.Records, record)
		if record.Earlier != nil || record.Status == hidden {
			continue
		}
		for i := range span.rows {
			s.noteShared(i)
			if i > span.first {
				entries.Firsts[s.table.Rows[i].Line] = record.Lines[0]
			}
		}
		if record.Status == pending {
			work = append(work, record.work())
		}
	}
	return table, entries, work
}

func (s *sharing) noteShared(row int) {
	if s.judgeOf(row) == s.shared {
		s.local.Note(row, ledger.Begun, nil, nil)
	}
	s.shared.Note(row, ledger.Finished, s.open(s.given(row)), nil)
}

func (r sharedRecord) work() queue.Work { return queue.Work{Line: r.Lines[0], Values: r.Values} }

func (s *sharing) recordOf(span span, results *resultsFile) (record sharedRecord) {
	for i := range span.rows {
		record.Lines, record.Cells = append(record.Lines, s.table.Rows[i].Line), append(record.Cells, results.cells(i))
	}
	first, history := s.rows[span.first].status, s.judgeOf(span.first)
	if history == s.shared && (first == done || first == skipped) {
		v := history.Verdict(span.first)
		record.Earlier = new(s.placeOf(v.Run, v.Line))
		return record
	}
	s.ledger = history
	record.Status, record.Detail, record.Output = first, s.detail(span.first).String(), s.output(span.first)
	if first != pending && !first.undecided() {
		return record
	}
	for i := range span.rows {
		given, values := s.given(i), make([]string, len(s.fills))
		for n, f := range s.fills {
			values[n] = given[f.Name]
		}
		record.Values = append(record.Values, values)
	}
	if first.undecided() {
		if err := s.checkRecord(span); err != nil {
			record.Fault = fmt.Sprint(err)
		}
	}
	return record
}

func (s *sharing) count(table sharedTable) Added {
	added := Added{Total: len(s.rows), Decide: s.linesOf(status.undecided)}
	for _, record := range table.Records {
		switch {
		case record.Status == pending:
			added.Rows += len(record.Lines)
		case record.Earlier != nil || record.Status == done || record.Status == skipped:
			added.Known += len(record.Lines)
		}
	}
	return added
}
