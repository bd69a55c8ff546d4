//go:build linux

package server

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

const hostApproves = "serve: {host_approves: true}"

// person answers an MCP host's questions in turn, and keeps them.
type person struct {
	answers []string
	asked   []string
}

func (p *person) options() *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		answer := append(p.answers, "cancel")[min(len(p.asked), len(p.answers))]
		p.asked = append(p.asked, req.Params.Message)
		if answer == "always" {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"allow": "for the rest of the run"}}, nil
		}
		return &mcp.ElicitResult{Action: answer}, nil
	}}
}

func TestToolsAreListedExactlyAndChangesAnnounced(t *testing.T) {
	eachWay(t, "", func(r *rig, revision string) {
		var told atomic.Bool
		session := r.connect(revision, &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { told.Store(true) },
		})
		if offered := string(action.Encode(session.InitializeResult().Capabilities)); offered != `{"tools":{"listChanged":true}}` {
			r.t.Errorf("capabilities %s", offered)
		}
		find := func(name string) *mcp.Tool {
			list, err := session.ListTools(r.t.Context(), nil)
			r.must(err)
			if i := slices.IndexFunc(list.Tools, func(t *mcp.Tool) bool { return t.Name == name }); i >= 0 {
				return list.Tools[i]
			}
			return nil
		}
		mark, hold := find("mark"), find("hold")
		if mark.Annotations.ReadOnlyHint || !*mark.Annotations.DestructiveHint || !hold.Annotations.ReadOnlyHint ||
			bytes.Contains(action.Encode(mark.InputSchema), []byte(`"additionalProperties"`)) || find(dispatchName) != nil {
			r.t.Errorf("mark %s, hold %s", action.Encode(mark), action.Encode(hold))
		}
		r.want(r.call(session, "late", `{}`), action.ToolNotFound)
		r.late.Store(true)
		r.desk.Await("the notice", told.Load)
		if find("late") == nil {
			r.t.Error("the new tool is not listed")
		}
	})
}

func TestApprovalGoesThroughTheHost(t *testing.T) {
	eachWay(t, hostApproves, func(r *rig, revision string) {
		p := &person{answers: []string{"decline", "cancel", "accept", "always"}}
		session := r.connect(revision, p.options())
		r.want(r.call(session, "mark", `{"text":"a"}`), action.Denied)
		r.want(r.call(session, "mark", `{"text":"b"}`), action.NeedsApproval)
		for _, text := range []string{"c", "d", "e"} {
			r.want(r.call(session, "mark", `{"text":"`+text+`"}`), "")
		}
		r.wantMarks("c d e")
		if len(p.asked) != 4 || p.asked[0] != "Allow deskbot: mark a" {
			r.t.Errorf("asked %q", p.asked)
		}
	})
}

func TestATaskGoesOnFromEachQuestionWithoutRepeatingAStep(t *testing.T) {
	eachWay(t, hostApproves, func(r *rig, revision string) {
		p := &person{answers: []string{"accept", "accept", "decline"}}
		r.want(r.call(r.connect(revision, p.options()), "steps", `{"text":"a b c d"}`), action.Denied)
		r.wantMarks("a b")
	})
}

func TestWithNobodyToAskNothingIsWritten(t *testing.T) {
	eachWay(t, "", func(r *rig, revision string) {
		var opts *mcp.ClientOptions
		if r.overHTTP() { // the token must not approve its own request
			opts = (&person{answers: []string{"accept"}}).options()
		}
		r.want(r.call(r.connect(revision, opts), "mark", `{"text":"a"}`), action.NeedsApproval)
		r.wantMarks("")
	})
}

func TestABatchIsApprovedOnceBeforeItsFirstAction(t *testing.T) {
	const batch = `{"actions":[{"action":"mark","text":"a"},{"action":"steps","text":"inner"},{"action":"mark","text":"b"}]}`
	eachWay(t, hostApproves, func(r *rig, revision string) {
		p := &person{answers: []string{"decline", "accept", "accept"}}
		session := r.connect(revision, p.options())
		r.want(r.call(session, batchName, batch), action.Denied)
		r.wantMarks("")
		r.want(r.call(session, batchName, batch), "")
		r.wantMarks("a inner b")
		if len(p.asked) != 3 || !strings.HasSuffix(p.asked[1], "1. mark a\n2. mark b") || !strings.Contains(p.asked[2], "inner") {
			r.t.Errorf("asked %q", p.asked)
		}
		r.want(r.call(session, batchName, `{}`), action.BadArguments)
	})
}

func TestABatchAsksAgainForWhatThePersonDidNotSee(t *testing.T) {
	for _, c := range []struct{ opens, button, askedAgain string }{
		{"Orders", "Continue", ""},
		{"Invoices", "Continue", "press Continue in Invoices"},
		{"Delete", "Continue", "press Continue in Delete (take care"},
		{"Basket", "Pay", "press Pay in Basket (take care"},
	} {
		t.Run(c.opens, func(t *testing.T) {
			eachWay(t, hostApproves, func(r *rig, revision string) {
				p := &person{answers: []string{"accept", "decline"}}
				result := r.call(r.connect(revision, p.options()), batchName,
					`{"actions":[{"action":"mark","text":"`+c.opens+`"},{"action":"press","text":"`+c.button+`"}]}`)
				if c.askedAgain == "" {
					r.want(result, "")
					r.wantMarks(c.opens + " " + c.button)
					return
				}
				r.wantMarks(c.opens)
				if len(p.asked) != 2 || !strings.Contains(p.asked[1], c.askedAgain) {
					r.t.Errorf("asked %q", p.asked)
				}
			})
		})
	}
}

func TestAnAnswerCountsOnceAndOnlyForWhatWasAsked(t *testing.T) {
	r := newRig(t, true, hostApproves)
	opts := (&person{}).options()
	opts.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	session := r.connect(firstStatelessRevision, opts)
	accept := func(text, state string) *mcp.CallToolResult {
		answer, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "mark", Arguments: markArgs{text}, RequestState: state,
			InputResponses: mcp.InputResponseMap{answerKey: &mcp.ElicitResult{Action: "accept"}},
		})
		r.must(err)
		return answer
	}
	// An answer to no question is asked for again, and questions that are left open hold nothing up.
	first, second := accept("a", "").RequestState, accept("b", "").RequestState
	r.want(r.resultOf(accept("other", first)), action.NeedsApproval)
	r.want(r.resultOf(accept("b", "made up")), action.NeedsApproval)
	r.want(r.resultOf(accept("b", second)), "")
	r.want(r.resultOf(accept("b", second)), action.NeedsApproval)
	r.wantMarks("b")
}

func TestProgressArrivesAndCancellingStopsTheAction(t *testing.T) {
	eachWay(t, hostApproves, func(r *rig, revision string) {
		ctx, cancel := context.WithCancel(r.t.Context())
		defer cancel()
		opts := (&person{}).options()
		opts.ProgressNotificationHandler = func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			if req.Params.Message == "hold on" {
				r.awaitMarks("holding")
				cancel()
			}
		}
		params := &mcp.CallToolParams{Name: "hold", Arguments: markArgs{"on"}}
		params.SetProgressToken("p")
		if _, err := r.connect(revision, opts).CallTool(ctx, params); err == nil {
			r.t.Error("the call was answered")
		}
		r.awaitMarks("holding cancelled")
	})
}

func TestAPanicCostsOneCallAndNotTheCallersWindow(t *testing.T) {
	eachWay(t, "", func(r *rig, revision string) {
		session := r.connect(revision, nil)
		r.call(session, "attend", `{"text":"xx"}`)
		r.want(r.call(session, "panic", `{}`), action.ToolFailed)
		if got := r.call(session, "attend", `{}`).Text; got != "**" {
			r.t.Errorf("attention %q", got)
		}
	})
}

func TestANoisy1440pPictureAndALongTextFitInAMegabyte(t *testing.T) {
	r := newRig(t, false, "")
	session := r.connect("2025-11-25", nil)
	for name, args := range map[string]string{"noise": `{}`, batchName: `{"actions":[{"action":"noise"},{"action":"noise"}]}`} {
		answer, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(args)})
		r.must(err)
		last := len(answer.Content) - 1
		picture, _, err := image.Decode(bytes.NewReader(answer.Content[last].(*mcp.ImageContent).Data))
		r.must(err)
		caption := answer.Content[last-1].(*mcp.TextContent).Text
		if size := wireSize(answer); size > 1_000_000 || picture.Bounds().Dx() < 800 || !strings.Contains(caption, "x = -2560 + px × ") {
			t.Errorf("%s: %d bytes, picture %v, caption %q", name, size, picture.Bounds(), caption)
		}
	}
}

func TestStandardInputSurvivesJunkAndItsLastCallIsAnswered(t *testing.T) {
	r := newRig(t, false, "")
	var out bytes.Buffer
	r.must(r.ServeStream(t.Context(), strings.NewReader(strings.Join([]string{
		"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{}}}`,
		`hello`, `{"id":9}`, strings.Repeat(" x", maxBody),
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"attend"}}`,
	}, "\r\n")), &out))
	for _, want := range []string{`"protocolVersion":"2024-11-05"`, `-32700`, `one JSON-RPC`, `at most 4 MB`, `"id":2,"result"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
}
