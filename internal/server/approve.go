package server

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/deadline"
)

const answerTimeout = 5 * time.Minute

// people are the ways to reach the person.
type people struct {
	ways   []approval.Approver // each is tried when the one before finds nobody
	remedy string              // for when there is nobody at all

	// Only for an MCP call.
	host     approval.Approver // is asked first; nil if it may not or cannot be
	silence  time.Duration     // after which the ways are tried beside the host
	progress *progress
}

// peopleFor returns who approves a caller's writes.
func (s *Server) peopleFor(kind string) people {
	p := people{remedy: "there is nobody to ask: open the console, or list the tool in serve.auto_approve", silence: s.waits.silence}
	if s.opts.Console != nil {
		p.ways = append(p.ways, s.opts.Console.Approver(kind))
	}
	if s.opts.Job.Approver != nil {
		p.ways = append(p.ways, s.opts.Job.Approver)
	}
	if !s.overHTTP() {
		p.ways = append(p.ways, referrer{s.live.App().Config.Home})
		p.remedy = "this MCP host got no answer from the person: run `deskbot` to open the console and be asked there, " +
			"or start `deskbot mcp --yes` to leave approval to the host"
	}
	return p
}

func (p people) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	return p.reach(ctx, req.Intent.Summary+" needs approval", func(ctx context.Context, way approval.Approver) (approval.Answer, error) {
		return way.Approve(ctx, req)
	})
}

func (p people) Ask(ctx context.Context, question string) (string, error) {
	answer, err := p.reach(ctx, "a question needs an answer", func(ctx context.Context, way approval.Approver) (approval.Answer, error) {
		words, err := way.Ask(ctx, question)
		return approval.Answer{Reason: words}, err
	})
	return answer.Reason, err
}

// asking puts one question in one way. The reply to an open question is the answer's Reason.
type asking func(context.Context, approval.Approver) (approval.Answer, error)

// reach waits for the person. That time does not count towards the request's limit.
func (p people) reach(ctx context.Context, need string, ask asking) (approval.Answer, error) {
	defer deadline.SuspendAll(ctx)()
	if p.progress != nil {
		p.progress.asking.Store(true)
		defer p.progress.asking.Store(false)
	}
	waiting, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	answer, err := p.askAll(waiting, ask)
	switch {
	case err != nil && waiting.Err() != nil && ctx.Err() == nil:
		return answer, action.Errorf(action.NeedsApproval, "%s, and nobody answered within %v", need, answerTimeout)
	case foundNobody(err):
		return answer, action.Errorf(action.NeedsApproval, "%s, and %s", need, p.remedy)
	}
	return answer, err
}

func foundNobody(err error) bool { return action.CodeOf(err) == action.NeedsApproval }

// askAll asks the host, and the other ways once it has failed or while it is silent: some hosts take a question and
// draw nothing. The first answer counts.
func (p people) askAll(ctx context.Context, ask asking) (approval.Answer, error) {
	if p.host == nil {
		return p.askWays(ctx, ask)
	}
	hostCtx, closeForm := context.WithCancel(ctx)
	waysCtx, closeWays := context.WithCancel(ctx)
	defer closeWays()
	var hostAnswer approval.Answer
	var hostErr error
	hostDone := make(chan struct{})
	defer func() {
		closeForm()
		<-hostDone
	}()
	go func() {
		defer close(hostDone)
		hostAnswer, hostErr = ask(hostCtx, p.host)
		if !foundNobody(hostErr) {
			closeWays()
		}
	}()
	for {
		select {
		case <-hostDone:
			if foundNobody(hostErr) {
				return p.askWays(ctx, ask)
			}
			return hostAnswer, hostErr
		case <-time.After(p.silence):
		}
		answer, err := p.askWays(waysCtx, ask)
		if waysCtx.Err() == nil && !foundNobody(err) {
			return answer, err
		}
	}
}

func (p people) askWays(ctx context.Context, ask asking) (approval.Answer, error) {
	for _, way := range p.ways {
		if answer, err := ask(ctx, way); !foundNobody(err) {
			return answer, err
		}
	}
	return approval.Answer{}, action.Errorf(action.NeedsApproval, "there is nobody to ask")
}
