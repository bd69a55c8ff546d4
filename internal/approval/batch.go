package approval

import (
	"context"
	"fmt"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/gate"
)

// Grant is one action of a batch as the person sees it beforehand. Once they say yes, it covers that action alone.
type Grant struct {
	// Values are those of its window, if no earlier action of the batch can change them.
	Values []action.Shown

	shown Request
	// asGiven says that no control could be shown, only the call. Such a yes never covers an irreversible action.
	asGiven bool
}

// Observed is the grant for an action whose target is on the screen.
func Observed(req Request) *Grant { return &Grant{shown: req} }

// AsGiven is the grant for a call whose control depends on the earlier actions of its batch. If the window is known, the
// grant holds only there.
func AsGiven(call action.Call, window *action.Window) *Grant {
	intent := action.Intent{Tool: call.Name, Effect: action.Write, Summary: fmt.Sprintf("%s %s", call.Name, call.Args), Window: window}
	if window != nil {
		intent.Summary += fmt.Sprintf(" in %q (%s)", window.Title, window.App)
	}
	return &Grant{shown: Request{Intent: intent, Verdict: gate.Verdict{Tier: gate.Ask}}, asGiven: true}
}

func (g *Grant) covers(req Request) bool {
	switch {
	case g == nil:
		return false
	case !g.asGiven:
		return req.Subject() == g.shown.Subject()
	case req.Verdict.Irreversible:
		return false
	}
	window := g.shown.Intent.Window
	return window == nil || place(window, nil) == place(req.Intent.Window, nil)
}

// ApproveBatch asks one question for a batch, given a grant or nil for each of its calls. It returns, at the same
// indexes, the grants that the person saw and approved.
func (r Rules) ApproveBatch(ctx context.Context, wanted []*Grant) ([]*Grant, error) {
	granted := make([]*Grant, len(wanted))
	var whole Request
	var first *Grant
	var lines []string
	for i, grant := range wanted {
		if grant == nil || r.standing(grant.shown) != "" {
			continue
		}
		if lines == nil {
			first, whole = grant, grant.shown // the first action's window and picture stand for the batch
		}
		granted[i] = grant
		lines = append(lines, fmt.Sprintf("%d. %s", len(lines)+1, grant.shown))
	}
	if lines == nil {
		return granted, nil
	}
	whole.Intent.Summary = "these actions, in order:\n" + strings.Join(lines, "\n")
	whole.List = true
	whole.Verdict.Irreversible = false // each line has its own warning
	values, err := r.ask(ctx, whole)
	if err != nil {
		return nil, err
	}
	if first.Values != nil {
		first.Values = values
	}
	return granted, nil
}
