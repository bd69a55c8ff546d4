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

	open    context.Context // ends once the answer is no longer wanted
	replies chan reply      // holds one
}

// reply is what the host made of a question.
type reply struct {
	answer *mcp.ElicitResult
	err    error
}

// host reaches the person through their MCP host.
type host struct {
	questions chan<- *question
	// answered is the question for which the call's last round was given up, with its reply; or nil.
	answered *question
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
	q := &question{subject: req.Subject(), shown: req.Shown}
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
	answer, err := h.ask(ctx, &question{form: form(text, "answer", &jsonschema.Schema{Type: "string", Title: "Answer"})})
	if err != nil || answer.Action != "accept" {
		return "", err
	}
	words, _ := answer.Content["answer"].(string)
	return words, nil
}

func (h *host) ask(ctx context.Context, q *question) (*mcp.ElicitResult, error) {
	got := h.put(ctx, q)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case got.err != nil:
		return nil, action.Errorf(action.NeedsApproval, "the MCP host was asked, and gave no answer: %v", got.err)
	case got.answer.Action != "accept" && got.answer.Action != "decline":
		return nil, action.Errorf(action.NeedsApproval, "the MCP host closed the question without an answer")
	}
	return got.answer, nil
}

// put hands the question to a request that waits for the run, and waits for the reply or the end of ctx.
func (h *host) put(ctx context.Context, q *question) reply {
	if old := h.answered; old != nil && old.subject == q.subject {
		h.answered, h.earlier = nil, old.shown
		return <-old.replies
	}
	q.open, q.replies = ctx, make(chan reply, 1)
	select {
	case h.questions <- q:
	case <-ctx.Done():
	}
	select {
	case got := <-q.replies:
		return got
	case <-ctx.Done():
		return reply{}
	}
}

// elicit shows a question in the host, in the revisions in which a server may send requests. The question stays open
// after the request that carried it has been answered.
func elicit(request context.Context, session *mcp.ServerSession, q *question) {
	ctx, cancel := context.WithCancel(requestValues{context.WithoutCancel(request), request})
	defer cancel()
	defer context.AfterFunc(q.open, cancel)()
	answer, err := session.Elicit(ctx, q.form)
	q.replies <- reply{answer, err}
}

// requestValues has a request's values until it is answered. Over HTTP the SDK picks a message's stream by them, and
// the notice that closes a form must not go to a stream that has ended.
type requestValues struct {
	context.Context
	request context.Context
}

func (v requestValues) Value(key any) any {
	if v.request.Err() != nil {
		return nil
	}
	return v.Context.Value(key)
}

// Since revision 2026-07-28 a server sends no requests. It ends the call with its question, and the client calls again
// with the answer, or never. An exchange is a question between two such rounds.
//
// A call's own approval comes before anything is done, so that round is simply given up, and holds nothing while the
// person thinks: the next round starts afresh, and the answer counts if the very same thing comes up for approval. A
// question from within a task or routine cannot be given up, so that run waits for the next round.
type exchange struct {
	call  string // of the request that got the question
	asked *question
	run   *run // nil if it was given up
}

// exchanges are the open ones, by the request state that the client must send back.
type exchanges struct {
	mu   sync.Mutex
	open map[string]exchange
}

const answerKey = "deskbot"

var errAsked = action.Errorf(action.NeedsApproval, "the question is with the MCP host")

// begin returns the answer that puts a question to the client.
func (e *exchanges) begin(x exchange) *mcp.CallToolResult {
	e.mu.Lock()
	defer e.mu.Unlock()
	state := rand.Text()
	e.open[state] = x
	time.AfterFunc(answerTimeout, func() { e.take(state) })
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{answerKey: x.asked.form}, RequestState: state}
}

// resume replies to the question that a request answers.
func (e *exchanges) resume(params *mcp.CallToolParamsRaw, call string) (exchange, error) {
	x := e.take(params.RequestState)
	answer, _ := params.InputResponses[answerKey].(*mcp.ElicitResult)
	if answer == nil || x.call != call {
		answer = &mcp.ElicitResult{Action: "cancel"}
	}
	if x.asked != nil {
		x.asked.replies <- reply{answer: answer}
	}
	if x.call != call {
		return x, action.Errorf(action.NeedsApproval,
			"this answers no open question: it is too late, was used already, or belongs to another call")
	}
	return x, nil
}

func (e *exchanges) take(state string) exchange {
	e.mu.Lock()
	defer e.mu.Unlock()
	x := e.open[state]
	delete(e.open, state)
	return x
}
