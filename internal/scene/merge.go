package scene

import (
	"image"
	"slices"

	"deskbot/internal/desktop"
)

// knownIn lists the elements of a tree that account for the pixels in their boxes.
func knownIn(root *desktop.Node, tree []*Element) (known []*Element) {
	behindForm := map[*Element]bool{} // the pixels there are another form's
	walk(tree, func(form *Element) {
		if form.State.Has(desktop.Floating) {
			path := pathTo(root, form.Node)
			walk(form.Children, func(e *Element) { behindForm[e] = formOver(path.overlaps(Centre(e.Box))) != nil })
		}
	})
	walk(tree, func(e *Element) {
		if !e.container() && e.Role != desktop.RoleImage && !e.State.Has(desktop.Offscreen) && !behindForm[e] {
			known = append(known, e)
		}
	})
	return known
}

// takesDrawnName reports a known element that only its pixels can name.
func takesDrawnName(e *Element) bool { return e.Name == "" && !e.field() && !e.Editable() }

// spokenFor lists the boxes whose text need not be read.
func spokenFor(known []*Element) (boxes []image.Rectangle) {
	for _, e := range known {
		if !takesDrawnName(e) {
			boxes = append(boxes, e.Box)
		}
	}
	return boxes
}

// merge adds what was found in the pixels to what the tree says. The tree wins wherever it knows a control.
func merge(tree, known, drawn []*Element) []*Element {
	walk(drawn, func(e *Element) { e.Drawn = true })
	var lists []*Element
	walk(tree, func(e *Element) {
		if e.Is(desktop.RoleTable, desktop.RoleList, desktop.RoleTree) && len(e.Children) > 1 {
			lists = append(lists, e)
		}
	})
	// In a list whose items are known, an outline with no text is an icon or a scroll bar, and a tree's icons are no grid.
	added := slices.DeleteFunc(withoutKnown(drawn, known), func(d *Element) bool {
		wordless := !d.Is(desktop.RoleCheckBox, desktop.RoleRadio)
		walk([]*Element{d}, func(e *Element) { wordless = wordless && e.Name+e.Value == "" })
		return slices.ContainsFunc(lists, func(list *Element) bool {
			return (wordless || d.IsGrid() && list.Role == desktop.RoleTree) && d.Box.In(list.Box)
		})
	})
	// An area that the tree knows only by its outline gives way to what was read in it.
	tree = slices.DeleteFunc(tree, func(e *Element) bool {
		return e.container() && len(e.Children) == 0 && e.Name == "" &&
			slices.ContainsFunc(added, func(d *Element) bool { return Centre(d.Box).In(e.Box) || d.IsGrid() && d.Box.Overlaps(e.Box) })
	})
	return append(tree, added...)
}

func withoutKnown(drawn, known []*Element) (kept []*Element) {
	for _, d := range drawn {
		if d.container() {
			d.Children = withoutKnown(d.Children, known)
			if len(d.Children) > 0 {
				kept = append(kept, d)
			}
			continue
		}
		at := slices.IndexFunc(known, func(k *Element) bool {
			return Centre(d.Box).In(k.Box) || d.Role != desktop.RoleText && Centre(k.Box).In(d.Box)
		})
		if at < 0 {
			kept = append(kept, d)
			continue
		}
		if takesDrawnName(known[at]) && d.Box.In(known[at].Box.Inset(-2)) {
			known[at].Name = d.Name
		}
		// What looked like a field may be the frame of a drawn list under a real header, whose lines nothing else tells.
		kept = append(kept, withoutKnown(d.Children, known)...)
	}
	return kept
}

// walk visits each element before its children.
func walk(elements []*Element, visit func(*Element)) {
	for _, e := range elements {
		visit(e)
		walk(e.Children, visit)
	}
}

// withoutIcon drops the characters that a message box's icon reads as: lone ones at its left edge, beside the message.
func (p *Pane) withoutIcon(drawn []*Element) []*Element {
	edge := p.Window.Client.Min.X + p.px(48)
	return filter(drawn, func(e *Element) bool {
		isMark := p.Window.Kind == desktop.KindDialog && e.Role == desktop.RoleText && len(e.Name) == 1 && e.Box.Max.X <= edge
		return !isMark || !slices.ContainsFunc(drawn, func(text *Element) bool {
			return text.Role == desktop.RoleText && len(text.Name) > 1 && text.Box.Min.X > e.Box.Max.X && level(text.Box, e.Box)
		}) || slices.ContainsFunc(drawn, func(other *Element) bool { // a column of numbers
			return other != e && other.Box.Max.X <= edge && len(other.Name) == 1 && !level(other.Box, e.Box)
		})
	})
}
