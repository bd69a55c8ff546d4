package routine

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
)

type (
	schema     = jsonschema.Schema
	properties = map[string]*schema
)

func ref(name, description string) *schema {
	return &schema{Ref: "#/definitions/" + name, Description: description}
}

// scalar is a text, which YAML lets one write as a number or a truth value too.
func scalar(description string) *schema {
	return &schema{Types: []string{"string", "number", "boolean"}, Description: description}
}

func object(keys properties, required ...string) *schema {
	return &schema{Type: "object", Properties: keys, Required: required, AdditionalProperties: &schema{Not: &schema{}}}
}

func oneOrList(item func() *schema, description string) *schema {
	return &schema{Description: description, AnyOf: []*schema{item(), {Type: "array", Items: item()}}}
}

func steps(description string) *schema {
	return &schema{Type: "array", Items: ref("step", ""), Description: description}
}

// FileSchema describes a routine's file with these tools, so that an editor can complete and check it.
func FileSchema(tools []action.Tool) *jsonschema.Schema {
	text := func() *schema { return scalar("") }
	file := object(properties{
		"format":      {Const: new(any(Format))},
		"name":        scalar("by default the file's name"),
		"description": scalar("shown in lists, and to models"),
		"window":      oneOrList(text, "the windows that get input"),
		"app":         oneOrList(text, "the programs that those windows must belong to"),
		"params":      oneOrList(paramSchema, "the values that a caller or a row gives"),
		"key":         scalar("the column that tells rows apart"),
		"group":       scalar("neighbouring rows with one value in this column are one record"),
		"patience":    scalar("the seconds that a step waits for its target"),
		"setup":       steps("before the first row, and again if the program has gone"),
		"popups": {
			Type: "array", Description: "dismissed whenever one shows",
			Items: object(properties{"when": ref("condition", ""), "steps": steps(""), "comment": text()}, "when", "steps"),
		},
		"steps":   steps("for each row"),
		"recover": steps("back to the starting screen, after a row that was rejected or failed unsent"),
	}, "format", "steps")
	file.Schema, file.Title = "http://json-schema.org/draft-07/schema#", "deskbot routine"
	file.Definitions = properties{"step": stepSchema(tools), "condition": conditionSchema(), "target": targetSchema()}
	maps.Copy(file.Definitions, commonKeys())
	return file
}

func paramSchema() *schema {
	return &schema{AnyOf: []*schema{scalar(""), object(properties{
		"name": scalar(""), "description": scalar(""), "default": scalar(""), "secret": {Type: "boolean"},
		"format": scalar("how a date or number is typed, such as YYYY/MM/DD or 0.00"),
	}, "name")}}
}

func messageKeys() properties {
	return properties{"text": scalar("shows"), "matches": scalar("a regular expression"), "window": scalar("a part of a title")}
}

func conditionSchema() *schema {
	keys := messageKeys()
	keys["enabled"], keys["not"] = ref("target", "is there and takes input"), ref("condition", "")
	keys["equals"] = &schema{Type: "array", Items: scalar(""), MinItems: new(2), MaxItems: new(2)}
	condition := object(keys)
	condition.MinProperties = new(1)
	return condition
}

func targetSchema() *schema {
	keys := lenient(targetKeys()).Properties
	delete(keys, "ref")
	keys["near"], keys["anchor"] = ref("target", "a text in its row or beside it"), ref("target", "")
	keys["or"] = &schema{Type: "array", Items: ref("target", ""), Description: "further ways to find it"}
	keys["threshold"], keys["corner"], keys["colours"] = scalar(""), scalar(""), scalar("")
	return &schema{AnyOf: []*schema{scalar("its whole name or label"), object(keys)}}
}

// targetKeys is a target as the tools describe it.
func targetKeys() *schema {
	return action.SchemaFor[struct{ Target action.Target }]().Properties["Target"]
}

func stepSchema(tools []action.Tool) *schema {
	controls := map[string]*schema{
		"if":       object(properties{"if": ref("condition", ""), "then": steps(""), "else": steps("")}),
		"for_each": object(properties{"for_each": scalar("a table's variable, or rows"), "as": scalar(""), "steps": steps("")}, "steps"),
		"while": object(properties{
			"while": ref("condition", ""), "steps": steps(""), "max": {Type: "integer", Minimum: new(1.0), Maximum: new(float64(maxRounds))},
		}, "max", "steps"),
		"reject": object(properties{"reject": scalar("ends the row as rejected, with this reason")}),
		"run":    object(properties{"run": scalar("another routine's name or path"), "with": {Type: "object", AdditionalProperties: scalar("")}}),
	}
	var names []any
	step := &schema{Type: "object", AnyOf: []*schema{{Required: []string{"action"}}}, Properties: properties{}}
	for _, key := range slices.Sorted(maps.Keys(controls)) {
		controls[key].Properties["comment"] = scalar("")
		step.Properties[key], step.AnyOf = &schema{}, append(step.AnyOf, &schema{Required: []string{key}})
		is := &schema{Required: []string{key}, Not: &schema{Required: []string{"action"}}}
		step.AllOf = append(step.AllOf, &schema{If: is, Then: controls[key]})
	}
	for _, tool := range tools {
		if tool.Verbatim || tool.Name == taskTool {
			continue
		}
		names = append(names, tool.Name)
		is := &schema{Required: []string{"action"}, Properties: properties{"action": {Const: new(any(tool.Name))}}}
		step.AllOf = append(step.AllOf, &schema{If: is, Then: actionSchema(tool)})
	}
	step.Properties["action"] = &schema{AnyOf: []*schema{{Enum: names}, {Type: "string", Pattern: "^mcp_"}}}
	return step
}

func actionSchema(tool action.Tool) *schema {
	full := tool.FullSchema()
	keys := properties{}
	for name, property := range full.Properties {
		keys[name] = lenient(property)
		if action.IsTarget(property) {
			keys[name] = ref("target", property.Description)
		}
	}
	for name := range commonKeys() {
		keys[name] = ref(name, "")
	}
	keys["action"] = &schema{Description: tool.Description}
	return object(keys, full.Required...)
}

// commonKeys are those that every action takes in a routine.
func commonKeys() properties {
	expect := lenient(action.ExpectSchema()).Properties
	expect["timeout"] = scalar("seconds")
	return properties{
		"comment": scalar(""), "window": scalar("a part of a title"), "timeout": scalar("seconds"), "repeat": {Type: "boolean"},
		"expect":   {Description: "what must be seen afterwards", AnyOf: []*schema{object(expect), {Const: new(any("nothing"))}}},
		"optional": {Type: "boolean", Description: "a target that is not there is no failure"},
		"commits":  {Type: "boolean", Description: "whether the step stores something, where its name does not tell"},
		"into":     scalar("the variable that keeps what was read"),
		"extract":  scalar("a regular expression for the part to keep"),
		"dialog":   {Description: "what its message box must say", AnyOf: []*schema{scalar(""), object(messageKeys())}},
		"rejected": oneOrList(func() *schema { return object(messageKeys()) }, "the message by which the program refuses the row"),
	}
}

// lenient returns an argument's schema as a routine may write it: any scalar may be a placeholder, and a list one value.
func lenient(s *schema) *schema {
	switch {
	case s.Enum != nil:
		return &schema{Description: s.Description, AnyOf: []*schema{{Enum: s.Enum}, {Type: "string", Pattern: `\{\{`}}}
	case s.Type == "object" && s.Properties != nil:
		keys := properties{}
		for name, property := range s.Properties {
			keys[name] = lenient(property)
		}
		return object(keys)
	case slices.Contains([]string{"number", "integer", "boolean"}, s.Type):
		return scalar(s.Description)
	}
	return &schema{Description: s.Description}
}
