package scene

import (
	"cmp"
	"image"
	"slices"

	"deskbot/internal/desktop"
)

// Cover is a part of a window that lies over one of the window's own controls, or keeps input from it.
type Cover struct {
	Node *desktop.Node // the whole of it: a dialog, a child form, a list, a toast
	// Behind is the child form that holds the covered control, if raising that would uncover it.
	Behind *desktop.Node
}

// String names the cover in a message.
func (c *Cover) String() string {
	role, name := c.Node.Role, c.Node.Name
	if !c.Node.State.Has(desktop.Floating) && name == "" {
		if part := firstNode(c.Node, hasContent); part != nil {
			role, name = part.Role, cmp.Or(part.Name, part.Value)
		}
	}
	if role == desktop.RoleGeneric {
		role = desktop.RoleGroup
	}
	return (&Element{Role: role, Name: Shorten(name, maxLabel)}).String()
}

// nodePath is a node of a pane's tree with its ancestors, the root first.
type nodePath []*desktop.Node

func (p nodePath) last() *desktop.Node { return p[len(p)-1] }

// pathTo returns the path from n to the node with an id, or nil.
func pathTo(n *desktop.Node, id desktop.NodeID) nodePath {
	if n == nil || id == "" {
		return nil
	}
	if n.ID == id {
		return nodePath{n}
	}
	for _, child := range n.Children {
		if path := pathTo(child, id); path != nil {
			return append(nodePath{n}, path...)
		}
	}
	return nil
}

// firstNode returns the first node in view, from n down, that passes the test.
func firstNode(n *desktop.Node, test func(*desktop.Node) bool) *desktop.Node {
	if n.State.Has(desktop.Offscreen) {
		return nil
	}
	if test(n) {
		return n
	}
	for _, child := range n.Children {
		if found := firstNode(child, test); found != nil {
			return found
		}
	}
	return nil
}

func isControl(n *desktop.Node) bool {
	return slices.Contains([]desktop.Role{
		desktop.RoleButton, desktop.RoleCheckBox, desktop.RoleRadio, desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleOption,
		desktop.RoleMenuItem, desktop.RoleTab, desktop.RoleLink, desktop.RoleCell, desktop.RoleTreeItem, desktop.RoleSlider,
	}, n.Role)
}

func hasContent(n *desktop.Node) bool {
	return !n.Bounds.Empty() && (isControl(n) || n.Role == desktop.RoleText && n.Name != "")
}

// overlapping is a branch of the tree, beside a control's own, that has something at the control's point.
type overlapping struct {
	parent, own, other *desktop.Node
}

// path is nil for a drawn element, which is on top or it would not have been seen.
func (e *Element) path() nodePath {
	if e.Node == "" && !e.Drawn && len(e.Children) > 0 { // a row that was made of loose cells
		return e.Children[0].path()
	}
	return pathTo(e.Pane.tree, e.Node)
}

func (p nodePath) overlaps(point image.Point) (all []overlapping) {
	for i := 1; i < len(p); i++ {
		for _, other := range p[i-1].Children {
			if other != p[i] && firstNode(other, func(n *desktop.Node) bool { return point.In(n.Bounds) }) != nil {
				all = append(all, overlapping{p[i-1], p[i], other})
			}
		}
	}
	return all
}

// Overlapped reports whether anything else in the window's tree lies at this point of e, over it or under it.
func (e *Element) Overlapped(point image.Point) bool { return len(e.path().overlaps(point)) > 0 }

// CoverAt returns what would get a press at a point of e, or nil if e would. Hit is the program's own answer, from
// desktop.Controls.ControlAt. Without one, the order in which the tree's nodes are stacked decides.
func (e *Element) CoverAt(point image.Point, hit []desktop.NodeID) *Cover {
	path := e.path()
	overlaps := path.overlaps(point)
	if cover := formOver(overlaps); cover != nil || len(overlaps) == 0 {
		return cover
	}
	var reached nodePath
	for _, id := range hit {
		reached = pathTo(e.Pane.tree, id)
		if reached != nil {
			break
		}
	}
	for _, o := range overlaps {
		onTop := slices.Contains(reached, o.other) || reached == nil && o.paintsOver(point)
		if o.own.State.Has(desktop.Floating) && o.other.State.Has(desktop.Floating) || e.inMenu && e.Paged && clips(o.own, point) {
			continue // a page's menu that has dropped out of its bar is on top, whatever Chromium says
		}
		if list := e.suggestionsOver(o.other, point); list != nil {
			return &Cover{Node: list}
		}
		if onTop && !e.isDecoratedBy(o.other, point) {
			return &Cover{Node: outermostAt(o.other, point)}
		}
	}
	return nil
}

// FormOver is CoverAt for a point that is only placed by e: it looks for nothing but another child form.
func (e *Element) FormOver(point image.Point) *Cover { return formOver(e.path().overlaps(point)) }

// formOver finds a child form in front. One whose place in the stack is not known may be.
func formOver(overlaps []overlapping) *Cover {
	for _, o := range overlaps {
		if o.own.State.Has(desktop.Floating) && o.other.State.Has(desktop.Floating) && o.other.Z >= o.own.Z {
			return &Cover{Node: o.other, Behind: o.own}
		}
	}
	return nil
}

// FreeEdge returns a point on the frame of a child form that no other lies over. A press there only raises the form.
func (p *Pane) FreeEdge(form *desktop.Node) (point image.Point, found bool) {
	path, edge := pathTo(p.tree, form.ID), form.Bounds.Inset(p.px(2))
	middle := Centre(edge)
	for _, point := range []image.Point{{middle.X, edge.Min.Y}, {edge.Min.X, middle.Y}, {edge.Max.X, middle.Y}, {middle.X, edge.Max.Y}} {
		clipped := slices.ContainsFunc(path, func(n *desktop.Node) bool { return clips(n, point) })
		onControl := firstNode(form, func(n *desktop.Node) bool { return isControl(n) && point.In(n.Bounds) }) != nil
		if path != nil && !clipped && !onControl && path.isClear(point) {
			return point, true
		}
	}
	return point, false
}

// isClear reports that all else at a point is a child form further back.
func (p nodePath) isClear(point image.Point) bool {
	return !slices.ContainsFunc(p.overlaps(point), func(o overlapping) bool { return !o.other.State.Has(desktop.Floating) || o.other.Z >= o.own.Z })
}

// paintsOver judges by the stacking order, or else by the control being scrolled out of its own branch.
func (o overlapping) paintsOver(point image.Point) bool {
	return o.own.Z > 0 && (o.other.Z > o.own.Z || clips(o.own, point)) && o.paints(o.other, point)
}

// paints reports whether n shows something at a point. Toolkits also stack empty frames and whole layers of layout,
// which let a press through.
func (o overlapping) paints(n *desktop.Node, point image.Point) bool {
	if n.State.Has(desktop.Offscreen) || clips(n, point) {
		return false
	}
	isPanel := 10*area(n.Bounds) < 9*area(o.parent.Bounds) || n.Role == desktop.RoleDialog
	if point.In(n.Bounds) && (hasContent(n) || isPanel && firstNode(n, hasContent) != nil) {
		return true
	}
	return slices.ContainsFunc(n.Children, func(child *desktop.Node) bool { return o.paints(child, point) })
}

// clips reports a point at which n's children cannot show. GTK hangs a page under its tab.
func clips(n *desktop.Node, point image.Point) bool {
	return !n.Bounds.Empty() && !point.In(n.Bounds) && n.Role != desktop.RoleTab
}

// outermostAt passes over the wrappers of a cover, which may lie elsewhere or have no size.
func outermostAt(n *desktop.Node, point image.Point) *desktop.Node {
	dialog := firstNode(n, func(n *desktop.Node) bool { return n.Role == desktop.RoleDialog })
	return cmp.Or(dialog, firstNode(n, func(n *desktop.Node) bool { return point.In(n.Bounds) }))
}

// isDecoratedBy reports whether what lies over e is really a part of it: a floating label, a styled check box's mark,
// a cell's editor, or the invisible input under a caption.
func (e *Element) isDecoratedBy(over *desktop.Node, point image.Point) bool {
	over = outermostAt(over, point)
	control, content := firstNode(over, isControl), firstNode(over, hasContent)
	within := over.Bounds.In(e.Box.Inset(-e.Pane.px(8)))
	switch {
	case over.Role == desktop.RoleDialog:
		return false
	case control != nil && e.Is(desktop.RoleText, desktop.RoleImage):
		return control == over && (SameName(control.Name, e.Name) || within && control.Role != desktop.RoleButton)
	case control != nil:
		return within && (e.field() || e.Is(desktop.RoleCell)) && (control.Role == desktop.RoleTextBox || control.Role == desktop.RoleComboBox)
	case content != nil && SameName(content.Name, e.Name):
		return true
	case e.Is(desktop.RoleCheckBox, desktop.RoleRadio):
		return content == nil && over.Bounds.Dy() <= e.Pane.px(48)
	}
	return within && (content == nil || e.field())
}

// SuggestsFor returns the field on which a list of options hangs, or nil if n is no such list.
func (p *Pane) SuggestsFor(n *desktop.Node) *Element {
	if n.Role != desktop.RoleList || firstNode(n, func(n *desktop.Node) bool { return n.Role == desktop.RoleOption }) == nil {
		return nil
	}
	fields := p.where(func(e *Element) bool {
		outside := e.Box.Max.Y <= n.Bounds.Min.Y+p.px(4) || e.Box.Min.Y >= n.Bounds.Max.Y-p.px(4)
		return e.field() && outside && gap(n.Bounds, e.Box) <= float64(p.px(12))
	})
	fields = narrow(fields, func(e *Element) bool { return e.State.Has(desktop.Focused) })
	if len(fields) == 0 {
		return nil
	}
	return fields[0]
}

// suggestionsOver finds a field's suggestions at a point of a page's element, since Chromium's hit test misses lists of
// options. What is itself part of a pop-up may well lie over such a list.
func (e *Element) suggestionsOver(branch *desktop.Node, point image.Point) *desktop.Node {
	if !e.Paged || e.Is(desktop.RoleOption, desktop.RoleMenuItem) {
		return nil
	}
	return firstNode(branch, func(n *desktop.Node) bool {
		if !point.In(n.Bounds) {
			return false
		}
		field := e.Pane.SuggestsFor(n)
		return field != nil && field.layer == e.layer
	})
}

// Modal returns the dialog within e's window that keeps input from e, or nil. What comes after a dialog in a page may
// be the dialog's own pop-up list or calendar, so there only CoverAt decides.
func (e *Element) Modal() *Element {
	for _, dialog := range slices.Backward(e.Pane.modals) {
		path, own := dialog.path(), e.path()
		fork := 0
		for fork < min(len(path), len(own)) && path[fork] == own[fork] {
			fork++
		}
		switch {
		case fork == 0 || fork == len(path) || fork == len(own) || e.Paged != dialog.Paged:
		case !e.Paged || slices.Index(path[fork-1].Children, own[fork]) < slices.Index(path[fork-1].Children, path[fork]):
			return dialog
		}
		if fork == len(path) { // it is in the topmost dialog
			break
		}
	}
	return nil
}

// behindModal reports an element outside all the modal dialogs of a window that has one.
func (e *Element) behindModal() bool {
	return len(e.Pane.modals) > 0 && (!e.InDialog() || e.Modal() != nil)
}

// AsCover returns a dialog as the cover of what it blocks.
func (e *Element) AsCover() *Cover { return &Cover{Node: e.path().last()} }

// noteLayers finds the pane's modal dialogs, and gives each element the child form or dialog that it is in.
func (p *Pane) noteLayers() {
	var layers []*Element
	for _, e := range p.Elements {
		if e.Parent != nil {
			e.layer = e.Parent.layer
		}
		if e.State.Has(desktop.Floating) || e.Role == desktop.RoleDialog {
			e.layer, layers = e, append(layers, e)
		}
		if e.State.Has(desktop.Modal) && !e.State.Has(desktop.Offscreen) {
			p.modals = append(p.modals, e)
		}
	}
	for _, e := range p.where(func(e *Element) bool { return e.Drawn }) {
		for _, layer := range layers {
			if Centre(e.Box).In(layer.Box) && layer.CoverAt(Centre(e.Box), nil) == nil {
				e.layer = layer
			}
		}
	}
}
