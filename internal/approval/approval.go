// Package approval decides whether a write that the gate marks "ask" has a yes, and asks the person if it has none.
// Every yes is bound to what the person was shown: one action, the actions of a batch, a program, or a routine's file.
package approval

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/gate"
)

// Approver is the person, wherever they are. Both methods return when ctx ends, and report NEEDS_APPROVAL if it turns
// out that nobody is there.
type Approver interface {
	Approve(ctx context.Context, req Request) (Answer, error)
	Ask(ctx context.Context, question string) (string, error)
}

// Request is a write that waits for a yes. When it reaches an Approver, its texts hold no secret's value.
type Request struct {
	Run     string
	Intent  action.Intent
	Verdict gate.Verdict
	Shown   []action.Shown // the values in the window
	Changed []Difference   // why an earlier yes for it has lapsed
	Edited  bool           // it is about a routine that was approved before, and has changed since
	List    bool           // the summary lists a batch's or a routine's steps, which are no one program's
}

// Program names what a yes for the rest of the run would cover.
func (r Request) Program() string {
	switch intent := r.Intent; {
	case intent.Window != nil:
		return intent.Window.App
	case intent.Server != "":
		return "MCP server " + intent.Server
	default:
		return intent.Tool
	}
}

// String is the action with the gate's warning, if there is one.
func (r Request) String() string {
	if r.Verdict.Irreversible {
		return fmt.Sprintf("%s (take care: %s)", r.Intent.Summary, r.Verdict.Reason)
	}
	return r.Intent.Summary
}

// Subject is what a yes to r is bound to. A later request is the same one only if its subject is equal.
func (r Request) Subject() string {
	subject := r.String() + place(r.Intent.Window, r.Intent.Control)
	if drop := r.Intent.Drop; drop != nil {
		subject += place(drop.Window, drop.Control)
	}
	return subject
}

// place leaves out position, size and value, which may change while a control stays the same.
func place(w *action.Window, c *action.Control) (key string) {
	if w != nil {
		key = fmt.Sprintf("\nwindow %v %q", w.ID, w.Title)
	}
	if c != nil {
		key += fmt.Sprintf("\n%s %q %q", c.Role, c.Name, c.Row)
	}
	return key
}

// Answer is the person's decision. Its zero value is a no.
type Answer struct {
	Yes    bool
	Always bool   // with Yes: for this program, for the rest of the run
	Reason string // with a no: passed on to the model, whose run then goes on
	// Saw is the window's values as the person saw them, if the answer is to an earlier request with the same subject.
	Saw []action.Shown
}

// ErrDeclined is a no without a reason.
var ErrDeclined = action.Errorf(action.Denied, "the person said no")

// Who said yes, as the journal records it.
const (
	byPerson  = "person"
	byProgram = "program"
	byFlag    = "yes"
	byList    = "auto_approve"
)

// Rules are the sources of a yes in one job.
type Rules struct {
	Yes        bool      // everything is approved
	Unattended []string  // tools and routines that need no approval
	Programs   *sync.Map // the names of those that the person approved for the rest of the run
	Grant      *Grant    // the batch's yes for the action that is running, or nil

	// Prompt shows a request to the person. It is nil where there is nobody to ask.
	Prompt func(context.Context, Request) (Answer, error)
}

// Approve returns who said yes to req, and the window's values if the yes holds only while they stay. It asks the
// person unless an earlier yes covers it.
func (r Rules) Approve(ctx context.Context, req Request) (by string, values []action.Shown, err error) {
	if len(req.Changed) == 0 {
		if by := r.standing(req); by != "" {
			return by, nil, nil
		}
		if r.Grant.covers(req) {
			return byPerson, r.Grant.Values, nil
		}
	}
	if values, err = r.ask(ctx, req); err != nil {
		return "", nil, err
	}
	return byPerson, values, nil
}

// standing returns who has approved all requests like req, or "".
func (r Rules) standing(req Request) string {
	_, trusted := r.Programs.Load(req.Program())
	switch {
	case r.Yes:
		return byFlag
	case r.Lists(req.Intent.Tool):
		return byList
	case trusted && !req.Verdict.Irreversible:
		return byProgram
	}
	return ""
}

// Lists reports whether any of the names may run unattended.
func (r Rules) Lists(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(r.Unattended, name) })
}

// ask returns the values that the person said yes to.
func (r Rules) ask(ctx context.Context, req Request) ([]action.Shown, error) {
	if r.Prompt == nil {
		return nil, action.Errorf(action.NeedsApproval, "%s needs approval, and there is nobody to ask; run it in a "+
			"terminal or the console, pass --yes, or list the tool in serve.auto_approve", req.Intent.Summary)
	}
	answer, err := r.Prompt(ctx, req)
	switch {
	case err != nil:
		return nil, err
	case !answer.Yes && answer.Reason == "":
		return nil, ErrDeclined
	case !answer.Yes:
		return nil, action.Errorf(action.Denied, "the person said no: %s", answer.Reason)
	case answer.Always:
		r.Programs.Store(req.Program(), true)
	}
	if answer.Saw != nil {
		return answer.Saw, nil
	}
	return req.Shown, nil
}
