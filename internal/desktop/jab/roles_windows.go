package jab

import (
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// object is the bridge's handle of an accessible object.
type object int64

// facts is what the bridge says of an object. Role and states are in Java's English words.
type facts struct {
	name, description, role string
	states                  []string
	children                int
	bounds                  image.Rectangle
}

func (f facts) is(state string) bool { return slices.Contains(f.states, state) }

// program is one Java program as the bridge shows it. Whatever an object lacks comes back as the zero value.
type program interface {
	facts(o object) facts
	child(o object, index int) object
	text(o object) string
	chosen(o object) object
	size(table object) (columns, rows int)
	headings(table object, columns int) []string
	selected(o object, index int) bool
}

var roles = map[string]desktop.Role{
	"push button": desktop.RoleButton, "toggle button": desktop.RoleButton, "check box": desktop.RoleCheckBox,
	"radio button": desktop.RoleRadio, "text": desktop.RoleTextBox, "password text": desktop.RoleTextBox,
	"combo box": desktop.RoleComboBox, "list": desktop.RoleList, "tree": desktop.RoleTree, "table": desktop.RoleTable,
	"label": desktop.RoleText, "hyperlink": desktop.RoleLink, "icon": desktop.RoleImage, "canvas": desktop.RoleCanvas,
	"menu bar": desktop.RoleMenuBar, "menu": desktop.RoleMenuItem, "menu item": desktop.RoleMenuItem, "popup menu": desktop.RoleMenu,
	"page tab list": desktop.RoleTabList, "page tab": desktop.RoleTab, "tool bar": desktop.RoleToolbar,
	"slider": desktop.RoleSlider, "progress bar": desktop.RoleProgress, "scroll bar": desktop.RoleScrollBar,
	"status bar": desktop.RoleStatusBar, "internal frame": desktop.RoleGroup,
}

func (f facts) translate() (role desktop.Role, state desktop.State) {
	role, known := roles[f.role]
	if !known {
		role = desktop.RoleGeneric
	}
	isField := role == desktop.RoleTextBox
	for flag, holds := range map[desktop.State]bool{
		desktop.Disabled:  !f.is("enabled"),
		desktop.Focused:   f.is("focused") || f.role == "internal frame" && f.is("active"),
		desktop.Checked:   f.is("checked") && f.role != "menu",
		desktop.Selected:  f.is("selected"),
		desktop.Expanded:  f.is("expanded"),
		desktop.HasPopup:  f.role == "menu" || role == desktop.RoleComboBox,
		desktop.ReadOnly:  isField && !f.is("editable"),
		desktop.Multiline: isField && f.is("multiple line"),
		desktop.Secret:    strings.HasPrefix(f.role, "password"),
		desktop.Floating:  f.role == "internal frame",
	} {
		if holds {
			state |= flag
		}
	}
	return role, state
}
