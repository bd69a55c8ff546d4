package desktop

import "image"

// WindowID is the window system's own number for a top-level window.
type WindowID uint64

// Kind says what a window is for.
type Kind string

// The kinds of window.
const (
	KindWindow  Kind = "window"
	KindDialog  Kind = "dialog"
	KindMenu    Kind = "menu" // a menu or a drop-down list: it closes when the focus moves
	KindTooltip Kind = "tooltip"
	KindAlert   Kind = "notification"
	KindShell   Kind = "shell" // a task bar, a dock, the desktop's background
)

// Window is a top-level window at one moment.
type Window struct {
	ID    WindowID
	Owner WindowID // the window that a dialog or menu belongs to, or 0
	PID   int
	Kind  Kind
	Title string
	App   string // the executable's file name: "crm.exe", "mousepad"
	Class string // the window class, or the class in WM_CLASS

	Frame  image.Rectangle // as seen, with the title bar and without shadows
	Client image.Rectangle // what the program draws, its menu bar included
	Scale  float64         // of its monitor; 1 at 96 DPI

	Active    bool // it gets the keyboard
	Minimized bool
	Modal     bool // its owner takes no input while it is open
	Disabled  bool // it takes no input, usually because of a modal dialog
	Hung      bool // the system knows that it does not answer
	Terminal  bool // what is typed into it is a command
	// Own marks a window through which deskbot could approve itself: the terminal or host program that started it.
	// A launcher that merely is its ancestor, such as the desktop shell or the window manager, is not.
	Own bool
	// Hidden marks a window that the configuration hides, with its dialogs and menus. A back end sets it only where it
	// cannot tell whose picture a window shows.
	Hidden bool
}
