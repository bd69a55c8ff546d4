package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// stopsAt performs a batch whose last action must be refused, because a field holds actual.
func (d formDesk) stopsAt(actual string, batch ...string) {
	d.t.Helper()
	results := d.Do("--yes", batch...)
	r := results[len(results)-1]
	if len(results) != len(batch) || r.Error != action.ExpectationFailed || r.Sent || r.Actual == nil || *r.Actual != actual {
		d.t.Errorf("%s\nwant it stopped at %q\ngot %s", batch, actual, action.Encode(results))
	}
}

func TestAValueThatChangesWhenItIsLeftIsNotSaved(t *testing.T) {
	t.Parallel()
	testbed.On(t, []testbed.Platform{testbed.GTK, testbed.Windows{}}, func(t *testing.T, desk *testbed.Desk) {
		desk.Write("plan.tsv", strings.Join([]string{
			"code=Code\tname=Name\tquantity=Quantity\tsave=Save\tdelete=Delete\tok=OK\tnotice=Notice\tready=Ready",
			"K1\tleave quantity 250\t0\tset\tquantity\t100",
			"K1\tleave name Bob\t0\tset\tquantity\t1",
			"K1\tleave quantity 1250\t0\tset\tquantity\t1,250.00",
			"K1\tpress save\t0\tstore\t\t",
			"K1\tpress save\t0\tstatus\tStored K1\t",
		}, "\n")+"\n")
		d := formDesk{desk, t, desk.Start("unruly", "title=Orders")}
		d.stopsAt("100", typeInto("Code", "K1"), typeInto("Quantity", "250"), clickText("Save"))
		d.stopsAt("100", typeInto("Quantity", "250"), pressChord("enter"))
		d.stopsAt("1", typeInto("Quantity", "5"), typeInto("Name", "Bob"), clickText("Save"))
		d.confirms(typeInto("Name", "Ada"), typeInto("Quantity", "1250"), adding(clickText("Save"), `"expect":{"text":"Stored K1"}`))

		record, err := os.ReadFile(filepath.Join(d.Workspace, "record.jsonl"))
		if err != nil || strings.Count(string(record), `"store"`) != 1 || !strings.Contains(string(record), "K1|Ada|1,250.00") {
			t.Errorf("the program recorded %s, %v", record, err)
		}
	})
}

func TestADrawnFieldThatAltersItsTextIsNotSaved(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tally")}
	d.fails(action.ExpectationFailed, "--yes", typeInto("Remark", "deliver to the back door before noon"), clickText("Save"))
	d.fails(action.ExpectationFailed, "--yes", typeInto("Weight", "1.250"), clickText("Save"))
	d.stopsAt("100.00", typeInto("Count", "250"), clickText("Save"))
	d.Must(typeInto("Remark", "back door"), typeInto("Weight", "2.5"), typeInto("Count", "42"), clickText("Save"))
	d.form.AwaitEvents("Save back door|2,5|42.00")
}

func TestCompletionsAreDroppedAndEachCellGetsItsOwnText(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.Qt)
	d := formDesk{desk, t, desk.Start("prices")}
	d.sceneWith(`combobox "Payee"`)
	cell := func(old, row string) string { return fmt.Sprintf(`{"text":%q,"near":%q}`, old, row) }
	typeAt := func(target, text string) string {
		return fmt.Sprintf(`{"action":"type","target":%s,"text":%q}`, target, text)
	}
	d.Must(typeInto("City", "York"), typeInto("Payee", "Northwind"), clickText("Save"))
	d.Must(adding(clickTarget(cell("20", "Nut")), `"count":2`), typeAtFocus("275"), pressChord("enter"))
	d.Must(typeAt(cell("Nut", "275"), "螺母 M8"), typeAt(cell("30", "Washer"), "31"), clickText("Save"))
	d.fails(action.TargetDisabled, "--yes", typeAt(cell("0.40", "Bolt"), "0.55"), clickText("Save"))
	d.stopsAt("0.12", typeAt(cell("0.05", "Washer"), "0.125"), clickText("Save"))
	d.fails(action.ExpectationFailed, "--yes", typeAt(cell("10", "Bolt"), "12.5"), clickText("Save"))
	d.form.AwaitEvents("Save Northwind|York", "1,1=275", "1,0=螺母 M8", "2,1=31", "Save Northwind|York", "2,2=0.12")
}

func TestAWebPageGetsItsDateAndNoClampedNumber(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Chromium("file://"+d.Write("page.html", `<form onsubmit="out.innerText += ' ' + due.value + ' ' + count.value; return false">
		<p><label>Due <input id=due type=date></label>
		<p><label>Count <input id=count type=number onblur="value = Math.min(value, 100)"></label>
		<p><button>Save</button><p id=out>Stored`), "--lang=en-US")
	d.Must(`{"action":"wait","expect":{"text":"Count"},"timeout":60}`)
	d.fails(action.ExpectationFailed, "--yes", typeInto("Due", "15/03/2027"), clickText("Save"))
	d.stopsAt("100", typeInto("Count", "250"), pressChord("enter"))
	d.confirms(typeInto("Count", "42"), typeInto("Due", "03152027"), adding(clickText("Save"), `"expect":{"text":"Stored 2027-03-15 42"}`))
}

func TestARegisterIsReadWhereItsEditorStoodAndItsListWhereTheRowWent(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("register")}
	d.sceneWith(`button "Post" [ref`)
	tab := pressChord("tab")
	post := func(memo string) string { return adding(clickText("Post"), `"timeout":8,"expect":{"text":"`+memo+`"}`) }
	d.fails(action.ExpectationFailed, "--yes", typeAtFocus("01/05/2026"), tab, typeAtFocus("5"), tab, typeAtFocus("Rent"), post("Rent"))
	back, next := pressChord("shift+tab"), adding(tab, `"expect":{"text":"Column 2"}`)
	d.stopsAt("02/05/20", back, typeAtFocus("02/05/2026"), next, typeAtFocus("5"), post("Rent"))
	d.Must(back, typeAtFocus("03/05/2026"), next, back, typeAtFocus("01/05/26"), tab, typeAtFocus("1212.5"), tab, typeAtFocus("Rent"), post("Rent"))
	d.fails(action.ExpectationFailed, "--yes", typeAtFocus("01/06/26"), tab, typeAtFocus("7"), tab, typeAtFocus("lost"), post("Rent"))
	enter := adding(pressChord("enter"), `"expect":{"text":"Column 1"}`)
	d.stopsAt("2.35", typeAtFocus("01/07/26"), tab, typeAtFocus("2.349"), enter)
	d.stopsAt("Insura", back, typeAtFocus("01/07/26"), tab, typeAtFocus("2.3"), tab, typeAtFocus("Insurance"), enter)
	d.Must(back, typeAtFocus("2.3"), tab, typeAtFocus("Water"), enter)
	d.form.AwaitEvents("Post 01/05/26|1,212.50|Rent", "Post 01/06/26|7.00|lost", "Post 01/07/26|2.30|Water")
}
