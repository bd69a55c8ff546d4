package server

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/agent"
	"deskbot/internal/engine"
	"deskbot/internal/health"
)

// The tools that only MCP clients get.
const (
	batchName  = "batch"
	healthName = "health"
	waitName   = "wait_run"
)

type batchArgs struct {
	Actions []json.RawMessage `json:"actions" jsonschema:"each is {\"action\": a tool's name, …that tool's arguments}"`
}

type waitArgs struct {
	Run  string `json:"run"`
	Stop bool   `json:"stop,omitempty"`
}

func ownTools() []action.Tool {
	declare := func(name string, effect action.Effect, schema *jsonschema.Schema, description string) action.Tool {
		schema.AdditionalProperties = nil
		return action.Tool{Name: name, Effect: effect, Schema: schema, Verbatim: true, Description: description}
	}
	return []action.Tool{
		declare(batchName, action.Write, action.SchemaFor[batchArgs](), fmt.Sprintf(
			"Perform up to %d actions in order until one fails, with one approval and no other input between them.", action.MaxBatch)),
		declare(waitName, action.Read, action.SchemaFor[waitArgs](), "Wait for a call that answered RUNNING, or stop it."),
		declare(healthName, action.Read, action.SchemaFor[struct{}](),
			"Check the desktop, OCR, model and MCP servers, and name remedies."),
	}
}

// run performs one tool call.
func (s *Server) run(ctx context.Context, req request, call action.Call) *mcp.CallToolResult {
	var answer *mcp.CallToolResult
	var err error
	switch call.Name {
	case batchName:
		answer, err = s.runBatchTool(ctx, req, call.Args)
	case healthName:
		findings := health.Check(ctx, s.live.App(), s.opts.URL)
		answer = document(struct {
			Ready    bool            `json:"ready"`
			Findings health.Findings `json:"findings"`
		}{findings.Ready(), findings}, false)
	default:
		var results []action.Result
		if results, err = s.performCalls(ctx, req, call); err == nil {
			answer = present(results[0])
		}
	}
	if err != nil {
		return present(failure(call.Name, err))
	}
	return answer
}

func (s *Server) performCalls(ctx context.Context, req request, calls ...action.Call) ([]action.Result, error) {
	// A task asks nothing itself, so listing it as unattended can only mean its actions.
	req.yes = req.yes || len(calls) == 1 && calls[0].Name == agent.TaskTool && s.unattended(agent.TaskTool)
	return s.perform(ctx, req, func(ctx context.Context, job *engine.Job) []action.Result { return job.Batch(ctx, calls) })
}

func (s *Server) runBatchTool(ctx context.Context, req request, data json.RawMessage) (*mcp.CallToolResult, error) {
	var args batchArgs
	if err := action.DecodeStrict(data, &args); err != nil {
		return nil, err
	}
	if args.Actions == nil {
		return nil, action.Errorf(action.BadArguments, "actions is missing")
	}
	calls, _, err := action.ParseBatch(action.Encode(args.Actions))
	if err != nil {
		return nil, err
	}
	results, err := s.perform(ctx, req, func(ctx context.Context, job *engine.Job) []action.Result {
		results, err := job.ApprovedBatch(ctx, calls)
		if err != nil {
			job.Notice("a batch of %d actions was not begun: %v", len(calls), err)
			return []action.Result{failure(batchName, err)}
		}
		return results
	})
	if err != nil {
		return nil, err
	}
	return presentBatch(results), nil
}
