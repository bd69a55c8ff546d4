package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/routine"
)

// Healer has a model do a routine's failed step, and compiles what it did. It serves one session.
type Healer struct {
	Compiler *Compiler
	Logs     string // the journals, from which a repair is read
	Redact   func(string) string
	// RunTask has the model work on a task. It does not end the job.
	RunTask func(ctx context.Context, job *engine.Job, task string) journal.End

	repairs map[*routine.Step][]*yaml.Node // by the step that they replace
}

// Heal implements routine.Healer.
func (h *Healer) Heal(ctx context.Context, job *engine.Job, failure routine.Failure) (repair []*routine.Step, sent bool, err error) {
	before, err := h.read(job)
	if err != nil {
		return nil, false, err
	}
	end := h.RunTask(ctx, job, h.Redact(healingTask(failure)))
	run, err := h.read(job)
	if err != nil {
		return nil, true, err
	}
	attempts := run.Attempts()[len(before.Attempts()):]
	sent = slices.ContainsFunc(attempts, func(a journal.Attempt) bool { return a.Result == nil || a.Result.Sent })
	if end.Status != journal.Done {
		codes := map[journal.Status]action.Code{journal.Stopped: action.Stopped, journal.Refused: action.Denied}
		return nil, sent, action.Errorf(cmp.Or(codes[end.Status], action.ToolFailed), "it ended as %s: %s", end.Status, end.Summary)
	}
	step := failure.Step
	actions := slices.DeleteFunc(simplify(h.Compiler.actionsOf(ctx, run, attempts)), func(a *recordedAction) bool {
		return !a.writes() && (step.Into == "" || a.tool != step.Action)
	})
	if len(actions) == 0 {
		return nil, sent, errors.New("it did nothing")
	}
	if err := failure.Verify(actions[len(actions)-1].result); err != nil {
		return nil, sent, err
	}
	repair, err = h.stepsFor(ctx, failure, actions)
	return repair, sent, err
}

func (h *Healer) read(job *engine.Job) (*journal.Run, error) {
	if err := job.Flush(); err != nil {
		return nil, err
	}
	return journal.Read(h.Logs, job.ID())
}

func healingTask(f routine.Failure) string {
	at, steps := f.Step.Number-1, f.Routine.Steps
	var task strings.Builder
	fmt.Fprintf(&task, "A saved routine works this program, which has changed so that one step no longer finds its target.\n")
	for _, done := range steps[max(at-3, 0):at] {
		fmt.Fprintf(&task, "Done already, and not to be done again: %s\n", done.Describe(f.Values))
	}
	fmt.Fprintf(&task, "The step that failed, having sent nothing: %s\nThe failure: %q\n", f.Step.Describe(f.Values), f.Detail)
	if at+1 < len(steps) {
		fmt.Fprintf(&task, "The routine will go on by itself with: %s\n", steps[at+1].Describe(f.Values))
	}
	task.WriteString("Do what the failed step was meant to do, and nothing more. Its control may have been renamed, or moved to " +
		"a menu, a context menu or another tab. Then call done. If you are not sure which control is meant, give up.")
	return task.String()
}

// stepsFor compiles a repair. Its last step takes over the failed step's checks and variable.
func (h *Healer) stepsFor(ctx context.Context, f routine.Failure, actions []*recordedAction) (repair []*routine.Step, err error) {
	dir, file := filepath.Split(f.Routine.Path)
	w := h.Compiler.writer(strings.TrimSuffix(file, filepath.Ext(file)), actions, bindingsOf(f.Values), nil)
	nodes, err := w.steps(ctx)
	if err != nil {
		return nil, err
	}
	for i, node := range nodes {
		for _, key := range []string{"window", "expect", "timeout", "extract", "into", "rejected", "commits"} {
			if value := f.Step.Source.Get(key); value != nil && (key == "window" || i == len(nodes)-1) {
				setField(node, key, nodeOfValue(value))
			}
		}
		step, err := f.Routine.ParseStep(node)
		if err != nil {
			return nil, err
		}
		repair = append(repair, step)
	}
	if err := w.writePictures(filepath.Clean(dir)); err != nil {
		return nil, err
	}
	if h.repairs == nil {
		h.repairs = map[*routine.Step][]*yaml.Node{}
	}
	h.repairs[f.Step] = nodes
	return repair, nil
}

// Patch implements routine.Healer.
func (h *Healer) Patch(r *routine.Routine) (file []byte, diff string, err error) {
	return edit(r, func(root *yaml.Node) {
		for step, repair := range h.repairs {
			if list, i := findStep(root, step); list != nil {
				repair[0].HeadComment = list.Content[i].HeadComment
				list.Content = slices.Replace(list.Content, i, i+1, repair...)
			}
		}
	})
}
