package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/rows"
)

// releasedRecord is a line of a ledger in format 1, of which there was one for each routine, path and sheet.
type releasedRecord struct {
	Format int               `json:"format"`
	ID     int               `json:"id"`
	State  State             `json:"mark"`
	Run    string            `json:"run"`
	Line   int               `json:"line"`
	Cells  map[string]string `json:"cells"`
	Values map[string]string `json:"values"`
	Output json.RawMessage   `json:"output"`
}

// releasedName is the part of a format 1 ledger's name that follows the routine's.
func releasedName(routine, path, sheet string) string {
	if runtime.GOOS == "windows" {
		path = strings.ToLower(path)
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(action.Encode([]string{routine, path, strings.ToLower(sheet)})))
}

// migrate takes in the routine's ledgers of format 1, and removes them, since they hold every cell in clear.
func (f *file) migrate(h *history, r Routine) error {
	folder := filepath.Dir(f.path)
	named := regexp.MustCompile(`^` + regexp.QuoteMeta(r.FileName) + `-([0-9a-f]{24})\.jsonl$`)
	files, _ := os.ReadDir(folder) // a dry run may find no folder
	var entries []entry
	var taken []string
	for _, file := range files {
		name := named.FindStringSubmatch(file.Name())
		if name == nil {
			continue
		}
		path := filepath.Join(folder, file.Name())
		records, digest, err := readReleased(path)
		if errors.As(err, &damageError{}) && f.opts.Restart {
			err = f.putAside(path)
		}
		if err != nil {
			return err
		}
		taken = append(taken, path, path+".lock")
		if _, known := h.results[digest]; !known && records != nil { // a kill may have kept it from being removed
			entries = append(entries, h.convert(name[1], digest, records)...)
		}
	}
	if entries != nil {
		if err := f.replace(entries); err != nil {
			return err
		}
	}
	for _, path := range taken {
		if !f.opts.ReadOnly {
			_ = os.Remove(path) // the next run tries again
		}
	}
	return nil
}

// readReleased returns the last record of each row. A line that a kill cut short was never relied on.
func readReleased(path string) (records []releasedRecord, digest string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, "", damaged(path)
	}
	latest := map[int]releasedRecord{}
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		var r releasedRecord
		if json.Unmarshal(line, &r) != nil || r.Format != 1 {
			return nil, "", damaged(path)
		}
		latest[r.ID] = r
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		if latest[id].State != Untouched {
			records = append(records, latest[id])
		}
	}
	return records, Digest(append(data, filepath.Base(path)...)), nil
}

// convert adds a format 1 ledger to the history, and returns its entries. Its values are dropped, since it does not say
// which of them are passwords.
func (h *history) convert(name, digest string, records []releasedRecord) (entries []entry) {
	add := func(e entry) {
		_ = h.apply(e) // each refers only to those before it
		entries = append(entries, e)
	}
	from := &source{ID: len(h.sources) + 1, Released: name}
	add(entry{Source: from})
	layouts := map[string]*layout{}
	for _, r := range records {
		columns := layouts[r.Run]
		if columns == nil {
			set := maps.Clone(r.Values)
			maps.DeleteFunc(set, func(param, value string) bool { return r.Cells[rows.Fold(param)] == value })
			columns = &layout{
				ID: len(h.layouts) + 1, Source: from.ID, Run: r.Run, Columns: slices.Sorted(maps.Keys(r.Cells)),
				Set: h.fingerprintValues(set), Released: true,
			}
			layouts[r.Run] = columns
			add(entry{Layout: columns})
		}
		var texts []string
		for _, column := range columns.Columns {
			texts = append(texts, r.Cells[column])
		}
		when, _ := time.Parse("20060102-150405", r.Run[:min(len(r.Run), len("20060102-150405"))])
		e := newEntry(len(h.records)+1, r.State, when, columns, r.Line, cells{h.fingerprints(texts)})
		e.Output = r.Output
		add(entry{Row: e})
	}
	add(entry{Results: &results{Digest: digest}})
	return entries
}
