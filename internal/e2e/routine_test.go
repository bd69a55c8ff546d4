package e2e

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/batch"
	"deskbot/internal/journal"
	"deskbot/internal/testbed"
)

// runRoutine runs `deskbot routine run --json`, and returns its last line.
func runRoutine(d *testbed.Desk, args ...string) (outcome batch.Outcome, out testbed.Output) {
	d.T.Helper()
	out = d.Run(append([]string{"routine", "run", "--json"}, args...)...)
	for line := range strings.Lines(out.Stdout) {
		outcome = batch.Outcome{}
		if err := json.Unmarshal([]byte(line), &outcome); err != nil {
			d.T.Fatalf("not JSON: %v\n%s", err, out)
		}
	}
	out.Stdout = "" // its events would drown a failure's message
	return outcome, out
}

// routineExits is runRoutine with --yes, for a run that must end with this exit status.
func routineExits(d *testbed.Desk, exit int, args ...string) batch.Outcome {
	d.T.Helper()
	outcome, out := runRoutine(d, append([]string{"--yes"}, args...)...)
	if out.Status != exit {
		d.T.Fatalf("want exit status %d: %s\n%s", exit, outcome.Summary, out)
	}
	return outcome
}

func workspaceFile(d *testbed.Desk, name string) string {
	data, _ := os.ReadFile(filepath.Join(d.Workspace, name))
	return string(data)
}

func TestRoutineTakesValuesAsData(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Configure("secrets: {erp: {env: ERP_PASSWORD}}")
	d.Setenv("ERP_PASSWORD", "hunter2-long")
	d.Write("r.yaml", `format: 1
params: [a, b]
steps:
  - {action: write_file, path: plain.txt, content: "{{a}}{{b}}"}
  - {action: write_file, path: own.txt, content: "{{secret:erp}}"}
  - {action: write_file, path: 007, content: 1.50}
  - action: shell_exec
    command: printf '%s|' {{a}} "<{{a}}>" '<{{a}}>' > shell.txt
`)
	for _, c := range [][2]string{
		{"{{secret:erp}}", ""}, {"{{sec", "ret:erp}}"}, {"{{b}}", "x"}, {"{{secret:}}", "{{{{"},
		{`it's "$(touch made)" ; touch made`, ""}, {"two\nlines\t*", ""}, {"", "x"},
	} {
		routineExits(d, 0, "r.yaml", "--set", "a="+c[0], "--set", "b="+c[1])
		if got := workspaceFile(d, "plain.txt"); got != c[0]+c[1] {
			t.Errorf("%q was written as %q", c, got)
		}
		if got, want := workspaceFile(d, "shell.txt"), c[0]+"|<"+c[0]+">|<"+c[0]+">|"; got != want {
			t.Errorf("the shell got %q, not %q", got, want)
		}
	}
	if _, err := os.Stat(filepath.Join(d.Workspace, "made")); err == nil {
		t.Error("a value ran a command")
	}
	if own, number := workspaceFile(d, "own.txt"), workspaceFile(d, "007"); own != "hunter2-long" || number != "1.50" {
		t.Errorf("the routine's own secret is %q, and its number %q", own, number)
	}
}

func TestRoutineReadsVariablesAndIsATool(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Write("in.txt", "Total: 0042 yuan")
	source := `format: 1
params: [客户]
steps:
  - {action: read_file, path: in.txt, extract: 'Total: (\d+)', into: total}
  - {action: write_file, path: out.txt, content: "{{客户}} owes {{total}}"}
`
	if err := os.Rename(filepath.Dir(d.Write("routines/bill.yaml", source)), filepath.Join(d.State, "routines")); err != nil {
		t.Fatal(err)
	}
	if outcome := routineExits(d, 0, "bill", "--set", "客户=张三", "--dry-run"); outcome.Status != journal.Planned || workspaceFile(d, "out.txt") != "" {
		t.Errorf("a dry run ended as %+v", outcome)
	}
	if _, out := runRoutine(d, "bill", "--set", "客户=张三"); out.Status != 3 || workspaceFile(d, "out.txt") != "" {
		t.Errorf("with nobody to ask: %s", out)
	}
	outcome := routineExits(d, 0, "bill", "--set", "客户=张三")
	if outcome.Output["total"] != "0042" || !outcome.Verified || workspaceFile(d, "out.txt") != "张三 owes 0042" {
		t.Errorf("ended as %+v", outcome)
	}
	mustSay(t, d.Run("routine", "list").Stdout, "bill(客户)")

	call := `{"action":"routine__bill","客户":1.50}`
	if result := d.Do("", call)[0]; result.Error != action.NeedsApproval {
		t.Errorf("unapproved, the tool gave %+v", result)
	}
	if result := d.Must(call)[0]; result.Text != `{"total":"0042"}` || workspaceFile(d, "out.txt") != "1.50 owes 0042" {
		t.Errorf("the tool gave %+v", result)
	}

	d.Write("in.txt", "nothing")
	outcome = routineExits(d, 1, "bill", "--set", "客户=李四")
	mustSay(t, outcome.Summary, "step 1 (line 4)", `expected: a text that matches Total: (\d+)`, `"nothing" does not match`)
}

// appending is a routine whose effect adds up, so that a row done twice shows. It fails after its write while the file
// "jam" holds the row's name, and before it while there is no file "ready".
const appending = `format: 1
name: append
params: [name, price]
steps:
  - {action: read_file, path: ready}
  - {action: shell_exec, command: "echo {{name}}={{price}} >> entered.txt"}
  - {action: shell_exec, command: "! grep -qxF {{name}} jam && echo ={{price}}", into: receipt}
`

func TestRowsAreNeverEnteredTwice(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Write("r.yaml", appending)
	d.Write("jam", "Bob")
	step := func(rows string, exit int, entered string, flags ...string) batch.Outcome {
		t.Helper()
		d.Write("in.csv", strings.ReplaceAll("Name,Price "+rows, " ", "\n"))
		d.Write("entered.txt", "")
		outcome := routineExits(d, exit, append([]string{"r.yaml", "--rows", "in.csv"}, flags...)...)
		if got := strings.Join(strings.Fields(workspaceFile(d, "entered.txt")), " "); got != entered {
			t.Fatalf("%q with %q entered %q, not %q\n%s", rows, flags, got, entered, outcome.Summary)
		}
		return outcome
	}
	const rows = "Ann,1.50 Ann,1.50 Bob,2 Cid,3"
	step(rows, 1, "") // nothing was sent, so nothing is in doubt
	d.Write("ready", "")
	step(rows, 0, "", "--dry-run")
	step(rows+" Dee", 2, "") // the last line is checked before the first is entered
	step(rows, 1, "Ann=1.50 Ann=1.50 Bob=2")

	results, _ := csv.NewReader(strings.NewReader(workspaceFile(d, "in.results.csv"))).ReadAll()
	if len(results) != 5 || !slices.Equal(results[1], []string{"2", "done", "Ann", "1.50", "'=1.50", ""}) ||
		results[3][1] != "in_doubt" || results[4][1] != "pending" {
		t.Errorf("the results are %q", results)
	}

	d.Write("jam", "")
	mustSay(t, step(rows, 1, "").Summary, "line 4", "in doubt", "--in-doubt")
	step("Cid,3 Bob,2 Ann,1.5 Ann,1.5", 0, "Cid=3 Bob=2", "--in-doubt", "redo") // sorted, and saved by a spreadsheet
	if tally := *step(rows+" Ann,1.50", 0, "Ann=1.50").Rows; tally.Done != 1 || tally.Earlier != 4 {
		t.Errorf("the tally is %+v", tally)
	}
	mustSay(t, step("Bob,9 Eve,5", 1, "", "--key", "name").Summary, "edited", `price was "2"`)
	step("Bob,9 Eve,5", 0, "Eve=5", "--key", "name", "--in-doubt", "skip")
	step("Bob,9 Eve,5", 0, "", "--key", "name")
	step("Bob,9 Bob,5", 2, "", "--key", "name")
	step("Bob,9", 0, "", "--restart", "--dry-run")
	step("Bob,9", 0, "")
	step("Bob,9", 0, "Bob=9", "--restart")
}

func TestAChineseFileIsReadInTheCodePageAndItsCopyIsDecidedByRow(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Write("r.yaml", appending)
	d.Write("ready", "")
	d.Write("jam", "")
	const rows = "name,price(\xD4\xAA)\r\n\xD5\xC5\xC8\xFD,1\r\nBob,2\r\n\xBA\xCF\xBC\xC6,3\r\n" // 元, 张三 and 合计 in GBK
	d.Write("in.xls", rows)
	d.Write("copy.csv", rows)
	d.Setenv("LC_ALL", "C")
	mustSay(t, d.Run("routine", "run", "--yes", "r.yaml", "--rows", "in.xls").String(), `gbk: "张三"`)
	d.Setenv("LC_ALL", "zh_CN.UTF-8")
	routineExits(d, 0, "r.yaml", "--rows", "in.xls")
	if tally := routineExits(d, 1, "r.yaml", "--rows", "copy.csv").Rows; tally.Duplicate != 2 || !slices.Equal(tally.Decide, []int{2, 3}) {
		t.Errorf("the tally is %+v", tally)
	}
	routineExits(d, 1, "r.yaml", "--rows", "copy.csv", "--in-doubt", "redo", "--row", "3")
	routineExits(d, 0, "r.yaml", "--rows", "copy.csv", "--in-doubt", "skip")
	if got := strings.Fields(workspaceFile(d, "entered.txt")); !slices.Equal(got, []string{"张三=1", "Bob=2", "Bob=2"}) {
		t.Errorf("it entered %q", got)
	}
}

func TestASecretParameterOfARoutinesToolIsStoredNowhere(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Write("routines/pin.yaml", "format: 1\nparams: [{name: a, secret: true}]\nsteps: [{action: write_file, path: out, content: '{{a}}'}]")
	if err := os.Rename(filepath.Join(d.Workspace, "routines"), filepath.Join(d.State, "routines")); err != nil {
		t.Fatal(err)
	}
	said := d.Run("do", "--yes", `{"action":"routine__pin","a":"hunter-one"}`).String()
	first := workspaceFile(d, "out")
	said += d.Run("routine", "run", "--yes", "--verbose", "pin", "--set", "a=hunter-two").String()
	found := d.Finish(d.Exec("grep", "-r", "hunter", d.State))
	if first != "hunter-one" || workspaceFile(d, "out") != "hunter-two" || found.Status != 1 || strings.Contains(said, "hunter") {
		t.Errorf("it wrote %q, stored %s and said %s", first, found, said)
	}
}

func TestTheGatewayRunsOnlyTheRoutinesListedUnattended(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	for _, name := range []string{"listed", "other"} {
		d.Write("routines/"+name+".yaml", "format: 1\nparams: [a]\nsteps: [{action: write_file, path: "+name+", content: '{{a}}'}]")
	}
	if err := os.Rename(filepath.Join(d.Workspace, "routines"), filepath.Join(d.State, "routines")); err != nil {
		t.Fatal(err)
	}
	d.Configure("serve: {auto_approve: [listed]}")
	d.Setenv("DESKBOT_TOKEN", "a-token-of-this-test")
	var url string
	serve := d.Supervise(d.Command("serve", "--listen", "127.0.0.1:0"))
	d.Await("its address", func() bool {
		url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(serve.Output())
		return url != ""
	})
	for name, want := range map[string]string{"listed": "张三", "other": ""} {
		body := `{"tool":"routine__` + name + `","params":{"a":"张三"}}`
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/mcp/call", strings.NewReader(body))
		request.Header = http.Header{"Authorization": {"Bearer a-token-of-this-test"}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if workspaceFile(d, name) != want || strings.Contains(string(answer), string(action.NeedsApproval)) != (want == "") {
			t.Errorf("%s answered %s", name, answer)
		}
	}
}
