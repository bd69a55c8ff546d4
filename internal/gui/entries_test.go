package gui_test

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine/enginetest"
)

// order is a form whose Count is clamped to 100 when it is left. Save, Enter and Ctrl+S store it.
type order struct {
	*enginetest.Rig
	window                    *desktoptest.Window
	item, count, note, status *desktoptest.Control
	saved                     []string
}

func onOrder(t *testing.T, cases map[string]func(t *testing.T, o *order)) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
				window := r.Desk.OpenAs(desktop.Window{Title: "Order", Kind: desktop.KindWindow, Frame: image.Rect(100, 100, 400, 480)})
				o := &order{Rig: r, window: window, item: window.Field("Item"), count: window.Field("Count"), note: window.Field("Note")}
				o.count.OnLeave(o.clamp)
				window.Button("Save", o.save)
				window.OnKey("enter", o.save)
				window.OnKey("ctrl+s", o.save)
				o.status = window.Label("Ready")
				test(t, o)
			})
		})
	}
}

func (o *order) clamp() {
	if count, _ := strconv.Atoi(o.count.Value()); count > 100 {
		o.count.SetValue("100")
	}
}

func (o *order) save() {
	o.clamp()
	o.saved = append(o.saved, o.item.Value()+"/"+o.count.Value())
	o.status.SetName("Saved " + strings.Repeat("again ", len(o.saved)))
}

func (o *order) enter(field, text string) {
	o.Want(fmt.Sprintf(`{"action":"type","target":{"text":%q},"text":%q}`, field, text), action.Confirmed)
}

func clickOn(name string) string { return fmt.Sprintf(`{"action":"click","target":{"text":%q}}`, name) }

func (o *order) stops(t *testing.T, call, actual string) {
	t.Helper()
	before := len(o.saved)
	result := o.WantError(call, action.ExpectationFailed, "nothing was pressed")
	if result.Sent || result.Actual == nil || *result.Actual != actual || len(o.saved) != before {
		t.Errorf("got %s, and the program saved %q", action.Encode(result), o.saved)
	}
}

func (o *order) saves(t *testing.T, call, want string) {
	t.Helper()
	o.Want(call, action.Changed)
	if len(o.saved) == 0 || o.saved[len(o.saved)-1] != want {
		t.Errorf("the program saved %q, want %q", o.saved, want)
	}
}

const (
	pressEnter = `{"action":"key","keys":"enter"}`
	pressCtrlS = `{"action":"key","keys":"ctrl+s"}`
)

func TestAValueThatDidNotStayStopsTheCommit(t *testing.T) {
	clampedLast := func(commit string) func(*testing.T, *order) {
		return func(t *testing.T, o *order) {
			o.enter("Count", "250")
			o.stops(t, commit, "100")
			o.stops(t, commit, "100")
			o.enter("Count", "25")
			o.saves(t, commit, "/25")
		}
	}
	onOrder(t, map[string]func(*testing.T, *order){
		"the last field, and a click": clampedLast(clickSave),
		"the last field, and Enter":   clampedLast(pressEnter),
		"the last field, and Ctrl+S":  clampedLast(pressCtrlS),
		"left by Tab": func(t *testing.T, o *order) {
			o.enter("Count", "250")
			o.Want(`{"action":"key","keys":"tab"}`, action.Changed)
			o.stops(t, clickSave, "100")
		},
		"cut when the next field is clicked": func(t *testing.T, o *order) {
			o.item.OnLeave(func() { o.item.SetValue(o.item.Value()[:3]) })
			o.enter("Item", "Washer")
			o.enter("Note", "checked")
			o.stops(t, clickSave, "Was")
		},
		"notes of several lines, cut when they are left": func(t *testing.T, o *order) {
			o.note.SetState(desktop.Multiline).OnLeave(func() { o.note.SetValue("one") })
			o.enter("Item", "Nut")
			o.enter("Note", "one\ntwo")
			o.stops(t, clickSave, "one")
		},
		"a nameless field that a complaint pushes aside": func(t *testing.T, o *order) {
			o.count.SetName("").OnLeave(func() {
				o.clamp()
				o.count.Shift(image.Pt(20, 0))
			})
			o.Want(`{"action":"type","target":{"type":"textbox","nth":2},"text":"250"}`, action.Confirmed)
			o.stops(t, clickSave, "100")
		},
		"reset by a later field": func(t *testing.T, o *order) {
			o.item.OnLeave(func() { o.count.SetValue("") })
			o.enter("Count", "5")
			o.enter("Item", "Nut")
			o.stops(t, clickSave, "")
		},
		"a choice reset by a later field": func(t *testing.T, o *order) {
			unit := o.window.DropDown("Unit", "Box", "Piece")
			o.item.OnLeave(func() { unit.SetValue("Piece") })
			o.Want(`{"action":"select","target":{"text":"Unit"},"value":"Box"}`, action.Confirmed)
			o.enter("Item", "Nut")
			o.stops(t, clickSave, "Piece")
		},
		"a tick reset by a later field": func(t *testing.T, o *order) {
			urgent := o.window.Add(desktop.RoleCheckBox, "Urgent")
			o.item.OnLeave(func() { urgent.SetState(0) })
			o.Want(clickOn("Urgent"), action.Changed)
			o.enter("Item", "Nut")
			o.stops(t, clickSave, "false")
		},
		"overwritten by another button": func(t *testing.T, o *order) {
			o.window.Button("Defaults", func() { o.count.SetValue("1") })
			o.enter("Count", "5")
			o.Want(clickOn("Defaults"), action.Changed)
			o.stops(t, clickSave, "1")
		},
		"on a tab that is no longer in front": func(t *testing.T, o *order) {
			o.window.Add(desktop.RoleTab, "More").OnClick(1, o.count.Remove)
			o.enter("Count", "250")
			o.Want(clickOn("More"), action.Changed)
			o.stops(t, clickSave, "100")
		},
		"reset while a refusal is put right": func(t *testing.T, o *order) {
			o.window.Button("Submit", func() { o.status.SetName("A note is required") })
			o.note.OnLeave(func() { o.count.SetValue("1") })
			o.enter("Count", "5")
			o.Want(clickOn("Submit"), action.Changed)
			o.enter("Note", "checked")
			o.stops(t, clickOn("Submit"), "1")
		},
		"Yes to the question on closing": func(t *testing.T, o *order) {
			o.window.Button("Close", func() {
				question := o.window.Dialog("Order")
				question.Label("Save the changes?")
				question.Button("Yes", o.save)
			})
			o.enter("Count", "250")
			o.Want(clickOn("Close"), action.Changed)
			o.stops(t, clickOn("Yes"), "100")
		},
		"a failed entry that the caller passed over": func(t *testing.T, o *order) {
			o.count.Filter(func(text string) string { return strings.ReplaceAll(text, ".", "") })
			o.WantError(`{"action":"type","target":{"text":"Count"},"text":"1.5"}`, action.ExpectationFailed, "does not hold")
			o.stops(t, clickSave, "15")
		},
	})
}

func TestWhatWasAskedForStopsNothing(t *testing.T) {
	onOrder(t, map[string]func(*testing.T, *order){
		"the field's own format": func(t *testing.T, o *order) {
			o.count.OnLeave(func() { o.count.SetValue("12.50") })
			o.item.OnLeave(func() { o.item.SetValue("2026/1/5") })
			o.enter("Item", "2026-01-05")
			o.enter("Count", "12.5")
			o.saves(t, clickSave, "2026/1/5/12.50")
		},
		"a form that is cleared after saving": func(t *testing.T, o *order) {
			o.window.Button("Buchen", func() {
				o.save()
				o.item.SetValue("")
				o.count.SetValue("")
				o.status.SetName("Gebucht " + o.saved[len(o.saved)-1])
			})
			o.enter("Item", "Nut")
			o.enter("Count", "5")
			o.saves(t, clickOn("Buchen"), "Nut/5")
			o.enter("Item", "Bolt")
			o.saves(t, clickOn("Buchen"), "Bolt/")
		},
		"Clear, even of a wrong value": func(t *testing.T, o *order) {
			o.window.Button("Clear", func() { o.count.SetValue("0") })
			o.enter("Count", "250")
			o.stops(t, clickSave, "100")
			o.Want(clickOn("Clear"), action.Changed)
			o.saves(t, clickSave, "/0")
		},
		"another tab's field of the same name, in the same place": func(t *testing.T, o *order) {
			first := o.window.Add(desktop.RoleTab, "Ordered").SetState(desktop.Selected)
			second := o.window.Add(desktop.RoleTab, "Returned")
			second.OnClick(1, func() {
				first.SetState(0)
				second.SetState(desktop.Selected)
				o.window.Field("Count").Over(o.count)
				o.count.Remove()
			})
			o.enter("Count", "5")
			o.Want(clickOn("Returned"), action.Changed)
			o.saves(t, clickSave, "/5")
		},
		"a key that edits": func(t *testing.T, o *order) {
			o.enter("Count", "2")
			o.Want(`{"action":"key","keys":"5"}`, action.Changed)
			o.saves(t, clickSave, "/25")
		},
		"a row that is loaded into the form": func(t *testing.T, o *order) {
			o.window.Add(desktop.RoleText, "Nut M8").OnClick(1, func() { o.item.SetValue("Nut M8") })
			o.enter("Item", "nut")
			o.Want(clickOn("Nut M8"), action.Changed)
			o.saves(t, clickSave, "Nut M8/")
		},
		"a code that an expectation sees expanded": func(t *testing.T, o *order) {
			o.item.OnLeave(func() { o.item.SetValue("N8 Nut") })
			o.enter("Item", "N8")
			o.Want(`{"action":"key","keys":"tab","expect":{"text":"Nut"}}`, action.Confirmed)
			o.saves(t, clickSave, "N8 Nut/")
		},
		"a scanner's field, which Enter empties": func(t *testing.T, o *order) {
			o.window.OnKey("enter", func() { o.item.SetValue("") })
			o.enter("Item", "4006381333931")
			o.Want(pressEnter, action.Changed)
			o.saves(t, clickSave, "/")
		},
		"a new record": func(t *testing.T, o *order) {
			o.enter("Count", "250")
			o.stops(t, clickSave, "100")
			o.OwnJob().ForgetEntries()
			o.saves(t, clickSave, "/100")
		},
		"the focus is put back for a key": func(t *testing.T, o *order) {
			o.enter("Count", "2")
			o.saves(t, pressCtrlS, "/2")
			o.Want(`{"action":"type","text":"5"}`, action.Confirmed)
			o.saves(t, pressEnter, "/25")
		},
	})
}

func TestSuggestionsAreClosedOnlyToWorkElsewhere(t *testing.T) {
	suggest := func(o *order) {
		o.enter("Item", "Nut")
		owner := o.window.Info()
		list := o.Desk.OpenAs(desktop.Window{Kind: desktop.KindMenu, Owner: owner.ID, PID: owner.PID, App: owner.App, Frame: o.count.Box().Inset(-4)})
		list.OnKey("escape", list.Close)
		list.Add(desktop.RoleOption, "Nut M8").OnClick(1, func() {
			o.item.SetValue("Nut M8")
			list.Close()
		})
	}
	onOrder(t, map[string]func(*testing.T, *order){
		"the next field": func(t *testing.T, o *order) {
			suggest(o)
			o.enter("Count", "5")
			o.saves(t, clickSave, "Nut/5")
		},
		"a suggestion": func(t *testing.T, o *order) {
			suggest(o)
			o.Want(clickOn("Nut M8"), action.Changed)
			o.saves(t, clickSave, "Nut M8/")
			if slices.Contains(o.Desk.Received(), "key escape") {
				t.Errorf("the program received %q", o.Desk.Received())
			}
		},
	})
}

func TestAnEmptyTextIsConfirmedByTheField(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		result := f.Want(`{"action":"type","target":{"text":"Name"},"text":""}`, action.Confirmed)
		if slices.ContainsFunc(result.Diff, func(c action.Change) bool { return c.Kind == action.PixelsChanged }) {
			t.Errorf("got %s", action.Encode(result))
		}
	})
}

func TestAValueThatTheWheelTurnedIsNotSaved(t *testing.T) {
	beside := func(o *order) string {
		o.count.SetValue("5")
		o.Desk.Before("Wheel", func() error {
			o.count.SetValue("2")
			return nil
		})
		box := o.count.Box()
		return fmt.Sprintf(`{"action":"scroll","target":{"x":%d,"y":%d}}`, box.Max.X+2, box.Min.Y+2)
	}
	onOrder(t, map[string]func(*testing.T, *order){
		"beside the field": func(t *testing.T, o *order) {
			o.WantError(beside(o), action.ExpectationFailed, `from "5" to "2"`)
			o.stops(t, clickSave, "2")
			o.enter("Count", "5")
			o.saves(t, clickSave, "/5")
		},
		"aimed at the field": func(t *testing.T, o *order) {
			beside(o)
			o.Want(`{"action":"scroll","target":{"text":"Count"}}`, action.Changed)
			o.saves(t, clickSave, "/2")
		},
	})
}
