package routine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/engine"
	"deskbot/internal/journal"
)

// Portable returns a name that model providers take for a tool or an argument, and that differs where names differ.
func Portable(name string) string {
	const room = 64 - len(action.RoutinePrefix)
	kept := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return -1
	}, name)
	if kept == name && len(kept) <= room {
		return name
	}
	return strings.TrimPrefix(fmt.Sprintf("%.*s_%.4x", room-9, kept, sha256.Sum256([]byte(name))), "_")
}

// ToolName is the routine's name as a tool.
func (r *Routine) ToolName() string { return action.RoutinePrefix + Portable(r.Name) }

// Tools makes a tool of each routine that can be read.
func (rn *Runner) Tools(library Library) (tools []action.Tool) {
	for _, entry := range library.List() {
		if r := entry.Routine; r != nil {
			_ = r.Link(library) // a call reports it
			tools = append(tools, action.Tool{
				Name: r.ToolName(), Description: r.toolDescription(), Effect: action.Write, Schema: r.schema(), Verbatim: true,
				Prepare: func(ctx context.Context, req action.Request) (*action.Step, error) {
					return rn.prepareCall(ctx, r, req)
				},
			})
		}
	}
	return tools
}

func (r *Routine) toolDescription() string {
	words := fmt.Sprintf("Run the saved routine %q, with no model.", r.Name)
	if r.Description != "" {
		words += " " + strings.TrimSuffix(r.Description, ".") + "."
	}
	if r.Windows != nil {
		words += fmt.Sprintf(" It works in %q.", r.Windows)
	}
	if variables := r.Variables(); variables != nil {
		words += fmt.Sprintf(" It returns %q.", variables)
	}
	return words + " It halts at the first step that fails; what it did until then stands."
}

func (r *Routine) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, param := range r.Params {
		name, property := Portable(param.Name), &jsonschema.Schema{Type: "string", Description: param.Description}
		if name != param.Name {
			property.Description = strings.TrimSuffix(param.Name+": "+param.Description, ": ")
		}
		if param.Default == nil {
			schema.Required = append(schema.Required, name)
		} else if !param.Secret {
			property.Default = action.Encode(*param.Default)
		}
		schema.Properties[name], schema.PropertyOrder = property, append(schema.PropertyOrder, name)
	}
	return schema
}

// arguments reads a call's values. A number or a truth value counts as the text that it was written as.
func (r *Routine) arguments(args json.RawMessage) (Values, error) {
	var given map[string]json.RawMessage
	if len(args) > 0 && json.Unmarshal(args, &given) != nil {
		return nil, action.Errorf(action.BadArguments, "the arguments of %s are not a JSON object", r.ToolName())
	}
	names := map[string]string{}
	for _, name := range r.ParamNames() {
		names[Portable(name)] = name
	}
	values := Values{}
	for key, raw := range given {
		value := string(raw)
		switch raw[0] {
		case '{', '[':
			return nil, action.Errorf(action.BadArguments, "%s is a text", key)
		case 'n':
			continue
		case '"':
			_ = json.Unmarshal(raw, &value) // it was read once already
		}
		name := cmp.Or(names[key], key)
		if name != "comment" || names[name] != "" {
			values[name] = value
		}
	}
	return values, nil
}

// prepareCall makes the whole routine one write, which is approved with its values. The yes that a person gave for runs
// of their own does not count here, where someone else chooses the values and the moment.
func (rn *Runner) prepareCall(ctx context.Context, r *Routine, req action.Request) (*action.Step, error) {
	given, err := r.arguments(req.Args)
	if err != nil {
		return nil, err
	}
	job := engine.JobOf(ctx)
	s, only, err := rn.openAndBind(ctx, job, r, given)
	if err != nil {
		return nil, err
	}
	s.approved = true
	intent := action.Intent{Summary: "run the routine " + r.Name, Composite: job.Options().DryRun || job.Approvals().Lists(r.Name, r.ToolName())}
	if len(only.Values) > 0 {
		intent.Summary += fmt.Sprintf(" with %s", rn.Redact(string(action.Encode(only.Values))))
	}
	return &action.Step{Intent: intent, Perform: func(ctx context.Context, result *action.Result) error {
		return s.runOnce(ctx, only).report(result)
	}}, nil
}

// report gives the outcome as a tool's result.
func (o Outcome) report(result *action.Result) error {
	result.Sent, result.Data = o.Sent, action.Encode(struct {
		Output Values `json:"output"`
		Halt   *Halt  `json:"halt,omitempty"`
	}{o.Output, o.Halt})
	switch {
	case o.Halt != nil:
		return action.Errorf(o.Halt.Result.Error, "%s", o.Summary)
	case o.Status == journal.Planned:
		result.Outcome = action.Planned
	case o.Verified:
		result.Outcome = action.Confirmed
	default:
		result.Outcome = action.Unverified
	}
	if len(o.Output) > 0 {
		result.Text = string(action.Encode(o.Output))
	}
	return nil
}
