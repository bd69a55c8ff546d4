package batch

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/lang"
	"deskbot/internal/ledger"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

var statusOf = map[ledger.Standing]status{
	ledger.New: pending, ledger.Done: done, ledger.LeftAlone: skipped, ledger.InDoubt: inDoubt, ledger.Edited: edited, ledger.Duplicate: duplicate,
}

// plan decides for the whole file which rows are entered, and checks those.
func (b *batch) plan(history *ledger.Ledger) error {
	if err := b.results.lock(); err != nil {
		return err
	}
	if _, err := b.judge(history); err != nil {
		return err
	}
	return b.classify(history.Standing)
}

// judge has this machine's ledger read the results files and the rows. It returns the rows as a ledger takes them.
func (b *batch) judge(history *ledger.Ledger) (*ledger.Table, error) {
	for _, param := range history.Secrets() {
		b.session.KeepSecret(param)
	}
	digest, err := b.readEarlierResults(history)
	if err != nil {
		return nil, err
	}
	table := b.describe(b.table, b.Path)
	table.Results, table.ResultsDigest, table.Set = realPath(b.Results), digest, b.constants()
	return table, history.Judge(table, b.Restart)
}

// classify gives each row its status, and checks those that are to be entered.
func (b *batch) classify(standing func(row int) ledger.Standing) error {
	b.table.Data, b.rows = nil, make([]row, len(b.table.Rows))
	for i := range b.rows {
		r := &b.rows[i]
		r.status = statusOf[standing(i)]
		if b.Hidden == Skip && b.table.Rows[i].Hidden && r.status != done && r.status != skipped {
			r.status = hidden
		}
	}
	var due []span
	for s := range b.records {
		b.unite(s)
		if b.rows[s.first].status == pending || b.decision(s.first) == Redo {
			due = append(due, s)
		}
	}
	if err := b.checkRows(due); err != nil {
		return action.Errorf(action.BadArguments, "%v", err)
	}
	b.noteRounding(due)
	return nil
}

func realPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only where there is no working folder, and the file has been read
	resolved, _ := disk.Resolve(path)
	return cmp.Or(resolved, path)
}

// constants returns the parameters that no column fills.
func (b *batch) constants() map[string]string {
	set := map[string]string{}
	for _, param := range b.routine.Params {
		if value, given := b.Set[param.Name]; given {
			set[param.Name] = value
		} else if b.table.Column(param.Name) < 0 {
			set[param.Name] = *param.Default
		}
	}
	return set
}

// columnsOf lists the columns by which a ledger knows the rows of a table, with their places.
func (b *batch) columnsOf(t *rows.Table) (columns []ledger.Column, places []int) {
	add := func(at int, column ledger.Column) {
		column.Key = b.Key != "" && at == t.Column(b.Key)
		unknown := t != b.table && slices.ContainsFunc(t.Rows, func(r sheet.Row) bool { return r.Cell(at) == withheld })
		if !unknown && !slices.Contains(places, at) && !slices.ContainsFunc(columns, func(c ledger.Column) bool { return c.Name == column.Name }) {
			columns, places = append(columns, column), append(places, at)
		}
	}
	for _, f := range b.fills {
		// A results file has no secrets, so its rows are known without them.
		if at := t.Column(f.Name); at >= 0 && (!t.Results || !b.session.Secret(f.Name)) {
			add(at, ledger.Column{Name: rows.Fold(f.Name), Param: f.Name})
		}
	}
	for at, header := range t.Header {
		if name := rows.Fold(header); name != "" && (!t.Uses(at) || b.Key != "" && at == t.Column(b.Key)) {
			add(at, ledger.Column{Name: name})
		}
	}
	return columns, places
}

// describe presents a table to the ledger.
func (b *batch) describe(t *rows.Table, path string) *ledger.Table {
	columns, places := b.columnsOf(t)
	stored, shown, released := make([]string, len(places)), make([]string, len(places)), make([]string, len(places))
	firstRelease := sync.OnceValue(func() [][]string { return sheet.AsFirstRelease(t.Data, t.Sheet) })
	return &ledger.Table{
		Path: realPath(path), Sheet: t.Sheet, OtherSheets: t.OtherSheets, IsResults: t.Results, Columns: columns, Count: len(t.Rows),
		Row: func(i int) (int, []string, []string) {
			r := t.Rows[i]
			for n, at := range places {
				stored[n], shown[n] = r.Stored(at), r.Cell(at)
				if columns[n].Param == "" && rows.Damaged(stored[n]) {
					stored[n], shown[n] = "", "" // it no longer tells what it was
				}
			}
			return r.Line, stored, shown
		},
		Released: func(i int) []string {
			r := t.Rows[i]
			if r.Line <= len(firstRelease()) {
				r.Cells = firstRelease()[r.Line-1]
			}
			for n, at := range places {
				released[n] = b.redact(strings.TrimSpace(r.Cell(at)))
			}
			return released
		},
	}
}

// origin is where and on which day some rows were entered.
type origin struct {
	file, day string
	elsewhere bool
}

// tellPlan says how many rows are new, done and to decide. It is silent about a run in which all are new.
func (b *batch) tellPlan() {
	counts, entered := map[status]int{}, map[origin]int{}
	var origins []origin
	for i, r := range b.rows {
		counts[r.status]++
		if r.status != done && r.status != duplicate {
			continue
		}
		v := b.ledger.Verdict(i)
		from := origin{v.File, v.Time.Format(time.DateOnly), v.Elsewhere}
		if entered[from] == 0 {
			origins = append(origins, from)
		}
		entered[from]++
	}
	if counts[pending] == len(b.rows) && !b.dryRun {
		return
	}
	b.job.Notice("%d of %d rows are new", counts[pending], len(b.rows))
	const listed = 10
	for _, from := range origins[:min(len(origins), listed)] {
		b.job.Notice("rows entered earlier: %d, %v", entered[from], from.describe(from.day))
	}
	for _, s := range []status{inDoubt, edited, duplicate} {
		if lines := b.linesOf(func(other status) bool { return other == s }); lines != nil {
			b.job.Notice("rows to decide, with the status %s: %d, on lines %s", s, len(lines), Ranges(lines))
		}
	}
}

// describe says where rows were entered, at this time.
func (o origin) describe(when string) lang.Text {
	switch {
	case o.elsewhere:
		return lang.Textf("on another machine before %s, according to %q", when, o.file)
	case o.file == "":
		return lang.Textf("on %s by an earlier deskbot", when)
	}
	return lang.Textf("on %s from the file %q", when, o.file)
}
