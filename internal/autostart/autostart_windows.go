package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// maxLine is the longest command that Windows starts from that key.
	maxLine = 260
)

// Enable adds or replaces the entry, and returns where it is kept.
func (e Entry) Enable() (string, error) {
	line := windows.ComposeCommandLine(e.Args)
	if len([]rune(line)) > maxLine {
		return "", errors.New("the command is too long for Windows to start; keep deskbot and its configuration in folders with shorter paths")
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return "", err
	}
	defer key.Close()
	return `HKCU\` + runKey + `\` + e.Name, key.SetStringValue(e.Name, line)
}

// Disable removes the entry, if there is one.
func (e Entry) Disable() error {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(e.Name)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}
