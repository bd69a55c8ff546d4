package sheet

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

func (x *xlsx) readStrings(s *scanner) error {
	for s.next() {
		if string(s.name) == "si" && !s.closing {
			x.strings = append(x.strings, readRichText(s, "si"))
		}
	}
	return nil
}

// readRichText joins the runs of a text up to its end tag, without the hints for pronouncing it.
func readRichText(s *scanner, end string) (text string) {
	phonetic := false
	for s.next() && string(s.name) != end {
		switch {
		case string(s.name) == "rPh":
			phonetic = !s.closing
		case string(s.name) == "t" && s.closing && !phonetic:
			text += string(s.text)
		}
	}
	return unescape(text)
}

var escaped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[[:xdigit:]]{4}_`) })

// unescape reads the _x000D_ with which a workbook writes what XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped().ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(r))
	})
}

// readCells reads a worksheet. Rows and cells may leave out their addresses.
func (x *xlsx) readCells(s *scanner, into *builder) error {
	line, column := 0, -1
	for into.err == nil && s.next() {
		if s.closing {
			continue
		}
		switch string(s.name) {
		case "row":
			number, _ := strconv.Atoi(string(s.attribute("r")))
			line, column = cmp.Or(number, line+1), -1
			if hidden, _ := strconv.ParseBool(string(s.attribute("hidden"))); hidden {
				into.hidden = append(into.hidden, line)
			}
		case "c":
			column++
			if name := s.attribute("r"); name != nil {
				_, column = address(string(name))
			}
			if err := x.readCell(s, into, line, column); err != nil {
				return err
			}
		case "mergeCell":
			var m merge
			from, to, _ := strings.Cut(string(s.attribute("ref")), ":")
			m.top, m.left = address(from)
			m.bottom, m.right = address(to)
			into.merges = append(into.merges, m)
		case "autoFilter", "tablePart":
			into.Filtered = true
		case "sheetPr":
			into.Filtered, _ = strconv.ParseBool(string(s.attribute("filterMode")))
		}
	}
	return nil
}

// address reads a name such as B3. Columns count from 0.
func address(name string) (line, column int) {
	at := 0
	for ; at < min(len(name), 4) && 'A' <= name[at] && name[at] <= 'Z'; at++ {
		column = 26*column + int(name[at]-'A'+1)
	}
	line, _ = strconv.Atoi(name[at:])
	return line, column - 1
}

// readContent reads to a cell's end tag. Saved says that it has a value, which for a text may be empty.
func readContent(s *scanner, kind string) (value, formula string, saved bool) {
	for s.next() && string(s.name) != "c" {
		switch {
		case string(s.name) == "is":
			value, saved = readRichText(s, "is"), true
		case string(s.name) == "v" && s.closing:
			value, saved = string(s.text), len(s.text) > 0 || kind == "str"
		case string(s.name) == "f" && s.closing:
			formula = "=" + string(s.text)
		}
	}
	return value, formula, saved
}

func (x *xlsx) readCell(s *scanner, into *builder, line, column int) error {
	format, kind := x.styles.at(0), string(s.attribute("t"))
	if style := s.attribute("s"); style != nil {
		at, _ := strconv.Atoi(string(style))
		format = x.styles.at(at)
	}
	value, formula, saved := readContent(s, kind)
	number, notNumber := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	// A library that cannot calculate saves no result, or a 0 and a request to calculate everything on loading.
	case formula != "" && (!saved || value == "0" && x.workbook.Calculation.OnLoad):
		into.set(line, column, formula, detail{flaw: Uncalculated})
	case value == "":
	case kind == "s":
		if notNumber != nil || !(0 <= number && number < float64(len(x.strings))) {
			return errors.New("a cell's text is missing")
		}
		into.text(line, column, format.Text(x.strings[int(number)]))
	case kind == "b":
		into.truth(line, column, number != 0 || value == "true")
	case kind == "d":
		into.date(line, column, value, format)
	case kind == "inlineStr":
		into.text(line, column, format.Text(value))
	case kind == "str" || notNumber != nil:
		into.text(line, column, unescape(value))
	default:
		into.number(line, column, number, format)
	}
	return nil
}
