package win32

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// Wine's UI Automation has no patterns, so here a stand-in for its client library serves the fake toolkits through COM.
// That tests our calls against the headers, and not against Windows.

// standIn is an element, and each of its patterns.
type standIn struct {
	*fake
	cache properties
}

var (
	standInTables map[sdk.GUID]*methodTable
	standInCalls  = make(chan string, 100)
)

func fakeOf(s *served) *fake { return s.value.(standIn).fake }

func giveObject(out *uintptr, value any, iid sdk.GUID) uintptr {
	*out = serve(value, map[sdk.GUID]*methodTable{iid: standInTables[iid]})[iid].address()
	return 0
}

func giveElement(out *uintptr, e element) uintptr {
	switch e := e.(type) {
	case *scrolled:
		return giveElement(out, e.fake)
	case *fake:
		return giveObject(out, standIn{e, e.properties()}, sdk.IID_IUIAutomationElement)
	}
	*out = 0
	return 0
}

func noting(what string) any {
	return func(s *served) uintptr { standInCalls <- what + " " + fakeOf(s).properties().name(); return 0 }
}

func cachedProperty(s *served, id int32, _ uintptr, out *sdk.VARIANT) uintptr {
	value := s.value.(standIn).cache[int(id)]
	*out = variantOf(value)
	if box, ok := value.([]float64); ok {
		*out = sdk.VARIANT{Vt: sdk.VT_ARRAY | sdk.VT_R8, Value: uint64(sdk.SafeArrayCreateVector(sdk.VT_R8, 0, len(box)))}
		copy(unsafe.Slice((*float64)(unsafe.Pointer((*(**sdk.SAFEARRAY)(unsafe.Pointer(&out.Value))).PvData)), len(box)), box)
	}
	return 0
}

var makeStandInTables = sync.OnceFunc(func() {
	list := func(of func(*fake) []element) any {
		return func(s *served, out *uintptr) uintptr {
			return giveObject(out, of(fakeOf(s)), sdk.IID_IUIAutomationElementArray)
		}
	}
	request := func(_ uintptr, out *uintptr) uintptr { return giveObject(out, nil, sdk.IID_IUIAutomationCacheRequest) }
	all := map[sdk.GUID]map[int]any{
		sdk.IID_IUIAutomation: {
			sdk.IUIAutomation_CreateCacheRequest: request, sdk.IUIAutomation_CreateTrueCondition: request,
			sdk.IUIAutomation_ElementFromHandle: func(s *served, _ uintptr, out *uintptr) uintptr { return giveElement(out, s.value.(*fake)) },
		},
		sdk.IID_IUIAutomationCacheRequest: {sdk.IUIAutomationCacheRequest_AddProperty: func(_, _ uintptr) uintptr { return 0 }},
		sdk.IID_IUIAutomationElementArray: {
			sdk.IUIAutomationElementArray_get_Length: func(s *served, out *int32) uintptr { *out = int32(len(s.value.([]element))); return 0 },
			sdk.IUIAutomationElementArray_GetElement: func(s *served, i int32, out *uintptr) uintptr { return giveElement(out, s.value.([]element)[i]) },
		},
		sdk.IID_IUIAutomationElement: {
			sdk.IUIAutomationElement_GetCachedPropertyValueEx: cachedProperty, sdk.IUIAutomationElement_SetFocus: noting("focus"),
			sdk.IUIAutomationElement_BuildUpdatedCache: func(s *served, _ uintptr, out *uintptr) uintptr {
				if made, ok := realized.Load(fakeOf(s)); ok {
					return giveElement(out, made.(element))
				}
				return giveElement(out, fakeOf(s))
			},
			sdk.IUIAutomationElement_FindAllBuildCache: func(s *served, _, _, _ uintptr, out *uintptr) uintptr {
				return giveObject(out, must(fakeOf(s).children()), sdk.IID_IUIAutomationElementArray)
			},
			sdk.IUIAutomationElement_GetCurrentPatternAs: func(s *served, _ uintptr, iid *sdk.GUID, out *uintptr) uintptr {
				if standInTables[*iid] == nil || *iid == sdk.IID_IUIAutomationTextPattern && fakeOf(s).document == nil {
					return giveElement(out, nil)
				}
				return giveObject(out, s.value, *iid)
			},
		},
		sdk.IID_IUIAutomationGridPattern: {sdk.IUIAutomationGridPattern_GetItem: func(s *served, row, column int32, out *uintptr) uintptr {
			return giveElement(out, fakeOf(s).at(int(row), int(column)))
		}},
		sdk.IID_IUIAutomationTablePattern:     {sdk.IUIAutomationTablePattern_GetCurrentColumnHeaders: list(func(f *fake) []element { return f.headings })},
		sdk.IID_IUIAutomationSelectionPattern: {sdk.IUIAutomationSelectionPattern_GetCurrentSelection: list(func(f *fake) []element { return f.chosen })},
		sdk.IID_IUIAutomationScrollPattern: {sdk.IUIAutomationScrollPattern_SetScrollPercent: func(s *served, across, down uint64) uintptr {
			fakeOf(s).onScroll(math.Float64frombits(across), math.Float64frombits(down))
			return 0
		}},
		sdk.IID_IUIAutomationItemContainerPattern: {
			sdk.IUIAutomationItemContainerPattern_FindItemByProperty: func(s, after *served, _, _ uintptr, out *uintptr) uintptr {
				var previous element
				if after != nil {
					previous = fakeOf(after)
				}
				return giveElement(out, must(fakeOf(s).itemAfter(previous)))
			},
		},
		sdk.IID_IUIAutomationVirtualizedItemPattern: {sdk.IUIAutomationVirtualizedItemPattern_Realize: func(s *served) uintptr {
			realized.Store(fakeOf(s), must(fakeOf(s).realize()))
			return 0
		}},
		sdk.IID_IUIAutomationTextPattern: {sdk.IUIAutomationTextPattern_get_DocumentRange: func(s *served, out *uintptr) uintptr {
			return giveObject(out, s.value, sdk.IID_IUIAutomationTextRange)
		}},
		sdk.IID_IUIAutomationTextRange: {
			sdk.IUIAutomationTextRange_GetText: func(s *served, _ uintptr, out *uintptr) uintptr { *out = bstr(fakeOf(s).document.text); return 0 },
			sdk.IUIAutomationTextRange_GetAttributeValue: func(s *served, _ uintptr, out *sdk.VARIANT) uintptr {
				*out = variantOf(!fakeOf(s).document.editable)
				return 0
			},
		},
		sdk.IID_IUIAutomationValuePattern: {sdk.IUIAutomationValuePattern_SetValue: func(_ uintptr, text *uint16) uintptr {
			standInCalls <- "set " + windows.UTF16PtrToString(text)
			return 0
		}},
	}
	standInTables = map[sdk.GUID]*methodTable{}
	for iid, methods := range all {
		standInTables[iid] = tableOf(methods)
	}
})

var realized sync.Map // *fake → the element that it has become

// standInForm opens a window that the stand-in describes.
func standInForm(t *testing.T, children ...element) *form {
	makeStandInTables()
	f := ownForm(t, windowSpec{})
	check(t, f.Place(f.ctx, f.window, screen))
	automation := serve(windowOf(children...), map[sdk.GUID]*methodTable{sdk.IID_IUIAutomation: standInTables[sdk.IID_IUIAutomation]})
	f.automation = func() (*sdk.Object, error) { return objectOf(automation[sdk.IID_IUIAutomation]), nil }
	return f
}

func TestWindowsPatternsAreCalledThroughCOM(t *testing.T) {
	grid, list := wpfGrid(1000, 500), wpfList(50, 20)
	notes, unit := made(sdk.UIA_DocumentControlTypeId, "Notes", line(9, 0), nil), made(sdk.UIA_ComboBoxControlTypeId, "Unit", line(10, 0), nil)
	notes.document, unit.chosen = &document{text: "第一行\r", editable: true}, []element{label("kg", line(0, 0))}
	f := standInForm(t, grid, list, excelSheet(99), notes, unit)
	controls := f.tree(f.window).Root.Children
	if controls[3].Value != "第一行" || !controls[3].State.Has(desktop.Editable) || controls[4].Value != "kg" {
		t.Errorf("%+v, %+v", controls[3], controls[4])
	}
	for i, want := range []string{"1000 from 500: Order|Weight A0|0kg A1|1kg", "50 from 20:  City0 City1", "0 from 0:  Item|Stock 螺丝|"} {
		rows := must(f.Rows(f.ctx, f.window, controls[i].ID, desktop.Span{End: 2, Columns: 2}))
		if got := fmt.Sprintf("%d from %d: %s", rows.Count, rows.Top, textOfRows(rows)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if runtime.GOARCH == "amd64" && (grid.top != 500 || list.top != 20) {
		t.Errorf("they are left at %d and %d", grid.top, list.top)
	}
}

func TestWindowsBoundFieldLosesTheFocusAfterItsValue(t *testing.T) {
	field := made(sdk.UIA_EditControlTypeId, "Name", line(1, 0), properties{toolkitID: wpf, valueID: ""})
	toolbar := made(sdk.UIA_ToolBarControlTypeId, "", line(0, 0), nil, made(sdk.UIA_ButtonControlTypeId, "Print", line(0, 0), nil))
	alone := standInForm(t, toolbar, field)
	if err := alone.SetValue(alone.ctx, alone.window, field.properties().id(), "Ada"); !errors.Is(err, desktop.ErrUnsupported) {
		t.Errorf("with nowhere for the focus to go, got %v", err)
	}
	f := standInForm(t, toolbar, field, made(sdk.UIA_ButtonControlTypeId, "Save", line(2, 0), nil))
	check(t, f.SetValue(f.ctx, f.window, field.properties().id(), "Ada"))
	var got []string
	eventually(func() bool {
		for len(standInCalls) > 0 {
			got = append(got, <-standInCalls)
		}
		return len(got) >= 4
	})
	if !slices.Equal(got, strings.Split("focus Name|set Ada|focus Save|focus Name", "|")) {
		t.Errorf("got %q", got)
	}
}

func TestWindowsPageOfACoveredBrowserIsKept(t *testing.T) {
	var parked sdk.HWND
	elsewhere := must(openWindow(windowSpec{build: func(h sdk.HWND) { parked = child(h, "Static", "", 0, 0, line(0, 0)) }}))
	defer elsewhere.close()
	const handle = sdk.UIA_NativeWindowHandlePropertyId
	f := standInForm(t, made(sdk.UIA_DocumentControlTypeId, "", screen, properties{handle: int(parked), toolkitID: "Chrome"}, label("Hello", line(1, 1))),
		made(sdk.UIA_WindowControlTypeId, "A dialog", screen, properties{handle: int(elsewhere.h)}))
	if got := outline(f.tree(f.window).Root); !strings.HasSuffix(got, "\n  document\n   text \"Hello\"\n") {
		t.Errorf("got\n%s", got)
	}
}
