package win32

import (
	"cmp"
	"image"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// properties are an element's in UI Automation, by id. Those that its program does not supply are missing.
// What MSAA says of an element is put in the same terms.
type properties map[int]any

// wantedProperties are fetched for every element, in the one request.
var wantedProperties = []int{
	sdk.UIA_RuntimeIdPropertyId, sdk.UIA_NativeWindowHandlePropertyId, sdk.UIA_ControlTypePropertyId,
	sdk.UIA_NamePropertyId, sdk.UIA_BoundingRectanglePropertyId, sdk.UIA_IsEnabledPropertyId,
	sdk.UIA_IsOffscreenPropertyId, sdk.UIA_HasKeyboardFocusPropertyId, sdk.UIA_IsPasswordPropertyId,
	sdk.UIA_ValueValuePropertyId, sdk.UIA_ValueIsReadOnlyPropertyId, sdk.UIA_RangeValueValuePropertyId,
	sdk.UIA_ToggleToggleStatePropertyId, sdk.UIA_SelectionItemIsSelectedPropertyId,
	sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId, sdk.UIA_GridItemRowPropertyId,
	sdk.UIA_AriaPropertiesPropertyId, sdk.UIA_LegacyIAccessibleRolePropertyId, sdk.UIA_LegacyIAccessibleStatePropertyId,
	sdk.UIA_AriaRolePropertyId, sdk.UIA_WindowIsModalPropertyId, sdk.UIA_LegacyIAccessibleValuePropertyId,
	sdk.UIA_ClassNamePropertyId, sdk.UIA_FrameworkIdPropertyId, sdk.UIA_AutomationIdPropertyId,
	sdk.UIA_IsInvokePatternAvailablePropertyId, sdk.UIA_IsItemContainerPatternAvailablePropertyId,
	sdk.UIA_IsVirtualizedItemPatternAvailablePropertyId, sdk.UIA_GridRowCountPropertyId, sdk.UIA_GridColumnCountPropertyId,
	sdk.UIA_GridItemRowSpanPropertyId, sdk.UIA_GridItemColumnSpanPropertyId,
	sdk.UIA_ScrollVerticalViewSizePropertyId, sdk.UIA_ScrollVerticalScrollPercentPropertyId,
	sdk.UIA_ScrollHorizontalScrollPercentPropertyId,
}

// The toolkits whose habits matter, as UI Automation names them.
const (
	windowsForms = "WinForm"
	wpf          = "WPF"
)

func property[T any](p properties, id int) T {
	value, _ := p[id].(T)
	return value
}

func (p properties) kind() int { return property[int](p, sdk.UIA_ControlTypePropertyId) }
func (p properties) legacyRole() int {
	return property[int](p, sdk.UIA_LegacyIAccessibleRolePropertyId)
}
func (p properties) name() string      { return property[string](p, sdk.UIA_NamePropertyId) }
func (p properties) class() string     { return property[string](p, sdk.UIA_ClassNamePropertyId) }
func (p properties) toolkit() string   { return property[string](p, sdk.UIA_FrameworkIdPropertyId) }
func (p properties) gives(id int) bool { return p[id] != nil }
func (p properties) is(id int) bool    { return p[id] == true }

func (p properties) isWeb() bool {
	return p.toolkit() == "Chrome" || p.toolkit() == "Gecko" || property[string](p, sdk.UIA_AriaRolePropertyId) != ""
}

func (p properties) isSpinner() bool {
	return p.kind() == sdk.UIA_SpinnerControlTypeId || p.legacyRole() == sdk.ROLE_SYSTEM_SPINBUTTON
}

func (p properties) bounds() image.Rectangle {
	box := property[[]float64](p, sdk.UIA_BoundingRectanglePropertyId)
	if len(box) != 4 {
		return image.Rectangle{}
	}
	return image.Rect(int(box[0]), int(box[1]), int(box[0]+box[2]), int(box[1]+box[3]))
}

// boxOf writes a rectangle as UI Automation does.
func boxOf(r image.Rectangle) []float64 {
	return []float64{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

var automationRoles = map[int]desktop.Role{
	sdk.UIA_ButtonControlTypeId: desktop.RoleButton, sdk.UIA_SplitButtonControlTypeId: desktop.RoleButton,
	sdk.UIA_CheckBoxControlTypeId: desktop.RoleCheckBox, sdk.UIA_RadioButtonControlTypeId: desktop.RoleRadio,
	sdk.UIA_ComboBoxControlTypeId: desktop.RoleComboBox, sdk.UIA_EditControlTypeId: desktop.RoleTextBox,
	sdk.UIA_HyperlinkControlTypeId: desktop.RoleLink, sdk.UIA_ImageControlTypeId: desktop.RoleImage,
	sdk.UIA_ListControlTypeId: desktop.RoleList, sdk.UIA_ListItemControlTypeId: desktop.RoleOption,
	sdk.UIA_MenuControlTypeId: desktop.RoleMenu, sdk.UIA_MenuBarControlTypeId: desktop.RoleMenuBar,
	sdk.UIA_MenuItemControlTypeId: desktop.RoleMenuItem, sdk.UIA_ProgressBarControlTypeId: desktop.RoleProgress,
	sdk.UIA_ScrollBarControlTypeId: desktop.RoleScrollBar, sdk.UIA_SliderControlTypeId: desktop.RoleSlider,
	sdk.UIA_StatusBarControlTypeId: desktop.RoleStatusBar, sdk.UIA_ToolBarControlTypeId: desktop.RoleToolbar,
	sdk.UIA_TabControlTypeId: desktop.RoleTabList, sdk.UIA_TabItemControlTypeId: desktop.RoleTab,
	sdk.UIA_TextControlTypeId: desktop.RoleText, sdk.UIA_GroupControlTypeId: desktop.RoleGroup,
	sdk.UIA_TreeControlTypeId: desktop.RoleTree, sdk.UIA_TreeItemControlTypeId: desktop.RoleTreeItem,
	sdk.UIA_DataGridControlTypeId: desktop.RoleTable, sdk.UIA_TableControlTypeId: desktop.RoleTable,
	sdk.UIA_DataItemControlTypeId: desktop.RoleCell, sdk.UIA_DocumentControlTypeId: desktop.RoleDocument,
	sdk.UIA_HeaderControlTypeId: desktop.RoleRow, sdk.UIA_HeaderItemControlTypeId: desktop.RoleHeader,
}

var accessibleRoles = map[int]desktop.Role{
	sdk.ROLE_SYSTEM_PUSHBUTTON: desktop.RoleButton, sdk.ROLE_SYSTEM_SPLITBUTTON: desktop.RoleButton,
	sdk.ROLE_SYSTEM_BUTTONMENU: desktop.RoleButton, sdk.ROLE_SYSTEM_BUTTONDROPDOWN: desktop.RoleButton,
	sdk.ROLE_SYSTEM_CHECKBUTTON: desktop.RoleCheckBox, sdk.ROLE_SYSTEM_RADIOBUTTON: desktop.RoleRadio,
	sdk.ROLE_SYSTEM_COMBOBOX: desktop.RoleComboBox, sdk.ROLE_SYSTEM_DROPLIST: desktop.RoleComboBox,
	sdk.ROLE_SYSTEM_TEXT: desktop.RoleTextBox, sdk.ROLE_SYSTEM_STATICTEXT: desktop.RoleText,
	sdk.ROLE_SYSTEM_LINK: desktop.RoleLink, sdk.ROLE_SYSTEM_GRAPHIC: desktop.RoleImage,
	sdk.ROLE_SYSTEM_LIST: desktop.RoleList, sdk.ROLE_SYSTEM_LISTITEM: desktop.RoleOption,
	sdk.ROLE_SYSTEM_MENUPOPUP: desktop.RoleMenu, sdk.ROLE_SYSTEM_MENUBAR: desktop.RoleMenuBar,
	sdk.ROLE_SYSTEM_MENUITEM: desktop.RoleMenuItem, sdk.ROLE_SYSTEM_PROGRESSBAR: desktop.RoleProgress,
	sdk.ROLE_SYSTEM_SCROLLBAR: desktop.RoleScrollBar, sdk.ROLE_SYSTEM_SLIDER: desktop.RoleSlider,
	sdk.ROLE_SYSTEM_STATUSBAR: desktop.RoleStatusBar, sdk.ROLE_SYSTEM_TOOLBAR: desktop.RoleToolbar,
	sdk.ROLE_SYSTEM_PAGETABLIST: desktop.RoleTabList, sdk.ROLE_SYSTEM_PAGETAB: desktop.RoleTab,
	sdk.ROLE_SYSTEM_GROUPING: desktop.RoleGroup, sdk.ROLE_SYSTEM_DOCUMENT: desktop.RoleDocument,
	sdk.ROLE_SYSTEM_OUTLINE: desktop.RoleTree, sdk.ROLE_SYSTEM_OUTLINEITEM: desktop.RoleTreeItem,
	sdk.ROLE_SYSTEM_TABLE: desktop.RoleTable, sdk.ROLE_SYSTEM_ROW: desktop.RoleRow,
	sdk.ROLE_SYSTEM_CELL: desktop.RoleCell, sdk.ROLE_SYSTEM_ROWHEADER: desktop.RoleCell,
	sdk.ROLE_SYSTEM_COLUMNHEADER: desktop.RoleHeader,
}

// isDecoration reports whether the element is a title bar, whose Close would be mistaken for the program's, or a mere line.
func (p properties) isDecoration() bool {
	return p.kind() == sdk.UIA_TitleBarControlTypeId || p.kind() == sdk.UIA_SeparatorControlTypeId
}

func (p properties) role() desktop.Role {
	role, legacy := automationRoles[p.kind()], accessibleRoles[p.legacyRole()]
	switch {
	case p.class() == sheetCellClass:
		return desktop.RoleCell
	case role == desktop.RoleCell && (legacy == desktop.RoleRow || legacy == desktop.RoleHeader): // all are "data items"
		return legacy
	case role != "":
		return role
	case p.isSpinner():
		return desktop.RoleTextBox
	case p.kind() == sdk.UIA_CustomControlTypeId && legacy == "":
		return p.customRole()
	}
	return cmp.Or(legacy, desktop.RoleGeneric) // Windows Forms calls its rows and cells "custom", except in MSAA
}

// customRole judges a control of no known type by what can be done with it.
func (p properties) customRole() desktop.Role {
	switch {
	case p.gives(sdk.UIA_GridItemRowPropertyId): // as in WPF
		return desktop.RoleCell
	case p.name() == "":
	case p.gives(sdk.UIA_ToggleToggleStatePropertyId):
		return desktop.RoleCheckBox
	case p[sdk.UIA_ValueIsReadOnlyPropertyId] == false:
		return desktop.RoleTextBox
	case p.is(sdk.UIA_IsInvokePatternAvailablePropertyId):
		return desktop.RoleButton
	}
	return desktop.RoleGeneric
}

// node describes the element, on a monitor of this scale.
func (p properties) node(scale float64) *desktop.Node {
	n := &desktop.Node{
		ID: p.id(), Role: p.role(), Name: p.name(), Bounds: p.bounds(), State: p.state(),
		Value: unixLines(property[string](p, sdk.UIA_ValueValuePropertyId)),
	}
	if n.Role == desktop.RoleCell && !n.State.Has(desktop.Secret) {
		n.Name = p.cellText()
	}
	if number, ok := p[sdk.UIA_RangeValueValuePropertyId].(float64); ok && n.Value == "" {
		n.Value = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if row, ok := p[sdk.UIA_GridItemRowPropertyId].(int); ok {
		n.Row = row + 1
	}
	if n.Role == desktop.RoleRadio && n.State.Has(desktop.Selected) {
		n.State = n.State&^desktop.Selected | desktop.Checked
	}
	p.markLayer(n)
	return finish(n, scale)
}

// markLayer recognises the dialogs and child forms that have no window of their own.
func (p properties) markLayer(n *desktop.Node) {
	modal := p[sdk.UIA_WindowIsModalPropertyId] == true || strings.Contains(property[string](p, sdk.UIA_AriaPropertiesPropertyId), "modal=true")
	switch {
	case p.handle() != 0:
	case modal || strings.HasSuffix(property[string](p, sdk.UIA_AriaRolePropertyId), "dialog") ||
		p[sdk.UIA_LegacyIAccessibleRolePropertyId] == sdk.ROLE_SYSTEM_DIALOG:
		n.Role, n.State = desktop.RoleDialog, n.State|flagIf(modal, desktop.Modal)
	case p[sdk.UIA_ControlTypePropertyId] == sdk.UIA_WindowControlTypeId && n.Name != "":
		n.Role, n.State = desktop.RoleGroup, n.State|desktop.Floating
	}
}

// handle returns the element's own window, or 0.
func (p properties) handle() uintptr {
	return uintptr(property[int](p, sdk.UIA_NativeWindowHandlePropertyId))
}

func (p properties) id() desktop.NodeID {
	if p.handle() != 0 {
		return windowID(p.handle())
	}
	a := address{source: fromUIA}
	for _, part := range property[[]int32](p, sdk.UIA_RuntimeIdPropertyId) {
		a.path = append(a.path, int(part))
	}
	if a.path == nil {
		return ""
	}
	return a.id()
}

func (p properties) state() desktop.State {
	expansion, expands := p[sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId].(int)
	legacy := accessibleState(uint32(property[int](p, sdk.UIA_LegacyIAccessibleStatePropertyId)))
	if p.kind() != 0 { // else MSAA is all there is
		legacy &= desktop.Checked | desktop.Selected | desktop.HasPopup | desktop.Secret
	}
	return legacy |
		flagIf(p[sdk.UIA_IsEnabledPropertyId] == false, desktop.Disabled) |
		flagIf(p[sdk.UIA_IsOffscreenPropertyId] == true, desktop.Offscreen) |
		flagIf(p[sdk.UIA_HasKeyboardFocusPropertyId] == true, desktop.Focused) |
		flagIf(p[sdk.UIA_IsPasswordPropertyId] == true, desktop.Secret) |
		flagIf(p[sdk.UIA_ValueIsReadOnlyPropertyId] == true, desktop.ReadOnly) |
		flagIf(p[sdk.UIA_ValueIsReadOnlyPropertyId] == false, desktop.Editable) |
		flagIf(p[sdk.UIA_ToggleToggleStatePropertyId] == sdk.ToggleState_On, desktop.Checked) |
		flagIf(p[sdk.UIA_SelectionItemIsSelectedPropertyId] == true, desktop.Selected) |
		flagIf(expands && expansion != sdk.ExpandCollapseState_LeafNode, desktop.HasPopup) |
		flagIf(expansion == sdk.ExpandCollapseState_Expanded, desktop.Expanded) |
		flagIf(strings.Contains(property[string](p, sdk.UIA_AriaPropertiesPropertyId), "multiline=true"), desktop.Multiline)
}

func accessibleState(state uint32) desktop.State {
	return flagIf(has(state, sdk.STATE_SYSTEM_UNAVAILABLE), desktop.Disabled) |
		flagIf(has(state, sdk.STATE_SYSTEM_FOCUSED), desktop.Focused) |
		flagIf(has(state, sdk.STATE_SYSTEM_CHECKED), desktop.Checked) |
		flagIf(has(state, sdk.STATE_SYSTEM_SELECTED), desktop.Selected) |
		flagIf(has(state, sdk.STATE_SYSTEM_EXPANDED), desktop.Expanded) |
		flagIf(has(state, sdk.STATE_SYSTEM_HASPOPUP), desktop.HasPopup) |
		flagIf(has(state, sdk.STATE_SYSTEM_READONLY), desktop.ReadOnly) |
		flagIf(has(state, sdk.STATE_SYSTEM_PROTECTED), desktop.Secret) |
		flagIf(has(state, sdk.STATE_SYSTEM_OFFSCREEN), desktop.Offscreen)
}

// twoLines is the height, at 96 DPI, from which a field is taken to hold several lines. Neither interface says so.
const twoLines = 48

// finish brings a node of either accessibility interface to the contract.
func finish(n *desktop.Node, scale float64) *desktop.Node {
	switch n.Role {
	case desktop.RoleTextBox:
		tall := float64(n.Bounds.Dy()) >= twoLines*scale
		n.State |= flagIf(tall || strings.Contains(n.Value, "\n"), desktop.Multiline)
	case desktop.RoleDocument:
		if n.State.Has(desktop.Editable) {
			n.State |= desktop.Multiline
		} else {
			n.Value = "" // a browser's is its address
		}
	case desktop.RoleCell:
		n.Value = ""
	case desktop.RoleMenuItem:
		n.Name, _, _ = strings.Cut(n.Name, "\t")
	case desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleProgress:
	default:
		n.Value = ""
		n.State &^= desktop.Editable | desktop.ReadOnly
	}
	if n.State.Has(desktop.Secret) {
		n.Value = ""
	}
	return n
}
