package gui_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine/enginetest"
)

func saveExpecting(expect string) string {
	return `{"action":"click","target":{"text":"Save"},"expect":` + expect + `}`
}

func (f *form) messageBox(title, message string) {
	dialog := f.window.Dialog(title)
	dialog.Label(message)
	dialog.Button("OK", dialog.Close)
}

func TestAMessageBoxThatWasNotExpectedIsNoSuccess(t *testing.T) {
	for _, c := range []struct {
		expect, status, box string
		ok                  bool
	}{
		{`{"window":"提示"}`, "", "保存成功", true},
		{`{"window":"提示"}`, "", "要删除这张单据吗？此操作无法撤销", true},
		{`{"window":"提示"}`, "", "This document may contain formatting that cannot be saved as CSV.", true},
		{`{"window":"提示"}`, "", "The record may be locked and cannot be saved.", false},
		{`{"window":"提示"}`, "", "保存失败", false},
		{`{"window":"提示"}`, "", "编号已被占用", false},
		{`{"window":"提示"}`, "", "保存失败，是否重试？", false},
		{`{"text":"A3"}`, "", "A3 was added", true},
		{`{"text":"A3"}`, "", "Credit limit reached for A3", false},
		{`{"text":"A3"}`, "A3", "Credit limit reached", false},
		{`{"gone":"Ready"}`, "Idle", "Credit limit reached", false},
		{`{"text":"Saved A3"}`, "Saved A3", "Stock is not low", true},
		{`{"text":"Saved A3"}`, "Saved A3", "Database error 5", false},
		{`{"text":"Database error"}`, "", "Database error 5", true},
	} {
		onForm(t, func(t *testing.T, f *form) {
			f.name.SetValue("A3")
			f.save.OnClick(1, func() {
				f.status.SetName(c.status)
				f.messageBox("提示", c.box)
			})
			result := f.Do(saveExpecting(c.expect))
			if result.OK != c.ok || !c.ok && !strings.Contains(result.Detail, c.box) {
				t.Errorf("%+v: %s", c, action.Encode(result))
			}
		})
	}
}

func TestAnErrorMessageOutweighsAValueInAList(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.name.SetValue("A3")
		f.save.OnClick(1, func() {
			f.window.Add(desktop.RoleOption, "A3")
			f.status.SetName("Transfer failed")
			time.AfterFunc(time.Second, func() { f.status.SetName("Ready") })
		})
		f.WantError(saveExpecting(`{"text":"A3"}`), action.ExpectationFailed, "Transfer failed")
	})
}

func TestATextThatMovesFromAFieldToAListIsNew(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.name.SetValue("Wrong delivery")
		f.save.OnClick(1, func() {
			f.window.Add(desktop.RoleCell, f.name.Value())
			f.name.SetValue("")
		})
		f.Want(saveExpecting(`{"text":"Wrong delivery"}`), action.Confirmed)
	})
}

func TestTheSameMessageCountsAgainOnlyWithASignThatTheInputWasTaken(t *testing.T) {
	for name, c := range map[string]struct {
		save func(t *testing.T, f *form, note func(string))
		ok   bool
	}{
		"the form is cleared": {func(_ *testing.T, f *form, _ func(string)) { f.name.SetValue("") }, true},
		"a row is added":      {func(_ *testing.T, f *form, _ func(string)) { f.window.Add(desktop.RoleCell, "A3") }, true},
		"a count goes up":     {func(_ *testing.T, _ *form, note func(string)) { note("2 rows") }, true},
		"its own words change": {func(_ *testing.T, f *form, _ func(string)) {
			f.status.SetName("Record saved\nINSERT INTO other")
		}, true},
		"nothing happens": {func(*testing.T, *form, func(string)) {}, false},
		"a figure ticks": {func(t *testing.T, _ *form, note func(string)) {
			every(t, 1900*time.Millisecond, func(i int) { note(fmt.Sprint(i+1, " rows")) })
		}, false},
		"it is cleared, and an error follows": {func(_ *testing.T, f *form, note func(string)) {
			f.name.SetValue("")
			time.AfterFunc(time.Second, func() { note("Credit limit reached") })
		}, false},
	} {
		onForm(t, func(t *testing.T, f *form) {
			f.name.SetValue("A3")
			f.status.SetName("Record saved")
			note := f.window.Label("1 rows")
			f.save.OnClick(1, func() { c.save(t, f, func(text string) { note.SetName(text) }) })
			if result := f.Do(saveAndExpect); result.OK != c.ok {
				t.Errorf("%s: %s", name, action.Encode(result))
			}
		})
	}
}

func TestARowThatLandsOutOfViewIsProofOnlyIfItsGridHasGrown(t *testing.T) {
	old := slices.Repeat([][]string{{"A1", "5"}}, 500)
	with := func(at int, texts ...string) [][]string {
		rows := slices.Clone(old)
		for i, text := range texts {
			rows = slices.Insert(rows, at+i, []string{text, "5"})
		}
		return rows
	}
	for name, c := range map[string]struct {
		expect        string
		before, after [][]string
		ok            bool
	}{
		"at the end":                        {"A3", old, with(500, "A3"), true},
		"sorted in":                         {"A3", old, with(20, "A3"), true},
		"a new line of a log":               {"Saved A3", old, with(500, "Saved A3"), true},
		"another row":                       {"A3", old, with(500, "A30"), false},
		"noted as refused":                  {"A3", old, with(500, "A3 was rejected"), false},
		"refused as there already":          {"A3", with(500, "A3"), with(500, "A3", "A3 already exists"), false},
		"an old line of a log":              {"Saved A3", with(500, "Saved A3"), with(500, "Saved A3", "Timed out"), false},
		"a log that grows at first":         {"Saved", with(500, "Saved"), with(500, "Timed out", "Saved"), false},
		"an old row before another":         {"A3", with(400, "A3"), append(with(400, "A3"), []string{"A4", "5"}), false},
		"an old row before a fault":         {"A3", with(500, "A3"), with(500, "A3", "Timed out"), false},
		"a second of its kind":              {"A3", with(0, "A3"), append(with(0, "A3"), []string{"A3", "6"}), true},
		"an old row, and another sorted in": {"A3", with(400, "A3"), slices.Insert(with(400, "A3"), 20, []string{"A2", "5"}), false},
		"a second, sorted in":               {"A3", with(400, "A3"), slices.Insert(with(400, "A3"), 20, []string{"A3", "6"}), true},
		"a cell that was changed to it":     {"A3", with(400, "A3", "A2"), with(400, "A3", "A3"), true},
		"there all along":                   {"A3", with(500, "A3"), with(500, "A3"), false},
		"nothing was added":                 {"A3", old, old, false},
	} {
		onForm(t, func(t *testing.T, f *form) {
			f.name.SetValue("A3")
			grid := f.window.Add(desktop.RoleTable, "Stock").SetRows(c.before)
			f.save.OnClick(1, func() {
				grid.SetRows(c.after)
				f.name.SetValue("")
			})
			if result := f.Do(saveExpecting(`{"text":"` + c.expect + `"}`)); result.OK != c.ok {
				t.Errorf("%s: %s", name, action.Encode(result))
			}
		})
	}
}

func TestAnOldRowThatIsScrolledToProvesASearchButNoSave(t *testing.T) {
	for button, ok := range map[string]bool{"Find": true, "Add": false} {
		onForm(t, func(t *testing.T, f *form) {
			f.name.SetValue("A3")
			grid := f.window.Add(desktop.RoleTable, "Stock").SetRows(stock(500))
			f.window.Button(button, func() { grid.Show("A3") })
			if result := f.Do(`{"action":"click","target":"` + button + `","expect":{"text":"A3"}}`); result.OK != ok {
				t.Errorf("%s: %s", button, action.Encode(result))
			}
		})
	}
}

func TestALongGridCanHideARowButNoDialogOrMessage(t *testing.T) {
	onForm(t, func(_ *testing.T, f *form) {
		f.window.Add(desktop.RoleTable, "Stock").SetRows(slices.Repeat([][]string{{"A1"}}, 500))
		f.messageBox("Receipt", "No. 17")
		f.Want(`{"action":"click","target":"OK","expect":{"gone":"Receipt"}}`, action.Confirmed)
		f.Want(saveExpecting(`{"gone":"Ready"}`), action.Confirmed)
		f.save.OnClick(1, f.window.Add(desktop.RoleCell, "A3").Remove)
		f.WantError(saveExpecting(`{"gone":"A3"}`), action.ExpectationFailed, "cannot be shown to be gone")
	})
}

func TestAnErrorBoxThatIsNotListedYetIsWaitedFor(t *testing.T) {
	enginetest.Run(t, func(_ *testing.T, r *enginetest.Rig) {
		window := r.Desk.Open("Orders")
		status := window.Label("Ready")
		window.Button("Save", func() {
			status.SetName("Saved K1")
			window.AnnounceModal()
			time.AfterFunc(time.Second, func() { window.Dialog("Notice").Label("Error: K1 was rolled back") })
		})
		r.WantError(`{"action":"click","target":{"text":"Save"},"expect":{"text":"Saved K1"}}`, action.ExpectationFailed, "rolled back")
	})
}
