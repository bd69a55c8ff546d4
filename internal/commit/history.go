// Package commit keeps a model from saving a form twice. It follows what a job enters into each program, tells from the
// program's response which presses committed those values, and recognises a press that would commit them again.
package commit

import (
	"maps"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// maxCommits is how many are remembered for each program.
const maxCommits = 1000

// History is what a job has entered and committed. Its zero value is ready for use.
type History struct {
	programs map[string]*program
}

// program is one program's part of a history. It goes by name, so it outlasts a window and a restart.
type program struct {
	entries map[string]*entry // by field
	commits []*Commit
	serial  int  // counts the values entered
	open    bool // values have been entered since the last commit
}

// entry is the last value that the job gave a field, or the last item that it picked in a list.
type entry struct {
	field   string
	value   string
	initial string // what the field held before
	window  desktop.WindowID
	input   bool // it was typed or chosen; otherwise it followed from another control, or is an item
	unread  bool // the field does not show it: a password, or text that went into no known field
}

// anywhere stands for the field of text that went into none that is known.
const anywhere = "anywhere"

func (h *History) program(intent action.Intent) *program {
	if intent.Form == nil || intent.Window == nil || intent.Window.Terminal {
		return nil
	}
	if h.programs == nil {
		h.programs = map[string]*program{}
	}
	app := intent.Window.App
	if h.programs[app] == nil {
		h.programs[app] = &program{entries: map[string]*entry{}}
	}
	return h.programs[app]
}

// Note adds a write that was sent. Result is nil if it was cut short.
func (h *History) Note(intent action.Intent, result *action.Result) {
	p := h.program(intent)
	if p == nil || intent.Gesture == action.NoGesture {
		return
	}
	response := &action.Response{Form: intent.Form}
	if result != nil && result.Evidence.Response != nil {
		response = result.Evidence.Response
	}
	pressed, isPress := pressOf(intent)
	if !isPress || choosesOption(intent, response) {
		p.noteEntry(intent, response)
		return
	}
	p.answer(pressed, intent, response)
	signs := p.signsOf(pressed, intent, result)
	if signs.commits(pressed) && !response.Menu && !OnKeypad(intent) {
		p.commit(pressed, intent, response, signs)
	} else {
		p.notePress(pressed, intent, response, signs)
	}
}

// Values lists what the job has left in fields.
func (h *History) Values() (values []string) {
	for _, p := range h.programs {
		for _, e := range p.entries {
			if e.input && e.value != "" {
				values = append(values, e.value)
			}
		}
	}
	return values
}

// Uncommitted reports values that were entered, and that no press has committed since.
func (h *History) Uncommitted() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.programs)), func(p *program) bool { return p.open })
}

// inputsOf lists what was typed or chosen in the window that an intent is aimed at, or in an earlier one like it.
func (p *program) inputsOf(intent action.Intent) []*entry {
	return slices.DeleteFunc(slices.Collect(maps.Values(p.entries)), func(e *entry) bool {
		// A window's number may be given out again, to a message box for one.
		earlierPage := e.window == intent.Window.ID && (intent.Window.Kind == desktop.KindWindow || len(intent.Form.Fields) > 0)
		return !e.input || e.field == anywhere || !has(intent.Form, e.field) && !earlierPage
	})
}

func isSearchBox(field string) bool { return vocab.Searching.In(field) }

func isTick(f action.Field) bool {
	return f.Role == desktop.RoleCheckBox || f.Role == desktop.RoleRadio
}

// changed lists the fields whose values an action changed, as they are afterwards.
func changed(intent action.Intent, r *action.Response) []action.Field {
	if r.Form == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Form.Fields), func(now action.Field) bool {
		was, known := intent.Form.Field(now.ID)
		return !known || was.Value == now.Value
	})
}

// choosesOption reports a press in the open list of a drop-down.
func choosesOption(intent action.Intent, r *action.Response) bool {
	fields := changed(intent, r)
	return intent.Window.Kind == desktop.KindMenu && len(fields) == 1 && fields[0].Role == desktop.RoleComboBox
}

// noteEntry notes an action that is no press: typing, a choice, a click on a field or an item, another key.
func (p *program) noteEntry(intent action.Intent, r *action.Response) {
	form := intent.Form
	onField := has(form, form.Aim)
	if !onField && typesInGrid(intent, r) { // the edit line shows only the last of many cells
		p.forgetCommits()
		p.open = true
		return
	}
	fields := enteredFields(intent, r)
	for _, field := range fields {
		p.set(intent, &entry{field: field.ID, value: field.Value, input: form.Item == ""})
	}
	switch {
	case intent.Gesture == action.Typing && onField && (intent.Control.Secret || r.Form == form):
		p.set(intent, &entry{field: form.Aim, value: intent.Text, input: true, unread: intent.Control.Secret})
	case intent.Gesture == action.Typing && len(fields) == 0:
		text := intent.Text
		if last := p.entries[anywhere]; last != nil && p.open {
			text = last.value + "\n" + text
		}
		p.set(intent, &entry{field: anywhere, value: text, input: true, unread: true})
	case form.Item != "" && intent.Gesture == action.Pressing && movesCaret(intent): // to an item that is not known
		p.forgetCommits()
	case form.Item != "" && intent.Gesture != action.Scrolling:
		p.set(intent, &entry{field: form.Aim, value: form.Item, unread: true})
	case len(fields) == 0 && (intent.Gesture == action.Dragging || intent.Gesture == action.Pressing && !onField && !movesCaret(intent)):
		p.forgetCommits()
	}
}

// enteredFields lists the fields that an action gave a value. Where it was aimed at one, others that change meanwhile are the
// program's doing, such as a new record's number.
func enteredFields(intent action.Intent, r *action.Response) []action.Field {
	was, _ := intent.Form.Field(intent.Form.Aim)
	now, there := r.Form.Field(intent.Form.Aim)
	switch {
	case !there || isTick(was):
		return changed(intent, r)
	case intent.Gesture == action.Typing || intent.Gesture == action.Choosing || now.Value != was.Value:
		return []action.Field{now}
	}
	return nil
}

// typesInGrid reports text that goes straight into a cell of a sheet or table.
func typesInGrid(intent action.Intent, r *action.Response) bool {
	onCell := intent.Control != nil && (intent.Control.Role == desktop.RoleCell || intent.Control.Role == desktop.RoleTable)
	mirrored := slices.ContainsFunc(changed(intent, r), func(f action.Field) bool { return f.EditLine })
	return intent.Gesture == action.Typing && (onCell || mirrored)
}

func (p *program) set(intent action.Intent, e *entry) {
	was, _ := intent.Form.Field(e.field)
	e.initial, e.window = was.Value, intent.Window.ID
	if old := p.entries[e.field]; old != nil {
		e.initial, e.input = old.initial, e.input || old.input
	}
	p.entries[e.field] = e
	p.open = p.open || e.input
	if !isSearchBox(e.field) {
		p.serial++
	}
}

// forgetCommits drops the commits, since what the program holds has changed in a way that its fields do not show.
func (p *program) forgetCommits() { p.commits = nil }

// notePress notes a press that committed nothing, but may have changed what a later one would commit.
func (p *program) notePress(pressed press, intent action.Intent, r *action.Response, s signs) {
	name, fields := pressed.name, changed(intent, r)
	opensForm := r.Dialog != nil || r.Form != nil && !s.stays && takesText(r.Form)
	switch {
	case editing.In(name):
		p.forgetCommits()
	case intent.Form.Item != "": // Edit, in one row of many
		p.set(intent, &entry{field: "row", value: intent.Form.Item, unread: true})
	case pressed.dismisses() || starting.In(name) || vocab.Accepting.In(name):
	case opensForm && slices.ContainsFunc(r.Shown, func(text string) bool { return scene.SameName(text, name) }):
		p.set(intent, &entry{field: "page", value: name, unread: true}) // a link to the page of one customer
	case len(fields) > 0 && setsFields(name):
		for _, field := range fields {
			p.set(intent, &entry{field: field.ID, value: field.Value})
		}
	case s.stays && !s.cleared && !s.leadsOn && r.Dialog == nil && !viewing.In(name) && len(fields) == 0 && edits(intent, r):
		p.forgetCommits()
	}
}

// setsFields reports the name of a spinner's arrow, a calendar's day, or what turns to another record.
func setsFields(name string) bool { return isKey(name) || stepping.In(name) || lookingUp.In(name) }

// edits reports a press that may have changed a document or the record on show. A click on a caption does not.
func edits(intent action.Intent, r *action.Response) bool {
	return len(r.Shown)+len(r.Lost) > 0 || intent.Control == nil || intent.Control.Role != desktop.RoleText
}
