package notation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// number is a decimal number as it was written.
type number struct {
	digits   string // such as 1200.5: no grouping, and no zeros that add nothing
	negative bool
	unit     string // what stands before and after it
	code     int    // how many digits it has, if it is written like a code with leading zeros
	whole    int    // how many digits stand before the point
}

var (
	numberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([^\d.,]*)([.,]?\d(?:[\d.,' ’]*\d)?)[.,]?(\D*)$`)
	})
	// groupedPattern allows groups of two before the last, as in India.
	groupedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d{2})+_\d{3})$`) })
)

// parseNumber reads a number with its sign and unit. A text has one reading: 1,250 is over a thousand and 1.250 is not.
func parseNumber(text string) (n number, ok bool) {
	parts := numberPattern().FindStringSubmatch(text)
	if parts == nil {
		return n, false
	}
	whole, fraction, ok := splitNumber(parts[2])
	if !ok {
		return n, false
	}
	n.whole = len(whole)
	if fraction == "" && len(whole) > 2 && whole[0] == '0' {
		n.code = len(whole)
	}
	n.digits = strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+strings.TrimRight(fraction, "0"), ".")

	around := parts[1] + parts[3]
	bracketed := strings.Contains(parts[1], "(") && strings.Contains(parts[3], ")")
	n.negative = (bracketed || strings.Contains(around, "-")) && n.digits != "0"
	n.unit = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" +-", r) || bracketed && (r == '(' || r == ')') {
			return -1
		}
		return r
	}, around)
	return n, true
}

// splitNumber returns the digits before and after the decimal mark. It fails if the other marks do not group thousands.
func splitNumber(text string) (whole, fraction string, ok bool) {
	whole = text
	if at := strings.LastIndexAny(text, ".,"); at >= 0 {
		repeated := strings.Count(text, text[at:at+1]) > 1
		_, allGroups := ungroup(text)
		if !repeated && (text[at] == '.' || !allGroups) {
			whole, fraction = text[:at], text[at+1:]
		}
	}
	whole, ok = ungroup(whole)
	return whole, fraction, ok && isDigits(fraction)
}

// ungroup removes the mark between thousands.
func ungroup(text string) (digits string, ok bool) {
	for _, mark := range []string{",", ".", " ", "'", "’"} {
		if groupedPattern().MatchString(strings.ReplaceAll(text, mark, "_")) {
			return strings.ReplaceAll(text, mark, ""), true
		}
	}
	return text, isDigits(text)
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// same reports whether shown is n in a field's format. Blank is the number that the field showed beforehand.
func (n number) same(shown, blank number) bool {
	units := n.unit == shown.unit || n.unit == "" && shown.knownUnit(blank) || shown.unit == "" && isCurrency(n.unit)
	return n.digits == shown.digits && n.negative == shown.negative && units && shown.whole >= n.code
}

// knownUnit tells a field's unit from the rest of a longer text, as in "12 Main Street".
func (n number) knownUnit(blank number) bool {
	return n.unit == "" || n.unit == "%" || n.unit == blank.unit || isCurrency(n.unit)
}

var currencies = strings.Fields("元 圆 円 RMB CNY USD EUR GBP JPY HKD TWD CHF CAD AUD SGD INR US$ HK$ NT$ R$ kr zł")

func isCurrency(unit string) bool {
	runes := []rune(unit)
	return len(runes) == 1 && unicode.Is(unicode.Sc, runes[0]) || slices.Contains(currencies, unit)
}
