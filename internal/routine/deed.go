package routine

import (
	"encoding/json"
	"image"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/journal"
)

// deed is an action of a run, with what was observed around it, on its way to becoming a step.
type deed struct {
	tool       string
	args       map[string]json.RawMessage // its own, but for the two targets
	target, to *action.Target             // as they were asked for
	expect     *action.Expect             // the one that it met
	timeout    action.Seconds

	intent  action.Intent
	result  action.Result
	checks  []action.Expect
	picture func() *image.RGBA // the window beforehand, or nil

	into, extract string
}

// deedsOf returns the attempts that did or read something. One whose effect was not the expected one still had it.
func deedsOf(run *journal.Run, attempts []journal.Attempt) (deeds []*deed) {
	for _, a := range attempts {
		if a.Intent == nil || a.Result == nil || a.Intent.Composite || strings.HasPrefix(a.Call.Name, action.RoutinePrefix) {
			continue
		}
		result := a.Result.Result
		tookEffect := result.Sent && result.Error == action.ExpectationFailed && result.Outcome != action.Unchanged
		if !result.OK && !tookEffect {
			continue
		}
		d := &deed{tool: a.Call.Name, intent: *a.Intent, result: result, checks: a.Result.Evidence.Checks}
		d.picture = func() *image.RGBA {
			if a.Before == nil {
				return nil
			}
			picture, _ := run.Load(a.Before) // without it the target has fewer ways
			return picture
		}
		d.readArgs(a.Call)
		deeds = append(deeds, d)
	}
	return deeds
}

// readArgs takes apart a call that the engine has accepted.
func (d *deed) readArgs(call action.Call) {
	if d.intent.Server != "" && d.tool != "mcp_call" { // none of the server's own arguments can then be taken for a step's
		d.tool, d.args = "mcp_call", map[string]json.RawMessage{"arguments": call.Args}
		d.set("server", d.intent.Server)
		d.set("tool", d.intent.ServerTool)
		return
	}
	common, own, _ := call.Split()
	_ = json.Unmarshal(own, &d.args)
	for name, target := range map[string]**action.Target{"target": &d.target, "to": &d.to} {
		if json.Unmarshal(d.args[name], target) == nil {
			delete(d.args, name)
		}
	}
	if d.timeout = common.Timeout; d.result.OK && common.Expect != nil {
		d.expect = common.Expect
		d.expect.Timeout = 0
	}
}

func (d *deed) set(name string, value any) { d.args[name] = action.Encode(value) }

// text returns an argument that is a text, or "".
func (d *deed) text(name string) (value string) {
	_ = json.Unmarshal(d.args[name], &value)
	return value
}

func (d *deed) writes() bool { return d.intent.Effect != action.Read }

// on reports whether it was aimed at a control of one of these roles.
func (d *deed) on(roles ...desktop.Role) bool {
	return d.intent.Control != nil && slices.Contains(roles, d.intent.Control.Role)
}

func (d *deed) plainClick() bool {
	count := string(d.args["count"])
	return d.tool == "click" && d.intent.Button == string(desktop.Left) && d.intent.Keys == nil && (count == "" || count == "1")
}

func (d *deed) pressed(chords ...string) bool {
	return d.tool == "key" && slices.Contains(chords, d.intent.Keys.String())
}

func (d *deed) sameControl(other *deed) bool {
	a, b := d.intent, other.intent
	return a.Control != nil && b.Control != nil && a.Window != nil && b.Window != nil && a.Window.ID == b.Window.ID &&
		a.Control.Role == b.Control.Role && a.Control.Name == b.Control.Name && a.Control.Box == b.Control.Box
}

// flip is a reported change of one element, such as: text "Ready" is now "Saved", or: tab "General" is now selected.
type flip struct {
	role desktop.Role
	name string
	now  string
}

func (d *deed) flips() (flips []flip) {
	for _, change := range d.result.Changes {
		role, rest, _ := strings.Cut(change, " ")
		f := flip{role: desktop.Role(role)}
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			f.name, _ = strconv.Unquote(quoted)
			rest = strings.TrimPrefix(rest[len(quoted):], " ")
		}
		var changed bool
		if f.now, changed = strings.CutPrefix(rest, "is now "); !changed {
			continue
		}
		if shown, err := strconv.Unquote(f.now); err == nil {
			f.now = shown
		}
		flips = append(flips, f)
	}
	return flips
}
