//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"deskbot/internal/testbed"
)

func TestWindowsLaunchWaitsPastASplashScreen(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	program := d.Platform.Path(testbed.Lazarus(t, "form"))
	d.Configure("safety: {allow_apps: [form.exe]}")
	results := d.Must(fmt.Sprintf(`{"action":"launch","app":%q,"args":["splash=2000"]}`, program), typeInto("Name", "Ada"))
	mustSay(t, fmt.Sprint(results[0].Changes), "Customer form")
}

func TestWindowsLaunchStartsAProgramInItsOwnFolder(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	home := filepath.Join(d.Dir, "erp")
	if err := os.Mkdir(home, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "erp.bat"), []byte("echo here>started.txt\r\nstart notepad\r\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	d.Configure("safety: {allow_apps: [erp.bat, notepad.exe]}")
	for folder, args := range map[string]string{home: `["/quiet"]`, d.Workspace: `["orders.csv"]`} {
		d.Do("--yes", fmt.Sprintf(`{"action":"launch","app":%q,"args":%s,"timeout":0.2}`, d.Platform.Path(filepath.Join(home, "erp.bat")), args))
		d.Await("a start in "+folder, func() bool { _, err := os.Stat(filepath.Join(folder, "started.txt")); return err == nil })
	}
}

func TestWindowsProgramThatTurnsEnterIntoTabPausesNothing(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	form := d.Start("form", "enter-is-tab")
	d.Must(typeInto("Name", "Ada"), `{"action":"key","keys":["enter"]}`, typeAtFocus("Lovelace"))
	form.AwaitField("客户名称", "Lovelace")
}

func TestWindowsTypingWithCapsLockOnBeforehand(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	form := d.Start("form")
	d.Tool("xdotool", "key", "Caps_Lock", "38") // the key A, by its code
	form.AwaitField("Name", "A")
	d.Must(typeAtFocus("bC"), `{"action":"key","keys":["d"]}`, `{"action":"key","keys":["shift","e"]}`)
	form.AwaitField("Name", "AbCdE")
	d.Tool("xdotool", "key", "38")
	form.AwaitField("Name", "AbCdEA")
}
