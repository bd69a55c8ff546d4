package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/batch"
	"deskbot/internal/config"
	"deskbot/internal/ledger"
	"deskbot/internal/routine"
)

const examples = "../../examples"

func newApp(t *testing.T) *App {
	a, err := New(config.Default(t.TempDir()), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestTheExamplesPassTheCheckAndTheSchema(t *testing.T) {
	a := newApp(t)
	schema := a.RoutineSchema(t.Context())
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(source []byte) error {
		var file any
		if err := yaml.Unmarshal(source, &file); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(file)
	}
	entries := routine.Library(examples).List()
	if len(entries) < 5 {
		t.Fatalf("there are %d examples", len(entries))
	}
	for _, entry := range entries {
		if entry.Err != nil {
			t.Fatal(entry.Err)
		}
		if err := a.CheckRoutine(t.Context(), entry.Routine); err != nil {
			t.Error(err)
		}
		if err := validate(entry.Routine.Source); err != nil {
			t.Errorf("%s: %v", entry.Name, err)
		}
	}
	for _, step := range []string{"{action: clik}", "{action: type, txt: a}", "{while: {text: a}, steps: []}", "{if: {txt: a}}", "{then: []}"} {
		if validate([]byte("format: 1\nsteps: ["+step+"]")) == nil {
			t.Errorf("the schema takes %s", step)
		}
	}
}

func TestTheSchemaFileIsCurrent(t *testing.T) {
	want, err := json.Marshal(newApp(t).RoutineSchema(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(examples, "routine.schema.json")
	if *update {
		_ = os.WriteFile(path, want, 0o644)
	}
	if got, _ := os.ReadFile(path); string(got) != string(want) {
		t.Errorf("%s is out of date; run `make docs`", path)
	}
}

func TestRenameKeepsTheLedgerAndDeleteSparesWhatIsInUse(t *testing.T) {
	a := newApp(t)
	library := a.Routines()
	save := func(name, text string) {
		path := filepath.Join(string(library), name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal(err)
		}
	}
	const step = "steps: [{action: click, target: {template: add.pictures/a.png}}]"
	save("add.pictures/a.png", "")
	save("add.yaml", "format: 1\nname: add # kept\n"+step)
	save("outer.yaml", "format: 1\nsteps: [{run: add}]")
	held, err := ledger.Open(a.Config.Home, ledger.Routine{Name: "add", FileName: "add", Steps: "earlier ones"}, ledger.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()

	_, renaming := a.RenameRoutine("add", "new")
	if _, deleting := library.Delete("add"); renaming == nil || deleting == nil {
		t.Fatalf("a routine that another runs was changed: %v, %v", renaming, deleting)
	}
	if _, err := library.Delete("outer"); err != nil {
		t.Fatal(err)
	}
	renamed, err := a.RenameRoutine("add", "new")
	if err != nil || !strings.Contains(string(renamed.Source), "name: new # kept") || library.Has("add") {
		t.Fatalf("renaming gave %v", err)
	}
	if _, err := ledger.Open(a.Config.Home, batch.LedgerOf(renamed), ledger.Options{}); err == nil {
		t.Error("the renamed routine has another ledger than the one that is held")
	}
	save("twin.yaml", "format: 1\n"+step)
	for _, name := range []string{"new", "twin"} {
		_, err := library.Delete(name)
		if _, missing := os.Stat(filepath.Join(string(library), "add.pictures")); err != nil || (missing != nil) != (name == "twin") {
			t.Errorf("after deleting %s: %v, %v", name, err, missing)
		}
	}
}
