package compile

import (
	"context"
	"encoding/json"
	"image"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
)

// recordedAction is an action of a run, with what was observed around it.
type recordedAction struct {
	tool       string
	traits     action.Traits
	args       map[string]json.RawMessage // its own, but for the two targets
	target, to *action.Target             // as they were asked for
	expect     *action.Expect             // the one that it met
	timeout    action.Seconds

	intent  action.Intent
	result  action.Result
	checks  []action.Expect
	message string             // what the message box that it opened says
	picture func() *image.RGBA // the window beforehand, or nil

	into, extract string
}

// actionsOf returns the attempts that did or read something. One whose effect was not the expected one still had it.
func (c *Compiler) actionsOf(ctx context.Context, run *journal.Run, attempts []journal.Attempt) (actions []*recordedAction) {
	for _, attempt := range attempts {
		if attempt.Intent == nil || attempt.Result == nil || attempt.Intent.Composite || strings.HasPrefix(attempt.Call.Name, action.RoutinePrefix) {
			continue
		}
		result := attempt.Result.Result
		tookEffect := result.Sent && result.Error == action.ExpectationFailed && result.Outcome != action.Unchanged
		if !result.OK && !tookEffect {
			continue
		}
		a := &recordedAction{tool: attempt.Call.Name, intent: *attempt.Intent, result: result, checks: attempt.Result.Evidence.Checks}
		a.picture = func() *image.RGBA {
			if attempt.Before == nil {
				return nil
			}
			picture, _ := run.Load(attempt.Before) // without it the target has fewer ways
			return picture
		}
		a.message = attempt.Result.Evidence.Message
		a.readArgs(attempt.Call)
		tool, _ := c.Engine.Tool(ctx, a.tool) // the loop's own, such as done, have no traits
		a.traits = tool.Traits
		actions = append(actions, a)
	}
	return actions
}

// readArgs takes apart a call that the engine has accepted.
func (a *recordedAction) readArgs(call action.Call) {
	if a.intent.Server != "" && a.tool != "mcp_call" { // none of the server's own arguments can then be taken for a step's
		a.tool, a.args = "mcp_call", map[string]json.RawMessage{"arguments": call.Args}
		a.set("server", a.intent.Server)
		a.set("tool", a.intent.ServerTool)
		return
	}
	common, own, _ := call.Split()
	_ = json.Unmarshal(own, &a.args)
	for name, target := range map[string]**action.Target{"target": &a.target, "to": &a.to} {
		if json.Unmarshal(a.args[name], target) == nil {
			delete(a.args, name)
		}
	}
	a.timeout = common.Timeout
	if a.result.OK && common.Expect != nil {
		a.expect = common.Expect
		a.expect.Timeout = 0
	}
}

func (a *recordedAction) set(name string, value any) { a.args[name] = action.Encode(value) }

// text returns an argument that is a text, or "".
func (a *recordedAction) text(name string) (value string) {
	_ = json.Unmarshal(a.args[name], &value)
	return value
}

func (a *recordedAction) writes() bool { return a.intent.Effect != action.Read }

// on reports whether it was aimed at a control of one of these roles.
func (a *recordedAction) on(roles ...desktop.Role) bool {
	return a.intent.Control != nil && slices.Contains(roles, a.intent.Control.Role)
}

func (a *recordedAction) plainClick() bool { return a.tool == "click" && a.intent.PlainClick() }

func (a *recordedAction) pressed(chords ...string) bool {
	return a.tool == "key" && slices.Contains(chords, a.intent.Keys.String())
}

func (a *recordedAction) sameControl(other *recordedAction) bool {
	x, y := a.intent, other.intent
	return x.Control != nil && y.Control != nil && x.Window != nil && y.Window != nil && x.Window.ID == y.Window.ID &&
		x.Control.Role == y.Control.Role && x.Control.Name == y.Control.Name && x.Control.Box == y.Control.Box
}

// changed reports whether it had a change of this kind.
func (a *recordedAction) changed(kind action.ChangeKind) bool {
	return slices.ContainsFunc(a.result.Diff, func(c action.Change) bool { return c.Kind == kind })
}
