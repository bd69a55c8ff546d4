package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
)

// remoteTool is a server's tool as an action.
type remoteTool struct {
	action.Tool
	own string // the server's name for it
}

func (s *server) declare(listed []*mcp.Tool, instructions string) []remoteTool {
	// Names that need no change go first, so that a.b never takes the name of a_b.
	names, taken := map[string]string{}, map[string]bool{}
	for _, unchanged := range []bool{true, false} {
		for _, t := range listed {
			if (plain(t.Name) == t.Name) == unchanged {
				names[t.Name] = toolName(s.prefix, t.Name, taken)
			}
		}
	}
	tools := make([]remoteTool, len(listed))
	for i, t := range listed {
		tool := action.Tool{
			Name: names[t.Name], Description: cmp.Or(t.Description, t.Title, t.Name), Effect: s.effect(t.Name),
			Verbatim: true, Server: s.config.Name, Instructions: instructions, Denied: s.denial(t.Name),
			Prepare: func(_ context.Context, req action.Request) (*action.Step, error) {
				return s.prepare(t.Name, req.Args, req.Scope, 0)
			},
		}
		written := action.Encode(t.InputSchema)
		if json.Unmarshal(written, &tool.Schema) != nil || tool.Schema == nil {
			tool.Schema = &jsonschema.Schema{} // an older draft, which a model can still read
			tool.Description += "\nArguments: " + string(written)
		}
		tool.Schema.Type, tool.Schema.Types = "object", nil
		tools[i] = remoteTool{tool, t.Name}
	}
	return tools
}

// effect follows the user's list alone: what a server says of its own tools must not remove a question.
func (s *server) effect(tool string) action.Effect {
	if s.config.ReadOnly.Has(tool) {
		return action.Read
	}
	return action.Write
}

func (s *server) denial(tool string) string {
	if s.config.Allows(tool) {
		return ""
	}
	return fmt.Sprintf("%q is not in the allowed list of MCP server %q", tool, s.config.Name)
}

func (s *server) noSuchTool(name string, tools []remoteTool, nameOf func(remoteTool) string) error {
	err := action.Errorf(action.ToolNotFound, "MCP server %q has no tool %q", s.config.Name, name)
	for _, tool := range tools {
		err.Available = append(err.Available, nameOf(tool))
	}
	return err
}

type callArgs struct {
	Server    string          `json:"server"`
	Tool      string          `json:"tool" jsonschema:"the server's own name for it"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Actions returns mcp_call and mcp_read_more. Neither starts a server until it is used.
func (p *Pool) Actions() []action.Tool {
	var names []string
	for _, s := range p.servers {
		names = append(names, s.config.Name)
	}
	tools := []action.Tool{
		action.Define("mcp_call", action.ByTool,
			fmt.Sprintf("Call a tool of an MCP server (%s). An answer of over %d characters is cut.",
				cmp.Or(strings.Join(names, ", "), "none is configured"), pageSize),
			func(ctx context.Context, req action.Request, args callArgs) (*action.Step, error) {
				i := slices.Index(names, args.Server)
				if i < 0 {
					return nil, &action.Error{Code: action.ToolNotFound, Available: names,
						Detail: fmt.Sprintf("there is no MCP server %q in the configuration", args.Server)}
				}
				return p.servers[i].prepareByName(ctx, req, args)
			}).With(action.Traits{Commits: true, Secrets: []string{"arguments"}}),
		action.Define("mcp_read_more", action.Read,
			fmt.Sprintf("Read on in an MCP tool's answer that was cut. The last %d are kept.", keptAnswers), p.prepareReadMore).
			With(action.Traits{Explores: true}),
	}
	if len(names) == 0 {
		for i := range tools {
			tools[i].Missing = action.Errorf(action.ToolNotFound, "no MCP server is configured; add one under mcp_servers")
		}
	}
	return tools
}

func (s *server) prepareByName(ctx context.Context, req action.Request, args callArgs) (*action.Step, error) {
	tools, err := s.list(ctx)
	switch {
	case err != nil && s.config.Allows(args.Tool):
		return nil, err
	case err == nil && !slices.ContainsFunc(tools, func(t remoteTool) bool { return t.own == args.Tool }):
		return nil, s.noSuchTool(args.Tool, tools, func(t remoteTool) string { return t.own })
	}
	return s.prepare(args.Tool, args.Arguments, req.Scope, req.Timeout)
}

func (s *server) prepare(tool string, args json.RawMessage, scope *action.Scope, timeout action.Seconds) (*action.Step, error) {
	if reason := s.denial(tool); reason != "" {
		return nil, action.Errorf(action.Denied, "%s", reason)
	}
	var fields map[string]json.RawMessage
	if len(args) > 0 && json.Unmarshal(args, &fields) != nil {
		return nil, action.Errorf(action.BadArguments, "the arguments of %s are a JSON object", tool)
	}
	args = action.Encode(fields)
	if fields == nil {
		args = json.RawMessage("{}")
	}
	intent := action.Intent{
		Effect: s.effect(tool), Server: s.config.Name, ServerTool: tool,
		Summary: fmt.Sprintf("call %q of MCP server %q with %s", tool, s.config.Name, args),
	}
	limit := timeout.Or(s.config.Timeout.Or(defaultCallTimeout))
	return &action.Step{Intent: intent, Perform: func(ctx context.Context, result *action.Result) error {
		revealed, err := reveal(args, scope)
		if err != nil {
			return err
		}
		params := &mcp.CallToolParams{Name: tool, Arguments: revealed}
		answer, err := s.call(ctx, params, limit, scope, func() { result.Sent = intent.Effect == action.Write })
		if err != nil {
			return err
		}
		if result.Sent && !answer.IsError {
			result.Outcome = action.Unverified // the server's word is all there is
		}
		return s.pool.record(answer, result)
	}}, nil
}

func reveal(args json.RawMessage, scope *action.Scope) (json.RawMessage, error) {
	var faults []error
	revealed := action.MapStrings(args, func(text string) string {
		text, err := scope.Reveal(text, "")
		faults = append(faults, err)
		return text
	})
	return revealed, errors.Join(faults...)
}

// call sends one call, once. A call that runs out of time is cancelled. A server that dies or no longer responds is
// ended, so that the next call finds a fresh one.
func (s *server) call(ctx context.Context, params *mcp.CallToolParams, limit time.Duration, scope *action.Scope,
	sending func(),
) (*mcp.CallToolResult, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	l, err := s.ready(ctx)
	if err != nil {
		return nil, err
	}
	late := action.Errorf(action.Timeout, "no answer within %v (timeout)", limit)
	ctx, cancel := deadline.WithLimit(ctx, limit, late)
	defer cancel()
	s.setAsker(func(question string) (string, error) {
		defer deadline.SuspendAll(ctx)()
		return scope.Ask(ctx, question)
	})
	defer s.setAsker(nil)

	sending()
	answer, err := l.session.CallTool(ctx, params)
	if errors.Is(err, mcp.ErrSessionMissing) { // the site was restarted, and turned the call away unread
		s.stop()
		if l, err = s.ready(ctx); err != nil {
			return nil, err
		}
		answer, err = l.session.CallTool(ctx, params)
	}
	what := fmt.Sprintf("%q of MCP server %q", params.Name, s.config.Name)
	switch cause := context.Cause(ctx); {
	case err == nil:
		return answer, nil
	case errors.Is(cause, late) && s.responds(l): // it keeps its state, such as a browser's session
		return nil, fmt.Errorf("%s: %w; the call was cancelled, and may have had its effect", what, late)
	case errors.Is(cause, late):
		err = late
	case cause != nil:
		return nil, cause
	case refusedWith(err, jsonrpc.CodeInvalidParams):
		return nil, action.Errorf(action.BadArguments, "%s: %s", what, refusal(err).Message)
	case refusal(err) != nil:
		return nil, action.Errorf(action.ToolFailed, "%s: %s", what, refusal(err).Message)
	}
	err = l.explain(err)
	s.stop()
	return nil, fmt.Errorf("%s: %w; the call may have had its effect, and the next one restarts the server", what, err)
}
