package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/deadline"
	"deskbot/internal/diag"
)

const (
	lastHandshakeRevision = "2025-11-25"     // the newest that begins with initialize
	probeTimeout          = 2 * time.Second  // for a program's answer to server/discover
	siteProbeTimeout      = 20 * time.Second // a site nearly always answers, though perhaps after a cold start
	closeTimeout          = time.Second
)

// connection is one session with a server, and the process behind it.
type connection struct {
	session   *mcp.ClientSession
	transport config.MCPTransport
	process   *process // nil for a URL
	cancel    context.CancelFunc
	ended     chan struct{}
	closing   sync.Once
}

func (l *connection) alive() bool {
	if l == nil {
		return false
	}
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// close lets the server end by itself, briefly, and then ends it.
func (l *connection) close() {
	if l == nil {
		return
	}
	l.closing.Do(func() {
		go l.session.Close()
		select {
		case <-l.ended:
		case <-time.After(closeTimeout):
		}
		l.process.end()
		l.cancel()
	})
}

// explain adds the end of the program's standard error to err.
func (l *connection) explain(err error) error { return l.process.explain(err) }

// handshake is one way to begin a session.
type handshake struct {
	revision   string        // empty for the newest that both sides know
	probeLimit time.Duration // for the answer to server/discover; 0 is as long as it takes
}

// connect starts or calls the server, and agrees on a revision.
func (s *server) connect(ctx context.Context) (*connection, error) {
	c, unset, err := s.pool.config.ExpandServer(s.config, func(text string) (string, error) {
		return s.pool.vault.Reveal(text, "")
	})
	if len(unset) > 0 {
		s.pool.progress(fmt.Sprintf("MCP server %q: not set in the environment: %s", c.Name, strings.Join(unset, ", ")))
	}
	if err != nil {
		return nil, err
	}
	limit := c.ConnectTimeout.Or(defaultConnectTimeout)
	ctx, cancel := deadline.WithLimit(ctx, limit,
		action.Errorf(action.Timeout, "it did not answer within %v (connect_timeout)", limit))
	defer cancel()
	if c.Type == config.MCPStdio {
		return s.connectProgram(ctx, c, limit)
	}
	return s.connectURL(ctx, c)
}

// connectProgram starts the program up to twice. Old servers exit or hang for good when they are sent
// server/discover, and a hung one looks like one that is slow to start: so half-way a second is started beside it.
func (s *server) connectProgram(ctx context.Context, c config.MCPServer, limit time.Duration) (*connection, error) {
	if c.Protocol != "" {
		return s.startProgram(ctx, c, handshake{revision: c.Protocol})
	}
	type outcome struct {
		connection *connection
		err        error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes, started := make(chan outcome), 0
	start := func(h handshake) {
		started++
		go func() {
			var l *connection
			err := diag.Guard(func() (err error) {
				l, err = s.startProgram(ctx, c, h)
				return err
			})
			outcomes <- outcome{l, err}
		}()
	}
	start(handshake{probeLimit: probeTimeout})

	var winner *connection
	var failure error
	halfway := time.After(limit / 2)
	for finished := 0; finished < started; {
		select {
		case <-halfway:
			if started == 1 {
				start(handshake{revision: lastHandshakeRevision})
			}
		case o := <-outcomes:
			finished++
			switch {
			case winner != nil:
				o.connection.close()
			case o.err == nil:
				winner = o.connection
				cancel()
			case started > 1 || ctx.Err() != nil:
				failure = o.err
			case refusal(o.err) != nil: // it knows only the newest revision, and had not started in time for the probe
				start(handshake{})
			default:
				start(handshake{revision: lastHandshakeRevision})
			}
		}
	}
	if winner != nil {
		return winner, nil
	}
	return nil, failure
}

func (s *server) startProgram(ctx context.Context, c config.MCPServer, h handshake) (*connection, error) {
	p, err := startProcess(c, s.pool.environment(c))
	if err != nil {
		return nil, err
	}
	l, err := s.openSession(ctx, p, h)
	if err != nil {
		err = p.explain(err)
		p.end()
		return nil, err
	}
	l.transport, l.process = config.MCPStdio, p
	return l, nil
}

// connectURL tries Streamable HTTP, and the older SSE transport where the server turns that down.
func (s *server) connectURL(ctx context.Context, c config.MCPServer) (*connection, error) {
	remote, err := s.newRemote(c)
	if err != nil {
		return nil, err
	}
	var l *connection
	transport := c.Type
	if transport == config.MCPHTTP {
		streamable := &mcp.StreamableClientTransport{Endpoint: c.URL, HTTPClient: remote.client()}
		l, err = s.openSession(ctx, streamable, handshake{revision: c.Protocol, probeLimit: siteProbeTimeout})
		if err != nil && remote.turnedDown.Load() {
			transport = config.MCPSSE
		}
	}
	if transport == config.MCPSSE {
		streamableErr := err
		sse := &mcp.SSEClientTransport{Endpoint: c.URL, HTTPClient: remote.client()}
		if l, err = s.openSession(ctx, sse, handshake{revision: cmp.Or(c.Protocol, lastHandshakeRevision)}); err != nil {
			err = cmp.Or(streamableErr, err)
		}
	}
	if err != nil {
		return nil, remote.explain(err)
	}
	l.transport = transport
	return l, nil
}

// openSession shakes hands. The SDK ties an SSE session to the context that it was opened with, so that context lasts as
// long as the connection, and follows ctx only until the handshake is over.
func (s *server) openSession(ctx context.Context, transport mcp.Transport, h handshake) (*connection, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "deskbot", Version: s.pool.options.Version}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{
			Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
		}},
		ElicitationHandler:     s.elicit,
		ToolListChangedHandler: s.toolsChanged,
	})
	if h.probeLimit > 0 {
		client.AddSendingMiddleware(h.limitProbe)
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, cancel)
	session, err := client.Connect(life, transport, &mcp.ClientSessionOptions{ProtocolVersion: h.revision})
	if !detach() {
		if err == nil {
			_ = session.Close()
		}
		err = context.Cause(ctx)
	}
	if err != nil {
		cancel()
		return nil, err
	}
	l := &connection{session: session, cancel: cancel, ended: make(chan struct{})}
	go func() {
		_ = session.Wait() // the call that it interrupts reports why
		close(l.ended)
	}()
	return l, nil
}

// limitProbe fails a server/discover that gets no answer, upon which the SDK goes on to initialize.
func (h handshake) limitProbe(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "server/discover" {
			var cancel context.CancelFunc
			ctx, cancel = deadline.WithLimit(ctx, h.probeLimit, context.DeadlineExceeded)
			defer cancel()
		}
		return next(ctx, method, req)
	}
}

// refusal returns the server's own error reply within err, if there is one.
func refusal(err error) *jsonrpc.Error {
	const firstLocal, lastLocal = -32005, -32003 // the SDK's codes for a connection that is closing or has failed
	reply, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || reply.Code >= firstLocal && reply.Code <= lastLocal {
		return nil
	}
	return reply
}

func refusedWith(err error, code int64) bool { return refusal(err) != nil && refusal(err).Code == code }
