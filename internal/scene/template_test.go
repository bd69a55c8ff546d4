package scene

import (
	"image"
	"image/color"
	"image/draw"
	"os"
	"testing"
	"time"

	"deskbot/internal/ocr"
)

func galleryPicture(t *testing.T, look string) *image.RGBA {
	t.Helper()
	picture, err := ocr.OpenPicture("../outline/testdata/" + look + ".png")
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestAButtonsBorderAloneIsNoMatch(t *testing.T) {
	picture, save := galleryPicture(t, "wine-classic-100"), image.Rect(180, 282, 255, 307)
	cut := image.NewRGBA(save)
	draw.Draw(cut, save, picture, save.Min, draw.Src)
	template := Template{Pixels: cut, Threshold: 0.6}
	if found, err := template.Contenders(t.Context(), picture, 1); err != nil || len(found) != 1 || found[0].Box != save {
		t.Fatalf("got %v, %v; want %v", found, err, save)
	}

	draw.Draw(picture, save, image.NewUniform(picture.At(0, 0)), image.Point{}, draw.Src)
	if raw, err := template.Matches(t.Context(), picture, 1); err != nil || len(raw) == 0 {
		t.Fatalf("no other button scores over the threshold, so this tests nothing: %v", err)
	}
	if found, err := template.Contenders(t.Context(), picture, 1); err != nil || len(found) > 0 {
		t.Errorf("with the button gone, got %v, %v", found, err)
	}
}

// crosses draws a mark at each of these points.
func crosses(points ...image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rect(-200, -100, 200, 100))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for _, p := range points {
		for _, bar := range []image.Rectangle{image.Rect(-6, -3, 6, 0), image.Rect(-1, -6, 1, 6)} {
			draw.Draw(picture, bar.Add(p), image.NewUniform(color.Black), image.Point{}, draw.Src)
		}
	}
	return picture
}

func TestACorrectionIsAFirstGuessForFifteenMinutes(t *testing.T) {
	observer, now := &Observer{Shared: t.TempDir()}, time.Now()
	prediction := Prediction{Key: "k", Scale: 1, Template: Template{Pixels: Crop(crosses(image.Point{}), image.Rect(-8, -8, 8, 8))}}
	for _, step := range []struct {
		why   string
		after time.Duration
		shown []image.Point
		want  []image.Point
	}{
		{"out of reach", 0, []image.Point{{31, 0}}, nil},
		{"two equally near", 0, []image.Point{{-15, 0}, {14, 0}}, []image.Point{{-15, 0}, {14, 0}}},
		{"within reach", 0, []image.Point{{30, 0}}, []image.Point{{30, 0}}},
		{"within reach of the guess", 14 * time.Minute, []image.Point{{55, 0}}, []image.Point{{55, 0}}},
		{"the guess is checked", 0, nil, nil},
		{"guesses do not add up", 0, []image.Point{{80, 0}}, nil},
		{"the guess has lapsed", 16 * time.Minute, []image.Point{{55, 0}}, nil},
		{"a new correction", 0, []image.Point{{24, 0}}, []image.Point{{24, 0}}},
		{"back in place, with a neighbour at the guess", 0, []image.Point{{0, 0}, {24, 0}}, []image.Point{{0, 0}}},
	} {
		now = now.Add(step.after)
		found, err := observer.Correct(t.Context(), crosses(step.shown...), prediction, now)
		if err != nil || len(found) != len(step.want) {
			t.Fatalf("%s: got %v, %v; want %v", step.why, found, err, step.want)
		}
		for i, m := range found {
			if Centre(m.Box) != step.want[i] {
				t.Errorf("%s: got %v, want %v", step.why, found, step.want)
			}
		}
	}

	if err := os.WriteFile(observer.correctionsPath(), []byte("{damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	if found, err := observer.Correct(t.Context(), crosses(image.Pt(9, 9)), prediction, now); err != nil || len(found) != 1 {
		t.Errorf("with a damaged file, got %v, %v", found, err)
	}
}
