package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"deskbot/internal/action"
)

// This file reads the replies of Chat Completions.

type chatChunk struct {
	Choices []struct {
		Delta        chatMessage  `json:"delta"`
		Message      *chatMessage `json:"message"` // from a server that does not stream
		FinishReason string       `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		CacheHits  int `json:"prompt_cache_hit_tokens"` // DeepSeek
		Cached     int `json:"cached_tokens"`           // Moonshot
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

func decodeChat(events stream) (Reply, error) {
	var whole chatAssembly
	var usage Usage
	var finish string
	for event, err := range events {
		if string(event) == endOfChat {
			finish = cmp.Or(finish, "stop")
			break
		}
		var chunk chatChunk
		if err := decodeEvent(event, err, &chunk); err != nil {
			return Reply{}, err
		}
		if u := chunk.Usage; u != nil {
			usage = Usage{Input: u.Prompt, Cached: max(u.Details.Cached, u.CacheHits, u.Cached), Output: u.Completion}
		}
		for _, choice := range chunk.Choices {
			finish = cmp.Or(choice.FinishReason, finish)
			if choice.Message == nil {
				whole.add(choice.Delta, false)
			} else {
				whole, finish = chatAssembly{}, cmp.Or(finish, "stop")
				whole.add(*choice.Message, true)
			}
		}
	}
	switch {
	case finish == "" || finish == "error" || finish == "insufficient_system_resource":
		return Reply{}, errCut()
	case finish == "content_filter" || whole.message.Refusal != "":
		return Reply{}, &Error{Kind: Declined, Detail: cmp.Or(whole.message.Refusal, "its content filter stopped the reply")}
	}
	reasoning := cmp.Or(whole.message.ReasoningContent, whole.message.Reasoning, new(""))
	return Reply{
		Message:   Message{Text: whole.text.String(), Calls: whole.calls, replay: whole.message},
		Reasoning: *reasoning, Usage: usage, Cut: finish == "length",
	}, nil
}

// chatAssembly puts a message together from its pieces.
type chatAssembly struct {
	message chatMessage
	text    strings.Builder
	calls   []Call // one for each of the message's ToolCalls
}

func (a *chatAssembly) add(delta chatMessage, complete bool) {
	var parts []chatPart
	if json.Unmarshal(delta.Content, &parts) != nil {
		parts = []chatPart{{Text: unquoted(delta.Content)}}
	}
	for _, part := range parts {
		a.text.WriteString(part.Text)
	}
	m := &a.message
	m.Refusal += delta.Refusal
	m.ReasoningContent, m.Reasoning = extend(m.ReasoningContent, delta.ReasoningContent), extend(m.Reasoning, delta.Reasoning)
	for _, piece := range delta.ReasoningDetails {
		i := slices.IndexFunc(m.ReasoningDetails, piece.continues)
		if i < 0 || complete {
			m.ReasoningDetails = append(m.ReasoningDetails, piece)
		} else {
			m.ReasoningDetails[i].extend(piece)
		}
	}
	for _, piece := range delta.ThinkingBlocks {
		if last := len(m.ThinkingBlocks) - 1; last >= 0 && piece.Type == "thinking" &&
			m.ThinkingBlocks[last].Type == "thinking" && m.ThinkingBlocks[last].Signature == "" {
			piece.Thinking, m.ThinkingBlocks = extend(m.ThinkingBlocks[last].Thinking, piece.Thinking), m.ThinkingBlocks[:last]
		}
		m.ThinkingBlocks = append(m.ThinkingBlocks, piece)
	}
	for _, piece := range delta.ToolCalls {
		i := a.continued(piece)
		if i < 0 || complete {
			i, a.calls, m.ToolCalls = len(a.calls), append(a.calls, Call{}), append(m.ToolCalls, piece)
		}
		call, wire := &a.calls[i], &m.ToolCalls[i]
		call.ID, call.Name = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name)
		call.Args = append(call.Args, unquoted(piece.Function.Arguments)...)
		if piece.ExtraContent != nil {
			wire.ExtraContent = piece.ExtraContent
		}
		if piece.ProviderFields != nil {
			wire.ProviderFields = piece.ProviderFields
		}
	}
}

// continued returns which call a piece belongs to, or -1 if it starts one. Some servers leave the index out, and some
// give every call the index 0.
func (a *chatAssembly) continued(piece chatCall) int {
	for i, call := range slices.Backward(a.calls) {
		if index := a.message.ToolCalls[i].Index; piece.Index != nil && index != nil && *index != *piece.Index {
			continue
		}
		otherID := piece.ID != "" && call.ID != "" && piece.ID != call.ID
		finished := json.Valid(call.Args) && unquoted(piece.Function.Arguments) != ""
		if piece.Function.Name != "" && call.Name != "" && (otherID || finished || piece.Function.Name != call.Name) {
			return -1
		}
		return i
	}
	return -1
}

// reasoningDetail is a block of reasoning from OpenRouter. All its fields go back, whatever the provider behind put there.
type reasoningDetail map[string]json.RawMessage

// continues reports whether a piece belongs to an earlier block. A text comes in pieces and ends with its signature;
// an encrypted block comes whole.
func (d reasoningDetail) continues(earlier reasoningDetail) bool {
	same := func(field string) bool { return unquoted(d[field]) == unquoted(earlier[field]) }
	kind := unquoted(d["type"])
	return (kind == "reasoning.text" || kind == "reasoning.summary") && same("type") && same("index") &&
		unquoted(earlier["signature"]) == ""
}

func (d reasoningDetail) extend(piece reasoningDetail) {
	for field, value := range piece {
		switch {
		case field == "text" || field == "summary":
			d[field] = action.Encode(unquoted(d[field]) + unquoted(value))
		case unquoted(d[field]) == "":
			d[field] = value
		}
	}
}

func extend(text, more *string) *string {
	if text == nil || more == nil {
		return cmp.Or(text, more)
	}
	return new(*text + *more)
}

// unquoted returns the text of a JSON string, nothing for null, and any other value as it is written.
func unquoted(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
