package batch

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/routine"
)

const ledgerFormat = 1

// Ledger remembers what one routine has done with the rows of one table.
type Ledger interface {
	// Claim takes the rows for this run alone, and sets Earlier on each that has a record. A row is known by its cells
	// in these columns. It returns the records that belong to no row.
	Claim(rows []*Row, columns []string) (unmatched []Record, err error)
	// Write returns once the record would survive a power cut. One without an ID gets a new one.
	Write(*Record) error
	Close() error
}

// State is what a ledger knows of a row.
type State string

// The states.
const (
	Begun     State = "begun" // input may have been sent: unless a later record says more, the row is in doubt
	Finished  State = "finished"
	Skipped   State = "skipped"   // the person chose to leave it
	Untouched State = "untouched" // it failed before anything was sent
)

// Record is an entry of a ledger. The last one with an ID says how that row stands.
type Record struct {
	Format int            `json:"format"`
	ID     int            `json:"id"`
	State  State          `json:"mark"`
	Run    string         `json:"run"`
	Line   int            `json:"line"`
	Cells  routine.Values `json:"cells"`  // by folded header
	Values routine.Values `json:"values"` // the parameters
	Output routine.Values `json:"output,omitempty"`
}

// fileLedger is a local file of records, one a line. It is only ever appended to.
type fileLedger struct {
	path     string
	restart  bool // put the file aside, and begin a new one
	readOnly bool // for a dry run

	records []Record // in order of ID
	lastID  int
	lock    *flock.Flock
	file    *os.File
}

func (l *fileLedger) Claim(rows []*Row, columns []string) (unmatched []Record, err error) {
	if !l.readOnly {
		err = l.open()
	} else if !l.restart {
		_, err = l.read()
	}
	if err != nil {
		return nil, err
	}
	return matchRecords(rows, l.records, columns)
}

func ledgerPath(home, name, input, sheet string) (string, error) {
	input, err := filepath.Abs(input)
	if err == nil {
		input, err = disk.Resolve(input)
	}
	if runtime.GOOS == "windows" {
		input = strings.ToLower(input)
	}
	sum := sha256.Sum256(action.Encode([]string{name, input, strings.ToLower(sheet)}))
	return filepath.Join(home, "ledgers", fmt.Sprintf("%s-%.12x.jsonl", routine.Portable(name), sum)), err
}

// read loads the ledger, and returns the length of its whole lines. A line that a kill cut short was never relied on.
func (l *fileLedger) read() (whole int, err error) {
	data, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	whole = bytes.LastIndexByte(data, '\n') + 1
	latest := map[int]Record{}
	for line := range bytes.Lines(data[:whole]) {
		var r Record
		if err := json.Unmarshal(line, &r); err != nil || r.Format != ledgerFormat {
			return 0, fmt.Errorf("the ledger %s is damaged or from a newer deskbot, so it is not known which rows are done; "+
				"take those out of the file, and pass --restart", l.path)
		}
		latest[r.ID], l.lastID = r, max(l.lastID, r.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		if latest[id].State != Untouched {
			l.records = append(l.records, latest[id])
		}
	}
	return whole, nil
}

// open takes the ledger for this process alone.
func (l *fileLedger) open() error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	l.lock = flock.New(l.path + ".lock")
	if locked, err := l.lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return action.Errorf(action.Busy, "another deskbot is working through these rows")
	}
	if l.restart {
		if err := os.Rename(l.path, l.path+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	whole, err := l.read()
	if err != nil {
		return err
	}
	if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(l.path)); err == nil {
		_ = folder.Sync() // so that a new file's name outlasts a power cut, where the system needs and allows that
		_ = folder.Close()
	}
	if err := l.file.Truncate(int64(whole)); err != nil {
		return err
	}
	_, err = l.file.Seek(int64(whole), 0)
	return err
}

func (l *fileLedger) Write(r *Record) error {
	if l.readOnly {
		return nil
	}
	r.Format = ledgerFormat
	if r.ID == 0 {
		l.lastID++
		r.ID = l.lastID
	}
	_, err := l.file.Write(append(action.Encode(r), '\n'))
	if err = errors.Join(err, l.file.Sync()); err != nil {
		return fmt.Errorf("the ledger cannot be written, so no further input is sent: %w", err)
	}
	return nil
}

func (l *fileLedger) Close() error {
	_ = l.file.Close() // each line was flushed, and there may be no file
	if l.lock == nil {
		return nil
	}
	return l.lock.Close()
}
