package console

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/lang"
	"deskbot/internal/routine"
)

// stepWords says a routine's steps in plain words. It leaves out no argument that changes what a step does.
type stepWords struct {
	lang.Lang
	values routine.Values // a name that has none is shown as a name
}

func (w stepWords) fill(template string) string {
	return routine.Rewrite(template, func(text string) string { return text }, func(name string) string {
		if value, known := w.values[name]; known {
			return value
		}
		if format, isDate := strings.CutPrefix(name, "today"); isDate && (format == "" || format[0] == ':') {
			name = w.Say("Today") + format
		}
		return "[" + name + "]"
	})
}

// quote shows a value. A list's items are joined as a chord's keys are.
func (w stepWords) quote(v *routine.Value) string {
	switch {
	case v == nil:
		return "“”"
	case v.Kind == routine.Scalar:
		return "“" + w.fill(v.Text) + "”"
	case v.Kind == routine.Map:
		return v.Inline()
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, strings.Trim(w.quote(item), "“”"))
	}
	return "“" + strings.Join(items, " + ") + "”"
}

func (w stepWords) target(t *routine.Value) string {
	var words string
	switch {
	case t == nil:
		return w.Say("the place that has the focus")
	case t.Kind != routine.Map:
		return w.quote(t)
	case t.Get("text") != nil:
		words = w.quote(t.Get("text"))
	case t.Get("row") != nil:
		words = w.Say("the cell of the row %s under %s", w.quote(t.Get("row")), w.quote(t.Get("column")))
	case t.Get("cell") != nil || t.Get("describe") != nil:
		words = w.quote(cmp.Or(t.Get("cell"), t.Get("describe")))
	case t.Get("anchor").Get("text") != nil:
		words = w.Say("a place near %s", w.target(t.Get("anchor")))
	case t.Get("template") != nil:
		words = w.Say("the place in its picture")
	case t.Get("type") != nil:
		words = w.Term(t.Get("type").Text)
	default:
		words = w.Say("a fixed place")
	}
	if near := t.Get("near"); near != nil {
		words = w.Say("%s (next to %s)", words, w.target(near))
	}
	if nth := t.Get("nth"); nth != nil {
		words = w.Say("%s (number %s)", words, w.fill(nth.Text))
	}
	return words
}

// condition words an expectation or a condition, or a list of them of which one must hold.
func (w stepWords) condition(c *routine.Value) string {
	if c.Kind == routine.Scalar {
		return w.Say("%s is on the screen", w.quote(c))
	}
	var parts []string
	for _, part := range c.Items {
		switch {
		case c.Kind == routine.List:
			parts = append(parts, w.condition(part))
		case part.Key == "text":
			parts = append(parts, w.Say("%s is on the screen", w.quote(part)))
		case part.Key == "gone":
			parts = append(parts, w.Say("%s is no longer on the screen", w.quote(part)))
		case part.Key == "window":
			parts = append(parts, w.Say("the window %s has opened", w.quote(part)))
		case part.Key == "matches":
			parts = append(parts, w.Say("a text of the form %s is on the screen", w.quote(part)))
		case part.Key == "file":
			parts = append(parts, w.Say("the file %s has been written", w.quote(part)))
		case part.Key == "enabled":
			parts = append(parts, w.Say("%s is not greyed out", w.target(part)))
		case part.Key == "equals" && len(part.Items) == 2:
			parts = append(parts, w.quote(part.Items[0])+" = "+w.quote(part.Items[1]))
		case part.Key == "not":
			parts = append(parts, w.Say("it is not so that %s", w.condition(part)))
		}
	}
	if c.Kind == routine.List {
		return strings.Join(parts, " / ")
	}
	return strings.Join(parts, " + ")
}

// step returns what a statement does, and its checks and other particulars.
func (w stepWords) step(n routine.Node) (does string, notes []string) {
	told := []string{"comment", "timeout", "expect"}
	arg := func(key string) *routine.Value {
		told = append(told, key)
		return n.Args.Get(key)
	}
	if n.Control {
		does = w.control(n, arg)
	} else {
		does = w.action(n, arg)
		notes = w.checks(n)
	}
	if window := arg("window"); window != nil && n.Action != "window" {
		notes = append(notes, w.Say("In the window %s.", w.quote(window)))
	}
	for _, other := range n.Args.Items {
		if !slices.Contains(told, other.Key) {
			notes = append(notes, other.Key+": "+w.quote(other))
		}
	}
	return does, notes
}

func (w stepWords) action(n routine.Node, arg func(string) *routine.Value) string {
	say := w.Say
	switch n.Action {
	case "click":
		if clicks := n.Args.Get("clicks"); clicks != nil && clicks.Text == "2" {
			arg("clicks")
			return say("Double-click on %s", w.target(arg("target")))
		}
		return say("Click on %s", w.target(arg("target")))
	case "type":
		value := w.quote(arg("text"))
		if n.TypesPassword() {
			value = "••••"
		}
		return say("Fill %s with %s", w.target(arg("target")), value)
	case "select":
		if n.Args.Get("target") == nil {
			return say("Choose the menu or tab %s", w.quote(arg("value")))
		}
		return say("In %s, choose %s", w.target(arg("target")), w.quote(arg("value")))
	case "key":
		return say("Press the keys %s", w.quote(arg("keys")))
	case "wait":
		return say("Wait")
	case "read_text":
		return say("Read the text of %s", w.target(arg("target")))
	case "read_table":
		return say("Read the table at %s", w.target(arg("target")))
	case "hover":
		return say("Rest the pointer on %s", w.target(arg("target")))
	case "drag":
		return say("Drag %s onto %s", w.target(arg("target")), w.target(arg("to")))
	case "scroll":
		return say("Scroll at %s", w.target(arg("target")))
	case "launch":
		return say("Start the program %s", w.quote(arg("app")))
	case "notify":
		return say("Show the message %s", w.quote(arg("text")))
	case "shell_exec":
		return say("Run the command %s", w.quote(arg("command")))
	case "read_file":
		return say("Read the file %s", w.quote(arg("path")))
	case "write_file":
		return say("Write %s into the file %s", w.quote(arg("content")), w.quote(arg("path")))
	case "http_post":
		return say("Send data to %s", w.quote(arg("url")))
	case "window":
		return say("%s: %s", say("Window"), w.Term(cmp.Or(arg("op"), n.Args).Text)+" "+strings.Trim(w.quote(arg("window")), "“”"))
	}
	return say("Use the tool %s", n.Action)
}

func (w stepWords) checks(n routine.Node) (notes []string) {
	if expect := n.Args.Get("expect"); expect != nil && expect.Text != "nothing" {
		notes = append(notes, w.Say("Goes on only once %s.", w.condition(expect)))
	}
	if dialog := n.Source.Get("dialog"); dialog != nil {
		notes = append(notes, w.Say("Only in a dialog where %s.", w.condition(dialog)))
	}
	if refusal := n.Source.Get("rejected"); refusal != nil {
		notes = append(notes, w.Say("The row counts as refused if %s.", w.condition(refusal)))
	}
	if n.Into != "" {
		notes = append(notes, w.Say("What it reads is kept as [%s].", n.Into))
	}
	if n.Optional {
		notes = append(notes, w.Say("Passed over if it is not there."))
	}
	return notes
}

func (w stepWords) control(n routine.Node, arg func(string) *routine.Value) string {
	say := w.Say
	switch n.Action {
	case "if":
		return say("In case %s:", w.condition(arg("if")))
	case "while":
		return say("As long as %s, at most %s times:", w.condition(arg("while")), arg("max").Text)
	case "for_each":
		arg("as")
		return say("For each row of [%s]:", arg("for_each").Text)
	case "reject":
		return say("Refuse the row, saying %s", w.quote(arg("reject")))
	case "run":
		words := say("Run the routine %s", w.quote(arg("run")))
		for _, given := range cmp.Or(arg("with"), &routine.Value{}).Items {
			value := w.quote(given)
			if n.Callee != nil && n.Callee.IsSecret(given.Key) {
				value = "••••"
			}
			words += " · " + given.Key + " = " + value
		}
		return words
	}
	return say("Whenever %s:", w.condition(cmp.Or(arg("when"), n.Args)))
}
