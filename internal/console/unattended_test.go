package console

import (
	"net/http"
	"strings"
	"testing"

	"deskbot/internal/batch"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/queue/queuetest"
)

func TestSharedRowsAreShownAndDecidedOnNATS(t *testing.T) {
	server := queuetest.Start(t)
	r := newRig(t, server.Config()+`schedules: [{routine: note, cron: "0 8 * * 1-5"}]`)
	t.Setenv(queuetest.TokenVariable, queuetest.Token)
	r.saveRoutine("note", noteRoutine)
	a, q := r.live.App(), server.Connect(t, 0)
	note, err := a.Routines().Named("note")
	check(t, err)
	var added batch.Added
	for _, name := range []string{"in.csv", "copy.csv"} {
		job, err := a.Engine.Start(engine.Options{})
		check(t, err)
		added, err = batch.Share(t.Context(), a.RoutineRunner(false), job, note, q, batch.Options{Path: r.desk.Write(name, "code,name\nA1,<b>Ann\n")})
		job.End(journal.End{})
		check(t, err)
	}
	path := batchPath(added.Batch)
	r.get("/unattended").is(http.StatusOK, "0 8 * * 1-5", "copy.csv", path, "No desktop is taking rows.")
	page := r.get(path).is(http.StatusOK, "Line 2 is like a row", "<b>Ann")
	if strings.Contains(page.body, "<b>") {
		t.Error("a cell has become markup")
	}
	r.post(path, "line", "2", "seen", "stale", "do", "redo").is(http.StatusUnprocessableEntity, "nothing was decided")
	r.post(path, "line", "2", "seen", page.value("seen"), "do", "skip").is(http.StatusOK, "1 of 1 rows")
	r.post(path, "line", "2", "seen", page.value("seen"), "do", "redo").is(http.StatusUnprocessableEntity)
	if s, err := batch.StatusOf(t.Context(), q, ""); err != nil || s.Counts["skipped"] != 1 {
		t.Fatal(s, err)
	}
	r.get(path+"/results").is(http.StatusOK, "PK")
	server.Kill()
	r.get("/unattended").is(http.StatusOK, "0 8 * * 1-5", "cannot be reached")
}
