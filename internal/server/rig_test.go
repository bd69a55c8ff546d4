//go:build linux

package server

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/approval"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/testbed"
)

const token = "right-token"

// rig is a server over the real app, with no desktop and a few tools of its own.
type rig struct {
	*Server
	t       *testing.T
	desk    *testbed.Desk
	console *fakeConsole
	client  string        // the name by which its sessions call themselves
	release chan struct{} // ends every call of hold
	late    atomic.Bool   // the tool late exists

	mu    sync.Mutex
	marks []string
}

type markArgs struct {
	Text string `json:"text,omitempty"`
}

func newRig(t *testing.T, overHTTP bool, yaml string) *rig {
	t.Helper()
	r := &rig{t: t, desk: testbed.Headless(t), console: &fakeConsole{}, release: make(chan struct{})}
	r.desk.Enter(t)
	t.Setenv("DISPLAY", "")
	t.Setenv("DESKBOT_MODEL_SERVERS", "none")
	t.Chdir(r.desk.Workspace)
	r.desk.Configure(yaml)
	cfg, err := config.Load(config.Source{})
	r.must(err)
	a, err := app.New(cfg, app.Options{})
	r.must(err)
	t.Cleanup(func() { a.Close() })
	r.addTools(a.Engine)

	r.Server = New(app.NewLive(a, config.Source{}), Options{})
	if overHTTP {
		r.opts.Token, r.opts.Console = token, r.console
		site := httptest.NewUnstartedServer(r.Handler())
		r.opts.URL = "http://" + site.Listener.Addr().String()
		site.Start()
		t.Cleanup(func() { site.CloseClientConnections(); site.Close() })
	}
	t.Cleanup(r.Close)
	return r
}

func (r *rig) addTools(e *engine.Engine) {
	type perform func(ctx context.Context, req action.Request, text string, result *action.Result) error
	tool := func(name string, effect action.Effect, do perform) action.Tool {
		return action.Define(name, effect, name, func(_ context.Context, req action.Request, args markArgs) (*action.Step, error) {
			return &action.Step{
				Intent:  action.Intent{Summary: name + " " + args.Text, Composite: name == "steps"},
				Perform: func(ctx context.Context, result *action.Result) error { return do(ctx, req, args.Text, result) },
			}, nil
		})
	}
	var mark perform = func(_ context.Context, _ action.Request, text string, result *action.Result) error {
		result.Sent = true
		r.mark(text)
		return nil
	}
	e.Add(tool("mark", action.Write, mark),
		tool("steps", action.Write, func(ctx context.Context, _ action.Request, text string, _ *action.Result) error {
			job := engine.JobOf(ctx).Nested(engine.Options{})
			for word := range strings.FieldsSeq(text) {
				name := "mark"
				if word == "hold" {
					name = word
				}
				if err := job.Do(ctx, action.NewCall(name, markArgs{word})).Err(); err != nil {
					return err
				}
			}
			return nil
		}),
		tool("hold", action.Read, func(ctx context.Context, _ action.Request, _ string, _ *action.Result) error {
			r.mark("holding")
			select {
			case <-r.release:
			case <-ctx.Done():
				r.mark("cancelled")
			}
			return ctx.Err()
		}),
		tool("attend", action.Read, func(_ context.Context, req action.Request, text string, result *action.Result) error {
			req.Scope.Attention.PID += len(text)
			result.Text = strings.Repeat("*", req.Scope.Attention.PID)
			return nil
		}),
		tool("panic", action.Read, func(context.Context, action.Request, string, *action.Result) error { panic("on purpose") }),
		tool("noise", action.Read, func(_ context.Context, _ action.Request, _ string, result *action.Result) error {
			picture := image.NewRGBA(image.Rect(-2560, 0, 0, 1440))
			_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
			for i := 3; i < len(picture.Pix); i += 4 {
				picture.Pix[i] = 255
			}
			result.Pictures, result.Text = []image.Image{picture}, strings.Repeat("<客户>\x01", 200_000)
			return nil
		}))
	// press aims at the button of that name in the window that the last mark names.
	e.Add(action.Define("press", action.Write, "press", func(_ context.Context, _ action.Request, args markArgs) (*action.Step, error) {
		marks := strings.Fields("Orders " + r.marked())
		title := marks[len(marks)-1]
		intent := action.Intent{
			Summary: "press " + args.Text + " in " + title, Point: &action.Point{},
			Window: &action.Window{Title: title, Kind: desktop.KindDialog}, Control: &action.Control{Name: args.Text},
		}
		if args.Text == "Pay" && title == "Orders" {
			return nil, action.Errorf(action.TargetNotFound, "there is nothing to pay yet")
		}
		return &action.Step{Intent: intent, Perform: func(ctx context.Context, result *action.Result) error {
			return mark(ctx, action.Request{}, args.Text, result)
		}}, nil
	}))
	e.AddSource("late", func(context.Context, string) []action.Tool {
		if !r.late.Load() {
			return nil
		}
		return []action.Tool{tool("late", action.Write, mark)}
	})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) mark(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.marks = append(r.marks, text)
}

func (r *rig) marked() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.marks, " ")
}

func (r *rig) awaitMarks(want string) {
	r.t.Helper()
	r.desk.Await("the marks "+want, func() bool { return r.marked() == want })
}

func (r *rig) awaitAdmitted(n int) {
	r.t.Helper()
	r.desk.Await("the requests", func() bool {
		r.Server.mu.Lock()
		defer r.Server.mu.Unlock()
		return r.admitted == n
	})
}

func (r *rig) wantMarks(want string) {
	r.t.Helper()
	if got := r.marked(); got != want {
		r.t.Errorf("performed %q, want %q", got, want)
	}
}

// standIn puts a harmless command on PATH.
func (r *rig) standIn(name, script string) {
	r.must(os.WriteFile(filepath.Join(r.desk.Home, name), []byte("#!/bin/sh\n"+script), 0o700))
	r.t.Setenv("PATH", r.desk.Home+":"+os.Getenv("PATH"))
}

// fakeConsole has a person only once thinking is set.
type fakeConsole struct {
	thinking atomic.Int64
	asked    atomic.Pointer[approval.Request]
}

func (c *fakeConsole) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusTeapot)
}
func (c *fakeConsole) Authorized(r *http.Request) bool             { return r.Header.Get("Cookie") == "console=1" }
func (c *fakeConsole) Approver(string) approval.Approver           { return c }
func (c *fakeConsole) Ask(context.Context, string) (string, error) { return "", nil }

func (c *fakeConsole) Approve(_ context.Context, req approval.Request) (approval.Answer, error) {
	c.asked.Store(&req)
	if c.thinking.Load() == 0 {
		return approval.Answer{}, action.Errorf(action.NeedsApproval, "no page is open")
	}
	time.Sleep(time.Duration(c.thinking.Load()))
	return approval.Answer{Yes: true}, nil
}

// send makes a request with the token and these further headers, and returns the status and the body.
func (r *rig) send(method, path, body string, headers ...string) (int, string) {
	req, _ := http.NewRequest(method, r.opts.URL+path, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+token)
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(data)
}

// post wants HTTP 200 and a result.
func (r *rig) post(path, body string, headers ...string) (result action.Result) {
	r.t.Helper()
	if status, text := r.send("POST", path, body, headers...); status != http.StatusOK || json.Unmarshal([]byte(text), &result) != nil {
		r.t.Errorf("%s: %d %s", body, status, text)
	}
	return result
}

type bearer struct{}

func (bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(req)
}

func (r *rig) connect(revision string, opts *mcp.ClientOptions) *mcp.ClientSession {
	r.t.Helper()
	var transport mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: r.opts.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer{}},
	}
	if !r.overHTTP() {
		in, requests := io.Pipe()
		answers, out := io.Pipe()
		go r.ServeStream(context.Background(), in, out) //nolint:errcheck // it ends with the session
		transport = &mcp.IOTransport{Reader: answers, Writer: requests}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: cmp.Or(r.client, "test")}, opts).
		Connect(r.t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	r.must(err)
	r.t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		r.t.Fatalf("agreed on %s, not %s", got, revision)
	}
	return session
}

// eachWay runs a test on both transports in both eras.
func eachWay(t *testing.T, yaml string, test func(r *rig, revision string)) {
	for _, transport := range []string{"stdio", "http"} {
		for _, revision := range []string{"2025-11-25", firstStatelessRevision} {
			t.Run(transport+" "+revision, func(t *testing.T) { test(newRig(t, transport == "http", yaml), revision) })
		}
	}
}

func (r *rig) call(session *mcp.ClientSession, name, args string) action.Result {
	r.t.Helper()
	answer, err := session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
	r.must(err)
	return r.resultOf(answer)
}

// resultOf returns an answer's result, or a batch's last.
func (r *rig) resultOf(answer *mcp.CallToolResult) action.Result {
	r.t.Helper()
	var shape struct {
		action.Result
		Results []action.Result `json:"results"`
	}
	r.must(json.Unmarshal(action.Encode(answer.StructuredContent), &shape))
	if n := len(shape.Results); n > 0 {
		shape.Result = shape.Results[n-1]
	}
	if answer.IsError == shape.OK {
		r.t.Errorf("isError is %v for %s", answer.IsError, action.Encode(answer))
	}
	return shape.Result
}

func (r *rig) want(result action.Result, code action.Code) {
	r.t.Helper()
	if result.Error != code {
		r.t.Errorf("want %q, got %s", code, action.Encode(result))
	}
}
