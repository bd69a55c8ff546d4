package batch

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"deskbot/internal/desktop"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/routine"
)

func TestRowsThatAFilterHidesAreDecided(t *testing.T) {
	r := newRig(t, "")
	hide := func(book *excelize.File) { _ = book.SetRowVisible("S", 3, false) }
	r.writeBook("S", threeCells, func(book *excelize.File) {
		hide(book)
		_ = book.AutoFilter("S", "A1:B4", nil)
	})
	r.wantRefused(Options{}, "hides 1 of its 3 rows")
	r.want(Options{Hidden: Skip}, "done hidden done", "Ann Cid")
	r.want(Options{Hidden: Enter}, "done done done", "Bob")
	r.writeBook("S", threeCells, hide)
	r.want(Options{Restart: true}, "done done done", "Ann Bob Cid")
	r.wantTold("1 hidden rows are entered too")
}

func TestAParameterHasAFormat(t *testing.T) {
	r := newRig(t, "")
	r.writeBook("S", [][]any{{"name", "day"}, {1234.56, 45720}, {"8.165", "2025年3月5日"}}, func(book *excelize.File) {
		formatted("A", "#,##0")(book)
		formatted("B", "d-mmm")(book)
	})
	r.define("params: [name, day]", "{{name}}@{{day}}")
	r.wantRefused(Options{}, `stores 1234.56 for "name" and shows 1,235`)
	r.define("params: [{name: name, format: 0.00}, {name: day, format: YYYY/MM/DD}]", "{{name}}@{{day}}")
	r.want(Options{}, "done done", "1234.56@2025/03/04 8.17@2025/03/05")
	r.switchTo("text.csv")
	r.writeWhole("name,day 1,2025-01-01 2,1/5/2025")
	r.wantRefused(Options{}, "line 3")
}

func TestAnEmptyCellIsRefusedUnlessItsParameterHasADefault(t *testing.T) {
	r := newRig(t, "Ann,1 Bob,")
	r.wantRefused(Options{}, `line 3 has nothing for "country"`)
	r.define(`params: [name, {name: country, default: ""}]`, "{{name}}")
	r.want(Options{}, "done done", "Ann Bob")
}

func TestAResultsFileGivesItsRowsAsTheyWere(t *testing.T) {
	r := newRig(t, "Ann,1 +86,2")
	r.failAt("+86", failsUnsent)
	r.want(Options{}, "done failed", "Ann")
	r.failAt("", none)
	r.switchTo("in.results.csv")
	r.want(Options{}, "done done", "+86")
	r.switchTo("in.csv")
	r.want(Options{}, "done done", "")
}

func TestPasswordsAndUnusedColumnsAreStoredNowhere(t *testing.T) {
	for _, declared := range []bool{false, true} {
		enginetest.Run(t, func(t *testing.T, desk *enginetest.Rig) {
			r := &rig{Rig: desk, t: t, home: desk.Config.Home, path: t.TempDir() + "/in.csv"}
			w := desk.Desk.Open("Users")
			name, code, message := w.Field("Name"), w.Field("Code"), w.Label("Ready")
			if !declared {
				code.SetState(desktop.Secret)
			}
			var saved []string
			w.Button("Save", func() {
				saved = append(saved, code.Value())
				message.SetName("Saved " + name.Value())
			})
			var err error
			r.routine, err = routine.Parse(fmt.Appendf(nil, `{format: 1, window: Users, params: [name, {name: code, secret: %v}], steps: [
{action: type, target: Name, text: "{{name}}"}, {action: type, target: Code, text: "{{code}}"},
{action: click, target: Save, expect: {text: "Saved {{name}}"}}]}`, declared), "add.yaml")
			r.must(err)
			r.writeWhole("name,code,salary Ann,hunter-one,wage-1 Bob,hunter-two,wage-2")
			for _, statuses := range []string{"done done", "done done", "done edited"} {
				r.want(Options{}, statuses, "")
				results, _ := os.ReadFile(strings.TrimSuffix(r.path, "csv") + "results.csv")
				if all := string(results) + r.told; strings.Contains(all, "hunter") {
					t.Errorf("it shows %s", all)
				}
				if strings.Contains(r.told, "earlier") {
					r.writeWhole("name,code,salary Ann,hunter-one,wage-1 Bob,hunter-new,wage-2")
				}
			}
			r.wantNowhere("hunter")
			r.wantNowhere("wage")
			if !slices.Equal(saved, []string{"hunter-one", "hunter-two"}) {
				t.Errorf("the program has %q", saved)
			}
			r.home = t.TempDir()
			r.want(Options{}, "duplicate duplicate", "")
		})
	}
}
