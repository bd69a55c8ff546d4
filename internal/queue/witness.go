package queue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"deskbot/internal/action"
)

// recentRows is how many of a desktop's last rows are compared with the server's. It is more than a desktop enters in
// the two minutes that a server may lose if it is not set to flush every write.
const recentRows = 500

// witness is a desktop's own record of the rows that it has begun in a batch. It outlasts a server that has lost
// writes, and a worker that was killed before it could report a row as done.
type witness struct {
	file  *os.File
	rows  map[int]State
	order []int
}

type testimony struct {
	Line int `json:"line"`
	State
}

func openWitness(path string) (w *witness, err error) {
	w = &witness{rows: map[int]State{}}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if w.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(w.file)
	if err != nil {
		_ = w.file.Close()
		return nil, err
	}
	for line := range bytes.Lines(data) {
		var t testimony
		if json.Unmarshal(line, &t) == nil { // what a kill cut short was never relied on
			w.remember(t)
		}
	}
	return w, nil
}

func (w *witness) remember(t testimony) {
	if t.Mark == Sending {
		w.order = append(w.order, t.Line)
	}
	w.rows[t.Line] = t.State
}

// note starts each entry on a new line, since the last may have been cut short.
func (w *witness) note(line int, s State, flush bool) error {
	t := testimony{line, s}
	w.remember(t)
	_, err := w.file.Write(append([]byte{'\n'}, action.Encode(t)...))
	if err == nil && flush {
		err = w.file.Sync()
	}
	if err != nil {
		return fmt.Errorf("the ledger cannot be written, so no further input is sent: %w", err)
	}
	return nil
}

func (w *witness) recent() []int { return w.order[max(0, len(w.order)-recentRows):] }
