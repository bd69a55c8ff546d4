package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

func parseChord(written string) (desktop.Chord, error) { return desktop.ParseChord(written) }

// systemChords reach the system rather than the program: they run commands, end the session or leave the desktop.
// Further modifiers change nothing, so every chord with the Windows key is one.
var systemChords = []desktop.Chord{
	{desktop.Win},
	{desktop.Ctrl, desktop.Escape},
	{desktop.Ctrl, desktop.Alt, desktop.Delete},
	{desktop.Ctrl, desktop.Alt, desktop.End},
	{desktop.Ctrl, desktop.Alt, desktop.Backspace},
	{desktop.Ctrl, desktop.Alt, "t"},
	{desktop.Ctrl, desktop.Alt, "l"},
	{desktop.Alt, "f2"},
	{desktop.Alt, desktop.PrintScreen},
}

func holds(chord desktop.Chord, keys ...desktop.Key) bool {
	return !slices.ContainsFunc(keys, func(key desktop.Key) bool { return !slices.Contains(chord, key) })
}

func isSystemChord(chord desktop.Chord) bool {
	switchesConsole := holds(chord, desktop.Ctrl, desktop.Alt) && chord[len(chord)-1].Function() > 0
	return switchesConsole || slices.ContainsFunc(systemChords, func(system desktop.Chord) bool { return holds(chord, system...) })
}

func (p *Policy) checkKeys(intent action.Intent, _ Circumstances) error {
	chord := intent.Keys
	same := func(other desktop.Chord) bool { return slices.Equal(chord, other) }
	switch {
	case len(chord) == 0:
		return nil
	case isSystemChord(chord):
		return fmt.Errorf("%s is a system chord, which deskbot never presses; to start a program, use launch", chord)
	case slices.ContainsFunc(p.denyKeys, same):
		return fmt.Errorf("%s is in safety.deny_keys, or is the stop key", chord)
	case intent.Point != nil && chord[len(chord)-1].IsModifier(): // only held during a click
		return nil
	case p.allowKeys != nil && !slices.ContainsFunc(p.allowKeys, same):
		return fmt.Errorf("%s is not in safety.allow_keys, which lists %s", chord, p.allowKeys)
	}
	return nil
}

// windowsOf returns the windows that an intent touches.
func windowsOf(intent action.Intent) []*action.Window {
	windows := []*action.Window{intent.Window}
	if intent.Drop != nil {
		windows = append(windows, intent.Drop.Window)
	}
	return slices.DeleteFunc(windows, func(w *action.Window) bool { return w == nil })
}

func (p *Policy) checkWindows(intent action.Intent, _ Circumstances) error {
	for _, w := range windowsOf(intent) {
		switch {
		case w.Own:
			return errors.New("that window is deskbot's own console or terminal, which it never operates")
		case p.allowApps != nil && !p.allowsApp(w.App):
			return fmt.Errorf("the program %q is not in safety.allow_apps", w.App)
		}
	}
	return nil
}

func (p *Policy) allowsApp(app string) bool {
	return slices.ContainsFunc(p.allowApps, func(allowed string) bool { return programName(allowed) == programName(app) })
}

func (p *Policy) checkHidden(intent action.Intent, _ Circumstances) error {
	for _, w := range windowsOf(intent) {
		if p.Hides(w.App, w.Class, w.Title) {
			return fmt.Errorf("the program %q is in safety.hide_apps, so it is neither read nor worked", w.App)
		}
	}
	return nil
}

// Hides reports whether safety.hide_apps covers a window of this program, class and title. Part of a program's name is
// enough, and so are whole words of a title, since hiding too much is the smaller harm.
func (p *Policy) Hides(app, class, title string) bool {
	return slices.ContainsFunc(p.hideApps, func(hidden string) bool {
		return strings.Contains(programName(app), programName(hidden)) || strings.EqualFold(class, hidden) ||
			vocab.Parse(title).Find(vocab.Parse(hidden)) != nil
	})
}
