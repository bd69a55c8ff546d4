package report

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/health"
	"deskbot/internal/lang"
	"deskbot/internal/secret"
)

// Each secret begins with "hush".
const settings = `
model:
  provider: openai
  api_base: https://me:hush-basic@llm.test/v1/hush-in-path?key=hush%2Fquery
  model_name: qwen3-vl
  api_key: hush-api-key   # once hush-in-a-comment
  headers: {name: Bearer hush-header}
  extra_body: {auth: {type: hush-body, pin: 8675309}}
  fallbacks: [{model_name: other, api_key: hush-fallback}]
proxy: http://clerk:hush/pr@xy@proxy.test:8080
secrets: {erp: {env: ERP_PASSWORD}}
safety:
  confirm: false
  allow_keys: []
  shell_allow: [mysql -phush-shell]
  http_allow: ["https://hooks.test/services/hush-hook"]
  hide_apps: [vault]
mcpServers:
  db:
    command: /opt/tools/db-server
    args: [--token=hush-argument, "postgres://app:hush-db-1@db.test/x"]
    env: {name: hush-env, PASSED: "${DB_WORD}"}
  line: {command: "run --key hush-command"}
  crm: {url: "https://crm.test/mcp", bearer_token: 'hush"bearer', oauth: {client_id: id, client_secret: hush-client}}
inputs: [{id: key, default: hush-input}]
`

// newApp returns an app with those settings, on the fake desktop.
func newApp(t *testing.T) (*app.App, *desktoptest.Desktop) {
	home := t.TempDir()
	t.Setenv("DESKBOT_HOME", home)
	t.Setenv("ERP_PASSWORD", "hush-erp-7")
	t.Setenv("DB_WORD", "hush-variable")
	write(t, filepath.Join(home, "config.yaml"), settings)
	cfg, err := config.Load(config.Source{})
	if err != nil {
		t.Fatal(err)
	}
	rig := enginetest.New(t, func(c *config.Config) { *c = *cfg })
	return &app.App{Config: cfg, Vault: secret.New(cfg), GUI: rig.GUI, Engine: rig.Engine}, rig.Desk
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func check(t *testing.T, files Files, file string, wanted ...string) {
	t.Helper()
	for name, data := range files {
		for _, leak := range []string{"hush", "8675309", "vault", "keeper"} {
			if !strings.HasSuffix(name, ".png") && strings.Contains(strings.ToLower(string(data)), leak) {
				t.Errorf("%s has %s:\n%s", name, leak, data)
			}
		}
	}
	for _, text := range wanted {
		if !strings.Contains(string(files[file]), text) {
			t.Errorf("%s lacks %q:\n%s", file, text, files[file])
		}
	}
}

func TestAReportKeepsTheSettingsAndNoSecret(t *testing.T) {
	a, desk := newApp(t)
	desk.OpenAs(desktop.Window{Title: "My Vault", App: "Keeper.exe", PID: 7, Kind: desktop.KindWindow})
	const echoed = `hush-basic hush-in-path hush/query hush-api-key hush-header hush-body 8675309 hush-fallback hush/pr@xy hush-erp-7
		hush-argument hush-db-1 hush-env hush-variable hush\"bearer hush-client hush-hook HUSH-ERP-7`
	write(t, filepath.Join(a.Config.Home, "deskbot.log"), "level=ERROR msg=panic value="+echoed)
	write(t, filepath.Join(a.Config.Home, "deskbot.log.old"), "older "+echoed)
	files, err := Gather(t.Context(), a, health.Findings{
		health.Topic{ID: "model"}.Fail(lang.Same("it answered: "+echoed), health.Problem{}),
		health.Topic{ID: "tree"}.Fine(lang.Same("read the controls of Keeper.exe")),
		health.Topic{ID: "mcp:db"}.Fail(lang.Same(`its program ended; it last printed "using \"hush-unknown\""`), health.Problem{}),
	}, "")
	if err != nil {
		t.Fatal(err)
	}
	if names := strings.Join(files.Names(), " "); names != "config.yaml deskbot.log deskbot.log.old report.json" {
		t.Error(names)
	}
	check(t, files, "config.yaml", "model_name: qwen3-vl", "@llm.test/v1/", "confirm: false", "allow_keys: []", "env: ERP_PASSWORD",
		"command: db-server", "url: https://crm.test/mcp", "PASSED: (left out)", "settle: 2s")
	check(t, files, "report.json", `"version": "dev"`, `"go": "go1.`, "its program ended", "read the controls of (left out)")
	check(t, files, "deskbot.log", "msg=panic")
}

func TestABrokenConfigurationIsReportedByItsLines(t *testing.T) {
	files, err := Unconfigured(t.TempDir(), errors.New("config.json: line 4, column 9: invalid literal: hush-key"))
	if err != nil {
		t.Fatal(err)
	}
	check(t, files, "report.json", `"detail": "line 4"`)
}

func TestASavedWindowShowsNoSecretAndReplays(t *testing.T) {
	a, desk := newApp(t)
	w := desk.Open("Orders of hush-erp-7")
	w.Field("Customer").SetValue("张三")
	private := []*desktoptest.Control{
		w.Field("Password").SetState(desktop.Secret), w.Field("Token").SetValue("hush-header"), w.Label("Signed in with hush-erp-7"),
	}
	private[0].Hold(w.Label("hush-inner-text"))
	w.Button("Save", nil)
	desk.OpenAs(desktop.Window{Title: "Vault", Kind: desktop.KindWindow, Frame: image.Rect(300, 90, 600, 300)}).Label("hush-hidden")

	if _, err := Gather(t.Context(), a, nil, "Vault"); err == nil {
		t.Error("a hidden window was saved")
	}
	files, err := Gather(t.Context(), a, nil, "Orders")
	if err != nil {
		t.Fatal(err)
	}
	check(t, files, "window.json", "张三", "Signed in with {{secret:erp}}")
	path := filepath.Join(t.TempDir(), "report.zip")
	if err := files.Save(path); err != nil {
		t.Fatal(err)
	}

	replay := desktoptest.New()
	if _, err := replay.Replay(path); err != nil {
		t.Fatal(err)
	}
	want, _ := desk.CaptureWindow(t.Context(), w.Info())
	got, _ := replay.Capture(t.Context(), want.Rect)
	for y := want.Rect.Min.Y; y < want.Rect.Max.Y; y++ {
		for x := want.Rect.Min.X; x < want.Rect.Max.X; x++ {
			expected := want.RGBAAt(x, y)
			for _, c := range private {
				if image.Pt(x, y).In(c.Box()) {
					expected.R, expected.G, expected.B = 0x60, 0x60, 0x60
				}
			}
			if got.RGBAAt(x, y) != expected {
				t.Fatalf("the pixel at %d,%d is %v, want %v", x, y, got.RGBAAt(x, y), expected)
			}
		}
	}
}

// The file is a report of the tests' form under Wine, in format 1, which later releases must go on reading.
func TestAStoredReportBecomesATest(t *testing.T) {
	r, form := enginetest.Replay(t, "testdata/form.zip")
	named := func(name string) *desktoptest.Control {
		return form.Find(func(node desktop.Node) bool { return node.Name == name })
	}
	status := named("Ready")
	named("Save").OnClick(1, func() { status.SetName("Saved") })
	r.WantError(`{"action":"click","target":"Archive","timeout":0.1}`, action.TargetDisabled, "")
	r.Want(`{"action":"type","target":"Account","text":"A-17"}`, action.Confirmed)
	r.Want(`{"action":"click","target":"Save","expect":{"text":"Saved"}}`, action.Confirmed)
	if got := r.Desk.Received(); !slices.Contains(got, "text A-17") || got[len(got)-1] != "click Save" {
		t.Errorf("the form received %q", got)
	}
}
