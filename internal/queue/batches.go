package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/action"
)

// Batch is the head of a file of rows that has been shared.
type Batch struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"`
	Ledger  string    `json:"ledger"`
	Routine string    `json:"routine"`
	File    string    `json:"file"`
	By      string    `json:"by"` // the machine that added it
	Added   time.Time `json:"added"`
}

// NewID names a batch.
func NewID() string {
	return "b-" + time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// Ledger lists the batches of one routine. A batch exists from the moment at which it is listed here, so one whose
// upload was cut short is never worked on, and two that were judged without knowing of each other cannot both exist.
type Ledger struct {
	Format  int      `json:"format"`
	Salt    string   `json:"salt"`
	Batches []string `json:"batches"`

	id       string
	links    []string
	revision uint64
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Ledger returns a routine's ledger, which it keeps while either its name or its steps stay the same.
func (q *Queue) Ledger(ctx context.Context, name, steps string) (*Ledger, error) {
	l := &Ledger{Format: format, Salt: rand.Text()[:16], links: []string{"name." + digest(name), "steps." + digest(steps)}}
	if _, err := read(ctx, q.index, l.links[0], &l.id); err != nil {
		return nil, err
	}
	if l.id == "" { // the first to link these steps decides for all who come at the same time
		if _, err := q.index.Update(ctx, l.links[1], action.Encode(digest(name)), 0); err != nil && !conflict(err) {
			return nil, err
		}
		if _, err := read(ctx, q.index, l.links[1], &l.id); err != nil || l.id == "" {
			return nil, cmp.Or[error](err, errOvertaken)
		}
		if _, err := q.index.Update(ctx, l.links[0], action.Encode(l.id), 0); conflict(err) {
			return nil, errOvertaken
		} else if err != nil {
			return nil, err
		}
	}
	return l, q.readLedger(ctx, l)
}

func (q *Queue) readLedger(ctx context.Context, l *Ledger) error {
	entry, err := read(ctx, q.index, "ledger."+l.id, l)
	if err != nil || entry == nil {
		return err
	}
	if l.Format != format {
		return unreadable(entry.Key())
	}
	l.revision = entry.Revision()
	return nil
}

var errOvertaken = action.Errorf(action.Busy, "another deskbot has just added rows for this routine, so nothing was added; try again")

// Add shares a batch, all or nothing. It fails if the ledger has changed since it was read.
func (q *Queue) Add(ctx context.Context, l *Ledger, b Batch, parts map[Part]any, work []Work) error {
	b.Format, b.Ledger = format, l.id
	if err := q.upload(ctx, b, parts, work); err != nil {
		q.discard(ctx, b.ID)
		return err
	}
	next := Ledger{Format: format, Salt: l.Salt, Batches: append(slices.Clone(l.Batches), b.ID)}
	err := insist(ctx, func(ctx context.Context) error {
		_, err := q.index.Update(ctx, "ledger."+l.id, action.Encode(next), l.revision)
		if !conflict(err) {
			return err
		}
		if listed, err := q.exists(ctx, b); listed || err != nil { // only the answer to an earlier try was lost
			return err
		}
		return errOvertaken
	})
	if errors.Is(err, errOvertaken) {
		q.discard(ctx, b.ID)
	}
	return err
}

func (q *Queue) upload(ctx context.Context, b Batch, parts map[Part]any, work []Work) error {
	for part, value := range parts {
		if err := q.putPart(ctx, b.ID, part, value); err != nil {
			return err
		}
	}
	const inFlight = 500
	for some := range slices.Chunk(work, inFlight) {
		if err := q.publish(ctx, b.ID, some...); err != nil {
			return err
		}
	}
	_, err := q.index.Put(ctx, "batch."+b.ID, action.Encode(b))
	return err
}

func (q *Queue) publish(ctx context.Context, batch string, work ...Work) error {
	var answers []jetstream.PubAckFuture
	for _, w := range work {
		answer, err := q.js.PublishAsync(workSubject+batch, action.Encode(w))
		if err != nil {
			return fmt.Errorf("line %d cannot be shared: %w", w.Line, err)
		}
		answers = append(answers, answer)
	}
	for _, answer := range answers {
		select {
		case <-answer.Ok():
		case err := <-answer.Err():
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// discard drops a batch's messages as far as it can. Those that stay do no harm.
func (q *Queue) discard(ctx context.Context, batch string) {
	_ = q.work.Purge(context.WithoutCancel(ctx), jetstream.WithPurgeSubject(workSubject+batch))
}

func (q *Queue) exists(ctx context.Context, b Batch) (bool, error) {
	l := &Ledger{id: b.Ledger}
	err := q.readLedger(ctx, l)
	return slices.Contains(l.Batches, b.ID), err
}

// Batches lists the batches, oldest first.
func (q *Queue) Batches(ctx context.Context) (batches []Batch, err error) {
	listed := map[string]bool{}
	err = readAll(ctx, q.index, "ledger.*", func(_ jetstream.KeyValueEntry, l Ledger) {
		for _, id := range l.Batches {
			listed[id] = true
		}
	})
	if err != nil {
		return nil, err
	}
	err = readAll(ctx, q.index, "batch.*", func(_ jetstream.KeyValueEntry, b Batch) {
		if listed[b.ID] {
			batches = append(batches, b)
		}
	})
	return batches, err
}

// Find returns a batch, or for "" the newest.
func (q *Queue) Find(ctx context.Context, id string) (Batch, error) {
	batches, err := q.Batches(ctx)
	if err != nil {
		return Batch{}, err
	}
	for _, b := range slices.Backward(batches) {
		if b.ID == id || id == "" {
			return b, nil
		}
	}
	if id == "" {
		return Batch{}, action.Errorf(action.BadArguments, "the queue has no batch yet; `deskbot queue add` shares one")
	}
	return Batch{}, action.Errorf(action.BadArguments, "there is no batch %q; `deskbot queue list` shows them", id)
}

// Unfinished lists the batches that have rows to take, or rows that some worker holds, oldest first. It waits for a
// server that is out of reach.
func (q *Queue) Unfinished(ctx context.Context) (batches []Batch, err error) {
	err = insist(ctx, func(ctx context.Context) error {
		batches = nil
		ids, err := q.subjects(ctx, workStream, workSubject)
		if err != nil {
			return err
		}
		order := map[string]uint64{}
		for _, id := range ids {
			var b Batch
			entry, err := read(ctx, q.index, "batch."+id, &b)
			listed := false
			if entry != nil {
				listed, err = q.exists(ctx, b)
			}
			if err != nil {
				return err
			}
			if listed {
				batches, order[b.ID] = append(batches, b), entry.Revision()
			}
		}
		slices.SortFunc(batches, func(a, b Batch) int { return cmp.Compare(order[a.ID], order[b.ID]) })
		return nil
	})
	return batches, err
}
