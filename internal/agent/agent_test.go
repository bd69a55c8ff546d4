package agent

import (
	"strings"
	"testing"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/model"
	"deskbot/internal/testbed/standin"
)

// The model is a script, so these test the loop and say nothing of how well a model does a task.
func TestEachEndOfTheLoop(t *testing.T) {
	const (
		typeAda = `{"action":"type","target":{"text":"Name"},"text":"Ada"}`
		save    = `{"action":"click","target":{"text":"Save"}}`
		dud     = `{"action":"click","target":{"text":"Help"}}`
		missing = `{"action":"click","target":{"text":"Print"}}`
	)
	do := standin.Do
	proven := func(text string) standin.Step {
		return do(`{"action":"done","summary":"s","success":true,"timeout":0.01,"expect":{"text":"` + text + `"}}`)
	}
	for name, c := range map[string]struct {
		script   []standin.Step
		unasked  bool // nobody approves
		locked   bool // the desktop is
		status   journal.Status
		verified bool
		received string
		told     string // is in the model's last request
	}{
		"done, with proof": {
			script: []standin.Step{do(typeAda, save), proven("Record saved")},
			status: journal.Done, verified: true, received: "click Name, text Ada, key shift+tab, click Save", told: "Record saved",
		},
		"its own typing is no proof": {
			script: []standin.Step{do(typeAda), proven("Ada")},
			status: journal.Done, received: "click Name, text Ada",
		},
		"a false claim goes back": {
			script: []standin.Step{proven("Record saved"), do(save), proven("Record saved")},
			status: journal.Done, verified: true, received: "click Save", told: "not accepted as done",
		},
		"a failure ends the turn": {
			script: []standin.Step{do(missing, save), do(`{"action":"done","summary":"no","success":false}`)},
			status: journal.Failed, told: "TARGET_NOT_FOUND",
		},
		"success after a failed write": {
			script: []standin.Step{do(dud), standin.Done(), standin.Done()},
			status: journal.Failed, received: "click Help", told: "not accepted as done",
		},
		"success with no desktop": {
			script: []standin.Step{do(typeAda), do(save), standin.Done(), standin.Done()},
			locked: true, status: journal.Failed, told: "NO_DESKTOP",
		},
		"an old text makes up for no failed write": {
			script: []standin.Step{do(dud), proven("Ready"), proven("Ready")},
			status: journal.Failed, received: "click Help", told: "not accepted as done",
		},
		"stuck": {
			script: []standin.Step{do(missing), do(missing), do(missing)},
			status: journal.Stuck, told: lastWarning,
		},
		"out of steps": {
			script: []standin.Step{do(typeAda), do(missing), do(dud), do(save)},
			status: journal.OutOfSteps, received: "click Name, text Ada, key shift+tab, click Help, click Save",
		},
		"nobody to ask": {script: []standin.Step{do(save)}, unasked: true, status: journal.Refused},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := enginetest.New(t) // on the real clock, since the model is behind a socket
			r.Config.GUI.Settle = config.Duration(50 * time.Millisecond)
			window := r.Desk.Open("Orders")
			window.Field("Name")
			window.Button("Help", nil)
			status := window.Label("Ready")
			window.Button("Save", func() { status.SetName("Record saved") })
			if c.locked {
				r.Desk.Before("Windows", func() error { return desktop.ErrNoDesktop })
			}

			server := standin.New(t, c.script...)
			models, err := model.NewChain(config.Model{Provider: "openai", APIBase: server.URL, Name: server.Models[0]})
			if err != nil {
				t.Fatal(err)
			}
			job := r.Job(engine.Options{Yes: !c.unasked})
			job.BeginTask()
			end := Agent{Models: models, Redact: strings.Clone}.Run(t.Context(), job, Task{Text: "Save Ada", MaxSteps: 4})

			requests, received := server.Requests(), strings.Join(r.Desk.Received(), ", ")
			if end.Status != c.status || end.Verified != c.verified || received != c.received || len(requests) != len(c.script) {
				t.Fatalf("it ended as %+v after %d requests, and the program received %q", end, len(requests), received)
			}
			if last := requests[len(requests)-1].Text(); !strings.Contains(last, c.told) {
				t.Errorf("the model was not told %q:\n%s", c.told, last)
			}
		})
	}
}
