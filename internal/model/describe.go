package model

import (
	"context"
	"strings"
)

// This file asks llama.cpp, vLLM and LM Studio about their models.

// fallbackTemplate is the bare ChatML that llama.cpp uses for a model without a template, with its spacing evened out.
const fallbackTemplate = `{%- for message in messages -%} ` +
	`{{- '<|im_start|>' + message.role + ' ' + message.content + '<|im_end|> ' -}} {%- endfor -%} ` +
	`{%- if add_generation_prompt -%} {{- '<|im_start|>assistant ' -}} {%- endif -%}`

// listing is the answer to GET /models, with what llama.cpp and vLLM add to it.
type listing struct {
	Data []struct {
		ID          string `json:"id"`
		MaxModelLen int    `json:"max_model_len"`
		Meta        struct {
			Parameters float64 `json:"n_params"`
		} `json:"meta"`
	} `json:"data"`
}

func (c *Client) describeServer(ctx context.Context, name string) (told description, err error) {
	var models listing
	if err := c.fetch(ctx, "/models", nil, &models); err != nil {
		return told, err
	}
	for _, m := range models.Data {
		if m.ID == name || len(models.Data) == 1 {
			told.context, told.parameters = m.MaxModelLen, m.Meta.Parameters
		}
	}
	var props struct { // llama.cpp's alone
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Source     string `json:"chat_template"`
		Modalities struct {
			Vision *bool `json:"vision"`
		} `json:"modalities"`
		Template struct {
			Tools *bool `json:"supports_tools"`      // if not, it leaves them out of the prompt in silence
			Calls *bool `json:"supports_tool_calls"` // if not, it recognises none, and drops them from the history
		} `json:"chat_template_caps"`
	}
	if told.context == 0 {
		err = c.fetch(ctx, "../props", nil, &props)
		told.context, told.vision, told.tools = props.Settings.Context, props.Modalities.Vision, props.Template.Tools
		if calls := props.Template.Calls; calls != nil && !*calls {
			told.tools = calls
		}
		told.untemplated = strings.Join(strings.Fields(props.Source), " ") == fallbackTemplate
	}
	return told, err
}

// describeLMStudio uses LM Studio's own listing, since a model is often loaded with far less context than it could have.
func (c *Client) describeLMStudio(ctx context.Context, name string) (told description, err error) {
	var models struct {
		Data []struct {
			ID           string `json:"id"`
			Type         string `json:"type"`
			Architecture string `json:"arch"`
			Loaded       int    `json:"loaded_context_length"`
		} `json:"data"`
	}
	err = c.fetch(ctx, "../api/v0/models", nil, &models)
	for _, m := range models.Data {
		if m.ID == name {
			told = description{context: m.Loaded, architecture: m.Architecture, vision: new(m.Type == "vlm")}
		}
	}
	return told, err
}
