package batch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/engine"
)

// releasedName is what the first release called the ledger of the routine add.
func releasedName(path, sheet string) string {
	if runtime.GOOS == "windows" {
		path = strings.ToLower(path)
	}
	return fmt.Sprintf("add-%.12x.jsonl", sha256.Sum256(action.Encode([]string{"add", path, sheet})))
}

func (r *rig) copyFile(from, to string) {
	r.t.Helper()
	data, err := os.ReadFile(from)
	r.must(errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, 0o600)))
}

func TestALedgerOfTheFirstReleaseIsResumed(t *testing.T) {
	const released, name = "../app/testdata/released/", "add-e41800fa2377848ceb1dfe88.jsonl"
	if got := releasedName("/tmp/example/work/in.csv", ""); got != name {
		t.Errorf("the ledger would be looked for as %s", got)
	}
	r := newRig(t, "")
	r.copyFile(released+"in.csv", r.path)
	old := filepath.Join(r.home, "ledgers", releasedName(realPath(r.path), ""))
	r.copyFile(released+"ledgers/"+name, old)
	r.runIn(engine.Options{DryRun: true}, Options{})
	r.wantTold("1 of 5 rows are new", "2, on 2027-01-0", "in_doubt: 1, on lines 5")
	if files, _ := os.ReadDir(filepath.Dir(old)); len(files) != 1 {
		t.Errorf("a dry run left %v", files)
	}
	r.want(Options{}, "done done skipped in_doubt pending", "")
	r.want(Options{InDoubt: Redo}, "done done skipped done done", "Dee Eve")
	r.wantNowhere("Germany")
}

func TestRowsThatTheFirstReleaseMisreadAreNotEnteredAgain(t *testing.T) {
	const released, name = "testdata/released/", "add-f5a3feb4c3d564eb4c2627f0.jsonl"
	for _, c := range []struct {
		file                    string
		withLedger, withResults bool
		want                    string
	}{
		{"march.xlsx", true, true, "done done done"},
		{"march.xlsx", true, false, "done done done"},
		{"copy.xlsx", true, false, "duplicate duplicate duplicate"},
		{"march.xlsx", false, true, "duplicate duplicate duplicate"},
	} {
		r := newRig(t, "")
		r.define("params: [name, day, amount]", "{{name}}")
		r.switchTo("march.xlsx")
		if c.withLedger {
			r.copyFile(released+name, filepath.Join(r.home, "ledgers", releasedName(filepath.Join(realPath(filepath.Dir(r.path)), "march.xlsx"), "三月")))
		}
		if c.withResults {
			r.copyFile(released+"march.results.csv", filepath.Join(filepath.Dir(r.path), "march.results.csv"))
		}
		r.switchTo(c.file)
		r.copyFile(released+"march.xlsx", r.path)
		r.want(Options{}, c.want, "")
		r.want(Options{}, c.want, "")
		r.wantNowhere("hunter")
	}
}
