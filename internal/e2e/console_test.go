package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// consoleScene is a person at the console, with a form for deskbot to work and a scripted model at Ollama's address.
type consoleScene struct {
	*consoleTab
	model *standin.Server
	form  *testbed.Program
}

func newConsoleScene(t *testing.T, scripts bool) *consoleScene {
	t.Helper()
	d := testbed.X11(t)
	model := standin.New(t)
	model.Capabilities = []string{"completion", "tools"}
	d.Setenv("OLLAMA_HOST", model.URL)
	d.Setenv("DESKBOT_TOKEN", "the-gateways-token")
	form := d.Start("form")
	return &consoleScene{consoleTab: openConsoleTab(t, d, scripts), model: model, form: form}
}

// thinking is a model's turn with words and one action.
func thinking(words, call string) standin.Step {
	reply := standin.Calling(call)
	reply.Text = words
	return standin.Always(reply)
}

func (s *consoleScene) firstUse() {
	s.shows("h1", "Welcome to deskbot")
	s.photograph("welcome")
	s.model.Then(func(req standin.Request) standin.Reply {
		return standin.Calling(`{"action":"report","number":` + regexp.MustCompile(`\d{4}`).FindString(req.Text()) + `}`)
	})
	s.press("Test and use")
	s.shows("main", "it calls tools")
	s.press("Give a task")
	s.shows("main", "Model: scripted")
	s.await(`[...document.querySelectorAll("#window option")].map(e => e.value).join() == ",Customer form"`)
}

func (s *consoleScene) approval() {
	s.model.Then(
		thinking("The name comes first.", `{"action":"type","target":{"text":"Name"},"text":"Ada Lovelace"}`),
		thinking("The name is in. Now I save the record.", `{"action":"click","target":{"text":"Save","type":"button"}}`),
		standin.Do(`{"action":"done","success":true,"summary":"The customer is saved.","expect":{"text":"Saved Ada Lovelace"}}`))
	s.giveTask("Add the customer Ada Lovelace, and save the record", "Customer form")
	s.shows(".question", "Ada Lovelace")
	if name := s.form.State().Fields["Name"]; name != "" {
		s.t.Fatalf("%q was typed before it was approved", name)
	}
	s.press("Approve")
	s.shows(".question h2", "Save")
	s.picturesShow(".question")
	save := s.form.State().Centre("Save")
	s.await(`document.querySelector(".question .target").isPointInFill(new DOMPoint(%s, %s))`, save.X, save.Y)
	s.photograph("approval")
	s.press("Approve")
	s.shows("#run", "The customer is saved.")
	s.form.AwaitField("Status", "Saved Ada Lovelace")
}

func (s *consoleScene) stop() {
	s.model.Then(standin.Always(standin.Reply{Text: "Let me think", Stall: true}))
	s.giveTask("Think for ever", "")
	s.shows("#steps", "is thinking")
	s.press("Pause")
	s.shows("#run", "Paused")
	s.press("Resume")
	s.shows("#run", "Running")
	s.press("Stop")
	s.shows("#run .badge", "Stopped")
}

func (s *consoleScene) replay() {
	s.press("Runs")
	s.photograph("runs")
	s.press("Add the customer")
	s.picturesShow("#steps")
	s.await(`["Before", "After", "you approved it", "The name comes first."].every(w => document.body.innerText.includes(w))`)
	s.await(`document.querySelector("#steps .point") && document.querySelector("#steps .area")`)
	s.photograph("run")
}

// routine saves the run on the page, and runs it with another value while the model's script is at its end.
func (s *consoleScene) routine() {
	s.await(`document.querySelector("details.card").open = true`)
	s.fill("#routine", "add-customer")
	s.fill("#name-0", "name")
	s.press("Save the routine")
	s.press("Routines")
	s.photograph("routines")
	s.press("add-customer")
	s.photograph("routine")
	s.await(`document.querySelector("details.card").open = true`)
	s.fill("#param-name", "张三")
	s.press("Start")
	s.shows(".question", "add-customer")
	s.photograph("routine-approval")
	s.press("Approve")
	s.shows("#run .badge", "Done")
	s.form.AwaitField("Status", "Saved 张三")
}

func (s *consoleScene) menuPath() {
	s.model.Then(standin.Do(`{"action":"select","value":"File > Export > CSV"}`), standin.Done())
	s.open("/")
	s.fill("#window", "Customer form")
	s.await(`document.activeElement.id == "task"`)
	s.do(chromedp.KeyEvent("Export the customers"), chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	s.shows(".question", "CSV")
	s.desk.Await("the console to take the focus", func() bool {
		return strings.Contains(s.desk.Tool("xdotool", "getactivewindow", "getwindowname"), "deskbot console")
	})
	s.press("Approve")
	s.form.AwaitEvents("Save", "CSV")
	s.shows("#run .badge", "Done")
}

func (s *consoleScene) refusal() {
	const markup = `<img src=x onerror="document.title='taken'">`
	remove := `{"action":"click","target":{"text":"Delete","near":"Alice"}}`
	s.model.Then(thinking(markup, remove), standin.Do(`{"action":"ask_user","question":"Whom shall I delete?"}`), standin.Do(remove))
	before := s.form.State().Events
	s.giveTask("Tidy up the list", "Customer form")
	s.shows(".question", "Take care")
	s.shows("#steps", markup)
	s.do(chromedp.SendKeys(chromedp.CSS(".question .reply"), "not Alice"+kb.Enter)) // Enter must not approve
	s.shows(".question", "Whom shall I delete?")
	s.photograph("question")
	s.fill(".question .reply", "没有人")
	s.press("Answer")
	s.shows(".question", "Take care")
	s.press("Refuse")
	s.shows("#run .badge", "Refused")
	requests := s.model.Requests()
	if told := requests[len(requests)-1].Text(); !strings.Contains(told, "not Alice") || !strings.Contains(told, "没有人") {
		s.t.Errorf("the model was told:\n%s", told)
	}
	if after := s.form.State().Events; !slices.Equal(after, before) {
		s.t.Errorf("a refused click arrived: %q", after)
	}
}

func (s *consoleScene) gateway() {
	s.open("/approvals")
	s.photograph("approvals")
	answered := make(chan action.Result, 1)
	go func() {
		var result action.Result
		defer func() { answered <- result }()
		req, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/gui/action",
			strings.NewReader(`{"action":"write_file","path":"asked.txt","content":"approved"}`))
		req.Header.Set("Authorization", "Bearer the-gateways-token")
		req.Header.Set("Content-Type", "application/json")
		if response, err := http.DefaultClient.Do(req); err == nil {
			defer response.Body.Close()
			_ = json.NewDecoder(response.Body).Decode(&result) // a result that is not OK fails the test
		}
	}()
	s.shows(".question", "asked by: gateway")
	s.press("Approve")
	result := <-answered
	if written, _ := os.ReadFile(filepath.Join(s.desk.Workspace, "asked.txt")); !result.OK || string(written) != "approved" {
		s.t.Errorf("the file holds %q after %+v", written, result)
	}
}

// play runs the parts of one visit to the console, each of which starts where the last one ended.
func (s *consoleScene) play(parts ...func()) {
	for _, part := range parts {
		part()
	}
}

func TestConsole(t *testing.T) {
	s := newConsoleScene(t, true)
	s.play(s.firstUse, s.approval, s.menuPath, s.refusal, s.stop, s.gateway, s.replay, s.routine)
	for _, path := range []string{"/", "/health", "/settings/model", "/settings/safety", "/settings/servers", "/settings/gateway"} {
		s.open(path)
		s.await(`document.documentElement.scrollWidth <= innerWidth`)
		s.await(`[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].every(e => e.labels.length || e.ariaLabel)`)
		s.photograph("page" + strings.ReplaceAll(path, "/", "-"))
	}
}

func TestConsoleWithScriptsOff(t *testing.T) {
	t.Setenv("DESKBOT_SCREENSHOTS", "")
	s := newConsoleScene(t, false)
	s.await(`matchMedia("(scripting: none)").matches`)
	s.play(s.firstUse, s.approval, s.stop, s.gateway, s.replay)
}
