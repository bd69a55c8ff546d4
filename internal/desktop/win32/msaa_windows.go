package win32

import (
	"cmp"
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

// accessibleTrees are the client objects of some windows, in their order.
type accessibleTrees struct {
	roots   []*desktop.Node
	partial bool
}

type accessibleReader struct {
	ctx   context.Context
	scale float64
	room  int
	accessibleTrees
}

func readAccessibles(ctx context.Context, handles []sdk.HWND, scale float64, maxNodes int) (accessibleTrees, error) {
	return inApartment(windows.COINIT_MULTITHREADED, func() (accessibleTrees, error) {
		r := &accessibleReader{ctx: ctx, scale: scale, room: maxNodes}
		for _, h := range handles {
			if r.spent() {
				break
			}
			client := accessibleOf(h)
			root := r.node(client, address{source: fromMSAA, handle: uintptr(h)})
			client.object.Release()
			if root != nil {
				refit(root, h.Client(), stretchOf(h))
			}
			r.roots = append(r.roots, root)
		}
		return r.accessibleTrees, nil
	})
}

func (r *accessibleReader) spent() bool {
	spent := r.room <= 0 || r.ctx.Err() != nil
	r.partial = r.partial || spent
	return spent
}

// node describes an element and what is in it, or returns nil for one that is out of view or is a mere window.
func (r *accessibleReader) node(a accessible, id address) *desktop.Node {
	state := uint32(a.number(sdk.IAccessible_get_accState))
	if a.object == nil || has(state, sdk.STATE_SYSTEM_INVISIBLE|sdk.STATE_SYSTEM_OFFSCREEN) {
		r.partial = r.partial || has(state, sdk.STATE_SYSTEM_OFFSCREEN)
		return nil
	}
	role := a.number(sdk.IAccessible_get_accRole)
	if role == sdk.ROLE_SYSTEM_WINDOW || role == sdk.ROLE_SYSTEM_SEPARATOR {
		return nil
	}
	count := a.childCount()
	// The system's object for a plain window has the child windows as its children, and nothing more to say.
	if len(id.path) == 0 && role == sdk.ROLE_SYSTEM_CLIENT && count == len(sdk.HWND(id.handle).Children()) {
		return nil
	}
	r.room--
	n := finish(&desktop.Node{
		ID: id.id(), Role: cmp.Or(accessibleRoles[role], desktop.RoleGeneric), Bounds: a.bounds(),
		Name: a.text(sdk.IAccessible_get_accName), Value: unixLines(a.text(sdk.IAccessible_get_accValue)),
		State: accessibleState(state),
	}, r.scale)
	var children []*desktop.Node
	for i := 0; i < count && len(id.path) < deepest && !r.spent(); i++ {
		child := a.child(i)
		if node := r.node(child, address{id.source, id.handle, append(slices.Clip(id.path), i)}); node != nil {
			children = append(children, node)
		}
		child.object.Release()
	}
	adopt(n, children)
	return n
}
