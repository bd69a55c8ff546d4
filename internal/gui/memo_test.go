package gui_test

import (
	"slices"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

func TestAWindowBehindADialogIsNotReadAgainForEachField(t *testing.T) {
	onForm(t, func(t *testing.T, f *form) {
		const lag = 400 * time.Millisecond
		f.window.SetLag(lag)
		dialog := f.window.Dialog("Add")
		dialog.Field("Amount")
		dialog.Field("Memo")
		f.Want(`{"action":"type","target":"Amount","text":"5"}`, action.Confirmed)
		began := time.Now() // the clock is a fake
		f.Want(`{"action":"type","target":"Memo","text":"Rent"}`, action.Confirmed)
		if took := time.Since(began); took >= lag {
			t.Errorf("it took %v", took)
		}
	})
}

func TestARowThatCameUnseenBehindADialogIsNoProofOfTheNextPress(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		grid := f.window.Add(desktop.RoleTable, "Stock").SetRows(stock(50))
		dialog := f.window.Dialog("Add")
		dialog.Field("Memo")
		dialog.Button("Add", func() {})
		f.Want(`{"action":"type","target":"Memo","text":"Rent"}`, action.Confirmed)
		grid.SetRows(slices.Concat(stock(50), [][]string{{"Rent", ""}}))
		f.WantError(`{"action":"click","target":{"type":"button","text":"Add"},"expect":{"text":"Rent"}}`, action.ExpectationFailed, "")
	})
}
