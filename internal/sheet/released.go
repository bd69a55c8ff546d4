package sheet

import (
	"bytes"

	"github.com/xuri/excelize/v2"
)

// AsFirstRelease returns the rows of an .xlsx sheet as the first release read them, such as 03-04-25 for a date. Its
// ledgers know a row by those texts. Row n of the sheet is at n-1. It returns nil for a file that it could not read.
func AsFirstRelease(data []byte, name string) [][]string {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return nil
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil
	}
	defer book.Close()
	rows, _ := book.GetRows(name)
	return rows
}
