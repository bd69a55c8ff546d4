package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"deskbot/internal/config"
)

const (
	smallModel   = 3.5e9 // parameters; up to here a model does better with less to read and to choose from
	shortContext = 4000  // tokens; below this the full prompt leaves too little room for the work

	hostedContext = 128_000
	localContext  = 32_768
)

// description is what a server tells of its model. What it does not tell is zero.
type description struct {
	vision, tools *bool
	thinks        bool
	context       int
	parameters    float64
	architecture  string
}

// Profile returns how the model is to be spoken to. The first call asks its server, if that is of a kind that tells.
func (c *Client) Profile(ctx context.Context) (Profile, error) {
	if c.profile.Name != "" {
		return c.profile, nil
	}
	name, err := c.chooseModel(ctx)
	if err != nil {
		return Profile{}, c.explain(err)
	}
	var told description
	switch {
	case c.preset.API == config.OllamaAPI:
		told, err = c.describeOllama(ctx, name)
	case c.preset.Describes:
		told, err = c.describeServer(ctx, name)
	}
	// A server that is there but does not tell may still answer, and if not, its refusal will say why.
	if failure, ok := errors.AsType[*Error](err); err != nil && (!ok || failure.Kind == Unreachable || failure.Kind == Stalled) {
		return Profile{}, c.explain(err)
	}
	c.profile = c.profileFrom(name, told)
	c.window, c.thinks = c.profile.Context, told.thinks
	return c.profile, nil
}

// profileFrom puts the configuration first, then what the server told, then what the model's name suggests.
func (c *Client) profileFrom(name string, told description) Profile {
	s := c.settings
	family := familyOf(cmp.Or(s.Family, name+" "+told.architecture))
	p := Profile{Name: name, Constrained: c.preset.Constrains, Coordinates: family.coordinates, Limits: family.limits}
	if s.Coordinates != config.Auto {
		p.Coordinates = Convention(s.Coordinates)
	}

	parameters := cmp.Or(told.parameters, parametersIn(cmp.Or(s.Family, name)))
	small := c.preset.Local && parameters > 0 && parameters <= smallModel
	switch {
	case c.preset.API == config.OllamaAPI: // the size is ours to choose, and costs the user's memory
		p.Context = min(cmp.Or(told.context, localContext), localContext)
	case c.preset.Local:
		p.Context = cmp.Or(told.context, localContext)
	default:
		p.Context = hostedContext
	}
	p.Context = cmp.Or(s.ContextSize, p.Context)
	p.Short = s.Prompt == "short" || s.Prompt == config.Auto && (small || p.Context < shortContext)
	p.Vision = decide(s.Vision, told.vision, !family.blind)
	p.Tools = decide(s.Tools, told.tools, true)
	return p
}

func decide(setting string, told *bool, otherwise bool) bool {
	switch {
	case setting != config.Auto:
		return setting == "true"
	case told != nil:
		return *told
	}
	return otherwise
}

// parametersIn reads a size such as 1.7B or 135M from a model's name, or returns 0.
func parametersIn(name string) float64 {
	size := regexp.MustCompile(`(?:^|[-_: ])e?(\d+(?:\.\d+)?)([bm])(?:$|[-_:. ])`).FindStringSubmatch(strings.ToLower(name))
	if size == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(size[1], 64)
	switch {
	case size[2] == "b":
		return number * 1e9
	case number < 50: // a context of 1M tokens
		return 0
	}
	return number * 1e6
}

// chooseModel returns the configured name, or else the server's only model, or the most suitable one in Ollama.
func (c *Client) chooseModel(ctx context.Context) (string, error) {
	if c.settings.Name != "" {
		return c.settings.Name, nil
	}
	unnamed := !c.settings.Named() && c.preset.API == config.OllamaAPI
	if unnamed && !mayLookForOllama() {
		return "", &Error{Kind: NoneFound, Detail: "none is configured"}
	}
	names, err := c.list(ctx)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case unnamed && len(names) == 0:
		detail := "none is configured, and Ollama at " + c.base.Host + " has none"
		if err != nil {
			detail = "none is configured, and no Ollama answers at " + c.base.Host
		}
		return "", &Error{Kind: NoneFound, Detail: detail}
	case err != nil:
		return "", err
	case len(names) == 1:
		return names[0], nil
	case len(names) > 1 && c.preset.API == config.OllamaAPI:
		return c.bestInOllama(ctx, names), nil
	}
	return "", &Error{Kind: NoSuchModel, Detail: fmt.Sprintf("model_name is not set, and the server has %d models: %s",
		len(names), strings.Join(names[:min(len(names), 12)], ", "))}
}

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
		Modalities struct {
			Vision *bool `json:"vision"`
		} `json:"modalities"`
		Template struct {
			Tools *bool `json:"supports_tools"` // if not, it leaves them out of the prompt in silence
		} `json:"chat_template_caps"`
	}
	if told.context == 0 {
		err = c.fetch(ctx, "../props", nil, &props)
		told.context, told.vision, told.tools = props.Settings.Context, props.Modalities.Vision, props.Template.Tools
	}
	return told, err
}
