package guide

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/lang"
	"deskbot/internal/vocab"
)

type span = vocab.Span

// task is a task's words, with an account of which of them the run has acted on.
type task struct {
	vocab.Phrase
	lang     lang.Lang
	quotes   []span // without their quotation marks
	clauses  []clause
	literals []literal

	hints   []hint
	toCopy  []span // ask for a value from the screen
	copied  bool   // such a value has been entered
	typed   bool   // some value went into a text field
	values  []span // entered or chosen
	texts   []span // those of them that were typed, and have no quotation marks or digit to end them
	pressed []span // named a control that was pressed
	labels  []span // named a field that got a value
	known   []span // named something that the screen showed
	shown   []span // stood in a window's title
}

// clause is a part of a sentence.
type clause struct {
	span
	remark bool // it is in brackets, or gives a reason
	later  bool // it begins with a word such as "then"
}

// literal is a name or value in a task, which the run must find a place for.
type literal struct {
	span
	weak bool // only its capital letter says that it is one
}

var (
	quotations = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"([^"]+)"|“([^”]+)”|「([^」]+)」|《([^》]+)》|‘([^’]+)’|(?:^|\s)'([^']+)'(?:$|[\s.,])`)
	})
	sentenceEnds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?。！？\n(（]|:\s`) })
)

func readTask(text string) *task {
	t := &task{Phrase: vocab.Parse(text), lang: lang.English}
	for _, at := range quotations().FindAllStringSubmatchIndex(text, -1) {
		inner := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		t.quotes = append(t.quotes, span{Start: at[inner], End: at[inner+1]})
	}
	unquoted := vocab.Phrase{Tokens: slices.DeleteFunc(slices.Clone(t.Tokens), func(token vocab.Token) bool { return t.quoted(token.Span) })}
	if unquoted.Chinese() {
		t.lang = lang.Chinese
	}
	t.split()
	t.findLiterals()
	return t
}

func (t *task) text(s span) string { return t.Text[s.Start:s.End] }

func (t *task) quoted(s span) bool { return overlapsAny(t.quotes, s) }

func overlapsAny(spans []span, s span) bool { return slices.ContainsFunc(spans, s.Overlaps) }

// gapBefore returns what stands between a token and the one before it.
func (t *task) gapBefore(i int) string {
	if i == 0 {
		return "\n"
	}
	return t.Text[t.Tokens[i-1].End:t.Tokens[i].Start]
}

// split finds the clauses, at punctuation and at words such as "and".
func (t *task) split() {
	joins, sequels, remarks := joining.Find(t.Phrase), sequencing.Find(t.Phrase), remarking.Find(t.Phrase)
	bracketed := false
	for i, token := range t.Tokens {
		begins := func(s span) bool { return s.Start == token.Start && !t.quoted(s) }
		gap := t.gapBefore(i)
		inQuote := i > 0 && slices.ContainsFunc(t.quotes, func(q span) bool { return q.Holds(token.Span) && q.Holds(t.Tokens[i-1].Span) })
		if !inQuote && strings.ContainsAny(gap, "()（）") {
			bracketed = strings.LastIndexAny(gap, "(（") > strings.LastIndexAny(gap, ")）")
		}
		afterJoin := i > 0 && slices.Contains(joins, t.clauses[len(t.clauses)-1].span)
		if !inQuote && strings.ContainsAny(gap, ",;:.!?()，；：。！？（）\n") || slices.ContainsFunc(joins, begins) && !afterJoin {
			t.clauses = append(t.clauses, clause{
				span: token.Span, remark: bracketed || slices.ContainsFunc(remarks, begins), later: slices.ContainsFunc(sequels, begins),
			})
		}
		t.clauses[len(t.clauses)-1].End = token.End
	}
}

func (t *task) findLiterals() {
	for _, q := range t.quotes {
		t.literals = append(t.literals, literal{span: q})
	}
	for i, token := range t.Tokens {
		first, _ := utf8.DecodeRuneInString(t.text(token.Span))
		capital := unicode.IsUpper(first) && token.Key != "i" && !sentenceEnds().MatchString(t.gapBefore(i))
		switch {
		case t.quoted(token.Span), t.isUnit(i):
		case token.Kind == vocab.Code:
			t.literals = append(t.literals, literal{span: token.Span})
		case token.Kind == vocab.Word && (capital || t.lang == lang.Chinese), token.Kind == vocab.Han && t.lang != lang.Chinese:
			t.literals = append(t.literals, literal{token.Span, token.Kind == vocab.Word})
		}
	}
	if t.lang == lang.Chinese && !t.asksFor(vocab.Adding) {
		t.findChineseNames()
	}
	t.findPeople()
	for _, s := range t.words(reckoning) {
		if !overlapsAny(sequencing.Find(t.Phrase), s) && !t.isRate(s) {
			t.literals = append(t.literals, literal{span: s})
		}
	}
}

// isUnit reports a short word after a number, such as kB or the s of kB/s.
func (t *task) isUnit(i int) bool {
	if i == 0 || t.Tokens[i].Kind != vocab.Word || len(t.Tokens[i].Key) > 2 {
		return false
	}
	_, afterNumber := number(t.Tokens[i-1].Key)
	return afterNumber && strings.TrimSpace(t.gapBefore(i)) == "" || t.gapBefore(i) == "/" && t.isUnit(i-1)
}

// isRate reports "each", "every" or "most" in a price, an interval or a limit, where nothing has to be counted.
func (t *task) isRate(s span) bool {
	beforeNumber := slices.ContainsFunc(t.tokensIn(span{Start: s.End, End: s.End + len("多 0")}), func(token vocab.Token) bool {
		_, isNumber := number(token.Key)
		return isNumber
	})
	return t.says("each every all most least 每 最", s) && (beforeNumber || t.precedes(s, periods) || t.says("each", s) && t.clauseAt(s).End == s.End)
}

// findChineseNames finds what names a record, which no capital letter marks: the end of what stands before 的 or after
// 删除, and a surname where a name would begin.
func (t *task) findChineseNames() {
	pair := func(i int) {
		if i < 0 || i+1 >= len(t.Tokens) || t.Tokens[i].Kind != vocab.Han || t.Tokens[i+1].Kind != vocab.Han || t.gapBefore(i+1) != "" {
			return
		}
		s := span{Start: t.Tokens[i].Start, End: t.Tokens[i+1].End}
		upTo := span{Start: t.clauseAt(s).Start, End: s.End}
		if !t.quoted(s) && !t.says(pointing, upTo) && !t.says(altering+" "+acting+" 把 给 将 里", s) {
			t.literals = append(t.literals, literal{s, true})
		}
	}
	for i, token := range t.Tokens {
		c := t.clauseAt(token.Span)
		switch {
		case token.Key == "的" && token.End < c.End:
			pair(i - 2)
		case token.End == c.End && t.says(vocab.Removing, c.span):
			pair(i - 1)
		case t.says(surnames, token.Span) && (token.Start == c.Start || t.follows("把 给 将", token.Span)):
			pair(i)
		}
	}
}

// findPeople finds a Chinese name that follows a word for a person, as in 新同事孙丽.
func (t *task) findPeople() {
	for i, token := range t.Tokens {
		if i+1 < len(t.Tokens) && t.Tokens[i+1].Kind == vocab.Han && t.gapBefore(i+1) == "" && t.says(surnames, token.Span) &&
			t.follows("同事 员工 客户 用户 联系人", token.Span) {
			t.literals = append(t.literals, literal{span: span{Start: token.Start, End: t.Tokens[i+1].End}})
		}
	}
}

// alters reports a task about a record that exists, which is never done by adding one.
func (t *task) alters() bool {
	return t.asksFor(altering+" "+vocab.Removing) && !t.asksFor(vocab.Adding)
}

// points reports a task about "this" record, which asks for no new one.
func (t *task) points() bool {
	return !t.asksFor(vocab.Adding) && slices.ContainsFunc(t.words("this 这 此 该"), func(s span) bool {
		return t.precedes(s, "ticket record entry issue order 条 张 笔 单")
	})
}

// onlyCommands reports a task such as "delete Bob" or "export as PDF", whose words are no values for a form.
func (t *task) onlyCommands() bool {
	commands := t.words(vocab.Removing + " print export import 打印 导出 导入")
	begins := len(commands) > 0 && !t.passive(t.clauseAt(commands[0])) && (t.lang == lang.Chinese || t.clauseAt(commands[0]).Start == commands[0].Start)
	givesValues := begins && len(t.hints) > 0 && slices.ContainsFunc(t.literals, func(l literal) bool {
		return !l.weak && t.clauseAt(l.span) != t.clauseAt(commands[0])
	})
	return begins && !givesValues && !t.asksFor(vocab.Adding+" "+altering+" "+writing+" set 填 设")
}

// words finds a set's words where they are the task's own, and no part of a value.
func (t *task) words(set vocab.Set) []span {
	return slices.DeleteFunc(set.Find(t.Phrase), func(s span) bool { return t.quoted(s) || overlapsAny(t.values, s) })
}

// says reports whether one of a set's words stands in a part of the task.
func (t *task) says(set vocab.Set, in span) bool { return overlapsAny(t.words(set), in) }

// asksFor reports whether the task tells the run to do what the words say.
func (t *task) asksFor(set vocab.Set) bool {
	return slices.ContainsFunc(t.words(set), func(s span) bool { return !t.passive(t.clauseAt(s)) })
}

func (t *task) clauseAt(s span) clause {
	at := slices.IndexFunc(t.clauses, func(c clause) bool { return c.End > s.Start })
	if at < 0 {
		return clause{span: s}
	}
	return t.clauses[at]
}

// passive reports a clause that forbids or explains.
func (t *task) passive(c clause) bool {
	return c.remark || t.says(negating, c.span) || strings.HasPrefix(t.text(c.span), "别") && !strings.HasPrefix(t.text(c.span), "别名")
}

// mention says how the task refers to a label, apart from the values that have been entered.
func (t *task) mention(label string) vocab.Mention {
	return t.Mention(vocab.Parse(label), func(s span) bool { return overlapsAny(t.values, s) })
}

// names lists where the task has all of a text.
func (t *task) names(text string) []span { return t.Find(vocab.Parse(text)) }

// foreign reports a label in another language than the task, so that having no word in common says nothing.
func (t *task) foreign(label string) bool {
	p := vocab.Parse(label)
	return len(p.Tokens) > 0 && p.Chinese() != (t.lang == lang.Chinese)
}

// acted reports whether the run has done something for a part of the task.
func (t *task) acted(s span) bool {
	return overlapsAny(t.values, s) || overlapsAny(t.pressed, s) || overlapsAny(t.labels, s)
}

// cue returns how well the words just before a value name a label, from 0 to 1.
func (t *task) cue(label string, value span) float64 {
	from := t.clauseAt(value).Start
	if before := t.Text[:from]; from == value.Start && strings.HasSuffix(strings.TrimRight(before, ` "“`), ":") || strings.HasSuffix(before, "：") {
		from = t.clauseAt(span{Start: strings.LastIndexAny(before, ":：") - 1}).Start
	}
	m := t.Mention(vocab.Parse(label), func(s span) bool { return s.Start < from || s.End > value.Start })
	if t.foreign(label) {
		return 0.9 * m.Share
	}
	return m.Share
}
