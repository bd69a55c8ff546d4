//go:build !windows

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"deskbot/internal/disk"
)

func (e Entry) path() (string, error) {
	if runtime.GOOS == "darwin" {
		return "", errors.New("starting at sign-in is for Windows and Linux")
	}
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "autostart", e.Name+".desktop"), err
}

// escape writes an argument of a desktop entry's Exec, which is unescaped once as a value and once as a command line.
var escape = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`)

// Enable adds or replaces the entry, and returns where it is kept.
func (e Entry) Enable() (string, error) {
	path, err := e.path()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return "", err
	}
	var words []string
	for _, arg := range e.Args {
		words = append(words, `"`+escape.Replace(arg)+`"`)
	}
	entry := "[Desktop Entry]\nType=Application\nName=" + e.Name + "\nExec=" + strings.Join(words, " ") + "\nTerminal=false\n"
	return path, disk.WriteFile(path, []byte(entry), 0o600)
}

// Disable removes the entry, if there is one.
func (e Entry) Disable() error {
	path, err := e.path()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
