package match

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"deskbot/internal/raster"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	"pgregory.net/rapid"
)

func fill(img *image.RGBA, box image.Rectangle, c color.Color) {
	draw.Draw(img, box, image.NewUniform(c), image.Point{}, draw.Src)
}

func blank(box image.Rectangle) *image.RGBA {
	img := image.NewRGBA(box)
	fill(img, box, color.Gray{Y: 240})
	return img
}

func write(img *image.RGBA, at image.Point, text string, c color.Color) {
	pen := font.Drawer{Dst: img, Src: image.NewUniform(c), Face: basicfont.Face7x13, Dot: fixed.P(at.X, at.Y+11)}
	pen.DrawString(text)
}

func cut(img *image.RGBA, box image.Rectangle) *image.RGBA { return img.SubImage(box).(*image.RGBA) }

// clutter draws panels, rules, words, patches of noise and specks that differ from their ground by one level.
func clutter(box image.Rectangle, seed uint64) *image.RGBA {
	random := rand.New(rand.NewPCG(seed, 0))
	anyColour := func() color.Color {
		return color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
	}
	img := blank(box)
	for range 3 + raster.Area(box)/400 {
		at := box.Min.Add(image.Pt(random.IntN(box.Dx()), random.IntN(box.Dy())))
		switch random.IntN(6) {
		case 0:
			fill(img, image.Rect(0, 0, random.IntN(40), random.IntN(30)).Add(at), anyColour())
		case 1:
			fill(img, image.Rect(0, 0, random.IntN(90), 1).Add(at), anyColour())
		case 2:
			for i := range 144 {
				img.Set(at.X+i%12, at.Y+i/12, anyColour())
			}
		case 3:
			img.Set(at.X, at.Y, color.RGBA{240, 241, 240, 255})
		default:
			write(img, at, []string{"Save", "Sale", "OK", "Open"}[random.IntN(4)], anyColour())
		}
	}
	return img
}

// exhaustive scores every place.
func exhaustive(picture, template *image.RGBA, threshold float64) []Match {
	p := newPattern(template, 1)
	var all, kept []Match
	for y := picture.Rect.Min.Y; y+p.size.Y <= picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x+p.size.X <= picture.Rect.Max.X; x++ {
			box := image.Rect(x, y, x+p.size.X, y+p.size.Y)
			if score := p.score(picture, box); score >= threshold {
				all = append(all, Match{Score: score, Box: box, Scale: 1})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	for _, m := range all {
		if !slices.ContainsFunc(kept, func(k Match) bool { return sameThing(k.Box, m.Box) }) {
			kept = append(kept, m)
		}
	}
	return kept
}

func TestFindLosesNothingThatAnExhaustiveSearchFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "length") }
		size := image.Pt(between(2, 330), between(2, 110))
		size = swap(size, rapid.Bool().Draw(t, "tall"))
		bounds := image.Rectangle{Max: size}.Add(image.Pt(between(-200, 200), between(-200, 200)))
		picture := clutter(bounds, rapid.Uint64().Draw(t, "seed"))
		part := image.Rect(0, 0, between(1, min(size.X, 45)), between(1, min(size.Y, 30)))
		part = part.Add(bounds.Min).Add(image.Pt(between(0, size.X-part.Dx()), between(0, size.Y-part.Dy())))
		template := cut(picture, part)
		threshold := rapid.SampledFrom([]float64{0.5, 0.82, 0.95, 1}).Draw(t, "threshold")

		got, err := Find(context.Background(), picture, template, Options{Threshold: threshold, Scales: []float64{1}})
		if errors.Is(err, ErrFlat) && newPattern(template, 1).energy == 0 {
			return
		}
		if want := exhaustive(picture, template, threshold); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v\nwant %v", got, err, want)
		}
	})
}

func badge() *image.RGBA {
	img := blank(image.Rect(0, 0, 60, 28))
	fill(img, image.Rect(4, 6, 18, 22), color.RGBA{0, 90, 200, 255})
	fill(img, image.Rect(8, 6, 14, 12), color.White)
	write(img, image.Pt(24, 8), "Save", color.Black)
	return img
}

func TestFindAcrossDisplayScales(t *testing.T) {
	at := func(display float64) *image.RGBA {
		img := image.NewRGBA(image.Rect(0, 0, scaled(60, display), scaled(28, display)))
		draw.BiLinear.Scale(img, img.Rect, badge(), badge().Rect, draw.Src, nil)
		return img
	}
	for _, from := range displayScales {
		for _, to := range displayScales {
			picture, shown := blank(image.Rect(-300, 0, 0, 120)), at(to)
			want := shown.Rect.Add(image.Pt(-211, 37))
			draw.Draw(picture, want, shown, image.Point{}, draw.Src)
			got, err := Find(t.Context(), picture, at(from), Options{})
			if err != nil || len(got) != 1 || got[0].Box != want {
				t.Errorf("cut at %v and shown at %v: got %v, %v; want one at %v", from, to, got, err, want)
			}
		}
	}
}

func TestFindTellsColoursOfEqualBrightnessApart(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 100, 40))
	fill(picture, picture.Rect, color.Gray{Y: 100})
	fill(picture, image.Rect(10, 10, 24, 24), color.RGBA{200, 50, 50, 255})
	fill(picture, image.Rect(60, 10, 74, 24), color.RGBA{50, 200, 50, 255})
	green := image.Rect(56, 6, 78, 28)
	got, err := Find(t.Context(), picture, cut(picture, green), Options{})
	if want := []Match{{Score: 1, Box: green, Scale: 1}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestFindRefuses(t *testing.T) {
	screen := clutter(image.Rect(0, 0, 200, 100), 1)
	ramp := image.NewRGBA(image.Rect(0, 0, 250, 5000))
	for x := range 250 {
		fill(ramp, image.Rect(x, 0, x+1, 5000), color.Gray{Y: uint8(x)})
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for name, c := range map[string]struct {
		ctx               context.Context
		picture, template *image.RGBA
		want              error
	}{
		"flat":      {t.Context(), screen, blank(image.Rect(0, 0, 20, 20)), ErrFlat},
		"oversized": {t.Context(), badge(), screen, ErrOversized},
		"empty":     {t.Context(), cut(screen, image.Rectangle{}), badge(), ErrEmpty},
		"huge":      {t.Context(), &image.RGBA{Rect: image.Rect(0, 0, 9000, 9000)}, badge(), ErrTooLarge},
		"vague":     {t.Context(), ramp, cut(ramp, image.Rect(0, 0, 12, 12)), ErrVague},
		"cancelled": {stopped, screen, badge(), context.Canceled},
	} {
		if _, err := Find(c.ctx, c.picture, c.template, Options{}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	for _, opts := range []Options{{Threshold: -1}, {Threshold: 82}, {Scales: []float64{0}}, {Scales: []float64{150}}} {
		if _, err := Find(t.Context(), screen, badge(), opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	picture := clutter(image.Rect(0, 0, 1920, 1080), 1)
	for _, size := range []image.Point{{32, 32}, {120, 60}} {
		template := cut(picture, image.Rectangle{Max: size}.Add(image.Pt(700, 400)))
		b.Run(dimensions(template), func(b *testing.B) {
			for b.Loop() {
				if _, err := Find(b.Context(), picture, template, Options{Scales: []float64{1}}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
