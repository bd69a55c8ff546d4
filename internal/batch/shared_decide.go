package batch

import (
	"cmp"
	"context"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/queue"
)

// Decide settles the rows of a shared batch that are left to a person, or only those on some lines, and counts them.
func Decide(ctx context.Context, q *queue.Queue, id string, decision Decision, lines []int) (int, error) {
	s, err := StatusOf(ctx, q, id)
	if err != nil {
		return 0, err
	}
	return s.Settle(ctx, q, decision, lines)
}

// Settle is Decide for the rows as they stood in s. One that has changed since is left as it is.
func (s *Shared) Settle(ctx context.Context, q *queue.Queue, decision Decision, lines []int) (count int, err error) {
	named, chosen := map[int]bool{}, []liveRecord{}
	for _, line := range lines {
		named[line] = false
	}
	for _, r := range s.records {
		wanted := lines == nil
		for _, line := range r.Lines {
			if _, is := named[line]; is {
				named[line], wanted = true, true
			}
		}
		if !wanted || !r.status().undecided() {
			continue
		}
		if decision == Redo && r.owner.Fault != "" {
			return 0, action.Errorf(action.BadArguments, "%s", r.owner.Fault)
		}
		chosen = append(chosen, r)
	}
	for _, line := range lines {
		if !named[line] {
			return 0, action.Errorf(action.BadArguments, "the batch %s has no row on line %d", s.Batch, line)
		}
	}
	return change(chosen, func(r liveRecord) (bool, error) {
		if decision == Redo {
			return q.Redo(ctx, r.batch, r.owner.work(), r.state)
		}
		return q.Skip(ctx, r.batch, r.owner.Lines[0], r.state)
	})
}

// Cancel withdraws the rows of a batch that no worker has begun, and counts them. Adding their file again queues them anew.
func Cancel(ctx context.Context, q *queue.Queue, id string) (int, error) {
	s, err := StatusOf(ctx, q, id)
	if err != nil {
		return 0, err
	}
	waiting := slices.DeleteFunc(s.records, func(r liveRecord) bool { return r.status() != pending && r.status() != failed })
	count, err := change(waiting, func(r liveRecord) (bool, error) { return q.Cancel(ctx, r.batch, r.owner.Lines[0], r.state) })
	owners := map[string]bool{s.Batch: true}
	for _, r := range waiting {
		owners[r.batch] = true
	}
	for owner := range owners {
		err = cmp.Or(err, q.Sweep(ctx, owner, func() (bool, error) {
			now, err := StatusOf(ctx, q, owner)
			return err == nil && now.Left() == 0 && !slices.ContainsFunc(now.records, func(r liveRecord) bool { return r.state.Again }), err
		}))
	}
	return count, err
}

func change(records []liveRecord, apply func(liveRecord) (bool, error)) (count int, err error) {
	for _, r := range records {
		changed, err := apply(r)
		if err != nil {
			return count, err
		}
		if changed {
			count += len(r.Lines)
		}
	}
	return count, nil
}
