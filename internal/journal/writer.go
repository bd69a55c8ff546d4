package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"deskbot/internal/action"
	"deskbot/internal/diag"
)

const (
	eventsFile = "events.jsonl"
	liveFile   = "live" // locked for as long as the run's process writes to it

	// picturesInFlight bounds the memory of pictures that wait to be encoded, off the action's path.
	picturesInFlight = 4
	// trimEvery is the number of events after which the pictures are held to MaxMB.
	trimEvery = 1000
)

// Writer appends to one run's journal. It is safe for concurrent use.
type Writer struct {
	ID    string
	Dir   string
	MaxMB int // of pictures, beyond which the earliest are removed; 0 is no limit

	redact   func(string) string
	live     *flock.Flock
	pictures errgroup.Group

	pictureBytes atomic.Int64

	mu   sync.Mutex
	file *os.File
	seq  int
	size int64 // of the file
	part *part // nil unless the run has parts
	full bool  // uneventful parts are no longer kept
}

// Create makes the folder of a new run under logs. Every string passes through redact before it is stored.
func Create(logs string, redact func(string) string) (*Writer, error) {
	id := strings.Replace(time.Now().UTC().Format("20060102-150405.000"), ".", "-", 1) + strings.ToLower(rand.Text()[:3])
	w := &Writer{ID: id, Dir: filepath.Join(logs, id), redact: redact}
	w.pictures.SetLimit(picturesInFlight)
	w.live = flock.New(filepath.Join(w.Dir, liveFile))
	err := os.MkdirAll(w.Dir, 0o700)
	if err == nil {
		err = w.live.Lock()
	}
	if err == nil {
		w.file, err = os.OpenFile(filepath.Join(w.Dir, eventsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err != nil {
		return nil, errors.Join(unwritable(err), w.live.Close())
	}
	return w, nil
}

func unwritable(err error) error {
	return fmt.Errorf("the journal cannot be written, so nothing is performed: %w; free some space, or set DESKBOT_HOME "+
		"to a folder that you may write to", err)
}

// Write appends an event, and returns it as it was stored: numbered, and without secrets.
func (w *Writer) Write(event Event) (Event, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seq++
	kind, picture := event.classify()
	event.Seq, event.Time, event.Type = w.seq, time.Now().Truncate(time.Millisecond), kind
	if w.seq == 1 {
		event.Format = Format
	}
	if picture != nil {
		picture.File = fmt.Sprintf("%05d-%s.png", w.seq, kind)
	}
	line := append(action.MapStrings(action.Encode(event), w.redact), '\n')
	if err := w.writeLine(line); err != nil {
		return event, err
	}
	if w.part != nil && kind == TypeNotice {
		w.part.notices = append(w.part.notices, line)
	}
	if picture != nil {
		w.save(picture)
	}
	if w.MaxMB > 0 && w.seq%trimEvery == 0 {
		w.pictures.Go(func() error { _ = trimPictures(w.Dir, int64(w.MaxMB)<<20); return nil }) // one that is open stays until the next time
	}
	event.log(w.ID)
	var stored Event
	return stored, json.Unmarshal(line, &stored)
}

// save encodes a picture off the action's path.
func (w *Writer) save(picture *Picture) {
	s, img := &saving{filepath.Join(w.Dir, picture.File), make(chan struct{})}, picture.image
	if w.part != nil {
		w.part.pictures = append(w.part.pictures, s)
	}
	w.pictures.Go(diag.Guarded(func() error {
		defer close(s.done)
		err := savePNG(s.path, img)
		if info, _ := os.Stat(s.path); info != nil {
			w.pictureBytes.Add(info.Size())
		}
		return err
	}))
}

// Flush waits until the pictures of the events so far are in their files.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pictures.Wait()
}

// Close finishes the pictures, and marks the run as no longer live.
func (w *Writer) Close() error {
	return errors.Join(w.Flush(), w.file.Close(), w.live.Close())
}

// savePNG writes under another name first, so that a picture is either whole or absent.
func savePNG(path string, img image.Image) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "draft-")
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := errors.Join(encoder.Encode(draft, img), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
