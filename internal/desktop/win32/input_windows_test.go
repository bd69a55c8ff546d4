package win32

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestWindowsTextArrivesExactly(t *testing.T) {
	f := openForm(t)
	in := must(f.Input(f.window))
	check(t, in.Key(f.ctx, desktop.Shift, true), in.Key(f.ctx, desktop.Ctrl, true))
	f.press(in, desktop.CapsLock)
	defer f.press(in, desktop.CapsLock)
	check(t, in.Text(f.ctx, "Text Editor admin@10 张三😀", desktop.TextOptions{}))
	f.press(in, desktop.Enter)
	f.awaitField("Name", "Text Editor admin@10 张三😀")
	f.awaitEvents("Enter")
	if held := heldModifiers(); held != nil {
		t.Errorf("%s is held", held)
	}

	f.press(in, desktop.Ctrl, "a")
	f.press(in, "+")
	f.awaitField("Name", "+")
	f.press(in, desktop.Shift, desktop.Home)
	f.press(in, desktop.Delete)
	f.awaitField("Name", "")

	f.focus(in, "Notes")
	long := strings.Repeat("第一行\tone 😀 ~!@#\nsecond", 100)
	check(t, in.Text(f.ctx, long, desktop.TextOptions{}))
	f.awaitField("Notes", long)
}

func TestWindowsKeysIgnoreCapsLock(t *testing.T) {
	f := openForm(t)
	in := must(f.Input(f.window))
	f.press(in, desktop.CapsLock)
	defer f.press(in, desktop.CapsLock)
	f.press(in, "s")
	f.press(in, desktop.Shift, "s")
	check(t, send(keyEvent('S', true), keyEvent('S', false))) // as the person would: Caps Lock is still on
	f.awaitField("Name", "sSS")
}

func TestWindowsInputIsRefusedToAnotherProgram(t *testing.T) {
	meant := openForm(t)
	in := must(meant.Input(meant.window))
	thief := openForm(t)
	for _, err := range []error{in.Key(meant.ctx, "x", true), in.Text(meant.ctx, "x", desktop.TextOptions{})} {
		if !errors.Is(err, desktop.ErrFocusLost) {
			t.Errorf("got %v", err)
		}
	}
	check(t, in.Move(meant.ctx, centre(thief.box("Save"))))
	for _, err := range []error{in.Button(meant.ctx, desktop.Left, true), in.Wheel(meant.ctx, 0, 1)} {
		if !errors.Is(err, desktop.ErrCovered) {
			t.Errorf("got %v", err)
		}
	}
	check(t, must(thief.Input(thief.window)).Text(thief.ctx, "mine", desktop.TextOptions{}))
	thief.awaitField("Name", "mine")
}

func TestWindowsHookDropsAPressMeantForAWindowThatIsNoLongerInFront(t *testing.T) {
	f := openForm(t)
	must(f.Watch(f.ctx))
	late := &aim{front: sdk.HWND(f.window.ID) + 1}
	sending.Store(late)
	check(t, send(characterEvent('x', true), characterEvent('x', false)))
	sending.Store(nil)
	check(t, must(f.Input(f.window)).Text(f.ctx, "mine", desktop.TextOptions{}))
	if f.awaitField("Name", "mine"); !late.missed.Load() {
		t.Error("the sender was not told")
	}
}

func TestWindowsPressUnderAWindowThatHasJustComeUp(t *testing.T) {
	meant := openForm(t)
	a := aimAt(centre(meant.box("Save")), uint32(meant.window.PID))
	thief := openForm(t)
	check(t, must(thief.Input(thief.window)).Move(thief.ctx, a.at))
	a.front = sdk.GetForegroundWindow() // as if it had come up without the keyboard
	click := []sdk.INPUT{mouseEvent(sdk.MOUSEEVENTF_LEFTDOWN, 0), mouseEvent(sdk.MOUSEEVENTF_LEFTUP, 0)}

	// A press goes out if its thief comes after the hook has looked.
	check(t, send(click...))
	if err := a.intercepted(); !errors.Is(err, desktop.ErrIntercepted) || !errors.Is(err, desktop.InterceptedError{By: thief.window.ID}) {
		t.Errorf("got %v", err)
	}
	thief.awaitEvents("Save")

	if err := sendPresses(a, click...); !errors.Is(err, desktop.ErrCovered) {
		t.Errorf("while nobody watches for the stop key, got %v", err)
	}
	a.missed.Store(false)
	must(thief.Watch(thief.ctx))
	if err := sendPresses(a, click...); !errors.Is(err, desktop.ErrCovered) {
		t.Errorf("while somebody watches, got %v", err)
	}
	thief.click(must(thief.Input(thief.window)), centre(thief.box("Nothing")))
	thief.awaitEvents("Save", "Nothing")
}

func TestWindowsPasteRestoresEveryFormat(t *testing.T) {
	f := openForm(t)
	in, top := must(f.Input(f.window)), sdk.HWND(f.window.ID)
	picture := must(binary.Append(nil, binary.LittleEndian, sdk.BITMAPINFOHEADER{
		BiSize: 40, BiWidth: 1, BiHeight: 1, BiPlanes: 1, BiBitCount: 32,
	}))
	old := []clip{
		{sdk.CF_DIB, append(picture, 1, 2, 3, 0)}, {sdk.CF_UNICODETEXT, []byte("o\x00l\x00d\x00\x00\x00")},
		{clipFormat("Biff8"), []byte("cells")},
	}
	owner := must(openWindow(windowSpec{}))
	check(t, writeClipboard(owner.h, old))
	owner.close()

	for label, want := range map[string]string{"客户名称": "张三", "Remark": "张三", "Account": ""} {
		f.focus(in, label)
		if err := paste(f.ctx, top, top.Queue().HwndFocus, "张三"); (want == "") != errors.Is(err, errNotPasted) {
			t.Errorf("%s: %v", label, err)
		}
		f.awaitField(label, want)
		now := must(readClipboard(f.ctx))
		for _, c := range old {
			if !slices.ContainsFunc(now, func(n clip) bool { return n.format == c.format && bytes.Equal(n.bytes, c.bytes) }) {
				t.Errorf("after %s, format %d is lost: %v", label, c.format, now)
			}
		}
	}
}

func TestWindowsCoveredWindowIsWorkedInTheBackground(t *testing.T) {
	f := openForm(t)
	cover := openForm(t, "at=20,20", "buttons=1")
	check(t, cover.Place(cover.ctx, cover.window, f.window.Frame.Inset(-10)))
	check(t, must(cover.Input(cover.window)).Move(cover.ctx, image.Pt(1100, 700)))

	check(t, f.SetValue(f.ctx, f.window, f.field("Code").ID, "1234567"))
	f.awaitField("Code", "12345")
	check(t, f.SetValue(f.ctx, f.window, f.field("Name").ID, "张"))
	in := must(f.Background(f.window))
	check(t, in.Text(f.ctx, "三 A😀", desktop.TextOptions{}))
	f.press(in, desktop.Backspace)
	f.press(in, desktop.Home)
	f.press(in, desktop.Delete)
	f.await("the edited name", func(s formState) bool { return strings.HasPrefix(s.Fields["Name"], "三 A") })
	check(t, f.Invoke(f.ctx, f.window, f.named(f.window, desktop.RoleButton, "不保存").ID))
	f.awaitEvents("不保存")

	picture, save := must(f.CaptureWindow(f.ctx, f.window)), f.box("Save")
	seen := must(f.Capture(f.ctx, save))
	if !f.window.Client.In(picture.Rect) || isBlack(picture, save) ||
		bytes.Equal(picture.Pix[picture.PixOffset(save.Min.X, save.Max.Y-1):][:4*save.Dx()], seen.Pix[len(seen.Pix)-4*save.Dx():]) {
		t.Error("the picture is not that of the covered window")
	}
	if sdk.GetForegroundWindow() != sdk.HWND(cover.window.ID) {
		t.Errorf("%q took the keyboard", sdk.GetForegroundWindow().Title())
	}

	check(t, f.Invoke(f.ctx, f.window, f.named(f.window, desktop.RoleCheckBox, "Subscribe").ID))
	f.awaitField("Subscribe", "true")
	check(t, f.Invoke(f.ctx, f.window, f.named(f.window, desktop.RoleTab, "Advanced").ID))
	f.awaitField("Tab", "Advanced")
	f.click(in, centre(f.box("Archive")))
	f.click(in, centre(f.box("Nothing")))
	banana := centre(f.named(f.window, desktop.RoleOption, "Banana").Bounds)
	f.click(in, banana)
	f.click(in, banana)
	f.awaitEvents("不保存", "Nothing", "Open Banana")
	f.press(in, desktop.Ctrl, "s")
	f.awaitEvents("不保存", "Nothing", "Open Banana", "Save")
	if got := pointer(); got != image.Pt(1100, 700) || len(cover.state().Events) > 0 {
		t.Errorf("the pointer is at %v, and the cover got %q", got, cover.state().Events)
	}
}

func TestWindowsReleaseLetsGoOfEverything(t *testing.T) {
	f := openForm(t)
	in := must(f.Input(f.window))
	check(t, in.Move(f.ctx, centre(f.box("Status"))), in.Button(f.ctx, desktop.Left, true),
		in.Key(f.ctx, desktop.Shift, true), in.Key(f.ctx, desktop.ArrowLeft, true))
	held := func() bool { return isHeld(sdk.VK_LBUTTON) || isHeld(sdk.VK_SHIFT) || isHeld(sdk.VK_LEFT) }
	if !held() {
		t.Fatal("nothing is held")
	}
	// On a busy machine Wine's record of what is held can lag behind the input.
	if !eventually(func() bool { check(t, f.Release(f.ctx)); return !held() }) {
		t.Error("something is still held")
	}
}

func TestWindowsWatchSeesOnlyOthersInput(t *testing.T) {
	f := openForm(t)
	ctx, stop := context.WithCancel(f.ctx)
	events, in := must(f.Watch(ctx)), must(f.Input(f.window))
	f.click(in, centre(f.box("Nothing")))
	f.press(in, "q")
	for _, event := range []sdk.INPUT{
		mouseEvent(sdk.MOUSEEVENTF_LEFTDOWN, 0), mouseEvent(sdk.MOUSEEVENTF_LEFTUP, 0), mouseEvent(sdk.MOUSEEVENTF_WHEEL, -240),
		keyEvent(sdk.VK_SHIFT, true), keyEvent('B', true), keyEvent('B', false),
		keyEvent(sdk.VK_CONTROL, true), keyEvent(sdk.VK_F9, true), keyEvent(sdk.VK_F9, false),
		keyEvent(sdk.VK_CONTROL, false), keyEvent(sdk.VK_SHIFT, false),
	} {
		event.Mouse().DwExtraInfo, event.Keyboard().DwExtraInfo = 0, 0 // as from a remote control
		check(t, send(event))
	}
	stop()
	var got []string
	for e := range events {
		got = append(got, fmt.Sprint(e.Kind, e.Button, e.Wheel, e.Chord, e.Text))
	}
	want := "1left(0,0) |2left(0,0) |3(0,2) |4(0,0) shift|4(0,0) shift+bB|4(0,0) ctrl+shift|4(0,0) ctrl+shift+f9"
	if strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
}
