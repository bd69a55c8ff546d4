package vocab

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// failure is the words that leave no doubt, even beside a word of success. OCR may read 未 as 末.
	failure Set = "fail fails failed failure error errors exception invalid illegal incorrect denied rejected refused aborted " +
		"cannot can-t couldn-t could-not unable unsuccessful not-saved not-added not-stored not-allowed rolled-back " +
		"失败 失敗 错误 錯誤 出错 出錯 有误 无效 無效 非法 无法 無法 不能 不允许 拒绝 拒絕 异常 異常 未能 未保存 末保存 未成功 不成功 回滚"
	// obstacle adds to trouble what keeps a record out without calling it an error.
	obstacle Set = "exists exist in-use taken unknown insufficient exceed conflict forbidden unavailable timeout timed-out never " +
		"discarded skipped blocked declined won-t hasn-t haven-t 占用 冲突 超时 锁定 已锁 禁止 过期 过长 为空 已有 已经存在 没 沒有 重複"
	succeeded     = stored + " ok executed affected inserted imported exported accepted succeeded 已执行 已导入 已导出 已新增 已新建 已受理 完成"
	pending   Set = "will would to-be being if 将 正在 等待 待"

	// verbs and connectives are the words that a message puts around a value.
	verbs       = succeeded + " " + Adding + " " + Editing + " " + Removing + " " + Submitting + " " + Accepting + " 找到 欢迎 打印 导入 导出 上传"
	connectives = Filler + " " + trouble + " 已 被 到 为 于 至 在 和 与 及 共 第 吗 是"
)

// harmless matches the phrases that use a word of failure to say something else.
var harmless = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:no|0|zero|without|without any) +(?:error|failure|failed|warning|problem|rejected|skipped)s?\b` +
		`|(?:errors?|failures?|failed|warnings?|rejected|skipped|失败|错误|异常)[:： ]*0(?:$|[^\d.x-]|\.(?:\s|$))` +
		`|(?:^|\D)0 ?[个条行]?(?:失败|错误|异常)|(?:没有|无|未发现)(?:错误|异常)|can(?:not|['’]t) be (?:undone|reversed)|(?:无法|不能|不可)(?:撤销|撤消|恢复)` +
		`|\b(?:may|might) [^.]* (?:that|which) can(?:not|['’]t)\b|可能(?:包含|含有)[^，。]*(?:无法|不能)`)
})

func withoutHarmless(text string) string { return harmless().ReplaceAllString(text, " ") }

// SaysFailure reports a message that plainly says that something failed. "0 errors" does not.
func SaysFailure(text string) bool { return failure.In(withoutHarmless(text)) }

// Objects reports a message that says or suggests that the program did not take something.
func Objects(text string) bool {
	text = withoutHarmless(text)
	return SaysTrouble(text) || failure.In(text) || obstacle.In(text)
}

// Defers reports words that put what they speak of in the future, or in question.
func Defers(text string) bool { return pending.In(text) || Asks(text) }

// SaysSuccess reports a message with a clause that says that something was done, and with no word of failure.
func SaysSuccess(text string) bool {
	return !SaysFailure(text) && slices.ContainsFunc(Clauses(text), func(clause string) bool {
		return succeeded.In(clause) && !Objects(clause) && !Defers(clause)
	})
}

var clauseEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[.,;!?]+\s|[，。；！？\n()（）]|\s[-–—|]\s`)
})

// Clauses cuts a text after each punctuation mark that ends a clause. There is at least one, and the last may be empty.
func Clauses(text string) (clauses []string) {
	start := 0
	for _, at := range clauseEnd().FindAllStringIndex(text, -1) {
		clauses = append(clauses, text[start:at[1]])
		start = at[1]
	}
	return append(clauses, text[start:])
}

// EndsInWording reports whether a text ends in a word that messages are made of, and so not in a name or code.
func EndsInWording(text string) bool {
	return counted().MatchString(text) ||
		slices.ContainsFunc((verbs+" "+Filler+" 到 至").Find(Parse(text)), func(s Span) bool { return s.End == len(text) })
}

var counted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d ?\p{Han}$`) })

// BeginsWithWording is EndsInWording for the beginning. A connective needs something to lead to, since names end in 和 too.
func BeginsWithWording(text string) bool {
	p := Parse(text)
	begins := func(s Set) bool { return slices.ContainsFunc(s.Find(p), func(s Span) bool { return s.Start == 0 }) }
	return begins(verbs+" 了") || len(p.Tokens) > 1 && begins(connectives)
}

// EndsInNoun reports whether a text ends in a word for a kind of record, such as 客户, which a name may follow directly.
func EndsInNoun(text string) bool {
	for noun := range strings.FieldsSeq(things + "订单 单据 商品 记录 文件 员工 项目") {
		if strings.HasSuffix(text, noun) {
			return true
		}
	}
	return false
}

// IsWording reports whether a text is no more than one word of a message, such as "No" or 失败.
func IsWording(text string) bool {
	return slices.Contains((failure + " " + trouble + " " + obstacle + " " + succeeded + " no").Find(Parse(text)), Span{0, len(text)})
}
