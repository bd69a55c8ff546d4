package console

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"deskbot/internal/app"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

func TestAPanicWhileAJobEndsLeavesTheConsoleWorking(t *testing.T) {
	r := newRig(t, "")
	opts := engine.Options{Kind: "run", Listener: func(e journal.Event) {
		if e.End != nil {
			panic("while the job ends")
		}
	}}
	var id string
	v := r.visit(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/tasks", nil))
	check(t, v.launch(opts, func(_ context.Context, _ *app.App, job *engine.Job) journal.End {
		id = job.ID()
		panic("while it works")
	}))
	r.jobs.Wait()
	check(t, v.idle())
	r.post("/preferences", "lang", "zh-CN", "back", "/runs/"+id).is(http.StatusOK, "失败", "deskbot 自身出错")
}
