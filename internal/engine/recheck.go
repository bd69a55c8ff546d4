package engine

import (
	"context"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/poll"
)

const (
	// tickerWait is how long a displayed value that differs is watched, to see whether it keeps changing by itself.
	tickerWait = 3 * time.Second
	tickerPoll = 300 * time.Millisecond
)

// request is the attempt as the person is asked about it.
func (a *attempt) request() approval.Request {
	req := approval.Request{Intent: a.step.Intent, Verdict: a.entry.Verdict, Changed: a.changed}
	if !a.opts.Yes {
		req.Shown = a.shown()
	}
	return req
}

func (a *attempt) shown() []action.Shown {
	if a.step.Shown == nil || a.tool.Harmless {
		return nil
	}
	return a.step.Shown()
}

// recheck makes the step ready, and lists how its window then differs from the one that the person approved. A value
// that the program keeps updating, such as a progress figure, is no difference.
func (a *attempt) recheck(ctx context.Context) ([]approval.Difference, error) {
	if a.step.Ready == nil {
		return nil, nil
	}
	var last []action.Shown
	ticking := map[string]bool{}
	for began := time.Now(); ; {
		if err := a.step.Ready(ctx); err != nil || a.approved == nil {
			return nil, err
		}
		now := a.shown()
		if last != nil {
			for _, d := range approval.Compare(last, now) {
				ticking[d.Name] = d.MayTick()
			}
		}
		last = now
		changed := slices.DeleteFunc(approval.Compare(a.approved, now), func(d approval.Difference) bool { return ticking[d.Name] })
		entered := slices.ContainsFunc(changed, func(d approval.Difference) bool { return !d.MayTick() })
		if len(changed) == 0 || entered || time.Since(began) > tickerWait {
			return changed, nil
		}
		if err := poll.Sleep(ctx, tickerPoll); err != nil {
			return nil, err
		}
	}
}
