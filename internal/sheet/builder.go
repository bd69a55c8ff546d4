package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"deskbot/internal/numfmt"
)

const (
	maxColumns = 16384
	// maxCells counts the empty cells before a row's last too. A small file can name a great many.
	maxCells = 8_000_000
	// days1904 is how much later the dates of old Macs begin.
	days1904 = 1462
)

// builder collects a sheet's cells in any order. Its first error ends the reading.
type builder struct {
	Sheet
	maxRows  int
	from1904 bool

	cells  int
	hidden []int // lines
	merges []merge
	err    error
}

// merge is a range of merged cells.
type merge struct{ top, bottom, left, right int }

func (b *builder) find(line int) (at int, found bool) {
	if last := len(b.Rows) - 1; last >= 0 && b.Rows[last].Line == line {
		return last, true
	}
	return slices.BinarySearchFunc(b.Rows, line, func(r Row, line int) int { return r.Line - line })
}

// set stores a cell. Spaces around its text are dropped.
func (b *builder) set(line, column int, shown string, d detail) {
	shown = strings.TrimFunc(shown, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' })
	if shown == "" || b.err != nil {
		return
	}
	at, found := b.find(line)
	if !found {
		width := 0
		if at > 0 {
			width = min(len(b.Rows[at-1].Cells), 64)
		}
		b.Rows = slices.Insert(b.Rows, at, Row{Line: line, Cells: make([]string, 0, width)})
	}
	row := &b.Rows[at]
	if strings.HasPrefix(shown, "=DISPIMG(") { // how WPS keeps a picture in a cell
		d.flaw = Picture
	}
	if b.widen(row, column+1) {
		row.Cells[column] = shown
	}
	if d.stored == shown {
		d.stored = ""
	}
	if d != (detail{}) {
		d.column = uint16(column)
		row.details = append(row.details, d)
	}
}

// widen gives a row this many cells, unless that passes a limit.
func (b *builder) widen(row *Row, width int) bool {
	more := max(width-len(row.Cells), 0)
	b.cells += more
	switch {
	case b.maxRows > 0 && len(b.Rows) > b.maxRows:
		b.err = ErrTooManyRows
	case b.cells > maxCells || width > maxColumns || width < 1:
		b.err = fmt.Errorf("it is over the limit of %d cells or %d columns; split it, or delete stray cells far to the right", maxCells, maxColumns)
	default:
		row.Cells = append(row.Cells, make([]string, more)...)
	}
	return b.err == nil
}

func (b *builder) text(line, column int, text string) { b.set(line, column, text, detail{}) }

func (b *builder) truth(line, column int, value bool) {
	b.text(line, column, strings.ToUpper(fmt.Sprint(value)))
}

func (b *builder) number(line, column int, value float64, format *numfmt.Format) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		b.text(line, column, "#NUM!")
		return
	}
	if b.from1904 && format.HasDay() {
		value += days1904
	}
	shown, stored, loss := format.Show(value)
	d := detail{stored: stored, flaw: [...]Flaw{numfmt.Nothing: Sound, numfmt.Fine: Rounded, numfmt.Coarse: Coarse}[loss]}
	if math.Abs(value) >= 1e15 {
		d.flaw = TooLong
	}
	b.set(line, column, shown, d)
}

// date stores a cell that gives its value in ISO 8601.
func (b *builder) date(line, column int, iso string, format *numfmt.Format) {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		t, err := time.Parse(layout, strings.TrimSuffix(iso, "Z"))
		if err != nil {
			continue
		}
		if !format.IsDate() {
			format = numfmt.Regional()
		}
		serial := numfmt.Serial(t)
		if t.Year() < 1900 {
			serial -= math.Floor(serial) // a time of day
		}
		shown, stored, _ := format.Show(serial)
		b.set(line, column, shown, detail{stored: stored})
		return
	}
	b.text(line, column, iso)
}

func (b *builder) finish() *Sheet {
	for _, line := range b.hidden {
		if at, found := b.find(line); found {
			b.Rows[at].Hidden = true
		}
	}
	for _, m := range b.merges {
		at, found := b.find(m.top)
		if !found || m.left < 0 || b.Rows[at].Cell(m.left) == "" {
			continue
		}
		top := b.Rows[at]
		b.Rows[at].Wide = top.Wide || m.right > m.left && cmp.Or(top.Cells[:m.left]...) == ""
		// A row with nothing of its own is only the lower half of a tall row, and stays out.
		for at++; at < len(b.Rows) && b.Rows[at].Line <= m.bottom; at++ {
			b.Rows[at].details = slices.DeleteFunc(b.Rows[at].details, func(d detail) bool { return int(d.column) == m.left })
			b.set(b.Rows[at].Line, m.left, top.Cells[m.left], top.detail(m.left))
		}
	}
	return &b.Sheet
}
