package e2e

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"deskbot/internal/testbed"
)

// accountsJob is a file of customers for the example upsert-customer: a tenth invalid, and a third there already.
type accountsJob struct {
	*testbed.Desk
	before, want []string          // the lines of the program's own file
	refusals     map[string]string // by code
}

func newAccountsJob(d *testbed.Desk, count int) *accountsJob {
	j := &accountsJob{Desk: d, refusals: map[string]string{}}
	table := "code,name,limit\n"
	for n := 1; n <= count; n++ {
		code, name, limit, mode := fmt.Sprint("K", 1000+n), fmt.Sprint("客户", n), fmt.Sprint(n*50), "新增"
		if n%3 == 1 {
			j.before, mode = append(j.before, "旧,"+code+",旧名称,0,2020-01-01"), "修改"
		}
		if n%10 == 3 {
			limit = "-" + limit
			j.refusals[code] = "额度 " + limit + " 无效"
		} else {
			j.want = append(j.want, strings.Join([]string{mode, code, name, limit}, ","))
		}
		table += code + "," + name + "," + limit + "\n"
	}
	d.Write("in.csv", table)
	d.Write("accounts.csv", strings.Join(j.before, "\n")+"\n")
	d.Write("crash-after.txt", fmt.Sprint("K", 1000+count/2+2))
	return j
}

// saved lists what the program has stored, without the dates.
func (j *accountsJob) saved() (lines []string) {
	for line := range strings.Lines(workspaceFile(j.Desk, "accounts.csv")) {
		lines = append(lines, line[:max(strings.LastIndexByte(line, ','), 0)])
	}
	return lines[len(j.before):]
}

func (j *accountsJob) results() [][]string {
	data, _ := os.ReadFile(filepath.Join(j.Workspace, "in.results.csv"))
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\uFEFF"))).ReadAll()
	if err != nil || len(lines) == 0 {
		j.T.Fatalf("the results are %q: %v", data, err)
	}
	return lines[1:]
}

// run enters the rows, and kills deskbot at some random moments. A row in doubt is decided by the program's own file.
func (j *accountsJob) run(t *testing.T, kills int) {
	executable, err := os.ReadFile(testbed.Lazarus(t, "accounts"))
	if err != nil {
		t.Fatal(err)
	}
	program := j.Platform.Path(j.Write("accounts.exe", string(executable))) // it keeps its files beside itself
	args := []string{
		"routine", "run", "--yes", j.Platform.Path(filepath.Join(testbed.Root(), "examples", "upsert-customer.yaml")),
		"--rows", "in.csv", "--set", "program=" + program,
	}
	var flags []string
	for killed := 0; ; {
		p := j.Supervise(j.Command(append(args, flags...)...))
		flags = nil
		for !p.Exited() && (killed == kills || len(j.saved()) < (killed+1)*len(j.want)/(kills+2)) {
			time.Sleep(20 * time.Millisecond)
		}
		if !p.Exited() {
			time.Sleep(rand.N(2 * time.Second))
			_ = syscall.Kill(p.PID, syscall.SIGKILL) // not its group, which has the program that it launched
			killed++
			j.Await("deskbot's end", func() bool { return syscall.Kill(p.PID, 0) != nil })
			continue
		}
		results := j.results()
		at := slices.IndexFunc(results, func(cells []string) bool { return cells[1] == "in_doubt" })
		if at < 0 {
			if killed < kills {
				t.Fatalf("it ended after %d kills: %s", killed, p.Output())
			}
			t.Logf("%d kills; the last run ended with:\n%s", killed, p.Output()[max(len(p.Output())-600, 0):])
			return
		}
		if !strings.Contains(p.Output(), "did not see it finish") {
			t.Fatalf("a row is in doubt with no kill: %s", p.Output())
		}
		flags = []string{"--in-doubt", "redo"}
		if slices.ContainsFunc(j.saved(), func(line string) bool { return strings.Contains(line, ","+results[at][2]+",") }) {
			flags[1] = "skip"
		}
		t.Logf("%s is in doubt: %s", results[at][2], flags[1])
	}
}

func (j *accountsJob) judge(t *testing.T) {
	if got := slices.Sorted(slices.Values(j.saved())); !slices.Equal(got, slices.Sorted(slices.Values(j.want))) {
		t.Errorf("the program has\n%q\nwant\n%q", got, j.want)
	}
	for _, cells := range j.results() {
		words, invalid := j.refusals[cells[2]]
		status, detail := cells[1], strings.TrimSpace(cells[len(cells)-1])
		if invalid && (status != "rejected" || detail != words) || !invalid && status != "done" && status != "skipped" {
			t.Errorf("the results say %q", cells)
		}
	}
	if signIns := strings.Count(workspaceFile(j.Desk, "sign-ins.txt"), "\n"); signIns != 2 {
		t.Errorf("the program was signed in to %d times, want once at its start and once after its crash", signIns)
	}
}

func TestARoutineDecidesAndOutlivesItsProgram(t *testing.T) {
	t.Parallel()
	j := newAccountsJob(testbed.Wine(t), 5)
	j.run(t, 0)
	j.judge(t)
}

func TestARoutineIsSteppedThroughAtTheTerminal(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Write("r.yaml", "format: 1\nsteps:\n  - {action: write_file, path: a.txt, content: one}\n  - {action: write_file, path: b.txt, content: two}\n")
	person, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer person.Close()
	defer terminal.Close()
	cmd := d.Command("routine", "run", "r.yaml", "--step", "--yes")
	cmd.Stdin = terminal
	p := d.Supervise(cmd)
	for i, answer := range []string{"\n", "q\n"} {
		d.Await("the question", func() bool { return strings.Count(p.Output(), "q = stop\n> ") > i })
		_, _ = person.WriteString(answer)
	}
	p.Wait()
	if cmd.ProcessState.ExitCode() != 130 || workspaceFile(d, "a.txt") != "one" || workspaceFile(d, "b.txt") != "" {
		t.Error(p.Output())
	}
	mustSay(t, d.Run("routine", "show", "r.yaml").Stdout, "2. write_file {path: b.txt")
	d.Write("bad.yaml", "format: 1\nsteps: [{run: bad.yaml}]")
	if out := d.Run("routine", "check", "r.yaml", "bad.yaml"); out.Status != 2 || !strings.Contains(out.Stderr, "cycle") {
		t.Errorf("%s", out)
	}
}
