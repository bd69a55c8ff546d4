// Package enginetest runs the real engine and desktop tools on a fake desktop and a fake clock.
package enginetest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/gate"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/ocr"
	"deskbot/internal/secret"
)

// Rig is an engine with default settings, and the desktop that it works.
type Rig struct {
	*engine.Engine
	Desk   *desktoptest.Desktop
	GUI    *gui.Controller
	Config *config.Config

	t   *testing.T
	job *engine.Job
}

// Run calls test inside a synctest bubble, where waiting takes no real time.
func Run(t *testing.T, test func(t *testing.T, r *Rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, New(t)) })
}

// New makes a rig, on the real clock unless it is called inside a bubble. Configure changes the default settings.
func New(t *testing.T, configure ...func(*config.Config)) *Rig {
	t.Helper()
	return newRig(t, ocr.Options{ModelDir: t.TempDir()}, configure) // no models: the fake's pixels hold no text
}

// Replay makes a rig whose desktop shows the window of a bug report, and returns that window or its topmost dialog.
// Its picture is read with the OCR models, in a build that has them.
func Replay(t *testing.T, report string, configure ...func(*config.Config)) (*Rig, *desktoptest.Window) {
	t.Helper()
	r := newRig(t, ocr.Options{}, configure)
	window, err := r.Desk.Replay(report)
	if err != nil {
		t.Fatal(err)
	}
	return r, window
}

func newRig(t *testing.T, reader ocr.Options, configure []func(*config.Config)) *Rig {
	t.Helper()
	cfg := config.Default(t.TempDir())
	cfg.Safety.Workspace = t.TempDir()
	for _, change := range configure {
		change(cfg)
	}
	policy, err := gate.New(cfg, []string{cfg.Home})
	if err != nil {
		t.Fatal(err)
	}
	r := &Rig{Desk: desktoptest.New(), Config: cfg, t: t}
	vault, shared := secret.New(cfg), t.TempDir()
	r.GUI = gui.New(gui.Options{
		Config: cfg, Vault: vault, Hides: policy.Hides, Shared: shared,
		Reader: ocr.New(reader),
		Open:   func() (desktop.Desktop, error) { return r.Desk, nil },
	})
	r.Engine = engine.New(engine.Parts{Config: cfg, Policy: policy, Vault: vault, GUI: r.GUI, Shared: shared})
	r.AddSource("", r.GUI.Tools)
	return r
}

// Job starts a job that ends with the test.
func (r *Rig) Job(opts engine.Options) *engine.Job {
	r.t.Helper()
	job, err := r.Start(opts)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { job.End(journal.End{}) })
	return job
}

// Call reads an action in JSON, as `deskbot do` takes it.
func (r *Rig) Call(text string) (call action.Call) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(text), &call); err != nil {
		r.t.Fatalf("%s: %v", text, err)
	}
	return call
}

// OwnJob returns the job that Do uses, which approves everything.
func (r *Rig) OwnJob() *engine.Job {
	if r.job == nil {
		r.job = r.Job(engine.Options{Yes: true})
	}
	return r.job
}

// Do runs an action in the rig's own job.
func (r *Rig) Do(call string) action.Result {
	r.t.Helper()
	return r.OwnJob().Do(r.t.Context(), r.Call(call))
}

// Want is Do, and fails the test unless the action succeeds with this outcome.
func (r *Rig) Want(call string, outcome action.Outcome) action.Result {
	r.t.Helper()
	result := r.Do(call)
	if !result.OK || result.Outcome != outcome {
		r.t.Fatalf("%s\ngot %s, want %s", call, action.Encode(result), outcome)
	}
	return result
}

// WantError is Do, and fails the test unless the action fails with this code, and with a detail that holds words.
func (r *Rig) WantError(call string, code action.Code, words string) action.Result {
	r.t.Helper()
	result := r.Do(call)
	if result.Error != code || !strings.Contains(result.Detail, words) {
		r.t.Fatalf("%s\ngot %s, want %s with %q", call, action.Encode(result), code, words)
	}
	return result
}

// WantReceived fails the test unless the programs got exactly this input.
func (r *Rig) WantReceived(want ...string) {
	r.t.Helper()
	if got := r.Desk.Received(); !slices.Equal(got, want) {
		r.t.Fatalf("the programs received %q, want %q", got, want)
	}
}
