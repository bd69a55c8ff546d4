package verify

import (
	"cmp"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Entries are the values that a job has entered and not yet saved. They are read again before a press that may commit
// them, since programs change a field when it is left, or when another is filled in. The zero value is ready for use.
type Entries struct {
	list    []*entry // the latest last
	current *entry
	typedAt [2]place // where text went last, and before that
}

// entry is the value that a job gave one field.
type entry struct {
	place   place
	typed   Typed  // with the whole value as its Text
	settled string // what the field read as when it last held the value
	shown   string // what it read as last
	wrong   bool

	excuses []func(value string) bool // each accepts a change that the job has asked for since
}

// Add notes that a field is to hold a value, in place of what was entered there before. Field is as it was beforehand.
func (es *Entries) Add(field *scene.Element, value string) {
	es.Remove(field)
	for _, e := range es.list {
		e.excuses = nil
	}
	held := ValueOf(field)
	e := &entry{place: placeOf(field), typed: Typed{Text: value, Before: held}, settled: value, shown: held}
	es.list = append(es.list, e)
	es.current = nil
}

// AddTyped is Add for text, which the program may not take until the focus leaves the field.
func (es *Entries) AddTyped(field *scene.Element, value string, typed Typed) {
	es.Add(field, value)
	es.Resume()
	if at := es.current.place; at.box != es.typedAt[0].box {
		es.typedAt = [2]place{at, es.typedAt[0]}
	}
	t := &es.current.typed
	t.Secret, t.Multiline = typed.Secret, typed.Multiline
	t.AtCaret = typed.AtCaret && (field.Drawn || field.Is(desktop.RoleCell)) // elsewhere the whole value is known
}

// AddChanged notes that the cell which an editor has left shows another value than the editor held.
func (es *Entries) AddChanged(editor *scene.Element, shown string) {
	es.Add(editor, editor.Value)
	e := es.list[len(es.list)-1]
	e.shown, e.wrong = shown, true
}

// Remove drops what was entered in a field. For an option, that is any option of its list.
func (es *Entries) Remove(field *scene.Element) {
	es.drop(func(e *entry) bool {
		now := e.place.find(field.Pane)
		return now == field || now.Is(desktop.RoleOption) && now.Parent == field.Parent
	})
}

func (es *Entries) drop(unwanted func(*entry) bool) {
	es.list = slices.DeleteFunc(es.list, unwanted)
	if !slices.Contains(es.list, es.current) {
		es.current = nil
	}
}

// Forget drops the entries of one window.
func (es *Entries) Forget(window desktop.WindowID) {
	es.drop(func(e *entry) bool { return e.place.window == window })
}

// ForgetTexts drops the entries that are known only by where their text stood, which a press or scrolling may change.
func (es *Entries) ForgetTexts() {
	es.drop(func(e *entry) bool { return e.place.role == desktop.RoleText })
}

// Empty reports that nothing is waiting to be saved.
func (es *Entries) Empty() bool { return len(es.list) == 0 }

// Current returns the field that was typed into last, unless the focus has left it or the scene lacks it.
func (es *Entries) Current(s *scene.Scene) *scene.Element {
	if es.current == nil {
		return nil
	}
	return es.current.place.find(s.Pane(es.current.place.window))
}

// Leave notes that the focus has left the current field.
func (es *Entries) Leave() { es.current = nil }

// Resume takes Leave back: the focus is still in the field of the latest entry.
func (es *Entries) Resume() {
	if !es.Empty() {
		es.current = es.list[len(es.list)-1]
	}
}

// Editing reports a cell that was typed into last, and still shows what it held before.
func (es *Entries) Editing(cell *scene.Element) bool {
	return es.current != nil && es.current.place.find(cell.Pane) == cell && ValueOf(cell) == es.current.typed.Before
}

// CameFrom tells on which side a register's editor was last typed into on its row: -1 for the left, 1 for the right. For
// any other field it is 0.
func (es *Entries) CameFrom(editor *scene.Element) int {
	earlier := es.typedAt[1]
	if earlier.node == "" || earlier.node != editor.Node || !earlier.leftBy(editor) {
		return 0
	}
	return cmp.Compare(earlier.box.Min.X, placeOf(editor).box.Min.X)
}

// IsSecret reports whether a secret was entered in a field.
func (es *Entries) IsSecret(field *scene.Element) bool {
	return slices.ContainsFunc(es.list, func(e *entry) bool { return e.typed.Secret && e.place.find(field.Pane) == field })
}

// Fields lists the fields of a pane that hold entries, the latest last.
func (es *Entries) Fields(pane *scene.Pane) (fields []*scene.Element) {
	for _, e := range es.list {
		if field := e.place.find(pane); field != nil {
			fields = append(fields, field)
		}
	}
	return fields
}

// NeedPixels reports an entry in a pane that only its pixels can show, and they were not read.
func (es *Entries) NeedPixels(pane *scene.Pane) bool {
	return !pane.Drawn && slices.ContainsFunc(es.list, func(e *entry) bool { return e.place.window == pane.Window.ID && e.place.drawn })
}

// Excuse lets fields change to the values that asked accepts, until the next entry. Their entries are then dropped.
func (es *Entries) Excuse(asked func(value string) bool) {
	for _, e := range es.list {
		e.excuses = append(e.excuses, asked)
	}
}

// ExcuseAll is Excuse for any value. A wrong value that has gone out of sight no longer counts.
func (es *Entries) ExcuseAll(s *scene.Scene) {
	es.drop(func(e *entry) bool { return e.wrong && e.place.find(s.Pane(e.place.window)) == nil })
	es.Excuse(anyValue)
}

// ExcuseLatest is Excuse for the latest entry alone, and any value.
func (es *Entries) ExcuseLatest() {
	if last := len(es.list) - 1; last >= 0 {
		es.list[last].excuses = append(es.list[last].excuses, anyValue)
	}
}

// ExcuseClearing lets fields go back to what they held before they were filled in, or to nothing, as after saving. With
// onlyLatest, that holds just for a field that takes its entry and empties itself, such as a scanner's.
func (es *Entries) ExcuseClearing(onlyLatest bool) {
	for i, e := range es.list {
		if !e.place.isCell() && (!onlyLatest || i == len(es.list)-1) {
			e.excuses = append(e.excuses, e.cleared)
		}
	}
}

// LatestCleared reports whether the field of the latest entry has been cleared.
func (es *Entries) LatestCleared(s *scene.Scene) bool {
	if es.Empty() {
		return false
	}
	e := es.list[len(es.list)-1]
	field := e.place.find(s.Pane(e.place.window))
	return field != nil && ValueOf(field) != e.shown && e.cleared(ValueOf(field))
}

func anyValue(string) bool { return true }

func (e *entry) cleared(value string) bool { return value == "" || value == e.typed.Before }

// Observe reads each entry that the scene shows. One that is out of sight, as on another tab, stays as it was last seen.
func (es *Entries) Observe(s *scene.Scene) {
	es.drop(func(e *entry) bool {
		if !s.Windows.Has(e.place.window) || !e.wrong && e.place.editorMoved(s.Pane(e.place.window)) {
			return true
		}
		field := e.place.find(s.Pane(e.place.window))
		editing := e == es.current && field.Is(desktop.RoleCell) // some grids show the old value until the cell is left
		if field == nil || editing || isCovered(s, field) {
			return false
		}
		return field.State.Has(desktop.Secret) || e.read(field) // a drawn field is known to be masked only once it is filled
	})
}

// read compares the entry with its field, and reports a change that was asked for.
func (e *entry) read(field *scene.Element) (excused bool) {
	value, last := ValueOf(field), e.shown
	e.shown = value
	e.wrong = value != e.settled && !e.typed.stillIn(field)
	if !e.wrong {
		e.settled = value
		return false
	}
	return value != last && slices.ContainsFunc(e.excuses, func(asked func(string) bool) bool { return asked(value) })
}

// isCovered reports a drawn field whose pixels may be another window's.
func isCovered(s *scene.Scene, field *scene.Element) bool {
	return field.Drawn && len(s.Windows.Over(field.Pane.Window, field.Box)) > 0
}

// Check reports the first entry of a pane that Observe found changed. With hidden, those that are out of sight count too.
func (es *Entries) Check(pane *scene.Pane, hidden bool) error {
	for _, e := range es.list {
		shows := e.place.find(pane) != nil
		switch {
		case e.place.window != pane.Window.ID:
		case !shows && pane.Unsure():
			return poll.NotYet(action.Timeout, "nothing was sent: %s", pane.Partial)
		case e.wrong && (shows || hidden):
			return poll.Retry(e.failure())
		}
	}
	return nil
}

// CheckField reports a field, which may be nil, that Observe found changed after it had been left.
func (es *Entries) CheckField(field *scene.Element) error {
	for _, e := range es.list {
		if field != nil && e.wrong && e.place.find(field.Pane) == field {
			return poll.Retry(e.typed.differs(e.place.title, e.shown))
		}
	}
	return nil
}

func (e *entry) failure() error {
	if e.typed.Secret { // a part of a secret would not be recognised as one
		return action.Errorf(action.ExpectationFailed, "%s no longer holds what was entered, so nothing was pressed; enter it again", e.place.title)
	}
	quote := func(value string) string { return scene.Quote(scene.Shorten(value, 200)) }
	err := action.Errorf(action.ExpectationFailed, "%s holds %s in place of %s, so nothing was pressed; "+
		"enter a value that the program keeps", e.place.title, quote(e.shown), quote(e.typed.Text))
	err.Actual = new(e.shown)
	return err
}
