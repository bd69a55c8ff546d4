package numfmt

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Date is a date, a time of day or both, as far as a text gives them.
type Date struct {
	Year, Month, Day int // 0 for a time alone. The year is below 100 if it was written so
	Minutes          int // since midnight
	Seconds          int // -1 if none were written
	// Unordered says that day and month could be either way round. Month is then the one that was written first.
	Unordered bool
}

// epoch is day 0 of a spreadsheet's dates from March 1900 on.
var epoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

const secondsPerDay = 24 * 60 * 60

func timeOf(serial float64) time.Time {
	if 1 <= serial && serial < 60 {
		serial++ // spreadsheets count a 29 February 1900
	}
	return time.Unix(epoch.Unix()+int64(math.Round(serial*secondsPerDay)), 0).UTC()
}

// Serial returns a time as the number that a spreadsheet keeps for it.
func Serial(t time.Time) float64 { return float64(t.Unix()-epoch.Unix()) / secondsPerDay }

func (d Date) serial() float64 {
	day := epoch
	if d.Month != 0 {
		day = time.Date(d.Year, time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC)
	}
	return Serial(day.Add(time.Duration(d.Minutes)*time.Minute + time.Duration(max(d.Seconds, 0))*time.Second))
}

var (
	clock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.0+)?)? ?([AP]M)?$`)
	})
	monthNames = []string{"2-Jan-06", "2-Jan-2006", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}
)

// ParseDate reads a text such as 2025-03-04, 2025年3月4日, 3/4/25, 4-Mar-25, 2025/3/4 9:30 or 9:30 PM.
func ParseDate(text string) (d Date, ok bool) {
	d.Seconds = -1
	if len(text) < 4 || len(text) > 32 {
		return d, false
	}
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		start := strings.LastIndexAny(text[:colon], " T") + 1
		if !d.parseClock(text[start:]) {
			return d, false
		}
		if start == 0 {
			return d, true
		}
		text = text[:start-1]
	}
	ok = d.parseDigits(text) || d.parseNamed(text)
	return d, ok
}

func (d *Date) parseClock(text string) bool {
	parts := clock().FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	hours, _ := strconv.Atoi(parts[1])
	minutes, _ := strconv.Atoi(parts[2])
	if parts[3] != "" {
		d.Seconds, _ = strconv.Atoi(parts[3])
	}
	if parts[4] != "" {
		hours %= 12
	}
	if parts[4] == "PM" {
		hours += 12
	}
	d.Minutes = 60*hours + minutes
	return hours < 24
}

func (d *Date) parseDigits(text string) bool {
	var numbers, widths [3]int
	for i, ends := range [3]string{"-/.年", "-/.月", "日"} {
		rest := strings.TrimLeft(text, "0123456789")
		widths[i] = len(text) - len(rest)
		if widths[i] == 0 || widths[i] > 4 {
			return false
		}
		numbers[i], _ = strconv.Atoi(text[:widths[i]])
		text = strings.TrimLeft(rest, ends)
	}
	switch {
	case text != "" || widths[1] > 2:
		return false
	case widths[0] == 4 && widths[2] <= 2:
		d.Year, d.Month, d.Day = numbers[0], numbers[1], numbers[2]
	case widths[0] > 2 || widths[2]%2 != 0:
		return false
	case numbers[0] > 12:
		d.Day, d.Month, d.Year = numbers[0], numbers[1], numbers[2]
	default:
		d.Month, d.Day, d.Year = numbers[0], numbers[1], numbers[2]
		d.Unordered = d.Day <= 12 && d.Day != d.Month
	}
	month := time.Month(d.Month)
	return time.Date(d.Year, month, d.Day, 0, 0, 0, 0, time.UTC).Month() == month
}

func (d *Date) parseNamed(text string) bool {
	if last := text[max(len(text)-2, 0):]; !isDigits(last) || strings.Count(text, "-") != 2 && strings.Count(text, " ") != 2 {
		return false
	}
	for _, layout := range monthNames {
		if t, err := time.Parse(layout, text); err == nil {
			d.Year, d.Month, d.Day, d.Unordered = t.Year(), int(t.Month()), t.Day(), false
			if !strings.HasSuffix(layout, "2006") {
				d.Year %= 100
			}
			return true
		}
	}
	return false
}
