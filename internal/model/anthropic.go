package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// This file speaks Anthropic's Messages API.

const (
	anthropicVersion = "2023-06-01"
	anthropicOutput  = 16_000 // it demands a cap, which the thinking counts towards
)

type messagesRequest struct {
	Model        string          `json:"model"`
	MaxTokens    int             `json:"max_tokens"`
	System       []block         `json:"system,omitempty"`
	Tools        []messagesTool  `json:"tools,omitempty"`
	Messages     []blocks        `json:"messages"`
	Thinking     json.RawMessage `json:"thinking,omitempty"`
	OutputConfig *effort         `json:"output_config,omitempty"`
	Temperature  *float64        `json:"temperature,omitempty"`
	Stream       bool            `json:"stream"`
}

type messagesTool struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Schema      *jsonschema.Schema `json:"input_schema"`
}

type blocks struct {
	Role    Role    `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Source    *imageSource    `json:"source,omitempty"`
	Thinking  *string         `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Data      string          `json:"data,omitempty"` // of redacted thinking
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	IsError   bool            `json:"is_error,omitempty"`
	cacheMark
}

func (b block) isThought() bool { return b.Type == "thinking" || b.Type == "redacted_thinking" }

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

type effort struct {
	Effort string `json:"effort"`
}

func encodeMessages(c *Client, req Request) any {
	body := messagesRequest{
		Model: c.profile.Name, MaxTokens: cmp.Or(req.MaxOutput, anthropicOutput), Stream: true,
		Temperature: c.settings.Temperature,
	}
	switch wanted := c.settings.ReasoningEffort; wanted {
	case "":
	case "none", "minimal": // its scale starts at low
		if !c.quirks.has(noLowEffort) {
			body.OutputConfig = &effort{"low"}
		}
		if wanted == "none" && !c.quirks.has(alwaysThinks) {
			body.Thinking = json.RawMessage(`{"type":"disabled"}`)
		}
	default:
		body.OutputConfig = &effort{wanted}
	}
	if req.System != "" {
		body.System = []block{{Type: "text", Text: req.System, cacheMark: c.cacheMark()}}
	}
	points := c.cachePoints(req)
	for _, tool := range req.Tools {
		body.Tools = append(body.Tools, messagesTool(tool))
	}
	for i, m := range req.Messages {
		role, content := User, blocksOf(m)
		if m.Role == Assistant {
			role = Assistant
		}
		if points[i] {
			content[len(content)-1].cacheMark = c.cacheMark()
		}
		// The results of a turn's calls and what the user says next are one message.
		if last := len(body.Messages) - 1; last >= 0 && body.Messages[last].Role == role {
			body.Messages[last].Content = append(body.Messages[last].Content, content...)
		} else {
			body.Messages = append(body.Messages, blocks{role, content})
		}
	}
	return body
}

// blocksOf returns at least one block.
func blocksOf(m Message) (content []block) {
	if m.Role == ToolRole {
		return []block{{Type: "tool_result", ToolUseID: m.Answers.ID, Content: m.Text, IsError: m.Failed}}
	}
	use := func(call Call) block {
		return block{Type: "tool_use", ID: call.ID, Name: call.Name, Input: call.object()}
	}
	if original, own := m.replay.([]block); own {
		calls := m.Calls
		for _, b := range original {
			if b.Type == "tool_use" {
				b, calls = use(calls[0]), calls[1:]
			}
			content = append(content, b)
		}
		return content
	}
	for _, picture := range m.Pictures {
		mime, data := picture.encoded()
		content = append(content, block{Type: "image", Source: &imageSource{"base64", mime, data}})
	}
	if strings.TrimSpace(m.Text) != "" {
		content = append(content, block{Type: "text", Text: m.Text})
	}
	for _, call := range m.Calls {
		content = append(content, use(call))
	}
	return content
}

// anthropicMessage is a reply, which the events of a stream fill in.
type anthropicMessage struct {
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason"`
	Usage      struct {
		Input        int `json:"input_tokens"` // without the next two
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

func decodeMessages(events stream) (Reply, error) {
	var whole anthropicMessage
	var arguments map[int]string // of the blocks that have had pieces of them
	for data, err := range events {
		event := struct {
			Type    string            `json:"type"`
			Index   int               `json:"index"`
			Message *anthropicMessage `json:"message"`
			Usage   any               `json:"usage"`
			Block   block             `json:"content_block"`
			Delta   struct {
				block
				PartialJSON string `json:"partial_json"`
				StopReason  string `json:"stop_reason"`
			} `json:"delta"`
		}{Message: &whole, Usage: &whole.Usage}
		if err := decodeEvent(data, err, &event); err != nil {
			return Reply{}, err
		}
		switch event.Type {
		case "message": // from a server that does not stream
			if err := decodeEvent(data, nil, &whole); err != nil {
				return Reply{}, err
			}
			return whole.reply()
		case "message_start":
			arguments = map[int]string{}
		case "content_block_start":
			whole.Content = append(whole.Content, event.Block)
		case "content_block_delta":
			if event.Index < 0 || event.Index >= len(whole.Content) || arguments == nil {
				return Reply{}, errCut()
			}
			b, piece := &whole.Content[event.Index], event.Delta
			b.Text, b.Thinking, b.Signature = b.Text+piece.Text, extend(b.Thinking, piece.Thinking), b.Signature+piece.Signature
			arguments[event.Index] += piece.PartialJSON
			if piece.PartialJSON != "" {
				b.Input = json.RawMessage(arguments[event.Index])
			}
		case "message_delta":
			whole.StopReason = event.Delta.StopReason
		case "message_stop":
			return whole.reply()
		}
	}
	return Reply{}, errCut()
}

func (m anthropicMessage) reply() (Reply, error) {
	if m.StopReason == "refusal" {
		return Reply{}, &Error{Kind: Declined, Detail: "it stopped with a refusal"}
	}
	u := m.Usage
	reply := Reply{
		Cut:   m.StopReason == "max_tokens" || m.StopReason == "model_context_window_exceeded",
		Usage: Usage{Input: u.Input + u.CacheRead + u.CacheWritten, Cached: u.CacheRead, Output: u.Output},
	}
	var kept []block
	for _, b := range m.Content {
		switch {
		case b.Type == "tool_use":
			reply.Calls = append(reply.Calls, Call{b.ID, b.Name, b.Input})
		case b.Type == "thinking":
			b.Thinking = cmp.Or(b.Thinking, new(""))
			reply.Reasoning += *b.Thinking
		case b.Type == "text" && strings.TrimSpace(b.Text) != "":
			reply.Text += b.Text
		case !b.isThought():
			continue // an empty text would be refused on its way back
		}
		kept = append(kept, b)
	}
	reply.replay = kept
	return reply, nil
}
