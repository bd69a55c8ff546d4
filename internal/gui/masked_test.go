package gui_test

import (
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// A drawn password field looks like any other until it holds something.
func TestAFieldThatTurnsOutToBeMaskedDoesNotStopASave(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.Desk.Before("Text", func() error {
			f.name.SetState(desktop.Secret)
			return nil
		})
		f.Want(`{"action":"type","target":"Name","text":"open sesame"}`, action.Unverified)
		f.Want(clickSave, action.Changed)
	})
}
