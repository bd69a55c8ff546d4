package scene

import (
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// HasPopup reports whether e is a field of a page, and w a pop-up of the browser's that hangs on it. E may be nil.
func (e *Element) HasPopup(w desktop.Window) bool {
	if e == nil || !e.Paged || !e.field() || gap(w.Frame, e.Box) > float64(e.Pane.px(12)) {
		return false
	}
	// Firefox makes it a menu. One that a right click has opened lies over the field.
	return e.Pane.isBrowserPopup(w) || IsMenu(w) && e.Editable() && w.Frame.Intersect(e.Box).Dy() < e.Pane.px(4)
}

// isBrowserPopup knows what Chromium on X11 puts over a page, which it marks as notifications.
func (p *Pane) isBrowserPopup(w desktop.Window) bool {
	return w.Kind == desktop.KindAlert && w.Title == "" && w.PID == p.Window.PID &&
		slices.ContainsFunc(p.Elements, func(e *Element) bool { return e.Paged })
}

// isStatusBubble reports the pop-up at a browser's lower edge that shows the address of a link under the pointer.
func (p *Pane) isStatusBubble(w desktop.Window) bool {
	return p.isBrowserPopup(w) && p.mayBeStatusBubble(w.Frame)
}

// isLinkAddress reports the text of a status bubble. It comes with the pointer, and says nothing of the page.
func (p *Pane) isLinkAddress(e *Element) bool {
	isAddress := strings.ContainsAny(e.Name, "/.:") && !strings.Contains(e.Name, " ")
	return e.Role == desktop.RoleText && !e.Paged && isAddress && p.mayBeStatusBubble(e.Box)
}

// mayBeStatusBubble reports a strip over a page, at the window's lower edge.
func (p *Pane) mayBeStatusBubble(box image.Rectangle) bool {
	if p.tree == nil || box.Dy() > p.px(40) || box.Max.Y < p.Window.Client.Max.Y-p.px(12) {
		return false
	}
	return firstNode(p.tree, func(n *desktop.Node) bool {
		return n.Role == desktop.RoleDocument && !n.State.Has(desktop.Editable) && Centre(box).In(n.Bounds)
	}) != nil
}
