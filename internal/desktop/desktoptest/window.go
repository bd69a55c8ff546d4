package desktoptest

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/snapshot"
)

// The layout of a window, in pixels. Controls stand one under another.
const (
	titleHeight = 20
	rowHeight   = 30
)

// Window is a fake program's window.
type Window struct {
	d        *Desktop
	info     desktop.Window
	controls []*Control
	focus    *Control
	rows     int
	lag      time.Duration
	modals   int
	onKey    map[string]func()
	probe    *probe
	saved    *snapshot.Pane // what it replays, or nil
}

// Control is a control in a fake window.
type Control struct {
	window   *Window
	parent   *Control
	node     desktop.Node // its bounds count from the corner of the client area
	onClick  map[int]func()
	filter   func(string) string
	onLeave  func()
	selected bool       // all of its text
	rows     [][]string // of a grid, none of which is in view
	rowLag   time.Duration
	saved    *desktop.Node // what it replays, or nil
}

// Open opens the window of a new program, in front and with the keyboard.
func (d *Desktop) Open(title string) *Window {
	return d.OpenAs(desktop.Window{Title: title, Kind: desktop.KindWindow, Frame: image.Rect(100, 100, 400, 380)})
}

// OpenAs is Open for any kind of window. Without a PID it is a new program's.
func (d *Desktop) OpenAs(info desktop.Window) *Window {
	defer d.lock()()
	d.lastID++
	info.ID, info.Scale = desktop.WindowID(d.lastID), 1
	if info.PID == 0 {
		info.PID, info.App = 1000+d.lastID, strings.ToLower(info.Title)
	}
	w := &Window{d: d, info: info, onKey: map[string]func(){}}
	w.raise()
	return w
}

// Front returns the topmost window.
func (d *Desktop) Front() *Window {
	defer d.lock()()
	return d.stack[0]
}

// Dialog opens a modal dialog over w.
func (w *Window) Dialog(title string) *Window {
	owner := w.Info()
	return w.d.OpenAs(desktop.Window{
		Title: title, Kind: desktop.KindDialog, Owner: owner.ID, PID: owner.PID, App: owner.App, Modal: true, Frame: owner.Frame.Inset(40),
	})
}

// Info returns the window as Windows lists it.
func (w *Window) Info() desktop.Window {
	defer w.d.lock()()
	return w.describe()
}

// Close closes the window.
func (w *Window) Close() {
	defer w.d.lock()()
	w.close()
}

// Move moves the window.
func (w *Window) Move(by image.Point) {
	defer w.d.lock()()
	w.info.Frame = w.info.Frame.Add(by)
}

// SetLag makes each reading of the tree take this long.
func (w *Window) SetLag(lag time.Duration) {
	defer w.d.lock()()
	w.lag = lag
}

// OnKey sets what a chord such as "ctrl+s" does.
func (w *Window) OnKey(chord string, do func()) {
	defer w.d.lock()()
	w.onKey[chord] = do
}

// Add adds a control under the others.
func (w *Window) Add(role desktop.Role, name string) *Control {
	defer w.d.lock()()
	top := 4 + w.rows*rowHeight
	w.rows++
	c := &Control{window: w, onClick: map[int]func(){}, node: desktop.Node{
		ID: desktop.NodeID(fmt.Sprint(w.info.ID, ".", w.rows)), Role: role, Name: name, Bounds: image.Rect(8, top, 200, top+22),
	}}
	w.controls = append(w.controls, c)
	return c
}

// Button adds a button. Do may be nil.
func (w *Window) Button(name string, do func()) *Control {
	return w.Add(desktop.RoleButton, name).OnClick(1, do)
}

// Field adds a text box.
func (w *Window) Field(name string) *Control { return w.Add(desktop.RoleTextBox, name) }

// Label adds a text, such as a status line.
func (w *Window) Label(text string) *Control { return w.Add(desktop.RoleText, text) }

// DropDown adds a combo box whose list opens as a menu.
func (w *Window) DropDown(name string, options ...string) *Control {
	c := w.Add(desktop.RoleComboBox, name)
	return c.OnClick(1, func() {
		owner, below := w.Info(), image.Pt(c.Box().Min.X, c.Box().Max.Y)
		list := w.d.OpenAs(desktop.Window{
			Kind: desktop.KindMenu, Owner: owner.ID, PID: owner.PID, App: owner.App,
			Frame: image.Rect(0, 0, 210, 4+rowHeight*len(options)).Add(below),
		})
		list.OnKey("escape", list.Close)
		for _, option := range options {
			list.Add(desktop.RoleOption, option).OnClick(1, func() {
				c.SetValue(option)
				list.Close()
			})
		}
	})
}

func (w *Window) describe() desktop.Window {
	info := w.info
	info.Client, info.Active = info.Frame, w.d.active == w
	if w.saved != nil {
		info.Client = w.savedClient()
	} else if info.Kind != desktop.KindMenu && info.Title != "" {
		info.Client.Min.Y += titleHeight
	}
	info.Disabled = slices.ContainsFunc(w.d.stack, func(o *Window) bool { return o.info.Modal && o.info.Owner == info.ID })
	return info
}

func (w *Window) unstack() {
	w.d.stack = slices.DeleteFunc(w.d.stack, func(o *Window) bool { return o == w })
}

// raise keeps the window's dialogs above it.
func (w *Window) raise() {
	w.unstack()
	w.d.stack, w.info.Minimized = slices.Insert(w.d.stack, 0, w), false
	if w.takesKeyboard() {
		w.d.active = w
	}
	for _, other := range slices.Backward(slices.Clone(w.d.stack)) {
		if other.info.Owner == w.info.ID {
			other.raise()
		}
	}
}

func (w *Window) close() {
	w.unstack()
	w.passKeyboard()
}

func (w *Window) takesKeyboard() bool {
	return !w.info.Minimized && (w.info.Kind == desktop.KindWindow || w.info.Kind == desktop.KindDialog)
}

func (w *Window) passKeyboard() {
	if w.d.active != w {
		return
	}
	w.d.active = nil
	if next := slices.IndexFunc(w.d.stack, (*Window).takesKeyboard); next >= 0 {
		w.d.active = w.d.stack[next]
	}
}

func (c *Control) change(do func()) *Control {
	defer c.window.d.lock()()
	do()
	return c
}

// OnClick sets what a single (1) or double (2) click does.
func (c *Control) OnClick(count int, do func()) *Control {
	return c.change(func() { c.onClick[count] = do })
}

// Filter sets what the program makes of a field's text after each edit.
func (c *Control) Filter(filter func(string) string) *Control {
	return c.change(func() { c.filter = filter })
}

// OnLeave sets what the program does when Tab or a click takes the focus from a field.
func (c *Control) OnLeave(do func()) *Control { return c.change(func() { c.onLeave = do }) }

// SetName changes a caption, or a label's text.
func (c *Control) SetName(name string) *Control { return c.change(func() { c.node.Name = name }) }

// SetValue changes what a field holds.
func (c *Control) SetValue(value string) *Control { return c.change(func() { c.node.Value = value }) }

// SetState replaces the control's states.
func (c *Control) SetState(state desktop.State) *Control {
	return c.change(func() { c.node.State = state })
}

// Remove takes the control out of its window.
func (c *Control) Remove() {
	c.change(func() {
		c.window.controls = slices.DeleteFunc(c.window.controls, func(o *Control) bool { return o == c || o.parent == c })
	})
}

// Value returns what a field holds.
func (c *Control) Value() string {
	defer c.window.d.lock()()
	return c.node.Value
}

// Box returns the control's place on the desktop.
func (c *Control) Box() image.Rectangle {
	defer c.window.d.lock()()
	return c.box()
}

func (c *Control) box() image.Rectangle { return c.node.Bounds.Add(c.window.describe().Client.Min) }

// Tree implements desktop.Controls.
func (d *Desktop) Tree(ctx context.Context, w desktop.Window, maxNodes int) (tree desktop.Tree, err error) {
	if err := d.enter(ctx, "Tree"); err != nil {
		return tree, err
	}
	var lag time.Duration
	var missing error
	err = d.with(w, func(w *Window) {
		lag, tree.Root = w.lag, &desktop.Node{Role: desktop.RoleGeneric, Bounds: w.describe().Client}
		tree.Partial = len(w.controls) > maxNodes || slices.ContainsFunc(w.controls, func(c *Control) bool { return c.rows != nil })
		tree.Modals = w.modals
		parents := map[*Control]*desktop.Node{nil: tree.Root}
		for i, c := range w.controls[:min(len(w.controls), maxNodes)] {
			node := c.node
			parents[c] = &node
			if c.saved == nil {
				node.Z = i + 1
			}
			node.Bounds = c.box()
			if c == w.focus {
				node.State |= desktop.Focused
			}
			if node.State.Has(desktop.Secret) {
				node.Value = ""
			}
			parents[c.parent].Children = append(parents[c.parent].Children, &node)
		}
		if w.saved != nil {
			missing = w.restoreTree(&tree)
		}
	})
	if missing != nil {
		return desktop.Tree{}, missing
	}
	select {
	case <-time.After(lag):
		return tree, err
	case <-ctx.Done():
		return desktop.Tree{}, ctx.Err()
	}
}

// AnnounceModal has the window's tree tell of a modal window, whether or not one is listed.
func (w *Window) AnnounceModal() {
	defer w.d.lock()()
	w.modals++
}

// SetRows gives a grid rows that are all out of view.
func (c *Control) SetRows(rows [][]string) *Control {
	return c.change(func() { c.rows, c.node.Count = rows, len(rows) })
}

// SetAddress gives a cell of a sheet its address.
func (c *Control) SetAddress(address string) *Control {
	return c.change(func() { c.node.Address = address })
}

// Show scrolls a cell of a grid into view, and returns it.
func (c *Control) Show(text string) *Control {
	cell := c.window.Add(desktop.RoleCell, text)
	return cell.change(func() { cell.parent, cell.node.Bounds = c, c.node.Bounds })
}

// SetRowLag makes each of a grid's rows take this long to read.
func (c *Control) SetRowLag(lag time.Duration) *Control { return c.change(func() { c.rowLag = lag }) }

// Rows implements desktop.Controls.
func (d *Desktop) Rows(ctx context.Context, w desktop.Window, id desktop.NodeID, span desktop.Span) (rows desktop.Rows, err error) {
	first, end := span.First, span.End
	var lag time.Duration
	err = d.with(w, func(w *Window) {
		for _, c := range w.controls {
			if c.node.ID != id {
				continue
			}
			rows.Count, lag = len(c.rows), c.rowLag
			for _, texts := range c.rows[min(first, len(c.rows)):min(end, len(c.rows))] {
				cells := make([]desktop.Cell, len(texts))
				for i, text := range texts {
					cells[i].Text = text
				}
				rows.Cells = append(rows.Cells, cells)
			}
		}
	})
	if err == nil && rows.Count == 0 {
		return rows, desktop.ErrUnsupported
	}
	time.Sleep(lag * time.Duration(len(rows.Cells)))
	return rows, cmp.Or(err, ctx.Err())
}

// HasFocus implements desktop.Controls.
func (d *Desktop) HasFocus(_ context.Context, w desktop.Window, id desktop.NodeID) (has bool) {
	return d.with(w, func(w *Window) { has = w.focus != nil && w.focus.node.ID == id }) == nil && has
}

// Invoke implements desktop.Controls. The fake takes real input only.
func (*Desktop) Invoke(context.Context, desktop.Window, desktop.NodeID) error {
	return desktop.ErrUnsupported
}

// SetValue implements desktop.Controls. The fake takes real input only.
func (*Desktop) SetValue(context.Context, desktop.Window, desktop.NodeID, string) error {
	return desktop.ErrUnsupported
}
