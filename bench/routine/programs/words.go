package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"deskbot/internal/journal"
	"deskbot/internal/sheet"
	"deskbot/internal/testbed"
)

// fromWords has the model of a configuration turn one sentence and a workbook into sites in Django's admin.
func fromWords(config string) example {
	return example{"one sentence and a workbook", func(d *testbed.Desk) (got, want []string) {
		const count = 20
		settings, err := os.ReadFile(config)
		if err != nil {
			d.T.Fatalf("%v", err)
		}
		d.Configure(string(settings))
		records := django.open(d)
		table := [][]string{{"Domain name", "Display name"}}
		for number := 1; number <= count; number++ {
			values := django.row(4+number, true)
			table, want = append(table, values), append(want, strings.Join(values, ","))
		}
		book, err := sheet.Encode("sites.xlsx", table)
		if err != nil {
			d.T.Fatalf("%v", err)
		}
		d.Write("sites.xlsx", string(book))
		runToEnd(d, 0, fmt.Sprintf("%d of %d rows done", count, count), "run", "Add a site", "--rows", "sites.xlsx", "--yes")
		checkModelCalls(d)
		return records(), want
	}}
}

// checkModelCalls fails unless the model was called in one run, which is that of the first row.
func checkModelCalls(d *testbed.Desk) {
	logs := filepath.Join(d.State, "logs")
	folders, _ := os.ReadDir(logs) // with none, no call is found
	calls := map[string]int{}
	for _, folder := range folders {
		run, err := journal.Read(logs, folder.Name())
		if err != nil {
			d.T.Fatalf("%v", err)
		}
		for _, event := range run.Events {
			if event.Reply != nil {
				calls[run.Start().Task]++
			}
		}
	}
	d.T.Logf("the model's calls, by task: %v", calls)
	if len(calls) != 1 {
		d.T.Fatalf("the model worked on %d tasks", len(calls))
	}
}
