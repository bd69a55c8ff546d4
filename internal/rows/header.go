package rows

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"deskbot/internal/sheet"
)

// maxTitle is how many rows may stand above the header.
const maxTitle = 50

// The columns that a results file has before and after those of its rows.
const (
	LineColumn   = "line"
	StatusColumn = "status"
	DetailColumn = "detail"
)

// Fold drops what headers for one thing differ in: case, width, spaces and punctuation.
func Fold(header string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(header))
}

var hint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)[(（\[【].*[)）\]】]|\n.*|/(元|万元|件|个|kg)$`)
})

// columnsNamed lists the columns with this header, or else those that have it with a unit or a hint, as in 数量(件).
func columnsNamed(header []string, name string) (places []int) {
	name = Fold(name)
	for _, bare := range []func(string) string{strings.TrimSpace, func(cell string) string { return hint().ReplaceAllString(cell, "") }} {
		for at, cell := range header {
			if cell != "" && Fold(bare(cell)) == name {
				places = append(places, at)
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

// Names reports whether a header is that of this name.
func Names(header, name string) bool { return columnsNamed([]string{header}, name) != nil }

func (w Wanted) placesOf(header []string, name string) []int {
	return columnsNamed(header, cmp.Or(w.Headers[name], name))
}

func (w Wanted) count(header []string) (found int) {
	for _, name := range slices.Concat(w.Columns, w.Optional) {
		if w.placesOf(header, name) != nil {
			found++
		}
	}
	return found
}

// findHeader finds the first row with the most of the wanted columns, or else the first row.
func (w Wanted) findHeader(all []sheet.Row) (found, at int) {
	if w.any && w.Columns == nil {
		w.Columns, _ = guessColumns(all) // reading the table reports it
	}
	for i, row := range all[:min(len(all), maxTitle+1)] {
		if count := w.count(row.Cells); count > found {
			found, at = count, i
		}
		if found == len(w.Columns)+len(w.Optional) {
			break
		}
	}
	return found, at
}

// guessColumns returns the cells of the first row that has as many different ones as the usual row has. A row of words
// above it that is nearly as wide may be a header with a gap.
func guessColumns(all []sheet.Row) ([]string, error) {
	var cells [][]string
	var widths []int
	for _, row := range all[:min(len(all), 2*maxTitle)] {
		named := slices.Compact(slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return Fold(cell) == "" }))
		cells, widths = append(cells, named), append(widths, len(named))
	}
	if cells == nil {
		return nil, nil
	}
	usual := slices.Sorted(slices.Values(widths))[len(widths)/2]
	at := slices.IndexFunc(widths, func(width int) bool { return width >= usual })
	header := cells[at]
	if at > 0 && 2*widths[at-1] > usual && !strings.ContainsAny(strings.Join(cells[at-1], ""), "0123456789:：") {
		return header, fmt.Errorf("line %d or line %d could be the header; give every column a heading, in one row", all[at-1].Line, all[at].Line)
	}
	if last := len(header) - 1; last > 2 && header[0] == LineColumn && header[1] == StatusColumn && header[last] == DetailColumn {
		return header[2:last], nil
	}
	return header, nil
}

// headerError is a sheet that lacks the wanted columns.
type headerError struct{ error }

// LacksHeader reports an error for a file that does not have the wanted columns.
func LacksHeader(err error) bool { return errors.As(err, &headerError{}) }

// takeHeader sets the header and the wanted columns' places, and returns the rows below it.
func (t *Table) takeHeader(all []sheet.Row, w Wanted) (body []sheet.Row, err error) {
	if len(all) == 0 {
		return nil, headerError{errors.New("it is empty")}
	}
	found, at := w.findHeader(all)
	header, body := slices.Clone(all[at].Cells[:filled(all[at].Cells)]), all[at+1:]
	for top := max(at-1, 0); top <= at && top+1 < len(all); top++ {
		if both := stack(all[top], all[top+1]); w.count(both) > found && !strings.ContainsAny(strings.Join(both, ""), "0123456789") {
			header, body = both, all[top+2:]
			break
		}
	}
	if last := len(header) - 1; last > 2 && header[0] == LineColumn && header[1] == StatusColumn && header[last] == DetailColumn {
		t.Results, header[0], header[1], header[last] = true, "", "", ""
		for i := range header {
			header[i] = sheet.Undefuse(header[i])
		}
	}
	t.Header, t.columns = header, map[string]int{}
	if err := t.placeColumns(w); err != nil {
		return nil, fmt.Errorf("line %d, the header, %w", all[at].Line, err)
	}
	return body, nil
}

// stack reads two rows as one header, in which the lower divides some columns of the upper.
func stack(upper, lower sheet.Row) []string {
	both := make([]string, max(filled(upper.Cells), filled(lower.Cells)))
	for i := range both {
		both[i] = cmp.Or(lower.Cell(i), upper.Cell(i))
	}
	return both
}

func (t *Table) placeColumns(w Wanted) error {
	none := w.count(t.Header) == 0
	for _, name := range slices.Concat(w.Columns, w.Optional) {
		switch places := w.placesOf(t.Header, name); {
		case len(places) == 1:
			t.columns[name] = places[0]
		case len(places) > 1:
			return fmt.Errorf("has the column %q twice", name)
		case none || slices.Contains(w.Columns, name) || w.Headers[name] != "" && !w.Results:
			return headerError{fmt.Errorf("has no column %q, but %.40q", cmp.Or(w.Headers[name], name), t.Header[:min(len(t.Header), 20)])}
		}
	}
	for at, header := range t.Header {
		for _, name := range w.Optional {
			if !w.Results && t.Column(name) < 0 && !t.Uses(at) && mentions(header, name) {
				return fmt.Errorf("has %q but no %q, so every row would get the default; rename that column, or give the value with --set", header, name)
			}
		}
	}
	return nil
}

// mentions reports whether a header has a name as one of its words, or in Chinese as a part.
func mentions(header, name string) bool {
	name = Fold(name)
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return strings.Contains(Fold(header), name)
	}
	words := strings.FieldsFunc(header, func(r rune) bool { return !unicode.In(r, unicode.Latin, unicode.N) })
	return slices.ContainsFunc(words, func(word string) bool { return Fold(word) == name })
}

// Uses reports whether a column is one of the wanted.
func (t *Table) Uses(column int) bool {
	for _, at := range t.columns {
		if at == column {
			return true
		}
	}
	return false
}
