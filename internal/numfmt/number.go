package numfmt

import (
	"strconv"
	"strings"
)

// Number is an exact decimal number.
type Number struct {
	Negative bool
	Whole    string // its digits before the point, with no leading zero
	Fraction string // and those after it, with no trailing zero
}

// Spelling is what a number's text shows besides its value.
type Spelling struct {
	Width    int // of the digits before the point, if they begin with a needless zero
	Places   int // after the point
	Currency int // from 1, or 0 for none
}

// numberOf keeps the 15 digits that a spreadsheet calculates with.
func numberOf(value float64) Number {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if len(text) > 15 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
		text = strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	text, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	return newNumber(negative, whole, fraction)
}

func newNumber(negative bool, whole, fraction string) Number {
	n := Number{Whole: strings.TrimLeft(whole, "0"), Fraction: strings.TrimRight(fraction, "0")}
	n.Negative = negative && !n.isZero()
	return n
}

func (n Number) isZero() bool { return n.Whole == "" && n.Fraction == "" }

// String writes the number plainly.
func (n Number) String() string {
	text := n.Whole
	if text == "" {
		text = "0"
	}
	if n.Fraction != "" {
		text += "." + n.Fraction
	}
	if n.Negative {
		return "-" + text
	}
	return text
}

// Float returns the nearest float64.
func (n Number) Float() float64 {
	value, _ := strconv.ParseFloat(n.String(), 64)
	return value
}

// shift multiplies by a power of ten.
func (n Number) shift(power int) Number {
	if power == 0 {
		return n
	}
	zeros := strings.Repeat("0", max(power, -power))
	digits, point := zeros+n.Whole+n.Fraction+zeros, len(zeros)+len(n.Whole)+power
	return newNumber(n.Negative, digits[:point], digits[point:])
}

// round rounds half away from zero, as spreadsheets do.
func (n Number) round(places int) Number {
	if len(n.Fraction) <= places {
		return n
	}
	digits := []byte("0" + n.Whole + n.Fraction[:places])
	for at, carry := len(digits)-1, n.Fraction[places] >= '5'; carry; at-- {
		carry = digits[at] == '9'
		digits[at] = '0' + (digits[at]-'0'+1)%10
	}
	point := len(digits) - places
	return newNumber(n.Negative, string(digits[:point]), string(digits[point:]))
}

var currencies = [][]string{{"¥", "￥", "元"}, {"$"}, {"€"}, {"£"}}

// ParseNumber reads a number with a decimal point, such as 007, -1,234.50, (¥5.00) or 12.5%.
func ParseNumber(text string) (n Number, spelling Spelling, ok bool) {
	negative := len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')'
	if negative {
		text = text[1 : len(text)-1]
	}
	start, end := strings.IndexAny(text, ".0123456789"), strings.LastIndexAny(text, ".0123456789")+1
	if start < 0 {
		return n, spelling, false
	}
	before, minus := strings.CutPrefix(strings.TrimPrefix(text[:start], "+"), "-")
	if !minus {
		before, minus = strings.CutSuffix(before, "-")
	}
	after, percent := strings.CutSuffix(text[end:], "%")
	spelling.Currency, ok = currencyOf(strings.TrimSpace(before + after))
	whole, fraction, _ := strings.Cut(text[start:end], ".")
	if !ok {
		return n, spelling, false
	}
	if plain := strings.ReplaceAll(whole, ",", ""); plain != whole && plain != "" && plain[0] != '0' && group(plain) == whole {
		whole = plain
	}
	if whole+fraction == "" || !isDigits(whole) || !isDigits(fraction) {
		return n, spelling, false
	}
	n, spelling.Places = newNumber(negative || minus, whole, fraction), len(fraction)
	if len(whole) > 1 && whole[0] == '0' {
		spelling.Width = len(whole)
	}
	if percent {
		n = n.shift(-2)
	}
	return n, spelling, true
}

func currencyOf(sign string) (currency int, ok bool) {
	for i, signs := range currencies {
		for _, known := range signs {
			if sign == known {
				return i + 1, true
			}
		}
	}
	return 0, sign == ""
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

// group puts a comma between thousands.
func group(digits string) string {
	if len(digits) <= 3 {
		return digits
	}
	return group(digits[:len(digits)-3]) + "," + digits[len(digits)-3:]
}
