package console

import (
	"context"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/locate"
	"deskbot/internal/testbed"
)

const gatewayToken = "the-gateway-token"

// rig is a console with no desktop, and a browser that is signed in to it.
type rig struct {
	*Console
	t      testing.TB
	desk   *testbed.Desk
	client *http.Client
}

func newRig(t testing.TB, configuration string) *rig {
	t.Helper()
	d := testbed.Headless(t)
	d.Enter(t)
	t.Chdir(d.Workspace)
	server := httptest.NewUnstartedServer(nil)
	address := "http://" + server.Listener.Addr().String()
	for name, value := range map[string]string{"DISPLAY": "", "OLLAMA_HOST": address, "DESKBOT_MODEL_SERVERS": "none"} {
		t.Setenv(name, value)
	}
	d.Configure(configuration)
	cfg, err := config.Load(config.Source{})
	check(t, err)
	first, err := app.New(cfg, app.Options{})
	check(t, err)
	live := app.NewLive(first, config.Source{})
	jar, _ := cookiejar.New(nil)
	r := &rig{Console: New(live, Options{URL: address, Token: gatewayToken}), t: t, desk: d, client: &http.Client{Jar: jar}}
	server.Config.Handler = r.Console
	server.Start()
	t.Cleanup(func() { _ = r.Close(); server.Close(); _ = live.App().Close() })
	r.get(r.link()).is(http.StatusOK)
	return r
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) link() string {
	link, err := Link(r.desk.State, r.opts.URL)
	check(r.t, err)
	return strings.TrimPrefix(link, r.opts.URL)
}

// stranger is a client of the same console without the cookie.
func (r *rig) stranger() *rig {
	other := *r
	other.client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &other
}

func (r *rig) config() *config.Config { return r.live.App().Config }

func (r *rig) configFile() string {
	data, err := os.ReadFile(filepath.Join(r.desk.State, "config.yaml"))
	check(r.t, err)
	return string(data)
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	path   string // after redirects
	body   string
}

func (r *rig) send(method, path string, form url.Values, header ...string) answer {
	r.t.Helper()
	return r.request(method, path, strings.NewReader(form.Encode()), header...)
}

func (r *rig) request(method, path string, content io.Reader, header ...string) answer {
	r.t.Helper()
	req, err := http.NewRequestWithContext(context.Background(), method, r.opts.URL+path, content)
	check(r.t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	response, err := r.client.Do(req)
	check(r.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(r.t, err)
	return answer{r.t, response.StatusCode, response.Header, response.Request.URL.Path, string(body)}
}

func (r *rig) get(path string, header ...string) answer {
	r.t.Helper()
	return r.send(http.MethodGet, path, nil, header...)
}

// post sends one of the console's own forms, with these names and values.
func (r *rig) post(path string, fields ...string) answer {
	r.t.Helper()
	form := url.Values{"form_token": {r.formToken}, "version": {*r.loaded.Load()}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return r.send(http.MethodPost, path, form)
}

func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d\n%s", a.path, a.status, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(a.body), text) {
			a.t.Fatalf("%s lacks %q:\n%s", a.path, text, a.body)
		}
	}
	return a
}

var pages = []string{
	"/", "/unattended", "/approvals", "/sheets", "/routines", "/runs", "/health",
	"/settings/model", "/settings/safety", "/settings/servers", "/settings/gateway",
}

func TestEveryPageIsKnownAsTheConsoleAndLoadsNothingFromOutside(t *testing.T) {
	r := newRig(t, "")
	outside := regexp.MustCompile(`(src|href|action)="([^/#]|//)|style=|<script>| on[a-z]+=`)
	for _, path := range append(pages, "/nowhere", "/runs/none") {
		for language, word := range map[string]string{"en-GB,zh": "Settings", "zh-CN,en": "设置"} {
			page := r.get(path, "Accept-Language", language)
			if !strings.Contains(page.body, "<title>"+locate.ConsoleTitle) || !strings.Contains(page.body, word) {
				t.Errorf("%s in %s lacks the title or %q", path, language, word)
			}
			if found := outside.FindString(page.body); found != "" || strings.Contains(page.body, "%!") {
				t.Errorf("%s in %s has %q or a misfilled phrase:\n%s", path, language, found, page.body)
			}
			if page.header.Get("Content-Security-Policy") != securityPolicy {
				t.Errorf("%s has no security policy", path)
			}
		}
	}
	if sheet := r.get("/console.css").body; strings.Contains(sheet, "var(") {
		t.Errorf("the style sheet has a colour that is not in the palette")
	}
}

func TestPreferencesLastAndLeadNowhereElse(t *testing.T) {
	r := newRig(t, "")
	r.post("/preferences", "lang", "zh-CN", "back", "/runs").is(http.StatusOK, "还没有运行记录")
	r.post("/preferences", "scheme", "dark", "back", "//elsewhere.invalid/").is(http.StatusNotFound, "页面不存在")
	sheet := r.get("/console.css").body
	if !strings.Contains(sheet, "color-scheme: dark;") || strings.Contains(sheet, "color-scheme: light;") {
		t.Error("the style sheet is not the dark one")
	}
}
