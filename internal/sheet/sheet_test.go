package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func read(data []byte, tab string, opts Options) (*Sheet, error) {
	book, err := Open(data, opts)
	if err != nil {
		return nil, err
	}
	at, err := book.Find(tab)
	if err != nil {
		return nil, err
	}
	return book.Read(at)
}

func readFile(t *testing.T, path, tab string) *Sheet {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := read(data, tab, Options{})
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return s
}

func cellsOf(s *Sheet) (lines []string) {
	for _, row := range s.Rows {
		lines = append(lines, strings.Join(row.Cells, "|"))
	}
	return lines
}

// The files are the office sheet of books.py, as LibreOffice saves it.
func TestAnOfficeSheetReadsTheSameInEveryFormat(t *testing.T) {
	want := []string{"供应商|日期|金额|说明", "华东|2025-03-04|42|AB", "华东|1949-04-01|-5.00|#DIV/0!", "华东|2025/3/4|1,235|TRUE"}
	for _, name := range []string{"office.xlsx", "office.xls"} {
		s := readFile(t, "testdata/"+name, "入库")
		if got := cellsOf(s); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s reads %q", name, got)
		}
		last := s.Rows[3]
		if !s.Filtered || !s.Rows[2].Hidden || last.Hidden || last.Flaw(2) != Coarse || last.Stored(2) != "1234.56" || last.Stored(1) != "2025-03-04 12:00:00" {
			t.Errorf("%s reads %+v", name, s)
		}
		data, _ := os.ReadFile("testdata/" + name)
		if book, _ := Open(data, Options{}); book.Active != 1 {
			t.Errorf("%s has the tab %d open", name, book.Active)
		}
	}
}

// xlsxOf packs a worksheet's content. Style n has the format with the number n.
func xlsxOf(workbook, sheet string) []byte {
	var styles strings.Builder
	for id := range 60 {
		styles.WriteString(`<xf numFmtId="` + string(rune('0'+id/10)) + string(rune('0'+id%10)) + `"/>`)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook>` + workbook + `<sheets><sheet name="S" r:id="s"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="s" Type="x/worksheet" Target="Sheet.xml"/>` +
			`<Relationship Id="t" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet><cellXfs>` + styles.String() + `</cellXfs></styleSheet>`,
		"xl/Sheet.xml":  `<x:worksheet>` + sheet + `</x:worksheet>`,
	} {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return out.Bytes()
}

func TestWorkbookCells(t *testing.T) {
	for _, c := range []struct {
		workbook, cell, want string
		flaw                 Flaw
	}{
		{cell: `<c s="14"><v>45720</v></c>`, want: "2025-03-04"},
		{cell: `<c s="14"><v>17989</v></c>`, want: "1949-04-01"},
		{cell: `<c s="22"><v>45720.395833333336</v></c>`, want: "2025-03-04 09:30"},
		{cell: `<c s="27"><v>45720</v></c>`, want: "2025-03-04"},
		{cell: `<c s="31"><v>45720</v></c>`, want: "2025-03-04"},
		{cell: `<c s="32"><v>0.395833333333333</v></c>`, want: "09:30"},
		{cell: `<c s="57"><v>45720</v></c>`, want: "2025-03-04"},
		{cell: `<c s="58"><v>45720</v></c>`, want: "2025-03-04"},
		{workbook: `<workbookPr date1904="1"/>`, cell: `<c s="14"><v>44258</v></c>`, want: "2025-03-04"},
		{cell: `<c t="d" s="14"><v>2025-03-04T00:00:00Z</v></c>`, want: "2025-03-04"},
		{cell: `<x:c s="2"><x:v>8.165</x:v></x:c>`, want: "8.17", flaw: Rounded},
		{cell: `<c s="9"><v>0.125</v></c>`, want: "13%", flaw: Coarse},
		{cell: `<c><v>1.10101199003071E+17</v></c>`, want: "110101199003071000", flaw: TooLong},
		{cell: `<c><f>6*7</f><v/></c>`, want: "=6*7", flaw: Uncalculated},
		{workbook: `<calcPr fullCalcOnLoad="1"/>`, cell: `<c><f>6*7</f><v>0</v></c>`, want: "=6*7", flaw: Uncalculated},
		{cell: `<c><f>7-7</f><v>0</v></c>`, want: "0"},
		{cell: `<c t="str"><f>_xlfn.DISPIMG("a",1)</f><v>=DISPIMG("a",1)</v></c>`, want: `=DISPIMG("a",1)`, flaw: Picture},
		{cell: `<c t="inlineStr"><is><r><t>a &amp; </t></r><r><t>b_x000A_c</t></r><rPh><t>hint</t></rPh></is></c>`, want: "a & b\nc"},
	} {
		s, err := read(xlsxOf(c.workbook, `<sheetData><row>`+c.cell+`</row></sheetData>`), "", Options{})
		if err != nil || len(s.Rows) != 1 || s.Rows[0].Cell(0) != c.want || s.Rows[0].Flaw(0) != c.flaw {
			t.Errorf("%s reads %+v, %v", c.cell, s, err)
		}
	}
}

func TestARowThatIsTwoLinesTallIsOneRow(t *testing.T) {
	s, err := read(xlsxOf("", `<sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1"><v>2</v></c></row><row r="2"><c r="A2"/></row></sheetData>`+
		`<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:B2"/></mergeCells>`), "", Options{})
	if err != nil || len(s.Rows) != 1 {
		t.Errorf("it reads %+v, %v", s, err)
	}
}

func TestStrayCellsCostLittleOrAreRefused(t *testing.T) {
	stray := `<row><c><v>1</v></c><c r="XFD1"><v>2</v></c></row>`
	s, err := read(xlsxOf("", stray+strings.Repeat(`<row><c><v>1</v></c></row>`, 1000)), "", Options{})
	if err != nil || cap(s.Rows[500].Cells) > 1 {
		t.Errorf("a row below a stray cell has room for %d, %v", cap(s.Rows[500].Cells), err)
	}
	if _, err := read(xlsxOf("", strings.Repeat(stray, 1000)), "", Options{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("it gave %v", err)
	}
}

// bareSheet is what old programs write: records with no workbook around them.
func bareSheet(label string, number float64) []byte {
	var data []byte
	add := func(kind int, body []byte) {
		data = append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, uint16(kind)), uint16(len(body))), body...)
	}
	add(recBOF, []byte{0, 0, 0x10, 0, 0, 0, 0, 0})
	add(recLabel, append([]byte{0, 0, 0, 0, 0, 0, byte(len(label)), 0}, label...))
	add(recNumber, binary.LittleEndian.AppendUint64([]byte{0, 0, 1, 0, 0, 0}, math.Float64bits(number)))
	add(recEOF, nil)
	return data
}

const xmlSheet = `<?xml version="1.0" encoding="GB2312"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="ss">
<Styles><Style ss:ID="a"><NumberFormat ss:Format="Fixed"/></Style></Styles><Worksheet ss:Name="S"><Table><Row ss:Index="3">
<Cell><Data ss:Type="String">` + "\xD5\xC5<B>\xC8\xFD</B>" + `</Data></Cell><Cell ss:StyleID="a"><Data ss:Type="Number">1.5</Data></Cell></Row></Table></Worksheet></Workbook>`

func TestWhatProgramsNameXLS(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	for _, c := range []struct {
		data, encoding string
		want           []string
	}{
		{data: "张三\t1.5\r\n", want: []string{"张三|1.5"}},
		{data: "\xFF\xFE\x20\x5F\x09\x4E\t\x001\x00", want: []string{"张三|1"}},
		{data: string(bareSheet("\xD5\xC5\xC8\xFD", 1.5)), encoding: "gbk", want: []string{"张三|1.5"}},
		{data: xmlSheet, want: []string{"张三|1.50"}},
		{
			data: "<html><meta content='text/html; charset=gb2312'><style>td{}</style><table><tr><td rowspan=2>\xD5\xC5<td> 007&nbsp;\n<td>a<br>b" +
				"<tr><td colspan=2><b>1</b> &lt; 2</table>",
			want: []string{"张|007|a\nb", "张|1 < 2"},
		},
	} {
		s, err := read([]byte(c.data), "", Options{Encoding: c.encoding})
		if err != nil || !reflect.DeepEqual(cellsOf(s), c.want) {
			t.Errorf("%q reads %+v, %v", c.data, s, err)
		}
	}
}

func TestADamagedWorkbookIsRefused(t *testing.T) {
	for _, name := range []string{"office.xlsx", "office.xls"} {
		data, _ := os.ReadFile("testdata/" + name)
		if s, err := read(data[:len(data)/2], "入库", Options{}); err == nil {
			t.Errorf("half of %s reads %+v", name, s)
		}
	}
	whole := bareSheet("a", 1)
	if s, err := read(whole[:len(whole)-6], "", Options{}); err == nil {
		t.Errorf("a sheet without its end reads %+v", s)
	}
}

func TestWrittenCellsHoldNoFormula(t *testing.T) {
	for cell, want := range map[string]string{"=1+1": "'=1+1", "@x": "'@x", "+86": "'+86", "-1+1": "'-1+1", "-1.5": "-1.5", "a=b": "a=b", "'=1": "''=1"} {
		if got := Defuse(cell); got != want || Undefuse(got) != cell {
			t.Errorf("%q is written %q, and read %q", cell, got, Undefuse(got))
		}
	}
}

func TestAWrittenWorkbookKeepsItsTexts(t *testing.T) {
	want := [][]string{{"007", "=1+1", "", "a<b & \"c\""}, {"张三\n李四", "_x000D_", "6222020200112233445"}}
	data, err := Encode("a.xlsx", want)
	if got := AsFirstRelease(data, "Sheet1"); err != nil || !reflect.DeepEqual(got, want) { // which is excelize's reading
		t.Errorf("it reads back as %q, %v", got, err)
	}
}

// FuzzSheet checks that no file makes a reader panic, or give rows out of order.
func FuzzSheet(f *testing.F) {
	workbook, _ := os.ReadFile("testdata/office.xls")
	stream, _ := workbookStream(workbook)
	for _, data := range [][]byte{workbook, stream, bareSheet("a", 1), []byte(xmlSheet), []byte("<table><tr><td rowspan=2>a"), []byte("a,5\" b\n")} {
		f.Add(data, `<row r="2"><c r="B2" s="4"><v>1</v></c><c t="inlineStr"><is><t>a</t></is></c></row><mergeCell ref="B2:C3"/>`)
	}
	f.Fuzz(func(t *testing.T, data []byte, cells string) {
		for _, data := range [][]byte{data, xlsxOf("", cells)} {
			book, err := Open(data, Options{})
			for tab := 0; err == nil && tab < len(book.Tabs); tab++ {
				s, _ := book.Read(tab)
				for i := 1; s != nil && i < len(s.Rows); i++ {
					if s.Rows[i].Line <= s.Rows[i-1].Line {
						t.Fatalf("line %d follows %d", s.Rows[i].Line, s.Rows[i-1].Line)
					}
				}
			}
		}
	})
}
