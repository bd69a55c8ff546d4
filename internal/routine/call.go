package routine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/shell"
)

// encoder turns a step's values into JSON. YAML alone would take 007 and 1.50 for numbers, so the tool's schema says what is
// a text, and a text stays as it was written.
type encoder struct {
	values Values
	escaping
}

// call returns the step as an action with these values, or says what is wrong with it.
func (s *Step) call(tool stepTool, values Values) (action.Call, error) {
	schema := tool.full
	args := map[string]json.RawMessage{}
	for _, value := range s.Args.Items {
		name := value.Key
		property, known := schema.Properties[name]
		if !known && !tool.Verbatim && name != "window" && name != "repeat" {
			return action.Call{}, fmt.Errorf("unknown key %q; %s takes %s", name, s.Action,
				strings.Join(append(slices.Clone(tool.Schema.PropertyOrder), "expect", "timeout", "optional", "dialog", "rejected", "into"), ", "))
		}
		e := encoder{values, s.escapingOf(tool.Tool, name)}
		var err error
		if args[name], err = e.convert(value, property); err != nil {
			return action.Call{}, fmt.Errorf("%s: %w", name, err)
		}
		if action.IsTarget(property) {
			if err := action.DecodeStrict(args[name], new(action.Target)); err != nil {
				return action.Call{}, err
			}
		}
	}
	for _, name := range schema.Required {
		if args[name] == nil {
			return action.Call{}, fmt.Errorf("%s needs %s", s.Action, name)
		}
	}
	call := action.NewCall(s.Action, args)
	if tool.Verbatim {
		return call, nil
	}
	if s.Action == "select" && string(args["value"]) == `""` {
		return call, fmt.Errorf("value is empty, so there is nothing to select")
	}
	_, _, err := call.Split()
	return call, err
}

func (s *Step) escapingOf(tool action.Tool, argument string) escaping {
	here := escaping{reveals: tool.Server != "" || slices.Contains(tool.Secrets, argument)}
	switch s.Action + "." + argument {
	case "shell_exec.command":
		here.quote = shell.Native().Quote
	case "http_post.url":
		here.quote = inURL
	case "select.value":
		if s.Args.Get("target") == nil || s.Args.Get("context") != nil {
			here.quote = inMenuPath
		}
	}
	return here
}

// convert writes a value as JSON. The schema is nil for free-form data.
func (e encoder) convert(v *Value, schema *jsonschema.Schema) (json.RawMessage, error) {
	if schema != nil && len(schema.AnyOf) > 0 && v.Kind == Map {
		schema = schema.AnyOf[0]
	}
	switch v.Kind {
	case Map:
		return e.object(v, schema)
	case List:
		if schema != nil {
			schema = cmp.Or(schema.Items, schema)
		}
		items := make([]json.RawMessage, len(v.Items))
		for i, item := range v.Items {
			var err error
			if items[i], err = e.convert(item, schema); err != nil {
				return nil, err
			}
		}
		return action.Encode(items), nil
	}
	if action.IsTarget(schema) { // written out, so that a value such as e12 is never taken for a ref
		return e.object(&Value{Kind: Map, Items: []*Value{textValue("text", v.Text)}}, schema)
	}
	return e.scalar(v, schema)
}

func (e encoder) object(v *Value, schema *jsonschema.Schema) (json.RawMessage, error) {
	object := map[string]json.RawMessage{}
	for _, value := range v.Items {
		name, inner := value.Key, e
		var property *jsonschema.Schema
		if schema != nil {
			property = cmp.Or(schema.Properties[name], schema.AdditionalProperties)
		}
		target := action.IsTarget(schema)
		switch {
		case target && name == "ref":
			return nil, fmt.Errorf("a ref lasts only as long as its window; name the control by its text")
		case target && (name == "near" || name == "anchor" || name == "or"):
			property = schema
		case name == "matches" && !e.reveals:
			inner.quote = InPattern
		}
		var err error
		if object[name], err = inner.convert(value, property); err != nil {
			return nil, err
		}
		// Left empty, a target's text would match any control of its type, and a part of an expectation would be dropped.
		names := action.IsTarget(schema) || !e.reveals && schema != nil && schema.Properties["gone"] != nil
		if names && value.Kind == Scalar && strings.TrimSpace(fillPlain(value.Text, e.values)) == "" {
			return nil, fmt.Errorf("its %s is empty", strings.TrimSpace(name+" "+value.Text))
		}
	}
	return action.Encode(object), nil
}

func (e encoder) scalar(v *Value, schema *jsonschema.Schema) (json.RawMessage, error) {
	filled, err := e.fill(v.Text, e.values)
	if err != nil {
		return nil, err
	}
	var kinds []string
	if schema != nil {
		kinds = append([]string{schema.Type}, schema.Types...)
	}
	wants := func(wanted ...string) bool {
		return slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(wanted, kind) })
	}
	switch {
	case wants("string") || filled != v.Text && !wants("number", "integer", "boolean"):
		return action.Encode(filled), nil
	case filled != v.Text:
		return bareJSON(filled), nil
	}
	return v.Literal, nil
}
