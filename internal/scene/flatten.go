package scene

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
)

// captionHeight is the strip at the top of a group box that holds the middle of its caption, at any usual scale.
const captionHeight = 16

// flatten turns nodes into the elements that a person would see, without the layout between them. Only what lies in
// view can be on screen.
func flatten(nodes []*desktop.Node, view image.Rectangle) []*Element {
	var elements []*Element
	for _, n := range nodes {
		elements = append(elements, flattenNode(n, view)...)
	}
	return elements
}

func flattenNode(n *desktop.Node, view image.Rectangle) []*Element {
	e := newElement(n, view)
	switch n.Role {
	case desktop.RoleScrollBar:
		return nil
	case desktop.RoleGeneric, desktop.RoleToolbar, desktop.RoleMenuBar:
		return flatten(n.Children, view)
	case desktop.RoleMenu:
		items := flatten(n.Children, view)
		walk(items, func(item *Element) { item.inMenu = true })
		return items
	case desktop.RoleDocument, desktop.RoleStatusBar, desktop.RoleGroup, desktop.RoleDialog:
		return flattenRegion(n, e, view)
	case desktop.RoleTable, desktop.RoleList, desktop.RoleTree, desktop.RoleRow, desktop.RoleCanvas:
		if n.Role != desktop.RoleRow && n.Role != desktop.RoleList && !e.State.Has(desktop.Offscreen) {
			view = e.Box
		}
		e.Children = gatherRows(n, view)
	case desktop.RoleTabList:
		return flattenTabs(n, e, view)
	default:
		return flattenControl(n, e, view)
	}
	return unlessUnseen(n, e)
}

func newElement(n *desktop.Node, view image.Rectangle) *Element {
	e := &Element{
		Role: n.Role, Name: strings.TrimSpace(WithoutDirection(n.Name)), Value: n.Value, Box: n.Bounds.Intersect(view), State: n.State,
		Node: n.ID, Count: n.Count, Address: n.Address,
	}
	if e.Role != desktop.RoleTextBox {
		e.Value = WithoutDirection(e.Value)
	}
	if e.State.Has(desktop.Secret) {
		e.Value = ""
	}
	if e.Box.Dx() < min(n.Bounds.Dx(), 4) || e.Box.Dy() < min(n.Bounds.Dy(), 6) {
		e.Box, e.State = n.Bounds, e.State|desktop.Offscreen
	}
	return e
}

// unlessUnseen leaves out an element that has no size, though not what is in it.
func unlessUnseen(n *desktop.Node, e *Element) []*Element {
	if n.Bounds.Empty() {
		return e.Children
	}
	return []*Element{e}
}

// flattenRegion keeps a region only for what it adds: a group's name, a status bar's own text, an editable document.
func flattenRegion(n *desktop.Node, e *Element, view image.Rectangle) []*Element {
	if n.Role == desktop.RoleDocument && n.State.Has(desktop.Editable) {
		e.Role, e.State = desktop.RoleTextBox, e.State|desktop.Multiline
		return unlessUnseen(n, e)
	}
	if n.Role == desktop.RoleDocument && !e.Box.Empty() {
		view = e.Box
	}
	e.Children = flatten(n.Children, view)
	switch {
	case n.Role == desktop.RoleDocument:
		walk(e.Children, func(part *Element) { part.Paged = true })
	case n.Role == desktop.RoleDialog && len(e.Children) > 0, n.State.Has(desktop.Floating):
		return unlessUnseen(n, e)
	case n.Role == desktop.RoleStatusBar && len(e.Children) == 0:
		e.Role = desktop.RoleText
		return flattenControl(n, e, view)
	case n.Role == desktop.RoleGroup && e.Name != "" && len(e.Children) > 1:
		return unlessUnseen(n, e)
	case n.Role == desktop.RoleGroup && e.Name != "" && len(n.Children) == 0 && e.Box.Dy() > 2*captionHeight:
		// A group box of Windows lies beside its controls, and all that it adds is its caption.
		e.Role, e.Box.Max.Y = desktop.RoleText, e.Box.Min.Y+captionHeight
		return unlessUnseen(n, e)
	}
	return e.Children
}

// flattenTabs puts each page's content after the tabs, wherever the toolkit hangs it.
func flattenTabs(n *desktop.Node, list *Element, view image.Rectangle) []*Element {
	var pages []*Element
	for _, e := range flatten(n.Children, view) {
		if e.Role != desktop.RoleTab {
			pages = append(pages, e)
			continue
		}
		if len(list.Children) == 0 {
			list.Box = e.Box
		}
		list.Box, list.Children = list.Box.Union(e.Box), append(list.Children, e)
	}
	if len(list.Children) == 0 {
		return pages
	}
	return append([]*Element{list}, pages...)
}

// flattenControl folds a control's own parts into it. Other controls inside it stay.
func flattenControl(n *desktop.Node, e *Element, view image.Rectangle) []*Element {
	inside := flatten(n.Children, view)
	switch {
	case e.Role == desktop.RoleComboBox:
		foldComboBox(e, inside)
		inside = nil
	case e.field() && n.ID == "" && e.State.Has(desktop.Multiline): // drawn, so it may be a list, whose lines are clicked
		e.Children = inside
		return []*Element{e}
	case e.Role == desktop.RoleTextBox:
		foldSegments(e, inside)
		inside = nil
	case e.field() || e.Role == desktop.RoleTerminal:
		inside = nil
	case e.Is(desktop.RoleText, desktop.RoleCell) && e.Name == "":
		e.Name = strings.TrimSpace(e.Value)
	}
	if e.Role == desktop.RoleTreeItem {
		keepToCaption(e, inside)
	}
	inside = foldCaption(e, inside)
	if e.Value == e.Name && !e.field() {
		e.Value = ""
	}
	switch {
	case n.Bounds.Empty(), e.Is(desktop.RoleText, desktop.RoleImage) && strings.Trim(e.Name, "•◦▪") == "":
		return inside
	case e.Role == desktop.RoleCell && len(inside) > 0 && (e.Name == "" || e.Name == inside[0].Name):
		return inside
	case e.Is(desktop.RoleOption, desktop.RoleTreeItem):
		e.Children, inside = inside, nil
	}
	return append([]*Element{e}, inside...)
}

// keepToCaption cuts a web page's tree item, whose box holds the items below it, down to its own line and indent.
func keepToCaption(e *Element, inside []*Element) {
	for _, part := range slices.Backward(inside) {
		switch {
		case part.Role == desktop.RoleTreeItem && part.Box.Min.Y > e.Box.Min.Y:
			e.Box.Max.Y = min(e.Box.Max.Y, part.Box.Min.Y)
		case part.Role == desktop.RoleText && part.Name == e.Name && part.Box.In(e.Box):
			e.Box.Min.X = part.Box.Min.X
		}
	}
}

// foldCaption names a nameless control by the texts inside it, and returns its other parts.
func foldCaption(e *Element, inside []*Element) []*Element {
	var words []string
	inside = slices.DeleteFunc(inside, func(part *Element) bool {
		own := part.Is(desktop.RoleText, desktop.RoleImage, desktop.RoleCell) && Centre(part.Box).In(e.Box)
		if own && part.Name != "" && part.Role != desktop.RoleImage {
			words = append(words, part.Name)
		}
		return own
	})
	e.Name = cmp.Or(e.Name, strings.Join(words, " "))
	return inside
}

// foldComboBox takes the text and the focus from a combo box's parts. Some toolkits give the choice as the name.
func foldComboBox(e *Element, parts []*Element) {
	for _, part := range parts {
		e.State |= part.State & desktop.Focused
		if part.Role == desktop.RoleTextBox && !part.State.Has(desktop.ReadOnly) {
			e.Value, e.State = cmp.Or(part.Value, e.Value), e.State|desktop.Editable
		}
	}
	if e.Name == e.Value {
		e.Name = ""
	}
}

// gatherRows flattens a container's children, and puts loose cells into rows.
func gatherRows(n *desktop.Node, view image.Rectangle) []*Element {
	children := flatten(n.Children, view)
	if n.Role == desktop.RoleRow {
		return children
	}
	var gathered, rows []*Element
	for _, e := range children {
		if !e.Is(desktop.RoleCell, desktop.RoleHeader) {
			gathered = append(gathered, e)
			continue
		}
		at := slices.IndexFunc(rows, func(row *Element) bool { return level(row.Children[0].Box, e.Box) })
		if at < 0 {
			at, rows = len(rows), append(rows, &Element{Role: desktop.RoleRow, State: desktop.Offscreen})
		}
		row := rows[at]
		row.Children = append(row.Children, e)
		if !e.State.Has(desktop.Offscreen) {
			row.State = 0
		}
		row.Box = row.Box.Union(e.Box)
	}
	return append(gathered, rows...)
}
