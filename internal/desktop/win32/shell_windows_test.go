package win32

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestWindowsTrayOpensAndQuits(t *testing.T) {
	f := ownForm(t, windowSpec{})
	opened, ended := make(chan bool, 1), make(chan error)
	go func() {
		ended <- Tray(context.WithoutCancel(f.ctx), TrayMenu{Tip: "deskbot", Open: "打开", Quit: "退出", OnOpen: func() { opened <- true }})
	}()
	var tray sdk.HWND
	eventually(func() bool { tray = sdk.FindWindowEx(0, 0, sdk.Wide(trayClass), nil); return tray != 0 })
	in := must(f.Input(desktop.Window{}))
	check(t, in.Move(f.ctx, image.Pt(900, 500)), sdk.PostMessage(tray, trayMessage, 0, sdk.WM_LBUTTONUP))
	<-opened
	check(t, sdk.PostMessage(tray, trayMessage, 0, sdk.WM_RBUTTONUP))
	menu := f.awaitWindow(func(w desktop.Window) bool { return w.Kind == desktop.KindMenu })
	f.click(in, centre(f.named(menu, desktop.RoleMenuItem, "退出").Bounds))
	check(t, <-ended)
}

// makeShortcut adds a program to the Start menu for the length of a test.
func makeShortcut(t *testing.T, name, path, args, folder string) {
	shortcut := filepath.Join(must(windows.KnownFolderPath(windows.FOLDERID_Programs, windows.KF_FLAG_CREATE)), name+".lnk")
	t.Cleanup(func() { _ = os.Remove(shortcut) })
	must(withShell(t.Context(), func() (link *sdk.Object, err error) {
		_ = sdk.CoCreateInstance(&sdk.CLSID_ShellLink, 0, sdk.CLSCTX_INPROC_SERVER, &sdk.IID_IShellLinkW, &link)
		for method, text := range map[int]string{
			sdk.IShellLinkW_SetPath: path, sdk.IShellLinkW_SetArguments: args, sdk.IShellLinkW_SetWorkingDirectory: folder,
		} {
			err = errors.Join(err, link.Call(method, uintptr(unsafe.Pointer(sdk.Wide(text)))))
		}
		return nil, errors.Join(err, link.As(&sdk.IID_IPersistFile).Call(sdk.IPersistFile_Save, uintptr(unsafe.Pointer(sdk.Wide(shortcut))), 1))
	}))
}

func TestWindowsAppIsFoundByItsShortcut(t *testing.T) {
	d, folder := must(Open()), t.TempDir()
	makeShortcut(t, "进销存", must(d.FindApp(t.Context(), "记事本")).Path, `/a "b c"`, folder)
	app := must(d.FindApp(t.Context(), "进销存"))
	if filepath.Base(app.Path) != "notepad.exe" || app.Dir != folder || !slices.Equal(app.Args, []string{"/a", "b c"}) {
		t.Errorf("%+v", app)
	}
	if _, err := d.FindApp(t.Context(), "进销"); !errors.Is(err, desktop.ErrNoSuchApp) {
		t.Errorf("part of a name gives %v", err)
	}
}

// A UAC prompt and the sign-in screen are another desktop, to which Windows switches.
func TestWindowsAnotherDesktopInFrontIsNoDesktop(t *testing.T) {
	if os.Getenv("FORM_EXE") == "" {
		t.Skip("it would blank a real screen; TestUnderWine runs it")
	}
	d := must(Open())
	check(t, d.Ready(t.Context()))
	own := sdk.OpenInputDesktop(0, false, sdk.DESKTOP_SWITCHDESKTOP)
	secure := system("user32", "CreateDesktopW", uintptr(unsafe.Pointer(sdk.Wide("Winlogon"))), 0, 0, 0, windows.GENERIC_ALL, 0)
	system("user32", "SwitchDesktop", secure)
	err := d.Ready(t.Context())
	system("user32", "SwitchDesktop", uintptr(own))
	if !errors.Is(err, desktop.ErrNoDesktop) || integrityOf(windows.GetCurrentProcessId()) == 0 {
		t.Errorf("got %v, at level %#x", err, integrityOf(windows.GetCurrentProcessId()))
	}
	check(t, d.Ready(t.Context()))
}
