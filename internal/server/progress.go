package server

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/journal"
)

// progress tells a client that asked for it what its call is doing.
type progress struct {
	acted  atomic.Bool // an action has begun
	sent   atomic.Bool // one has sent input
	asking atomic.Bool // a question waits for the person

	mu     sync.Mutex
	count  int
	latest string
	notify func(count int, message string)
}

// follow sends further reports with this request, for as long as ctx lasts.
func (p *progress) follow(ctx context.Context, req *mcp.CallToolRequest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notify = nil
	if token := req.Params.GetProgressToken(); token != nil {
		p.notify = func(count int, message string) {
			if ctx.Err() != nil {
				return
			}
			// A client that has gone cancels the call; there is no more to do about a lost report.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(count), Message: message,
			})
		}
	}
}

// report tells of what the call does now.
func (p *progress) report(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count++
	p.latest = message
	if p.notify != nil {
		p.notify(p.count, message)
	}
}

// doing returns the latest report.
func (p *progress) doing() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

func (p *progress) tell(event journal.Event) {
	if event.Action != nil {
		p.acted.Store(true)
	}
	if event.Result != nil && event.Result.Sent {
		p.sent.Store(true)
	}
	message := event.Notice
	switch {
	case event.Prompt != nil:
		message = fmt.Sprintf("step %d: asking the model", event.Prompt.Step)
	case event.Action != nil && event.Action.Intent != nil:
		message = cmp.Or(event.Action.Intent.Summary, event.Action.Call.Name)
	}
	if message != "" {
		p.report(message)
	}
}
