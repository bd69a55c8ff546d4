// Package ledger remembers which rows a routine has entered, from whatever file, and decides for each row of a table
// whether it is surely done, surely new, or for a person to decide. It keeps cells only as salted digests.
package ledger

import (
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// State is what a ledger knows of a row.
type State string

// The states.
const (
	Begun     State = "begun" // input may have been sent: unless a later entry says more, the row is in doubt
	Finished  State = "finished"
	Skipped   State = "skipped"   // the person chose to leave it
	Untouched State = "untouched" // it failed before anything was sent

	// repeated is a row of another machine's results that the ledger already has a record of.
	repeated State = "repeated"
)

// entry is a line of a ledger. One of its parts is set.
type entry struct {
	Source  *source   `json:"source,omitempty"`
	Layout  *layout   `json:"layout,omitempty"`
	Row     *rowEntry `json:"row,omitempty"`
	Absent  *absent   `json:"absent,omitempty"`
	Results *results  `json:"results,omitempty"`
	Secret  string    `json:"secret,omitempty"` // a parameter that was typed into a password field
}

// source is a file of rows as it grows and is corrected. Another file that is saved over it is a new source.
type source struct {
	ID      int    `json:"id"`
	Path    string `json:"path,omitempty"`
	Sheet   string `json:"sheet,omitempty"`
	Results string `json:"results,omitempty"` // the path of its results file
	// Elsewhere says that Path is a results file, and that its rows were entered on another machine.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// Released is the name of the ledger in format 1 that it comes from, which is a digest of its path.
	Released string `json:"released,omitempty"`
	// Floor hides the records up to this ID from it, after a restart.
	Floor int `json:"floor,omitempty"`

	records []*record
	absent  map[int]bool // the IDs of records whose rows are known not to be in it
}

// layout is the columns that one run saw.
type layout struct {
	ID      int                    `json:"id"`
	Source  int                    `json:"source"`
	Run     string                 `json:"run,omitempty"`
	Columns []string               `json:"columns"`
	Set     map[string]fingerprint `json:"set,omitempty"` // the parameters that no column filled
	// Sample has the hashes of some of the file's rows, entered or not. It tells a file of which little was entered.
	Sample []uint64 `json:"sample,omitempty"`
	// Released says that its cells are as the first release read them.
	Released bool `json:"released,omitempty"`
}

// rowEntry says how a row stands. One with no cells keeps those of the last entry with its ID.
type rowEntry struct {
	ID     int             `json:"id"`
	State  State           `json:"mark"`
	Time   int64           `json:"time"` // in Unix seconds
	Layout int             `json:"layout,omitempty"`
	Line   int             `json:"line,omitempty"`
	Cells  []packed        `json:"cells,omitempty"`
	Values json.RawMessage `json:"values,omitempty"` // the parameters that were entered in the open
	Output json.RawMessage `json:"output,omitempty"`
}

// absent lists records whose rows a source was seen not to have, so that they are not taken for its edited rows.
type absent struct {
	Source  int   `json:"source"`
	Records []int `json:"records"`
}

// results is the content of a results file that the ledger has written or has read.
type results struct {
	Digest string `json:"digest"`
	Source int    `json:"source,omitempty"` // whose results they are, if they were written here
}

// record is what is known of one row.
type record struct {
	id, line       int
	state          State
	time           int64
	layout         *layout
	cells          cells
	values, output json.RawMessage
}

func decode(data json.RawMessage) (values map[string]string) {
	_ = json.Unmarshal(data, &values) // there may be none
	return values
}

// history is a ledger's entries, put together. IDs count from 1.
type history struct {
	salt    string
	sources []*source
	layouts []*layout
	records []*record
	results map[string]int // sources by the digests of their results
	secrets []string
}

var errDangling = errors.New("an entry refers to one that is missing")

// put replaces or appends the item with this ID.
func put[T any](items []*T, id int, item *T) ([]*T, error) {
	switch {
	case id == len(items)+1:
		return append(items, item), nil
	case id < 1 || id > len(items):
		return items, errDangling
	}
	items[id-1] = item
	return items, nil
}

func get[T any](items []*T, id int) *T {
	if id < 1 || id > len(items) {
		return nil
	}
	return items[id-1]
}

func (h *history) apply(e entry) (err error) {
	switch {
	case e.Source != nil:
		s := *e.Source
		s.records, s.absent = nil, map[int]bool{}
		if old := get(h.sources, s.ID); old != nil {
			s.records, s.absent = old.records, old.absent
		}
		h.sources, err = put(h.sources, s.ID, &s)
	case e.Layout != nil && get(h.sources, e.Layout.Source) != nil:
		h.layouts, err = put(h.layouts, e.Layout.ID, e.Layout)
	case e.Row != nil:
		return h.applyRow(e.Row)
	case e.Absent != nil && get(h.sources, e.Absent.Source) != nil:
		for _, id := range e.Absent.Records {
			h.sources[e.Absent.Source-1].absent[id] = true
		}
	case e.Results != nil:
		h.results[e.Results.Digest] = e.Results.Source
	case e.Secret != "":
		h.secrets = append(h.secrets, e.Secret)
	default:
		return errDangling
	}
	return err
}

func (h *history) applyRow(e *rowEntry) (err error) {
	r, columns := get(h.records, e.ID), get(h.layouts, e.Layout)
	if e.Cells != nil && (columns == nil || slices.ContainsFunc(e.Cells, func(p packed) bool { return len(p) != 8*len(columns.Columns) })) {
		return errDangling
	}
	if r == nil {
		r = &record{id: e.ID}
		if h.records, err = put(h.records, e.ID, r); err != nil || len(e.Cells) == 0 {
			return errDangling
		}
		from := h.sources[columns.Source-1]
		from.records = append(from.records, r)
	}
	if len(e.Cells) > 0 {
		r.layout, r.line, r.cells = columns, e.Line, nil
		for _, reading := range e.Cells {
			r.cells = append(r.cells, reading.unpack())
		}
	}
	r.state, r.time, r.values, r.output = e.State, e.Time, e.Values, e.Output
	return nil
}

// newEntry makes the entry of a row whose cells the ledger does not have yet.
func newEntry(id int, state State, when time.Time, columns *layout, line int, row cells) *rowEntry {
	e := &rowEntry{ID: id, State: state, Time: when.Unix(), Layout: columns.ID, Line: line}
	for _, reading := range row {
		e.Cells = append(e.Cells, pack(reading))
	}
	return e
}
