//go:build linux

package server

import (
	"image"
	"image/color"
	"net/http"
	"path"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/approval"
)

func TestAHostThatCannotAskIsAnsweredInTheConsole(t *testing.T) {
	serving := newRig(t, true, "")
	withdraw, err := serving.Announce()
	serving.must(err)
	defer withdraw()
	stdio := &rig{t: t, Server: New(serving.live, Options{})}
	t.Cleanup(stdio.Close)
	session := stdio.connect("2025-11-25", nil)

	stdio.want(stdio.call(session, "mark", `{"text":"unseen"}`), action.NeedsApproval)
	serving.console.thinking.Store(1)
	stdio.want(stdio.call(session, "mark", `{"text":"approved"}`), "")
	if asked := serving.console.asked.Load(); asked.Intent.Summary != "mark approved" {
		t.Errorf("the person was asked %q", asked.Intent.Summary)
	}

	window := image.NewRGBA(image.Rect(-300, 40, -100, 90))
	window.Set(-299, 42, color.White)
	_, err = referrer{serving.desk.State}.Approve(t.Context(), approval.Request{Intent: action.Intent{Picture: window}})
	serving.must(err)
	if shown := serving.console.asked.Load().Intent.Picture; shown.Bounds() != window.Rect || shown.At(-299, 42) != window.At(-299, 42) {
		t.Errorf("the picture arrived at %v", shown.Bounds())
	}

	address := announcement(serving.desk.State).Referrals
	keyless, err := http.Post(strings.TrimSuffix(address, path.Base(address)), "application/json", strings.NewReader("{}"))
	serving.must(err)
	if keyless.Body.Close(); keyless.StatusCode != http.StatusNotFound {
		t.Errorf("a question without the key got %s", keyless.Status)
	}

	withdraw()
	stdio.want(stdio.call(session, "mark", `{"text":"alone"}`), action.NeedsApproval)
	serving.wantMarks("approved")
}
