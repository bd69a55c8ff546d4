package win32

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

func TestNumberFieldsDocumentsAndCustomControlsAreKept(t *testing.T) {
	box := line(0, 0)
	notes, manual := made(sdk.UIA_DocumentControlTypeId, "Notes", box, nil), made(sdk.UIA_DocumentControlTypeId, "Help", box, nil)
	notes.document, manual.document = &document{text: "a\r\nb\r\n", editable: true}, &document{text: "Read me\r"}
	page := made(sdk.UIA_DocumentControlTypeId, "", box, properties{toolkitID: "Chrome"}, label("Hello", box))
	password := made(sdk.UIA_EditControlTypeId, "PIN", box, properties{sdk.UIA_IsPasswordPropertyId: true})
	page.document, password.document = &document{text: "Hello"}, &document{text: "1234"}
	unit := made(sdk.UIA_ComboBoxControlTypeId, "Unit", box, nil)
	unit.chosen = []element{made(sdk.UIA_ListItemControlTypeId, "kg", box, nil)}
	up := made(sdk.UIA_ButtonControlTypeId, "Up", box, nil)
	wantOutline(t, treeOf(t.Context(),
		made(sdk.UIA_SpinnerControlTypeId, "Quantity", box, properties{sdk.UIA_RangeValueValuePropertyId: 12.0}, up),
		made(sdk.UIA_SpinnerControlTypeId, "Price", box, nil, made(sdk.UIA_EditControlTypeId, "", box, properties{valueID: "3"})),
		made(sdk.UIA_SpinnerControlTypeId, "", box, properties{sdk.UIA_NativeWindowHandlePropertyId: 9, sdk.UIA_RangeValueValuePropertyId: 1.0}, up),
		notes, manual, page, password, unit,
		made(sdk.UIA_CustomControlTypeId, "Post", box, properties{sdk.UIA_IsInvokePatternAvailablePropertyId: true}),
		made(sdk.UIA_CustomControlTypeId, "Paid", box, properties{sdk.UIA_ToggleToggleStatePropertyId: sdk.ToggleState_On}),
	).Root, `
 generic
  textbox "Quantity" ="12"
  generic
   textbox "Price" ="3"
  generic
   button "Up"
  document "Notes" ="a\nb" multiline editable
  document "Help"
   text "Read me"
  document
   text "Hello"
  textbox "PIN" secret
  combobox "Unit" ="kg"
  button "Post"
  checkbox "Paid" checked
`)
}

func TestAnEmptyCellIsEmpty(t *testing.T) {
	const legacy = sdk.UIA_LegacyIAccessibleValuePropertyId
	for i, c := range []struct {
		properties
		want string
	}{
		{properties{nameID: "B7", valueID: ""}, ""},
		{properties{nameID: "Price Row 3", valueID: "(null)", toolkitID: windowsForms}, ""},
		{properties{nameID: "Price row 3", toolkitID: windowsForms}, ""},
		{properties{nameID: "Price row 3", legacy: "12", toolkitID: windowsForms}, "12"},
		{properties{nameID: "Bolt", valueID: "", toolkitID: "Qt"}, "Bolt"},
		{properties{nameID: "Bolt"}, "Bolt"},
	} {
		c.properties[sdk.UIA_ControlTypePropertyId] = sdk.UIA_DataItemControlTypeId
		if got := c.node(1).Name; got != c.want {
			t.Errorf("%d: %q, want %q", i, got, c.want)
		}
	}
}

func wantRows(t *testing.T, grid element, span desktop.Span, want string) {
	t.Helper()
	rows, err := readRows(t.Context(), grid, span, screen)
	if got := fmt.Sprintf("%d from %d: %s", rows.Count, rows.Top, textOfRows(rows)); err != nil || got != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

func TestWPFGridIsReadAndPutBack(t *testing.T) {
	grid := wpfGrid(1000, 500)
	tree := treeOf(t.Context(), grid)
	wantOutline(t, tree.Root.Children[0].Children[1], "\n row\n  cell \"A500\"\n  cell\n   text \"500kg\"\n")
	if table := tree.Root.Children[0]; !tree.Partial || table.Count != 1000 || len(table.Children) != 4 {
		t.Errorf("partial %v, %d rows:\n%s", tree.Partial, table.Count, outline(table))
	}
	wantRows(t, grid, desktop.Span{}, "1000 from 500: ")
	wantRows(t, grid, desktop.Span{End: 2}, "1000 from 500: Order|Weight A0|0kg A1|1kg")
	wantRows(t, grid, desktop.Span{First: 998, End: 1010}, "1000 from 0:  A998|998kg |")
	if grid.top != 500 {
		t.Errorf("it is left at row %d", grid.top)
	}
}

func TestWPFListIsReadItemByItem(t *testing.T) {
	list := wpfList(50, 20)
	wantRows(t, list, desktop.Span{First: 48, End: 60}, "50 from 20:  City48 City49")
	if !treeOf(t.Context(), list).Partial || list.top != 20 {
		t.Errorf("its tree passes for whole, or it is left at item %d", list.top)
	}
	if rows, _ := readRows(t.Context(), wpfList(longestList+1, 0), desktop.Span{}, screen); !rows.More {
		t.Errorf("a list that is too long has %d items and no more", rows.Count)
	}
}

func TestExcelIsASheet(t *testing.T) {
	sheet := treeOf(t.Context(), excelSheet(99)).Root.Children[0]
	var cells []string
	for _, cell := range sheet.Children {
		cells = append(cells, fmt.Sprint(cell.Role, " ", cell.Address, "=", cell.Name))
	}
	got := strings.Join(cells, ", ")
	if got != "cell A1=Item, cell B1=Stock, cell A2=螺丝, cell B2=" || sheet.State != desktop.Sheet|desktop.Focused || sheet.Count != 0 {
		t.Errorf("%s in %+v", got, sheet)
	}
	span := desktop.Span{End: 3, Columns: 2}
	wantRows(t, excelSheet(99), span, "0 from 0:  Item|Stock 螺丝| |7")
	if rows, err := readRows(t.Context(), excelSheet(2), span, screen); !errors.Is(err, desktop.ErrUnsupported) {
		t.Errorf("with a row that is skipped, it reads %s", textOfRows(rows))
	}
}

func TestALargeTableGivesTheRowsInView(t *testing.T) {
	table := webTable(100_000, 70_000)
	tree := treeOf(t.Context(), table)
	wantOutline(t, tree.Root.Children[0], "\n table\n  cell \"r70000c0\"\n  cell \"r70000c1\"\n  cell \"r70001c0\"\n  cell \"r70001c1\"\n")
	wantRows(t, table, desktop.Span{End: 1}, "99999 from 69999: r0c0|r0c1 r1c0|r1c1")
	table.at = nil
	if got := treeOf(t.Context(), table).Root.Children[0].Role; !tree.Partial || got != desktop.RoleCanvas {
		t.Errorf("partial %v; without cells it is a %s", tree.Partial, got)
	}
}

func TestATableOfUnknownLengthIsPartial(t *testing.T) {
	bar := made(sdk.UIA_ScrollBarControlTypeId, "", image.Rect(0, 0, 16, 200), nil)
	if !treeOf(t.Context(), made(sdk.UIA_TableControlTypeId, "", screen, nil, bar)).Partial {
		t.Error("the rows in view pass for all")
	}
}

func TestWhatIsOutOfViewLeavesATreeWhole(t *testing.T) {
	away := properties{sdk.UIA_IsOffscreenPropertyId: true}
	tree := treeOf(t.Context(), made(sdk.UIA_GroupControlTypeId, "", line(50, 0), away, label("Terms", line(50, 0))),
		made(sdk.UIA_TextControlTypeId, "Collapsed", image.Rectangle{}, away))
	if tree.Partial || !strings.Contains(outline(tree.Root), "Terms") {
		t.Errorf("partial %v\n%s", tree.Partial, outline(tree.Root))
	}
}

func TestFieldsAreKeptWhileAGridHangs(t *testing.T) {
	hanging, resume, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	grid := made(sdk.UIA_DataGridControlTypeId, "", screen, nil)
	grid.inside = func() ([]element, error) { close(hanging); <-resume; return nil, nil }
	w := newWalk(t.Context())
	go func() {
		defer close(ended)
		w.run(windowOf(grid, windowOf(windowOf(made(sdk.UIA_ButtonControlTypeId, "Save", line(0, 0), nil)))))
	}()
	<-hanging
	w.fail(fmt.Errorf("waiting: %w", context.DeadlineExceeded))
	tree, err := w.tree(1)
	close(resume)
	<-ended
	if err != nil || !tree.Partial || !tree.TimedOut || !strings.Contains(outline(tree.Root), `button "Save"`) {
		t.Errorf("%+v, %v\n%s", tree, err, outline(tree.Root))
	}
}

func TestHostedOldFormsAreKnown(t *testing.T) {
	for class, want := range map[string]bool{"ThunderRT6FormDC": true, "TPanel": true, "AfxWnd42": true, "ToolbarWindow32": false, "Edit": false} {
		if paintsItsLabels(class) != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
	field := node(2, desktop.RoleTextBox, "")
	if !lacksLabels(node(1, desktop.RoleGeneric, "", field)) || lacksLabels(node(1, desktop.RoleGeneric, "", field, node(3, desktop.RoleText, "Name"))) {
		t.Error("only a form with no text at all lacks labels")
	}
}

func TestToolkitsAreKnownByClass(t *testing.T) {
	for class, want := range map[string]string{"WindowsForms10.Window.8.app.0.1": windowsForms, "Qt6QWindowIcon": "Qt", pageClass: "Chrome", "TForm1": ""} {
		if got := toolkitOf(class); got != want {
			t.Errorf("%s is %q, want %q", class, got, want)
		}
	}
}

func TestASleepingPageIsNoPage(t *testing.T) {
	page := node(2, desktop.RoleDocument, "")
	root := node(1, desktop.RoleGeneric, "", page, node(3, desktop.RoleGeneric, ""))
	dropOverlays(root, map[desktop.NodeID]bool{windowID(3): true})
	asleep := hasPage(root)
	page.Children = append(page.Children, node(0, desktop.RoleText, "Hello"))
	if asleep || !hasPage(root) || len(root.Children) != 1 {
		t.Errorf("got\n%s", outline(root))
	}
}

func TestTheFocusLeavesAFieldForNoToolbar(t *testing.T) {
	field := made(sdk.UIA_EditControlTypeId, "Name", line(1, 0), properties{toolkitID: wpf})
	toolbar := made(sdk.UIA_ToolBarControlTypeId, "", line(0, 0), nil, made(sdk.UIA_ButtonControlTypeId, "Print", line(0, 0), nil))
	w := newWalk(t.Context())
	w.run(windowOf(toolbar, field, made(sdk.UIA_EditControlTypeId, "City", line(2, 0), nil)))
	if got := w.root.neighbour(field.properties().id()).name(); got != "City" || !field.properties().takesValueOnLeaving() {
		t.Errorf("it goes to %s", got)
	}
}
