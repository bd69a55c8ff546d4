package journal

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"deskbot/internal/action"
)

func TestReleasedSentencesBecomeData(t *testing.T) {
	for text, want := range map[string]action.Change{
		`menu opened`:                           {Kind: action.WindowOpened, WindowKind: "menu"},
		`dialog "Step 1" closed`:                {Kind: action.WindowClosed, WindowKind: "dialog", Name: "Step 1"},
		`window "a" is now titled "b"`:          {Kind: action.WindowRetitled, WindowKind: "window", Name: "a", Now: "b"},
		`window "a" was restored`:               {Kind: action.WindowRestored, WindowKind: "window", Name: "a"},
		`checkbox "订阅" is now checked`:          {Kind: action.StateChanged, Role: "checkbox", Name: "订阅", Now: action.NowChecked},
		`tab "General" is now not selected`:     {Kind: action.StateChanged, Role: "tab", Name: "General", Now: action.NowUnselected},
		`textbox is now "checked"`:              {Kind: action.TextChanged, Role: "textbox", Now: "checked"},
		`text "It is now titled so" appeared`:   {Kind: action.ElementAppeared, Role: "text", Name: "It is now titled so"},
		`the focus moved to button "closed"`:    {},
		`menu of another program, bash, opened`: {},
		`and 3 more`:                            {},
	} {
		event := Event{Result: &Result{Result: action.Result{Changes: []string{text}}}}
		event.migrate()
		if got := append(event.Result.Diff, action.Change{})[0]; got != want {
			t.Errorf("%s became %+v, want %+v", text, got, want)
		}
	}
}

func TestAnyReleasedTextIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.OneOf(rapid.String(), rapid.StringMatching(`("|\\| is now | closed)*`))
		want := action.Change{Kind: action.TextChanged, Role: "text", Name: texts.Draw(t, "name"), Now: texts.Draw(t, "now")}
		if got := parseChange("text " + strconv.QuoteToGraphic(want.Name) + " is now " + strconv.QuoteToGraphic(want.Now)); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestMigrationFillsOnlyWhatIsMissing(t *testing.T) {
	resumed := Event{Notice: "resuming run 20270102-182523-992ayf"}
	double := Event{Action: &Action{Call: action.Call{Name: "click", Args: []byte(`{"count":2}`)}, Intent: &action.Intent{}}}
	typed := Event{Result: &Result{Result: action.Result{Changes: []string{"menu closed"}, Diff: []action.Change{{Kind: action.FocusMoved}}}}}
	for _, event := range []*Event{&resumed, &double, &typed} {
		event.migrate()
	}
	if resumed.Resumes != "20270102-182523-992ayf" || double.Action.Intent.Clicks != 2 || len(typed.Result.Diff) != 1 {
		t.Errorf("got %s", action.Encode([]Event{resumed, double, typed}))
	}
}
