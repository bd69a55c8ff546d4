package compile

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/ocr"
	"deskbot/internal/routine"
)

func TestARepairIsCompiledAndPatchedIntoTheFile(t *testing.T) {
	const source = `format: 1
window: Shop
params: [name]
steps:
  # The receipt shows the name.
  - {action: click, target: Save, expect: {text: "Saved {{name}}"}, timeout: 3}
`
	enginetest.Run(t, func(t *testing.T, rig *enginetest.Rig) {
		window := rig.Desk.Open("Shop")
		status := window.Label("Ready")
		window.Button("Store", func() { status.SetName("Saved Ada") })
		r, err := routine.Parse([]byte(source), filepath.Join(t.TempDir(), "r.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		healer := &Healer{
			Compiler: &Compiler{Engine: rig.Engine, Reader: ocr.New(ocr.Options{ModelDir: t.TempDir()})}, Logs: rig.Config.LogsDir(), Redact: strings.Clone,
			RunTask: func(ctx context.Context, job *engine.Job, _ string) journal.End {
				return journal.EndOf(job.Do(ctx, rig.Call(`{"action":"click","target":"Store"}`)))
			},
		}
		runner := &routine.Runner{Redact: strings.Clone, Healer: healer}
		outcome := runner.Run(t.Context(), rig.OwnJob(), r, routine.Values{"name": "Ada"})
		healed, err := routine.Parse(outcome.Healed, r.Path)
		if err != nil || !outcome.Verified {
			t.Fatalf("ended as %+v, %v", outcome, err)
		}
		const want = `click {target: {text: Store, type: button}, expect: {text: "Saved {{name}}"}, timeout: 3}`
		if len(healed.Steps) != 1 || healed.Steps[0].String() != want || !strings.Contains(string(outcome.Healed), "# The receipt") {
			t.Errorf("the file became\n%s", outcome.Healed)
		}
		rig.WantReceived("click Store")
	})
}
