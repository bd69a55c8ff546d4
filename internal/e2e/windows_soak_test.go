//go:build soak && linux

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

func TestSoakWindowsSmallTargets(t *testing.T) {
	hitAll := func(d *testbed.Desk, options ...string) {
		form := d.Start("form", append(options, "targets=200", "vanish")...)
		var names, clicks []string
		for i := range 200 {
			names = append(names, fmt.Sprint("T", i+1))
			clicks = append(clicks, clickText(names[i]))
			if len(clicks) == 20 { // a whole batch might outlast the limit on one command
				d.Must(clicks...)
				clicks = nil
			}
		}
		form.AwaitEvents(names...)
	}
	for _, dpi := range []int{96, 120, 144} {
		t.Run(fmt.Sprint(dpi, " DPI"), func(t *testing.T) {
			hitAll(testbed.New(t, testbed.Windows{DPI: dpi}, testbed.Screen("1600x1000")))
		})
	}
	t.Run("two monitors", func(t *testing.T) { hitAll(testbed.WineOnTwoMonitors(t, testbed.Windows{}), "at=-1240,40") })
}

func TestSoakWindowsTestsRunByThemselves(t *testing.T) {
	d := testbed.Wine(t)
	d.Spawn("xcompmgr", "-a") // keeps the pixels of covered windows, as Windows' compositor does
	line := testbed.WineCommand("cmd", "/c", d.Platform.Path(filepath.Join(testbed.Root(), "bin", "windows-tests", "run.cmd")))
	out := d.Finish(d.Exec(line[0], line[1:]...))
	t.Logf("%d tests passed, and %d were skipped", strings.Count(out.Stdout, "--- PASS"), strings.Count(out.Stdout, "--- SKIP"))
	if out.Status != 0 || !strings.Contains(out.Stdout, "--- PASS: TestWindowsConformance") {
		t.Errorf("%s", out)
	}
}

// Wine takes some 20 ms to hand over each of the grid's objects, so this is no quick test.
func TestSoakWindowsFormsGrid(t *testing.T) {
	d := testbed.Wine(t)
	clicked := filepath.Join(d.Dir, "clicked")
	d.Setenv("DESKBOT_TEST_DATAGRID", d.Platform.Path(clicked))
	d.StartWindows(testbed.WindowsTestProgram(t, "./internal/desktop/win32"))
	results := d.Must(`{"action":"read_table"}`, `{"action":"click","target":{"row":"Part 251","column":"Stock"},"expect":"nothing"}`)
	table := string(action.Encode(results[0]))
	for _, want := range []string{`"columns":["Item","Stock"]`, `[["Part 1","10"],["Part 2",""],`, `["Part 300",""]]`, `"complete":true`} {
		if !strings.Contains(table, want) {
			t.Errorf("no %s in %.600s", want, table)
		}
	}
	d.Await("the click on Stock 行 250", func() bool {
		name, _ := os.ReadFile(clicked)
		return string(name) == "Stock 行 250"
	})
	if seen := d.See(); strings.Contains(seen, "行") || strings.Contains(seen, "null") || !strings.Contains(seen, "Part 24") {
		t.Errorf("the scene is\n%s", seen)
	}
}
