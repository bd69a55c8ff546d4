package gui_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

func TestAChildFormIsRaised(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		back := f.window.Add(desktop.RoleGroup, "Invoice").SetState(desktop.Floating)
		printer := f.window.Button("Print", func() { f.status.SetName("Printed") })
		back.Hold(printer)
		f.window.Add(desktop.RoleGroup, "Customer").SetState(desktop.Floating).Hold(f.window.Button("Delete", nil).Over(printer))
		f.Want(`{"action":"click","target":"Print"}`, action.Changed)
		f.WantReceived("click Print")
	})
}

func TestAControlUnderAnotherIsNotPressed(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.Button("Undo", func() { f.status.SetName("Undone") }).Over(f.save)
		f.WantError(clickSave, action.TargetCovered, `covered by button "Undo"`)
		f.WantError(`{"action":"hover","target":"Save"}`, action.TargetCovered, "Undo")
		f.WantReceived()
		f.Want(`{"action":"click","target":"Undo"}`, action.Changed)
	})
}

func TestAToastIsWaitedOut(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		time.AfterFunc(8*time.Second, f.window.Label("Welcome back").Over(f.save).Remove)
		f.Want(clickSave, action.Changed)
		f.WantReceived("click Save")
	})
}

func TestAPartlyCoveredButtonIsPressedWhereItShows(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.Button("Undo", nil).Over(f.save).Shift(image.Pt(80, 0))
		f.Want(clickSave, action.Changed)
		f.WantReceived("click Save")
	})
}

func TestAModalPaneBlocksTheRest(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		dialog := f.window.Add(desktop.RoleDialog, "Edit row").SetState(desktop.Modal)
		dialog.Hold(f.window.Button("Save", dialog.Remove))
		if text := f.Do(`{"action":"observe"}`).Text; !strings.Contains(text, `dialog "Edit row" [modal]`) {
			t.Errorf("the scene lacks the dialog:\n%s", text)
		}
		f.WantError(`{"action":"type","target":"Name","text":"Ada"}`, action.TargetCovered, `dialog "Edit row"`)
		f.WantReceived()
		f.Want(`{"action":"click","target":"Save","expect":{"gone":"Edit row"}}`, action.Confirmed)
	})
}

func TestSuggestionsAreClosed(t *testing.T) {
	for name, clears := range map[string]bool{"and the text stays": false, "and the text is lost": true} {
		t.Run(name, func(t *testing.T) {
			onForm(t, func(_ *testing.T, f *form) {
				f.Want(`{"action":"click","target":"Name"}`, action.Changed)
				f.name.SetValue("York")
				list := f.window.Add(desktop.RoleList, "").Hold(f.window.Add(desktop.RoleOption, "Yorkshire").Over(f.save))
				f.window.OnKey("escape", func() {
					list.Remove()
					if clears {
						f.name.SetValue("")
					}
				})
				if clears {
					f.WantError(clickSave, action.TargetCovered, "fill it in again")
					f.WantReceived("click Name", "key escape")
					return
				}
				f.Want(clickSave, action.Changed)
				f.WantReceived("click Name", "key escape", "click Save")
			})
		})
	}
}

func TestAnErrorListsWhatWasTried(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.save.SetName("Loading").SetState(desktop.Disabled)
		time.AfterFunc(time.Second, func() { f.save.SetName("Save") })
		f.WantError(clickSave, action.TargetDisabled, ` × nothing is named "Save"`)
	})
}

func TestASecondButtonOfOneNameIsNoRepeat(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.save.OnClick(1, nil)
		f.window.Button("Save", func() { f.status.SetName("Record saved") })
		f.WantError(`{"action":"click","target":{"text":"Save","nth":1}}`, action.NoChange, "nothing changed")
		f.Want(`{"action":"click","target":{"text":"Save","nth":2}}`, action.Changed)
		f.WantError(`{"action":"click","target":{"text":"Save","nth":1}}`, action.NoChange, "already sent")
		f.WantReceived("click Save", "click Save")
	})
}

func TestAnAnchoredPointMustLookAsItDid(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		picture, _ := f.Desk.Capture(t.Context(), f.window.Info().Frame)
		click := fmt.Sprintf(`{"action":"click","target":{"anchor":"Name","offset":[0,30],"colours":%q}}`,
			scene.Colours(picture, scene.Centre(f.save.Box()), 1))
		f.Want(click, action.Changed)
		f.save.SetName("Delete")
		f.WantError(click, action.TargetNotFound, "no longer looks")
		f.WantReceived("click Save")
	})
}
