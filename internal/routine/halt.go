package routine

import (
	"context"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/gui"
	"deskbot/internal/journal"
	"deskbot/internal/scene"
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
	// Repeatable says that nothing of the row was stored, so that it can be run again.
	Repeatable bool `json:"-"`
}

// Halt says where and why a routine went no further.
type Halt struct {
	Routine  string        `json:"routine,omitempty"` // set if the step is in one that was called
	Step     int           `json:"step"`              // from 1
	Line     int           `json:"line"`
	Round    int           `json:"round,omitempty"` // which line of a for_each, from 1
	Action   string        `json:"action"`
	Expected string        `json:"expected"`
	Result   action.Result `json:"result"`
	Scene    string        `json:"scene,omitempty"` // the window at that moment
	Dialog   *Dialog       `json:"dialog,omitempty"`

	pass *pass
	step *Step
}

func (h *Halt) String() string {
	if h.Result.Error == action.Rejected {
		return fmt.Sprintf("was rejected at step %d (line %d): %s", h.Step, h.Line, scene.Quote(h.Result.Detail))
	}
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
	outcome := Outcome{End: journal.EndOf(result), Repeatable: true}
	if result.Error == action.BadArguments {
		outcome.Fault = err
	}
	return outcome
}

// halt describes a step's failure.
func (p *pass) halt(ctx context.Context, step *Step, result action.Result) *Halt {
	halt := &Halt{Step: step.Number, Line: step.Line, Result: result, pass: p, step: step}
	if result.Withheld {
		step = step.withoutText()
	}
	halt.Action = p.runner.Redact(step.Describe(p.Values))
	if p.isCallee {
		halt.Routine = p.routine.Name
	}
	expected := "that the action has its effect"
	aimed := step.target != nil && !result.Sent
	switch {
	case step.control:
		expected = "that the step can be taken"
	case step.Extract != nil && (result.Error == action.ExpectationFailed || !aimed && step.expect == nil):
		expected = "a text that matches " + strings.TrimPrefix(step.Extract.String(), "(?m)")
	case aimed:
		expected = "one " + step.target.inline(p.Values) + " that can be used"
	case step.expect != nil:
		expected = step.expect.inline(p.Values)
	}
	halt.Expected = p.runner.Redact(expected)
	onDesktop := p.tools[step.Action].Desktop || step.control && len(p.lock.Names) > 0
	if onDesktop && journal.EndOf(result).Status == journal.Failed {
		view, _ := p.observer().Look(ctx, gui.Look{Budget: sceneBudget}) // the failure may be that there is nothing to see
		halt.Scene, halt.Dialog = view.Text, p.dialogIn(ctx, view.Scene)
	}
	return halt
}

// haltWith describes the failure of a step that sent nothing.
func (p *pass) haltWith(ctx context.Context, step *Step, err error) *Halt {
	result := action.Result{Action: step.Action}
	result.Fail(err)
	result.Detail = p.runner.Redact(result.Detail)
	return p.halt(ctx, step, result)
}
