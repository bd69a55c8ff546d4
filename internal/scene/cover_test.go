package scene

import (
	"image"
	"testing"

	"deskbot/internal/desktop"
)

// stacked makes a node whose children lie over one another in this order. Its name is its id.
func stacked(role desktop.Role, name string, box image.Rectangle, children ...*desktop.Node) *desktop.Node {
	for i, child := range children {
		child.Z = i + 1
	}
	return &desktop.Node{ID: desktop.NodeID(name), Role: role, Name: name, Bounds: box, Children: children}
}

func TestCoverAt(t *testing.T) {
	window, spot, below := image.Rect(0, 0, 400, 300), image.Rect(10, 10, 110, 40), image.Rect(0, 50, 400, 300)
	const generic, button, text = desktop.RoleGeneric, desktop.RoleButton, desktop.RoleText
	target := func(role desktop.Role) *desktop.Node { return stacked(role, "Target", spot) }
	for name, c := range map[string]struct {
		nodes   []*desktop.Node
		hit     desktop.NodeID
		covered bool
	}{
		"a later button":    {[]*desktop.Node{target(button), stacked(button, "Other", spot)}, "", true},
		"an earlier button": {[]*desktop.Node{stacked(button, "Other", spot), target(button)}, "", false},
		"the program says that the earlier one is on top": {[]*desktop.Node{stacked(button, "Other", spot), target(button)}, "Other", true},
		"the program says that the target is on top":      {[]*desktop.Node{target(button), stacked(button, "Other", spot)}, "Target", false},
		"an empty focus frame":                            {[]*desktop.Node{target(button), stacked(generic, "frame", spot.Inset(-2))}, "", false},
		"a layer of layout":                               {[]*desktop.Node{target(button), stacked(generic, "layer", window, stacked(button, "Other", below))}, "", false},
		"a toast's margin": {[]*desktop.Node{
			target(button), stacked(generic, "toast", image.Rect(0, 0, 300, 60), stacked(text, "Saved", image.Rect(200, 10, 290, 40))),
		}, "", true},
		"a floating label":                {[]*desktop.Node{target(desktop.RoleTextBox), stacked(text, "Town", spot)}, "Town", false},
		"a control that is scrolled away": {[]*desktop.Node{target(button), stacked(generic, "view", below, stacked(button, "Other", spot))}, "", false},
		"a target that is scrolled away":  {[]*desktop.Node{stacked(button, "Other", spot), stacked(generic, "view", below, target(button))}, "", true},
	} {
		pane := &Pane{tree: stacked(generic, "root", window, c.nodes...)}
		pane.Top = flatten(pane.tree.Children, window)
		pane.arrange()
		e := pane.where(func(e *Element) bool { return e.Node == "Target" })[0]
		if cover := e.CoverAt(e.Point(), []desktop.NodeID{c.hit}); (cover != nil) != c.covered {
			t.Errorf("%s: got the cover %v", name, cover)
		}
	}
}
