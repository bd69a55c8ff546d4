package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

// object is JSON whose shape is not known yet. Its numbers are json.Number, and so keep their digits.
type object = map[string]any

// remarks are keys that models add to explain themselves, and that cannot change what a call means.
var remarks = []string{"thought", "thoughts", "thinking", "reason", "reasoning", "rationale", "explanation", "description",
	"note", "why", "purpose", "intent", "confidence", "step"}

// repair puts right what a call's schema shows to be a slip with only one reading. All else is left for the tool to
// refuse in its own words.
func (b toolbox) repair(call model.Call, names map[string]string) (action.Call, error) {
	tool := b.find(call.Name)
	if tool.Name == "" {
		tool = b.find(strings.ToLower(strings.TrimPrefix(strings.TrimSpace(call.Name), "functions.")))
	}
	repaired := action.Call{Name: cmp.Or(tool.Name, call.Name), Args: call.Args}
	value, err := readValue(cmp.Or(strings.TrimSpace(string(call.Args)), "{}"))
	if inner, twice := value.(string); twice {
		value, err = readValue(inner)
	}
	args, isObject := value.(object)
	if !isObject && (err != nil || value != nil) {
		return repaired, action.Errorf(action.BadArguments, "the arguments are not one JSON object. You wrote: %s",
			clip(string(call.Args), 3*briefResult))
	} else if !isObject {
		args = object{}
	}
	if name, ok := args["name"].(string); ok && tool.Name == useTool && name != useTool {
		return b.repair(model.Call{Name: name, Args: innerArguments(args)}, names)
	}
	if tool.Schema != nil {
		schema := tool.FullSchema()
		if !tool.Verbatim {
			tidy(args, schema, names)
		}
		coerce(args, schema)
	}
	repaired.Args = action.Encode(args)
	return repaired, nil
}

// innerArguments returns what use_tool is to pass on. Keys that stand beside "arguments" belong among them.
func innerArguments(args object) json.RawMessage {
	delete(args, "name")
	inner := args["arguments"]
	if text, ok := inner.(string); ok {
		inner = parseAs(cmp.Or(text, "{}"), "object")
	}
	own, isObject := inner.(object)
	if inner != nil && !isObject {
		return action.Encode(inner) // to be refused
	}
	delete(args, "arguments")
	maps.Copy(args, own)
	return action.Encode(args)
}

func readValue(text string) (value any, err error) {
	data, err := lenientJSON(text)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// coerce returns a value in the type that its schema asks for, if it plainly stands for one of that type.
func coerce(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	if text, ok := value.(string); ok && schema.Type != "" && schema.Type != "string" {
		value = parseAs(text, schema.Type)
	}
	switch v := value.(type) {
	case object:
		coerceFields(v, schema)
		return v
	case []any:
		for i := range v {
			v[i] = coerce(v[i], schema.Items)
		}
		return v
	case string:
		for _, choice := range schema.Enum {
			if word, ok := choice.(string); ok && strings.EqualFold(word, v) && !slices.Contains(schema.Enum, value) {
				return word
			}
		}
	case json.Number:
		if schema.Type == "string" {
			return v.String()
		}
		if whole, ok := strings.CutSuffix(v.String(), ".0"); ok && schema.Type == "integer" {
			return json.Number(whole)
		}
	case bool:
		if schema.Type == "string" {
			return strconv.FormatBool(v)
		}
	}
	if schema.Type == "array" && value != nil {
		return []any{coerce(value, schema.Items)}
	}
	return value
}

// parseAs reads a text as JSON if that gives the type that is wanted.
func parseAs(text, kind string) any {
	source := text
	if kind == "boolean" {
		source = strings.ToLower(text)
	}
	value, _ := readValue(source)
	var fits bool
	switch value.(type) {
	case json.Number:
		fits = kind == "number" || kind == "integer"
	case bool:
		fits = kind == "boolean"
	case object:
		fits = kind == "object"
	case []any:
		fits = kind == "array"
	}
	if !fits {
		return text
	}
	return value
}

// respell renames the keys that differ from a property's name only in case or underscores.
func respell(fields object, schema *jsonschema.Schema) {
	fold := func(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		for name := range schema.Properties {
			if schema.Properties[key] == nil && fold(name) == fold(key) {
				rename(fields, key, name)
			}
		}
	}
}

func coerceFields(fields object, schema *jsonschema.Schema) {
	respell(fields, schema)
	for name, property := range schema.Properties {
		value, given := fields[name]
		if given && value == nil && property != nil && property.Type != "" && !slices.Contains(schema.Required, name) {
			delete(fields, name)
		} else if given {
			fields[name] = coerce(value, property)
		}
	}
}

// rename moves a value to another key, unless that has one.
func rename(fields object, from, to string) {
	if value, given := fields[from]; given && fields[to] == nil {
		fields[to] = value
		delete(fields, from)
	}
}

// tidy mends the slips that are particular to deskbot's own actions.
func tidy(args object, schema *jsonschema.Schema, names map[string]string) {
	unknown := func(keys ...string) []string {
		return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			return schema.Properties[key] != nil || args[key] == nil
		})
	}
	for _, wrapper := range unknown("arguments", "parameters", "args", "params") {
		if inner, ok := args[wrapper].(object); ok && !overlap(args, inner) {
			delete(args, wrapper)
			maps.Copy(args, inner)
		}
	}
	respell(args, schema)
	for _, key := range unknown(remarks...) {
		if _, isText := args[key].(string); isText {
			rename(args, key, "comment")
		}
		delete(args, key)
	}
	if action.IsTarget(schema.Properties["target"]) && args["target"] == "" {
		delete(args, "target")
	}
	if action.IsTarget(schema.Properties["target"]) && args["target"] == nil { // the target's own keys, one level too high
		target := object{}
		for _, key := range unknown(slices.Collect(maps.Keys(schema.Properties["target"].Properties))...) {
			target[key], args["target"] = args[key], target
			delete(args, key)
		}
	}
	for name, property := range schema.Properties {
		if action.IsTarget(property) && args[name] != nil {
			args[name] = tidyTarget(args[name], names)
		}
	}
	args["expect"] = tidyExpect(args["expect"])
	if args["expect"] == nil {
		delete(args, "expect")
	}
	if chord, ok := args["keys"].(string); ok && regexp.MustCompile(`^\w+(\+\w+)+$`).MatchString(chord) {
		var keys []any
		for key := range strings.SplitSeq(chord, "+") {
			keys = append(keys, key)
		}
		args["keys"] = keys
	}
}

func overlap(a, b object) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a)), func(key string) bool { return b[key] != nil })
}

func tidyTarget(value any, names map[string]string) any {
	bareRef := func(text string) string {
		return regexp.MustCompile(`^\[?ref=([ew]\d+)\]?$`).ReplaceAllString(text, "$1")
	}
	if digits, ok := value.(json.Number); ok { // a calculator's key
		return digits.String()
	}
	if text, ok := value.(string); ok {
		value = parseAs(bareRef(text), "object")
	}
	target, ok := value.(object)
	if !ok {
		return value
	}
	dropBlanks(target)
	rename(target, "role", "type")
	rename(target, "name", "text")
	rename(target, "label", "text")
	if ref, ok := target["ref"].(string); ok {
		target["ref"] = bareRef(ref)
		// A ref and a name that agree are one target. If they do not, there is no telling which was meant.
		if name, ok := names[bareRef(ref)]; ok && name == target["text"] {
			delete(target, "text")
		}
	}
	if len(target) == 0 {
		return nil
	}
	return target
}

func tidyExpect(value any) any {
	if text, ok := value.(string); ok && text != "nothing" {
		value = parseAs(text, "object")
		if value == text {
			value = object{"text": text}
		}
	}
	expect, ok := value.(object)
	if !ok {
		return value
	}
	coerceFields(expect, action.ExpectSchema())
	dropBlanks(expect)
	nothing := expect["nothing"] == true
	delete(expect, "nothing")
	switch {
	case len(expect) > 0:
		return expect
	case nothing:
		return "nothing"
	}
	return nil
}

// dropBlanks removes the keys that a model filled in only because the schema lists them.
func dropBlanks(fields object) {
	maps.DeleteFunc(fields, func(_ string, value any) bool {
		list, isList := value.([]any)
		return value == nil || value == "" || isList && len(list) == 0
	})
}
