package approval_test

import (
	"context"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
)

// yesOnce approves the first question and no other.
type yesOnce struct {
	approval.Approver
	asked []string
}

func (p *yesOnce) Approve(_ context.Context, req approval.Request) (approval.Answer, error) {
	p.asked = append(p.asked, req.String())
	return approval.Answer{Yes: len(p.asked) == 1}, nil
}

func runBatch(t *testing.T, r *enginetest.Rig, calls ...string) (asked []string) {
	var batch []action.Call
	for _, call := range calls {
		batch = append(batch, r.Call(call))
	}
	person := &yesOnce{}
	if _, err := r.Job(engine.Options{Approver: person}).ApprovedBatch(t.Context(), batch); err != nil {
		t.Fatal(err)
	}
	return person.asked
}

func TestABatchDoesNotPressTheSameNameInANewDialog(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		orders := r.Desk.Open("Orders")
		orders.Button("Continue", nil)
		orders.Button("Tidy", func() { orders.Dialog("Confirm delete").Button("Continue", nil) })
		asked := runBatch(t, r, `{"action":"click","target":"Tidy"}`, `{"action":"click","target":"Continue"}`)
		if len(asked) != 2 || !strings.Contains(asked[1], "Confirm delete") {
			t.Errorf("asked %q", asked)
		}
		r.WantReceived("click Tidy")
	})
}

func TestABatchThatFillsAFormAsksOnce(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		form := r.Desk.Open("Customer")
		form.Field("Name")
		city := form.Field("City")
		form.Button("Save", form.Close)
		asked := runBatch(t, r, `{"action":"type","target":"Name","text":"Ada"}`, `{"action":"click","target":"City","expect":"nothing"}`,
			`{"action":"type","text":"Paris"}`, `{"action":"click","target":"Save"}`)
		if len(asked) != 1 || city.Value() != "Paris" || r.Desk.Received()[len(r.Desk.Received())-1] != "click Save" {
			t.Errorf("asked %q, and sent %q", asked, r.Desk.Received())
		}
	})
}
