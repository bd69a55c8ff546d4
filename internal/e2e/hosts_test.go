//go:build linux && hosts

package e2e

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"deskbot/internal/testbed"
)

// realHost says how a host is run without a person, against a model at a URL, with its telemetry off. Its one other
// setting is its own permission to call deskbot's tools.
type realHost struct {
	name, file string // file takes the printed settings, and is named from the project's folder
	prepare    func(home *testbed.Desk, model string) (args []string)
}

const hostTask = "Add the customer."

var realHosts = []realHost{
	{"claude-code", ".mcp.json", func(h *testbed.Desk, model string) []string {
		h.Env = append(h.Env, "ANTHROPIC_BASE_URL="+model, "ANTHROPIC_API_KEY=scripted",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
		return []string{"-p", hostTask, "--allowedTools", "mcp__deskbot"}
	}},
	{"codex", "../home/.codex/config.toml", func(_ *testbed.Desk, model string) []string {
		args := []string{"exec", "--skip-git-repo-check"}
		for _, setting := range []string{
			`model="scripted"`, `model_provider="scripted"`, `model_providers.scripted={name="scripted",base_url="` + model + `/v1"}`,
			"analytics.enabled=false", "feedback.enabled=false", "check_for_update_on_startup=false", `otel.metrics_exporter="none"`,
			`mcp_servers.deskbot.default_tools_approval_mode="approve"`,
		} {
			args = append(args, "-c", setting)
		}
		return append(args, hostTask)
	}},
	{"gemini", "../home/.gemini/settings.json", func(h *testbed.Desk, model string) []string {
		h.Write(".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"telemetry":{"enabled":false},
			"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`)
		policy := h.Write("policy.toml", "[[rule]]\nmcpName = \"deskbot\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n")
		h.Env = append(h.Env, "GOOGLE_GEMINI_BASE_URL="+model, "GEMINI_API_KEY=scripted", "GEMINI_CLI_TRUST_WORKSPACE=true")
		return []string{"-p", hostTask, "--model", "scripted", "--policy", policy}
	}},
}

// run gives the host the printed settings, an empty home, and no variables but those of a desktop session. It returns
// the results that the model was shown.
func (h realHost) run(d formDesk, flags string, script ...hostStep) []string {
	printed := d.Run(append([]string{"mcp", "--print-config", h.name}, strings.Fields(flags)...)...)
	if printed.Status != 0 {
		d.t.Fatal(printed)
	}
	model, home := newHostModel(d.t, script...), d.For(d.t)
	line := testbed.MCPHost(d.t, h.name)
	home.Env = slices.DeleteFunc(home.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains([]string{"DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "LANG"}, name)
	})
	home.Env = append(home.Env, "HOME="+d.Home, "PATH="+filepath.Dir(line[0])+":/usr/bin:/bin")
	home.Write(h.file, printed.Stdout)
	args := h.prepare(home, model.URL)
	out := home.Finish(home.Exec(line[0], append(line[1:], args...)...))
	shown := model.shown()
	if out.Status != 0 || len(shown) != len(script) {
		d.t.Fatalf("the model was shown %q\n%s", shown, out)
	}
	return shown
}

func eachHost(t *testing.T, test func(d formDesk, host realHost)) {
	interfaces, err := net.Interfaces()
	if err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		t.Fatalf("the hosts run only where there is no network but loopback, as under `make test-hosts`: %v %v", interfaces, err)
	}
	for _, host := range realHosts {
		t.Run(host.name, func(t *testing.T) {
			desk := testbed.X11(t)
			test(formDesk{desk, t, desk.Start("form")}, host)
		})
	}
}

var fillIn = []hostStep{
	always(`{"action":"observe"}`),
	always(typeInto("Name", "Ada")),
	always(typeInto("客户名称", "张三")),
	always(`{"action":"select","target":{"text":"Country"},"value":"France"}`),
}

const saveAda = `{"action":"click","target":{"text":"Save"},"expect":{"text":"Saved Ada"}}`

func (d formDesk) wantSavedOnce() {
	d.t.Helper()
	state := d.form.State()
	if f := state.Fields; f["Name"] != "Ada" || f["客户名称"] != "张三" || f["Country"] != "France" || !slices.Equal(state.Events, []string{"Save"}) {
		d.t.Errorf("the form has %v after %q", f, state.Events)
	}
}

// The save is part of a call that outlasts the answer's limit, and the model makes that call twice.
func TestHostsFillInTheFormWithYes(t *testing.T) {
	eachHost(t, func(d formDesk, host realHost) {
		long := always(`{"action":"batch","actions":[` + saveAda + `,{"action":"wait","expect":{"file":"go.txt"},"timeout":200}]}`)
		wait := func(last string) string {
			if err := os.WriteFile(filepath.Join(d.Workspace, "go.txt"), []byte("go"), 0o600); err != nil {
				d.t.Error(err)
			}
			id := regexp.MustCompile(`run\\*":\\*"(\w+)|$`).FindStringSubmatch(last)[1] // Gemini CLI escapes an error's text
			return `{"action":"wait_run","run":"` + id + `"}`
		}
		shown := host.run(d, "--yes", append(slices.Clone(fillIn), long, long, wait)...)
		d.wantSavedOnce()
		mentionsAll(d.t, shown[0], `button "Save"`) // as plain text, with no escapes
		mentionsAll(d.t, shown[4], "RUNNING", "still at work")
		mentionsAll(d.t, shown[5], "RUNNING", "nothing was sent now")
		mentionsAll(d.t, shown[6], `"action":"wait","ok":true`)
	})
}

func TestHostsFillInTheFormWithApprovalInTheConsole(t *testing.T) {
	eachHost(t, func(d formDesk, host realHost) {
		approved := approveInConsole(d)
		host.run(d, "", append(slices.Clone(fillIn), always(saveAda))...)
		d.wantSavedOnce()
		if approved.Load() != 4 {
			d.t.Errorf("the person approved %d writes", approved.Load())
		}
	})
}

func TestHostsWithNobodyToAskWriteNothingAndGetTheRemedy(t *testing.T) {
	eachHost(t, func(d formDesk, host realHost) {
		shown := host.run(d, "", fillIn[:2]...)
		mentionsAll(d.t, shown[1], "NEEDS_APPROVAL", "open the console", "--yes")
		if name := d.form.State().Fields["Name"]; name != "" {
			d.t.Errorf("%q was typed", name)
		}
	})
}

// approveInConsole plays a person who has the console open, and says yes to each question. It returns their count.
func approveInConsole(d formDesk) *atomic.Int32 {
	site, server := d.Serve()
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	// visit gets a page, or posts a form to it.
	visit := func(address string, form url.Values) string {
		send := browser.Get
		if form != nil {
			send = func(address string) (*http.Response, error) { return browser.PostForm(address, form) }
		}
		response, err := send(address)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body)
		return string(page)
	}
	link := regexp.MustCompile(`http://\S+/enter\S+`)
	d.Await("the console's link", func() bool { return link.MatchString(server.Output()) })
	visit(link.FindString(server.Output()), nil)

	var approved atomic.Int32
	question, token := regexp.MustCompile(`action="(/approvals/\w+)"`), regexp.MustCompile(`name="form_token" value="([^"]+)"`)
	go func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			page := visit(site+"/approvals", nil)
			if path := question.FindStringSubmatch(page); path != nil {
				approved.Add(1)
				visit(site+path[1], url.Values{"answer": {"yes"}, "form_token": {token.FindStringSubmatch(page)[1]}})
			}
		}
	}(d.t.Context())
	return &approved
}
