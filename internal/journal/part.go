package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// keptShare is the part of MaxMB up to which a run keeps every part of its work.
const keptShare = 20

// part is the events since the last call of BeginPart.
type part struct {
	offset   int64    // of its first event
	notices  [][]byte // their lines
	pictures []*saving
}

// saving is a picture on its way into its file.
type saving struct {
	path string
	done chan struct{}
}

// BeginPart starts a part of a long run, such as a row of a batch. If the last part was uneventful and the run has
// outgrown its share of MaxMB, that part's actions and pictures are removed. It reports whether they were.
func (w *Writer) BeginPart(uneventful bool) (removed bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.part
	w.full = w.full || w.MaxMB > 0 && w.size+w.pictureBytes.Load() > int64(w.MaxMB)<<20/keptShare
	if last != nil && uneventful && w.full {
		removed, err = true, w.remove(last)
	}
	w.part = &part{offset: w.size}
	return removed, err
}

func (w *Writer) remove(p *part) error {
	for _, picture := range p.pictures {
		w.pictures.Go(func() error {
			<-picture.done
			_ = os.Remove(picture.path) // one that is open goes with the run
			return nil
		})
	}
	if err := w.file.Truncate(p.offset); err != nil {
		return unwritable(err)
	}
	_, err := w.file.Seek(p.offset, io.SeekStart)
	w.size = p.offset
	return errors.Join(err, w.writeLine(bytes.Join(p.notices, nil)))
}

func (w *Writer) writeLine(line []byte) error {
	n, err := w.file.Write(line)
	w.size += int64(n)
	if err != nil {
		return unwritable(err)
	}
	return nil
}
