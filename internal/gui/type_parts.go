package gui

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
)

// inParts reports a date or time field that moves on to its next part at moments of its own, as Qt's does.
func (t *typing) inParts() bool {
	e := t.field()
	return e != nil && e.Segments > 0 && e.State.Has(desktop.Stepper|desktop.Picker)
}

// orderDate writes a date that begins with its year in the order of the field's own parts.
func (t *typing) orderDate() {
	e, parts := t.field(), t.parts()
	if e == nil || e.Order != "mdy" && e.Order != "dmy" || len(parts) != 3 || len(parts[0]) != 4 {
		return
	}
	var ordered []string
	for _, letter := range e.Order {
		ordered = append(ordered, parts[strings.IndexRune("ymd", letter)])
	}
	t.typed.Text = strings.Join(ordered, "/")
}

func (t *typing) parts() []string {
	return strings.FieldsFunc(t.typed.Text, func(r rune) bool { return !unicode.IsDigit(r) })
}

func (t *typing) checkParts() error {
	if t.inParts() && (t.Append || len(t.parts()) != t.field().Segments) {
		return action.Errorf(action.BadArguments, "%s takes a whole date or time, written like %q", t.DescribeSpot(t.at), t.field().Value)
	}
	return nil
}

// typeParts selects each part by itself. It goes through them twice, since the day 31 is refused while the month is
// still February.
func (t *typing) typeParts(ctx context.Context) error {
	for round := range 2 {
		for n, part := range t.parts() {
			keys := slices.Concat([]desktop.Chord{{desktop.Home}}, slices.Repeat([]desktop.Chord{{desktop.Tab}}, max(n, 1)))
			if t.field().State.Has(desktop.Picker) { // the click chose its first part, and Right goes round
				keys = slices.Repeat([]desktop.Chord{{desktop.ArrowRight}}, min(round+n, 1))
			} else if n == 0 { // a part is selected only when Tab leads to it
				keys = append(keys, desktop.Chord{desktop.Shift, desktop.Tab})
			}
			if err := t.pressKeys(ctx, t.at.Window, keys...); err != nil {
				return err
			}
			if err := t.sendText(ctx, part); err != nil {
				return err
			}
		}
	}
	if t.field().State.Has(desktop.Picker) { // it takes a part when that is left
		return t.pressKeys(ctx, t.at.Window, desktop.Chord{desktop.ArrowRight})
	}
	return nil
}
