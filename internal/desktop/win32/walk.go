package win32

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"sync"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// element is one of UI Automation's. Each method but the first asks its program, and is errNoPattern if that has no answer.
type element interface {
	properties() properties
	children() ([]element, error)
	text() (document, error)
	selection() ([]element, error)
	// cell may scroll a grid that makes its rows only as they come into view.
	cell(row, column int) (element, error)
	headers() ([]element, error)
	// itemAfter returns a list's next item, whether it has been made or not: after nil the first, and after the last nil.
	itemAfter(previous element) (element, error)
	// realize makes such an item, and returns it as it then is.
	realize() (element, error)
	scrollTo(across, down float64) error
}

var errNoPattern = unsupported("the control cannot be worked without the pointer or keyboard")

const (
	// longList is the number of items from which a list gives only those in view.
	longList = 200
	// largeGrid is the number of cells from which a grid is not asked for all of its children.
	largeGrid = 1500
	// farRequests bounds the time that is spent on what is out of view.
	farRequests = 100
)

// walk reads a window from the top down, one request for each container. A single request for everything could not be cut
// short, and a large grid would keep its program busy with it for minutes. Fields and buttons come first, then lists and
// grids, and last what is out of view.
type walk struct {
	ctx    context.Context
	view   image.Rectangle
	room   int
	skips  func(properties) bool // reports the windows whose contents are read by other means
	wanted desktop.NodeID        // the walk ends at this element

	lists, far []*found
	reached    bool

	mu                sync.Mutex // so that what has been found can be had while a request hangs
	root              *found
	partial, timedOut bool
	err               error
}

func newFound(e element) *found { return &found{properties: e.properties(), element: e} }

func (w *walk) locked(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *walk) run(window element) {
	w.locked(func() { w.root = newFound(window) })
	w.read(w.root)
	for requests := 0; len(w.lists)+len(w.far) > 0 && !w.reached; {
		var next *found
		if len(w.lists) > 0 {
			next, w.lists = w.lists[0], w.lists[1:]
		} else {
			next, w.far = w.far[0], w.far[1:]
			requests++
		}
		if requests > farRequests {
			w.locked(func() { w.partial = true })
			return
		}
		w.read(next)
	}
}

// tree returns what has been found so far.
func (w *walk) tree(scale float64) (tree desktop.Tree, err error) {
	w.locked(func() {
		tree, err = desktop.Tree{Partial: w.partial || w.timedOut, TimedOut: w.timedOut}, w.err
		if w.root != nil {
			tree.Root = w.root.describe(scale)
		}
	})
	return tree, err
}

// spent reports that nothing more is to be read.
func (w *walk) spent() bool {
	late := w.ctx.Err() != nil
	w.locked(func() { w.partial, w.timedOut = w.partial || w.room <= 0, w.timedOut || late })
	return late || w.room <= 0 || w.reached
}

// fail notes an error. An element that has gone meanwhile simply has no contents.
func (w *walk) fail(err error) {
	w.locked(func() {
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			w.timedOut = true
		case !errors.Is(err, desktop.ErrGone) && !errors.Is(err, errNoPattern):
			w.err = cmp.Or(w.err, err)
		}
	})
}

// read finds out what an element holds.
func (w *walk) read(f *found) {
	if w.skips(f.properties) || w.spent() || w.readValue(f) {
		return
	}
	rows, columns, isGrid := f.size()
	if isGrid && rows*columns > largeGrid && !f.virtualizes() && f.class() != sheetClass {
		w.readRowsInView(f)
		return
	}
	children, err := f.element.children()
	w.fail(err)
	w.adopt(f, children)
	w.locked(func() {
		if isGrid && f.class() != sheetClass {
			f.rows = rows - f.headingRows()
		}
		w.partial = w.partial || f.hasMoreRows()
	})
}

// readValue asks for the text of a control that has no value, and reports whether that is all there is to it.
func (w *walk) readValue(f *found) (done bool) {
	role := f.role()
	switch {
	case f.gives(sdk.UIA_ValueValuePropertyId) || f.is(sdk.UIA_IsPasswordPropertyId) || f.isSpinner() || w.wanted != "":
	case role == desktop.RoleTextBox, role == desktop.RoleDocument && !f.isWeb():
		text, err := f.element.text()
		w.fail(err)
		if err == nil {
			w.locked(func() { f.document = &text })
		}
		return text.editable
	case role == desktop.RoleComboBox:
		chosen, err := f.element.selection()
		w.fail(err)
		if len(chosen) == 1 {
			w.locked(func() { f.choice = chosen[0].properties().name() })
		}
	}
	return false
}

// adopt gives an element its children, and reads each of them now or later.
func (w *walk) adopt(parent *found, elements []element) {
	var children []*found
	for _, e := range elements {
		child := newFound(e)
		farRow := child.isOutOfView(w.viewOf(parent)) && parent.gives(sdk.UIA_GridRowCountPropertyId) && child.isDataRow()
		if farRow {
			w.locked(func() { w.partial = true })
		} else if !child.isDecoration() {
			children = append(children, child)
			w.reached = w.reached || w.wanted != "" && child.id() == w.wanted
		}
	}
	w.locked(func() { parent.children = children })
	for _, child := range children {
		far := child.isOutOfView(w.view)
		if !far {
			w.room--
		}
		switch {
		case child.isLeaf(), far && child.bounds().Empty():
		case far:
			w.far = append(w.far, child)
		case child.isList():
			w.lists = append(w.lists, child)
		default:
			w.read(child)
		}
	}
}

// viewOf returns the part of a container that can be seen.
func (w *walk) viewOf(f *found) image.Rectangle { return cmp.Or(f.bounds(), w.view).Intersect(w.view) }

// readRowsInView asks a large grid for its headings and for the cells that show.
func (w *walk) readRowsInView(f *found) {
	view := w.viewOf(f)
	rows, columns, _ := f.size()
	cells, err := f.element.headers()
	w.fail(err)
	headings := len(cells)
	row, err := topRow(f.element, view)
	for shows := true; shows && err == nil && row < rows && !w.spent(); row++ {
		for column := 0; err == nil && column < columns; column++ {
			var cell element
			if cell, err = f.element.cell(row, column); err != nil {
				break
			}
			p := cell.properties()
			shows = shows && p.bounds().Min.Y < view.Max.Y
			if !shows || p.bounds().Min.X >= view.Max.X {
				break
			}
			if p.bounds().Overlaps(view) && (headings == 0 || p.role() != desktop.RoleHeader) {
				cells = append(cells, cell)
			}
		}
		shows = shows && len(cells) < largeGrid && (len(cells) > headings || row < longList)
	}
	w.fail(err)
	w.adopt(f, cells)
	w.locked(func() { f.rows, f.opaque, w.partial = rows-f.headingRows(), len(cells) == headings, true })
}

func (p properties) isList() bool {
	return slices.Contains([]desktop.Role{desktop.RoleTable, desktop.RoleList, desktop.RoleTree}, p.role())
}

func (p properties) isDataRow() bool {
	return p.kind() == sdk.UIA_DataItemControlTypeId && !p.gives(sdk.UIA_GridItemRowPropertyId) && p.class() != sheetCellClass
}

// isLeaf reports a control whose parts add nothing to it.
func (p properties) isLeaf() bool {
	switch p.role() {
	case desktop.RoleScrollBar, desktop.RoleSlider, desktop.RoleProgress, desktop.RoleImage:
		return true
	case desktop.RoleCheckBox, desktop.RoleRadio:
		return p.name() != ""
	}
	return p.class() == sheetCellClass || slices.Contains(sheetHeadingClasses, p.class())
}

// headingRows returns how many of a grid's rows are headings, as in a web page's table.
func (f *found) headingRows() (count int) {
	for _, child := range f.children {
		for _, cell := range append([]*found{child}, child.children...) {
			if row, ok := cell.properties[sdk.UIA_GridItemRowPropertyId].(int); ok && cell.role() == desktop.RoleHeader && row == count {
				count++
			}
		}
	}
	return count
}

// hasMoreRows reports a list or grid whose children are only the rows in view.
func (f *found) hasMoreRows() bool {
	if !f.isList() || f.class() == sheetClass {
		return false
	}
	_, _, isGrid := f.size()
	hasBar := slices.ContainsFunc(f.children, func(c *found) bool {
		return c.role() == desktop.RoleScrollBar && !c.state().Has(desktop.Offscreen|desktop.Disabled) && c.bounds().Dy() > c.bounds().Dx()
	})
	return (f.scrolls() || hasBar) && (f.virtualizes() || !isGrid && f.role() == desktop.RoleTable)
}
