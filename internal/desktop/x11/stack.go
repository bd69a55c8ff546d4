//go:build linux

package x11

import (
	"cmp"
	"context"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jezek/xgb/xproto"

	"deskbot/internal/desktop"
)

// kinds maps the endings of _NET_WM_WINDOW_TYPE's values.
var kinds = []struct {
	suffix string
	kind   desktop.Kind
}{
	{"DIALOG", desktop.KindDialog}, {"TOOLTIP", desktop.KindTooltip}, {"DND", desktop.KindTooltip},
	{"NOTIFICATION", desktop.KindAlert}, {"SPLASH", desktop.KindAlert},
	{"DOCK", desktop.KindShell}, {"DESKTOP", desktop.KindShell},
	{"POPUP_MENU", desktop.KindMenu}, {"DROPDOWN_MENU", desktop.KindMenu}, {"COMBO", desktop.KindMenu},
}

// layer is a window in the stacking order.
type layer struct {
	desktop.Window
	top   xproto.Window // the child of the root that holds it
	popup bool          // it bypasses the window manager
}

// Windows lists the windows, topmost first.
func (d *Desktop) Windows(ctx context.Context) ([]desktop.Window, error) {
	layers, err := within(ctx, d.layers)
	windows := make([]desktop.Window, len(layers))
	for i, l := range layers {
		windows[i] = l.Window
	}
	return windows, err
}

// WindowAt asks the server, which knows the shapes of windows.
func (d *Desktop) WindowAt(ctx context.Context, p image.Point) (desktop.WindowID, error) {
	return within(ctx, func() (desktop.WindowID, error) {
		layers, err := d.x.stack()
		if err != nil || !p.In(image.Rect(0, 0, 1<<15, 1<<15)) {
			return 0, err
		}
		hit, err := xproto.TranslateCoordinates(d.x.Conn, d.x.root, d.x.root, int16(p.X), int16(p.Y)).Reply()
		if err != nil {
			return 0, err
		}
		for _, l := range layers {
			if l.top == hit.Child && !l.Minimized {
				return l.ID, nil
			}
		}
		return 0, nil
	})
}

// stack finds the windows, topmost first, without describing them.
func (x *conn) stack() ([]layer, error) {
	managed := x.property(x.root, "_NET_CLIENT_LIST")
	tree, err := xproto.QueryTree(x.Conn, x.root).Reply()
	if err != nil {
		return nil, err
	}
	attributes := make([]xproto.GetWindowAttributesCookie, len(tree.Children))
	for i, top := range tree.Children {
		attributes[i] = xproto.GetWindowAttributes(x.Conn, top)
	}
	clients := map[xproto.Window]uint32{}
	for _, client := range managed.numbers() {
		if top, err := x.topLevel(xproto.Window(client)); err == nil {
			clients[top] = client
		}
	}
	hasManager := x.manager() != xproto.WindowNone
	var layers []layer
	for i, top := range slices.Backward(tree.Children) {
		a, err := attributes[i].Reply()
		if err != nil {
			continue // it closed meanwhile
		}
		l, shown := layer{top: top}, a.MapState == xproto.MapStateViewable
		switch client, ok := clients[top]; {
		case ok:
			l.ID, l.Minimized = desktop.WindowID(client), !shown
		case shown && a.Class == xproto.WindowClassInputOutput && (a.OverrideRedirect || !hasManager):
			l.ID, l.popup = desktop.WindowID(top), a.OverrideRedirect
		default:
			continue
		}
		layers = append(layers, l)
	}
	return layers, nil
}

// manager returns the window that shows a window manager to be running, or none.
func (x *conn) manager() xproto.Window {
	return x.property(x.root, "_NET_SUPPORTING_WM_CHECK").window()
}

// focus returns the top-level window that gets the keys, or none.
func (x *conn) focus() (xproto.Window, error) {
	reply, err := xproto.GetInputFocus(x.Conn).Reply()
	switch {
	case err != nil || reply.Focus == xproto.InputFocusNone:
		return xproto.WindowNone, err
	case reply.Focus == xproto.InputFocusPointerRoot || reply.Focus == x.root:
		pointer, err := xproto.QueryPointer(x.Conn, x.root).Reply()
		if err != nil {
			return xproto.WindowNone, err
		}
		return pointer.Child, nil
	}
	top, _ := x.topLevel(reply.Focus) // none, if it closed meanwhile
	return top, nil
}

func (d *Desktop) layers() ([]layer, error) {
	stack, err := d.x.stack()
	if err != nil {
		return nil, err
	}
	answers := make([]func() bool, len(stack))
	for i := range stack {
		answers[i] = d.x.describe(&stack[i])
	}
	focus, err := d.x.focus()
	if err != nil {
		return nil, err
	}
	scale, ownTerminal := d.x.scale(), os.Getenv("WINDOWID")
	var layers []layer
	for i, answer := range answers {
		if !answer() {
			continue
		}
		l := stack[i]
		l.Scale, l.Active = scale, l.top == focus
		l.Own = l.Kind != desktop.KindShell && d.hosts()[l.PID] && !isLauncher(l.App) ||
			ownTerminal == strconv.FormatUint(uint64(l.ID), 10)
		layers = append(layers, l)
	}
	relate(layers)
	return layers, nil
}

// describe asks about l. The function that it returns fills l in, and reports whether l is worth listing.
func (x *conn) describe(l *layer) func() bool {
	id := xproto.Window(l.ID)
	var (
		title, oldTitle = x.property(id, "_NET_WM_NAME"), x.property(id, "WM_NAME")
		class, types    = x.property(id, "WM_CLASS"), x.property(id, "_NET_WM_WINDOW_TYPE")
		state, owner    = x.property(id, "_NET_WM_STATE"), x.property(id, "WM_TRANSIENT_FOR")
		frame, shadow   = x.property(id, "_NET_FRAME_EXTENTS"), x.property(id, "_GTK_FRAME_EXTENTS")
		pid, claimedPID = x.askPID(id), x.property(id, "_NET_WM_PID")
		bounds          = x.askBounds(id)
	)
	return func() bool {
		area, err := bounds()
		if err != nil || l.popup && (area.Dx() < 4 || area.Dy() < 4 || area.Max.X <= 0 || area.Max.Y <= 0) {
			return false // toolkits park helper windows out of sight
		}
		l.Client = grow(area, shadow.numbers(), -1)
		l.Frame = grow(l.Client, frame.numbers(), 1)
		l.Owner = desktop.WindowID(owner.window())
		l.Modal = state.holds("_NET_WM_STATE_MODAL")
		l.Minimized = l.Minimized || state.holds("_NET_WM_STATE_HIDDEN")
		l.Kind = kindOf(l, types)
		if l.Kind != desktop.KindMenu && l.Kind != desktop.KindTooltip { // toolkits give these the program's name
			l.Title = cmp.Or(title.text(), oldTitle.text())
		}
		_, l.Class, _ = strings.Cut(class.text(), "\x00")
		// The server's word comes first: a sandboxed program knows only its number inside the sandbox.
		for _, candidate := range []int{pid(), int(claimedPID.window())} {
			l.PID, l.App = candidate, programName(candidate)
			if l.App != "" {
				break
			}
		}
		l.App = cmp.Or(l.App, strings.ToLower(l.Class))
		l.Terminal = isTerminal(l.App, l.Class)
		return true
	}
}

// grow moves r's edges by extents, which are left, right, top and bottom.
func grow(r image.Rectangle, extents []uint32, sign int) image.Rectangle {
	if len(extents) != 4 {
		return r
	}
	return image.Rect(r.Min.X-sign*int(extents[0]), r.Min.Y-sign*int(extents[2]),
		r.Max.X+sign*int(extents[1]), r.Max.Y+sign*int(extents[3]))
}

func kindOf(l *layer, types property) desktop.Kind {
	for _, k := range kinds {
		if types.holds("_NET_WM_WINDOW_TYPE_" + k.suffix) {
			return k.kind
		}
	}
	switch {
	case l.popup:
		return desktop.KindMenu
	case l.Owner != 0 || l.Modal:
		return desktop.KindDialog
	}
	return desktop.KindWindow
}

// relate gives an owner to each menu and dialog that names none that is listed, and disables the owners of modal
// dialogs.
func relate(layers []layer) {
	for i := range layers {
		l := &layers[i]
		owner := slices.IndexFunc(layers, func(o layer) bool { return o.ID == l.Owner && o.ID != l.ID })
		if owner < 0 && (l.popup || l.Owner != 0 || l.Modal) && l.Kind != desktop.KindAlert {
			owner = likelyOwner(layers, i)
		}
		if owner < 0 {
			l.Owner = 0
			if l.popup && l.Kind == desktop.KindMenu {
				l.Kind = desktop.KindAlert // a pop-up that belongs to no window
			}
			continue
		}
		l.Owner = layers[owner].ID
		if l.Modal && !l.Minimized && !l.popup {
			layers[owner].Disabled = true
		}
	}
}

// likelyOwner picks, below layers[i], the same program's active window or else its topmost.
func likelyOwner(layers []layer, i int) int {
	found := -1
	for j := i + 1; j < len(layers); j++ {
		o := layers[j]
		if o.PID == layers[i].PID && o.PID != 0 && !o.popup && !o.Minimized && o.Owner != layers[i].ID &&
			(found < 0 || o.Active) {
			found = j
		}
	}
	return found
}
