package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"deskbot/internal/action"
)

const triesPerField = 3

// asker puts a question to the person behind the call that is under way.
type asker func(question string) (string, error)

func (s *server) setAsker(ask asker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asker = ask
}

var errDeclined = errors.New("declined")

// elicit passes a server's question on to the person, never to the model. With nobody to ask, it is cancelled.
func (s *server) elicit(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	s.asking.Lock() // one answer may bring several forms at once
	defer s.asking.Unlock()
	s.mu.Lock()
	ask := s.asker
	s.mu.Unlock()
	if ask == nil {
		return &mcp.ElicitResult{Action: "cancel"}, nil
	}
	intro := fmt.Sprintf("MCP server %q asks: %q", s.config.Name, req.Params.Message)
	var form jsonschema.Schema
	if req.Params.URL != "" {
		intro += fmt.Sprintf("\nIt wants you to open %q in your browser.", req.Params.URL)
	} else if req.Params.RequestedSchema != nil {
		if err := json.Unmarshal(action.Encode(req.Params.RequestedSchema), &form); err != nil {
			return nil, err
		}
	}
	switch content, err := fillForm(ask, intro, &form); {
	case errors.Is(err, errDeclined):
		return &mcp.ElicitResult{Action: "decline"}, nil
	case err != nil:
		return &mcp.ElicitResult{Action: "cancel"}, nil
	default:
		return &mcp.ElicitResult{Action: "accept", Content: content}, nil
	}
}

// fillForm asks for one field after another. Leaving a required field empty declines the whole form.
func fillForm(ask asker, intro string, form *jsonschema.Schema) (map[string]any, error) {
	content := map[string]any{}
	if len(form.Properties) == 0 {
		answer, err := ask(intro + "\nGo ahead? (yes or no)")
		if agreed, _ := parseYesNo(answer); err == nil && !agreed {
			err = errDeclined
		}
		return content, err
	}
	for _, name := range slices.Concat(form.Required, slices.Sorted(maps.Keys(form.Properties))) {
		field := form.Properties[name]
		if field == nil {
			continue
		}
		delete(form.Properties, name) // the required fields come first, and once
		required := slices.Contains(form.Required, name)
		value, err := askField(ask, intro+"\n"+prompt(name, field, required), field)
		switch {
		case err != nil:
			return nil, err
		case value != nil:
			content[name] = value
		case required:
			return nil, errDeclined
		}
	}
	return content, nil
}

func prompt(name string, field *jsonschema.Schema, required bool) string {
	var notes []string
	if field.Description != "" {
		notes = append(notes, strconv.Quote(field.Description))
	}
	switch {
	case field.Type == "boolean":
		notes = append(notes, "yes or no")
	case field.Items != nil:
		notes = append(notes, "any of "+choices(field.Items)+", between commas")
	case choices(field) != "":
		notes = append(notes, "one of "+choices(field))
	}
	switch {
	case field.Default != nil:
		notes = append(notes, "empty for "+string(field.Default))
	case required:
		notes = append(notes, "empty to decline")
	default:
		notes = append(notes, "optional")
	}
	return fmt.Sprintf("%q (%s)", cmp.Or(field.Title, name), strings.Join(notes, "; "))
}

func choices(field *jsonschema.Schema) string {
	var words []string
	for _, value := range field.Enum {
		words = append(words, string(action.Encode(value)))
	}
	for _, option := range slices.Concat(field.OneOf, field.AnyOf) {
		words = append(words, fmt.Sprintf("%s for %q", action.Encode(option.Const), option.Title))
	}
	return strings.Join(words, ", ")
}

// askField returns nil for a field that was left empty and has no default.
func askField(ask asker, question string, field *jsonschema.Schema) (value any, err error) {
	rules, err := field.Resolve(nil)
	if err != nil {
		return nil, err
	}
	complaint := ""
	for range triesPerField {
		answer, err := ask(complaint + question)
		if err != nil {
			return nil, err
		}
		answer = strings.TrimSpace(answer)
		if answer == "" {
			if field.Default != nil {
				err = json.Unmarshal(field.Default, &value)
			}
			return value, err
		}
		if value, err = parseField(answer, field.Type); err == nil && rules.Validate(value) == nil {
			return value, nil
		}
		complaint = fmt.Sprintf("%q does not fit this field.\n", answer)
	}
	return nil, errDeclined
}

func parseField(answer, kind string) (any, error) {
	switch kind {
	case "boolean":
		return parseYesNo(answer)
	case "number", "integer":
		var number float64
		err := json.Unmarshal([]byte(answer), &number)
		return number, err
	case "array":
		var items []any
		for item := range strings.FieldsFuncSeq(answer, func(r rune) bool { return r == ',' || r == '，' }) {
			items = append(items, strings.TrimSpace(item))
		}
		return items, nil
	default:
		return answer, nil
	}
}

func parseYesNo(answer string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes", "true", "是":
		return true, nil
	case "n", "no", "false", "否":
		return false, nil
	}
	return false, errors.New("neither yes nor no")
}
