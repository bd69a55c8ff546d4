package server

import (
	"context"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/deadline"
)

const answerTimeout = 5 * time.Minute

// people are the ways to reach the person, each tried when the one before finds nobody.
type people struct {
	ways   []approval.Approver
	remedy string // for when there is nobody at all
}

// peopleFor returns who approves a caller's writes. Host is its MCP host if that can be asked, or nil.
func (s *Server) peopleFor(kind string, host approval.Approver) people {
	p := people{remedy: "there is nobody to ask: open the console, or list the tool in serve.auto_approve"}
	if host != nil {
		p.ways = append(p.ways, host)
	}
	if s.opts.Console != nil {
		p.ways = append(p.ways, s.opts.Console.Approver(kind))
	}
	if s.opts.Job.Approver != nil {
		p.ways = append(p.ways, s.opts.Job.Approver)
	}
	if !s.overHTTP() {
		p.ways = append(p.ways, referrer{s.live.App().Config.Home})
		p.remedy = "this MCP host cannot show a question: run `deskbot` to open the console and be asked there, " +
			"or start `deskbot mcp --yes` to leave approval to the host"
	}
	return p
}

func (p people) Approve(ctx context.Context, req approval.Request) (answer approval.Answer, err error) {
	err = p.reach(ctx, req.Intent.Summary+" needs approval", func(ctx context.Context, way approval.Approver) error {
		answer, err = way.Approve(ctx, req)
		return err
	})
	return answer, err
}

func (p people) Ask(ctx context.Context, question string) (answer string, err error) {
	err = p.reach(ctx, "a question needs an answer", func(ctx context.Context, way approval.Approver) error {
		answer, err = way.Ask(ctx, question)
		return err
	})
	return answer, err
}

// reach waits for the person. That time does not count towards the request's limit.
func (p people) reach(ctx context.Context, need string, ask func(context.Context, approval.Approver) error) error {
	defer deadline.SuspendAll(ctx)()
	waiting, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	for _, way := range p.ways {
		err := ask(waiting, way)
		if err != nil && waiting.Err() != nil && ctx.Err() == nil {
			return action.Errorf(action.NeedsApproval, "%s, and nobody answered within %v", need, answerTimeout)
		}
		if _, isHost := way.(*host); isHost || action.CodeOf(err) != action.NeedsApproval {
			return err
		}
	}
	return action.Errorf(action.NeedsApproval, "%s, and %s", need, p.remedy)
}
