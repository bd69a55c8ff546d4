package action

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type properties = map[string]*jsonschema.Schema

func typed(kind, description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: kind, Description: description}
}

func integers(n int, description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: typed("integer", ""), MinItems: &n, MaxItems: &n, Description: description}
}

// targetSchema is flat although a target holds targets, since few providers take a recursive schema.
func targetSchema() *jsonschema.Schema {
	keys := properties{}
	for field := range reflect.TypeFor[Target]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch kind, description, _ := strings.Cut(field.Tag.Get("schema"), ","); kind {
		case "":
		case "point":
			keys[name] = integers(2, description)
		case "target":
			keys[name] = &jsonschema.Schema{Description: description, AnyOf: []*jsonschema.Schema{{Type: "object"}, {Type: "string"}}}
		default:
			keys[name] = typed(kind, description)
		}
	}
	return &jsonschema.Schema{Type: "object", Properties: keys, PropertyOrder: []string{"ref", "text", "type", "near", "nth", "partial", "window"}}
}

// IsTarget reports whether a schema describes a target.
func IsTarget(schema *jsonschema.Schema) bool {
	return schema != nil && schema.Properties["ref"] != nil && schema.Properties["anchor"] != nil
}

// ExpectSchema describes an expectation.
func ExpectSchema() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object",
		Properties: properties{
			"text":    typed("string", "shows"),
			"gone":    typed("string", "no longer shows"),
			"window":  typed("string", "title that opens"),
			"matches": typed("string", "regular expression"),
			"file":    typed("string", "path newly written"),
		},
		PropertyOrder: []string{"text", "gone", "window", "matches", "file"},
	}
}

// SchemaFor describes the struct A as Define reads it.
func SchemaFor[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Target]():          targetSchema(),
		reflect.TypeFor[Expect]():          ExpectSchema(),
		reflect.TypeFor[Point]():           integers(2, ""),
		reflect.TypeFor[Box]():             integers(4, ""),
		reflect.TypeFor[json.RawMessage](): typed("object", ""),
	}})
	if err != nil {
		panic(err) // a fault in a declaration
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		if len(property.Types) == 2 { // an absent value needs no null
			property.Type, property.Types = property.Types[1], nil
		}
		for value := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
			property.Enum = append(property.Enum, value)
		}
	}
	if schema.Properties == nil {
		schema.Properties = properties{}
	}
	return schema
}

// FullSchema describes every argument that the tool takes, the common ones included.
func (t Tool) FullSchema() *jsonschema.Schema {
	if t.Verbatim {
		return t.Schema
	}
	full := *t.Schema
	full.Properties = properties{
		"comment": typed("string", ""),
		"timeout": typed("number", "seconds"),
		"expect": {
			Description: "what must be seen afterwards",
			AnyOf:       []*jsonschema.Schema{ExpectSchema(), {Type: "string", Enum: []any{"nothing"}}},
		},
	}
	if t.Desktop {
		full.Properties["window"] = typed("string", "a window's ref, or part of its title")
	}
	if t.Effect != Read {
		full.Properties["repeat"] = typed("boolean", "send again what was refused as a repeat")
	}
	maps.Copy(full.Properties, t.Schema.Properties)
	return &full
}

// checkArguments checks what decoding into a struct does not: required keys and listed values.
func checkArguments(schema *jsonschema.Schema, args json.RawMessage) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(args, &given); err != nil {
		return err
	}
	for _, name := range schema.PropertyOrder {
		value, present := given[name]
		present = present && string(value) != "null"
		if !present && slices.Contains(schema.Required, name) && !slices.Contains(commonNames, name) {
			return Errorf(BadArguments, "%s is missing", name)
		}
		var word string
		if allowed := schema.Properties[name].Enum; present && allowed != nil &&
			(json.Unmarshal(value, &word) != nil || !slices.Contains(allowed, any(word))) {
			return Errorf(BadArguments, "%s is one of %s, not %s", name, Encode(allowed), value)
		}
	}
	return nil
}

// signature lists a schema's arguments, with a question mark after those that are optional.
func signature(schema *jsonschema.Schema) string {
	names := slices.Clone(schema.PropertyOrder)
	for i, name := range names {
		if !slices.Contains(schema.Required, name) {
			names[i] += "?"
		}
	}
	return cmp.Or(strings.Join(names, ", "), "no arguments")
}
