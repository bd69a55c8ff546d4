package server

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
)

// A host's model reads the whole list of tools at every step. So targets and expectations are explained on one tool,
// and the common arguments are listed only where they are of use. Every tool still takes them all.
const explainedTool = "click"

// usualTargetKeys are listed on every tool; the others on explainedTool alone.
// A point is listed where the pointer's place matters.
func usualTargetKeys(tool action.Tool) []string {
	if tool.Arranges || tool.Gesture == action.Dragging {
		return []string{"ref", "text", "x", "y"}
	}
	return []string{"ref", "text", "type"}
}

// listedSchema is a tool's schema for MCP hosts. It forbids no further keys, since a host may validate a call against it.
func listedSchema(tool action.Tool) *jsonschema.Schema {
	if tool.Verbatim {
		return tool.Schema
	}
	listed := tool.FullSchema()
	listed.AdditionalProperties = nil
	maps.DeleteFunc(listed.Properties, func(name string, _ *jsonschema.Schema) bool { return !isListed(tool, name) })
	for name, property := range listed.Properties {
		isTarget := action.IsTarget(property)
		if tool.Name != explainedTool && (isTarget || name == "expect" || tool.Schema.Properties[name] == nil) {
			property = withoutWords(property)
		}
		if isTarget && tool.Name != explainedTool {
			maps.DeleteFunc(property.Properties, func(key string, _ *jsonschema.Schema) bool { return !slices.Contains(usualTargetKeys(tool), key) })
		}
		if property.Description != "" && property.MaxItems != nil { // the words give its length
			bare := *property
			bare.MinItems, bare.MaxItems, property = nil, nil, &bare
		}
		if isTarget {
			property = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, {Type: "string"}}}
		}
		listed.Properties[name] = property
	}
	return listed
}

func isListed(tool action.Tool, argument string) bool {
	switch {
	case tool.Schema.Properties[argument] != nil:
		return true
	case argument == "window": // a target can name its own
		return tool.Name == explainedTool || !slices.Contains(tool.Schema.Required, "target")
	case argument == "timeout" && tool.Waits:
		return true
	}
	return argument != "comment" && tool.Commits
}

// withoutWords returns a copy of a schema that has no descriptions.
func withoutWords(schema *jsonschema.Schema) *jsonschema.Schema {
	bare := *schema
	bare.Description, bare.PropertyOrder, bare.AnyOf = "", nil, nil
	bare.Properties = maps.Clone(schema.Properties)
	for name, property := range schema.Properties {
		bare.Properties[name] = withoutWords(property)
	}
	for _, branch := range schema.AnyOf {
		bare.AnyOf = append(bare.AnyOf, withoutWords(branch))
	}
	return &bare
}
