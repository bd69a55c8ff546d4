// Package scene makes one description of the screen from the control tree and OCR, finds targets in it, and says what
// changed between two of them.
package scene

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// Scene is the desktop at one moment, with the elements of one window and of its dialogs and menus.
type Scene struct {
	Monitors []desktop.Monitor
	Windows  Windows
	Panes    []*Pane // the topmost first

	windowRefs map[desktop.WindowID]string
}

// Pane is one window's part of a scene.
type Pane struct {
	Window   desktop.Window
	Picture  *image.RGBA // its client area, with secrets not yet blanked; nil if it is minimised
	Top      []*Element  // in reading order
	Elements []*Element  // all of them, each before its children

	HasTree  bool
	Drawn    bool   // its pixels were read
	Hung     bool   // its program did not answer, so nothing is known of its elements
	TimedOut bool   // time ran out, so which elements are missing is a matter of chance
	Torn     bool   // windows moved while it was read, so it may mix two moments or two windows
	Long     bool   // it has more rows or controls than were read, and is otherwise whole
	Opening  bool   // its program has opened a modal window that is not listed yet
	Partial  string // why elements may be missing

	Loading    bool // it shows a web page that has not all come yet
	Remembered bool // its tree is that of an earlier observation

	unread []image.Rectangle // where a secret was typed and nothing could be read
	tree   *desktop.Node
	areas  []*Element // the canvases of its tree, which give way to what is read in them
	modals []*Element // the dialogs inside it that keep input from the rest
}

// Element is something that a person would see as one thing.
type Element struct {
	Ref     string // set by Observer.Name
	Role    desktop.Role
	Name    string
	Value   string
	Row     string          // the text of its row, which tells it from its twins
	Address string          // of a spreadsheet's cell
	Box     image.Rectangle // the part of it that shows
	State   desktop.State
	Node    desktop.NodeID
	Drawn   bool // found in the pixels, not in a tree
	Paged   bool // part of a document, such as a web page, and not of the program around it
	// Segments counts the parts of a date or time that are typed one after another. It is 0 for any other field.
	Segments int
	Order    string // of a date's parts, such as "mdy", where they have names
	Count    int    // the rows of a list or grid, also those out of view; 0 if not known

	Pane     *Pane
	Parent   *Element
	Children []*Element

	label      bool     // a text that only names the control beside it
	labelDrawn bool     // its name is that of a label which was read from pixels
	inMenu     bool     // it is in a menu or list that has opened inside its window
	layer      *Element // the child form or dialog that it is in
}

// Is reports whether the element has one of the roles. A nil element has none.
func (e *Element) Is(roles ...desktop.Role) bool { return e != nil && slices.Contains(roles, e.Role) }

// OpensMenu reports an entry of a menu bar, or one with a submenu. In pixels a menu bar is a line of words at the top of
// its window, two of which are the usual ones.
func (e *Element) OpensMenu() bool {
	if e == nil || !e.Drawn {
		return e.Is(desktop.RoleMenuItem) && e.State.Has(desktop.HasPopup)
	}
	usual := e.Pane.where(func(other *Element) bool {
		return other.Drawn && level(other.Box, e.Box) && slices.ContainsFunc(usualMenus, func(name string) bool { return SameName(other.Name, name) })
	})
	return len(usual) > 1 && !IsMenu(e.Pane.Window) && e.Box.Min.Y < e.Pane.Window.Client.Min.Y+e.Pane.px(24)
}

var usualMenus = []string{"File", "Edit", "View", "Tools", "Window", "Help", "文件", "编辑", "查看", "视图", "工具", "窗口", "帮助"}

// IsLabel reports a text that only names the control beside it.
func (e *Element) IsLabel() bool { return e.label }

// HasOpenMenu reports a menu or a drop-down's list that is drawn inside the window. P may be nil.
func (p *Pane) HasOpenMenu() bool { return p != nil && !IsMenu(p.Window) && len(p.MenuItems()) > 0 }

// MenuItems lists what a menu's window holds, or of another window what is in its open menus.
func (p *Pane) MenuItems() []*Element {
	return p.where(func(e *Element) bool { return IsMenu(p.Window) || e.inMenu && !e.State.Has(desktop.Offscreen) })
}

// InDialog reports whether the element is in a dialog inside its window.
func (e *Element) InDialog() bool { return e.layer.Is(desktop.RoleDialog) }

// Editable reports whether it is a kind of element that takes typed text.
func (e *Element) Editable() bool {
	return e.Is(desktop.RoleTextBox, desktop.RoleTerminal) || e.State.Has(desktop.Editable)
}

func (e *Element) container() bool {
	return e.Is(desktop.RoleGroup, desktop.RoleList, desktop.RoleTable, desktop.RoleTree, desktop.RoleRow,
		desktop.RoleTabList, desktop.RoleCanvas, desktop.RoleDialog)
}

// IsGrid reports a table, list or tree.
func (e *Element) IsGrid() bool { return e.Is(desktop.RoleTable, desktop.RoleList, desktop.RoleTree) }

// Grid returns the grid that an element is or is in, or nil.
func (e *Element) Grid() *Element {
	for e != nil && !e.IsGrid() {
		e = e.Parent
	}
	return e
}

// field reports whether the element holds a value, and so takes its name from a label.
func (e *Element) field() bool {
	return e.Is(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleProgress)
}

func (e *Element) prose() bool { return e.Is(desktop.RoleText, desktop.RoleLink) }

// inField reports whether the element is only a line of a drawn field's value.
func (e *Element) inField() bool { return e.Parent != nil && e.Parent.field() }

// Point is where to press. A check box may stretch far beyond its caption, and take no click there. A date starts at its
// first part.
func (e *Element) Point() image.Point {
	p := Centre(e.Box)
	if e.Is(desktop.RoleCheckBox, desktop.RoleRadio) && !e.Drawn || e.Segments > 0 {
		p.X = min(p.X, e.Box.Min.X+e.Box.Dy()/2)
	}
	return p
}

// Centre returns the middle of r.
func Centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// Via names the sense that found the element.
func (e *Element) Via() string {
	if e.Drawn {
		return "ocr"
	}
	return "tree"
}

func (e *Element) String() string {
	if e.Address != "" {
		return fmt.Sprintf("%s %s", e.Role, e.Address)
	}
	if e.Name == "" {
		return string(e.Role)
	}
	return fmt.Sprintf("%s %s", e.Role, Quote(e.Name))
}

// Same reports whether two observations are of one element.
func (e *Element) Same(other *Element) bool {
	if e == nil || other == nil {
		return e == other
	}
	here, there := e.Pane.Window, other.Pane.Window
	alike := (here.ID == there.ID || IsMenu(here) && IsMenu(there)) && e.Name == other.Name &&
		(e.Role == other.Role || e.Drawn && !e.field() && !other.field()) // a flat button gets its outline under the pointer
	if e.Address != "" {
		return alike && e.Address == other.Address
	}
	return alike && (e.Row == other.Row || !e.rowMatters() && !other.rowMatters())
}

// Which tells an element from others of its role, name and row, in its window or on the window's other tabs.
func (e *Element) Which() string {
	var marks []string
	for _, tab := range e.Pane.Elements {
		if tab.Role == desktop.RoleTab && tab.State.Has(desktop.Selected) && e.Role != desktop.RoleTab {
			marks = append(marks, tab.Name)
		}
	}
	twins := e.Pane.where(func(o *Element) bool { return o.Role == e.Role && o.Name == e.Name && o.Row == e.Row })
	if nth := slices.Index(twins, e); nth > 0 {
		marks = append(marks, fmt.Sprint(nth+1))
	}
	return strings.Join(marks, rowSeparator)
}

// rowMatters reports whether the element is known by its row: it is in one, or it has a twin.
func (e *Element) rowMatters() bool {
	return e.inRow() ||
		slices.ContainsFunc(e.Pane.Elements, func(o *Element) bool { return o != e && o.Role == e.Role && o.Name == e.Name })
}

func (e *Element) inRow() bool {
	return e.Role == desktop.RoleRow || e.Parent.Is(desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem)
}

// Text returns all that the element says: a field's value, a row's cells, a table's rows.
func (e *Element) Text() string {
	switch {
	case e.field() || e.Editable() && e.Value != "":
		return e.Value
	case !e.container():
		return e.Name
	}
	parts := make([]string, len(e.Children))
	for i, child := range e.Children {
		parts[i] = child.Text()
	}
	if e.Role == desktop.RoleRow {
		return strings.Join(parts, "\t")
	}
	return strings.Join(parts, "\n")
}

// Candidate describes the element in an error.
func (e *Element) Candidate() action.Candidate {
	return action.Candidate{
		Ref: e.Ref, Role: string(e.Role), Name: e.Name, Row: e.Row, Window: e.Pane.Window.Title, Box: action.BoxOf(e.Box),
	}
}

// Pane returns the pane of a window, or nil.
func (s *Scene) Pane(id desktop.WindowID) *Pane {
	for _, pane := range s.Panes {
		if pane.Window.ID == id {
			return pane
		}
	}
	return nil
}

// Only returns the scene without its other panes.
func (s *Scene) Only(pane *Pane) *Scene { return &Scene{Windows: s.Windows, Panes: []*Pane{pane}} }

// Refind returns this scene's observation of an element of an earlier scene, or nil if it has gone or changed.
func (s *Scene) Refind(old *Element) *Element {
	same := filter(s.Elements(), func(e *Element) bool { return e.Same(old) && e.label == old.label })
	if len(same) > 1 {
		same = filter(same, func(e *Element) bool { return e.Node == old.Node && (e.Node != "" || overlap(e.Box, old.Box) > 0.5) })
	}
	if len(same) != 1 {
		return nil
	}
	return same[0]
}

// Elements lists the elements of every pane, the topmost pane's first.
func (s *Scene) Elements() []*Element {
	var all []*Element
	for _, pane := range s.Panes {
		all = append(all, pane.Elements...)
	}
	return all
}

// Partial says why elements may be missing, or "" if the scene is complete.
func (s *Scene) Partial() string {
	for _, pane := range s.Panes {
		if pane.Partial != "" {
			return pane.Partial
		}
	}
	return ""
}

// Legible reports whether the pane shows what is in its window.
func (p *Pane) Legible() bool { return !p.Hung && !p.Torn && p.Picture != nil }

// Unsure reports whether the reading went wrong, so that a missing element may still be there.
func (p *Pane) Unsure() bool { return p.Hung || p.TimedOut || p.Torn }

// Unsure reports whether any pane is.
func (s *Scene) Unsure() bool { return slices.ContainsFunc(s.Panes, (*Pane).Unsure) }

// At returns the smallest element that shows at p, or nil.
func (p *Pane) At(point image.Point) *Element {
	var best *Element
	for _, e := range p.Elements {
		if point.In(e.Box) && !e.State.Has(desktop.Offscreen) && !e.inField() && (best == nil || area(e.Box) <= area(best.Box)) &&
			e.CoverAt(point, nil) == nil {
			best = e
		}
	}
	return best
}

// Focus returns the innermost element that has the keyboard, or nil.
func (p *Pane) Focus() *Element {
	for _, e := range slices.Backward(p.Elements) {
		if e.State.Has(desktop.Focused) {
			return e
		}
	}
	return nil
}

// Again returns this pane's observation of an element of an earlier one, even if its name or value has changed.
func (p *Pane) Again(old *Element) *Element {
	if p == nil || old == nil {
		return nil
	}
	var best *Element
	for _, e := range p.Elements {
		if old.Node != "" && e.Node == old.Node {
			return e
		}
		if old.Address == "" && e.Role == old.Role && overlap(e.Box, old.Box) > 0.5 && (best == nil || e.Name == old.Name) {
			best = e
		}
	}
	return best
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// overlap is the share of two boxes' joint area that they have in common.
func overlap(a, b image.Rectangle) float64 {
	common := area(a.Intersect(b))
	return float64(common) / float64(max(area(a)+area(b)-common, 1))
}

// level reports whether two boxes stand on one line of text.
func level(a, b image.Rectangle) bool {
	return 2*(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y)) > min(a.Dy(), b.Dy())
}

// px converts pixels at 96 DPI to the pane's.
func (p *Pane) px(n int) int { return int(float64(n) * max(p.Window.Scale, 1)) }
