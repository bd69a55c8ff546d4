package desktop

import (
	"context"
	"image"
	"time"
)

// Input is a pointer and a keyboard.
type Input interface {
	Move(ctx context.Context, p image.Point) error
	// Button presses or releases where the last Move went. A press is ErrCovered if another program's window is there.
	// It is ErrIntercepted, and needs its release, if one came too late to hold the press back.
	Button(ctx context.Context, b Button, down bool) error
	// Wheel turns by notches; positive is right and down. It stops with ErrCovered as a press does.
	Wheel(ctx context.Context, dx, dy int) error
	// Key presses or releases the key that means k in the current layout. A press is ErrFocusLost if another program
	// has the keyboard, and then needs no release.
	Key(ctx context.Context, k Key, down bool) error
	// Text enters exactly this text at the focus, whatever the layout, input method, Caps Lock or held modifiers, and
	// leaves those and the clipboard as they were. A tab or line break is entered as text and presses no key. It stops
	// within a few characters when ctx ends, or with ErrFocusLost when another window takes the keyboard.
	Text(ctx context.Context, text string, opts TextOptions) error
}

// TextOptions restrict how text may travel.
type TextOptions struct {
	Secret bool // never through the clipboard
}

// Button is a pointer button.
type Button string

// The buttons.
const (
	Left   Button = "left"
	Middle Button = "middle"
	Right  Button = "right"
)

// EventKind says what the person did.
type EventKind int

// The kinds of event.
const (
	Moved EventKind = iota
	ButtonDown
	ButtonUp
	Scrolled
	KeyDown
)

// Event is a piece of the person's own input.
type Event struct {
	Kind   EventKind
	Time   time.Time
	Point  image.Point // where the pointer is
	Button Button
	Wheel  image.Point // notches, as for Input.Wheel
	Chord  Chord       // for KeyDown, the key and the modifiers held with it; otherwise the modifiers
	Text   string      // what a KeyDown types, if anything
	// Echo marks a key that a program has sent just after deskbot's own input. Old forms turn Enter into Tab so.
	Echo bool
}
