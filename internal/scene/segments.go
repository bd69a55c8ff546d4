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
	if e.State.Has(desktop.Stepper) && dateOrTime().MatchString(e.Value) {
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
			filled = filled || part.Value != ""
			e.State |= part.State & desktop.Focused
		case desktop.RoleText:
			text.WriteString(part.Name)
		}
	}
	e.Value, e.Segments = pick(filled, text.String(), ""), len(segments)
	e.State &^= desktop.ReadOnly
}
