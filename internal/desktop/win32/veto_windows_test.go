package win32

import (
	"errors"
	"testing"

	"deskbot/internal/desktop"
)

func TestWindowsNothingIsPressedWithoutTheHooks(t *testing.T) {
	f := openForm(t)
	in := must(f.Input(f.window))
	check(t, in.Move(f.ctx, centre(f.box("Save"))))
	must(holdHooks())() // makes the callbacks

	keyboard := hooks.keyboard
	hooks.keyboard = 0 // SetWindowsHookEx refuses this, as security software refuses any hook
	refusals := []error{in.Key(f.ctx, "x", true), in.Text(f.ctx, "x", desktop.TextOptions{}), in.Button(f.ctx, desktop.Left, true)}
	hooks.keyboard = keyboard
	for _, err := range refusals {
		if !errors.Is(err, desktop.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
	}

	check(t, in.Text(f.ctx, "after", desktop.TextOptions{}))
	f.press(in, desktop.Enter)
	f.awaitField("Name", "after")
	f.awaitEvents("Enter")
}
