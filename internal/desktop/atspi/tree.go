package atspi

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"deskbot/internal/desktop"
)

// extents is a control's box as its program reports it.
type extents struct{ X, Y, Width, Height int32 }

func askExtents(ctx context.Context, l *link, r ref) answer[extents] {
	const onScreen = uint32(0)
	return ask[extents](ctx, l, r, component+".GetExtents", onScreen)
}

// rect is empty for a control that has no place, which GTK puts at the lowest possible number.
func (e extents) rect() image.Rectangle {
	if e.Width <= 0 || e.Height <= 0 || e.X == math.MinInt32 || e.Y == math.MinInt32 {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(e.Width), int(e.Height)).Add(image.Pt(int(e.X), int(e.Y)))
}

// frame is a top-level window as its program describes it.
type frame struct {
	link    *link
	ref     ref
	name    string
	area    image.Rectangle
	modal   bool
	toolkit toolkit
}

// fit finds the mapping under which f is the window w, if there is one.
func (f frame) fit(w desktop.Window) (mapping, bool) {
	for _, actual := range []image.Rectangle{w.Client, w.Frame} {
		if m, ok := scaled(f.area, actual, rounding); ok {
			return m, true
		}
	}
	if m, ok := cornered(f.area, w.Client); ok && f.name == w.Title { // a size alone says little
		return m, true
	}
	return shadowed(f.area, w.Client)
}

// Tree reads the controls of w. A tree that cannot be laid over the real window counts as none: its boxes may be wrong.
func (c *Controls) Tree(ctx context.Context, w desktop.Window, maxNodes int) (desktop.Tree, error) {
	frames, err := c.frames(ctx, w.PID)
	if err != nil {
		return desktop.Tree{}, err
	}
	var tree desktop.Tree
	if f, m, ok := bestFrame(frames, w); ok {
		tree = (&walk{ctx: ctx, link: f.link, top: f.ref, toolkit: f.toolkit, mapping: m, budget: maxNodes}).run(w.Frame)
	}
	if w.Kind == desktop.KindMenu {
		tree = menuTree(ctx, tree, frames, w, maxNodes)
	}
	if tree.Root == nil || len(tree.Root.Children) == 0 {
		return desktop.Tree{}, cmp.Or(timedOut(ctx), desktop.ErrNoTree)
	}
	frames, _ = c.frames(ctx, w.PID) // again, since one may have opened along with what has just been read
	tree.Modals = len(slices.DeleteFunc(frames, func(f frame) bool { return !f.modal }))
	return tree, nil
}

// bestFrame picks among the frames that fit w: by the title, then by the closer fit.
func bestFrame(frames []frame, w desktop.Window) (best frame, m mapping, ok bool) {
	least := -1.0
	for _, f := range frames {
		fitting, fits := f.fit(w)
		if !fits || w.Kind == desktop.KindMenu && f.name != "" {
			continue
		}
		box := fitting.apply(f.area)
		score := max(likeness(box, w.Frame), likeness(box, w.Client))
		if f.name != "" && f.name == w.Title {
			score++
		}
		if score > least {
			least, best, m, ok = score, f, fitting, true
		}
	}
	return best, m, ok
}

func timedOut(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return fmt.Errorf("the program does not answer: %w", err)
	}
	return nil
}

// frames lists the windows that a process is showing.
func (c *Controls) frames(ctx context.Context, pid int) ([]frame, error) {
	programs, err := c.find(ctx, pid)
	if err != nil {
		return nil, err
	}
	var frames []frame
	for _, p := range programs {
		l, err := c.reach(ctx, p)
		if err != nil {
			return nil, err
		}
		for _, r := range ask[[]ref](ctx, l, p.root, accessible+".GetChildren").value() {
			state := ask[states](ctx, l, r, accessible+".GetState")
			name, area := askProperty[string](ctx, l, r, accessible, "Name"), askExtents(ctx, l, r)
			if !state.value().has(stateShowing | stateVisible) {
				continue
			}
			f := frame{l, r, name.value(), area.value().rect(), state.value().has(stateModal), p.toolkit}
			if f.toolkit == javaToolkit {
				f.area = rootPaneArea(ctx, l, r)
			}
			frames = append(frames, f)
		}
	}
	return frames, timedOut(ctx)
}
