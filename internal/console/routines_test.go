package console

import (
	"net/http"
	"os"
	"path/filepath"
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
