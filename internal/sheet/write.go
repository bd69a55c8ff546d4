package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode/utf8"

	"deskbot/internal/numfmt"
)

// ByteOrderMark begins a CSV file that a spreadsheet is to open as UTF-8.
const ByteOrderMark = "\uFEFF"

// Defuse gives a cell that a spreadsheet would take for a formula a leading apostrophe.
func Defuse(cell string) string {
	if isFormula(strings.TrimLeft(cell, "'")) {
		return "'" + cell
	}
	return cell
}

// Undefuse undoes Defuse.
func Undefuse(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(strings.TrimLeft(cell, "'")) {
		return cell[1:]
	}
	return cell
}

func isFormula(cell string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, " \t\r\n"))
	if first == '-' && strings.Trim(cell, "-.0123456789") == "" {
		_, _, isNumber := numfmt.ParseNumber(cell)
		return !isNumber
	}
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

// Encode writes a table as the CSV file or the workbook that path names. Every cell stays a text.
func Encode(path string, table [][]string) ([]byte, error) {
	if IsWorkbook(path) {
		return encodeWorkbook(table)
	}
	out := bytes.NewBufferString(ByteOrderMark)
	writer := csv.NewWriter(out)
	for _, row := range table {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Defuse(cell)
		}
		_ = writer.Write(cells) // a buffer takes everything
	}
	writer.Flush()
	return out.Bytes(), nil
}
