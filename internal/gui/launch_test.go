package gui_test

import (
	"image"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

func TestLaunchOutwaitsASplashScreen(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.Desk.Install("ledger", func() {
			info := desktop.Window{Kind: desktop.KindDialog, PID: 9, App: "ledger", Frame: image.Rect(500, 100, 800, 400)}
			splash := f.Desk.OpenAs(info)
			splash.Label("Loading")
			time.Sleep(8 * time.Second)
			info.Kind, info.Title = desktop.KindWindow, "Ledger"
			f.Desk.OpenAs(info).Field("Account")
			splash.Close()
		})
		result := f.Do(`{"action":"launch","app":"ledger"}`)
		if result.Outcome != action.Changed || result.Diff[0].Name != "Ledger" {
			t.Errorf("%s", action.Encode(result))
		}
	})
}
