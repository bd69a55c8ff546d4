// Package sheet reads the cells of the files that users keep tables in, as a spreadsheet program shows them.
package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/charset"
)

// Book is a file of one sheet or more.
type Book struct {
	Tabs   []Tab
	Active int // the tab that was open when it was saved
	// Text says how a text file was decoded.
	Encoding, Sample string

	read func(tab int, into *builder) error
	opts Options
}

// Tab names a sheet. That of a text file has no name.
type Tab struct {
	Name   string
	Hidden bool
}

// Sheet is the rows of a tab that are not empty, in order.
type Sheet struct {
	Name      string
	Rows      []Row
	Filtered  bool // it has a filter, which may be what hides rows
	Delimited bool // it is text with separators, in which a row can have too many or too few values
}

// Row is a row's cells as they are shown.
type Row struct {
	Line   int // of the file, or the sheet's row number
	Cells  []string
	Hidden bool
	Wide   bool // its first cell is merged across columns, like a title's

	details []detail
}

// detail is what there is to know about a cell besides what it shows.
type detail struct {
	stored string
	column uint16
	flaw   Flaw
}

// Flaw is a reason why a cell does not show its value.
type Flaw uint8

// The flaws.
const (
	Sound        Flaw = iota
	Rounded           // to two decimal places or more
	Coarse            // to fewer
	TooLong           // a number of over 15 digits, of which the spreadsheet has dropped the rest
	Uncalculated      // a formula whose result was not saved
	Picture
)

// Cell returns what a cell shows.
func (r Row) Cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

// Stored returns a cell's value whatever its format: a text, a plain number, or a date in ISO 8601.
func (r Row) Stored(column int) string { return cmp.Or(r.detail(column).stored, r.Cell(column)) }

// Flaw returns what is wrong with a cell.
func (r Row) Flaw(column int) Flaw { return r.detail(column).flaw }

func (r Row) detail(column int) detail {
	for _, d := range r.details {
		if int(d.column) == column {
			return d
		}
	}
	return detail{}
}

// Options say how a file is read.
type Options struct {
	Encoding string // of a text file; by default Unicode, or else the machine's code page
	MaxRows  int    // 0 is no limit but that on cells
	// Rate scores the first rows of a text file as a separator splits them. The best separator is used, and of equally
	// good ones that which gives the most columns.
	Rate func(top []Row) (score, header int)
}

// IsWorkbook reports whether path is named like a workbook.
func IsWorkbook(path string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm", ".xltx", ".xls", ".et"}, strings.ToLower(filepath.Ext(path)))
}

var (
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|!--|html|head|meta|body|style|table|div)`)
	})
	declared = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<(?:meta|\?xml)[^>]*(?:charset|encoding)=["']?([\w-]+)`)
	})
)

// Open reads a file by what it holds, since programs name any table .xls.
func Open(data []byte, opts Options) (book *Book, err error) {
	if _, err := charset.Named(opts.Encoding); err != nil {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		book, err = openXLSX(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")), bytes.HasPrefix(data, []byte("\x09\x08")):
		book, err = openXLS(data, cmp.Or(opts.Encoding, charset.CodePage()))
	default:
		book, err = openText(data, opts)
	}
	if err != nil {
		return nil, err
	}
	if len(book.Tabs) == 0 {
		return nil, errors.New("it is empty")
	}
	book.opts = opts
	return book, nil
}

func openText(data []byte, opts Options) (*Book, error) {
	codePage := charset.CodePage()
	if label := declared().FindSubmatch(data[:min(len(data), 2048)]); label != nil {
		codePage = string(label[1])
	}
	decoded, err := charset.Decode(data, opts.Encoding, codePage)
	if err != nil {
		return nil, err
	}
	text := decoded.Text
	book := &Book{Tabs: []Tab{{}}}
	switch start := text[:min(len(text), 2048)]; {
	case strings.HasPrefix(start, "MIME-Version:"):
		return nil, errors.New("it is a web archive; open it in a spreadsheet program, and save it as .xlsx")
	case !markup().MatchString(start):
		book.read = func(_ int, into *builder) error { return readDelimited(text, opts, into) }
	case strings.Contains(start, "urn:schemas-microsoft-com:office:spreadsheet") && strings.Contains(start, "Workbook"):
		if book, err = openXMLSheet(text); err != nil {
			return nil, err
		}
	default:
		book.read = func(_ int, into *builder) error { return readHTML(text, into) }
	}
	book.Encoding, book.Sample = decoded.Label, decoded.Sample
	return book, nil
}

// Find returns the tab with this name, or with no name the first that is not hidden.
func (b *Book) Find(name string) (int, error) {
	at := slices.IndexFunc(b.Tabs, func(t Tab) bool { return strings.EqualFold(t.Name, name) || name == "" && !t.Hidden })
	if at < 0 && b.Tabs[0].Name != "" {
		return 0, fmt.Errorf("it has no sheet %q, but %q", name, b.Others(-1))
	}
	return max(at, 0), nil
}

// Others names the tabs but one.
func (b *Book) Others(tab int) (names []string) {
	for i, t := range b.Tabs {
		if i != tab {
			names = append(names, t.Name)
		}
	}
	return names
}

// Read reads a tab. A cell that is merged down several rows shows in each.
func (b *Book) Read(tab int) (*Sheet, error) {
	into := &builder{Sheet: Sheet{Name: b.Tabs[tab].Name}, maxRows: b.opts.MaxRows}
	if err := cmp.Or(b.read(tab, into), into.err); err != nil {
		return nil, err
	}
	return into.finish(), nil
}

func unreadable(err error) error {
	return fmt.Errorf("it cannot be read as a workbook (%w); open it in a spreadsheet program, and save it as .xlsx", err)
}
