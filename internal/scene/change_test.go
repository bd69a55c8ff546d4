package scene

import (
	"image"
	"slices"
	"testing"

	"deskbot/internal/desktop"
)

func TestAMessageComesBeforeOtherChangesAndAResizeLast(t *testing.T) {
	form := func(name, status string, by image.Point) []*desktop.Node {
		nodes := []*desktop.Node{
			with(at(0, 0, desktop.RoleTextBox, "Name"), name, 0), at(0, 1, desktop.RoleButton, "Save"), at(0, 2, desktop.RoleText, status),
		}
		for _, n := range nodes {
			n.Bounds = n.Bounds.Add(by)
		}
		return nodes
	}
	const saved, cleared = `text "Ready" is now "Saved Ada"`, `textbox "Name" is now ""`
	for name, c := range map[string]struct {
		frame         image.Rectangle
		value, status string
		want          []string
	}{
		"in place":   {stageWindow.Frame, "", "Saved Ada", []string{saved, cleared}},
		"resized":    {image.Rect(0, 0, 900, 640), "", "Saved Ada", []string{saved, cleared, `window "Orders" was resized`}},
		"moved":      {image.Rect(200, 90, 1000, 690), "", "Saved Ada", []string{saved, cleared, `window "Orders" was moved`}},
		"only moved": {image.Rect(200, 90, 1000, 690), "Ada", "Ready", []string{`window "Orders" was moved`}},
	} {
		s := newStage(t, form("Ada", "Ready", image.Point{})...)
		before := s.observe(t)
		s.frame, s.nodes = c.frame, form(c.value, c.status, c.frame.Min)
		changes := Compare(before, s.observe(t), Cause{Pressed: before.Elements()[1], Pointer: true})
		if !slices.EqualFunc(changes, c.want, func(c Change, text string) bool { return c.Text == text }) {
			t.Errorf("%s: got %+v, want %q", name, changes, c.want)
		} else if c.status != "Ready" && changes[0].Check.Text != c.status {
			t.Errorf("%s: the first check is %v", name, changes[0].Check)
		}
	}
}
