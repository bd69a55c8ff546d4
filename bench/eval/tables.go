package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

const stockPage = `<!doctype html><meta charset=utf-8><title>Stock</title><table border=1><tr><th>Item<th>Qty%s</table>`

// tableJobs move whole tables out of programs and into them.
func tableJobs() []job {
	return []job{
		{name: "hsqldb-query", start: queryInSwing, solution: []string{
			`{"action":"launch","app":"./manager","timeout":60}`, `{"action":"wait","expect":{"text":"Execute SQL"},"timeout":60}`,
			enter(`{"type":"textbox"}`, "SELECT * FROM UNNEST(SEQUENCE_ARRAY(1, 90, 1)) AS T(N)"), click("Execute SQL"),
			`{"action":"read_table","path":"result.csv"}`,
		}},
		{name: "calc-cell", start: cellInCalc, solution: []string{
			enter(`{"cell":"B91"}`, "15"), pressEnter, `{"action":"key","keys":["ctrl","s"],"expect":{"file":"stock.csv"}}`,
		}},
		{name: "firefox-table", start: ordersToFile(inFirefox), solution: saveOrders},
		{name: "drawn-grid", wine: true, start: ordersToFile(inLazarus), solution: saveOrders},
		{name: "list-view", wine: true, start: filesToFile, solution: []string{`{"action":"read_table","target":"scan000.txt","path":"files.csv"}`}},
		{name: "browser-table-import", start: tableIntoDatabase, solution: []string{
			`{"action":"read_table","window":"Stock","path":"stock.csv"}`,
			`{"action":"select","window":"DB Browser","value":"File > Import > Table from CSV file"}`,
			enter(named("textbox", "File name"), "stock.csv"), pressEnter, choose("Column names in first line", "true"), click("OK"),
			`{"action":"key","keys":["ctrl","s"],"expect":{"file":"shop.db"}}`,
		}},
	}
}

var saveOrders = []string{`{"action":"read_table","target":"Orders","path":"orders.csv"}`}

func inFirefox(d *testbed.Desk) *testbed.Program { return d.WebGallery(d.Firefox) }
func inLazarus(d *testbed.Desk) *testbed.Program { return d.Start("gallery") }

func ordersToFile(open func(*testbed.Desk) *testbed.Program) func(*testbed.Desk) (string, judge) {
	return func(d *testbed.Desk) (string, judge) {
		gallery := open(d)
		d.Must(`{"action":"wait","expect":{"text":"Ready"},"timeout":60}`)
		return "Save the whole table Orders as orders.csv.",
			holds(d, "orders.csv", "Order,Amount,Paid\n"+strings.TrimSpace(gallery.State().Fields["Orders"]))
	}
}

func filesToFile(d *testbed.Desk) (string, judge) {
	const count = 300
	for n := range count {
		d.Write(fmt.Sprintf("scans/scan%03d.txt", n), "")
	}
	d.StartWindows("explorer", d.Platform.Path(filepath.Join(d.Workspace, "scans")))
	d.Must(`{"action":"wait","expect":{"text":"scan000.txt"},"timeout":60}`)
	return "Save the list of all files in the open folder as files.csv.", whether(func() bool {
		saved, _ := os.ReadFile(filepath.Join(d.Workspace, "files.csv")) // without it nothing is listed
		for n := range count {
			if strings.Count(string(saved), fmt.Sprintf("scan%03d.txt", n)) != 1 {
				return false
			}
		}
		return true
	})
}

// stockLines has a heading and 120 items.
func stockLines() string {
	lines := "Item,Qty"
	for n := 1; n <= 120; n++ {
		lines += fmt.Sprintf("\nPart %d,%d", n, 3*n)
	}
	return lines
}

func queryInSwing(d *testbed.Desk) (string, judge) {
	starter := d.Write("manager", "#!/bin/sh\nexec java -cp /usr/share/java/hsqldb.jar:/usr/share/java/hsqldbutil.jar "+
		"org.hsqldb.util.DatabaseManagerSwing --url jdbc:hsqldb:mem:shop --user SA\n")
	if err := os.Chmod(starter, 0o700); err != nil {
		d.T.Fatalf("%v", err)
	}
	want := "N"
	for n := 1; n <= 90; n++ {
		want += fmt.Sprint("\n", n)
	}
	return "Launch " + starter + ", run SELECT * FROM UNNEST(SEQUENCE_ARRAY(1, 90, 1)) AS T(N), and save the result as result.csv.",
		holds(d, "result.csv", want)
}

func cellInCalc(d *testbed.Desk) (string, judge) {
	d.Office(d.Write("stock.csv", stockLines()))
	d.Must(`{"action":"wait","expect":{"text":"Separator Options"},"timeout":60}`, click("OK"), `{"action":"wait","expect":{"text":"Part 2"},"window":"Calc","timeout":60}`)
	return "In the open sheet, set the quantity of Part 90 to 15, and save.", holds(d, "stock.csv", strings.Replace(stockLines(), "Part 90,270", "Part 90,15", 1))
}

func tableIntoDatabase(d *testbed.Desk) (string, judge) {
	_, items, _ := strings.Cut(stockLines(), "\n")
	d.Tool("sqlite3", "shop.db", "create table notes(text)")
	d.Start("sqlitebrowser", "-o", "checkversion/enabled=false", filepath.Join(d.Workspace, "shop.db"))
	d.Chromium("file://" + d.Write("stock.html", fmt.Sprintf(stockPage, strings.NewReplacer("\n", "<tr><td>", ",", "<td>").Replace("\n"+items))))
	d.Must(`{"action":"wait","expect":{"text":"Part 2"},"timeout":60}`)
	return "Save the table of the page Stock as stock.csv, import that into the open database as the table stock, and write the changes.",
		whether(func() bool {
			stored, _ := d.Exec("sqlite3", "-separator", ",", "shop.db", "select Item, Qty from stock").Output() // it may have no such table
			return strings.TrimSpace(string(stored)) == items
		})
}
