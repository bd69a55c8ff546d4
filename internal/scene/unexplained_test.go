package scene

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"deskbot/internal/desktop"
)

func TestAnAreaThatTheTreeLeavesOutIsACanvasIfItShowsText(t *testing.T) {
	for name, c := range map[string]struct {
		inked  bool
		inside desktop.Role
		want   bool
	}{
		"drawn":        {true, desktop.RoleGeneric, true},
		"a register":   {true, desktop.RoleTextBox, true},
		"blank":        {false, desktop.RoleGeneric, false},
		"with a label": {true, desktop.RoleText, false},
	} {
		pane := &Pane{Window: desktop.Window{Client: image.Rect(0, 0, 400, 300)}, Picture: image.NewRGBA(image.Rect(0, 0, 400, 300))}
		for i := 0; c.inked && i < 400; i++ {
			pane.Picture.Set(50+i%40*4, 150+i/40, color.White)
		}
		area := &desktop.Node{Role: desktop.RoleGeneric, Bounds: image.Rect(10, 10, 390, 290), Children: []*desktop.Node{
			{Role: c.inside, Name: "Total", Bounds: image.Rect(20, 20, 120, 40)},
		}}
		if c.inside == desktop.RoleTextBox { // a date's editor has a button
			area.Children = append(area.Children, &desktop.Node{Role: desktop.RoleButton, Bounds: image.Rect(120, 20, 140, 40)})
		}
		root := &desktop.Node{Role: desktop.RoleGeneric, Children: []*desktop.Node{area}}
		pane.markUnexplained(root)
		if got := hasCanvas(flatten(root.Children, pane.Window.Client)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestADrawingThatGaveNoTextIsMarked(t *testing.T) {
	s := newStage(t, at(0, 0, desktop.RoleCanvas, "Chart"), at(1, 0, desktop.RoleCanvas, "Blank"))
	s.inked = []image.Rectangle{image.Rect(30, 18, 60, 22)}
	if text, _ := s.observe(t).Render(Layout{}); !strings.Contains(text, `"Chart" [unread]`) || !strings.Contains(text, `"Blank" [ref`) {
		t.Error(text)
	}
}
