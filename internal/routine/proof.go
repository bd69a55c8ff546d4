package routine

import (
	"slices"
	"strings"

	"deskbot/internal/vocab"
)

// CheckCommit refuses a routine whose last write could only ever show that something changed. An error message is a
// change too, so no pass could be confirmed.
func (s *Session) CheckCommit() error {
	r := s.routine
	if r.Steps[0].trailing {
		return r.errorAt(r.Steps[0].Line, "every step is optional, so no row could be confirmed")
	}
	if step := s.unprovenSave(); step != nil {
		return r.errorAt(step.Line, "this step may save the row, and filling in a field afterwards does not prove that it did; "+
			`give it an expect, such as {text: "Saved {{name}}"}`)
	}
	for _, step := range slices.Backward(r.Steps) {
		switch {
		case step.Optional:
		case step.checked():
			return nil
		case !s.tools.writes(step):
		case s.tools[step.Action].Desktop && !s.tools[step.Action].ReadsBack:
			return r.errorAt(step.Line, "a row is finished only when its last step is confirmed, so give this one an "+
				`expect, such as {text: "Saved {{name}}"}`)
		default:
			return nil
		}
	}
	return nil
}

// unprovenSave returns a press with no expectation that may save, and after which only fields are filled in; or nil.
func (s *Session) unprovenSave() *Step {
	steps := slices.DeleteFunc(slices.Clone(s.routine.Steps), func(step *Step) bool { return step.Optional })
	fills := func(step *Step) bool { return s.tools[step.Action].ReadsBack && !step.picksCommand() }
	filledLater := false
	for i, step := range slices.Backward(steps) {
		presses := s.tools[step.Action].Commits && !step.movesFocus() || step.picksCommand()
		switch {
		case fills(step):
			filledLater = true
		case step.checked():
			return nil
		case presses && filledLater && (step.saves() || slices.ContainsFunc(steps[:i], fills)):
			return step
		}
	}
	return nil
}

// caption returns the name of what the step is aimed at, or "".
func (s *Step) caption() string {
	if s.target == nil {
		return ""
	}
	if text := s.target.Get("text"); text != nil {
		return text.Text
	}
	return s.target.Text
}

// argument returns an argument's text. A list's items are joined as a chord's keys are.
func (s *Step) argument(name string) string {
	var texts []string
	for _, part := range s.Args.Get(name).all() {
		if part.Kind == Scalar {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "+")
}

// picksCommand reports a select that goes through the menus.
func (s *Step) picksCommand() bool {
	return s.Action == "select" && s.target == nil && strings.ContainsAny(s.argument("value"), ">→")
}

func (s *Step) movesFocus() bool {
	return slices.Contains([]string{"tab", "shift+tab"}, strings.ToLower(s.argument("keys")))
}

// saves reports a step whose name or keys say that it hands a form to the program.
func (s *Step) saves() bool {
	const words = vocab.Submitting + " " + vocab.Accepting
	switch {
	case s.picksCommand():
		return vocab.Submitting.In(s.argument("value"))
	case s.Action == "click":
		return words.In(s.caption())
	}
	return strings.EqualFold(s.argument("keys"), "ctrl+s")
}
