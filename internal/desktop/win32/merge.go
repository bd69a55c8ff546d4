package win32

import (
	"cmp"
	"image"
	"iter"
	"slices"

	"deskbot/internal/desktop"
)

// nodes yields a tree's nodes, each before its children, which the loop may replace.
func nodes(root *desktop.Node) iter.Seq[*desktop.Node] {
	return func(yield func(*desktop.Node) bool) { visit(root, yield) }
}

func visit(n *desktop.Node, yield func(*desktop.Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !visit(child, yield) {
			return false
		}
	}
	return true
}

// merge joins what UI Automation described, if anything, with the tree of child windows. The first knows the controls
// that have no window; the second knows the standard controls exactly, and which windows are hidden.
func merge(described, windows *desktop.Node, hidden map[desktop.NodeID]bool) *desktop.Node {
	if described == nil {
		return windows
	}
	described.ID = windows.ID
	merged := map[desktop.NodeID]*desktop.Node{}
	for n := range nodes(described) {
		n.Children = slices.DeleteFunc(n.Children, func(child *desktop.Node) bool { return hidden[child.ID] })
		merged[n.ID] = n
	}
	var lay func(window, parent *desktop.Node)
	lay = func(window, parent *desktop.Node) {
		n, children := merged[window.ID], window.Children
		if n == nil {
			n, window.Children = window, nil
			parent.Children = append(parent.Children, n)
		} else {
			correct(n, window)
		}
		for _, child := range children {
			lay(child, n)
		}
	}
	lay(windows, nil)
	for n := range nodes(described) {
		dropGuessedLabels(n)
	}
	return described
}

// correct prefers what a standard control says of itself to what UI Automation made of it.
func correct(n, window *desktop.Node) {
	switch {
	case window.Role == desktop.RoleTextBox, window.Role == desktop.RoleComboBox:
		// A field of a class that it does not know gets its contents as its name.
		if n.Role == desktop.RoleGeneric || n.Name == window.Value {
			n.Name = ""
		}
		secret := n.State & desktop.Secret
		n.Role, n.Value, n.State, n.Children = window.Role, window.Value, window.State|secret, nil
		if secret != 0 {
			n.Value = ""
		}
	case n.Role == desktop.RoleGeneric && window.Role != desktop.RoleGeneric, window.State.Has(desktop.Floating):
		n.Role, n.Name, n.Value, n.State, n.Z = window.Role, window.Name, window.Value, window.State, window.Z
	case window.Role == desktop.RoleTable:
		n.Role, n.State = window.Role, window.State
	default:
		n.State |= window.State & (desktop.Disabled | desktop.Offscreen)
	}
	n.Bounds, n.Count = cmp.Or(window.Bounds, n.Bounds), cmp.Or(window.Count, n.Count)
}

// dropGuessedLabels unnames the fields that Windows named after the label before them in the order of creation. In
// a hand-drawn form that is often another field's, and the scene does better by looking at where the labels are.
func dropGuessedLabels(parent *desktop.Node) {
	labels := map[string]bool{}
	for _, n := range parent.Children {
		labels[n.Name] = labels[n.Name] || n.Role == desktop.RoleText && hasWindow(n)
	}
	for _, n := range parent.Children {
		isField := n.Role == desktop.RoleTextBox || n.Role == desktop.RoleComboBox || n.Role == desktop.RoleList
		if isField && hasWindow(n) && labels[n.Name] {
			n.Name = ""
		}
	}
}

// lacksContents reports whether n is a window of whose own contents nothing is known yet.
func lacksContents(n *desktop.Node) bool {
	return hasWindow(n) && !slices.ContainsFunc(n.Children, func(child *desktop.Node) bool {
		return !hasWindow(child) && child.Role != desktop.RoleMenuBar && child.Role != desktop.RoleScrollBar
	})
}

// graft adds to a window that lacks contents what MSAA says of it, if anything.
func graft(window, accessible *desktop.Node) {
	switch {
	case accessible == nil && window.Role == desktop.RoleTable && window.Count == 0: // it must not pass for an empty one
		window.Role = desktop.RoleCanvas
		return
	case accessible == nil:
		return
	case window.Role == desktop.RoleButton:
		if accessible.Role == desktop.RoleCheckBox || accessible.Role == desktop.RoleRadio {
			window.Role, window.State = accessible.Role, window.State|accessible.State&desktop.Checked
		}
		return
	case window.Role == desktop.RoleGeneric && accessible.Role != desktop.RoleGeneric:
		window.Role, window.Name, window.Value = accessible.Role, accessible.Name, accessible.Value
		window.State |= accessible.State
	}
	window.Children, window.Count = append(accessible.Children, window.Children...), cmp.Or(window.Count, accessible.Count)
}

// dropOverlays removes the empty windows that only lay a picture over others, as Chromium's for the graphics card does.
func dropOverlays(root *desktop.Node, overlays map[desktop.NodeID]bool) {
	for n := range nodes(root) {
		n.Children = slices.DeleteFunc(n.Children, func(child *desktop.Node) bool { return overlays[child.ID] && len(child.Children) == 0 })
	}
}

// refit moves a tree to where its root really is. A stretched program reports places in its own pixels, and whether
// Windows converts them depends on its version.
func refit(root *desktop.Node, actual image.Rectangle, stretch float64) {
	from := root.Bounds
	off := func(factor float64) int {
		d := scaled(from.Size(), factor).Sub(actual.Size())
		return d.X*d.X + d.Y*d.Y
	}
	if off(stretch) >= off(1) {
		return
	}
	for n := range nodes(root) {
		n.Bounds = stretched(n.Bounds.Sub(from.Min), stretch).Add(actual.Min)
	}
}

// trim cuts a tree to at most limit nodes: first what is out of view, then the deepest. It reports whether it cut.
func trim(root *desktop.Node, limit int) bool {
	if len(slices.Collect(nodes(root))) <= limit {
		return false
	}
	kept := []*desktop.Node{root}
	for i := 0; i < len(kept); i++ {
		n := kept[i]
		n.Children = slices.DeleteFunc(n.Children, func(c *desktop.Node) bool { return c.State.Has(desktop.Offscreen) })
		n.Children = n.Children[:max(min(len(n.Children), limit-len(kept)), 0)]
		kept = append(kept, n.Children...)
	}
	return true
}

// markCanvases names the windows about which nobody had anything to say. Their text is often left over from the
// designer, such as "Panel1", and not shown.
func markCanvases(root *desktop.Node) {
	for n := range nodes(root) {
		if n != root && n.Role == desktop.RoleGeneric && hasWindow(n) && len(n.Children) == 0 {
			n.Role, n.Name = desktop.RoleCanvas, ""
		}
	}
}

// stackWindowless orders the siblings that have no window. Of child forms only the one with the focus is known to be on
// top. Other controls are ordered only if the toolkit lists them from the bottom up.
func stackWindowless(root *desktop.Node, bottomUp bool) {
	for parent := range nodes(root) {
		for i, n := range parent.Children {
			switch {
			case hasWindow(n):
			case n.State.Has(desktop.Floating):
				n.Z = 1
				if slices.ContainsFunc(slices.Collect(nodes(n)), func(n *desktop.Node) bool { return n.State.Has(desktop.Focused) }) {
					n.Z = len(parent.Children) + 1
				}
			case bottomUp:
				n.Z = i + 1
			}
		}
	}
}

func hasMenuBar(root *desktop.Node) bool {
	return slices.ContainsFunc(root.Children, func(n *desktop.Node) bool { return n.Role == desktop.RoleMenuBar })
}
