package model

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/config"
	"deskbot/internal/diag"
)

// Recommended is the model that deskbot offers to pull into Ollama: it has tools and vision, and runs in 8 GB of memory.
const Recommended = "qwen3.5:4b"

// Source is a place where models can be had.
type Source struct {
	Settings config.Model // all but the model's name
	Models   []string     // a hosted provider is not asked for them unbidden
}

// List returns the names of the server's models.
func (c *Client) List(ctx context.Context) ([]string, error) {
	names, err := c.list(ctx)
	return names, c.explain(err)
}

func (c *Client) list(ctx context.Context) (names []string, err error) {
	if c.preset.API == config.OllamaAPI {
		return c.listOllama(ctx)
	}
	var models listing
	err = c.fetch(ctx, "/models", nil, &models)
	for _, m := range models.Data {
		names = append(names, strings.TrimPrefix(m.ID, "models/"))
	}
	return names, err
}

// Discover finds the model servers on this machine, and then the hosted providers whose key is in the environment.
func Discover(ctx context.Context) []Source {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	places := localPlaces()
	sources := make([]Source, len(places))
	var probes errgroup.Group
	for i, settings := range places {
		probes.Go(diag.Guarded(func() error {
			if client, err := New(settings); err == nil {
				// An empty Ollama counts, since a model can be pulled into it.
				if names, err := client.list(ctx); err == nil && (len(names) > 0 || settings.Provider == "ollama") {
					sources[i] = Source{settings, names}
				}
			}
			return nil
		}))
	}
	_ = probes.Wait() // a server whose answer caused a panic is not listed
	sources = slices.DeleteFunc(sources, func(s Source) bool { return s.Settings.Provider == "" })
	for _, preset := range config.Presets() {
		// "responses" is OpenAI's other name, with the same key.
		if !preset.Local && preset.Name != "responses" && preset.Address() != "" && os.Getenv(preset.KeyEnv) != "" {
			settings := config.Model{Provider: preset.Name, APIBase: preset.Address(), APIKeyEnv: preset.KeyEnv}
			sources = append(sources, Source{Settings: settings})
		}
	}
	return sources
}

// serversVariable lists PROVIDER=URL entries, or says none. Where it is set, no usual port is tried.
const serversVariable = "DESKBOT_MODEL_SERVERS"

func mayLookForOllama() bool {
	return os.Getenv("OLLAMA_HOST") != "" || os.Getenv(serversVariable) == ""
}

// localPlaces lists where to look. No key is sent to any of them.
func localPlaces() (places []config.Model) {
	if mayLookForOllama() {
		places = append(places, config.Model{Provider: "ollama"})
	}
	if listed := os.Getenv(serversVariable); listed != "" {
		for entry := range strings.SplitSeq(listed, ",") {
			if provider, address, ok := strings.Cut(strings.TrimSpace(entry), "="); ok {
				places = append(places, config.Model{Provider: provider, APIBase: address})
			}
		}
		return places
	}
	for _, preset := range config.Presets() {
		if preset.Local && preset.API != config.OllamaAPI {
			places = append(places, config.Model{Provider: preset.Name, APIBase: preset.Base})
		}
	}
	return places
}

// Reach checks, without spending a token, that the server is there and takes the key, and that Ollama has the model.
// Other servers' lists are not to be relied on: many have none, or answer to any name.
func (c *Client) Reach(ctx context.Context) error {
	profile, err := c.Profile(ctx)
	if err != nil {
		return err
	}
	if c.preset.API == config.OllamaAPI {
		_, err = c.describeOllama(ctx, profile.Name)
	} else if _, err = c.list(ctx); errors.Is(err, NoSuchModel) {
		return nil
	}
	for _, telling := range []error{Unreachable, Stalled, Untrusted, Region, BadKey, NoQuota, NoSuchModel, context.Canceled} {
		if errors.Is(err, telling) {
			return c.explain(err)
		}
	}
	return nil
}
