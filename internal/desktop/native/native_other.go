//go:build !linux && !windows

package native

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"deskbot/internal/desktop"
)

func open() (desktop.Desktop, error) {
	return nil, fmt.Errorf("%w: deskbot works the desktops of Windows and X11, not of %s; its other tools work here",
		desktop.ErrUnsupported, runtime.GOOS)
}

func name() string { return runtime.GOOS }

func runtimeDir() string { return filepath.Join(os.TempDir(), "deskbot-"+strconv.Itoa(os.Getuid())) }

func runHelper() {}
