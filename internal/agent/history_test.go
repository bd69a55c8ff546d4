package agent

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
	"deskbot/internal/model"
	"deskbot/internal/scene"
)

const theTask = "Task: the one thing that must stay"

func unchanged(text string) string { return text }

func roomy() model.Profile {
	return model.Profile{Tools: true, Vision: true, Context: 128_000, Limits: model.Limits{Patch: 28, Patches: 200}}
}

func newHistory() *history {
	h := &history{opening: theTask}
	h.add(&turn{scene: "the first screen", outline: outlineOf("the first screen")})
	return h
}

func outlineOf(text string) scene.Outline {
	window := scene.OutlineWindow{Line: scene.Line{Ref: "w1", Text: "- window"}, Elements: []scene.Line{{Ref: "e1", Text: text}}}
	return scene.Outline{Windows: []scene.OutlineWindow{window}}
}

func turnOf(i int, text, screen string) *turn {
	call := model.Call{ID: fmt.Sprint(i), Name: "read_file", Args: fmt.Appendf(nil, `{"path":"%d"}`, i)}
	return &turn{
		reply: model.Message{Role: model.Assistant, Calls: []model.Call{call}},
		calls: []*turnCall{{call: action.Call{Name: call.Name, Args: call.Args}, result: &action.Result{OK: true, Text: text}}},
		scene: screen, outline: outlineOf(screen), screen: &picture{source: image.Rect(0, 0, 800, 600), zoom: 1},
	}
}

func TestHistoryAlwaysFitsAndKeepsTheTaskAndTheLastScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, profile := newHistory(), roomy()
		profile.Context = rapid.IntRange(1500, 9000).Draw(t, "context")
		profile.Tools = rapid.Bool().Draw(t, "native")
		filler := rapid.Map(rapid.IntRange(0, 3000), func(n int) string { return strings.Repeat("字 a", n) })
		for i := range rapid.IntRange(1, 20).Draw(t, "turns") {
			h.add(turnOf(i, filler.Draw(t, "result"), fmt.Sprint("screen ", i, filler.Draw(t, "scene"))))
			var req model.Request
			frame, err := h.fit(&req, profile, unchanged)
			if err != nil || frame == nil || req.Tokens() > profile.Context*4/5+1 {
				t.Fatalf("%d tokens, %v", req.Tokens(), err)
			}
			first, last := req.Messages[0], req.Messages[len(req.Messages)-1]
			if profile.Tools { // the picture follows the result
				last = req.Messages[len(req.Messages)-2]
			}
			if !strings.HasPrefix(first.Text, theTask) || !strings.Contains(last.Text, fmt.Sprint("screen ", i)) {
				t.Fatalf("it begins %.80q and ends %.80q", first.Text, last.Text)
			}
			for j, m := range req.Messages {
				if len(m.Calls) > 0 && req.Messages[j+1].Answers.ID != m.Calls[0].ID {
					t.Fatalf("message %d has no answer", j)
				}
			}
		}
	})
}

func TestARequestBeginsWithTheOneBeforeUntilTheContextIsFull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, profile := newHistory(), roomy()
		profile.Context, profile.Tools = rapid.IntRange(4000, 40_000).Draw(t, "context"), rapid.Bool().Draw(t, "native")
		var before model.Request
		for i := range rapid.IntRange(1, 30).Draw(t, "turns") {
			next := turnOf(i, strings.Repeat("a ", rapid.IntRange(0, 900).Draw(t, "result")), fmt.Sprint("screen ", rapid.IntRange(0, 2).Draw(t, "scene")))
			if rapid.IntRange(0, 3).Draw(t, "picture") == 0 {
				next.screen = nil
			}
			if rapid.Bool().Draw(t, "warned") {
				next.advice = lastWarning
			}
			h.add(next)
			var req model.Request
			if _, err := h.fit(&req, profile, unchanged); err != nil {
				t.Fatal(err)
			}
			const largestTurn = 1200 // tokens
			full := before.Tokens()+largestTurn > profile.Context*4/5 || picturesIn(before) == mostPictures
			if n := len(before.Messages); !full && n > 0 && (n > len(req.Messages) || !reflect.DeepEqual(req.Messages[:n], before.Messages)) {
				t.Fatalf("step %d changed an earlier message, at %d tokens", i, before.Tokens())
			}
			if !full && i > 0 && req.Settled != len(before.Messages) {
				t.Fatalf("step %d has the cache look at %d, and not where the last request ended", i, req.Settled)
			}
			if picturesIn(req) > mostPictures {
				t.Fatalf("step %d has %d pictures", i, picturesIn(req))
			}
			before = req
		}
	})
}

func picturesIn(req model.Request) (pictures int) {
	for _, m := range req.Messages {
		pictures += len(m.Pictures)
	}
	return pictures
}

func TestTheScreenIsListedWholeAgainOnceTheOldOnesAreGone(t *testing.T) {
	h := newHistory()
	for i := range 3 {
		h.add(turnOf(i, "", "the first screen"))
	}
	for _, place := range []string{"in the opening", "in the last result"} {
		var req model.Request
		if _, err := h.fit(&req, roomy(), unchanged); err != nil {
			t.Fatal(err)
		}
		lists := func(m model.Message) bool { return strings.Contains(m.Text, "the first screen") }
		at := slices.IndexFunc(req.Messages, lists)
		if at < 0 || (req.Messages[at].Role == model.ToolRole) != (h.shown > 0) || slices.ContainsFunc(req.Messages[at+1:], lists) {
			t.Errorf("it should be %s alone: %+v", place, req.Messages)
		}
		h.dropScreens()
	}
}

func TestThePictureThatTheModelHasIsNotSentAgain(t *testing.T) {
	h, window := newHistory(), image.Rect(10, 10, 50, 50)
	screen := func(dot image.Point) *image.RGBA {
		picture := image.NewRGBA(image.Rect(0, 0, 100, 100))
		picture.Set(dot.X, dot.Y, image.White)
		return picture
	}
	h.last().screen = h.newPicture(screen(image.Pt(0, 20)), window)
	if h.last().screen.source.Bounds() != window || h.newPicture(screen(image.Pt(70, 20)), window) != nil {
		t.Error("what lies outside the window counts")
	}
	if h.newPicture(screen(image.Pt(49, 49)), window) == nil {
		t.Error("a change in the window does not count")
	}
	h.add(&turn{outline: scene.Outline{NeedsPicture: true}})
	h.dropScreens()
	if h.lastPicture() == nil {
		t.Error("the only picture of the present screen went with the old screens")
	}
}

func TestATaskThatCannotFitIsRefusedAndNotCut(t *testing.T) {
	h, profile := newHistory(), roomy()
	h.opening, profile.Context = strings.Repeat("long ", 2000), 2048
	if _, err := h.fit(&model.Request{}, profile, unchanged); !errors.Is(err, model.Overflow) {
		t.Error(err)
	}
}
