package console

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/engine"
	"deskbot/internal/locate"
	"deskbot/internal/routine"
)

// question is a write that waits for a yes, or else the agent's own question.
type question struct {
	id      string
	run     string
	caller  string // who wants it; empty for a job that the console started
	request *approval.Request
	text    string
	routine *routine.Routine     // the one that is to be approved as a whole, or nil
	values  routine.Values       // those that it is about to run with, as far as they may be shown
	reply   chan approval.Answer // for the agent's question, the Reason is the reply
}

// questions are the open ones, the oldest first.
type questions struct {
	mu   sync.Mutex
	open []*question

	answering sync.Mutex
	answered  string // the last form that closed one
}

func (qs *questions) add(q *question) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = append(qs.open, q)
}

func (qs *questions) list() []*question {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	return slices.Clone(qs.open)
}

// take closes a question and returns it, or nil if it is closed already. So each is answered at most once.
func (qs *questions) take(id string) *question {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	at := slices.IndexFunc(qs.open, func(q *question) bool { return q.id == id })
	if at < 0 {
		return nil
	}
	q := qs.open[at]
	qs.open = slices.Delete(qs.open, at, at+1)
	return q
}

// answer closes a question by a form. Repeated says that the same form has just closed it.
func (qs *questions) answer(id, form string) (q *question, repeated bool) {
	qs.answering.Lock()
	defer qs.answering.Unlock()
	q = qs.take(id)
	if q != nil {
		qs.answered = form
	}
	return q, q == nil && qs.answered == form
}

// approver puts a job's questions to the person at the console.
type approver struct {
	*Console
	caller string
	values routine.Values
}

// Approver asks on behalf of a caller such as "gateway" or "mcp". While no page of the console is open, nobody is there.
func (c *Console) Approver(caller string) approval.Approver {
	return approver{Console: c, caller: caller}
}

func (a approver) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	return a.put(ctx, &question{run: req.Run, request: &req, text: req.Intent.Summary, routine: routine.BeingApproved(ctx), values: a.values})
}

func (a approver) Ask(ctx context.Context, text string) (string, error) {
	q := &question{text: text}
	if job := engine.JobOf(ctx); job != nil {
		q.run = job.ID()
	}
	answer, err := a.put(ctx, q)
	return answer.Reason, err
}

func (a approver) put(ctx context.Context, q *question) (approval.Answer, error) {
	q.id, q.caller, q.reply = rand.Text(), a.caller, make(chan approval.Answer, 1)
	a.questions.add(q)
	defer a.questions.take(q.id)
	if a.caller == "" {
		a.raiseConsole(ctx)
	}
	// The person's own job waits for them; another program is not kept waiting for nobody.
	for tick := time.Tick(time.Second); a.caller == "" || a.audience.present(); {
		select {
		case answer := <-q.reply:
			return answer, nil
		case <-ctx.Done():
			return approval.Answer{}, ctx.Err()
		case <-a.ctx.Done():
			return approval.Answer{}, action.Errorf(action.Stopped, "deskbot is closing")
		case <-tick:
		}
	}
	return approval.Answer{}, action.Errorf(action.NeedsApproval, "%s needs approval, and no page of the console is open; "+
		"open the console and ask again, or list the tool in serve.auto_approve", q.text)
}

// raiseConsole raises the console's window, which the job's own window usually covers. It is a courtesy and may fail.
func (c *Console) raiseConsole(ctx context.Context) {
	for _, w := range openWindows(ctx, c.live.App()) {
		if strings.Contains(w.Title, locate.ConsoleTitle) {
			if desk, err := c.live.App().GUI.Desktop(); err == nil {
				_ = desk.Raise(ctx, w)
			}
			return
		}
	}
}
