package batch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/engine"
	"deskbot/internal/routine"
)

// randomSteps writes a block of the shop's steps, with no regard for sense.
func randomSteps(random *rand.Rand, depth int) string {
	conditions := []string{`{text: "Saved {{code}}"}`, `{not: {text: "Saved {{code}}"}}`, `{equals: ["{{name}}", Ann]}`, `{enabled: Save}`}
	plain := []string{
		pressSave, pressSave, `{action: click, target: Save}`, `{action: click, target: Save, expect: nothing}`, `{reject: no}`, enterName, pressFind,
		`{action: wait, expect: {text: "Saved {{code}}"}}`, `{run: save, with: {code: "{{code}}"}}`,
	}
	var steps []string
	for range 1 + random.IntN(2) {
		condition := conditions[random.IntN(len(conditions))]
		switch kind := random.IntN(4); {
		case kind == 0 && depth > 0:
			steps = append(steps, fmt.Sprintf("{while: %s, max: 2, steps: %s}", condition, randomSteps(random, depth-1)))
		case kind == 1 && depth > 0:
			steps = append(steps, fmt.Sprintf("{if: %s, then: %s, else: %s}", condition, randomSteps(random, depth-1), randomSteps(random, depth-1)))
		default:
			steps = append(steps, plain[random.IntN(len(plain))])
		}
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

func TestNoRoutineSavesARowTwiceOrLeavesASavedOneToRunAgain(t *testing.T) {
	refused, ran := 0, 0
	for seed := range uint64(3 * *officeSeeds) {
		inShop(t, "code,name C1,Ann C2,bad C3,Cy", func(o *shop) {
			random := rand.New(rand.NewPCG(seed, 1))
			o.onSave = func(save func()) { time.AfterFunc(time.Duration(random.IntN(2))*time.Second, save) }
			o.file("save.yaml", "params: [code]", pressSave)
			body := "{if: {enabled: Save}, then: " + randomSteps(random, 2) + ", else: [{reject: closed}]}"
			o.steps(usual+"patience: 1", enterCode, enterName, body)
			if o.run(Options{}).Fault != nil {
				refused++
				o.WantReceived()
				return
			}
			ran++
			time.Sleep(time.Minute)
			for i, status := range o.statuses() {
				saves := o.count(fmt.Sprint("C", i+1))
				if saves > 1 || saves == 1 && status != "done" && status != "in_doubt" {
					o.t.Errorf("seed %d: row %d is %s after %d saves by\n%s\n%s", seed, i+1, status, saves, body, o.told)
				}
			}
		})
	}
	if refused == 0 || ran == 0 {
		t.Errorf("%d routines were refused and %d ran", refused, ran)
	}
}

func (o *shop) count(code string) (saves int) {
	for _, record := range o.entered {
		if strings.HasPrefix(record, code+":") {
			saves++
		}
	}
	return saves
}

func TestEachValidRowGoesInOnceThroughCrashesKillsAndPopups(t *testing.T) {
	for seed := range uint64(*officeSeeds / 2) {
		inShop(t, "code,name C1,Ann C2,bad C3,Cy C4,Di C5,bad C6,Ed", func(o *shop) {
			random := rand.New(rand.NewPCG(seed, 2))
			o.pause = func(context.Context, *engine.Job, routine.Upcoming) error {
				switch chance := random.IntN(25); {
				case chance == 0:
					panic("killed")
				case o.window == nil || o.Desk.Front() != o.window:
				case chance == 1:
					o.crash()
				case chance == 2:
					o.box("Note", "The stock is high", nil)
				}
				return nil
			}
			o.steps(usual+"patience: 1\npopups: [{when: {text: stock is high}, steps: [{action: click, target: OK}]}]", enterCode, enterName, pressSave)
			want := []string{"done", "rejected", "done", "done", "rejected", "done"}
			o.run(Options{})
			for tries := 0; !slices.Equal(o.statuses(), want); tries++ {
				if tries == 50 {
					o.t.Fatalf("seed %d: the rows stay %q\n%s", seed, o.statuses(), o.told)
				}
				var opts Options
				if at := slices.Index(o.statuses(), "in_doubt"); at >= 0 {
					opts.InDoubt = Redo
					if o.count(fmt.Sprint("C", at+1)) > 0 {
						opts.InDoubt, want[at] = Skip, "skipped"
					}
				}
				o.run(opts)
			}
			if slices.Sort(o.entered); strings.Join(o.entered, " ") != "C1:Ann C3:Cy C4:Di C6:Ed" {
				o.t.Errorf("seed %d: entered %q", seed, o.entered)
			}
		})
	}
}
