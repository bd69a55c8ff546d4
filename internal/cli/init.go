package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"deskbot/internal/app"
	"deskbot/internal/config"
	"deskbot/internal/lang"
	"deskbot/internal/model"
	"deskbot/internal/secret"
)

func (s *session) initCommand() *cobra.Command {
	var wanted string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first configuration, with a model from those that can be found",
		Long: "Write a first configuration. init lists the models of the servers on this machine, and of the providers " +
			"whose key is in the environment.\nWithout a terminal it takes the first local one, and never replaces a model " +
			"unless --model names another.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.initialise(cmd.Context(), wanted) },
	}
	cmd.Flags().StringVar(&wanted, "model", "", "choose the model `NAME`; Ollama pulls one that nobody has")
	return cmd
}

// offer is a model that could be configured.
type offer struct {
	Provider string `json:"provider"`
	APIBase  string `json:"api_base,omitempty"`
	Name     string `json:"model_name"`
	KeyEnv   string `json:"api_key_env,omitempty"`
	Pull     bool   `json:"needs_download,omitempty"`
}

func (o offer) settings() config.Model {
	return config.Model{Provider: o.Provider, APIBase: o.APIBase, Name: o.Name, APIKeyEnv: o.KeyEnv}
}

func (o offer) describe() lang.Text {
	switch {
	case o.Pull:
		return lang.Textf("%s (to be downloaded into Ollama)", o.Name)
	case o.KeyEnv != "":
		return lang.Textf("%s (%s, with %s; the screen is sent there)", o.Name, o.Provider, o.KeyEnv)
	}
	return lang.Textf("%s (%s at %s)", o.Name, o.Provider, o.settings().Address())
}

func (s *session) initialise(ctx context.Context, wanted string) error {
	if _, err := os.Stat(s.configFile); s.configFile != "" && errors.Is(err, fs.ErrNotExist) {
		if err := config.Set(s.configFile); err != nil {
			return usage(err)
		}
	}
	cfg, err := s.load(s.source(ctx))
	if err != nil {
		return err
	}
	app.UseProxy(cfg, secret.New(cfg))
	offers := s.findOffers(ctx, wanted)
	chosen, err := s.chooseOffer(ctx, offers, cfg.Model, wanted)
	if err == nil && chosen != nil {
		err = s.adopt(ctx, cfg.Path, *chosen)
	}
	switch {
	case err != nil:
		return err
	case s.json:
		return s.printJSON(struct {
			Config string  `json:"config"`
			Found  []offer `json:"found"`
			Chosen *offer  `json:"chosen"`
		}{cfg.Path, offers, chosen})
	case chosen != nil:
		return s.printText("%s now names the model %s. `deskbot doctor --model` tests it.", cfg.Path, chosen.Name)
	case cfg.Model.Named():
		return s.printText("%s keeps its model %s.", cfg.Path, cfg.Model.Name)
	}
	return s.printText("%s names no model yet. Install Ollama (https://ollama.com) or set a key such as OPENAI_API_KEY, "+
		"ANTHROPIC_API_KEY, DEEPSEEK_API_KEY or OPENROUTER_API_KEY, and run `deskbot init` again; or edit the file.", cfg.Path)
}

// findOffers lists local models first. A provider is asked for its models only if the person agrees.
func (s *session) findOffers(ctx context.Context, wanted string) []offer {
	var pulls []offer
	offers := []offer{}
	for _, source := range model.Discover(ctx) {
		found := offer{Provider: source.Settings.Provider, APIBase: source.Settings.APIBase, KeyEnv: source.Settings.APIKeyEnv}
		if found.KeyEnv != "" {
			s.term.say("%s is set.", found.KeyEnv)
			switch {
			case source.Settings.Preset().Deployments:
				source.Models = s.askDeployment(ctx, found.APIBase, wanted)
			case s.yes || s.term.confirm(ctx, "Ask %s for its models?", found.APIBase):
				source.Models = s.listModels(ctx, source.Settings)
			}
		}
		for _, found.Name = range source.Models {
			offers = append(offers, found)
		}
		found.Name, found.Pull = cmp.Or(wanted, model.Recommended), true
		if found.Provider == "ollama" && !slices.Contains(source.Models, found.Name) {
			pulls = append(pulls, found)
		}
	}
	return append(offers, pulls...)
}

// askDeployment stands in for the list of a provider whose models go by the customer's own names.
func (s *session) askDeployment(ctx context.Context, address, wanted string) []string {
	if s.yes || !s.term.interactive {
		s.term.say("%s lists no deployments. Run `deskbot init` in a terminal, or set provider: azure and model_name.", address)
		return nil
	}
	if wanted != "" {
		if s.term.confirm(ctx, "Is %s a deployment at %s?", wanted, address) {
			return []string{wanted}
		}
		return nil
	}
	name, _ := s.term.readLine(ctx, "The name of your deployment at %s, or Enter for none: ", address) // no answer is none
	return strings.Fields(name)
}

func (s *session) listModels(ctx context.Context, settings config.Model) (names []string) {
	client, err := model.New(settings)
	if err == nil {
		names, err = client.List(ctx)
	}
	if err != nil {
		s.term.warn("%v", err)
	}
	return names
}

// chooseOffer returns nil to leave the configuration as it is. A hosted model is never chosen for the person.
func (s *session) chooseOffer(ctx context.Context, offers []offer, present config.Model, wanted string) (*offer, error) {
	for i, o := range offers {
		if o.Name == wanted {
			return &o, nil
		}
		s.term.say("%3d. %s", i+1, o.describe())
	}
	switch {
	case wanted != "":
		return nil, usage(fmt.Errorf("no server that was found has the model %s", wanted))
	case len(offers) == 0:
		return nil, nil
	case s.yes || !s.term.interactive:
		first := slices.IndexFunc(offers, func(o offer) bool { return o.KeyEnv == "" && (!o.Pull || s.yes) })
		if first < 0 || present.Named() {
			return nil, nil
		}
		return &offers[first], nil
	}
	for {
		answer, err := s.term.readLine(ctx, "Which one? Its number, or Enter to change nothing: ")
		if err != nil || answer == "" {
			return nil, ctx.Err()
		}
		if n, _ := strconv.Atoi(answer); n >= 1 && n <= len(offers) {
			return &offers[n-1], nil
		}
	}
}

// adopt fetches the model if need be, and puts it in the configuration. The old server's address and key go; settings
// such as vision: false stay.
func (s *session) adopt(ctx context.Context, path string, chosen offer) error {
	if chosen.Pull {
		client, err := model.New(chosen.settings())
		if err != nil {
			return err
		}
		var last model.Progress
		err = client.Pull(ctx, func(p model.Progress) {
			if p.Total > 1<<20 && p != last {
				s.term.progress(chosen.Name, p.Completed, p.Total, s.term.lang.Say("of %d MB", p.Total>>20))
			}
			last = p
		})
		if err != nil {
			return err
		}
	}
	settings := []config.Setting{{Key: "model.provider", Value: chosen.Provider}, {Key: "model.model_name", Value: chosen.Name}}
	for _, key := range []string{"api_base", "base_url", "api_key", "api_key_env", "api_key_keyring", "headers", "family"} {
		settings = append(settings, config.Setting{Key: "model." + key})
	}
	settings = append(settings, config.Setting{Key: "mcp_server"})
	if chosen.APIBase != "" {
		settings = append(settings, config.Setting{Key: "model.api_base", Value: chosen.APIBase})
	}
	if chosen.KeyEnv != "" {
		settings = append(settings, config.Setting{Key: "model.api_key_env", Value: chosen.KeyEnv})
	}
	return config.Set(path, settings...)
}
