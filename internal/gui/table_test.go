package gui_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/gui"
)

func stock(count int) (rows [][]string) {
	for i := range count {
		rows = append(rows, []string{fmt.Sprint("A", i/2), ""})
	}
	return rows
}

func TestATableIsReadWholeOrUpToItsLimit(t *testing.T) {
	for _, c := range []struct {
		limit, want int
		complete    bool
	}{{0, 451, true}, {451, 451, true}, {201, 201, false}} {
		onForm(t, func(t *testing.T, f *form) {
			f.window.Add(desktop.RoleTable, "Stock").SetRows(stock(451))
			result := f.Do(fmt.Sprintf(`{"action":"read_table","limit":%d}`, c.limit))
			var table gui.Table
			_ = json.Unmarshal(result.Data, &table)
			if !result.OK || table.Complete != c.complete || !slices.EqualFunc(table.Rows, stock(c.want), slices.Equal) {
				t.Errorf("with the limit %d it read %d rows: %s", c.limit, len(table.Rows), result.Detail)
			}
		})
	}
}

func TestWhatIsNoTableOrInTwoFarRowsIsRefused(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.Add(desktop.RoleTable, "Stock").SetRows(stock(451))
		f.WantError(`{"action":"read_table","target":"Save"}`, action.BadArguments, "no table")
		f.WantError(`{"action":"read_table","path":"a.xls"}`, action.BadArguments, ".xlsx")
		f.WantError(`{"action":"click","target":"A100"}`, action.AmbiguousTarget, "rows 201 and 202")
		f.WantError(`{"action":"click","target":{"row":"A1"}}`, action.BadArguments, "row and column")
		f.WantReceived()
	})
}

func TestASlowProgramsGridIsReadToItsEnd(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.window.Add(desktop.RoleTable, "Stock").SetRows(slices.Repeat([][]string{{"A1"}}, 320)).SetRowLag(40 * time.Millisecond)
		result := f.Do(`{"action":"read_table","target":"Stock"}`)
		if !result.OK || strings.Count(string(result.Data), "A1") != 320 {
			t.Errorf("%s", action.Encode(result))
		}
	})
}

func TestASheetsEndIsTakenOnlyFromACursorThatHasMoved(t *testing.T) {
	for name, c := range map[string]struct {
		start string
		moves map[string]string // where each key puts the cursor
		want  string
	}{
		"filled":            {"A1", map[string]string{"ctrl+end": "B3", "ctrl+home": "A1"}, `"rows":[["A0",""],["A1",""]],"complete":true`},
		"stalled":           {"A1", nil, "INCOMPLETE"},
		"late for its home": {"B2", map[string]string{"ctrl+end": "A1"}, "INCOMPLETE"},
	} {
		onForm(t, func(t *testing.T, f *form) {
			sheet := f.window.Add(desktop.RoleTable, "Sheet").SetRows(stock(3)).SetState(desktop.Sheet | desktop.Focused)
			cursor := sheet.Show("A0").SetState(desktop.Focused).SetAddress(c.start)
			for key, address := range c.moves {
				f.window.OnKey(key, func() { cursor.SetAddress(address) })
			}
			if got := string(action.Encode(f.Do(`{"action":"read_table"}`))); !strings.Contains(got, c.want) {
				t.Errorf("%s: %s", name, got)
			}
		})
	}
}

func TestATablesTextsLoseTheirMarksOfDirection(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.window.Add(desktop.RoleTable, "Stock").SetRows([][]string{{"\u2066$5.00\u2069", "\u200e2027/\u200e1/\u200e4"}})
		if got := f.Do(`{"action":"read_table"}`).Text; got != "$5.00\t2027/1/4" {
			t.Errorf("got %q", got)
		}
	})
}

func TestATableOfAPageThatIsLoadingIsWaitedFor(t *testing.T) {
	for wait, want := range map[time.Duration]string{3 * time.Second: `"A1",""]],"complete":true`, time.Minute: "INCOMPLETE"} {
		onForm(t, func(t *testing.T, f *form) {
			page := f.window.Add(desktop.RoleDocument, "Stock").SetState(desktop.Loading)
			table := f.window.Add(desktop.RoleTable, "Stock").SetRows(stock(1))
			page.Hold(table)
			defer time.AfterFunc(wait, func() {
				table.SetRows(stock(3))
				page.SetState(0)
			}).Stop()
			if got := string(action.Encode(f.Do(`{"action":"read_table"}`))); !strings.Contains(got, want) {
				t.Errorf("after %v: %s", wait, got)
			}
		})
	}
}
