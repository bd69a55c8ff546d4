package verify

import (
	"image"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/scene"
)

func linked(s *scene.Scene) *scene.Scene {
	for _, e := range s.Panes[0].Elements {
		e.Pane = s.Panes[0]
	}
	return s
}

func TestTextInNoKnownFieldIsJudgedByWhatCameUp(t *testing.T) {
	for shown, want := range map[string]action.Code{
		"01/05/2026": "", "1/5/26": "", "Due 01/05/2026": "",
		"01/05/2020": action.ExpectationFailed,
		"17":         action.NoChange, "Editing": action.NoChange,
	} {
		_, err := Typed{Text: "01/05/2026"}.FindEcho(linked(showing("", "Ready")), linked(showing("", shown)))
		if action.CodeOf(err) != want {
			t.Errorf("%q: got %v, want %q", shown, err, want)
		}
	}
}

func TestOnlyAnEndingThatIsNewCountsAsACompletion(t *testing.T) {
	for line, want := range map[Line]action.Code{
		{"", "Pea"}:                  "",
		{"", "Pear"}:                 action.ExpectationFailed,
		{"Plum", "Peach"}:            action.ExpectationFailed,
		{"", "Pea|"}:                 action.NoChange,
		{"soup for", "Pea soup for"}: action.NoChange,
		{"soup for", "Pea soup"}:     action.NoChange,
	} {
		completed, err := Typed{Text: "Pea"}.ReadLines([]Line{line})
		if action.CodeOf(err) != want || completed != (want == action.ExpectationFailed) {
			t.Errorf("%q: got %v and %v, want %q", line, completed, err, want)
		}
	}
}

func TestADrawnFieldMustShowTheEndOfALongText(t *testing.T) {
	const long = "deliver to the back door before noon"
	for _, c := range []struct {
		text, shown string
		want        action.Outcome
	}{
		{long, "e back door before noon", action.Unverified},
		{long, "deliver to the back", action.Changed},
		{long, "to the back door bef", action.Changed},
		{"1.250", "1,250", action.Changed},
		{"12.5", "12,50", action.Confirmed},
	} {
		field := &scene.Element{Role: desktop.RoleTextBox, Value: c.shown, Drawn: true, Box: image.Rect(0, 0, 180, 20), Pane: &scene.Pane{}}
		var result action.Result
		err := Typed{Text: c.text}.ReadBack(&result, field)
		if result.Outcome != c.want || (err != nil) != (c.want == action.Changed) {
			t.Errorf("%q shown as %q: got %s and %v, want %s", c.text, c.shown, result.Outcome, err, c.want)
		}
	}
}

func TestACellThatWasLeftIsCutOnlyIfItHasRoomToSpare(t *testing.T) {
	for _, c := range []struct {
		shown      string
		roomy, cut bool
	}{{"Insura", true, true}, {"Insura", false, false}, {"lnsurance", true, false}, {"Other", true, false}} {
		cell := []string{c.shown}
		if err := (Typed{Text: "Insurance"}).ReadLeftCell(cell, cell, c.roomy); (err != nil) != c.cut {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
