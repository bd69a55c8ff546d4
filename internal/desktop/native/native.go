// Package native opens the desktop of the system that deskbot runs on.
package native

import "deskbot/internal/desktop"

// Open connects to the desktop. The error wraps desktop.ErrNoDesktop or desktop.ErrUnsupported, and names the remedy.
func Open() (desktop.Desktop, error) { return open() }

// Name identifies this user's desktop without connecting to it, in characters that are safe in a file name.
func Name() string { return name() }

// RuntimeDir is a folder of this user's alone, the same whatever DESKBOT_HOME is, for files that coordinate processes.
// It may not exist yet.
func RuntimeDir() string { return runtimeDir() }

// RunHelper does the work of a detached helper, such as the clipboard's holder, if this process was started as one,
// and then exits. Call it first in main, and in the TestMain of tests that open a desktop.
func RunHelper() { runHelper() }
