package console

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/app"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

func TestAPanicEndsTheJobAndNotTheConsole(t *testing.T) {
	t.Setenv("ERP_PASSWORD", "hunter2-long")
	r := newRig(t, "secrets: {erp: {env: ERP_PASSWORD}}")
	cfg := r.live.App().Config
	v := &visit{Console: r.Console, w: httptest.NewRecorder(), r: httptest.NewRequest(http.MethodPost, "/tasks", nil)}
	check(t, v.launch(engine.Options{Kind: "run"}, func(context.Context, *app.App, *engine.Job) journal.End {
		panic("lost hunter2-long")
	}))
	r.jobs.Wait()

	run, err := journal.Read(cfg.LogsDir(), "last")
	check(t, err)
	if end := run.End(); end == nil || end.Status != journal.Failed || !strings.Contains(end.Summary, "deskbot.log") {
		t.Errorf("the run ended as %+v", end)
	}
	r.get("/runs/" + run.ID).is(http.StatusOK)
	data, err := os.ReadFile(filepath.Join(cfg.Home, "deskbot.log"))
	check(t, err)
	if log := string(data); !strings.Contains(log, "task_test.go") || strings.Contains(log, "hunter2") {
		t.Errorf("the log holds:\n%s", log)
	}
}
