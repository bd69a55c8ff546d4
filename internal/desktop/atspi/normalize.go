package atspi

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// normalize brings a node whose children are known into the vocabulary that all systems share.
func normalize(c *control, kit toolkit) {
	node := c.node
	switch node.Role {
	case desktop.RoleCell:
		if node.Name == "" && allAre(desktop.RoleCell, node.Children) {
			mergeParts(node)
		}
		dropRepeatedName(node)
	case desktop.RoleHeader:
		dropRepeatedName(node)
	case desktop.RoleText:
		if len(node.Children) > 0 {
			node.Role = desktop.RoleGeneric
		}
	case desktop.RoleOption, desktop.RoleButton, desktop.RoleLink, desktop.RoleMenuItem:
		node.Name = cmp.Or(node.Name, firstText(node))
		dropRepeatedName(node)
	case desktop.RoleGeneric:
		joinOfficeComboBox(c)
		if node.Name == firstText(node) { // a heading
			node.Name = ""
		}
		if c.parent != nil && node.Name != "" && len(node.Children) > 0 && c.role != roleFiller {
			node.Role = desktop.RoleGroup
		}
	case desktop.RoleTabList:
		normalizeTabs(node)
	case desktop.RoleTable, desktop.RoleTree:
		keepBelowHeaders(node)
		if c.columns == 1 && kit != javaToolkit && allAre(desktop.RoleCell, node.Children) {
			node.Role = desktop.RoleList // GTK's list is a table of one column without a header
			for _, cell := range node.Children {
				cell.Role = desktop.RoleOption
			}
		}
	}
	if node.Role == desktop.RoleList {
		for _, child := range node.Children {
			child.Row = 0
		}
	}
}

// dropRepeatedName removes the text that only repeats a control's name.
func dropRepeatedName(node *desktop.Node) {
	node.Children = slices.DeleteFunc(node.Children, func(n *desktop.Node) bool {
		return n.Role == desktop.RoleText && n.Name == node.Name
	})
}

func allAre(role desktop.Role, nodes []*desktop.Node) bool {
	return !slices.ContainsFunc(nodes, func(n *desktop.Node) bool { return n.Role != role })
}

// mergeParts makes one cell of the icon, check box and text that GTK draws as cells within it.
func mergeParts(cell *desktop.Node) {
	var texts []string
	for _, part := range cell.Children {
		texts = append(texts, part.Name)
		cell.State |= part.State & (desktop.Checked | desktop.Expandable | desktop.Expanded)
	}
	cell.Name, cell.Children = strings.TrimSpace(strings.Join(texts, " ")), nil
}

// normalizeTabs marks Qt's current tab, which it names only as the name of the tab bar and always calls focused.
func normalizeTabs(bar *desktop.Node) {
	for _, tab := range bar.Children {
		if tab.Role == desktop.RoleTab && tab.Name == bar.Name && tab.State.Has(desktop.Focused) {
			tab.State = tab.State&^desktop.Focused | bar.State&desktop.Focused | desktop.Selected
			bar.Name = ""
		}
	}
}

// keepBelowHeaders cuts off the part of a cell that has scrolled under the headers, where a click would sort the table.
func keepBelowHeaders(grid *desktop.Node) {
	top := grid.Bounds.Min.Y
	for _, n := range grid.Children { // the headers come first
		switch {
		case n.Role == desktop.RoleHeader:
			top = max(top, n.Bounds.Max.Y)
		case n.Row == 0:
		case n.Bounds.Max.Y <= top:
			n.State |= desktop.Offscreen
		default:
			n.Bounds.Min.Y = max(n.Bounds.Min.Y, top)
		}
	}
}

func firstText(node *desktop.Node) string {
	for _, child := range node.Children {
		if child.Role == desktop.RoleText && child.Name != "" {
			return child.Name
		}
		if text := firstText(child); text != "" {
			return text
		}
	}
	return ""
}
