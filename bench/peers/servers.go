package main

import (
	"context"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// server is deskbot or its peer, over MCP.
type server struct {
	t       testbed.T
	session *mcp.ClientSession
}

func connect(d *testbed.Desk, cmd *exec.Cmd) server {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "peers"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		d.T.Fatalf("%v: %v", cmd.Args, err)
	}
	d.T.Cleanup(func() { _ = session.Close() })
	return server{d.T, session}
}

func startDeskbot(d *testbed.Desk) server { return connect(d, d.Command("mcp", "--yes")) }

func startPeer(d *testbed.Desk) server {
	program, _ := filepath.Glob(testbed.Tools("cua", "lib", "*", "site-packages", "cua_driver", "bin", "cua-driver"))
	cmd := d.Exec("unshare", slices.Concat(noNetwork, program, []string{"mcp"})...)
	cmd.Env = append(cmd.Env, "DO_NOT_TRACK=1", "CUA_DRIVER_RS_TELEMETRY_ENABLED=false", "CUA_DRIVER_RS_UPDATE_CHECK=false")
	return connect(d, cmd)
}

// call returns a tool's structured result.
func (s server) call(tool string, args any) json.RawMessage {
	result, err := s.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil || result.IsError {
		s.t.Fatalf("%s: %v %s", tool, err, action.Encode(result))
	}
	return action.Encode(result.StructuredContent)
}

type input struct {
	Target action.Target  `json:"target"`
	Text   string         `json:"text,omitempty"`
	Expect *action.Expect `json:"expect,omitempty"`
}

func (s server) enter(field, text string) {
	s.call("type", input{Target: action.Target{Text: field, Type: "textbox"}, Text: text})
}

func (s server) click(button, proof string) {
	s.call("click", input{Target: action.Target{Text: button, Type: "button"}, Expect: &action.Expect{Text: proof}})
}

type peerWindow struct {
	PID int `json:"pid"`
	ID  int `json:"window_id"`
}

type peerInput struct {
	Token string `json:"element_token"`
	Value string `json:"value,omitempty"`
}

type peerScene struct {
	ID   string `json:"snapshot_id"`
	Tree string `json:"tree_markdown"`
}

// frontWindow is the one that deskbot would look at.
func (s server) frontWindow() peerWindow {
	type stacked struct {
		peerWindow
		Z int `json:"z_index"`
	}
	var listed struct{ Windows []stacked }
	if err := json.Unmarshal(s.call("list_windows", struct{}{}), &listed); err != nil || len(listed.Windows) == 0 {
		s.t.Fatalf("the peer lists no window: %v", err)
	}
	return slices.MaxFunc(listed.Windows, func(a, b stacked) int { return a.Z - b.Z }).peerWindow
}

// look asks for the whole tree and no picture, which is what observe gives.
func (s server) look(w peerWindow) (seen peerScene) {
	state := s.call("get_window_state", struct {
		peerWindow
		Picture bool `json:"include_screenshot"`
		Most    int  `json:"max_elements"`
	}{w, false, 2500})
	if err := json.Unmarshal(state, &seen); err != nil || seen.Tree == "" {
		s.t.Fatalf("the peer sees no tree: %v %s", err, state)
	}
	return seen
}

// token finds a control by a pattern for what follows its number.
func (p peerScene) token(d *testbed.Desk, pattern string) string {
	row := regexp.MustCompile(`\[(\d+)\] ` + pattern).FindStringSubmatch(p.Tree)
	if row == nil {
		d.T.Fatalf("the peer sees no %s:\n%s", pattern, p.Tree)
	}
	return p.ID + ":" + row[1]
}
