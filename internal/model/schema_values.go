package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
)

// This file reads what a schema says about a value, for Acceptable.

// addValues keeps listed strings, and puts other listed values and the default into words.
func addValues(to, from *jsonschema.Schema) {
	values := valuesOf(from)
	if to.Type == "string" && !slices.ContainsFunc(values, func(value any) bool { return typeOfValue(value) != "string" }) {
		to.Enum = values
	} else {
		addNote(to, "one of", action.Encode(values))
	}
	addNote(to, "default", from.Default)
}

// addLimits puts into words the keywords that some provider refuses or drops.
func (s *simplifier) addLimits(to, from *jsonschema.Schema, within []string) {
	addNote(to, "format", []byte(from.Format))
	addNote(to, "pattern", []byte(from.Pattern))
	addNote(to, "least length", action.Encode(from.MinLength))
	addNote(to, "greatest length", action.Encode(from.MaxLength))
	addNote(to, "above", action.Encode(from.ExclusiveMinimum))
	addNote(to, "below", action.Encode(from.ExclusiveMaximum))
	if from.AdditionalProperties == nil {
		return
	}
	const longest = 400 // bytes; each level of maps within maps would double the backslashes
	values := s.simplify(from.AdditionalProperties, within)
	written := action.Encode(values)
	simple := values.Properties == nil && values.Items == nil && values.Enum == nil && values.AnyOf == nil
	if simple || len(written) > longest {
		addNote(to, "any keys, each with a value of type", []byte(values.Type))
	} else {
		addNote(to, "any keys, each with a value like", written)
	}
}

// addNote adds a remark to a description, if there is a value to tell of.
func addNote(to *jsonschema.Schema, label string, value []byte) {
	if len(value) > 0 && string(value) != "null" {
		to.Description = strings.TrimSpace(fmt.Sprintf("%s (%s %s)", to.Description, label, value))
	}
}

// valuesOf returns the values other than null to which a schema is limited, or nil.
func valuesOf(schema *jsonschema.Schema) (values []any) {
	listed := schema.Enum
	if schema.Const != nil {
		listed = []any{*schema.Const}
	}
	for _, value := range listed {
		if value != nil {
			values = append(values, value)
		}
	}
	return values
}

// typesOf returns the types other than null that a schema names or implies.
func typesOf(schema *jsonschema.Schema) (types []string) {
	add := func(kind string) {
		if kind != "" && kind != "null" && !slices.Contains(types, kind) {
			types = append(types, kind)
		}
	}
	for _, kind := range append([]string{schema.Type}, schema.Types...) {
		add(kind)
	}
	switch {
	case types != nil:
	case schema.Properties != nil || schema.AdditionalProperties != nil:
		add("object")
	case schema.Items != nil:
		add("array")
	default:
		for _, value := range valuesOf(schema) {
			add(typeOfValue(value))
		}
	}
	return types
}

func typeOfValue(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case nil:
		return "null"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	default:
		return "number"
	}
}
