package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/deadline"
)

// fixedTool is an action under a name, a shape and a time limit that plain integrations rely on.
type fixedTool struct {
	name, about string
	effect      action.Effect
	limit       time.Duration
	schema      func() *jsonschema.Schema
	translate   func(params json.RawMessage) (action.Call, error)
}

type clickParams struct {
	X      *int           `json:"x"`
	Y      *int           `json:"y"`
	Button string         `json:"button,omitempty" enum:"left,right,middle"`
	Expect *action.Expect `json:"expect,omitempty"`
}

type readParams struct {
	Region *action.Box `json:"region,omitempty" jsonschema:"[x1,y1,x2,y2]"`
}

type postParams struct {
	URL  string          `json:"url"`
	JSON json.RawMessage `json:"json,omitempty"`
}

type commandParams struct {
	Command string `json:"command"`
}

func fixedTools() []fixedTool {
	return []fixedTool{
		fix("gui_click", "click", action.Write, 5*time.Second, "Click at a pixel of the desktop.", func(p clickParams) any {
			// Each request is its script's own decision, so one that showed no effect does not bar the next.
			return struct {
				Target action.Target  `json:"target"`
				Button string         `json:"button,omitempty"`
				Expect *action.Expect `json:"expect,omitempty"`
				Repeat bool           `json:"repeat"`
			}{action.Target{X: p.X, Y: p.Y}, p.Button, p.Expect, true}
		}),
		fix("gui_ocr_read", "read_text", action.Read, 8*time.Second, "Read the lines of text in a region.", same[readParams]),
		fix("mcp_http_post", "http_post", action.Write, 12*time.Second, "Post JSON to a URL in safety.http_allow.", same[postParams]),
		fix("shell_exec", "shell_exec", action.Write, 3*time.Second, "Run a command in safety.shell_allow.", same[commandParams]),
	}
}

func same[P any](params P) any { return params }

func fix[P any](name, actionName string, effect action.Effect, limit time.Duration, about string, args func(P) any) fixedTool {
	return fixedTool{
		name: name, about: about, effect: effect, limit: limit, schema: action.SchemaFor[P],
		translate: func(data json.RawMessage) (action.Call, error) {
			var params P
			if err := action.DecodeStrict(data, &params); err != nil {
				return action.Call{}, err
			}
			return action.NewCall(actionName, args(params)), nil
		},
	}
}

func (f fixedTool) describe() string { return fmt.Sprintf("%s It may take %v.", f.about, f.limit) }

func (s *Server) callFixed(ctx context.Context, req request, fixed fixedTool, params json.RawMessage) (any, int) {
	call, err := fixed.translate(params)
	if err != nil {
		return failure(fixed.name, err), http.StatusOK
	}
	req.yes = s.unattended(fixed.name)
	ctx, cancel := deadline.WithLimit(ctx, fixed.limit, action.Errorf(action.Timeout, "%s used up its %v", fixed.name, fixed.limit))
	defer cancel()
	results, status := s.relay(ctx, req, call)
	if result := results[0]; result.OK && fixed.effect == action.Read {
		return result.Data, status
	}
	return results[0], status
}
