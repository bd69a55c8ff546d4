package standin

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deskbot/internal/action"
)

const (
	badSignature = "Invalid `signature` in `thinking` block"
	lostThinking = "a call came without the reasoning that is still valid for it"
)

type block struct {
	Type, Text, Signature, ID, Name, Content string
	Thinking                                 *string
	Input                                    json.RawMessage
	ToolUseID                                string          `json:"tool_use_id"`
	IsError                                  bool            `json:"is_error"`
	Cache                                    json.RawMessage `json:"cache_control"`
	Source                                   struct {
		Type, Data string
		MediaType  string `json:"media_type"`
	}
}

type messagesBody struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	System    []block
	Tools     []struct {
		Name, Description string
		Schema            *schema `json:"input_schema"`
	}
	Messages []struct {
		Role    string
		Content []block
	}
	Thinking     struct{ Type string }
	OutputConfig struct{ Effort string } `json:"output_config"`
	Stream       bool
}

// seal is what a thinking block after so many messages is bound to.
func (b messagesBody) seal(messages int) string {
	b.Messages = b.Messages[:messages]
	marks := regexp.MustCompile(`"cache_control":(null|\{.*?\})`)
	return fmt.Sprintf("%x", sha256.Sum256(marks.ReplaceAll(action.Encode(b), nil)))
}

func (s *Server) readMessages(req *Request) error {
	var body messagesBody
	errs := []error{action.DecodeStrict(req.Body, &body)}
	errs = append(errs,
		unless(req.Header.Get("Anthropic-Version") != "" && body.MaxTokens > 0, "the version and max_tokens are required"),
		unless(strings.Count(string(req.Body), `"cache_control"`) <= 4, "more than four breakpoints"),
		unless(slices.Contains([]string{"", "low", "medium", "high", "xhigh", "max"}, body.OutputConfig.Effort),
			"Input should be 'low', 'medium', 'high', 'xhigh' or 'max'"))
	req.Model, req.looksBack = body.Model, true
	for _, b := range body.System {
		req.System += b.Text
	}
	for _, tool := range body.Tools {
		errs = append(errs, req.addTool(tool.Name, tool.Schema))
	}
	var calls pairing
	for i, m := range body.Messages {
		errs = append(errs, unless(m.Role == []string{"user", "assistant"}[i%2] && len(m.Content) > 0, "roles must alternate"))
		var signature string
		for _, b := range m.Content {
			switch b.Type {
			case "thinking":
				signature = b.Signature
				errs = append(errs, unless(b.Thinking != nil && b.Cache == nil, "a thinking block was altered"),
					unless(signature == body.seal(i), badSignature))
			case "tool_use":
				errs = append(errs, calls.call(b.ID, b.Name, b.Input), unless(toolName.MatchString(b.ID), "an id is malformed"),
					unless(s.issued[b.ID] == signature || s.issued[b.ID] != body.seal(i), lostThinking))
			case "tool_result":
				errs, req.Messages = append(errs, calls.answer(b.ToolUseID)), append(req.Messages, b.Content)
			case "image":
				errs = append(errs, calls.settled(), req.addPicture(b.Source.Data))
			default:
				errs = append(errs, calls.settled(), unless(strings.TrimSpace(b.Text) != "", "text blocks must not be empty"))
				req.Messages = append(req.Messages, b.Text)
			}
			req.mark(b.Cache != nil)
		}
	}
	return errors.Join(append(errs, calls.settled(), unless(len(body.Messages)%2 == 1, "the user must speak last"))...)
}

func (s *Server) writeMessages(req Request, reply Reply, turn string) []string {
	events := []string{"event: message_start\n" + sse(`{"type":"message_start","message":{"content":[],"usage":`+
		`{"input_tokens":%d,"cache_read_input_tokens":7,"output_tokens":1}}}`, 3+req.tokens()), sse(`{"type":"ping"}`)}
	index := -1
	open := func(format string, args ...any) {
		index++
		events = append(events, sse(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, []byte(jsonf(format, args...))))
	}
	fill := func(kind, field, text string) {
		for _, piece := range halves(text) {
			events = append(events, sse(`{"type":"content_block_delta","index":%d,"delta":{"type":%s,%s:%s}}`, index, kind, field, piece))
		}
	}
	var signature string
	if reply.Reasoning != "" {
		var body messagesBody
		_ = json.Unmarshal(req.Body, &body) // it has been read once
		signature = body.seal(len(body.Messages))
		open(`{"type":"thinking","thinking":""}`)
		fill("thinking_delta", "thinking", reply.Reasoning)
		fill("signature_delta", "signature", signature)
	}
	open(`{"type":"text","text":""}`)
	fill("text_delta", "text", reply.Text)
	reason := "end_turn"
	for i, call := range reply.Calls {
		reason, s.issued[callID(turn, i)] = "tool_use", signature
		open(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, callID(turn, i), call.Name)
		fill("input_json_delta", "partial_json", call.Args)
	}
	if reply.TooLong {
		reason = "max_tokens"
	}
	return append(events, sse(`{"type":"message_delta","delta":{"stop_reason":%s},"usage":{"output_tokens":20}}`, reason),
		sse(`{"type":"message_stop"}`))
}
