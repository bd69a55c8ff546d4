package routine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
)

const maxName = 64

// Library is the folder of the saved routines.
type Library string

// Entry is one file of a library.
type Entry struct {
	Name    string
	Path    string
	Routine *Routine // nil if the file cannot be read
	Err     error
}

// CheckName reports a name that cannot be a file's on every system.
func CheckName(name string) error {
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("-_. ", r)
	}
	if name == "" || len([]rune(name)) > maxName || strings.ContainsFunc(name, odd) || strings.Trim(name, "-. ") != name || !filepath.IsLocal(name) {
		return action.Errorf(action.BadArguments, "%q cannot name a routine: use up to %d letters, digits, - and _", name, maxName)
	}
	return nil
}

// Path is where the routine of this name is saved.
func (l Library) Path(name string) string { return filepath.Join(string(l), name+".yaml") }

// List reads every routine. Of two with one name, the second is an error.
func (l Library) List() (entries []Entry) {
	files, _ := os.ReadDir(string(l)) // there is no folder before the first routine
	for _, file := range files {
		ext := filepath.Ext(file.Name())
		if ext != ".yaml" && ext != ".yml" || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		entry := Entry{Name: strings.TrimSuffix(file.Name(), ext), Path: filepath.Join(string(l), file.Name())}
		entry.Routine, entry.Err = Load(entry.Path)
		if entry.Err == nil {
			entry.Name = entry.Routine.Name
		}
		if twin := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == entry.Name }); twin >= 0 {
			entry.Routine = nil
			entry.Err = action.Errorf(action.BadArguments, "%s and %s are both named %s; change the name in one", entries[twin].Path, entry.Path, entry.Name)
			entries[twin].Routine, entries[twin].Err = nil, entry.Err
		}
		entries = append(entries, entry)
	}
	return entries
}

// Named returns the saved routine with this name, or with this as its file's name.
func (l Library) Named(name string) (*Routine, error) {
	entries := l.List()
	at, err := l.indexOf(entries, name)
	if err != nil {
		return nil, err
	}
	return entries[at].Routine, entries[at].Err
}

// Has reports whether a name is taken, by a routine or by its file.
func (l Library) Has(name string) bool {
	_, err := l.indexOf(l.List(), name)
	return err == nil
}

func (l Library) indexOf(entries []Entry, name string) (int, error) {
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
	if at < 0 {
		at = slices.IndexFunc(entries, func(e Entry) bool { return samePath(e.Path, l.Path(name)) })
	}
	if at < 0 {
		return 0, action.Errorf(action.BadArguments, "there is no routine %q; `deskbot routine list` shows those that are saved", name)
	}
	return at, nil
}

// samePath reports two names of one file, which on Windows may differ in case.
func samePath(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}

// Find returns the routine in a file, or else the saved one of that name.
func (l Library) Find(fileOrName string) (*Routine, error) {
	if info, err := os.Stat(fileOrName); err == nil && !info.IsDir() {
		return Load(fileOrName)
	}
	return l.Named(fileOrName)
}
