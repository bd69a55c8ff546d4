package verify

import (
	"image"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// showing is a window with the field Name and some texts, one a line.
func showing(name string, texts ...string) *scene.Scene {
	w := desktop.Window{ID: 1, Kind: desktop.KindWindow, Title: "Customers"}
	pane := &scene.Pane{Window: w, Picture: &image.RGBA{}, Elements: []*scene.Element{{Role: desktop.RoleTextBox, Name: "Name", Value: name}}}
	for i, text := range texts {
		pane.Elements = append(pane.Elements, &scene.Element{Role: desktop.RoleText, Name: text, Box: image.Rect(0, 30*i+30, 90, 30*i+50)})
	}
	return &scene.Scene{Windows: scene.Windows{w}, Panes: []*scene.Pane{pane}}
}

func TestWhatIsProofOfATask(t *testing.T) {
	typed, loose := Own{Typed: []string{"Ada"}}, Own{Loose: []string{"Ada"}}
	ada := action.Expect{Text: "Ada"}
	for name, c := range map[string]struct {
		now    *scene.Scene
		own    Own
		expect action.Expect
		want   bool
	}{
		"typed text":                 {showing("Ada", "Ready", "Bob"), typed, ada, false},
		"a match of typed text":      {showing("Ada", "Ready", "Bob"), typed, action.Expect{Matches: "^A.*"}, false},
		"text that the field shaped": {showing("1,000.00", "Ready", "Bob"), Own{Values: []string{"1,000.00"}}, action.Expect{Text: "1,000"}, false},
		"a cell and its edit line":   {showing("Ada", "Ready", "Bob", "Ada"), loose, ada, false},
		"a status":                   {showing("Ada", "Saved Ada", "Bob"), typed, ada, true},
		"a new row":                  {showing("", "Ready", "Bob", "Ada"), typed, ada, true},
		"a value that was computed":  {showing("42", "Ready", "Bob"), typed, action.Expect{Text: "42"}, true},
		"an old row":                 {showing("Ada", "Ready", "Bob"), typed, action.Expect{Text: "Bob"}, false},
		"an old row, once more":      {showing("", "Ready", "Bob", "Bob"), typed, action.Expect{Text: "Bob"}, true},
		"a row that went":            {showing("", "Ready"), typed, action.Expect{Gone: "Bob"}, true},
		"what never showed":          {showing("", "Ready"), typed, action.Expect{Gone: "Error"}, false},
		"the window all along":       {showing("", "Ready"), typed, action.Expect{Window: "Customers"}, false},
	} {
		backdrop := &action.Backdrop{}
		AddToBackdrop(backdrop, showing("", "Ready", "Bob"))
		AddToBackdrop(backdrop, c.now)
		if got := Standing(c.expect, Memory{}).ProvesTask(c.now, backdrop, c.own); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
