package commit

import (
	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

// Purpose is what a write means for the values in its form, as far as the name of what it presses tells beforehand.
type Purpose int

// The purposes. Those from Unknown on may commit the form.
const (
	NoPress  Purpose = iota // it enters a value, picks an item, or moves about
	Discards                // Cancel, Clear, Undo, Back: it gives values up
	Unknown                 // Enter, or a name that tells nothing
	LooksUp                 // Find: it may fill the form in by what was just entered
	Browses                 // Next, New, Refresh, a link: it may bring up other values
	Accepts                 // OK, Add, Yes
	Saves
)

// MayCommit reports whether a write could hand the form's values to the program.
func (p Purpose) MayCommit() bool { return p >= Unknown }

// PurposeOf returns the purpose of an intent.
func PurposeOf(intent action.Intent) Purpose {
	if intent.Form == nil || intent.Window == nil || intent.Window.Terminal {
		return NoPress
	}
	pressed, isPress := pressOf(intent)
	name := pressed.name
	switch {
	case !isPress:
		return NoPress
	case pressed.saves():
		return Saves
	case pressed.dismisses() || discarding.In(name) || editing.In(name) || OnKeypad(intent):
		return Discards
	case name == enter:
		return Unknown
	case vocab.Accepting.In(name) || Agrees(name):
		return Accepts
	case lookingUp.In(name):
		return LooksUp
	case pressed.navigates(), intent.Gesture == action.Clicking && isKey(name), intent.Control != nil && intent.Control.Role == desktop.RoleLink:
		return Browses
	}
	return Unknown
}
