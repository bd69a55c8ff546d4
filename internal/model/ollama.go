package model

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
)

// This file speaks Ollama's own API. Its copy of Chat Completions has no way to set the context size, and silently
// drops the oldest messages, the task among them, from a conversation that does not fit.

type ollamaRequest struct {
	Model    string             `json:"model"`
	Messages []ollamaMessage    `json:"messages"`
	Tools    []functionTool     `json:"tools,omitempty"`
	Format   *jsonschema.Schema `json:"format,omitempty"`
	Think    json.RawMessage    `json:"think,omitempty"`
	Stream   bool               `json:"stream"`
	Truncate bool               `json:"truncate"`
	Shift    bool               `json:"shift"`
	Options  struct {
		Context     int      `json:"num_ctx"`
		Predict     int      `json:"num_predict,omitempty"`
		Temperature *float64 `json:"temperature,omitempty"`
	} `json:"options"`
}

type ollamaMessage struct {
	Role       Role         `json:"role"`
	Content    string       `json:"content"`
	Thinking   string       `json:"thinking,omitempty"`
	Images     []string     `json:"images,omitempty"`
	ToolCalls  []ollamaCall `json:"tool_calls,omitempty"`
	ToolName   string       `json:"tool_name,omitempty"`
	ToolCallID string       `json:"tool_call_id,omitempty"`
}

type ollamaCall struct {
	ID       string `json:"id,omitempty"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

func encodeOllama(c *Client, req Request) any {
	body := ollamaRequest{Model: c.profile.Name, Tools: functionTools(req.Tools), Format: req.Format, Stream: true}
	body.Options.Context, body.Options.Predict = c.window, req.MaxOutput
	body.Options.Temperature = c.settings.Temperature
	switch effort := c.settings.ReasoningEffort; {
	case c.skipsThinking(): // any model takes this, and a template may obey it without Ollama knowing that it thinks
		body.Think = action.Encode(false)
	case c.thinks && effort != "":
		body.Think = action.Encode(effort)
	}
	if req.System != "" {
		body.Messages = append(body.Messages, ollamaMessage{Role: "system", Content: req.System})
	}
	for _, m := range req.Messages {
		message := ollamaMessage{Role: m.Role, Content: m.Text, ToolName: m.Answers.Name, ToolCallID: m.Answers.ID}
		message.Thinking, _ = m.replay.(string)
		for _, picture := range m.Pictures {
			_, data := picture.encoded()
			message.Images = append(message.Images, data)
		}
		for _, call := range m.Calls {
			wire := ollamaCall{ID: call.ID}
			wire.Function.Name, wire.Function.Arguments = call.Name, call.object()
			message.ToolCalls = append(message.ToolCalls, wire)
		}
		body.Messages = append(body.Messages, message)
	}
	return body
}

func decodeOllama(events stream) (Reply, error) {
	var reply Reply
	var text, thinking strings.Builder
	for event, err := range events {
		var line struct {
			Message    ollamaMessage `json:"message"`
			Done       bool          `json:"done"`
			DoneReason string        `json:"done_reason"`
			Prompt     int           `json:"prompt_eval_count"`
			Output     int           `json:"eval_count"`
		}
		if err := decodeEvent(event, err, &line); err != nil {
			return Reply{}, err
		}
		text.WriteString(line.Message.Content)
		thinking.WriteString(line.Message.Thinking)
		for _, call := range line.Message.ToolCalls {
			reply.Calls = append(reply.Calls, Call{call.ID, call.Function.Name, json.RawMessage(unquoted(call.Function.Arguments))})
		}
		if line.Done {
			reply.Text, reply.Reasoning, reply.replay = text.String(), thinking.String(), thinking.String()
			reply.Usage, reply.Cut = Usage{Input: line.Prompt, Output: line.Output}, line.DoneReason == "length"
			return reply, nil
		}
	}
	return Reply{}, errCut()
}

type ollamaName struct {
	Model string `json:"model"`
}

func (c *Client) describeOllama(ctx context.Context, name string) (description, error) {
	var shown struct {
		Template, Modelfile string
		RemoteHost          string                     `json:"remote_host"`
		Capabilities        []string                   `json:"capabilities"`
		Info                map[string]json.RawMessage `json:"model_info"`
		Details             struct {
			Family string `json:"family"`
			Size   string `json:"parameter_size"`
		} `json:"details"`
	}
	if err := c.fetch(ctx, "/api/show", ollamaName{name}, &shown); err != nil {
		return description{}, err
	}
	told := description{parameters: parametersIn(shown.Details.Size), architecture: shown.Details.Family}
	// This is what Ollama gives a model that came without a template, and also one whose prompt its own code renders.
	told.untemplated = strings.TrimSpace(shown.Template) == "{{ .Prompt }}" && shown.RemoteHost == "" &&
		!matches(`(?m)^(RENDERER|PARSER) `, shown.Modelfile)
	for key, value := range shown.Info {
		if _, property, _ := strings.Cut(key, "."); property == "context_length" { // under the architecture's name
			_ = json.Unmarshal(value, &told.context)
		}
	}
	if can := shown.Capabilities; len(can) > 0 {
		told.vision, told.tools = new(slices.Contains(can, "vision")), new(slices.Contains(can, "tools"))
		told.thinks = slices.Contains(can, "thinking")
	}
	return told, nil
}

// findProcessor finds out, once, whether Ollama runs a reasoning model mostly on the CPU. Ollama knows that only of a
// loaded model, and a request without messages loads it.
func (c *Client) findProcessor(ctx context.Context) error {
	if !c.thinks || c.onCPU != nil || c.settings.ReasoningEffort != "" || c.profile.Short {
		return nil
	}
	var running struct {
		Models []struct {
			Name string `json:"name"`
			Size int64  `json:"size"`
			VRAM int64  `json:"size_vram"`
		} `json:"models"`
	}
	load := withExtras(action.Encode(encodeOllama(c, Request{})), c.settings.ExtraBody)
	err := c.exchange(ctx, c.api.path, load, func(events stream) error {
		_, err := decodeOllama(events)
		return err
	})
	if err == nil {
		err = c.fetch(ctx, "/api/ps", nil, &running)
	}
	if unanswered(err) {
		return err
	}
	c.onCPU = new(false)
	for _, m := range running.Models {
		named := strings.EqualFold(m.Name, c.profile.Name) || strings.EqualFold(m.Name, c.profile.Name+":latest")
		if named && m.VRAM < m.Size/2 {
			c.onCPU = new(true)
			notify(ctx, "%s runs on the CPU, so its reasoning is off; reasoning_effort turns it on", c.profile.Name)
		}
	}
	return nil
}

// listOllama leaves out models that only embed, and those that Ollama would run in its cloud: the user has not agreed
// to send the screen there.
func (c *Client) listOllama(ctx context.Context) (names []string, err error) {
	var tags struct {
		Models []struct {
			Name       string `json:"name"`
			RemoteHost string `json:"remote_host"`
			Details    struct {
				Family string `json:"family"`
			} `json:"details"`
		} `json:"models"`
	}
	err = c.fetch(ctx, "/api/tags", nil, &tags)
	for _, m := range tags.Models {
		embeds := strings.Contains(m.Name, "embed") || strings.Contains(m.Details.Family, "bert")
		if !embeds && m.RemoteHost == "" && !strings.HasSuffix(m.Name, "cloud") {
			names = append(names, m.Name)
		}
	}
	return names, err
}

// bestInOllama prefers a model with tools, then one with vision, then the one that was pulled last. One without
// a chat template is the last resort.
func (c *Client) bestInOllama(ctx context.Context, names []string) string {
	best, bestScore := names[0], -1
	for _, name := range names {
		told, _ := c.describeOllama(ctx, name) // one that cannot be described scores nothing
		score := 0
		if told.tools != nil && *told.tools {
			score += 2
		}
		if told.vision != nil && *told.vision {
			score++
		}
		if score > bestScore && !told.untemplated {
			best, bestScore = name, score
		}
	}
	return best
}

// Progress is how far a download has come.
type Progress struct {
	Status    string `json:"status"`
	Completed int64  `json:"completed"` // bytes of the file that is being fetched
	Total     int64  `json:"total"`
}

// Pull has Ollama download the client's model.
func (c *Client) Pull(ctx context.Context, report func(Progress)) error {
	body := action.Encode(ollamaName{c.settings.Name})
	return c.explain(c.exchangeWhileAlive(ctx, "/api/pull", body, func(events stream) error {
		for event, err := range events {
			var progress Progress
			if err := decodeEvent(event, err, &progress); err != nil {
				return err
			}
			report(progress)
			if progress.Status == "success" {
				return nil
			}
		}
		return errCut()
	}))
}
