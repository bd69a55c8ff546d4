package rows

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskbot/internal/numfmt"
	"deskbot/internal/sheet"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	unit = pattern(`(?i)^(|[\p{Sc}%℃/-]|[(（\[].{1,12}[)）\]]|[万千]?元|元/.{1,3}|[件个台箱吨米只套天]|千克|公斤|k?g|[kcm]m|pcs|units?|USD|EUR|GBP|CNY|RMB)$`)
	// heading matches what is more likely the name of a column than a value.
	heading = pattern(`(?i)^([a-z]+[ _.]){0,2}(name|code|price|qty|quantity|amount|date|number|no\.?|id|unit|customer|supplier|item|product|` +
		`description|remarks?|notes?|address|phone|e-?mail|country|city|level|type|value|cost|text)(\s*\(.*\))?$|` +
		`^\p{Han}{0,4}(名称|姓名|编号|编码|代码|单价|价格|数量|金额|日期|单位|客户|品名|规格|备注|地址|电话|等级|类型|国家)([(（].*[)）])?$`)
	signature = pattern(`(?i)^(\p{Han}{0,3}(制\s*表|制\s*单|审\s*核|复核|审批|批准|经办|填表|填报|编制|打印|导出|签字|签名|负责人|主管)\p{Han}{0,2}\s*[:：]|` +
		`(制表|制单|审核|复核|经办|填表)人$|(prepared|approved|checked|printed|generated|exported|signed) (by|on|at)\b|` +
		`(printed|generated|exported|signature):|page \d+( of \d+| ?/ ?\d+)$|第\s*\d+\s*页|共\s*\d+\s*[页条行]|\W*end of report|以下空白)`)
	note     = pattern(`(?i)^(\p{Han}{0,4}(注|说明|注意|单位|来源|提示)\s*\d*[:：]|(notes?|nb|remarks?|source|comments?)\s*\d*:|[*※#]+\s*\pL|page \d+$|[-=_]{3,}$)`)
	sentence = pattern(`^(\S+ ){3,}\S*\p{Ll}{4}[.!]$|^(\S+ ){6,}\S|\p{Han}.{6,}[。！]$|^\p{Han}{4,}[，；]\p{Han}{4}`)
)

// sorter tells records from the other rows below a header.
type sorter struct {
	*Table
	required []int
	above    []sheet.Row // the title and the header
	totals   totals
	closed   bool // the last row was a total, or a note below one
}

// takeRecords sets Rows, and notes what it leaves out.
func (t *Table) takeRecords(above, body []sheet.Row, w Wanted) error {
	s := &sorter{Table: t, above: above}
	for _, name := range w.Columns {
		s.required = append(s.required, t.Column(name))
	}
	t.Rows = body[:0]
	for i, row := range body {
		if s.repeatsTop(row) {
			continue
		}
		last := i == len(body)-1
		isTotal, unsure := s.isTotal(row, last)
		switch {
		case unsure != "":
			return fmt.Errorf("line %d has %q, and could be a sum or a record; remove it if it is a sum, or else reword it", row.Line, unsure)
		case isTotal:
			s.closed, s.totals.since = true, len(t.Rows)
		case s.isNote(row, last), len(t.Rows) == 0 && !last && s.continuesHeader(row, body[i+1]):
		default:
			t.Rows, s.closed = append(t.Rows, row), false
			continue
		}
		t.leftOut = append(t.leftOut, row)
	}
	return nil
}

// repeatsTop finds the title and header that a report has on each page.
func (s *sorter) repeatsTop(row sheet.Row) bool {
	cells := row.Cells[:filled(row.Cells)]
	return len(s.Header) > 1 && slices.ContainsFunc(s.above, func(top sheet.Row) bool {
		same := slices.Equal(cells, top.Cells[:filled(top.Cells)])
		return same && (top.Line == s.above[len(s.above)-1].Line || !s.complete(row) || row.Wide)
	})
}

func (s *sorter) complete(row sheet.Row) bool {
	return !slices.ContainsFunc(s.required, func(column int) bool { return row.Cell(column) == "" })
}

func countFilled(row sheet.Row) (count int) {
	for _, cell := range row.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// isNote finds a remark or a signature. A row that only lacks some values is none: it is refused later, by name.
func (s *sorter) isNote(row sheet.Row, last bool) bool {
	first := cmp.Or(row.Cells...)
	alone, complete := countFilled(row) == 1 && len(s.Header) > 1, s.complete(row)
	switch {
	case alone && (row.Wide && !complete || first == row.Cell(0) && sentence().MatchString(first) && (!complete || last || s.closed)):
		return true
	case alone || !complete || last && countFilled(row) == 1:
		return signature().MatchString(first) || note().MatchString(first) || s.closed && !complete && strings.ContainsAny(first, ":：")
	}
	return (s.closed || last || strings.ContainsAny(first, ":：")) && signature().MatchString(first)
}

// continuesHeader finds a row of units, or the header in a second language.
func (s *sorter) continuesHeader(row, next sheet.Row) bool {
	units, headings, overValues := 0, 0, 0
	for column, cell := range row.Cells {
		if cell == "" {
			continue
		}
		if isValue(row.Stored(column)) {
			return false
		}
		if unit().MatchString(cell) {
			units++
		} else if column < len(s.Header) && cell == s.Header[column] || heading().MatchString(cell) {
			headings++
		}
		if isValue(next.Stored(column)) {
			overValues++
		}
	}
	count := countFilled(row)
	return len(s.Header) > 1 && (units == count || headings == count && count > 1 || overValues > 0 && 2*(units+headings) > count)
}

// isValue reports whether a text is a number or a date.
func isValue(text string) bool {
	_, _, isNumber := numfmt.ParseNumber(text)
	_, isDate := numfmt.ParseDate(text)
	return isNumber || isDate
}
