package atspi

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
)

const (
	// inFlight is how many controls are asked at once.
	inFlight = 128
	// maxOffscreen bounds the controls that are read although they are scrolled out of view.
	maxOffscreen = 200
)

// walk reads a tree a level at a time, so that a limit on nodes cuts off the same ones every time.
type walk struct {
	ctx      context.Context
	link     *link
	top      ref
	toolkit  toolkit
	mapping  mapping // of the top
	budget   int
	popups   bool // descend into the open menus that hang under the window's controls
	partial  atomic.Bool
	unmapped atomic.Bool // a web page fits no mapping
}

// control is a node while it is being read.
type control struct {
	ref
	id         desktop.NodeID // set by namePlace
	parent     *control
	row        int
	mapping    mapping
	drift      image.Point     // the part of its mapping that undoDrift has added
	clip       image.Rectangle // the part of the desktop in which it can show
	scrolls    bool            // it is inside something that scrolls
	inDocument bool
	inFirefox  bool // in one of its pages

	role     role
	states   states
	columns  int           // of a table
	node     *desktop.Node // nil if it is hidden
	children []*control
}

func (c *control) adopt(r ref, row int) {
	if r.isNull() {
		return
	}
	child := &control{ref: r, parent: c, row: row, mapping: c.mapping, clip: c.clip, scrolls: c.scrolls, inDocument: c.inDocument}
	child.inFirefox, child.drift = c.inFirefox, c.drift
	if scrolling(c) {
		child.clip, child.scrolls = c.clip.Intersect(c.node.Bounds), true
		child.inDocument = c.inDocument || c.node.Role == desktop.RoleDocument
	}
	c.children = append(c.children, child)
}

// namePlace gives the child that was adopted last an id by its index, or its row and column. Java and Calc make a new object
// for an item each time that they are asked.
func (c *control) namePlace(r ref, place ...int) {
	if !r.isNull() {
		c.children[len(c.children)-1].id = c.node.ID + desktop.NodeID(placeMark+fmt.Sprint(place))
	}
}

func scrolling(c *control) bool {
	switch c.node.Role {
	case desktop.RoleDocument:
		return true
	case desktop.RoleList, desktop.RoleTable, desktop.RoleTree:
		return !c.inDocument // there these are mere markup
	}
	return c.role == roleScrollPane || c.role == roleViewport
}

// run reads all that shows before anything that is out of view. It gives no tree rather than a misplaced one.
func (w *walk) run(clip image.Rectangle) desktop.Tree {
	top := &control{ref: w.top, mapping: w.mapping, clip: clip}
	deferred := w.descend([]*control{top})
	w.budget = min(w.budget, maxOffscreen)
	for len(deferred) > 0 {
		deferred = w.descend(deferred)
	}
	if w.unmapped.Load() {
		return desktop.Tree{}
	}
	if w.ctx.Err() != nil || !w.link.isOpen() {
		w.partial.Store(true)
	}
	return desktop.Tree{Root: top.assemble(w.toolkit), Partial: w.partial.Load()}
}

// descend reads a level and those below it, and returns the children of the controls that are out of view.
func (w *walk) descend(level []*control) (deferred []*control) {
	for len(level) > 0 && w.ctx.Err() == nil {
		if len(level) > w.budget {
			level = level[:max(w.budget, 0)]
			w.partial.Store(true)
		}
		each(level, w.read)
		var next []*control
		for _, c := range level {
			if c.node == nil {
				continue
			}
			w.budget--
			if c.node.State.Has(desktop.Offscreen) {
				deferred = append(deferred, c.children...)
			} else {
				next = append(next, c.children...)
			}
		}
		level = next
	}
	return deferred
}

func each[T any](items []T, work func(T)) {
	var group errgroup.Group
	group.SetLimit(inFlight)
	for _, item := range items {
		group.Go(diag.Guarded(func() error { work(item); return nil }))
	}
	if err := group.Wait(); err != nil {
		panic(err) // again, on the goroutine that is guarded
	}
}

func (w *walk) read(c *control) {
	state := ask[states](w.ctx, w.link, c.ref, accessible+".GetState")
	kind := ask[role](w.ctx, w.link, c.ref, accessible+".GetRole")
	c.states, c.role = state.value(), kind.value()
	if w.toolkit == gtk4Toolkit && c.states.has(stateVisible) { // it tells only of its windows that they show
		c.states |= stateShowing
	}
	if c.isHidden() {
		return
	}
	area, name := askExtents(w.ctx, w.link, c.ref), askProperty[string](w.ctx, w.link, c.ref, accessible, "Name")
	node := &desktop.Node{ID: cmp.Or(c.id, idOf(c.ref)), Role: c.role.translate(), State: c.states.translate(c.role), Row: c.row}
	reported := area.value().rect()
	if box := area.value(); w.toolkit == javaToolkit && c.role == roleLabel && box.Width > 0 && box.Height == 0 {
		box.Height = 1 // a table's heading
		reported = box.rect()
	}
	if !c.remap(reported) {
		w.unmapped.Store(true)
		return
	}
	c.undoDrift(reported)
	node.Bounds, node.Name = c.mapping.apply(reported), name.value()
	if !c.place(node, w.toolkit) {
		return
	}
	if c.inDocument && (c.role == roleList || c.role == roleListItem) && !c.states.has(stateSelectable) {
		node.Role, node.Name = desktop.RoleGeneric, "" // a bulleted list is only text
	}
	c.markLayer(node)
	c.node = node
	c.inFirefox = c.inFirefox || c.role == roleWebPage && w.isFirefox(c.ref)
	w.describe(c)
	if c.node != nil && c.inFirefox && !w.popups {
		w.ownText(c)
	}
	if w.ctx.Err() != nil {
		c.node = nil // half a description could pass for an empty field
	}
}

// remap gives a web page its own mapping, which its frames inherit. It reports false if none fits.
func (c *control) remap(reported image.Rectangle) (ok bool) {
	if c.role != roleWebPage || c.inDocument || c.mapping == physical || reported.Empty() || !c.states.has(stateShowing) {
		return true
	}
	view := c.clip
	if c.parent != nil && !c.parent.node.Bounds.Empty() {
		view = c.parent.node.Bounds
	}
	c.mapping, ok = c.mapping.ofPage(reported, view)
	return ok
}

// markLayer recognises the dialogs and child forms that a window holds.
func (c *control) markLayer(node *desktop.Node) {
	switch {
	case c.parent == nil || node.Role != desktop.RoleGeneric:
	case c.states.has(stateModal):
		node.Role, node.State = desktop.RoleDialog, node.State|desktop.Modal
	case c.role == roleDialog:
		node.Role = desktop.RoleDialog
	case (c.role == roleInternalFrame || c.role == roleFrame) && (c.parent.role == roleLayeredPane || c.parent.role == roleDesktopPane):
		node.Role, node.State = desktop.RoleGroup, node.State|desktop.Floating
		if c.states.has(stateActive) {
			node.State |= desktop.Focused
		}
	}
}

// isHidden spares most hidden controls any further question.
func (c *control) isHidden() bool {
	mayShow := c.states.has(stateShowing) || c.scrolls || c.parent == nil || c.role == roleTab
	return !mayShow || c.states.has(stateDefunct) || c.role == roleSeparator || c.role == roleTearOff
}

// place decides whether a control shows, is scrolled out of view, or is hidden, when it reports false.
func (c *control) place(node *desktop.Node, kit toolkit) bool {
	showing := c.states.has(stateShowing) || c.parent == nil
	if c.role == roleViewport && c.parent != nil && c.parent.role == roleScrollPane && c.states.has(stateVisible) && kit != javaToolkit {
		// GTK reports a viewport as scrolled along with its contents, and as not showing once that is a page or more.
		node.Bounds, showing = c.parent.node.Bounds, true
	}
	switch {
	case showing && node.Bounds.Overlaps(c.clip):
		if c.scrolls { // so that its middle is a point that can be clicked
			node.Bounds = node.Bounds.Intersect(c.clip)
		}
		return true
	case c.role == roleTab && c.states.has(stateSelected):
		node.Role, node.Name, node.State = desktop.RoleGeneric, "", 0 // GTK keeps a page under its tab, shown or not
		return true
	case showing && node.Bounds.Empty() && slices.Contains(containers, node.Role):
		return true // its children may have a place all the same
	case c.isOutOfView(node.Bounds, showing):
		node.State |= desktop.Offscreen
		return true
	}
	return false
}

func (c *control) isOutOfView(bounds image.Rectangle, showing bool) bool {
	placed := c.states.has(stateVisible) && !bounds.Empty()
	squeezed := c.inDocument && !showing // a browser squeezes what is out of view against the edge
	return c.row > 0 || placed && (c.scrolls && !bounds.Overlaps(c.clip) || squeezed)
}

var containers = []desktop.Role{desktop.RoleGeneric, desktop.RoleGroup, desktop.RoleMenu}

// assemble links the nodes that were read.
func (c *control) assemble(kit toolkit) *desktop.Node {
	if c.node == nil {
		return nil
	}
	for _, child := range c.children {
		if node := child.assemble(kit); node != nil {
			c.node.Children = append(c.node.Children, node)
		}
	}
	switch kit {
	case javaToolkit:
		normalizeJava(c)
	case gtk4Toolkit:
		normalizeGTK4(c.node)
	}
	normalize(c, kit)
	c.stack(kit)
	return c.node
}
