package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Model names a model and how to talk to it.
type Model struct {
	Provider      string            `yaml:"provider"` // the name of a Preset
	APIBase       string            `yaml:"api_base"`
	BaseURL       string            `yaml:"base_url"` // another name for api_base; empty once resolved
	Name          string            `yaml:"model_name"`
	APIKey        string            `yaml:"api_key"`
	APIKeyEnv     string            `yaml:"api_key_env"`
	APIKeyKeyring string            `yaml:"api_key_keyring"` // its name in the system's keyring
	Headers       map[string]string `yaml:"headers"`

	Vision      string `yaml:"vision"` // auto, true or false
	Tools       string `yaml:"tools"`  // auto, true or false
	Prompt      string `yaml:"prompt"` // auto, full or short
	Coordinates string `yaml:"coordinates"`
	Family      string `yaml:"family"` // the real name of a model that is served under an alias

	ContextSize     int            `yaml:"context_size"`
	MaxOutputTokens int            `yaml:"max_output_tokens"`
	Temperature     *float64       `yaml:"temperature"`
	ReasoningEffort string         `yaml:"reasoning_effort"`
	ExtraBody       map[string]any `yaml:"extra_body"` // merged into every request

	Timeout      Duration `yaml:"timeout"`       // for one reply
	StallTimeout Duration `yaml:"stall_timeout"` // for silence within a reply
	RetryFor     Duration `yaml:"retry_for"`     // how long a run waits for a model that it has lost
	Fallbacks    []Model  `yaml:"fallbacks"`

	MaxRunTokens int      `yaml:"max_run_tokens"`
	MaxRunTime   Duration `yaml:"max_run_time"`
}

// Auto leaves a setting to what the model's server and name tell.
const Auto = "auto"

func defaultModel() Model { return Model{} }

// Named reports whether the user chose a model or a server. Otherwise deskbot looks for Ollama.
func (m Model) Named() bool { return m.Name != "" || m.APIBase != "" || m.BaseURL != "" }

// Resolve fills in what follows from the settings given, and reports what is wrong with them. It may be repeated.
func (m Model) Resolve() (Model, error) {
	if m.APIBase != "" && m.BaseURL != "" && m.APIBase != m.BaseURL {
		return m, errors.New("api_base and base_url are one setting: keep one of them")
	}
	m.Provider = strings.ToLower(m.Provider)
	m.Provider = cmp.Or(providerAliases[m.Provider], m.Provider)
	m.APIBase, m.BaseURL = strings.TrimSpace(cmp.Or(m.APIBase, m.BaseURL)), ""
	if err := m.resolveAddress(); err != nil {
		return m, err
	}
	err := errors.Join(
		choose("provider", &m.Provider, providerNames()...),
		choose("vision", &m.Vision, Auto, "true", "false"),
		choose("tools", &m.Tools, Auto, "true", "false"),
		choose("prompt", &m.Prompt, Auto, "full", "short"),
		choose("coordinates", &m.Coordinates, Auto, "pixels", "per_mille", "per_mille_yx", "fraction"),
	)
	if err != nil {
		return m, err
	}
	if min(m.ContextSize, m.MaxOutputTokens, m.MaxRunTokens) < 0 {
		return m, errors.New("context_size, max_output_tokens and max_run_tokens cannot be negative")
	}
	if _, err := json.Marshal([]any{m.ExtraBody, m.Temperature}); err != nil {
		return m, fmt.Errorf("extra_body and temperature must be what JSON can hold, with every key in quotes: %w", err)
	}
	preset := m.Preset()
	if !preset.Local && m.APIBase == "" && m.Name == "" {
		return m, fmt.Errorf("model_name is missing: name one of the models of %s", m.Provider)
	}
	// A maker's usual key goes to the maker's own address alone.
	if m.APIKey == "" && m.APIKeyEnv == "" && m.APIKeyKeyring == "" && preset.owns(m.Address()) {
		m.APIKeyEnv = preset.KeyEnv
	}
	return m, m.resolveFallbacks()
}

// resolveAddress checks api_base, and takes the provider from it where none is given.
func (m *Model) resolveAddress() error {
	if preset := m.Preset(); m.APIBase == "" && preset.BaseEnv != "" {
		m.APIBase = preset.Address()
		if m.APIBase == "" {
			return fmt.Errorf("api_base is missing: give the endpoint of your resource there, or in %s", preset.BaseEnv)
		}
	}
	if m.APIBase == "" {
		m.Provider = cmp.Or(m.Provider, "ollama")
		return nil
	}
	address, err := url.Parse(m.APIBase)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("api_base %q is not an address such as http://127.0.0.1:8080/v1", m.APIBase)
	}
	maker, hosted := presetAt(m.APIBase)
	switch {
	case cmp.Or(m.Provider, "openai") == "openai" && (address.Port() == "11434" || strings.HasSuffix(address.Path, "/api/chat")):
		m.Provider = "ollama" // its copy of Chat Completions would drop the task from a long run
	case m.Provider == "" && hosted:
		m.Provider = maker.Name
	case m.Provider == "":
		m.Provider = "openai"
	}
	return nil
}

func (m *Model) resolveFallbacks() error {
	m.Fallbacks = slices.Clone(m.Fallbacks)
	for i, fallback := range m.Fallbacks {
		if len(fallback.Fallbacks) > 0 {
			return fmt.Errorf("fallbacks[%d] has fallbacks of its own: put them all in one list", i)
		}
		if fallback.Provider == "" && fallback.APIBase == "" && fallback.BaseURL == "" { // another model of this server
			fallback.Provider, fallback.APIBase, fallback.Headers = m.Provider, m.APIBase, m.Headers
			if fallback.APIKey+fallback.APIKeyEnv+fallback.APIKeyKeyring == "" {
				fallback.APIKey, fallback.APIKeyEnv, fallback.APIKeyKeyring = m.APIKey, m.APIKeyEnv, m.APIKeyKeyring
			}
		}
		if m.Vision == "false" { // the promise that no pixel leaves covers whatever stands in for the model
			fallback.Vision = "false"
		}
		var err error
		if m.Fallbacks[i], err = fallback.Resolve(); err != nil {
			return fmt.Errorf("fallbacks[%d]: %w", i, err)
		}
	}
	return nil
}

// choose checks a setting against its values, of which the first is the default.
func choose(key string, value *string, values ...string) error {
	*value = cmp.Or(strings.ToLower(*value), values[0])
	if !slices.Contains(values, *value) {
		return fmt.Errorf("%s is one of %s, not %q", key, strings.Join(values, ", "), *value)
	}
	return nil
}

// Address is where the model's server listens: api_base, or else its provider's usual place.
func (m Model) Address() string {
	if m.APIBase == "" && m.Preset().API == OllamaAPI {
		return ollamaAddress(os.Getenv("OLLAMA_HOST"))
	}
	return cmp.Or(m.APIBase, m.Preset().Address())
}

// Models lists every model that the configuration names, fallbacks included.
func (c *Config) Models() []Model {
	return slices.Concat([]Model{c.Model}, c.Model.Fallbacks, []Model{c.VisionModel}, c.VisionModel.Fallbacks)
}

// finishModels resolves aliases in the models that were read, and reports what is wrong with them.
func (c *Config) finishModels() (err error) {
	if c.Model.APIBase == "" && c.Model.BaseURL == "" {
		c.Model.APIBase = c.ModelURL
	}
	if c.Model, err = c.Model.Resolve(); err != nil {
		return fmt.Errorf("model: %w", err)
	}
	if !c.VisionModel.Named() && c.VisionModel.Provider == "" {
		return nil
	}
	if c.VisionModel, err = c.VisionModel.Resolve(); err != nil {
		return fmt.Errorf("vision_model: %w", err)
	}
	if !c.VisionModel.Named() {
		return errors.New("vision_model: model_name is missing")
	}
	return nil
}
