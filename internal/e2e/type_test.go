package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskbot/internal/action"
	"deskbot/internal/testbed"
)

func TestTypeReplacesAppendsAndClears(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		d.confirms(typeAtFocus("first"), typeInto("Name", "admin@10"), typeInto("客户名称", "gone"), typeInto("客户名称", "张三"),
			adding(typeInto("Name", " & 李四"), `"append":true`), typeInto("Code", "x"), typeInto("Code", ""))
		d.form.AwaitField("Name", "admin@10 & 李四")
		d.form.AwaitField("客户名称", "张三")
		d.form.AwaitField("Code", "")
	})
}

func TestLineBreaksAndTabsPressNoKeys(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		d.refuses(action.BadArguments, "--yes", typeInto("Name", "Ada\n"))
		d.refuses(action.BadArguments, "--yes", typeAtFocus("a\tb"))
		d.refuses(action.TargetDisabled, "--yes", typeInto("Serial", "SN-002"))
		d.refuses(action.BadArguments, "--yes", typeInto("Save", "text"))
		d.untouched(d.form)

		long := strings.Repeat("Line 行\t😀\n", 222) + "end"
		d.confirms(typeInto("Notes", "old\ntext"), typeInto("Notes", long))
		d.form.AwaitField("Notes", long)
	})
}

func TestAFieldThatAltersTheTextEndsTheBatch(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		for label, holds := range map[string]string{"Code": "abcde", "Upper": "ABCDEFG"} {
			r := d.fails(action.ExpectationFailed, "--yes", typeInto(label, "abcdefg"), clickText("Save"))
			if !r.Sent || r.Actual == nil || *r.Actual != holds {
				d.t.Errorf("got %s", action.Encode(r))
			}
		}
		d.confirms(adding(typeInto("Upper", "xyz"), `"expect":{"text":"XYZ"}`))
		d.untouched(d.form)
	})
}

func TestTextIsExactUnderOtherLayoutsAndHeldKeys(t *testing.T) {
	withForm(t, linuxToolkits, func(d formDesk) {
		for _, c := range []struct{ layout, text string }{{"fr", "Good day!"}, {"de", "#+ @z"}} {
			d.Tool("setxkbmap", c.layout)
			d.confirms(typeInto("Name", c.text))
			d.form.AwaitField("Name", c.text)
		}
		d.Tool("xdotool", "key", "Caps_Lock", "keydown", "shift")
		d.confirms(typeInto("Name", "Mixed case 1"))
		d.Tool("xdotool", "key", "10") // a 1, unless Shift is still down
		d.form.AwaitField("Name", "Mixed case 11")
	})
}

// Tk, unlike GTK and Qt, tells Ctrl+s from Ctrl+S.
func TestAChordIsTheSameUnderCapsLock(t *testing.T) {
	t.Parallel()
	desk := testbed.X11(t)
	d := formDesk{desk, t, desk.Start("tk")}
	d.Tool("xdotool", "key", "Caps_Lock", "Num_Lock")
	d.Must(typeInto("Name", "Ada"), adding(pressChord("ctrl+s"), `"expect":{"text":"Saved Ada"}`))
	d.form.AwaitEvents("Save")
}

func TestTheClipboardOutlivesTypingByPaste(t *testing.T) {
	withForm(t, linuxToolkits, func(d formDesk) {
		picture := filepath.Join(d.Workspace, "screen.png")
		d.Screenshot(picture)
		holdsPicture := func() bool {
			return d.Finish(d.Exec("sh", "-c", "xclip -o -selection clipboard -t image/png | cmp - screen.png")).Status == 0
		}
		d.Spawn("xclip", "-quiet", "-selection", "clipboard", "-t", "image/png", picture)
		d.Await("the picture to be copied", holdsPicture)

		d.confirms(typeInto("Name", "张三"), typeInto("Remark", "读得晚"), typeInto("Account", "不许粘贴"))
		d.form.AwaitField("Remark", "读得晚")
		d.form.AwaitField("Account", "不许粘贴")
		if !holdsPicture() {
			d.t.Error("the picture is not back on the clipboard")
		}
	})
}

func TestATypedSecretIsWrittenNowhere(t *testing.T) {
	withForm(t, everyPlatform, func(d formDesk) {
		const password = "s3cr3t-密码"
		d.Configure("secrets: {erp: {env: ERP_PASSWORD}}")
		d.Setenv("ERP_PASSWORD", password)
		out := d.Run("do", "--yes", "["+typeInto("Password", "{{secret:erp}}")+","+typeInto("Name", "{{secret:erp}}")+`,{"action":"observe"}]`)
		d.form.AwaitField("Password", password)
		d.form.AwaitField("Name", password)
		leaks := d.Finish(d.Exec("grep", "-rl", "s3cr3t", d.State, filepath.Join(d.Dir, "run")))
		if out.Status != 0 || strings.Contains(out.String(), "s3cr3t") || leaks.Stdout != "" {
			d.t.Errorf("%s\nfiles that hold it: %s", out, leaks.Stdout)
		}
	})
}

func TestTextReachesATerminalAndAWebPage(t *testing.T) {
	t.Parallel()
	const text = "admin@10 张三"
	d := formDesk{Desk: testbed.X11(t), t: t}
	terminal := d.Start("xterm", "-fa", "DejaVu Sans Mono", "-e", "sh", "-c", "head -n 1 > typed")
	d.Must(typeAtFocus(text), pressChord("enter"))
	terminal.Wait()
	if typed, _ := os.ReadFile(filepath.Join(d.Workspace, "typed")); string(typed) != text+"\n" {
		t.Errorf("the terminal got %q", typed)
	}

	d.Chromium("file://" + d.Write("page.html", `<meta charset=utf-8><label>Name <input id=n value=old></label>
		<select id=c aria-label=Country><option>China<option>France</select>
		<div style="height: 2000px"></div><button onclick="document.title = n.value + ' of ' + c.value">Send</button>`))
	d.confirms(`{"action":"wait","expect":{"text":"Name"},"timeout":60}`, typeInto("Name", text),
		`{"action":"select","target":{"text":"Country"},"value":"France"}`,
		adding(clickText("Send"), `"expect":{"window":"`+text+` of France"}`))
}

func TestBackgroundInputLeavesThePersonTheFocus(t *testing.T) {
	withForm(t, linuxToolkits, func(d formDesk) {
		d.Configure("gui: {input: background}")
		persons := d.Start("form", "title=Chat")
		results := d.Do("--yes --window Customer", typeInto("Name", "张三"), adding(clickText("Save"), `"expect":{"text":"Saved 张三"}`))
		if len(results) != 2 || results[1].Outcome != action.Confirmed {
			d.t.Fatalf("got %s", action.Encode(results))
		}
		d.Tool("xdotool", "type", "mine")
		persons.AwaitField("Name", "mine")
		d.form.AwaitField("Name", "张三")
	})
}
