package enginetest

import (
	"context"
	"time"

	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
)

// PersonClicks clicks a control as a person would, after a pause in which a recorder can look.
func (r *Rig) PersonClicks(control *desktoptest.Control) {
	time.Sleep(time.Second)
	ctx, at := context.Background(), control.Box().Min
	hand, _ := r.Desk.Input(desktop.Window{})
	_ = hand.Move(ctx, at)
	for _, kind := range []desktop.EventKind{desktop.ButtonDown, desktop.ButtonUp} {
		r.Desk.Person(desktop.Event{Kind: kind, Point: at, Button: desktop.Left})
		time.Sleep(time.Millisecond)
		_ = hand.Button(ctx, desktop.Left, kind == desktop.ButtonDown)
	}
}

// PersonTypes types at the focus as a person would.
func (r *Rig) PersonTypes(text string) {
	hand, _ := r.Desk.Input(desktop.Window{})
	for _, letter := range text {
		time.Sleep(200 * time.Millisecond)
		r.Desk.Person(desktop.Event{Kind: desktop.KeyDown, Chord: desktop.Chord{desktop.Key(letter)}, Text: string(letter)})
		_ = hand.Text(context.Background(), string(letter), desktop.TextOptions{})
	}
}
