// Package compile turns the journal of a run into a routine, and a model's repair into steps of one.
package compile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/disk"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
	"deskbot/internal/ocr"
	"deskbot/internal/routine"
)

// Compiler turns runs into routines.
type Compiler struct {
	Library routine.Library
	Engine  *engine.Engine // knows the tools
	Reader  *ocr.Reader    // finds the texts that serve as anchors
}

// Options say what a run is saved as.
type Options struct {
	Name    string
	Params  routine.Values // each with the value that it had in the run; by default the values that the task names
	Replace bool           // a routine of that name

	// Columns, if set, stand in the place of Params: each becomes a parameter if the run entered its value.
	Columns     []Column
	Description string // by default the task
}

// Column is a column of a file of rows.
type Column struct {
	Param, Value string
	Optional     bool // its cell may be empty
}

// Check reports what is wrong with the options, as far as that shows before there is a run.
func (as Options) Check(l routine.Library) error {
	name := as.Name
	if err := routine.CheckName(name); err != nil {
		return err
	}
	if err := checkParams(as.Params); err != nil || as.Replace {
		return err
	}
	if l.Has(name) {
		return action.Errorf(action.BadArguments, "there is a routine %s already; `deskbot routine save RUN NAME` saves "+
			"under another name, or with --replace in its place", name)
	}
	return nil
}

// Save writes the routine of a run that got its job done, and returns it as it reads back.
func (c *Compiler) Save(ctx context.Context, run *journal.Run, as Options) (*routine.Routine, error) {
	if err := as.Check(c.Library); err != nil {
		return nil, err
	}
	if end := run.End(); end == nil || end.Status != journal.Done {
		return nil, action.Errorf(action.BadArguments, "run %s did not end as done, so it shows no way of doing its job", run.ID)
	}
	params := bindingsOf(as.Params)
	for _, b := range params { // the journal has each value as it was shown
		b.value = c.Engine.Redact(b.value)
	}
	actions := fromFirstTab(simplify(c.actionsOf(ctx, run, run.Attempts())))
	if as.Columns != nil {
		var err error
		if params, err = fromColumns(as.Columns, actions); err != nil {
			return nil, err
		}
	} else if len(params) == 0 {
		params = fromTask(run.Start().Task, actions)
	}
	actions, variables := withVariables(actions, params)
	if len(actions) == 0 {
		return nil, action.Errorf(action.BadArguments, "run %s did nothing that could be done again", run.ID)
	}
	w := c.writer(as.Name, actions, params, variables)
	w.adoptFinalExpect(run)
	windows := w.nameWindows(run.Start().Windows)
	steps, err := w.steps(ctx)
	if err != nil {
		return nil, err
	}
	head := header{Format: routine.Format, Name: as.Name, Window: windows, App: w.apps()}
	for _, b := range params {
		if !b.used && as.Columns != nil {
			continue
		}
		if !b.used {
			return nil, action.Errorf(action.BadArguments, "the run did not use the value %q, so it cannot be the parameter %s", b.value, b.name)
		}
		head.Params = append(head.Params, as.declaration(b.name))
	}
	start := run.Start()
	if start.Kind == "run" {
		head.Description = cmp.Or(as.Description, params.plain(start.Task))
	}
	return w.write(c.Library.Path(as.Name), head, steps)
}

// declaration returns a parameter as the file has it.
func (as Options) declaration(name string) json.RawMessage {
	if !slices.ContainsFunc(as.Columns, func(c Column) bool { return c.Param == name && c.Optional }) {
		return action.Encode(name)
	}
	return action.Encode(struct {
		Name    string `json:"name"`
		Default string `json:"default"`
	}{Name: name})
}

// header is a routine's file above its steps.
type header struct {
	Format      int               `json:"format"`
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	Window      []string          `json:"window,omitempty"`
	App         []string          `json:"app,omitempty"`
	Params      []json.RawMessage `json:"params,omitempty"`
}

func (w *writer) write(path string, head header, steps []*yaml.Node) (*routine.Routine, error) {
	root := nodeOf(action.Encode(head))
	for _, key := range []string{"window", "app"} {
		if list := field(root, key); list != nil && len(list.Content) == 1 {
			*list = *list.Content[0]
		}
	}
	root.Style = 0
	root.Content = append(root.Content, text("steps"), &yaml.Node{Kind: yaml.SequenceNode, Content: steps})
	data, err := render(root)
	if err != nil {
		return nil, err
	}
	r, err := routine.Parse(data, path)
	if err != nil {
		return nil, fmt.Errorf("the run cannot be written as a routine: %w", err)
	}
	if err := w.writePictures(filepath.Dir(path)); err != nil {
		return nil, err
	}
	return r, disk.WriteFile(path, data, 0o600)
}

func (w *writer) writePictures(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for name, data := range w.pictures {
		file := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), disk.WriteFile(file, data, 0o600))
	}
	return err
}
