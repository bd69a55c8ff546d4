package console

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAnEmptyRoutineFormStartsNothing(t *testing.T) {
	r := newRig(t, "")
	const source = "format: 1\nparams: [name, {name: pin, secret: true, default: hunter2}]\nsteps: [{action: write_file, path: a, content: '{{name}}'}]"
	library := r.live.App().Routines()
	check(t, os.MkdirAll(filepath.Dir(library.Path("add")), 0o700))
	check(t, os.WriteFile(library.Path("add"), []byte(source), 0o600))
	answer := r.post("/routines/add", "param-name", " ").is(http.StatusUnprocessableEntity, "is empty; fill it in", `type="password"`)
	if runs, _ := os.ReadDir(r.config().LogsDir()); len(runs) > 0 || strings.Contains(answer.body, "hunter2") {
		t.Errorf("it started %d runs, and shows\n%s", len(runs), answer.body)
	}
}

const commented = `# What this is for.
format: 1
window: Form # the main one
steps:
  # First the name.
  - {action: type, target: Name, text: Ada} # as on the card
  - action: click
    target: Save # the lower button
    expect: {text: Saved Ada}
`

func (r *rig) source(name string) string {
	data, _ := os.ReadFile(r.live.App().Routines().Path(name))
	return string(data)
}

// edit posts the form of a step of the routine add, by its number.
func (r *rig) edit(number int, fields ...string) answer {
	r.t.Helper()
	saved, err := r.live.App().Routines().Named("add")
	check(r.t, err)
	return r.post(stepPath(saved, saved.Steps[number-1]), append([]string{"version", versionOf(saved)}, fields...)...)
}

func TestEditsKeepTheComments(t *testing.T) {
	r := newRig(t, "")
	r.saveRoutine("add", commented)
	r.get("/routines/add").is(http.StatusOK, "Fill “Name” with “Ada”", "Goes on only once “Saved Ada” is on the screen.")
	r.edit(1, "value", "Ada", "param", "姓名").is(http.StatusOK, "Fill “Name” with “[姓名]”", "“Saved [姓名]”")
	r.edit(1, "add", "type", "caption", "City", "value", "007: #1").is(http.StatusOK, "Fill “City” with “007: #1”")
	r.edit(2, "add", "key", "value", "ctrl+nokey").is(http.StatusUnprocessableEntity)
	r.edit(2, "add", "key", "value", "ctrl+s").is(http.StatusOK, "“ctrl + s”")
	r.edit(3, "do", "remove").is(http.StatusOK)
	r.edit(2, "do", "up").is(http.StatusOK)
	r.edit(3, "caption", "OK", "expect", "Stored").is(http.StatusOK, "Click on “OK”")
	saved, err := r.live.App().Routines().Named("add")
	check(t, err)
	var steps []string
	for _, step := range saved.Steps {
		steps = append(steps, step.String())
	}
	want := `type {target: {text: City}, text: "007: #1"} | type {target: Name, text: "{{姓名}}"} | click {target: {text: OK}, expect: {text: Stored}}`
	if got := strings.Join(steps, " | "); got != want {
		t.Errorf("the steps are\n%s, want\n%s", got, want)
	}
	for _, comment := range regexp.MustCompile(`#.*`).FindAllString(commented, -1) {
		if !strings.Contains(r.source("add"), comment) {
			t.Errorf("%q is lost:\n%s", comment, r.source("add"))
		}
	}

	before := r.source("add")
	changed := r.edit(2, "value", "Bob").is(http.StatusOK)
	if strings.Contains(r.source("add"), "姓名") {
		t.Errorf("a parameter that nothing uses is left:\n%s", r.source("add"))
	}
	r.post("/undo", "change", changed.value("change")).is(http.StatusOK)
	if r.source("add") != before {
		t.Errorf("undoing left\n%s", r.source("add"))
	}
}

func TestANewerRoutineIsNeverOverwritten(t *testing.T) {
	r := newRig(t, "")
	r.saveRoutine("add", commented)
	old, err := r.live.App().Routines().Named("add")
	check(t, err)
	changed := r.edit(1, "value", "Bob")
	newer := commented + "# by hand\n"
	r.saveRoutine("add", newer)
	r.post(stepPath(old, old.Steps[0]), "version", versionOf(old), "value", "Cy").is(http.StatusConflict, "changed elsewhere")
	r.post("/routines/add/manage", "do", "describe", "version", versionOf(old), "description", "x").is(http.StatusUnprocessableEntity)
	r.post("/undo", "change", changed.value("change")).is(http.StatusConflict)
	if r.source("add") != newer {
		t.Errorf("the file is\n%s", r.source("add"))
	}
}

func TestARoutineTravelsWithItsPicturesAndComesBackFromDeletion(t *testing.T) {
	r := newRig(t, "")
	const source = "format: 1 # mine\nsteps: [{run: sign-in}, {action: click, target: {template: a.pictures/ok.png}}]\n"
	r.saveRoutine("a", source)
	r.saveRoutine("sign-in", commented)
	picture := func(r *rig) string { return filepath.Join(r.config().RoutinesDir(), "a.pictures", "ok.png") }
	check(t, os.MkdirAll(filepath.Dir(picture(r)), 0o700))
	check(t, os.WriteFile(picture(r), []byte("picture"), 0o600))
	exported := []byte(r.get("/routines/a/export").is(http.StatusOK).body)
	whole := func(r *rig, name string) {
		t.Helper()
		if data, _ := os.ReadFile(picture(r)); string(data) != "picture" || r.source(name) != source || r.source("sign-in") != commented {
			t.Fatalf("%s is %q, with the picture %q", name, r.source(name), data)
		}
	}

	r.post("/routines/sign-in/manage", "do", "delete").is(http.StatusUnprocessableEntity, "runs sign-in")
	deleted := r.post("/routines/a/manage", "do", "delete").is(http.StatusOK, "Deleted routines")
	if r.source("a") != "" {
		t.Fatal("it was not deleted")
	}
	r.post("/undo", "change", deleted.value("change")).is(http.StatusOK)
	whole(r, "a")
	r.post("/routines/a/manage", "do", "duplicate", "new_name", "副本").is(http.StatusOK)
	r.post("/routines/a/manage", "do", "rename", "new_name", "副本").is(http.StatusUnprocessableEntity, "already")
	r.post("/routines/a/manage", "do", "rename", "new_name", "b").is(http.StatusOK)
	whole(r, "副本")
	whole(r, "b")

	colleague := newRig(t, "")
	colleague.upload("/imports", "a.deskbot.zip", exported[:len(exported)/2]).is(http.StatusUnprocessableEntity, "no exported routine")
	colleague.saveRoutine("sign-in", noteRoutine)
	colleague.upload("/imports", "a.deskbot.zip", exported).is(http.StatusUnprocessableEntity, "you have a different one")
	colleague.saveRoutine("sign-in", commented)
	colleague.upload("/imports", "a.deskbot.zip", exported).is(http.StatusOK, "Imported")
	colleague.upload("/imports", "a.deskbot.zip", exported).is(http.StatusUnprocessableEntity, "choose another name")
	whole(colleague, "a")
}

func TestABrokenRoutineIsListedAsSuchAndCanBeDeleted(t *testing.T) {
	r := newRig(t, "")
	r.saveRoutine("unread", "steps: [")
	r.saveRoutine("wrong", "format: 1\nsteps: [{action: no_such_tool}]")
	r.get("/routines").is(http.StatusOK, "Cannot be read", "Needs correcting")
	r.post("/imports", "restore", r.post("/routines/unread/manage", "do", "delete").value("restore")).is(http.StatusOK, "Cannot be read")
}

func TestAnApprovalShowsEveryStepWithItsValues(t *testing.T) {
	r := newRig(t, "")
	r.saveRoutine("inner", "format: 1\nsteps: [{action: write_file, path: b.txt, content: x, encoding: gbk}]")
	r.saveRoutine("outer", "format: 1\nparams: [name, {name: pin, secret: true}]\n"+
		"steps: [{action: write_file, path: a.txt, content: '{{name}} {{pin}}'}, {run: inner}]")
	start := []string{"param-name", "张三", "param-pin", "hunter2-pin"}
	run := r.post("/routines/outer", start...).path
	r.desk.Await("the question", func() bool { return len(r.questions.list()) == 1 })
	if again := r.post("/routines/outer", start...).is(http.StatusOK).path; again != run {
		t.Errorf("a double click led to %s", again)
	}
	r.get(run).is(http.StatusOK, "Write “张三 [pin]” into the file “a.txt”", "into the file “b.txt”", "encoding: “gbk”")
	for _, path := range []string{"/runs", "/health", "/routines"} {
		if page := r.get(path).is(http.StatusOK, "Waiting for you"); strings.Contains(page.body, `busy">Running`) {
			t.Errorf("%s says that it is running", path)
		}
	}
}
