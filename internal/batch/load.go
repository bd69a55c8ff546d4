package batch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/diag"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

// fill is a parameter that a column fills.
type fill struct {
	routine.Param
	column int
}

func (f fill) use() rows.Use { return rows.Use{Required: f.Default == nil, Stored: f.Format != nil} }

// wanted lists the columns of the parameters that have no value yet.
func (b *batch) wanted() (wanted rows.Wanted) {
	for _, param := range b.routine.Params {
		if _, set := b.Set[param.Name]; !set && param.Default == nil {
			wanted.Columns = append(wanted.Columns, param.Name)
		} else if !set {
			wanted.Optional = append(wanted.Optional, param.Name)
		}
	}
	wanted.Columns = append(wanted.Columns, b.extraColumns...)
	return wanted
}

// load reads the table, and checks all that does not depend on which rows are done.
func (b *batch) load() (err error) {
	if err := errors.Join(b.routine.CheckGiven(b.Set), b.session.CheckCommit(), b.checkResultsPath()); err != nil {
		return err
	}
	b.lineColumns, b.extraColumns = b.routine.LineColumns(), b.groupColumns()
	wanted := b.wanted()
	if wanted.Columns == nil && wanted.Optional == nil {
		return fmt.Errorf("the routine %s has no parameter left that a row could fill", b.routine.Name)
	}
	wanted.Encoding, wanted.Sheet, wanted.Headers = b.Encoding, b.Sheet, b.Columns
	if b.Key != "" {
		wanted.Columns = append(wanted.Columns, b.Key)
	}
	if b.routine.Group != "" {
		wanted.Columns = append(wanted.Columns, b.routine.Group)
	}
	if b.table, err = rows.Read(b.Path, wanted); err != nil {
		return err
	}
	b.table.Review(b.job.Notice)
	for _, param := range b.routine.Params {
		if _, set := b.Set[param.Name]; !set && b.table.Column(param.Name) >= 0 {
			b.fills = append(b.fills, fill{param, b.table.Column(param.Name)})
		}
	}
	for _, name := range b.extraColumns {
		b.fills = append(b.fills, fill{b.routine.Param(name), b.table.Column(name)})
	}
	for _, check := range []func() error{b.checkUnused, b.checkHidden, b.checkGroups, b.checkKey, b.checkLines} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// checkUnused names the columns that fill no parameter. One that is headed like a field with a constant is refused,
// since every row would get the constant in place of its own value.
func (b *batch) checkUnused() error {
	var unused []string
	for at, header := range b.table.Header {
		if header == "" || slices.ContainsFunc(b.fills, func(f fill) bool { return f.column == at }) {
			continue
		}
		for _, constant := range b.routine.Constants() {
			if constant.Field != "" && rows.Names(header, constant.Field) {
				return fmt.Errorf("the column %q fills no parameter, and step %d would enter %q there for every row; make that "+
					"value a parameter in %s, or rename the column", header, constant.Step, constant.Value, b.routine.Path)
			}
		}
		if !b.table.Uses(at) {
			unused = append(unused, header)
		}
	}
	if unused != nil {
		b.job.Notice("the columns %q fill no parameter, so their values are not entered; the parameters are %q", unused, b.routine.ParamNames())
	}
	return nil
}

func (b *batch) checkHidden() error {
	count := 0
	for _, r := range b.table.Rows {
		if r.Hidden {
			count++
		}
	}
	switch {
	case count == 0 || b.Hidden != "":
	case b.table.Filtered:
		return fmt.Errorf("%s: a filter hides %d of its %d rows; give --hidden enter to enter them too, or --hidden skip to leave them",
			b.Path, count, len(b.table.Rows))
	default:
		b.job.Notice("%d hidden rows are entered too; --hidden skip leaves them", count)
	}
	return nil
}

func (b *batch) checkKey() error {
	if b.Key == "" {
		return nil
	}
	lines, at := make(map[string]int, len(b.table.Rows)), b.table.Column(b.Key)
	for s := range b.records {
		r := b.table.Rows[s.first]
		key := r.Cell(at)
		if key == "" {
			return fmt.Errorf("%s, line %d: the key %s is empty", b.Path, r.Line, b.Key)
		}
		if slices.ContainsFunc(b.table.Rows[s.first:s.end], func(other sheet.Row) bool { return other.Cell(at) != key }) {
			return fmt.Errorf("%s, line %d: the rows of one record must all have its key %s", b.Path, r.Line, b.Key)
		}
		if err := b.table.Check(r, at, rows.Use{Stored: true}); err != nil {
			return fmt.Errorf("%s: line %d %w", b.Path, r.Line, err)
		}
		if lines[key] != 0 {
			return fmt.Errorf("%s, lines %d and %d: both have the key %q", b.Path, lines[key], r.Line, key)
		}
		lines[key] = r.Line
	}
	return nil
}

func (b *batch) checkLines() error {
	for _, line := range b.Lines {
		if !slices.ContainsFunc(b.table.Rows, func(r sheet.Row) bool { return r.Line == line }) {
			return fmt.Errorf("%s has no row on line %d; --row takes the numbers in the first column of the results file", b.Path, line)
		}
	}
	return nil
}

// given returns the values that a row and the caller give.
func (b *batch) given(i int) routine.Values {
	given := make(routine.Values, len(b.routine.Params))
	maps.Copy(given, b.Set)
	for _, f := range b.fills {
		if f.use().Stored {
			given[f.Name] = b.table.Rows[i].Stored(f.column)
		} else {
			given[f.Name] = b.table.Rows[i].Cell(f.column)
		}
	}
	return given
}

// checkRows reports the first row that cannot be entered, before any is. Each processor takes a share.
func (b *batch) checkRows(due []span) error {
	shares := slices.Collect(slices.Chunk(due, len(due)/runtime.GOMAXPROCS(0)+1))
	faults := make([]error, len(shares))
	var all errgroup.Group
	for n, share := range shares {
		all.Go(diag.Guarded(func() error {
			for at := 0; at < len(share) && faults[n] == nil; at++ {
				faults[n] = b.checkRecord(share[at])
			}
			return nil
		}))
	}
	bug := all.Wait()
	return cmp.Or(bug, cmp.Or(faults...))
}

func (b *batch) checkRecord(s span) error {
	for i := range s.rows {
		if err := b.checkCells(b.table.Rows[i], i == s.first); err != nil {
			return err
		}
	}
	if _, err := b.bind(s); err != nil {
		return fmt.Errorf("%s, line %d: %w", b.Path, b.table.Rows[s.first].Line, err)
	}
	return nil
}

// checkCells leaves out, in the later rows of a group, the cells that only its first row gives.
func (b *batch) checkCells(r sheet.Row, first bool) error {
	for _, f := range b.fills {
		if !first && !b.ofLine(f) {
			continue
		}
		err := b.table.Check(r, f.column, f.use())
		if r.Cell(f.column) == withheld || err != nil && b.session.Secret(f.Name) && r.Cell(f.column) != "" {
			err = fmt.Errorf("has no usable value for the secret %q; put it in as text", f.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: line %d %w", b.Path, r.Line, err)
		}
	}
	return nil
}

// noteRounding tells of the numbers that are entered with fewer digits than they store.
func (b *batch) noteRounding(records []span) {
	var due []int
	for _, s := range records {
		due = slices.AppendSeq(due, s.rows)
	}
	for _, f := range b.fills {
		at := slices.IndexFunc(due, func(i int) bool { return b.table.Rows[i].Flaw(f.column) == sheet.Rounded })
		if at >= 0 && !f.use().Stored && !b.session.Secret(f.Name) {
			r := b.table.Rows[due[at]]
			b.job.Notice("numbers in the column %q are entered as they show: line %d stores %s and shows %s",
				b.table.Header[f.column], r.Line, r.Stored(f.column), r.Cell(f.column))
		}
	}
}
