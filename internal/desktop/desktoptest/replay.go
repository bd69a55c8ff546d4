package desktoptest

import (
	"archive/zip"
	"image"
	"image/draw"
	"slices"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/snapshot"
)

// Replay opens the windows that `deskbot doctor --report FILE --window TITLE` saved, on the monitors that they were on,
// and returns the topmost. They give the saved trees and pictures, and their controls take input as any of the fake's
// do. What the program makes of that is for the test to say.
func (d *Desktop) Replay(report string) (*Window, error) {
	files, err := zip.OpenReader(report)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	saved, err := snapshot.Read(files)
	if err != nil {
		return nil, err
	}
	defer d.lock()()
	d.monitors = saved.Monitors
	var top *Window
	for _, pane := range slices.Backward(saved.Panes) {
		top = &Window{d: d, info: pane.Window, saved: &pane, onKey: map[string]func(){}}
		d.lastID = max(d.lastID, int(pane.Window.ID))
		if root := pane.Tree.Root; root != nil {
			top.restore(nil, root.Children)
		}
		top.raise()
	}
	return top, nil
}

func (w *Window) restore(parent *Control, nodes []*desktop.Node) {
	for _, node := range nodes {
		c := &Control{window: w, parent: parent, node: *node, onClick: map[int]func(){}}
		c.node.Bounds, c.node.Children = node.Bounds.Sub(w.info.Client.Min), nil
		if node.State.Has(desktop.Focused) {
			w.focus, c.node.State = c, node.State&^desktop.Focused
		}
		c.saved = new(c.node)
		w.controls = append(w.controls, c)
		w.restore(c, node.Children)
	}
}

// Find returns the first control that matches, or nil. It is for a window that is replayed.
func (w *Window) Find(matches func(desktop.Node) bool) *Control {
	defer w.d.lock()()
	if at := slices.IndexFunc(w.controls, func(c *Control) bool { return matches(c.node) }); at >= 0 {
		return w.controls[at]
	}
	return nil
}

// savedClient returns a replayed window's client area, which keeps its distance from the frame.
func (w *Window) savedClient() image.Rectangle {
	then, now := w.saved.Window, w.info.Frame
	return image.Rectangle{Min: now.Min.Add(then.Client.Min.Sub(then.Frame.Min)), Max: now.Max.Add(then.Client.Max.Sub(then.Frame.Max))}
}

// restoreTree gives a replayed window's tree what it has besides its controls.
func (w *Window) restoreTree(tree *desktop.Tree) error {
	saved := w.saved.Tree
	if saved.Root == nil {
		return desktop.ErrNoTree
	}
	root := *saved.Root
	root.Bounds, root.Children = root.Bounds.Add(w.info.Frame.Min.Sub(w.saved.Window.Frame.Min)), tree.Root.Children
	saved.Root, saved.Partial = &root, saved.Partial || tree.Partial
	*tree = saved
	return nil
}

func (w *Window) paintSaved(picture *image.RGBA) {
	draw.Draw(picture, w.savedClient(), w.saved.Picture, w.saved.Picture.Rect.Min, draw.Src)
}

// looksAsSaved reports a replayed control that the saved picture still shows rightly.
func (c *Control) looksAsSaved() bool {
	return c.saved != nil && c.saved.Name == c.node.Name && c.saved.Value == c.node.Value && c.saved.State == c.node.State
}

// passesClicks reports a replayed node that a click goes through: a layout, a button's caption, or what is out of view.
func (c *Control) passesClicks() bool {
	passive := []desktop.Role{desktop.RoleGeneric, desktop.RoleGroup, desktop.RoleText, desktop.RoleImage}
	return c.saved != nil && len(c.onClick) == 0 && (slices.Contains(passive, c.node.Role) || c.node.State.Has(desktop.Offscreen))
}
