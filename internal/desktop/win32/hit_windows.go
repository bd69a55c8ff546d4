package win32

import (
	"context"
	"image"
	"unsafe"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// ControlAt implements desktop.Controls. Windows knows which child window is on top, and UI Automation which of the
// controls that have no window.
func (d *Desktop) ControlAt(ctx context.Context, w desktop.Window, id desktop.NodeID, p image.Point) []desktop.NodeID {
	h, err := reach(w)
	if err != nil || addressOf(id).source == fromJava {
		return nil
	}
	if addressOf(id).source == fromUIA && !isQt(w.Class) {
		ids, _ := automate(ctx, d, h, func(window *automationElement) ([]desktop.NodeID, error) {
			return elementsAt(window.session.automation, p), nil
		})
		return ids
	}
	ids, _ := onThread(ctx, func(context.Context) ([]desktop.NodeID, error) { return windowsAt(h, p), nil })
	return ids
}

// windowsAt lists the child window of top that gets a press at p, and then its parents.
func windowsAt(top sdk.HWND, p image.Point) (ids []desktop.NodeID) {
	h := sdk.WindowFromPoint(byValue(p))
	if h.Root() != top {
		return nil
	}
	// These let a press through to their siblings, though WindowFromPoint need not know that of another process's.
	if isBackdrop(h) {
		h = sdk.GetAncestor(h, sdk.GA_PARENT)
	}
	for ; h != top && h != 0; h = sdk.GetAncestor(h, sdk.GA_PARENT) {
		ids = append(ids, windowID(uintptr(h)))
	}
	return ids
}

// isBackdrop reports a group box, label or tab control, under which a dialog's controls may lie and still be pressed.
func isBackdrop(h sdk.HWND) bool {
	c := controlByClass(h)
	role, _ := c.describe(h.Style())
	return role == desktop.RoleGroup || c == staticControl || c == tabControl
}

// elementsAt lists the element at p, and then its ancestors.
func elementsAt(automation *sdk.Object, p image.Point) (ids []desktop.NodeID) {
	walker, _ := automation.Get(sdk.IUIAutomation_get_RawViewWalker)
	defer walker.Release()
	element, _ := automation.Get(sdk.IUIAutomation_ElementFromPoint, byValue(p))
	for element != nil && len(ids) < 4*deepest {
		known := properties{}
		for _, id := range []int{sdk.UIA_RuntimeIdPropertyId, sdk.UIA_NativeWindowHandlePropertyId} {
			known[id] = element.Variant(sdk.IUIAutomationElement_GetCurrentPropertyValue, uintptr(id)).Take()
		}
		ids = append(ids, known.id())
		parent, _ := walker.Get(sdk.IUIAutomationTreeWalker_GetParentElement, uintptr(unsafe.Pointer(element)))
		element.Release()
		element = parent
	}
	element.Release()
	return ids
}
