package desktop

import (
	"context"
	"image"
)

// Controls reads and works the controls that programs describe for assistive technology.
type Controls interface {
	// Tree reads what is showing in w, or reports ErrNoTree. At the context's deadline or after maxNodes it returns
	// what it has, marked partial, or the context's error if that is nothing. A menu window's tree holds its items; a
	// toolkit that hangs open menus under their owner may show them there as well.
	Tree(ctx context.Context, w Window, maxNodes int) (Tree, error)
	// HasFocus asks one control whether it has the keyboard. It is false also where only Tree could tell.
	HasFocus(ctx context.Context, w Window, id NodeID) bool
	// Invoke performs a control's default action without the pointer, and does not wait for a dialog that this opens.
	Invoke(ctx context.Context, w Window, id NodeID) error
	// SetValue replaces a field's text without the keyboard.
	SetValue(ctx context.Context, w Window, id NodeID, text string) error
	// ControlAt names the control that would get a press at p, followed by its ancestors, in the part of w that holds
	// id. It is nil where the program cannot say; the nodes' Z then tells what is on top.
	ControlAt(ctx context.Context, w Window, id NodeID, p image.Point) []NodeID
	// Rows reads some rows of a list or grid, whether they show or not.
	// It serves the nodes that have a Count, sheets and a web page's tables, and is ErrUnsupported for others.
	Rows(ctx context.Context, w Window, id NodeID, span Span) (Rows, error)
	// Reveal scrolls a control into view, or raises a Floating one.
	Reveal(ctx context.Context, w Window, id NodeID) error
}

// Span names the rows from First up to End, counting from 0.
type Span struct {
	First, End int
	Columns    int // how many are wanted of a Sheet
}

// Rows is some rows of a list or grid.
type Rows struct {
	Cells [][]Cell
	Count int  // how many rows it has now
	More  bool // it says that it has more rows than it gives
	// These come only with a call whose first row is 0.
	Headers []string
	Top     int // the first row that shows
}

// Cell is a cell of a grid.
type Cell struct {
	Text               string
	Checked, Checkable bool
	Unsure             bool // see the state
}

// Tree is the controls of one window.
type Tree struct {
	Root     *Node
	Partial  bool // controls were left out: time or nodes ran out, or a large grid gave only its visible rows
	TimedOut bool // it is partial for want of time
	Modals   int  // the modal windows that the program says it shows, which a window manager may list only later
	Sparse   bool // the program may paint labels and buttons that no tree holds, as Delphi and VB6 do
}

// NodeID names a control for as long as it lives, the same in every process. It is empty where there is no such name.
type NodeID string

// Node is one control.
type Node struct {
	ID       NodeID
	Role     Role
	Name     string // its own name, or that of the label which the program ties to it
	Value    string // a field's text or a combo box's choice; always empty for a password field
	Address  string // of a spreadsheet's cell: "B3"
	Bounds   image.Rectangle
	State    State
	Row      int // of a cell whose parent is not a row, from 1; 0 if not known
	Count    int // of a list or grid: how many rows it has, also out of view; 0 if not known
	Z        int // among its siblings the higher is on top; 0 if not known
	Children []*Node
}

// Role says what a control is, in the same words on every system.
type Role string

// The roles. Layout containers and whatever else has no meaning to a person are RoleGeneric.
const (
	RoleGeneric   Role = "generic"
	RoleGroup     Role = "group"
	RoleDialog    Role = "dialog" // one inside a window, such as a web page's
	RoleDocument  Role = "document"
	RoleToolbar   Role = "toolbar"
	RoleStatusBar Role = "statusbar"
	RoleMenuBar   Role = "menubar"
	RoleMenu      Role = "menu" // an open menu; the entry that opens it is a RoleMenuItem with HasPopup
	RoleMenuItem  Role = "menuitem"
	RoleButton    Role = "button"
	RoleCheckBox  Role = "checkbox"
	RoleRadio     Role = "radio"
	RoleTextBox   Role = "textbox" // spin boxes too
	RoleComboBox  Role = "combobox"
	RoleList      Role = "list"
	RoleOption    Role = "option" // an item of a list or drop-down
	RoleTabList   Role = "tablist"
	RoleTab       Role = "tab"
	RoleTable     Role = "table"
	RoleRow       Role = "row"
	RoleHeader    Role = "columnheader"
	RoleCell      Role = "cell"
	RoleTree      Role = "tree"
	RoleTreeItem  Role = "treeitem"
	RoleLink      Role = "link"
	RoleText      Role = "text"
	RoleImage     Role = "image"
	RoleSlider    Role = "slider"
	RoleProgress  Role = "progressbar"
	RoleScrollBar Role = "scrollbar"
	RoleTerminal  Role = "terminal"
	RoleCanvas    Role = "canvas" // an area that the program draws itself and says nothing about
)

// State is a set of facts about a control.
type State uint32

// The states. Bug reports store their bits, so a new one goes last.
const (
	Disabled State = 1 << iota
	Focused
	Checked // also a toggle button that is down
	Selected
	Expanded
	HasPopup
	ReadOnly
	Multiline
	Secret     // a password field
	Offscreen  // scrolled out of view
	Editable   // a combo box, cell or document that takes typed text; a text box does unless it is ReadOnly
	Floating   // a child form, which lies over or under its siblings as a window does
	Modal      // a dialog that keeps input from the rest of its page or window
	Stepper    // a number or date field with arrows, outside a web page
	Picker     // a date field whose parts are reached by the arrow keys
	Expandable // a node of a tree that has nodes below it
	Checkable  // a cell with a check box in it
	Unsure     // text that was read from pixels, and may be misread or cut
	Tall       // it has a vertical scroll bar
	Wide       // it has a horizontal one
	Sheet      // a table whose cells have addresses, and go on without end
	Excerpt    // a document of which the value is only the part in view
	Loading    // a web page that has not all come yet
)

// Has reports whether any of the states is set.
func (s State) Has(states State) bool { return s&states != 0 }
