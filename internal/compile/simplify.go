package compile

import (
	"encoding/json"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// simplify leaves out a run's detours, and restates the rest so that it does the same from whatever state the last pass
// left: a field is named and replaced, not reached by Tab, and a box is set, not toggled.
func simplify(actions []*recordedAction) []*recordedAction {
	var kept []*recordedAction
	for _, a := range actions {
		a.clickToSelect()
		switch {
		case a.onlyLooks():
		case a.cancels():
			kept = withoutCancelled(kept, a)
		case a.tool == "type":
			kept = append(withoutFocusing(kept, a), a)
		default:
			kept = append(withoutUnusedTab(kept, a), a)
		}
	}
	return kept
}

// onlyLooks reports an action that only showed the screen to whoever chose the actions.
func (a *recordedAction) onlyLooks() bool {
	switch a.tool {
	case "screenshot":
		return !a.writes()
	case "read_text":
		return a.args["region"] != nil
	case "window":
		return a.text("op") == "focus" && !a.changed(action.WindowRestored)
	}
	return a.traits.Explores
}

// clickToSelect turns a click that chose something into a select, which leaves alone what is chosen already.
func (a *recordedAction) clickToSelect() {
	control := a.intent.Control
	switch {
	case !a.plainClick() || control == nil || control.Name == "":
	case a.on(desktop.RoleTab, desktop.RoleRadio) && len(control.Ways) > 0 && control.Ways[0].Near == nil && !strings.Contains(control.Name, ">"):
		a.target = nil
		a.becomeSelect(control.Name)
	case a.on(desktop.RoleCheckBox):
		for _, c := range a.result.Diff {
			if c.Kind == action.StateChanged && c.Name == control.Name && (c.Now == action.NowChecked || c.Now == action.NowUnchecked) {
				a.becomeSelect(c.Now == action.NowChecked)
			}
		}
	}
}

func (a *recordedAction) becomeSelect(value any) {
	a.tool, a.args = "select", map[string]json.RawMessage{"value": action.Encode(value)}
	a.traits.Cancellable = true
}

func (a *recordedAction) cancels() bool {
	c := a.intent.Control
	return a.pressed("escape") || a.plainClick() && c != nil && (scene.SameName(c.Name, "Cancel") || scene.SameName(c.Name, "取消"))
}

// withoutCancelled takes back the opening of a menu or dialog that was left again, unless a button was pressed in it or
// something was read there.
func withoutCancelled(kept []*recordedAction, cancel *recordedAction) []*recordedAction {
	in := cancel.intent.Window
	for i, a := range slices.Backward(kept) {
		if in == nil || a.intent.Window == nil {
			break
		}
		menu := i == len(kept)-1 && slices.Contains(a.result.Diff, action.Change{Kind: action.WindowOpened, WindowKind: desktop.KindMenu}) &&
			slices.Contains(cancel.result.Diff, action.Change{Kind: action.WindowClosed, WindowKind: desktop.KindMenu})
		if menu || a.intent.Window.ID != in.ID && slices.Contains(a.checks, action.Expect{Window: in.Title}) && a.onlyOpened() {
			return kept[:i]
		}
		if a.intent.Window.ID != in.ID || in.Kind != desktop.KindDialog || !a.traits.Cancellable {
			break
		}
	}
	return append(kept, cancel)
}

// onlyOpened reports an action that changed nothing besides: a Save that goes on to offer printing is no detour.
func (a *recordedAction) onlyOpened() bool {
	return !slices.ContainsFunc(a.checks, func(check action.Expect) bool { return check.Text != "" })
}

// withoutFocusing aims a typing at its field, and drops what only led there or was typed over.
func withoutFocusing(kept []*recordedAction, typing *recordedAction) []*recordedAction {
	control := typing.intent.Control
	if !typing.on(desktop.RoleTextBox) || control.Name == "" || len(control.Ways) == 0 {
		return kept
	}
	leads, cleared := focusingSteps(kept, typing)
	// Text put into a field's old content goes wherever the caret is, and so needs the keys that put it there.
	if typing.target == nil && !cleared && !slices.Contains(typing.checks, action.Expect{Text: typing.text("text")}) {
		return kept
	}
	kept = kept[:leads]
	if typing.target == nil {
		typing.target, typing.intent.Replace = &control.Ways[0], true
		delete(typing.args, "append")
	}
	for i, a := range slices.Backward(kept) {
		if a.tool != "type" || !typing.intent.Replace {
			break
		}
		if a.sameControl(typing) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}

// focusingSteps returns where the clicks and keys begin that only led to a typing, and whether its field was then empty or
// wholly selected.
func focusingSteps(kept []*recordedAction, typing *recordedAction) (start int, cleared bool) {
	cleared = typing.intent.Control.Value == ""
	for start = len(kept); start > 0; start-- {
		a := kept[start-1]
		selected := a.pressed("ctrl+a", "tab", "shift+tab") || a.sameControl(typing) && string(a.args["count"]) == "3"
		erased := a.sameControl(typing) && a.pressed("backspace", "delete", "home", "end", "shift+end", "shift+home") &&
			(cleared || typing.intent.Replace)
		if !selected && !erased && (!a.plainClick() || !a.on(desktop.RoleTextBox)) {
			break
		}
		cleared = cleared || selected && start == len(kept)
	}
	return start, cleared
}

// leftTab returns the tab that the action switched away from, or "".
func (a *recordedAction) leftTab() string {
	for _, c := range a.result.Diff {
		if a.on(desktop.RoleTab) && c.Kind == action.StateChanged && c.Role == desktop.RoleTab && c.Now == action.NowUnselected {
			return c.Name
		}
	}
	return ""
}

// withoutUnusedTab drops a switch to a tab that was left again with nothing done on it.
func withoutUnusedTab(kept []*recordedAction, next *recordedAction) []*recordedAction {
	last := len(kept) - 1
	if last < 0 || !kept[last].on(desktop.RoleTab) || next.leftTab() == "" || next.leftTab() != kept[last].intent.Control.Name {
		return kept
	}
	next.result.Diff = kept[last].result.Diff // they name the tab that the work was on
	return kept[:last]
}

// fromFirstTab makes a routine begin on the tab that its run began on, since each pass ends on another.
func fromFirstTab(actions []*recordedAction) []*recordedAction {
	at := slices.IndexFunc(actions, func(a *recordedAction) bool { return a.leftTab() != "" })
	if at < 0 {
		return actions
	}
	window := actions[at].intent.Window
	first := slices.IndexFunc(actions, func(a *recordedAction) bool { return a.intent.Window != nil && a.intent.Window.ID == window.ID })
	if first == at || actions[first].on(desktop.RoleTab) {
		return actions
	}
	back := &recordedAction{intent: action.Intent{Window: window, Input: true}}
	back.result.Outcome = action.Confirmed
	back.becomeSelect(actions[at].leftTab())
	return slices.Insert(actions, first, back)
}
