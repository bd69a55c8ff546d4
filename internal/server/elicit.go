package server

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
	"deskbot/internal/approval"
)

// question is a form for the person.
type question struct {
	form    *mcp.ElicitParams
	subject string // of an approval: what exactly a yes is good for
	shown   []action.Shown
}

// host reaches the person through their MCP host.
type host struct {
	elicit func(context.Context, question) (*mcp.ElicitResult, error)
	// earlier holds the values of the question that the latest answer was given to, if that was in an earlier round.
	earlier []action.Shown
}

func form(message, name string, field *jsonschema.Schema) *mcp.ElicitParams {
	return &mcp.ElicitParams{
		Mode: "form", Message: message,
		RequestedSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{name: field}},
	}
}

func (h *host) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	const once, always = "once", "for the rest of the run"
	q := question{subject: req.Subject(), shown: req.Shown}
	message := "Allow deskbot: " + req.String()
	for _, line := range req.Details() {
		message += "\n" + line.EN
	}
	h.earlier = nil
	q.form = form(message, "allow", &jsonschema.Schema{
		Type: "string", Title: "Allow for " + req.Program(), Enum: []any{once, always}, Default: action.Encode(once),
	})
	answer, err := h.ask(ctx, q)
	if err != nil {
		return approval.Answer{}, err
	}
	yes := answer.Action == "accept"
	return approval.Answer{Yes: yes, Always: yes && answer.Content["allow"] == always, Saw: h.earlier}, nil
}

func (h *host) Ask(ctx context.Context, text string) (string, error) {
	answer, err := h.ask(ctx, question{form: form(text, "answer", &jsonschema.Schema{Type: "string", Title: "Answer"})})
	if err != nil || answer.Action != "accept" {
		return "", err
	}
	words, _ := answer.Content["answer"].(string)
	return words, nil
}

func (h *host) ask(ctx context.Context, q question) (*mcp.ElicitResult, error) {
	answer, err := h.elicit(ctx, q)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, action.Errorf(action.NeedsApproval, "the MCP host was asked, and gave no answer: %v", err)
	case answer.Action != "accept" && answer.Action != "decline":
		return nil, action.Errorf(action.NeedsApproval, "the question was closed without an answer")
	}
	return answer, nil
}

// Since revision 2026-07-28 a server sends no requests. It ends the call with its question, and the client calls again
// with the answer, or never. An exchange is one tool call through all such rounds.
//
// A call's own approval comes before anything is done, so that round is simply given up, and holds nothing while the
// person thinks: the next round starts afresh, and the answer counts if the very same thing comes up for approval. A
// question from within a task or routine cannot be given up, so that work waits for the next round.
type exchange struct {
	call     string // the tool and its arguments
	asked    question
	progress *progress

	// Only while the work runs or waits.
	questions chan question
	answers   chan *mcp.ElicitResult
	done      chan *mcp.CallToolResult
	cancel    context.CancelCauseFunc
}

// toolWork is a tool call, ready to run. Its host is nil where that may not or cannot be asked.
type toolWork func(ctx context.Context, host approval.Approver, progress *progress) *mcp.CallToolResult

// exchanges are those whose question is with the client, by the request state that it must send back.
type exchanges struct {
	mu   sync.Mutex
	open map[string]*exchange
}

const answerKey = "deskbot"

var errAsked = action.Errorf(action.NeedsApproval, "the question is with the MCP host")

// round answers one request of an exchange.
func (e *exchanges) round(ctx context.Context, req *mcp.CallToolRequest, work toolWork) *mcp.CallToolResult {
	_, args, _ := action.Call{Args: req.Params.Arguments}.Split()
	call := req.Params.Name + string(args)
	answer, _ := req.Params.InputResponses[answerKey].(*mcp.ElicitResult)
	x := e.take(req.Params.RequestState)
	if req.Params.RequestState == "" {
		x, answer = &exchange{call: call, progress: &progress{}}, nil
	} else if x == nil || x.call != call {
		x.abandon(nil)
		return present(failure(req.Params.Name, action.Errorf(action.NeedsApproval,
			"this answers no open question: it is too late, was used already, or belongs to another call")))
	}
	if answer == nil {
		answer = &mcp.ElicitResult{Action: "cancel"}
	}
	x.progress.follow(ctx, req)
	if x.done != nil {
		x.answers <- answer
	} else {
		x.start(ctx, work, answer)
	}

	select {
	case result := <-x.done:
		return result
	case <-ctx.Done():
		x.abandon(nil)
		return present(failure(req.Params.Name, ctx.Err()))
	case q := <-x.questions:
		if q.subject != "" && !x.progress.acted.Load() {
			x.abandon(errAsked)
		}
		x.asked = q
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{answerKey: q.form}, RequestState: e.keep(x)}
	}
}

// start runs the work apart from the request, with the answer to the question that the last round was given up for.
func (x *exchange) start(ctx context.Context, work toolWork, answer *mcp.ElicitResult) {
	questions, answers, done := make(chan question, 1), make(chan *mcp.ElicitResult, 1), make(chan *mcp.CallToolResult, 1)
	x.questions, x.answers, x.done = questions, answers, done
	ctx, x.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	x.progress.acted.Store(false)
	answered, cancel, h := x.asked, x.cancel, &host{}
	h.elicit = func(ctx context.Context, q question) (*mcp.ElicitResult, error) {
		if answered.subject != "" && q.subject == answered.subject {
			answered, h.earlier = question{}, answered.shown
			return answer, nil
		}
		select {
		case questions <- q:
		case <-ctx.Done():
		}
		select {
		case answer := <-answers:
			return answer, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	go func() {
		defer cancel(nil)
		done <- work(ctx, h, x.progress)
	}()
}

// abandon stops the work, and waits until it has let go of the desktop.
func (x *exchange) abandon(cause error) {
	if x != nil && x.done != nil {
		x.cancel(cause)
		<-x.done
		x.done = nil
	}
}

func (e *exchanges) keep(x *exchange) (state string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	state = rand.Text()
	e.open[state] = x
	time.AfterFunc(answerTimeout, func() { e.take(state).abandon(nil) })
	return state
}

func (e *exchanges) take(state string) *exchange {
	e.mu.Lock()
	defer e.mu.Unlock()
	x := e.open[state]
	delete(e.open, state)
	return x
}
