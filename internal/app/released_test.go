package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/compile"
	"deskbot/internal/config"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
)

const releasedTask = "20270102-182523-992ayf"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// releasedApp opens a copy of the state folder that the first release wrote.
func releasedApp(t *testing.T) *App {
	home := t.TempDir()
	must(t, os.CopyFS(home, os.DirFS("testdata/released")))
	t.Setenv("DESKBOT_HOME", home)
	t.Chdir(t.TempDir())
	cfg, err := config.Load(config.Source{Flag: filepath.Join(home, "config.yaml")})
	must(t, err)
	a, err := New(cfg, Options{})
	must(t, err)
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func TestTheReleasedConfigurationOpens(t *testing.T) {
	cfg := releasedApp(t).Config
	if cfg.Warnings != nil || cfg.Model.Name != "qwen3-vl" || cfg.Model.APIBase != "http://127.0.0.1:41899/v1" ||
		time.Duration(cfg.GUI.Settle) != 2*time.Second || cfg.Safety.StopKey != "ctrl+alt+q" || cfg.Logs.MaxMB != 1024 {
		t.Errorf("it reads as %+v", cfg)
	}
}

// contains reports whether a JSON value holds all of another. It may have further keys.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && contains(got[key], value)
		}
		return ok
	case []any:
		got, _ := got.([]any)
		return slices.EqualFunc(got, want, contains)
	}
	return got == want
}

func TestReleasedJournalsOpenWhole(t *testing.T) {
	logs := releasedApp(t).Config.LogsDir()
	for id, status := range map[string]journal.Status{releasedTask: journal.Done, "20270102-182536-020twe": journal.Failed} {
		story, err := replay.Read(logs, id, lang.Chinese)
		must(t, err)
		data, err := os.ReadFile(filepath.Join(story.Dir, "events.jsonl"))
		must(t, err)
		lines := slices.Collect(strings.Lines(string(data)))
		if len(story.Events) != len(lines) || story.End().Status != status {
			t.Fatalf("%s has %d events of %d, and ends as %+v", id, len(story.Events), len(lines), story.End())
		}
		for i, line := range lines {
			var got, want any
			must(t, json.Unmarshal(action.Encode(story.Events[i]), &got))
			must(t, json.Unmarshal([]byte(line), &want))
			if !contains(got, want) {
				t.Errorf("%s, line %d reads as\n%s\nand was\n%s", id, i+1, action.Encode(story.Events[i]), line)
			}
		}
	}
}

func TestAReleasedJournalCompilesToTheReleasedRoutine(t *testing.T) {
	a := releasedApp(t)
	released, err := a.Routines().Named("add")
	must(t, err)
	again, err := a.SaveRoutine(t.Context(), releasedTask, compile.Options{Name: "again"})
	must(t, err)
	want := []string{
		`type {target: {text: Name, type: textbox}, text: "{{name}}"}`,
		`select {target: {text: Subscribe, type: checkbox}, value: true}`,
		`select {target: {text: Country, type: combobox}, value: "{{country}}"}`,
		`click {target: {text: Save, type: button}, expect: {text: "Saved {{name}}"}}`,
	}
	for _, r := range []*routine.Routine{released, again} {
		var steps []string
		for _, step := range r.Steps {
			steps = append(steps, step.String())
		}
		if !slices.Equal(steps, want) || !slices.Equal(r.ParamNames(), []string{"name", "country"}) || !slices.Equal(r.Windows, []string{"Customer"}) {
			t.Errorf("%s has %q in %q:\n%s", r.Name, r.ParamNames(), r.Windows, strings.Join(steps, "\n"))
		}
	}
	// A picture is named by its content, so this one was cut from the journal's exactly as it was then.
	_, err = os.Stat(filepath.Join(a.Config.RoutinesDir(), "again.pictures", "cc3191f2.png"))
	must(t, err)
}
