package atspi

import (
	"cmp"
	"slices"
	"time"
)

const (
	// leastCrowd is how many children a control has when those out of view would use a tree's budget up.
	leastCrowd = 2 * maxOffscreen
	// screenful is the most controls that a screen is taken to show.
	screenful = 1000
	// crowdTime is how long their list is kept. GTK takes half a second to list 5,000.
	crowdTime = 10 * time.Second
)

// crowd is the children of a control that has very many.
type crowd struct {
	parent   ref
	children []ref
	read     time.Time
}

// childrenInView lists a control's children. Of a crowd that scrolls it keeps those that show, and as many others as are
// ever read out of view. Of one that overflows the screen it keeps those at the top.
func (w *walk) childrenInView(c *control) []ref {
	thin, least := w.showing, leastCrowd
	if w.toolkit == javaToolkit {
		return w.children(c.ref)
	} else if !c.scrolls {
		thin, least = w.topmost, 2*screenful
	}
	known := w.link.crowd.Load()
	if known != nil && known.parent == c.ref && time.Since(known.read) < crowdTime && w.count(c.ref) == len(known.children) {
		if kept, alive := thin(known.children); alive {
			return kept
		}
	}
	children := w.children(c.ref)
	if len(children) < least {
		return children
	}
	w.link.crowd.Store(&crowd{parent: c.ref, children: children, read: time.Now()})
	kept, _ := thin(children)
	return kept
}

// topmost also reports whether all of the children still exist. Those above the screen come last.
func (w *walk) topmost(children []ref) (kept []ref, alive bool) {
	answers := make(map[ref]answer[extents], len(children))
	for _, child := range children {
		answers[child] = askExtents(w.ctx, w.link, child)
	}
	alive = true
	tops := make(map[ref]uint32, len(children))
	for _, child := range children {
		area, err := answers[child].get()
		tops[child], alive = uint32(area.Y+area.Height), alive && err == nil
	}
	w.partial.Store(true)
	return slices.SortedStableFunc(slices.Values(children), func(a, b ref) int { return cmp.Compare(tops[a], tops[b]) })[:screenful], alive
}

// showing also reports whether all of the children still exist.
func (w *walk) showing(children []ref) (kept []ref, alive bool) {
	answers := make([]answer[states], len(children))
	for i, child := range children {
		answers[i] = ask[states](w.ctx, w.link, child, accessible+".GetState")
	}
	alive = true
	spare := maxOffscreen
	for i, child := range children {
		state, err := answers[i].get()
		switch {
		case err != nil || state.has(stateDefunct):
			alive = false
		case state.has(stateShowing):
			kept = append(kept, child)
		case spare > 0:
			kept = append(kept, child)
			spare--
		default:
			w.partial.Store(true)
		}
	}
	return kept, alive
}
