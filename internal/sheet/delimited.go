package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// topRows is how many rows decide the separator.
const topRows = 60

// ErrTooManyRows reports a sheet that is over Options.MaxRows.
var ErrTooManyRows = errors.New("it has too many rows")

// readDelimited reads text whose values stand between commas, semicolons, tabs or bars.
func readDelimited(text string, opts Options, into *builder) error {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	best, bestScore, bestWidth := ',', 0, 0
	for _, separator := range ",;\t|" {
		top := &builder{maxRows: topRows}
		_ = split(text, separator, top) // a fault may be the wrong separator's
		score, header := 0, 0
		if opts.Rate != nil {
			score, header = opts.Rate(top.Rows)
		}
		if len(top.Rows) > 0 && cmp.Or(score-bestScore, len(top.Rows[header].Cells)-bestWidth) > 0 {
			best, bestScore, bestWidth = separator, score, len(top.Rows[header].Cells)
		}
	}
	into.Delimited = true
	return split(text, best, into)
}

func split(text string, separator rune, into *builder) error {
	newReader := func(text string) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
		return reader
	}
	reader := newReader(text)
	for into.err == nil {
		start := reader.InputOffset()
		cells, err := reader.Read()
		bad, _ := errors.AsType[*csv.ParseError](err)
		var line int
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case bad == nil:
			line, _ = reader.FieldPos(0)
		default:
			// A quote inside a value, as in 5" pipe, is text. One that is left open would swallow the lines after it.
			lazy := newReader(text[start:reader.InputOffset()] + "\n")
			lazy.LazyQuotes = true
			cells, _ = lazy.Read()
			line = bad.StartLine
			if !errors.Is(err, csv.ErrBareQuote) || strings.HasSuffix(cells[len(cells)-1], "\n") {
				return fmt.Errorf(`line %d has a quote out of place; put such a value in quotes, and write its own as ""`, line)
			}
		}
		for column, cell := range cells {
			into.text(line, column, unwrap(cell))
		}
		if at, found := into.find(line); found {
			into.widen(&into.Rows[at], len(cells))
		}
	}
	return nil
}

// unwrap undoes ="007", which is how programs make Excel keep a code as text.
func unwrap(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if len(trimmed) < 3 || trimmed[0] != '=' || trimmed[1] != '"' || strings.IndexByte(trimmed[2:], '"') != len(trimmed)-3 {
		return cell
	}
	return trimmed[2 : len(trimmed)-1]
}
