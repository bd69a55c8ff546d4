package app

import (
	"context"
	"fmt"

	"deskbot/internal/action"
	"deskbot/internal/agent"
	"deskbot/internal/compile"
	"deskbot/internal/engine"
	"deskbot/internal/guide"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// healingSteps is the most turns that a model gets for repairing one step.
const healingSteps = 10

// addRoutines registers each saved routine as a tool.
func (a *App) addRoutines() {
	a.Engine.AddSource(action.RoutinePrefix, func(context.Context, string) []action.Tool {
		return a.RoutineRunner(false).Tools(a.Routines())
	})
}

// Routines are the saved routines.
func (a *App) Routines() routine.Library { return routine.Library(a.Config.RoutinesDir()) }

// guideRoutines describes the saved routines that can be read, for a small model.
func (a *App) guideRoutines() (routines []guide.Routine) {
	for _, entry := range a.Routines().List() {
		r := entry.Routine
		if r == nil {
			continue
		}
		described := guide.Routine{Tool: r.ToolName(), Name: r.Name, Description: r.Description}
		for _, p := range r.Params {
			described.Params = append(described.Params, guide.Param{Name: p.Name, Description: p.Description, Optional: p.Default != nil})
		}
		routines = append(routines, described)
	}
	return routines
}

// RoutineRunner runs routines. With heal, the model may repair a step that finds no target.
func (a *App) RoutineRunner(heal bool) *routine.Runner {
	runner := &routine.Runner{Home: a.Config.Home, Library: a.Routines(), Redact: a.Vault.Redact}
	if heal {
		runner.Healer = &compile.Healer{Compiler: a.Compiler(), Logs: a.Config.LogsDir(), Redact: a.Vault.Redact, RunTask: a.heal}
	}
	return runner
}

// RunRoutine does a routine once, with no model. The caller ends the job.
func (a *App) RunRoutine(ctx context.Context, job *engine.Job, r *routine.Routine, values map[string]string) routine.Outcome {
	return a.RoutineRunner(false).Run(ctx, job, r, values)
}

// Compiler turns runs and places into a routine's steps.
func (a *App) Compiler() *compile.Compiler {
	return &compile.Compiler{Library: a.Routines(), Engine: a.Engine, Reader: a.Reader}
}

// SaveRoutine turns a run into a routine.
func (a *App) SaveRoutine(ctx context.Context, runID string, as compile.Options) (*routine.Routine, error) {
	run, err := journal.Read(a.Config.LogsDir(), runID)
	if err != nil {
		return nil, action.Errorf(action.BadArguments, "%v", err)
	}
	return a.Compiler().Save(ctx, run, as)
}

func (a *App) heal(ctx context.Context, job *engine.Job, task string) journal.End {
	return a.RunTask(ctx, job, agent.Task{Text: task, MaxSteps: healingSteps, Brief: true})
}

// Record watches the person work until the job is stopped, and writes what they did into its journal, from which a
// routine can then be saved. Ready is called once it is watching. The caller ends the job.
func (a *App) Record(ctx context.Context, job *engine.Job, ready func()) journal.End {
	ctx, cancel := job.Context(ctx)
	defer cancel()
	count, err := job.RecordPerson(ctx, ready)
	switch {
	case err != nil:
		return journal.End{Status: journal.Failed, Summary: err.Error()}
	case count == 0:
		return journal.End{Status: journal.Failed, Summary: "nothing was recorded"}
	}
	return journal.End{Status: journal.Done, Summary: fmt.Sprintf("recorded %d actions of the person's", count)}
}
