package notation

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// moment is a date, a time of day, or both.
type moment struct {
	dates   []date // each way in which the date can be read
	seconds int    // since midnight
}

// date is one reading of a date.
type date struct {
	year, month, day int
	order            string // of the parts as they were written, such as "dmy"; empty if the month is named
	shortYear        bool
}

var (
	timePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[ t,]+)(上午|下午)? ?(\d{1,2}):(\d\d)(?::(\d\d))? ?(am|pm)?$`)
	})
	weekdayPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b|(星期|周)[一二三四五六日天]`)
	})
)

// sameMoment reports whether two texts are one date or time. Numbers that have changed places are another date: a field
// that shows 05/01 for 01/05 has read it in some other way.
func sameMoment(entered, shown string) bool {
	want, isMoment := parseMoment(entered)
	have, isMomentToo := parseMoment(shown)
	if !isMoment || !isMomentToo || want.seconds != have.seconds || isDigits(shown) && isDigits(entered) {
		return false
	}
	if len(want.dates) == 0 || len(have.dates) == 0 {
		return len(want.dates) == len(have.dates)
	}
	return slices.ContainsFunc(want.dates, func(a date) bool {
		return slices.ContainsFunc(have.dates, func(b date) bool {
			reordered := a.order != b.order && a.order != "" && b.order != "" && !a.plain() && !b.plain()
			return a.same(b) && (!reordered || len(want.dates) == 1 && len(have.dates) == 1)
		})
	})
}

// plain reports a date that starts with its whole year, which everyone reads alike.
func (d date) plain() bool { return d.order == "ymd" && !d.shortYear }

func (d date) same(other date) bool {
	years := d.year == other.year || other.shortYear && d.year%100 == other.year%100
	return years && d.month == other.month && d.day == other.day
}

func parseMoment(text string) (m moment, ok bool) {
	text = strings.ToLower(text)
	clock := timePattern().FindStringSubmatch(text)
	if clock != nil {
		text = strings.TrimSuffix(text, clock[0])
		hour := atoi(clock[2])
		switch clock[1] + clock[5] {
		case "am", "上午":
			hour %= 12
		case "pm", "下午":
			hour = hour%12 + 12
		}
		m.seconds = hour*3600 + atoi(clock[3])*60 + atoi(clock[4])
	}
	m.dates = parseDates(weekdayPattern().ReplaceAllString(text, ""))
	return m, len(m.dates) > 0 || clock != nil && text == ""
}

// parseDates lists the dates that a text can stand for.
func parseDates(text string) (dates []date) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,./-年月日号", r) })
	for _, order := range []string{"ymd", "dmy", "mdy"} {
		fields := parts
		if len(parts) == 1 && len(parts[0]) == len("20060102") {
			fields = splitCompact(parts[0], order)
		}
		if d, ok := readDate(fields, order); ok {
			dates = append(dates, d)
		}
	}
	return dates
}

func splitCompact(digits, order string) []string {
	if order == "ymd" {
		return []string{digits[:4], digits[4:6], digits[6:]}
	}
	return []string{digits[:2], digits[2:4], digits[4:]}
}

// pivotYear is the first year of two digits that belongs to the last century.
const pivotYear = 69

func readDate(parts []string, order string) (d date, ok bool) {
	if len(parts) != len(order) {
		return d, false
	}
	part := func(letter byte) string { return parts[strings.IndexByte(order, letter)] }
	year, month, day := part('y'), part('m'), part('d')
	d = date{year: atoi(year), month: atoi(month), day: atoi(day), order: order, shortYear: len(year) == 2}
	if named := monthNamed(month); named > 0 {
		d.month, d.order = named, ""
	}
	if d.shortYear {
		d.year = 1900 + pivotYear + (d.year+100-pivotYear)%100
	}
	exists := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC).Day() == d.day
	return d, exists && d.month >= 1 && d.month <= 12 && isDigits(year) && (d.shortYear || len(year) == 4 && d.year >= 1000)
}

// monthNamed returns the number of a month's English name or its start, or 0.
func monthNamed(name string) int {
	for month := time.January; month <= time.December; month++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// atoi is 0 for what is no number.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
