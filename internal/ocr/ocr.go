// Package ocr reads Chinese and English text from pictures of screens, offline, with PP-OCR's detection and
// recognition networks.
//
// A picture is first parted into islands of detail, since most of a screen is blank. An island's text depends on its
// own pixels alone, so it is remembered by them, wherever they turn up next. In a new island the detector finds the
// rows of text. Each row is cut down to its ink, without frames, carets and icons; the recogniser reads that; and the
// gaps in the ink decide where words and lines end.
package ocr

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/diag"
)

// minConfidence is the least that Read reports.
const minConfidence = 0.75

// Word is a part of a line between spaces.
type Word struct {
	Text string
	Box  image.Rectangle
}

// Line is one run of text: a label, a menu item, a cell, a line of prose. Boxes are in the picture's own coordinates,
// and fit the ink.
type Line struct {
	Text       string
	Confidence float64
	Box        image.Rectangle
	Words      []Word
}

// Options says where the weights come from.
type Options struct {
	ModelDir    string                  // a folder of models that replaces the built-in ones
	DownloadDir string                  // where downloaded models are kept
	Offer       func(bytes int64) bool  // asks whether to download; nil declines
	Progress    func(done, total int64) // follows a download; may be nil
}

// Reader reads pictures. It is safe for concurrent use.
type Reader struct {
	store   *store
	workers *workers
	islands cache[[]Line] // relative to the island's corner
	tiles   cache[[]run]
	strips  cache[[]char]
}

// New returns a Reader. It loads nothing until the first read.
func New(options Options) *Reader { return &Reader{store: newStore(options), workers: newWorkers()} }

// Available reports cheaply whether there are weights to read with. Its error wraps ErrNoModels.
func (r *Reader) Available() error {
	_, err := r.store.locate()
	return err
}

// Read returns the picture's lines in reading order, without those under 0.75 confidence.
func (r *Reader) Read(ctx context.Context, picture *image.RGBA) ([]Line, error) {
	if err := checkSize(picture.Rect); err != nil {
		return nil, err
	}
	job, err := r.begin(ctx)
	if err != nil {
		return nil, err
	}
	found, err := each(ctx, findIslands(picture), job.readIsland)
	if err != nil {
		return nil, err
	}
	lines := slices.DeleteFunc(slices.Concat(found...), func(l Line) bool {
		return l.Confidence < minConfidence || isSpeck(picture, l)
	})
	return joinSpacedLabels(picture, inReadingOrder(lines)), nil
}

// ReadBox reads one field or cell as a single line, however low its confidence. The Text of a blank one is empty.
// The box may take in the field's frame. If it does not, and has blank surroundings, all but a caret counts as text.
func (r *Reader) ReadBox(ctx context.Context, picture *image.RGBA, box image.Rectangle) (Line, error) {
	if !box.Overlaps(picture.Rect) {
		return Line{}, fmt.Errorf("%w: %v has no pixels inside the picture, %v", ErrEmptyRegion, box, picture.Rect)
	}
	field := box.Intersect(picture.Rect)
	if err := checkSize(field); err != nil {
		return Line{}, err
	}
	job, err := r.begin(ctx)
	if err != nil {
		return Line{}, err
	}
	found, err := each(ctx, fieldStrips(picture, field), job.readStrip)
	if err != nil {
		return Line{}, err
	}
	return joinLines(slices.DeleteFunc(slices.Concat(found...), func(l Line) bool { return l.Text == "." })), nil
}

// job is a Reader whose models are loaded.
type job struct {
	*Reader
	*models
}

func (r *Reader) begin(ctx context.Context) (job, error) {
	loaded, err := r.store.load(ctx)
	return job{r, loaded}, err
}

func (j job) readIsland(ctx context.Context, land island) ([]Line, error) {
	corner := land.picture.Rect.Min
	lines, err := j.islands.get(ctx, pictureKey(land.picture, len(land.marks)), func() ([]Line, error) {
		cores, err := j.detect(ctx, land)
		if err != nil {
			return nil, err
		}
		found, err := each(ctx, land.strips(cores), j.readStrip)
		lines := slices.DeleteFunc(outermost(slices.Concat(found...)), land.isTick)
		return moved(lines, corner.Mul(-1)), err
	})
	return moved(lines, corner), err
}

func (j job) readStrip(ctx context.Context, s *strip) ([]Line, error) {
	if sign := s.sign(); sign != "" {
		return []Line{{sign, 1, s.box, []Word{{sign, s.box}}}}, nil
	}
	if s.box.Dy() < 5 && len(s.blobs) < 3 {
		return nil, nil
	}
	chars, err := j.recognise(ctx, s)
	return s.lines(chars), err
}

// each applies work to all items at once. The workers bound how many really run.
func each[T, R any](ctx context.Context, items []T, work func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(4 * maxWorkers)
	for i, item := range items {
		group.Go(diag.Guarded(func() (err error) {
			if err = groupCtx.Err(); err == nil {
				results[i], err = work(groupCtx, item)
			}
			return err
		}))
	}
	return results, group.Wait()
}

// moved returns a copy of lines, shifted.
func moved(lines []Line, by image.Point) []Line {
	lines = slices.Clone(lines)
	for i := range lines {
		line := &lines[i]
		line.Box, line.Words = line.Box.Add(by), slices.Clone(line.Words)
		for w := range line.Words {
			line.Words[w].Box = line.Words[w].Box.Add(by)
		}
	}
	return lines
}

// joinLines makes one line of several that stand side by side. It is as confident as the least of them.
func joinLines(lines []Line) Line {
	joined := Line{Confidence: 1}
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
		joined.Confidence = min(joined.Confidence, line.Confidence)
		joined.Box, joined.Words = joined.Box.Union(line.Box), append(joined.Words, line.Words...)
	}
	joined.Text = strings.Join(texts, " ")
	return joined
}
