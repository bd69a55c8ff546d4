package server

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

// toolRequest is one MCP request: it begins a run or takes one up, and waits for it no longer than a host does.
type toolRequest struct {
	*endpoint
	req  *mcp.CallToolRequest
	call action.Call
	key  string
	from identity
	due  <-chan time.Time
}

func (e *endpoint) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	req.Params.Name, _ = ctx.Value(toolNameKey{}).(string)
	call := action.Call{Name: req.Params.Name, Args: req.Params.Arguments}
	if len(call.Args) == 0 || string(call.Args) == "null" {
		call.Args = json.RawMessage("{}")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := toolRequest{endpoint: e, req: req, call: call, key: callKey(call), from: identify(req), due: time.After(e.waits.answer)}
	answer, err := t.answer(ctx)
	if err != nil {
		answer = present(failure(call.Name, err))
	}
	if hidesText(req.ClientInfo()) {
		answer.StructuredContent = nil
	}
	return answer, nil
}

func (t toolRequest) answer(ctx context.Context) (*mcp.CallToolResult, error) {
	var x exchange
	if t.req.Params.RequestState != "" {
		var err error
		if x, err = t.exchanges.resume(t.req.Params, t.key); err != nil {
			return nil, err
		}
	}
	switch {
	case x.run != nil:
		return t.await(ctx, x.run)
	case t.call.Name == waitName:
		return t.waitForRun(ctx)
	}
	if earlier := t.repeated(ctx); earlier != nil {
		return t.refer(earlier, "the same call was made before, and its answer has not reached you, so nothing was sent now"), nil
	}
	if other := t.runs.ongoing(t.from); other != nil && t.call.Name != healthName {
		return nil, action.Errorf(action.Busy, "an earlier call is still at work, so nothing was done; %s", howToWait(other))
	}
	return t.await(ctx, t.start(ctx, x.asked))
}

// start begins the call's run. Answered is the question that its last round was given up for, or nil.
func (t toolRequest) start(ctx context.Context, answered *question) *run {
	mayAsk := t.mayAsk(t.req)
	reports := &progress{}
	reports.follow(ctx, t.req)
	return t.runs.start(ctx, t.life, t.from, t.key, reports, func(ctx context.Context, r *run) *mcp.CallToolResult {
		person := t.peopleFor(t.from.kind)
		person.progress = reports
		if mayAsk {
			person.host = &host{questions: r.questions, answered: answered}
		}
		return t.run(ctx, request{from: t.from, approver: person, progress: reports}, t.call)
	})
}

// repeated returns an earlier run of this call that has sent input or still may, if the client has not heard its end.
func (t toolRequest) repeated(ctx context.Context) *run {
	earlier := t.runs.unheard(t.from, t.key)
	if earlier == nil {
		return nil
	}
	if isClosed(earlier.stopping) {
		select {
		case <-earlier.done:
		case <-time.After(t.waits.silence):
		}
	}
	if isClosed(earlier.done) && !earlier.progress.sent.Load() {
		t.runs.deliver(earlier, true)
		return t.repeated(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	if !earlier.progress.sent.Load() && !t.runs.isNamed(earlier) && t.onlyReads(ctx, []action.Call{t.call}) {
		return nil
	}
	return earlier
}

func (t toolRequest) waitForRun(ctx context.Context) (*mcp.CallToolResult, error) {
	var args waitArgs
	_, own, err := t.call.Split()
	if err == nil {
		err = action.DecodeStrict(own, &args)
	}
	if err != nil {
		return nil, err
	}
	r := t.runs.find(args.Run)
	if r == nil {
		return nil, action.Errorf(action.BadArguments, "there is no run %q: an answer is kept for %v, and not past a restart; "+
			"observe to see what was done", args.Run, mcpIdle)
	}
	if args.Stop {
		r.stop(nil)
	}
	return t.await(ctx, r)
}

// await waits for a run's answer, and passes its questions on to the host.
func (t toolRequest) await(ctx context.Context, r *run) (*mcp.CallToolResult, error) {
	r.progress.follow(ctx, t.req)
	var questions <-chan *question
	if t.mayAsk(t.req) {
		questions = r.questions
	}
	for {
		select {
		case <-r.done:
			if ctx.Err() == nil {
				return t.runs.deliver(r, t.call.Name == waitName), nil
			}
		case <-ctx.Done():
		case <-t.due:
			return t.refer(r, whyLate(r.progress)), nil
		case q := <-questions:
			if t.req.ProtocolVersion() >= firstStatelessRevision {
				return t.endRound(r, q), nil
			}
			go elicit(ctx, t.req.Session, q)
			continue
		}
		t.runs.cancel(r)
		return nil, ctx.Err()
	}
}

// endRound answers the request with a question. See exchange.
func (t toolRequest) endRound(r *run, q *question) *mcp.CallToolResult {
	x := exchange{call: t.key, asked: q, run: r}
	if q.subject != "" && !r.progress.acted.Load() && !t.runs.isNamed(r) {
		r.stop(errAsked)
		<-r.done
		x.run = nil
	}
	return t.exchanges.begin(x)
}

// refer answers with a run's id in place of its result. It is an error, so that no program takes it for a success.
func (t toolRequest) refer(r *run, why string) *mcp.CallToolResult {
	t.runs.name(r)
	result := failure(t.call.Name, action.Errorf(action.Running, "%s; %s", why, howToWait(r)))
	result.Sent = true // or it may be, at any moment
	return document(struct {
		action.Result
		Run string `json:"run"`
	}{result, r.id}, true)
}

func whyLate(p *progress) string {
	switch doing := p.doing(); {
	case p.asking.Load():
		return "the call waits for the person's answer; if they see no question, they can run `deskbot` to be asked in its console"
	case doing != "":
		return "the call is still at work (" + doing + ")"
	}
	return "the call is still at work"
}

func howToWait(r *run) string {
	return "do not send it again, but call " + waitName + " with " + string(action.Encode(waitArgs{Run: r.id})) + " for its result"
}
