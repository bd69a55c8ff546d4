package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// ErrNoRun reports a run that does not exist.
var ErrNoRun = errors.New("no such run")

// Run is a journal as it was read.
type Run struct {
	ID     string
	Dir    string
	Events []Event // the first is the start
}

// List names the runs under logs, the newest first.
func List(logs string) ([]string, error) {
	entries, err := os.ReadDir(logs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if info, err := os.Stat(filepath.Join(logs, entry.Name(), eventsFile)); err == nil && info.Size() > 0 {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

// Read opens the run with this id; "last" names the newest. A last line that a kill cut short is left out.
func Read(logs, id string) (*Run, error) {
	if id == "last" {
		if ids, _ := List(logs); len(ids) > 0 {
			id = ids[0]
		}
	}
	run := &Run{ID: id, Dir: filepath.Join(logs, id)}
	missing := fmt.Errorf("%w: %q; `deskbot runs list` shows those that are kept", ErrNoRun, id)
	if !filepath.IsLocal(id) || filepath.Base(id) != id {
		return nil, missing
	}
	data, err := os.ReadFile(filepath.Join(run.Dir, eventsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missing
	} else if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		var event Event
		err := json.Unmarshal(line, &event)
		if event.Format > Format {
			return nil, fmt.Errorf("run %s has journal format %d; a newer deskbot is needed to read it", id, event.Format)
		} else if err != nil {
			return nil, fmt.Errorf("run %s, line %d is damaged: %w", id, len(run.Events)+1, err)
		}
		event.migrate()
		run.Events = append(run.Events, event)
	}
	if len(run.Events) == 0 || run.Events[0].Start == nil {
		return nil, fmt.Errorf("run %s has no start event", id)
	}
	return run, nil
}

// Live reports whether a process is still writing the run in this folder.
func Live(dir string) bool {
	lock := flock.New(filepath.Join(dir, liveFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Start says what the run is.
func (r *Run) Start() Start { return *r.Events[0].Start }

// End returns how the run ended, or nil if it is live or was killed.
func (r *Run) End() *End { return r.Events[len(r.Events)-1].End }

// Attempt is an action with what came of it. Result is nil if the run was cut short in between.
type Attempt struct {
	*Action
	Result *Result
}

// Attempts pairs each action with its result, in the order in which they began.
func (r *Run) Attempts() []Attempt {
	var attempts []Attempt
	bySeq := map[int]int{}
	for _, event := range r.Events {
		if event.Action != nil {
			bySeq[event.Seq] = len(attempts)
			attempts = append(attempts, Attempt{Action: event.Action})
		} else if event.Result != nil {
			if at, ok := bySeq[event.Result.Of]; ok {
				attempts[at].Result = event.Result
			}
		}
	}
	return attempts
}

// Path returns where a picture's file is.
func (r *Run) Path(p *Picture) string { return filepath.Join(r.Dir, filepath.Base(p.File)) }

// Load reads a picture, with its place on the desktop as its bounds.
func (r *Run) Load(p *Picture) (*image.RGBA, error) {
	file, err := os.Open(r.Path(p))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.File, err)
	}
	placed := image.NewRGBA(decoded.Bounds().Add(p.Box.Rect().Min))
	draw.Draw(placed, placed.Rect, decoded, image.Point{}, draw.Src)
	return placed, nil
}
