package atspi

import (
	"image"
	"testing"

	"deskbot/internal/desktop"
)

func TestAScrolledViewportKeepsItsPlace(t *testing.T) {
	view := image.Rect(100, 100, 600, 400)
	for name, c := range map[string]struct {
		reported image.Rectangle
		states   states
	}{
		"a little": {view.Sub(image.Pt(0, 200)), stateVisible | stateShowing},
		"far":      {image.Rectangle{}, stateVisible},
	} {
		pane := &control{role: roleScrollPane, clip: everywhere, node: &desktop.Node{Bounds: view}}
		pane.adopt(ref{":1.1", "/viewport"}, 0)
		viewport, node := pane.children[0], &desktop.Node{Bounds: c.reported}
		viewport.role, viewport.states = roleViewport, c.states
		if !viewport.place(node, usualToolkit) || node.Bounds != view || node.State != 0 {
			t.Errorf("scrolled %s: %+v", name, node)
		}
	}
}
