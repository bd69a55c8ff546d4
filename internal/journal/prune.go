package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Measuring thousands of runs would slow every job's start, so with more than manyRuns a pruning is not repeated for
// pruneInterval.
const (
	manyRuns      = 200
	pruneInterval = 10 * time.Minute
)

// Prune removes the runs that ended more than maxDays ago, and the oldest of those that do not fit in maxMB. Zero is no
// limit. Runs in progress and the newest finished run always stay, as does whatever under logs is not a run. An older
// run that exceeds maxMB by itself, such as a long batch, first loses only its earlier pictures.
func Prune(logs string, maxMB, maxDays int) error {
	began, stamp := time.Now(), logs+".pruned"
	if info, err := os.Stat(stamp); err == nil && began.Sub(info.ModTime()).Abs() < pruneInterval {
		return nil
	}
	ids, err := List(logs)
	errs := []error{err}
	var total int64
	limit := int64(maxMB) << 20
	newest := slices.IndexFunc(ids, func(id string) bool { return !Live(filepath.Join(logs, id)) })
	for i, id := range ids {
		dir := filepath.Join(logs, id)
		removable := func() bool { return i > newest && !Live(dir) }
		size, written := measure(dir)
		if limit > 0 && size > limit && removable() {
			errs = append(errs, trimPictures(dir, limit/2))
			size, _ = measure(dir)
		}
		total += size
		tooOld := maxDays > 0 && written.AddDate(0, 0, maxDays).Before(began)
		tooMuch := limit > 0 && total > limit
		if (tooOld || tooMuch) && removable() {
			errs = append(errs, os.RemoveAll(dir))
		}
	}
	if len(ids) > manyRuns {
		errs = append(errs, os.WriteFile(stamp, nil, 0o600))
	}
	return errors.Join(errs...)
}

// trimPictures keeps as many of a run's last pictures as fit in room.
func trimPictures(dir string, room int64) error {
	entries, err := os.ReadDir(dir)
	// A picture's name begins with its event's number, which has five digits or more.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Index(a.Name(), "-") - strings.Index(b.Name(), "-") })
	for _, entry := range slices.Backward(entries) {
		info, statErr := entry.Info()
		if statErr != nil || filepath.Ext(entry.Name()) != ".png" {
			continue
		}
		room -= info.Size()
		if room < 0 {
			err = cmp.Or(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// measure returns a run's size, and when its last event was written. What cannot be read counts as nothing.
func measure(dir string) (size int64, written time.Time) {
	written = time.Now()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
			if path == filepath.Join(dir, eventsFile) {
				written = info.ModTime()
			}
		}
		return nil
	})
	return size, written
}
