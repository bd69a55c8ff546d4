package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/diag"
)

const (
	defaultConnectTimeout = 60 * time.Second
	defaultListTimeout    = 10 * time.Second
	defaultCallTimeout    = 2 * time.Minute // a browser's server gives a page one

	maxTools   = 5000            // of one server, so that endless pages end
	retryAfter = 5 * time.Minute // before a mere listing tries a failed server again
)

// server is one configured server, through all its restarts.
type server struct {
	pool   *Pool
	config config.MCPServer
	prefix string        // mcp__SERVER__
	turn   chan struct{} // held during a call, so that a question or a restart concerns that call alone
	asking sync.Mutex    // held while a form is being filled in

	mu       sync.Mutex
	link     *connection
	updating chan struct{} // closed when the start or listing that is under way has ended
	tools    []remoteTool  // as last listed; they stay on offer while the server is down
	stale    bool          // the server has said that its tools changed
	failure  error
	updated  time.Time
	asker    asker // of the call that has the turn
}

// ready returns the running server, with its tools up to date.
func (s *server) ready(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	if s.updating == nil && s.link.alive() && !s.stale {
		defer s.mu.Unlock()
		return s.link, nil
	}
	done := s.update()
	s.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
		return nil, fmt.Errorf("MCP server %q is still starting: %w", s.config.Name, context.Cause(ctx))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure == nil && s.link == nil {
		return nil, action.Errorf(action.ToolFailed, "MCP server %q was stopped; try again", s.config.Name)
	}
	return s.link, s.failure
}

// update starts the server if it is down and lists its tools, in the background, unless that is under way. It is not
// tied to the caller's context, so that one caller's timeout does not restart it for the next. s.mu is held.
func (s *server) update() <-chan struct{} {
	if s.updating != nil {
		return s.updating
	}
	done, old := make(chan struct{}), s.link
	s.updating, s.stale = done, false
	s.pool.work.Go(func() {
		var link *connection
		var tools []remoteTool
		err := diag.Guard(func() (err error) { link, tools, err = s.load(old); return err })
		s.mu.Lock()
		s.link, s.failure, s.updated, s.updating = link, err, time.Now(), nil
		if err == nil {
			s.tools = tools
		}
		s.mu.Unlock()
		if s.pool.life.Err() != nil {
			s.stop()
		}
		close(done)
	})
	return done
}

func (s *server) load(l *connection) (_ *connection, tools []remoteTool, err error) {
	name, began, fresh := s.config.Name, time.Now(), !l.alive()
	if fresh {
		l.close()
		s.pool.progress(fmt.Sprintf("MCP server %q: starting", name))
		l, err = s.connect(s.pool.life)
	}
	if err == nil {
		tools, err = s.fetchTools(l)
	}
	if err != nil {
		l.close()
		failure := action.AsError(err)
		failure.Detail = s.pool.vault.Redact(fmt.Sprintf("MCP server %q: %s", name, failure.Detail))
		s.pool.progress(failure.Detail)
		return nil, nil, failure
	}
	if fresh {
		took := time.Since(began).Round(10 * time.Millisecond)
		s.pool.progress(fmt.Sprintf("MCP server %q: ready in %v, with %d tools", name, took, len(tools)))
	}
	return l, tools, nil
}

func (s *server) fetchTools(l *connection) ([]remoteTool, error) {
	limit := s.config.ListTimeout.Or(defaultListTimeout)
	ctx, cancel := context.WithTimeout(s.pool.life, limit)
	defer cancel()
	var listed []*mcp.Tool
	for tool, err := range l.session.Tools(ctx, nil) {
		switch {
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return nil, action.Errorf(action.Timeout, "it did not list its tools within %v (list_timeout)", limit)
		case refusedWith(err, jsonrpc.CodeMethodNotFound): // it offers only prompts or resources
			return nil, nil
		case err != nil:
			return nil, l.explain(err)
		case len(listed) == maxTools:
			return nil, fmt.Errorf("it lists more than %d tools", maxTools)
		}
		listed = append(listed, tool)
	}
	slices.SortStableFunc(listed, func(a, b *mcp.Tool) int { return strings.Compare(a.Name, b.Name) })
	listed = slices.CompactFunc(listed, func(a, b *mcp.Tool) bool { return a.Name == b.Name })
	return s.declare(listed, l.session.InitializeResult().Instructions), nil
}

// responds reports whether a server still answers. A refusal is an answer too: the newest revision has no ping.
func (s *server) responds(l *connection) bool {
	ctx, cancel := context.WithTimeout(s.pool.life, s.config.ListTimeout.Or(defaultListTimeout))
	defer cancel()
	err := l.session.Ping(ctx, nil)
	return err == nil || refusal(err) != nil
}

// toolsChanged notes the server's notice. Notices come in bursts, so the listing waits until somebody needs it.
func (s *server) toolsChanged(context.Context, *mcp.ToolListChangedRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale = true
}

// list returns the tools of the running server.
func (s *server) list(ctx context.Context) ([]remoteTool, error) {
	if _, err := s.ready(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, nil
}

// status waits for a first start and for changed tools, but never again for a server that has failed: a model's every
// turn asks for the tools.
func (s *server) status(ctx context.Context) Status {
	s.mu.Lock()
	wait := s.updated.IsZero() || s.link.alive()
	if s.failure != nil && time.Since(s.updated) > retryAfter && action.CodeOf(s.failure) != action.NeedsApproval {
		s.update()
	}
	s.mu.Unlock()

	status := Status{Name: s.config.Name, Transport: s.config.Type}
	if wait {
		_, status.Err = s.ready(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if status.Err == nil {
		status.Err = s.failure
	}
	if s.link != nil {
		status.Transport, status.Protocol = s.link.transport, s.link.session.InitializeResult().ProtocolVersion
	}
	for _, tool := range s.tools {
		status.Tools = append(status.Tools, tool.Tool)
	}
	return status
}

// stop ends the server in the background. The next call starts it again.
func (s *server) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.link; l != nil {
		s.link = nil
		s.pool.work.Go(l.close)
	}
}
