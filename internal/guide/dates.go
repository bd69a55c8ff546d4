package guide

import (
	"regexp"
	"slices"
	"sync"
	"time"
)

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}年\d{1,2}月\d{1,2}[日号]|\d{1,2} [A-Z][a-z]{2,8} \d{4}|[A-Z][a-z]{2,8} \d{1,2}, \d{4}`)
})

// plainLayouts are those that can be read in only one way.
var plainLayouts = []string{
	"2006-01-02", "2006/01/02", "2006.01.02", "2006年01月02日", "2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "2006年1月2号",
	"2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006",
}

// localLayouts are told apart only by a field that shows today.
var localLayouts = []string{"02/01/2006", "01/02/2006", "2/1/2006", "1/2/2006", "02.01.2006", "02/01/06", "01/02/06"}

func parseDate(text string) (date time.Time, layout string, ok bool) {
	for _, layout := range plainLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, layout, true
		}
	}
	return time.Time{}, "", false
}

// dateFor finds the date of the task that a proposed value stands for, and writes it as the field writes its own.
func (t *task) dateFor(proposed, held string, today time.Time) (at span, text string, ok bool) {
	wanted, _, isDate := parseDate(proposed)
	for _, match := range datePattern().FindAllStringIndex(t.Text, -1) {
		at = span{Start: match[0], End: match[1]}
		date, _, parsed := parseDate(t.text(at))
		if !parsed || !isDate || !date.Equal(wanted) || overlapsAny(t.values, at) {
			continue
		}
		if layout := layoutOf(held, today); layout != "" {
			return at, date.Format(layout), true
		}
		return at, t.text(at), true
	}
	return span{}, "", false
}

// layoutOf returns the layout of the date that a field holds, or "" if it cannot be told.
func layoutOf(held string, today time.Time) string {
	if _, layout, ok := parseDate(held); ok {
		return layout
	}
	fitting := slices.DeleteFunc(slices.Clone(localLayouts), func(layout string) bool { return today.Format(layout) != held })
	if len(fitting) == 0 || today.Day() == int(today.Month()) {
		return ""
	}
	return fitting[0]
}
