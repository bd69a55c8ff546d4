package model

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
)

// This file speaks OpenAI's Chat Completions, and the dialects of those who copy it.

const endOfChat = "[DONE]"

type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []chatMessage   `json:"messages"`
	Tools               []functionTool  `json:"tools,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       json.RawMessage `json:"stream_options,omitempty"`
	ResponseFormat      *chatFormat     `json:"response_format,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	CacheKey            string          `json:"prompt_cache_key,omitempty"`
	TemplateArguments   json.RawMessage `json:"chat_template_kwargs,omitempty"`
}

type functionTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

func functionTools(tools []Tool) (wrapped []functionTool) {
	for _, tool := range tools {
		wrapped = append(wrapped, functionTool{"function", tool})
	}
	return wrapped
}

type chatFormat struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name   string             `json:"name"`
		Schema *jsonschema.Schema `json:"schema"`
	} `json:"json_schema"`
}

type chatMessage struct {
	Role       Role            `json:"role"`
	Content    json.RawMessage `json:"content,omitempty"` // a string, or a list of chatPart
	ToolCalls  []chatCall      `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
	Refusal    string          `json:"refusal,omitempty"`
	chatReasoning
}

// chatReasoning goes back under the names that it came with, even if it is empty.
type chatReasoning struct {
	ReasoningContent *string           `json:"reasoning_content,omitempty"` // DeepSeek, Moonshot, Qwen, llama.cpp
	Reasoning        *string           `json:"reasoning,omitempty"`         // vLLM
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitempty"` // OpenRouter
	ThinkingBlocks   []block           `json:"thinking_blocks,omitempty"`   // Claude through LiteLLM
}

type chatPart struct {
	Type     string     `json:"type"`
	Text     string     `json:"text,omitempty"`
	ImageURL *chatImage `json:"image_url,omitempty"`
	cacheMark
}

type chatImage struct {
	URL string `json:"url"`
}

type chatCall struct {
	Index    *int   `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"` // JSON in a string; some servers send the object itself
	} `json:"function"`
	// Gemini's thought signature, directly and through LiteLLM.
	ExtraContent   json.RawMessage `json:"extra_content,omitempty"`
	ProviderFields json.RawMessage `json:"provider_specific_fields,omitempty"`
}

func encodeChat(c *Client, req Request) any {
	body := chatRequest{
		Model: c.profile.Name, Tools: functionTools(req.Tools), Stream: true,
		Temperature: c.settings.Temperature, ReasoningEffort: c.settings.ReasoningEffort, CacheKey: c.cacheKey(req),
	}
	if !c.quirks.has(noUsage) {
		body.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	if c.preset.Templates && c.skipsThinking() {
		body.TemplateArguments = json.RawMessage(`{"enable_thinking":false}`)
	}
	if c.preset.OutputLimit == "max_completion_tokens" {
		body.MaxCompletionTokens = req.MaxOutput
	} else {
		body.MaxTokens = req.MaxOutput
	}
	if req.Format != nil {
		body.ResponseFormat = &chatFormat{Type: "json_schema"}
		body.ResponseFormat.JSONSchema.Name, body.ResponseFormat.JSONSchema.Schema = "reply", req.Format
	}
	if req.System != "" {
		body.Messages = append(body.Messages, chatMessage{Role: "system", Content: c.chatContent(Message{Text: req.System}, true)})
	}
	points := c.cachePoints(req)
	for i, m := range req.Messages {
		if c.quirks.has(alternates) && m.Role == User && i > 0 && req.Messages[i-1].Role != Assistant {
			body.Messages = append(body.Messages, chatMessage{Role: Assistant, Content: action.Encode("Noted.")})
		}
		message := chatMessage{Role: m.Role, Content: c.chatContent(m, points[i]), ToolCallID: m.Answers.ID}
		if m.Role == Assistant {
			c.addChatCalls(&message, m)
		}
		body.Messages = append(body.Messages, message)
	}
	return body
}

// chatContent writes a list of parts for any message that could be marked, so that its form stays when the mark moves on.
func (c *Client) chatContent(m Message, marked bool) json.RawMessage {
	switch {
	case m.Text == "" && len(m.Calls) > 0:
		return nil // Moonshot refuses an empty text beside calls
	case len(m.Pictures) == 0 && (m.Role == Assistant || c.caching() == cachesAlone):
		return action.Encode(m.Text)
	}
	parts := []chatPart{{Type: "text", Text: m.Text}}
	for _, picture := range m.Pictures {
		parts = append(parts, chatPart{Type: "image_url", ImageURL: &chatImage{picture.dataURL()}})
	}
	if marked {
		parts[len(parts)-1].cacheMark = c.cacheMark()
	}
	return action.Encode(parts)
}

// addChatCalls adds an assistant's calls, with what came with them or what must stand in for that.
func (c *Client) addChatCalls(message *chatMessage, m Message) {
	original, own := m.replay.(chatMessage)
	message.chatReasoning = original.chatReasoning
	if (c.preset.NeedsReasoning || c.quirks.has(needsReasoning)) && message.ReasoningContent == nil {
		message.ReasoningContent = new("")
	}
	for i, call := range m.Calls {
		wire := chatCall{ID: call.ID, Type: "function"}
		wire.Function.Name, wire.Function.Arguments = call.Name, action.Encode(string(call.object()))
		if own {
			wire.ExtraContent, wire.ProviderFields = original.ToolCalls[i].ExtraContent, original.ToolCalls[i].ProviderFields
		} else if signature := c.preset.ForeignSignature; signature != "" {
			wire.ExtraContent = json.RawMessage(`{"google":{"thought_signature":"` + signature + `"}}`)
		}
		message.ToolCalls = append(message.ToolCalls, wire)
	}
}
