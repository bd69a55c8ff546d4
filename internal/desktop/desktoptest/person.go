package desktoptest

import (
	"context"
	"time"

	"deskbot/internal/desktop"
)

// PersonClicks clicks a control as a person would, after a pause in which a recorder can look.
func (d *Desktop) PersonClicks(control *Control) {
	time.Sleep(time.Second)
	ctx, at := context.Background(), control.Box().Min
	hand := input{Desktop: d}
	_ = hand.Move(ctx, at)
	for _, kind := range []desktop.EventKind{desktop.ButtonDown, desktop.ButtonUp} {
		d.Person(desktop.Event{Kind: kind, Point: at, Button: desktop.Left})
		time.Sleep(time.Millisecond)
		_ = hand.Button(ctx, desktop.Left, kind == desktop.ButtonDown)
	}
}

// PersonTypes types at the focus as a person would.
func (d *Desktop) PersonTypes(text string) {
	hand := input{Desktop: d}
	for _, letter := range text {
		time.Sleep(200 * time.Millisecond)
		d.Person(desktop.Event{Kind: desktop.KeyDown, Chord: desktop.Chord{desktop.Key(letter)}, Text: string(letter)})
		_ = hand.Text(context.Background(), string(letter), desktop.TextOptions{})
	}
}
