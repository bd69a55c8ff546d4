package scene

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

const (
	maxFormValue = 300 // bytes of a field's value that are kept as they are
	maxNews      = 20  // texts that a response lists as shown, and as lost
)

// FormPane returns the pane whose form input into w acts on: its own, or for a menu the one below. It may be nil.
func (s *Scene) FormPane(w desktop.Window) *Pane {
	for _, pane := range s.Panes {
		if pane.Window.ID == w.ID && !IsMenu(w) || IsMenu(w) && Workable(pane.Window) {
			return pane
		}
	}
	return nil
}

// Form describes the pane's fields, and which of them aim is. It is nil for a pane that cannot be read.
func (p *Pane) Form(aim *Element) *action.FormState {
	if p == nil || p.Hung {
		return nil
	}
	form := &action.FormState{Title: p.Window.Title, Keypad: p.hasKeypad()}
	form.Buttons = len(p.where(func(e *Element) bool { return e.Role == desktop.RoleButton }))
	hasTable := slices.ContainsFunc(p.Elements, func(e *Element) bool { return e.Is(desktop.RoleTable, desktop.RoleRow) })
	list := aim.list()
	twins := map[string]int{}
	for _, e := range p.Elements {
		if !e.holdsValue() && e != list && !e.IsGrid() {
			continue
		}
		id := e.String()
		if e.Name == "" { // an editor's text is not the nameless field of its dialog
			id += " of " + string(p.Window.Kind)
		}
		twins[id]++
		if twins[id] > 1 {
			id += " " + strconv.Itoa(twins[id])
		}
		if e.holdsValue() {
			form.Fields = append(form.Fields, action.Field{
				ID: id, Role: e.Role, Value: e.FormValue(), Multiline: e.State.Has(desktop.Multiline), ReadOnly: e.State.Has(desktop.ReadOnly),
				EditLine: hasTable && e.Role == desktop.RoleTextBox && e.Name == "",
			})
		}
		if e == aim || e == list || aim != nil && aim.inField() && aim.Parent == e {
			form.Aim = id
		}
	}
	if aim != nil && aim.Pane == p && aim.isItem() {
		form.Item = Shorten(aim.Row+" "+aim.Name, maxLabel)
	}
	return form
}

func (e *Element) holdsValue() bool {
	return e.Is(desktop.RoleTextBox, desktop.RoleComboBox, desktop.RoleSlider, desktop.RoleCheckBox, desktop.RoleRadio)
}

// isItem reports an element that stands for one of many things: a row, or a button that each row has.
func (e *Element) isItem() bool {
	return !e.holdsValue() && !e.inField() && (e.list() != nil || e.rowMatters())
}

// list returns the list, table or tree of which e is an item, or nil.
func (e *Element) list() *Element {
	if e == nil || e.holdsValue() || e.Is(desktop.RoleButton, desktop.RoleLink, desktop.RoleHeader) {
		return nil
	}
	holder := e.Parent
	for holder != nil && !holder.IsGrid() {
		holder = holder.Parent
	}
	return holder
}

// FormValue is the element's value as a Form holds it.
func (e *Element) FormValue() string {
	switch {
	case e.Is(desktop.RoleCheckBox, desktop.RoleRadio):
		return pick(e.State.Has(desktop.Checked), "checked", "")
	case len(e.Value) > maxFormValue:
		return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(e.Value)))
	}
	return e.Value
}

// hasKeypad reports buttons for most digits, 0 among them: OCR may miss one, and a pager has no page 0.
func (p *Pane) hasKeypad() bool {
	digits := map[string]bool{}
	for _, e := range p.Elements {
		if (e.Role == desktop.RoleButton || e.Drawn) && len(e.Name) == 1 && e.Name >= "0" && e.Name <= "9" {
			digits[e.Name] = true
		}
	}
	return digits["0"] && len(digits) >= 8
}

// Response says what became of old, a pane of before. It is nil if that cannot be told.
func Response(before, after *Scene, old *Pane) *action.Response {
	now := after.Pane(old.Window.ID)
	if now != nil && after.BehindOthers(now) { // its pixels may be a dialog's, so its fields are taken to be as they were
		now = old
	}
	response := &action.Response{Form: now.Form(nil)}
	if response.Form == nil && after.Windows.Has(old.Window.ID) {
		return nil
	}
	for _, pane := range after.Panes {
		was := before.Pane(pane.Window.ID)
		switch {
		case IsMenu(pane.Window):
			response.Menu = response.Menu || was == nil
			continue
		case was == nil && response.Dialog == nil:
			response.Dialog = pane.Form(nil)
		}
		response.Shown = append(response.Shown, textsBeyond(pane, was)...)
		if !after.BehindOthers(pane) {
			response.Lost = append(response.Lost, textsBeyond(was, pane)...)
		}
	}
	response.Shown = response.Shown[:min(len(response.Shown), maxNews)]
	response.Lost = response.Lost[:min(len(response.Lost), maxNews)]
	return response
}

// BehindOthers reports whether text may be missing from a pane only because a dialog or menu lies over it. Some systems
// give a covered window's picture without saying that it has holes.
func (s *Scene) BehindOthers(pane *Pane) bool {
	return pane.Drawn && len(s.Windows.Over(pane.Window, pane.Window.Client)) > 0
}

// textsBeyond lists the messages and rows of a pane that the other lacks. A clock is the same at any time.
func textsBeyond(pane, other *Pane) []string {
	timeless := func(text string) string { return timeOfDay().ReplaceAllString(text, "") }
	known := map[string]int{}
	for _, text := range other.texts() {
		known[timeless(text)]++
	}
	return slices.DeleteFunc(pane.texts(), func(text string) bool {
		known[timeless(text)]--
		return known[timeless(text)] >= 0
	})
}

func (p *Pane) texts() (texts []string) {
	if p == nil {
		return nil
	}
	for _, e := range p.Elements {
		says := e.Is(desktop.RoleText, desktop.RoleLink, desktop.RoleRow, desktop.RoleOption, desktop.RoleTreeItem, desktop.RoleCell)
		if says && !e.label && !e.inField() && !e.Parent.Is(desktop.RoleRow) && e.Text() != "" {
			texts = append(texts, Shorten(e.Text(), 2*maxLabel))
		}
	}
	return texts
}
