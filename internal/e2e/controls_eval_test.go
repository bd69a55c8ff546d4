//go:build eval

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestEvalControls(t *testing.T) {
	verdicts := map[string]map[string]string{}
	for _, g := range galleries {
		t.Run(g.name, func(t *testing.T) { verdicts[g.name] = workGallery(t, g) })
	}
	var table strings.Builder
	counts := map[string]int{}
	table.WriteString("| Toolkit | Right | Refused | Wrong |\n|---|---|---|---|\n")
	for _, g := range galleries {
		kinds := map[string][]string{}
		for _, kind := range slices.Sorted(maps.Keys(verdicts[g.name])) {
			verdict := verdicts[g.name][kind]
			kinds[verdict] = append(kinds[verdict], kind)
			counts[verdict]++
		}
		fmt.Fprintf(&table, "| %s | %d of %d | %s | %s |\n", g.name, len(kinds[workedRight]), len(verdicts[g.name]),
			strings.Join(kinds[workedRefused], ", "), strings.Join(kinds[workedWrong], ", "))
	}
	t.Logf("%v\n%s", counts, &table)
	if counts[workedWrong] > 0 || counts[workedRefused]*19 > counts[workedRight] {
		t.Error("the target is none wrong, and 95% right")
	}
}
