package match

import (
	"cmp"
	"container/heap"
	"context"
	"image"
	"iter"

	"deskbot/internal/raster"
)

// A candidate is a place that may be a match.
type candidate struct {
	pattern *pattern
	at      image.Point
	score   float64 // a ceiling until exact is set
	exact   bool
}

// choose takes the best candidate, drops those that it overlaps, and goes on. A candidate is scored only when its
// ceiling comes to the top, which spares most of those around a match.
func choose(ctx context.Context, picture *image.RGBA, candidates []candidate, threshold float64) ([]Match, error) {
	taken := claims{cells: map[image.Point][]image.Rectangle{}, origin: picture.Rect.Min}
	queue := ranking(candidates)
	heap.Init(&queue)
	var matches []Match
	for len(queue) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best := &queue[0]
		box := image.Rectangle{Min: best.at, Max: best.at.Add(best.pattern.size)}
		switch {
		case best.score < threshold:
			return matches, nil
		case taken.overlap(box):
			heap.Pop(&queue)
		case !best.exact:
			best.score, best.exact = best.pattern.score(picture, box), true
			heap.Fix(&queue, 0)
		default:
			matches = append(matches, Match{Score: best.score, Box: box, Scale: best.pattern.scale})
			taken.add(box)
			heap.Pop(&queue)
		}
	}
	return matches, nil
}

// ranking is a heap of candidates with the best on top.
type ranking []candidate

func (r ranking) Len() int      { return len(r) }
func (r ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *ranking) Push(c any)   { *r = append(*r, c.(candidate)) }

func (r *ranking) Pop() any {
	*r = (*r)[:len(*r)-1]
	return nil
}

func (r ranking) Less(i, j int) bool {
	a, b := &r[i], &r[j]
	if a.score != b.score {
		return a.score > b.score
	}
	return cmp.Or(a.at.Y-b.at.Y, a.at.X-b.at.X, cmp.Compare(a.pattern.scale, b.pattern.scale)) < 0
}

// claims are the boxes of the matches so far, filed under each square cell that they touch.
type claims struct {
	cells  map[image.Point][]image.Rectangle
	origin image.Point
}

const claimCell = 128

func (c claims) touched(box image.Rectangle) iter.Seq[image.Point] {
	cells := box.Sub(c.origin)
	return func(yield func(image.Point) bool) {
		for y := cells.Min.Y / claimCell; y*claimCell < cells.Max.Y; y++ {
			for x := cells.Min.X / claimCell; x*claimCell < cells.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

func (c claims) add(box image.Rectangle) {
	for cell := range c.touched(box) {
		c.cells[cell] = append(c.cells[cell], box)
	}
}

func (c claims) overlap(box image.Rectangle) bool {
	for cell := range c.touched(box) {
		for _, other := range c.cells[cell] {
			if sameThing(box, other) {
				return true
			}
		}
	}
	return false
}

// sameThing reports whether two boxes share more than a third of the smaller.
func sameThing(a, b image.Rectangle) bool {
	return 3*raster.Area(a.Intersect(b)) > min(raster.Area(a), raster.Area(b))
}
