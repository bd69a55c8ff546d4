package win32

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

// items asks a standard control for its items. It reports false if MSAA may know more.
func (r *treeReader) items(h sdk.HWND, c control) (items []*desktop.Node, ok bool) {
	if c == customControl {
		return nil, false
	}
	l := r.lister(h)
	defer l.close()
	switch c {
	case listBoxControl:
		if !l.hasStrings() {
			return nil, false
		}
		items = l.listBox()
	case listViewControl:
		items = l.listView()
	case headerControl:
		items = l.header()
	case treeViewControl:
		items = l.treeView()
	case tabControl:
		items = l.tabs()
	case toolbarControl:
		items = l.toolbar()
	case statusControl:
		items = l.statusBar()
	}
	if l.memory.err != nil {
		return nil, false
	}
	return items, true
}

// lister reads the items of one control.
type lister struct {
	*treeReader
	h       sdk.HWND
	style   uint32
	client  image.Rectangle
	stretch float64
	memory  remoteMemory
}

func (r *treeReader) lister(h sdk.HWND) *lister {
	return &lister{treeReader: r, h: h, style: h.Style(), client: h.Client(), stretch: stretchOf(h), memory: remoteMemory{pid: h.PID()}}
}

func (l *lister) close() {
	if l.err == nil { // else the program may yet get to the message, and write there
		l.memory.free()
	}
	l.memory.close()
}

// item makes a node from a place in the control's own pixels.
func (l *lister) item(role desktop.Role, name string, place sdk.RECT, path ...int) *desktop.Node {
	bounds := stretched(place.Rectangle(), l.stretch).Add(l.client.Min)
	n := &desktop.Node{ID: address{fromItems, uintptr(l.h), path}.id(), Role: role, Name: name, Bounds: bounds}
	n.State = flagIf(has(l.style, sdk.WS_DISABLED), desktop.Disabled)
	if bounds.Overlaps(l.client) {
		n.Bounds = bounds.Intersect(l.client)
	} else {
		n.State |= desktop.Offscreen
	}
	return n
}

// inView returns the indices to read: all of a short list, and of a long one those from the top one on.
func (l *lister) inView(count, top, most int) (first, end int) {
	if count <= longList {
		return 0, count
	}
	l.partial = true
	return top, min(count, top+most)
}

// listBox needs no memory in the other process, because Windows carries this control's messages across.
func (l *lister) listBox() (items []*desktop.Node) {
	perPage := l.client.Dy()/max(l.number(l.h, sdk.LB_GETITEMHEIGHT, 0), 1) + 1
	first, end := l.inView(l.number(l.h, sdk.LB_GETCOUNT, 0), l.number(l.h, sdk.LB_GETTOPINDEX, 0), perPage)
	for i := first; i < end && l.err == nil; i++ {
		var place sdk.RECT
		l.send(l.h, sdk.LB_GETITEMRECT, uintptr(i), uintptr(unsafe.Pointer(&place)))
		n := l.item(desktop.RoleOption, l.itemText(i), place, i)
		n.State |= flagIf(l.number(l.h, sdk.LB_GETSEL, i) > 0, desktop.Selected)
		items = append(items, n)
	}
	return items
}

// hasStrings reports a list box that keeps its items' texts. One that its program draws may not.
func (l *lister) hasStrings() bool {
	return !has(l.style, sdk.LBS_OWNERDRAWFIXED|sdk.LBS_OWNERDRAWVARIABLE) || has(l.style, sdk.LBS_HASSTRINGS)
}

// itemText reads an item of a list box. LB_GETTEXT takes no size, so the buffer has room for one that has grown since it
// was measured.
func (l *lister) itemText(i int) string {
	text := make([]uint16, max(l.number(l.h, sdk.LB_GETTEXTLEN, i), 0)+textRoom)
	l.send(l.h, sdk.LB_GETTEXT, uintptr(i), uintptr(unsafe.Pointer(&text[0])))
	return windows.UTF16ToString(text)
}

// ask sends a message whose last parameter points to a structure.
func (l *lister) ask(message uint32, index int, structure any) uintptr {
	if at := l.memory.put(structure); at != 0 {
		return l.send(l.h, message, uintptr(index), at)
	}
	return 0
}

// askText asks for an item, and returns its text.
func (l *lister) askText(message uint32, index int, item any) string {
	l.ask(message, index, item)
	return l.memory.textOf(item)
}

// place asks for a rectangle. The messages that do so take their further parameters in it.
func (l *lister) place(message uint32, index int, query any) sdk.RECT {
	if l.ask(message, index, query) == 0 {
		return sdk.RECT{}
	}
	return l.memory.rect()
}

func (l *lister) tabs() (items []*desktop.Node) {
	current := l.number(l.h, sdk.TCM_GETCURSEL, 0)
	for i := range min(l.number(l.h, sdk.TCM_GETITEMCOUNT, 0), longList) {
		name := withoutAccessKeys(l.askText(sdk.TCM_GETITEMW, i, sdk.TCITEMW{Mask: sdk.TCIF_TEXT, PszText: l.memory.textAt(), CchTextMax: textRoom}))
		n := l.item(desktop.RoleTab, name, l.place(sdk.TCM_GETITEMRECT, i, sdk.RECT{}), i)
		n.State |= flagIf(i == current, desktop.Selected)
		items = append(items, n)
	}
	return items
}

func (l *lister) header() (items []*desktop.Node) {
	for i := range min(l.number(l.h, sdk.HDM_GETITEMCOUNT, 0), longList) {
		if n := l.item(desktop.RoleHeader, l.heading(i), l.place(sdk.HDM_GETITEMRECT, i, sdk.RECT{}), i); !n.Bounds.Empty() {
			items = append(items, n)
		}
	}
	return items
}

func (l *lister) heading(i int) string {
	return l.askText(sdk.HDM_GETITEMW, i, sdk.HDITEMW{Mask: sdk.HDI_TEXT, PszText: l.memory.textAt(), CchTextMax: textRoom})
}

func (l *lister) statusBar() (items []*desktop.Node) {
	for i := range min(l.number(l.h, sdk.SB_GETPARTS, 0), longList) {
		measure := l.number(l.h, sdk.SB_GETTEXTLENGTHW, i)
		if length := measure & 0xffff; length == 0 || length >= textRoom || measure>>16&sdk.SBT_OWNERDRAW != 0 {
			continue
		}
		if at := l.memory.textAt(); at != 0 {
			l.send(l.h, sdk.SB_GETTEXTW, uintptr(i), at)
		}
		name := l.memory.text()
		items = append(items, l.item(desktop.RoleText, name, l.place(sdk.SB_GETRECT, i, sdk.RECT{}), i))
	}
	return items
}

// treeView lists the items from the top of the view to its bottom.
func (l *lister) treeView() (items []*desktop.Node) {
	next := func(relation, item uintptr) uintptr { return l.send(l.h, sdk.TVM_GETNEXTITEM, relation, item) }
	const textOnly = 1
	for item := next(sdk.TVGN_FIRSTVISIBLE, 0); item != 0 && len(items) < longList; item = next(sdk.TVGN_NEXTVISIBLE, item) {
		name := l.askText(sdk.TVM_GETITEMW, 0, sdk.TVITEMW{Mask: sdk.TVIF_TEXT, HItem: item, PszText: l.memory.textAt(), CchTextMax: textRoom})
		n := l.item(desktop.RoleTreeItem, name, l.place(sdk.TVM_GETITEMRECT, textOnly, item), int(item))
		if n.State.Has(desktop.Offscreen) {
			l.partial = true
			break
		}
		state := uint32(l.send(l.h, sdk.TVM_GETITEMSTATE, item, sdk.TVIS_SELECTED|sdk.TVIS_EXPANDED|statePicture))
		if has(l.style, sdk.TVS_CHECKBOXES) && has(state, statePicture) {
			n.State |= desktop.Checkable | flagIf(state&statePicture == checkedPicture, desktop.Checked)
		}
		n.State |= flagIf(has(state, sdk.TVIS_SELECTED), desktop.Selected) | flagIf(has(state, sdk.TVIS_EXPANDED), desktop.Expanded)
		items = append(items, n)
	}
	return items
}
