package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/poll"
)

// Feed hands one worker the rows of one batch.
type Feed struct {
	q        *Queue
	worker   *Worker
	batch    string
	consumer jetstream.Consumer
	witness  *witness
	checked  int64 // the number of reconnections after which the witness was last heard
}

// Routine reads a batch's RoutinePart. It waits for a server that is out of reach.
func (w *Worker) Routine(ctx context.Context, batch string, value any) error {
	return insist(ctx, func(ctx context.Context) error { return w.q.Part(ctx, batch, RoutinePart, value) })
}

// Join starts taking a batch's rows.
func (w *Worker) Join(ctx context.Context, batch string) (f *Feed, err error) {
	f = &Feed{q: w.q, worker: w, batch: batch, checked: -1}
	if err := f.subscribe(ctx); err != nil {
		return nil, err
	}
	f.witness, err = openWitness(filepath.Join(w.home, "ledgers", "queue", batch+".jsonl"))
	return f, err
}

// subscribe makes the batch's consumer, which the server removes after a day without workers.
func (f *Feed) subscribe(ctx context.Context) error {
	return insist(ctx, func(ctx context.Context) error {
		consumer, err := f.q.work.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: f.batch, FilterSubject: workSubject + f.batch, AckPolicy: jetstream.AckExplicitPolicy, AckWait: f.q.lease,
			InactiveThreshold: 24 * time.Hour,
		})
		if err == nil {
			f.consumer = consumer
		}
		return err
	})
}

// Close stops taking rows.
func (f *Feed) Close() { _ = f.witness.file.Close() } // what counts was flushed

// ErrNoRow reports that no row is free at the moment.
var ErrNoRow = errors.New("no row is free")

// Next returns a row that may be begun.
func (f *Feed) Next(ctx context.Context) (*Claim, error) {
	for ctx.Err() == nil {
		if err := f.hearWitness(ctx); err != nil {
			return nil, err
		}
		wait := min(time.Second, f.q.lease/renewalsPerLease)
		message, err := f.consumer.Next(jetstream.FetchMaxWait(wait))
		if errors.Is(err, nats.ErrTimeout) {
			return nil, ErrNoRow
		}
		if err != nil {
			return nil, cmp.Or(poll.Sleep(ctx, retryPause), f.subscribe(ctx), ErrNoRow)
		}
		c := &Claim{feed: f, message: message, attempt: rand.Text()}
		if json.Unmarshal(message.Data(), &c.Work) != nil || len(c.Values) == 0 {
			return nil, unreadable(message.Subject())
		}
		c.key = rowKey(f.batch, c.Line)
		free, err := c.admit(ctx)
		if err != nil {
			return nil, err
		}
		if free {
			c.keep()
			return c, nil
		}
	}
	return nil, ctx.Err()
}

// hearWitness tells the server what it may have missed or lost of this desktop's last rows: at the start, and each time
// that the connection has come back.
func (f *Feed) hearWitness(ctx context.Context) error {
	reconnects := f.q.reconnects.Load()
	if reconnects == f.checked {
		return nil
	}
	for _, line := range f.witness.recent() {
		err := insist(ctx, func(ctx context.Context) error {
			_, err := f.reconcile(ctx, line)
			return err
		})
		if err != nil {
			return err
		}
	}
	f.checked = reconnects
	return nil
}

// reconcile returns a row's state, after correcting it by what this desktop has noted.
func (f *Feed) reconcile(ctx context.Context, line int) (State, error) {
	key := rowKey(f.batch, line)
	s, err := f.q.state(ctx, key)
	seen := f.witness.rows[line]
	if seen.Mark == Sending {
		seen.Mark = InDoubt
	}
	lost := s.Mark == "" && (seen.Mark == InDoubt || seen.Mark == Done)
	unheard := seen.Mark == Done && s.Mark != Done && s.Attempt == seen.Attempt
	if err != nil || !lost && !unheard {
		return s, err
	}
	return f.q.swap(ctx, key, s, seen)
}
