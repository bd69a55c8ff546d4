package routine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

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
			return r.errorAt(step.Line, "a step cannot run a task, or another routine as a tool: approving this file would not show what that does; "+
				"use {run: NAME} for a routine")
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

// withStandIns adds a value for each variable that has none yet. The result may be known itself, and is only read.
func (r *Routine) withStandIns(known Values) Values {
	values := r.datesOn(time.Now())
	for _, member := range r.family() {
		for _, step := range member.Steps {
			if step.Into != "" {
				values[step.Into] = standIn
			}
		}
	}
	if len(values) == 0 {
		return known
	}
	maps.Copy(values, known)
	return values
}

// standIn passes for a text and for a number.
const standIn = "1"

func standIns(names []string) Values {
	values := Values{}
	for _, name := range names {
		values[name] = standIn
	}
	return values
}

// check makes every step's call with these values, so that a fault shows before the first click.
func (t toolset) check(r *Routine, params Values, lines []Values) error {
	values := r.withStandIns(params)
	for _, p := range r.popups {
		if err := checkConditions(values, p.when); err != nil {
			return r.errorAt(p.step.Line, "%v", err)
		}
		if err := t.checkBlock(r, p.body, values, lines); err != nil {
			return err
		}
	}
	if err := t.checkBlock(r, slices.Concat(r.setup, r.body, r.recover), values, lines); err != nil {
		return err
	}
	_, err := r.windows(values)
	return err
}

func (t toolset) checkBlock(r *Routine, block []statement, values Values, lines []Values) error {
	for _, s := range block {
		if err := t.checkHead(s, values); err != nil {
			return r.errorAt(s.head().Line, "%v", err)
		}
		for _, inner := range r.reachable(s, values) {
			for _, values := range r.valuesInside(s, values, lines) {
				if err := t.checkBlock(r, inner, values, lines); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// reachable leaves out the way that the values alone rule out, whose steps may well not take them.
func (r *Routine) reachable(s statement, values Values) [][]statement {
	b, isBranch := s.(*branch)
	if !isBranch {
		return s.blocks()
	}
	c, negated := b.condition, false
	for len(c.source.Items) == 1 && c.not != nil {
		c, negated = c.not, !negated
	}
	if len(c.source.Items) > 1 || c.equals == nil || !r.isGiven(c.equals[0]) || !r.isGiven(c.equals[1]) {
		return s.blocks()
	}
	if c.isEqual(values) != negated {
		return [][]statement{b.then}
	}
	return [][]statement{b.otherwise}
}

// isGiven reports a text that names no variable.
func (r *Routine) isGiven(v *Value) bool {
	return !slices.ContainsFunc(split(v.Text), func(s segment) bool {
		return s.kind == dateRef || s.kind == placeholder && !slices.Contains(r.ParamNames(), s.text)
	})
}

// valuesInside lists the values with which a statement's steps will run.
func (r *Routine) valuesInside(s statement, values Values, lines []Values) (all []Values) {
	loop, isLoop := s.(*forEach)
	if !isLoop {
		return []Values{values}
	}
	if !r.overGroup(loop) {
		lines = []Values{standIns(loop.columns)}
	}
	for _, line := range lines {
		inside := maps.Clone(values)
		maps.Copy(inside, loop.cells(line))
		all = append(all, inside)
	}
	return all
}

func (t toolset) checkHead(s statement, values Values) error {
	switch s := s.(type) {
	case *branch:
		return checkConditions(values, s.condition)
	case *whileLoop:
		return checkConditions(values, s.condition)
	case *call:
		bound, _, err := s.bind(values)
		if err != nil {
			return err
		}
		return t.check(s.callee, bound, nil)
	case *Step:
		if _, err := s.call(t[s.Action], values); err != nil {
			return err
		}
		if _, err := messageOf(s.dialog, values); err != nil {
			return fmt.Errorf("dialog: %w", err)
		}
		if s.rejected != nil && !t[s.Action].Desktop {
			return errors.New("rejected is for a step on the desktop; after any other, decide with if and reject")
		}
		return checkConditions(values, s.rejected...)
	}
	return nil
}

func (r *Routine) pictures() (all []*Value) {
	for _, step := range r.Steps {
		all = append(all, step.pictures...)
	}
	for _, target := range r.targets {
		all = append(all, templatesIn(target)...)
	}
	return all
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
