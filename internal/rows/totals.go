package rows

import (
	"cmp"
	"math"
	"strings"

	"deskbot/internal/numfmt"
	"deskbot/internal/sheet"
)

var (
	// sureLabel matches what nothing but a total is called.
	sureLabel = pattern(`(?i)^(((本|当)[页月年期日]|总|全部|全年|金额|数量)?\s*(合\s*[计計]|[总總]\s*[计計]|小\s*[计計]|汇\s*总|累\s*计|共\s*计)(金额|数量)?|` +
		`(sub|grand|page)[ -]?totals?|totals)\s*([(（].*[)）])?\s*([:：].*)?$|^total\s*([(（].*[)）]:?|:.*)$`)
	// bareLabel and groupLabel match what could also be a name.
	bareLabel  = pattern(`(?i)^(total|sum)$`)
	groupLabel = pattern(`(?i)\S (sub)?total$|^(sub)?total (for|of|amount|due)\b|.(合计|小计|汇总|总计)[:：]?$`)
	// filler matches what a total has in place of a value: a dash, or the amount in words.
	filler = pattern(`^([-—–/×*]+|(人民币|大写|[:：（）()])*[零壹贰叁肆伍陆柒捌玖拾佰仟万亿元圆角分整]+)$`)
)

// totals adds up the records so far, but only once a row looks like a total.
type totals struct {
	since    int // the first record after the last total
	added    int
	all, run map[int]float64 // by column: of all records, and of those from since on
	runFrom  int
}

func valueOf(row sheet.Row, column int) (value float64, ok bool) {
	if n, _, ok := numfmt.ParseNumber(row.Stored(column)); ok {
		return n.Float(), true
	}
	return 0, false
}

// sums counts the numbers of a row, and those of them that are the sum of the records above.
func (t *totals) sums(records []sheet.Row, row sheet.Row) (numbers, sums int) {
	if t.all == nil {
		t.all = map[int]float64{}
	}
	if t.run == nil || t.runFrom != t.since {
		t.run, t.runFrom = map[int]float64{}, t.since
	}
	for ; t.added < len(records); t.added++ {
		for column := range records[t.added].Cells {
			if value, ok := valueOf(records[t.added], column); ok {
				t.all[column] += value
				if t.added >= t.since {
					t.run[column] += value
				}
			}
		}
	}
	for column := range row.Cells {
		value, ok := valueOf(row, column)
		if !ok {
			continue
		}
		numbers++
		if value != 0 && min(math.Abs(value-t.all[column]), math.Abs(value-t.run[column])) < 0.011 {
			sums++
		}
	}
	return numbers, sums
}

// mayBeLabel spares most cells the patterns.
func mayBeLabel(cell string) bool {
	return len(cell) < 100 && (strings.Contains(cell, "计") || strings.Contains(cell, "計") || strings.Contains(cell, "汇") ||
		strings.Contains(cell, "otal") || strings.Contains(cell, "OTAL") || strings.EqualFold(cell, "sum"))
}

func labelOf(row sheet.Row) string {
	for _, cell := range row.Cells {
		if mayBeLabel(cell) && (sureLabel().MatchString(cell) || bareLabel().MatchString(cell) || groupLabel().MatchString(cell)) {
			return cell
		}
	}
	return ""
}

// signs are what speaks for a row being a total.
type signs struct {
	label       string
	leads       bool // the label is its first value
	incomplete  bool
	onlyNumbers bool // besides the label
	addsUp      bool // one of its numbers is the sum of those above
	allAddUp    bool
}

// isTotal reports a row of sums. If a row could as well be a record, it returns its label.
func (s *sorter) isTotal(row sheet.Row, last bool) (isTotal bool, unsure string) {
	found := signs{label: labelOf(row), incomplete: !s.complete(row) || row.Wide}
	if found.label == "" && (!last || !found.incomplete || len(s.Rows) < 2) {
		return false, ""
	}
	numbers, sums := s.totals.sums(s.Rows, row)
	words := countFilled(row) - numbers
	for _, cell := range row.Cells {
		if cell != "" && (cell == found.label || filler().MatchString(cell)) {
			words--
		}
	}
	found.leads, found.onlyNumbers, found.addsUp, found.allAddUp = found.label == cmp.Or(row.Cells...), words == 0, sums > 0, sums == numbers
	sure, possible := found.weigh()
	if !sure && possible {
		return false, found.label
	}
	return sure, ""
}

// weigh asks for more signs the more likely the label is to be a name.
func (s signs) weigh() (sure, possible bool) {
	switch {
	case s.label == "":
		return s.onlyNumbers && s.addsUp, false
	case sureLabel().MatchString(s.label):
		return s.addsUp || s.leads && (s.incomplete || s.onlyNumbers), s.leads || s.incomplete
	case bareLabel().MatchString(s.label):
		return s.addsUp && (s.leads || s.incomplete) || s.onlyNumbers && s.incomplete, s.leads && s.onlyNumbers
	}
	return s.addsUp && (s.allAddUp && s.onlyNumbers || s.incomplete), false
}
