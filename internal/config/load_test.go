package config

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// freshFolders gives the test a working folder and a state folder of its own.
func freshFolders(t *testing.T) (work, home string) {
	t.Helper()
	work, _ = filepath.EvalSymlinks(t.TempDir())
	home = filepath.Join(work, "state")
	t.Chdir(work)
	t.Setenv("DESKBOT_HOME", home)
	t.Setenv("DESKBOT_CONFIG", "")
	return work, home
}

func save(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func mustLoad(t *testing.T, source Source) *Config {
	t.Helper()
	c, err := Load(source)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFirstStartWritesATemplateOfTheDefaults(t *testing.T) {
	work, home := freshFolders(t)
	first, second, want := mustLoad(t, Source{}), mustLoad(t, Source{}), Default(home)
	want.Safety.Workspace = work
	if !first.Created || second.Created || first.Path != filepath.Join(home, "config.yaml") {
		t.Errorf("created %v, then %v, at %s", first.Created, second.Created, first.Path)
	}
	if second.GUI != want.GUI || second.Logs != want.Logs || !reflect.DeepEqual(second.Safety, want.Safety) {
		t.Errorf("the template gives %+v", second)
	}
	if info, _ := os.Stat(home); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the state folder has mode %v", info.Mode())
	}
	for _, own := range []string{home, filepath.Join(work, LocalName)} {
		if !slices.Contains(first.Protected(), own) {
			t.Errorf("%s is not among %v", own, first.Protected())
		}
	}
}

func TestSearchOrderAndTrust(t *testing.T) {
	freshFolders(t)
	expectSteps := func(source Source, want int) {
		t.Helper()
		if c := mustLoad(t, source); c.GUI.MaxSteps != want {
			t.Fatalf("read %s, with %d steps; want %d", c.Path, c.GUI.MaxSteps, want)
		}
	}
	save(t, LocalName, "gui: {max_steps: 1}")
	if c := mustLoad(t, Source{}); c.GUI.MaxSteps != 50 || !strings.Contains(strings.Join(c.Warnings, ""), "deskbot trust") {
		t.Fatalf("an untrusted file gives %+v", c)
	}
	if err := Trust(LocalName); err != nil {
		t.Fatal(err)
	}
	expectSteps(Source{}, 1)

	save(t, LocalName, "gui: {max_steps: 2}")
	if _, err := Load(Source{}); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Fatalf("a changed file gives %v", err)
	}
	expectSteps(Source{Trust: func(string) bool { return false }}, 50)
	expectSteps(Source{Trust: func(string) bool { return true }}, 2)
	expectSteps(Source{}, 2)

	t.Setenv("DESKBOT_CONFIG", save(t, "env.yaml", "gui: {max_steps: 3}"))
	expectSteps(Source{}, 3)
	expectSteps(Source{Flag: save(t, "flag.yaml", "gui: {max_steps: 4}")}, 4)
	if _, err := Load(Source{Flag: "missing.yaml"}); err == nil {
		t.Error("a named file that is missing is passed over")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	work, _ := freshFolders(t)
	const plain = "safety:\n  workspace: jobs\n  deny_words: [删除😀]\n  shell_allow: []\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	const json = "{\n\t// ours\n\t\"safety\":{\"workspace\":\".\\/jobs\",\n" +
		"\t\t\"deny_words\":[\"\\u5220除\\ud83d\\ude00\",],\"shell_allow\":[]}\n}"
	for name, text := range map[string]string{
		"plain.yaml": plain, "notepad.yaml": "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"), "wide.yaml": wide,
		"marks.yaml": "---\n" + plain + "gui:\n---\n", "tabs.json": "\uFEFF" + json, "pasted.yaml": json,
	} {
		got := mustLoad(t, Source{Flag: save(t, name, text)}).Safety
		if got.Workspace != filepath.Join(work, "jobs") || !slices.Equal(got.DenyWords, []string{"删除😀"}) ||
			got.ShellAllow == nil || got.AllowApps != nil || !got.Confirm {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	freshFolders(t)
	for text, want := range map[string]string{
		"safety:\n  shel_allow: [ls]":                `line 2: unknown key "safety.shel_allow"; the nearest known key is "shell_allow"`,
		"safety:\ndeny_words: [x]":                   `line 2: unknown key "deny_words"; indent it under "safety"`,
		"secrets:\n  erp: {evn: X}":                  `"secrets.erp.evn"; the nearest known key is "env"`,
		"safety:\n  deny_words: drop":                "line 2: safety.deny_words must be a list",
		"safety:\n  deny_words: [删除，付款]":             "plain comma",
		"safety: {confirm: maybe}":                   "must be true or false",
		"gui:\n  max_steps: 0":                       "line 2: gui.max_steps must be 1 or more",
		"gui:\n  settle: soon":                       "line 2: \"soon\" is not a duration",
		"gui:\n\tmax_steps: 3":                       "not tabs",
		"```yaml\ngui: {}\n```":                      "remove the ```",
		"gui:\u00a0\n  max_steps: 3":                 "plain space",
		"gui: {}\ngui: {}":                           "already defined",
		"gui: {}\n---\nsafety: {}":                   "second document",
		"format: 2\nfuture: 1":                       "reads format 1",
		"# \xc9\xbe\xb3\xfd":                         "line 1 is not UTF-8",
		`safety: {workspace: "C:\Users\me"}`:         "Windows path",
		`safety: {workspace: "C:\temp\new"}`:         "Windows path",
		`{"safety": {"workspace": "C:\temp\new"}}`:   "Windows path",
		`{"safety": {"workspace": "D:\data\files"}}`: "Windows path",
	} {
		name := "c.yaml"
		if text[0] == '{' {
			name = "c.json"
		}
		if _, err := Load(Source{Flag: save(t, name, text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}

func TestSetKeepsCommentsAndTrust(t *testing.T) {
	freshFolders(t)
	for name, text := range map[string]string{
		LocalName:    "",
		"notes.yaml": "# only a note",
		"null.yaml":  "# top\r\nsafety: # rules\r\ngui: {max_steps: 9} # few\r\n",
		"c.json":     "{\n\t// ours\n\t\"gui\": {\"max_steps\": 9}\n}",
	} {
		source := Source{}
		if text == "" {
			text = string(template)
		} else {
			source.Flag = save(t, name, text)
		}
		err := Set(name, Setting{"safety.shell_allow", []string{"pip install"}}, Setting{"gui.max_steps", nil},
			Setting{"safety.allow_apps", []string(nil)}, Setting{"secrets.erp", Secret{Env: "123"}}, Setting{"safety.confirm", false})
		if err != nil {
			t.Fatal(err)
		}
		if Set(name, Setting{"gui.input", "sideways"}) == nil {
			t.Errorf("%s took a bad value", name)
		}
		c := mustLoad(t, source)
		if !slices.Equal(c.Safety.ShellAllow, []string{"pip install"}) || c.Safety.AllowApps != nil || c.Safety.Confirm ||
			c.GUI.MaxSteps != 50 || c.Secrets["erp"].Env != "123" {
			t.Errorf("%s gives %+v", name, c)
		}
		written, _ := os.ReadFile(name)
		for line := range strings.Lines(text) {
			at := strings.IndexAny(line, "#/")
			if at >= 0 && !strings.Contains(line, "max_steps: 50") && !strings.Contains(string(written), line[at:]) {
				t.Errorf("%s lost %q:\n%s", name, line[at:], written)
			}
		}
	}
}

func TestSetRemovesAnItemByName(t *testing.T) {
	freshFolders(t)
	for name, text := range map[string]string{
		"c.yaml": "mcp_servers:\n  - {name: a, command: x}\n  - {name: b, command: x}\n",
		"c.json": `{"mcp_servers": [{"name": "a", "command": "x"}, {"name": "b", "command": "x"}]}`,
	} {
		err := Set(save(t, name, text), Setting{"mcp_servers.a", nil}, Setting{"mcp_servers.c", nil}, Setting{"servers.a", nil})
		if Set(name, Setting{"mcp_servers.d", MCPServer{Command: "x"}}) == nil {
			t.Errorf("%s: the list was replaced", name)
		}
		if left := mustLoad(t, Source{Flag: name}).MCPServers; err != nil || len(left) != 1 || left[0].Name != "b" {
			t.Errorf("%s has %v after %v", name, left, err)
		}
	}
}

// FuzzConfiguration checks that whatever file is accepted leaves limits that a job can run under.
func FuzzConfiguration(f *testing.F) {
	f.Add(template)
	f.Add([]byte(`{"mcpServers": {"fs": {"command": "npx", "env": {"A": "${B:-c}"}, /* pasted */ "timeout": 30}}}`))
	f.Add([]byte("model: &m {provider: ollama, fallbacks: [{model_name: a}]}\nvision_model: *m\nsafety: {shell_allow: [pip install]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := Default("state")
		c.Path = "given.yaml"
		if c.parse(data) != nil {
			return
		}
		if c.GUI.MaxSteps < 1 || c.GUI.Settle < 0 || c.GUI.ScreenIndex < 0 || c.Model.Timeout < 0 || c.Logs.MaxMB < 0 {
			t.Fatalf("accepted %+v, %+v, %v", c.GUI, c.Logs, c.Model.Timeout)
		}
	})
}

func TestAListWhoseEntriesAreCommentedOutAllowsNothing(t *testing.T) {
	c := Default(t.TempDir())
	err := c.parse([]byte(`
safety:
  shell_allow:
    # - pytest
  allow_apps:
  allow_keys:
mcp_servers:
  files:
    command: server
    allowed:
      # - read_text_file
`))
	if s := c.Safety; err != nil || s.ShellAllow == nil || s.AllowApps == nil || s.AllowKeys == nil || c.MCPServers[0].Allows("write_file") {
		t.Errorf("got %+v, %+v, %v", s, c.MCPServers, err)
	}
}
