package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/batch"
	"deskbot/internal/queue/queuetest"
	"deskbot/internal/testbed"
)

func joinQueue(server *queuetest.Server, desks ...*testbed.Desk) {
	for _, d := range desks {
		d.Configure(server.Config())
		d.Setenv(queuetest.TokenVariable, queuetest.Token)
	}
}

func queueJSON[T any](d *testbed.Desk, args ...string) (answer T) {
	d.T.Helper()
	out := d.Run(append([]string{"queue", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(out.Stdout), &answer); err != nil || out.Status != 0 {
		d.T.Fatalf("queue %q: %v: %s", args, err, out)
	}
	return answer
}

func customerName(line int) string { return fmt.Sprintf("C%06dX", line) }

func writeNames(d *testbed.Desk, prefix string, rows int) string {
	var table strings.Builder
	table.WriteString("name\n")
	for line := 2; line < rows+2; line++ {
		table.WriteString(prefix + customerName(line) + "\n")
	}
	return d.Write(prefix+"in.csv", table.String())
}

func addCustomer() string { return filepath.Join(testbed.Root(), "examples", "add-customer.yaml") }

// savesOn counts how often the programs have each name.
func savesOn(desks ...*testbed.Desk) map[string]int {
	saves := map[string]int{}
	for _, d := range desks {
		for _, c := range customersOf(d) {
			saves[c.Name]++
		}
	}
	return saves
}

func TestLinuxAndWindowsShareABatch(t *testing.T) {
	t.Parallel()
	const rows = 6
	office, linux, windows := testbed.Headless(t), testbed.X11(t), testbed.Wine(t)
	joinQueue(queuetest.Start(t), office, linux, windows)
	linux.Start("customers")
	windows.Start("crm")
	added := queueJSON[batch.Added](office, "add", addCustomer(), "--rows", writeNames(office, "", rows))
	if out := linux.Run("queue", "work", "--until-empty"); out.Status != 3 || len(savesOn(linux)) > 0 || added.Rows != rows {
		t.Fatalf("after %+v, without approval: %s", added, out)
	}
	first := windows.Supervise(windows.Command("queue", "work", "--yes", "--until-empty"))
	windows.Await("a row on Windows", func() bool { return workspaceFile(windows, "records.jsonl") != "" || first.Exited() })
	if out := linux.Run("queue", "work", "--yes", "--until-empty"); out.Status != 0 {
		t.Fatalf("%s\n%s", out, first.Output())
	}
	first.Wait()
	status, saves := queueJSON[batch.Shared](office, "status", "--results", "out.csv"), savesOn(linux, windows)
	if status.Batch != added.Batch || status.Counts["done"] != rows || strings.Count(workspaceFile(office, "out.csv"), ",done,") != rows {
		t.Errorf("%+v\n%s", status, first.Output())
	}
	if len(saves) != rows || len(customersOf(linux))+len(customersOf(windows)) != rows || len(customersOf(windows)) == 0 {
		t.Errorf("the programs have %v\n%s", saves, first.Output())
	}
	if again := queueJSON[batch.Added](office, "add", addCustomer(), "--rows", "in.csv"); again.Rows != 0 || again.Known != rows {
		t.Errorf("added again: %+v", again)
	}
}

func TestServeKeepsSchedulesAndTellsTheWebhook(t *testing.T) {
	t.Parallel()
	told := make(chan string, 1000)
	mock := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		told <- string(body)
	}))
	defer mock.Close()
	d := testbed.Headless(t)
	step := "steps: [{action: write_file, path: '{{name}}.txt', content: x}]"
	approved, other := d.Write("approved.yaml", "format: 1\nparams: [name]\n"+step), d.Write("other.yaml", "format: 1\nparams: [name]\n"+step)
	inbox := filepath.Join(d.Workspace, "inbox")
	d.Configure(fmt.Sprintf(`serve: {auto_approve: [approved]}
notify: {webhook: %q}
schedules:
  - {routine: %[2]q, cron: "@every 2s", set: {name: timed}}
  - {routine: %[3]q, cron: "@every 2s", set: {name: forbidden}}
  - {routine: %[2]q, watch: %[4]q}
`, mock.URL, approved, other, inbox))
	d.Serve()
	d.Await("the folder", func() bool { _, err := os.Stat(inbox); return err == nil })
	d.Write("inbox/in.csv", "name\nann\nbob\n")
	d.Await("the runs", func() bool {
		filed, _ := filepath.Glob(filepath.Join(inbox, "done", "*", "in.*"))
		return len(filed) == 2 && len(told) > 0 && workspaceFile(d, "timed.txt")+workspaceFile(d, "ann.txt")+workspaceFile(d, "bob.txt") == "xxx"
	})
	if body := <-told; !strings.Contains(body, `"status":"refused","routine":"`+other) || workspaceFile(d, "forbidden.txt") != "" {
		t.Errorf("the webhook got %s", body)
	}
	if out := d.Run("schedules"); !strings.Contains(out.Stdout, "not approved") {
		t.Error(out)
	}
}

func TestAutostartOnLinux(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Setenv("XDG_CONFIG_HOME", d.Workspace)
	d.Run("autostart", "on")
	const file = "autostart/deskbot-serve.desktop"
	if entry := workspaceFile(d, file); !strings.Contains(entry, fmt.Sprintf(`deskbot" "serve" "--in" %q`, d.Workspace)) {
		t.Fatal(entry)
	}
	if out := d.Run("autostart", "off"); out.Status != 0 || workspaceFile(d, file) != "" {
		t.Fatal(out)
	}
}

func TestOnWindowsAutostartAndAFileThatIsStillOpen(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	query := func() string {
		line := testbed.WineCommand("reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`)
		return d.Finish(d.Exec(line[0], line[1:]...)).Stdout
	}
	if out := d.Run("autostart", "on", "--work"); !strings.Contains(query(), "deskbot.exe queue work --in") {
		t.Fatal(out, query())
	}
	if out := d.Run("autostart", "off", "--work"); strings.Contains(query(), "deskbot") {
		t.Fatal(out, query())
	}
	d.WindowsTests("./internal/disk", "OpenForWriting")
}
