package e2e

import (
	"math/rand/v2"
	"testing"

	"deskbot/internal/testbed"
)

// Each misbehaviour is met once, by one of four runs. `make soak-unruly` meets each in every combination.
func TestEveryVerdictOnTheUnrulyFormIsTrue(t *testing.T) {
	t.Parallel()
	runs := []*unrulyRun{
		{platform: testbed.GTK, form: unrulyForm{unrulyEnglish, false}},
		{platform: testbed.GTK, form: unrulyForm{unrulyChinese, true}, byRoutine: true},
		{platform: testbed.Windows{}, form: unrulyForm{unrulyEnglish, true}},
		{platform: testbed.Windows{}, form: unrulyForm{unrulyChinese, false}, byRoutine: true},
	}
	random := rand.New(rand.NewPCG(*unrulySeed, 0))
	for i, b := range append(shuffled(random, badBehaviours), deal(random, goodBehaviours, 2*len(runs))...) {
		r := runs[i%len(runs)]
		r.behaviours = shuffled(random, r.behaviours, []behaviour{b})
	}
	runUnruly(t, runs)
}
