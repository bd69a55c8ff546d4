package action

import "deskbot/internal/desktop"

// Change is one difference on the screen, as data. Code reads this, never the sentence in Result.Changes.
type Change struct {
	Kind       ChangeKind   `json:"kind"`
	WindowKind desktop.Kind `json:"window,omitempty"` // set for a change of a whole window
	Role       desktop.Role `json:"role,omitempty"`   // set for a change of an element
	Name       string       `json:"name,omitempty"`   // the title or name beforehand; a menu has none
	Now        string       `json:"now,omitempty"`    // the new title, text or state
}

// ChangeKind says what happened to a window or an element.
type ChangeKind string

// The kinds of change.
const (
	WindowOpened    ChangeKind = "opened"
	ForeignOpened   ChangeKind = "opened_elsewhere" // a window of another program
	WindowClosed    ChangeKind = "closed"
	WindowRetitled  ChangeKind = "retitled"
	WindowMinimised ChangeKind = "minimised"
	WindowRestored  ChangeKind = "restored"
	WindowMoved     ChangeKind = "moved"
	WindowResized   ChangeKind = "resized"
	ElementAppeared ChangeKind = "appeared"
	ElementGone     ChangeKind = "gone"
	TextChanged     ChangeKind = "text"
	StateChanged    ChangeKind = "state"
	FocusMoved      ChangeKind = "focused"
	ContentMoved    ChangeKind = "scrolled"
	PixelsChanged   ChangeKind = "pixels"
)

// The values of Now in a change of state.
const (
	NowChecked    = "checked"
	NowUnchecked  = "unchecked"
	NowSelected   = "selected"
	NowUnselected = "unselected"
	NowExpanded   = "expanded"
	NowCollapsed  = "collapsed"
	NowDisabled   = "disabled"
	NowEnabled    = "enabled"
)
