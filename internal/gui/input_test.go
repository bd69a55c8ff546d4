package gui_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
)

func TestInputThatAPopUpKeptBackIsNotSent(t *testing.T) {
	for name, call := range map[string]string{
		"click":        clickSave,
		"double-click": `{"action":"click","target":{"text":"Save"},"count":2}`,
		"ctrl+click":   `{"action":"click","target":{"text":"Save"},"modifiers":"ctrl"}`,
		"type":         `{"action":"type","target":{"text":"Name"},"text":"Ada"}`,
		"drag":         `{"action":"drag","target":{"text":"Save"},"to":{"text":"Ready"}}`,
		"scroll":       `{"action":"scroll"}`,
		"key":          `{"action":"key","keys":"enter"}`,
	} {
		t.Run(name, func(t *testing.T) {
			onForm(t, func(t *testing.T, f *form) {
				for _, method := range []string{"Button", "Wheel", "Key"} {
					f.Desk.Before(method, func() error {
						if name != "ctrl+click" || method != "Key" {
							f.Desk.Open("Update")
						}
						return nil
					})
				}
				if result := f.Do(call); result.OK || result.Sent {
					t.Errorf("got %s", action.Encode(result))
				}
				f.WantReceived()
			})
		})
	}
}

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

func TestTwoClicksOnARowAreNoDoubleClick(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		row := f.window.Add(desktop.RoleOption, "Nut")
		row.OnClick(1, func() { row.SetState(desktop.Selected) }).OnClick(2, func() { f.status.SetName("Opened") })
		f.Want(clickOn("Nut"), action.Changed)
		f.Do(clickOn("Nut"))
		f.WantReceived("click Nut", "click Nut")
	})
}

func TestOneDeadlineEndsAStep(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		f.window.DropDown("City", "Oslo")
		turns := 0
		f.Desk.Before("Wheel", func() error { // a list that loads more whenever it is scrolled
			turns++
			f.Desk.Front().Label(fmt.Sprint("Town ", turns))
			if turns > 5000 {
				return desktop.ErrGone
			}
			return nil
		})
		f.window.SetLag(time.Second)
		began := time.Now()
		result := f.WantError(`{"action":"select","target":{"text":"City"},"value":"Rome"}`, action.Timeout, "deadline")
		if took := time.Since(began); took > 3*time.Minute || !result.Sent {
			t.Errorf("after %v: %s", took, action.Encode(result))
		}
	})
}

func TestThePersonsTimeDoesNotCountTowardsTheDeadline(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		job := f.Job(engine.Options{Approver: meanwhile(func() { time.Sleep(10 * time.Minute) })})
		if result := job.Do(t.Context(), f.Call(clickSave)); !result.OK {
			t.Errorf("got %s", action.Encode(result))
		}
	})
}

func TestALongTextHasTimeToBeTyped(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.Desk.Before("Text", func() error {
			time.Sleep(5 * time.Minute)
			return nil
		})
		f.Want(`{"action":"type","target":{"text":"Name"},"text":"`+strings.Repeat("a", 15_000)+`"}`, action.Confirmed)
	})
}
