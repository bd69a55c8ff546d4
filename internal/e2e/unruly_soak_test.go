//go:build soak

package e2e

import (
	"flag"
	"math/rand/v2"
	"testing"

	"deskbot/internal/testbed"
)

var unrulyOrders = flag.Int("orders", 160, "how many orders each of the unruly form's 16 runs enters")

// With the default number of orders, over 10,000 actions arrive. A quarter of the orders are mistreated.
func TestSoakUnrulyForm(t *testing.T) {
	random := rand.New(rand.NewPCG(*unrulySeed, 0))
	bad := *unrulyOrders / 4
	var runs []*unrulyRun
	for _, platform := range []testbed.Platform{testbed.GTK, testbed.Windows{}} {
		for _, form := range []unrulyForm{{unrulyEnglish, false}, {unrulyEnglish, true}, {unrulyChinese, false}, {unrulyChinese, true}} {
			for _, byRoutine := range []bool{false, true} {
				behaviours := shuffled(random, deal(random, badBehaviours, bad), deal(random, goodBehaviours, *unrulyOrders-bad))
				runs = append(runs, &unrulyRun{platform: platform, form: form, byRoutine: byRoutine, behaviours: behaviours})
			}
		}
	}
	runUnruly(t, runs)
}
