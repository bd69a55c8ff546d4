package win32

import (
	"context"
	"errors"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestWindowsTreeOfStandardControls(t *testing.T) {
	f := openForm(t)
	check(t, f.SetValue(f.ctx, f.window, f.field("Password").ID, "hunter2"))
	f.awaitField("Password", "hunter2")
	tree := f.tree(f.window)
	got := outline(tree.Root)
	for _, line := range []string{
		`text "客户名称"`, "textbox focused", "textbox secret", `textbox ="SN-001" readonly`, "textbox multiline",
		`combobox ="China" popup`, `option "Banana"`, `slider ="0"`, `checkbox "Subscribe"`, `radio "Retail" checked`,
		`tab "General" selected`, `tab "Advanced"`, `text "General page"`, `button "Archive" disabled`,
	} {
		if !strings.Contains(got, " "+line+"\n") {
			t.Errorf("no %s", line)
		}
	}
	if strings.Contains(got, "hunter2") || strings.Contains(got, "Advanced page") || tree.Partial || t.Failed() {
		t.Errorf("partial %v\n%s", tree.Partial, got)
	}
	if box := f.named(f.window, desktop.RoleButton, "保存").Bounds; box != f.box("保存") {
		t.Errorf("保存 is at %v, not %v", f.box("保存"), box)
	}
}

func TestWindowsDropDownIsAMenuOfItsForm(t *testing.T) {
	f := openForm(t)
	in := must(f.Input(f.window))
	f.click(in, centre(f.box("Country")))
	list := f.awaitWindow(func(w desktop.Window) bool { return w.Kind == desktop.KindMenu && w.Owner == f.window.ID })
	at := centre(f.named(list, desktop.RoleOption, "Germany").Bounds)
	if id := must(f.WindowAt(f.ctx, at)); id != list.ID {
		t.Errorf("window %d is at %v, want %d", id, at, list.ID)
	}
	f.click(in, at)
	f.awaitField("Country", "Germany")
}

func TestWindowsRowsOutOfViewAreRead(t *testing.T) {
	f := openForm(t, "grid=1000")
	var got []string
	for n := range nodes(f.tree(f.window).Root) {
		if n.Count > 0 {
			last := must(f.Rows(f.ctx, f.window, n.ID, desktop.Span{First: n.Count - 1, End: n.Count})).Cells
			got = append(got, last[0][len(last[0])-1].Text)
		}
	}
	if !slices.Contains(got, "r1000c12") {
		t.Errorf("the last cells are %q", got)
	}
}

func TestWindowsLargeGridGivesItsVisibleRows(t *testing.T) {
	f := openForm(t, "grid=1000")
	if tree := f.tree(f.window); !tree.Partial || strings.Contains(outline(tree.Root), "r100c1") {
		t.Errorf("partial %v\n%s", tree.Partial, outline(tree.Root))
	}
	f.named(f.window, desktop.RoleHeader, "C12")
	f.click(must(f.Input(f.window)), centre(f.named(f.window, desktop.RoleCell, "r7c5").Bounds))
	f.awaitField("Row", "7")
}

func TestWindowsInvokeDoesNotWaitForADialog(t *testing.T) {
	f := openForm(t)
	check(t, f.Invoke(f.ctx, f.window, f.named(f.window, desktop.RoleButton, "Wizard").ID))
	dialog := f.awaitWindow(func(w desktop.Window) bool { return w.Title == "Step 1" })
	if dialog.Kind != desktop.KindDialog || !dialog.Modal || dialog.Owner != f.window.ID {
		t.Errorf("%+v", dialog)
	}
	if id := must(f.WindowAt(f.ctx, centre(f.box("Save")))); id != f.window.ID {
		t.Errorf("a click on the disabled form would go to window %d", id)
	}
	check(t, f.Invoke(f.ctx, dialog, f.named(dialog, desktop.RoleButton, "Cancel").ID))
	f.awaitEvents("Wizard", "Cancel")
}

// ownForm opens a window of this process. Wine shows a menu only to the process that made it.
func ownForm(t *testing.T, spec windowSpec) *form {
	t.Helper()
	build := spec.build
	spec.style, spec.bounds = sdk.WS_OVERLAPPEDWINDOW, image.Rect(100, 100, 600, 400)
	spec.build = func(h sdk.HWND) {
		if build != nil {
			build(h)
		}
		sdk.ShowWindow(h, sdk.SW_SHOWNORMAL)
	}
	f := &form{T: t, Desktop: must(Open()), ctx: t.Context()}
	own := must(openWindow(spec))
	t.Cleanup(own.close)
	f.window = f.awaitWindow(func(w desktop.Window) bool { return w.ID == desktop.WindowID(own.h) })
	check(t, f.Raise(f.ctx, f.window))
	return f
}

func TestWindowsMenusAreReadAndChosen(t *testing.T) {
	chosen := make(chan uintptr, 1)
	f := ownForm(t, windowSpec{
		build: func(h sdk.HWND) {
			bar, file := sdk.CreateMenu(), sdk.CreatePopupMenu()
			sdk.AppendMenu(file, sdk.MF_STRING, 7, sdk.Wide("另存为(&A)...\tCtrl+S"))
			sdk.AppendMenu(file, sdk.MF_SEPARATOR, 0, nil)
			sdk.AppendMenu(file, sdk.MF_GRAYED|sdk.MF_CHECKED, 8, sdk.Wide("R&&D"))
			sdk.AppendMenu(bar, sdk.MF_POPUP, uintptr(file), sdk.Wide("文件(&F)"))
			sdk.SetMenu(h, bar)
		},
		handle: func(_ sdk.HWND, message uint32, w, _ uintptr) bool {
			if message == sdk.WM_COMMAND {
				chosen <- w
			}
			return false
		},
	})
	entry := f.named(f.window, desktop.RoleMenuItem, "文件(F)")
	if !centre(entry.Bounds).In(f.window.Client) {
		t.Errorf("the menu bar at %v is outside %v", entry.Bounds, f.window.Client)
	}
	f.click(must(f.Input(f.window)), centre(entry.Bounds))
	menu := f.awaitWindow(func(w desktop.Window) bool { return w.Kind == desktop.KindMenu && w.Owner == f.window.ID })
	if got := outline(f.tree(menu).Root); got != " menu\n  menuitem \"另存为(A)...\"\n  menuitem \"R&D\" disabled checked\n" {
		t.Errorf("got\n%s", got)
	}
	item := f.named(menu, desktop.RoleMenuItem, "另存为(A)...")
	if check(t, f.Invoke(f.ctx, menu, item.ID)); <-chosen != 7 || !item.Bounds.In(menu.Frame) {
		t.Errorf("the wrong item was chosen, or %v is outside %v", item.Bounds, menu.Frame)
	}
}

func TestWindowsHungProgramHoldsUpNothing(t *testing.T) {
	hanging, resume := make(chan struct{}), make(chan struct{})
	f := ownForm(t, windowSpec{handle: func(_ sdk.HWND, message uint32, _, _ uintptr) bool {
		if message == sdk.WM_APP {
			close(hanging)
			<-resume
		}
		return false
	}})
	defer close(resume)
	check(t, sdk.PostMessage(sdk.HWND(f.window.ID), sdk.WM_APP, 0, 0))
	<-hanging
	ctx, cancel := context.WithTimeout(f.ctx, 300*time.Millisecond)
	defer cancel()
	if _, err := f.Tree(ctx, f.window, 100); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	f.awaitWindow(func(w desktop.Window) bool { return w.PID == os.Getpid() })
}

func TestWindowsOnlyTheClickedFieldHasTheFocus(t *testing.T) {
	f := openForm(t)
	f.focus(must(f.Input(f.window)), "Code")
	for label, want := range map[string]bool{"Code": true, "Name": false} {
		if got := f.HasFocus(f.ctx, f.window, f.field(label).ID); got != want {
			t.Errorf("%s has the focus: %v", label, got)
		}
	}
}
