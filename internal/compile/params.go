package compile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
	"deskbot/internal/secret"
)

// binding is a name for a value of the run.
type binding struct {
	name, value string
	only        *recordedAction // if set, the one typing that it stands in: another field got the same value
	used        bool
}

type bindings []*binding

func bindingsOf(values routine.Values) (all bindings) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, &binding{name: name, value: values[name]})
	}
	return all
}

// checkParams checks the parameters that a person names.
func checkParams(params routine.Values) error {
	all := bindingsOf(params)
	for i, b := range all {
		if !routine.IsName(b.name) || strings.TrimSpace(b.value) == "" {
			return action.Errorf(action.BadArguments, "a parameter is a name of letters, digits, _ and -, with the value that it had in the run")
		}
		if twin := all[:i].withValue(b.value); twin != nil {
			return action.Errorf(action.BadArguments, "%s and %s both are %q, so they cannot be told apart; "+
				"do the job with values that differ", twin.name, b.name, b.value)
		}
	}
	return nil
}

// fromTask makes a parameter of each value that the task names and that went into a field. It has the field's name.
func fromTask(task string, actions []*recordedAction) (all bindings) {
	for _, a := range actions {
		value := a.text("text")
		if a.tool == "select" && a.on(desktop.RoleComboBox) {
			value = a.text("value")
		} else if a.tool != "type" {
			continue
		}
		if strings.TrimSpace(value) == "" || secret.Mentioned(value) || tokenAt(task, value) < 0 {
			continue
		}
		label := ""
		if a.intent.Control != nil {
			label = a.intent.Control.Name
		}
		b := &binding{name: all.unused(nameFor(label, "value")), value: value}
		if twin := all.withValue(value); twin != nil && task != "" && strings.Count(task, value) < 2 {
			continue // one value of the task, entered twice
		} else if twin != nil {
			b.only = a
		}
		all = append(all, b)
	}
	return all
}

// fromColumns makes a parameter of each column that has a value. Two with one value are told apart by their fields' names.
func fromColumns(columns []Column, actions []*recordedAction) (all bindings, err error) {
	for _, c := range columns {
		if c.Value == "" {
			continue
		}
		b := &binding{name: c.Param, value: c.Value}
		entering := slices.DeleteFunc(slices.Clone(actions), func(a *recordedAction) bool { return cmp.Or(a.text("text"), a.text("value")) != c.Value })
		if twin := slices.IndexFunc(columns, func(other Column) bool { return other != c && other.Value == c.Value }); twin >= 0 && len(entering) > 0 {
			own := slices.IndexFunc(entering, func(a *recordedAction) bool {
				return a.intent.Control != nil && rows.Names(a.intent.Control.Name, c.Param)
			})
			if own < 0 {
				return nil, action.Errorf(action.BadArguments, "%s and %s both are %q, so they cannot be told apart; "+
					"do the job with values that differ", c.Param, columns[twin].Param, c.Value)
			}
			b.only = entering[own]
		}
		all = append(all, b)
	}
	return all, nil
}

func (all bindings) withValue(value string) *binding {
	if at := slices.IndexFunc(all, func(b *binding) bool { return b.value == value }); at >= 0 {
		return all[at]
	}
	return nil
}

func (all bindings) unused(wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(all, func(b *binding) bool { return b.name == name }); n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	return name
}

// nameFor makes a name of a label, leaving out a mnemonic such as (N).
func nameFor(label, fallback string) string {
	label, _, _ = strings.Cut(label, "(")
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words[:min(len(words), 4)], "_"), fallback)
}

// tokenAt returns where value first stands in text without being part of a longer word or number, or -1.
func tokenAt(text, value string) int {
	for from := 0; value != ""; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			break
		}
		at += from
		if !joined(text[:at], value) && !joined(value, text[at+len(value):]) {
			return at
		}
		from = at + 1
	}
	return -1
}

func joined(left, right string) bool {
	a, _ := utf8.DecodeLastRuneInString(left)
	b, _ := utf8.DecodeRuneInString(right)
	spaced := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
	}
	digit := func(text string, at int) bool { return at >= 0 && at < len(text) && '0' <= text[at] && text[at] <= '9' }
	return spaced(a) && spaced(b) || unicode.IsDigit(a) && b == '.' && digit(right, 1) || a == '.' && unicode.IsDigit(b) && digit(left, len(left)-2)
}

// template rewrites a text of the run with a placeholder for each bound value. What lies between passes through rest.
func (all bindings) template(text string, rest func(string) string) string {
	if b := all.withValue(text); b != nil && text != "" {
		b.used = true
		return "{{" + b.name + "}}"
	}
	if start := strings.Index(text, "{{secret:"); start >= 0 {
		if length := strings.Index(text[start:], "}}") + 2; length > len("{{secret:}}") {
			return all.template(text[:start], rest) + text[start:start+length] + all.template(text[start+length:], rest)
		}
	}
	longestFirst := func(a, b *binding) int { return len(b.value) - len(a.value) }
	for _, b := range slices.SortedStableFunc(slices.Values(all), longestFirst) {
		// One letter or digit inside a longer text is more likely chance.
		if at := tokenAt(text, b.value); at >= 0 && len(b.value) > 1 {
			return all.template(text[:at], rest) + all.template(b.value, rest) + all.template(text[at+len(b.value):], rest)
		}
	}
	return rest(text)
}

func escapeBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{{secret:}}", "{{secret:"), "{{", "{{{{")
}

func (all bindings) plain(text string) string { return all.template(text, escapeBraces) }

// peek is plain, without counting the values as used.
func (all bindings) peek(text string) string {
	copies := make(bindings, len(all))
	for i, b := range all {
		copies[i] = new(*b)
	}
	return copies.plain(text)
}

// mentions reports whether a text of the run holds a bound value.
func (all bindings) mentions(text string) bool {
	return slices.ContainsFunc(all, func(b *binding) bool {
		return b.value == text && text != "" || len(b.value) > 1 && tokenAt(text, b.value) >= 0
	})
}

// at returns the bindings as they hold in one action.
func (all bindings) at(a *recordedAction) bindings {
	own := slices.IndexFunc(all, func(b *binding) bool { return b.only == a })
	if own < 0 {
		return all
	}
	return append(bindings{all[own]}, all...)
}

// withVariables keeps the reads that the job is about: those whose value was typed later on, and those after the last
// write. It returns a binding for each value that was passed on.
func withVariables(actions []*recordedAction, params bindings) (kept []*recordedAction, variables bindings) {
	for i, a := range actions {
		if a.writes() && a.intent.Input || a.traits.Essential {
			kept = append(kept, a)
			continue
		}
		label := strings.TrimPrefix(a.tool, "read_")
		if c := a.intent.Control; c != nil {
			label = stablePart(c.Name)
		}
		name, later := slices.Concat(params, variables).unused(nameFor(label, "text")), actions[i+1:]
		if value := a.reusedValue(later, slices.Concat(params, variables)); value != "" {
			a.into, variables = name, append(variables, &binding{name: name, value: value})
		} else if a.target != nil && !slices.ContainsFunc(later, (*recordedAction).writes) {
			a.into, variables = name, append(variables, &binding{name: name})
		}
		if a.into != "" || a.writes() {
			kept = append(kept, a)
		}
	}
	return kept, variables
}

// reusedValue finds a value that the action read and a later one entered, and notes how to take it from the rest.
func (a *recordedAction) reusedValue(later []*recordedAction, known bindings) string {
	read := strings.TrimSpace(a.result.Text)
	for _, next := range later {
		entered := cmp.Or(next.text("text"), next.text("content"))
		at := tokenAt(read, entered)
		switch {
		case !next.writes() || read == "" || known.withValue(entered) != nil:
		case read == entered || a.target != nil && len(read) > 1 && tokenAt(entered, read) >= 0:
			return read
		case at > 0:
			line := read[strings.LastIndexByte(read[:at], '\n')+1 : at]
			label, _ := routine.InPattern(line[strings.LastIndexFunc(line, unicode.IsDigit)+1:], "")
			for _, shape := range []string{`(-?[\d.,]*\d)`, `(\S+)`, `(.+)`} {
				extract := label + `\s*` + shape
				found := regexp.MustCompile(extract).FindStringSubmatch(read)
				if label != "(?:)" && found != nil && found[1] == entered {
					a.extract = extract
					return entered
				}
			}
		}
	}
	return ""
}

// stablePart is the beginning of a text that shows a value: up to its colon or first digit.
func stablePart(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return r == ':' || r == '：' || unicode.IsDigit(r) }); end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, " -")
}
