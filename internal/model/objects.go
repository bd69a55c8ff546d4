package model

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/config"
)

// Gemini refuses an object without properties, or leaves it empty. It is asked for such an object as JSON in a string,
// and the string is read back before anyone sees the call.

func (c *Client) closesObjects() bool {
	return c.family.closedObjects && c.preset.API == config.ChatAPI
}

func isOpenObject(schema *jsonschema.Schema) bool {
	return schema.Type == "object" && len(schema.Properties) == 0
}

// closeObjects rewrites an acceptable schema. A tool without arguments gets no schema at all.
func closeObjects(schema *jsonschema.Schema) *jsonschema.Schema {
	if isOpenObject(schema) {
		return nil
	}
	closed := schema.CloneSchemas()
	closeWithin(closed)
	return closed
}

func closeWithin(schema *jsonschema.Schema) {
	if isOpenObject(schema) {
		schema.Type = "string"
		schema.Description = strings.TrimSpace(schema.Description + " (a JSON object, written as a string)")
	}
	for _, property := range schema.Properties {
		closeWithin(property)
	}
	for _, branch := range schema.AnyOf {
		closeWithin(branch)
	}
	if schema.Items != nil {
		closeWithin(schema.Items)
	}
}

// openObjects undoes closeObjects in a value, given the schema as it was before. What does not fit is left as it is.
func openObjects(value json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	changed := false
	open := func(part json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
		opened := openObjects(part, schema)
		changed = changed || !slices.Equal(opened, part)
		return opened
	}
	switch {
	case schema == nil:
	case isOpenObject(schema):
		text := unquoted(value)
		if json.Unmarshal([]byte(text), &fields) == nil && fields != nil {
			return json.RawMessage(text)
		}
	case schema.Type == "object" && json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			fields[name] = open(field, schema.Properties[name])
		}
		if changed {
			return action.Encode(fields)
		}
	case schema.Type == "array" && json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			items[i] = open(item, schema.Items)
		}
		if changed {
			return action.Encode(items)
		}
	default:
		for _, branch := range schema.AnyOf {
			value = openObjects(value, branch)
		}
	}
	return value
}
