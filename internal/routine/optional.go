package routine

import (
	"context"
	"maps"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/poll"
)

// An optional step looks once and goes on, so that a pop-up which seldom comes costs no wait on every row. If it comes
// late after all, it is in the way of a later step, and the optional step gets another turn.
const (
	// firstWait is how long a required step waits for its target before the pop-ups are looked for again.
	firstWait = 300 * time.Millisecond
	// finalWait is how long the very last optional steps wait, since no later step would notice their pop-ups.
	finalWait = time.Second
)

// pendingStep is an optional step that found nothing, with the values of its pass. Its pop-up may still come.
type pendingStep struct {
	step   *Step
	values Values
}

// obstructed reports a step that sent nothing because of what the screen shows.
func obstructed(result action.Result) bool {
	return !result.Sent && slices.Contains([]action.Code{
		action.TargetNotFound, action.AmbiguousTarget, action.TargetCovered, action.TargetDisabled, action.FocusLost, action.StaleRef,
	}, result.Error)
}

func absent(result action.Result) bool { return result.Error == action.TargetNotFound && !result.Sent }

// runOptional does an optional step.
func (p *pass) runOptional(ctx context.Context, step *Step) action.Result {
	timeout := action.NoWait
	if step.place.last && p.Last && p.section == inSteps {
		timeout = finalWait
	}
	p.pending = slices.DeleteFunc(p.pending, func(s pendingStep) bool { return s.step == step })
	result := p.doWhenResponsive(ctx, step, p.Values, timeout)
	if !absent(result) {
		return result
	}
	if step.Into != "" {
		p.Values[step.Into] = ""
	} else if p.section == inSteps {
		p.pending = append(p.pending, pendingStep{step, maps.Clone(p.Values)})
	}
	return action.Result{Action: step.Action, OK: true}
}

// busy reports a step that sent nothing because its program did not answer.
func (p *pass) busy(step *Step, result action.Result) bool {
	return result.Error == action.Timeout && !result.Sent && p.tools[step.Action].Desktop
}

// doWhenResponsive does a step, waiting out a program that is still busy with the last one.
func (p *pass) doWhenResponsive(ctx context.Context, step *Step, values Values, timeout time.Duration) (result action.Result) {
	_ = poll.Until(ctx, p.routine.TargetTimeout, func() error { // the result says what came of it
		result = p.do(ctx, step, values, timeout)
		if p.busy(step, result) {
			return poll.NotYet(action.Timeout, "%s", result.Detail)
		}
		return nil
	})
	return result
}

// runRequired does a required step, and clears away a late pop-up that is in its way.
func (p *pass) runRequired(ctx context.Context, step *Step) action.Result {
	timeout, waited := p.routine.TargetTimeout, true
	if (len(p.pending) > 0 || p.hasPopups() || step.rejected != nil) && firstWait < timeout {
		timeout, waited = firstWait, false
	}
	for rounds := 0; ; rounds++ {
		result := p.doWhenResponsive(ctx, step, p.Values, timeout)
		if !obstructed(result) {
			return result
		}
		dismissed, halt := p.dismissPopups(ctx, true, action.Expect{})
		if halt != nil {
			return halt.Result
		}
		cleared, failure := p.clearPopUps(ctx)
		switch {
		case failure != nil:
			return *failure
		case !cleared && (!dismissed || rounds > maxPopups) && waited:
			return result
		}
		timeout, waited = p.routine.TargetTimeout, true
	}
}

// clearPopUps gives each pending step another turn. One that finds its target is no longer pending.
func (p *pass) clearPopUps(ctx context.Context) (cleared bool, failure *action.Result) {
	waiting := p.pending
	p.pending = nil
	for _, s := range waiting {
		result := p.doWhenResponsive(ctx, s.step, s.values, action.NoWait)
		switch {
		case result.OK:
			cleared = true
		case obstructed(result):
			p.pending = append(p.pending, s)
		default:
			return false, &result
		}
	}
	return cleared, nil
}
