package routine

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/engine"
)

// taskTool hands a task to a model, which would then act under the routine's approval.
const taskTool = "run_task"

// toolset is the tools that a routine uses, by name.
type toolset map[string]stepTool

// stepTool is a tool with its whole schema, which takes longer to make than a call.
type stepTool struct {
	action.Tool
	full *jsonschema.Schema
}

// add looks up the tools of some steps.
func (t toolset) add(ctx context.Context, e *engine.Engine, r *Routine, steps []*Step) error {
	for _, step := range steps {
		if _, known := t[step.Action]; known {
			continue
		}
		if step.Action == taskTool || strings.HasPrefix(step.Action, action.RoutinePrefix) {
			return r.errorAt(step.Line, "a step cannot run a task or another routine: approving this file would not show what that does")
		}
		tool, err := e.Tool(ctx, step.Action)
		if err != nil {
			return r.errorAt(step.Line, "there is no action %q; `deskbot tools` lists them", step.Action)
		}
		t[step.Action] = stepTool{tool, tool.FullSchema()}
	}
	return nil
}

func (t toolset) writes(step *Step) bool { return t[step.Action].Effect != action.Read }

// check makes every step's call with these values, so that a fault shows before the first click.
func (t toolset) check(r *Routine, params Values) error {
	values := maps.Clone(params)
	for _, name := range r.Variables() {
		values[name] = "1" // it passes for a text and for a number
	}
	for _, step := range r.Steps {
		if _, err := step.call(t[step.Action], values); err != nil {
			return r.errorAt(step.Line, "%v", err)
		}
		if _, err := messageOf(step.dialog, values); err != nil {
			return r.errorAt(step.Line, "dialog: %v", err)
		}
	}
	_, err := r.windows(values)
	return err
}

func (r *Routine) pictures() (all []*Value) {
	for _, step := range r.Steps {
		all = append(all, step.pictures...)
	}
	return all
}

func (r *Routine) picturePath(picture *Value) string {
	if filepath.IsAbs(picture.Text) {
		return picture.Text
	}
	return filepath.Join(filepath.Dir(r.Path), picture.Text)
}

// windows returns the lock: the routine's windows, and then those that its steps name besides.
func (r *Routine) windows(values Values) (names []string, err error) {
	if r.Windows == nil {
		return nil, nil
	}
	templates := slices.Clone(r.Windows)
	for _, step := range r.Steps {
		templates = append(templates, step.windows...)
	}
	for i, template := range templates {
		name := fillPlain(template, values)
		empty := strings.TrimSpace(name) == ""
		switch {
		case empty && i < len(r.Windows):
			return nil, action.Errorf(action.BadArguments, "the window %s is empty, and would match any window", template)
		case !empty && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names, nil
}
