package agent

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

// Routines and MCP tools are listed with their schemas up to these limits, and by name beyond them.
const (
	mostListed       = 40
	mostListedTokens = 12_000
)

// offer returns the tools whose schemas a model gets. It reaches the others through use_tool.
func (b toolbox) offer(profile model.Profile, noWindow bool) []model.Tool {
	var listed, routines, remote []model.Tool
	var others []action.Tool
	for _, tool := range b.usable(profile) {
		switch name := tool.Name; {
		case tool.Server != "":
			remote = append(remote, describe(tool))
		case strings.HasPrefix(name, action.RoutinePrefix):
			routines = append(routines, describe(tool))
		case tool.Brief != "":
			listed = append(listed, abridge(tool, profile))
		case name == doneTool, name == findTool, tool.OpensWindow && noWindow, tool.Headless && b.noDesktop != nil:
			listed = append(listed, inFull(tool, profile))
		case name != useTool && name != callTool:
			others = append(others, tool)
		}
	}
	for _, group := range [][]model.Tool{routines, remote} {
		if len(group) <= mostListed && (model.Request{Tools: group}).Tokens() <= min(profile.Context/4, mostListedTokens) {
			listed = append(listed, group...)
			continue
		}
		for _, tool := range group {
			others = append(others, b.find(tool.Name))
		}
	}
	use := describe(b.find(useTool))
	use.Description += catalogue(others, profile.Context/20)
	return append(listed, use)
}

// catalogue names tools: the built-in ones with the arguments that they need, and as many others as so many tokens allow.
func catalogue(tools []action.Tool, tokens int) string {
	var builtIn []string
	byPrefix := map[string][]string{}
	for _, tool := range tools {
		prefix := action.RoutinePrefix
		if tool.Server != "" {
			prefix = "mcp__" + tool.Server + "__"
		}
		if name, ok := strings.CutPrefix(tool.Name, prefix); ok {
			byPrefix[prefix] = append(byPrefix[prefix], name)
		} else if needed := tool.Schema.Required; len(needed) > 0 {
			builtIn = append(builtIn, tool.Name+"("+strings.Join(needed, ",")+")")
		} else {
			builtIn = append(builtIn, tool.Name)
		}
	}
	text := strings.Join(builtIn, " ")
	for _, prefix := range slices.Sorted(maps.Keys(byPrefix)) {
		text += "; " + prefix + " followed by " + clip(strings.Join(byPrefix[prefix], " "), tokens/len(byPrefix))
	}
	return text
}

func describe(tool action.Tool) model.Tool {
	return model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema}
}

// abridge describes a tool that most steps need, in few words, since every request pays for them. Its target and its
// expectation are texts, which the prompt explains once.
func abridge(tool action.Tool, profile model.Profile) model.Tool {
	full := tool.FullSchema()
	schema := fields()
	for _, name := range tool.Usual {
		property, required := &jsonschema.Schema{Type: "string"}, slices.Contains(full.Required, name)
		switch name {
		case "x", "y": // repair makes a target of them
			if !profile.Vision {
				continue
			}
			property.Type = "number"
		case "target":
			required = required && !profile.Vision
		case "expect":
		default:
			own := full.Properties[name]
			property.Type, property.Items, property.Enum = own.Type, own.Items, own.Enum
		}
		add(schema, name, property, required)
	}
	return model.Tool{Name: tool.Name, Description: tool.Brief, Schema: schema}
}

// inFull describes a tool with all its own arguments, and with the common ones that are of use to it.
func inFull(tool action.Tool, profile model.Profile) model.Tool {
	shown := describe(tool)
	if tool.Verbatim {
		return shown
	}
	shown.Schema = fields()
	for _, name := range tool.Schema.PropertyOrder {
		property := tool.Schema.Properties[name]
		switch {
		case action.IsTarget(property):
			property = &jsonschema.Schema{Type: "string"}
		case name == "region" && profile.Vision: // and not in desktop pixels, as the declaration says
			property = &jsonschema.Schema{
				Type: "array", Items: &jsonschema.Schema{Type: "number"}, Description: "[x1,y1,x2,y2] in the latest picture",
			}
		}
		add(shown.Schema, name, property, slices.Contains(tool.Schema.Required, name))
	}
	isInput := tool.Desktop && tool.Effect == action.Write
	if isInput || tool.Name == doneTool {
		add(shown.Schema, "expect", fields(action.ExpectSchema().PropertyOrder...), false)
	}
	if isInput {
		add(shown.Schema, "repeat", &jsonschema.Schema{Type: "boolean"}, false)
	}
	if isInput || tool.Waits {
		add(shown.Schema, "timeout", &jsonschema.Schema{Type: "number"}, false)
	}
	if tool.Desktop && tool.Effect == action.Read {
		add(shown.Schema, "window", &jsonschema.Schema{Type: "string", Description: "ref or title"}, false)
	}
	return shown
}
