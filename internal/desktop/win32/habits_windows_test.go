package win32

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func child(parent sdk.HWND, class, text string, style, exStyle uint32, at image.Rectangle) sdk.HWND {
	return must(sdk.CreateWindowEx(exStyle, sdk.Wide(class), sdk.Wide(text), sdk.WS_CHILD|sdk.WS_VISIBLE|style,
		at.Min.X, at.Min.Y, at.Dx(), at.Dy(), parent, 0, 0, 0))
}

// deriveClass registers a standard class under another name, as toolkits do. Its windows first show their messages to see.
func deriveClass(base, name string, see func(h sdk.HWND, message uint32, w, l uintptr) (answer uintptr, handled bool)) {
	class := sdk.WNDCLASSEXW{CbSize: uint32(unsafe.Sizeof(sdk.WNDCLASSEXW{}))}
	system("user32", "GetClassInfoExW", 0, uintptr(unsafe.Pointer(sdk.Wide(base))), uintptr(unsafe.Pointer(&class)))
	standard := class.LpfnWndProc
	class.LpszClassName, class.HInstance = sdk.Wide(name), sdk.GetModuleHandle(nil)
	class.LpfnWndProc = windows.NewCallback(func(h sdk.HWND, message uint32, w, l uintptr) uintptr {
		if answer, handled := see(h, message, w, l); handled {
			return answer
		}
		return system("user32", "CallWindowProcW", standard, uintptr(h), uintptr(message), w, l)
	})
	_ = sdk.RegisterClassEx(&class) // a second run of the test finds it there
}

//go:uintptrescapes
func tell(h sdk.HWND, message uint32, w, l uintptr) {
	system("user32", "SendMessageW", uintptr(h), uintptr(message), w, l)
}

func TestWindowsGhostStandsForItsWindow(t *testing.T) {
	f := openForm(t)
	ghost := ownForm(t, windowSpec{class: ghostClass, title: "Customer form (Not Responding)"})
	f.hungBehind = func(sdk.HWND) sdk.HWND { return 0 }
	if w := f.awaitWindow(func(w desktop.Window) bool { return w.ID == ghost.window.ID }); !w.Hidden || w.Title != "" {
		t.Errorf("an unknown ghost is %+v", w)
	}
	f.hungBehind = func(sdk.HWND) sdk.HWND { return sdk.HWND(f.window.ID) }
	shown := slices.DeleteFunc(f.stack(), func(w desktop.Window) bool { return w.ID != f.window.ID && w.ID != ghost.window.ID })
	if len(shown) != 1 || shown[0].App != "form.exe" || shown[0].Title != "Customer form" || !shown[0].Hung || shown[0].Frame != ghost.window.Frame {
		t.Errorf("%+v", shown)
	}
	if !eventually(func() bool { return must(f.WindowAt(f.ctx, centre(ghost.window.Frame))) == f.window.ID }) {
		t.Error("a point of the ghost is not the hung window's")
	}
}

func TestWindowsExcludedWindowIsCapturedBlack(t *testing.T) {
	f := openForm(t)
	black := func() bool { return isBlack(must(f.Capture(f.ctx, f.window.Client)), f.box("Save")) }
	if !eventually(func() bool { return !black() }) {
		t.Fatal("it is black already")
	}
	f.isExcluded = func(h sdk.HWND) bool { return h == sdk.HWND(f.window.ID) }
	if !black() {
		t.Error("what the screen gave for it is kept")
	}
}

func TestWindowsRemovedHooksComeBack(t *testing.T) {
	f := ownForm(t, windowSpec{})
	ctx, stop := context.WithCancel(f.ctx)
	events := must(f.Watch(ctx))
	hooks.mu.Lock()
	unhook(hooks.handles) // as Windows does, without a word
	hooks.mu.Unlock()
	heard := eventually(func() bool {
		check(t, send(unsigned(keyEvent(sdk.VK_F9, true)), unsigned(keyEvent(sdk.VK_F9, false))))
		return len(events) > 0
	})
	stop()
	for range events { //nolint:revive // it closes once the hooks are removed
	}
	if !heard {
		t.Error("no key is heard any more")
	}
}

func TestWindowsBackgroundTextIsTakenOnLeaving(t *testing.T) {
	f := openForm(t, "on-exit")
	cover := openForm(t, "at=20,20", "buttons=1")
	check(t, f.SetValue(f.ctx, f.window, f.field("Name").ID, "张三"))
	f.awaitField("Status", "Took 张三")
	if sdk.GetForegroundWindow() != sdk.HWND(cover.window.ID) || len(f.state().Events) > 0 {
		t.Errorf("%q has the keyboard, and the form got %q", sdk.GetForegroundWindow().Title(), f.state().Events)
	}
}

func TestWindowsBackgroundInputReachesNewerToolkits(t *testing.T) {
	got := make(chan string, 8)
	deriveClass("Button", "WindowsForms10.BUTTON.app.0.1", func(_ sdk.HWND, message uint32, _, _ uintptr) (uintptr, bool) {
		if message == sdk.BM_CLICK {
			got <- "BM_CLICK"
		}
		return 0, message == sdk.BM_CLICK
	})
	var box sdk.HWND
	f := ownForm(t, windowSpec{
		build: func(h sdk.HWND) {
			box = child(h, "WindowsForms10.BUTTON.app.0.1", "Paid", sdk.BS_OWNERDRAW, 0, image.Rect(0, 0, 80, 20))
			child(h, "Deskbot", "", sdk.WS_DISABLED, sdk.WS_EX_LAYERED|sdk.WS_EX_TRANSPARENT, image.Rect(0, 30, 500, 300))
			sdk.SetFocus(h)
		},
		handle: func(_ sdk.HWND, message uint32, w, _ uintptr) bool {
			switch {
			case message == sdk.WM_LBUTTONDOWN:
				got <- "press"
			case message == sdk.WM_KEYDOWN && w == 'S':
				got <- fmt.Sprint("left Ctrl ", sdk.GetKeyState(sdk.VK_LCONTROL) < 0)
			}
			return false
		},
	})
	next := func(want string) {
		t.Helper()
		if !eventually(func() bool { return len(got) > 0 }) || <-got != want {
			t.Fatalf("no %s", want)
		}
	}
	in := must(f.Background(f.window))
	f.press(in, desktop.Ctrl, "s")
	next("left Ctrl true")
	f.click(in, centre(f.window.Client))
	next("press")
	check(t, f.Invoke(f.ctx, f.window, windowID(uintptr(box))))
	next("BM_CLICK")
}

func TestWindowsItemsOfIconListsTreesAndTabs(t *testing.T) {
	system("comctl32", "InitCommonControls")
	own := sdk.Wide("Its own copy")
	var redirect atomic.Bool
	deriveClass("SysTabControl32", "TPageControl", func(_ sdk.HWND, message uint32, _, l uintptr) (uintptr, bool) {
		if message != sdk.TCM_GETITEMW || !redirect.Load() {
			return 0, false
		}
		address := uintptr(unsafe.Pointer(own))
		sdk.CopyToAddress(l+unsafe.Offsetof(sdk.TCITEMW{}.PszText), (*byte)(unsafe.Pointer(&address)), int(unsafe.Sizeof(address)))
		return 1, true
	})
	text := func(s string) uintptr { return sdk.SysAllocString(sdk.Wide(s)) }
	f := ownForm(t, windowSpec{build: func(h sdk.HWND) {
		list := child(h, "SysListView32", "", sdk.LVS_ICON|sdk.LVS_AUTOARRANGE, 0, image.Rect(0, 0, 280, 200))
		tell(list, sdk.LVM_SETEXTENDEDLISTVIEWSTYLE, 0, sdk.LVS_EX_CHECKBOXES)
		for i := range int32(300) {
			tell(list, sdk.LVM_INSERTITEMW, 0, uintptr(unsafe.Pointer(&sdk.LVITEMW{Mask: sdk.LVIF_TEXT, IItem: i, PszText: text(fmt.Sprint("file ", i))})))
		}
		tell(list, sdk.LVM_SETITEMSTATE, 299, uintptr(unsafe.Pointer(&sdk.LVITEMW{State: checkedPicture, StateMask: statePicture})))
		tell(list, sdk.LVM_ENSUREVISIBLE, 299, 0)
		tree := child(h, "SysTreeView32", "", 0, 0, image.Rect(290, 0, 480, 100))
		index := sdk.GWL_STYLE
		system("user32", "SetWindowLongW", uintptr(tree), uintptr(index), uintptr(tree.Style()|sdk.TVS_CHECKBOXES))
		tell(tree, sdk.TVM_INSERTITEMW, 0, uintptr(unsafe.Pointer(&struct {
			parent, after uintptr
			item          sdk.TVITEMW
			_             [4]uintptr
		}{item: sdk.TVITEMW{Mask: sdk.TVIF_TEXT | sdk.TVIF_STATE, State: checkedPicture, StateMask: statePicture, PszText: text("Sales")}})))
		tabs := child(h, "TPageControl", "", 0, 0, image.Rect(290, 110, 480, 200))
		tell(tabs, sdk.TCM_INSERTITEMW, 0, uintptr(unsafe.Pointer(&sdk.TCITEMW{Mask: sdk.TCIF_TEXT, PszText: text("Ours")})))
		redirect.Store(true)
	}})
	f.automation = func() (*sdk.Object, error) { return nil, desktop.ErrUnsupported }
	got := outline(f.tree(f.window).Root)
	for _, line := range []string{`option "file 298"`, `option "file 299" checked`, `treeitem "Sales" checked`, `tab "Its own copy" selected`} {
		if !strings.Contains(got, " "+line+"\n") {
			t.Errorf("no %s", line)
		}
	}
	if strings.Contains(got, `"file 100"`) || t.Failed() {
		t.Errorf("got\n%s", got)
	}
}

// reportVariable makes the test binary write how it was started into the file that it names.
const reportVariable = "DESKBOT_TEST_REPORT"

func reportStart() {
	if path := os.Getenv(reportVariable); path != "" {
		dir, _ := os.Getwd()
		report := strings.Join([]string{dir, windows.UTF16PtrToString(windows.GetCommandLine()), os.Getenv("PATH"), os.Getenv("APPDATA"), "end"}, "\n")
		_ = os.WriteFile(path, []byte(report), 0o600)
		os.Exit(0)
	}
}

func TestWindowsProgramStartsAsFromItsShortcut(t *testing.T) {
	d, self, report := must(Open()), must(os.Executable()), filepath.Join(t.TempDir(), "report")
	registered := `Software\Microsoft\Windows\CurrentVersion\App Paths\` + filepath.Base(self)
	key, _, err := registry.CreateKey(registry.CURRENT_USER, registered, registry.SET_VALUE)
	check(t, err, key.SetStringValue("", self), key.SetStringValue("Path", `C:\ERP\bin`), key.Close())
	defer func() { check(t, registry.DeleteKey(registry.CURRENT_USER, registered)) }()
	t.Setenv(reportVariable, report)
	t.Setenv("APPDATA", "")
	check(t, os.Unsetenv("APPDATA")) // as an MCP host does

	makeShortcut(t, "总账", self, `-desc="My PRD"`, "")
	must(d.Launch(t.Context(), must(d.FindApp(t.Context(), "总账")), []string{"a b"}, "", nil))
	var got []string
	eventually(func() bool {
		text, _ := os.ReadFile(report)
		got = strings.Split(string(text), "\n")
		return len(got) == 5
	})
	if len(got) != 5 || got[0] != filepath.Dir(self) || !strings.HasSuffix(got[1], ` -desc="My PRD" "a b"`) ||
		!strings.HasSuffix(got[2], `;C:\ERP\bin`) || got[3] == "" {
		t.Errorf("%q", got)
	}

	app := desktop.App{Path: self, Elevated: true}
	if _, err := d.Launch(t.Context(), app, nil, "", nil); errors.Is(err, desktop.ErrElevated) == windows.GetCurrentProcessToken().IsElevated() {
		t.Errorf("a shortcut that asks for an administrator gives %v", err)
	}
	if got := argumentLine(desktop.App{Path: `C:\Edge\msedge.exe`}, []string{"a.html"}); got != "--force-renderer-accessibility a.html" {
		t.Errorf("a browser gets %s", got)
	}
}
