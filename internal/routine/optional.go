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
	glance = time.Nanosecond
	// firstTry is how long a required step waits for its target before the pop-ups are looked for again.
	firstTry = 300 * time.Millisecond
	// lastLook is how long the very last optional steps wait, since no later step would notice their pop-ups.
	lastLook = time.Second
)

// skip is an optional step that found nothing, with the values of its pass.
type skip struct {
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

// try does an optional step.
func (p *pass) try(ctx context.Context, step *Step, lingers bool) action.Result {
	patience := glance
	if lingers {
		patience = lastLook
	}
	p.skipped = slices.DeleteFunc(p.skipped, func(s skip) bool { return s.step == step })
	result := p.await(ctx, step, p.values, patience)
	if !absent(result) {
		return result
	}
	if step.Into != "" {
		p.values[step.Into] = ""
	} else {
		p.skipped = append(p.skipped, skip{step, maps.Clone(p.values)})
	}
	return action.Result{Action: step.Action, OK: true}
}

// busy reports a step that sent nothing because its program did not answer.
func (p *pass) busy(step *Step, result action.Result) bool {
	return result.Error == action.Timeout && !result.Sent && p.tools[step.Action].Desktop
}

// await does a step, waiting out a program that is still busy with the last one.
func (p *pass) await(ctx context.Context, step *Step, values Values, patience time.Duration) (result action.Result) {
	_ = poll.Until(ctx, p.routine.Patience, func() error { // the result says what came of it
		if result = p.do(ctx, step, values, patience); p.busy(step, result) {
			return poll.NotYet(action.Timeout, "%s", result.Detail)
		}
		return nil
	})
	return result
}

// insist does a required step, and clears away a late pop-up that is in its way.
func (p *pass) insist(ctx context.Context, step *Step) action.Result {
	patience, waited := p.routine.Patience, true
	if len(p.skipped) > 0 && firstTry < patience {
		patience, waited = firstTry, false
	}
	for {
		result := p.await(ctx, step, p.values, patience)
		if !obstructed(result) {
			return result
		}
		cleared, failure := p.clearPopUps(ctx)
		switch {
		case failure != nil:
			return *failure
		case !cleared && waited:
			return result
		}
		patience, waited = p.routine.Patience, true
	}
}

// clearPopUps gives each skipped step another look. One that finds its target is done with.
func (p *pass) clearPopUps(ctx context.Context) (cleared bool, failure *action.Result) {
	waiting := p.skipped
	p.skipped = nil
	for _, s := range waiting {
		switch result := p.await(ctx, s.step, s.values, glance); {
		case result.OK:
			cleared = true
		case obstructed(result):
			p.skipped = append(p.skipped, s)
		default:
			return false, &result
		}
	}
	return cleared, nil
}
