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
	untemplated   bool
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
	case c.preset.Name == "lmstudio":
		told, err = c.describeLMStudio(ctx, name)
	case c.preset.Describes:
		told, err = c.describeServer(ctx, name)
	}
	switch {
	case unanswered(err):
		return Profile{}, c.explain(err)
	case told.untemplated:
		c.settings.Name = name
		return Profile{}, c.explain(&Error{Kind: NoTemplate,
			Detail: "its server cannot pass on instructions in the form that it was trained on, so it would act without them"})
	}
	c.adopt(name, told)
	return c.profile, nil
}

// unanswered reports whether a question about a model got no answer at all. A server that is there but does not tell
// may still serve the model, and if not, its refusal will say why.
func unanswered(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return err != nil && (!ok || failure.Kind == Unreachable || failure.Kind == Stalled)
}

// adopt sets the client up for a model.
func (c *Client) adopt(name string, told description) {
	c.family = familyOf(cmp.Or(c.settings.Family, name+" "+told.architecture))
	c.family.closedObjects = c.family.closedObjects || c.preset.Name == "gemini"
	c.quirks = c.family.quirks
	if c.preset.API == config.MessagesAPI && c.family.pattern == "" { // most likely Claude under another name
		c.quirks |= bindsThinking
	}
	c.profile = c.profileFrom(name, told)
	c.uncalibrated = c.profile.Coordinates == ""
	c.profile.Coordinates = cmp.Or(c.profile.Coordinates, Pixels)
	c.window, c.thinks = c.profile.Context, told.thinks
}

// profileFrom puts the configuration first, then what the server told, then what the model's name suggests.
func (c *Client) profileFrom(name string, told description) Profile {
	s := c.settings
	p := Profile{Name: name, Constrained: c.preset.Constrains, Coordinates: c.family.coordinates, Limits: c.family.limits}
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
	p.Vision = decide(s.Vision, told.vision, !c.family.blind)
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
