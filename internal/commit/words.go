package commit

import (
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/scene"
	"deskbot/internal/vocab"
)

// What a control's name suggests. Names decide only where the program's response does not: Cancel closes a dialog just as OK does.
const (
	stepping vocab.Set = "next previous prev back forward continue first last older newer 下一 上一 继续 繼續 返回"
	viewing  vocab.Set = "page more search find filter query refresh reload show view preview browse open help about " +
		"页 頁 更多 搜索 搜尋 查找 查询 查詢 筛选 刷新 查看 预览 浏览 打开 帮助 关于"
	fetching   vocab.Set = "open find search go 打开 開啟 查找 搜索 转到" // in a dialog's title
	starting   vocab.Set = "new another clear reset 新建 新增 清空 清除 重置"
	discarding vocab.Set = "clear reset revert back previous prev 清空 清除 重置 还原 上一 返回"
	lookingUp  vocab.Set = vocab.Searching + " query lookup look-up 查询 查詢"
	adding     vocab.Set = "add 添加 增加"
	copying    vocab.Set = "as copy all draft template 另存 副本 全部 草稿 模板"
	continuing vocab.Set = "and keep another 并 並" // as in "Add and keep", unlike "Add line"
	agreeing   vocab.Set = "yes 是"
	editing    vocab.Set = vocab.Removing + " undo redo cut paste 撤销 剪切 粘贴"
)

// Agrees reports the name of a button that answers a question with yes.
func Agrees(name string) bool { return agreeing.In(name) && len([]rune(name)) <= len("Yes to all") }

// isKey reports a name such as 7, +, > or CE.
func isKey(name string) bool {
	name = scene.Fold(name)
	short := len(name) <= 2 && name != "ok" && name != "go" && name != "no"
	return name != "" && (short || !strings.ContainsFunc(name, unicode.IsLetter))
}

// withoutNumbers is a text without its numbers and codes, so that "Saved A-17" and "Saved A-18" have the same.
func withoutNumbers(text string) string {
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
