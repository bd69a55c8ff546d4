package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"deskbot/internal/scene"
	"deskbot/internal/testbed"
)

// enterThroughKills enters rows while killing deskbot at random moments. At a row in doubt it does what the user is told
// to do: it looks in the program's own file, and decides.
func enterThroughKills(t *testing.T, d *testbed.Desk, rows, kills int) {
	d.Start("crm")
	began := time.Now()
	learnEntry(d)
	span, want := time.Since(began), writeCustomers(d, rows)
	decisions := map[string]int{}
	entered := func() int { return strings.Count(workspaceFile(d, "records.jsonl"), "\n") }
	var flags []string
	for killed := 0; ; {
		cmd := d.Command(append([]string{"routine", "run", "--yes", "enter", "--rows", "in.csv"}, flags...)...)
		// Each kill keeps to its share of the rows, so that some are left for the last, however the machine's pace changes.
		ahead := rand.N((rows-1)/kills - 1)
		from, started, p := entered()+ahead, time.Now(), d.Supervise(cmd)
		for !p.Exited() && entered() < from {
			time.Sleep(5 * time.Millisecond)
		}
		if ahead > 0 && !p.Exited() {
			span = time.Since(started) / time.Duration(ahead) // a row's time at the present pace
		}
		deadline := time.Now().Add(rand.N(span))
		for flags = nil; !p.Exited() && (killed == kills || time.Now().Before(deadline) && entered() <= from+1); {
			time.Sleep(5 * time.Millisecond)
		}
		if !p.Exited() {
			_ = syscall.Kill(-p.PID, syscall.SIGKILL)
			p.Wait()
			killed++
			continue
		}
		if cmd.ProcessState.ExitCode() == 0 {
			if t.Logf("%d kills; rows in doubt: %v", killed, decisions); killed < kills {
				t.Errorf("the rows ran out after %d kills", killed)
			}
			break
		}
		if !strings.Contains(p.Output(), "did not see it finish") {
			t.Fatalf("after %d kills: %s", killed, p.Output())
		}
		results, decision := workspaceFile(d, "in.results.csv"), "redo"
		if slices.ContainsFunc(customersOf(d), func(c customer) bool { return strings.Contains(results, "in_doubt,"+c.Name+",") }) {
			decision = "skip"
		}
		decisions[decision]++
		flags = []string{"--in-doubt", decision}
	}
	mustHaveCustomers(d, want)
}

func TestRowsOutliveKills(t *testing.T) {
	t.Parallel()
	enterThroughKills(t, testbed.Wine(t), 5, 2)
}

func TestOneApprovalCoversARoutineUntilItChanges(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	source := "format: 1\nsteps:\n  - {action: write_file, path: a.txt, content: one}\n  - {action: write_file, path: b.txt, content: two}\n"
	d.Write("r.yaml", source)
	routineExits(d, 0, "r.yaml")
	if _, out := runRoutine(d, "r.yaml"); out.Status != 3 {
		t.Errorf("--yes was remembered: %s", out)
	}

	person, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer person.Close()
	defer terminal.Close()
	cmd := d.Command("routine", "run", "r.yaml")
	cmd.Stdin = terminal
	p := d.Supervise(cmd)
	d.Await("the question", func() bool { return strings.Contains(p.Output(), "y = yes") })
	mustSay(t, p.Output(), "2. write_file {path: b.txt")
	_, _ = io.WriteString(person, "y\n")
	if p.Wait(); cmd.ProcessState.ExitCode() != 0 {
		t.Fatal(p.Output())
	}

	if _, out := runRoutine(d, "r.yaml"); out.Status != 0 {
		t.Errorf("the yes was forgotten: %s", out)
	}
	d.Write("r.yaml", strings.Replace(source, "one", "three", 1))
	if outcome, out := runRoutine(d, "r.yaml"); out.Status != 3 || workspaceFile(d, "a.txt") != "one" || !strings.Contains(outcome.Summary, "changed") {
		t.Errorf("the yes covered another file: %s", out)
	}
}

// person works a program through xdotool, pausing before each step until the recorder has had time to look.
type person struct {
	*testbed.Desk
	program *testbed.Program
}

func (p person) do(args ...string) {
	p.T.Helper()
	time.Sleep(personPace())
	p.Tool("xdotool", args...)
}

func (p person) clickAt(at image.Point) {
	p.do("mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "sleep", "0.1", "click", "1")
}

func (p person) click(label string) { p.clickAt(p.program.State().Centre(label)) }

// choose clicks an item of a menu or list, whose place the program does not tell.
func (p person) choose(name string) {
	var doc scene.Document
	at := -1
	p.Await(name, func() bool {
		doc = scene.Document{}
		_ = json.Unmarshal([]byte(p.See("--json", "--window", "Customer")), &doc)
		at = slices.IndexFunc(doc.Elements, func(e scene.ElementEntry) bool { return scene.SameName(e.Name, name) })
		return at >= 0
	})
	p.clickAt(scene.Centre(doc.Elements[at].Box.Rect()))
}

// personPace is longer on a busy machine: nothing outside the recorder shows when it has looked.
var personPace = sync.OnceValue(func() time.Duration {
	var load float64
	if data, err := os.ReadFile("/proc/loadavg"); err == nil {
		_, _ = fmt.Sscan(string(data), &load)
	}
	return time.Duration((0.6 + load/5) * float64(time.Second))
})

func TestARecordingReplaysAndHoldsNoPassword(t *testing.T) {
	t.Parallel()
	testbed.On(t, []testbed.Platform{testbed.GTK, testbed.Windows{}}, func(t *testing.T, d *testbed.Desk) {
		form := d.Start("form")
		recorder := d.Supervise(d.Command("routine", "record", "shown", "--window", "Customer", "--param", "name=Ada"))
		d.Await("the recorder", func() bool { return strings.Contains(recorder.Output(), "Recording") || recorder.Exited() })

		p := person{d, form}
		p.click("Name")
		p.do("type", "--delay", "40", "Adx\ba")
		p.click("Password")
		p.do("type", "--delay", "40", "hunter2-long")
		p.click("Subscribe")
		p.click("Country")
		p.choose("France")
		p.choose("File")
		p.choose("New")
		p.click("Save")
		form.AwaitField("Status", "Saved Ada")
		time.Sleep(personPace())
		d.Run("stop")
		recorder.Wait()

		source := savedRoutine(d, "shown")
		t.Log(recorder.Output(), source)
		menuChoice := "value: File > New"
		if !(formDesk{Desk: d}).hasMenuTree() { // File is then a mere text, and the step's target
			menuChoice = "value: New"
		}
		mustSay(t, source, `text: "{{name}}"`, `"{{secret:password}}"`, `value: France`, menuChoice, `{text: "Saved {{name}}"}`)
		if out := d.Finish(d.Exec("grep", "-r", "hunter", d.State)); out.Status != 1 {
			t.Errorf("the password was stored: %s", out)
		}

		d.Configure("secrets: {password: {env: FORM_PASSWORD}}")
		d.Setenv("FORM_PASSWORD", "another-one")
		routineExits(d, 0, "shown", "--set", "name=李四")
		form.AwaitEvents("New", "Save", "New", "Save")
		if fields := form.State().Fields; fields["Name"] != "李四" || fields["Password"] != "another-one" || fields["Subscribe"] != "true" {
			t.Errorf("the form holds %q", fields)
		}
	})
}
