package routine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
)

// randomBlock writes some steps, and lists each way through them as the steps of a routine with no branch. A way that
// is rejected ends with an empty step.
func randomBlock(random *rand.Rand, depth int) (written string, ways [][]string) {
	plain := []string{typeName, clickSave, clickSave, dismiss, `{action: click, target: Save}`, `{action: wait, expect: {text: Saved}}`, ""}
	var steps []string
	ways = [][]string{nil}
	for range 1 + random.IntN(2) {
		step := plain[random.IntN(len(plain))]
		inner := [][]string{{step}}
		switch kind := random.IntN(4); {
		case kind == 0 && depth > 0:
			body, once := randomBlock(random, depth-1)
			step, inner = "{while: {text: More}, max: 9, steps: "+body+"}", slices.Concat([][]string{nil}, once, joined(once, once))
		case kind == 1 && depth > 0:
			then, first := randomBlock(random, depth-1)
			otherwise, second := randomBlock(random, depth-1)
			step, inner = fmt.Sprintf("{if: {text: New}, then: %s, else: %s}", then, otherwise), slices.Concat(first, second)
		case step == "":
			step = "{reject: no}"
		}
		steps, ways = append(steps, step), joined(ways, inner)
	}
	return "[" + strings.Join(steps, ", ") + "]", ways
}

func joined(first, second [][]string) (all [][]string) {
	for _, a := range first {
		for _, b := range second {
			all = append(all, slices.Concat(a, b))
		}
	}
	return all
}

func TestARoutineIsTakenForRowsOnlyIfEachOfItsWaysWouldBe(t *testing.T) {
	rig := enginetest.New(t)
	check := func(steps string) error {
		r, err := Parse([]byte("format: 1\nparams: [a]\nsteps: "+steps), "r.yaml")
		if err != nil {
			return err
		}
		return (&Runner{}).Check(t.Context(), rig.Engine, r)
	}
	taken := 0
	for seed := range uint64(300) {
		written, ways := randomBlock(rand.New(rand.NewPCG(seed, 0)), 2)
		if check(written) != nil {
			continue
		}
		taken++
		for _, way := range ways[:min(len(ways), 50)] {
			if err := check("[" + strings.Join(way, ", ") + "]"); err != nil && !slices.Contains(way, "") {
				t.Fatalf("seed %d: %s was taken, with the way %q: %v", seed, written, way, err)
			}
		}
	}
	if taken < 50 || taken > 250 {
		t.Errorf("%d of 300 were taken", taken)
	}
}

func TestMistakesInDecisionsAreReportedWithTheirLine(t *testing.T) {
	const read = `{action: read_text, into: b}`
	rig := enginetest.New(t)
	for steps, want := range map[string]string{
		`{while: {text: x}, steps: [` + clickSave + `]}`:                                     "needs max",
		`{if: {txt: x}, then: [` + clickSave + `]}`:                                          `unknown key "txt"`,
		`{if: {text: x}, than: [` + clickSave + `]}`:                                         `unknown key "than"`,
		`{if: {matches: "("}, then: [` + clickSave + `]}`:                                    "missing closing",
		`{if: {text: x}, then: [` + clickSave + `]}`:                                         "does nothing",
		typeName + `, {if: {text: x}, then: [` + clickSave + `]}`:                            "never saves",
		`{if: {text: x}, then: [` + read + `]}, {action: type, text: "{{b}}"}`:               "on every way",
		`{for_each: rows, steps: [` + clickSave + `]}`:                                       "give the routine a group",
		read + `, {for_each: b, as: line, steps: [{action: type, text: "{{lien.Amount}}"}]}`: "stands in no for_each",
		`{action: type, text: "{{today:0.00}}"}`:                                             "no date's format",
		`{action: click, target: x, rejected: {not: {text: x}}}`:                             "own message",
		`{run: nowhere}`: "there is no routine",
	} {
		r, err := Parse([]byte("format: 1\nparams: [a]\nsteps: ["+steps+"]"), "r.yaml")
		if err == nil {
			err = (&Runner{}).Check(t.Context(), rig.Engine, r)
		}
		if action.CodeOf(err) != action.BadArguments || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%s gave %v, want %q", steps, err, want)
		}
	}
}

func TestTodayIsFilledInAndOtherBracesStay(t *testing.T) {
	inShop(t, []string{`{action: type, target: Name, text: "{{today:DD.MM.YYYY}} {{today}} {{user.name}}"}`}, func(t *testing.T, s *shop) {
		s.run("x")
		if want := time.Now().Format("02.01.2006 2006-01-02") + " {{user.name}}"; s.name.Value() != want {
			t.Errorf("typed %q, want %q", s.name.Value(), want)
		}
	})
}

func TestWhileEndsWithItsConditionOrHaltsAtItsMax(t *testing.T) {
	for pages, want := range map[int]journal.Status{3: journal.Done, 4: journal.Failed} {
		inShop(t, []string{`{while: {enabled: Next}, max: 3, steps: [{action: click, target: Next}]}`}, func(t *testing.T, s *shop) {
			next := s.window.Button("Next", nil)
			next.OnClick(1, func() {
				s.status.SetName(fmt.Sprint("Page ", s.clicks("Next")))
				if s.clicks("Next") == pages {
					next.SetState(desktop.Disabled)
				}
			})
			if outcome := s.run("x"); outcome.Status != want || s.clicks("Next") != 3 {
				t.Errorf("%d pages ended as %+v after %q", pages, outcome, s.Desk.Received())
			}
		})
	}
}

func TestForEachGoesThroughATableThatWasRead(t *testing.T) {
	for column, want := range map[string]int{"1": 2, "Price": 0} {
		loop := `{for_each: stock, as: line, steps: [{action: type, target: Name, text: "{{line.` + column + `}}"}, ` +
			`{action: click, target: Save, expect: {text: "Saved {{line.` + column + `}}"}}]}`
		inShop(t, []string{`{action: read_table, into: stock}`, loop}, func(t *testing.T, s *shop) {
			s.window.Add(desktop.RoleTable, "Stock").SetRows([][]string{{"Ink", "1"}, {"Pen", "2"}})
			if outcome := s.run("x"); s.clicks("Save") != want || (outcome.Halt == nil) != (want > 0) {
				t.Errorf("%s ended as %+v after %q", column, outcome, s.Desk.Received())
			}
		})
	}
}
