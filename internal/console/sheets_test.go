package console

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/batch"
	"deskbot/internal/engine"
	"deskbot/internal/rows"
)

// noteRoutine appends a line to a file of the workspace, which so tells what was entered, and how often.
const noteRoutine = `format: 1
params: [code, name]
steps:
  - {action: edit_file, path: book.txt, old_text: END, new_text: "{{code}}={{name}};END"}
`

func (r *rig) saveRoutine(name, source string) {
	r.t.Helper()
	library := r.live.App().Routines()
	check(r.t, os.MkdirAll(string(library), 0o700))
	check(r.t, os.WriteFile(library.Path(name), []byte(source), 0o600))
}

func (r *rig) upload(path, name string, data []byte, fields ...string) answer {
	r.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fields = append(fields, "form_token", r.formToken)
	for i := 0; i < len(fields); i += 2 {
		check(r.t, form.WriteField(fields[i], fields[i+1]))
	}
	file, err := form.CreateFormFile("file", name)
	check(r.t, err)
	_, err = file.Write(data)
	check(r.t, err)
	check(r.t, form.Close())
	return r.request(http.MethodPost, path, &body, "Content-Type", form.FormDataContentType())
}

// value returns that of a form's first field of this name.
func (a answer) value(name string) string {
	a.t.Helper()
	found := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(a.body)
	if found == nil {
		a.t.Fatalf("%s has no field %s:\n%s", a.path, name, a.body)
	}
	return found[1]
}

func newOffice(t testing.TB) *rig {
	r := newRig(t, "safety: {confirm: false}")
	r.saveRoutine("note", noteRoutine)
	r.desk.Write("book.txt", "END")
	return r
}

// order presses a button of a spreadsheet's page, and returns the page once its job has ended.
func (r *rig) order(page string, fields ...string) answer {
	r.t.Helper()
	r.post(page, append(fields, "seen", r.get(page).value("seen"))...).is(http.StatusOK)
	r.jobs.Wait()
	return r.get(page)
}

func (r *rig) bookHolds(want string) {
	r.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(r.desk.Workspace, "book.txt")); string(got) != want+"END" {
		r.t.Fatalf("the book holds %q, want %q", got, want)
	}
}

func TestASpreadsheetIsMappedTriedAndFinished(t *testing.T) {
	r := newOffice(t)
	const file = "编号,客户,备注\nA1,<b>Ada</b>,x\nA2,=Bob,y\nA3,Cy,z\n"
	shown := r.upload("/sheets", `..\客户:1.csv`, []byte(file), "routine", "note").is(http.StatusOK, "cannot be entered yet", "<b>Ada</b>")
	if strings.Contains(shown.body, "<b>") || strings.Contains(shown.body, r.desk.State) {
		t.Errorf("a cell became markup, or a folder shows:\n%s", shown.body)
	}
	page := shown.path
	mapping := []string{"encoding", "", "column-param-code", "编号", "column-param-name", "备注"}
	r.order(page, append(mapping, "do", "map")...).is(http.StatusOK, "Rows to enter: 3")

	mapping[5] = "客户" // a choice that was not applied starts nothing
	r.order(page, append(mapping, "do", "start")...).is(http.StatusOK, "Rows to enter: 3", "<b>Ada</b>")
	r.bookHolds("")

	stale := r.get(page).value("seen")
	r.order(page, append(mapping, "do", "try")...).is(http.StatusOK, "Entered so far: 1. Still to enter: 2.")
	r.bookHolds("A1=<b>Ada</b>;")
	r.post(page, "do", "start", "seen", stale).is(http.StatusUnprocessableEntity, "out of date")
	r.order(page, "do", "start").is(http.StatusOK, "No row is left")
	results, err := rows.Parse([]byte(r.get(page+"/results").body), rows.Wanted{Columns: []string{"客户"}})
	check(t, err)
	if row := results.Rows[1]; len(results.Rows) != 3 || results.Status(row) != "done" || row.Cell(results.Column("客户")) != "=Bob" {
		t.Errorf("the results are %+v", results.Rows)
	}

	r.upload("/sheets", `..\客户:1.csv`, []byte(file+"A4,Di,w\n"), "routine", "note").is(http.StatusOK, "Still to enter: 1.")
	r.order(page, "do", "start")
	r.bookHolds("A1=<b>Ada</b>;A2==Bob;A3=Cy;A4=Di;")
}

func TestARowThatWasEnteredBeforeIsThePersonsToDecide(t *testing.T) {
	r := newOffice(t)
	page := r.upload("/sheets", "in.csv", []byte("code,name\nA1,Ada\nA2,Bob\n"), "routine", "note").path
	r.order(page, "do", "start")
	r.upload("/sheets", "in.csv", []byte("code,name\nA1,Ada L.\nA2,Bob K.\nA3,Cy\n"), "routine", "note").is(http.StatusOK, "Rows for you to decide: 2")
	r.order(page, "do", "skip", "line", "2").is(http.StatusOK, "Rows for you to decide: 1")
	r.bookHolds("A1=Ada;A2=Bob;")

	again := []string{"do", "redo", "line", "3", "seen", r.get(page).value("seen")}
	r.post(page, again...).is(http.StatusOK)
	r.post(page, again...) // a double click
	r.jobs.Wait()
	r.bookHolds("A1=Ada;A2=Bob;A2=Bob K.;")
	r.get(page).is(http.StatusOK, "Still to enter: 1.")
}

func TestARefusedRowKeepsItsReasonUntilItIsCorrected(t *testing.T) {
	r := newOffice(t)
	r.saveRoutine("note", strings.Replace(noteRoutine, "steps:\n", "steps:\n  - {if: {equals: ['{{name}}', bad]}, then: [{reject: no such name}]}\n", 1))
	page := r.upload("/sheets", "in.csv", []byte("code,name\nA1,bad\nA2,Bob\n"), "routine", "note").path
	r.order(page, "do", "start").is(http.StatusOK, "Entered: 1. Not entered: 1.", "no such name")
	r.upload("/sheets", "in.csv", []byte("code,name\nA1,Ada\nA2,Bob\n"), "routine", "note").is(http.StatusOK, "Still to enter: 1.")
	r.order(page, "do", "start")
	r.bookHolds("A2=Bob;A1=Ada;")
}

func TestSecretsAreNeitherShownNorStored(t *testing.T) {
	r := newOffice(t)
	r.saveRoutine("note", strings.Replace(noteRoutine, "[code, name]", "[{name: code, secret: true}, {name: name, secret: true}]", 1))
	first := r.upload("/sheets", "in.csv", []byte("code,desk\nhunter2-code,east\n"), "routine", "note")
	page := r.order(first.path, "do", "map", "encoding", "", "column-param-code", "code", "column-param-name", "", "param-name", "hunter2-name").
		is(http.StatusOK, "Rows to enter: 1")
	last := r.order(first.path, "do", "start")
	r.bookHolds("hunter2-code=hunter2-name;")
	stored := first.body + page.body + last.body
	files, _ := filepath.Glob(filepath.Join(r.desk.State, "*", "*", "*.json"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		stored += string(data)
	}
	if len(files) < 2 || strings.Contains(stored, "hunter2") {
		t.Errorf("%q and the pages hold:\n%s", files, stored)
	}
}

func TestABatchFromTheTerminalOpensAsASpreadsheet(t *testing.T) {
	r := newOffice(t)
	a := r.live.App()
	note, err := a.Routines().Named("note")
	check(t, err)
	job, err := a.Engine.Start(engine.Options{Kind: "routine", Task: "note"})
	check(t, err)
	opts := batch.Options{Path: r.desk.Write("in.csv", "code\nA1\nA2\n"), Set: map[string]string{"name": "N"}, Limit: 1}
	job.End(batch.Run(t.Context(), a.RoutineRunner(false), job, note, opts).End)
	r.get("/runs/"+job.ID()).is(http.StatusOK, "See its rows")
	r.order(r.post("/runs/"+job.ID()+"/sheet").path, "do", "start")
	r.bookHolds("A1=N;A2=N;")
}

func TestFilesThatAreNoSpreadsheetsGetAnAnswer(t *testing.T) {
	r := newOffice(t)
	for _, data := range []string{"", "PK\x03\x04cut short", "\x00\x01\x02", "code,name\n"} {
		r.upload("/sheets", "odd.xlsx", []byte(data), "routine", "note").is(http.StatusOK, "cannot be entered yet")
	}
	r.upload("/sheets", "big.csv", make([]byte, maxUpload+1), "routine", "note").is(http.StatusUnprocessableEntity, "larger than 32 MB")
}

// BenchmarkSheetPage opens the page of 10,000 rows: as it is kept, and as it is first read after a start.
func BenchmarkSheetPage(b *testing.B) {
	r := newOffice(b)
	var file strings.Builder
	file.WriteString("code,name\n")
	for n := range 10_000 {
		fmt.Fprintf(&file, "K%d,客户%d\n", n, n)
	}
	page := r.upload("/sheets", "in.csv", []byte(file.String()), "routine", "note").is(http.StatusOK, "Rows to enter: 10000").path
	b.Run("kept", func(b *testing.B) {
		for b.Loop() {
			r.get(page)
		}
	})
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			clear(r.sheets.open)
			r.get(page)
		}
	})
}
