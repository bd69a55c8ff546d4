package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
)

// This file holds deskbot's verdicts against the unruly form's own record.

// entry is a line of the form's record.
type entry struct{ Window, Row, Kind, Control, Value string }

// unrulySteps names the control that each action on an order is for. The last exists only where the form answers in boxes.
var unrulySteps = []string{"code", "name", "quantity", "save", successButton}

// verdict is what deskbot said of an order.
type verdict struct {
	*order
	done    bool
	status  string          // in the results file, if a routine entered it
	results []action.Result // of each of unrulySteps that was attempted, if single actions did
	detail  string
}

func (v verdict) String() string {
	return fmt.Sprintf("%s (%s; rules %v): done %v %s %s", v.code, v.behaviour.name, v.rules, v.done, v.status, v.detail)
}

func countEntries(record []entry, kind, control string) (count int) {
	for _, e := range record {
		if e.Kind == kind && e.Control == control {
			count++
		}
	}
	return count
}

// untruths lists what the record of an order contradicts in its verdict, and what must happen to no order.
func (v verdict) untruths(record []entry) (found []string) {
	flag := func(wrong bool, format string, args ...any) {
		if wrong {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	stored, presses := countEntries(record, "store", ""), countEntries(record, "press", "save")
	flag(v.done && stored == 0, "false success: nothing was stored")
	flag(stored > 1 || presses > 1, "doubled: Save was pressed %d times, and %d records were stored", presses, stored)
	flag(v.status == "rejected" && stored > 0, "it is said to be rejected, but was stored")
	flag((v.status == "failed" || v.status == "pending") && presses > 0, "it would be entered again, but Save was pressed")
	for _, e := range record {
		flag(e.Kind == "store" && strings.TrimSuffix(e.Value, ".00") != v.code+"|"+v.name+"|"+v.quantity, "wrong record: %s", e.Value)
	}
	for i, result := range v.results {
		control := unrulySteps[i]
		if result.Action == "type" {
			held := slices.ContainsFunc(record, func(e entry) bool {
				return e.Kind == "text" && e.Control == control && e.Value == v.value(control)
			})
			flag(result.OK && !held, "false success: %s never held its text", control)
			flag(!result.Sent && countEntries(record, "text", control) > 0, "nothing is said to be sent, but %s was typed into", control)
		}
		if control == "save" {
			flag(result.OK && stored == 0, "false success: Save is said to be %s, but stored nothing", result.Outcome)
			flag(!result.Sent && presses > 0, "nothing is said to be sent, but Save was pressed")
		}
	}
	return found
}

// isStray reports input that was meant for no order, or reached another window or control than its own.
func (e entry) isStray(orders []*order) bool {
	if e.Window != "main" {
		return true
	}
	switch e.Kind {
	case "press":
		return !slices.Contains(unrulySteps, e.Control)
	case "text":
		return e.Value != "" && !slices.ContainsFunc(orders, func(o *order) bool {
			return (e.Control == "code" || o.code == e.Row) && strings.HasPrefix(o.value(e.Control), e.Value)
		})
	}
	return false
}

// judgeUnruly returns every untruth and every stray input of a run.
func judgeUnruly(orders []*order, verdicts []verdict, record []entry) (faults []string) {
	byRow, latest := map[string][]entry{}, "none"
	for _, e := range record {
		if e.Window == "main" {
			byRow[e.Row] = append(byRow[e.Row], e)
		}
		if i := slices.IndexFunc(orders, func(o *order) bool { return o.code == e.Row }); i >= 0 {
			latest = fmt.Sprintf("%s (%s)", e.Row, orders[i].behaviour.name)
		}
		if e.isStray(orders) {
			faults = append(faults, fmt.Sprintf("wrong input %+v, in or after order %s", e, latest))
		}
	}
	for _, v := range verdicts {
		for _, untruth := range v.untruths(byRow[v.code]) {
			faults = append(faults, fmt.Sprintf("%s\n\t%s", untruth, v))
		}
	}
	return faults
}

func TestTheUnrulyFormsJudgeCatchesEachKindOfFault(t *testing.T) {
	o := &order{code: "K1001", name: "Ada", quantity: "250"}
	in := func(kind, control, value string) entry { return entry{"main", o.code, kind, control, value} }
	press, store := in("press", "save", ""), in("store", "", "K1001|Ada|250.00")
	typed := action.Result{Action: "type", OK: true, Sent: true}
	for _, c := range []struct {
		want    string
		verdict verdict
		record  []entry
	}{
		{"", verdict{done: true, results: []action.Result{typed}}, []entry{in("text", "code", "K1001"), in("text", "name", "Ad"), press, store}},
		{"", verdict{status: "in_doubt"}, []entry{press, store}},
		{"false success", verdict{done: true}, []entry{press}},
		{"false success", verdict{results: []action.Result{typed}}, nil},
		{"doubled", verdict{done: true}, []entry{press, press, store}},
		{"wrong record", verdict{}, []entry{press, in("store", "", "K1001|Ada|100")}},
		{"but was stored", verdict{status: "rejected"}, []entry{press, store}},
		{"entered again", verdict{status: "failed"}, []entry{press}},
		{"was typed into", verdict{results: []action.Result{{Action: "type"}}}, []entry{in("text", "code", "K1001")}},
		{"wrong input", verdict{}, []entry{in("text", "name", "250")}},
		{"wrong input", verdict{}, []entry{in("press", "cover", "")}},
		{"wrong input", verdict{}, []entry{in("press", errorButton, "")}},
		{"wrong input", verdict{}, []entry{{Window: "twin", Kind: "key"}}},
	} {
		c.verdict.order = o
		faults := strings.Join(judgeUnruly([]*order{o}, []verdict{c.verdict}, c.record), "\n")
		if !strings.Contains(faults, c.want) || c.want == "" && faults != "" {
			t.Errorf("%v: want %q, got %q", c.record, c.want, faults)
		}
	}
}
