package win32

import (
	"cmp"
	"image"
	"reflect"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func node(handle uintptr, role desktop.Role, name string, children ...*desktop.Node) *desktop.Node {
	n := &desktop.Node{ID: "uia:0.42", Role: role, Name: name, Children: children}
	if handle != 0 {
		n.ID = windowID(handle)
	}
	return n
}

func holding(n *desktop.Node, value string, state desktop.State) *desktop.Node {
	n.Value, n.State = value, state
	return n
}

func wantOutline(t *testing.T, root *desktop.Node, want string) {
	t.Helper()
	if got := "\n" + outline(root); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestMergeOfAnOldProgram(t *testing.T) {
	const generic, textBox = desktop.RoleGeneric, desktop.RoleTextBox
	described := node(0, generic, "",
		node(0, desktop.RoleMenuBar, "", node(0, desktop.RoleMenuItem, "文件")),
		node(2, generic, "张三"),
		node(3, desktop.RoleText, "电话"),
		node(4, desktop.RoleDocument, "电话", node(0, desktop.RoleScrollBar, "")),
		node(5, desktop.RoleComboBox, "等级", node(0, desktop.RoleButton, "打开")),
		holding(node(6, desktop.RoleCheckBox, "重要"), "", desktop.Checked),
		node(7, generic, "Panel1"),
		node(8, generic, "", node(9, desktop.RoleButton, "under another page")),
		holding(node(10, textBox, "密码"), "", desktop.Secret),
		node(11, generic, "grid"),
	)
	windows := node(1, generic, "",
		holding(node(2, textBox, ""), "张三", desktop.Focused),
		node(3, desktop.RoleText, "电话"),
		holding(node(4, textBox, ""), "a\nb", desktop.Multiline),
		holding(node(5, desktop.RoleComboBox, ""), "金卡", desktop.HasPopup),
		node(6, desktop.RoleButton, "重要"),
		node(7, generic, ""),
		holding(node(10, textBox, ""), "masked by the program itself", 0),
		node(11, generic, ""),
		node(12, generic, "", node(13, desktop.RoleButton, "unknown to UI Automation")),
	)
	root := merge(described, windows, map[desktop.NodeID]bool{windowID(8): true})
	for n := range nodes(root) {
		if n.ID == windowID(11) && lacksContents(n) {
			graft(n, node(0, desktop.RoleTable, "库存", node(0, desktop.RoleRow, "", node(0, desktop.RoleCell, "螺丝"))))
		}
	}
	markCanvases(root)
	wantOutline(t, root, `
 generic
  menubar
   menuitem "文件"
  textbox ="张三" focused
  text "电话"
  textbox ="a\nb" multiline
  combobox "等级" ="金卡" popup
  checkbox "重要" checked
  canvas
  textbox "密码" secret
  table "库存"
   row
    cell "螺丝"
  generic
   button "unknown to UI Automation"
`)
	if !hasMenuBar(root) || !isSparse("TMainForm") || isSparse("WindowsForms10.Window.8.app.0.1") {
		t.Error("the menu bar is missed, or the toolkits are confused")
	}
}

func TestAutomationProperties(t *testing.T) {
	const (
		kind, name, box = sdk.UIA_ControlTypePropertyId, sdk.UIA_NamePropertyId, sdk.UIA_BoundingRectanglePropertyId
		value, readOnly = sdk.UIA_ValueValuePropertyId, sdk.UIA_ValueIsReadOnlyPropertyId
	)
	root := node(0, desktop.RoleGeneric, "")
	for _, p := range []properties{
		{kind: sdk.UIA_TitleBarControlTypeId},
		{kind: sdk.UIA_EditControlTypeId, value: "hunter2", sdk.UIA_IsPasswordPropertyId: true},
		{kind: sdk.UIA_EditControlTypeId, value: "a", readOnly: true, box: []float64{-1100, 300, 200, 60}},
		{kind: sdk.UIA_EditControlTypeId, value: "a\r\nb", sdk.UIA_IsEnabledPropertyId: false},
		{kind: sdk.UIA_DocumentControlTypeId, value: "https://example.com/", readOnly: true},
		{kind: sdk.UIA_RadioButtonControlTypeId, sdk.UIA_SelectionItemIsSelectedPropertyId: true},
		{kind: sdk.UIA_CheckBoxControlTypeId, sdk.UIA_ToggleToggleStatePropertyId: sdk.ToggleState_On},
		{kind: sdk.UIA_SliderControlTypeId, sdk.UIA_RangeValueValuePropertyId: 2.5},
		{kind: sdk.UIA_MenuItemControlTypeId, name: "Save\tCtrl+S", sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId: 0},
		{kind: sdk.UIA_CustomControlTypeId, sdk.UIA_LegacyIAccessibleRolePropertyId: sdk.ROLE_SYSTEM_CELL, name: "Price Row 3", value: "12"},
	} {
		if !p.isDecoration() {
			root.Children = append(root.Children, p.node(1.5))
		}
	}
	row := (&found{properties: properties{kind: sdk.UIA_DataItemControlTypeId, name: "Item 1"}, children: []*found{
		{properties: properties{kind: sdk.UIA_TextControlTypeId, name: "螺丝"}}, {properties: properties{kind: sdk.UIA_CheckBoxControlTypeId}},
	}}).describe(1)
	root.Children = append(root.Children, row)
	wantOutline(t, root, `
 generic
  textbox secret
  textbox ="a" readonly
  textbox ="a\nb" disabled multiline
  document readonly
  radio checked
  checkbox checked
  slider ="2.5"
  menuitem "Save" popup
  cell "12"
  row
   cell "螺丝"
   checkbox
`)
	if got := root.Children[1].Bounds; got != image.Rect(-1100, 300, -900, 360) || len(wantedProperties) == 0 {
		t.Errorf("bounds %v", got)
	}
}

func TestAddressesSurviveAsText(t *testing.T) {
	id := properties{sdk.UIA_RuntimeIdPropertyId: []int32{42, -7}}.id()
	if got := addressOf(id); !reflect.DeepEqual(got, address{fromUIA, 0, []int{42, -7}}) {
		t.Errorf("%q is %+v", id, got)
	}
	for _, from := range []source{fromItems, fromMenu, fromMSAA} {
		if a := (address{from, 0x1f00a2, []int{3}}); !reflect.DeepEqual(addressOf(a.id()), a) {
			t.Errorf("%+v comes back as %+v", a, addressOf(a.id()))
		}
	}
	if a := addressOf("hwnd:zz"); a.source != "" {
		t.Errorf("nonsense is %+v", a)
	}
}

func TestControlsAreKnownUnderAnyName(t *testing.T) {
	for _, c := range []struct {
		class string
		index int
		style uint32
		want  desktop.Role
	}{
		{"WindowsForms10.EDIT.app.0.141b42a_r6_ad1", 0, 0, desktop.RoleTextBox},
		{"ThunderRT6CheckBox", 0, sdk.BS_CHECKBOX, desktop.RoleCheckBox},
		{"ListView20WndClass", 0x10000 + 19, sdk.LVS_REPORT, desktop.RoleTable},
		{"TDBLookupComboBox", 0, 0, desktop.RoleGeneric},
	} {
		control := cmp.Or(controlNamed(c.class), controlAnswering(c.index))
		if got, _ := control.describe(c.style); got != c.want {
			t.Errorf("%s is a %s, want %s", c.class, got, c.want)
		}
	}
	if editControl.hasItems() || !tabControl.hasItems() {
		t.Error("tabs have items, and fields do not")
	}
	if got := caption("R&&D(&R)\tCtrl+R"); got != "R&D(R)" {
		t.Errorf("caption %q", got)
	}
}

func TestAPageUnderAnotherIsBuried(t *testing.T) {
	window := func(class string, exStyle uint32, width int) sibling {
		return sibling{bounds: image.Rect(0, 0, width, 300), style: sdk.WS_CLIPSIBLINGS, control: customControl,
			family: familyOf(class, exStyle)}
	}
	page := window("TOrderForm", 0, 400)
	harmless := []sibling{window("TPanel", 0, 200), window("TPanel", sdk.WS_EX_TRANSPARENT, 400), window("InputSink", 0, 400)}
	if !page.buried([]sibling{window("TStockForm", 0, 400)}) || page.buried(harmless) {
		t.Error("only an opaque page that covers all of another buries it")
	}
}

// At 150%, a program that does not scale itself may describe itself in its own pixels.
func TestTheChildFormWithTheFocusIsOnTop(t *testing.T) {
	field := holding(node(0, desktop.RoleTextBox, "Name"), "", desktop.Focused)
	front := holding(node(0, desktop.RoleGroup, "Customer", field), "", desktop.Floating)
	back := holding(node(0, desktop.RoleGroup, "Invoice"), "", desktop.Floating)
	under, over := node(0, desktop.RoleButton, "Send"), node(0, desktop.RoleButton, "Undo")
	root := node(1, desktop.RoleGeneric, "", front, back, under, over)
	for _, bottomUp := range []bool{false, true} {
		stackWindowless(root, bottomUp)
		if front.Z <= back.Z || (over.Z > under.Z) != bottomUp {
			t.Errorf("bottom up %v: the forms are at %d and %d, the buttons at %d and %d", bottomUp, front.Z, back.Z, over.Z, under.Z)
		}
	}
}

func TestRefit(t *testing.T) {
	actual, cell := image.Rect(-1200, 150, -600, 450), image.Rect(-1170, 180, -1080, 210)
	for _, described := range [][2]image.Rectangle{{actual, cell}, {image.Rect(-1227, 100, -827, 300), image.Rect(-1207, 120, -1147, 140)}} {
		root := &desktop.Node{Bounds: described[0], Children: []*desktop.Node{{Bounds: described[1]}}}
		if refit(root, actual, 1.5); root.Children[0].Bounds != cell {
			t.Errorf("%v became %v, want %v", described[1], root.Children[0].Bounds, cell)
		}
	}
}

func TestTrimKeepsWhatIsInViewAndNearTheTop(t *testing.T) {
	root := node(0, desktop.RoleGeneric, "",
		node(0, desktop.RoleList, "", holding(node(0, desktop.RoleOption, "a"), "", desktop.Offscreen),
			node(0, desktop.RoleOption, "b"), node(0, desktop.RoleOption, "c")),
		node(0, desktop.RoleButton, "Save"))
	if trim(root, 6) || !trim(root, 4) {
		t.Error("six nodes fit in six, and not in four")
	}
	wantOutline(t, root, "\n generic\n  list\n   option \"b\"\n  button \"Save\"\n")
}
