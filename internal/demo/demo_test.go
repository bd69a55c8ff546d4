package demo

import (
	"slices"
	"testing"

	"deskbot/internal/lang"
)

func TestEachLanguageHasARoutineForItsForm(t *testing.T) {
	for _, l := range []lang.Lang{lang.English, lang.Chinese} {
		shipped, err := shippedRoutine(l)
		if err != nil {
			t.Fatalf("%v: %v", l, err)
		}
		if want := []string{labelsIn(l).title}; !slices.Equal(shipped.Windows, want) {
			t.Errorf("%v: the routine works in %q, want %q", l, shipped.Windows, want)
		}
	}
}
