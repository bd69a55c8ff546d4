package numfmt

import (
	"fmt"
	"strings"
)

// Usable reports whether the format can show a value at all.
func (f *Format) Usable() bool {
	return f.IsDate() || len(f.sections) > 0 && f.sections[0].whole+f.sections[0].fraction != ""
}

// Reformat writes a number or a date, given as text, in this format.
func (f *Format) Reformat(text string) (string, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return "", nil
	case f.IsDate():
		return f.reformatDate(text)
	}
	n, _, ok := ParseNumber(text)
	if !ok {
		return "", fmt.Errorf("%q is no number; write it like 1234.5", text)
	}
	shown, _ := f.number(n)
	return shown, nil
}

func (f *Format) reformatDate(text string) (string, error) {
	spelled := text
	if len(text) == len("20060102") && isDigits(text) {
		spelled = text[:4] + "-" + text[4:6] + "-" + text[6:]
	}
	d, ok := ParseDate(spelled)
	if !ok || d.Month == 0 && f.HasDay() {
		return "", fmt.Errorf("%q is no date; write it like 2025-03-04", text)
	}
	sure := !d.Unordered && (d.Year >= 100 || d.Month == 0)
	if d.Year < 100 {
		d.Year += 2000
	}
	shown, _, _ := f.Show(d.serial())
	if sure || shown == text {
		return shown, nil
	}
	d.Month, d.Day = d.Day, d.Month
	if swapped, _, _ := f.Show(d.serial()); swapped == text {
		return text, nil // it is in this format already
	}
	return "", fmt.Errorf("the date %q can be read in two ways; write it like 2025-03-04, or keep it as a date in a workbook", text)
}
