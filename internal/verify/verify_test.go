package verify

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

func TestATextIsNewOnlyIfItShowsMoreOftenThanItHas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	log := func(count int) *scene.Text { return showing("", slices.Repeat([]string{"Saved"}, count)...).Text() }
	for range 200 {
		lowest := random.IntN(3)
		e, err := OfWrite(action.Expect{Text: "Saved"}, log(lowest), Memory{})
		if err != nil {
			t.Fatal(err)
		}
		for range 6 {
			count, timedOut := random.IntN(4), random.IntN(3) == 0
			now := log(count)
			now.Panes[0].Unsure = timedOut
			if met := e.Judge(now, 0) == nil; met != (count > lowest) {
				t.Fatalf("%d after %d: met is %v", count, lowest, met)
			}
			if !timedOut { // a reading that was cut short does not show that anything went
				lowest = min(lowest, count)
			}
		}
	}
}

func TestAMessageThatComesOutFromUnderADialogIsOld(t *testing.T) {
	before := showing("").Text()
	before.Panes[0].Covered = true
	e, err := OfWrite(action.Expect{Text: "Saved"}, before, Memory{Uncovered: map[desktop.WindowID]scene.PaneText{1: showing("", "Saved").Text().Panes[0]}})
	if err != nil || e.Judge(showing("", "Saved").Text(), 0) == nil {
		t.Errorf("it was confirmed, or %v", err)
	}
}

func TestAnIncompleteBaselineIsRefused(t *testing.T) {
	before := showing("").Text()
	before.Panes[0].Unsure = true
	if _, err := OfWrite(action.Expect{Text: "Saved"}, before, Memory{}); action.CodeOf(err) != action.Timeout {
		t.Errorf("got %v", err)
	}
}

func TestReadBack(t *testing.T) {
	for name, c := range map[string]struct {
		typed Typed
		value string
		drawn bool
		want  action.Outcome
	}{
		"replaced":               {Typed{Text: "Ada", Before: "Bob"}, "Ada", false, action.Confirmed},
		"appended":               {Typed{Text: "Ada", Before: "Bob", Append: true}, "BobAda", false, action.Confirmed},
		"cut short":              {Typed{Text: "Adam"}, "Ada", false, action.Changed},
		"ignored":                {Typed{Text: "Ada", Before: "Bob"}, "Bob", false, action.Unchanged},
		"in place of a part":     {Typed{Text: "x", Before: "abc", AtCaret: true}, "axc", false, action.Confirmed},
		"itself, too soon":       {Typed{Text: "a", Before: "a", AtCaret: true}, "a", false, action.Unchanged},
		"itself, after a while":  {Typed{Text: "a", Before: "a", AtCaret: true, Elapsed: time.Second}, "a", false, action.Confirmed},
		"OCR drops a space":      {Typed{Text: "Ada L"}, "AdaL", true, action.Confirmed},
		"OCR confuses 0 and O":   {Typed{Text: "A0"}, "AO", true, action.Unverified},
		"OCR sees another digit": {Typed{Text: "A7"}, "A8", true, action.Changed},
	} {
		field := &scene.Element{Role: desktop.RoleTextBox, Value: c.value, Drawn: c.drawn, Box: image.Rect(0, 0, 300, 20), Pane: &scene.Pane{}}
		var result action.Result
		err := c.typed.ReadBack(&result, field)
		wrong := c.want == action.Changed || c.want == action.Unchanged
		if result.Outcome != c.want || wrong != (err != nil) {
			t.Errorf("%s: got %s and %v, want %s", name, result.Outcome, err, c.want)
		}
	}
}

func TestASlowSampleDoesNotEndSettling(t *testing.T) {
	s := Settler{Before: showing("", "Ready"), Limit: 2 * time.Second}
	if s.Add(Sample{showing("", "Ready"), 0, 5 * time.Second}) {
		t.Fatal("it gave up on a sample that began before the limit")
	}
	done := s.Add(Sample{showing("", "Saved"), 5 * time.Second, 10 * time.Second})
	if outcome, changes := s.Result(); !done || outcome != action.Changed || len(changes) != 1 {
		t.Errorf("done is %v, with %s and %v", done, outcome, changes)
	}
}

// Chromium adds its use of memory to a tab's name, and paints nothing.
func TestATabThatIsRenamedOnlyInTheTreeIsNoEffect(t *testing.T) {
	withTab := func(name string, paint color.Color) *scene.Scene {
		s := showing("")
		pane, box := s.Panes[0], image.Rect(0, 30, 90, 50)
		pane.Elements = append(pane.Elements, &scene.Element{Role: desktop.RoleTab, Name: name, Node: "tab", Box: box})
		pane.Picture = image.NewRGBA(image.Rect(0, 0, 200, 100))
		draw.Draw(pane.Picture, box, image.NewUniform(paint), image.Point{}, draw.Src)
		return linked(s)
	}
	for paint, want := range map[color.Color]action.Outcome{color.White: action.Unchanged, color.Black: action.Changed} {
		s := Settler{Before: withTab("Orders", color.White), Limit: 2 * time.Second}
		s.Add(Sample{withTab("Orders - Memory usage - 31 MB", paint), 0, time.Millisecond})
		if outcome, changes := s.Result(); outcome != want {
			t.Errorf("painted %v: got %s with %v", paint, outcome, changes)
		}
	}
}
