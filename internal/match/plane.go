package match

import (
	"context"
	"image"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/diag"
)

// A plane is one mix of a picture's colours, perhaps with x and y swapped.
type plane struct {
	values []float32
	size   image.Point
}

func (p plane) row(y int) []float32 { return p.values[y*p.size.X:][:p.size.X] }

// bandRows is how many rows of a picture one worker projects at a time.
const bandRows = 32

func project(ctx context.Context, img *image.RGBA, m mix, swapped bool) (plane, error) {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	p := plane{values: make([]float32, width*height), size: swap(img.Rect.Size(), swapped)}
	err := inParallel(ctx, (height+bandRows-1)/bandRows, func() func(int) error {
		return func(band int) error {
			top := band * bandRows
			rows := min(bandRows, height-top)
			pixels := img.Pix[img.PixOffset(img.Rect.Min.X, img.Rect.Min.Y+top):]
			if swapped {
				for x := range width {
					blend(p.row(x)[top:][:rows], pixels[4*x:], img.Stride, &m)
				}
				return nil
			}
			for y := range rows {
				blend(p.row(top+y), pixels[y*img.Stride:], 4, &m)
			}
			return nil
		}
	})
	return p, err
}

func swap(p image.Point, swapped bool) image.Point {
	if swapped {
		return image.Pt(p.Y, p.X)
	}
	return p
}

// inParallel does jobs 0 to n-1 on all cores. Each core calls newWorker once, so that it can keep buffers.
func inParallel(ctx context.Context, n int, newWorker func() func(job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(diag.Guarded(func() error {
			work := newWorker()
			for job := int(taken.Add(1)) - 1; job < n; job = int(taken.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(job); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	return group.Wait()
}
