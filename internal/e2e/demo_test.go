package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/journal"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// demoDesk has an Ollama of the test's own, with no model in it.
func demoDesk(t *testing.T) *testbed.Desk {
	t.Helper()
	d, empty := testbed.X11(t), standin.New(t)
	empty.Models = nil
	d.Setenv("OLLAMA_HOST", empty.URL)
	d.Setenv("DESKBOT_MODEL_SERVERS", "none")
	return d
}

func runDemo(t *testing.T, d *testbed.Desk) (testbed.Output, journal.End) {
	t.Helper()
	out := d.Run("demo", "--json")
	lines := strings.Split(strings.TrimSpace(out.Stdout), "\n")
	var end journal.End
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &end); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if left, _ := filepath.Glob(filepath.Join(d.Dir, "tmp", "deskbot-demo*")); len(left) > 0 {
		t.Errorf("the browser's profile was left behind: %q", left)
	}
	return out, end
}

func TestDemoWithNoModelRunsTheRoutineAndSaysSo(t *testing.T) {
	t.Parallel()
	d := demoDesk(t)
	out, end := runDemo(t, d)
	if out.Status != 0 || !end.Verified || !strings.Contains(end.Summary, "with no model") ||
		!strings.Contains(out.Stderr, "No model was found") || !strings.Contains(out.Stderr, "ollama") {
		t.Fatal(out)
	}

	if listed := d.Run("runs", "list"); !strings.HasPrefix(listed.Stdout, end.Run+"  done") {
		t.Error(listed)
	}
	if shown := d.Run("runs", "show", "last"); !strings.Contains(shown.Stdout, "Confirmed") {
		t.Error(shown)
	}
	d.Run("runs", "export", "last", "-o", "demo.mp4")
	video := d.Tool("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,width", "-of", "csv=p=0", "demo.mp4")
	if video != "h264,1280\n" {
		t.Errorf("ffprobe finds %q", video)
	}
	page, err := os.ReadFile(strings.TrimSpace(d.Run("runs", "export", "last").Stdout))
	if pictures := strings.Count(string(page), "data:image/png"); err != nil || pictures < 6 {
		t.Errorf("the exported page has %d pictures: %v", pictures, err)
	}
}

func TestDemoFromTheConsoleInChinese(t *testing.T) {
	console := openConsoleTab(t, demoDesk(t), true)
	console.press("中文")
	console.press("运行演示")
	console.shows("#run", `表单确认收到 "张三" 和 "上海"`)
	console.shows("#steps", "内置流程而非模型")
}

func TestDemoIsJudgedByTheFormAndNotByTheModel(t *testing.T) {
	t.Parallel()
	for city, want := range map[string]journal.Status{"London": journal.Done, "Paris": journal.Failed} {
		t.Run(city, func(t *testing.T) {
			d := demoDesk(t)
			d.Configure(standin.New(t, standin.Do(
				`{"action":"type","target":{"text":"Name"},"text":"Ada Lovelace"}`,
				`{"action":"type","target":{"text":"City"},"text":"`+city+`"}`,
				`{"action":"click","target":{"text":"Save"}}`), standin.Done(), standin.Done()).Config())
			if out, end := runDemo(t, d); end.Status != want || !strings.Contains(end.Summary, city) {
				t.Fatal(out)
			}
		})
	}
}
