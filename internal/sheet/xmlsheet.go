package sheet

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"deskbot/internal/numfmt"
)

// xmlBook is an "XML Spreadsheet 2003", which programs also export and name .xls.
type xmlBook struct {
	Active int `xml:"ExcelWorkbook>ActiveSheet"`
	Styles []struct {
		ID     string `xml:"ID,attr"`
		Number struct {
			Code string `xml:"Format,attr"`
		} `xml:"NumberFormat"`
	} `xml:"Styles>Style"`
	Sheets []struct {
		Name    string    `xml:"Name,attr"`
		Visible string    `xml:"WorksheetOptions>Visible"`
		Filter  *struct{} `xml:"AutoFilter"`
		Rows    []struct {
			Index  int       `xml:"Index,attr"`
			Span   int       `xml:"Span,attr"`
			Hidden bool      `xml:"Hidden,attr"`
			Cells  []xmlCell `xml:"Cell"`
		} `xml:"Table>Row"`
	} `xml:"Worksheet"`
}

type xmlCell struct {
	Index   int      `xml:"Index,attr"`
	Across  int      `xml:"MergeAcross,attr"`
	Down    int      `xml:"MergeDown,attr"`
	Style   string   `xml:"StyleID,attr"`
	Formula string   `xml:"Formula,attr"`
	Data    *xmlData `xml:"Data"`
}

// xmlData is a value's type and its text, which may be spread over tags for its fonts.
type xmlData struct{ kind, text string }

func (d *xmlData) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	for _, a := range start.Attr {
		if a.Name.Local == "Type" {
			d.kind = a.Value
		}
	}
	for {
		token, err := decoder.Token()
		if err != nil || token == start.End() {
			return err
		}
		if text, ok := token.(xml.CharData); ok {
			d.text += string(text)
		}
	}
}

// namedFormats are the names that this kind of file has for built-in formats.
var namedFormats = map[string]int{
	"General Number": 0, "Fixed": 2, "Standard": 4, "Currency": 7, "Euro Currency": 7, "Percent": 10, "Scientific": 11, "Short Date": 14,
	"Long Date": 14, "Medium Date": 15, "Medium Time": 18, "Long Time": 19, "Short Time": 20, "General Date": 22,
	"Yes/No": 0, "True/False": 0, "On/Off": 0,
}

func openXMLSheet(text string) (*Book, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var file xmlBook
	if err := decoder.Decode(&file); err != nil {
		return nil, unreadable(err)
	}
	book := &Book{Active: file.Active, read: file.read}
	for _, s := range file.Sheets {
		book.Tabs = append(book.Tabs, Tab{s.Name, strings.Contains(s.Visible, "Hidden")})
	}
	return book, nil
}

func (f *xmlBook) read(tab int, into *builder) error {
	formats := map[string]*numfmt.Format{}
	for _, style := range f.Styles {
		formats[style.ID] = numfmt.Parse(style.Number.Code)
		if id, named := namedFormats[style.Number.Code]; named {
			formats[style.ID] = numfmt.Numbered(id, "")
		}
	}
	into.Filtered = f.Sheets[tab].Filter != nil
	line := 0
	for _, row := range f.Sheets[tab].Rows {
		line = max(line+1, row.Index)
		if row.Hidden {
			into.hidden = append(into.hidden, line)
		}
		column := -1
		for _, cell := range row.Cells {
			column = max(column+1, cell.Index-1)
			format := formats[cell.Style]
			if format == nil {
				format = plain
			}
			cell.addTo(into, line, column, format)
			if cell.Across > 0 || cell.Down > 0 {
				into.merges = append(into.merges, merge{line, line + cell.Down, column, column + cell.Across})
			}
			column += max(cell.Across, 0)
		}
		line += max(row.Span, 0)
	}
	return nil
}

func (c xmlCell) addTo(into *builder, line, column int, format *numfmt.Format) {
	if c.Data == nil {
		into.set(line, column, c.Formula, detail{flaw: Uncalculated})
		return
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(c.Data.text), 64)
	switch {
	case c.Data.kind == "Number" && err == nil:
		into.number(line, column, value, format)
	case c.Data.kind == "Boolean":
		into.truth(line, column, value != 0)
	case c.Data.kind == "DateTime":
		into.date(line, column, c.Data.text, format)
	default:
		into.text(line, column, c.Data.text)
	}
}
