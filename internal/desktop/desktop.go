// Package desktop is the contract between deskbot and a window system: monitors, windows, pictures, control trees
// and input. Back ends hold primitives only; waiting, retrying and policy live above them.
//
// Every point and rectangle is in physical pixels of the whole desktop, with the primary monitor's top left corner
// as the window system reports it. Every call returns when its context ends, even if another program is hung.
package desktop

import (
	"context"
	"errors"
	"image"
	"time"
)

// Errors that a back end wraps, adding the cause and the remedy in its own words.
var (
	ErrNoDesktop   = errors.New("no desktop")       // no display, locked, disconnected, or a secure prompt is up
	ErrUnsupported = errors.New("not supported")    // this system or program cannot do it
	ErrElevated    = errors.New("elevated program") // the system would drop our input without a word
	ErrGone        = errors.New("window is gone")
	ErrNoTree      = errors.New("no control tree") // the window draws its own controls
	ErrFocusLost   = errors.New("focus lost")      // another window took the keyboard while text was being sent
	ErrCovered     = errors.New("another window came in front at the last moment, and was sent nothing")
	ErrIntercepted = errors.New("another window came in front during the press, and may have received it")
	ErrNoSuchApp   = errors.New("no such program")
)

// InterceptedError is ErrIntercepted with the window that came in front. A back end puts no other program's title in an
// error, since it does not know which programs are hidden.
type InterceptedError struct{ By WindowID }

func (InterceptedError) Error() string { return ErrIntercepted.Error() }
func (InterceptedError) Unwrap() error { return ErrIntercepted }

// Desktop is one user's screen, keyboard and pointer. It is safe for concurrent use.
type Desktop interface {
	Screen
	Manager
	Controls

	// Ready reports ErrNoDesktop while nothing can be seen or sent. It is cheap.
	Ready(ctx context.Context) error
	// Input returns the real pointer and keyboard, for input meant for w; ErrElevated if w would not get it.
	Input(w Window) (Input, error)
	// Background returns input that is posted to w alone, leaving the person the pointer and the focus.
	Background(w Window) (Input, error)
	// Release lets go of every key and button that a program, such as a killed deskbot, has left held.
	Release(ctx context.Context) error
	// Watch reports the person's own input, never this process's, until ctx ends and the channel closes.
	Watch(ctx context.Context) (<-chan Event, error)
	// KeepAwake holds off the screen saver and display sleep until ctx ends.
	KeepAwake(ctx context.Context)
	// Notify shows an alert on top that takes no focus. It returns once the alert shows, which outlives this process.
	Notify(ctx context.Context, text string, duration time.Duration) error
	// FindApp resolves a path, a command, or a program's menu name in any installed language. It starts nothing.
	FindApp(ctx context.Context, name string) (App, error)
	// Launch starts a program for the user, so that it outlives deskbot. The process id is 0 where it is not known.
	Launch(ctx context.Context, app App, args []string, dir string, env []string) (pid int, err error)
	// Close disconnects.
	Close() error
}

// Screen gives pictures. Their bounds are desktop coordinates, and they are opaque.
type Screen interface {
	// Monitors lists the monitors, the primary first.
	Monitors(ctx context.Context) ([]Monitor, error)
	// Capture returns what the person sees in area, without the pointer; black where there is no monitor.
	Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error)
	// CaptureWindow returns at least w's client area, even where it is covered.
	CaptureWindow(ctx context.Context, w Window) (*image.RGBA, error)
}

// Manager lists and arranges windows. A request returns once it is sent; the caller watches for its effect.
type Manager interface {
	// Windows lists the shown and minimised windows, open menus included, topmost first. It is polled, so it is cheap
	// and never waits for the programs themselves.
	Windows(ctx context.Context) ([]Window, error)
	// WindowAt names the window of Windows that would get a click at p, or 0.
	WindowAt(ctx context.Context, p image.Point) (WindowID, error)
	// Raise restores w, puts it on top and gives it the keyboard.
	Raise(ctx context.Context, w Window) error
	// Place gives w's frame these bounds.
	Place(ctx context.Context, w Window, frame image.Rectangle) error
	Minimize(ctx context.Context, w Window) error
	Maximize(ctx context.Context, w Window) error
	// RequestClose does what w's close button does.
	RequestClose(ctx context.Context, w Window) error
}

// Monitor is one display.
type Monitor struct {
	Bounds image.Rectangle
	Scale  float64 // 1 at 96 DPI
}

// App is a program that can be launched.
type App struct {
	Name string   // as the person knows it
	Path string   // the executable, or the shortcut where that is all there is
	Args []string // what its menu entry passes
	Dir  string   // the folder that its menu entry starts it in

	Line     string   // Args as the menu entry has them, where programs split their own command line
	Home     string   // the folder in which a double-click starts it, where that matters
	Env      []string // the variables that the system would give it, and that deskbot's own lack or have otherwise
	Elevated bool     // its menu entry runs it as administrator
}
