package routine

import (
	"context"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
)

// sceneBudget is how much of the scene a halt shows, in tokens.
const sceneBudget = 1200

// Outcome is how a routine's run ended.
type Outcome struct {
	journal.End
	Output Values `json:"output,omitempty"` // the variables
	Halt   *Halt  `json:"halt,omitempty"`
	Diff   string `json:"diff,omitempty"` // what healing proposes to change in the file
	Healed []byte `json:"-"`              // the file with that change

	// Fault is what was wrong with the routine or its values, if that kept it from starting.
	Fault error `json:"-"`
	// Sent says that input may have reached a program.
	Sent bool `json:"-"`
}

// Halt says where and why a routine went no further.
type Halt struct {
	Step     int           `json:"step"` // from 1
	Line     int           `json:"line"`
	Action   string        `json:"action"`
	Expected string        `json:"expected"`
	Result   action.Result `json:"result"`
	Scene    string        `json:"scene,omitempty"` // the window at that moment
}

func (h *Halt) String() string {
	sent := "this step sent nothing"
	if h.Result.Sent {
		sent = "its input was sent, and is not sent again"
	}
	return fmt.Sprintf("halted at step %d (line %d): %s\n  expected: %s\n  saw: %s\n  %s", h.Step, h.Line, h.Action, h.Expected,
		h.Result.Failure(), sent)
}

// NotStarted is the outcome of a routine that did not start.
func NotStarted(err error) Outcome {
	var result action.Result
	result.Fail(err)
	outcome := Outcome{End: journal.EndOf(result)}
	if result.Error == action.BadArguments {
		outcome.Fault = err
	}
	return outcome
}

// halt describes a step's failure.
func (p *pass) halt(ctx context.Context, step *Step, result action.Result) *Halt {
	if result.Withheld {
		step = step.withoutText()
	}
	halt := &Halt{Step: step.Number, Line: step.Line, Action: p.runner.Redact(step.Describe(p.Values)), Result: result}
	expected := "that the action has its effect"
	aimed := step.target != nil && !result.Sent
	switch {
	case step.Extract != nil && (result.Error == action.ExpectationFailed || !aimed && step.expect == nil):
		expected = "a text that matches " + strings.TrimPrefix(step.Extract.String(), "(?m)")
	case aimed:
		expected = "one " + step.target.inline(p.Values) + " that can be used"
	case step.expect != nil:
		expected = step.expect.inline(p.Values)
	}
	halt.Expected = p.runner.Redact(expected)
	if p.tools[step.Action].Desktop && journal.EndOf(result).Status == journal.Failed {
		view, _ := p.job.Look(ctx, gui.Look{Budget: sceneBudget}) // the failure may be that there is nothing to see
		halt.Scene = view.Text
	}
	return halt
}
