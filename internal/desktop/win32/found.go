package win32

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// found is an element of either accessibility interface, with what has been read of its contents.
type found struct {
	properties
	element  element        // in UI Automation
	path     desktop.NodeID // in MSAA
	children []*found
	document *document
	choice   string // of a drop-down that has no value
	rows     int    // of a grid, if that is known
	opaque   bool   // a grid that gave no cells
}

// document is what the Text pattern gives.
type document struct {
	text          string
	editable, cut bool
}

// first returns the first element that passes a test, outside those that are avoided; or nil.
func (f *found) first(is, avoid func(*found) bool) *found {
	switch {
	case is(f):
		return f
	case avoid != nil && avoid(f):
		return nil
	}
	for _, child := range f.children {
		if match := child.first(is, avoid); match != nil {
			return match
		}
	}
	return nil
}

// describe turns the element and its contents into nodes, on a monitor of this scale.
func (f *found) describe(scale float64) *desktop.Node {
	n := f.node(scale)
	n.ID, n.Count, n.Value = cmp.Or(f.path, n.ID), f.rows, cmp.Or(n.Value, f.choice)
	for _, child := range f.contents() {
		n.Children = append(n.Children, child.describe(scale))
	}
	switch {
	case f.opaque:
		n.Role, n.Count, n.Children = desktop.RoleCanvas, 0, nil
	case n.Role == desktop.RoleScrollBar:
		n.Children = nil
	case f.class() == sheetClass:
		settleSheet(n)
	case f.class() == sheetCellClass:
		n.Address = f.address()
		n.State &^= desktop.Editable
	case f.isSpinner():
		settleSpinner(n, f.handle() != 0)
	case f.document != nil:
		f.document.fill(n, scale)
	case f.isRow():
		settleRow(n)
	}
	return n
}

// settleSpinner leaves one field of a number with arrows. The arrows may also be a control of their own, beside the field.
func settleSpinner(n *desktop.Node, hasWindow bool) {
	at := slices.IndexFunc(n.Children, func(part *desktop.Node) bool { return part.Role == desktop.RoleTextBox })
	switch {
	case at >= 0:
		n.Children[at].Name = cmp.Or(n.Name, n.Children[at].Name)
	case !hasWindow:
		n.Children = nil
		return
	}
	n.Role, n.Name, n.Value = desktop.RoleGeneric, "", ""
}

// fill gives a node its text. A document that takes none keeps its links and tables too.
func (d document) fill(n *desktop.Node, scale float64) {
	// The mark that ends the last paragraph is no part of the text. Word ends each cell of a table with a bell.
	text := strings.ReplaceAll(unixLines(d.text), "\a", "\t")
	if n.Role == desktop.RoleDocument {
		text = strings.TrimSuffix(text, "\n")
	}
	n.State |= flagIf(d.cut, desktop.Excerpt)
	if n.Role == desktop.RoleDocument && !d.editable {
		n.Children = slices.Insert(n.Children, 0, &desktop.Node{Role: desktop.RoleText, Name: text, Bounds: n.Bounds, State: n.State & desktop.Excerpt})
		return
	}
	n.Value, n.State = text, n.State|flagIf(n.Role == desktop.RoleDocument, desktop.Editable)
	finish(n, scale)
}

// isOutOfView reports an element that is scrolled or folded away.
func (p properties) isOutOfView(view image.Rectangle) bool {
	return p.is(sdk.UIA_IsOffscreenPropertyId) || !p.bounds().Empty() && !p.bounds().Overlaps(view)
}

// takesValueOnLeaving reports the toolkits whose bound fields pass a value on only when they lose the focus.
func (p properties) takesValueOnLeaving() bool {
	return slices.Contains([]string{wpf, "XAML", "WinUI"}, p.toolkit())
}

// neighbour returns a control that can have the focus in place of a field, or nil. Toolbars and menus only borrow it.
func (f *found) neighbour(field desktop.NodeID) *found {
	borrows := func(f *found) bool {
		return slices.Contains([]desktop.Role{desktop.RoleToolbar, desktop.RoleMenuBar, desktop.RoleMenu, desktop.RoleTable}, f.role())
	}
	of := func(kind int) *found {
		return f.first(func(f *found) bool {
			return f.kind() == kind && f.id() != field && !f.state().Has(desktop.Disabled|desktop.Offscreen)
		}, borrows)
	}
	return cmp.Or(of(sdk.UIA_ButtonControlTypeId), of(sdk.UIA_EditControlTypeId))
}
