package atspi

import (
	"context"
	"image"
	"slices"
	"strconv"
	"strings"

	"deskbot/internal/desktop"
)

// everywhere is the clip of a menu, which may reach beyond its owner.
var everywhere = image.Rectangle{Min: image.Point{X: -1 << 20, Y: -1 << 20}, Max: image.Point{X: 1 << 20, Y: 1 << 20}}

func (c *control) adoptPopup(r ref) {
	c.children = append(c.children, &control{ref: r, parent: c, mapping: c.mapping, clip: everywhere})
}

// mayHoldPopup spares the search for a menu the reading of texts, lists and grids.
func mayHoldPopup(c *control) bool {
	switch c.node.Role {
	case desktop.RoleTextBox, desktop.RoleTerminal, desktop.RoleSlider, desktop.RoleProgress:
		return false
	case desktop.RoleTable, desktop.RoleTree, desktop.RoleList:
		return c.inDocument || c.parent != nil && c.parent.role == roleComboBox
	}
	return true
}

// menu describes a menu or one of its items. GTK has one object for an item and the menu that it opens; Qt has two.
func (w *walk) menu(c *control) {
	node := c.node
	if c.role == roleMenu && c.parent != nil && !c.inDocument &&
		(c.parent.node.Role == desktop.RoleMenuBar || c.parent.role == roleMenu) {
		node.Role = desktop.RoleMenuItem
	}
	if node.Role == desktop.RoleMenu || c.inDocument {
		w.adoptChildren(c)
		return
	}
	if c.role == roleMenu || w.count(c.ref) > 0 {
		node.State |= desktop.HasPopup
	}
	if w.popups && node.State.Has(desktop.HasPopup) {
		for _, child := range w.children(c.ref) {
			c.adoptPopup(child)
		}
	}
}

// menuTree returns a menu's items, from the tree of its own frame if that has them. Other pop-ups keep that tree.
func menuTree(ctx context.Context, own desktop.Tree, frames []frame, menu desktop.Window, maxNodes int) desktop.Tree {
	if root := menuUnder(own.Root, menu.Client); root != nil {
		return desktop.Tree{Root: root, Partial: own.Partial}
	}
	if len(frames) == 0 || own.Root != nil && hasNames(own.Root.Children) {
		return own
	}
	if tree := findMenu(ctx, frames, menu, maxNodes); tree.Root != nil {
		return tree
	}
	return findQtMenu(ctx, frames[0], menu, maxNodes)
}

func hasNames(nodes []*desktop.Node) bool {
	return slices.ContainsFunc(nodes, func(n *desktop.Node) bool { return n.Name != "" || hasNames(n.Children) })
}

// findMenu reads a menu that its program does not list as a window, but hangs under the control that opened it.
func findMenu(ctx context.Context, frames []frame, menu desktop.Window, maxNodes int) desktop.Tree {
	for _, f := range frames {
		w := &walk{ctx: ctx, link: f.link, top: f.ref, mapping: physical, budget: maxNodes, popups: true}
		if root := menuUnder(w.run(everywhere).Root, menu.Client); root != nil {
			return desktop.Tree{Root: root, Partial: ctx.Err() != nil}
		}
	}
	return desktop.Tree{}
}

// Qt 5 numbers its accessible objects upwards from firstQtObject.
const (
	qtObjects     = "/org/a11y/atspi/accessible/"
	firstQtObject = 1 << 31
	qtGap         = 256 // so many unused numbers in a row mark the end
	qtReach       = 16 * qtGap
)

// findQtMenu reads a context menu of Qt 5, which is the child of nothing and can be found only by its number.
func findQtMenu(ctx context.Context, f frame, menu desktop.Window, maxNodes int) desktop.Tree {
	first, err := strconv.ParseInt(strings.TrimPrefix(f.ref.path, qtObjects), 10, 64)
	if err != nil || first < firstQtObject {
		return desktop.Tree{}
	}
	for start, used := first, true; used && start < first+qtReach; start += qtGap {
		objects, roles := make([]ref, qtGap), make([]answer[role], qtGap)
		for i := range objects {
			objects[i] = ref{f.ref.bus, qtObjects + strconv.FormatInt(start+int64(i), 10)}
			roles[i] = ask[role](ctx, f.link, objects[i], accessible+".GetRole")
		}
		used = false
		for i, object := range objects {
			kind, err := roles[i].get()
			used = used || err == nil
			if kind.translate() != desktop.RoleMenu {
				continue
			}
			w := &walk{ctx: ctx, link: f.link, top: object, mapping: physical, budget: maxNodes}
			if w.statesOf(object).has(stateShowing) {
				if root := menuUnder(w.run(everywhere).Root, menu.Client); root != nil {
					return desktop.Tree{Root: root, Partial: ctx.Err() != nil}
				}
			}
		}
	}
	return desktop.Tree{}
}

// menuUnder makes a menu of the items under node that fill an area, at whichever scale they do; or returns nil.
func menuUnder(node *desktop.Node, area image.Rectangle) *desktop.Node {
	items, best, _ := itemsIn(node, area)
	if items == nil {
		return nil
	}
	for _, item := range items {
		item.Bounds = best.apply(item.Bounds)
		item.Children, item.Row = nil, 0 // a submenu is a window of its own
		for _, shortcut := range []string{" Ctrl+", " Alt+", " Shift+"} {
			item.Name, _, _ = strings.Cut(item.Name, shortcut) // Chromium adds it to the name
		}
		if !item.Bounds.Overlaps(area) {
			item.State |= desktop.Offscreen
		}
	}
	return &desktop.Node{Role: desktop.RoleMenu, Bounds: area, Children: items}
}

// itemsIn returns the sibling items under node that best fill an area, under which mapping, and how well they do.
func itemsIn(node *desktop.Node, area image.Rectangle) (items []*desktop.Node, best mapping, score float64) {
	if node == nil {
		return nil, best, 0
	}
	var own []*desktop.Node
	for _, child := range node.Children {
		if child.Role == desktop.RoleMenuItem && node.Role != desktop.RoleMenuBar || child.Role == desktop.RoleOption {
			own = append(own, child)
		}
	}
	for _, m := range menuMappings(node.Bounds, area) {
		if s := filling(own, m, area); s >= 0.4 && s > score {
			items, best, score = own, m, s
		}
	}
	for _, child := range node.Children {
		if inner, m, s := itemsIn(child, area); s > score {
			items, best, score = inner, m, s
		}
	}
	return items, best, score
}

// menuMappings lists the mappings that a menu's items may have. Qt and Chromium give the menu's own box, which tells
// the scale. GTK does not, but has only whole scales; and the options of a web page are in physical pixels.
func menuMappings(reported, area image.Rectangle) []mapping {
	if m, ok := scaled(reported, area, padding); ok {
		return []mapping{m}
	}
	return []mapping{physical, {scale: 2}, {scale: 3}}
}

// filling tells how well items fill an area: not at all if they jut out sideways, as they do at a wrong scale.
func filling(items []*desktop.Node, m mapping, area image.Rectangle) float64 {
	var span image.Rectangle
	for _, item := range items {
		if box := m.apply(item.Bounds); box.Overlaps(area) {
			span = span.Union(box)
		}
	}
	if max(area.Min.X-span.Min.X, span.Max.X-area.Max.X) > m.length(padding) {
		return 0
	}
	return likeness(span, area)
}
