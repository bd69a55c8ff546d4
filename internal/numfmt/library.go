package numfmt

import (
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// scratch is a workbook of one cell, since excelize formats nothing but cells.
var scratch struct {
	sync.Mutex
	book   *excelize.File
	styles map[string]int
}

// byLibrary shows a date, a fraction or an exponent.
func (f *Format) byLibrary(value float64) string {
	scratch.Lock()
	defer scratch.Unlock()
	if shown, known := f.shown[value]; known {
		return shown
	}
	if scratch.book == nil {
		scratch.book, scratch.styles = excelize.NewFile(), map[string]int{}
	}
	const sheet, cell = "Sheet1", "A1"
	book := scratch.book
	style, known := scratch.styles[f.code]
	if !known {
		style, _ = book.NewStyle(&excelize.Style{CustomNumFmt: &f.code}) // a code that it refuses shows the number plainly
		scratch.styles[f.code] = style
	}
	_ = book.SetCellFloat(sheet, cell, value, -1, 64) // the cell exists
	_ = book.SetCellStyle(sheet, cell, cell, style)
	shown, _ := book.GetCellValue(sheet, cell)
	f.shown[value] = strings.TrimSpace(shown)
	return f.shown[value]
}
