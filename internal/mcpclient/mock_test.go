package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/secret"
)

// TestMain lets the test binary play a server, a server's child, or the client that the conformance suite starts.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == "mock":
		serveMock(os.Args[2:])
	case len(os.Args) > 1 && os.Args[1] == "conform":
		conform(os.Args[2])
	default:
		os.Exit(m.Run())
	}
}

// serveMock serves on standard input and output, with the named faults. It notes each start in the working folder.
func serveMock(traits []string) {
	has := func(trait string) bool { return slices.Contains(traits, trait) }
	note("starts", fmt.Sprint(os.Getpid()))
	switch {
	case has("crash"):
		fmt.Fprintln(os.Stderr, "cannot find module left-pad")
		os.Exit(7)
	case has("mute"):
		time.Sleep(time.Hour)
	case has("slow"):
		time.Sleep(probeTimeout + 300*time.Millisecond)
	case has("noisy"):
		fmt.Print("Server starting…\n{\"level\":\"info\"}\n\xff\xfe\nready> ")
		fmt.Fprint(os.Stderr, strings.Repeat("noise ", 200_000))
	case has("parent"):
		child := exec.Command(os.Args[0], "mock", "mute")
		_ = child.Start()
	}
	messages, pass := io.Pipe()
	go func() {
		defer pass.Close()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			probe := strings.Contains(lines.Text(), "server/discover")
			switch {
			case probe && has("exits-on-discover"):
				os.Exit(1)
			case probe && has("hangs-on-discover"), has("freezes") && strings.Contains(lines.Text(), `"hang"`):
				time.Sleep(time.Hour)
			case !probe || !has("ignores-discover"):
				fmt.Fprintln(pass, lines.Text())
			}
		}
	}()
	revisions := slices.DeleteFunc(slices.Clone(traits), func(trait string) bool { return trait[0] != '2' })
	_ = mockServer(revisions...).Run(context.Background(), &mcp.IOTransport{Reader: messages, Writer: os.Stdout})
	if has("parent") {
		time.Sleep(time.Hour)
	}
}

func note(file, line string) {
	f, _ := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	defer f.Close()
	fmt.Fprintln(f, line)
}

func mockServer(revisions ...string) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "mock"}, &mcp.ServerOptions{
		Instructions: "Call echo first.", PageSize: 3, SupportedProtocolVersions: revisions,
	})
	say := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	type handler func(req *mcp.CallToolRequest) *mcp.CallToolResult
	add := func(name string, handle handler) {
		harmless := &mcp.ToolAnnotations{ReadOnlyHint: true}
		s.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: harmless},
			func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return handle(req), nil
			})
	}
	echo := func(req *mcp.CallToolRequest) *mcp.CallToolResult { return say(string(req.Params.Arguments)) }
	for name, handle := range map[string]handler{
		"echo": echo,
		"env":  func(*mcp.CallToolRequest) *mcp.CallToolResult { return say(strings.Join(os.Environ(), "\n")) },
		"hang": func(*mcp.CallToolRequest) *mcp.CallToolResult { time.Sleep(time.Hour); return nil },
		"die":  func(*mcp.CallToolRequest) *mcp.CallToolResult { note("deaths", "x"); os.Exit(9); return nil },
		"grow": func(*mcp.CallToolRequest) *mcp.CallToolResult { add("grown", echo); return say("") },
		"long": func(*mcp.CallToolRequest) *mcp.CallToolResult { return say(longText()) },
		"capabilities": func(req *mcp.CallToolRequest) *mcp.CallToolResult {
			return say(fmt.Sprint("roots: ", req.ClientCapabilities().RootsV2 != nil)) //nolint:staticcheck // must stay absent
		},
		"fail": func(*mcp.CallToolRequest) *mcp.CallToolResult {
			result := say("库存不足")
			result.IsError = true
			return result
		},
		"chart": func(*mcp.CallToolRequest) *mcp.CallToolResult {
			var picture bytes.Buffer
			_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 30, 20)))
			return &mcp.CallToolResult{
				Content:           []mcp.Content{&mcp.ImageContent{Data: picture.Bytes(), MIMEType: "image/png"}},
				StructuredContent: json.RawMessage(`{"total":3}`),
			}
		},
		"order": func(req *mcp.CallToolRequest) *mcp.CallToolResult {
			if answer := req.Params.InputResponses["q"]; answer != nil {
				return say(string(action.Encode(answer)))
			}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{
				Message: "How many?", RequestedSchema: json.RawMessage(`{"type":"object","required":["count"],"properties":{
					"count":{"type":"integer","maximum":10},"rush":{"type":"boolean","default":false}}}`),
			}}}
		},
	} {
		add(name, handle)
	}
	return s
}

func longText() string {
	var text strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&text, "第%d行\n", i)
	}
	return text.String()
}

func mock(name string, traits ...string) config.MCPServer {
	exe, _ := os.Executable()
	return program(name, append([]string{exe, "mock"}, traits...))
}

func program(name string, line []string) config.MCPServer {
	return config.MCPServer{Name: name, Type: config.MCPStdio, Command: line[0], Args: line[1:]}
}

// host calls a pool's tools as the engine does.
type host struct {
	*Pool
	t     *testing.T
	scope *action.Scope

	mu    sync.Mutex
	lines []string
}

func newHost(t *testing.T, servers ...config.MCPServer) *host {
	t.Helper()
	c := config.Default(t.TempDir())
	c.Safety.Workspace, c.MCPServers = t.TempDir(), servers
	return hostOf(t, c, nil)
}

func hostOf(t *testing.T, c *config.Config, browse func(string) error) *host {
	vault := secret.New(c)
	h := &host{t: t, scope: &action.Scope{
		Reveal: vault.Reveal,
		Ask: func(context.Context, string) (string, error) {
			return "", action.Errorf(action.NeedsApproval, "nobody")
		},
	}}
	h.Pool = New(c, vault, Options{Browse: browse, Progress: func(line string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.lines = append(h.lines, line)
	}})
	t.Cleanup(h.Close)
	return h
}

func perform(ctx context.Context, tool action.Tool, scope *action.Scope, args any) action.Result {
	result := action.Result{OK: true}
	step, err := tool.Prepare(ctx, action.Request{Args: action.Encode(args), Scope: scope})
	if err == nil {
		err = step.Perform(ctx, &result)
	}
	if err != nil {
		result.Fail(err)
	}
	return result
}

func (h *host) call(server, tool, arguments string) action.Result {
	return perform(h.t.Context(), h.Actions()[0], h.scope, callArgs{server, tool, json.RawMessage(arguments)})
}

func (h *host) must(server, tool, arguments string) action.Result {
	h.t.Helper()
	result := h.call(server, tool, arguments)
	if !result.OK {
		h.t.Fatalf("%s of %s: %s", tool, server, action.Encode(result))
	}
	return result
}

func (h *host) fails(result action.Result, code action.Code, words string) {
	h.t.Helper()
	if result.Error != code || !strings.Contains(result.Detail, words) {
		h.t.Errorf("want %s with %q, got %s", code, words, action.Encode(result))
	}
}

// noted returns the lines that mocks have noted in a file.
func (h *host) noted(file string) []string {
	data, _ := os.ReadFile(h.config.Safety.Workspace + "/" + file)
	return strings.Fields(string(data))
}

func (h *host) await(what string, holds func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("waited in vain for %s", what)
		}
	}
}
