package routine

import (
	"slices"
	"strings"

	"deskbot/internal/vocab"
)

// Constant is a value that a routine enters the same on every pass.
type Constant struct {
	Step  int    `json:"step"`
	Field string `json:"field,omitempty"`
	Value string `json:"value"`
}

// Weakness is a reason why a step could go wrong unnoticed.
type Weakness string

// The weaknesses.
const (
	ByPosition Weakness = "position"   // its target has neither a name nor a picture
	NoProof    Weakness = "no_proof"   // it presses something, and expects nothing
	NoMessage  Weakness = "no_message" // it saves, and no word of the program's says that it did
)

// WeakStep is a step that a person should look at.
type WeakStep struct {
	Step     int      `json:"step"`
	Weakness Weakness `json:"weakness"`
}

// rowSteps lists the file's actions that are taken for each row.
func (r *Routine) rowSteps() []*Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s *Step) bool { return s.section != inSteps })
}

// Constants lists what is typed or chosen with no parameter, variable or secret in it.
func (r *Routine) Constants() (all []Constant) {
	for _, step := range r.rowSteps() {
		value := step.argument("text")
		if step.Action == "select" && step.target != nil && step.Args.Get("context") == nil {
			value = step.argument("value")
		} else if step.Action != "type" {
			continue
		}
		varies := func(s segment) bool { return s.kind != plainText && (s.kind != cellRef || r.loops != nil) }
		if value != "" && !slices.ContainsFunc(split(value), varies) {
			all = append(all, Constant{step.Number, step.caption(), fillPlain(value, nil)})
		}
	}
	return all
}

// WeakSteps lists the steps that are found or proven by less than they could be.
func (r *Routine) WeakSteps() (all []WeakStep) {
	steps := r.rowSteps()
	for i, step := range steps {
		if t := step.target; t.Get("template") == nil && (t.Get("anchor") != nil || t.Get("x") != nil) {
			all = append(all, WeakStep{step.Number, ByPosition})
		}
		if step.Optional || step.Action != "click" && step.Action != "key" && !step.picksCommand() || step.movesFocus() {
			continue
		}
		later := steps[i+1:]
		filled := slices.ContainsFunc(steps[:i], func(s *Step) bool { return s.Action == "type" })
		switch {
		case !step.checked() && (len(later) == 0 || later[0].Action != "wait"):
			all = append(all, WeakStep{step.Number, NoProof})
		case filled && step.saves() && step.dialog == nil && !slices.ContainsFunc(steps[i:], (*Step).expectsMessage):
			all = append(all, WeakStep{step.Number, NoMessage})
		}
	}
	return all
}

// expectsMessage reports an expectation with words of the program's own, or of a file.
func (s *Step) expectsMessage() bool {
	if text := s.expect.Get("text"); text != nil && strings.ContainsFunc(fillPlain(text.Text, nil), vocab.IsAlphanumeric) {
		return true
	}
	return s.expect.Get("matches") != nil || s.expect.Get("file") != nil
}

// Review says what a person should check in a routine that has just been saved, one sentence at a time.
func (r *Routine) Review(say func(format string, args ...any)) {
	for _, c := range r.Constants() {
		if c.Field == "" {
			say("step %d keeps the constant %q; if that should vary, save again with it as a parameter", c.Step, c.Value)
		} else {
			say("step %d keeps the constant %q for %q; if that should vary, save again with it as a parameter", c.Step, c.Value, c.Field)
		}
	}
	for _, weak := range r.WeakSteps() {
		switch weak.Weakness {
		case ByPosition:
			say("step %d is weak: its target is known only by its position; name the control if it has a name", weak.Step)
		case NoProof:
			say("step %d is weak: nothing shows whether it worked; give it an expect", weak.Step)
		case NoMessage:
			say("step %d is weak: no message of the program's proves that it saved; check the first rows in the program", weak.Step)
		}
	}
}
