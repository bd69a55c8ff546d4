package ocr

import (
	"cmp"
	"context"
	"hash/maphash"
	"image"
	"sync"
)

// cacheSize is how many results a generation holds: several dense screens' worth.
const cacheSize = 4096

// cache remembers results by a hash of the pixels they came from. It keeps two generations, so what was not asked
// for during a whole one is forgotten.
type cache[T any] struct {
	mu         sync.Mutex
	fresh, old map[uint64]*result[T]
}

type result[T any] struct {
	turn  chan struct{} // held while computing, so that equal cells of a grid are read once
	known bool
	value T
}

func (m *cache[T]) get(ctx context.Context, key uint64, compute func() (T, error)) (value T, err error) {
	r := m.entry(key)
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !r.known {
		r.value, err = compute()
		r.known = err == nil
	}
	return r.value, err
}

func (m *cache[T]) entry(key uint64) *result[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := cmp.Or(m.fresh[key], m.old[key])
	if r == nil {
		r = &result[T]{turn: make(chan struct{}, 1)}
	}
	if m.fresh == nil || len(m.fresh) >= cacheSize {
		m.fresh, m.old = map[uint64]*result[T]{}, m.fresh
	}
	m.fresh[key] = r
	return r
}

var hashSeed = sync.OnceValue(maphash.MakeSeed)

// pixelKey hashes rows of bytes, with whatever else their result depends on.
func pixelKey[Setting comparable](pix []byte, stride int, size image.Point, setting Setting) uint64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed())
	maphash.WriteComparable(&hash, size)
	maphash.WriteComparable(&hash, setting)
	for y := range size.Y {
		_, _ = hash.Write(pix[y*stride:][:size.X]) // never fails
	}
	return hash.Sum64()
}

func pictureKey[Setting comparable](p *image.RGBA, setting Setting) uint64 {
	return pixelKey(p.Pix, p.Stride, image.Pt(4*p.Rect.Dx(), p.Rect.Dy()), setting)
}
