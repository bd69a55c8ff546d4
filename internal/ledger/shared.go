package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Shared is the store of a ledger that many machines add to. Each run reads the entries of all earlier ones, and hands
// in its own as a whole, which the caller must store only if no other run has come between.
type Shared struct {
	Salt    string
	Earlier [][]byte
	// Current says how the row stands now that a run noted on a line. Workers change that without adding entries.
	Current func(run string, line int) State

	// Added is this run's entries, as far as they have been flushed.
	Added []byte
}

func (s *Shared) append(entries []entry) error {
	s.Added = append(s.Added, encode(entries)...)
	return nil
}

// Close implements store.
func (*Shared) Close() error { return nil }

// OpenShared reads a routine's shared ledger.
func OpenShared(s *Shared, r Routine, run string) (*Ledger, error) {
	l := &Ledger{store: s, links: links{readOnly: true}, routine: r.Name, run: run, ids: map[int]int{}}
	l.history = history{salt: s.Salt, results: map[string]int{}}
	for _, entries := range s.Earlier {
		for line := range bytes.Lines(entries) {
			var e entry
			if json.Unmarshal(line, &e) != nil || l.apply(e) != nil {
				return nil, errors.New("the shared ledger is damaged, so it is not known which rows are done; put back a copy of the server's store")
			}
		}
	}
	for _, r := range l.records {
		r.state = s.Current(r.layout.Run, r.line)
	}
	return l, nil
}
