package batch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// Lesson is the row from which a routine is learnt.
type Lesson struct {
	Name string // of the routine, whose ledger takes the row
	// Teach enters a row. It returns Done only if the row was seen to go in, and Repeatable only if nothing was sent.
	Teach func(ctx context.Context, columns []Column) routine.Outcome
}

// Column is a column of a file, as a parameter.
type Column struct {
	Header, Param string
	Value         string // in the row that is entered
	Optional      bool   // some row has nothing there
	Counts        bool   // it only numbers the rows
}

// First has one row entered before there is a routine, with the checks and the ledger of any other. It is the first
// that is due, unless only a later one tells every column from the others.
func First(ctx context.Context, runner *routine.Runner, job *engine.Job, lesson Lesson, opts Options) Outcome {
	columns, err := columnsOf(opts)
	if err != nil {
		return notStarted(action.Errorf(action.BadArguments, "%v", err))
	}
	r, err := outlineFor(lesson.Name, columns)
	if err != nil {
		return notStarted(err)
	}
	return work(ctx, runner, job, r, ledgerOfLesson(r), opts, func(b *batch) routine.Outcome {
		due := b.due()
		if due == nil {
			return b.withUndecided(routine.Outcome{End: journal.End{Status: journal.Done}})
		}
		s := slices.MinFunc(due, func(x, y span) int { return cmp.Compare(b.unclear(x), b.unclear(y)) })
		given := b.given(s.first)
		for i := range columns {
			columns[i].Value = given[columns[i].Param]
		}
		return b.teach(ctx, s, func() routine.Outcome { return lesson.Teach(ctx, columns) })
	})
}

func ledgerOfLesson(r *routine.Routine) ledger.Routine {
	return ledger.Routine{Name: r.Name, FileName: routine.Portable(r.Name), Steps: "of " + r.Name, Unknown: true}
}

// unclear counts the cells of a row that are empty, or the same as another.
func (b *batch) unclear(s span) (count int) {
	seen := map[string]bool{"": true}
	for _, value := range b.given(s.first) {
		if seen[value] {
			count++
		}
		seen[value] = true
	}
	return count
}

func (b *batch) teach(ctx context.Context, s span, teach func() routine.Outcome) routine.Outcome {
	before := b.rows[s.first].status
	if err := cmp.Or(ctx.Err(), b.note(s, ledger.Begun, inDoubt, nil, nil)); err != nil {
		return routine.NotStarted(err)
	}
	b.watch(s, true)
	defer b.watch(s, false)
	outcome := teach()
	if outcome.Status == journal.Done {
		if err := b.note(s, ledger.Finished, done, b.open(b.given(s.first)), nil); err != nil {
			return routine.NotStarted(err)
		}
	}
	b.settle(s, before, true, outcome)
	return outcome
}

// columnsOf reads a file's header.
func columnsOf(opts Options) (columns []Column, err error) {
	table, err := rows.ReadAll(opts.Path, rows.Wanted{Encoding: opts.Encoding, Sheet: opts.Sheet})
	if err != nil {
		return nil, err
	}
	for at, header := range table.Header {
		column := Column{Header: header, Param: routine.NameFor(header)}
		filled := false
		column.Counts = ledger.NumbersRows(rows.Fold(header))
		for i, r := range table.Rows {
			column.Counts = column.Counts && r.Cell(at) == strconv.Itoa(i+1)
			column.Optional, filled = column.Optional || r.Cell(at) == "", filled || r.Cell(at) != ""
		}
		if (&action.Control{Name: header}).TakesPassword() {
			return nil, errors.New("the file has a column of passwords, which no model is shown; record the job with `deskbot routine record`")
		}
		if filled && column.Param != "" {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// outlineFor returns a routine with a parameter for each column, and a step that is never taken.
func outlineFor(name string, columns []Column) (*routine.Routine, error) {
	type param struct {
		Name    string  `json:"name"`
		Default *string `json:"default,omitempty"`
	}
	type step struct {
		Action string        `json:"action"`
		Expect action.Expect `json:"expect"`
	}
	file := struct {
		Format int     `json:"format"`
		Name   string  `json:"name"`
		Params []param `json:"params"`
		Steps  []step  `json:"steps"`
	}{Format: routine.Format, Name: name, Steps: []step{{"wait", action.Expect{Text: name}}}}
	for _, column := range columns {
		p := param{Name: column.Param}
		if column.Optional {
			p.Default = new("")
		}
		file.Params = append(file.Params, p)
	}
	return routine.Parse(action.Encode(file), name+".yaml")
}
