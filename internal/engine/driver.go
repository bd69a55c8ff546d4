package engine

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/journal"
)

// Note journals a call that a driver has answered itself, and that touched nothing: a model's question or last word,
// or a call too garbled to perform.
func (j *Job) Note(call action.Call, result action.Result, took time.Duration) {
	a := &attempt{Job: j, entry: journal.Action{Call: call}, result: result}
	if !result.OK && result.Error != action.ToolNotFound {
		tool, _ := j.engine.Tool(context.Background(), call.Name) // the driver's own tools are not among them
		a.tool = tool
		a.withholdUnplaced()
		if tool.Effect == action.Write {
			j.task.noteWrite(tool.Traits, result)
		}
	}
	a.close(took)
}

// Recall tells the job of an attempt in a run that it continues, so that what was sent then is not sent again.
func (j *Job) Recall(earlier journal.Attempt) {
	intent := earlier.Intent
	if intent == nil || intent.Effect == action.Read || intent.Composite {
		return
	}
	var tool action.Tool
	if intent.Input { // looking up any other tool could start an MCP server
		tool, _ = j.engine.Tool(context.Background(), intent.Tool)
		intent.Gesture = tool.Gesture
	}
	if earlier.Result == nil {
		j.noteSent(tool.Traits, *intent, nil)
		return
	}
	result := earlier.Result.Result
	result.Evidence = earlier.Result.Evidence
	switch {
	case result.Sent && result.Outcome == "":
		j.noteSent(tool.Traits, *intent, nil)
	case result.Sent:
		j.noteSent(tool.Traits, *intent, &result)
	}
	j.task.noteWrite(tool.Traits, result)
}
