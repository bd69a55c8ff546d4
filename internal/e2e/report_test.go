//go:build linux

package e2e

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// reportTexts returns the text of each file in a report, after its name.
func reportTexts(t *testing.T, path string) string {
	t.Helper()
	files, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	var texts strings.Builder
	for _, file := range files.File {
		texts.WriteString("\n" + file.Name + "\n")
		if data, _ := fs.ReadFile(files, file.Name); !strings.HasSuffix(file.Name, ".png") {
			texts.Write(data)
		}
	}
	return texts.String()
}

// replaysAsItWasSeen saves a window, and wants the fake desktop to give the scene that the real one gave.
func replaysAsItWasSeen(t *testing.T, d *testbed.Desk, title string) (report string) {
	t.Helper()
	read := `{"action":"observe","window":"` + title + `"}`
	elements := func(result action.Result) string {
		lines := regexp.MustCompile(`(?m)^  .*$`).FindAllString(result.Text, -1)
		return regexp.MustCompile(` \[ref=\w+\]|~\w+`).ReplaceAllString(strings.Join(lines, "\n"), "") // each process has its own
	}
	want := elements(d.Must(read)[0])
	if out := d.Run("doctor", "--report", "report.zip", "--window", title); out.Status != 0 {
		t.Fatal(out)
	}
	report = filepath.Join(d.Workspace, "report.zip")
	replay, _ := enginetest.Replay(t, report)
	if got := elements(replay.Do(read)); got != want || want == "" {
		t.Errorf("replayed:\n%s\nseen:\n%s", got, want)
	}
	return report
}

func TestAReportOfTheFormHoldsNoSecretAndReplays(t *testing.T) {
	withForm(t, []testbed.Platform{testbed.GTK, testbed.Windows{}}, func(d formDesk) {
		d.Setenv("ERP_PASSWORD", "hush-erp-7")
		d.Configure(standin.New(d.t).Config("api_key: hush-api-key") + "secrets: {erp: {env: ERP_PASSWORD}}\nserve: {listen: '127.0.0.1:0'}")
		d.Do("--yes --verbose", typeInto("Name", "{{secret:erp}}"), typeInto("Code", "{{secret:erp}}"))
		d.Must(typeInto("Password", "hush-typed"), typeInto("客户名称", "张三"))
		d.form.AwaitField("Code", "hush-") // a secret that the field has cut
		report := replaysAsItWasSeen(d.t, d.Desk, "Customer form")
		texts := reportTexts(d.t, report)
		mentionsAll(d.t, texts, "window-1.png", "张三", `"check": "tree"`, "tool=type", "model_name: scripted")
		if at := strings.Index(texts, "hush"); at >= 0 {
			d.t.Errorf("it holds %.80s", texts[max(at-40, 0):])
		}
	})
}

func TestAReportOfAnEditorsDialogReplays(t *testing.T) {
	t.Parallel()
	d := openNote(t)
	d.Configure(standin.New(t).Config() + "serve: {listen: '127.0.0.1:0'}")
	d.Must(`{"action":"select","value":"Search > Go to...","expect":{"window":"Go To"}}`)
	mentionsAll(t, reportTexts(t, replaysAsItWasSeen(t, d.Desk, "Mousepad")), "window-2.png")
}

func TestAReportIsWrittenWhereDeskbotCannotWork(t *testing.T) {
	t.Parallel()
	d := testbed.Headless(t)
	d.Configure(standin.New(t).Config() + "serve: {listen: '127.0.0.1:0'}")
	notes := d.Write("notes.txt", "mine")
	for _, args := range [][]string{{"notes.txt"}, {"no/such/folder.zip/"}, {"none.zip", "--window", "Orders"}} {
		out := d.Run(append([]string{"doctor", "--report"}, args...)...)
		if left, _ := os.ReadDir(d.Workspace); out.Status == 0 || len(left) != 1 || d.Tool("cat", notes) != "mine" {
			t.Errorf("%q left %v: %s", args, left, out)
		}
	}
	d.Run("doctor", "--report", "headless.zip")
	mentionsAll(t, reportTexts(t, filepath.Join(d.Workspace, "headless.zip")), "DISPLAY", "config.yaml")
	d.Configure("model: {api_key: [hush}\n")
	d.Run("doctor", "--report", "broken.zip")
	mentionsAll(t, reportTexts(t, filepath.Join(d.Workspace, "broken.zip")), "deskbot does not start")
}
