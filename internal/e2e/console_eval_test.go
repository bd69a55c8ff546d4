//go:build eval && linux

package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"deskbot/internal/scene"
	"deskbot/internal/testbed"
	"deskbot/internal/testbed/standin"
)

// A Windows program in Chinese: the clerk records the job, and meets a pop-up and a refusal that the recording did not.
func TestEvalConsoleFromARecordingToTheResults(t *testing.T) {
	d := testbed.Wine(t)
	program := d.StartWindows(testbed.Lazarus(t, "accounts"))
	d.Must(`{"action":"type","window":"客户档案","target":{"text":"操作员"},"text":"clerk"}`, `{"action":"click","target":{"text":"登录","type":"button"}}`)
	var seen scene.Document
	if err := json.Unmarshal([]byte(d.See("--json", "--window", "客户档案")), &seen); err != nil {
		t.Fatal(err)
	}
	p := person{d, program}
	press := func(name, role string) {
		at := slices.IndexFunc(seen.Elements, func(e scene.ElementEntry) bool { return scene.SameName(e.Name, name) && string(e.Role) == role })
		p.clickAt(scene.Centre(seen.Elements[at].Box.Rect()))
	}
	closeDialog := func(button string) {
		d.Must(`{"action":"click","window":"accounts.exe","target":{"text":"` + button + `"},"expect":"nothing"}`)
	}
	c := newClerk(t, d)
	c.look("welcome")
	c.press("流程")
	c.fill("#window", "客户档案")
	c.look("routines")
	c.press("开始录制")
	c.shows("#run", "正在记录")
	d.Tool("xdotool", "windowactivate", "--sync", fmt.Sprint(program.Window))
	for _, step := range [][2]string{{"编号", "K100"}, {"查找"}, {"新增"}, {"名称", "Acme"}, {"额度", "750"}, {"保存"}} {
		if step[1] == "" {
			press(step[0], "button")
			continue
		}
		press(step[0], "textbox")
		p.do("type", "--delay", "60", step[1])
	}
	d.Await("the first record", func() bool { return strings.Contains(workspaceFile(d, "accounts.csv"), "K100") })
	time.Sleep(personPace())
	c.press("结束录制")
	c.fill("#routine", "新增客户")
	c.look("recorded")
	c.press("保存流程")
	c.picturesShow(".program")
	c.look("recorded-routine")

	c.press("用表格批量运行")
	c.dropWorkbook("客户.xlsx", "编号,名称,额度", "K101,华东贸易,500", "K102,北方机电,-5", "K103,南山食品,900")
	c.press("查看各行内容")
	c.press("全部录入")
	c.press("批准")
	c.shows(".question", "第 2 行录入成功了吗")
	c.picturesShow(".question")
	c.look("doubt")
	c.press("只是弹出提示")
	closeDialog("知道了")
	c.press("已经录入了")
	c.press("批准")
	c.press("全部录入")
	c.shows(".question", "第 3 行录入成功了吗")
	c.press("它拒绝了这一行")
	closeDialog("确定")
	c.press("再录入一次")
	c.press("批准")
	c.shows("#rows", "额度 -5 无效")
	c.press("全部录入")
	c.shows("#sheet", "1 行未录入")
	c.look("rejected")
	c.resultsAre("skipped rejected done")
	want := "新增,K100,Acme,750,\n新增,K101,华东贸易,500,\n新增,K103,南山食品,900,\n"
	if got := strings.ReplaceAll(workspaceFile(d, "accounts.csv"), "\r", ""); got != want {
		t.Errorf("the program has\n%s", got)
	}
}

// KeePassXC was not written for these tests. The model is a script, so this shows the way from words to a batch, and no more.
func TestEvalConsoleFromASentence(t *testing.T) {
	d := testbed.X11(t)
	database, key := filepath.Join(d.Dir, "office.kdbx"), d.Write("office.key", "any file can be the key")
	settings := d.Write("keepassxc.ini", "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n")
	d.Tool("keepassxc-cli", "db-create", "--set-key-file", key, "--decryption-time", "100", database)
	d.Start("unshare", "--map-current-user", "--net", "keepassxc", "--config", settings, "--keyfile", key, database)
	d.Await("the unlocked database", func() bool { return strings.Contains(d.Run("see").Stdout, "Passwords") })
	model := standin.New(t, standin.Do(
		`{"action":"select","value":"Entries > New Entry"}`,
		`{"action":"type","target":{"type":"textbox","text":"Title field"},"text":"税务局"}`,
		`{"action":"type","target":{"type":"textbox","text":"Url field"},"text":"https://example.org/1"}`,
		`{"action":"click","target":{"type":"button","text":"OK"},"expect":{"text":"税务局"}}`,
		`{"action":"done","success":true,"summary":"已添加。","expect":{"text":"税务局"}}`))
	d.Configure(model.Config())
	c := newClerk(t, d)
	c.press("表格")
	c.dropWorkbook("网站.xlsx", "名称,网址", "税务局,https://example.org/1", "社保中心,https://example.org/2", "银行,https://example.org/3")
	c.fill("#task", "把每一行添加为一个条目")
	c.await(`(e => e.value = [...e.options].find(o => o.value.includes("KeePassXC")).value)(document.querySelector("#window"))`)
	c.look("words")
	c.press("查看各行内容")
	c.press("先试一行")
	for state := ""; !strings.Contains(state, "已录入 1 行"); {
		c.await(`document.querySelector(".question") || !document.querySelector("progress")`)
		state, _ = chromedp.Run(c.ctx, chromedp.Evaluate[string](`document.querySelector("#sheet").innerText`))
		if strings.Contains(state, "需要你批准") {
			c.press("批准")
		} else if !strings.Contains(state, "已录入 1 行") {
			t.Fatal(state)
		}
	}
	c.look("learnt")
	c.press("录入其余各行")
	c.shows("#sheet", "所有行都已处理完毕")
	c.resultsAre("done done done")
	d.Await("the entries in the database", func() bool {
		lines, _ := csv.NewReader(strings.NewReader(d.Tool("keepassxc-cli", "export", "--format", "csv", "--no-password", "--key-file", key, database))).ReadAll()
		var got []string
		for _, line := range lines[1:] {
			got = append(got, line[1]+" "+line[4])
		}
		return strings.Join(got, ",") == "税务局 https://example.org/1,社保中心 https://example.org/2,银行 https://example.org/3"
	})
	if calls := len(model.Requests()); calls != 1 {
		t.Errorf("the model was asked %d times", calls)
	}
}

func TestEvalConsoleStepsRunsAndSettings(t *testing.T) {
	d := testbed.X11(t)
	form := d.Start("form")
	d.Configure(standin.New(t).Config())
	c := newClerk(t, d)
	c.await(`document.activeElement.id == "task"`)
	c.do(chromedp.KeyEvent("half typed"))
	c.press("深色")
	c.await(`document.querySelector("#task").value == "half typed"`)
	c.look("task")
	c.press("浅色")
	c.importRoutine("新增客户", `format: 1
window: Customer form
patience: 1
params: [姓名]
steps:
  - {action: type, target: Name, text: "{{姓名}}"}
  - {action: click, target: 提交, expect: {text: "Saved {{姓名}}"}}
`)
	c.editStep("1")
	c.fill("[id^=param-]", "张三")
	c.press("现在执行")
	c.shows(".question", "张三")
	c.await(`document.activeElement.matches(".question")`)
	c.do(chromedp.KeyEvent(kb.Tab))
	c.await(`document.activeElement.value == "yes"`)
	c.do(chromedp.KeyEvent(kb.Enter))
	c.shows("#run", "已完成")
	form.AwaitField("Name", "张三")

	c.press("打开流程")
	c.fill("[id^=param-]", "李四")
	c.press("开始")
	c.press("批准")
	c.shows(".verdict", "找不到")
	c.look("failed")
	c.press("运行记录")
	c.fill("#q", "李四")
	c.press("搜索")
	c.await(`document.querySelectorAll("#runs .title").length == 1`)
	c.look("runs")
	for _, path := range []string{"/health", "/settings/model", "/settings/safety", "/settings/servers"} {
		c.open(path)
		c.look(filepath.Base(path))
	}
}

// The routine's one step writes a file, so that the rows go by as fast as they can.
func TestEvalConsoleFollowsTenThousandRows(t *testing.T) {
	c := newClerk(t, testbed.X11(t))
	c.importRoutine("登记", "format: 1\nparams: [编号, 名称]\nsteps: [{action: write_file, path: last.txt, content: '{{编号}} {{名称}}'}]\n")
	lines := []string{"编号,名称"}
	for n := range 10_000 {
		lines = append(lines, fmt.Sprintf("K%d,客户%d", n, n))
	}
	c.press("用表格批量运行")
	c.dropWorkbook("一万行.xlsx", lines...)
	c.press("查看各行内容")
	page, _ := chromedp.Run(c.ctx, chromedp.Evaluate[string]("location.pathname"))
	measure := func(when, page string) {
		var times []float64
		for range 9 {
			c.open(page)
			took, _ := chromedp.Run(c.ctx, chromedp.Evaluate[float64](`performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd`))
			times = append(times, took)
		}
		slices.Sort(times)
		t.Logf("%s the page opens in %.0f ms (the median of %.0f)", when, times[len(times)/2], times)
	}
	measure("for comparison, Approvals:", "/approvals")
	measure("before the run", page)
	c.press("全部录入")
	c.press("批准")
	c.await(`document.querySelector("progress").value > 0`)
	measure("during the run", page)
	c.await(`(window.first ??= document.querySelector("progress").value) < document.querySelector("progress").value`)
	c.look("working")
	for done := 2000; done < 10_000; done += 500 {
		c.await(`(document.querySelector("progress")?.value ?? Infinity) > %s`, done)
	}
	c.shows("#sheet", "所有行都已处理完毕")
	measure("after the run", page)
}
