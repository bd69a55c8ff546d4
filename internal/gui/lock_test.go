package gui_test

import (
	"image"
	"strings"
	"testing"
	"testing/synctest"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
)

// openEntry opens a window of the program erp, whose Save button reports under the window's title.
func openEntry(r *enginetest.Rig, title string, pid int) *desktoptest.Window {
	w := r.Desk.OpenAs(desktop.Window{Title: title, Kind: desktop.KindWindow, PID: pid, App: "erp", Frame: image.Rect(100, 100, 400, 380)})
	status, saved := w.Label("Ready"), ""
	w.Button("Save", func() {
		saved += "+"
		status.SetName("Saved " + saved)
	})
	return w
}

func wantCode(t *testing.T, r *enginetest.Rig, job *engine.Job, call string, code action.Code) {
	t.Helper()
	if result := job.Do(t.Context(), r.Call(call)); result.Error != code {
		t.Fatalf("got %s, want the error %q", action.Encode(result), code)
	}
}

func TestALockStaysWithItsWindow(t *testing.T) {
	for name, c := range map[string]struct {
		title   string
		pid     int
		earlier bool // it was open beside the job's window
		code    action.Code
	}{
		"another process":                 {"入库单 - 测试账套", 2, true, action.TargetNotFound},
		"another process, the same title": {"入库单", 2, false, action.TargetNotFound},
		"a sibling":                       {"红字入库单", 1, true, action.TargetNotFound},
		"the form opened again":           {"入库单", 1, false, ""},
		"the program's next window":       {"入库单 - 明细", 1, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
				if c.earlier {
					openEntry(r, c.title, c.pid)
				}
				first := openEntry(r, "入库单", 1)
				job := r.Job(engine.Options{Yes: true, Windows: []string{"入库单"}})
				wantCode(t, r, job, clickSave, "")
				first.Close()
				if !c.earlier {
					openEntry(r, c.title, c.pid)
				}
				wantCode(t, r, job, clickSave, c.code)
				if c.code != "" {
					r.WantReceived("click Save")
				}
			})
		})
	}
}

func TestANameInEachActionStaysWithItsProcess(t *testing.T) {
	enginetest.Run(t, func(_ *testing.T, r *enginetest.Rig) {
		const save = `{"action":"click","target":"Save","window":"Orders"}`
		openEntry(r, "Orders - test", 2)
		first := openEntry(r, "Orders", 1)
		r.Want(save, action.Changed)
		first.Close()
		r.WantError(save, action.TargetNotFound, "has gone")
		r.WantReceived("click Save")
		r.Do(`{"action":"observe","window":"Orders"}`)
		r.Want(save, action.Changed)
	})
}

func TestARoutinesLockTakesNoLookAlike(t *testing.T) {
	for name, c := range map[string]struct {
		title string
		apps  []string
		code  action.Code
	}{
		"its window":      {"入库单", nil, ""},
		"its program":     {"入库单", []string{"ERP.exe"}, ""},
		"a longer title":  {"红字入库单(退货)", nil, action.TargetNotFound},
		"another company": {"入库单 - 测试账套", []string{"erp"}, action.TargetNotFound},
		"another program": {"入库单", []string{"crm.exe"}, action.TargetNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
				openEntry(r, c.title, 1)
				job := r.OwnJob().Nested(engine.Options{Lock: action.SavedLock([]string{"入库单"}, c.apps)})
				wantCode(t, r, job, clickSave, c.code)
				if c.code != "" {
					r.WantReceived()
				}
			})
		})
	}
}

func TestAHelperProgramMayBeStartedAnew(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		var viewer *desktoptest.Window
		pid := 10
		r.Desk.Open("Orders").Button("Preview", func() {
			pid++
			viewer = openEntry(r, "Viewer", pid)
		})
		job := r.Job(engine.Options{Yes: true, Windows: []string{"Orders", "Viewer"}})
		for range 2 {
			wantCode(t, r, job, `{"action":"click","target":"Preview","window":"Orders","expect":{"window":"Viewer"}}`, "")
			wantCode(t, r, job, `{"action":"click","target":"Save","window":"Viewer"}`, "")
			viewer.Close()
		}
	})
}

func TestALockedJobRestoresItsMinimisedWindow(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		_ = f.Desk.Minimize(t.Context(), f.window.Info())
		wantCode(t, f.Rig, f.Job(engine.Options{Yes: true, Windows: []string{"Orders"}}), clickSave, "")
		f.WantReceived("click Save")
	})
}

func TestGoneBesideAMinimisedWindow(t *testing.T) {
	const untilGone = `{"action":"click","target":"Save","expect":{"gone":"Ready"}}`
	onForm(t, func(t *testing.T, f *form) {
		own := f.window.Info()
		other := f.Desk.OpenAs(desktop.Window{Title: "Log", Kind: desktop.KindDialog, PID: own.PID, Frame: image.Rect(500, 100, 700, 300)})
		_ = f.Desk.Minimize(t.Context(), other.Info())
		f.Want(untilGone, action.Confirmed)

		other = f.Desk.OpenAs(desktop.Window{Title: "Notes", Kind: desktop.KindDialog, PID: own.PID, Frame: image.Rect(500, 100, 700, 300)})
		other.Label("Ready")
		f.onSave(0, func() { _ = f.Desk.Minimize(t.Context(), other.Info()) })
		f.WantError(untilGone, action.ExpectationFailed, "minimised")
	})
}

func TestAnErrorNamesNoHiddenWindow(t *testing.T) {
	for app, named := range map[string]bool{"mail": true, "keepassxc": false} {
		synctest.Test(t, func(t *testing.T) {
			f := enginetest.New(t, func(cfg *config.Config) { cfg.Safety.HideApps = []string{"keepassxc"} })
			openEntry(f, "Orders", 1)
			f.Desk.Before("Button", func() error {
				thief := f.Desk.OpenAs(desktop.Window{Title: "Bank logins", Kind: desktop.KindWindow, PID: 9, App: app})
				return desktop.InterceptedError{By: thief.Info().ID}
			})
			result := f.WantError(clickSave, action.TargetCovered, "may have received it")
			if strings.Contains(result.Detail, "Bank logins") != named {
				t.Errorf("%s: %s", app, result.Detail)
			}
		})
	}
}
