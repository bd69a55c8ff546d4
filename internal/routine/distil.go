package routine

import (
	"encoding/json"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// distil leaves out a run's detours, and restates the rest so that it does the same from whatever state the last pass
// left: a field is named and replaced, not reached by Tab, and a box is set, not toggled.
func distil(deeds []*deed) []*deed {
	var kept []*deed
	for _, d := range deeds {
		d.restate()
		switch {
		case d.idle():
		case d.cancels():
			kept = withoutCancelled(kept, d)
		case d.tool == "type":
			kept = append(withoutApproach(kept, d), d)
		default:
			kept = append(withoutTabPassed(kept, d), d)
		}
	}
	return kept
}

// idle reports a deed that only served the run's own driver.
func (d *deed) idle() bool {
	switch d.tool {
	case "observe", "ui_tree", "look_at_screen", "find_template", "list_processes", "list_dir", "list_choices", "mcp_read_more":
		return true
	case "screenshot":
		return !d.writes()
	case "read_text":
		return d.args["region"] != nil
	case "window":
		return d.text("op") == "focus" && !slices.ContainsFunc(d.result.Changes, func(c string) bool { return strings.HasSuffix(c, "was restored") })
	}
	return false
}

// restate turns a click that chose something into a select, which leaves alone what is chosen already.
func (d *deed) restate() {
	control := d.intent.Control
	switch {
	case !d.plainClick() || control == nil || control.Name == "":
	case d.on(desktop.RoleTab, desktop.RoleRadio) && len(control.Ways) > 0 && control.Ways[0].Near == nil && !strings.Contains(control.Name, ">"):
		d.tool, d.target, d.args = "select", nil, map[string]json.RawMessage{}
		d.set("value", control.Name)
	case d.on(desktop.RoleCheckBox):
		for _, f := range d.flips() {
			if f.name == control.Name && (f.now == "checked" || f.now == "unchecked") {
				d.tool, d.args = "select", map[string]json.RawMessage{}
				d.set("value", f.now == "checked")
			}
		}
	}
}

func (d *deed) cancels() bool {
	c := d.intent.Control
	return d.pressed("escape") || d.plainClick() && c != nil && (scene.SameName(c.Name, "Cancel") || scene.SameName(c.Name, "取消"))
}

// withoutCancelled takes back the opening of a menu or dialog that was left again, unless a button was pressed in it or
// something was read there.
func withoutCancelled(kept []*deed, cancel *deed) []*deed {
	in := cancel.intent.Window
	for i, d := range slices.Backward(kept) {
		if in == nil || d.intent.Window == nil {
			break
		}
		menu := i == len(kept)-1 && slices.Contains(d.result.Changes, "menu opened") && slices.Contains(cancel.result.Changes, "menu closed")
		if menu || d.intent.Window.ID != in.ID && slices.Contains(d.checks, action.Expect{Window: in.Title}) && d.onlyOpened() {
			return kept[:i]
		}
		if d.intent.Window.ID != in.ID || in.Kind != desktop.KindDialog || !slices.Contains([]string{"type", "select", "scroll"}, d.tool) {
			break
		}
	}
	return append(kept, cancel)
}

// onlyOpened reports a deed that changed nothing besides: a Save that goes on to offer printing is no detour.
func (d *deed) onlyOpened() bool {
	return !slices.ContainsFunc(d.checks, func(check action.Expect) bool { return check.Text != "" })
}

// withoutApproach aims a typing at its field, and drops what only led there or was typed over.
func withoutApproach(kept []*deed, typing *deed) []*deed {
	control := typing.intent.Control
	if !typing.on(desktop.RoleTextBox) || control.Name == "" || len(control.Ways) == 0 {
		return kept
	}
	leads, cleared := approach(kept, typing)
	// Text put into a field's old content goes wherever the caret is, and so needs the keys that put it there.
	if typing.target == nil && !cleared && !slices.Contains(typing.checks, action.Expect{Text: typing.text("text")}) {
		return kept
	}
	if kept = kept[:leads]; typing.target == nil {
		typing.target, typing.intent.Replace = &control.Ways[0], true
		delete(typing.args, "append")
	}
	for i, d := range slices.Backward(kept) {
		if d.tool != "type" || !typing.intent.Replace {
			break
		}
		if d.sameControl(typing) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}

// approach returns where the clicks and keys begin that only led to a typing, and whether its field was then empty or
// wholly selected.
func approach(kept []*deed, typing *deed) (start int, cleared bool) {
	cleared = typing.intent.Control.Value == ""
	for start = len(kept); start > 0; start-- {
		d := kept[start-1]
		selected := d.pressed("ctrl+a", "tab", "shift+tab") || d.sameControl(typing) && string(d.args["count"]) == "3"
		erased := d.sameControl(typing) && d.pressed("backspace", "delete", "home", "end", "shift+end", "shift+home") &&
			(cleared || typing.intent.Replace)
		if !selected && !erased && (!d.plainClick() || !d.on(desktop.RoleTextBox)) {
			break
		}
		cleared = cleared || selected && start == len(kept)
	}
	return start, cleared
}

// leftTab returns the tab that the deed switched away from, or "".
func (d *deed) leftTab() string {
	for _, f := range d.flips() {
		if d.on(desktop.RoleTab) && f.role == desktop.RoleTab && f.now == "not selected" {
			return f.name
		}
	}
	return ""
}

// withoutTabPassed drops a switch to a tab that was left again with nothing done on it.
func withoutTabPassed(kept []*deed, next *deed) []*deed {
	last := len(kept) - 1
	if last < 0 || !kept[last].on(desktop.RoleTab) || next.leftTab() == "" || next.leftTab() != kept[last].intent.Control.Name {
		return kept
	}
	next.result.Changes = kept[last].result.Changes // they name the tab that the work was on
	return kept[:last]
}

// fromFirstTab makes a routine begin on the tab that its run began on, since each pass ends on another.
func fromFirstTab(deeds []*deed) []*deed {
	at := slices.IndexFunc(deeds, func(d *deed) bool { return d.leftTab() != "" })
	if at < 0 {
		return deeds
	}
	window := deeds[at].intent.Window
	first := slices.IndexFunc(deeds, func(d *deed) bool { return d.intent.Window != nil && d.intent.Window.ID == window.ID })
	if first == at || deeds[first].on(desktop.RoleTab) {
		return deeds
	}
	back := &deed{tool: "select", args: map[string]json.RawMessage{}, intent: action.Intent{Window: window, Input: true}}
	back.result.Outcome = action.Confirmed
	back.set("value", deeds[at].leftTab())
	return slices.Insert(deeds, first, back)
}
