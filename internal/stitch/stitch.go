// Package stitch joins the views of a grid that is scrolled down into its rows, so that equal rows are neither merged nor
// doubled. Where the views leave that in doubt, it says so.
package stitch

import (
	"errors"
	"slices"
)

// Why rows cannot be joined.
var (
	ErrLost  = errors.New("it scrolls further than it shows, or its rows changed; make its window taller, or use the program's own export")
	ErrEqual = errors.New("too many neighbouring rows are equal to be counted; sort it otherwise, or use the program's own export")
)

// Rows follows one grid.
type Rows struct {
	view    [][]string // the latest
	top     int
	steps   map[int]int // the rows by which so many notches have always moved it; -1 if they differed
	guessed bool        // the last shift was taken from steps, which does not hold for the one that reaches the end
	err     error
}

// Begin starts with the first view.
func Begin(view [][]string) *Rows { return &Rows{view: view, steps: map[int]int{}} }

// Top is the number of the latest view's first row, from 0.
func (r *Rows) Top() int { return r.top }

// Err says why the rows after the latest view are not known.
func (r *Rows) Err() error { return r.err }

// Add takes the view after a turn of the wheel, and returns by how many rows it has moved.
func (r *Rows) Add(view [][]string, notches int) (shift int) {
	shifts := r.shifts(view)
	step := r.steps[notches]
	switch {
	case len(shifts) == 0:
		r.err = ErrLost
		return 0
	case len(shifts) == 1:
		shift = shifts[0]
	case step > 0 && slices.Contains(shifts, step):
		shift = step
	default:
		r.err = ErrEqual
		return 0
	}
	if shift == 0 && r.guessed {
		r.err = ErrEqual
	}
	if step != 0 && step != shift {
		r.steps[notches] = -1
	} else {
		r.steps[notches] = shift
	}
	r.view, r.top, r.guessed = view, r.top+shift, len(shifts) > 1
	return shift
}

// End notes that a turn changed nothing, as it also would in a long run of equal rows.
func (r *Rows) End() {
	alike := len(r.view) > 1 && len(slices.CompactFunc(slices.Clone(r.view), slices.Equal)) == 1
	if r.guessed || alike && r.top > 0 {
		r.err = ErrEqual
	}
}

// shifts lists the moves that lead from the latest view to another. If none does, the rows at the edges are left out, since
// they may be cut; and then one more, which a highlight may have made read otherwise.
func (r *Rows) shifts(view [][]string) (shifts []int) {
	for _, rule := range []struct{ edge, misread, least int }{{0, 0, 1}, {1, 0, 1}, {1, 1, 2}} {
		for shift := range r.view {
			same, other := 0, 0
			for i := rule.edge; i < len(view) && i+shift < len(r.view)-rule.edge; i++ {
				if slices.Equal(view[i], r.view[i+shift]) {
					same++
				} else {
					other++
				}
			}
			if other <= rule.misread && same >= rule.least && shift+len(view) >= len(r.view)-rule.edge {
				shifts = append(shifts, shift)
			}
		}
		if shifts != nil {
			break
		}
	}
	return shifts
}
