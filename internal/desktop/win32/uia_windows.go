package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// newAutomation makes the process's client of UI Automation. It lives in the multithreaded apartment, so any thread
// that has joined it may call it.
func newAutomation() (automation *sdk.Object, err error) {
	var cookie sdk.Handle
	if err := sdk.CoIncrementMTAUsage(&cookie).Err(); err != nil {
		return nil, fmt.Errorf("starting COM: %w", err)
	}
	if err := sdk.CoCreateInstance(&sdk.CLSID_CUIAutomation8, 0, sdk.CLSCTX_INPROC_SERVER, &sdk.IID_IUIAutomation2,
		&automation).Err(); err != nil {
		return nil, fmt.Errorf("starting UI Automation: %w", err)
	}
	// Otherwise every pattern first takes the focus from the person. It works without this, so a refusal is let pass.
	_ = automation.Call(sdk.IUIAutomation2_put_AutoSetFocus, 0)
	keepTypeLibraries()
	return automation, nil
}

// keepTypeLibraries holds UI Automation's type libraries for good. Wine otherwise parses them again for each request,
// and never frees some kilobytes of that.
func keepTypeLibraries() {
	folder, err := windows.GetSystemDirectory()
	for resource := 1; err == nil; resource++ {
		path := fmt.Sprintf(`%s\uiautomationcore.dll\%d`, folder, resource)
		err = sdk.LoadTypeLibEx(sdk.Wide(path), sdk.REGKIND_NONE, new(*sdk.Object)).Err()
	}
}

// automate runs work on a thread of its own, with the element of a window.
func automate[T any](ctx context.Context, d *Desktop, h sdk.HWND,
	work func(ctx context.Context, automation, element *sdk.Object) (T, error),
) (T, error) {
	return onThread(ctx, func(ctx context.Context) (T, error) {
		return inApartment(windows.COINIT_MULTITHREADED, func() (none T, err error) {
			automation, err := d.automation()
			if err != nil {
				return none, err
			}
			element, err := automation.Get(sdk.IUIAutomation_ElementFromHandle, uintptr(h))
			if err != nil {
				return none, err
			}
			defer element.Release()
			return work(ctx, automation, element)
		})
	})
}

// describe returns what UI Automation knows of a window, or nil, and whether there was time for all of it. One request
// fetches everything; as it cannot be cut short, a window for which it takes too long is read level by level.
func (d *Desktop) describe(ctx context.Context, h sdk.HWND, scale float64, maxNodes int) (root *desktop.Node, complete bool) {
	attempt := func(part float64, read func(*automationReader, *sdk.Object) (desktop.Tree, error)) (desktop.Tree, error) {
		ctx, cancel := share(ctx, part)
		defer cancel()
		return automate(ctx, d, h, func(ctx context.Context, automation, window *sdk.Object) (desktop.Tree, error) {
			request, err := automation.Get(sdk.IUIAutomation_CreateCacheRequest)
			if err != nil {
				return desktop.Tree{}, err
			}
			defer request.Release()
			r := &automationReader{ctx: ctx, top: h, automation: automation, request: request, scale: scale, room: maxNodes}
			for _, id := range wantedProperties {
				if request.Call(sdk.IUIAutomationCacheRequest_AddProperty, uintptr(id)) == nil {
					r.properties = append(r.properties, id)
				}
			}
			return read(r, window)
		})
	}
	if _, slow := d.slow.Load(h); !slow {
		tree, err := attempt(0.6, (*automationReader).atOnce)
		if err == nil {
			return tree.Root, true
		}
		if errors.Is(err, context.DeadlineExceeded) {
			d.slow.Store(h, true)
		}
	}
	tree, err := attempt(0.7, (*automationReader).byLevels)
	return tree.Root, !tree.Partial && !errors.Is(err, context.DeadlineExceeded)
}

// automationReader turns cached elements into nodes.
type automationReader struct {
	ctx                 context.Context
	top                 sdk.HWND
	automation, request *sdk.Object
	properties          []int
	scale               float64
	room                int
}

func (r *automationReader) atOnce(window *sdk.Object) (desktop.Tree, error) {
	if err := r.request.Call(sdk.IUIAutomationCacheRequest_put_TreeScope, sdk.TreeScope_Subtree); err != nil {
		return desktop.Tree{}, err
	}
	cached, err := window.Get(sdk.IUIAutomationElement_BuildUpdatedCache, uintptr(unsafe.Pointer(r.request)))
	if cached == nil {
		return desktop.Tree{}, cmp.Or(err, desktop.ErrNoTree)
	}
	defer cached.Release()
	return desktop.Tree{Root: r.subtree(cached)}, nil
}

func (r *automationReader) subtree(element *sdk.Object) *desktop.Node {
	n := r.node(element)
	if n == nil {
		return nil
	}
	array, _ := element.Get(sdk.IUIAutomationElement_GetCachedChildren) // none is nil
	var children []*desktop.Node
	for _, child := range elementsOf(array) {
		if node := r.subtree(child); node != nil {
			children = append(children, node)
		}
		child.Release()
	}
	adopt(n, children)
	return n
}

// byLevels reads the upper levels first, and does not look into what is out of view.
func (r *automationReader) byLevels(window *sdk.Object) (tree desktop.Tree, err error) {
	anything, err := r.automation.Get(sdk.IUIAutomation_CreateTrueCondition)
	if err != nil {
		return tree, err
	}
	defer anything.Release()
	_ = r.request.Call(sdk.IUIAutomationCacheRequest_put_TreeFilter, uintptr(unsafe.Pointer(anything))) // as the search
	_ = window.Call(sdk.IUnknown_AddRef)                                                                // it returns a count
	tree.Root = &desktop.Node{Role: desktop.RoleGeneric}
	elements, parents := []*sdk.Object{window}, []*desktop.Node{tree.Root}
	for i := 0; i < len(elements); i++ {
		if r.ctx.Err() != nil || r.room <= 0 || parents[i].State.Has(desktop.Offscreen) {
			tree.Partial = true
			elements[i].Release()
			continue
		}
		array, _ := elements[i].Get(sdk.IUIAutomationElement_FindAllBuildCache, sdk.TreeScope_Children,
			uintptr(unsafe.Pointer(anything)), uintptr(unsafe.Pointer(r.request))) // one that has gone has no children
		var children []*desktop.Node
		for _, child := range elementsOf(array) {
			n := r.node(child)
			if n == nil {
				child.Release()
				continue
			}
			children, elements, parents = append(children, n), append(elements, child), append(parents, n)
			if !n.State.Has(desktop.Offscreen) {
				r.room--
			}
		}
		adopt(parents[i], children)
		elements[i].Release()
	}
	return tree, nil
}

// node describes an element, or returns nil for one that is left out.
func (r *automationReader) node(element *sdk.Object) *desktop.Node {
	const ignoreDefault = 1
	p := properties{}
	for _, id := range r.properties {
		if v := element.Variant(sdk.IUIAutomationElement_GetCachedPropertyValueEx, uintptr(id), ignoreDefault).Take(); v != nil {
			p[id] = v
		}
	}
	// UI Automation hangs dialogs and menus under their owner, but they are read as the windows that they are.
	if h := sdk.HWND(p.handle()); p.isDecoration() || h != 0 && h.Root() != r.top {
		return nil
	}
	n := p.node(r.scale)
	_, hasValue := p[sdk.UIA_ValueValuePropertyId]
	if n.Role == desktop.RoleTextBox && !hasValue && !hasWindow(n) && !n.State.Has(desktop.Secret|desktop.Offscreen) {
		n.Value = unixLines(textOf(element))
	}
	return n
}

// textOf reads a rich text box, which has a text pattern in place of a value.
func textOf(element *sdk.Object) string {
	const longest = 1 << 16
	pattern := patternOf(element, sdk.UIA_TextPatternId, &sdk.IID_IUIAutomationTextPattern)
	defer pattern.Release()
	whole, _ := pattern.Get(sdk.IUIAutomationTextPattern_get_DocumentRange)
	defer whole.Release()
	return whole.Text(sdk.IUIAutomationTextRange_GetText, longest)
}

// patternOf returns one of an element's patterns, or nil.
func patternOf(element *sdk.Object, id int, iid *sdk.GUID) *sdk.Object {
	pattern, _ := element.Get(sdk.IUIAutomationElement_GetCurrentPatternAs, uintptr(id), uintptr(unsafe.Pointer(iid)))
	return pattern
}

// elementsOf releases an array and returns its elements, which the caller releases.
func elementsOf(array *sdk.Object) (elements []*sdk.Object) {
	defer array.Release()
	var length int32
	_ = array.Call(sdk.IUIAutomationElementArray_get_Length, uintptr(unsafe.Pointer(&length))) // else it has none
	for i := range uintptr(length) {
		if element, _ := array.Get(sdk.IUIAutomationElementArray_GetElement, i); element != nil {
			elements = append(elements, element)
		}
	}
	return elements
}

// findElement returns the element of a window that has an id, or nil.
func findElement(automation, window *sdk.Object, id address) *sdk.Object {
	runtimeID := make([]int32, len(id.path))
	for i, part := range id.path {
		runtimeID[i] = int32(part)
	}
	value := sdk.IntArray(runtimeID)
	defer sdk.VariantClear(value)
	condition, _ := automation.Get(sdk.IUIAutomation_CreatePropertyCondition, sdk.UIA_RuntimeIdPropertyId,
		uintptr(unsafe.Pointer(value)))
	defer condition.Release()
	element, _ := window.Get(sdk.IUIAutomationElement_FindFirst, sdk.TreeScope_Subtree, uintptr(unsafe.Pointer(condition)))
	return element
}
