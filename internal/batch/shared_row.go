package batch

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskbot/internal/journal"
	"deskbot/internal/ledger"
	"deskbot/internal/queue"
	"deskbot/internal/routine"
)

const (
	// maxFailures is on how many turns a row may stop a desktop with nothing sent, before the fault is taken to be its own.
	maxFailures = 2
	// lastWord is how long a worker that has been told to end still tries to report its row.
	lastWord = 5 * time.Second
)

// claimedRow is the Ledger of a worker, for the one record that it holds.
type claimedRow struct {
	*batch
	ctx     context.Context
	claim   *queue.Claim
	secrets []string

	next  *queue.State // what Flush will store
	taken bool         // somebody else has the record
	ended bool         // its last word has been given, to the server or at least to the witness
}

func (*claimedRow) Verdict(int) ledger.Verdict { return ledger.Verdict{} }

func (c *claimedRow) Note(_ int, state ledger.State, _, output map[string]string) {
	c.next = &queue.State{Mark: queue.Done, Output: output}
	if state == ledger.Begun {
		c.next.Mark = queue.Sending
	}
}

func (c *claimedRow) Undo(int) {
	c.next = &queue.State{Mark: queue.Pending, Failures: c.claim.Failures()}
}

func (c *claimedRow) Reject(int) { c.next = &queue.State{Mark: queue.Rejected} }

func (c *claimedRow) NoteSecret(param string) {
	if !slices.Contains(c.secrets, param) {
		c.secrets = append(c.secrets, param)
	}
}

func (c *claimedRow) Flush() (err error) {
	next := c.next
	c.next = nil
	switch {
	case next == nil:
		return nil
	case next.Mark == queue.Sending:
		err = c.claim.Begin(c.ctx, c.job.ID(), next.Output)
		c.taken = errors.Is(err, queue.ErrTaken)
		return err
	}
	return c.store(*next)
}

func (c *claimedRow) Finish(string) error { return c.Flush() }

// store waits for a server that is out of reach, and a little longer than the worker is wanted.
func (c *claimedRow) store(state queue.State) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(c.ctx))
	defer cancel()
	defer context.AfterFunc(c.ctx, func() { time.AfterFunc(lastWord, cancel) })()
	state.Run, state.Secrets = c.job.ID(), c.secrets
	if state.Mark != queue.Done && state.Mark != queue.Pending {
		state.Detail, state.Output = c.detail(0).String(), c.rows[0].output
	}
	err := c.claim.Settle(ctx, state)
	c.ended = state.Mark == queue.Done || err == nil && state.Mark == queue.Rejected
	return err
}

// conclude stores what the pass's own notes have left unsaid. GoOn says that this desktop can take the next row.
func (c *claimedRow) conclude(outcome routine.Outcome, goOn bool) error {
	switch status := c.rows[0].status; {
	case c.taken || c.ended:
		return nil
	case status == inDoubt || status == rejected:
		return c.store(queue.State{Mark: queue.Mark(status)})
	case outcome.Status != journal.Failed:
		return c.store(queue.State{Mark: queue.Pending, Failures: c.claim.Failures()})
	}
	failures := c.claim.Failures() + 1
	return c.store(queue.State{Mark: queue.Failed, Failures: failures, Again: !goOn && failures < maxFailures})
}
