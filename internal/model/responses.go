package model

import (
	"cmp"
	"encoding/json"

	"deskbot/internal/action"
)

// This file speaks OpenAI's Responses API, without letting it store the conversation. The reasoning then comes
// encrypted, and goes back with the calls that followed from it.

type responsesRequest struct {
	Model           string            `json:"model"`
	Instructions    string            `json:"instructions,omitempty"`
	Input           []json.RawMessage `json:"input"`
	Tools           []responsesTool   `json:"tools,omitempty"`
	Include         []string          `json:"include,omitempty"`
	Reasoning       reasoningOptions  `json:"reasoning,omitzero"`
	CacheKey        string            `json:"prompt_cache_key,omitempty"`
	MaxOutputTokens int               `json:"max_output_tokens,omitempty"`
	Temperature     *float64          `json:"temperature,omitempty"`
	Store           bool              `json:"store"`
	Stream          bool              `json:"stream"`
}

type reasoningOptions struct {
	Effort  string `json:"effort,omitempty"`
	Summary string `json:"summary,omitempty"`
	Context string `json:"context,omitempty"`
}

type responsesTool struct {
	Type string `json:"type"`
	Tool
	Strict bool `json:"strict"` // its default would make every argument required
}

type item struct {
	Type      string          `json:"type"`
	Role      Role            `json:"role,omitempty"`
	Content   []itemPart      `json:"content,omitempty"`
	Summary   []itemPart      `json:"summary,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`
	CallID    string          `json:"call_id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments string          `json:"arguments,omitempty"`
	Output    json.RawMessage `json:"output,omitempty"` // a string, or a list of itemPart
}

type itemPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
	cacheMark
}

func encodeResponses(c *Client, req Request) any {
	body := responsesRequest{
		Model: c.profile.Name, Instructions: req.System, CacheKey: c.cacheKey(req), Stream: true,
		MaxOutputTokens: req.MaxOutput, Temperature: c.settings.Temperature,
	}
	body.Reasoning.Effort = c.settings.ReasoningEffort
	if !c.quirks.has(noSummary) && body.Reasoning.Effort != "none" {
		body.Reasoning.Summary = "auto" // without it the stream is silent while the model thinks
	}
	if !c.quirks.has(noEncryption) {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	for _, tool := range req.Tools {
		body.Tools = append(body.Tools, responsesTool{Type: "function", Tool: tool})
	}
	points := c.cachePoints(req)
	for i, m := range req.Messages {
		if original, own := m.replay.(responsesTurn); own && !c.quirks.has(noEncryption) {
			body.Input = append(body.Input, original.items...)
			if original.reasoned && !c.quirks.has(noReasoningContext) {
				body.Reasoning.Context = "all_turns" // or older models forget it at each picture, which is a user's message
			}
			continue
		}
		var mark cacheMark
		if points[i] {
			mark = c.cacheMark()
		}
		for _, it := range c.itemsOf(m, mark) {
			body.Input = append(body.Input, action.Encode(it))
		}
	}
	return body
}

// responsesTurn is a reply as it goes back.
type responsesTurn struct {
	items    []json.RawMessage
	reasoned bool
}

func (c *Client) itemsOf(m Message, mark cacheMark) (items []item) {
	if m.Role != Assistant {
		parts := []itemPart{{Type: "input_text", Text: m.Text}}
		for _, picture := range m.Pictures {
			parts = append(parts, itemPart{Type: "input_image", ImageURL: picture.dataURL(), Detail: "high"})
		}
		parts[len(parts)-1].cacheMark = mark
		if m.Role == User {
			return []item{{Type: "message", Role: User, Content: parts}}
		}
		output := action.Encode(m.Text)
		if c.caching() != cachesAlone { // only a part can be marked, and the form must not change when the mark moves on
			output = action.Encode(parts)
		}
		return []item{{Type: "function_call_output", CallID: m.Answers.ID, Output: output}}
	}
	if m.Text != "" {
		items = append(items, item{Type: "message", Role: Assistant, Content: []itemPart{{Type: "output_text", Text: m.Text}}})
	}
	for _, call := range m.Calls {
		items = append(items, item{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: string(call.object())})
	}
	return items
}

type response struct {
	Status     string            `json:"status"`
	Output     []json.RawMessage `json:"output"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

// decodeResponses needs none of the deltas: each item is sent again whole when it is done.
func decodeResponses(events stream) (Reply, error) {
	var done []json.RawMessage
	for data, err := range events {
		var event struct {
			Type     string          `json:"type"`
			Object   string          `json:"object"`
			Item     json.RawMessage `json:"item"`
			Response json.RawMessage `json:"response"`
		}
		if err := decodeEvent(data, err, &event); err != nil {
			return Reply{}, err
		}
		if event.Object == "response" { // from a server that does not stream
			event.Type, event.Response = "response.completed", data
		}
		switch event.Type {
		case "response.output_item.done":
			done = append(done, event.Item)
		case "response.completed", "response.incomplete", "response.failed":
			var whole response
			if err := decodeEvent(event.Response, nil, &whole); err != nil {
				return Reply{}, err
			}
			if len(whole.Output) == 0 {
				whole.Output = done
			}
			return whole.reply()
		}
	}
	return Reply{}, errCut()
}

func (r response) reply() (Reply, error) {
	switch {
	case r.Status == "failed":
		return Reply{}, errCut()
	case r.Incomplete.Reason == "content_filter":
		return Reply{}, &Error{Kind: Declined, Detail: "its content filter stopped the reply"}
	}
	reply := Reply{
		Cut:   r.Status == "incomplete",
		Usage: Usage{Input: r.Usage.Input, Cached: r.Usage.Details.Cached, Output: r.Usage.Output},
	}
	replayable, reasoned := true, false
	for i, data := range r.Output {
		var it item
		if err := decodeEvent(data, nil, &it); err != nil {
			return Reply{}, err
		}
		switch it.Type {
		case "function_call":
			call := Call{it.CallID, it.Name, json.RawMessage(it.Arguments)}
			reply.Calls = append(reply.Calls, call)
			if string(call.object()) != it.Arguments {
				r.Output[i] = withExtras(data, map[string]any{"arguments": "{}"})
			}
			replayable = replayable && it.CallID != "" && it.Name == wireName(it.Name)
		case "reasoning":
			reasoned = true
			for _, part := range append(it.Summary, it.Content...) {
				reply.Reasoning += part.Text
			}
			replayable = replayable && it.Encrypted != "" // its id alone names nothing, since nothing was stored
		case "message":
			for _, part := range it.Content {
				if part.Type == "refusal" {
					return Reply{}, &Error{Kind: Declined, Detail: cmp.Or(part.Refusal, "it gave no reason")}
				}
				reply.Text += part.Text
			}
		}
	}
	if replayable {
		reply.replay = responsesTurn{r.Output, reasoned}
	}
	return reply, nil
}
