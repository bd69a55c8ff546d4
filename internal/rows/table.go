// Package rows finds the records in a sheet as an office keeps it: below a title, between totals and above a signature.
package rows

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"deskbot/internal/sheet"
)

// The limits of a table.
const (
	MaxRows  = 100_000
	maxBytes = 32 << 20
)

// Table is a header with the records below it.
type Table struct {
	Header      []string
	Rows        []sheet.Row
	Sheet       string   // its name, in a workbook
	OtherSheets []string // the workbook's
	Filtered    bool     // a filter may be what hides rows
	// Results says that it is a results file. Its own columns then have no header, and Status gives each row's.
	Results bool
	Data    []byte // the file

	columns          map[string]int // of the wanted names
	delimited        bool
	leftOut          []sheet.Row
	encoding, sample string
}

// Wanted says what a table is read for.
type Wanted struct {
	Columns  []string          // the header is the first row that has them all
	Optional []string          // used too, where they are there
	Headers  map[string]string // the column of a name, where that is headed otherwise
	Encoding string
	Sheet    string
	Results  bool // it is read for its statuses, and none of its rows is entered

	any bool // every column is
}

var errTooMany = fmt.Errorf("it must have 1 to %d rows below its header", MaxRows)

// Read reads a file whole.
func Read(path string, wanted Wanted) (*Table, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB; split it", path, maxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	table, err := Parse(data, wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

// ReadAll reads a file whose columns are not known. Its header is the first row that is as wide as most below it.
func ReadAll(path string, wanted Wanted) (*Table, error) {
	wanted.any = true
	return Read(path, wanted)
}

// Parse reads a file's content. What leaves it open which rows are records is an error that names its line.
func Parse(data []byte, wanted Wanted) (*Table, error) {
	// A report may have a subtotal or a header for each record.
	book, err := sheet.Open(data, sheet.Options{Encoding: wanted.Encoding, MaxRows: 2*MaxRows + maxTitle, Rate: wanted.findHeader})
	if err != nil {
		return nil, err
	}
	tab, err := book.Find(wanted.Sheet)
	if err != nil {
		return nil, err
	}
	table, err := wanted.readTab(book, tab)
	firstLacks := LacksHeader(err)
	for next := tab + 1; wanted.Sheet == "" && next < len(book.Tabs); next++ {
		if book.Tabs[next].Hidden || next != book.Active && !firstLacks {
			continue
		}
		other, otherErr := wanted.readTab(book, next)
		switch {
		case LacksHeader(otherErr):
		case LacksHeader(err):
			table, err, tab = other, otherErr, next
		default:
			return nil, fmt.Errorf("the sheets %q and %q both have the columns, and either could be meant; choose one with --sheet",
				book.Tabs[tab].Name, book.Tabs[next].Name)
		}
	}
	if err != nil {
		return nil, err
	}
	table.Data, table.encoding, table.sample = data, book.Encoding, book.Sample
	return table, nil
}

func (w Wanted) readTab(book *sheet.Book, tab int) (table *Table, err error) {
	s, err := book.Read(tab)
	if errors.Is(err, sheet.ErrTooManyRows) {
		err = errTooMany
	} else if err == nil {
		table, err = w.table(s)
	}
	others := book.Others(tab)
	switch {
	case err == nil:
		table.OtherSheets = others
	case others != nil:
		err = fmt.Errorf("sheet %q: %w; --sheet chooses one of %q", book.Tabs[tab].Name, err, others)
	}
	return table, err
}

func (w Wanted) table(s *sheet.Sheet) (*Table, error) {
	t := &Table{Sheet: s.Name, Filtered: s.Filtered, delimited: s.Delimited}
	if w.any {
		var err error
		if w.Columns, err = guessColumns(s.Rows); err != nil {
			return nil, err
		}
	}
	body, err := t.takeHeader(s.Rows, w)
	if err != nil {
		return nil, err
	}
	if t.Results {
		for _, row := range body {
			for i, cell := range row.Cells {
				row.Cells[i] = sheet.Undefuse(cell)
			}
		}
		t.Rows = body
	} else if err := t.takeRecords(s.Rows[:len(s.Rows)-len(body)], body, w); err != nil {
		return nil, err
	}
	if len(t.Rows) == 0 || len(t.Rows) > MaxRows {
		return nil, errTooMany
	}
	for _, row := range t.Rows {
		if count := filled(row.Cells); t.delimited && count > len(t.Header) {
			return nil, fmt.Errorf("line %d has %d values for %d columns; put a value that holds the separator in quotes",
				row.Line, count, len(t.Header))
		}
	}
	return t, nil
}

// filled is the number of cells up to the last that is not empty.
func filled(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// Column returns the place of a wanted column, or -1.
func (t *Table) Column(name string) int {
	if at, found := t.columns[name]; found {
		return at
	}
	return -1
}

// Status returns a row's status in a results file.
func (t *Table) Status(row sheet.Row) string { return row.Cell(1) }

// Review says what the person should know about how the file was read, one sentence at a time.
func (t *Table) Review(say func(format string, args ...any)) {
	if t.sample != "" {
		say("the file is not Unicode, so it is read as %s, which gives %q; if that is wrong, stop and give --encoding", t.encoding, t.sample)
	}
	if t.OtherSheets != nil {
		say("the rows are those of the sheet %q; --sheet chooses one of %q", t.Sheet, t.OtherSheets)
	}
	for at, header := range t.Header {
		for name, column := range t.columns {
			if column == at && Fold(name) != Fold(header) {
				say("the column %q fills the parameter %q, with its values as they are", header, name)
			}
		}
	}
	const listed = 20
	for _, row := range t.leftOut[:min(len(t.leftOut), listed)] {
		first := slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })
		say("line %d is no record, and is left out: %.40q", row.Line, strings.TrimSpace(row.Cells[first]))
	}
	if more := len(t.leftOut) - listed; more > 0 {
		say("%d more such lines are left out", more)
	}
}
