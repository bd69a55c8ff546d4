package replay

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
)

const hostile = `<script>alert(1)</script>"><img src=x>`

var (
	windowArea = image.Rect(-600, 100, -200, 400) // on a monitor left of the primary
	before     = color.RGBA{200, 200, 200, 255}
	after      = color.RGBA{40, 90, 200, 255}
)

func flat(shade color.Color) *journal.Picture {
	img := image.NewRGBA(windowArea)
	fill(img, img.Rect, shade)
	return journal.PictureOf(img)
}

// recorded writes a run of one step and one click, all of whose outside text is the given one, and reads it back.
func recorded(t *testing.T, text string, killed bool) *Story {
	t.Helper()
	logs := t.TempDir()
	w, err := journal.Create(logs, func(s string) string { return s })
	if err != nil {
		t.Fatal(err)
	}
	intent := &action.Intent{
		Tool: "click", Button: "left", Summary: "click " + text, Point: &action.Point{-550, 135}, Window: &action.Window{Title: text},
		Control: &action.Control{Role: "button", Name: text, Box: action.Box{-580, 120, -520, 150}},
	}
	events := []journal.Event{
		{Start: &journal.Start{Run: w.ID, Task: text, Windows: []string{text}}},
		{Prompt: &journal.Prompt{Step: 1, Model: text, Text: text}},
		{Reply: &journal.Reply{Step: 1, Text: text, Reasoning: text, Usage: journal.Usage{Input: 812, Output: 34}}},
		{Action: &journal.Action{Call: action.Call{Name: "click"}, Intent: intent, Before: flat(before)}},
		{Result: &journal.Result{Of: 4, After: flat(after), Result: action.Result{
			OK: true, Outcome: action.Changed, Changes: []string{text}, Text: text,
		}}},
		{Notice: text},
		{End: &journal.End{Status: journal.Done, Summary: text}},
	}
	if killed {
		events = events[:4]
	}
	for _, event := range events {
		if _, err := w.Write(event); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	story, err := Read(logs, "last", lang.English)
	if err != nil {
		t.Fatal(err)
	}
	return story
}

func exported(t *testing.T, story *Story, format Format) (path string, data []byte) {
	t.Helper()
	path, err := story.Export(t.TempDir(), format)
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestHTMLIsSelfContainedAndKeepsTextAsText(t *testing.T) {
	_, page := exported(t, recorded(t, hostile, false), HTML)
	for text, want := range map[string]int{
		"<script": 0, "<img src=x": 0, "http:": 0, "https:": 0, `src="data:image/png;base64,`: 2,
		"812 in, 34 out": 2, "Done, not verified": 1, `viewBox="-600 100 400 300"`: 2, `cx="-550" cy="135"`: 1,
	} {
		if got := bytes.Count(page, []byte(text)); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
}

func TestKilledRunSaysThatItsLastActionIsInDoubt(t *testing.T) {
	story := recorded(t, "Pay", true)
	if err := os.Remove(story.Path(story.Attempts()[0].Before)); err != nil {
		t.Fatal(err)
	}
	if text := story.Text(); !strings.Contains(text, "Click Pay — Cut short: it may have been sent") {
		t.Errorf("the story reads:\n%s", text)
	}
	for _, format := range []Format{HTML, MP4, GIF} {
		exported(t, story, format)
	}
}

func TestAnUnconfirmedPressIsNotCalledFailed(t *testing.T) {
	for sent, want := range map[bool]string{true: "Not confirmed: check the program", false: "Failed"} {
		story := recorded(t, "Save", false)
		story.End().Status = journal.Failed
		story.Attempts()[0].Result.Result = action.Result{Sent: sent, Error: action.ExpectationFailed}
		if got, _ := story.Status(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func near(a color.Color, b color.RGBA) bool {
	c := color.RGBAModel.Convert(a).(color.RGBA)
	return max(c.R, b.R)-min(c.R, b.R) < 12 && max(c.G, b.G)-min(c.G, b.G) < 12 && max(c.B, b.B)-min(c.B, b.B) < 12
}

func TestVideoShowsTheTargetAndThenTheEffect(t *testing.T) {
	path, _ := exported(t, recorded(t, "保存客户", false), MP4) // fails where the captions would have boxes
	corner := image.Pt(440, 162)                            // of the window, in the middle of the stage
	for _, c := range []struct {
		second string
		at     image.Point
		want   color.RGBA
	}{{"3", image.Pt(200, 200), before}, {"3", image.Pt(50, 35), aimInk}, {"4.5", image.Pt(50, 35), after}} {
		out, err := exec.Command("ffmpeg", "-ss", c.second, "-i", path, "-frames:v", "1", "-c:v", "png", "-f", "image2", "-").Output()
		if err != nil {
			t.Fatalf("ffmpeg (make test-tools installs it): %v", err)
		}
		frame, err := png.Decode(bytes.NewReader(out))
		if err != nil {
			t.Fatal(err)
		}
		if p := corner.Add(c.at); !near(frame.At(p.X, p.Y), c.want) {
			t.Errorf("at %s s, %v is %v, want %v", c.second, c.at, frame.At(p.X, p.Y), c.want)
		}
	}
}

func TestAnimationHasAFrameForEachSlide(t *testing.T) {
	_, data := exported(t, recorded(t, "Save", false), GIF)
	decoded, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if len(decoded.Image) != 4 || !near(decoded.Image[2].At(440, 240), after) {
		t.Errorf("%d frames, and the third shows %v", len(decoded.Image), decoded.Image[2].At(440, 240))
	}
}

func TestMissingLettersAreReported(t *testing.T) {
	path, err := recorded(t, "𓀀", false).Export(t.TempDir(), GIF)
	if _, missing := os.Stat(filepath.Clean(path)); !errors.Is(err, ErrLacksFont) || missing != nil {
		t.Errorf("got %v, and the file: %v", err, missing)
	}
}
