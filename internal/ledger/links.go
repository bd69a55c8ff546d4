package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/disk"
)

const extension = ".jsonl"

// links is a folder of small files, each of which holds the name of a ledger. They lead to it from a routine's name,
// from its steps, and from the results files that it has written.
type links struct {
	folder   string
	readOnly bool
}

func (l links) path(key string) string { return filepath.Join(l.folder, Digest([]byte(key))) }

// get returns "" where there is no link.
func (l links) get(key string) (string, error) {
	data, err := os.ReadFile(l.path(key))
	name, whole := strings.CutSuffix(string(data), "\n")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err == nil && (!whole || !strings.HasSuffix(name, extension) || filepath.Base(name) != name):
		return "", damaged(l.path(key))
	}
	return name, err
}

func (l links) set(key, name string) error {
	if old, _ := l.get(key); l.readOnly || old == name {
		return nil
	}
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	return disk.WriteFile(l.path(key), []byte(name+"\n"), 0o600)
}

// ledgerOf names the file of a routine's ledger.
func (l links) ledgerOf(r Routine, restart bool) (string, error) {
	own := fmt.Sprintf("%s.%.8s%s", r.FileName, Digest([]byte(r.Name)), extension)
	if _, err := os.Stat(filepath.Join(filepath.Dir(l.folder), own)); err == nil {
		return own, nil
	}
	for _, key := range []string{"name " + r.Name, "steps " + r.Steps} {
		if name, err := l.get(key); name != "" || err != nil && !restart {
			return name, err
		}
	}
	return own, nil
}

func (l links) remember(r Routine, name string) error {
	return errors.Join(l.set("name "+r.Name, name), l.set("steps "+r.Steps, name))
}
