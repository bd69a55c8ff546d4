package atspi

import (
	"context"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/swing"
)

// toolkit names those whose trees depart from the rest in many ways.
type toolkit int

const (
	usualToolkit toolkit = iota
	javaToolkit
	gtk4Toolkit
)

func askToolkit(ctx context.Context, l *link, root ref) toolkit {
	const application = "org.a11y.atspi.Application"
	name, version := askProperty[string](ctx, l, root, application, "ToolkitName"), askProperty[string](ctx, l, root, application, "Version")
	switch {
	case strings.HasPrefix(name.value(), "J2SE"):
		return javaToolkit
	case strings.EqualFold(name.value(), "gtk") && strings.HasPrefix(version.value(), "4."):
		return gtk4Toolkit
	}
	return usualToolkit
}

// rootPaneArea is the place of a Java window, which gives none itself.
func rootPaneArea(ctx context.Context, l *link, window ref) image.Rectangle {
	children := ask[[]ref](ctx, l, window, accessible+".GetChildren").value()
	if len(children) == 0 {
		return image.Rectangle{}
	}
	return askExtents(ctx, l, children[0]).value().rect()
}

// describeByToolkit reads what is a toolkit's own, and reports whether nothing is left to describe.
func (w *walk) describeByToolkit(c *control) (done bool) {
	switch w.toolkit {
	case javaToolkit:
		return w.describeJava(c)
	case gtk4Toolkit:
		return w.describeGTK4(c)
	}
	return w.describeOffice(c)
}

func (w *walk) describeJava(c *control) (done bool) {
	switch {
	case c.role == roleSpinButton: // its field is inside it
		c.node.Role = desktop.RoleGeneric
	case c.inTree():
		c.node.Role = desktop.RoleTreeItem
		if c.states.has(stateExpanded) {
			w.adoptChildren(c)
		}
		return true
	case c.role == roleMenu && c.parent != nil:
		c.node.Role, c.node.State = desktop.RoleMenuItem, c.node.State&^desktop.Checked // which it is while it is open
	case c.parent != nil && c.parent.node.Role == desktop.RoleMenu && (c.node.Role == desktop.RoleCheckBox || c.node.Role == desktop.RoleRadio):
		c.node.Role = desktop.RoleMenuItem
	case c.role == roleComboBox:
		c.node.State &^= desktop.Editable
	}
	return false
}

func (c *control) inTree() bool {
	return c.parent != nil && (c.parent.node.Role == desktop.RoleTree || c.parent.node.Role == desktop.RoleTreeItem)
}

func normalizeJava(c *control) {
	if c.node.Role == desktop.RoleMenu && c.parent != nil {
		swing.PlaceMenu(c.node, c.parent.node.Bounds)
	}
	swing.Normalize(c.node)
}

// GTK 4 gives the name of its class to a control that has no other.
var className = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(Gtk|Adw)[A-Z]\w+$|^[A-Z][a-z]+([A-Z][a-z]+)+$`) })

func (w *walk) describeGTK4(c *control) (done bool) {
	node, class := c.node, c.node.Name
	isCaption := slices.Contains([]desktop.Role{desktop.RoleText, desktop.RoleButton, desktop.RoleMenuItem, desktop.RoleCheckBox}, node.Role)
	if className().MatchString(class) && (!isCaption || strings.HasPrefix(class, "Gtk")) || strings.HasPrefix(class, "Tab") && !isCaption {
		node.Name = ""
	}
	switch {
	case strings.HasPrefix(class, "GtkPopover") && node.Role != desktop.RoleMenuBar: // a window of its own, at another place
		c.node = nil
	case class == "GtkTreeView" || class == "GtkIconView" || class == "GtkDrawingArea":
		node.Role = desktop.RoleCanvas
	case node.Role == desktop.RoleComboBox:
		node.State |= desktop.HasPopup
		w.label(c)
		w.adoptChildren(c)
	case c.role == roleText && !node.State.Has(desktop.Multiline):
		w.textBox(c)
		// A field that shows dots gives its real text, except to this question.
		const character = uint32(0)
		shown := ask[excerpt](w.ctx, w.link, c.ref, textual+".GetStringAtOffset", int32(0), character).value()
		if node.Value != "" && (shown == "" || !strings.HasPrefix(node.Value, string(shown))) {
			node.Value, node.State = "", node.State|desktop.Secret
		}
	case node.Role == desktop.RoleMenuItem:
		node.State |= desktop.HasPopup
	case node.Role == desktop.RoleGeneric:
		w.adoptChildren(c)
		w.dropHiddenPages(c)
	default:
		return false
	}
	return true
}

// dropHiddenPages leaves a stack the page that shows. The others keep the places and states that they had, so only a
// test of what is at a point tells.
func (w *walk) dropHiddenPages(c *control) {
	if len(c.children) < 2 || c.node.Bounds.Empty() {
		return
	}
	if _, err := askExtents(w.ctx, w.link, c.children[0].ref).get(); err == nil { // a page has no place of its own
		return
	}
	size := c.mapping.undo(c.node.Bounds.Max).Sub(c.mapping.undo(c.node.Bounds.Min))
	const inParent = uint32(2)
	hit := ask[ref](w.ctx, w.link, c.ref, component+".GetAccessibleAtPoint", int32(size.X/2), int32(size.Y/2), inParent).value()
	above := w.ancestry(hit)
	c.children = slices.DeleteFunc(c.children, func(page *control) bool { return !slices.Contains(above, page.ref) })
	if len(c.children) == 0 {
		c.node.Role = desktop.RoleCanvas
	}
}

func normalizeGTK4(node *desktop.Node) {
	if strings.HasPrefix(node.Name, "Gtk") && className().MatchString(node.Name) { // of its label
		node.Name = ""
	}
	switch node.Role {
	case desktop.RoleTab:
		node.Name, node.Children = firstText(node), nil
	case desktop.RoleComboBox:
		node.Value = firstText(node)
	}
}
