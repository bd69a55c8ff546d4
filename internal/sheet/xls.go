package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/richardlehane/mscfb"

	"deskbot/internal/charset"
)

// xls is a workbook of Excel 95 to 2003 or of WPS, or the bare worksheet that old programs write. The Go libraries for
// it drop formulas' results, merged cells and hidden rows, or have a licence that deskbot cannot take.
type xls struct {
	stream   []byte
	unicode  bool
	label    string // of the code page, for older files
	from1904 bool
	offsets  []int // of the sheets
	strings  []string
	styles   styles
	err      error
}

var (
	errPassword = errors.New("it has a password; save it with none")
	errCutShort = errors.New("it is cut short")
)

func openXLS(data []byte, codePage string) (*Book, error) {
	x := &xls{stream: data, label: codePage}
	if data[0] == 0xD0 {
		var err error
		if x.stream, err = workbookStream(data); err != nil {
			return nil, err
		}
	}
	book := &Book{read: x.read}
	formats, codes := []int{}, map[int]string{}
	for r := range records(x.stream) {
		switch r.kind {
		case recBOF:
			x.unicode = r.uint(2) == 0x0600
			if r.uint(2) == 0x10 {
				book.Tabs, x.offsets = []Tab{{}}, []int{0}
			}
		case recFilePass:
			return nil, errPassword
		case recCodePage:
			x.label = cmp.Or(charset.OfCodePage(r.uint(2)), x.label)
		case recDate1904:
			x.from1904 = r.uint(2) != 0
		case recWindow1:
			r.skip(10)
			book.Active = r.uint(2)
		case recBoundSheet:
			x.offsets = append(x.offsets, r.uint(4))
			state, kind := r.uint(1), r.uint(1)
			book.Tabs = append(book.Tabs, Tab{x.text(r, r.uint(1)), state&3 != 0 || kind != 0})
		case recFormat:
			id, size := r.uint(2), 1
			if x.unicode {
				size = 2
			}
			codes[id] = x.text(r, r.uint(size))
		case recXF:
			r.skip(2)
			formats = append(formats, r.uint(2))
		case recSST:
			r.skip(4)
			for count := r.uint(4); count > 0 && !r.short; count-- {
				x.strings = append(x.strings, r.unicode(r.uint(2)))
			}
			if r.short {
				x.strings = x.strings[:max(len(x.strings)-1, 0)] // a cell that needs the rest reports it
			}
		case recEOF:
			x.styles = newStyles(formats, codes)
			return book, x.err
		}
	}
	return nil, unreadable(errCutShort)
}

func workbookStream(data []byte) ([]byte, error) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, unreadable(err)
	}
	for _, name := range []string{"EncryptedPackage", "Workbook", "Book"} {
		for _, entry := range container.File {
			switch {
			case !strings.EqualFold(entry.Name, name) || len(entry.Path) > 0:
			case name == "EncryptedPackage":
				return nil, errPassword
			default:
				stream, err := io.ReadAll(io.LimitReader(entry, int64(len(data))))
				if err != nil {
					return nil, unreadable(err)
				}
				return stream, nil
			}
		}
	}
	return nil, unreadable(errors.New("it has no sheets"))
}

func (x *xls) text(r *record, length int) string {
	if x.unicode {
		return r.unicode(length)
	}
	codePage, _ := charset.Named(x.label) // Open has seen the error
	text := r.legacy(length, codePage)
	if strings.Contains(text, "\uFFFD") {
		x.err = errors.New("it does not say which encoding its text is in; give one, such as gbk, big5 or windows-1252")
	}
	return text
}

func (x *xls) read(tab int, into *builder) error {
	into.from1904 = x.from1904
	depth := 0
	var awaited struct{ line, column int } // the formula whose text comes in a later record
	for r := range records(x.stream[min(x.offsets[tab], len(x.stream)):]) {
		switch {
		case r.kind == recBOF:
			depth++
		case r.kind == recEOF && depth <= 1:
			return x.err
		case r.kind == recEOF:
			depth--
		case depth != 1: // a chart
		case r.kind == recFilterMode || r.kind == recFilterInfo:
			into.Filtered = true
		case r.kind == recRow:
			line := r.uint(2) + 1
			r.skip(10)
			if r.uint(2)&0x20 != 0 {
				into.hidden = append(into.hidden, line)
			}
		case r.kind == recMergeCells:
			for count := r.uint(2); count > 0; count-- {
				into.merges = append(into.merges, merge{r.uint(2) + 1, r.uint(2) + 1, r.uint(2), r.uint(2)})
			}
		case r.kind == recString:
			into.text(awaited.line, awaited.column, x.text(r, r.uint(2)))
		case isCell[r.kind]:
			awaited.line, awaited.column = r.uint(2)+1, r.uint(2)
			x.readCell(r, into, awaited.line, awaited.column)
			if r.short {
				return unreadable(errCutShort)
			}
		}
	}
	return unreadable(errCutShort)
}

var (
	isCell = map[int]bool{
		recFormula: true, recMulRk: true, recRString: true, recLabelSst: true, recNumber: true, recLabel: true, recBoolErr: true, recRK: true,
	}
	errorNames = map[int]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}
)

func (x *xls) readCell(r *record, into *builder, line, column int) {
	format := x.styles.at(r.uint(2))
	truthOrError := func(value int, isError bool) {
		if isError {
			into.text(line, column, cmp.Or(errorNames[value], "#N/A"))
		} else {
			into.truth(line, column, value != 0)
		}
	}
	switch r.kind {
	case recLabelSst:
		if at := r.uint(4); at < len(x.strings) {
			into.text(line, column, format.Text(x.strings[at]))
		} else {
			r.short = true
		}
	case recLabel, recRString:
		into.text(line, column, format.Text(x.text(r, r.uint(2))))
	case recNumber:
		into.number(line, column, math.Float64frombits(r.bits()), format)
	case recRK, recMulRk:
		into.number(line, column, r.rk(), format)
		for len(r.data) >= 6 {
			column++
			format = x.styles.at(r.uint(2))
			into.number(line, column, r.rk(), format)
		}
	case recBoolErr:
		truthOrError(r.uint(1), r.uint(1) != 0)
	case recFormula:
		bits := r.bits()
		kind := byte(bits)
		if bits>>48 != 0xFFFF {
			into.number(line, column, math.Float64frombits(bits), format)
		} else if kind == 1 || kind == 2 {
			truthOrError(int(byte(bits>>16)), kind == 2)
		}
	}
}
