package server

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/commit"
	"deskbot/internal/diag"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

const (
	maxRequests = 32  // that run or wait
	maxCallers  = 64  // past that, the one that has been idle longest is forgotten
	jobRequests = 500 // after which a caller's journal is closed, so that it can be pruned, and another begins
)

var errQueueFull = action.Errorf(action.Busy, "%d requests are running or waiting already; try again shortly", maxRequests)

// identity says whose request it is.
type identity struct {
	kind string        // for the journal: mcp or gateway
	name string        // tells it from other callers of its kind
	idle time.Duration // after which it is forgotten
}

// caller is one client between its requests. It keeps one job, so that its keys go to the window it last worked in.
type caller struct {
	identity
	turn     chan struct{} // held by the request that runs; the others wait in order
	progress atomic.Pointer[progress]

	// Under Server.mu.
	pending  int
	lastSeen time.Time
	expiry   *time.Timer

	// Under turn.
	job    *engine.Job
	state  *engine.State  // passed from each job to the next
	forms  commit.History // what it has saved, in this job and earlier ones
	served int
	last   action.Result
}

// request is one piece of work for a caller.
type request struct {
	from     identity
	approver approval.Approver
	yes      bool
	progress *progress // may be nil
}

// perform runs a request's actions in the caller's job when its turn comes, and then lets go of the desktop.
func (s *Server) perform(ctx context.Context, req request, work func(context.Context, *engine.Job) []action.Result,
) (results []action.Result, err error) {
	err = s.inTurn(ctx, req.from, func(ctx context.Context, c *caller) error {
		job, err := s.jobOf(c)
		if err != nil {
			return err
		}
		defer job.ReleaseDesktop()
		c.progress.Store(req.progress)
		defer c.progress.Store(nil)
		results = work(ctx, job.Nested(engine.Options{Approver: req.approver, Yes: req.yes}))
		c.last = results[len(results)-1]
		if job.Err() != nil {
			s.stops.Add(1)
			c.endJob()
		}
		return nil
	})
	if errors.Is(err, diag.ErrPanic) && req.progress != nil {
		req.progress.sent.Store(true)
	}
	return results, err
}

// inTurn runs work once the caller's earlier requests are over. A request whose time ran out before that never runs,
// nor does one that was waiting when the person said stop.
func (s *Server) inTurn(ctx context.Context, from identity, work func(context.Context, *caller) error) (err error) {
	c, err := s.admit(from)
	if err != nil {
		return err
	}
	defer s.dismiss(c)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	stops := s.stops.Load()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
	}
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%w, while it waited for earlier requests; nothing was done", context.Cause(ctx))
	case s.stops.Load() != stops:
		return action.Errorf(action.Stopped, "the person said stop while this request was waiting; nothing was done")
	}
	err = diag.Guard(func() error { return work(ctx, c) })
	if errors.Is(err, diag.ErrPanic) {
		c.last.Fail(err)
		c.endJob()
	}
	return err
}

// failure is the result of a request that the engine gave none for.
func failure(name string, err error) action.Result {
	result := action.Result{Action: name}
	result.Sent = errors.Is(err, diag.ErrPanic)
	result.Fail(err)
	return result
}

func (s *Server) admit(from identity) (*caller, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, action.Errorf(action.Stopped, "deskbot is closing")
	}
	if s.admitted == maxRequests {
		return nil, errQueueFull
	}
	c := s.callers[from.key()]
	if c == nil {
		s.makeRoom()
		c = &caller{identity: from, turn: make(chan struct{}, 1), state: engine.NewState()}
		if earlier := s.retired[from.key()]; earlier != nil {
			c.state = earlier.state
			delete(s.retired, from.key())
		}
		c.expiry = time.AfterFunc(from.idle, func() { s.expire(c) })
		s.callers[from.key()] = c
	}
	s.admitted++
	s.requests.Add(1)
	c.pending++
	return c, nil
}

func (id identity) key() string { return id.kind + " " + id.name }

func (s *Server) dismiss(c *caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admitted--
	s.requests.Done()
	c.pending--
	c.lastSeen = time.Now()
	c.expiry.Reset(c.idle)
	s.tidy.Reset(tidyAfter)
}

// busy reports whether a request of this caller would have to wait.
func (s *Server) busy(from identity) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.callers[from.key()]
	return c != nil && c.pending > 0
}

func (s *Server) makeRoom() {
	if len(s.callers) < maxCallers {
		return
	}
	var oldest *caller // there is one, since there are fewer requests than callers
	for _, c := range s.callers {
		if c.pending == 0 && (oldest == nil || c.lastSeen.Before(oldest.lastSeen)) {
			oldest = c
		}
	}
	s.forget(oldest)
}

func (s *Server) expire(c *caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.pending == 0 && s.callers[c.key()] == c {
		s.forget(c)
	}
}

// forget ends the job of a caller that has no request. s.mu is held. The job's state is kept for as long as a named
// caller's would be: if the caller comes back, an old message must not pass for a new one.
func (s *Server) forget(c *caller) {
	delete(s.callers, c.key())
	c.expiry.Stop()
	c.endJob()
	c.state.ForgetWindow()
	s.retired[c.key()] = c
	time.AfterFunc(namedIdle-time.Since(c.lastSeen), func() { s.dropRetired(c) })
}

// dropRetired discards a forgotten caller's state, unless the caller has come back since.
func (s *Server) dropRetired(c *caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.retired[c.key()] == c {
		delete(s.retired, c.key())
	}
}

// jobOf returns the caller's job, which begins anew after a stop, a change of settings, or many requests.
func (s *Server) jobOf(c *caller) (*engine.Job, error) {
	a := s.live.App()
	if c.job != nil && (c.job.Engine() != a.Engine || c.job.Err() != nil || c.served == jobRequests) {
		c.endJob()
	}
	if c.job == nil {
		opts := s.opts.Job
		opts.Kind, opts.Queue, opts.Gateway, opts.State = c.kind, true, s.overHTTP(), c.state
		if s.overHTTP() {
			opts.AutoApprove = a.Config.Serve.AutoApprove
		}
		opts.Listener = func(event journal.Event) {
			if narrate := s.opts.Job.Listener; narrate != nil {
				narrate(event)
			}
			if p := c.progress.Load(); p != nil {
				p.tell(event)
			}
		}
		job, err := a.Engine.Start(opts)
		if err != nil {
			return nil, err
		}
		c.job = job
		if c.kind == "mcp" {
			job.GuardForms(&c.forms)
		}
	}
	c.served++
	return c.job, nil
}

func (c *caller) endJob() {
	if c.job != nil {
		c.job.End(journal.EndOf(c.last))
	}
	c.job, c.served = nil, 0
}
