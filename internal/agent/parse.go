package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"deskbot/internal/action"
	"deskbot/internal/model"
)

var errNoAction = errors.New(`it holds no action. Call a tool, as in {"action":"done","summary":"…","success":true} ` +
	`when the task is over`)

// callsIn finds the calls in a reply's text: one JSON action or an array of them, with or without prose around it, or
// the markup of a chat template that the server left unparsed. Where it is not plain what to run, nothing is.
func callsIn(text string) ([]model.Call, error) {
	if start := strings.Index(text, "<function="); start >= 0 && !strings.Contains(text[:start], `{"`) {
		return callsInMarkup(text)
	}
	opening := regexp.MustCompile(`(\[\s*)?\{\s*(["']|\w+\s*:)`)
	adjacent := regexp.MustCompile("^(?:[\\s,]|</?tool_call>|```(?:json)?)*$")
	var calls []model.Call
	for at := opening.FindStringIndex(text); at != nil; at = opening.FindStringIndex(text) {
		before, value := text[:at[0]], balanced(text[at[0]:])
		text = text[at[0]+len(value):]
		standard, err := lenientJSON(value)
		if err != nil {
			if !strings.Contains(value, "action") && !strings.Contains(value, "name") {
				continue // prose with braces in it
			}
			return nil, fmt.Errorf("its JSON is not valid: %w", err)
		}
		found, err := callsInJSON(standard)
		switch {
		case err != nil:
			return nil, err
		case len(calls) == 0 || adjacent.MatchString(before):
			calls = append(calls, found...)
		case len(found) > 0 && !slices.EqualFunc(calls, found, sameCall):
			return nil, errors.New("it holds several actions amid prose. Give one, or an array of those to run")
		}
	}
	if len(calls) == 0 {
		return nil, errNoAction
	}
	return calls, nil
}

func sameCall(a, b model.Call) bool { return a.Name == b.Name && string(a.Args) == string(b.Args) }

// balanced returns the text up to the bracket that closes its first, or all of it.
func balanced(text string) string {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return text[:i+1]
			}
		}
	}
	return text
}

// lenientJSON allows comments and trailing commas.
func lenientJSON(text string) (json.RawMessage, error) {
	var value json.RawMessage
	err := json.Unmarshal([]byte(text), &value)
	const deepest = 1000 // hujson recurses without a limit
	if err != nil && strings.Count(text, "[")+strings.Count(text, "{") < deepest {
		if standard, err := hujson.Standardize([]byte(text)); err == nil {
			return standard, nil
		}
	}
	return value, err
}

// callsInJSON reads an action, a list of them, or either inside the wrappers that models have learnt elsewhere. It
// returns none for JSON that is something else.
func callsInJSON(data json.RawMessage) (calls []model.Call, err error) {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil {
		for _, item := range list {
			found, err := callsInJSON(item)
			if err != nil {
				return nil, err
			}
			calls = append(calls, found...)
		}
		if len(calls) > 0 && len(calls) != len(list) || len(calls) > action.MaxBatch {
			return nil, fmt.Errorf(`an array holds up to %d actions, each with its name under "action"`, action.MaxBatch)
		}
		return calls, nil
	}
	var object map[string]json.RawMessage
	_ = json.Unmarshal(data, &object) // anything else has none of the keys below
	for _, key := range []string{"action", "actions", "tool_calls", "function", "tool", "name"} {
		var name string
		if object[key] == nil {
			continue
		} else if json.Unmarshal(object[key], &name) != nil {
			return callsInJSON(object[key])
		}
		delete(object, key)
		for _, wrapper := range []string{"arguments", "parameters", "args", "params", "input"} {
			if key != "action" && object[wrapper] != nil {
				return []model.Call{{Name: name, Args: object[wrapper]}}, nil
			}
		}
		if key != "name" { // by itself it is more likely a person's
			return []model.Call{{Name: name, Args: action.Encode(object)}}, nil
		}
	}
	return nil, nil
}

// callsInMarkup reads <function=NAME><parameter=KEY>VALUE</parameter></function>, in which every value is text.
func callsInMarkup(text string) (calls []model.Call, err error) {
	parameter := regexp.MustCompile(`(?s)<parameter=([^>]+)>\n?(.*?)\n?</parameter>`)
	for _, function := range regexp.MustCompile(`(?s)<function=([^>]+)>(.*?)</function>`).FindAllStringSubmatch(text, -1) {
		args := map[string]string{}
		for _, p := range parameter.FindAllStringSubmatch(function[2], -1) {
			args[p[1]] = p[2]
		}
		if len(args) != strings.Count(function[2], "<parameter=") {
			return nil, errors.New("a <parameter> is not closed")
		}
		calls = append(calls, model.Call{Name: function[1], Args: action.Encode(args)})
	}
	if len(calls) != strings.Count(text, "<function=") {
		return nil, errors.New("a <function> is not closed")
	}
	return calls, nil
}
