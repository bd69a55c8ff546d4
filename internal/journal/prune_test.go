package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// pastRun writes a run that is still live, with a picture of some kilobytes and its last event some days ago.
func pastRun(t *testing.T, logs string, kilobytes, days int) *Writer {
	t.Helper()
	time.Sleep(2 * time.Millisecond) // ids are in order only to the millisecond
	w, err := Create(logs, func(s string) string { return s })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	if _, err := w.Write(Event{Start: &Start{Run: w.ID}}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(w.Dir, "picture.png"), make([]byte, kilobytes<<10), 0o600); err != nil {
		t.Fatal(err)
	}
	then := time.Now().AddDate(0, 0, -days)
	if err := os.Chtimes(filepath.Join(w.Dir, eventsFile), then, then); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestPrune(t *testing.T) {
	type run struct {
		kilobytes, days int
		live, kept      bool
	}
	for name, c := range map[string]struct {
		maxMB, maxDays int
		runs           []run // the oldest first
	}{
		"by age":    {0, 30, []run{{1, 31, false, false}, {1, 29, false, true}, {1, 0, false, true}}},
		"by size":   {1, 0, []run{{1, 0, false, false}, {400, 0, false, false}, {400, 0, false, true}, {400, 0, false, true}}},
		"live":      {1, 30, []run{{2000, 90, true, true}, {1, 90, false, false}, {1, 0, false, true}}},
		"newest":    {1, 30, []run{{2000, 90, false, true}}},
		"resumed":   {1, 30, []run{{1, 0, false, false}, {2000, 90, false, true}, {1, 0, true, true}}},
		"no limits": {0, 0, []run{{2000, 900, false, true}, {1, 0, false, true}}},
	} {
		t.Run(name, func(t *testing.T) {
			logs := filepath.Join(t.TempDir(), "logs")
			var want []string
			for _, r := range c.runs {
				w := pastRun(t, logs, r.kilobytes, r.days)
				if !r.live {
					_ = w.Close()
				}
				if r.kept {
					want = slices.Insert(want, 0, w.ID)
				}
			}
			foreign := filepath.Join(logs, "0-notes")
			if err := os.Mkdir(foreign, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := Prune(logs, c.maxMB, c.maxDays); err != nil {
				t.Fatal(err)
			}
			if got, _ := List(logs); !slices.Equal(got, want) {
				t.Errorf("kept %q, want %q", got, want)
			}
			if _, err := os.Stat(foreign); err != nil {
				t.Errorf("a folder that is no run was removed: %v", err)
			}
		})
	}
}

func TestARunLargerThanTheLimitKeepsItsEventsAndLastPictures(t *testing.T) {
	logs := filepath.Join(t.TempDir(), "logs")
	large := pastRun(t, logs, 0, 0)
	var pictures []string
	for seq := 99_990; seq < 100_002; seq++ {
		path := filepath.Join(large.Dir, fmt.Sprintf("%05d-action.png", seq))
		if err := os.WriteFile(path, make([]byte, 150<<10), 0o600); err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, path)
	}
	_ = large.Close()
	_ = pastRun(t, logs, 1, 0).Close()
	for range 2 {
		if err := Prune(logs, 1, 0); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Read(logs, large.ID); err != nil {
		t.Fatal(err)
	}
	for i, path := range pictures {
		_, err := os.Stat(path)
		if want := i >= len(pictures)-3; (err == nil) != want {
			t.Errorf("%s: %v, want kept = %v", filepath.Base(path), err, want)
		}
	}
}

func TestALiveRunKeepsOnlyThePicturesThatFit(t *testing.T) {
	w := pastRun(t, filepath.Join(t.TempDir(), "logs"), 0, 0)
	w.MaxMB = 1
	early, late := filepath.Join(w.Dir, "00002-action.png"), filepath.Join(w.Dir, "00003-result.png")
	for _, path := range []string{early, late} {
		if err := os.WriteFile(path, make([]byte, 600<<10), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for range trimEvery {
		if _, err := w.Write(Event{Notice: "row done"}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	if kept, _ := filepath.Glob(filepath.Join(w.Dir, "0*.png")); !slices.Equal(kept, []string{late}) {
		t.Errorf("kept %q", kept)
	}
}
