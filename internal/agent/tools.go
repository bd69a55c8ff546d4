package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

// The loop's own tools, and two of the engine's that it offers only at times.
const (
	doneTool = "done"
	askTool  = "ask_user"
	findTool = "find_tools"

	callTool = "mcp_call"
	lookTool = "look_at_screen"
)

const mostMCPTools = 40 // beyond this a model searches for them, instead of reading all their schemas at every step

// Every tool takes the common arguments, but they are shown only where they are of use.
var (
	expecting   = []string{"click", "type", "key", "select", "drag", "launch", "wait", doneTool}
	inAnyWindow = []string{"observe", "screenshot", "ui_tree", "read_text", lookTool, "wait", "key"}
)

// toolbox is the tools of one step.
type toolbox struct {
	own, remote []action.Tool // built in, and of MCP servers
	noDesktop   error
	lentEyes    bool
}

func newToolbox(all []action.Tool) toolbox {
	box := toolbox{noDesktop: action.Errorf(action.NoDesktop, "there is no desktop")}
	for _, tool := range all {
		if tool.Name == "observe" {
			box.noDesktop = tool.Missing
		}
		switch {
		case tool.Missing != nil || tool.Denied != "" || tool.Name == TaskTool:
		case tool.Server != "":
			box.remote = append(box.remote, tool)
		default:
			box.own = append(box.own, tool)
		}
	}
	box.own = append(box.own,
		action.Tool{Name: findTool, Schema: action.SchemaFor[findArgs]()},
		action.Tool{Name: askTool, Schema: action.SchemaFor[askArgs](), Description: "Ask the user, and wait for the answer."},
		action.Tool{Name: doneTool, Schema: action.SchemaFor[doneArgs](),
			Description: "End the task. The expectation is checked before success is believed."})
	return box
}

// find returns the tool of this name, or one without a name.
func (b toolbox) find(name string) action.Tool {
	for _, tool := range slices.Concat(b.own, b.remote) {
		if tool.Name == name {
			return tool
		}
	}
	return action.Tool{}
}

// hasEyes reports whether some model can be asked about the screen.
func (b toolbox) hasEyes(profile model.Profile) bool {
	return b.find(lookTool).Name != "" && (b.lentEyes || profile.Vision)
}

// offer returns the tools as a model is told of them.
func (b toolbox) offer(profile model.Profile) []model.Tool {
	var own, remote []model.Tool
	for _, tool := range b.remote {
		remote = append(remote, describe(tool))
	}
	searches := len(remote) > mostMCPTools || model.Request{Tools: remote}.Tokens() > min(profile.Context/4, 12_000)
	for _, tool := range b.own {
		switch name := tool.Name; {
		case name == findTool || name == callTool:
			if !searches {
				continue
			}
		case name == "screenshot" && !profile.Vision,
			name == lookTool && !b.hasEyes(profile):
			continue
		}
		own = append(own, b.compact(tool, profile))
	}
	if searches {
		return own
	}
	return append(own, remote...)
}

func describe(tool action.Tool) model.Tool {
	return model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema}
}

// compact describes a built-in tool with bare schemas for targets and expectations, which the prompt explains once.
func (b toolbox) compact(tool action.Tool, profile model.Profile) model.Tool {
	shown := model.Tool{Name: tool.Name, Description: tool.Description, Schema: fields()}
	if tool.Name == findTool {
		shown.Description = b.catalogue(profile.Context / 20)
	}
	for _, name := range tool.Schema.PropertyOrder {
		property, required := tool.Schema.Properties[name], slices.Contains(tool.Schema.Required, name)
		switch {
		case isTarget(property):
			property = b.targetSchema(profile)
		case name == "region" && profile.Vision: // in its picture, and not in desktop pixels as the declaration says
			property = &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "number"}}
		}
		add(shown.Schema, name, property, required)
	}
	if slices.Contains(expecting, tool.Name) {
		expect := fields("text", "gone", "window", "matches", "file")
		if tool.Effect == action.Write {
			add(expect, "nothing", &jsonschema.Schema{Type: "boolean"}, false)
			add(shown.Schema, "repeat", &jsonschema.Schema{Type: "boolean"}, false)
		}
		add(shown.Schema, "expect", expect, false)
	}
	if slices.Contains(expecting, tool.Name) || strings.Contains(tool.Description, "timeout") {
		add(shown.Schema, "timeout", &jsonschema.Schema{Type: "number"}, false)
	}
	if slices.Contains(inAnyWindow, tool.Name) {
		add(shown.Schema, "window", &jsonschema.Schema{Type: "string", Description: "ref or title"}, false)
	}
	return shown
}

func isTarget(schema *jsonschema.Schema) bool {
	return schema != nil && schema.Properties["ref"] != nil && schema.Properties["anchor"] != nil
}

func (b toolbox) targetSchema(profile model.Profile) *jsonschema.Schema {
	integer := func() *jsonschema.Schema { return &jsonschema.Schema{Type: "integer"} }
	target := fields("ref", "text", "type", "near", "window", "anchor", "template")
	add(target, "offset", &jsonschema.Schema{Type: "array", Items: integer()}, false)
	add(target, "nth", integer(), false)
	if b.hasEyes(profile) {
		add(target, "describe", &jsonschema.Schema{Type: "string"}, false)
	}
	if profile.Vision {
		add(target, "x", &jsonschema.Schema{Type: "number"}, false)
		add(target, "y", &jsonschema.Schema{Type: "number"}, false)
	}
	return target
}

// fields returns the schema of an object with these optional strings.
func fields(names ...string) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, name := range names {
		add(object, name, &jsonschema.Schema{Type: "string"}, false)
	}
	return object
}

func add(object *jsonschema.Schema, name string, property *jsonschema.Schema, required bool) {
	if object.Properties[name] == nil {
		object.PropertyOrder = append(object.PropertyOrder, name)
	}
	if object.Properties[name] = property; required {
		object.Required = append(object.Required, name)
	}
}

// oneCallOf is the schema of a reply that calls one of the tools, for a server that can hold a model to it.
func oneCallOf(tools []model.Tool) *jsonschema.Schema {
	var calls []*jsonschema.Schema
	for _, tool := range tools {
		own, call := model.Acceptable(tool.Schema), fields()
		add(call, "action", &jsonschema.Schema{Type: "string", Enum: []any{tool.Name}}, true)
		for _, name := range own.PropertyOrder {
			add(call, name, own.Properties[name], slices.Contains(own.Required, name))
		}
		calls = append(calls, call)
	}
	return &jsonschema.Schema{AnyOf: calls}
}

// signatures lists tools for a model that has no native calls.
func signatures(tools []model.Tool) string {
	var lines []string
	for _, tool := range tools {
		lines = append(lines, fmt.Sprintf("- %s(%s): %s", tool.Name, arguments(model.Acceptable(tool.Schema)), tool.Description))
	}
	return strings.Join(lines, "\n")
}

func arguments(object *jsonschema.Schema) string {
	var list []string
	for _, name := range object.PropertyOrder {
		text := name
		if !slices.Contains(object.Required, name) {
			text += "?"
		}
		if property := object.Properties[name]; name != "expect" && !isTarget(property) {
			text += ": " + typeInWords(property)
			if property.Description != "" {
				text += " (" + property.Description + ")"
			}
		}
		list = append(list, text)
	}
	return strings.Join(list, ", ")
}

func typeInWords(schema *jsonschema.Schema) string {
	var choices []string
	for _, value := range schema.Enum {
		choices = append(choices, string(action.Encode(value)))
	}
	for _, branch := range schema.AnyOf {
		choices = append(choices, typeInWords(branch))
	}
	switch {
	case choices != nil:
		return strings.Join(choices, "|")
	case schema.Items != nil:
		return "[" + typeInWords(schema.Items) + "]"
	case len(schema.Properties) > 0:
		return "{" + arguments(schema) + "}"
	}
	return schema.Type
}

type findArgs struct {
	Query string `json:"query" jsonschema:"a tool's name, or a few words on what it should do"`
}

// catalogue describes the search tool, with as many of the tools' names as so many tokens allow.
func (b toolbox) catalogue(tokens int) string {
	byServer := map[string][]string{}
	for _, tool := range b.remote {
		byServer[tool.Server] = append(byServer[tool.Server], strings.TrimPrefix(tool.Name, "mcp__"+tool.Server+"__"))
	}
	text := "Find MCP tools and their arguments, to use with " + callTool + "."
	for _, server := range slices.Sorted(maps.Keys(byServer)) {
		text += fmt.Sprintf(" Server %s: %s.", server, clip(strings.Join(byServer[server], ", "), tokens/len(byServer)))
	}
	return text
}

// search returns the MCP tools that best match a query, with their schemas.
func (b toolbox) search(call action.Call) (string, error) {
	const most = 5
	var args findArgs
	if _, err := decode(call, &args); err != nil {
		return "", err
	}
	scores := map[string]int{}
	for _, tool := range b.remote {
		for word := range strings.FieldsSeq(strings.ToLower(args.Query)) {
			name := strings.ToLower(tool.Name)
			switch {
			case strings.HasSuffix(name, "__"+word):
				scores[tool.Name] += 7
			case strings.Contains(name, word):
				scores[tool.Name] += 3
			case strings.Contains(strings.ToLower(tool.Description), word):
				scores[tool.Name]++
			}
		}
	}
	found := slices.DeleteFunc(slices.Clone(b.remote), func(t action.Tool) bool { return scores[t.Name] == 0 })
	if len(found) == 0 {
		return "", action.Errorf(action.ToolNotFound, "no tool matches %q; try other words, in English too", args.Query)
	}
	slices.SortStableFunc(found, func(x, y action.Tool) int { return cmp.Compare(scores[y.Name], scores[x.Name]) })
	var lines []string
	for _, tool := range found[:min(len(found), most)] {
		lines = append(lines, fmt.Sprintf("server %s, tool %s(%s): %s", tool.Server,
			strings.TrimPrefix(tool.Name, "mcp__"+tool.Server+"__"), arguments(model.Acceptable(tool.Schema)), tool.Description))
	}
	return strings.Join(lines, "\n"), nil
}
