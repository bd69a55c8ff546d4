package console

import (
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"deskbot/internal/secret"
	"deskbot/internal/testbed/standin"
)

func TestSafetySettingsTakeEffectAndKeepTheRest(t *testing.T) {
	r := newRig(t, "# my notes\nsafety:\n  allow_keys: []\n  deny_words: [old]\n")
	workspace := filepath.Join(r.desk.Dir, "新文件夹")
	r.post("/settings/safety", "confirm", "on", "workspace", `"`+workspace+`"`, "shell_allow", "pip install\r\n\r\n pytest ").
		is(http.StatusOK, "Saved.")
	s := r.config().Safety
	if !slices.Equal(s.ShellAllow, []string{"pip install", "pytest"}) || s.Workspace != workspace || len(s.DenyWords) > 0 ||
		s.AllowKeys == nil || s.AllowApps != nil || !s.Confirm || !strings.Contains(r.configFile(), "# my notes") {
		t.Errorf("got %+v from\n%s", s, r.configFile())
	}
}

func TestAWrongSettingIsShownAgainAndNotSaved(t *testing.T) {
	r := newRig(t, "mcp_servers: [{name: taken, command: x}]\n")
	before, workspace := r.configFile(), r.config().Safety.Workspace
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	for _, c := range [][]string{
		{"/settings/gateway", "listen", taken.Addr().String()},
		{"/settings/gateway", "auto_approve", "clik"},
		{"/settings/safety", "deny_words", "Globex, Initech", "workspace", workspace},
		{"/settings/safety", "http_allow", "erp", "workspace", workspace},
		{"/settings/safety", "allow_keys", "ctrl+nokey", "workspace", workspace},
		{"/settings/safety", "workspace", "relative/folder"},
		{"/settings/safety", "workspace", filepath.Join(r.desk.State, "config.yaml", "below")},
		{"/settings/gateway", "listen", "no port here"},
		{"/settings/servers", "name", "lacks-a-program"},
		{"/settings/servers", "name", "taken", "place", "y"},
		{"/settings/servers", "pasted", `{"mcpServers": {"cut`},
		{"/settings/model", "api_base", "not an address", "provider", "openai", "model_name", "m"},
	} {
		r.post(c[0], c[1:]...).is(http.StatusUnprocessableEntity, `role="alert"`, c[2])
		if r.configFile() != before {
			t.Fatalf("%q changed the file:\n%s", c, r.configFile())
		}
	}
}

func TestServersAreAddedAndRemoved(t *testing.T) {
	r := newRig(t, "mcp_servers:\n  - {name: listed, command: a}\n  - {name: resting, command: b, disabled: true}\n")
	r.post(serversPath, "name", "files", "place", `C:\Program Files\x.exe`, "args", "-y\na b").is(http.StatusOK, "x.exe")
	r.post(serversPath, "pasted", "{\n\t\"mcpServers\": {\"web\": {\"url\": \"https://mcp.invalid/${KEY}\"}}\n}").
		is(http.StatusOK, "web")
	r.post(serversPath, "remove", "listed").is(http.StatusOK)
	servers := r.config().MCPServers
	if len(servers) != 2 || servers[0].Command != `C:\Program Files\x.exe` ||
		!slices.Equal(servers[0].Args, []string{"-y", "a b"}) ||
		servers[1].Allowed != nil || !strings.Contains(r.configFile(), "resting") {
		t.Errorf("got %+v from\n%s", servers, r.configFile())
	}
}

func TestTheTokenShowsOnlyWhenAskedFor(t *testing.T) {
	r := newRig(t, "")
	if page := r.get("/settings/gateway").is(http.StatusOK, "curl "+r.opts.URL); strings.Contains(page.body, gatewayToken) {
		t.Error("the token shows unasked")
	}
	r.get("/settings/gateway?token").is(http.StatusOK, "Bearer "+gatewayToken)
	r.post("/settings/gateway", "auto_approve", "").is(http.StatusOK)
	if unattended := r.config().Serve.AutoApprove; len(unattended) > 0 {
		t.Errorf("%q still runs without asking", unattended)
	}
}

// examinee passes a model's test as a text-only model would.
func examinee(t *testing.T) *standin.Server {
	report := func(req standin.Request) standin.Reply {
		return standin.Calling(`{"action":"report","number":` + regexp.MustCompile(`\d{4}`).FindString(req.Text()) + `}`)
	}
	return standin.New(t, report, standin.Say("I see nothing"))
}

func TestAPastedKeyGoesToTheKeyringAndToItsOwnServerAlone(t *testing.T) {
	keyring.MockInit()
	const key = "sk-pasted-0123456789"
	r, first, second := newRig(t, ""), examinee(t), examinee(t)
	first.Key = key
	choose := func(server *standin.Server, key string) answer {
		return r.post(modelPath, "provider", "openai", "api_base", server.URL+"/v1", "model_name", "scripted", "api_key", key)
	}
	choose(first, "sk-wrong-0123456789").is(http.StatusUnprocessableEntity, "needs a valid key")
	if r.config().Model.Named() {
		t.Fatal("a model that failed its test was saved")
	}

	page := choose(first, key).is(http.StatusOK, "In use")
	if stored, err := secret.Get(r.config().Model.APIKeyKeyring); stored != key || strings.Contains(r.configFile()+page.body, key) {
		t.Fatalf("the keyring has %q (%v), and the file:\n%s", stored, err, r.configFile())
	}

	choose(second, "").is(http.StatusOK, second.URL)
	if sent := second.Requests()[0].Header.Get("Authorization"); sent != "" || r.config().Model.APIKeyKeyring != "" {
		t.Errorf("the other server was sent %q, and the file reads:\n%s", sent, r.configFile())
	}
}

func TestNothingChangesOrStartsWhileAJobRuns(t *testing.T) {
	server := standin.New(t, standin.Do(`{"action":"ask_user","question":"Which customer?"}`))
	r := newRig(t, server.Config())
	run := r.post("/tasks", "task", "ask me").is(http.StatusOK).path
	r.desk.Await("the question", func() bool { return len(r.questions.list()) == 1 })
	r.post("/tasks", "task", "a second task").is(http.StatusUnprocessableEntity, "A job is waiting for your answer", "a second task")
	r.post("/settings/gateway", "auto_approve", "click").is(http.StatusUnprocessableEntity, "A job is waiting")
	r.post(run, "do", "stop").is(http.StatusOK)
	r.desk.Await("the end", func() bool { return strings.Contains(r.get(run).body, "Export as a page") })
	r.get(run).is(http.StatusOK, "Stopped")
}

func TestAnOlderFormDoesNotEraseNewerSettings(t *testing.T) {
	r := newRig(t, "")
	version, workspace := r.get(safetyPath).value("version"), r.config().Safety.Workspace
	const byHand = "safety: {deny_words: [Globex]}\n"
	r.desk.Configure(byHand)
	r.post(safetyPath, "version", version, "workspace", workspace, "deny_words", "").is(http.StatusUnprocessableEntity, "changed elsewhere", "Globex")
	if r.configFile() != byHand {
		t.Errorf("the file is\n%s", r.configFile())
	}
}

func TestHealthTellsOfABrokenFile(t *testing.T) {
	r := newRig(t, "")
	r.desk.Configure("safety: [")
	r.get("/health").is(http.StatusOK, "Not ready", "deskbot does not start")
	r.get(safetyPath).is(http.StatusOK, "would not start again")
}

func TestAServerIsSwitchedOnEditedAndBroughtBack(t *testing.T) {
	r := newRig(t, "")
	const pasted = `{"mcpServers": {"web": {"url": "https://mcp.invalid/a?key=k", "headers": {"X": "y"}, "disabled": true}}}`
	r.post(serversPath, "pasted", pasted).is(http.StatusOK, "Switched off")
	r.post(serversPath, "edit", "web", "enabled", "on", "place", "https://mcp.invalid/a", "limited", "on", "allowed", "read").is(http.StatusOK, "Only: read")
	r.post("/undo", "change", r.post(serversPath, "remove", "web").value("change")).is(http.StatusOK)
	if s := r.config().MCPServers; len(s) != 1 || s[0].URL != "https://mcp.invalid/a?key=k" || s[0].Headers["X"] != "y" || s[0].Allows("write") {
		t.Errorf("got %+v from\n%s", s, r.configFile())
	}
}

func TestAKeyThatCannotBeKeptIsNotTested(t *testing.T) {
	keyring.MockInitWithError(errors.New("org.freedesktop.DBus.Error.ServiceUnknown"))
	r, server := newRig(t, ""), examinee(t)
	page := r.post(modelPath, "provider", "openai", "api_base", server.URL+"/v1", "model_name", "scripted", "api_key", "sk-0123456789").
		is(http.StatusUnprocessableEntity, "has no keyring")
	if len(server.Requests()) > 0 || strings.Contains(page.body, "DBus") {
		t.Errorf("after %d requests:\n%s", len(server.Requests()), page.body)
	}
}
