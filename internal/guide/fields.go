package guide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

type fieldKind int

const (
	textField fieldKind = iota
	checkField
	choiceField // a drop-down, a list or a group of radio buttons
)

var namelessField = [...]string{textField: "Text", checkField: "Box", choiceField: "Choice"}

// field is one thing that a form asks for.
type field struct {
	*control // nil for a routine's parameter
	kind     fieldKind
	name     string // as the model gets it; no other field of the form has it
	hint     string // a parameter's description
	value    string // what it holds
	options  []option
	enables  bool   // it is a box that must be ticked before the field after it takes a value
	under    string // the heading that tells it from an earlier field with the same label
}

// option is a choice of a field. That of a drop-down has no control until the list is open.
type option struct {
	name string
	*control
}

// words returns all that says what the field is for.
func (f *field) words() string {
	return strings.TrimSpace(strings.ReplaceAll(f.name, "_", " ") + " " + f.hint)
}

func (f *field) is(state desktop.State) bool { return f.control != nil && f.State.Has(state) }

func (f *field) isNotes() bool { return f.is(desktop.Multiline) || vocab.Notes.In(f.name) }

// fields lists the page's fields that take input, in reading order.
func (p *page) fields() (fields []*field) {
	var radios *field
	heading := ""
	for i, c := range p.controls {
		switch {
		case c.Is(desktop.RoleText, desktop.RoleGroup) && c.label != "":
			heading, radios = c.label, nil
		case !c.enabled():
			if n := len(fields) - 1; n >= 0 && c.Is(desktop.RoleTextBox) && fields[n].control == p.controls[i-1] {
				fields[n].enables = fields[n].value == "false"
			}
		case c.Is(desktop.RoleRadio):
			if radios == nil || radios.tab != c.tab || radios.value != "" && c.chosen() {
				radios = &field{control: c, kind: choiceField, name: heading}
				fields = append(fields, radios)
			}
			radios.offer(c)
		default:
			if f := p.fieldOf(c); f != nil {
				if slices.ContainsFunc(p.controls[:i], func(o *control) bool {
					return c.label != "" && o.label == c.label && o.Role == c.Role && o.tab == c.tab && o.Row == c.Row
				}) ||
					f.kind == textField && slices.ContainsFunc(fields, func(o *field) bool { return o.enables && o.label == c.label }) {
					f.under = heading
				}
				fields = append(fields, f)
			}
		}
	}
	nameApart(fields)
	return fields
}

// fieldOf returns nil for a control that takes no value.
func (p *page) fieldOf(c *control) *field {
	f := &field{control: c, name: c.label, value: c.Value}
	switch {
	case c.Is(desktop.RoleTextBox) && !c.State.Has(desktop.ReadOnly), c.Is(desktop.RoleComboBox) && c.Editable():
		if f.name == "" && p.menuBar != nil && !c.State.Has(desktop.Multiline) { // a toolbar's zoom or font
			return nil
		}
	case c.Is(desktop.RoleComboBox):
		f.kind = choiceField
		if c.Row != "" && !strings.Contains(c.Row, " | ") && !c.Paged { // GTK names a drop-down after its value
			f.name = cleanLabel(c.Row)
		}
	case c.Is(desktop.RoleCheckBox) && c.label != "":
		f.kind, f.value = checkField, fmt.Sprint(c.chosen())
	case c.Is(desktop.RoleList) && len(c.Children) > 0:
		f.kind = choiceField
		for _, child := range c.Children {
			if item := p.of(child); item != nil {
				f.offer(item)
			}
		}
	default:
		return nil
	}
	return f
}

func (f *field) offer(c *control) {
	f.options = append(f.options, option{c.label, c})
	if c.chosen() {
		f.value = c.label
	}
}

// nameApart gives each field a name of its own.
func nameApart(fields []*field) {
	taken := map[string]int{}
	for _, f := range fields {
		f.name = cmp.Or(strings.Trim(f.name, "* "), namelessField[f.kind])
		if f.under != "" {
			f.name = f.under + ": " + f.name
		}
		taken[f.name]++
		if n := taken[f.name]; n > 1 {
			f.name = fmt.Sprint(f.name, " ", n)
		}
	}
}

// dataFields leaves out the boxes that only search, unless the task is a search.
func (g *guide) dataFields(p *page) []*field {
	all := p.fields()
	if p.isEditor() {
		return slices.DeleteFunc(all, func(f *field) bool { return !f.is(desktop.Multiline) || f.Drawn })
	}
	data := slices.DeleteFunc(slices.Clone(all), func(f *field) bool { return p.isLookup(f, all) })
	if g.task.asksFor(vocab.Searching) && !slices.ContainsFunc(data, func(f *field) bool { return f.kind == textField }) {
		return all
	}
	return data
}

// isLookup reports a box that only finds something: one named so, or a nameless one beside a button of its own.
func (p *page) isLookup(f *field, all []*field) bool {
	if f.kind != textField || f.label != "" {
		return f.kind == textField && vocab.Searching.In(f.name)
	}
	return slices.ContainsFunc(p.buttons(), func(b *control) bool {
		beside := b.Box.Inset(-besideGap).Overlaps(f.Box) && b.Box.Min.Y < f.Box.Max.Y && f.Box.Min.Y < b.Box.Max.Y
		return beside && (vocab.Searching.In(b.label) || len(all) > 1 && !(vocab.Accepting+" "+vocab.Submitting).In(b.label) && f.Paged)
	})
}

// besideGap is the most pixels between a box and its own button.
const besideGap = 12

// isEditor reports a window whose text is its document.
func (p *page) isEditor() bool {
	return p.menuBar != nil && slices.ContainsFunc(p.where(desktop.RoleTextBox), func(c *control) bool {
		return c.State.Has(desktop.Multiline) && !c.Drawn && 2*c.Box.Dy() > p.window.Client.Dy()
	})
}

// required reports the star that marks a field which must be filled in.
func (f *field) required() bool { return f.control != nil && strings.Contains(f.label, "*") }
