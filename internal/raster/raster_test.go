package raster

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestSetsAgreeWithRelabelling(t *testing.T) {
	const size = 60
	random := rand.New(rand.NewPCG(1, 2))
	sets, labels := NewSets(size), NewSets(size)
	for range size {
		a, b := random.IntN(size), random.IntN(size)
		sets.Join(a, b)
		kept, dropped := min(labels[a], labels[b]), max(labels[a], labels[b])
		for i := range labels {
			if labels[i] == dropped {
				labels[i] = kept
			}
			if sets.Find(i) != int(labels[i]) || int(sets[i]) > i {
				t.Fatalf("%d is in set %d with parent %d, want set %d", i, sets.Find(i), sets[i], labels[i])
			}
		}
	}
}

func TestCentreMovesWithItsBox(t *testing.T) {
	box, shift := image.Rect(0, 0, 5, 3), image.Pt(-1920, -200)
	if got, want := Centre(box.Add(shift)), image.Pt(2, 1).Add(shift); got != want {
		t.Errorf("centre = %v, want %v", got, want)
	}
}
