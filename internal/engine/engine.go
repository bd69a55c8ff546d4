// Package engine is the one path that every action takes, whoever asks:
// validate → locate → gate → check again → perform → settle → verify → journal.
package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/gate"
	"deskbot/internal/gui"
	"deskbot/internal/secret"
)

// Parts are what an engine is made of.
type Parts struct {
	Config  *config.Config
	Policy  *gate.Policy
	Vault   *secret.Vault
	GUI     *gui.Controller
	Shared  string // the folder of the files that all of this user's processes keep for this desktop
	Version string
}

// Engine knows the tools, and starts the jobs that call them. It is safe for concurrent use.
type Engine struct {
	parts   Parts
	sources []source
	turn    chan struct{} // held by the one job of this process that has the lease

	mu     sync.Mutex
	active []*Job
	watch  *inputWatch // nil while no job is active
}

type source struct {
	prefix string
	list   Source
}

// Source lists tools. Want is the name that is being looked for, so that it may leave out the others; or "" for all.
type Source func(ctx context.Context, want string) []action.Tool

// New makes an engine with no tools.
func New(parts Parts) *Engine { return &Engine{parts: parts, turn: make(chan struct{}, 1)} }

// Add registers tools that never change. Like AddSource, it is for assembly, before the first job.
func (e *Engine) Add(tools ...action.Tool) {
	e.AddSource("", func(context.Context, string) []action.Tool { return tools })
}

// AddSource registers tools that may come and go, all of whose names begin with prefix. To find a tool by name, list is
// called only if the name has that prefix and no earlier source had the tool, so it may start servers.
func (e *Engine) AddSource(prefix string, list Source) {
	e.sources = append(e.sources, source{prefix, list})
}

// Tools lists every tool, also those that are Denied or Missing.
func (e *Engine) Tools(ctx context.Context) []action.Tool {
	var tools []action.Tool
	for _, s := range e.sources {
		tools = append(tools, s.list(ctx, "")...)
	}
	return tools
}

// Offered lists the tools that can work here, for a model or an MCP client.
func (e *Engine) Offered(ctx context.Context) []action.Tool {
	return slices.DeleteFunc(e.Tools(ctx), func(t action.Tool) bool { return t.Missing != nil })
}

// Tool finds a tool by name, or reports TOOL_NOT_FOUND.
func (e *Engine) Tool(ctx context.Context, name string) (action.Tool, error) {
	notFound := action.Errorf(action.ToolNotFound, "there is no tool %q; use one of those available", name)
	for _, s := range e.sources {
		if !strings.HasPrefix(name, s.prefix) {
			continue
		}
		for _, tool := range s.list(ctx, name) {
			if tool.Name == name {
				return tool, nil
			}
			if tool.Missing == nil && tool.Denied == "" {
				notFound.Available = append(notFound.Available, tool.Name)
			}
		}
	}
	return action.Tool{}, notFound
}

// Look observes the desktop outside any job, and so leaves no journal. Windows, if given, lock it as in Options.
func (e *Engine) Look(ctx context.Context, windows []string, look gui.Look) (gui.View, error) {
	return e.look(ctx, gui.NewState().Scope(windows...), look)
}

func (e *Engine) look(ctx context.Context, scope *action.Scope, look gui.Look) (gui.View, error) {
	view, err := e.parts.GUI.Look(ctx, scope, look)
	view.Text = e.parts.Vault.Redact(view.Text)
	view.Data = action.MapStrings(view.Data, e.parts.Vault.Redact)
	return view, err
}

// Active lists the jobs of this process that are at work: neither waiting for a request nor ended.
func (e *Engine) Active() []*Job {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.active)
}

func (e *Engine) setActive(job *Job, active bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.active = slices.DeleteFunc(e.active, func(j *Job) bool { return j == job })
	if active {
		e.active = append(e.active, job)
	}
	switch {
	case e.watch == nil && len(e.active) > 0:
		e.watch = newInputWatch()
	case e.watch != nil && len(e.active) == 0:
		e.watch.cancel()
		e.watch = nil
	}
}
