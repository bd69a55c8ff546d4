package stitch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// scrolled joins the views of a grid. With cut, the last row of each view but the last is misread.
func scrolled(grid [][]string, height, step int, cut bool) (read [][]string, err error) {
	last := max(len(grid)-height, 0)
	viewAt := func(top int) [][]string {
		view := slices.Clone(grid[top:min(top+height, len(grid))])
		if cut && top < last {
			view[height-1] = []string{"?"}
		}
		return view
	}
	view := viewAt(0)
	rows, read := Begin(view), view
	for top := 0; rows.Err() == nil; {
		top = min(top+step, last)
		next := viewAt(top)
		if slices.EqualFunc(next, view, slices.Equal) {
			rows.End()
			break
		}
		view = next
		if rows.Add(view, 1); rows.Err() == nil {
			read = append(read[:rows.Top()], view...)
		}
	}
	return read, rows.Err()
}

func TestRowsAreRightOrRefused(t *testing.T) {
	refused := 0
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var grid [][]string
		for i := range 1 + random.IntN(60) {
			copies := 1
			if i > 0 && random.IntN(8) == 0 {
				copies += random.IntN(5)
			}
			grid = append(grid, slices.Repeat([][]string{{fmt.Sprint(i)}}, copies)...)
		}
		height := 6 + random.IntN(15)
		read, err := scrolled(grid, height, 1+random.IntN(height/2), seed%2 == 0)
		if err != nil {
			refused++
		} else if !slices.EqualFunc(read, grid, slices.Equal) {
			t.Fatalf("seed %d: read %v of %v", seed, read, grid)
		}
	}
	if refused > 150 {
		t.Errorf("%d of 3000 were refused", refused)
	}
}

func TestARunLongerThanTheViewIsRefused(t *testing.T) {
	grid := slices.Concat([][]string{{"a"}, {"b"}, {"c"}, {"d"}}, slices.Repeat([][]string{{"x"}}, 30), [][]string{{"z"}})
	if read, err := scrolled(grid, 8, 3, false); err == nil {
		t.Errorf("it read %v", read)
	}
}
