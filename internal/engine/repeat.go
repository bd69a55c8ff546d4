package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/commit"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// sameWrite returns a key that two intents share if the second would repeat the first, however each named its target.
func sameWrite(intent action.Intent) string {
	key := placeKey(intent.Window, intent.Control, intent.Point)
	if drop := intent.Drop; drop != nil {
		key += " to " + placeKey(drop.Window, drop.Control, &drop.Point)
	}
	return fmt.Sprintf("%s %s %s %d %v %s %q %t %q %q", intent.Tool, key, intent.Button, intent.Clicks, intent.Frame,
		intent.Keys, intent.Text, intent.Replace, intent.Choice, intent.Launch)
}

// surfaces are the controls on which different points do different things.
var surfaces = []desktop.Role{
	desktop.RoleCanvas, desktop.RoleImage, desktop.RoleSlider, desktop.RoleScrollBar, desktop.RoleTable, desktop.RoleList,
	desktop.RoleTree, desktop.RoleGroup, desktop.RoleDocument,
}

func placeKey(window *action.Window, c *action.Control, point *action.Point) string {
	key := fmt.Sprint(point)
	if c != nil && (point == nil || c.Name != "" && !slices.Contains(surfaces, c.Role)) {
		key = fmt.Sprintf("%s %q %q %q", c.Role, c.Name, c.Row, c.Which)
	}
	if window != nil {
		key += fmt.Sprint(" in ", window.ID)
	}
	return key
}

// GuardForms says that a model makes the job's calls, so that a form which it has saved is not saved again. The history
// may be that of the same model's earlier jobs.
func (j *Job) GuardForms(history *commit.History) { j.forms = history }

// refuseRepeat reports a write that would do a second time what an earlier one did, or may yet do.
func (a *attempt) refuseRepeat() error {
	if !a.writes() || a.req.Repeat {
		return nil
	}
	intent := a.step.Intent
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, noEffect := a.state.noEffect[sameWrite(intent)]; noEffect {
		return action.Errorf(action.NoChange, "this was already sent and showed no effect, so it was not sent again: a "+
			"slow program may still act on it. Look, wait, or try another way; repeat:true sends it once more")
	}
	if a.forms == nil || a.opts.Scripted {
		return nil
	}
	earlier := a.forms.Repeats(intent)
	if earlier == nil {
		return nil
	}
	return action.Errorf(action.AlreadyDone, "not sent again: these values were already submitted by %s, and %s. Go on with "+
		"the rest of the task, or correct a value if the program refused it. Only to submit the same values twice, give repeat:true",
		earlier.Summary, aftermath(earlier))
}

func aftermath(c *commit.Commit) string {
	switch {
	case len(c.Shown) > 0:
		return "the program showed " + scene.Quote(strings.Join(c.Shown[:min(len(c.Shown), 3)], "; "))
	case c.Closed:
		return "the form closed"
	case c.Cleared:
		return "the form was cleared"
	}
	return "no new message was seen"
}

// remember notes a finished attempt, for the rules that look back: repeats, expectations, typed words and a task's proof.
func (a *attempt) remember() {
	effect := a.tool.Effect
	if a.step != nil {
		effect = a.step.Intent.Effect
	}
	switch {
	case effect == action.Write:
		a.task.noteWrite(a.tool.Traits, a.result)
	case a.req.Expect != nil && a.result.Outcome == action.Confirmed:
		a.task.noteLateEffect()
	}
	if a.sentAt.IsZero() || !a.result.Sent {
		return
	}
	intent := a.step.Intent
	if intent.Input {
		a.noteTyped(intent)
	}
	intent.Text = cmp.Or(a.password, intent.Text)
	a.noteSent(a.tool.Traits, intent, &a.result)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.state.wroteAt = a.sentAt
}

// noteSent adds a write to what is known of repeats. Result is nil if it was cut short.
func (j *Job) noteSent(traits action.Traits, intent action.Intent, result *action.Result) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.forms != nil {
		j.forms.Note(intent, result)
	}
	j.task.noteSent(traits, intent)
	delete(j.state.noEffect, sameWrite(intent))
	if result == nil || !result.OK && result.Outcome == action.Unchanged {
		j.state.noEffect[sameWrite(intent)] = intent
	} else if result.OK {
		maps.DeleteFunc(j.state.noEffect, func(_ string, old action.Intent) bool { return renews(traits, intent, old) })
	}
}

// renews reports whether a write gives one that showed nothing a new chance: any does to paging and scrolling, and a
// value in a field does to the rest.
func renews(traits action.Traits, write, noEffect action.Intent) bool {
	if write.Form == nil || noEffect.Window == nil || write.Window.App != noEffect.Window.App {
		return false
	}
	field, _ := write.Form.Field(write.Form.Aim)
	ticks := field.Role == desktop.RoleCheckBox || field.Role == desktop.RoleRadio
	return commit.Navigates(noEffect) || traits.Gesture == action.Typing || ticks || traits.Gesture == action.Choosing && write.Form.Aim != ""
}
