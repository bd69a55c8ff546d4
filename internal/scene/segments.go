package scene

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"deskbot/internal/desktop"
)

var dateOrTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+[-/.年]\d+[-/.月]\d+|^\d+:\d\d`) })

// foldSegments makes one field of a date or time whose parts are fields of their own, as in a web page.
// Of one that is a single field, it counts the parts.
func foldSegments(e *Element, parts []*Element) {
	if e.State.Has(desktop.Stepper|desktop.Picker) && dateOrTime().MatchString(e.Value) {
		e.Segments = len(strings.FieldsFunc(e.Value, func(r rune) bool { return !unicode.IsDigit(r) }))
		return
	}
	segments := filter(parts, func(part *Element) bool { return part.Role == desktop.RoleTextBox })
	if len(segments) < 2 || e.Value != "" && !e.State.Has(desktop.ReadOnly) {
		return
	}
	var text strings.Builder
	filled := false
	for i, part := range parts {
		switch part.Role {
		case desktop.RoleTextBox:
			if i > 0 && parts[i-1].Role == desktop.RoleTextBox {
				text.WriteString(" ")
			}
			text.WriteString(part.Value)
			e.Order += letterOf(part.Name)
			filled = filled || part.Value != ""
			e.State |= part.State & desktop.Focused
		case desktop.RoleText:
			text.WriteString(part.Name)
		}
	}
	e.Value, e.Segments = pick(filled, text.String(), ""), len(segments)
	e.State &^= desktop.ReadOnly
}

// letterOf tells a date's year, month and day by their English or Chinese names, and is "?" for any other part.
func letterOf(part string) string {
	for _, names := range [][]string{{"y", "year", "年"}, {"m", "month", "月"}, {"d", "day", "日"}} {
		if folded := Fold(part); strings.HasPrefix(folded, names[1]) || strings.HasPrefix(folded, names[2]) {
			return names[0]
		}
	}
	return "?"
}
