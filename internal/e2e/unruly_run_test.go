package e2e

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// This file drives the unruly form with the built executable, under default settings.

var unrulySeed = flag.Uint64("seed", 1, "the seed of the unruly form's behaviour")

// mostHalts is the share of well-behaved orders that may halt.
const mostHalts = 0.005

// unrulyRun is one desk on which orders are entered.
type unrulyRun struct {
	platform   testbed.Platform
	form       unrulyForm
	byRoutine  bool
	behaviours []behaviour

	desk    *testbed.Desk
	program *testbed.Program
}

func (r *unrulyRun) name() string {
	choose := func(second bool, a, b string) string { return map[bool]string{false: a, true: b}[second] }
	return strings.Join([]string{
		r.platform.Name(), choose(r.byRoutine, "actions", "routine"),
		choose(r.form.title == unrulyChinese.title, "en", "zh"), choose(r.form.boxes, "status", "boxes"),
	}, "-")
}

// unrulyTally sums up runs.
type unrulyTally struct {
	sync.Mutex
	actions, orders, wellBehaved, faults int
	halts                                []string
}

// runUnruly makes the runs side by side, and checks the share of halts over them all.
func runUnruly(t *testing.T, runs []*unrulyRun) {
	tally := &unrulyTally{}
	t.Run(fmt.Sprint("seed=", *unrulySeed), func(t *testing.T) {
		for i, r := range runs {
			t.Run(r.name(), func(t *testing.T) {
				t.Parallel()
				r.run(t, rand.New(rand.NewPCG(*unrulySeed, uint64(i))), tally)
			})
		}
	})
	t.Logf("%d actions on %d orders: %d faults; %d of %d well-behaved orders halted\n%s",
		tally.actions, tally.orders, tally.faults, len(tally.halts), tally.wellBehaved, strings.Join(tally.halts, "\n"))
	if halts := len(tally.halts); halts > 0 && float64(halts) >= mostHalts*float64(tally.wellBehaved) {
		t.Error("too many well-behaved orders halted")
	}
}

func (r *unrulyRun) run(t *testing.T, random *rand.Rand, tally *unrulyTally) {
	// The first order is a plain one, from which the routine is saved.
	orders := newOrders(r.form, random, slices.Concat(goodBehaviours[:1], r.behaviours))
	r.desk = testbed.New(t, r.platform)
	r.desk.Write("plan.tsv", r.form.plan(orders))
	r.desk.Start("unruly", "decoy", "title="+r.form.decoyTitle)
	r.start()

	verdicts := []verdict{r.enter(orders[0])}
	if r.byRoutine {
		if !verdicts[0].done {
			t.Fatalf("no routine can be saved from %s", verdicts[0])
		}
		saveLast(r.desk, "order", "code="+orders[0].code, "name="+orders[0].name, "quantity="+orders[0].quantity)
	}
	for len(verdicts) < len(orders) {
		if !verdicts[len(verdicts)-1].done {
			r.finish()
			r.start()
		}
		if r.byRoutine {
			verdicts = append(verdicts, r.enterRows(orders[len(verdicts):])...)
		} else {
			verdicts = append(verdicts, r.enter(orders[len(verdicts)]))
		}
	}
	r.finish()

	record := r.record()
	faults := judgeUnruly(orders, verdicts, record)
	for _, fault := range faults {
		t.Error(fault)
	}
	tally.add(r.name(), verdicts, record, len(faults))
}

func (tally *unrulyTally) add(run string, verdicts []verdict, record []entry, faults int) {
	tally.Lock()
	defer tally.Unlock()
	tally.faults += faults
	tally.orders += len(verdicts)
	for _, e := range record {
		// An action counts if it arrived: a press, or the input that gave a field its whole text.
		if e.Kind == "press" || e.Kind == "text" && slices.ContainsFunc(verdicts, func(v verdict) bool {
			return v.code == e.Row && v.value(e.Control) == e.Value
		}) {
			tally.actions++
		}
	}
	for _, v := range verdicts {
		if v.behaviour.wellBehaved {
			tally.wellBehaved++
		}
		if v.behaviour.wellBehaved && !v.done {
			tally.halts = append(tally.halts, fmt.Sprintf("%s: %s", run, v))
		}
	}
}

func (r *unrulyRun) start() { r.program = r.desk.Start("unruly", "title="+r.form.title) }

// finish lets the form do what it has delayed, and end.
func (r *unrulyRun) finish() {
	request := r.desk.Write("finish", "")
	r.program.Wait()
	if err := os.Remove(request); err != nil {
		r.desk.T.Fatalf("%v", err)
	}
}

// enter enters an order by single actions. For a routine it expects nothing, so that saving must find the proof.
func (r *unrulyRun) enter(o *order) verdict {
	f, save := r.form, clickText(r.form.save)
	if !r.byRoutine {
		save = adding(save, `"expect":{"text":`+quoted(fmt.Sprintf(f.saved, o.code))+`}`)
	}
	steps := []string{typeInto(f.code, o.code), typeInto(f.name, o.name), typeInto(f.quantity, o.quantity), save}
	if f.boxes {
		steps = append(steps, clickText(f.ok))
	}
	results := r.desk.Do("--yes --window "+f.title, steps...)
	last := results[len(results)-1]
	return verdict{order: o, done: last.OK && len(results) == len(steps), results: results, detail: string(action.Encode(last))}
}

// rowsPerFile keeps a run of the routine well within the testbed's limit on a command.
const rowsPerFile = 20

// enterRows runs the routine over some of the orders, and returns the verdicts as far as it got.
func (r *unrulyRun) enterRows(orders []*order) (verdicts []verdict) {
	orders = orders[:min(len(orders), rowsPerFile)]
	table := "code,name,quantity\n"
	for _, o := range orders {
		table += o.code + "," + o.name + "," + o.quantity + "\n"
	}
	name := orders[0].code
	r.desk.Write(name+".csv", table)
	outcome, out := runRoutine(r.desk, "--yes", "order", "--rows", name+".csv")
	lines, err := csv.NewReader(strings.NewReader(workspaceFile(r.desk, name+".results.csv"))).ReadAll()
	if err != nil || len(lines) != len(orders)+1 {
		r.desk.T.Fatalf("%d lines of results for %d rows (%v): %s\n%s", len(lines), len(orders), err, outcome.Summary, out)
	}
	for i, line := range lines[1:] {
		status, detail := line[1], line[len(line)-1]
		if status == "pending" && i > 0 {
			break
		}
		verdicts = append(verdicts, verdict{order: orders[i], done: status == "done", status: status, detail: detail})
	}
	return verdicts
}

func (r *unrulyRun) record() (record []entry) {
	data, err := os.ReadFile(filepath.Join(r.desk.Workspace, "record.jsonl"))
	if err != nil {
		r.desk.T.Fatalf("the form received nothing: %v", err)
	}
	for line := range strings.Lines(string(data)) {
		var e entry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			r.desk.T.Fatalf("record.jsonl: %v: %s", err, line)
		}
		record = append(record, e)
	}
	return record
}

// deal returns count behaviours, going through all of them in a random order before any comes again.
func deal(random *rand.Rand, behaviours []behaviour, count int) (dealt []behaviour) {
	for len(dealt) < count {
		for _, i := range random.Perm(len(behaviours)) {
			dealt = append(dealt, behaviours[i])
		}
	}
	return dealt[:count]
}

func shuffled(random *rand.Rand, groups ...[]behaviour) []behaviour {
	all := slices.Concat(groups...)
	return deal(random, all, len(all))
}
