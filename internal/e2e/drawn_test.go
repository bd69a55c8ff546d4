package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

func choose(label, value string) string {
	return fmt.Sprintf(`{"action":"select","target":{"text":%s},"value":%s}`, quoted(label), quoted(value))
}

func TestATkFormIsFilledInByItsLabels(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tk")}
	d.confirms(typeInto("Name", "Illinois 1011"), typeInto("客户名称", "中国工商银行"), typeInto("Notes", "-12.50\n第二行"),
		choose("Subscribe", "true"))
	d.yields(action.Unverified, nil, typeInto("Password", "hunter2"))
	scene := d.See()
	d.shows(scene, `textbox "Name"`, `"Illinois 1011"`, `textbox "Password" [secret]`, `checkbox "Subscribe" [checked]`,
		`button "不保存"`, `button "Archive" [disabled]`)
	d.refuses(action.TargetDisabled, "--yes", clickText("Archive"))
	d.Must(adding(clickText("Save"), `"expect":{"text":"Saved Illinois 1011"}`))

	d.form.AwaitEvents("Save")
	for label, value := range map[string]string{
		"Name": "Illinois 1011", "客户名称": "中国工商银行", "Notes": "-12.50\n第二行", "Password": "hunter2", "Subscribe": "true",
	} {
		d.form.AwaitField(label, value)
	}
}

func TestALazarusProgramIsFilledInByItsLabelsAndItsGridIsRead(t *testing.T) {
	t.Parallel()
	for _, dpi := range []int{96, 144} {
		t.Run(fmt.Sprint(dpi, " DPI"), func(t *testing.T) {
			desk := testbed.New(t, testbed.Windows{DPI: dpi})
			d := formDesk{desk, t, desk.Start("crm", "at=0,0")}
			results := d.Must(typeInto("客户名称", "张三"), typeInto("联系电话", "13800138000"), typeInto("单价", "12.50"),
				choose("客户等级", "金卡"), choose("重要客户", "true"), clickText("地址信息"), typeInto("城市", "杭州"),
				adding(clickText("保存"), `"expect":{"text":"已保存 张三"}`), clickText("垫片"),
				`{"action":"read_text","target":{"type":"table"}}`)

			const stock = "品名\t数量\t单位\n螺丝\t120\t盒\n螺母\t8\t盒\n垫片\t45\t包\n轴承\t3\t个\n弹簧\t260\t个\n齿轮\t17\t个"
			if grid := results[len(results)-1].Text; grid != stock {
				t.Errorf("the grid reads\n%s", grid)
			}
			d.form.AwaitEvents("保存 张三", "选中 垫片")
			d.shows(d.Tool("cat", "records.jsonl"), "张三", "13800138000", "12.50", "金卡", "杭州")
			d.form.AwaitField("重要客户", "true")
		})
	}
}

// wheelOf returns a Python package of one module.
func wheelOf(t *testing.T, name, source string) string {
	var wheel bytes.Buffer
	archive, info := zip.NewWriter(&wheel), name+"-1.0.dist-info/"
	for path, content := range map[string]string{
		name + ".py":      source,
		info + "METADATA": "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1.0\n",
		info + "WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":   "",
	} {
		file, err := archive.Create(path)
		if err == nil {
			_, err = file.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return wheel.String()
}

func TestAProjectIsInstalledAndTestedInATerminal(t *testing.T) {
	t.Parallel()
	d := formDesk{Desk: testbed.X11(t), t: t}
	d.Write("wheels/pricing-1.0-py3-none-any.whl", wheelOf(t, "pricing", "def total(n): return 12 * n\n"))
	d.Write("requirements.txt", "pricing==1.0\n")
	d.Write("test_total.py", "import pricing, time\ndef test_total():\n    time.sleep(2)\n    assert pricing.total(3) == 36\n")
	d.Tool("/usr/bin/python3", "-m", "venv", "--without-pip", "--system-site-packages", "env")
	d.Setenv("PS1", "project$ ")
	d.Start("xterm", "-e", "sh")

	const awaitPrompt = `{"action":"wait","expect":{"matches":"^project\\$ ?$"},"timeout":120}`
	exists := func(pattern string) {
		t.Helper()
		if found, _ := filepath.Glob(filepath.Join(d.Workspace, pattern)); len(found) == 0 {
			t.Fatalf("the wait ended before there was %s:\n%s", pattern, d.See())
		}
	}
	d.Must(awaitPrompt, typeAtFocus("env/bin/python -m pip install --no-index -f wheels -r requirements.txt"), pressChord("enter"),
		awaitPrompt)
	exists("env/lib/*/site-packages/pricing.py")
	results := d.Must(typeAtFocus("env/bin/python -m pytest -q --junitxml=report.xml"), pressChord("enter"), awaitPrompt,
		`{"action":"read_text"}`, `{"action":"screenshot","path":"result.png"}`)
	exists("report.xml")
	if text := results[3].Text; !strings.Contains(text, "1 passed") || len(regexp.MustCompile(`(?m)^project\$`).FindAllString(text, -1)) != 3 {
		t.Errorf("the terminal reads\n%s", text)
	}
	saved, err := os.ReadFile(filepath.Join(d.Workspace, "result.png"))
	if err == nil {
		_, err = png.Decode(bytes.NewReader(saved))
	}
	if err != nil {
		t.Fatal(err)
	}
	d.shows(d.Run("ocr", "result.png").Stdout, "1 passed")
}
