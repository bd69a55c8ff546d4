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
