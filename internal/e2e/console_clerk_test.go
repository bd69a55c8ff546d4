package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"deskbot/internal/rows"
	"deskbot/internal/sheet"
	"deskbot/internal/testbed"
)

// clerk is someone at the console who reads only Chinese.
type clerk struct{ *consoleTab }

func newClerk(t *testing.T, d *testbed.Desk) clerk {
	t.Helper()
	c := clerk{openConsoleTab(t, d, true)}
	c.press("中文")
	return c
}

// drop lets go of a file over the page.
func (c clerk) drop(name string, data []byte) {
	c.t.Helper()
	c.await(`(files => (files.items.add(new File([Uint8Array.from(atob(%s), c => c.charCodeAt(0))], %s)),
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: files, bubbles: true, cancelable: true})), true))(new DataTransfer())`,
		base64.StdEncoding.EncodeToString(data), name)
	c.shows(".drop", name)
}

func (c clerk) dropWorkbook(name string, lines ...string) {
	c.t.Helper()
	var table [][]string
	for _, line := range lines {
		table = append(table, strings.Split(line, ","))
	}
	data, err := sheet.Encode(name, table)
	if err != nil {
		c.t.Fatal(err)
	}
	c.drop(name, data)
}

// download returns the file behind the link whose label starts so.
func (c clerk) download(label string) []byte {
	c.t.Helper()
	c.await(`(window.got = null, fetch([...document.links].find(e => e.innerText.trim().startsWith(%s)).href).then(r => r.arrayBuffer()).
		then(data => window.got = btoa([...new Uint8Array(data)].map(b => String.fromCharCode(b)).join(""))))`, label)
	c.await(`window.got`)
	encoded, _ := chromedp.Run(c.ctx, chromedp.Evaluate[string]("window.got"))
	data, _ := base64.StdEncoding.DecodeString(encoded)
	return data
}

func (c clerk) resultsAre(want string) {
	c.t.Helper()
	table, err := rows.Parse(c.download("下载结果"), rows.Wanted{Results: true})
	if err != nil {
		c.t.Fatal(err)
	}
	var statuses []string
	for _, row := range table.Rows {
		statuses = append(statuses, table.Status(row))
	}
	if got := strings.Join(statuses, " "); got != want {
		c.t.Errorf("the results say %q, want %q", got, want)
	}
}

// look checks that the page has no English sentence and no error code, that each control has a label, and that it fits a
// phone. It saves pictures if DESKBOT_SCREENSHOTS names a folder.
func (c clerk) look(name string) {
	c.t.Helper()
	shown, _ := chromedp.Run(c.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	if english := regexp.MustCompile(`[a-z]+ [a-z]+ [a-z]+|[A-Z]+_[A-Z]+|--[a-z]`).FindString(shown); english != "" {
		c.t.Errorf("%s has %q:\n%s", name, english, shown)
	}
	c.await(`[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].every(e => e.labels.length || e.ariaLabel)`)
	for _, size := range []struct {
		name  string
		width int64
	}{{"phone", 390}, {"wide", 1180}} {
		c.do(chromedp.EmulateViewport(size.width, 760))
		c.await(`document.documentElement.scrollWidth <= innerWidth`)
		if dir := os.Getenv("DESKBOT_SCREENSHOTS"); dir != "" {
			c.await(`[...document.images].every(e => (e.loading = "eager", e.complete))`)
			picture, err := chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, name+"-"+size.name+".png"), picture, 0o600)
			}
			if err != nil {
				c.t.Fatal(err)
			}
		}
	}
}

func (c clerk) importRoutine(name, source string) {
	c.t.Helper()
	c.press("流程")
	c.drop(name+".yaml", []byte(source))
	c.press("导入")
	c.shows("h1", name)
}

func (c clerk) editStep(number string) {
	c.t.Helper()
	c.await(`(window.leaving = true, document.querySelector(%s).click(), true)`, `a[aria-label="修改 `+number+`"]`)
	c.await(`!window.leaving`)
}

// clickPicture clicks on the picture of the window where a point of the desktop shows.
func (c clerk) clickPicture(x, y int) {
	c.t.Helper()
	c.picturesShow(".picker")
	c.await(`(svg => {
		svg.scrollIntoView();
		const at = new DOMPoint(%s, %s).matrixTransform(svg.getScreenCTM());
		return document.elementFromPoint(at.x, at.y).dispatchEvent(new MouseEvent("click", {bubbles: true, clientX: at.x, clientY: at.y}));
	})(document.querySelector(".picker svg"))`, x, y)
}

// The browser covers the form on the one desktop, as it does a clerk's program.
func TestAClerkCorrectsARoutineAndRunsASpreadsheet(t *testing.T) {
	d := testbed.X11(t)
	form := d.Start("form")
	c := newClerk(t, d)
	c.importRoutine("新增客户", `format: 1
window: Customer form
steps:
  - {action: type, target: Customer, text: 张三} # the field has been renamed since
  - {action: click, target: {text: Save, type: button}, expect: {text: Saved 张三}}
`)
	c.editStep("1")
	c.press("从窗口的图片中选取")
	field := form.State().Centre("Name")
	c.clickPicture(field.X, field.Y)
	c.fill("#param", "姓名")
	c.look("step")
	c.press("保存")
	c.shows(".program", "在“Name”中填入“[姓名]”")
	c.picturesShow(".program")
	c.look("routine")

	c.press("用表格批量运行")
	c.dropWorkbook("三月客户.xlsx", "序号,客户名称,城市", "1,李四,上海", "2,王五,北京", "3,赵六,广州")
	c.look("upload")
	c.press("查看各行内容")
	c.look("unmapped")
	c.fill(".mapping select", "客户名称")
	c.press("应用")
	c.shows("#sheet", "待录入 3 行")
	c.look("mapped")
	c.press("先试一行")
	c.shows(".question", "点击“Save”")
	c.look("routine-approval")
	c.press("批准")
	c.shows("#sheet", "已录入 1 行，还有 2 行待录入")
	form.AwaitField("Status", "Saved 李四")
	c.press("录入其余各行")
	c.shows("#sheet", "所有行都已处理完毕")
	form.AwaitField("Status", "Saved 赵六")
	form.AwaitEvents("Save", "Save", "Save")
	c.resultsAre("done done done")
	c.look("finished")
}
