// Package swing brings the control tree of a Swing program into the vocabulary that all systems share. Java describes the
// items of a list, tree or table as the labels that paint them, whichever bridge carries the description.
package swing

import (
	"html"
	"image"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/desktop"
)

// Normalize changes a node whose children have been normalized.
func Normalize(node *desktop.Node) {
	node.Name = PlainText(node.Name)
	switch node.Role {
	case desktop.RoleList:
		for _, item := range node.Children {
			item.Role = desktop.RoleOption
		}
	case desktop.RoleTree:
		node.Children = treeItems(node.Children)
	case desktop.RoleTable:
		for _, cell := range node.Children {
			cell.Role = desktop.RoleCell
		}
	}
	adoptHeader(node)
}

var htmlTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^>]*>`) })

// PlainText returns a caption as it shows. Swing takes one that begins with <html> for a page.
func PlainText(caption string) string {
	if !strings.HasPrefix(caption, "<html>") {
		return caption
	}
	return strings.Join(strings.Fields(html.UnescapeString(htmlTag().ReplaceAllString(strings.ReplaceAll(caption, "<br>", " "), ""))), " ")
}

// WithOptions returns an environment in which every Java starts with these options too. A nil one is this process's.
func WithOptions(env []string, options string) []string {
	const variable = "JAVA_TOOL_OPTIONS="
	if env == nil {
		env = os.Environ()
	}
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		own, found := strings.CutPrefix(entry, variable)
		if found {
			options += " " + own
		}
		return found
	})
	return append(env, variable+options)
}

// treeItems lists the nodes that have a row, each before those below it.
func treeItems(nodes []*desktop.Node) (items []*desktop.Node) {
	for _, n := range nodes {
		below := n.Children
		n.Role, n.Children = desktop.RoleTreeItem, nil
		items = append(append(items, n), treeItems(below)...)
	}
	return items
}

// adoptHeader moves the headings that a scroll pane holds above its table into that table.
func adoptHeader(pane *desktop.Node) {
	table := TableIn(pane)
	if table == nil || slices.ContainsFunc(table.Children, func(n *desktop.Node) bool { return n.Role == desktop.RoleHeader }) {
		return
	}
	pane.Children = slices.DeleteFunc(pane.Children, func(view *desktop.Node) bool {
		headings := onlyChild(view).Children
		if view.Bounds.Max.Y != table.Bounds.Min.Y || view.Bounds.Min.X != table.Bounds.Min.X || len(headings) == 0 {
			return false
		}
		for _, heading := range headings {
			heading.Role = desktop.RoleHeader
			heading.Bounds.Min.Y, heading.Bounds.Max.Y = view.Bounds.Min.Y, view.Bounds.Max.Y
		}
		table.Children = slices.Concat(headings, table.Children)
		table.Bounds = table.Bounds.Union(view.Bounds)
		return true
	})
}

// TableIn returns the table that a scroll pane shows, or nil.
func TableIn(pane *desktop.Node) *desktop.Node {
	for _, view := range pane.Children {
		if table := onlyChild(view); table.Role == desktop.RoleTable {
			return table
		}
	}
	return nil
}

func onlyChild(n *desktop.Node) *desktop.Node {
	if len(n.Children) != 1 || n.Role != desktop.RoleGeneric {
		return &desktop.Node{}
	}
	return n.Children[0]
}

// PlaceMenu puts a menu and its items where the panel that shows it is. Java's bridge to AT-SPI gives their places as if
// they were inside the entry that opened the menu.
func PlaceMenu(menu *desktop.Node, panel image.Rectangle) {
	var span image.Rectangle
	items := slices.DeleteFunc(slices.Clone(menu.Children), func(n *desktop.Node) bool { return n.Role != desktop.RoleMenuItem })
	for _, item := range items {
		span = span.Union(item.Bounds)
	}
	shift := panel.Min.Add(panel.Max).Sub(span.Min).Sub(span.Max).Div(2)
	for _, item := range items {
		item.Bounds = item.Bounds.Add(shift)
	}
	menu.Bounds = panel
}
