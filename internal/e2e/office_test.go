package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/rows"
	"deskbot/internal/sheet"
	"deskbot/internal/testbed"
)

func typeInCell(address, text string) string {
	return fmt.Sprintf(`{"action":"type","target":{"cell":%q},"text":%q}`, address, text)
}

func TestACalcSheetIsReadAndFilledInByAddress(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Configure("gui: {settle: 10}") // Calc is slow to answer while other tests run
	want := gui.Table{Columns: []string{"Code", "Name"}, Complete: true}
	for i := range 120 {
		want.Rows = append(want.Rows, []string{fmt.Sprintf("%04d", i/2), map[bool]string{true: fmt.Sprint("客户", i/2)}[i%6 > 1]})
	}
	path := filepath.Join(d.Workspace, "codes.xlsx")
	workbook, err := sheet.Encode(path, append([][]string{want.Columns}, want.Rows...))
	if err != nil || os.WriteFile(path, workbook, 0o600) != nil {
		t.Fatal(err)
	}
	d.Office(path)
	d.sceneWith(`A2 "0000"`)
	if got := d.readTable(""); !reflect.DeepEqual(got, want) {
		t.Fatalf("it read %v", got)
	}
	if got := d.Must(`{"action":"read_text","target":{"cell":"B102"}}`)[0].Text; got != "客户50" {
		t.Errorf("B102 reads as %q", got)
	}
	enter := pressChord("enter")
	d.Must(typeInCell("B110", "张三"), adding(enter, `"expect":{"text":"张三"}`), adding(pressChord("ctrl+s"), `"expect":{"file":"codes.xlsx"}`))
	saved, err := rows.Read(path, rows.Wanted{Columns: want.Columns})
	if err != nil || saved.Rows[108].Cells[1] != "张三" {
		t.Errorf("the workbook has %v: %v", saved, err)
	}
	d.shows(d.fails(action.ExpectationFailed, "--yes", typeInCell("D111", "007"), enter).Detail, `"7"`)
}

func TestLaunchPutsASwingProgramOnTheBus(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Must(fmt.Sprintf(`{"action":"launch","app":"java","args":[%q,"state.json"],"timeout":90}`, testbed.SwingGallery()))
	d.sceneWith(`tree "Objects" [ref`)
}

func TestADropDownOfLibreOfficeIsSetByItsLabel(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Configure("gui: {settle: 10}")
	d.Office(d.Write("names.csv", "name\n\xd5\xc5\xc8\xfd\n"))
	d.sceneWith(`combobox "Character set"`)
	d.confirms(`{"action":"select","target":"Character set","value":"Chinese simplified (GB-18030)"}`)
	d.Must(adding(clickText("OK"), `"expect":{"window":"Calc"},"timeout":60`))
	d.sceneWith(`A2 "张三"`)
}
