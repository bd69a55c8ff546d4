package batch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

const three = "Ann,1 Bob,2 Cid,3"

// afterThree returns a rig that has entered three rows.
func afterThree(t *testing.T) *rig {
	r := newRig(t, three)
	r.want(Options{}, "done done done", "Ann Bob Cid")
	return r
}

// writeBook makes the rows a workbook with one sheet, which change may add to.
func (r *rig) writeBook(tab string, table [][]any, change func(*excelize.File)) {
	r.path = strings.TrimSuffix(r.path, filepath.Ext(r.path)) + ".xlsx"
	book := excelize.NewFile()
	r.must(book.SetSheetName("Sheet1", tab))
	for i, cells := range table {
		at, _ := excelize.CoordinatesToCellName(1, i+1)
		r.must(book.SetSheetRow(tab, at, &cells))
	}
	if change != nil {
		change(book)
	}
	r.must(book.SaveAs(r.path))
}

func formatted(cells, code string) func(*excelize.File) {
	return func(book *excelize.File) {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		_ = book.SetColStyle(book.GetSheetName(0), cells, style)
	}
}

var threeCells = [][]any{{"name", "country"}, {"Ann", 1}, {"Bob", 2}, {"Cid", 3}}

// wantNowhere checks that a text is in no file of the state folder.
func (r *rig) wantNowhere(text string) {
	r.t.Helper()
	r.must(filepath.WalkDir(r.home, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			r.t.Errorf("%q is in %s", text, path)
		}
		return err
	}))
}

func TestACopyIsForThePersonToDecide(t *testing.T) {
	for _, key := range []string{"", "name"} {
		r := afterThree(t)
		r.switchTo("in (1).csv")
		r.write(three + " Dee,4")
		if outcome := r.runIn(engine.Options{DryRun: true}, Options{Key: key}); outcome.Status != journal.Failed {
			t.Errorf("the dry run is %s", outcome.Status)
		}
		r.wantTold("1 of 4 rows are new", "earlier: 3, on 20", "in.csv", "duplicate: 3, on lines 2-4")
		r.want(Options{Key: key}, "duplicate duplicate duplicate done", "Dee")
		r.want(Options{Key: key, InDoubt: Redo, Lines: []int{3}}, "duplicate done duplicate done", "Bob")
		r.want(Options{Key: key, InDoubt: Skip}, "skipped done skipped done", "")
		r.write(three + " Dee,4 Eve,5")
		r.want(Options{Key: key}, "skipped done skipped done done", "Eve")
	}
}

func TestWhatChangesNoRowEntersNone(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*rig)
		want   string
	}{
		"the folder is renamed": {func(r *rig) {
			moved := filepath.Dir(r.path) + "2"
			r.must(os.Rename(filepath.Dir(r.path), moved))
			r.path = filepath.Join(moved, "in.csv")
		}, "done"},
		"the routine is renamed": {func(r *rig) { r.define("name: other\nparams: [name, country]", "{{name}}") }, "done"},
		"the routine is changed": {func(r *rig) { r.define("params: [name, country]", "{{name}}!") }, "done"},
		"the results are given":  {func(r *rig) { r.switchTo("in.results.csv") }, "done"},
		"a note is added":        {func(r *rig) { r.writeWhole("No,name,country,note 1,Cid,3,ok 2,Bob,2, 3,Ann,1,") }, "done"},
		"it is saved as xlsx":    {func(r *rig) { r.writeBook("S", threeCells, formatted("B", "0.00")) }, "duplicate"},
		"a second machine":       {func(r *rig) { r.home = r.t.TempDir() }, "duplicate"},
		"the ledger is lost":     {func(r *rig) { r.must(os.RemoveAll(filepath.Join(r.home, "ledgers"))) }, "duplicate"},
	} {
		t.Run(name, func(t *testing.T) {
			r := afterThree(t)
			c.change(r)
			for range 2 {
				r.want(Options{}, strings.TrimSpace(strings.Repeat(c.want+" ", 3)), "")
			}
		})
	}
}

func TestAnotherRoutineEntersTheSameRows(t *testing.T) {
	r := afterThree(t)
	r.define("name: greet\nparams: [name, country]", "{{name}}!")
	r.want(Options{}, "done done done", "Ann! Bob! Cid!")
}

func TestARenamedTabIsTheSameSheetAndASecondTabIsNot(t *testing.T) {
	r := newRig(t, "")
	r.writeBook("Sheet1", threeCells, nil)
	r.want(Options{}, "done done done", "Ann Bob Cid")
	r.writeBook("May", threeCells, formatted("B", `#,##0.00" kg"`))
	r.want(Options{}, "done done done", "")
	r.writeBook("June", threeCells, func(book *excelize.File) { _, _ = book.NewSheet("May") })
	r.want(Options{}, "duplicate duplicate duplicate", "")
}

func TestRespelledCellsAreTheSame(t *testing.T) {
	for then, now := range map[string]string{
		"007": "7", "1.50": "1.5", "1234.5": `"1,234.50"`, "2025-01-05": "1/5/2025", "2025-01-25": "25/01/25", "2025-01-05T09:30:15": "2025/1/5T9:30",
		"0.125": "12.5%", "-5": "(¥5.00)", "true": "TRUE", "+8613800138000": "8613800138000", "2025年1月5日": "5-Jan-25",
	} {
		r := newRig(t, "Ann,"+then)
		r.want(Options{}, "done", "Ann")
		r.write("Ann," + now)
		r.want(Options{}, "done", "")
	}
	for then, now := range map[string]string{
		"7": "007", "1.05": "1.5", "-1": "1", "A07": "A7", "2025-01-05": "2025-05-01", "1/5/2025": "5/1/2025", "1949-01-05": "2049-01-05", "$5": "€5",
	} {
		r := newRig(t, "Ann,"+then+" Bob,0")
		r.want(Options{}, "done done", "Ann Bob")
		r.write("Bob,0 Ann," + now)
		r.want(Options{}, "done edited", "")
	}
}

func TestAWorkbookSavedAsCSVKeepsItsRows(t *testing.T) {
	r := newRig(t, "")
	r.writeBook("S", [][]any{{"name", "country"}, {"Ann", 8.165}}, formatted("B", "0.00"))
	r.want(Options{}, "done", "Ann")
	r.wantTold("line 2 stores 8.165 and shows 8.17")
	r.switchTo("saved.csv")
	r.write("Ann,8.17")
	r.want(Options{}, "duplicate", "")
}

func TestACorrectedRowWaitsForThePerson(t *testing.T) {
	r := afterThree(t)
	r.write("Anne,1 Bob,2 Cid,9 Dee,4")
	r.want(Options{}, "edited done edited pending", "")
	r.wantTold(`name was "Ann"`, "the 2 rows on lines 2, 4", "--row")
	r.want(Options{InDoubt: Redo, Lines: []int{4}}, "edited done done pending", "Cid")
	r.want(Options{InDoubt: Skip}, "skipped done done done", "Dee")
	r.write("Anne,1 Bob,2 Cid,9 Dee,4 Eve,1")
	r.want(Options{}, "skipped done done done done", "Eve")
	r.wantRefused(Options{InDoubt: Skip, Lines: []int{9}}, "no row on line 9")
}

func TestAFileInWhichEveryRowIsCorrected(t *testing.T) {
	for then, now := range map[string]string{"Ann,1": "Anne,1", "Ann,1 Bob,2": "Ann,3 Bob,4"} {
		r := newRig(t, then)
		r.run(Options{})
		r.write(now)
		r.wantRefused(Options{}, "edited")
	}
}

func TestARefusedFirstRowThatIsCorrectedIsStillInDoubt(t *testing.T) {
	r := newRig(t, three)
	r.failAt("Ann", failsSent)
	r.want(Options{}, "in_doubt pending pending", "Ann")
	r.write("Zoe,1 Bob,2 Cid,3")
	r.want(Options{}, "edited pending pending", "")
}

func TestTheRestOfAStoppedBatchRunsFromAnotherFile(t *testing.T) {
	r := newRig(t, "")
	r.define("params: [code, name, count]", "{{code}}")
	r.writeWhole("code,name,count K1,Ann,1 K2,Bob,2 K3,Ann,3 K4,Bob,4 K5,Ann,5")
	r.failAt("K2", failsSent)
	r.want(Options{}, "done in_doubt pending pending pending", "K1 K2")
	r.switchTo("rest.csv")
	r.writeWhole("code,name,count K3,Ann,3 K4,Bob,4 K5,Ann,5 K6,Bob,2")
	r.want(Options{}, "done done done done", "K3 K4 K5 K6")
}

func TestTheNextDaysFileJustRuns(t *testing.T) {
	for _, name := range []string{"in.csv", "tuesday.csv"} {
		for _, c := range [][4]string{
			{"name,country A1,1 A2,2", "name,country A3,1 A4,2", "done done", "A3 A4"},
			{"name,country Ann,1", "name,country Bob,1", "done", "Bob"},
			{"order,date,name,country 101,2025-01-05,Ann,1", "order,date,name,country 102,2025-01-06,Ann,1", "done", "Ann"},
			{"订单号,name,country 1,Ann,1 2,Bob,1 3,Cid,1", "订单号,name,country 4,Dee,1 5,Ann,1 6,Eve,1", "done done done", "Dee Ann Eve"},
			{"name,country " + three, "name,country Dee,1 Ann,1 Eve,1", "done duplicate done", "Dee Eve"},
		} {
			r := newRig(t, "")
			r.writeWhole(c[0])
			r.run(Options{})
			r.switchTo(name)
			r.writeWhole(c[1])
			r.want(Options{}, c[2], c[3])
			r.want(Options{}, c[2], "")
		}
	}
}

func TestARowIsNotDoneIfAnotherColumnSaysItMayBeNew(t *testing.T) {
	r := newRig(t, "")
	r.writeWhole("name,country,customer pen,1,Ann")
	r.want(Options{}, "done", "pen")
	r.writeWhole("name,country,customer pen,1,Bob")
	r.want(Options{}, "edited", "")
}

func TestEqualRowsOfTwoFilesAreEachCounted(t *testing.T) {
	r := newRig(t, "Ann,1")
	r.want(Options{}, "done", "Ann")
	r.switchTo("second.csv")
	r.write("Ann,1 Ann,1")
	r.want(Options{}, "duplicate done", "Ann")
	r.want(Options{}, "done duplicate", "")
	r.switchTo("both.csv")
	r.write("Ann,1 Ann,1")
	r.want(Options{}, "duplicate duplicate", "")
}

func TestAKeyKeepsItsZeros(t *testing.T) {
	r := newRig(t, "Ann,12")
	r.define("params: [name, country]\nkey: country", "{{name}}")
	r.want(Options{}, "done", "Ann")
	r.write("Ann,0012 Ann,12")
	r.want(Options{}, "done done", "Ann")
	r.write("Ann,0012 Ann,12 Bob,12")
	r.wantRefused(Options{}, "both have the key")
}

func TestRestartForgetsOnlyForThisFile(t *testing.T) {
	r := afterThree(t)
	r.failAt("Bob", failsUnsent)
	r.want(Options{Restart: true}, "done failed pending", "Ann")
	r.failAt("", none)
	r.want(Options{}, "done done done", "Bob Cid")
	r.switchTo("copy.csv")
	r.write(three)
	r.want(Options{}, "duplicate duplicate duplicate", "")
}

func TestADamagedLedgerIsNoticed(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":      func([]byte) []byte { return nil },
		"zeros":      func(data []byte) []byte { return make([]byte, len(data)) },
		"cut":        func(data []byte) []byte { return data[:len(data)/2] },
		"whole line": func(data []byte) []byte { return data[:strings.LastIndex(string(data), `{"row"`)] },
		"changed":    func(data []byte) []byte { return []byte(strings.Replace(string(data), "finished", "skipped ", 1)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := afterThree(t)
			paths, _ := filepath.Glob(filepath.Join(r.home, "ledgers", "*.jsonl"))
			data, _ := os.ReadFile(paths[0])
			r.must(os.WriteFile(paths[0], append(data, `{"row":{"id":4,"ma`...), 0o600)) // as a kill leaves it
			r.write(three + " Dee,4")
			r.want(Options{}, "done done done done", "Dee")
			data, _ = os.ReadFile(paths[0])
			r.must(os.WriteFile(paths[0], damage(data), 0o600))
			r.wantRefused(Options{}, "is damaged")
			r.write("Eve,5")
			r.want(Options{Restart: true}, "done", "Eve")
		})
	}
}
