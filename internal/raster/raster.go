// Package raster holds what the packages that study pictures have in common: measures of boxes, and the disjoint sets
// with which they join runs of pixels into connected shapes.
package raster

import "image"

// Area counts a box's pixels.
func Area(box image.Rectangle) int { return box.Dx() * box.Dy() }

// Centre returns a box's middle pixel. It rounds alike on both sides of the origin.
func Centre(box image.Rectangle) image.Point { return box.Min.Add(box.Size().Div(2)) }

// Near reports whether two coordinates differ by no more than tolerance.
func Near(a, b, tolerance int) bool { return max(a-b, b-a) <= tolerance }

// Sets partitions the numbers from 0 (union-find). Each entry is a number's parent, which is never greater than the
// number itself, so a set is named by its least member.
type Sets []int32

// NewSets puts each of n numbers in a set of its own.
func NewSets(n int) Sets {
	s := make(Sets, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// Find returns the least member of i's set.
func (s Sets) Find(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

// Join merges the sets of a and b.
func (s Sets) Join(a, b int) {
	a, b = s.Find(a), s.Find(b)
	s[max(a, b)] = int32(min(a, b))
}
