package rows

import (
	"fmt"
	"strings"

	"deskbot/internal/sheet"
)

var damaged = pattern(`^(\d([.,]\d+)?E\+[1-9]\d|#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|#{4,})$`)

// Damaged reports whether a text is what a spreadsheet shows in place of a value.
func Damaged(cell string) bool {
	return cell != "" && (cell[0] == '#' || strings.Contains(cell, "E+")) && damaged().MatchString(cell)
}

// Use says what a column's cells are needed for.
type Use struct {
	Required bool // an empty cell is a mistake
	Stored   bool // the value is taken as it is stored, and not as it shows
}

// Check reports a cell that would be entered as something other than its value.
func (t *Table) Check(row sheet.Row, column int, use Use) error {
	header, cell := t.Header[column], row.Cell(column)
	if use.Stored {
		cell = row.Stored(column)
	}
	switch flaw := row.Flaw(column); {
	case t.delimited && column >= len(row.Cells):
		return fmt.Errorf("ends before the column %q; complete the row or remove it", header)
	case cell == "" && use.Required:
		return fmt.Errorf(`has nothing for %q; fill it in, or give that parameter default: "" in the routine if it may be empty`, header)
	case flaw == sheet.Uncalculated:
		return fmt.Errorf("has a formula for %q whose result was never saved; open the file in a spreadsheet program, and save it", header)
	case flaw == sheet.Picture:
		return fmt.Errorf("has a picture for %q, which cannot be typed; put a text there", header)
	case flaw == sheet.TooLong:
		return fmt.Errorf("has a number for %q of which the spreadsheet kept only 15 digits; format the column as text, and enter it again", header)
	case flaw == sheet.Coarse && !use.Stored:
		return fmt.Errorf("stores %s for %q and shows %s, so digits would be lost; show more decimal places, or give that parameter a format "+
			"in the routine", row.Stored(column), header, cell)
	case Damaged(cell):
		return fmt.Errorf("has %s for %q, which is what a spreadsheet shows in place of a value; "+
			"correct the cell, and format a long number as text", cell, header)
	}
	return nil
}
