package agent

import (
	"errors"
	"fmt"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

// Earlier reads a run that is to be continued, preceded by those that it continued itself.
func Earlier(logs, id string) ([]*journal.Run, error) {
	run, err := journal.Read(logs, id)
	switch {
	case err != nil:
		return nil, err
	case journal.Live(run.Dir):
		return nil, fmt.Errorf("run %s is still going; `deskbot stop` ends it", run.ID)
	case run.Start().Task == "" || run.Start().Kind == "routine":
		return nil, fmt.Errorf("run %s was not a task in words, so no model can continue it", run.ID)
	}
	for _, event := range run.Events {
		if event.Resumes != "" && event.Resumes < run.ID {
			runs, err := Earlier(logs, event.Resumes)
			if errors.Is(err, journal.ErrNoRun) { // it has been pruned
				break
			}
			return append(runs, run), err
		}
	}
	return []*journal.Run{run}, nil
}

// resume tells the model what the earlier runs did, and the job which of their writes must not be sent again.
func (r *run) resume() string {
	if len(r.task.Earlier) == 0 {
		return ""
	}
	last := r.task.Earlier[len(r.task.Earlier)-1].ID
	_ = r.job.Record(journal.Event{Notice: "resuming run " + last, Resumes: last}) // the next action finds a broken journal
	for _, run := range r.task.Earlier {
		for _, attempt := range run.Attempts() {
			result, intent := attempt.Result, attempt.Intent
			writes := intent != nil && intent.Effect != action.Read && !intent.Composite
			r.job.Recall(attempt)
			what := string(action.Encode(attempt.Call))
			if intent != nil && intent.Summary != "" {
				what = intent.Summary // its refs mean nothing now
			}
			switch {
			case result == nil && writes:
				r.history.record(what, "CUT SHORT: it may or may not have had its effect")
			case result != nil && (result.Sent || result.OK && result.Text != "" && attempt.Call.Name != "observe"):
				r.history.record(what, report(&result.Result))
			}
		}
	}
	return "\n\n" + resumed
}
