package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	mainSpace  = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	linksSpace = `xmlns="http://schemas.openxmlformats.org/package/2006/relationships"`
	linkTypes  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partTypes  = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// fixedParts are all of a workbook but its one sheet. The second style is that of a text.
var fixedParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partTypes + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partTypes + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partTypes + `worksheet+xml"/></Types>`},
	{"_rels/.rels", `<Relationships ` + linksSpace + `>` +
		`<Relationship Id="rId1" Type="` + linkTypes + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook ` + mainSpace + ` xmlns:r="` + linkTypes + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", `<Relationships ` + linksSpace + `>` +
		`<Relationship Id="rId1" Type="` + linkTypes + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + linkTypes + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", `<styleSheet ` + mainSpace + `><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>` +
		`<cellXfs count="2"><xf numFmtId="0" xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
}

// encodeWorkbook writes a sheet of texts. Linking excelize's writer would add 3 MB to the executable.
func encodeWorkbook(table [][]string) ([]byte, error) {
	var cells strings.Builder
	for i, row := range table {
		fmt.Fprintf(&cells, `<row r="%d">`, i+1)
		for _, cell := range row {
			cells.WriteString(`<c s="1" t="inlineStr"><is><t xml:space="preserve">`)
			_ = xml.EscapeText(&cells, []byte(escaped().ReplaceAllString(cell, "_x005F$0"))) // a builder takes everything
			cells.WriteString(`</t></is></c>`)
		}
		cells.WriteString(`</row>`)
	}
	worksheet := [2]string{"xl/worksheets/sheet1.xml", `<worksheet ` + mainSpace + `><sheetData>` + cells.String() + `</sheetData></worksheet>`}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	var errs []error
	for _, part := range append([][2]string{worksheet}, fixedParts...) {
		file, err := archive.Create(part[0])
		if err == nil {
			_, err = io.WriteString(file, xml.Header+part[1])
		}
		errs = append(errs, err)
	}
	errs = append(errs, archive.Close())
	return out.Bytes(), errors.Join(errs...)
}
