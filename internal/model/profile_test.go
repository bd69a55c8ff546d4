package model

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/testbed/standin"
)

func TestASmallModelGetsItsFormatUnchangedAndDoesNotThink(t *testing.T) {
	value := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string", MaxLength: new(40)}, {Type: "null"}}}
	format := &jsonschema.Schema{Type: "object", PropertyOrder: []string{"姓名", "press", "city"}, Required: []string{"press"},
		Properties: map[string]*jsonschema.Schema{"姓名": value, "press": {Enum: []any{"Save & close", nil}}, "city": {Type: "string"}}}
	const want = `{"type":"object","properties":{"姓名":{"anyOf":[{"type":"string","maxLength":40},{"type":"null"}]},` +
		`"press":{"enum":["Save & close",null]},"city":{"type":"string"}},"required":["press"]}`
	for provider, off := range map[string]string{"llama.cpp": `"enable_thinking":false`, "ollama": `"think":false`} {
		server := standin.New(t, standin.Say("{}"))
		settings := at(server, provider)
		settings.Prompt = "short"
		settings.ExtraBody = map[string]any{"stream": true}
		_, err := chainOf(t, settings).Ask(t.Context(), func(Profile) (Request, error) {
			return Request{Messages: []Message{{Role: User, Text: "hi"}}, Format: format}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		req := server.Requests()[0]
		if strings.ReplaceAll(string(req.Format), `\u0026`, "&") != want || !strings.Contains(string(req.Body), off) {
			t.Errorf("%s got %s", provider, req.Body)
		}
	}
}

func TestAFullContextDoesNotMakeAModelSmall(t *testing.T) {
	server := standin.New(t, failing(400, `{"error":{"message":"prompt is too long"}}`), standin.Say("ok"))
	chain := chainOf(t, at(server, "openai"))
	if _, err := chain.Ask(t.Context(), greeting); err != nil {
		t.Fatal(err)
	}
	if p, _ := chain.Profile(t.Context()); p.Short || p.Context >= shortContext {
		t.Errorf("profile %+v", p)
	}
}

func TestAModelWithoutAChatTemplateIsNeverAsked(t *testing.T) {
	for provider, remedy := range map[string]string{"ollama": "Modelfile", "llama.cpp": "--chat-template-file"} {
		server := standin.New(t, standin.Say("nonsense"))
		server.Maker = provider
		if _, err := chainOf(t, at(server, provider)).Profile(t.Context()); err != nil {
			t.Errorf("%s with a template: %v", provider, err)
		}
		server.Template = ""
		_, err := chainOf(t, at(server, provider)).Ask(t.Context(), greeting)
		if !errors.Is(err, NoTemplate) || !strings.Contains(err.Error(), remedy) || server.Requests() != nil {
			t.Errorf("%s without one: %v", provider, err)
		}
	}
	server := standin.New(t)
	server.Template, server.Renderer = "", "qwen3.5"
	if _, err := chainOf(t, at(server, "ollama")).Profile(t.Context()); err != nil {
		t.Errorf("a model that Ollama renders itself: %v", err)
	}
}

func TestATemplateThatWritesNoCallsGetsNoNativeTools(t *testing.T) {
	for capability, native := range map[string]bool{"tools": true, "completion": false} {
		server := standin.New(t)
		server.Maker, server.Capabilities = "llama.cpp", []string{capability}
		p, err := chainOf(t, at(server, "llama.cpp")).Profile(t.Context())
		if err != nil || p.Tools != native {
			t.Errorf("with %s: %+v, %v", capability, p, err)
		}
	}
}

func TestLMStudioIsAskedForTheLoadedContext(t *testing.T) {
	server := standin.New(t)
	server.Context, server.Capabilities = 4096, nil
	p, err := chainOf(t, at(server, "lmstudio")).Profile(t.Context())
	if err != nil || p.Context != 4096 || p.Vision || p.Short {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestOllamaThinksUnbiddenOnlyOnAGPU(t *testing.T) {
	for _, c := range []struct {
		onGPU  float64
		effort string
		off    bool
	}{{0, "", true}, {0.2, "", true}, {1, "", false}, {0, "low", false}} {
		server := standin.New(t, standin.Say("hi"))
		server.Capabilities = append(server.Capabilities, "thinking")
		server.Size, server.OnGPU = "4.7B", c.onGPU
		settings := at(server, "ollama")
		settings.ReasoningEffort = c.effort
		if _, err := chainOf(t, settings).Ask(t.Context(), greeting); err != nil {
			t.Fatal(err)
		}
		if body := string(server.Requests()[0].Body); strings.Contains(body, `"think":false`) != c.off {
			t.Errorf("%+v: %s", c, body)
		}
	}
}
