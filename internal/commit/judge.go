package commit

import (
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// signs are what was seen of a press, as far as they bear on whether it committed a form.
type signs struct {
	holds   bool // values that the job entered were in the form, or on an earlier page of its window
	waiting bool // values entered anywhere in the program had not been committed
	filled  bool // the form held text from elsewhere, and the program did not bring up another record in its place
	known   bool // the same press has committed before
	unknown bool // it was cut short, or showed nothing where something was meant to show

	silent   bool // nothing at all
	closed   bool // the form's window
	cleared  bool // an entered value
	stays    bool // the form has the same fields as before
	turned   bool // several texts went, as when a page is turned
	leadsOn  bool // to a menu, or to other fields
	message  bool // a message box, or a few new words where little else changed
	echoed   bool // an entered value showed anew, and little gave way to it
	reported bool // a short message says that something was stored
}

// commits reports whether the press handed entered values to the program, to keep.
func (s signs) commits(p press) bool {
	switch {
	case p.saves():
		return s.holds || s.waiting || s.filled
	case !s.holds || p.dismisses() || editing.In(p.name) || s.leadsOn:
		return false
	case stepping.In(p.name) || viewing.In(p.name):
		return s.stays && s.reported && (s.cleared || !s.turned)
	case starting.In(p.name) || isKey(p.name):
		return s.stays && (s.reported || s.echoed) && (s.cleared || !s.turned)
	}
	return s.sure() || s.message || s.known || s.unknown
}

// sure reports that it was more than a look-up or a check of the values.
func (s signs) sure() bool { return s.closed || s.cleared || s.reported || s.echoed }

// signsOf reads the program's response to a press.
func (p *program) signsOf(pressed press, intent action.Intent, result *action.Result) signs {
	s := signs{known: pressed.name != enter && p.hasCommitted(pressed)}
	inputs := p.inputsOf(intent)
	s.holds, s.waiting = len(inputs) > 0, p.open
	s.filled = slices.ContainsFunc(intent.Form.Fields, func(f action.Field) bool {
		return f.Role == desktop.RoleTextBox && !f.ReadOnly && f.Value != ""
	})
	if result == nil || result.Evidence.Response == nil {
		s.unknown = true
		return s
	}
	r := result.Evidence.Response
	s.silent = result.Outcome == action.Unchanged
	s.unknown = s.silent && !result.OK
	s.filled = s.filled && !slices.ContainsFunc(changed(intent, r), func(f action.Field) bool { return withoutNumbers(f.Value) != "" })
	s.readWindows(intent, r, inputs)
	s.readValues(intent, r, inputs)
	return s
}

// readWindows notes what became of the form as a whole, and what the program said.
func (s *signs) readWindows(intent action.Intent, r *action.Response, inputs []*entry) {
	s.closed, s.stays = r.Form == nil, sameFields(intent.Form, r.Form)

	news, dropped := newTexts(r.Shown, r.Lost), newTexts(r.Lost, r.Shown)
	box := r.Dialog != nil && !takesText(r.Dialog)
	showsInput := func(form *action.FormState) bool {
		return slices.ContainsFunc(inputs, func(e *entry) bool { return has(form, e.field) })
	}
	replaced := r.Form != nil && showsInput(intent.Form) && !showsInput(r.Form)
	s.turned = len(r.Lost) > 1
	s.reported = len(news) <= 3 && len(r.Shown) <= 4 && slices.ContainsFunc(r.Shown, vocab.SaysStored)
	s.leadsOn = r.Menu || r.Dialog != nil && !box || replaced && takesText(r.Form) && !slices.ContainsFunc(r.Shown, vocab.SaysStored)
	fromMenu := intent.Control != nil && intent.Control.Role == desktop.RoleMenuItem // whose entries open dialogs of all kinds
	s.message = box && !fromMenu || replaced || !box && showsInput(intent.Form) && len(news) > 0 && len(news) <= 2 && len(dropped) <= 1
}

// readValues notes what became of the entered values.
func (s *signs) readValues(intent action.Intent, r *action.Response, inputs []*entry) {
	fewWent := len(newTexts(r.Lost, r.Shown)) <= 2
	for _, e := range inputs {
		was, _ := intent.Form.Field(e.field)
		now, there := r.Form.Field(e.field)
		s.cleared = s.cleared || there && now.Value != was.Value && (now.Value == "" || now.Value == e.initial)
		s.echoed = s.echoed || fewWent && e.countIn(r.Shown) > e.countIn(r.Lost)
	}
}

// newTexts lists the texts that differ from all the others by more than a number.
func newTexts(texts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		return withoutNumbers(text) == "" || slices.ContainsFunc(others, func(other string) bool { return withoutNumbers(other) == withoutNumbers(text) })
	})
}

func (e *entry) shownIn(text string) bool { return scene.Occurrences(text, e.value) > 0 }

func (e *entry) countIn(texts []string) int {
	return scene.Occurrences(strings.Join(texts, "|"), e.value)
}

func has(form *action.FormState, id string) bool {
	_, ok := form.Field(id)
	return ok
}

func sameFields(a, b *action.FormState) bool {
	return a != nil && b != nil && slices.EqualFunc(a.Fields, b.Fields, func(f, g action.Field) bool { return f.ID == g.ID })
}

// takesText tells a form from a message, which may have a box to tick.
func takesText(form *action.FormState) bool {
	return slices.ContainsFunc(form.Fields, func(f action.Field) bool { return !isTick(f) })
}
