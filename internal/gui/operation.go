package gui

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// State is what the desktop tools keep from one action of a job to the next. The job owns it.
type State struct {
	Attention action.Attention

	history    locate.History
	memory     verify.Memory
	memo       scene.Memo
	lastBefore atomic.Pointer[scene.Scene] // the baseline of the last write, for keepScene
	counters   map[string]bool             // see verify.Settler
	entries    verify.Entries
	grids      map[desktop.NodeID]*gridRows // the long ones, before the last write
	commits    bool                         // that write was meant to store something
	lastPress  pressMark
	below      []string // the texts under the field that was typed into last, as they were beforehand
	openers    []opener // what opened the menus that are open
}

// NewState returns the state of a job that has done nothing yet.
func NewState() *State {
	return &State{counters: map[string]bool{}}
}

// Scope returns a scope that gives the tools this state, locked onto the windows if any are named.
func (s *State) Scope(windows ...string) *action.Scope {
	scope := &action.Scope{Attention: &s.Attention, Desktop: s}
	scope.Narrow(&action.Lock{Names: windows})
	return scope
}

// operation is one desktop action, from its preparation to its outcome.
type operation struct {
	locate.Locator
	state *State
	sent  sentFlag
	known action.Intent // see defineChecked

	before  *scene.Scene // the observation just before the input
	form    *scene.Pane  // whose fields the input acts on
	aimedAt *locate.Spot
	far     *farRow // set while the target has still to be scrolled to
	// openedByHover says that the target's menu opened as the pointer arrived, so that a press would close it.
	openedByHover bool
}

// Locator connects to the desktop, for one action or recording.
func (c *Controller) Locator(ctx context.Context, req action.Request) (*locate.Locator, error) {
	desk, err := c.Desktop()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, locate.CallLimit)
	defer cancel()
	if err := desk.Ready(ctx); err != nil {
		return nil, err
	}
	settings := c.opts.Config.GUI
	observer := &scene.Observer{
		Desk: desk, Reader: c.opts.Reader, Shared: c.opts.Shared, Hides: c.opts.Hides,
		Redact: c.opts.Vault.Redact, Recognize: c.opts.Vault.Recognize,
		TreeLimit: max(treeTime(), time.Duration(settings.Settle)), Memo: &req.Scope.Desktop.(*State).memo,
	}
	return &locate.Locator{Grounder: c.opts.Grounder, Tracker: locate.Tracker{
		Request: req, Desk: desk, Observer: observer, Settings: settings, Sense: scene.AsNeeded,
		History: &req.Scope.Desktop.(*State).history,
	}}, nil
}

func (c *Controller) begin(ctx context.Context, req action.Request, writes bool) (*operation, error) {
	locator, err := c.Locator(ctx, req)
	if err != nil {
		return nil, err
	}
	locator.Writes = writes
	return &operation{Locator: *locator, state: req.Scope.Desktop.(*State)}, nil
}

// define declares a tool that needs the desktop.
func define[A any](c *Controller, name string, effect action.Effect, traits action.Traits, description string,
	prepare func(ctx context.Context, o *operation, args A) (*action.Step, error),
) action.Tool {
	return defineChecked(c, name, effect, traits, description, func(A) (action.Intent, error) { return action.Intent{}, nil }, prepare)
}

// defineChecked is define for a tool whose arguments alone can be invalid or denied. Check returns the intent as far as
// they tell it, so that the gate can judge that even where there is no desktop or target.
func defineChecked[A any](c *Controller, name string, effect action.Effect, traits action.Traits, description string,
	check func(args A) (action.Intent, error), prepare func(ctx context.Context, o *operation, args A) (*action.Step, error),
) action.Tool {
	tool := action.Define(name, effect, description, func(ctx context.Context, req action.Request, args A) (*action.Step, error) {
		known, err := check(args)
		if err != nil {
			return nil, err
		}
		var step *action.Step
		o, err := c.begin(ctx, req, effect == action.Write)
		if err == nil {
			o.known, o.Observer.Trusting = known, traits.Gesture == action.Typing && req.Expect == nil
			step, err = prepare(ctx, o, args)
		}
		switch {
		case step == nil && known.Input:
			step = &action.Step{Intent: known}
		case err == nil && o.Writes:
			step.Perform, step.Shown = o.sent.around(step.Perform), o.shown
			o.guardEntries(step, traits.Gesture)
		}
		return step, err
	})
	tool.Desktop, tool.Traits = true, traits
	return tool
}

// aimAt completes a write's intent with where it would land.
func (o *operation) aimAt(intent *action.Intent, doing string, at *locate.Spot) {
	o.form, o.aimedAt = o.FillIntent(intent, doing, at), at
}

// shown lists the values of the form that the input acts on, in the latest observation.
func (o *operation) shown() []action.Shown {
	if o.form == nil {
		return nil
	}
	return o.Now.Pane(o.form.Window.ID).Shown(time.Now())
}

// reportTarget says in a result where input goes. From here on the job works in that window.
func (o *operation) reportTarget(result *action.Result, at *locate.Spot) {
	result.Via = at.Via
	if at.Via != "" {
		result.Point = action.PointOf(at.Point)
	}
	o.WorkIn(o.Now.Windows, at.Window)
}

// treeTime is the least that a window gets to describe itself. UI Automation is slow over large ones, and Windows tells
// sooner by other means that a program is hung.
func treeTime() time.Duration {
	if runtime.GOOS == "windows" {
		return locate.CallLimit
	}
	return locate.DefaultSettle
}
