package win32

import (
	"context"
	"image"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// deepest bounds the descent, since some programs' objects contain themselves.
const deepest = 24

// accessible is an element of MSAA: an object, or a numbered part of one.
type accessible struct {
	object *sdk.Object
	part   int
}

func accessibleOf(h sdk.HWND) (a accessible) {
	_ = sdk.AccessibleObjectFromWindow(h, sdk.OBJID_CLIENT, &sdk.IID_IAccessible, &a.object) // a nil one answers nothing
	return a
}

func (a accessible) text(method int) string {
	return a.object.Text(method, uintptr(unsafe.Pointer(sdk.Int(a.part))))
}

func (a accessible) number(method int) int {
	n, _ := a.object.Variant(method, uintptr(unsafe.Pointer(sdk.Int(a.part)))).Take().(int)
	return n
}

func (a accessible) bounds() image.Rectangle {
	var x, y, width, height int32
	_ = a.object.Call(sdk.IAccessible_accLocation, uintptr(unsafe.Pointer(&x)), uintptr(unsafe.Pointer(&y)),
		uintptr(unsafe.Pointer(&width)), uintptr(unsafe.Pointer(&height)), uintptr(unsafe.Pointer(sdk.Int(a.part))))
	return image.Rect(int(x), int(y), int(x+width), int(y+height))
}

func (a accessible) childCount() int {
	var count int32
	if a.part == sdk.CHILDID_SELF {
		_ = a.object.Call(sdk.IAccessible_get_accChildCount, uintptr(unsafe.Pointer(&count))) // else it has none
	}
	return int(count)
}

// child returns the child at an index, which the caller releases.
func (a accessible) child(index int) accessible {
	var v sdk.VARIANT
	var obtained int32
	if sdk.AccessibleChildren(a.object, index, 1, &v, &obtained).Err() != nil || obtained == 0 {
		return accessible{}
	}
	if object := v.Object(); object != nil {
		defer sdk.VariantClear(&v)
		return accessible{object: object.As(&sdk.IID_IAccessible)}
	}
	if part, _ := v.Take().(int); part != sdk.CHILDID_SELF {
		return accessible{a.object.As(&sdk.IID_IAccessible), part}
	}
	return accessible{}
}

// findAccessible returns the element at an address, which the caller releases.
func findAccessible(id address) accessible {
	a := accessibleOf(sdk.HWND(id.handle))
	for _, index := range id.path {
		if a.object == nil {
			break
		}
		parent := a
		a = parent.child(index)
		parent.object.Release()
	}
	return a
}

// shows reports whether an element is in view.
func (a accessible) shows() bool {
	return a.object != nil && !has(uint32(a.number(sdk.IAccessible_get_accState)), sdk.STATE_SYSTEM_INVISIBLE|sdk.STATE_SYSTEM_OFFSCREEN)
}

func (a accessible) role() int { return a.number(sdk.IAccessible_get_accRole) }

// ofChild asks one question of the child at an index.
func ofChild[T any](parent accessible, index int, ask func(accessible) T) T {
	child := parent.child(index)
	defer child.object.Release()
	return ask(child)
}

// properties describes an element of a toolkit, apart from its place.
func (a accessible) properties(toolkit string) properties {
	p := properties{
		sdk.UIA_LegacyIAccessibleRolePropertyId: a.role(), sdk.UIA_FrameworkIdPropertyId: toolkit,
		sdk.UIA_LegacyIAccessibleStatePropertyId: a.number(sdk.IAccessible_get_accState),
		sdk.UIA_NamePropertyId:                   a.text(sdk.IAccessible_get_accName),
	}
	if value, given, _ := a.object.OptionalText(sdk.IAccessible_get_accValue, uintptr(unsafe.Pointer(sdk.Int(a.part)))); given {
		p[sdk.UIA_ValueValuePropertyId] = value
	}
	return p
}

// accessibleTrees are the client objects of some windows, in their order.
type accessibleTrees struct {
	roots             []*desktop.Node
	partial, timedOut bool
}

type accessibleReader struct {
	ctx     context.Context
	room    int
	toolkit string // of the window that is being read
	accessibleTrees
}

func readAccessibles(ctx context.Context, handles []sdk.HWND, scale float64, maxNodes int) (accessibleTrees, error) {
	return inApartment(windows.COINIT_MULTITHREADED, func() (accessibleTrees, error) {
		r := &accessibleReader{ctx: ctx, room: maxNodes}
		for _, h := range handles {
			if r.spent() {
				break
			}
			r.toolkit = toolkitOf(h.Class())
			client := accessibleOf(h)
			f := r.read(client, address{source: fromMSAA, handle: uintptr(h)})
			client.object.Release()
			var root *desktop.Node
			if f != nil {
				root = f.describe(scale)
				refit(root, h.Client(), stretchOf(h))
			}
			r.roots = append(r.roots, root)
		}
		return r.accessibleTrees, nil
	})
}

func (r *accessibleReader) spent() bool {
	r.timedOut = r.ctx.Err() != nil
	r.partial = r.partial || r.timedOut || r.room <= 0
	return r.timedOut || r.room <= 0
}

// read returns an element and what is in it, or nil for one that is out of view or is a mere window.
func (r *accessibleReader) read(a accessible, id address) *found {
	state := uint32(a.number(sdk.IAccessible_get_accState))
	if a.object == nil || has(state, sdk.STATE_SYSTEM_INVISIBLE|sdk.STATE_SYSTEM_OFFSCREEN) {
		r.partial = r.partial || has(state, sdk.STATE_SYSTEM_OFFSCREEN)
		return nil
	}
	h, role := sdk.HWND(id.handle), a.role()
	if role == sdk.ROLE_SYSTEM_WINDOW || role == sdk.ROLE_SYSTEM_SEPARATOR {
		return nil
	}
	count := a.childCount()
	// The system's object for a plain window has the child windows as its children, and nothing more to say.
	if len(id.path) == 0 && role == sdk.ROLE_SYSTEM_CLIENT && count == len(h.Children()) {
		return nil
	}
	r.room--
	f := &found{properties: a.properties(r.toolkit), path: id.id()}
	f.properties[sdk.UIA_BoundingRectanglePropertyId] = boxOf(a.bounds())
	if len(id.path) == 0 {
		f.properties[sdk.UIA_NativeWindowHandlePropertyId] = int(h)
	}
	if role == sdk.ROLE_SYSTEM_TABLE {
		first, end, whole := a.rowRange(h)
		f.rows, r.partial = end-first, r.partial || !whole
	}
	r.partial = r.partial || count > longList
	for _, i := range a.childrenToRead(r.ctx, count) {
		if len(id.path) >= deepest || r.spent() {
			break
		}
		place := address{id.source, id.handle, append(slices.Clip(id.path), i)}
		if child := ofChild(a, i, func(child accessible) *found { return r.read(child, place) }); child != nil {
			f.children = append(f.children, child)
		}
	}
	return f
}
