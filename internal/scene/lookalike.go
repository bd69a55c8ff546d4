package scene

import (
	"strings"
	"sync"
)

// lookAlikeGroups are the characters that OCR takes for one another, after Fold: a group's members differ by a stroke or
// are one character's Chinese and Japanese forms. Digits are never alike, and nor are a comma and a point.
const lookAlikeGroups = "0o〇 1li|丨 -—–一ー .。 " +
	"图国圉 已己巳 未末 日曰 土士 戊戌戍 拨拔 析折拆 市巿 酒洒 栗粟 帐帳 账賬 码玛 辑缉 辩辨 " +
	"录録錄 户戸戶 内內 税稅 说説說 阅閲閱 悦悅 锐鋭銳 脱脫 别別 查査 步歩 每毎 值値 真眞 增増 黑黒 温溫 绿緑綠 " +
	"绝絶絕 没沒 决決 况況 册冊 删刪 默黙 对対 单単 变変 处処 价価 验験 检検 认認 计計 订訂 设設 " +
	"口ロ 力カ 工エ 二ニ 夕タ 卜ト 八ハ へヘ"

var lookAlikeOf = sync.OnceValue(func() map[rune]rune {
	first := map[rune]rune{}
	for group := range strings.FieldsSeq(lookAlikeGroups) {
		members := []rune(group)
		for _, r := range members {
			first[r] = members[0]
		}
	}
	return first
})

// FoldLookAlikes is Fold that also drops the differences which OCR misreads, as between C0006 and CO006.
func FoldLookAlikes(text string) string {
	return strings.Map(func(r rune) rune {
		if first, ok := lookAlikeOf()[r]; ok {
			return first
		}
		return r
	}, Fold(text))
}

// LookAlikes returns r with the characters that OCR reads alike, in lower case.
func LookAlikes(r rune) string {
	for group := range strings.FieldsSeq(lookAlikeGroups) {
		if strings.Contains(group, strings.ToLower(string(r))) {
			return group
		}
	}
	return string(r)
}

// LooksAlike reports whether OCR could have read one text as the other. A caller may let a look-alike stand in only if it
// was read from pixels, nothing matches exactly, and no other text is alike too.
func LooksAlike(a, b string) bool { return FoldLookAlikes(a) == FoldLookAlikes(b) }

// soleLookAlike returns the drawn elements whose name looks like the wanted one, if they are all read the same. One
// character alone is too little to go by.
func soleLookAlike(elements []*Element, want name) []*Element {
	if len([]rune(want.core)) < 2 {
		return nil
	}
	alike := filter(elements, func(e *Element) bool { return LooksAlike(parseName(e.Name).core, want.core) })
	for _, e := range alike {
		if !e.Drawn && !e.labelDrawn || !SameName(e.Name, alike[0].Name) {
			return nil
		}
	}
	return alike
}
