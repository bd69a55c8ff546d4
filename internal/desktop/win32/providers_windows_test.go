package win32

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Under Wine no standard control describes itself, so these windows do it with COM objects of their own.

//go:uintptrescapes
func system(library, function string, args ...uintptr) uintptr {
	result, _, _ := windows.NewLazySystemDLL(library + ".dll").NewProc(function).Call(args...)
	return result
}

func serveAccessible(value any, methods *methodTable) *served {
	return serve(value, map[sdk.GUID]*methodTable{sdk.IID_IAccessible: methods, sdk.IID_IDispatch: methods})[sdk.IID_IAccessible]
}

// describedBy answers WM_GETOBJECT with an object of MSAA.
func describedBy(client *served) func(h sdk.HWND, w, l uintptr) uintptr {
	must(newAutomation()) // for its apartment, in which the window's thread then is
	keepExported(sdk.IID_IAccessible, sdk.IID_IDispatch)
	return func(_ sdk.HWND, w, l uintptr) uintptr {
		if int32(l) != sdk.OBJID_CLIENT {
			return 0
		}
		return system("oleacc", "LresultFromObject", uintptr(unsafe.Pointer(&sdk.IID_IAccessible)), w, client.address())
	}
}

func cellAt(h sdk.HWND, i int) image.Rectangle {
	return image.Rect(10, 30*i, 110, 30*i+20).Add(h.Client().Min)
}

func TestWindowsGridThatOnlyMSAAKnows(t *testing.T) {
	cells, done := []string{"库存", "螺丝", "螺母", "out of view"}, make(chan string, 2)
	var window sdk.HWND
	number := func(of func(part int) int) any {
		return func(_ uintptr, part, out *sdk.VARIANT) uintptr { *out = *sdk.Int(of(int(part.Value))); return 0 }
	}
	methods := tableOf(map[int]any{
		sdk.IAccessible_get_accChildCount: func(_ uintptr, out *int32) uintptr { *out = 3; return 0 },
		sdk.IAccessible_get_accChild:      func(_, _ uintptr, out *uintptr) uintptr { *out = 0; return sdk.S_FALSE },
		sdk.IAccessible_get_accName: func(_ uintptr, part *sdk.VARIANT, out *uintptr) uintptr {
			*out = bstr(cells[int32(part.Value)])
			return 0
		},
		sdk.IAccessible_get_accRole: number(func(part int) int {
			return []int{sdk.ROLE_SYSTEM_TABLE, sdk.ROLE_SYSTEM_CELL}[min(part, 1)]
		}),
		sdk.IAccessible_get_accState: number(func(part int) int {
			return []int{0, 0, sdk.STATE_SYSTEM_SELECTED, sdk.STATE_SYSTEM_OFFSCREEN}[part]
		}),
		sdk.IAccessible_accLocation: func(_ uintptr, x, y, width, height *int32, part *sdk.VARIANT) uintptr {
			r := cellAt(window, int(part.Value))
			if part.Value == 0 {
				r = window.Client()
			}
			*x, *y, *width, *height = int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())
			return 0
		},
		sdk.IAccessible_accDoDefaultAction: func(_ uintptr, part *sdk.VARIANT) uintptr { done <- cells[part.Value]; return 0 },
		sdk.IAccessible_put_accValue: func(_, _ uintptr, text *uint16) uintptr {
			done <- windows.UTF16PtrToString(text)
			return 0
		},
	})
	f := ownForm(t, windowSpec{describe: describedBy(serveAccessible(nil, methods))})
	window = sdk.HWND(f.window.ID)
	f.automation = func() (*sdk.Object, error) { return nil, desktop.ErrUnsupported }

	tree := f.tree(f.window)
	if got := outline(tree.Root); got != " table \"库存\" focused\n  cell \"螺丝\"\n  cell \"螺母\" selected\n" || !tree.Partial {
		t.Fatalf("partial %v\n%s", tree.Partial, got)
	}
	cell := tree.Root.Children[1]
	check(t, f.Invoke(f.ctx, f.window, cell.ID), f.SetValue(f.ctx, f.window, cell.ID, "九"))
	if got := <-done + <-done; got != "螺母九" || cell.Bounds != cellAt(window, 2) {
		t.Errorf("did %q at %v", got, cell.Bounds)
	}
}

// Wine has none of the patterns, so there the test ends at the error that says so.
func TestWindowsControlsThatOnlyAutomationKnows(t *testing.T) {
	sample := must(StartSample(false))
	defer sample.Close()
	f := &form{T: t, Desktop: must(Open()), ctx: t.Context()}
	f.window = f.awaitWindow(func(w desktop.Window) bool { return w.PID == sample.PID })
	check(t, f.Raise(f.ctx, f.window))
	await := func(event string) {
		t.Helper()
		if !eventually(func() bool { return slices.Contains(sample.Events(), event) }) {
			t.Fatalf("no %q in %q", event, sample.Events())
		}
	}
	ctx, cancel := context.WithTimeout(f.ctx, patience)
	defer cancel()
	f.ctx = ctx
	controls := must(f.Describe(f.ctx, f.window, 100)).Root.Children
	controls = slices.DeleteFunc(controls, func(n *desktop.Node) bool { return n.Role == desktop.RoleMenuBar })
	field, grid, button := controls[0], controls[1], controls[2]
	if field.Role != desktop.RoleTextBox || button.Role != desktop.RoleButton || button.Name != SampleButton {
		t.Fatalf("got %+v and %+v", field, button)
	}
	if len(grid.Children) != 3 || grid.Children[0].Children[1].Name != "Stock" || grid.Children[2].Role != desktop.RoleRow {
		t.Errorf("got\n%s", outline(grid))
	}
	eventually(func() bool { return must(f.WindowAt(f.ctx, centre(button.Bounds))) == f.window.ID })
	f.click(must(f.Input(f.window)), centre(button.Bounds))
	await("pressed Save")

	rows, err := f.Rows(f.ctx, f.window, grid.ID, desktop.Span{End: 10})
	if IsNotImplemented(f.CheckPatterns(f.ctx, f.window, button.ID)) {
		if !errors.Is(err, desktop.ErrUnsupported) || !errors.Is(f.Invoke(f.ctx, f.window, button.ID), desktop.ErrUnsupported) {
			t.Errorf("without patterns, the rows are %v, %v", rows, err)
		}
		return
	}
	if got := textOfRows(rows); err != nil || got != "Item|Stock 螺丝|120 Washer|" {
		t.Errorf("the rows are %q, %v", got, err)
	}
	check(t, f.SetValue(f.ctx, f.window, field.ID, "12"), f.Invoke(f.ctx, f.window, button.ID))
	await("set 12")
	await("invoked Save")
	if hit := f.ControlAt(f.ctx, f.window, button.ID, centre(button.Bounds)); !slices.Contains(hit, button.ID) {
		t.Errorf("%q is at the button %s", hit, button.ID)
	}
}

// The self-test's verdict on real Windows rests on these methods, which nothing under Wine calls.
func TestWindowsSampleAnswersItsPatterns(t *testing.T) {
	var events []string
	root := sampleParts()
	root.attach(&provider{report: func(event string) { events = append(events, event) }}, nil)
	patternOf := func(simple *sdk.Object, id uintptr, iid *sdk.GUID) *sdk.Object {
		return must(simple.Get(sdk.IRawElementProviderSimple_GetPatternProvider, id)).As(iid)
	}
	simple := func(i int) *sdk.Object {
		return objectOf(root.children[i].interfaces[sdk.IID_IRawElementProviderSimple])
	}
	check(t, patternOf(simple(0), sdk.UIA_ValuePatternId, &sdk.IID_IValueProvider).Put(sdk.IValueProvider_SetValue, "12"),
		patternOf(simple(2), sdk.UIA_InvokePatternId, &sdk.IID_IInvokeProvider).Call(sdk.IInvokeProvider_Invoke))
	cell := must(patternOf(simple(1), sdk.UIA_GridPatternId, &sdk.IID_IGridProvider).Get(sdk.IGridProvider_GetItem, 0, 1))
	var headings *sdk.SAFEARRAY
	check(t, patternOf(simple(1), sdk.UIA_TablePatternId, &sdk.IID_ITableProvider).Call(sdk.ITableProvider_GetColumnHeaders, uintptr(unsafe.Pointer(&headings))))
	heading := unsafe.Slice((**sdk.Object)(unsafe.Pointer(headings.PvData)), headings.Length)[1]
	events = append(events, patternOf(cell, sdk.UIA_ValuePatternId, &sdk.IID_IValueProvider).Text(sdk.IValueProvider_get_Value),
		heading.Variant(sdk.IRawElementProviderSimple_GetPropertyValue, sdk.UIA_NamePropertyId).Take().(string))
	if got := strings.Join(events, "|"); got != "set 12|invoked Save|120|Stock" {
		t.Errorf("got %s", got)
	}
}

func objectOf(s *served) *sdk.Object { return (*sdk.Object)(unsafe.Pointer(s)) }

func TestWindowsDrawnCheckBoxIsKnownByMSAA(t *testing.T) {
	number := func(n int) any { return func(_, _ uintptr, out *sdk.VARIANT) uintptr { *out = *sdk.Int(n); return 0 } }
	describe := describedBy(serveAccessible(nil, tableOf(map[int]any{
		sdk.IAccessible_get_accRole: number(sdk.ROLE_SYSTEM_CHECKBUTTON), sdk.IAccessible_get_accState: number(sdk.STATE_SYSTEM_CHECKED),
	})))
	deriveClass("Button", "WindowsForms10.BUTTON.app.0.2", func(h sdk.HWND, message uint32, w, l uintptr) (uintptr, bool) {
		if message != sdk.WM_GETOBJECT {
			return 0, false
		}
		return describe(h, w, l), true
	})
	f := ownForm(t, windowSpec{build: func(h sdk.HWND) {
		child(h, "WindowsForms10.BUTTON.app.0.2", "Paid", sdk.BS_OWNERDRAW, 0, image.Rect(0, 0, 80, 20))
	}})
	f.automation = func() (*sdk.Object, error) { return nil, desktop.ErrUnsupported }
	if box := f.named(f.window, desktop.RoleCheckBox, "Paid"); !box.State.Has(desktop.Checked) {
		t.Errorf("%+v", box)
	}
}

// A window of a toolkit that describes everything is read by OCR too while it shows a page that sleeps, or an old form.
func TestWindowsWhatMakesATreeSparse(t *testing.T) {
	var woken atomic.Bool
	deriveClass("Static", pageClass, func(_ sdk.HWND, message uint32, _, l uintptr) (uintptr, bool) {
		woken.CompareAndSwap(false, message == sdk.WM_GETOBJECT && l == 1)
		return 0, false
	})
	deriveClass("Static", "ThunderRT6FormDC", func(sdk.HWND, uint32, uintptr, uintptr) (uintptr, bool) { return 0, false })
	for class, sparse := range map[string]bool{"Static": false, "ThunderRT6FormDC": true, pageClass: true} {
		f := ownForm(t, windowSpec{class: "WindowsForms10.Window.8.app.0.3", build: func(h sdk.HWND) {
			child(h, "Button", "OK", 0, 0, image.Rect(0, 0, 80, 20))
			child(h, class, "", 0, 0, image.Rect(0, 30, 300, 100))
			child(h, "WindowsForms10.Window.8.app.0.3", "", sdk.WS_DISABLED, sdk.WS_EX_LAYERED|sdk.WS_EX_TRANSPARENT, image.Rect(0, 0, 444, 222))
		}})
		tree := f.tree(f.window)
		if tree.Sparse != sparse || slices.ContainsFunc(tree.Root.Children, func(n *desktop.Node) bool { return n.Bounds.Dx() == 444 }) {
			t.Errorf("with %s, sparse is %v:\n%s", class, tree.Sparse, outline(tree.Root))
		}
	}
	if !woken.Load() {
		t.Error("the page was not woken")
	}
}
