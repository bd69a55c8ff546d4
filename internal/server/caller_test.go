//go:build linux

package server

import (
	"context"
	"fmt"
	"testing"

	"deskbot/internal/action"
)

func TestAWriteWithNoEffectIsRememberedWhenItsCallersJobIsReplaced(t *testing.T) {
	r := newRig(t, true, "serve: {auto_approve: [dud]}")
	r.live.App().Engine.Add(action.Define("dud", action.Write, "", func(context.Context, action.Request, struct{}) (*action.Step, error) {
		return &action.Step{Perform: func(_ context.Context, result *action.Result) error {
			result.Sent, result.Outcome = true, action.Unchanged
			r.mark("sent")
			return nil
		}}, nil
	}))
	send := func() {
		r.want(r.post("/gui/action", `{"action":"dud"}`, sessionHeader, "a"), action.NoChange)
		r.wantMarks("sent")
	}
	send()
	for range jobRequests {
		r.post("/gui/action", `{"action":"attend"}`, sessionHeader, "a")
	}
	send()
	for i := range maxCallers {
		r.post("/gui/action", `{"action":"attend"}`, sessionHeader, fmt.Sprint(i))
	}
	send()
}
