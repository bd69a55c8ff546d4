package system

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"deskbot/internal/action"
	"deskbot/internal/disk"
)

const password = `p$s; 'w & x`

// workspace runs tools in a folder of the test's own, with no gate but one that denies redirects to /forbidden.
type workspace struct {
	*testing.T
	locks string
	scope *action.Scope
}

func newWorkspace(t *testing.T) workspace {
	dir, _ := disk.Resolve(t.TempDir())
	t.Chdir(dir)
	return workspace{t, t.TempDir(), &action.Scope{
		Workspace: dir,
		Reveal:    func(text, _ string) (string, error) { return strings.ReplaceAll(text, "{{secret:p}}", password), nil },
		Permit: func(intent action.Intent) error {
			if strings.HasSuffix(intent.URL, "/forbidden") {
				return action.Errorf(action.Denied, "no")
			}
			return nil
		},
	}}
}

func (w workspace) prepare(name, args string) (*action.Step, error) {
	common, own, _ := action.Call{Name: name, Args: []byte(args)}.Split()
	tools := Tools(Options{Locks: w.locks})
	tool := tools[slices.IndexFunc(tools, func(tool action.Tool) bool { return tool.Name == name })]
	return tool.Prepare(w.Context(), action.Request{Common: common, Args: own, Scope: w.scope})
}

func (w workspace) do(want action.Code, name, format string, values ...any) (result action.Result) {
	w.Helper()
	step, err := w.prepare(name, fmt.Sprintf(format, values...))
	if err == nil {
		err = step.Perform(w.Context(), &result)
	}
	if action.CodeOf(err) != want {
		w.Fatalf("%s %s: got %v (%s), want %q", name, format, err, action.CodeOf(err), want)
	}
	return result
}

func (w workspace) holds(name, want string) {
	w.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		w.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func TestWriteEditAndRead(t *testing.T) {
	w := newWorkspace(t)
	r := w.do("", "write_file", `{"path":"a/b.csv","content":"张\r\nb\r\nb","encoding":"gb18030"}`)
	if r.Outcome != action.Confirmed || r.Path != filepath.Join(w.scope.Workspace, "a", "b.csv") {
		t.Errorf("got %+v", r)
	}
	w.do(action.ToolFailed, "read_file", `{"path":"a/b.csv"}`)
	w.do(action.AmbiguousTarget, "edit_file", `{"path":"a/b.csv","old_text":"b","new_text":"c","encoding":"gb18030"}`)
	w.do(action.ToolFailed, "edit_file", `{"path":"a/b.csv","old_text":"z","new_text":"c","encoding":"gb18030"}`)
	w.do("", "edit_file", `{"path":"a/b.csv","old_text":"张\nb","new_text":"三\nc","encoding":"gb18030"}`)
	w.holds("a/b.csv", "\xC8\xFD\r\nc\r\nb")

	w.do("", "write_file", `{"path":"bom","content":"aa","encoding":"utf-8-bom"}`)
	w.do("", "edit_file", `{"path":"bom","old_text":"a","new_text":"{{secret:p}}","all":true}`)
	w.holds("bom", "\uFEFF"+password+password)
	w.do(action.ToolFailed, "write_file", `{"path":"a","content":""}`)
	w.do(action.BadArguments, "write_file", `{"path":"a.xlsx","content":""}`)
	if text := w.do("", "list_dir", `{}`).Text; !strings.HasPrefix(text, "\"a\" folder\n\"bom\" 25 bytes") || strings.Count(text, "\n") != 2 {
		t.Errorf("lists %s", text)
	}
}

func TestPagesAddUpToTheFile(t *testing.T) {
	w := newWorkspace(t)
	want := strings.Repeat("一行字\n", 9000) + strings.Repeat("长", 30_000)
	w.do("", "write_file", `{"path":"big","content":%q}`, want)
	got := ""
	for more := true; more; {
		r := w.do("", "read_file", `{"path":"big","offset":%d}`, utf8.RuneCountInString(got))
		got, more = got+r.Text, r.Truncated
		if more && !strings.Contains(r.Detail, fmt.Sprintf("offset %d.", utf8.RuneCountInString(got))) {
			t.Fatal(r.Detail)
		}
	}
	if got != want {
		t.Error("the pages differ from the file")
	}
}

func TestWorkbookAsDisplayed(t *testing.T) {
	w, book := newWorkspace(t), excelize.NewFile()
	style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")})
	if err := errors.Join(err, book.SetSheetRow("Sheet1", "A1", &[]any{"张,三", 42}), book.SetCellStyle("Sheet1", "B1", "B1", style),
		book.SaveAs("a.xlsx")); err != nil {
		t.Fatal(err)
	}
	if r := w.do("", "read_file", `{"path":"a.xlsx"}`); r.Text != "\"张,三\",00042\n" || string(r.Data) != `[["张,三","00042"]]` {
		t.Errorf("got %+v", r)
	}
	w.do(action.ToolFailed, "read_file", `{"path":"a.xlsx","sheet":"absent"}`)
}

func TestListProcesses(t *testing.T) {
	if text := newWorkspace(t).do("", "list_processes", `{"name":"SYSTEM"}`).Text; !strings.Contains(text, fmt.Sprintf("\n%d ", os.Getpid())) {
		t.Errorf("this process is not in %s", text)
	}
}

func TestFailingCommand(t *testing.T) {
	r := newWorkspace(t).do(action.ToolFailed, "shell_exec", `{"command":"echo 温度超限&& exit 3"}`)
	if r.Text != "温度超限\n" || *r.ExitCode != 3 || !r.Sent {
		t.Errorf("got %+v", r)
	}
}

func TestPost(t *testing.T) {
	w := newWorkspace(t)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		switch in.URL.Path {
		case "/move":
			http.Redirect(out, in, in.URL.Query().Get("to"), http.StatusTemporaryRedirect)
		case "/echo":
			_, _ = io.Copy(out, in.Body)
		case "/upload":
			if file, header, err := in.FormFile("file"); err == nil {
				content, _ := io.ReadAll(file)
				fmt.Fprintf(out, "%s %s %s", header.Filename, content, in.FormValue("note"))
			}
		case "/forbidden":
			t.Error("a denied redirect was followed")
		default:
			http.NotFound(out, in)
		}
	}))
	defer server.Close()
	if r := w.do("", "http_post", `{"url":"%s/move?to=/echo","json":{"a":"{{secret:p}}"}}`, server.URL); r.Text != `{"a":"`+password+`"}` {
		t.Errorf("got %+v", r)
	}
	w.do("", "write_file", `{"path":"表.csv","content":"1,2"}`)
	for _, files := range []string{`{"file":"表.csv"}`, `["表.csv"]`} {
		if r := w.do("", "http_post", `{"url":"%s/upload","files":%s,"fields":{"note":"n"}}`, server.URL, files); r.Text != "表.csv 1,2 n" {
			t.Errorf("got %+v", r)
		}
	}
	if r := w.do(action.Denied, "http_post", `{"url":"%s/move?to=/forbidden","json":{}}`, server.URL); !r.Sent {
		t.Error("the first request is not reported as sent")
	}
	if r := w.do(action.ToolFailed, "http_post", `{"url":"%s/absent"}`, server.URL); r.Status != http.StatusNotFound {
		t.Errorf("got %+v", r)
	}
}
