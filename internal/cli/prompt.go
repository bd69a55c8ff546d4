package cli

import (
	"context"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/approval"
)

var errNobody = action.Errorf(action.NeedsApproval, "standard input ended before there was an answer")

// Approve asks at the terminal, showing the target as it was observed.
func (t *terminal) Approve(ctx context.Context, req approval.Request) (approval.Answer, error) {
	t.asking.Lock()
	defer t.asking.Unlock()
	t.line(yellow, "Allow: %s", t.lang.Translate(req.Intent.Summary))
	if req.Verdict.Irreversible {
		t.line(yellow, "  Take care: %s", t.lang.Translate(req.Verdict.Reason))
	}
	for _, detail := range req.Details() {
		t.line(yellow, "  %s", t.lang.Translate(detail.EN))
	}
	line, err := t.readLine(ctx, "  y = yes, n = no, a = yes for %s in this run, or say why not: ", req.Program())
	return parseAnswer(line), err
}

func parseAnswer(line string) approval.Answer {
	switch strings.ToLower(line) {
	case "y", "yes", "是":
		return approval.Answer{Yes: true}
	case "a", "always":
		return approval.Answer{Yes: true, Always: true}
	case "", "n", "no", "否":
		return approval.Answer{}
	}
	return approval.Answer{Reason: line}
}

// Ask puts a question at the terminal.
func (t *terminal) Ask(ctx context.Context, question string) (string, error) {
	t.asking.Lock()
	defer t.asking.Unlock()
	t.line(yellow, "%s", t.lang.Translate(question))
	return t.readLine(ctx, "> ")
}
