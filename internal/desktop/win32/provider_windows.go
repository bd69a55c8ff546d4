package win32

import (
	"image"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop/win32/sdk"
)

// provider describes the controls of a window of our own to UI Automation, which alone can tell of them.
type provider struct {
	report func(event string)
	window sdk.HWND
	count  int32

	mu     sync.Mutex
	origin image.Point // of the client area, as the window's thread sees it
}

// part is one of those controls. A grid's children are its rows, the first of which holds the headings.
type part struct {
	kind     int
	name     string
	box      image.Rectangle // in the client area
	children []*part

	owner      *provider
	parent     *part
	id         int32
	value      string // under the owner's mu
	interfaces map[sdk.GUID]*served
}

func partOf(s *served) *part { return s.value.(*part) }

// give returns one of a part's interfaces through a method's last parameter. The part may be nil.
func (p *part) give(iid sdk.GUID, out *uintptr) uintptr {
	*out = 0
	if p != nil {
		*out = p.interfaces[iid].address()
	}
	return 0
}

func (p *part) child(index int) *part {
	if p == nil || index < 0 || index >= len(p.children) {
		return nil
	}
	return p.children[index]
}

func (p *part) index() int {
	if p.parent == nil {
		return 0
	}
	return slices.Index(p.parent.children, p)
}

func (p *part) root() *part {
	if p.parent == nil {
		return p
	}
	return p.parent.root()
}

// at returns the innermost part at a point of the client area.
func (p *part) at(point image.Point) *part {
	for _, child := range p.children {
		if point.In(child.box) {
			return child.at(point)
		}
	}
	return p
}

// attach makes the COM objects of a part and those in it.
func (p *part) attach(owner *provider, parent *part) {
	owner.count++
	p.owner, p.parent, p.id = owner, parent, owner.count
	tables := map[sdk.GUID]*methodTable{}
	wanted := []sdk.GUID{sdk.IID_IRawElementProviderSimple, sdk.IID_IRawElementProviderFragment}
	if parent == nil {
		wanted = append(wanted, sdk.IID_IRawElementProviderFragmentRoot)
	}
	for _, iid := range partPatterns[p.kind] {
		wanted = append(wanted, iid)
	}
	for _, iid := range wanted {
		tables[iid] = providerTables()[iid]
	}
	p.interfaces = serve(p, tables)
	for _, child := range p.children {
		child.attach(owner, p)
	}
}

// partPatterns gives the patterns of each type of control, with their interfaces. A cell is "custom", as in WPF.
var partPatterns = map[int]map[int32]sdk.GUID{
	sdk.UIA_ButtonControlTypeId:   {sdk.UIA_InvokePatternId: sdk.IID_IInvokeProvider},
	sdk.UIA_EditControlTypeId:     {sdk.UIA_ValuePatternId: sdk.IID_IValueProvider},
	sdk.UIA_DataGridControlTypeId: {sdk.UIA_GridPatternId: sdk.IID_IGridProvider, sdk.UIA_TablePatternId: sdk.IID_ITableProvider},
	sdk.UIA_CustomControlTypeId:   {sdk.UIA_ValuePatternId: sdk.IID_IValueProvider, sdk.UIA_GridItemPatternId: sdk.IID_IGridItemProvider},
}

// number makes a method that gives one.
func number(of func(*part) int) any {
	return func(s *served, out *int32) uintptr {
		*out = int32(of(partOf(s)))
		return 0
	}
}

func always(n int) any { return number(func(*part) int { return n }) }

var providerTables = sync.OnceValue(func() map[sdk.GUID]*methodTable {
	nothing := func(_ *served, out *uintptr) uintptr {
		*out = 0
		return 0
	}
	return map[sdk.GUID]*methodTable{
		sdk.IID_IRawElementProviderSimple:   simpleMethods(),
		sdk.IID_IRawElementProviderFragment: fragmentMethods(nothing),
		sdk.IID_IRawElementProviderFragmentRoot: tableOf(map[int]any{
			// The point comes in floating-point registers, which Go's callbacks cannot read. The self-test has the pointer there.
			sdk.IRawElementProviderFragmentRoot_ElementProviderFromPoint: elementAtPointer,
			sdk.IRawElementProviderFragmentRoot_GetFocus:                 nothing,
		}),
		sdk.IID_IInvokeProvider: tableOf(map[int]any{sdk.IInvokeProvider_Invoke: func(s *served) uintptr {
			partOf(s).owner.report("invoked " + partOf(s).name)
			return 0
		}}),
		sdk.IID_IValueProvider: valueMethods(),
		sdk.IID_IGridProvider: tableOf(map[int]any{
			sdk.IGridProvider_get_RowCount:    number(func(p *part) int { return len(p.children) - 1 }),
			sdk.IGridProvider_get_ColumnCount: number(func(p *part) int { return len(p.children[0].children) }),
			sdk.IGridProvider_GetItem: func(s *served, row, column int32, out *uintptr) uintptr {
				return partOf(s).child(int(row)+1).child(int(column)).give(sdk.IID_IRawElementProviderSimple, out)
			},
		}),
		sdk.IID_ITableProvider: tableOf(map[int]any{
			sdk.ITableProvider_GetRowHeaders: nothing, sdk.ITableProvider_get_RowOrColumnMajor: always(sdk.RowOrColumnMajor_RowMajor),
			sdk.ITableProvider_GetColumnHeaders: func(s *served, out *uintptr) uintptr {
				headings := partOf(s).children[0].children
				*out = sdk.SafeArrayCreateVector(sdk.VT_UNKNOWN, 0, len(headings))
				for i := range int32(len(headings)) {
					_ = sdk.SafeArrayPutElement(*out, &i, headings[i].interfaces[sdk.IID_IRawElementProviderSimple].address()) // the index is in range
				}
				return 0
			},
		}),
		sdk.IID_IGridItemProvider: tableOf(map[int]any{
			sdk.IGridItemProvider_get_Row:     number(func(p *part) int { return p.parent.index() - 1 }),
			sdk.IGridItemProvider_get_Column:  number((*part).index),
			sdk.IGridItemProvider_get_RowSpan: always(1), sdk.IGridItemProvider_get_ColumnSpan: always(1),
			sdk.IGridItemProvider_get_ContainingGrid: func(s *served, out *uintptr) uintptr {
				return partOf(s).parent.parent.give(sdk.IID_IRawElementProviderSimple, out)
			},
		}),
	}
})

// elementAtPointer finds its last parameter where each processor has it: amd64 counts the two numbers before it, and arm64 does not.
func elementAtPointer(s *served, second, _, fourth uintptr) uintptr {
	root, out := partOf(s), fourth
	if runtime.GOARCH == "arm64" {
		out = second
	}
	var hit uintptr
	root.at(pointer().Sub(root.owner.window.Client().Min)).give(sdk.IID_IRawElementProviderFragment, &hit)
	sdk.CopyToAddress(out, (*byte)(unsafe.Pointer(&hit)), int(unsafe.Sizeof(hit)))
	return 0
}

func simpleMethods() *methodTable {
	return tableOf(map[int]any{
		sdk.IRawElementProviderSimple_get_ProviderOptions: always(sdk.ProviderOptions_ServerSideProvider),
		sdk.IRawElementProviderSimple_GetPatternProvider: func(s *served, id int32, out *uintptr) uintptr {
			return partOf(s).give(partPatterns[partOf(s).kind][id], out)
		},
		sdk.IRawElementProviderSimple_GetPropertyValue: func(s *served, id int32, out *sdk.VARIANT) uintptr {
			*out = sdk.VARIANT{}
			if p := partOf(s); p.parent != nil { // the window speaks for the root
				*out = variantOf(properties{
					sdk.UIA_ControlTypePropertyId: p.kind, sdk.UIA_NamePropertyId: p.name, sdk.UIA_IsEnabledPropertyId: true,
					sdk.UIA_IsControlElementPropertyId: true, sdk.UIA_IsContentElementPropertyId: true,
				}[int(id)])
			}
			return 0
		},
		sdk.IRawElementProviderSimple_get_HostRawElementProvider: func(s *served, out *uintptr) uintptr {
			*out = 0
			if p := partOf(s); p.parent == nil {
				return uintptr(sdk.UiaHostProviderFromHwnd(p.owner.window, out))
			}
			return 0
		},
	})
}

func fragmentMethods(nothing any) *methodTable {
	return tableOf(map[int]any{
		sdk.IRawElementProviderFragment_Navigate: func(s *served, direction int32, out *uintptr) uintptr {
			p := partOf(s)
			return map[int32]*part{
				sdk.NavigateDirection_Parent:      p.parent,
				sdk.NavigateDirection_NextSibling: p.parent.child(p.index() + 1), sdk.NavigateDirection_PreviousSibling: p.parent.child(p.index() - 1),
				sdk.NavigateDirection_FirstChild: p.child(0), sdk.NavigateDirection_LastChild: p.child(len(p.children) - 1),
			}[direction].give(sdk.IID_IRawElementProviderFragment, out)
		},
		sdk.IRawElementProviderFragment_GetRuntimeId: func(s *served, out *uint64) uintptr {
			const appendToWindow = 3 // UiaAppendRuntimeId
			*out = 0
			if p := partOf(s); p.parent != nil {
				*out = sdk.IntArray([]int32{appendToWindow, p.id}).Value
			}
			return 0
		},
		sdk.IRawElementProviderFragment_get_BoundingRectangle: func(s *served, out *[4]float64) uintptr {
			p := partOf(s)
			p.owner.mu.Lock()
			defer p.owner.mu.Unlock()
			*out = [4]float64{}
			if p.parent != nil {
				*out = [4]float64(boxOf(p.box.Add(p.owner.origin)))
			}
			return 0
		},
		sdk.IRawElementProviderFragment_GetEmbeddedFragmentRoots: nothing,
		sdk.IRawElementProviderFragment_SetFocus:                 func(*served) uintptr { return 0 },
		sdk.IRawElementProviderFragment_get_FragmentRoot: func(s *served, out *uintptr) uintptr {
			return partOf(s).root().give(sdk.IID_IRawElementProviderFragmentRoot, out)
		},
	})
}

func valueMethods() *methodTable {
	return tableOf(map[int]any{
		sdk.IValueProvider_get_IsReadOnly: always(0),
		sdk.IValueProvider_get_Value: func(s *served, out *uintptr) uintptr {
			p := partOf(s)
			p.owner.mu.Lock()
			defer p.owner.mu.Unlock()
			*out = bstr(p.value)
			return 0
		},
		sdk.IValueProvider_SetValue: func(s *served, text *uint16) uintptr {
			p := partOf(s)
			p.owner.mu.Lock()
			defer p.owner.mu.Unlock()
			p.value = windows.UTF16PtrToString(text)
			p.owner.report("set " + p.value)
			return 0
		},
	})
}
