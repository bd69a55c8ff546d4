package locate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/poll"
)

// maxTried is the most reasons that an error lists.
const maxTried = 5

// reason is why some tries failed.
type reason struct {
	detail string
	count  int
}

// Await tries until a target is ready, or for as long as limit says after each try. If the tries failed for different
// reasons, the error lists them in order, since the last one alone may mislead.
func (t *Tracker) Await(ctx context.Context, limit func() time.Duration, try func() error) error {
	began := time.Now()
	var reasons []reason
	var last error
	counted := func() error {
		last = try()
		if !poll.Retries(last) {
			return last
		}
		at := slices.IndexFunc(reasons, func(r reason) bool { return r.detail == last.Error() })
		if at < 0 {
			at, reasons = len(reasons), append(reasons, reason{detail: last.Error()})
		}
		reasons[at].count++
		return last
	}
	first := limit()
	err := poll.Until(ctx, first, counted)
	if poll.Retries(last) && limit() > first && ctx.Err() == nil {
		err = poll.Until(ctx, limit()-time.Since(began), counted)
	}
	if !poll.Retries(last) || ctx.Err() != nil || first == action.NoWait {
		return err
	}
	return withTried(err, time.Since(began), reasons)
}

func withTried(err error, waited time.Duration, reasons []reason) error {
	waited = waited.Round(100 * time.Millisecond)
	if len(reasons) == 1 {
		return fmt.Errorf("%w\n  tried %d times in %v", err, reasons[0].count, waited)
	}
	err = fmt.Errorf("%w\n  tried for %v:", err, waited) //nolint:revive,staticcheck // the list follows
	for _, r := range reasons[:min(len(reasons), maxTried)] {
		err = fmt.Errorf("%w\n  %d × %s", err, r.count, r.detail)
	}
	return err
}
