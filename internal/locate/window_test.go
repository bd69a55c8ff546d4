package locate_test

import (
	"image"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/locate"
)

func (r *rig) wantHome(name string, want *desktoptest.Window) {
	r.t.Helper()
	if err := r.Enter(r.t.Context(), name); err != nil || r.Home.ID != want.Info().ID {
		r.t.Fatalf("the home is %q (%v), want %q", r.Home.Title, err, want.Info().Title)
	}
}

func TestTheHomeIsTheNamedWindowThenTheJobsThenTheOneInFront(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		orders, mail := r.desk.Open("Orders"), r.desk.Open("Mail")
		r.wantHome("", mail)
		r.wantHome("Orders", orders)
		r.WorkIn(r.Now.Windows, r.Home)
		r.wantHome("", orders)

		orders.Close()
		r.wantError(r.Enter(t.Context(), ""), action.FocusLost, "has closed")
		r.Writes = false
		r.wantHome("", mail)
	})
}

func TestANameMustFitOneWindow(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		r.desk.Open("Orders - North")
		south := r.desk.Open("Orders - South")
		r.wantError(r.Enter(t.Context(), "Orders"), action.AmbiguousTarget, "2 windows")
		r.wantError(r.Enter(t.Context(), "Mail"), action.TargetNotFound, "no window")
		r.wantHome("South", south)
	})
}

func TestALockTakesNoOtherWindow(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		orders := r.desk.Open("Orders")
		r.desk.Open("Mail")
		r.Scope.Narrow(&action.Lock{Names: []string{"Orders"}})
		r.wantHome("", orders)
		r.wantError(r.Enter(t.Context(), "Mail"), action.OutsideWindow, "locked onto")

		r.desk.Open("Orders - Training")
		r.wantHome("", orders)
		orders.Close()
		r.wantError(r.Enter(t.Context(), ""), action.TargetNotFound, "has closed")
	})
}

func TestHiddenProgramsAndTheConsoleAreNotEntered(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		vault := r.desk.OpenAs(desktop.Window{Title: "Passwords", App: "vault", PID: 7, Kind: desktop.KindWindow, Frame: image.Rect(0, 0, 300, 200)})
		r.wantError(r.Enter(t.Context(), "Passwords"), action.TargetNotFound, "no window")
		r.miss(pixel(vault.Info().Client.Min), action.Denied, "hide_apps")

		r.desk.Open("Runs - " + locate.ConsoleTitle)
		r.wantError(r.Enter(t.Context(), "Runs"), action.Denied, "own console")
	})
}

func TestKeysAreMeantForTheDialogOverTheHome(t *testing.T) {
	run(t, func(t *testing.T, r *rig) {
		dialog := r.desk.Open("Orders").Dialog("Notice")
		r.desk.Open("Mail")
		r.Window = "Orders"
		at, err := r.FindFocus(t.Context(), locate.Criteria{})
		if err != nil || at.Window.ID != dialog.Info().ID {
			t.Errorf("got %+v, %v", at, err)
		}
	})
}
