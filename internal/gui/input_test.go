package gui_test

import (
	"fmt"
	"image"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

func TestInputThatWasCutShortIsSent(t *testing.T) {
	for name, c := range map[string]struct{ method, call string }{
		"double-click": {"Button", `{"action":"click","target":{"text":"Save"},"count":2}`},
		"type":         {"Key", `{"action":"type","target":{"text":"Name"},"text":"Ada"}`},
	} {
		t.Run(name, func(t *testing.T) {
			onForm(t, func(t *testing.T, f *form) {
				f.name.SetValue("old")
				f.Desk.Before(c.method, func() error {
					if len(f.Desk.Received()) > 0 {
						f.Desk.Open("Update")
					}
					return nil
				})
				if result := f.Do(c.call); result.OK || !result.Sent {
					t.Errorf("got %s", action.Encode(result))
				}
			})
		})
	}
}

func TestEachKindOfInputIsSent(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		for _, call := range []string{
			`"hover","target":{"text":"Save"}`, `"key","keys":"alt"`, `"key","keys":"ctrl+s"`, `"scroll"`, `"type","text":"a"`,
			`"drag","target":{"text":"Save"},"to":{"text":"Ready"}`, `"window","op":"move","x":50`,
		} {
			if result := f.Do(`{"expect":"nothing","action":` + call + `}`); !result.OK || !result.Sent {
				t.Errorf("%s: %s", call, action.Encode(result))
			}
		}
	})
}

func TestADifferentWriteIsNoRepeat(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.save.OnClick(1, nil).OnClick(2, func() { f.status.SetName("Opened") })
		f.WantError(clickSave, action.NoChange, "nothing changed")
		f.Want(`{"action":"click","target":{"text":"Save"},"count":2}`, action.Changed)

		const drag = `{"action":"drag","target":{"text":"Save"},"to":{"text":%q}}`
		f.WantError(fmt.Sprintf(drag, "Opened"), action.NoChange, "nothing changed")
		f.WantError(fmt.Sprintf(drag, "Name"), action.NoChange, "nothing changed")
		f.WantError(fmt.Sprintf(drag, "Name"), action.NoChange, "already sent")

		const click = `{"action":"click","target":{"x":%d,"y":%d}}`
		corner := f.window.Add(desktop.RoleImage, "Map").Box().Min
		f.WantError(fmt.Sprintf(click, corner.X+5, corner.Y+5), action.NoChange, "nothing changed")
		f.WantError(fmt.Sprintf(click, corner.X+90, corner.Y+5), action.NoChange, "nothing changed")
		f.WantError(fmt.Sprintf(click, corner.X+90, corner.Y+5), action.NoChange, "already sent")

		f.Desk.Before("Windows", func() error { // the window manager refuses to put it off the screen
			if x := f.window.Info().Frame.Min.X; x < 0 {
				f.window.Move(image.Pt(100-x, 0))
			}
			return nil
		})
		f.WantError(`{"action":"window","op":"move","x":-900}`, action.NoChange, "nothing changed")
		f.Want(`{"action":"window","op":"move","x":500}`, action.Confirmed)
	})
}
