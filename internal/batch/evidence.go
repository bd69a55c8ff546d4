package batch

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/ledger"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
)

// readEarlierResults tells the ledger what the results files say: the one that this run replaces, and those beside the
// rows, of which the table may be a copy. It returns the digest of the first.
func (b *batch) readEarlierResults(history *ledger.Ledger) (own string, err error) {
	paths := []string{b.Results}
	if b.table.Results {
		paths = append(paths, b.Path)
	}
	files, _ := os.ReadDir(filepath.Dir(b.Path)) // a folder that cannot be listed has none
	for _, file := range files {
		if strings.HasSuffix(file.Name(), resultsSuffix) || strings.HasSuffix(file.Name(), ".results.xlsx") {
			paths = append(paths, filepath.Join(filepath.Dir(b.Path), file.Name()))
		}
	}
	for _, path := range paths {
		digest, err := b.readResults(history, path)
		if err != nil && !b.Restart && (path == b.Results || filepath.Base(path) == filepath.Base(b.defaultResults())) {
			return "", action.Errorf(action.BadArguments, "the results file %s cannot be read (%v), so it is not known which rows another "+
				"machine has entered; check that, and move the file away", path, err)
		}
		if path == b.Results {
			own = digest
		}
	}
	return own, nil
}

func (b *batch) wantedOfResults() rows.Wanted {
	wanted := rows.Wanted{Results: true, Headers: b.Columns}
	if b.Key != "" {
		wanted.Optional = []string{b.Key}
	}
	for _, f := range b.fills {
		wanted.Optional = append(wanted.Optional, f.Name)
	}
	return wanted
}

func (b *batch) readResults(history *ledger.Ledger, path string) (digest string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", nil // there is none, and writing it will tell why
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	digest = ledger.Digest(data)
	start := bytes.TrimLeft(data, sheet.ByteOrderMark+`"`)
	if history.HasRead(digest) || path != b.Path && !sheet.IsWorkbook(path) && !bytes.HasPrefix(start, []byte(rows.LineColumn)) {
		return digest, nil
	}
	wanted := b.wantedOfResults()
	if path == b.Path {
		wanted.Encoding, wanted.Sheet = b.Encoding, b.Sheet
	}
	t, err := rows.Parse(data, wanted)
	if rows.LacksHeader(err) || err == nil && !t.Results {
		return digest, nil // it is another routine's
	}
	if err != nil {
		return digest, err
	}
	history.Learn(b.describe(t, path), digest, info.ModTime(), func(i int) bool {
		s := status(t.Status(t.Rows[i]))
		return s == done || s == skipped || s.undecided()
	})
	return digest, nil
}
