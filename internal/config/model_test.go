package config

import (
	"strings"
	"testing"
)

func TestModelSettingsResolve(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "0.0.0.0:7000")
	for _, c := range []struct {
		given                   Model
		preset, address, keyEnv string
	}{
		{Model{}, "ollama", "http://127.0.0.1:7000", ""},
		{Model{Provider: "Kimi", Name: "k3"}, "moonshot", "https://api.moonshot.cn/v1", "MOONSHOT_API_KEY"},
		{Model{BaseURL: "https://api.anthropic.com"}, "anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
		{Model{Provider: "openai", APIBase: "https://api.deepseek.com"}, "deepseek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
		{Model{APIBase: "http://box:11434/v1"}, "ollama", "http://box:11434/v1", ""},
		{Model{Provider: "openrouter", Name: "m"}, "openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
		{Model{APIBase: "https://acme.openai.azure.com/"}, "azure", "https://acme.openai.azure.com/", "AZURE_OPENAI_API_KEY"},
		{Model{Provider: "azure", APIBase: "https://openai.azure.com.example"}, "azure", "https://openai.azure.com.example", ""},
		// OpenAI's key goes to nobody else, and not without TLS.
		{Model{Provider: "openai", APIBase: "https://proxy.example/v1"}, "openai", "https://proxy.example/v1", ""},
		{Model{Provider: "openai", APIBase: "http://api.openai.com/v1"}, "openai", "http://api.openai.com/v1", ""},
	} {
		m, err := c.given.Resolve()
		if err != nil || m.Preset().Name != c.preset || m.Address() != c.address || m.APIKeyEnv != c.keyEnv {
			t.Errorf("%+v: %s at %s with %q, %v", c.given, m.Preset().Name, m.Address(), m.APIKeyEnv, err)
		}
	}
}

func TestWrongModelSettingsAreNamed(t *testing.T) {
	t.Setenv("AZURE_OPENAI_ENDPOINT", "")
	for want, m := range map[string]Model{
		"provider is one of":        {Provider: "opnai"},
		"AZURE_OPENAI_ENDPOINT":     {Provider: "azure", Name: "mine"},
		"not an address":            {APIBase: "localhost:8080"},
		"every key in quotes":       {ExtraBody: map[string]any{"logit_bias": map[any]any{1: 2}}},
		"one setting":               {APIBase: "http://a", BaseURL: "http://b"},
		"model_name is missing":     {Provider: "gemini"},
		"coordinates is one of":     {Coordinates: "percent"},
		"fallbacks[0]: vision is":   {Fallbacks: []Model{{Vision: "maybe"}}},
		"fallbacks of its own: put": {Fallbacks: []Model{{Fallbacks: []Model{{}}}}},
	} {
		if _, err := m.Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAFallbackWithOnlyANameIsOnTheSameServer(t *testing.T) {
	m, err := Model{APIBase: "http://a/v1", APIKeyEnv: "KEY", Fallbacks: []Model{{Name: "small"}, {APIBase: "http://b/v1"}}}.Resolve()
	if same, other := m.Fallbacks[0], m.Fallbacks[1]; err != nil || same.APIBase != m.APIBase || same.APIKeyEnv != "KEY" || other.APIKeyEnv != "" {
		t.Errorf("%+v, %v", m.Fallbacks, err)
	}
}
