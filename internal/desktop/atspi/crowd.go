package atspi

import "time"

const (
	// leastCrowd is how many children a control has when those out of view would use a tree's budget up.
	leastCrowd = 2 * maxOffscreen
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
// ever read out of view.
func (w *walk) childrenInView(c *control) []ref {
	if !c.scrolls || w.toolkit == javaToolkit {
		return w.children(c.ref)
	}
	known := w.link.crowd.Load()
	if known != nil && known.parent == c.ref && time.Since(known.read) < crowdTime && w.count(c.ref) == len(known.children) {
		if kept, alive := w.thin(known.children); alive {
			return kept
		}
	}
	children := w.children(c.ref)
	if len(children) < leastCrowd {
		return children
	}
	w.link.crowd.Store(&crowd{parent: c.ref, children: children, read: time.Now()})
	kept, _ := w.thin(children)
	return kept
}

// thin also reports whether all of the children still exist.
func (w *walk) thin(children []ref) (kept []ref, alive bool) {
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
