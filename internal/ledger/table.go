package ledger

import (
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// Table is the rows that a routine is to be run for.
type Table struct {
	Path        string // absolute
	Sheet       string
	OtherSheets []string
	Results     string // the path of its results file
	// ResultsDigest is the Digest of its results file as it was found.
	ResultsDigest string
	IsResults     bool // the table is itself a results file

	Columns []Column
	Set     map[string]string // the parameters that no column fills
	Count   int               // of its rows
	// Row returns a row's line, and its cells as they are stored and as they show.
	Row func(i int) (line int, stored, shown []string)
	// Released returns a row's cells as the first release read them. It is called only if that release left records.
	Released func(i int) []string
}

// Column is a column of a table.
type Column struct {
	Name  string // in a form that is the same however the header is spelled
	Param string // the parameter that it fills, if any
	Key   bool
}

// role is what a column that fills no parameter tells of a row.
type role uint8

const (
	ordinary   role = iota
	remark          // nothing: people and programs change it after the row is entered
	identifier      // which document the row is, such as an order's number
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	remarkName = pattern(`^(notes?|remarks?|comments?|memo|status|state|done|entered|checked|result)$|` +
		`^(export|print|update|modifi|last(update|modifi|change))|备注|说明|状态|录入|结果$|^(导出|打印|更新|修改)`)
	identifierName = pattern(`^(order|invoice|voucher|document|doc|ticket|transaction|serial|receipt|bill|po|record|reference|ref)` +
		`(no|nr|num|number|id|code)?$|^(id|no|number|编号|订单)$|单号|单据|凭证|流水|票号|订单编号`)
	codeName    = pattern(`^(code|key|sku)$|(编号|编码|代码)$`)
	counterName = pattern(`^(no|nr|sn|n|id|line|row|seq|index|item|序号|行号|序|编号)$`)
)

// NumbersRows reports a column's name, such as no or 序号, that suggests a running number.
func NumbersRows(name string) bool { return counterName().MatchString(name) }

// table is a Table with its fingerprints.
type table struct {
	*Table
	roles []role
	lines []int
	rows  []cells
	set   map[string]fingerprint

	indexes map[string]index
}

func (h *history) newTable(from *Table) *table {
	t := &table{Table: from, lines: make([]int, from.Count), rows: make([]cells, from.Count), set: h.fingerprintValues(from.Set)}
	counts := make([]bool, len(t.Columns)) // the columns that number the rows, and so change when one is put in
	for at, column := range t.Columns {
		counts[at] = NumbersRows(column.Name)
	}
	for i := range t.rows {
		line, stored, shown := t.Row(i)
		t.lines[i], t.rows[i] = line, cells{h.fingerprints(stored)}
		h.addReading(&t.rows[i], stored, shown)
		for at := range counts {
			if counts[at] {
				number, err := strconv.Atoi(stored[at])
				counts[at] = err == nil && number <= t.Count
			}
		}
	}
	for at, column := range t.Columns {
		switch {
		case counts[at] || remarkName().MatchString(column.Name):
			t.roles = append(t.roles, remark)
		case identifierName().MatchString(column.Name):
			t.roles = append(t.roles, identifier)
		default:
			t.roles = append(t.roles, ordinary)
		}
	}
	return t
}

// sampled is the most rows in a layout's Sample.
const sampled = 16

func (t *table) params() (columns []pair) {
	for at, column := range t.Columns {
		if column.Param != "" {
			columns = append(columns, pair{is: at})
		}
	}
	return columns
}

func (t *table) sample() (hashes []uint64) {
	count := min(sampled, t.Count)
	for n := range count {
		hashes = append(hashes, hash(t.rows[n*t.Count/count][0], t.params(), false, false))
	}
	return hashes
}

// hasMostOf reports whether half of a sample's rows are in the table.
func (t *table) hasMostOf(sample []uint64) bool {
	rows, found := t.indexBy(t.params(), false), 0
	for _, row := range sample {
		if rows[row] != nil {
			found++
		}
	}
	return found > 0 && 2*found >= len(sample)
}

func (h *history) fingerprints(texts []string) []fingerprint {
	prints := make([]fingerprint, len(texts))
	for i, text := range texts {
		prints[i] = fingerprintOf(h.salt, text)
	}
	return prints
}

func (h *history) fingerprintValues(values map[string]string) map[string]fingerprint {
	prints := map[string]fingerprint{}
	for name, value := range values {
		prints[name] = fingerprintOf(h.salt, value)
	}
	return prints
}

// addReading adds another way in which a row reads, if it is more than a respelling of what the row stores.
func (h *history) addReading(row *cells, stored, other []string) {
	var reading []fingerprint
	for at, text := range other {
		if text == stored[at] {
			continue
		}
		p, main := fingerprintOf(h.salt, text), (*row)[0][at]
		if respelled(main, p) && respelled(p, main) {
			continue
		}
		if reading == nil {
			reading = slices.Clone((*row)[0])
		}
		reading[at] = p
	}
	if reading != nil {
		*row = append(*row, reading)
	}
}

// addReleased lets the rows meet records that the first release made.
func (h *history) addReleased(t *table) {
	if t.Released == nil || !slices.ContainsFunc(h.layouts, func(l *layout) bool { return l.Released }) {
		return
	}
	for i := range t.rows {
		_, stored, _ := t.Row(i)
		h.addReading(&t.rows[i], stored, t.Released(i))
	}
}
