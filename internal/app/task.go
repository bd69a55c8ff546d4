package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/agent"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/model"
)

// RunTask has the configured model work on a task in a job, and says how that ended. Limits that the task leaves at
// zero are the configuration's. The caller ends the job.
func (a *App) RunTask(ctx context.Context, job *engine.Job, task agent.Task) journal.End {
	models, err := model.NewChain(a.Config.Model)
	if err != nil {
		return journal.End{Status: journal.Failed, Summary: err.Error(), Run: job.ID()}
	}
	task.MaxSteps = cmp.Or(task.MaxSteps, a.Config.GUI.MaxSteps)
	task.MaxTokens = cmp.Or(task.MaxTokens, a.Config.Model.MaxRunTokens)
	task.MaxTime = cmp.Or(task.MaxTime, time.Duration(a.Config.Model.MaxRunTime))
	job.BeginTask()
	loop := agent.Agent{
		Models: models, VisionModel: a.Config.VisionModel.Named(),
		Secrets: slices.Sorted(maps.Keys(a.Config.Secrets)), Redact: a.Vault.Redact, Routines: a.guideRoutines(),
	}
	return loop.Run(ctx, job, task)
}

type taskArgs struct {
	Task     string `json:"task" jsonschema:"what to do, in words"`
	Window   string `json:"window,omitempty" jsonschema:"lock onto the window with this in its title"`
	MaxSteps int    `json:"max_steps,omitempty" jsonschema:"the most turns of the model"`
}

// addTask registers the tool by which other programs hand over a whole task.
func (a *App) addTask() {
	a.Engine.Add(action.Define(agent.TaskTool, action.Write,
		"Have deskbot's own model carry out a whole task. The answer says whether the result was verified on the screen.",
		func(_ context.Context, req action.Request, args taskArgs) (*action.Step, error) {
			if strings.TrimSpace(args.Task) == "" || args.MaxSteps < 0 {
				return nil, action.Errorf(action.BadArguments, "give a task in words, and max_steps from 1")
			}
			var opts engine.Options
			if req.Window != "" {
				opts.Windows = []string{req.Window}
			}
			task := agent.Task{Text: args.Task, MaxSteps: args.MaxSteps, MaxTime: req.Timeout.Or(0)}
			return &action.Step{
				Intent: action.Intent{Summary: "run the task: " + args.Task, Composite: true},
				Perform: func(ctx context.Context, result *action.Result) error {
					return reportTask(a.RunTask(ctx, engine.JobOf(ctx).Nested(opts), task), result)
				},
			}, nil
		}))
}

func reportTask(end journal.End, result *action.Result) error {
	result.Text, result.Data, result.Sent = end.Summary, action.Encode(end), end.Steps > 0 && end.Status != journal.Planned
	code := action.ToolFailed
	switch end.Status {
	case journal.Planned:
		result.Outcome = action.Planned
		return nil
	case journal.Done:
		result.Outcome = action.Unverified
		if end.Verified {
			result.Outcome = action.Confirmed
		}
		return nil
	case journal.Refused:
		code = action.Denied
	case journal.Stopped:
		code = action.Stopped
	}
	result.Text = ""
	return action.Errorf(code, "the task ended as %s: %s", end.Status, end.Summary)
}
