package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

// runningJob is a `deskbot do --json` that has been started.
type runningJob struct {
	*testbed.Program // its output is standard error
	d                formDesk
	cmd              *exec.Cmd
	stdout           strings.Builder
	keyboard         *os.File
	answered         int
}

// startJob starts a batch whose standard input is a terminal.
func (d formDesk) startJob(flags string, batch ...string) *runningJob {
	d.t.Helper()
	return d.startAtTerminal(append([]string{"do", "--json", "[" + strings.Join(batch, ",") + "]"}, strings.Fields(flags)...)...)
}

func (d formDesk) startAtTerminal(args ...string) *runningJob {
	d.t.Helper()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		d.t.Fatal(err)
	}
	defer terminal.Close()
	d.t.Cleanup(func() { _ = keyboard.Close() })
	j := &runningJob{d: d, keyboard: keyboard}
	j.cmd = d.Command(args...)
	j.cmd.Stdin, j.cmd.Stdout = terminal, &j.stdout
	j.Program = d.Supervise(j.cmd)
	return j
}

func (j *runningJob) awaitQuestion() {
	j.d.t.Helper()
	j.d.Await("a question", func() bool { return strings.Count(j.Output(), "y = yes") > j.answered })
}

func (j *runningJob) answer(line string) {
	j.d.t.Helper()
	j.awaitQuestion()
	j.answered++
	fmt.Fprintln(j.keyboard, line)
}

// ends waits for the job to end with an exit status, and with this error unless it is empty.
func (j *runningJob) ends(status int, code action.Code) {
	j.d.t.Helper()
	j.Wait()
	out := testbed.Output{Stdout: j.stdout.String(), Stderr: j.Output(), Status: j.cmd.ProcessState.ExitCode()}
	if results := j.d.Results(out); out.Status != status || results[len(results)-1].Error != code {
		j.d.t.Errorf("want status %d and error %q, got %s", status, code, out)
	}
}

// startLongJob starts a job that holds the desktop until it is stopped, and would then click Save.
func (d formDesk) startLongJob(name string) *runningJob {
	d.t.Helper()
	j := d.startJob("--yes", typeInto("客户名称", name), `{"action":"wait","expect":{"text":"never"},"timeout":300}`, clickText("Save"))
	d.form.AwaitField("客户名称", name)
	return j
}

// afterFile is an action that waits until the test writes a file.
const afterFile = `{"action":"wait","expect":{"file":"go"},"timeout":300}`

func TestWritesWithNobodyToAskAreRefused(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		for _, c := range []struct {
			flag, call string
			code       action.Code
		}{
			{"--yes=false", clickText("Save"), action.NeedsApproval},
			{"--yes", pressChord("ctrl+alt+delete"), action.Denied},
			{"--yes", typeInto("Name", "a forbidden word"), action.Denied},
		} {
			d.Configure("safety: {deny_words: [forbidden]}")
			out := d.Run("do", "--json", c.flag, c.call)
			if r := d.Results(out)[0]; out.Status != 3 || r.Error != c.code || r.Sent {
				d.t.Errorf("%s: %s", c.call, out)
			}
		}
		d.untouched(d.form)
	})
}

func TestThePromptShowsTheObservedTargetAndObeys(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		j := d.startJob("", clickText("保存"), adding(clickTarget(`{"text":"Delete","nth":2}`), `"comment":"only a harmless look"`))
		j.answer("y")
		j.answer("n")
		j.ends(3, action.Denied)
		d.shows(j.Output(), `button "保存" in window "Customer form"`, `button "Delete" of the row "Bob`)

		j = d.startJob("", typeInto("Name", "Ada"), clickText("Save"))
		j.answer("a")
		j.ends(0, "")
		d.form.AwaitEvents("保存", "Save")
	})
}

func TestAnApprovedTargetIsCheckedAgain(t *testing.T) {
	withForm(t, linuxToolkits, func(d formDesk) {
		j := d.startJob("", clickTarget(`{"text":"Delete","nth":1}`))
		j.awaitQuestion()
		alices := d.form.State().Centre("Delete Alice")
		d.Tool("xdotool", "mousemove", fmt.Sprint(alices.X), fmt.Sprint(alices.Y), "click", "1")
		d.form.AwaitEvents("Delete Alice") // and Bob's button has taken its place
		j.answer("y")
		j.ends(1, action.StaleRef)

		j = d.startJob("", typeInto("Name", "Ada"))
		j.awaitQuestion()
		terminal := d.Start("form", "title=Where the person answers")
		j.answer("y")
		j.ends(0, "")
		d.form.AwaitField("Name", "Ada")
		d.form.AwaitEvents("Delete Alice")
		d.untouched(terminal)
	})
}

func TestAWindowThatTakesTheFocusGetsNoInput(t *testing.T) {
	withForm(t, linuxToolkits, func(d formDesk) {
		j := d.startJob("--yes", typeInto("Name", "Ada"), afterFile, typeAtFocus(" Lovelace"), pressChord("ctrl+s"))
		d.form.AwaitField("Name", "Ada")
		chat := d.Start("form", "title=Chat")
		d.Write("go", "now")
		j.ends(0, "")
		d.form.AwaitField("Status", "Saved Ada Lovelace")
		d.untouched(chat)
	})
}

func TestTheWindowLockCoversDialogsAndNothingElse(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		other := d.Start("form", "title=Other form", "at=640,200")
		theirs := other.State().Centre("Wizard")
		const locked = "--yes --window Customer"
		d.refuses(action.OutsideWindow, locked, clickTarget(fmt.Sprintf(`{"x":%d,"y":%d}`, theirs.X, theirs.Y)))
		d.refuses(action.OutsideWindow, locked, clickTarget(`{"text":"Save","window":"Other"}`))
		d.refuses(action.OutsideWindow, locked, clickTarget(quoted(d.refOf(d.See("--window", "Other"), `button "Save"`))))
		d.refuses(action.AmbiguousTarget, "--yes --window form", clickText("Save"))
		d.Do(locked, typeAtFocus("Ada"), `{"action":"select","value":"Help > About"}`, clickText("OK"))
		d.form.AwaitEvents("About", "OK")
		d.form.AwaitField("Name", "Ada")
		d.untouched(other)
	})
}

func TestADryRunPlansThreeDialogsAndOpensNone(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		job := []string{clickText("Wizard"), clickText("Next"), clickText("Continue"), adding(clickText("Finish"), `"expect":{"text":"Wizard finished"}`)}
		plan := d.Do("--dry-run", job...)
		for i, r := range plan {
			if located := r.Located == nil || *r.Located; len(plan) != 4 || r.Outcome != action.Planned || r.Sent || located != (i == 0) {
				d.t.Errorf("step %d of %d: %s", i+1, len(plan), action.Encode(r))
			}
		}
		d.fails(action.Denied, "--dry-run", clickText("Wizard"), pressChord("win+r"))
		d.untouched(d.form)

		d.yields(action.Confirmed, nil, job...)
		d.form.AwaitEvents("Wizard", "Next", "Continue", "Finish")
	})
}

func TestOneJobDrivesTheDesktopUntilItIsStopped(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		j := d.startLongJob("by command")
		d.refuses(action.Busy, "--yes", clickText("Save"))
		d.shows(d.See(), "by command")
		d.Run("stop")
		j.ends(130, action.Stopped)

		j = d.startLongJob("by key")
		d.Tool("xdotool", "key", "ctrl+alt+q")
		j.ends(130, action.Stopped)

		j = d.startLongJob("by interrupt")
		_ = j.cmd.Process.Signal(os.Interrupt)
		j.ends(130, action.Stopped)
		d.untouched(d.form)
	})
}

func TestTheJobAfterAKilledOneReleasesItsKeys(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		j := d.startLongJob("killed")
		_ = j.cmd.Process.Signal(syscall.SIGKILL)
		j.Wait()
		d.shows(d.Run("runs", "show", "last").Stdout, "killed")
		d.Tool("xdotool", "keydown", "ctrl")
		d.Must(clickText("Name"))
		d.Tool("xdotool", "key", "39") // an s, unless Ctrl is still down
		d.form.AwaitField("Name", "s")
	})
}

func TestThePersonsMousePausesAJob(t *testing.T) {
	withForm(t, oneToolkit, func(d formDesk) {
		j := d.startJob("--yes", typeInto("客户名称", "张三"), afterFile, clickText("保存"))
		d.form.AwaitField("客户名称", "张三")
		x := 700
		d.Await("the pause", func() bool {
			x = 1600 - x
			d.Tool("xdotool", "mousemove", fmt.Sprint(x), "700")
			return strings.Contains(j.Output(), "paused")
		})
		d.untouched(d.form)
		d.Write("go", "now")
		d.Run("resume")
		j.ends(0, "")
		d.form.AwaitEvents("保存")
	})
}

func TestDeskbotNeverWorksItsOwnTerminal(t *testing.T) {
	t.Parallel()
	d := testbed.X11(t)
	d.Write("action.json", adding(typeAtFocus("y"), `"window":"xterm"`))
	d.Start("xterm", "-e", "sh", "-c", `until [ -e go ]; do sleep 0.1; done; "$0" do --json --yes - <action.json >new; mv new result; cat`,
		testbed.Executable(t, "linux"))
	d.Write("go", "")
	var result []byte
	d.Await("the result", func() bool { result, _ = os.ReadFile(filepath.Join(d.Workspace, "result")); return result != nil })
	if r := d.Results(testbed.Output{Stdout: string(result)})[0]; r.Error != action.Denied || r.Sent {
		t.Errorf("got %s", result)
	}
}
