package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/lang"
	"deskbot/internal/testbed"
)

// rig runs commands in this process, with a state folder and a workspace of their own and no display.
type rig struct {
	t       *testing.T
	desk    *testbed.Desk
	lang    lang.Lang
	input   string   // standard input
	answers []string // typed at the prompts, one each; nil is no terminal
}

func newRig(t *testing.T) *rig {
	t.Helper()
	d := testbed.Headless(t)
	d.Enter(t)
	t.Chdir(d.Workspace)
	t.Setenv("DISPLAY", "")
	d.Configure("")
	return &rig{t: t, desk: d, lang: lang.English}
}

// printed is what came of a command.
type printed struct {
	t              *testing.T
	stdout, stderr string
}

// screen is standard error, where a person types the next answer when a prompt shows.
type screen struct {
	strings.Builder
	answers []string
	typed   chan string
}

func (s *screen) WriteString(text string) (int, error) {
	if isPrompt := !strings.HasSuffix(text, "\n"); isPrompt && len(s.answers) > 0 {
		s.typed <- s.answers[0]
		s.answers = s.answers[1:]
	}
	return s.Builder.WriteString(text)
}

func (r *rig) run(status int, args ...string) printed {
	r.t.Helper()
	in, err := os.Open(r.write(filepath.Join(r.t.TempDir(), "input"), r.input))
	if err != nil {
		r.t.Fatal(err)
	}
	defer in.Close()
	var stdout strings.Builder
	stderr := &screen{answers: r.answers, typed: make(chan string, 1)}
	s := &session{stdout: &stdout, term: &terminal{
		lang: r.lang, in: in, out: stderr, interactive: r.answers != nil, lines: func() <-chan string { return stderr.typed },
	}}
	if got := s.execute(r.t.Context(), args); got != status {
		r.t.Errorf("%q ended with %d, not %d\n%s%s", args, got, status, &stdout, stderr)
	}
	return printed{r.t, stdout.String(), stderr.String()}
}

func (r *rig) write(path, content string) string {
	r.t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

// holds checks a file of the workspace. One that does not exist holds nothing.
func (r *rig) holds(path, want string) {
	r.t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		r.t.Errorf("%s holds %q, not %q", path, got, want)
	}
}

func (p printed) prints(parts ...string) printed {
	p.t.Helper()
	contains(p.t, p.stdout, parts...)
	return p
}

func (p printed) says(parts ...string) printed {
	p.t.Helper()
	contains(p.t, p.stderr, parts...)
	return p
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

const (
	writeNote = `{"action":"write_file","path":"note.txt","content":"hello"}`
	noteYAML  = "format: 1\nname: note\nparams: [name]\nsteps:\n  - {action: write_file, path: \"{{name}}.txt\", content: \"for {{name}}\"}\n"
)

func TestAWrongCommandLineEndsWithTwo(t *testing.T) {
	r := newRig(t)
	for words, args := range map[string][]string{
		"deskbot --help":            {"--no-such-flag"},
		"say what to do":            {"run"},
		"--max-steps counts from 1": {"run", "task", "--max-steps", "0"},
		"no --dry-run":              {"run", "task", "--save", "a", "--dry-run"},
		"JSON":                      {"do", "{"},
		"--key goes with --rows":    {"routine", "run", "a", "--key", "id"},
		"once for each name":        {"routine", "run", "a", "--set", "x=1", "--set", "x=2"},
		`there is no routine "a"`:   {"routine", "run", "a"},
		"use html, mp4 or gif":      {"runs", "export", "--format", "avi"},
	} {
		if p := r.run(2, args...).says(words); p.stdout != "" {
			t.Errorf("%q printed %q", args, p.stdout)
		}
	}
}

func TestAWriteNeedsAYes(t *testing.T) {
	r := newRig(t)
	r.run(3, "do", writeNote).says("NEEDS_APPROVAL", "--yes")
	r.run(0, "do", writeNote, "--dry-run").says("planned")
	for _, no := range []string{"", "n", "否", "yes, but not there"} {
		r.answers = []string{no}
		r.run(3, "do", writeNote).says(`Allow: write "hello" to`, "the person said no")
	}
	r.holds("note.txt", "")
	r.answers = []string{"y"}
	r.run(0, "do", writeNote).says("confirmed").prints("note.txt")
	r.holds("note.txt", "hello")
}

func TestDoStopsAtTheFirstError(t *testing.T) {
	r := newRig(t)
	r.input = "\uFEFF" + `[{"action":"read_file","path":"missing.txt"},` + writeNote + `]`
	var result action.Result
	if err := json.Unmarshal([]byte(r.run(1, "do", "-", "--yes", "--json").stdout), &result); err != nil || result.OK {
		t.Errorf("%+v, %v", result, err)
	}
	r.holds("note.txt", "")
}

func TestOutsideTextCannotDriveTheTerminal(t *testing.T) {
	r := newRig(t)
	r.write("note.txt", "a\x1b[2Jb\u202ec")
	r.run(0, "do", `{"action":"read_file","path":"note.txt"}`).prints(`a\x1b[2Jb\u202ec`)
}

func TestRowsAreDoneOnce(t *testing.T) {
	r := newRig(t)
	args := []string{"routine", "run", r.write("note.yaml", noteYAML), "--rows", r.write("rows.csv", "name\nada\nbob\n"), "--yes"}
	r.run(0, args...).prints("done, verified: 2 of 2 rows done").says("100%")
	r.holds("bob.txt", "for bob")
	r.write("bob.txt", "edited since")
	r.run(0, args...).prints("0 of 2 rows done, 2 done earlier")
	r.holds("bob.txt", "edited since")
}

func TestARunIsListedShownExportedAndSaved(t *testing.T) {
	r := newRig(t)
	r.run(0, "runs").says("no runs yet")
	r.run(0, "do", writeNote, "--yes")
	r.run(0, "runs", "list", "--json").prints(`"kind":"do"`, `"status":"done"`, `"verified":true`)
	r.run(0, "runs", "show").prints(`Write "hello" to`, "Confirmed", "holds 5 bytes")
	r.run(0, "runs", "export", "last", "run.html").prints("run.html")
	r.run(0, "routine", "save", "last", "greet", "--param", "text=hello").says("saved the routine greet")
	r.run(0, "routine", "list").prints("greet(text)")
	r.run(0, "routine", "run", "greet", "--set", "text=again", "--yes")
	r.holds("note.txt", "again")
}

func TestABrokenConfigurationStillLetsAJobBeStopped(t *testing.T) {
	r := newRig(t)
	r.desk.Configure("gui: {max_steps: many}\n")
	r.run(2, "tools", "--json").says("max_steps must be a whole number").prints(`"error":"BAD_ARGUMENTS"`)
	r.run(2, "doctor").prints("Not ready")
	r.run(0, "stop").prints("no job is running")
}

func TestAPersonReadsChineseAndAProgramEnglish(t *testing.T) {
	r := newRig(t)
	r.lang, r.answers = lang.Chinese, []string{"是"}
	r.run(0, "do", writeNote).says(`是否允许：把 "hello" 写入`, "y = 是", "已确认：", "现有 5 字节")
	r.run(0, "runs", "show").prints(`把 "hello" 写入`, "现有 5 字节")
	r.run(1, "do", `{"action":"read_file","path":"missing.txt"}`, "--json").says("不存在").prints("does not exist")
	r.run(0, "routine", "run", "--help").prints("运行一次流程", "忘记哪些行已完成", "只输出 JSON")

	r.write("note.yaml", noteYAML)
	r.run(2, "routine", "run", "note.yaml", "--rows", r.write("bad.csv", "name\nada,bob\n")).says("第 2 行有 2 个值，却只有 1 列")
	t.Setenv("DESKBOT_LANG", "zh")
	r.run(3, "routine", "run", "note.yaml", "--rows", r.write("rows.csv", "name\n../../out\n"), "--yes").
		prints("已拒绝：", "在第 1 步（第 5 行）中止", "在工作文件夹", "这一步没有发送任何输入", "已完成 0 行（共 1 行），1 行未处理")
	results, _ := os.ReadFile("rows.results.csv")
	contains(t, string(results), "line,status,name,detail", "第 1 步：DENIED：")

	r.desk.Configure("gui: {max_step: 1}\n")
	r.run(2, "tools").says(`第 1 行：未知的键 "gui.max_step"；最接近的键是`)
}
