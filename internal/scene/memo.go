package scene

import (
	"image"
	"maps"
	"slices"
	"sync"
	"time"

	"deskbot/internal/desktop"
)

// memoTime is how long a Memo keeps what it has read.
const memoTime = 2 * time.Second

// Memo spares a job the reading of windows whose pixels are as they were. Its zero value is ready for use, and a nil one
// keeps nothing.
type Memo struct {
	mu    sync.Mutex
	trees map[desktop.WindowID]memo[desktop.Tree]
	drawn map[desktop.WindowID]memo[[]*desktop.Node]
	timer *time.Timer
}

type memo[T any] struct {
	window  desktop.Window
	picture *image.RGBA
	skipped []image.Rectangle
	read    time.Time
	value   T
}

func (m memo[T]) fits(pane *Pane) bool {
	return m.window == pane.Window && Identical(m.picture, pane.Picture)
}

// tree returns the tree of a window that a dialog has blocked since it was read.
func (m *Memo) tree(pane *Pane) (tree desktop.Tree, ok bool) {
	if m == nil {
		return tree, false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := m.trees[pane.Window.ID]
	return kept.value, time.Since(kept.read) < memoTime && kept.fits(pane)
}

func (m *Memo) keepTree(pane *Pane, tree desktop.Tree) {
	m.change(func() {
		m.trees[pane.Window.ID] = memo[desktop.Tree]{window: pane.Window, picture: pane.Picture, read: time.Now(), value: tree}
	})
}

// nodes returns what was found in the same pixels.
func (m *Memo) nodes(pane *Pane, skipped []image.Rectangle) (nodes []*desktop.Node, ok bool) {
	m.change(func() {
		kept := m.drawn[pane.Window.ID]
		nodes, ok = kept.value, kept.fits(pane) && slices.Equal(kept.skipped, skipped)
	})
	return nodes, ok
}

func (m *Memo) keepNodes(pane *Pane, skipped []image.Rectangle, nodes []*desktop.Node) {
	m.change(func() {
		m.drawn[pane.Window.ID] = memo[[]*desktop.Node]{pane.Window, pane.Picture, skipped, time.Now(), nodes}
	})
}

// keepOnly drops the windows that have closed.
func (m *Memo) keepOnly(all Windows) {
	m.change(func() {
		maps.DeleteFunc(m.trees, func(id desktop.WindowID, _ memo[desktop.Tree]) bool { return !all.Has(id) })
		maps.DeleteFunc(m.drawn, func(id desktop.WindowID, _ memo[[]*desktop.Node]) bool { return !all.Has(id) })
	})
}

// change also has the pictures let go once the job is idle.
func (m *Memo) change(do func()) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		m.trees, m.drawn = map[desktop.WindowID]memo[desktop.Tree]{}, map[desktop.WindowID]memo[[]*desktop.Node]{}
		m.timer = time.AfterFunc(memoTime, func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			clear(m.trees)
			clear(m.drawn)
		})
	}
	m.timer.Reset(memoTime)
	do()
}
