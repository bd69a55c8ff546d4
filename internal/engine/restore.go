package engine

import (
	"context"
	"errors"

	"deskbot/internal/action"
	"deskbot/internal/locate"
)

// judgeRestored is judge, after restoring the job's own window if it is minimised. Locating changes nothing, so the
// window is restored by an action of its own, which passes the gate and is in the journal.
func (a *attempt) judgeRestored(ctx context.Context) error {
	err := a.judge(ctx)
	minimized, found := errors.AsType[*locate.MinimizedError](err)
	if !found || len(a.scope.Locks) == 0 || a.opts.DryRun {
		return err
	}
	focus := action.Call{Name: "window", Args: action.Encode(map[string]string{"op": "focus", "window": minimized.Ref})}
	if err := a.Nested(Options{}).Do(ctx, focus).Err(); err != nil {
		return err
	}
	return a.judge(ctx)
}
