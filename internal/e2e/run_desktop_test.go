package e2e

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

const (
	typeAda      = `{"action":"type","target":{"text":"Name"},"text":"Ada"}`
	clickSave    = `{"action":"click","target":{"text":"Save"}}`
	clickNothing = `{"action":"click","target":{"text":"Nothing"}}`
	doneAndSaved = `{"action":"done","summary":"saved","success":true,"expect":{"text":"Saved Ada"},"timeout":1}`
)

// onForm runs tests in which a scripted model works a fresh form, all on one display.
func onForm(t *testing.T, desk *testbed.Desk, name string, test func(t *testing.T, d *testbed.Desk, form *testbed.Program)) {
	t.Run(name, func(t *testing.T) {
		d := desk.For(t)
		test(t, d, d.Start("form"))
	})
}

func TestRunOnADesktop(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK)

	onForm(t, desk, "done is checked against the screen", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		server := standin.New(t, standin.Do(typeAda, doneAndSaved), standin.Done(), standin.Do(clickSave, doneAndSaved))
		d.Configure(server.Config())
		end, _ := mustEnd(d, journal.Done, 0, "--yes", "save Ada")
		form.AwaitEvents("Save")
		if !end.Verified || end.Steps != 3 {
			t.Fatalf("ended as %+v", end)
		}
		mustSay(t, server.Requests()[1].Text(), "EXPECTATION_FAILED", `: "Ada"`)
	})

	onForm(t, desk, "what stood there all along proves nothing", func(t *testing.T, d *testbed.Desk, _ *testbed.Program) {
		d.Configure(standin.New(t, standin.Do(typeAda, `{"action":"done","summary":"","expect":{"text":"Save"}}`)).Config())
		if end, _ := mustEnd(d, journal.Done, 0, "--yes", "save Ada"); end.Verified {
			t.Errorf("ended as %+v", end)
		}
	})

	onForm(t, desk, "a click that does nothing is sent once", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		again := standin.Do(clickNothing, clickSave)
		server := standin.New(t, again, again, again, standin.Done())
		d.Configure(server.Config())
		mustEnd(d, journal.Stuck, 1, "--yes", "press it")
		mustSay(t, server.Requests()[2].Text(), "NO_CHANGE", "not run", "You have repeated this")

		server = standin.New(t, standin.Do(clickNothing), standin.Done(), standin.Done())
		d.Configure(server.Config())
		mustEnd(d, journal.Failed, 1, "--yes", "--resume", "last")
		mustSay(t, server.Requests()[1].Text(), "Task: press it", "Done so far", "not sent again")
		form.AwaitEvents("Nothing")
	})

	onForm(t, desk, "a model without native calls", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		server := standin.New(t, standin.Say("I would click {"+`"action":"click",`),
			standin.Say(`Sure! {"action":"type","target":"Name","text":42,"reason":"the task says so"} Shall I go on?`),
			standin.Say(`{"action":"click","target":"Save","force":true}`),
			standin.Say(`{"action":"click","target":"Save","count":"1"}`), standin.Say(`{"action":"done","summary":"ok"}`))
		server.Capabilities, server.Size = []string{"completion"}, "1.7B"
		d.Configure("model: " + server.Settings("ollama", "prompt: full"))
		mustEnd(d, journal.Done, 0, "--yes", "save 42")
		form.AwaitField("Status", "Saved 42")
		form.AwaitEvents("Save")
		mustSay(t, server.Requests()[3].Text(), "You wrote:\nI would click", `unknown key \"force\"`)
		mustSay(t, string(server.Requests()[0].Format), `"enum":["click"]`)
	})

	onForm(t, desk, "a dry run plans three dialogs", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		var script []standin.Step
		for _, button := range []string{"Wizard", "Next", "Continue", "Finish"} {
			script = append(script, standin.Do(`{"action":"click","target":{"text":"`+button+`"}}`))
		}
		server := standin.New(t, append(script, standin.Do(doneAndSaved))...)
		d.Configure(server.Config())
		_, out := mustEnd(d, journal.Planned, 0, "--dry-run", "go through the wizard")
		mustSay(t, server.Requests()[1].Text(), "rest of your plan")
		if events := form.State().Events; len(events) > 0 || strings.Count(out.Stdout, `"located":false`) != 3 {
			t.Errorf("the form got %q: %s", events, out)
		}
	})
}

func TestRunWithEyes(t *testing.T) {
	t.Parallel()
	desk := testbed.New(t, testbed.GTK, testbed.Screen("1920x1080"))

	onForm(t, desk, "a model's own coordinates", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		at := form.State().Centre("Save")
		for _, convention := range []string{"pixels", "per_mille", "fraction"} {
			server := standin.New(t, standin.Do(`{"action":"screenshot"}`), func(req standin.Request) standin.Reply {
				extent := map[string]image.Point{"pixels": req.Pictures[0].Bounds().Max, "per_mille": {1000, 1000}, "fraction": {1, 1}}[convention]
				return standin.Calling(fmt.Sprintf(`{"action":"click","target":{"x":%f,"y":%f},"expect":"nothing"}`,
					float64(at.X*extent.X)/1920, float64(at.Y*extent.Y)/1080))
			}, standin.Done())
			d.Configure(server.Config("coordinates: " + convention))
			_, out := mustEnd(d, journal.Done, 0, "--yes", "press Save")
			mustSay(t, out.Stdout, fmt.Sprintf(`"point":[%d,%d]`, at.X, at.Y))
		}
		form.AwaitEvents("Save", "Save", "Save")
	})

	onForm(t, desk, "vision false", func(t *testing.T, d *testbed.Desk, _ *testbed.Program) {
		server := standin.New(t, standin.Do(`{"action":"screenshot"}`), standin.Do(`{"action":"look_at_screen","query":"what?"}`),
			standin.Do(`{"action":"click","target":{"describe":"the button"}}`), standin.Done(), standin.Done())
		d.Configure(server.Config("vision: false"))
		mustEnd(d, journal.Failed, 1, "--yes", "look")
		for _, req := range server.Requests() {
			if req.Pictures != nil || slices.Contains(req.Tools, "screenshot") || slices.Contains(req.Tools, "look_at_screen") {
				t.Errorf("it got %d pictures and the tools %q", len(req.Pictures), req.Tools)
			}
		}
	})

	onForm(t, desk, "a vision model lends its eyes", func(t *testing.T, d *testbed.Desk, form *testbed.Program) {
		planner := standin.New(t, standin.Do(`{"action":"look_at_screen","query":"which colour?"}`,
			`{"action":"click","target":{"describe":"the button that saves"}}`), standin.Done())
		eyes := standin.New(t, standin.Say("mostly grey"), func(standin.Request) standin.Reply {
			run, err := journal.Read(d.State+"/logs", "last") // it says where the first picture lay
			if err != nil {
				return standin.Reply{Text: err.Error()}
			}
			p := form.State().Centre("Save").Sub(run.Attempts()[0].Result.After.Box.Rect().Min)
			return standin.Reply{Text: fmt.Sprintf("[%d,%d,%d,%d]", p.X-15, p.Y-20, p.X+35, p.Y+24)}
		})
		d.Configure(planner.Config("vision: false") + "vision_model: " + eyes.Settings("anthropic", "family: claude"))
		end, out := mustEnd(d, journal.Done, 0, "--yes", "save")
		form.AwaitEvents("Save")
		mustSay(t, planner.Requests()[1].Text(), "mostly grey")
		mustSay(t, out.Stdout, `"via":"vision"`)
		if planner.Requests()[1].Pictures != nil || end.Usage.Output != 4*20 {
			t.Errorf("ended as %+v", end)
		}
	})
}
