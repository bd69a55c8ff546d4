package routine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// messageOf fills in a step's dialog or expect, as far as it says what a message is. V may be nil.
func messageOf(v *Value, values Values) (message action.Expect, err error) {
	if v == nil {
		return message, nil
	}
	fields := map[string]string{}
	if v.Kind == Scalar {
		fields["text"] = fillPlain(v.Text, values)
	}
	if text := v.Get("text"); text != nil {
		fields["text"] = fillPlain(text.Text, values)
	}
	if pattern := v.Get("matches"); pattern != nil {
		fields["matches"], _ = escaping{quote: InPattern}.fill(pattern.Text, values) // it takes any value
	}
	if strings.TrimSpace(fields["text"]+fields["matches"]) == "" {
		return message, errors.New("give the text of the message, or {matches: PATTERN}")
	}
	return message, message.UnmarshalJSON(action.Encode(fields))
}

// scriptOf tells the engine what the routine knows of a write, and fills in its intent once that is known.
func (p *pass) scriptOf(w *write, values Values) action.Script {
	step := w.step
	return action.Script{
		PopUps: slices.ContainsFunc(p.routine.Steps, func(s *Step) bool { return s.Optional && s.section == step.section }),
		Saves:  step.place.last && !step.Optional || step.saves() || step.rejected != nil,
		Check: func(intent action.Intent) error {
			w.intent = intent
			p.notePassword(step, values, intent)
			return cmp.Or(p.checkDialog(step, values, intent), p.checkCommit(*w))
		},
	}
}

// checkCommit refuses a write that would commit the row a second time, or from outside its steps.
func (p *pass) checkCommit(w write) error {
	switch {
	case !p.tools.writes(w.step):
		return nil
	case p.section == inSteps && w.step.place.nested:
		return p.commits.refuseRepeat(w)
	case p.section == inSteps, p.section == inSetup, !p.row.commits.wouldSave(w, p.row.routine.body, p.section):
		return nil
	case w.step.Optional:
		return action.Errorf(action.TargetNotFound, "only the row's own steps may save its form")
	}
	return action.Errorf(action.AlreadyDone, "only the row's own steps may save its form")
}

// checkDialog keeps a step out of a message box that it is not meant for. One that names no dialog keeps out of an
// error that the step before did not expect, and out of any other message where it has met with success before.
func (p *pass) checkDialog(step *Step, values Values, intent action.Intent) error {
	if !intent.Input || intent.Window == nil || step.dialog == nil && intent.Message == "" {
		return nil
	}
	box := verify.Box{Title: intent.Window.Title, Message: intent.Message, Entered: verify.Entered{}.With(slices.Collect(maps.Values(values))...)}
	if step.dialog != nil {
		wanted, _ := messageOf(step.dialog, values) // Bind has seen the error
		switch {
		case box.Says(wanted):
			return nil
		case step.Optional || box.Message == "":
			return action.Errorf(action.TargetNotFound, "no dialog says %s", step.dialog.inline(values))
		}
		return wrongDialog(box)
	}
	if p.excused != nil && p.excused(box) {
		return nil
	}
	if expected, err := messageOf(p.expected, values); err == nil && box.Says(expected) || p.expectsErrorTitle(values) {
		return nil
	}
	if box.Fails() || !step.Optional && p.announced[step] && !box.Succeeds() {
		return wrongDialog(box)
	}
	p.announced[step] = box.Succeeds()
	return nil
}

// expectsErrorTitle reports whether the last step was meant to open a window such as "Error".
func (p *pass) expectsErrorTitle(values Values) bool {
	title := p.expected.Get("window")
	return title != nil && verify.Box{Title: fillPlain(title.Text, values)}.Fails()
}

func wrongDialog(box verify.Box) error {
	return action.Errorf(action.ExpectationFailed, "the dialog %s says %s, which this step is not meant for, so it was left open; "+
		"read it, and close it yourself", scene.Quote(box.Title), scene.Quote(box.Message))
}
