package routine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
)

// statement is an entry of a routine's steps. One that holds further statements runs them as a block.
type statement interface {
	// run returns nil if the pass may go on.
	run(ctx context.Context, p *pass) *Halt
}

// Step is the statement that performs an action. Its texts may name parameters and variables.
type Step struct {
	Number int // from 1, in the file's order. A repair has that of the step that it replaces
	Line   int

	Action   string
	Args     *Value         // a map of the action's arguments
	Optional bool           // a target that is not there is no failure
	Into     string         // the variable that takes what the action read
	Extract  *regexp.Regexp // the part of it to take: the first group, or else the whole match
	Source   *Value         // the whole step as it is written

	target, expect *Value   // from Args, or nil
	dialog         *Value   // what the message box that it acts in must say, or nil
	windows        []string // those that it names
	pictures       []*Value // the templates that it names without a placeholder

	inFile   bool // it is no repair, so the routine's approval covers it
	commits  bool // once it has succeeded, the pass's work is done
	trailing bool // it comes after the step that commits
}

// ParseStep reads a step that is not part of the routine's file.
func (r *Routine) ParseStep(n *yaml.Node) (*Step, error) {
	v, err := r.valueOf(n, new(maxNodes))
	if err != nil {
		return nil, err
	}
	return r.parseStep(v)
}

func (r *Routine) parseStep(v *Value) (step *Step, err error) {
	step = &Step{Line: v.Line, Source: v, Args: &Value{Kind: Map}, target: v.Get("target"), expect: v.Get("expect")}
	for _, entry := range v.entries() {
		switch entry.Key {
		case "action":
			step.Action = entry.Text
		case "optional":
			if entry.Kind != Scalar || yaml.Unmarshal([]byte(entry.Text), &step.Optional) != nil {
				return nil, r.errorAt(entry.Line, "optional is true or false")
			}
		case "into":
			step.Into = entry.Text
			if !IsName(step.Into) || slices.Contains(r.ParamNames(), step.Into) {
				return nil, r.errorAt(entry.Line, "into takes a name of letters, digits, _ and - that is no parameter's")
			}
		case "dialog":
			step.dialog = entry
		case "extract":
			if step.Extract, err = regexp.Compile("(?m)" + entry.Text); err != nil {
				return nil, r.errorAt(entry.Line, "extract: %v", err)
			}
		default:
			step.Args.Items = append(step.Args.Items, entry)
		}
	}
	switch {
	case step.Action == "":
		return nil, r.errorAt(v.Line, "a step is an action, such as {action: click, target: {text: Save}}")
	case step.Extract != nil && step.Into == "":
		return nil, r.errorAt(v.Line, "extract needs into, to name the variable")
	case !strings.HasPrefix(step.Action, "mcp_"): // another server's arguments mean something else
		step.findWindowsAndPictures()
	}
	return step, nil
}

func (s *Step) findWindowsAndPictures() {
	for _, holder := range []*Value{s.Args, s.target, s.Args.Get("to")} {
		if window := holder.Get("window"); window != nil {
			s.windows = append(s.windows, window.Text)
		}
	}
	for _, arg := range s.Args.Items {
		for _, part := range arg.all() {
			if (arg.Key == "target" || arg.Key == "to") && part.Key == "template" && !strings.Contains(part.Text, "{{") {
				s.pictures = append(s.pictures, part)
			}
		}
	}
}

// checked reports whether the step expects something to show.
func (s *Step) checked() bool { return s.expect != nil && s.expect.Text != "nothing" }

// String shows the step on one line.
func (s *Step) String() string { return s.Describe(nil) }

// Describe is String with the values filled in.
func (s *Step) Describe(values Values) string {
	words := s.Action + " " + s.Args.inline(values)
	if s.dialog != nil {
		words += " dialog: " + s.dialog.inline(values)
	}
	if s.Into != "" {
		words += " into " + s.Into
	}
	if s.Optional {
		words += " (optional)"
	}
	return words
}

// withoutText returns the step with no text to type, for showing one whose text may be a password.
func (s *Step) withoutText() *Step {
	bare := *s
	bare.Args = &Value{Kind: Map, Items: slices.DeleteFunc(slices.Clone(s.Args.Items), func(v *Value) bool { return v.Key == "text" })}
	return &bare
}

// read returns the value that the step takes from its result.
func (s *Step) read(result action.Result) (string, error) {
	value := strings.TrimSpace(result.Exact.Text)
	if value == "" {
		value = result.Exact.Path
	}
	if s.Extract == nil {
		if result.Truncated {
			return "", action.Errorf(action.ToolFailed, "what was read is too long to be whole; take a part of it with extract")
		}
		return value, nil
	}
	found := s.Extract.FindStringSubmatch(value)
	if found == nil {
		shown := cmp.Or(strings.TrimSpace(result.Text), result.Path)
		return "", &action.Error{Code: action.ExpectationFailed, Actual: &shown, Detail: fmt.Sprintf("%.300q does not match", shown)}
	}
	return found[min(1, len(found)-1)], nil
}
