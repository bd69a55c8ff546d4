package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/action"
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
	own := ownName(r)
	if l.has(own) {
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

// Rename leads a routine's new name to its ledger, also if its steps have changed since it last ran.
func Rename(home string, from, to Routine) error {
	l := links{folder: filepath.Join(home, "ledgers", "links")}
	name, err := l.ledgerOf(from, false)
	if err != nil {
		return err
	}
	if own := ownName(to); own != name && l.has(own) {
		return action.Errorf(action.BadArguments, "an earlier routine %s has entered rows, and its ledger is kept; choose another name", to.Name)
	}
	return l.set("name "+to.Name, name)
}

func ownName(r Routine) string {
	return fmt.Sprintf("%s.%.8s%s", r.FileName, Digest([]byte(r.Name)), extension)
}

// has reports whether there is a ledger of this name.
func (l links) has(name string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(l.folder), name))
	return err == nil
}
