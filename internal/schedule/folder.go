package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"deskbot/internal/config"
	"deskbot/internal/disk"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
)

const (
	// quiet is how long a file must stay the same, and open for writing nowhere, to count as fully written.
	quiet = 3 * time.Second
	// rescan is how often a folder is read without an event, which shares on other machines may not send.
	rescan = 10 * time.Second

	doneFolder    = "done"
	failedFolder  = "failed"
	resultsSuffix = ".results.csv"
)

var extensions = []string{".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".et"}

// isRows tells a file of rows from lock files, results, and files that are still under a temporary name.
func isRows(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(extensions, filepath.Ext(name)) && !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, ".") &&
		!strings.HasSuffix(name, resultsSuffix)
}

// version tells a file from what it was before.
type version struct{ size, modified int64 }

func versionOf(path string) (v version, whole bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return v, false
	}
	return version{info.Size(), info.ModTime().UnixNano()}, info.Size() > 0 && !disk.OpenForWriting(path)
}

// arrival is a file that has been seen in a folder.
type arrival struct {
	version
	since   time.Time // it has been whole and the same
	settled bool
	stuck   bool // it has been run, and could not be moved
}

// folder is a watched folder.
type folder struct {
	path   string
	files  map[string]*arrival
	dirty  bool
	read   time.Time
	broken bool // it could not be read the last time
}

// list returns the folder's files of rows. Those that are not whole have the zero version.
func list(path string) (map[string]version, error) {
	all, err := os.ReadDir(path)
	found := map[string]version{}
	for _, file := range all {
		if name := file.Name(); isRows(name) && !file.IsDir() {
			found[name] = version{}
			if v, whole := versionOf(filepath.Join(path, name)); whole {
				found[name] = v
			}
		}
	}
	return found, err
}

func (f *folder) update(found map[string]version) {
	f.read, f.dirty = time.Now(), false
	maps.DeleteFunc(f.files, func(name string, a *arrival) bool { return found[name] != a.version })
	for name, v := range found {
		if v != (version{}) && f.files[name] == nil {
			f.files[name] = &arrival{version: v, since: f.read}
		}
		if a := f.files[name]; a != nil {
			a.settled = f.read.Sub(a.since) >= quiet
		}
		f.dirty = f.dirty || f.files[name] == nil || !f.files[name].settled
	}
}

// ready returns the file that has waited longest, if any is fully written.
func (f *folder) ready() (name string, since time.Time) {
	for _, other := range slices.Sorted(maps.Keys(f.files)) {
		if a := f.files[other]; a.settled && !a.stuck && (name == "" || a.since.Before(since)) {
			name, since = other, a.since
		}
	}
	return name, since
}

// followFolders reads a folder after an event, while a file in it is being written, and otherwise from time to time.
func (k *Keeper) followFolders(ctx context.Context) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	watch := func(string) error { return nil }
	if !k.noEvents {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			defer watcher.Close()
			events, failures, watch = watcher.Events, watcher.Errors, watcher.Add
		}
	}
	k.readFolders(watch)
	for ticks := time.Tick(tick / 2); ; {
		select {
		case <-ctx.Done():
			return
		case <-failures: // events were lost, which the next reading makes up for
		case event := <-events:
			k.mu.Lock()
			if f := k.folders[filepath.Dir(event.Name)]; f != nil {
				f.dirty = true
			}
			k.mu.Unlock()
		case <-ticks:
			k.readFolders(watch)
		}
	}
}

func (k *Keeper) readFolders(watch func(path string) error) {
	for _, entry := range k.Schedules() {
		if entry.Watch == "" {
			continue
		}
		k.mu.Lock()
		f := cmp.Or(k.folders[entry.Watch], &folder{path: entry.Watch, files: map[string]*arrival{}})
		k.folders[entry.Watch] = f
		due := f.dirty || time.Since(f.read) >= rescan
		k.mu.Unlock()
		if !due {
			continue
		}
		err := os.MkdirAll(f.path, 0o755)
		_ = watch(f.path) // without events it is still read
		found, readErr := list(f.path)
		err = cmp.Or(err, readErr)
		k.mu.Lock()
		f.update(found)
		k.mu.Unlock()
		if err != nil && !f.broken {
			k.report(entry, Report{Status: string(journal.Failed), Summary: fmt.Sprintf("the watched folder cannot be read: %v", err)})
		}
		f.broken = err != nil
	}
}

var errChanged = errors.New("the file has changed while it waited")

// runFile works through a file, and files it with its results. One that has changed meanwhile stays for another run,
// as does one whose run deskbot's own end has cut short. The ledger keeps its rows from being entered twice.
func (k *Keeper) runFile(ctx context.Context, entry config.Schedule, name string) {
	k.mu.Lock()
	f := k.folders[entry.Watch]
	a := f.files[name]
	k.mu.Unlock()
	if a == nil {
		return
	}
	job := entry
	job.Rows = filepath.Join(entry.Watch, name)
	check := func() error {
		if now, whole := versionOf(job.Rows); !whole || now != a.version {
			return errChanged
		}
		return nil
	}
	end, begun, _ := k.run(ctx, entry, job, check)
	report := Report{Status: string(end.Status), Summary: end.Summary, Run: end.Run, File: job.Rows}
	stays := check() != nil || ctx.Err() != nil && end.Status != journal.Done
	var err error
	if !stays {
		err = fileAway(&report, k.now())
	}
	k.mu.Lock()
	a.stuck, f.dirty = true, true
	if err == nil {
		delete(f.files, name)
	}
	k.mu.Unlock()
	if err != nil {
		report.Status = string(journal.Failed)
		report.Summary += fmt.Sprintf("\nThe file could not be moved out of the watched folder (%v); move it yourself.", err)
	}
	if begun || !stays {
		k.report(entry, report)
	}
}

// fileAway moves a file and its results into a new folder below done or failed. It keeps its name, by which the ledger
// knows it when rows in doubt are decided there.
func fileAway(report *Report, now time.Time) error {
	from, outcome := filepath.Dir(report.File), failedFolder
	if report.Status == string(journal.Done) {
		outcome = doneFolder
	}
	if err := os.MkdirAll(filepath.Join(from, outcome), 0o755); err != nil {
		return err
	}
	to := filepath.Join(from, outcome, now.Format("20060102-150405"))
	err := os.Mkdir(to, 0o755)
	for n, base := 2, to; errors.Is(err, os.ErrExist); n++ {
		to = fmt.Sprintf("%s-%d", base, n)
		err = os.Mkdir(to, 0o755)
	}
	name := filepath.Base(report.File)
	if err == nil {
		err = os.Rename(report.File, filepath.Join(to, name))
	}
	if err != nil {
		_ = os.Remove(to) // it is empty
		return err
	}
	report.File = filepath.Join(to, name)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	results := stem + resultsSuffix
	report.Summary = strings.ReplaceAll(report.Summary, filepath.Join(from, results), filepath.Join(to, results))
	if err := os.Rename(filepath.Join(from, results), filepath.Join(to, results)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if outcome == failedFolder {
		return os.WriteFile(filepath.Join(to, stem+".log"), []byte(lang.User().Translate(report.Summary)+"\n"), 0o644) //nolint:gosec // for whoever brought the file
	}
	return nil
}
