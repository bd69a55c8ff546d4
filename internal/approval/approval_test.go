package approval

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/gate"
)

// person gives the same answer to everything, and notes what they were asked.
type person struct {
	answer Answer
	asked  []string
}

func (p *person) rules() Rules {
	return Rules{Programs: &sync.Map{}, Prompt: func(_ context.Context, req Request) (Answer, error) {
		p.asked = append(p.asked, req.String())
		return p.answer, nil
	}}
}

func click(change func(*Request)) Request {
	req := Request{Verdict: gate.Verdict{Tier: gate.Ask}, Intent: action.Intent{
		Tool: "click", Summary: "click Continue",
		Window:  &action.Window{ID: 1, Title: "Orders", App: "erp"},
		Control: &action.Control{Role: "button", Name: "Continue", Row: "Alice"},
	}}
	if change != nil {
		change(&req)
	}
	return req
}

func irreversible(r *Request) { r.Verdict.Irreversible = true }

func TestAGrantCoversOnlyWhatWasShown(t *testing.T) {
	call := action.Call{Name: "click"}
	grants := []*Grant{Observed(click(nil)), AsGiven(call, click(nil).Intent.Window), AsGiven(call, nil)}
	for name, c := range map[string]struct {
		change  func(*Request)
		covered [3]bool // by each of the grants
	}{
		"the same":       {nil, [3]bool{true, true, true}},
		"moved":          {func(r *Request) { r.Intent.Control.Box[0], r.Intent.Window.Frame[0] = 9, 9 }, [3]bool{true, true, true}},
		"another role":   {func(r *Request) { r.Intent.Control.Role = "link" }, [3]bool{false, true, true}},
		"another name":   {func(r *Request) { r.Intent.Control.Name = "Next" }, [3]bool{false, true, true}},
		"another row":    {func(r *Request) { r.Intent.Control.Row = "Bob" }, [3]bool{false, true, true}},
		"another drop":   {func(r *Request) { r.Intent.Drop = &action.Place{Control: r.Intent.Control} }, [3]bool{false, true, true}},
		"another window": {func(r *Request) { r.Intent.Window.ID = 2 }, [3]bool{false, false, true}},
		"another page":   {func(r *Request) { r.Intent.Window.Title = "Basket" }, [3]bool{false, false, true}},
		"irreversible":   {irreversible, [3]bool{}},
	} {
		for i, grant := range grants {
			rules := (&person{}).rules()
			rules.Grant = grant
			by, _, err := rules.Approve(t.Context(), click(c.change))
			if (by == byPerson) != c.covered[i] || errors.Is(err, ErrDeclined) == c.covered[i] {
				t.Errorf("%s, grant %d: approved by %q, %v", name, i, by, err)
			}
		}
	}
}

func TestABatchGrantsOnlyTheActionsThatItListed(t *testing.T) {
	p := &person{answer: Answer{Yes: true, Always: true}}
	rules := p.rules()
	wanted := []*Grant{nil, Observed(click(nil)), Observed(click(irreversible))}
	for round, listed := range []int{2, 1} { // the yes for the program covers the plain click from then on
		granted, err := rules.ApproveBatch(t.Context(), wanted)
		if err != nil || strings.Count(p.asked[round], "\n") != listed || granted[0] != nil || (granted[1] != nil) != (listed == 2) || granted[2] == nil {
			t.Errorf("asked %q, and granted %v, %v", p.asked[round], granted, err)
		}
	}
	p.answer = Answer{Reason: "not now"}
	if granted, err := rules.ApproveBatch(t.Context(), wanted); granted != nil || action.CodeOf(err) != action.Denied {
		t.Errorf("a no granted %v, %v", granted, err)
	}
}

func TestARoutineIsApprovedUntilItChanges(t *testing.T) {
	p, home := &person{answer: Answer{Yes: true, Always: true}}, t.TempDir()
	rules := p.rules()
	for i, c := range []struct {
		path, digest string
		asked        int
	}{{"a.yaml", "1", 1}, {"a.yaml", "1", 1}, {"b.yaml", "1", 2}, {"a.yaml", "2", 3}} {
		routine := Routine{Name: "a", Tool: "routine__a", Path: c.path, Digest: []byte(c.digest), Writes: []string{"click"}}
		covered, err := rules.ApproveRoutine(t.Context(), home, routine)
		if !covered || err != nil || len(p.asked) != c.asked {
			t.Errorf("run %d: %v, %v, after %q", i, covered, err, p.asked)
		}
	}
}
