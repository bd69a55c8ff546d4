// Package mcpclient offers the tools of other MCP servers as actions. A server starts when it is first needed, and
// whatever goes wrong with it costs only its own tools.
package mcpclient

import (
	"context"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/secret"
)

// Options are what a pool needs from the program around it. Each function may be nil.
type Options struct {
	Version string
	// Progress tells the person how the servers are starting, a line at a time.
	Progress func(line string)
	// Browse opens a page on which the person signs in.
	Browse func(url string) error
}

// Pool is the configured servers. It is safe for concurrent use.
type Pool struct {
	config  *config.Config
	vault   *secret.Vault
	options Options
	servers []*server

	life context.Context // ends with Close
	end  context.CancelFunc
	work sync.WaitGroup // servers being started or stopped
}

// New makes the pool of a configuration. It starts nothing.
func New(c *config.Config, vault *secret.Vault, options Options) *Pool {
	p := &Pool{config: c, vault: vault, options: options}
	p.life, p.end = context.WithCancel(context.Background())
	if isOwnDescendant(c.Path) {
		return p
	}
	prefixes := map[string]bool{}
	for _, s := range c.MCPServers {
		prefix := serverPrefix(s.Name, prefixes)
		p.servers = append(p.servers, &server{pool: p, config: s, prefix: prefix, turn: make(chan struct{}, 1)})
	}
	return p
}

// Close ends every server, with whatever it started.
func (p *Pool) Close() {
	p.end()
	for _, s := range p.servers {
		s.stop()
	}
	p.work.Wait()
}

func (p *Pool) progress(line string) {
	if p.options.Progress != nil && p.life.Err() == nil {
		p.options.Progress(p.vault.Redact(line))
	}
}

// Tools returns every server's tools, as mcp__SERVER__TOOL. The first use starts the servers side by side; those that
// have not answered when ctx ends go on starting, and show in a later list.
func (p *Pool) Tools(ctx context.Context) []action.Tool {
	var tools []action.Tool
	for _, status := range p.Statuses(ctx) {
		tools = append(tools, status.Tools...)
	}
	return tools
}

// Lookup finds the tool named mcp__SERVER__TOOL, and starts no server but that one. It returns nil and no error for a
// name that belongs to no server.
func (p *Pool) Lookup(ctx context.Context, name string) (*action.Tool, error) {
	for _, s := range p.servers {
		if !strings.HasPrefix(name, s.prefix) {
			continue
		}
		tools, err := s.list(ctx)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(tools, func(t remoteTool) bool { return t.Name == name }); i >= 0 {
			return &tools[i].Tool, nil
		}
		return nil, s.noSuchTool(name, tools, func(t remoteTool) string { return t.Name })
	}
	return nil, nil
}

// Source is Lookup and Tools for the engine. A server that cannot start, or a name that it lacks, shows as a tool that
// is Missing and fails with the reason.
func (p *Pool) Source(ctx context.Context, want string) []action.Tool {
	if want != "" {
		switch tool, err := p.Lookup(ctx, want); {
		case err != nil:
			return []action.Tool{missing(want, err)}
		case tool != nil:
			return []action.Tool{*tool}
		}
		return nil
	}
	var tools []action.Tool
	for i, status := range p.Statuses(ctx) {
		tools = append(tools, status.Tools...)
		if status.Err != nil && len(status.Tools) == 0 {
			tool := missing(p.servers[i].prefix+"*", status.Err)
			tool.Server = status.Name
			tools = append(tools, tool)
		}
	}
	return tools
}

func missing(name string, err error) action.Tool {
	return action.Tool{
		Name: name, Effect: action.ByTool, Schema: action.SchemaFor[struct{}](), Verbatim: true, Missing: err,
		Prepare: func(context.Context, action.Request) (*action.Step, error) { return nil, err },
	}
}

// Status is how one server is doing.
type Status struct {
	Name      string
	Transport config.MCPTransport
	Protocol  string // the revision that was agreed
	Tools     []action.Tool
	Err       error // why it last failed to start
}

// Statuses reports on every server, starting them as Tools does.
func (p *Pool) Statuses(ctx context.Context) []Status {
	statuses := make([]Status, len(p.servers))
	var group sync.WaitGroup
	for i, s := range p.servers {
		group.Go(func() { statuses[i] = s.status(ctx) })
	}
	group.Wait()
	return statuses
}
