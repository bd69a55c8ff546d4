package queue

import (
	"context"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/action"
	"deskbot/internal/diag"
)

// A holder renews its row several times in a lease, and sends input only in the first half of one.
const (
	renewalsPerLease = 6
	trustedShare     = 2
)

var (
	// ErrTaken reports a row that somebody else has begun or decided. This attempt has sent nothing.
	ErrTaken = action.Errorf(action.Busy, "another desktop has taken this row over")
	// ErrLapsed reports a row that was begun, and for which no more input may be sent.
	ErrLapsed = action.Errorf(action.Timeout, "this desktop was silent for so long that its row is in doubt, so no more of it is sent")
)

// Claim is one attempt at a row. It ends with Release.
type Claim struct {
	Work
	feed    *Feed
	key     string
	message jetstream.Msg
	attempt string
	stop    func()

	mu      sync.Mutex
	state   State     // as last seen
	begun   bool      // input may be sent, as far as this attempt knows
	renewed time.Time // when the last acknowledged "sending" left
}

func (c *Claim) own(s State) bool { return s.Attempt == c.attempt }

// Failures counts the desktops on which the row has failed with nothing sent.
func (c *Claim) Failures() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state.Failures
}

// move sets the row's key to what next makes of it, whoever else writes and whichever answers are lost. Next returns
// the zero state to leave the key. The caller holds mu.
func (c *Claim) move(ctx context.Context, next func(context.Context, State) (State, error)) error {
	q, fresh := c.feed.q, true
	return insist(ctx, func(ctx context.Context) error {
		for {
			if !fresh {
				s, err := q.state(ctx, c.key)
				if err != nil {
					return err
				}
				c.state = s
			}
			fresh = false
			wanted, err := next(ctx, c.state)
			if err != nil || wanted.Mark == "" {
				return err
			}
			wanted.Attempt, wanted.Worker = c.attempt, c.feed.worker.Name
			sent := time.Now()
			c.state, err = q.swap(ctx, c.key, c.state, wanted)
			if err == nil {
				c.renewed = sent
			}
			if !conflict(err) {
				return err
			}
		}
	})
}

// Begin returns nil once input may be sent for the row. It waits for a server that is out of reach.
func (c *Claim) Begin(ctx context.Context, run string, output map[string]string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.move(ctx, func(_ context.Context, s State) (State, error) {
		if s.Free() || c.own(s) && s.Mark == Sending {
			return State{Mark: Sending, Run: run, Output: output, Failures: s.Failures}, nil
		}
		return State{}, ErrTaken
	})
	c.begun = err == nil
	if err != nil {
		return err
	}
	return c.feed.witness.note(c.Line, c.state, true)
}

// Check returns nil if input may still be sent. After a freeze, a sleep or a partition it asks the server first.
func (c *Claim) Check(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.begun && (c.state.Mark != Sending || !c.own(c.state) || c.age() >= c.feed.q.lease/trustedShare) {
		if err := c.renew(ctx); err != nil {
			return err
		}
	}
	return nil
}

// age goes by both clocks: the monotonic one stands still while the machine sleeps, and the other may be set back.
func (c *Claim) age() time.Duration {
	return max(time.Since(c.renewed), time.Since(c.renewed.Round(0)))
}

func (c *Claim) renew(ctx context.Context) error {
	return c.move(ctx, func(_ context.Context, s State) (State, error) {
		if c.own(s) && s.Mark == Sending {
			return s, nil
		}
		return State{}, ErrLapsed
	})
}

// keep tells the server that the attempt is alive, until stop is called.
func (c *Claim) keep() {
	ctx, cancel := context.WithCancel(context.Background())
	c.stop = cancel
	period := c.feed.q.lease / renewalsPerLease
	go diag.Guard(func() error { //nolint:errcheck,unparam // it logs a panic, and the row then lapses
		for tick := time.Tick(period); ; {
			select {
			case <-ctx.Done():
				return nil
			case <-tick:
			}
			_ = c.message.InProgress() // without it the row comes round again, and its key says what to do
			c.mu.Lock()
			if c.begun {
				once, cancel := context.WithTimeout(ctx, period)
				_ = c.renew(once) // Check reports it
				cancel()
			}
			c.mu.Unlock()
		}
	})
}

// Settle stores how the attempt has ended. Done always counts, unless another attempt has begun since. Any other mark
// gives way to what a person has decided meanwhile.
func (c *Claim) Settle(ctx context.Context, end State) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.begun = false
	end.Attempt, end.Worker = c.attempt, c.feed.worker.Name
	_ = c.feed.witness.note(c.Line, end, false) // the server is the first witness
	return c.move(ctx, func(ctx context.Context, s State) (State, error) {
		held := c.own(s) && (s.Mark == Sending || s.Mark == InDoubt)
		switch {
		case c.own(s) && s.Mark == Done:
			return State{}, nil
		case end.Mark == Done && (c.own(s) || s.Free()):
			return end, nil
		case end.Mark == Done:
			return State{}, ErrTaken
		case held && s.Mark == InDoubt && end.Free(): // its message may be gone
			again := c.Work
			again.After = s.Revision
			return end, c.feed.q.publish(ctx, c.feed.batch, again)
		case held, s.Free() && (end.Mark != InDoubt || s.Mark == ""):
			return end, nil
		}
		return State{}, nil
	})
}

// Release ends the attempt. A row that is still free goes to the next worker at once.
func (c *Claim) Release() {
	c.stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.begun = false
	switch { // a word that is lost only makes the row come round again
	case c.state.Free():
		_ = c.message.Nak()
	case c.state.Mark != Sending:
		_ = c.message.Ack()
	}
}

// admit reads the key of a row that has been handed out, and reports whether it may be begun.
func (c *Claim) admit(ctx context.Context) (bool, error) {
	q := c.feed.q
	err := insist(ctx, func(ctx context.Context) (err error) {
		if c.state, err = c.feed.reconcile(ctx, c.Line); err != nil {
			return err
		}
		switch s := c.state; {
		case s.Mark == Sending:
			now, err := q.now(ctx)
			if err != nil {
				return err
			}
			c.state, err = q.expire(ctx, c.key, s, now)
			return err
		case s.Mark == InDoubt && s.Revision == c.After:
			c.state, err = q.swap(ctx, c.key, s, State{Mark: Pending, Attempt: s.Attempt})
		}
		return err
	})
	switch {
	case err != nil || c.state.Free():
		return err == nil, err
	case c.state.Mark == Sending:
		_ = c.message.NakWithDelay(q.lease / renewalsPerLease) // or it comes round by itself
	default:
		_ = c.message.Ack()
	}
	return false, nil
}
