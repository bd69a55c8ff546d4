package queue

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/action"
)

// Mark is how a row stands on the server.
type Mark string

// The marks. A row has none until it is begun or decided.
const (
	Pending   Mark = "pending"
	Sending   Mark = "sending" // one attempt may send input, for as long as it renews the key
	InDoubt   Mark = "in_doubt"
	Done      Mark = "done"
	Skipped   Mark = "skipped"
	Rejected  Mark = "rejected"
	Failed    Mark = "failed"
	Cancelled Mark = "cancelled"
)

// Work is a row as it is handed out: one record of a table.
type Work struct {
	Line   int        `json:"line"`   // of its first row, which names it in its batch
	Values [][]string `json:"values"` // for each of its rows
	// After is the revision of a key in doubt that a redo was decided on. The message goes out before the key changes,
	// so that no kill can leave a pending row without one.
	After uint64 `json:"after,omitempty"`
}

// State is the value of a row's key.
type State struct {
	Mark    Mark              `json:"mark"`
	Attempt string            `json:"attempt,omitempty"` // names one delivery to one worker
	Worker  string            `json:"worker,omitempty"`
	Run     string            `json:"run,omitempty"`
	Detail  string            `json:"detail,omitempty"`
	Output  map[string]string `json:"output,omitempty"`
	Secrets []string          `json:"secrets,omitempty"` // the parameters that went into a password field
	// Again says that a failed row is still in the queue, since the fault may have been its desktop's.
	Again    bool `json:"again,omitempty"`
	Failures int  `json:"failures,omitempty"`

	Revision uint64    `json:"-"`
	Time     time.Time `json:"-"` // of the last write, by the server's clock
}

// Free reports whether a worker that is handed the row may begin it.
func (s State) Free() bool { return s.Mark == "" || s.Mark == Pending || s.Mark == Failed && s.Again }

// Dropped reports that the row has not been entered, and that its batch will never enter it.
func (s State) Dropped() bool {
	return s.Mark == Rejected || s.Mark == Cancelled || s.Mark == Failed && !s.Again
}

func rowKey(batch string, line int) string { return batch + "." + strconv.Itoa(line) }

func (q *Queue) state(ctx context.Context, key string) (s State, err error) {
	entry, err := read(ctx, q.rows, key, &s)
	if entry != nil {
		s.Revision, s.Time = entry.Revision(), entry.Created()
	}
	return s, err
}

// swap replaces a state that has not changed since it was read.
func (q *Queue) swap(ctx context.Context, key string, old, next State) (State, error) {
	revision, err := q.rows.Update(ctx, key, action.Encode(next), old.Revision)
	if err != nil {
		return old, err
	}
	next.Revision = revision
	return next, nil
}

// expire puts a row in doubt whose worker has fallen silent. Showing a row as in doubt always goes through this write,
// so that a worker which wakes up later finds that it may not go on.
func (q *Queue) expire(ctx context.Context, key string, s State, now time.Time) (State, error) {
	if s.Mark != Sending || now.Sub(s.Time) < q.lease {
		return s, nil
	}
	doubt := s
	doubt.Mark = InDoubt
	doubt, err := q.swap(ctx, key, s, doubt)
	if conflict(err) {
		return q.state(ctx, key)
	}
	return doubt, err
}

// States returns the states of a batch's rows by their lines.
func (q *Queue) States(ctx context.Context, batch string) (map[int]State, error) {
	now, err := q.now(ctx)
	if err != nil {
		return nil, err
	}
	states := map[int]State{}
	err = readAll(ctx, q.rows, batch+".*", func(entry jetstream.KeyValueEntry, s State) {
		line, _ := strconv.Atoi(strings.TrimPrefix(entry.Key(), batch+"."))
		s.Revision, s.Time = entry.Revision(), entry.Created()
		states[line] = s
	})
	if err != nil {
		return nil, err
	}
	for line, s := range states {
		if states[line], err = q.expire(ctx, rowKey(batch, line), s, now); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// Redo queues a row again. Like Skip and Cancel, it reports false if the row is no longer as it was seen.
func (q *Queue) Redo(ctx context.Context, batch string, w Work, seen State) (bool, error) {
	w.After = seen.Revision
	if err := q.publish(ctx, batch, w); err != nil {
		return false, err
	}
	if changed, err := q.decide(ctx, batch, w.Line, seen, Pending); err != nil {
		return false, err
	} else if changed {
		return true, q.publish(ctx, batch, w) // Sweep may have taken the first
	}
	now, err := q.state(ctx, rowKey(batch, w.Line)) // a worker may have been quicker to act on the message
	return now.Attempt != seen.Attempt && now.Mark != Skipped || now.Mark == Pending, err
}

// Skip leaves a row for good.
func (q *Queue) Skip(ctx context.Context, batch string, line int, seen State) (bool, error) {
	return q.decide(ctx, batch, line, seen, Skipped)
}

// Cancel withdraws a row that no worker has begun.
func (q *Queue) Cancel(ctx context.Context, batch string, line int, seen State) (bool, error) {
	if !seen.Free() {
		return false, nil
	}
	return q.decide(ctx, batch, line, seen, Cancelled)
}

// decide keeps the attempt, so that a worker which did enter the row can still say so.
func (q *Queue) decide(ctx context.Context, batch string, line int, seen State, mark Mark) (bool, error) {
	_, err := q.swap(ctx, rowKey(batch, line), seen, State{Mark: mark, Attempt: seen.Attempt})
	if conflict(err) {
		return false, nil
	}
	return err == nil, err
}

// Sweep drops a batch's messages if idle says that none of its rows needs one. Otherwise they would wait for a worker,
// and there is none for a batch that no desktop will run.
func (q *Queue) Sweep(ctx context.Context, batch string, idle func() (bool, error)) error {
	stream, err := q.js.Stream(ctx, workStream)
	if err != nil {
		return err
	}
	if ok, err := idle(); !ok || err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(workSubject+batch), jetstream.WithPurgeSequence(stream.CachedInfo().State.LastSeq+1))
}
