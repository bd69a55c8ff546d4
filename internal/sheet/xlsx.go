package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"deskbot/internal/numfmt"
)

// maxUnpacked bounds a part of a workbook, which can be a thousand times its file.
const maxUnpacked = 256 << 20

// plain is the format of a cell that has none.
var plain = numfmt.Parse("")

// styles are the formats of a workbook's cell styles.
type styles []*numfmt.Format

func newStyles(ids []int, codes map[int]string) styles {
	all, byID := make(styles, len(ids)), map[int]*numfmt.Format{}
	for i, id := range ids {
		if byID[id] == nil {
			byID[id] = numfmt.Numbered(id, codes[id])
		}
		all[i] = byID[id]
	}
	return all
}

func (s styles) at(style int) *numfmt.Format {
	if style < 0 || style >= len(s) {
		return plain
	}
	return s[style]
}

// xlsx is an Office Open XML workbook. It is read here because excelize's stream of rows gives neither a cell's
// format nor its formula, and its other ways of reading hold many times the file in memory.
type xlsx struct {
	parts    map[string]*zip.File // by their names in lower case
	workbook workbookPart
	strings  []string
	styles   styles
}

type workbookPart struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		OnLoad bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
	View struct {
		Active int `xml:"activeTab,attr"`
	} `xml:"bookViews>workbookView"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

type stylesPart struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Cells []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func openXLSX(data []byte) (*Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, unreadable(err)
	}
	x := &xlsx{parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		x.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	book, err := x.load()
	if err != nil {
		return nil, unreadable(err)
	}
	return book, nil
}

func (x *xlsx) load() (*Book, error) {
	top, err := x.links("")
	if err != nil {
		return nil, err
	}
	links, err := x.links(top["officeDocument"])
	if err = errors.Join(err, x.decode(top["officeDocument"], &x.workbook)); err != nil {
		return nil, err
	}
	if name := links["sharedStrings"]; x.parts[name] != nil {
		if err := x.stream(name, x.readStrings); err != nil {
			return nil, err
		}
	}
	if err := x.loadStyles(links["styles"]); err != nil {
		return nil, err
	}
	book := &Book{Active: x.workbook.View.Active}
	for _, s := range x.workbook.Sheets {
		book.Tabs = append(book.Tabs, Tab{s.Name, s.State != "" && s.State != "visible"})
	}
	book.read = func(tab int, into *builder) error {
		into.from1904 = x.workbook.Properties.From1904
		err := x.stream(links[x.workbook.Sheets[tab].ID], func(s *scanner) error { return x.readCells(s, into) })
		if err != nil {
			return unreadable(err)
		}
		return nil
	}
	return book, nil
}

func (x *xlsx) loadStyles(name string) error {
	if x.parts[name] == nil {
		return nil
	}
	var part stylesPart
	err := x.decode(name, &part)
	ids, codes := []int{}, map[int]string{}
	for _, cell := range part.Cells {
		ids = append(ids, cell.Format)
	}
	for _, format := range part.Formats {
		codes[format.ID] = format.Code
	}
	x.styles = newStyles(ids, codes)
	return err
}

// links returns the parts that a part refers to, by their IDs and by their kinds.
func (x *xlsx) links(part string) (map[string]string, error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := x.decode(folder+"_rels/"+name+".rels", &list)
	links := map[string]string{}
	for _, link := range list.Links {
		target, absolute := strings.CutPrefix(strings.ToLower(link.Target), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		links[link.ID], links[path.Base(link.Type)] = target, target
	}
	return links, err
}

func (x *xlsx) open(name string) (io.ReadCloser, error) {
	file := x.parts[name]
	switch {
	case file == nil:
		return nil, fmt.Errorf("it has no part %q", name)
	case file.UncompressedSize64 > maxUnpacked:
		return nil, fmt.Errorf("%s is over the limit of %d MB; split it", name, maxUnpacked>>20)
	}
	return file.Open()
}

func (x *xlsx) decode(name string, into any) error {
	part, err := x.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	return xml.NewDecoder(part).Decode(into)
}

func (x *xlsx) stream(name string, read func(*scanner) error) error {
	part, err := x.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	s := newScanner(part)
	return errors.Join(read(s), s.err)
}
