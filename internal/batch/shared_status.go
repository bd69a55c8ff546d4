package batch

import (
	"cmp"
	"context"
	"errors"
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

// Running is the status of a shared row that a live worker is entering. A results file has it as in doubt.
const Running status = "running"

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
		return Running
	}
	return status(r.state.Mark)
}

func (r liveRecord) detail() lang.Text {
	switch s := r.state; {
	case s.Mark == "":
		return lang.Textf("%v", errors.New(r.owner.Detail))
	case s.Mark == queue.Rejected:
		return lang.Textf("%s", s.Detail)
	case s.Detail != "":
		return lang.Textf("%s, run %s: %v", s.Worker, s.Run, errors.New(s.Detail))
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
func (s *Shared) Left() int { return s.Counts[string(pending)] + s.Counts[string(Running)] }

// Question is a record that a person must decide.
type Question struct {
	Line     int
	Status   Status
	Cells    []string // of its first row
	Detail   lang.Text
	Revision uint64 // changes when the row has been decided or begun again
}

// Header names the cells of a Question.
func (s *Shared) Header() []string { return s.table.Header }

// Questions lists the records that are in doubt, edited or duplicates.
func (s *Shared) Questions() (all []Question) {
	secret := s.secrets()
	for _, r := range s.records {
		if r.status().undecided() {
			all = append(all, Question{r.Lines[0], r.status(), s.shown(r.Cells[0], secret), r.detail(), r.state.Revision})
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
	data, err := s.Results(path, lang.User())
	if err != nil {
		return err
	}
	return disk.WriteFile(path, data, 0o600)
}

// Results returns the content of a results file of this name.
func (s *Shared) Results(name string, l lang.Lang) ([]byte, error) {
	table := [][]string{slices.Concat([]string{rows.LineColumn, rows.StatusColumn}, s.table.Header, s.table.Variables, []string{rows.DetailColumn})}
	secret := s.secrets()
	for _, r := range s.records {
		now, output := r.status(), r.state.Output
		if now == Running {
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
			for _, variable := range s.table.Variables {
				cells = append(cells, output[variable])
			}
			table = append(table, append(cells, r.detail().In(l)))
		}
	}
	return encodeTable(name, table)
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
