package scene

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// Shown lists the values that an approval in this pane covers. A nil pane has none.
func (p *Pane) Shown(now time.Time) []action.Shown {
	if p == nil {
		return nil
	}
	var all []action.Shown
	twins := map[string]int{}
	add := func(kind action.ShownKind, name, value string) {
		twins[name]++
		if twins[name] > 1 {
			name += fmt.Sprintf(" (%d)", twins[name])
		}
		all = append(all, action.Shown{Kind: kind, Name: name, Value: value, Timeless: withoutClock(value, now)})
	}
	add(action.Displayed, "title", p.Window.Title)
	for _, e := range p.Elements {
		switch {
		case e.Is(desktop.RoleCheckBox, desktop.RoleRadio):
			add(action.Entered, e.String(), e.FormValue())
		case e.holdsValue() && e.State.Has(desktop.ReadOnly):
			add(action.Displayed, e.String(), e.Value)
		case e.holdsValue():
			add(action.Entered, e.String(), e.Value)
		case e.inField() || e.label:
		case e.list() != nil:
			if e.State.Has(desktop.Selected) && !e.Parent.State.Has(desktop.Selected) {
				add(action.Selected, "selected row", fmt.Sprint(twins["row"]+1))
			}
			if !e.Parent.Is(desktop.RoleRow) && (e.Role == desktop.RoleRow || !e.container()) {
				add(action.Displayed, "row", e.Text())
			}
		case e.Role == desktop.RoleText && strings.ContainsFunc(e.Name, unicode.IsDigit):
			add(action.Caption, "text "+Quote(withoutFigures(e.Name)), e.Name)
		}
	}
	return all
}

// withoutFigures is the wording that stays the same when a text's numbers change.
func withoutFigures(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// withoutClock leaves the present time out of a text. Any other time of day is a value like the rest.
func withoutClock(text string, now time.Time) string {
	return timeOfDay().ReplaceAllStringFunc(text, func(shown string) string {
		digits := strings.ReplaceAll(shown, "：", ":") + ":"
		for _, at := range []time.Time{now, now.Add(-5 * time.Second)} { // a clock is redrawn a little late
			for _, layout := range []string{"15:04:", "3:04:", "03:04:"} {
				if strings.HasPrefix(digits, at.Format(layout)) {
					return "…"
				}
			}
		}
		return shown
	})
}
