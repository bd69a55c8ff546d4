package engine_test

import (
	"image"
	"strings"
	"testing"
	"testing/synctest"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/engine/enginetest"
)

func TestAWindowIsHiddenByItsTitleWithItsDialogs(t *testing.T) {
	for entry, title := range map[string]string{"Payroll 2027": "payroll 2027 - Excel", "工资表": "一月工资表.xlsx - WPS", "pay.xlsx": "pay.xlsx - Excel"} {
		synctest.Test(t, func(t *testing.T) {
			r := enginetest.New(t, func(c *config.Config) { c.Safety.HideApps = []string{entry, "word"} })
			r.Desk.OpenAs(desktop.Window{Title: "Password rules", App: "crm", PID: 7, Kind: desktop.KindWindow, Frame: image.Rect(500, 100, 800, 380)}).Label("Eight letters")
			hidden := r.Desk.Open(title)
			hidden.Label("Salary 9,000")
			hidden.Dialog("Raise").Button("Save", nil)
			shown := action.Encode([]action.Result{r.Do(`{"action":"observe"}`), r.Do(`{"action":"read_text"}`), r.Do(clickSave)})
			for _, text := range []string{title, "Salary", "Raise"} {
				if strings.Contains(string(shown), text) {
					t.Errorf("%s: %q is in %s", entry, text, shown)
				}
			}
			r.WantReceived()
			if other := r.Do(`{"action":"read_text","window":"Password rules"}`); !strings.Contains(other.Text, "Eight letters") {
				t.Errorf("part of a word hides a window: %s", action.Encode(other))
			}
		})
	}
}
