package compile

import (
	"slices"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
)

func TestDetoursAreLeftOutByTraitsAndTypedChanges(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, rig *enginetest.Rig) {
		window := rig.Desk.Open("Shop")
		status := window.Label("Ready")
		window.Button("Save", func() { status.SetName("Saved") })
		for _, call := range []string{
			`{"action":"observe"}`, `{"action":"click","target":"Save"}`, `{"action":"ui_tree"}`, `{"action":"wait","expect":{"text":"Saved"}}`,
		} {
			if result := rig.Do(call); !result.OK {
				t.Fatalf("%s: %s", call, result.Detail)
			}
		}
		run, err := journal.Read(rig.Config.LogsDir(), rig.OwnJob().ID())
		if err != nil {
			t.Fatal(err)
		}
		actions := (&Compiler{Engine: rig.Engine}).actionsOf(t.Context(), run, run.Attempts())
		kept, _ := withVariables(simplify(actions), nil)
		if len(kept) != 2 || kept[0].tool != "click" || kept[1].tool != "wait" || !kept[0].changed(action.TextChanged) {
			t.Errorf("kept %+v", kept)
		}
	})
}

// clicked is a click with these changes, and with none of their sentences.
func clicked(role desktop.Role, name string, diff ...action.Change) *recordedAction {
	control := &action.Control{Role: role, Name: name}
	return &recordedAction{
		tool: "click", result: action.Result{Diff: diff},
		intent: action.Intent{Tool: "click", Button: "left", Window: &action.Window{ID: 1}, Control: control},
	}
}

func TestSimplifyingNeedsNoSentences(t *testing.T) {
	tick := clicked(desktop.RoleCheckBox, "Paid", action.Change{Kind: action.StateChanged, Name: "Paid", Now: action.NowChecked})
	open := clicked(desktop.RoleMenuItem, "File", action.Change{Kind: action.WindowOpened, WindowKind: desktop.KindMenu})
	leave := clicked(desktop.RoleMenuItem, "Cancel", action.Change{Kind: action.WindowClosed, WindowKind: desktop.KindMenu})
	kept := simplify([]*recordedAction{tick, open, leave})
	if !slices.Equal(kept, []*recordedAction{tick}) || tick.tool != "select" || string(tick.args["value"]) != "true" {
		t.Errorf("kept %d, and the tick is %s %s", len(kept), tick.tool, tick.args)
	}
}
