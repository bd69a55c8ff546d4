package routine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
)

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

	rejected []*condition // the messages by which the program refuses the row
	commits  *bool        // whether it stores something, if the file says

	owner   *Routine
	section section
	place   place
	control bool // it is the head of a statement that is no action
	inFile  bool // it is no repair, so the routine's approval covers it
}

func (s *Step) head() *Step { return s }

func (*Step) blocks() [][]statement { return nil }

// ParseStep reads a step that is not part of the routine's file.
func (r *Routine) ParseStep(n *yaml.Node) (*Step, error) {
	v, err := r.valueOf(n, new(maxNodes))
	if err != nil {
		return nil, err
	}
	return r.parseStep(v)
}

func (r *Routine) parseStep(v *Value) (step *Step, err error) {
	step = &Step{Line: v.Line, Source: v, Args: &Value{Kind: Map}, target: v.Get("target"), expect: v.Get("expect"), owner: r}
	foreign := strings.HasPrefix(cmp.Or(v.Get("action"), v).Text, "mcp_") // another server's arguments mean something else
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
		case "rejected", "commits":
			if foreign {
				step.Args.Items = append(step.Args.Items, entry)
			} else if err := r.parseCommitting(step, entry); err != nil {
				return nil, err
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
	case !foreign:
		step.findWindowsAndPictures()
	}
	return step, nil
}

func (r *Routine) parseCommitting(step *Step, entry *Value) (err error) {
	if entry.Key == "rejected" {
		step.rejected, err = r.parseRejected(entry)
		return err
	}
	step.commits = new(bool)
	if entry.Kind != Scalar || yaml.Unmarshal([]byte(entry.Text), step.commits) != nil {
		return r.errorAt(entry.Line, "commits is true or false")
	}
	return nil
}

func (s *Step) findWindowsAndPictures() {
	for _, holder := range []*Value{s.Args, s.target, s.Args.Get("to")} {
		if window := holder.Get("window"); window != nil {
			s.windows = append(s.windows, window.Text)
		}
	}
	for _, arg := range s.Args.Items {
		if arg.Key == "target" || arg.Key == "to" {
			s.pictures = append(s.pictures, templatesIn(arg)...)
		}
	}
}

func templatesIn(target *Value) []*Value {
	return slices.DeleteFunc(target.all(), func(part *Value) bool { return part.Key != "template" || strings.Contains(part.Text, "{{") })
}

// checked reports whether the step expects something to show.
func (s *Step) checked() bool { return s.expect != nil && s.expect.Text != "nothing" }

// String shows the step on one line.
func (s *Step) String() string { return s.Describe(nil) }

// Describe is String with the values filled in.
func (s *Step) Describe(values Values) string {
	if s.control {
		inline := s.Args.inline(values)
		return inline[1 : len(inline)-1]
	}
	words := s.Action + " " + s.Args.inline(values)
	for _, c := range s.rejected {
		words += " rejected: " + c.source.inline(values)
	}
	if s.commits != nil {
		words += fmt.Sprint(" commits: ", *s.commits)
	}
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
