package model

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/testbed/standin"
)

// area is an image that has only its place.
func area(r image.Rectangle) image.Image { return r }

func TestThousandthsOfAFullHDScreen(t *testing.T) {
	frame := Frame{NewPicture(area(image.Rect(0, 0, 1920, 1080)), 1, usual), PerMille}
	if p, err := frame.Point(500, 500); err != nil || p != image.Pt(960, 540) {
		t.Errorf("got %v, %v", p, err)
	}
	if _, err := frame.Point(1200, 500); action.CodeOf(err) != action.CoordOutOfBounds {
		t.Errorf("beyond the edge: %v", err)
	}
}

func TestA4KScreenIsSentAtASizeThatIsKept(t *testing.T) {
	for name, want := range map[string]image.Point{
		"claude-opus-5-5": {1449, 815}, "gpt-4o": {1365, 768}, "Qwen2.5-VL-7B": {1316, 756}, "qwen3-vl:8b": {1504, 864},
	} {
		frame := Frame{NewPicture(area(image.Rect(-3840, 0, 0, 2160)), 1, familyOf(name).limits), Pixels}
		p, _ := frame.Point(float64(frame.Size.X)/4, float64(frame.Size.Y)/2)
		if frame.Size != want || p != image.Pt(-2880, 1080) {
			t.Errorf("%s gets %v, and its point is %v", name, frame.Size, p)
		}
	}
}

func TestCoordinatesSurviveTheRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string, from, to int) int { return rapid.IntRange(from, to).Draw(t, name) }
		size := image.Pt(number("width", 1, 7680), number("height", 1, 4320))
		bounds := image.Rectangle{Max: size}.Add(image.Pt(number("left", -4000, 4000), number("top", -4000, 4000)))
		limits := families[number("family", 0, len(families)-1)].limits
		frame := Frame{NewPicture(area(bounds), number("zoom", 1, 3), limits), rapid.SampledFrom(Conventions()).Draw(t, "convention")}
		if limits.Fit(frame.Size) != frame.Size && limits.Long > 0 || limits.Whole && frame.Size.X%limits.Patch+frame.Size.Y%limits.Patch != 0 {
			t.Fatalf("%v would be resized", frame.Size)
		}
		if patches := frame.Size.X * frame.Size.Y / (limits.Patch * limits.Patch); patches < limits.Least || patches > limits.Patches {
			t.Fatalf("%v has %d patches", frame.Size, patches)
		}

		want := bounds.Min.Add(image.Pt(number("x", 0, size.X-1), number("y", 0, size.Y-1)))
		got, err := frame.Point(frame.Place(want))
		steps := image.Pt(1000, 1000)
		if frame.Convention == Pixels {
			steps = frame.Size
		}
		// It may be off by half of the model's unit, and so not at all where that is a pixel or less.
		off := got.Sub(want)
		if err != nil || !got.In(bounds) || (2*max(off.X, -off.X)-1)*steps.X > size.X || (2*max(off.Y, -off.Y)-1)*steps.Y > size.Y {
			t.Fatalf("%v came back as %v, %v", want, got, err)
		}
	})
}

func TestPlacesAsModelsWriteThem(t *testing.T) {
	point, box := [4]float64{10, 20, 10, 20}, [4]float64{10, 20, 30, 40}
	for _, c := range []struct {
		text       string
		convention Convention
		want       [4]float64
	}{
		{"```json\n[{\"bbox_2d\": [10, 20, 30, 40], \"label\": \"gear 2\"}]\n```", PerMille, box},
		{`{"box_2d":[20,10,40,30]}`, PerMilleYX, box},
		{`<|box_start|>(10,20),(30,40)<|box_end|>`, PerMille, box},
		{`<|begin_of_box|>[[10,20,30,40]]<|end_of_box|>`, PerMille, box},
		{`It is at (10, 20).`, Pixels, point},
		{`{"y": 20, "x": "10"}`, PerMilleYX, point},
		{`{"found":false,"bbox_2d":[1,1,2,2]}`, Pixels, [4]float64{}},
		{`either [10,20] or [30,40]`, Pixels, [4]float64{}},
	} {
		if got, ok := placeIn(c.text, c.convention); got != c.want || ok != (got != [4]float64{}) {
			t.Errorf("%s: %v, %v", c.text, got, ok)
		}
	}
}

// boxOf finds the pixels of a colour.
func boxOf(picture image.Image, colour color.RGBA) (box image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == colour {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// pointing plays a model that finds the colour which it is asked for, some pixels off, in a convention of its own.
func pointing(convention Convention, off int) standin.Step {
	return func(req standin.Request) standin.Reply {
		picture := req.Pictures[0]
		box := boxOf(picture, palette[coloursIn(req.Text())[0]]).Add(image.Pt(off, off))
		frame := Frame{NewPicture(picture, 1, Limits{Patch: 1, Patches: 1 << 30}), convention}
		x1, y1 := frame.Place(box.Min)
		x2, y2 := frame.Place(box.Max)
		if convention == PerMilleYX {
			x1, y1, x2, y2 = y1, x1, y2, x2
		}
		return standin.Reply{Text: fmt.Sprintf("[%g, %g, %g, %g]", x1, y1, x2, y2)}
	}
}

func TestASmallTargetGetsACloserLook(t *testing.T) {
	desktop := image.NewRGBA(image.Rect(-1920, 0, 0, 1080))
	small, large := image.Rect(-30, 10, -14, 26), image.Rect(-900, 500, -700, 600)
	draw.Draw(desktop, small, image.NewUniform(palette["red"]), image.Point{}, draw.Src)
	draw.Draw(desktop, large, image.NewUniform(palette["blue"]), image.Point{}, draw.Src)
	sloppy := pointing(Pixels, 10) // enough to miss at the first look
	server := standin.New(t, sloppy, sloppy, sloppy, sloppy, standin.Say(`{"found":false}`))
	server.Models = []string{"gpt-4o"}
	vision := Vision{Settings: at(server, "openai"), Redact: strings.TrimSpace}

	if p, err := vision.Point(t.Context(), desktop, "the red dot"); err != nil || !p.In(small) {
		t.Errorf("small: %v, %v", p, err)
	}
	if p, err := vision.Point(t.Context(), desktop, "the blue panel"); err != nil || !p.In(large) || len(server.Requests()) != 3 {
		t.Errorf("large: %v, %v after %d requests", p, err, len(server.Requests()))
	}
	if _, err := vision.Point(t.Context(), desktop, "the red dot"); action.CodeOf(err) != action.TargetNotFound {
		t.Errorf("not there on a closer look: %v", err)
	}
}

func TestExaminationFindsTheConventionAndUnmasksABlindModel(t *testing.T) {
	report := func(req standin.Request) standin.Reply {
		return standin.Calling(`{"action":"report","number":` + strings.Trim(req.Text()[len(req.Text())-5:], ".") + "}")
	}
	naming := func(req standin.Request) (reply standin.Reply) {
		for _, square := range newTestCard().squares {
			for name, colour := range palette {
				if color.RGBAModel.Convert(req.Pictures[0].At(centre(square).X, centre(square).Y)) == colour {
					reply.Text += name + ", "
				}
			}
		}
		return reply
	}
	examine := func(script ...standin.Step) Examination {
		e, err := chainOf(t, at(standin.New(t, script...), "openai")).clients[0].Examine(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	for _, convention := range Conventions() {
		if e := examine(report, naming, pointing(convention, 5)); !e.Acts || !e.Sees || e.Points != convention {
			t.Errorf("%s: %+v", convention, e)
		}
	}
	if e := examine(standin.Say("Sure!"), standin.Say("red, red and red")); e.Acts || e.Sees {
		t.Errorf("a model that only talks: %+v", e)
	}
}

func TestSizesInNames(t *testing.T) {
	for name, want := range map[string]float64{
		"qwen3.5:2b": 2e9, "SmolLM2-135M-Instruct": 135e6, "Qwen3-30B-A3B": 30e9, "gemma4:e2b": 2e9, "gpt-4o": 0, "qwen-1m": 0,
	} {
		if got := parametersIn(name); got != want {
			t.Errorf("%s: %g", name, got)
		}
	}
}
