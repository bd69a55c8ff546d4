package routine

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/engine"
)

// taskTool hands a task to a model, which would then act under the routine's approval.
const taskTool = "run_task"

// toolset is the tools that a routine uses, by name.
type toolset map[string]action.Tool

// add looks up the tools of some steps.
func (t toolset) add(ctx context.Context, e *engine.Engine, r *Routine, steps []*Step) error {
	for _, step := range steps {
		if _, known := t[step.Action]; known {
			continue
		}
		if step.Action == taskTool || strings.HasPrefix(step.Action, action.RoutinePrefix) {
			return r.fault(step.node, "a step cannot run a task or another routine: approving this file would not show what that does")
		}
		tool, err := e.Tool(ctx, step.Action)
		if err != nil {
			return r.fault(step.node, "there is no action %q; `deskbot tools` lists them", step.Action)
		}
		t[step.Action] = tool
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
			return r.fault(step.node, "%v", err)
		}
	}
	_, err := r.windows(values)
	return err
}

// prepare finds the routine's tools and pictures.
func (r *Routine) prepare(ctx context.Context, e *engine.Engine) (toolset, error) {
	for _, picture := range r.pictures() {
		if _, err := os.Stat(r.picturePath(picture)); err != nil {
			return nil, r.fault(picture, "the picture %s is missing; keep a routine's pictures beside it", r.picturePath(picture))
		}
	}
	tools := toolset{}
	return tools, tools.add(ctx, e, r, r.Steps)
}

// pictures lists the places that name a template by a fixed name.
func (r *Routine) pictures() (found []*yaml.Node) {
	var search func(target *yaml.Node)
	search = func(target *yaml.Node) {
		if template := field(target, "template"); template != nil && !strings.Contains(template.Value, "{{") {
			found = append(found, template)
		}
		for _, child := range target.Content {
			search(child)
		}
	}
	for _, step := range r.Steps {
		for key, value := range fields(step.args) {
			if (key.Value == "target" || key.Value == "to") && !strings.HasPrefix(step.Action, "mcp_") {
				search(value)
			}
		}
	}
	return found
}

func (r *Routine) picturePath(n *yaml.Node) string {
	if filepath.IsAbs(n.Value) {
		return n.Value
	}
	return filepath.Join(filepath.Dir(r.Path), n.Value)
}

// windows returns the lock: the routine's windows, and then those that its steps name besides.
func (r *Routine) windows(values Values) (names []string, err error) {
	templates := slices.Clone(r.Windows)
	for _, step := range r.Steps {
		for _, holder := range []*yaml.Node{step.args, field(step.args, "target"), field(step.args, "to")} {
			if own := field(holder, "window"); own != nil && r.Windows != nil && !strings.HasPrefix(step.Action, "mcp_") {
				templates = append(templates, own.Value)
			}
		}
	}
	for i, template := range templates {
		name, _ := setting{}.fill(template, values)
		switch empty := strings.TrimSpace(name) == ""; {
		case empty && i < len(r.Windows):
			return nil, action.Errorf(action.BadArguments, "the window %s is empty, and would match any window", template)
		case !empty && !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names, nil
}
