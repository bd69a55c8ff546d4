package match

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"sync"
)

const (
	// maxCandidates bounds a search's memory.
	maxCandidates = 1_000_000
	// tileColumns is how many places across one tile covers, at most.
	tileColumns = 8 * filterLanes
)

// sweep returns every place at which a pattern could reach the threshold, each with a ceiling for its score.
//
// If a mix holds the share s of a pattern's energy and correlates by r, the colours left out can add no more than
// all of theirs, and by Cauchy and Schwarz the score is at most √(s·r² + 1 − s).
func sweep(ctx context.Context, picture *image.RGBA, patterns []*pattern, threshold float64) ([]candidate, error) {
	// The cost grows with a pattern's width but hardly with its height, so a wide one is stood on end.
	s := sweeper{origin: picture.Rect.Min, swapped: patterns[0].size.X > patterns[0].size.Y, threshold: threshold}
	s.mixes = []mix{patterns[0].bestMix()}
	if slices.ContainsFunc(patterns, func(p *pattern) bool { return 1-p.share(s.mixes[0]) > threshold*threshold/3 }) {
		s.mixes = []mix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} // one mix would rule out too little
	}
	var err error
	if s.planes, err = s.project(ctx, picture); err != nil {
		return nil, err
	}
	for _, p := range patterns {
		if err := s.search(ctx, p); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

// A sweeper holds what the sweeps of all scales share.
type sweeper struct {
	origin    image.Point
	swapped   bool
	threshold float64
	mixes     []mix
	planes    []plane // of the picture, one for each mix

	mu    sync.Mutex
	found []candidate
}

func (s *sweeper) project(ctx context.Context, img *image.RGBA) (planes []plane, err error) {
	planes = make([]plane, len(s.mixes))
	for i, m := range s.mixes {
		if planes[i], err = project(ctx, img, m, s.swapped); err != nil {
			return nil, err
		}
	}
	return planes, nil
}

// A pass is the sweep of one pattern.
type pass struct {
	*sweeper
	pattern *pattern
	size    image.Point // the pattern's, as the planes lie
	kernels []kernel    // one for each mix, together of length 1
	share   float64     // of the pattern's energy that the mixes hold
	slack   float32     // covers what single precision may lose of a sum of products
}

func (s *sweeper) search(ctx context.Context, pat *pattern) error {
	templates, err := s.project(ctx, pat.pixels)
	if err != nil {
		return err
	}
	p := pass{sweeper: s, pattern: pat, size: templates[0].size}
	var energy float64
	for _, m := range s.mixes {
		p.share += pat.share(m)
		energy += pat.share(m) * pat.energy * float64(m[0]*m[0]+m[1]*m[1]+m[2]*m[2])
	}
	p.slack = float32(1e-3 * math.Sqrt(float64(p.size.X*p.size.Y)))
	height := sheetHeight(p.size.Y, s.planes[0].size.Y)
	for _, template := range templates {
		p.kernels = append(p.kernels, newKernel(template, height, 1/math.Sqrt(energy)))
	}
	tiles := p.tiles(height)
	return inParallel(ctx, (len(tiles)+1)/2, func() func(int) error {
		sheets := make([]*sheet, len(s.planes))
		for i := range sheets {
			sheets[i] = newSheet(tileColumns+p.size.X-1, height)
		}
		return func(pair int) error { return p.searchPair(sheets, tiles[2*pair:min(2*pair+2, len(tiles))]) }
	})
}

// sheetHeight weighs the rows that tiles must share against the cache that a tall sheet takes.
func sheetHeight(pattern, picture int) int {
	return 1 << bits.Len(uint(min(max(3*pattern, 64), max(2*pattern, 512), max(picture, 2))-1))
}

// tiles cuts the places that the pattern can have into rectangles that fit a sheet, and drops those of one colour.
func (p *pass) tiles(height int) []image.Rectangle {
	places := image.Rectangle{Max: p.planes[0].size.Sub(p.size).Add(image.Pt(1, 1))}
	rows := height - p.size.Y + 1
	var tiles []image.Rectangle
	for x := 0; x < places.Max.X; x += tileColumns {
		for y := 0; y < places.Max.Y; y += rows {
			if tile := image.Rect(x, y, x+tileColumns, y+rows).Intersect(places); !p.flat(p.covered(tile)) {
				tiles = append(tiles, tile)
			}
		}
	}
	return tiles
}

// covered returns the pixels under the pattern at any place of tile.
func (p *pass) covered(tile image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: tile.Min, Max: tile.Max.Add(p.size).Sub(image.Pt(1, 1))}
}

func (p *pass) flat(box image.Rectangle) bool {
	for _, pl := range p.planes {
		first := pl.row(box.Min.Y)[box.Min.X]
		for y := box.Min.Y; y < box.Max.Y; y++ {
			if slices.ContainsFunc(pl.row(y)[box.Min.X:box.Max.X], func(v float32) bool { return v != first }) {
				return false
			}
		}
	}
	return true
}

// searchPair correlates two tiles at once, as the real and the imaginary part of each plane's sheet.
func (p *pass) searchPair(sheets []*sheet, pair []image.Rectangle) error {
	first, last := pair[0], pair[len(pair)-1]
	for i, s := range sheets {
		load(s.re, p.planes[i], p.covered(first))
		load(s.im, p.planes[i], p.covered(last))
		s.correlate(p.kernels[i], roundUp(max(first.Dx(), last.Dx()), filterLanes))
	}
	total := sheets[0]
	for _, s := range sheets[1:] {
		for y := range s.re {
			for x := range tileColumns {
				total.re[y][x] += s.re[y][x]
				total.im[y][x] += s.im[y][x]
			}
		}
	}
	found := p.promising(first, total.re)
	if len(pair) > 1 {
		found = append(found, p.promising(last, total.im)...)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found = append(p.found, found...)
	if len(p.found) > maxCandidates {
		return fmt.Errorf("%w; cut one with more detail, or raise the threshold", ErrVague)
	}
	return nil
}

func load(rows [][]float32, from plane, box image.Rectangle) {
	for y, dst := range rows {
		if y < box.Dy() {
			dst = dst[copy(dst, from.row(box.Min.Y + y)[box.Min.X:box.Max.X]):]
		}
		clear(dst)
	}
}

// promising turns a tile's sums of products into the candidates among its places.
func (p *pass) promising(tile image.Rectangle, products [][]float32) []candidate {
	least := (p.threshold*p.threshold - (1 - p.share)) / p.share * (1 - 1e-4) // of the correlation's square
	windows := make([]*window, len(p.planes))
	for i, pl := range p.planes {
		windows[i] = newWindow(pl, p.covered(tile), p.size)
	}
	energies := make([]float32, roundUp(tile.Dx(), lanes))
	var found []candidate
	for y := range tile.Dy() {
		clear(energies)
		for _, w := range windows {
			w.next(energies)
		}
		for x := 0; ; x++ {
			x += firstAbove(products[y][x:tile.Dx()], energies[x:], p.slack, float32(least))
			if x == tile.Dx() {
				break
			}
			product := float64(products[y][x] + p.slack)
			ceiling := math.Sqrt(p.share*product*product/float64(energies[x])+1-p.share) + 1e-4
			at := p.origin.Add(swap(tile.Min.Add(image.Pt(x, y)), p.swapped))
			found = append(found, candidate{pattern: p.pattern, at: at, score: ceiling})
		}
	}
	return found
}
