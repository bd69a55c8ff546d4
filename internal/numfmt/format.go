// Package numfmt shows numbers and dates in a spreadsheet's format codes, and reads them back from text.
package numfmt

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

// Format is a format code, such as #,##0.00 or yyyy-mm-dd.
type Format struct {
	code     string
	sections []section   // for numbers
	text     []nfp.Token // for texts, or nil

	layout string             // set where the code depends on the machine's region: the layout of package time
	shown  map[float64]string // by the library, under its lock
}

// Loss says how much of a number its format hides.
type Loss uint8

// The losses.
const (
	Nothing Loss = iota
	Fine         // digits after the second decimal place
	Coarse       // digits before that
)

// The layouts of dates whose format depends on the region.
const (
	isoDate   = time.DateOnly
	isoMinute = "2006-01-02 15:04"
	isoEither = "either" // a date in some regions, a time in others
)

var builtins = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "#,##0;(#,##0)", 6: "#,##0;(#,##0)", 7: "#,##0.00;(#,##0.00)", 8: "#,##0.00;(#,##0.00)",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: `#,##0;(#,##0);"-"`, 42: `$#,##0;$(#,##0);"$-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `$#,##0.00;$(#,##0.00);"$-"`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}

// Numbered returns the format that a workbook calls by a number. Code is what the workbook defines for it, if anything.
func Numbered(id int, code string) *Format {
	switch {
	case id == 14:
		return &Format{layout: isoDate}
	case id == 22:
		return &Format{layout: isoMinute}
	case code != "":
		return Parse(code)
	case id == 32:
		return &Format{layout: "15:04"}
	case id == 33:
		return &Format{layout: time.TimeOnly}
	case id == 34 || id == 35 || id == 55 || id == 56:
		return Regional()
	case 27 <= id && id <= 36 || 50 <= id && id <= 58:
		return &Format{layout: isoDate}
	}
	return Parse(builtins[id])
}

// Regional returns the format of a date or a time whose cell does not say how it is shown.
func Regional() *Format { return &Format{layout: isoEither} }

// Parse reads a format code. What it cannot read shows numbers plainly.
func Parse(code string) *Format {
	switch lower := strings.ToLower(code); {
	case strings.HasPrefix(lower, "[$-f800]"), strings.HasPrefix(lower, "[$-x-sysdate]"):
		return &Format{layout: isoDate}
	case strings.HasPrefix(lower, "[$-f400]"), strings.HasPrefix(lower, "[$-x-systime]"):
		return &Format{layout: time.TimeOnly}
	}
	f := &Format{code: strings.ReplaceAll(code, "G/通用格式", "General"), shown: map[float64]string{}}
	parser := nfp.NumberFormatParser()
	for _, part := range parser.Parse(f.code) {
		if part.Type == nfp.TokenSectionText {
			f.text = part.Items
		} else {
			f.sections = append(f.sections, newSection(part.Items))
		}
	}
	return f
}

// IsDate reports whether the format shows a date or a time.
func (f *Format) IsDate() bool {
	return f.layout != "" || len(f.sections) > 0 && f.sections[0].kind == dateKind
}

// HasDay reports whether the format shows a part of a date, rather than a time or a duration alone.
func (f *Format) HasDay() bool {
	return f.layout == isoDate || f.layout == isoMinute || f.IsDate() && strings.ContainsAny(f.code, "yYdD")
}

// Text shows a text.
func (f *Format) Text(text string) string {
	if len(f.text) <= 1 || !slices.ContainsFunc(f.text, func(t nfp.Token) bool { return t.TType == nfp.TokenTypeTextPlaceHolder }) {
		return text
	}
	var shown strings.Builder
	for _, token := range f.text {
		switch token.TType {
		case nfp.TokenTypeTextPlaceHolder:
			shown.WriteString(text)
		case nfp.TokenTypeLiteral:
			shown.WriteString(token.TValue)
		}
	}
	return shown.String()
}

// lastDay is the serial of the day after 31 December 9999.
const lastDay = 2958466

// Show returns what a cell in this format shows, and what it stores: a plain number, or a date in ISO 8601.
func (f *Format) Show(value float64) (shown, stored string, loss Loss) {
	if !f.IsDate() {
		n := numberOf(value)
		shown, loss = f.number(n)
		return shown, n.String(), loss
	}
	if value < 0 || value >= lastDay {
		return "########", numberOf(value).String(), Nothing
	}
	t, whole := timeOf(value), time.DateTime
	if value < 1 {
		whole = time.TimeOnly
	} else if value == math.Trunc(value) {
		whole = isoDate
	}
	switch f.layout {
	case "":
		return f.byLibrary(value), t.Format(whole), Nothing
	case isoEither:
		return t.Format(whole), t.Format(whole), Nothing
	}
	return t.Format(f.layout), t.Format(whole), Nothing
}

func (f *Format) number(n Number) (shown string, loss Loss) {
	if len(f.sections) == 0 {
		return n.String(), Nothing
	}
	at := f.sectionFor(n)
	s := f.sections[at]
	if s.kind == exponentKind {
		shown = f.byLibrary(n.Float() * (1 + 1e-13)) // so that a half rounds up, as it does in decimal
		if back, err := strconv.ParseFloat(shown, 64); err == nil && numberOf(back) == n {
			return shown, Nothing
		}
		return shown, Coarse
	}
	if s.kind != digitsKind {
		return f.byLibrary(n.Float()), Nothing
	}
	// A section for negative numbers leaves the minus out, even if nothing but a colour takes its place.
	signed := at > 0 && s.literals() != f.sections[0].literals() && (s.condition == nil || s.condition.negativesOnly())
	shown, loss = s.show(n, !signed)
	return cmp.Or(strings.TrimSpace(shown), n.String()), loss
}

func (f *Format) sectionFor(n Number) int {
	last := len(f.sections) - 1
	for i, s := range f.sections {
		switch {
		case s.condition != nil:
			if s.condition.holds(n.Float()) {
				return i
			}
		case i == last, i == 0 && !n.Negative && (last == 1 || !n.isZero()), i == 1 && n.Negative:
			return i
		}
	}
	return last
}
