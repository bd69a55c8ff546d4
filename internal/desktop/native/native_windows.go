package native

import (
	"context"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32"
)

func open() (desktop.Desktop, error) {
	d, err := win32.Open()
	if err != nil {
		return nil, err
	}
	return d, nil
}

func name() string { return win32.Name() }

// runtimeDir asks the shell, because an MCP host may start deskbot with few of the user's variables.
func runtimeDir() string {
	home, err := windows.KnownFolderPath(windows.FOLDERID_Profile, 0)
	if err != nil {
		home = os.TempDir()
	}
	return filepath.Join(home, ".deskbot", "run")
}

func runHelper() {
	win32.RunHelper()
	win32.DoubleClicked() // settles the console before anything is written to it
}

func doubleClicked() bool { return win32.DoubleClicked() }

func tray(ctx context.Context, menu TrayMenu) error { return win32.Tray(ctx, win32.TrayMenu(menu)) }

func openProbe(spec desktop.ProbeSpec) (desktop.Probe, error) { return win32.OpenProbe(spec) }

func alert(text string) { win32.ShowError(text) }
