// Package server lets other programs use deskbot's eyes and hands: as an MCP server on standard input and output or
// over HTTP, and through a gateway of plain JSON routes. It parses and presents; the engine decides.
package server

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"deskbot/internal/app"
	"deskbot/internal/engine"
)

const tidyAfter = 10 * time.Second

// Options say how callers' jobs run.
type Options struct {
	// Job holds the command line's choices. Its Approver, the terminal if there is one, is the last to be asked.
	Job engine.Options
	// URL is where the server listens. It is empty on standard input and output.
	URL   string
	Token string
	// Console may be nil.
	Console Console
}

// waits are how long MCP requests and questions are kept waiting.
type waits struct {
	answer  time.Duration // for a call's answer, after which the client gets the run's id
	silence time.Duration // for the host to answer a question, after which the console shows it too
}

// Server answers the callers of one process.
type Server struct {
	live  *app.Live
	opts  Options
	waits waits

	life  context.Context // ends with Close
	end   context.CancelFunc
	stops atomic.Int64 // how often the person has stopped a caller's job

	mu       sync.Mutex
	callers  map[string]*caller
	retired  map[string]*caller // see forget
	admitted int                // requests that run or wait
	requests sync.WaitGroup     // the same
	tidy     *time.Timer        // gives back the memory of pictures soon after the last request
}

// New makes a server. It starts nothing.
func New(live *app.Live, opts Options) *Server {
	s := &Server{live: live, opts: opts, callers: map[string]*caller{}, retired: map[string]*caller{}}
	s.waits = waits{answer: 45 * time.Second, silence: 10 * time.Second}
	s.life, s.end = context.WithCancel(context.Background())
	s.tidy = time.AfterFunc(tidyAfter, debug.FreeOSMemory)
	return s
}

// Close stops what is running, and ends every caller's job.
func (s *Server) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.requests.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.callers {
		s.forget(c)
	}
}

func (s *Server) overHTTP() bool { return s.opts.URL != "" }

// unattended reports a name in serve.auto_approve.
func (s *Server) unattended(name string) bool {
	return s.overHTTP() && slices.Contains(s.live.App().Config.Serve.AutoApprove, name)
}
