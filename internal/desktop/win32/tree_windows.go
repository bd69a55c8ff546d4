package win32

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/windows"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/win32/sdk"
)

const (
	// treeTime bounds a reading whose context has no earlier deadline.
	treeTime = 10 * time.Second
	// wakeTime is how long a browser gets to describe its page for the first time.
	wakeTime = time.Second
)

// treeReader holds the state of one read of a window's child windows and their items.
type treeReader struct {
	messenger
	focus    sdk.HWND
	controls map[desktop.NodeID]control
	hidden   map[desktop.NodeID]bool
	overlays map[desktop.NodeID]bool // windows that let a click through
	drawn    []*desktop.Node         // buttons that their program draws, which may be check boxes
	pages    []sdk.HWND              // Chromium's

	partial, timedOut, sparse bool
}

// Tree reads the child windows, lays them over what UI Automation describes, and asks MSAA or the controls themselves
// about the windows that are still empty. Each step has its share of the time, and the later ones can fail.
func (d *Desktop) Tree(ctx context.Context, w desktop.Window, maxNodes int) (desktop.Tree, error) {
	h, err := reach(w)
	if errors.Is(err, desktop.ErrElevated) {
		err = fmt.Errorf("%w: %w", desktop.ErrNoTree, err)
	}
	if err != nil {
		return desktop.Tree{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, treeTime)
	defer cancel()
	if isJava(w.Class) {
		if tree, err := javaTree(ctx, h, maxNodes); !errors.Is(err, desktop.ErrNoTree) {
			return tree, err
		}
	}
	return onThread(ctx, func(ctx context.Context) (desktop.Tree, error) {
		if err := answers(ctx, h); err != nil {
			return desktop.Tree{}, err
		}
		r := &treeReader{
			messenger: messenger{ctx: ctx}, focus: d.focusIn(h),
			controls: map[desktop.NodeID]control{}, hidden: map[desktop.NodeID]bool{}, overlays: map[desktop.NodeID]bool{},
		}
		// A dialog disables its owner as a whole, which the list of windows says; the controls are as they were.
		self := sibling{bounds: h.Bounds(), style: h.Style() &^ sdk.WS_DISABLED, control: r.control(h)}
		root := r.window(h, self, self.bounds)
		root.Name = w.Title
		if w.Class == menuClass {
			root.Role = desktop.RoleMenu
		}
		if r.err == nil {
			root = merge(r.describe(d, w, maxNodes), root, r.hidden)
			dropOverlays(root, r.overlays)
		}
		if w.Class == menuClass && lacksContents(root) {
			root.Children = menuItems(0, sdk.Handle(r.send(h, sdk.MN_GETHMENU, 0, 0)))
		}
		r.fill(root, w.Scale, maxNodes)
		markCanvases(root)
		stackWindowless(root, isQt(w.Class))
		cut := trim(root, maxNodes)
		if len(root.Children) == 0 && !cut {
			return desktop.Tree{}, cmp.Or(r.err, fmt.Errorf("%w: %s draws its own controls", desktop.ErrNoTree, w.App))
		}
		unreadMenu := !has(self.style, sdk.WS_CHILD) && sdk.GetMenu(h) != 0 && !hasMenuBar(root)
		late := r.timedOut || r.err != nil
		return desktop.Tree{
			Root: root, Partial: r.partial || cut || late, TimedOut: late,
			Sparse: r.sparse || late || unreadMenu || isSparse(w.Class) || lacksLabels(root),
		}, nil
	})
}

// describe returns what UI Automation knows of the window, or nil. Chromium describes a page only some time after it has been
// shown that somebody listens.
func (r *treeReader) describe(d *Desktop, w desktop.Window, maxNodes int) *desktop.Node {
	ctx, cancel := share(r.ctx, 0.75)
	defer cancel()
	for _, page := range r.pages {
		r.wake(ctx, page)
	}
	tree, err := d.Describe(ctx, w, maxNodes)
	if len(r.pages) > 0 {
		_, woken := d.woken.LoadOrStore(w.ID, true)
		for began := time.Now(); !woken && !hasPage(tree.Root) && time.Since(began) < wakeTime && pause(ctx, wakeTime/10) == nil; {
			tree, err = d.Describe(ctx, w, maxNodes)
		}
	}
	r.partial, r.timedOut = tree.Partial, tree.TimedOut
	r.sparse = r.sparse || err != nil || (len(r.pages) > 0 || toolkitOf(w.Class) == "Chrome") && !hasPage(tree.Root)
	return tree.Root
}

// wake asks a page what a screen reader would: for the object that Chromium watches, and for a name.
func (r *treeReader) wake(ctx context.Context, page sdk.HWND) {
	const screenReaderObject = 1
	r.send(page, sdk.WM_GETOBJECT, 0, screenReaderObject)
	_, _ = onThread(ctx, func(context.Context) (string, error) { // whether it helped shows in the tree
		return inApartment(windows.COINIT_MULTITHREADED, func() (string, error) {
			client := accessibleOf(page)
			defer client.object.Release()
			return client.text(sdk.IAccessible_get_accName), nil
		})
	})
}

// window describes a window and those in it. Of the desktop, view is the part in which it can be seen.
func (r *treeReader) window(h sdk.HWND, self sibling, view image.Rectangle) *desktop.Node {
	n := &desktop.Node{ID: windowID(uintptr(h)), Bounds: self.bounds}
	r.controls[n.ID] = self.control
	n.Role, n.State = self.control.describe(self.style)
	n.State |= flagIf(!n.Bounds.Overlaps(view), desktop.Offscreen) |
		flagIf(h == r.focus || self.control == comboControl && sdk.IsChild(h, r.focus), desktop.Focused)
	r.contents(h, self, n)
	children := h.Children()
	if len(children) == 0 || self.control == comboControl { // its edit control is part of it
		return n
	}
	client, scrolls := h.Client(), has(self.style, sdk.WS_VSCROLL|sdk.WS_HSCROLL)
	var above []sibling
	for _, child := range children {
		s := sibling{style: child.Style() | self.style&sdk.WS_DISABLED}
		if !has(s.style, sdk.WS_VISIBLE) {
			continue
		}
		s.bounds = child.Bounds()
		if s.bounds.Empty() {
			continue
		}
		if isClickThrough(child.ExStyle()) {
			r.overlays[windowID(uintptr(child))] = true
			continue
		}
		s.control = r.control(child)
		if s.control == customControl {
			s.family = familyOf(child.Class(), child.ExStyle())
		}
		// VB6 hides the pages of a tab by moving their controls far away.
		if s.buried(above) || !s.bounds.Overlaps(client) && !scrolls {
			r.hidden[windowID(uintptr(child))] = true
			continue
		}
		r.sparse = r.sparse || paintsItsLabels(child.Class())
		if child.Class() == pageClass {
			r.pages = append(r.pages, child)
		}
		node := r.window(child, s, view.Intersect(client))
		if r.err != nil && len(node.Children) == 0 { // it may lack its text
			break
		}
		if has(child.ExStyle(), sdk.WS_EX_MDICHILD) {
			node.Role, node.Name, node.Z = desktop.RoleGroup, child.Title(), len(children)-len(above)
			node.State |= desktop.Floating
		}
		above, n.Children = append(above, s), append(n.Children, node)
	}
	return n
}

// contents asks a standard control for its text and state.
func (r *treeReader) contents(h sdk.HWND, self sibling, n *desktop.Node) {
	switch self.control {
	case buttonControl:
		n.Name = caption(r.text(h))
		if self.style&sdk.BS_TYPEMASK == sdk.BS_OWNERDRAW {
			r.drawn = append(r.drawn, n)
		}
		if n.Role == desktop.RoleCheckBox || n.Role == desktop.RoleRadio {
			n.State |= flagIf(r.number(h, sdk.BM_GETCHECK, 0) == sdk.BST_CHECKED, desktop.Checked)
		}
	case staticControl:
		if n.Role != desktop.RoleText {
			return
		}
		n.Name = unixLines(r.text(h))
		if !has(self.style, sdk.SS_NOPREFIX) {
			n.Name = withoutAccessKeys(n.Name)
		}
		if n.Name == "" {
			n.Role = desktop.RoleGeneric
		}
	case editControl, richEditControl, dateControl:
		if !n.State.Has(desktop.Secret) { // EM_SETPASSWORDCHAR sets the style too
			n.Value = unixLines(r.text(h))
		}
	case comboControl:
		edit := editOfCombo(h)
		n.Value = r.text(cmp.Or(edit, h))
		n.State |= flagIf(edit != 0, desktop.Editable) | flagIf(r.number(h, sdk.CB_GETDROPPEDSTATE, 0) != 0, desktop.Expanded)
	case trackbarControl:
		n.Value = strconv.Itoa(r.number(h, sdk.TBM_GETPOS, 0))
	case progressControl:
		n.Value = strconv.Itoa(r.number(h, sdk.PBM_GETPOS, 0))
	case listBoxControl:
		n.Count = r.number(h, sdk.LB_GETCOUNT, 0)
	case listViewControl:
		n.Count = r.number(h, sdk.LVM_GETITEMCOUNT, 0)
	}
}

// editOfCombo returns the field of a combo box that takes text, or 0. The style does not tell: the one in a file dialog
// is a plain list, into which the dialog has put a field.
func editOfCombo(h sdk.HWND) sdk.HWND {
	if edit := sdk.FindWindowEx(h, 0, sdk.Wide("Edit"), nil); has(edit.Style(), sdk.WS_VISIBLE) {
		return edit
	}
	return 0
}

// fill adds the menu bar and the contents of the windows that are still empty.
func (r *treeReader) fill(root *desktop.Node, scale float64, maxNodes int) {
	var unknown []*desktop.Node
	for n := range nodes(root) {
		if slices.Contains(r.drawn, n) { // UI Automation has not described it
			unknown = append(unknown, n)
		}
		c, isChild := r.controls[n.ID]
		if !isChild || r.err != nil || !c.hasItems() || !lacksContents(n) || n.State.Has(desktop.Offscreen) {
			continue
		}
		items, ok := r.items(sdk.HWND(addressOf(n.ID).handle), c)
		n.Children = append(items, n.Children...)
		if !ok {
			unknown = append(unknown, n)
		}
	}
	if !hasMenuBar(root) {
		root.Children = append(menuBar(sdk.HWND(addressOf(root.ID).handle)), root.Children...)
	}
	if r.err != nil || len(unknown) == 0 {
		return
	}
	handles := make([]sdk.HWND, len(unknown))
	for i, n := range unknown {
		handles[i] = sdk.HWND(addressOf(n.ID).handle)
	}
	ctx, cancel := share(r.ctx, 0.9)
	defer cancel()
	found, err := onThread(ctx, func(ctx context.Context) (accessibleTrees, error) {
		return readAccessibles(ctx, handles, scale, maxNodes)
	})
	r.partial, r.timedOut = r.partial || found.partial, r.timedOut || found.timedOut || err != nil
	for i, tree := range found.roots {
		graft(unknown[i], tree)
	}
}
