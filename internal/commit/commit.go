package commit

import (
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/notation"
	"deskbot/internal/vocab"
)

// Commit is a press that handed entered values to a program.
type Commit struct {
	Summary string   // of its intent
	Shown   []string // the texts that it brought up
	Cleared bool     // it emptied the form
	Closed  bool     // it closed the form's window

	press   press
	serial  int // the program's at the time
	sure    bool
	chord   string // a shortcut that showed nothing: the program may not have it, so it bars only itself
	window  desktop.WindowID
	asks    bool // it opened a dialog, which has not been answered
	before  *action.FormState
	after   *action.FormState
	entered map[string]string // the value of each entry
}

func (p *program) commit(pressed press, intent action.Intent, r *action.Response, s signs) {
	c := &Commit{
		Summary: intent.Summary, Shown: r.Shown, Cleared: s.cleared, Closed: s.closed,
		press: pressed, serial: p.serial, sure: s.sure(), asks: r.Dialog != nil && !s.reported && !s.closed && !s.cleared,
		window: intent.Window.ID, before: intent.Form, after: r.Form, entered: p.entered(intent.Form),
	}
	if s.silent && intent.Gesture == action.Pressing && len(intent.Keys) > 1 {
		c.chord = intent.Keys.String()
	}
	p.commits = append(p.commits[max(len(p.commits)-maxCommits+1, 0):], c)
	p.open = false
}

// answer takes back a commit whose question, such as "Really save?", is answered with no.
func (p *program) answer(pressed press, intent action.Intent, r *action.Response) {
	if len(p.commits) == 0 || r.Form != nil {
		return
	}
	last := p.commits[len(p.commits)-1]
	switch {
	case !last.asks:
	case pressed.dismisses() && intent.Window.ID != last.window && isQuestion(last, intent.Form):
		p.commits, p.open = p.commits[:len(p.commits)-1], true
	default:
		last.Shown = slices.Concat(r.Shown, last.Shown)
	}
	last.asks = false
}

// isQuestion tells a dialog that can call a commit off from a message, which Escape and Close merely put away.
func isQuestion(c *Commit, dialog *action.FormState) bool {
	return takesText(dialog) || slices.ContainsFunc(c.Shown, vocab.Asks)
}

// entered returns what stands in each field that the job has entered something into. For one that is out of sight, on
// an earlier page or in another window, that is what was entered.
func (p *program) entered(form *action.FormState) map[string]string {
	values := map[string]string{}
	for id, e := range p.entries {
		values[id] = e.value
		if field, there := form.Field(id); there && !e.unread {
			values[id] = field.Value
		}
	}
	return values
}

// Repeats returns the commit that an intent would make a second time, or nil.
func (h *History) Repeats(intent action.Intent) *Commit {
	p := h.program(intent)
	if p == nil {
		return nil
	}
	pressed, isPress := pressOf(intent)
	if !isPress {
		return nil
	}
	now := p.entered(intent.Form)
	onlyButton := intent.Form.Buttons == 1 && intent.Control != nil && intent.Control.Role == desktop.RoleButton
	isDefault := pressed.saves() || vocab.Accepting.In(pressed.name) || p.hasCommitted(pressed) || onlyButton && !pressed.navigates()
	for _, c := range slices.Backward(p.commits) {
		if c.press.name == enter && savesDocument(pressed, intent) && !slices.ContainsFunc(c.Shown, vocab.SaysStored) {
			continue // Enter only ended the editing of a cell or a line
		}
		if c.chord != "" && c.chord != intent.Keys.String() {
			continue
		}
		reentered := (c.Cleared || c.Closed) && c.serial != p.serial
		if c.sentBy(pressed, isDefault, reentered) && sameForm(c.before, intent.Form) && c.sameRecord(p, intent.Form, now) {
			return c
		}
	}
	return nil
}

// savesDocument reports a Save that cannot be the default button of a form: it is a shortcut or a menu's entry, or the
// window's title has the star of unsaved changes.
func savesDocument(pressed press, intent action.Intent) bool {
	fromMenu := intent.Control != nil && intent.Control.Role == desktop.RoleMenuItem
	return pressed.saves() && (len(intent.Keys) > 1 || fromMenu || strings.Contains(intent.Form.Title, "*"))
}

func (p *program) hasCommitted(pressed press) bool {
	return slices.ContainsFunc(p.commits, func(c *Commit) bool { return c.press.same(pressed) })
}

// sentBy reports whether a press does what the commit's did. Enter stands for the form's default button. Enter that only
// looked something up does not bar Save, nor does Apply bar OK, or Save bar Submit. But once the program has taken a
// record out of its form and it has been entered anew, any button that stores would store it twice.
func (c *Commit) sentBy(pressed press, isDefault, reentered bool) bool {
	keyed := func(p press) bool { return p.name == enter || p.name == "ctrl+enter" }
	switch {
	case c.press.same(pressed), keyed(pressed):
		return true
	case keyed(c.press):
		return c.sure && isDefault
	}
	return reentered && isDefault || c.sure && c.press.variantOf(pressed)
}

// sameForm reports one form, perhaps opened anew, on another of its tabs, or with a field more or less.
func sameForm(a, b *action.FormState) bool {
	shared := slices.ContainsFunc(a.Fields, func(f action.Field) bool { return has(b, f.ID) })
	return shared || withoutNumbers(a.Title) == withoutNumbers(b.Title) && (len(a.Fields) > 0) == (len(b.Fields) > 0)
}

// sameRecord reports whether the form holds what was committed, or no more than what the commit left of it.
func (c *Commit) sameRecord(p *program, form *action.FormState, now map[string]string) bool {
	untouched := c.serial == p.serial // nothing new has been entered since
	for id, value := range now {
		then, wasEntered := c.entered[id]
		if !wasEntered {
			field, shown := c.before.Field(id)
			then = field.Value
			if !shown {
				then = p.entries[id].initial
			}
		}
		if then == "" && isSearchBox(id) { // a look for the record, to see that it went in
			continue
		}
		left, _ := c.after.Field(id)
		reset := value == "" || value == p.entries[id].initial || value == left.Value
		same := notation.Same(value, then, "") || notation.Same(then, value, "")
		if !same && (!untouched || !reset) {
			return false
		}
	}
	for _, field := range form.Fields {
		if _, ours := now[field.ID]; !ours && !c.fits(p, field, untouched) {
			return false
		}
	}
	return slices.ContainsFunc([]*action.FormState{c.before, c.after}, func(f *action.FormState) bool {
		return f != nil && withoutNumbers(f.Title) == withoutNumbers(form.Title)
	}) || untouched
}

// fits reports whether a field that the program fills in leaves the record the same. A new number, code or date does,
// and so does a status; another name means another record.
func (c *Commit) fits(p *program, field action.Field, untouched bool) bool {
	was, _ := c.before.Field(field.ID)
	left, _ := c.after.Field(field.ID)
	then, now := withoutNumbers(was.Value), withoutNumbers(field.Value)
	if isTick(field) {
		return then == now || field.Value == left.Value
	}
	status := vocab.SaysStored(field.Value)
	for _, e := range p.entries {
		status = status || e.input && e.shownIn(field.Value)
	}
	return then == now || then == "" || now == "" || status || untouched && field.Value == left.Value
}
