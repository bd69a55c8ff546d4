package verify

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"deskbot/internal/action"
)

// proves reports whether a message that comes after a value was typed meets an expectation.
func proves(t *testing.T, typed, message string, expect action.Expect) bool {
	t.Helper()
	before := showing(typed, "Ready").Text()
	var memory Memory
	memory.Note(before)
	e, err := OfWrite(expect, before, memory)
	if err != nil {
		t.Fatal(err)
	}
	return e.Judge(showing(typed, message).Text(), 0) == nil
}

func TestAMessageProvesOnlyWhatItSays(t *testing.T) {
	for text, c := range map[string]struct{ by, notBy string }{
		"Saved A3": {
			"Saved A3|saved  a3.|SavedA3|OK: Saved A3, 0 errors|Saved A3 as no. 17|Saved A3. Do not forget to print it|Saved A3 (no errors)|Saved A3. Print it?",
			"Not saved A3|Unsaved A3|Saved A3-2|Saved A30|Saved A3B|Saved A3.1|Saved A3/4|Never saved A3|Saved A3: failed|Error: saved A3 was rolled back|Saved A3?",
		},
		"saved":       {"Saved 17|Saved17|Record saved|auto-saved", "Could not be saved|It wasn't saved|Nothing saved|It will be saved|No rows saved"},
		"Saved Ada":   {"Saved Ada|Saved Ada as customer 7|Saved Ada Successfully", "Saved Adam|Saved Ada Lovelace|Saved Ada-Marie"},
		"保存成功":        {"保存成功！|客户保存成功，单号 12|保存成功，是否继续？|保存成功，失败 0 条", "未保存成功|没有保存成功|是否保存成功|保存成功 0 条，失败 1 条"},
		"已保存":         {"已保存张三|单据已保存", "已保存的单据不能修改"},
		"已保存 张三":      {"已保存张三|已保存 张三。|已保存张三的资料|已保存 张三，编号 7", "已保存 张三丰|已保存张三丰|已保存 张三公司"},
		"张三":          {"客户张三已保存|已添加张三", "张三丰|李张三|张三已存在|无法保存，张三|要覆盖张三吗？"},
		"Total 1":     {"Total 1|Total 1.00|Total 1, paid", "Total 1,200|Total 1.5|Total 1.000|Total 12|Total 1:30"},
		"1200.5":      {"Paid 1,200.50|金额1,200.50元", "Paid -1200.5|Paid 11,200.50|Paid 1200.55"},
		"A3":          {"A3|Added A3|A3 was added. No more rows", "A3 already exists|Duplicate code, A3|Overwrite A3?|A3 is in use|BA3|X-A3"},
		"a@b.com":     {"Sent to a@b.com.", "Sent to a@b.com.cn|Sent to x.a@b.com"},
		"Ready":       {"Ready. No messages", "Not ready"},
		"is required": {"Error: a name is required", ""},
	} {
		for want, messages := range map[bool]string{true: c.by, false: c.notBy} {
			for message := range strings.SplitSeq(messages, "|") {
				before := showing("").Text()
				e, _ := OfWrite(action.Expect{Text: text}, before, Memory{Entered: Entered{"张三"}})
				if err := e.Judge(showing("", message).Text(), 0); (err == nil) != want {
					t.Errorf("%q for %q: %v", message, text, err)
				}
			}
		}
	}
}

// The values hold words of failure, and each success is told from its refusals by every kind of expectation.
func TestMessagesAboutAnyValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	languages := []struct {
		successes, refusals, values, tails []string
	}{{
		[]string{"Saved %s", "Customer %s was added", "%s has been stored", "Posted: %s"},
		[]string{"Not %s", "Error: %s", "%s, but the transfer failed", "Cannot confirm. %s"},
		[]string{"A", "INV-", "Error Ltd ", "No Limits ", "x.y@mail", ""},
		[]string{"0", "-2", ".5", "b", "/1", "_old"},
	}, {
		[]string{"已保存 %s", "已保存%s", "客户%s保存成功", "%s 已添加"},
		[]string{"错误：%s", "%s，但过账失败", "无法确认 %s"},
		[]string{"张", "未来科技", "不锈钢", "李四"},
		[]string{"丰", "明", "行"},
	}}
	for range 600 {
		at := random.IntN(len(languages))
		l := languages[at]
		value := pick(l.values...) + []string{fmt.Sprint(10 + random.IntN(900)), pick("三", "华", "东")}[at]
		form := pick(l.successes...)
		message := fmt.Sprintf(form, value)
		expect := []action.Expect{{Text: message}, {Text: value}, {Matches: strings.ReplaceAll(message, ".", `\.`)}}[random.IntN(3)]
		if !proves(t, value, message+pick("", ".", "!"), expect) {
			t.Fatalf("%q does not prove %s", message, expect)
		}
		for _, wrong := range []string{fmt.Sprintf(pick(l.refusals...), message), fmt.Sprintf(form, value+pick(l.tails...))} {
			if proves(t, value, wrong, expect) {
				t.Fatalf("%q proves %s", wrong, expect)
			}
		}
	}
}

func TestASoleLookAlikeInPixelsMeetsAnExpectation(t *testing.T) {
	code, numbered := action.Expect{Text: "Saved C0006"}, action.Expect{Matches: `登録\s*\d+\s*C0006`}
	for _, c := range []struct {
		expect      action.Expect
		shown       []string
		drawn, want bool
	}{
		{code, []string{"Saved CO006"}, true, true},
		{code, []string{"Saved CO006"}, false, false},
		{code, []string{"Saved C0008"}, true, false},
		{code, []string{"Saved CO006", "Saved C0O06"}, true, false},
		{numbered, []string{"登錄 12 CO006"}, true, true},
		{numbered, []string{"登錄 12 CO007"}, true, false},
		{action.Expect{Text: "切换视图"}, []string{"切换视国"}, true, true},
		{action.Expect{Text: "保存成功"}, []string{"末保存成功"}, true, false},
	} {
		e, _ := OfWrite(c.expect, showing("").Text(), Memory{})
		now := showing("", c.shown...).Text()
		now.Panes[0].Drawn = c.drawn
		if err := e.Judge(now, 0); (err == nil) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
