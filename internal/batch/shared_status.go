package batch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/lang"
	"deskbot/internal/queue"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

// running is the status of a shared row that a live worker is entering. A results file has it as in doubt.
const running status = "running"

// Shared is how a shared batch stands.
type Shared struct {
	Batch   string           `json:"batch"`
	Routine string           `json:"routine"`
	File    string           `json:"file"`
	Added   time.Time        `json:"added"`
	Total   int              `json:"total"`
	Counts  map[string]int   `json:"counts"` // of rows, by status
	Decide  []int            `json:"decide,omitempty"`
	Workers []queue.Presence `json:"workers"`

	table   *sharedTable
	records []liveRecord
}

// liveRecord is a record with its key.
type liveRecord struct {
	*sharedRecord
	batch string        // that has its key
	owner *sharedRecord // the record there
	state queue.State
}

func (r liveRecord) status() status {
	switch r.state.Mark {
	case "":
		return r.owner.Status
	case queue.Sending:
		return running
	}
	return status(r.state.Mark)
}

func (r liveRecord) detail() lang.Text {
	switch s := r.state; {
	case s.Mark == "":
		return lang.Textf("%v", fmt.Errorf("%s", r.owner.Detail))
	case s.Mark == queue.Rejected:
		return lang.Textf("%s", s.Detail)
	case s.Detail != "":
		return lang.Textf("%s, run %s: %v", s.Worker, s.Run, fmt.Errorf("%s", s.Detail))
	case s.Mark == queue.InDoubt || s.Mark == queue.Sending:
		return lang.Textf("%s began it in run %s, and has not reported that it finished", s.Worker, s.Run)
	case s.Mark == queue.Done && r.Earlier != nil:
		return lang.Textf("it was entered in the batch %s", r.batch)
	}
	return lang.Text{}
}

// StatusOf reads a batch, or for "" the newest.
func StatusOf(ctx context.Context, q *queue.Queue, id string) (*Shared, error) {
	head, err := q.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	s := &Shared{Batch: head.ID, Routine: head.Routine, File: head.File, Added: head.Added, Counts: map[string]int{}}
	if err := s.read(ctx, q); err != nil {
		return nil, err
	}
	for _, r := range s.records {
		s.Total += len(r.Lines)
		s.Counts[string(r.status())] += len(r.Lines)
		if r.status().undecided() {
			s.Decide = append(s.Decide, r.Lines...)
		}
	}
	s.Workers, err = q.Workers(ctx)
	return s, err
}

func (s *Shared) read(ctx context.Context, q *queue.Queue) error {
	tables, states := map[string]*sharedTable{}, map[string]map[int]queue.State{}
	load := func(id string) (err error) {
		if tables[id] != nil {
			return nil
		}
		tables[id] = &sharedTable{}
		if err := q.Part(ctx, id, queue.TablePart, tables[id]); err != nil {
			return err
		}
		states[id], err = q.States(ctx, id)
		return err
	}
	if err := load(s.Batch); err != nil {
		return err
	}
	s.table = tables[s.Batch]
	for i := range s.table.Records {
		record := &s.table.Records[i]
		at := *cmp.Or(record.Earlier, &place{s.Batch, record.Lines[0]})
		if err := load(at.Batch); err != nil {
			return err
		}
		owners := tables[at.Batch].Records
		n, found := slices.BinarySearchFunc(owners, at.Line, func(r sharedRecord, line int) int { return r.Lines[0] - line })
		if !found {
			return fmt.Errorf("the batch %s has no row on line %d", at.Batch, at.Line)
		}
		s.records = append(s.records, liveRecord{record, at.Batch, &owners[n], states[at.Batch][at.Line]})
	}
	return nil
}

// Left counts the rows that workers are entering or have yet to enter.
func (s *Shared) Left() int { return s.Counts[string(pending)] + s.Counts[string(running)] }

// Question is a record that a person must decide.
type Question struct {
	Line     int
	Status   string
	Cells    []string // of its first row
	Detail   lang.Text
	Revision uint64 // changes when the row has been decided or begun again
}

// Questions lists the records that are in doubt, edited or duplicates.
func (s *Shared) Questions() (all []Question) {
	secret := s.secrets()
	for _, r := range s.records {
		if r.status().undecided() {
			all = append(all, Question{r.Lines[0], string(r.status()), s.shown(r.Cells[0], secret), r.detail(), r.state.Revision})
		}
	}
	return all
}

// secrets returns the parameters that some worker has typed into a password field.
func (s *Shared) secrets() map[string]bool {
	secret := map[string]bool{}
	for _, r := range s.records {
		for _, name := range r.state.Secrets {
			secret[name] = true
		}
	}
	return secret
}

func (s *Shared) shown(cells []string, secret map[string]bool) []string {
	cells = slices.Clone(cells)
	for at, param := range s.table.Params {
		if secret[param] && cells[at] != "" {
			cells[at] = withheld
		}
	}
	return cells
}

// WriteResults writes the results file, as a run on one desktop does.
func (s *Shared) WriteResults(path string) error {
	if err := checkResultsName(path, s.File); err != nil {
		return action.Errorf(action.BadArguments, "%v", err)
	}
	table := [][]string{slices.Concat([]string{rows.LineColumn, rows.StatusColumn}, s.table.Header, s.table.Variables, []string{rows.DetailColumn})}
	secret := s.secrets()
	for _, r := range s.records {
		now, output := r.status(), r.state.Output
		if now == running {
			now = inDoubt
		}
		if r.state.Mark == queue.Cancelled {
			now = pending
		}
		if r.state.Mark == "" {
			output = r.owner.Output
		}
		for n, line := range r.Lines {
			cells := append([]string{strconv.Itoa(line), string(now)}, s.shown(r.Cells[n], secret)...)
			for _, name := range s.table.Variables {
				cells = append(cells, output[name])
			}
			table = append(table, append(cells, r.detail().In(lang.User())))
		}
	}
	data, err := encodeTable(path, table)
	if err != nil {
		return err
	}
	return disk.WriteFile(path, data, 0o600)
}

func encodeTable(path string, table [][]string) ([]byte, error) {
	if sheet.IsWorkbook(path) {
		return encodeSheet(path, table)
	}
	out := newLines()
	out.WriteString(sheet.ByteOrderMark)
	for _, cells := range table {
		out.add(cells, 0)
	}
	return out.Bytes(), nil
}

// Decide settles the rows of a shared batch that are left to a person, or only those on some lines, and counts them.
func Decide(ctx context.Context, q *queue.Queue, id string, decision Decision, lines []int) (int, error) {
	s, err := StatusOf(ctx, q, id)
	if err != nil {
		return 0, err
	}
	return s.Settle(ctx, q, decision, lines)
}

// Settle is Decide for the rows as they stood in s. One that has changed since is left as it is.
func (s *Shared) Settle(ctx context.Context, q *queue.Queue, decision Decision, lines []int) (count int, err error) {
	named, chosen := map[int]bool{}, []liveRecord{}
	for _, line := range lines {
		named[line] = false
	}
	for _, r := range s.records {
		wanted := lines == nil
		for _, line := range r.Lines {
			if _, is := named[line]; is {
				named[line], wanted = true, true
			}
		}
		if !wanted || !r.status().undecided() {
			continue
		}
		if decision == Redo && r.owner.Fault != "" {
			return 0, action.Errorf(action.BadArguments, "%s", r.owner.Fault)
		}
		chosen = append(chosen, r)
	}
	for _, line := range lines {
		if !named[line] {
			return 0, action.Errorf(action.BadArguments, "the batch %s has no row on line %d", s.Batch, line)
		}
	}
	return change(chosen, func(r liveRecord) (bool, error) {
		if decision == Redo {
			return q.Redo(ctx, r.batch, r.owner.work(), r.state)
		}
		return q.Skip(ctx, r.batch, r.owner.Lines[0], r.state)
	})
}

// Cancel withdraws the rows of a batch that no worker has begun, and counts them. Adding their file again queues them anew.
func Cancel(ctx context.Context, q *queue.Queue, id string) (int, error) {
	s, err := StatusOf(ctx, q, id)
	if err != nil {
		return 0, err
	}
	waiting := slices.DeleteFunc(s.records, func(r liveRecord) bool { return r.status() != pending && r.status() != failed })
	count, err := change(waiting, func(r liveRecord) (bool, error) { return q.Cancel(ctx, r.batch, r.owner.Lines[0], r.state) })
	owners := map[string]bool{s.Batch: true}
	for _, r := range waiting {
		owners[r.batch] = true
	}
	for owner := range owners {
		err = cmp.Or(err, q.Sweep(ctx, owner, func() (bool, error) {
			now, err := StatusOf(ctx, q, owner)
			return err == nil && now.Left() == 0 && !slices.ContainsFunc(now.records, func(r liveRecord) bool { return r.state.Again }), err
		}))
	}
	return count, err
}

func change(records []liveRecord, apply func(liveRecord) (bool, error)) (count int, err error) {
	for _, r := range records {
		changed, err := apply(r)
		if err != nil {
			return count, err
		}
		if changed {
			count += len(r.Lines)
		}
	}
	return count, nil
}
