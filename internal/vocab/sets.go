package vocab

import (
	"regexp"
	"strings"
	"sync"
)

// Set is a list of words between spaces. A hyphen joins the words of one entry, as in "sign-in".
type Set string

// What a control's name, or a task, says is to be done.
const (
	Adding Set = "add new create register insert append enter-a enter-an record-a record-an log-a log-an book-a set-up " +
		"添加 增加 新增 新建 创建 建立 登记 录入 加一 记一 建一 开一 建个 加个 加进 加入"
	// Editing leaves out "set", which begins any sentence about a field.
	Editing    Set = "edit change modify update correct 编辑 修改 更改 更新 改 补全"
	Removing   Set = "delete remove erase discard 删除 刪除 移除 删掉"
	Searching  Set = "search find filter 搜索 搜尋 查找 筛选 过滤"
	Saving     Set = "save 保存 儲存 存盘 另存"
	Sending    Set = "submit send post pay finish 提交 发送 發送 支付 付款 过账 完成"
	Submitting Set = Saving + " " + Sending
	Accepting  Set = "ok add create insert register confirm apply enter book order update store login log-in sign-in " +
		"确定 確定 确认 確認 添加 增加 创建 登记 录入 应用 登录"
	Dismissing Set = "cancel close no don discard abort exit quit escape 取消 关闭 關閉 否 不保存 不儲存 放弃 放棄 退出"
	Declining  Set = "don not without 不保存 不儲存"
)

// What a field is for.
const (
	Notes      Set = "note notes memo remark remarks comment comments description content text body 备注 注释 说明 描述 内容 正文 附言"
	Confirming Set = "confirm confirmation verify repeat again retype 确认 再次 重复"
)

// Filler is the words that say nothing of what a label names.
const Filler Set = "a an the of to in on at for by with as is are be it its this that and or from field s t please my our your 的 了 请"

// What a message says.
const (
	stored Set = "saved added created submitted sent stored recorded registered posted updated changed deleted removed received " +
		"booked entered published applied done complete cancelled completed finished success successful successfully thank thanks " +
		"已保存 已儲存 已添加 已创建 已提交 已发送 已登记 已更新 已修改 已删除 已完成 被创建 被添加 被修改 被删除 edited 已收到 已录入 已发布 已过账 已取消 已入库 保存完 成功 谢谢"
	trouble Set = "not nothing cannot unable fail fails failed failure error errors invalid illegal incorrect wrong required must " +
		"missing already duplicate denied rejected refused exceeds exceeded too expired warning sorry problem unsaved locked " +
		"can-t couldn-t doesn-t didn-t isn-t wasn-t please-enter please-select please-fill please-correct please-choose " +
		"未 不 失败 失敗 无法 無法 错误 錯誤 出错 有误 无效 非法 必须 必填 重复 已存在 超出 超过 拒绝 异常 警告 缺少 没有 请输入 请选择 请填写 请更正 请修正"
)

// SaysStored reports a message such as "Saved 17", and not "Not saved".
func SaysStored(text string) bool {
	return stored.In(text) && !SaysTrouble(text) && !Asks(text) && !Set("will would to-be 将").In(text)
}

// SaysTrouble reports a refusal or an error. "No. 17" is none, and "No ID entered" is one.
func SaysTrouble(text string) bool { return trouble.In(text) || denial().MatchString(text) }

var denial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bno +[a-z]+\b`) })

// Asks reports a question.
func Asks(text string) bool {
	return strings.ContainsAny(text, "?？吗嗎") || strings.Contains(text, "是否")
}

// In reports whether a text has one of the words. English ones count as whole words, Chinese ones anywhere.
func (s Set) In(text string) bool {
	return s.Find(Parse(strings.NewReplacer("&", "", "_", "").Replace(text))) != nil
}

// Find lists where the words stand in a phrase.
func (s Set) Find(p Phrase) (spans []Span) {
	entries := s.entries()
	for i, token := range p.Tokens {
		for _, entry := range entries[token.Key] {
			here := Phrase{Tokens: p.Tokens[i:min(i+len(entry.Tokens), len(p.Tokens))]}
			spans = append(spans, here.Find(entry)...)
		}
	}
	return spans
}

func (s Set) has(t Token) bool { return s.entries()[t.Key] != nil }

var parsedSets sync.Map

// entries returns the set's entries by their first token.
func (s Set) entries() map[string][]Phrase {
	if known, ok := parsedSets.Load(s); ok {
		return known.(map[string][]Phrase)
	}
	entries := map[string][]Phrase{}
	for word := range strings.FieldsSeq(string(s)) {
		entry := Parse(word)
		entries[entry.Tokens[0].Key] = append(entries[entry.Tokens[0].Key], entry)
	}
	parsedSets.Store(s, entries)
	return entries
}
