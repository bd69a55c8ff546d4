package win32

import (
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// control is a kind of child window whose messages Windows documents.
type control int

const (
	customControl control = iota
	buttonControl
	staticControl
	editControl
	richEditControl
	comboControl
	listBoxControl
	listViewControl
	headerControl
	treeViewControl
	tabControl
	statusControl
	toolbarControl
	trackbarControl
	progressControl
	scrollBarControl
	dateControl
)

// standardControls gives each control's role, the classes known to be it, and its answer to OBJID_QUERYCLASSNAMEIDX,
// by which it is known under any other name.
var standardControls = [...]struct {
	role    desktop.Role
	index   int
	classes string
}{
	customControl: {desktop.RoleGeneric, -1, ""},
	buttonControl: {desktop.RoleButton, 2, "button tbutton tbitbtn tcheckbox tradiobutton tgroupbutton " +
		"thunderrt6commandbutton thunderrt6checkbox thunderrt6optionbutton"},
	staticControl:    {desktop.RoleText, 3, "static tstatictext"},
	editControl:      {desktop.RoleTextBox, 4, "edit tedit tmemo tmaskedit tlabelededit tdbedit tdbmemo thunderrt6textbox"},
	richEditControl:  {desktop.RoleTextBox, 28, "richedit richedit20a richedit20w richedit50w richeditd2dpt trichedit"},
	comboControl:     {desktop.RoleComboBox, 5, "combobox tcombobox tdbcombobox thunderrt6combobox lclcombobox"},
	listBoxControl:   {desktop.RoleList, 0, "listbox combolbox tlistbox thunderrt6listbox lcllistbox"},
	listViewControl:  {desktop.RoleList, 19, "syslistview32 tlistview"},
	headerControl:    {desktop.RoleRow, 17, "sysheader32"},
	treeViewControl:  {desktop.RoleTree, 25, "systreeview32 ttreeview"},
	tabControl:       {desktop.RoleTabList, 15, "systabcontrol32 tpagecontrol ttabcontrol"},
	statusControl:    {desktop.RoleStatusBar, 11, "msctls_statusbar32 tstatusbar"},
	toolbarControl:   {desktop.RoleToolbar, 12, "toolbarwindow32 ttoolbar"},
	trackbarControl:  {desktop.RoleSlider, 18, "msctls_trackbar32 ttrackbar"},
	progressControl:  {desktop.RoleProgress, 13, "msctls_progress32 tprogressbar"},
	scrollBarControl: {desktop.RoleScrollBar, 10, "scrollbar tscrollbar"},
	dateControl:      {desktop.RoleTextBox, -1, "sysdatetimepick32 tdatetimepicker"},
}

// standardName undoes the renaming of Windows Forms: "WindowsForms10.EDIT.app.0.141b42a" is an "EDIT".
func standardName(class string) string {
	if rest, ok := strings.CutPrefix(class, "WindowsForms10."); ok {
		class, _, _ = strings.Cut(rest, ".")
	}
	return class
}

func isWindowsForms(class string) bool { return standardName(class) != class }

// controlNamed recognises a control by the name of its class.
func controlNamed(class string) control {
	class = standardName(class)
	for c, standard := range standardControls {
		for name := range strings.FieldsSeq(standard.classes) {
			if strings.EqualFold(name, class) {
				return control(c)
			}
		}
	}
	return customControl
}

// controlAnswering recognises a control by its answer to OBJID_QUERYCLASSNAMEIDX.
func controlAnswering(answer int) control {
	const firstIndex = 0x10000
	for c, standard := range standardControls {
		if standard.index == answer-firstIndex {
			return control(c)
		}
	}
	return customControl
}

// hasItems reports whether a control may hold things that are not windows.
func (c control) hasItems() bool {
	return c == customControl || c >= listBoxControl && c <= toolbarControl
}

// describe gives the role and the states that a control's style implies.
func (c control) describe(style uint32) (desktop.Role, desktop.State) {
	role, state := standardControls[c].role, flagIf(has(style, sdk.WS_DISABLED), desktop.Disabled)
	switch c {
	case buttonControl:
		role = buttonRole(style)
	case staticControl:
		if kind := style & sdk.SS_TYPEMASK; kind == sdk.SS_ICON || kind == sdk.SS_BITMAP {
			role = desktop.RoleImage
		}
	case editControl, richEditControl:
		state |= flagIf(has(style, sdk.ES_READONLY), desktop.ReadOnly) |
			flagIf(has(style, sdk.ES_MULTILINE), desktop.Multiline) | flagIf(has(style, sdk.ES_PASSWORD), desktop.Secret)
	case dateControl:
		state |= desktop.Picker
	case customControl:
		state |= flagIf(has(style, sdk.WS_VSCROLL), desktop.Tall) | flagIf(has(style, sdk.WS_HSCROLL), desktop.Wide)
	case comboControl:
		state |= desktop.HasPopup
	case listViewControl:
		if style&sdk.LVS_TYPEMASK == sdk.LVS_REPORT {
			role = desktop.RoleTable
		}
	}
	return role, state
}

func buttonRole(style uint32) desktop.Role {
	switch style & sdk.BS_TYPEMASK {
	case sdk.BS_CHECKBOX, sdk.BS_AUTOCHECKBOX, sdk.BS_3STATE, sdk.BS_AUTO3STATE:
		return desktop.RoleCheckBox
	case sdk.BS_RADIOBUTTON, sdk.BS_AUTORADIOBUTTON:
		return desktop.RoleRadio
	case sdk.BS_GROUPBOX:
		return desktop.RoleGroup
	}
	return desktop.RoleButton
}

// sibling is a visible child window among its parent's others.
type sibling struct {
	bounds  image.Rectangle
	style   uint32
	control control
	family  string // of a custom window
}

// familyOf names the windows that a program stacks as pages: those of one class, or of one old toolkit.
func familyOf(class string, exStyle uint32) string {
	switch {
	case has(exStyle, sdk.WS_EX_TRANSPARENT|sdk.WS_EX_LAYERED):
		return ""
	case has(exStyle, sdk.WS_EX_MDICHILD):
		return "MDI"
	case strings.HasPrefix(class, "T"): // Delphi's TPanel, and VB6's ThunderRT6Frame
		return "T"
	}
	return class
}

// buried reports whether a page lies wholly under another. Programs switch pages by bringing one to the front, and a
// click meant for a buried control would land on something else. A window of another family may hide nothing: the
// file dialog and the Store's frames lay shaped or invisible ones over their contents.
func (s sibling) buried(above []sibling) bool {
	return s.family != "" && has(s.style, sdk.WS_CLIPSIBLINGS) &&
		slices.ContainsFunc(above, func(a sibling) bool { return a.family == s.family && s.bounds.In(a.bounds) })
}

// caption returns a label as it is drawn: without the marks of its access key, or a menu item's shortcut.
func caption(text string) string {
	text, _, _ = strings.Cut(text, "\t")
	return withoutAccessKeys(text)
}

func withoutAccessKeys(text string) string {
	return strings.NewReplacer("&&", "&", "&", "").Replace(text)
}

// unixLines gives text the line breaks that the rest of deskbot uses.
func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
