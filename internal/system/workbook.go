package system

import (
	"encoding/csv"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/sheet"
)

func (o Options) readSheet(result *action.Result, data []byte, args readArgs) error {
	book, err := sheet.Open(data, sheet.Options{Encoding: args.Encoding})
	if err != nil {
		return err
	}
	tab, err := book.Find(args.Sheet)
	if err != nil {
		return err
	}
	s, err := book.Read(tab)
	if err != nil {
		return err
	}
	const lastRow = 1 << 20
	var grid [][]string // row n of the sheet is at n-1
	for _, row := range s.Rows {
		grid = append(append(grid, make([][]string, max(min(row.Line, lastRow)-1-len(grid), 0))...), row.Cells)
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(grid); err != nil {
		return err
	}
	if err := o.page(result, text.String(), args.Offset); err != nil {
		return err
	}
	if !result.Truncated && args.Offset == 0 {
		result.Data = action.Encode(grid)
	}
	noteFlaws(result, s)
	noteEncoding(result, book.Encoding, book.Sample)
	if others := book.Others(tab); others != nil {
		result.Detail = strings.TrimSpace(fmt.Sprintf("This is the sheet %q; the others are %q. %s", s.Name, others, result.Detail))
	}
	return nil
}

// noteFlaws says where the text is not all that the sheet holds.
func noteFlaws(result *action.Result, s *sheet.Sheet) {
	var hidden, rounded, valueless []int
	for _, row := range s.Rows {
		if row.Hidden {
			hidden = append(hidden, row.Line)
		}
		for column := range row.Cells {
			switch row.Flaw(column) {
			case sheet.Rounded, sheet.Coarse, sheet.TooLong:
				rounded = append(rounded, row.Line)
			case sheet.Uncalculated, sheet.Picture:
				valueless = append(valueless, row.Line)
			}
		}
	}
	if hidden != nil {
		result.Detail = fmt.Sprintf("%d hidden rows are included, the first being row %d. %s", len(hidden), hidden[0], result.Detail)
	}
	if rounded != nil {
		result.Detail = fmt.Sprintf("%d numbers show fewer digits than they had, the first in row %d. %s", len(rounded), rounded[0], result.Detail)
	}
	if valueless != nil {
		result.Detail = fmt.Sprintf("%d cells give a formula in place of a picture or of a result that was never saved, the first in row %d. %s",
			len(valueless), valueless[0], result.Detail)
	}
	result.Detail = strings.TrimSpace(result.Detail)
}
