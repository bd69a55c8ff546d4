package ledger

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"deskbot/internal/action"
	"deskbot/internal/disk"
)

const format = 2

// header is a ledger's first line. It is written again after each entry, so that a file which has lost its end or has
// been changed is noticed. Entries beyond Size are those that a kill kept it from counting.
type header struct {
	Format int    `json:"format"`
	Salt   string `json:"salt"`
	Size   int64  `json:"size"` // of the entries
	CRC    uint32 `json:"crc"`
}

// line always has the same length.
func (h header) line() []byte {
	return fmt.Appendf(nil, `{"format":%d,"salt":%q,"size":%15d,"crc":%10d}`+"\n", h.Format, h.Salt, h.Size, h.CRC)
}

func (h *header) count(data []byte) {
	h.Size, h.CRC = h.Size+int64(len(data)), crc32.Update(h.CRC, crc32.IEEETable, data)
}

// file is a ledger on this machine: a header, and then an entry a line.
type file struct {
	path string
	opts Options

	header header
	lock   *flock.Flock
	file   *os.File
	clean  bool // the file ends with its last whole entry
}

// damageError is a ledger that does not tell which rows are done.
type damageError struct{ error }

func (e damageError) Unwrap() error { return e.error }

func damaged(path string) error {
	return damageError{fmt.Errorf("the ledger %s is damaged, so it is not known which rows are done; put back a copy of it, "+
		"or take those rows out of the file and pass --restart", path)}
}

// open reads the ledger into h, with what the first release left of this routine.
func (f *file) open(h *history, r Routine) error {
	if err := f.takeLock(); err != nil {
		return err
	}
	err := f.read(h)
	if errors.As(err, &damageError{}) && f.opts.Restart {
		err = fs.ErrNotExist
		if aside := f.putAside(f.path); aside != nil {
			return aside
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		f.header = header{Format: format, Salt: rand.Text()[:16]}
		*h = history{salt: f.header.Salt, results: map[string]int{}}
		err = f.replace(nil)
	}
	if err == nil {
		err = f.migrate(h, r)
	}
	if err != nil || f.opts.ReadOnly {
		return err
	}
	f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0)
	return err
}

func (f *file) takeLock() error {
	if f.opts.ReadOnly {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	f.lock = flock.New(f.path + ".lock")
	locked, err := f.lock.TryLock()
	if err == nil && !locked {
		return action.Errorf(action.Busy, "another deskbot is working through rows with this routine; wait until it ends")
	}
	return err
}

func (f *file) putAside(path string) error {
	if f.opts.ReadOnly {
		return nil
	}
	return os.Rename(path, path+".old")
}

func (f *file) read(h *history) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, 1<<16)
	var stated header
	first, _ := lines.ReadBytes('\n')
	if json.Unmarshal(first, &stated) == nil && stated.Format > format {
		return fmt.Errorf("the ledger %s is from a newer deskbot; use that one", f.path)
	}
	if stated.Format != format || !bytes.Equal(first, stated.line()) {
		return damaged(f.path)
	}
	f.header = header{Format: format, Salt: stated.Salt}
	*h = history{salt: stated.Salt, results: map[string]int{}}
	for sound := false; ; {
		sound = sound || f.header == stated
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var e entry
		if err != nil || json.Unmarshal(line, &e) != nil || h.apply(e) != nil {
			if !sound {
				return damaged(f.path)
			}
			return nil // what a kill cut short was never relied on
		}
		f.header.count(line)
	}
}

func encode(entries []entry) (data []byte) {
	for _, e := range entries {
		data = append(append(data, action.Encode(e)...), '\n')
	}
	return data
}

// replace adds entries all at once or not at all, by writing the file anew.
func (f *file) replace(entries []entry) error {
	if f.opts.ReadOnly {
		return nil
	}
	var kept []byte
	if f.header.Size > 0 {
		old, err := os.ReadFile(f.path)
		if err != nil {
			return err
		}
		kept = old[len(f.header.line()):][:f.header.Size]
	}
	data := encode(entries)
	f.header.count(data)
	if err := disk.WriteFile(f.path, bytes.Join([][]byte{f.header.line(), kept, data}, nil), 0o600); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
		_ = folder.Sync() // so that the file's name outlasts a power cut, where the system needs and allows that
		_ = folder.Close()
	}
	return nil
}

func (f *file) append(entries []entry) error {
	data, end := encode(entries), int64(len(f.header.line()))+f.header.Size
	var err error
	if !f.clean {
		err = f.file.Truncate(end)
	}
	if err == nil {
		_, err = f.file.WriteAt(data, end)
	}
	if err == nil {
		err = f.file.Sync()
	}
	f.clean = err == nil
	if err != nil {
		return fmt.Errorf("the ledger cannot be written, so no further input is sent: %w", err)
	}
	f.header.count(data)
	_, _ = f.file.WriteAt(f.header.line(), 0) // it may lag behind, and is flushed with the next entry
	return nil
}

func (f *file) Close() error {
	_ = f.file.Close() // each entry was flushed, and there may be no file
	if f.lock == nil {
		return nil
	}
	return f.lock.Close()
}
