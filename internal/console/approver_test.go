package console

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
)

// asked puts a request on behalf of the gateway, and returns the path of its question and what will come of it.
func (r *rig) asked(intent action.Intent) (path string, outcome func() (approval.Answer, error)) {
	var got approval.Answer
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		got, err = r.Approver("gateway").Approve(r.t.Context(), approval.Request{Intent: intent})
	}()
	r.desk.Await("the question", func() bool { return len(r.questions.list()) == 1 })
	return "/approvals/" + r.questions.list()[0].id, func() (approval.Answer, error) { <-done; return got, err }
}

func TestEachAnswerReachesTheJobOnce(t *testing.T) {
	r := newRig(t, "")
	for _, c := range []struct {
		choice, reason string
		want           approval.Answer
	}{
		{"yes", "", approval.Answer{Yes: true}},
		{"always", "", approval.Answer{Yes: true, Always: true}},
		{"no", "", approval.Answer{}},
		{"instead", "另存为", approval.Answer{Reason: "另存为"}},
		{"", "", approval.Answer{}},
	} {
		path, outcome := r.asked(action.Intent{Summary: "click Save"})
		r.post(path, "answer", c.choice, "reason", c.reason, "back", "/approvals").is(http.StatusOK)
		if got, err := outcome(); !reflect.DeepEqual(got, c.want) || err != nil {
			t.Errorf("%q gave %+v, %v", c.choice, got, err)
		}
		r.post(path, "answer", c.choice, "reason", c.reason, "back", "/approvals").is(http.StatusOK) // a double click
		r.post(path, "answer", "yes").is(http.StatusGone)
	}
}

func TestARequestIsShownWholeAndAsText(t *testing.T) {
	r := newRig(t, "")
	long := strings.Repeat("echo harmless; ", 500) + "echo the end"
	r.asked(action.Intent{Summary: "run <b>it</b>", Command: long, Writes: []string{"report\u202etxt.exe"}})
	page := r.get("/approvals").
		is(http.StatusOK, "Run <b>it</b>", long, "report<U+202E>txt.exe", "asked by: gateway", "(1) Approvals")
	if strings.Contains(page.body, "<b>") {
		t.Error("the request's text became markup")
	}
}

func TestAnotherProgramIsNotKeptWaitingOnceTheConsoleIsClosed(t *testing.T) {
	r := newRig(t, "")
	path, outcome := r.asked(action.Intent{Summary: "click Save"})
	r.audience.mu.Lock()
	r.audience.seen = time.Now().Add(-presenceTimeout)
	r.audience.mu.Unlock()
	if _, err := outcome(); action.CodeOf(err) != action.NeedsApproval {
		t.Errorf("got %v", err)
	}
	r.post(path, "answer", "yes").is(http.StatusGone)
}
