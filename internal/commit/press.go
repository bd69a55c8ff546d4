package commit

import (
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// enter is the name of the Enter key in a form, which presses a button that cannot be seen from outside.
const enter = "enter"

// press is an action that works a button, a link, a menu's entry or a shortcut.
type press struct {
	name  string // empty for a control that has none
	place string // tells it from others of its name
}

var pressable = []desktop.Role{
	desktop.RoleButton, desktop.RoleLink, desktop.RoleMenuItem, desktop.RoleText, desktop.RoleImage, desktop.RoleCanvas,
}

// pressOf returns what an intent presses, however it goes about that: Ctrl+S, File > Save and the button are all Save.
func pressOf(intent action.Intent) (press, bool) {
	form, control := intent.Form, intent.Control
	_, onField := form.Field(form.Aim)
	switch {
	case intent.Gesture == action.Pressing:
		return keyPress(intent)
	case onField || form.Aim != "":
		return press{}, false
	case intent.Gesture == action.Choosing && control != nil && slices.Contains(pressable, control.Role):
		return press{name: intent.Choice[len(intent.Choice)-1], place: form.Item}, true
	case intent.Gesture != action.Clicking || intent.Button != string(desktop.Left):
		return press{}, false
	case control != nil && control.Name != "":
		return press{name: control.Name, place: form.Item}, slices.Contains(pressable, control.Role)
	case control != nil && control.Role == desktop.RoleButton:
		return press{place: fmt.Sprint(control.Box.Rect().Min.Sub(intent.Window.Frame.Rect().Min))}, true
	}
	return press{place: fmt.Sprint(intent.Point.Pt().Sub(intent.Window.Frame.Rect().Min).Div(32))}, true
}

func keyPress(intent action.Intent) (press, bool) {
	chord, form, control := intent.Keys.String(), intent.Form, intent.Control
	field, _ := form.Field(form.Aim)
	onButton := control != nil && slices.Contains([]desktop.Role{desktop.RoleButton, desktop.RoleLink, desktop.RoleMenuItem}, control.Role)
	switch {
	case onButton && (chord == enter || chord == "space"):
		return press{name: control.Name, place: form.Item}, true
	case chord == "ctrl+s":
		return press{name: "Save"}, true
	case chord == enter && (isSearchBox(field.ID) || intent.Window.Kind == desktop.KindDialog && fetching.In(form.Title)):
		return press{name: "Search"}, true
	case chord == enter:
		return press{name: enter}, !field.Multiline && form.Item == ""
	}
	function := len(chord) > 1 && chord[0] == 'f' && chord[1] <= '9'
	return press{name: chord}, function || chord == "escape" || chord == "ctrl+enter" || strings.HasPrefix(chord, "alt+")
}

func (p press) same(other press) bool {
	return p.place == other.place && (p.name == other.name || scene.SameName(p.name, other.name))
}

func (p press) saves() bool { return vocab.Submitting.In(p.name) && !vocab.Declining.In(p.name) }

// variantOf reports two names for one way of storing, such as Save and "Save and new", or Add and "Add and keep". Save As
// makes a copy, and "Save and send" does more.
func (p press) variantOf(other press) bool {
	both := func(verbs vocab.Set) bool { return verbs.In(p.name) && verbs.In(other.name) }
	goesFurther := func(name string) bool { return copying.In(name) || vocab.Sending.In(name) }
	return p.place == other.place && (both(vocab.Saving) || both(adding)) && !goesFurther(p.name) && !goesFurther(other.name) &&
		!other.dismisses() && (other.saves() || continuing.In(p.name+" "+other.name))
}

func (p press) dismisses() bool { return vocab.Dismissing.In(p.name) && !p.saves() }

// navigates reports a name that promises to go elsewhere.
func (p press) navigates() bool {
	return !p.saves() && (p.dismisses() || stepping.In(p.name) || viewing.In(p.name) || starting.In(p.name))
}

// Navigates reports a write that is made to be sent many times over, and whose effect depends on where things stand:
// scrolling, paging, an arrow key.
func Navigates(intent action.Intent) bool {
	if intent.Form == nil {
		return false
	}
	p, pressed := pressOf(intent)
	if !pressed {
		return intent.Gesture == action.Scrolling || movesCaret(intent)
	}
	return !p.saves() && (stepping.In(p.name) || viewing.In(p.name) || isKey(p.name))
}

func movesCaret(intent action.Intent) bool {
	moves := strings.Fields("tab up down left right home end pageup pagedown")
	return intent.Gesture == action.Pressing && slices.Contains(moves, string(intent.Keys[len(intent.Keys)-1]))
}

// MovesOn reports a key that may take the focus to another field.
func MovesOn(intent action.Intent) bool {
	return movesCaret(intent) && !slices.Contains([]desktop.Key{desktop.Home, desktop.End}, intent.Keys[len(intent.Keys)-1])
}

// OnKeypad reports the press of a calculator's key, which often counts without showing anything.
func OnKeypad(intent action.Intent) bool {
	switch {
	case intent.Form == nil || !intent.Form.Keypad:
		return false
	case intent.Gesture == action.Pressing:
		return len(intent.Keys) == 1 && len(intent.Keys[0]) == 1
	}
	return intent.Gesture == action.Clicking && intent.Control != nil && isKey(intent.Control.Name)
}
