package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	useTool  = "use_tool"

	callTool = "mcp_call"
	lookTool = "look_at_screen"
)

// toolbox is the tools of one step.
type toolbox struct {
	all         []action.Tool
	noDesktop   error
	visionModel bool
}

func newToolbox(all []action.Tool) toolbox {
	box := toolbox{noDesktop: action.Errorf(action.NoDesktop, "there is no desktop")}
	for _, tool := range all {
		if tool.Name == "observe" {
			box.noDesktop = tool.Missing
		}
		if tool.Missing == nil && tool.Denied == "" && tool.Name != TaskTool {
			box.all = append(box.all, tool)
		}
	}
	box.all = append(box.all,
		action.Tool{Name: askTool, Schema: action.SchemaFor[askArgs](), Description: "Ask the user, and wait for the answer."},
		action.Tool{Name: doneTool, Schema: action.SchemaFor[doneArgs](), Description: "End the task."},
		action.Tool{Name: findTool, Schema: action.SchemaFor[findArgs](), Description: "Get all the arguments of a tool, by name or purpose."},
		action.Tool{Name: useTool, Schema: action.SchemaFor[useArgs](), Description: "Call another tool: "})
	return box
}

// find returns the tool of this name, or one without a name.
func (b toolbox) find(name string) action.Tool {
	for _, tool := range b.all {
		if tool.Name == name {
			return tool
		}
	}
	return action.Tool{}
}

// hasVision reports whether some model can be asked about the screen.
func (b toolbox) hasVision(profile model.Profile) bool {
	return b.find(lookTool).Name != "" && (b.visionModel || profile.Vision)
}

// usable returns the tools that this model can do something with.
func (b toolbox) usable(profile model.Profile) []action.Tool {
	return slices.DeleteFunc(slices.Clone(b.all), func(tool action.Tool) bool {
		return tool.Name == "screenshot" && !profile.Vision || tool.Name == lookTool && !b.hasVision(profile)
	})
}

// since tells of the tools that an earlier toolbox lacked, or returns "".
func (b toolbox) since(earlier toolbox) string {
	var names []string
	for _, tool := range b.all {
		if earlier.find(tool.Name).Name == "" {
			names = append(names, tool.Name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("New tools, for %s and %s: %s", findTool, useTool, clip(strings.Join(names, " "), 3*briefResult))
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
	object.Properties[name] = property
	if required {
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

// signatures lists tools in words.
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
		property := object.Properties[name]
		text += ": " + typeInWords(property)
		if property.Description != "" {
			text += " (" + property.Description + ")"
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

type useArgs struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

type findArgs struct {
	Query string `json:"query"`
}

// search returns the tools that best match a query, with their arguments.
func (b toolbox) search(call action.Call, profile model.Profile) (string, error) {
	const most = 5
	var args findArgs
	if _, err := decode(call, &args); err != nil {
		return "", err
	}
	tools, scores := b.usable(profile), map[string]int{}
	for _, tool := range tools {
		for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(args.Query), ",", " ")) {
			name := strings.ToLower(tool.Name)
			switch {
			case name == word || strings.HasSuffix(name, "__"+word):
				scores[tool.Name] += 7
			case strings.Contains(name, word):
				scores[tool.Name] += 3
			case strings.Contains(strings.ToLower(tool.Description), word):
				scores[tool.Name]++
			}
		}
	}
	found := slices.DeleteFunc(tools, func(t action.Tool) bool { return scores[t.Name] == 0 })
	if len(found) == 0 {
		return "", action.Errorf(action.ToolNotFound, "no tool matches %q; try other words, in English too", args.Query)
	}
	slices.SortStableFunc(found, func(x, y action.Tool) int { return cmp.Compare(scores[y.Name], scores[x.Name]) })
	var shown []model.Tool
	for _, tool := range found[:min(len(found), most)] {
		shown = append(shown, inFull(tool, profile))
	}
	return signatures(shown), nil
}
