package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/rows"
	"deskbot/internal/testbed"
)

func (d formDesk) readTable(arguments string) (table gui.Table) {
	d.t.Helper()
	if err := json.Unmarshal(d.Must(`{"action":"read_table"` + arguments + `}`)[0].Data, &table); err != nil {
		d.t.Fatal(err)
	}
	return table
}

func TestAGridIsReadToItsEndAndItsFarRowsAreReached(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		d.Configure("gui: {settle: 6}") // under Wine its rows take seconds to read while other tests run
		d.sceneWith("r1c1")
		table := d.readTable(`,"path":"out/grid.xlsx"`)
		if len(table.Rows) != 320 || !table.Complete || len(table.Columns) != 12 {
			d.t.Fatalf("it read %d rows under %q", len(table.Rows), table.Columns)
		}
		saved, err := rows.Read(filepath.Join(d.Workspace, "out", "grid.xlsx"), rows.Wanted{Columns: table.Columns})
		if err != nil {
			d.t.Fatal(err)
		}
		for i, row := range table.Rows {
			if row[0] != fmt.Sprintf("r%dc1", i+1) || row[11] != fmt.Sprintf("r%dc12", i+1) || !slices.Equal(saved.Rows[i].Cells, row) {
				d.t.Fatalf("row %d is %q, and in the file %q", i+1, row, saved.Rows[i].Cells)
			}
		}
		if part := d.readTable(`,"limit":5`); len(part.Rows) != 5 || part.Complete {
			d.t.Errorf("with a limit it read %+v", part)
		}
		d.Must(clickText("r40c2"))
		d.form.AwaitField("Row", "40")
		d.Must(clickTarget(`{"row":"r299c1","column":` + quoted(table.Columns[2]) + `}`))
		d.form.AwaitField("Row", "299")
		if got := d.Must(`{"action":"read_text","target":{"row":"r299c1","column":` + quoted(table.Columns[3]) + `}}`)[0].Text; got != "r299c4" {
			d.t.Errorf("the cell reads %q", got)
		}
	}, "grid=320")
}

// pagedTable shows 130 rows, 60 to a page, after a moment. Some neighbours are equal, and some cells are empty.
const pagedTable = `<!doctype html><meta charset=utf-8><title>Orders</title>
<button id=next onclick="show(page + 1)">Next</button> <button>Refresh</button>
<table border=1><thead><tr><th>Order<th>Note<th>Paid<tbody id=body></table>
<script>let page
function show(number) {
	body.innerHTML = '<tr><td colspan=3>Loading'
	next.disabled = true
	setTimeout(() => {
		page = number
		body.innerHTML = [...Array(130).keys()].slice(60 * page, 60 * page + 60).map(i =>
			'<tr><td><a href=#>00' + (i >> 1) + '</a><td>' + (i % 3 ? '' : '=1+1 <b>张三</b>') + '<td><input type=checkbox' + (i % 5 ? '>' : ' checked>')).join('')
		next.disabled = page == 2
	}, 400)
}
show(0)</script>`

func TestAPagedTableIsReadInEachBrowser(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(d formDesk, url string){
		"Chromium": func(d formDesk, url string) { d.Chromium(url) },
		"Firefox":  func(d formDesk, url string) { d.Firefox(url) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := formDesk{Desk: testbed.X11(t), t: t}
			open(d, "file://"+d.Write("page.html", pagedTable))
			d.sceneWith(`button "Next" [ref`, "001")
			want := gui.Table{Columns: []string{"Order", "Note", "Paid"}, Complete: true}
			for i := range 130 {
				want.Rows = append(want.Rows, []string{fmt.Sprint("00", i/2), map[bool]string{true: "=1+1 张三"}[i%3 == 0], fmt.Sprint(i%5 == 0)})
			}
			d.fails(action.NeedsApproval, "", `{"action":"read_table","next":"Next"}`)
			d.shows(d.fails(action.Incomplete, "--yes", `{"action":"read_table","next":"Refresh","timeout":1}`).Detail, "only 60 rows")
			if got := d.readTable(`,"next":"Next","path":"orders.csv"`); !reflect.DeepEqual(got, want) {
				t.Fatalf("it read %d rows: %v", len(got.Rows), got)
			}
			if saved := workspaceFile(d.Desk, "orders.csv"); !strings.HasPrefix(saved, "\uFEFFOrder,Note,Paid\n000,'=1+1 张三,true\n000,,false\n") {
				t.Errorf("it saved %.100q", saved)
			}
		})
	}
}

func TestQtsDatesNumbersTicksAndLateRows(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.form = d.Start("claims")
	d.sceneWith(`header row`, `textbox "Day"`)
	for _, entry := range [][2]string{{"Day", "31/12/2026"}, {"Due", "2024-02-29 14:05"}, {"Fee", "120.50"}} {
		d.confirms(typeInto(entry[0], entry[1]))
		d.form.AwaitField(entry[0], entry[1])
	}
	d.fails(action.BadArguments, "--yes", typeInto("Due", "2024-02-29"))
	tick := func(row string, value bool) string {
		return fmt.Sprintf(`{"action":"select","target":{"row":%q,"column":"Paid"},"value":%v}`, row, value)
	}
	d.confirms(tick("K2", true), tick("K3", true), tick("K2", false), tick("K80", true))
	d.form.AwaitField("Paid", "3 80")
	if part := d.readTable(`,"limit":150`); len(part.Rows) != 150 || part.Complete {
		t.Errorf("with a limit it read %d rows, complete: %v", len(part.Rows), part.Complete)
	}
	table := d.readTable("")
	if len(table.Rows) != 230 || !table.Complete || !slices.Equal(table.Rows[79], []string{"K80", "true"}) || table.Rows[229][1] != "false" {
		t.Errorf("it read %d rows: %v", len(table.Rows), table)
	}
}
