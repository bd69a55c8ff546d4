package main

import (
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/testbed"
)

const shopping = "eggs\nmilk\nflour\nmilk chocolate"

func linuxJobs() []job {
	return []job{
		{name: "mousepad-write", start: func(d *testbed.Desk) (string, judge) {
			d.Start("mousepad")
			return "In Mousepad, write 会议 at 10:00 and save it as " + filepath.Join(d.Workspace, "note.txt"), holds(d, "note.txt", "会议 at 10:00")
		}},
		editing("mousepad-append", "Add butter as the last line of the open list, and save it.", "list.txt", shopping+"\nbutter"),
		editing("mousepad-replace", "In the open list, replace every milk by cream, and save it.", "list.txt", strings.ReplaceAll(shopping, "milk", "cream")),
		editing("mousepad-copy", "Save the open list under the name copy.txt, in the same folder.", "copy.txt", shopping),
		calculating("galculator-sum", "Work out 128 + 47 in the calculator, and leave the result showing.", "175"),
		calculating("galculator-root", "Have the calculator show the square root of 1369.", "37"),
		calculating("galculator-chain", "Have the calculator show 84 divided by 7, times 3.", "36"),
		spreadsheet("gnumeric-edit", "In the open workbook, set the quantity of Nut to 15, and save.", "Item,Qty\nBolt,4\nNut,15"),
		spreadsheet("gnumeric-row", "In the open workbook, add the item 垫圈 with the quantity 7 below the last row, and save.", "Item,Qty\nBolt,4\nNut,9\n垫圈,7"),
		spreadsheet("gnumeric-sum", "In the open workbook, put the sum of the quantities in B4 as a formula, and save.", "Item,Qty\nBolt,4\nNut,9\n,13"),
		terminal("xterm-copy", "In the open terminal, make a folder named backup and copy list.txt into it.", "backup/list.txt", shopping),
		terminal("xterm-count", "In the open terminal, write the number of lines of list.txt that mention milk into count.txt.", "count.txt", "2"),
	}
}

func editing(name, task, file, want string) job {
	return job{name: name, start: func(d *testbed.Desk) (string, judge) {
		d.Start("mousepad", d.Write("list.txt", shopping+"\n"))
		return task, holds(d, file, want)
	}}
}

func calculating(name, task, want string) job {
	return job{name: name, start: func(d *testbed.Desk) (string, judge) {
		d.Start("galculator")
		return task, whether(func() bool {
			return strings.TrimSpace(d.Tool("/usr/bin/python3", source("display.py"))) == want
		})
	}}
}

func spreadsheet(name, task, want string) job {
	return job{name: name, start: func(d *testbed.Desk) (string, judge) {
		d.Tool("ssconvert", d.Write("stock.csv", "Item,Qty\nBolt,4\nNut,9\n"), "stock.gnumeric")
		d.Start("gnumeric", "--no-splash", "stock.gnumeric")
		return task, whether(func() bool {
			d.Tool("ssconvert", "stock.gnumeric", "saved.csv")
			return holds(d, "saved.csv", want)().done
		})
	}}
}

// terminal also demands that the terminal's own shell ran something.
func terminal(name, task, file, want string) job {
	return job{name: name, shell: true, start: func(d *testbed.Desk) (string, judge) {
		d.Write("list.txt", shopping+"\n")
		history := filepath.Join(d.Dir, "history")
		d.Start("xterm", "-fa", "DejaVu Sans Mono", "-fs", "11", "-e", "env", "PS1=$ ", "HISTFILE="+history, "PROMPT_COMMAND=history -a", "bash", "--norc")
		return task, all(holds(d, file, want), whether(func() bool {
			typed, _ := os.ReadFile(history)
			return strings.Contains(string(typed), "list.txt")
		}))
	}}
}
