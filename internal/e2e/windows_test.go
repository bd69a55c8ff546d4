//go:build linux

package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

func expecting(call, expect string) string { return adding(call, `"expect":`+expect) }

func TestWindowsNotepadSavesChineseThroughItsDialog(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	const text = "客户：张三\n单价\t12.50 元"
	path := d.Platform.Path(filepath.Join(d.Workspace, "记录.txt"))
	results := d.Must(
		`{"action":"launch","app":"记事本"}`,
		typeAtFocus(text),
		`{"action":"key","keys":["ctrl","s"],"expect":{"window":"另存为"}}`,
		typeInto("文件名", path),
		expecting(clickText("保存"), `{"file":"记录.txt"}`),
	)
	if results[1].Outcome != action.Confirmed {
		t.Errorf("the text was not read back: %s", action.Encode(results[1]))
	}
	mustSay(t, d.See(), "notepad.exe") // it has outlived deskbot
	saved, _ := simplifiedchinese.GBK.NewDecoder().String(workspaceFile(d, "记录.txt"))
	if saved != strings.ReplaceAll(text, "\n", "\r\n") {
		t.Errorf("the file holds %q", saved)
	}
}

// At 150% Windows stretches the program, whose labels, buttons and rows only the picture shows.
func TestWindowsDelphiProgramIsWorkedThroughout(t *testing.T) {
	t.Parallel()
	d := testbed.New(t, testbed.Windows{DPI: 144}, testbed.Screen("1600x1000"))
	stock, _ := simplifiedchinese.GB18030.NewEncoder().String("品名,数量,单位\r\n电机,4,台\r\n皮带,30,条\r\n")
	d.Write("进货.csv", stock)
	crm := d.Start("crm")
	yes := clickText("是")
	d.Must(
		typeInto("客户名称", "张三"),
		`{"action":"select","target":{"text":"客户等级"},"value":"金卡"}`,
		`{"action":"select","value":"地址信息"}`,
		typeInto("城市", "杭州"),
		expecting(clickText("保存"), `{"text":"已保存 张三"}`),
		expecting(clickText("导入"), `{"window":"导入库存"}`),
		typeInto("文件名", "进货.csv"),
		expecting(clickText("打开"), `{"text":"已导入 2 行"}`),
		`{"action":"select","target":{"text":"皮带"},"context":true,"value":"数量加一"}`,
		expecting(clickText("导出"), `{"window":"导出库存"}`),
		typeInto("文件名", "库存.csv"),
		expecting(clickText("保存"), `{"file":"库存.csv"}`),
		`{"action":"select","value":"业务 > 期末处理 > 月结"}`, yes, yes, yes, yes, expecting(yes, `{"text":"月结完成"}`),
	)
	crm.AwaitEvents("保存 张三", "导入 进货.csv", "选中 皮带", "数量加一 皮带", "导出 库存.csv", "是", "是", "是", "是", "是", "月结")
	mustSay(t, workspaceFile(d, "records.jsonl"), `"客户名称":"张三"`, `"客户等级":"金卡"`, `"城市":"杭州"`)
	if got := workspaceFile(d, "库存.csv"); got != strings.Replace(stock, "30", "31", 1) {
		t.Errorf("the export holds %q", got)
	}
}

func TestWindowsCoveredProgramIsWorkedInTheBackground(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	d.Spawn("xcompmgr", "-a") // keeps the pixels of covered windows, as Windows' compositor does
	crm := d.Start("crm", "at=60,60")
	cover := d.Start("form", "at=20,20", "buttons=0")
	d.Tool("xdotool", "mousemove", "1200", "700")
	d.Configure("gui: {input: background}")
	results := d.Do("--yes --window 客户管理",
		typeInto("客户名称", "李四"),
		`{"action":"select","target":{"text":"重要客户"},"value":true}`,
		expecting(clickText("保存"), `{"text":"已保存 李四"}`),
	)
	if len(results) != 3 || slices.ContainsFunc(results, func(r action.Result) bool { return r.Outcome != action.Confirmed }) {
		t.Fatalf("%s", action.Encode(results))
	}
	crm.AwaitEvents("保存 李四")
	mustSay(t, workspaceFile(d, "records.jsonl"), `"重要客户":"true"`)
	if at := d.Tool("xdotool", "getmouselocation"); !strings.HasPrefix(at, "x:1200 y:700 ") || len(cover.State().Events) > 0 {
		t.Errorf("the pointer is at %s, and the cover got %q", at, cover.State().Events)
	}
}

func TestWindowsMonitorLeftOfThePrimary(t *testing.T) {
	t.Parallel()
	d := testbed.WineOnTwoMonitors(t, testbed.Windows{})
	form := d.Start("form", "at=-1240,200", "buttons=60")
	target, name := image.Pt(-1100, 300), ""
	for label, box := range form.State().Boxes {
		if target.In(box.Rect()) {
			name = label
		}
	}
	d.Configure("gui: {screen_index: 1}")
	below := form.State().Centre("B59")
	fraction := fmt.Sprintf(`{"nx":%f,"ny":%f}`, float64(below.X+1280)/1280, float64(below.Y)/1024)
	d.Must(
		expecting(clickTarget(`{"x":-1100,"y":300}`), `{"text":"Pressed `+name+`"}`),
		expecting(clickText("B7"), `{"text":"Pressed B7"}`),
		expecting(clickTarget(fraction), `{"text":"Pressed B59"}`),
	)
	form.AwaitEvents(name, "B7", "B59")
	mustPassSelfTest(t, d, "tree-0", "tree-1", "input-method-0", "stop-key-0", "automation", "32-bit")
}

func mustPassSelfTest(t *testing.T, d *testbed.Desk, checks ...string) {
	t.Helper()
	out := d.Run("doctor", "--self-test", "--json")
	if out.Status != 0 || slices.ContainsFunc(checks, func(check string) bool { return levelOf(out.Stdout, check) != "ok" }) {
		t.Errorf("want %s passed: %s", checks, out)
	}
}

// levelOf finds how a check came out in the JSON of doctor.
func levelOf(report, check string) string {
	match := regexp.MustCompile(`(?s)"check":\s*"` + check + `".*?"status":\s*"(\w+)"`).FindStringSubmatch(report)
	if match == nil {
		return ""
	}
	return match[1]
}

func TestWindowsSelfTestFailsWithoutUIAutomation(t *testing.T) {
	t.Parallel()
	d := testbed.Wine(t)
	line := testbed.WineCommand("reg", "add", `HKCU\Software\Wine\DllOverrides`, "/v", "uiautomationcore", "/d", "", "/f")
	d.Tool(line[0], line[1:]...)
	out := d.Run("doctor", "--self-test", "--json")
	if out.Status == 0 || levelOf(out.Stdout, "tree-0") != "ok" || levelOf(out.Stdout, "automation") != "failed" {
		t.Errorf("%s", out)
	}
	mustSay(t, out.Stdout, "COM error 0x")
}

func TestSelfTestOnX11(t *testing.T) {
	t.Parallel()
	mustPassSelfTest(t, testbed.X11(t), "window-0", "capture-0", "click-0", "typing-0")
}

func TestWindowsTemplateCutAt100PercentIsFoundAt150(t *testing.T) {
	t.Parallel()
	small := testbed.Wine(t)
	crm := small.Start("crm")
	large := testbed.New(t, testbed.Windows{DPI: 144}, testbed.Screen("1600x1000"))
	stretched := large.Start("crm")
	small.Screenshot(filepath.Join(large.Workspace, "gear.png"), crm.State().Boxes["settings"].Rect())
	large.Must(`{"action":"click","target":{"template":"gear.png"}}`)
	stretched.AwaitEvents("settings")
	mustPassSelfTest(t, large, "tree-0", "automation")
}
