package commit

import (
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/scene"
)

// words is a set of them, between spaces. English ones count as whole words, Chinese ones anywhere.
type words string

// What a name or message suggests. These settle only what observation leaves open: Cancel closes a dialog just as OK does.
const (
	dismissing words = "cancel close no don discard abort exit quit escape 取消 关闭 關閉 否 不保存 不儲存 放弃 放棄 退出"
	declining  words = "don not without 不保存 不儲存"
	saving     words = "save submit send post pay finish 保存 儲存 存盘 提交 发送 發送 支付 付款 过账 完成"
	accepting  words = "ok add create insert register confirm apply enter book order update store 确定 確定 确认 確認 添加 登记 录入 应用"
	stepping   words = "next previous prev back forward continue first last older newer 下一 上一 继续 繼續 返回"
	viewing    words = "page more search find filter query refresh reload show view preview browse open help about " +
		"页 頁 更多 搜索 搜尋 查找 查询 查詢 筛选 刷新 查看 预览 浏览 打开 帮助 关于"
	searching words = "search find filter 搜索 搜尋 查找 筛选"
	fetching  words = "open find search go 打开 開啟 查找 搜索 转到" // in a dialog's title
	starting  words = "new another clear reset 新建 新增 清空 清除 重置"
	editing   words = "delete remove undo redo cut paste 删除 刪除 移除 撤销 剪切 粘贴"
	stored    words = "saved added created submitted sent stored recorded registered posted success successfully " +
		"已保存 已儲存 已添加 已创建 已提交 已发送 已登记 成功"
	negated words = "not cannot failed error 未 不 失败 失敗 无法"
)

func (w words) in(text string) bool {
	text = strings.ToLower(strings.NewReplacer("&", "", "_", "").Replace(text))
	latin := strings.FieldsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
	unspaced := scene.Fold(text)
	return slices.ContainsFunc(strings.Fields(string(w)), func(word string) bool {
		return slices.Contains(latin, word) || word[0] > unicode.MaxASCII && strings.Contains(unspaced, word)
	})
}

// saysStored reports a message such as "Saved 17", and not "Not saved".
func saysStored(text string) bool { return stored.in(text) && !negated.in(text) }

func asksSomething(text string) bool {
	return strings.ContainsAny(text, "?？吗嗎") || strings.Contains(text, "是否")
}

// isKey reports a name such as 7, +, > or CE.
func isKey(name string) bool {
	name = scene.Fold(name)
	short := len(name) <= 2 && name != "ok" && name != "go" && name != "no"
	return name != "" && (short || !strings.ContainsFunc(name, unicode.IsLetter))
}

// wording is a text without its numbers and codes, so that "Saved A-17" and "Saved A-18" have the same.
func wording(text string) string {
	var kept, word []rune
	for _, r := range strings.ToLower(text) + " " {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			word = append(word, r)
			continue
		}
		if !slices.ContainsFunc(word, unicode.IsDigit) {
			kept = append(kept, word...)
		}
		word = nil
		if unicode.IsLetter(r) {
			kept = append(kept, r)
		}
	}
	return string(kept)
}
