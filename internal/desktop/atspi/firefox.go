package atspi

import (
	"strings"

	"deskbot/internal/desktop"
)

// embedded stands for a child in its parent's text.
const embedded = "\ufffc"

func (w *walk) isFirefox(r ref) bool {
	return askProperty[string](w.ctx, w.link, ref{r.bus, rootPath}, "org.a11y.atspi.Application", "ToolkitName").value() == "Gecko"
}

// ownText names a block of a page by its text, for which Firefox gives no node. A block that also holds fields or other
// blocks stays as it is, since they would be taken for parts of that text.
func (w *walk) ownText(c *control) {
	node := c.node
	isBlock := node.Role == desktop.RoleGeneric || node.Role == desktop.RoleStatusBar || node.Role == desktop.RoleText
	if !isBlock || node.Name != "" || node.State.Has(desktop.Editable) {
		return
	}
	text := w.rawText(c.ref)
	if strings.TrimSpace(strings.ReplaceAll(text, embedded, "")) == "" {
		return
	}
	for _, child := range c.children {
		switch w.roleOf(child.ref).translate() {
		case desktop.RoleLink:
			text = strings.Replace(text, embedded, w.name(child.ref), 1)
		case desktop.RoleButton, desktop.RoleImage:
			text = strings.Replace(text, embedded, " ", 1)
		default:
			return
		}
	}
	node.Role, node.Name = desktop.RoleText, text
}
