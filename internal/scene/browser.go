package scene

import (
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// HasPopup reports whether e is a field of a page, and w a pop-up of the browser's that hangs on it. E may be nil.
func (e *Element) HasPopup(w desktop.Window) bool {
	return e != nil && e.Paged && e.field() && e.Pane.isBrowserPopup(w) && gap(w.Frame, e.Box) <= float64(e.Pane.px(12))
}

// isBrowserPopup knows what Chromium on X11 puts over a page, which it marks as notifications.
func (p *Pane) isBrowserPopup(w desktop.Window) bool {
	return w.Kind == desktop.KindAlert && w.Title == "" && w.PID == p.Window.PID &&
		slices.ContainsFunc(p.Elements, func(e *Element) bool { return e.Paged })
}

// isStatusBubble reports the pop-up at a browser's lower edge that shows the address of a link under the pointer.
func (p *Pane) isStatusBubble(w desktop.Window) bool {
	return p.isBrowserPopup(w) && p.atLowerEdge(w.Frame)
}

// dropLinkAddress leaves out the text of a status bubble. It comes with the pointer, and says nothing of the page.
func (p *Pane) dropLinkAddress() {
	at := slices.IndexFunc(p.Top, p.isLinkAddress)
	if at >= 0 {
		p.bubble = p.Top[at].Box.Inset(-p.px(12))
		p.Top = slices.Delete(p.Top, at, at+1)
	}
}

func (p *Pane) isLinkAddress(e *Element) bool {
	isAddress := strings.ContainsAny(e.Name, "/.:") && !strings.Contains(e.Name, " ")
	if e.Role != desktop.RoleText || e.Paged || p.tree == nil || !isAddress || !p.atLowerEdge(e.Box) {
		return false
	}
	return firstNode(p.tree, func(n *desktop.Node) bool { return n.Role == desktop.RoleDocument && Centre(e.Box).In(n.Bounds) }) != nil
}

func (p *Pane) atLowerEdge(box image.Rectangle) bool {
	return box.Dy() <= p.px(40) && box.Max.Y >= p.Window.Client.Max.Y-p.px(12)
}
