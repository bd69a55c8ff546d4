package routine

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/vocab"
)

// way is what the steps of one way through a routine have proven so far.
type way struct {
	required bool  // it has a step that is not optional
	unproven *Step // the last write, if it could only ever show that something changed
	filled   bool  // a field has been filled in
	unsaved  *Step // the last write, if it filled in a field
	pressed  *Step // a press with no expectation that may have saved
	hidden   *Step // the same, once a field has been filled in after it
}

// after returns the way with one more step.
func (w way) after(step *Step, tool stepTool) way {
	if step.Optional {
		return w
	}
	w.required = true
	switch {
	case step.checked():
		w.unproven = nil
	case tool.Effect != action.Read && tool.Desktop && !tool.ReadsBack:
		w.unproven = step
	case tool.Effect != action.Read:
		w.unproven = nil
	}
	presses := tool.Commits && !step.movesFocus() || step.picksCommand()
	switch {
	case step.fills(tool):
		w.filled, w.unsaved, w.hidden = true, step, cmp.Or(w.pressed, w.hidden)
		if step.checked() {
			w.unsaved = nil
		}
	case step.checked():
		w.unsaved, w.pressed, w.hidden = nil, nil, nil
	case presses && (step.saves() || w.filled):
		w.pressed = step
	case !tool.Desktop && tool.Effect != action.Read:
		w.unsaved = nil
	}
	return w
}

// shape is the same for ways that differ only in which step is at fault.
func (w way) shape() [6]bool {
	return [6]bool{w.required, w.unproven != nil, w.filled, w.unsaved != nil, w.pressed != nil, w.hidden != nil}
}

// follow returns each way on which a block can end, from each of these.
func (t toolset) follow(r *Routine, block []statement, ways []way) []way {
	for _, s := range block {
		var next []way
		switch s := s.(type) {
		case *Step:
			for _, w := range ways {
				next = append(next, w.after(s, t[s.Action]))
			}
		case *branch:
			next = slices.Concat(t.follow(r, s.then, ways), t.follow(r, s.otherwise, ways))
		case *call:
			next = t.follow(s.callee, s.callee.body, ways)
		case *whileLoop:
			next = t.followLoop(r, s.body, ways)
		case *forEach:
			if r.overGroup(s) { // a record has at least one row
				ways = t.follow(r, s.body, ways)
			}
			next = t.followLoop(r, s.body, ways)
		}
		ways = distinct(next)
	}
	return ways
}

// followLoop returns the ways after any number of rounds, none included.
func (t toolset) followLoop(r *Routine, body []statement, ways []way) []way {
	for known := 0; known < len(ways); {
		fresh := ways[known:]
		known = len(ways)
		ways = distinct(slices.Concat(ways, t.follow(r, body, fresh)))
	}
	return ways
}

func distinct(ways []way) (kept []way) {
	for _, w := range ways {
		if !slices.ContainsFunc(kept, func(other way) bool { return other.shape() == w.shape() }) {
			kept = append(kept, w)
		}
	}
	return kept
}

// CheckCommit refuses a routine with a way through it on which no row could be confirmed. A write that only shows that
// something changed confirms nothing, since an error message is a change too.
func (s *Session) CheckCommit() error {
	r := s.routine
	steps := actionsOf(r.body)
	decides := slices.ContainsFunc(r.body, func(s statement) bool { return s.head().control })
	saves := slices.ContainsFunc(steps, func(step *Step) bool { return step.saves() && step.place.nested || step.submits() })
	for _, w := range s.tools.follow(r, r.body, []way{{}}) {
		switch {
		case !w.required && !decides:
			return r.errorAt(steps[0].Line, "every step is optional, so no row could be confirmed")
		case !w.required:
			return r.errorAt(r.body[0].head().Line, "one way through the steps does nothing, so its row could not be confirmed; "+
				"end that way with reject, or with a step that has an expect")
		case w.hidden != nil:
			return w.hidden.owner.errorAt(w.hidden.Line, "this step may save the row, and filling in a field afterwards does not prove that it did; "+
				`give it an expect, such as {text: "Saved {{name}}"}`)
		case w.unproven != nil:
			return w.unproven.owner.errorAt(w.unproven.Line, "a row is finished only when its last step is confirmed, so give this one an "+
				`expect, such as {text: "Saved {{name}}"}`)
		case w.unsaved != nil && decides && saves:
			return w.unsaved.owner.errorAt(w.unsaved.Line, "one way through the steps ends with this entry and never saves it; "+
				"end that way with reject, or with a step that has an expect")
		}
	}
	return nil
}

// fills reports a step that enters a value and reads it back.
func (s *Step) fills(tool stepTool) bool { return tool.ReadsBack && !s.picksCommand() }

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
	return s.submits() || s.Action == "click" && vocab.Accepting.In(s.caption())
}

// submits is saves without OK, Add and the like, which may mean less.
func (s *Step) submits() bool {
	switch {
	case s.picksCommand():
		return vocab.Submitting.In(s.argument("value"))
	case s.Action == "click":
		return vocab.Submitting.In(s.caption())
	}
	return strings.EqualFold(s.argument("keys"), "ctrl+s")
}
