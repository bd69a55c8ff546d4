package batch

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/lang"
	"deskbot/internal/ledger"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

const (
	resultsSuffix = ".results.csv"
	// withheld stands for a secret parameter's value.
	withheld = "{{withheld}}"
	// roomPerVariable is the bytes that are kept free in a row's line for each value that it will read.
	roomPerVariable = 32
	// sampledLines is after how many lines the file's size is estimated, so that it is not copied as it grows.
	sampledLines = 1000
	// A file of more than smallFile rows is written whole during at most one part in rewriteShare of a run.
	smallFile    = 2000
	rewriteShare = 20
)

func (b *batch) defaultResults() string {
	return strings.TrimSuffix(b.Path, filepath.Ext(b.Path)) + resultsSuffix
}

func (b *batch) checkResultsPath() error {
	b.Results = cmp.Or(b.Results, b.defaultResults())
	return checkResultsName(b.Results, b.Path, b.routine.Path)
}

func checkResultsName(path string, inputs ...string) error {
	if sheet.IsWorkbook(path) && !strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return fmt.Errorf("the results are written as CSV or as .xlsx, so %s is the wrong name for them", path)
	}
	results, _ := os.Stat(path)
	for _, own := range inputs {
		if info, err := os.Stat(own); err == nil && results != nil && os.SameFile(info, results) {
			return fmt.Errorf("the results would overwrite %s", own)
		}
	}
	return nil
}

// resultsFile has a line for each row. It is written whole before the first row and after the last. In between, a row's
// line is overwritten in place, so that the file is true after a kill and a row costs the same however many there are.
type resultsFile struct {
	*batch
	held    *flock.Flock
	file    *os.File // open between the two writes
	offsets []int64  // of the rows' lines, and of the end

	nextWhole time.Time // before which a large file is not written whole again

	columns  []int
	redacted map[[2]int]string // the cells that hold a configured secret, by row and column
	masked   map[int]bool      // the columns of secret parameters
}

// lock keeps other machines that share the folder from the same rows.
func (f *resultsFile) lock() error {
	if f.dryRun {
		return nil
	}
	lock := flock.New(f.Results+".lock", flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return action.Errorf(action.Busy, "another deskbot is working through these rows")
	}
	if locked { // otherwise the folder cannot be written, which is reported later, or has no locks
		f.held = lock
	}
	return nil
}

func (f *resultsFile) close() {
	_ = f.file.Close() // there may be none
	if f.held != nil {
		_ = f.held.Close()
		_ = os.Remove(f.held.Path())
	}
}

// prepare chooses the columns, and redacts the cells before any row's own secrets are known to the vault.
func (f *resultsFile) prepare() {
	const gap = 8 // a longer run of columns with no header leads to a stray cell
	header := f.table.Header
	for at := range header {
		own := f.table.Results && (header[at] == "" || slices.Contains(f.routine.Variables(), header[at]) && !f.table.Uses(at))
		if !own && cmp.Or(header[at:min(at+gap, len(header))]...) != "" {
			f.columns = append(f.columns, at)
		}
	}
	f.redacted = map[[2]int]string{}
	for i, r := range f.table.Rows {
		for _, at := range f.columns {
			if text := f.redact(r.Cell(at)); text != r.Cell(at) {
				f.redacted[[2]int{i, at}] = text
			}
		}
	}
}

func (f *resultsFile) secretColumns() map[int]bool {
	masked := map[int]bool{}
	for _, fill := range f.fills {
		if f.session.Secret(fill.Name) {
			masked[fill.column] = true
		}
	}
	return masked
}

// write replaces the file, and returns its digest. With room, each row that is due gets the spaces that it will need.
func (f *resultsFile) write(room bool) (digest string, err error) {
	if f.dryRun || f.Results == "" { // a worker of a shared batch keeps none
		return "", nil
	}
	if f.redacted == nil {
		f.prepare()
	}
	_ = f.file.Close() // Windows replaces no open file
	f.file, f.masked, f.offsets = nil, f.secretColumns(), make([]int64, 0, len(f.rows)+1)
	header := []string{rows.LineColumn, rows.StatusColumn}
	for _, at := range f.columns {
		header = append(header, f.table.Header[at])
	}
	variables := f.routine.Variables()
	header = slices.Concat(header, variables, []string{rows.DetailColumn})
	encode := f.encodeLines
	if sheet.IsWorkbook(f.Results) {
		encode = f.encodeWorkbook
	}
	data, err := encode(header, room)
	if err == nil {
		err = disk.WriteFile(f.Results, data, 0o600)
	}
	if err != nil {
		return "", action.Errorf(action.BadArguments, "the results file %s cannot be written (%v); close it, or name another with --results", f.Results, err)
	}
	if room && !sheet.IsWorkbook(f.Results) {
		f.file, _ = os.OpenFile(f.Results, os.O_WRONLY, 0) // a spreadsheet may have taken it; the last write reports that
	}
	return ledger.Digest(data), nil
}

func (f *resultsFile) encodeWorkbook(header []string, _ bool) ([]byte, error) {
	table, variables := [][]string{header}, f.routine.Variables()
	for i := range f.rows {
		table = append(table, f.line(i, variables))
	}
	return encodeSheet(f.Results, table)
}

func encodeSheet(path string, table [][]string) ([]byte, error) {
	for _, cells := range table[1:] {
		for at, cell := range cells {
			if sheet.Undefuse(cell) != cell { // a text cell is no formula, but its reader takes one apostrophe away
				cells[at] = sheet.Defuse(cell)
			}
		}
	}
	return sheet.Encode(path, table)
}

func (f *resultsFile) encodeLines(header []string, room bool) ([]byte, error) {
	out, variables := newLines(), f.routine.Variables()
	out.WriteString(sheet.ByteOrderMark)
	out.add(header, 0)
	for i, r := range f.rows {
		spaces := 0
		if room && (r.status == pending || r.status == failed || f.InDoubt == Redo && r.status.undecided()) {
			spaces = len(inDoubt) - len(done) + roomPerVariable*len(variables)
		}
		f.offsets = append(f.offsets, int64(out.Len()))
		out.add(f.line(i, variables), spaces)
		if i == sampledLines {
			out.Grow(out.Len() / sampledLines * len(f.rows) * 11 / 10)
		}
	}
	f.offsets = append(f.offsets, int64(out.Len()))
	return out.Bytes(), nil
}

// cells returns a row's own cells, without secrets.
func (f *resultsFile) cells(i int) []string {
	r, cells := f.table.Rows[i], make([]string, 0, len(f.columns))
	for _, at := range f.columns {
		if f.masked[at] && r.Cell(at) != "" {
			cells = append(cells, withheld)
		} else {
			cells = append(cells, cmp.Or(f.redacted[[2]int{i, at}], r.Cell(at)))
		}
	}
	return cells
}

func (f *resultsFile) line(i int, variables []string) []string {
	cells := append(make([]string, 0, len(f.columns)+len(variables)+3), strconv.Itoa(f.table.Rows[i].Line), string(f.rows[i].status))
	cells = append(cells, f.cells(i)...)
	if variables != nil {
		output := f.output(i)
		for _, name := range variables {
			cells = append(cells, output[name])
		}
	}
	return append(cells, f.detail(i).In(cmp.Or(f.Lang, lang.User())))
}

// rewrite writes the file whole in the course of a run. A large one waits until that takes only a small share of the time.
func (f *resultsFile) rewrite() {
	began := time.Now()
	if len(f.rows) > smallFile && began.Before(f.nextWhole) {
		return
	}
	_, _ = f.write(true) // the last write reports a failure
	f.nextWhole = began.Add(rewriteShare * time.Since(began))
}

// update brings a record's lines up to date.
func (f *resultsFile) update(s span) {
	if sheet.IsWorkbook(f.Results) {
		f.rewrite()
	}
	for i := range s.rows {
		f.updateLine(i)
	}
}

// updateLine overwrites a row's line. What does not fit waits for the last write.
func (f *resultsFile) updateLine(i int) {
	if f.file == nil {
		return
	}
	if len(f.secretColumns()) > len(f.masked) {
		_, _ = f.write(true) // the last write reports a failure
		return
	}
	room, cells := int(f.offsets[i+1]-f.offsets[i]), f.line(i, f.routine.Variables())
	out := newLines()
	for last := len(cells) - 1; last >= 2+len(f.columns); last-- {
		cells[last] = ""
		out.Reset()
		out.add(slices.Clone(cells), 0)
		if spaces := room - out.Len(); spaces >= 0 {
			out.Reset()
			out.add(cells, spaces)
			_, _ = f.file.WriteAt(out.Bytes(), f.offsets[i]) // the same
			return
		}
	}
}

// lines is CSV in which a spreadsheet finds no formula.
type lines struct {
	bytes.Buffer
	csv *csv.Writer
}

func newLines() *lines {
	l := &lines{}
	l.csv = csv.NewWriter(&l.Buffer)
	return l
}

// add writes a line, whose last cell gives way to spaces if there are any.
func (l *lines) add(cells []string, spaces int) {
	for i, cell := range cells {
		cells[i] = sheet.Defuse(cell)
	}
	if spaces > 0 {
		cells[len(cells)-1] = ""
	}
	_ = l.csv.Write(cells) // a buffer takes everything
	l.csv.Flush()
	l.Truncate(l.Len() - 1)
	l.WriteString(strings.Repeat(" ", spaces) + "\n")
}
