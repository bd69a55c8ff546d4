package config

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

// API is a protocol for talking to models.
type API string

// The APIs.
const (
	ChatAPI      API = "Chat Completions"
	ResponsesAPI API = "Responses"
	MessagesAPI  API = "Anthropic Messages"
	OllamaAPI    API = "Ollama"
)

// Preset is all that deskbot knows of a provider. A new provider is a new row.
type Preset struct {
	Name   string
	API    API
	Base   string
	KeyEnv string // where its key is usually kept
	Local  bool   // a server that users run themselves

	// Where each customer has an address of their own, in place of Base.
	BaseEnv string   // where that is usually kept
	Domains []string // under which it lies

	Deployments      bool   // models go by names that the customer gave them, which cannot be listed
	OutputLimit      string // Chat Completions' name for the cap on a reply, if not max_tokens
	NeedsReasoning   bool   // every earlier reply must come with reasoning_content, if only an empty one
	ForeignSignature string // stands in for the thought signature of a call that another model made
	Constrains       bool   // it can hold a reply to a JSON schema
	Templates        bool   // it passes chat_template_kwargs to the model's template
	Describes        bool   // it tells the size of the model and of its context
}

// Presets lists the providers.
func Presets() []Preset {
	return []Preset{
		{Name: "openai", API: ChatAPI, Base: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY",
			OutputLimit: "max_completion_tokens"},
		{Name: "responses", API: ResponsesAPI, Base: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY"},
		{Name: "anthropic", API: MessagesAPI, Base: "https://api.anthropic.com/v1", KeyEnv: "ANTHROPIC_API_KEY"},
		{Name: "gemini", API: ChatAPI, Base: "https://generativelanguage.googleapis.com/v1beta/openai",
			KeyEnv: "GEMINI_API_KEY", ForeignSignature: "skip_thought_signature_validator"},
		{Name: "deepseek", API: ChatAPI, Base: "https://api.deepseek.com/v1", KeyEnv: "DEEPSEEK_API_KEY",
			NeedsReasoning: true},
		{Name: "qwen", API: ChatAPI, Base: "https://dashscope.aliyuncs.com/compatible-mode/v1", KeyEnv: "DASHSCOPE_API_KEY"},
		{Name: "moonshot", API: ChatAPI, Base: "https://api.moonshot.cn/v1", KeyEnv: "MOONSHOT_API_KEY",
			OutputLimit: "max_completion_tokens", NeedsReasoning: true},
		{Name: "openrouter", API: ChatAPI, Base: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY"},
		{Name: "azure", API: ChatAPI, BaseEnv: "AZURE_OPENAI_ENDPOINT", KeyEnv: "AZURE_OPENAI_API_KEY",
			Domains:     []string{".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com"},
			Deployments: true, OutputLimit: "max_completion_tokens"},
		{Name: "ollama", API: OllamaAPI, Base: "http://127.0.0.1:11434", Local: true, Constrains: true},
		{Name: "llama.cpp", API: ChatAPI, Base: "http://127.0.0.1:8080/v1", Local: true,
			Constrains: true, Templates: true, Describes: true},
		{Name: "vllm", API: ChatAPI, Base: "http://127.0.0.1:8000/v1", Local: true,
			Constrains: true, Templates: true, Describes: true},
		{Name: "lmstudio", API: ChatAPI, Base: "http://127.0.0.1:1234/v1", Local: true, Constrains: true},
		{Name: "litellm", API: ChatAPI, Base: "http://127.0.0.1:4000/v1", Local: true},
	}
}

var providerAliases = map[string]string{
	"claude": "anthropic", "google": "gemini", "dashscope": "qwen", "kimi": "moonshot",
	"llamacpp": "llama.cpp", "llama-cpp": "llama.cpp", "llama_cpp": "llama.cpp",
}

func providerNames() (names []string) {
	for _, preset := range Presets() {
		names = append(names, preset.Name)
	}
	return names
}

// Address is the provider's usual address. It is empty if that is the customer's own and its variable is not set.
func (p Preset) Address() string { return cmp.Or(p.Base, strings.TrimSpace(os.Getenv(p.BaseEnv))) }

// owns reports whether an address is the provider's own.
func (p Preset) owns(address string) bool {
	host := hostOf(address)
	under := func(domain string) bool {
		return strings.HasPrefix(host, "https://") && strings.HasSuffix(host, domain)
	}
	return p.Address() != "" && host == hostOf(p.Address()) || slices.ContainsFunc(p.Domains, under)
}

// Preset returns the provider of a resolved model. OpenAI's APIs at another maker's address have that maker's demands.
// At OpenAI itself, whose newer models take tools through Responses alone, Chat Completions must be asked for by its path.
func (m Model) Preset() Preset {
	presets := Presets()
	preset := presets[max(0, slices.IndexFunc(presets, func(p Preset) bool { return p.Name == m.Provider }))]
	maker, hosted := presetAt(cmp.Or(m.APIBase, preset.Base))
	switch {
	case !hosted || maker.API != ChatAPI:
	case m.Provider == "responses" && maker.Deployments:
		preset = maker
		preset.API = ResponsesAPI
	case m.Provider == "openai":
		preset = maker
		if maker.Name == "openai" && !strings.Contains(m.APIBase, "/chat/completions") {
			preset.API = ResponsesAPI
		}
	}
	return preset
}

// presetAt returns the hosted provider at an address.
func presetAt(address string) (Preset, bool) {
	for _, preset := range Presets() {
		if !preset.Local && preset.owns(address) {
			return preset, true
		}
	}
	return Preset{}, false
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// ollamaAddress reads OLLAMA_HOST as Ollama does: scheme, host and port may each be left out.
func ollamaAddress(setting string) string {
	setting = strings.Trim(setting, `"' /`)
	if strings.Contains(setting, "://") {
		return setting
	}
	host, port, err := net.SplitHostPort(setting)
	if err != nil {
		host = strings.Trim(setting, "[]")
	}
	if host == "" || net.ParseIP(host).IsUnspecified() { // where the server listens, which Windows cannot connect to
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, cmp.Or(port, "11434"))
}
