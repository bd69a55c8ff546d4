package locate_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/locate"
	"deskbot/internal/ocr"
	"deskbot/internal/scene"
)

// rig is a locator on a fake desktop with a fake clock. The program "vault" is hidden.
type rig struct {
	*locate.Locator
	t    *testing.T
	desk *desktoptest.Desktop
}

func run(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		desk := desktoptest.New()
		observer := &scene.Observer{
			Desk: desk, Reader: ocr.New(ocr.Options{ModelDir: t.TempDir()}), Shared: t.TempDir(), TreeLimit: time.Second,
			Hides:  func(app, _, _ string) bool { return app == "vault" },
			Redact: func(text string) string { return text },
		}
		scope := &action.Scope{Attention: &action.Attention{}, Workspace: t.TempDir(), Scratch: t.TempDir()}
		test(t, &rig{t: t, desk: desk, Locator: &locate.Locator{Tracker: locate.Tracker{
			Request: action.Request{Scope: scope}, Desk: desk, Observer: observer, History: &locate.History{}, Writes: true,
		}}})
	})
}

func (r *rig) find(target action.Target) *locate.Spot {
	r.t.Helper()
	at, err := r.Find(r.t.Context(), target, locate.Criteria{})
	if err != nil {
		r.t.Fatalf("%s: %v", target, err)
	}
	return at
}

func (r *rig) miss(target action.Target, code action.Code, words string, checks ...locate.Check) {
	r.t.Helper()
	_, err := r.Find(r.t.Context(), target, locate.Criteria{Checks: checks})
	r.wantError(err, code, words)
}

func (r *rig) wantError(err error, code action.Code, words string) {
	r.t.Helper()
	if err == nil || action.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("got %v, want %s with %q", err, code, words)
	}
}
