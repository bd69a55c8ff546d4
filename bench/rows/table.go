//go:build linux

package main

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// cell is a text, or a number with one of the styles in parts.
type cell struct {
	text  string
	style int
}

const (
	text = iota
	date
	money
	integer
)

func rowOf(random *rand.Rand, line int) (cells []cell) {
	if line == 1 {
		for name := range strings.FieldsSeq("code name day amount city a b c d e f g h i j k l m n o") {
			cells = append(cells, cell{text: name})
		}
		return cells
	}
	cells = append(cells, cell{text: fmt.Sprintf("SO-%07d", line)})
	for column := 1; column < 20; column++ {
		style := [...]int{text, text, date, money, text, integer, text, money}[column%8]
		cells = append(cells, cell{style: style, text: [...]string{
			text: fmt.Sprint("客户", random.IntN(50000)), date: fmt.Sprint(45000 + random.IntN(1000)),
			money: fmt.Sprint(float64(random.IntN(1e7)) / 100), integer: fmt.Sprint(random.IntN(1000)),
		}[style]})
	}
	return cells
}

// writeTable streams the file, since a child's peak memory counts that of its parent.
func writeTable(path string, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 0))
	if strings.HasSuffix(path, ".xlsx") {
		err = writeWorkbook(out, random, count)
	} else {
		writeCSV(out, random, count)
	}
	return errors.Join(err, out.Flush(), file.Close())
}

func writeCSV(out io.Writer, random *rand.Rand, count int) {
	for line := 1; line <= count+1; line++ {
		var texts []string
		for _, c := range rowOf(random, line) {
			if c.style == date {
				c.text = time.Date(2025, 1, random.IntN(1000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			}
			texts = append(texts, c.text)
		}
		fmt.Fprintln(out, strings.Join(texts, ","))
	}
}

const (
	sheets  = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	links   = `xmlns="http://schemas.openxmlformats.org/package/2006/relationships"`
	kinds   = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	content = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

var parts = map[string]string{
	"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + content + `sheet.main+xml"/>` +
		`<Override PartName="/xl/sharedStrings.xml" ContentType="` + content + `sharedStrings+xml"/></Types>`,
	"_rels/.rels":     `<Relationships ` + links + `><Relationship Id="a" Type="` + kinds + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
	"xl/workbook.xml": `<workbook ` + sheets + ` xmlns:r="` + kinds + `"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
	"xl/_rels/workbook.xml.rels": `<Relationships ` + links + `><Relationship Id="a" Type="` + kinds + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="b" Type="` + kinds + `/styles" Target="styles.xml"/>` +
		`<Relationship Id="c" Type="` + kinds + `/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
	"xl/styles.xml": `<styleSheet ` + sheets + `><fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders>` +
		`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="4"/><xf numFmtId="0"/></cellXfs></styleSheet>`,
}

// writeWorkbook shares its texts, as Excel does.
func writeWorkbook(out io.Writer, random *rand.Rand, count int) error {
	archive := zip.NewWriter(out)
	create := func(name string) io.Writer {
		part, err := archive.Create(name)
		must(err)
		return part
	}
	for name, part := range parts {
		fmt.Fprint(create(name), part)
	}
	var shared strings.Builder
	sheet, known := create("xl/worksheets/sheet1.xml"), map[string]int{}
	fmt.Fprintf(sheet, `<worksheet %s><dimension ref="A1:T%d"/><sheetData>`, sheets, count+1)
	for line := 1; line <= count+1; line++ {
		fmt.Fprintf(sheet, `<row r="%d">`, line)
		for column, c := range rowOf(random, line) {
			if c.style != text {
				fmt.Fprintf(sheet, `<c r="%c%d" s="%d"><v>%s</v></c>`, 'A'+column, line, c.style, c.text)
				continue
			}
			if _, seen := known[c.text]; !seen {
				known[c.text] = len(known)
				fmt.Fprintf(&shared, "<si><t>%s</t></si>", c.text)
			}
			fmt.Fprintf(sheet, `<c r="%c%d" t="s"><v>%d</v></c>`, 'A'+column, line, known[c.text])
		}
		fmt.Fprint(sheet, "</row>")
	}
	fmt.Fprint(sheet, "</sheetData></worksheet>")
	fmt.Fprintf(create("xl/sharedStrings.xml"), "<sst %s>%s</sst>", sheets, &shared)
	return archive.Close()
}
