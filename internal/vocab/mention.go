package vocab

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mention is how a text refers to a label.
type Mention struct {
	Share float64 // of the label's words that the text has, from 0 to 1
	Words float64 // how many it has; a Chinese character counts as half a word
	Spans []Span  // where it has them
}

// loneCharacter is the weight of a Chinese character that matches without its neighbours, often by chance.
const loneCharacter = 0.3

// Mention finds a label's words in the text, in any order, form or language. Spans that skip accepts are passed over.
func (p Phrase) Mention(label Phrase, skip func(Span) bool) Mention {
	var m Mention
	weights := make([]float64, len(label.Tokens))
	for i, token := range label.Tokens {
		for j, own := range p.Tokens {
			if Filler.has(token) || !alike(token, own) || skip != nil && skip(own.Span) {
				continue
			}
			if token.Kind == Han && len(label.Tokens) > 1 && !neighbours(label.Tokens, p.Tokens, i, j) {
				weights[i] = max(weights[i], loneCharacter)
				continue
			}
			weights[i] = 1
			m.Spans = append(m.Spans, own.Span)
		}
	}
	for _, group := range synonyms() {
		named := group.Find(label)
		if named == nil {
			continue
		}
		for _, found := range group.Find(p) {
			if skip != nil && skip(found) {
				continue
			}
			m.Spans = append(m.Spans, found)
			for i, token := range label.Tokens {
				if slices.ContainsFunc(named, token.Overlaps) {
					weights[i] = 1
				}
			}
		}
	}
	m.weigh(label, weights)
	return m
}

func (m *Mention) weigh(label Phrase, weights []float64) {
	var all float64
	for i, token := range label.Tokens {
		size := 1.0
		if token.Kind == Han {
			size = 0.5
		}
		if !Filler.has(token) {
			m.Words += size * weights[i]
			all += size
		}
	}
	m.Share = m.Words / max(all, 0.5)
}

func neighbours(a, b []Token, i, j int) bool {
	return i > 0 && j > 0 && a[i-1].Key == b[j-1].Key || i+1 < len(a) && j+1 < len(b) && a[i+1].Key == b[j+1].Key
}

// alike reports two forms of one word, such as "title" and "titled", or "active" and "inactive".
func alike(a, b Token) bool {
	if a.Kind != Word || b.Kind != Word {
		return a.Key == b.Key
	}
	x, y := stem(a.Key), stem(b.Key)
	if len(x) > len(y) {
		x, y = y, x
	}
	rest, longer := strings.CutPrefix(y, x)
	prefix, opposite := strings.CutSuffix(y, x)
	return x == y || len(x) >= 5 && longer && len(rest) <= 4 && rest != "er" || len(x) >= 4 && opposite && slices.Contains(opposites, prefix)
}

var opposites = []string{"in", "un", "de", "dis", "non"}

func stem(word string) string {
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 {
			return base
		}
	}
	return word
}

// synonyms are the groups of words that an office uses for one thing.
var synonyms = sync.OnceValue(func() []Set {
	groups := []Set{Adding, Editing, Removing, Searching, Saving, Notes, Confirming}
	for line := range strings.Lines(strings.TrimSpace(things)) {
		group := line
		for word := range strings.FieldsSeq(line) {
			if word[0] < utf8.RuneSelf {
				group += " " + word + "s"
			}
		}
		groups = append(groups, Set(group))
	}
	return groups
})

const things = `
name named called call 名称 名字 姓名 名为 叫
first-name given-name forename 名字
last-name surname family-name 姓氏 姓
user username login account sign-in log-in 用户 用户名 账号 帐号 登录名
password passphrase 密码 口令
email e-mail mail 邮箱 电子邮件 电邮 邮件
phone telephone tel mobile cell extension reached 电话 手机
address street lives 地址 住址 街道
city town 城市
country 国家
postcode zip postal post-code 邮编 邮政编码
company organization organisation firm 公司 单位 组织
url website link 网址 链接
host hostname server 主机 服务器
title subject summary titled 标题 主题 摘要
number no code id 编号 号码 代码 编码
price cost 单价 价格
amount sum total 金额 总额
quantity qty count 数量
date day 日期
category type kind 类别 分类 类型
group 组 分组
priority 优先级 优先顺序
customer client 客户
supplier vendor 供应商
payee 收款人 交易人
contact person 联系人 通讯录
task to-do todo 任务 待办
transaction expense payment income 交易 记账 支出 收入
active enabled 有效 启用 停用
settings preferences options configure 设置 选项 首选项 配置
close x 关闭
cancel 取消
print 打印
export 导出
import 导入
rename 重命名 改名
copy duplicate 复制
`
