package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"deskbot/internal/config"
	"deskbot/internal/health"
	"deskbot/internal/markup"
	"deskbot/internal/model"
	"deskbot/internal/secret"
	"deskbot/internal/theme"
)

const (
	modelPath = "/settings/model"
	// longestTest leaves a model on this machine the time to load.
	longestTest = 3 * time.Minute
)

func describeModel(m config.Model) string { return cmp.Or(m.Name, m.Address()) }

// welcome is the first page that a new user sees.
func (v *visit) welcome(trial ...health.Finding) {
	v.show(page{path: "/", title: v.say("Welcome"), content: markup.Join(
		heading(v.say("Welcome to deskbot"), v.say(
			"It works your programs for you, and checks each step. First choose the model that does its thinking.")),
		v.errorNotice(), v.trialReport(trial), v.modelChoices(),
		v.form("form.card.row", "/demo", el("div.grow", text("h2", v.say("See it work first")),
			text("p.quiet", v.say("deskbot fills in a practice form. This needs no model."))),
			text("button", v.say("Run the demo"))),
		el("div.card.row", el("div.grow", text("h2", v.say("Or show it yourself")),
			text("p.quiet", v.say("Record a job once, and run it for each row of a spreadsheet. This needs no model either."))),
			link("a.button", "/routines", v.say("Routines"))))})
}

func (v *visit) modelSettings() { v.showModel(nil) }

func (v *visit) showModel(trial health.Findings) {
	current := v.app.Config.Model
	if !current.Named() && v.r.PostForm != nil {
		v.welcome(trial...)
		return
	}
	var inUse markup.HTML
	if current.Named() {
		inUse = el("div.card.row", el("div.grow", text("p.quiet.small", v.say("In use")),
			text("h2", describeModel(current)), text("p.quiet", v.providerName(current.Provider)+" · "+current.Address())),
			link("a.button.primary", "/", v.say("Give a task")))
	}
	v.showSettings(modelPath, v.trialReport(trial), inUse, v.modelChoices())
}

func (v *visit) trialReport(trial health.Findings) markup.HTML {
	return markup.If(len(trial) > 0, el("ul.card.list", markup.Each(trial, v.finding)))
}

func (v *visit) modelChoices() markup.HTML {
	sources := model.Discover(v.r.Context())
	found := markup.Each(sources, v.foundModels)
	if found.Empty() {
		found = el("li.row.top", theme.Plain.Dot(), text("p.grow.quiet", v.say(
			"No model server was found. To keep everything on this machine, install Ollama from ollama.com and open this page again.")))
	}
	current := v.app.Config.Model
	if !current.Named() { // start from a provider whose key is in the environment, if there is one
		current = config.Model{Provider: "openai"}
		if at := slices.IndexFunc(sources, func(s model.Source) bool { return s.Settings.APIKeyEnv != "" }); at >= 0 {
			current = sources[at].Settings
		}
	}
	return markup.Join(
		text("h2.section", v.say("On this machine")), el("ul.card.list", found),
		text("h2.section", v.say("At a provider, or another server")), v.modelForm(current))
}

func (v *visit) foundModels(source model.Source) markup.HTML {
	at := source.Settings
	offer := func(name, label, waiting string, more ...markup.HTML) markup.HTML {
		return el("li", v.settingsForm("form.row", modelPath,
			el("div.grow", text("h3", name), text("p.quiet.small", v.providerName(at.Provider)+" · "+at.Address())),
			el("button.primary", attr("data-waiting", waiting), markup.Text(label)), v.cancelLink(),
			hidden("provider", at.Provider), hidden("api_base", at.APIBase), hidden("model_name", name), markup.Join(more...)))
	}
	if at.Provider == "ollama" && len(source.Models) == 0 {
		return offer(model.Recommended, v.say("Download and use"), v.say("Downloading some gigabytes…"),
			hidden("pull", "yes"))
	}
	return markup.Each(source.Models, func(name string) markup.HTML {
		return offer(name, v.say("Test and use"), v.say("Testing…"))
	})
}

func (v *visit) modelForm(current config.Model) markup.HTML {
	var providers []option
	for _, preset := range config.Presets() {
		label := v.providerName(preset.Name)
		if preset.Name == "openai" {
			label = v.say("OpenAI, or any compatible server")
		}
		providers = append(providers, option{preset.Name, label})
		if current.Provider == preset.Name { // what goes without saying would be wrong for the next provider
			current.APIBase = unless(current.APIBase, preset.Base)
			current.APIKeyEnv = unless(current.APIKeyEnv, preset.KeyEnv)
		}
	}
	keyHint := v.say("It goes to the system's keyring, not into a file.")
	if current.APIKey+current.APIKeyKeyring != "" {
		keyHint = v.say("Leave it empty to keep the key that is stored.")
	}
	return v.settingsForm("form.card.composer", modelPath, attr("id", "other"),
		el("div.pair",
			field("provider", v.say("Provider"), "", v.dropdown("provider", current.Provider, providers)),
			field("model_name", v.say("Model name"), "", v.input("model_name", current.Name, markup.Flag("required", true)))),
		field("api_base", v.say("API address"),
			v.say("Empty: the provider's own. For azure, your resource's endpoint. What is on your screen is sent there."),
			v.input("api_base", current.APIBase, attr("placeholder", "http://127.0.0.1:8080/v1"))),
		el("div.pair",
			field("api_key", v.say("API key"), keyHint,
				el("input", attr("type", "password"), attr("id", "api_key"), attr("name", "api_key"), attr("autocomplete", "off"))),
			field("api_key_env", v.say("Or the variable that holds it"), "", v.input("api_key_env", current.APIKeyEnv))),
		el("div.buttons", el("button.primary", attr("data-waiting", v.say("Testing…")),
			markup.Text(v.say("Test and use"))), v.cancelLink()))
}

// cancelLink shows while a test runs. Leaving the page ends the test.
func (v *visit) cancelLink() markup.HTML {
	return el("a.button.cancel", attr("href", modelPath), markup.Flag("hidden", true), markup.Text(v.say("Cancel")))
}

func (v *visit) providerName(preset string) string {
	return cmp.Or(map[string]string{
		"openai": "OpenAI", "responses": "OpenAI Responses API", "anthropic": "Anthropic Claude", "gemini": "Google Gemini",
		"deepseek": "DeepSeek", "qwen": v.say("Alibaba Qwen"), "moonshot": v.say("Moonshot Kimi"), "openrouter": "OpenRouter",
		"azure": "Microsoft Azure OpenAI", "ollama": "Ollama", "vllm": "vLLM", "lmstudio": "LM Studio", "litellm": "LiteLLM",
	}[preset], preset)
}

// unless returns a value, or nothing if it is the usual one.
func unless(value, usual string) string {
	if value == usual {
		return ""
	}
	return value
}

// saveModel tests the model that was picked, and keeps it only if it works.
func (v *visit) saveModel() {
	var trial health.Findings
	chosen, err := v.postedModel()
	if err == nil {
		err = v.checkKeyring()
	}
	if err == nil && v.posted("pull") != "" {
		err = v.pull(chosen)
	}
	if err == nil {
		trial, err = v.testModel(chosen)
	}
	if err == nil {
		err = v.keepModel(chosen)
	}
	v.formError, v.app = err, v.live.App()
	if err == nil {
		clear(v.r.PostForm)
		v.saved = true
	}
	v.showModel(trial)
}

// checkKeyring reports, before any test, a key that could not be kept.
func (v *visit) checkKeyring() error {
	if v.posted("api_key") == "" {
		return nil
	}
	if _, err := secret.Get("model-key"); errors.Is(err, secret.ErrNoKeyring) {
		return errors.New(v.say("This machine has no keyring to keep the key in. Ask your IT person to put it in an environment variable, and give that variable's name here."))
	}
	return nil
}

func (v *visit) testModel(chosen config.Model) (health.Findings, error) {
	ctx, cancel := context.WithTimeout(v.r.Context(), longestTest)
	defer cancel()
	trial := health.TestModel(ctx, chosen)
	switch {
	case ctx.Err() != nil:
		return nil, errors.New(v.say("The model's server did not answer in %d minutes, so nothing was saved. Check its address.", longestTest/time.Minute))
	case !trial.Ready():
		return trial, errors.New(v.say("The model did not pass its test, so nothing was saved."))
	}
	return trial, nil
}

// postedModel returns the configured model as the form changes it. A stored key never follows it to another address.
func (v *visit) postedModel() (config.Model, error) {
	old := v.app.Config.Model
	chosen := old
	chosen.Provider, chosen.APIBase, chosen.Name = v.posted("provider"), v.posted("api_base"), v.posted("model_name")
	chosen.APIKeyEnv, chosen.Fallbacks = v.posted("api_key_env"), nil
	if chosen.Address() != old.Address() {
		chosen.APIKey, chosen.APIKeyKeyring, chosen.Headers = "", "", nil
	}
	if key := v.posted("api_key"); key != "" {
		chosen.APIKey, chosen.APIKeyKeyring, chosen.APIKeyEnv = key, "", ""
	} else if chosen.APIKeyEnv != "" {
		chosen.APIKey, chosen.APIKeyKeyring = "", ""
	}
	return chosen.Resolve()
}

func (v *visit) pull(chosen config.Model) error {
	client, err := model.New(chosen)
	if err != nil {
		return err
	}
	return client.Pull(v.r.Context(), func(model.Progress) {})
}

// keepModel saves what the form decides, and leaves the model's other settings as the file has them.
func (v *visit) keepModel(chosen config.Model) error {
	if err := v.mayChange(); err != nil {
		return err
	}
	if key := v.posted("api_key"); key != "" {
		chosen.APIKey, chosen.APIKeyKeyring = "", "model-key-"+digest(chosen.Address())
		if err := secret.Set(chosen.APIKeyKeyring, key); err != nil {
			return err
		}
	}
	settings := []config.Setting{
		{Key: "model.base_url"}, {Key: "mcp_server"}, // other names for api_base
		optional("model.provider", chosen.Provider), optional("model.api_base", chosen.APIBase),
		optional("model.model_name", chosen.Name), optional("model.api_key", chosen.APIKey),
		optional("model.api_key_env", chosen.APIKeyEnv), optional("model.api_key_keyring", chosen.APIKeyKeyring),
	}
	if chosen.Headers == nil {
		settings = append(settings, config.Setting{Key: "model.headers"})
	}
	return v.save(settings...)
}
