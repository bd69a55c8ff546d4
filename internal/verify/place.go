package verify

import (
	"image"
	"slices"
	"strconv"

	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// place finds a field again in later scenes, without keeping the scene and its pictures.
type place struct {
	window desktop.WindowID
	node   desktop.NodeID
	role   desktop.Role
	name   string
	title  string          // in messages
	row    string          // of a cell: the first text beside it
	box    image.Rectangle // from the corner of the window's client area
	client image.Point     // the size of that area
	drawn  bool
	unique bool     // no other field had its name
	tabs   []string // those that were selected
}

func placeOf(field *scene.Element) place {
	p := place{
		window: field.Pane.Window.ID, node: field.Node, role: field.Role, name: field.Name, title: field.String(),
		box: field.Box.Sub(field.Pane.Window.Client.Min), client: field.Pane.Window.Client.Size(),
		drawn: field.Drawn, tabs: tabNames(field.Pane, true),
	}
	if field.Is(desktop.RoleCell, desktop.RoleText) { // its name is its value
		p.name, p.row = "", rowKey(field)
	}
	p.unique = p.name != "" && len(p.matches(field.Pane, p.named)) == 1
	return p
}

func (p place) isCell() bool { return p.role == desktop.RoleCell }

func (p place) named(e *scene.Element) bool { return scene.SameName(e.Name, p.name) }

func (p place) matches(pane *scene.Pane, test func(*scene.Element) bool) []*scene.Element {
	return slices.DeleteFunc(slices.Clone(pane.Elements), func(e *scene.Element) bool {
		// Pixels may show a text box as a drop-down once it has the focus.
		alike := e.Role == p.role || p.drawn && e.Drawn && takesText(p.role) && takesText(e.Role)
		return !alike || !test(e)
	})
}

func takesText(role desktop.Role) bool {
	return role == desktop.RoleTextBox || role == desktop.RoleComboBox
}

// find returns the field, or nil if it is out of sight. Another page's field in the same place is not taken for it.
func (p place) find(pane *scene.Pane) *scene.Element {
	if pane == nil || pane.Window.ID != p.window {
		return nil
	}
	here := func(e *scene.Element) bool {
		box := p.box.Add(pane.Window.Client.Min)
		return scene.Centre(e.Box).In(box) && scene.Centre(box).In(e.Box)
	}
	ways := []func(*scene.Element) bool{
		func(e *scene.Element) bool { return p.node != "" && e.Node == p.node && p.resembles(e) && !p.leftBy(e) },
		func(e *scene.Element) bool { return p.node == "" && here(e) && p.resembles(e) },
		// A web page may build a field anew when it resets it.
		func(e *scene.Element) bool {
			return p.unique && p.named(e) && (p.drawn || here(e) && !p.tabWasLeft(pane))
		},
	}
	for _, way := range ways {
		if found := p.matches(pane, way); len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// tabWasLeft reports that another page has come to the front. A new control with the field's name is then that page's own:
// pages repeat labels, and the old page's drawn labels show until the new one is painted.
func (p place) tabWasLeft(pane *scene.Pane) bool {
	selected := tabNames(pane, true)
	return slices.ContainsFunc(tabNames(pane, false), func(name string) bool {
		return slices.Contains(p.tabs, name) && !slices.Contains(selected, name)
	})
}

func tabNames(pane *scene.Pane, selected bool) (names []string) {
	for _, e := range pane.Elements {
		if e.Role == desktop.RoleTab && e.State.Has(desktop.Selected) == selected {
			names = append(names, e.Name)
		}
	}
	return names
}

// leftBy reports a text box that has moved to another place on its line. A register has one editor, which it lays over
// each cell in turn. A field that a longer label has pushed aside still overlaps its place.
func (p place) leftBy(e *scene.Element) bool {
	client := e.Pane.Window.Client
	box := e.Box.Sub(client.Min)
	along := box.Min.Y == p.box.Min.Y && box.Intersect(p.box).Dx() < min(box.Dx(), p.box.Dx())/4 && client.Size() == p.client
	return along && p.role == desktop.RoleTextBox && !e.Paged && (p.name == "" || !p.named(e))
}

// EditorMoved reports whether a field is such an editor, and a later pane has it over another cell. In a drawn grid that
// may be a cell of another row.
func EditorMoved(field *scene.Element, later *scene.Pane) bool {
	if placeOf(field).editorMoved(later) {
		return true
	}
	now := later.Again(field)
	return now != nil && field.Name == "" && field.Pane.AreaAround(field) != field && later.Window.Client == field.Pane.Window.Client &&
		!scene.Centre(now.Box).In(field.Box)
}

func (p place) editorMoved(pane *scene.Pane) bool {
	moved := func(e *scene.Element) bool { return e.Node == p.node && p.leftBy(e) }
	return pane != nil && p.node != "" && slices.ContainsFunc(pane.Elements, moved)
}

// resembles reports whether a control in the field's place has its label or row. A cell moves when its grid is sorted.
func (p place) resembles(e *scene.Element) bool {
	switch {
	case p.isCell():
		return p.row == "" || p.row == rowKey(e) || p.drawn && scene.Distance(p.row, rowKey(e)) <= 1
	case p.drawn:
		return p.name == "" || e.Name == "" || scene.Distance(e.Name, p.name) <= len([]rune(p.name))/4 || p.named(e)
	}
	// Some toolkits name a drop-down by its choice, and a label may gain a star or a complaint.
	return p.name == "" || e.Name == "" || e.Role == desktop.RoleComboBox || p.named(e) || scene.Occurrences(e.Name, p.name) > 0
}

// rowKey returns the first text to the left of a cell, or "".
func rowKey(cell *scene.Element) string {
	if cell.Parent.Is(desktop.RoleRow) {
		for _, other := range cell.Parent.Children[:slices.Index(cell.Parent.Children, cell)] {
			if other.Name != "" {
				return other.Name
			}
		}
	}
	return ""
}

// ValueOf returns what a field holds: its text, a cell's or that of the editor over it, or true or false.
func ValueOf(field *scene.Element) string {
	switch field.Role {
	case desktop.RoleCheckBox, desktop.RoleRadio:
		return strconv.FormatBool(field.State.Has(desktop.Checked))
	case desktop.RoleOption:
		return strconv.FormatBool(field.State.Has(desktop.Selected))
	case desktop.RoleText:
		return field.Name
	case desktop.RoleCell:
		if editor := EditorOf(field); editor != nil {
			return editor.Value
		}
		return field.Name
	}
	return field.Value
}

// EditorOf returns the field that a grid has laid over a cell, or nil.
func EditorOf(cell *scene.Element) *scene.Element {
	for _, e := range cell.Pane.Elements {
		if takesText(e.Role) && scene.Centre(e.Box).In(cell.Box) && !e.State.Has(desktop.Offscreen) {
			return e
		}
	}
	return nil
}
