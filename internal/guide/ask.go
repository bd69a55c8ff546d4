package guide

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/journal"
	"deskbot/internal/model"
	"deskbot/internal/textmetric"
)

// maxReply is the most tokens of an answer, besides the task's own length.
const maxReply = 300

// question is one request to the model. It stands alone: a small model does worse with a history.
type question struct {
	rules   string
	example [2]string // a request and its answer
	text    string
	schema  *jsonschema.Schema
}

// ask gets the answer as a JSON object. A server that cannot hold a reply to the schema may wrap it in prose.
func (g *guide) ask(ctx context.Context, q question) (map[string]json.RawMessage, error) {
	req := model.Request{System: q.rules, Format: q.schema, MaxOutput: maxReply + textmetric.Tokens(g.task.Text)}
	if q.example[0] != "" {
		req.Messages = []model.Message{{Role: model.User, Text: q.example[0]}, {Role: model.Assistant, Text: q.example[1]}}
	}
	req.Messages = append(req.Messages, model.Message{Role: model.User, Text: q.text})
	reply, err := g.Ask(ctx, req)
	if err != nil {
		return nil, err
	}
	var answer map[string]json.RawMessage
	if json.NewDecoder(strings.NewReader(reply[max(strings.Index(reply, "{"), 0):])).Decode(&answer) != nil {
		return nil, g.halt(journal.Failed, "The model's answer could not be read: %.200q. `deskbot doctor --model` tests the model.", reply)
	}
	return answer, nil
}

// choose has the model pick one of some texts, and returns its index, or -1 for an answer that is none of them.
func (g *guide) choose(ctx context.Context, rules, situation, key string, choices []string) (int, error) {
	answer, err := g.ask(ctx, question{
		rules:  fmt.Sprintf(`%s Reply with {"%s": one of the choices}.`, rules, key),
		text:   fmt.Sprintf("Choices:\n- %s\n\n%s", strings.Join(choices, "\n- "), situation),
		schema: object([]string{key}, map[string]*jsonschema.Schema{key: oneOf(choices)}),
	})
	return slices.Index(choices, textOf(answer[key])), err
}

func object(order []string, properties map[string]*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: properties, PropertyOrder: order, Required: order,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

func oneOf(choices []string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

// textOf reads a value of an answer. A number or a truth value counts as the text that it was written as.
func textOf(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return strings.TrimSpace(text)
}

// askPerson returns the person's answer, or "" if there is nobody or they give none.
func (g *guide) askPerson(ctx context.Context, format string, args ...any) (string, error) {
	if g.DryRun {
		return "", nil
	}
	answer, err := g.AskPerson(ctx, g.task.lang.Say(format, args...))
	if action.CodeOf(err) == action.NeedsApproval {
		return "", nil
	}
	return strings.TrimSpace(answer), err
}
