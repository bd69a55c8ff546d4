package server

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

// resendAfter tells a call that is sent again from two equal calls that were sent together.
const resendAfter = 2 * time.Second

// run is one MCP tool call at work. It outlives the request that began it, because hosts give up on a request after a
// minute, and their models then make the call again.
type run struct {
	id    string
	from  identity
	call  string // the tool and its arguments
	began time.Time

	progress  *progress
	questions chan *question // taken by whichever request waits for the run
	stopping  <-chan struct{}
	stop      context.CancelCauseFunc
	done      chan struct{}
	answer    *mcp.CallToolResult // once done is closed

	// Under runs.mu.
	named     bool // the client was given its id in place of its answer
	told      bool // the client has fetched the answer since
	cancelled bool
	ended     time.Time
}

// toolWork is a tool call, ready to run.
type toolWork func(ctx context.Context, r *run) *mcp.CallToolResult

// runs are those at work, and those whose answer the client may have missed.
type runs struct {
	mu  sync.Mutex
	all []*run // the oldest first
}

// callKey is equal for calls that would send the same input.
func callKey(call action.Call) string {
	_, own, err := call.Split()
	if err != nil { // another program's arguments, under the names of the common ones
		own = call.Args
	}
	return call.Name + string(own)
}

// start runs work apart from the request. Only stop and the end of life end it early.
func (s *runs) start(request, life context.Context, from identity, call string, reports *progress, work toolWork) *run {
	ctx, stop := context.WithCancelCause(context.WithoutCancel(request))
	r := &run{
		id: rand.Text()[:10], from: from, call: call, began: time.Now(), progress: reports,
		questions: make(chan *question), stopping: ctx.Done(), stop: stop, done: make(chan struct{}),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = slices.DeleteFunc(s.all, func(old *run) bool { return !old.ended.IsZero() && time.Since(old.ended) > mcpIdle })
	s.all = append(s.all, r)
	go func() {
		defer stop(nil)
		defer context.AfterFunc(life, func() { stop(nil) })()
		s.finish(r, work(ctx, r))
	}()
	return r
}

func (s *runs) finish(r *run, answer *mcp.CallToolResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.answer, r.ended = answer, time.Now()
	close(r.done)
	if !r.named && !r.progress.sent.Load() { // the call may safely be made again
		s.remove(r)
	}
}

// remove forgets a run. s.mu is held.
func (s *runs) remove(r *run) {
	s.all = slices.DeleteFunc(s.all, func(other *run) bool { return other == r })
}

// name notes that the client is given a run's id in place of its answer. The run may have ended just now.
func (s *runs) name(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.named = true
	if !slices.Contains(s.all, r) {
		s.all = append(s.all, r)
	}
}

func (s *runs) isNamed(r *run) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return r.named
}

// deliver returns the answer of a run that is done. Once a run has been named, only an answer that was fetched by that
// name counts as heard: the request that began it has been given up.
func (s *runs) deliver(r *run, fetched bool) *mcp.CallToolResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.told = r.told || fetched
	if !r.named {
		s.remove(r)
	}
	return new(*r.answer) // the SDK writes to it
}

// first returns the oldest run that matches, or nil. Matches is called under s.mu.
func (s *runs) first(matches func(*run) bool) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.all, matches); i >= 0 {
		return s.all[i]
	}
	return nil
}

func (s *runs) find(id string) *run {
	return s.first(func(r *run) bool { return r.id == id })
}

// unheard returns an earlier run of the same call whose answer the client does not have.
func (s *runs) unheard(from identity, call string) *run {
	return s.first(func(r *run) bool {
		givenUp := r.named || r.cancelled || time.Since(r.began) > resendAfter
		return r.from == from && r.call == call && !r.told && givenUp
	})
}

// ongoing returns a run that the client has to wait for before its next call.
func (s *runs) ongoing(from identity) *run {
	return s.first(func(r *run) bool { return r.from == from && r.named && r.ended.IsZero() })
}

// cancel stops a run whose request was cancelled. That is also how hosts end a request that took them too long.
func (s *runs) cancel(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.cancelled = true
	r.stop(nil)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
