package testbed

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Windows is the platform on which deskbot.exe and the programs of testdata/windows run under Wine.
type Windows struct {
	DPI int // 96 if zero
}

// wineTools is where scripts/wine.sh installs Wine.
var wineTools = Tools("wine")

// Wine starts a Windows desk at 96 DPI. New(t, Windows{DPI: 144}) starts one at another.
func Wine(t T, opts ...Option) *Desk {
	t.Helper()
	return New(t, Windows{}, opts...)
}

// Name implements Platform.
func (Windows) Name() string { return "wine" }

// Path implements Platform. Drive Z: is the host's root.
func (Windows) Path(host string) string { return "Z:" + strings.ReplaceAll(host, "/", `\`) }

// Deskbot implements Platform.
func (Windows) Deskbot(d *Desk) []string { return WineCommand(Executable(d.T, "windows")) }

// Fixture implements Platform.
func (w Windows) Fixture(d *Desk, name string) []string {
	if name == "swing" {
		return WineCommand(WindowsJava(), "-Djavax.accessibility.assistive_technologies=com.sun.java.accessibility.AccessBridge", w.Path(SwingGallery()))
	}
	if !slices.Contains(lazarusPrograms, name) {
		return nil
	}
	return WineCommand(Lazarus(d.T, name))
}

// WineCommand returns the command line that runs a Windows program, such as "notepad", on a Windows desk.
func WineCommand(program string, args ...string) []string {
	return append([]string{filepath.Join(wineTools, "wine"), program}, args...)
}

// StartWindows is Start for a Windows program that is no fixture, such as "notepad".
func (d *Desk) StartWindows(program string, args ...string) *Program {
	d.T.Helper()
	line := WineCommand(program, args...)
	return d.Start(line[0], line[1:]...)
}

// Prepare implements Platform. It boots a Windows of the desk's own, and needs no display: for a test without windows,
// call it on a Headless desk.
func (w Windows) Prepare(d *Desk) {
	d.T.Helper()
	d.Platform = w
	prefix := d.folder("windows")
	if err := copyPrefix(filepath.Join(wineTools, "template"), prefix, cmp.Or(w.DPI, 96)); err != nil {
		d.T.Fatalf("%v; `make test-tools` installs Wine", err)
	}
	d.Setenv("WINEPREFIX", prefix)
	d.Setenv("DESKBOT_HOME", w.Path(d.State))
	d.Setenv("DESKBOT_LANG", "en") // this Windows is Chinese, and the tests read deskbot's messages in English
	d.Setenv("WINEDEBUG", os.Getenv("WINEDEBUG"))
	// Wine runs in a root of its own, into which its launcher mounts this folder.
	d.Setenv("WINE_SHARE", Root())

	d.startWineServer(prefix)
	// The first program starts Windows' own processes, which must outlive the programs that a test stops, and must not
	// hold the pipes of one whose output it waits for.
	booted := filepath.Join(d.Dir, "booted")
	line := WineCommand("cmd", "/c", "echo>"+w.Path(booted))
	d.Spawn(line[0], line[1:]...)
	d.Await("Wine", func() bool { _, err := os.Stat(booted); return err == nil })
}

func (d *Desk) startWineServer(prefix string) {
	d.T.Helper()
	// Debian's Wine keeps its socket in the folder of /tmp that this file names, and would leave that folder behind.
	sockets, err := os.MkdirTemp("/tmp", "wine-")
	must(d.T, err)
	must(d.T, os.WriteFile(filepath.Join(prefix, "wineserver"), []byte(filepath.Base(sockets)), 0o400))
	d.T.Cleanup(func() { _ = os.RemoveAll(sockets) })

	// Only when interrupted does the server end Windows' own processes; when terminated it leaves them running.
	d.Spawn("sh", "-c", `setsid "$0" --foreground --persistent & trap 'kill -INT $!; wait' TERM; wait`,
		filepath.Join(wineTools, "wineserver"))
	d.Await("Wine's server", func() bool {
		found, _ := filepath.Glob(filepath.Join(sockets, "*", "socket"))
		return len(found) > 0
	})
}

// copyPrefix makes a Windows installation in a few milliseconds, by sharing the system folder with the template.
func copyPrefix(template, prefix string, dpi int) error {
	if _, err := os.Stat(filepath.Join(template, ".done")); err != nil {
		return err
	}
	script := `cp -a dosdevices *.reg .update-timestamp "$0"; mkdir "$0/drive_c"; ln -s "$PWD/drive_c/windows" "$0/drive_c"
		cp -a drive_c/users drive_c/ProgramData "$0/drive_c"; ln -s "$PWD"/drive_c/Program\ Files* "$0/drive_c"
		printf '\n[Control Panel\\\\Desktop]\n"LogPixels"=dword:%08x\n' "$1" >>"$0/user.reg"`
	cmd := exec.Command("sh", "-ec", script, prefix, fmt.Sprint(dpi))
	cmd.Dir = template
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("copying %s: %w: %s", template, err, out)
	}
	return nil
}
