package model

import (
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
