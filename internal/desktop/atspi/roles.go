package atspi

import "deskbot/internal/desktop"

// role is AT-SPI's number for what a control is. Toolkits differ in the names, but not in the numbers.
type role uint32

// The roles that need more than a translation.
const (
	roleComboBox      role = 11
	roleDesktopPane   role = 14
	roleDialog        role = 16
	roleFrame         role = 23
	roleInternalFrame role = 28
	roleLabel         role = 29
	roleLayeredPane   role = 30
	roleRootPane      role = 46
	roleDateEditor    role = 12
	roleFiller        role = 20
	roleList          role = 31
	roleListItem      role = 32
	roleMenu          role = 33
	roleTab           role = 37
	rolePassword      role = 40
	roleScrollPane    role = 49
	roleSeparator     role = 50
	roleSpinButton    role = 52
	roleTearOff       role = 59
	roleText          role = 61
	roleToggleButton  role = 62
	roleViewport      role = 68
	roleParagraph     role = 73
	roleSection       role = 85
	roleSpreadsheet   role = 92
	roleTextDocument  role = 94
	roleStatic        role = 116
	roleWebPage       role = 95
)

var roles = [...]desktop.Role{
	3: desktop.RoleImage, 6: desktop.RoleCanvas, 7: desktop.RoleCheckBox, 8: desktop.RoleMenuItem,
	10: desktop.RoleHeader, roleComboBox: desktop.RoleComboBox, roleDateEditor: desktop.RoleTextBox, 15: desktop.RoleSlider,
	18: desktop.RoleCanvas, 26: desktop.RoleImage, 27: desktop.RoleImage, roleLabel: desktop.RoleText,
	roleList: desktop.RoleList, roleListItem: desktop.RoleOption, roleMenu: desktop.RoleMenu, 34: desktop.RoleMenuBar,
	35: desktop.RoleMenuItem, roleTab: desktop.RoleTab, 38: desktop.RoleTabList, rolePassword: desktop.RoleTextBox,
	41: desktop.RoleMenu, 42: desktop.RoleProgress, 43: desktop.RoleButton, 44: desktop.RoleRadio,
	45: desktop.RoleMenuItem, 47: desktop.RoleCell, 48: desktop.RoleScrollBar, 51: desktop.RoleSlider,
	roleSpinButton: desktop.RoleTextBox, 54: desktop.RoleStatusBar, 55: desktop.RoleTable, 56: desktop.RoleCell,
	57: desktop.RoleHeader, 58: desktop.RoleCell, 60: desktop.RoleTerminal, roleText: desktop.RoleTextBox,
	roleToggleButton: desktop.RoleButton, 63: desktop.RoleToolbar, 65: desktop.RoleTree, 66: desktop.RoleTable,
	79: desktop.RoleTextBox, 82: desktop.RoleDocument, 88: desktop.RoleLink, 90: desktop.RoleRow,
	91: desktop.RoleTreeItem, 92: desktop.RoleDocument, 93: desktop.RoleDocument, 94: desktop.RoleDocument,
	roleWebPage: desktop.RoleDocument, 96: desktop.RoleDocument, 98: desktop.RoleList, 99: desktop.RoleGroup,
	103: desktop.RoleProgress, roleStatic: desktop.RoleText, 129: desktop.RoleButton, 130: desktop.RoleCheckBox,
}

func (r role) translate() desktop.Role {
	if int(r) >= len(roles) || roles[r] == "" {
		return desktop.RoleGeneric
	}
	return roles[r]
}

// states is AT-SPI's set of states.
type states uint64

const (
	stateActive     states = 1 << 1
	stateBusy       states = 1 << 3
	stateChecked    states = 1 << 4
	stateDefunct    states = 1 << 6
	stateEditable   states = 1 << 7
	stateEnabled    states = 1 << 8
	stateExpandable states = 1 << 9
	stateExpanded   states = 1 << 10
	stateFocused    states = 1 << 12
	stateModal      states = 1 << 16
	stateMultiline  states = 1 << 17
	statePressed    states = 1 << 20
	stateSelectable states = 1 << 22
	stateSelected   states = 1 << 23
	stateSensitive  states = 1 << 24
	stateShowing    states = 1 << 25
	stateVisible    states = 1 << 30
	stateManages    states = 1 << 31 // it makes its children on demand, and may have millions
	stateCheckable  states = 1 << 41
	stateHasPopup   states = 1 << 42
	stateReadOnly   states = 1 << 43
)

func (s states) has(some states) bool { return s&some != 0 }

// translate gives the states of a control with this role.
func (s states) translate(r role) desktop.State {
	var state desktop.State
	set := func(to desktop.State, holds bool) {
		if holds {
			state |= to
		}
	}
	kind, editable := r.translate(), s.has(stateEditable) && !s.has(stateReadOnly)
	set(desktop.Disabled, !s.has(stateEnabled|stateSensitive))
	set(desktop.Focused, s.has(stateFocused))
	set(desktop.Checked, s.has(stateChecked) || r == roleToggleButton && s.has(statePressed))
	set(desktop.Selected, s.has(stateSelected))
	set(desktop.Expanded, s.has(stateExpanded))
	set(desktop.Expandable, s.has(stateExpandable) && kind == desktop.RoleCell)
	set(desktop.HasPopup, s.has(stateHasPopup))
	set(desktop.Loading, r == roleWebPage && s.has(stateBusy))
	set(desktop.Secret, r == rolePassword)
	set(desktop.Multiline, s.has(stateMultiline) && (editable || kind == desktop.RoleTextBox))
	set(desktop.ReadOnly, kind == desktop.RoleTextBox && !editable)
	set(desktop.Editable, kind != desktop.RoleTextBox && editable)
	return state
}
