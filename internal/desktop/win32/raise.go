package win32

import (
	"context"
	"fmt"

	"deskbot/internal/desktop"
)

// foregroundLock is Windows' rule that only the program which the person is using may give the keyboard away.
type foregroundLock interface {
	// granted waits briefly for the window to have the keyboard.
	granted(ctx context.Context) bool
	// holderHung reports whether the program that has it does not answer.
	holderHung() bool

	// ask is SetForegroundWindow.
	ask()
	// askAfterInput first sends a pointer event that moves nothing, since the source of the last input may ask.
	askAfterInput()
	// askAsHolder shares the holder's input queue while it asks.
	askAsHolder()
	// switchTo does what choosing the window in Alt+Tab does.
	switchTo()
}

// takeForeground tries the ways round the lock, the mildest first. None presses a key, which the holder would get.
func takeForeground(ctx context.Context, lock foregroundLock, w desktop.Window) error {
	ways := []func(){lock.ask, lock.askAfterInput}
	if !lock.holderHung() { // sharing a hung program's queue would hang this one
		ways = append(ways, lock.askAsHolder)
	}
	for _, way := range append(ways, lock.switchTo) {
		if err := ctx.Err(); err != nil {
			return err
		}
		way()
		if lock.granted(ctx) {
			return nil
		}
	}
	return fmt.Errorf("%w: Windows would not bring %q to the front; close any open menu, or click the window once",
		desktop.ErrFocusLost, w.Title)
}
