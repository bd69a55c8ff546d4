package standin

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"deskbot/internal/action"
)

type chatMessage struct {
	Role      string
	Content   json.RawMessage
	Reasoning *string `json:"reasoning_content"`
	Details   []struct {
		Type, Text, Signature, Format string
		Index                         int
	} `json:"reasoning_details"`
	ToolCallID string `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

func (s *Server) readChat(req *Request) error {
	var body struct {
		Model    string
		Messages []chatMessage
		Tools    []struct {
			Type     string
			Function function
		}
		Stream        bool
		StreamOptions json.RawMessage `json:"stream_options"`
		Format        struct {
			Type   string
			Schema struct {
				Name   string
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		Temperature         *float64
		ReasoningEffort     string          `json:"reasoning_effort"`
		CacheKey            string          `json:"prompt_cache_key"`
		TemplateArguments   json.RawMessage `json:"chat_template_kwargs"`
	}
	errs := []error{action.DecodeStrict(req.Body, &body), unless(body.Stream, "the stand-in only streams")}
	req.Model, req.Format = body.Model, body.Format.Schema.Schema
	for _, tool := range body.Tools {
		parameters := tool.Function.Parameters
		errs = append(errs, req.addTool(tool.Function.Name, cmp.Or(parameters, &schema{Type: "object"})),
			unless(s.Maker != "gemini" || !parameters.hasOpenObject(), "properties: should be non-empty for OBJECT type"))
	}
	errs = append(errs, unless(strings.Count(string(req.Body), `"cache_control"`) <= 4, "more than four breakpoints"))
	var calls pairing
	for i, m := range body.Messages {
		if s.Maker == "mistral" && i > 0 && m.Role == "user" && body.Messages[i-1].Role == "tool" {
			return errors.New("Unexpected role 'user' after role 'tool'") //nolint:staticcheck // the server's own words
		}
		if s.Maker == "openrouter" {
			errs = append(errs, s.checkDetails(m, req.seal()))
		}
		if m.Role == "tool" {
			errs = append(errs, calls.answer(m.ToolCallID))
		} else {
			errs = append(errs, calls.settled())
		}
		for _, call := range m.ToolCalls {
			errs = append(errs, calls.call(call.ID, call.Function.Name, []byte(call.Function.Arguments)))
		}
		errs = append(errs, req.addChatContent(m), s.makersDemands(m))
	}
	return errors.Join(append(errs, calls.settled())...)
}

func (r *Request) addChatContent(m chatMessage) error {
	var text string
	var parts []struct {
		Type, Text string
		ImageURL   *struct{ URL string } `json:"image_url"`
		Control    json.RawMessage       `json:"cache_control"`
		Breakpoint *breakpoint           `json:"prompt_cache_breakpoint"`
	}
	errs := []error{unless(m.Content != nil || m.ToolCalls != nil, "a message needs content")}
	if m.Content != nil && json.Unmarshal(m.Content, &text) != nil {
		errs = append(errs, action.DecodeStrict(m.Content, &parts))
	}
	for _, part := range parts {
		if text += part.Text; part.ImageURL != nil {
			errs = append(errs, unless(m.Role == "user", "only a user may attach files"), r.addPicture(part.ImageURL.URL))
		}
	}
	if m.Role == "system" {
		r.System = text
	} else {
		r.Messages = append(r.Messages, text)
	}
	for _, part := range parts {
		r.looksBack = r.looksBack || part.Control != nil
		r.mark(part.Control != nil || part.Breakpoint != nil)
	}
	return errors.Join(errs...)
}

// checkDetails demands Claude's thinking whole, and after the messages that it was signed for.
func (s *Server) checkDetails(m chatMessage, prefix string) error {
	var errs []error
	for _, detail := range m.Details {
		errs = append(errs, unless(detail.Signature == prefix+detail.Text, badSignature))
	}
	lost := len(m.ToolCalls) > 0 && m.Details == nil && s.issued[m.ToolCalls[0].ID] == prefix
	return errors.Join(append(errs, unless(!lost, lostThinking))...)
}

const lostReasoning = "The `reasoning_content` in the thinking mode must be passed back to the API"

func (s *Server) makersDemands(m chatMessage) error {
	if len(m.ToolCalls) == 0 {
		return unless(s.Maker != "deepseek" || m.Role != "assistant" || m.Reasoning != nil, lostReasoning)
	}
	first := m.ToolCalls[0]
	reasoning, own := s.issued[first.ID]
	switch s.Maker {
	case "deepseek", "moonshot":
		return errors.Join(
			unless(m.Reasoning != nil && *m.Reasoning == reasoning, lostReasoning),
			unless(s.Maker != "moonshot" || string(m.Content) != `""`, "text content is empty"))
	case "gemini":
		signature := first.Extra.Google.Signature
		return unless(own && signature == "signed "+first.ID || !own && signature == "skip_thought_signature_validator",
			"a call is missing its thought_signature")
	}
	return unless(len(first.ID) <= 40, "the id of a call is too long")
}

func (s *Server) writeChat(req Request, reply Reply, turn string) (events []string) {
	delta := func(format string, args ...any) {
		events = append(events, sse(`{"choices":[{"index":0,"delta":%s}]}`, []byte(jsonf(format, args...))))
	}
	events = append(events, ": waiting\n\n")
	delta(`{"role":"assistant","content":null}`)
	mustReturn := reply.Reasoning
	if s.Maker == "openrouter" && reply.Reasoning != "" {
		const detail = `{"reasoning_details":[{"type":"reasoning.text","format":"anthropic-claude-v1","index":0,%s:%s}]}`
		mustReturn = req.seal()
		for _, piece := range halves(reply.Reasoning) {
			delta(detail, "text", piece)
		}
		delta(detail, "signature", mustReturn+reply.Reasoning)
	}
	for _, piece := range halves(reply.Reasoning) {
		delta(`{"reasoning_content":%s}`, piece)
	}
	for _, piece := range halves(reply.Text) {
		delta(`{"content":%s}`, piece)
	}
	finish := "stop"
	for i, call := range reply.Calls {
		id := callID(turn, i)
		s.issued[id] = mustReturn
		if s.Maker == "gemini" { // whole calls without an index, and no finish of their own
			delta(`{"tool_calls":[{"id":%s,"function":{"name":%s,"arguments":%s},"extra_content":{"google":{"thought_signature":%s}}}]}`,
				id, call.Name, call.Args, "signed "+id)
			continue
		}
		finish = "tool_calls"
		delta(`{"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, id, call.Name)
		for _, piece := range halves(call.Args) {
			delta(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, piece)
		}
	}
	if reply.TooLong {
		finish = "length"
	}
	return append(events, strings.Join([]string{
		sse(`{"choices":[{"index":0,"delta":{},"finish_reason":%s}]}`, finish),
		sse(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":20,"prompt_tokens_details":{"cached_tokens":7}}}`, 10+req.tokens()),
		sse("[DONE]"),
	}, ""))
}
