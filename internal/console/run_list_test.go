package console

import (
	"net/http"
	"strings"
	"testing"

	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

func (r *rig) endedRun(opts engine.Options, end journal.End) string {
	job, err := r.live.App().Engine.Start(opts)
	check(r.t, err)
	return job.End(end).Run
}

func TestRunsAreSearchedAndFiltered(t *testing.T) {
	r := newRig(t, "")
	r.endedRun(engine.Options{Kind: "run", Task: "Book in ＡＢ-7"}, journal.End{Status: journal.Done, Verified: true})
	r.endedRun(engine.Options{Kind: "routine", Task: "新增客户"}, journal.End{Status: journal.Failed})
	for query, want := range map[string]string{
		"q=ab-7+book": "Book", "q=客户": "新增", "state=trouble": "新增", "state=good&days=1": "Book", "kind=routine": "新增", "q=ab-7&kind=routine": "No run matches",
	} {
		page := r.get("/runs?"+query).is(http.StatusOK, want)
		if strings.Count(page.body, `class="title"`) > 1 {
			t.Errorf("%s lists both", query)
		}
	}
}

func TestADryRunSaysSoAndIsGivenAgainAsOne(t *testing.T) {
	r := newRig(t, "model: {provider: openai, model_name: m, api_base: 'https://model.invalid/v1'}")
	run := r.endedRun(engine.Options{Kind: "run", Task: strings.Repeat("Dear all, ", 99), DryRun: true}, journal.End{Status: journal.Planned, Summary: "Booked in."})
	r.get("/runs/"+run).is(http.StatusOK, "<h2>This was a dry run. Nothing was changed.</h2>", "…</h1>")
	const ticked = `name="dry_run" checked`
	r.get("/?again="+run).is(http.StatusOK, ticked)
	if strings.Contains(r.get("/?real&again="+run).body, ticked) {
		t.Error("for real is a dry run too")
	}
}
