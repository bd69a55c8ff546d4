package locate

import (
	"cmp"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

// DescribeSpot names a spot in a message.
func (t *Tracker) DescribeSpot(at *Spot) string {
	var words []string
	e := at.Element
	switch {
	case e != nil && e.Row != "" && e.Row != e.Name:
		words = append(words, fmt.Sprintf("%s of the row %s in", e, scene.Quote(scene.Shorten(e.Row, 80))))
	case e != nil:
		words = append(words, e.String()+" in")
	case at.Via != "":
		words = append(words, fmt.Sprintf("(%d,%d) in", at.Point.X, at.Point.Y))
	}
	w := at.Window
	if scene.IsMenu(w) {
		words, w = append(words, "a menu of"), t.Now.Windows.Main(w)
	}
	return strings.Join(append(words, fmt.Sprintf("%s (%s)", scene.Title(w), w.App)), " ")
}

// describeWindow is a window as the gate and the journal get it.
func describeWindow(all scene.Windows, w desktop.Window) *action.Window {
	main := all.Main(w)
	described := &action.Window{
		ID: w.ID, Title: w.Title, App: cmp.Or(w.App, main.App), Class: w.Class, Kind: w.Kind, Frame: action.BoxOf(w.Frame),
		Scale: w.Scale, Terminal: w.Terminal, Own: w.Own,
	}
	if main.ID != w.ID {
		described.Main = main.Title
	}
	return described
}

// describeControl is an element as the gate and the journal get it.
func describeControl(s *scene.Scene, e *scene.Element) *action.Control {
	if e == nil {
		return nil
	}
	return &action.Control{
		Role: e.Role, Name: e.Name, Value: scene.Shorten(e.Value, 2000), Row: e.Row, Box: action.BoxOf(e.Box),
		Secret: e.State.Has(desktop.Secret), Which: e.Which(), Ways: s.Ways(e),
	}
}

// Place is a spot as the gate and the journal get it.
func (t *Tracker) Place(at *Spot) *action.Place {
	return &action.Place{
		Point: *action.PointOf(at.Point), Window: describeWindow(t.Now.Windows, at.Window), Control: describeControl(t.Now, at.Element),
	}
}

// FillIntent completes a write's intent with where it would land, and returns the pane whose fields it acts on. Doing
// is a verb phrase that the place can follow.
func (t *Tracker) FillIntent(intent *action.Intent, doing string, at *Spot) (form *scene.Pane) {
	place, form := t.Place(at), t.Now.FormPane(at.Window)
	intent.Input, intent.Window, intent.Control = true, place.Window, place.Control
	intent.Form, intent.Message = form.Form(at.Element), form.Message()
	intent.Summary = doing + " " + t.DescribeSpot(at)
	intent.Where = fmt.Sprintf(" in %s (%s)", scene.Title(at.Window), at.Window.App)
	if at.Via != "" {
		intent.Point = &place.Point
	}
	if picture := t.Observer.Composite(t.Now); picture != nil {
		intent.Picture = picture
	}
	return form
}
