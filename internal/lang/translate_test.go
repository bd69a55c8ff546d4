package lang

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTranslate(t *testing.T) {
	for english, want := range map[string]string{
		`right-click cell "A" of the row "B" in window "CRM" (crm.exe)`:  `右键点击单元格 "A"（所在行 "B"）（窗口 "CRM"，crm.exe）`,
		`textbox "Name" does not hold what was typed, but "Ad"`:          `文本框 "Name" 中不是所输入的内容，而是 "Ad"`,
		`a.csv, line 3: the key id is empty`:                             `a.csv 第 3 行：键列 id 为空`,
		`run "ls" in /tmp`:                                               `在 /tmp 中运行 "ls"`,
		"TIMEOUT: out of time\n  the person said no":                     "TIMEOUT：时间用尽\n  用户已拒绝",
		`2 of 5 rows done, 1 in doubt, 2 left; the results are in r.csv`: `已完成 2 行（共 5 行），1 行存疑，2 行未处理；结果在 r.csv 中`,

		// Data and other programs' words stay as they are.
		`button "the person said no" is gone`:                                        `按钮 "the person said no" 已消失`,
		`the routine table`:                                                          `流程 table`,
		`read the value and went to the list`:                                        `read the value and went to the list`,
		`write "a" to C:\How to guide.txt`:                                           `把 "a" 写入 C:\How to guide.txt`,
		`the person said no: click {target: {text: A}, expect: {text: it is empty}}`: `用户已拒绝：click {target: {text: A}, expect: {text: it is empty}}`,
		`read C:\a with b.txt`:                                                       `read C:\a with b.txt`,
		`Save`:                                                                       `Save`,
		``:                                                                           ``,
	} {
		if got := Chinese.Translate(english); got != want {
			t.Errorf("%s\n got %s\nwant %s", english, got, want)
		}
		if got := English.Translate(english); got != english {
			t.Errorf("in English, %s became %s", english, got)
		}
	}
}

// A message that is translated afterwards reads as it would if it had been made in Chinese.
func TestTranslateFindsEveryEntry(t *testing.T) {
	for _, p := range patterns() {
		args := map[int]string{}
		for _, v := range p.english.verbs {
			args[v.arg] = fmt.Sprint(70 + v.arg)
			if v.letter == 'q' {
				args[v.arg] = `"` + args[v.arg] + `"`
			}
		}
		english := p.english.fill(args)
		if got, want := Chinese.Translate(english), p.chinese.fill(args); p.distinct && squeeze(got) != squeeze(want) {
			t.Errorf("%s\n got %s\nwant %s", english, got, want)
		}
	}
}

func squeeze(text string) string { return strings.ReplaceAll(text, " ", "") }

// A person approves what is in quotes, so a program must not be able to change the sentence by naming a control.
func TestTranslateLeavesQuotedTextAlone(t *testing.T) {
	piece := rapid.SampledFrom([]string{`"`, `\`, " in window ", " into ", "; ", "\n", "%s", "button ", " (x)", " is gone", "名"})
	name := rapid.Map(rapid.SliceOfN(piece, 0, 8), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		args := []any{name.Draw(t, "text"), name.Draw(t, "field"), name.Draw(t, "title")}
		got := Chinese.Translate(fmt.Sprintf("type %q into textbox %q in window %q (crm)", args...))
		if want := fmt.Sprintf("输入 %q 到文本框 %q（窗口 %q，crm）", args...); got != want {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

func TestTranslateLosesNothingOfALongText(t *testing.T) {
	got := Chinese.Translate(strings.Repeat("a: b; c to d in e\nthe person said no: #\n", 200))
	if n := strings.Count(got, "#"); n != 200 {
		t.Errorf("%d of 200 lines are left", n)
	}
}

func TestTextTranslatesItsArguments(t *testing.T) {
	text := Textf("the repair could not be kept: %v", errors.New("a.yaml is empty"))
	if got := text.In(Chinese); got != "无法保留该修复：a.yaml 是空的" {
		t.Error(got)
	}
	hidden := text.Map(strings.NewReplacer("a.yaml", "…").Replace)
	if got := hidden.In(English) + hidden.In(Chinese); got != "the repair could not be kept: … is empty无法保留该修复：… 是空的" {
		t.Error(got)
	}
}

func TestAnErrorsCodeStaysInFront(t *testing.T) {
	got := Chinese.Translate(`NO_CHANGE: click button "Add" was sent, and nothing changed on the screen. It may still have counted: ` +
		`look before you go on. Give "expect":"nothing" where no effect is meant to show`)
	if !strings.HasPrefix(got, "NO_CHANGE：已发送") {
		t.Error(got)
	}
}

func TestALaterClauseStaysAfterItsSentence(t *testing.T) {
	got := Chinese.Translate(`nothing is named "OK" in window "Form"; observe to see what is there, or name another "window"` + "\n  tried 4 times in 1.3s")
	if first, _, _ := strings.Cut(got, "；"); !strings.Contains(first, `"OK"`) || !strings.Contains(first, `"Form"`) {
		t.Errorf("got %s", got)
	}
}
