package engine

import (
	"context"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
	"deskbot/internal/record"
)

// RecordPerson watches the person work until ctx ends or the stop key is pressed, and journals what they did as
// actions. It returns their number. Ready is called once it is watching.
func (j *Job) RecordPerson(ctx context.Context, ready func()) (int, error) {
	j.recordsPerson.Store(true)
	locator, err := j.engine.parts.GUI.Locator(ctx, action.Request{Scope: &j.scope})
	if err != nil {
		return 0, err
	}
	stopKey, _ := desktop.ParseChord(j.engine.parts.Config.Safety.StopKey)
	actions, err := record.Record(ctx, &locator.Tracker, stopKey, ready)
	for _, done := range actions {
		a := &attempt{Job: j, entry: journal.Action{Call: done.Call, Intent: &done.Intent}, result: done.Result}
		if err := a.writeAhead(); err != nil {
			return 0, err
		}
		a.close(0)
	}
	return len(actions), err
}
