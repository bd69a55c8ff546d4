package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/lang"
	"deskbot/internal/secret"
)

// An api translates requests and replies.
type api struct {
	path string
	// encode returns the body, and adds what headers it needs.
	encode func(c *Client, req Request, header http.Header) any
	// decode reads a reply to its proper end, or reports errCut.
	decode func(events stream) (Reply, error)
}

func apiOf(kind config.API) api {
	switch kind {
	case config.ResponsesAPI:
		return api{"/responses", encodeResponses, decodeResponses}
	case config.MessagesAPI:
		return api{"/messages", encodeMessages, decodeMessages}
	case config.OllamaAPI:
		return api{"/api/chat", encodeOllama, decodeOllama}
	default:
		return api{"/chat/completions", encodeChat, decodeChat}
	}
}

// Client talks to one model, one request at a time.
type Client struct {
	settings config.Model
	preset   config.Preset
	api      api
	base     *url.URL
	key      string

	profile Profile // empty until the server has been asked
	window  int     // the context size that Ollama is asked for; the profile's shrinks if our estimates prove low
	thinks  bool    // Ollama says that the model can reason
	plain   bool    // the server has refused an optional part of its API
	madeIDs int     // how many ids have been made up for calls
}

// New makes a client. It does not reach the server yet.
func New(settings config.Model) (*Client, error) {
	settings, err := settings.Resolve()
	if err != nil {
		return nil, err
	}
	c := &Client{settings: settings, preset: settings.Preset()}
	c.api = apiOf(c.preset.API)
	if c.base, err = url.Parse(settings.Address()); err != nil {
		return nil, fmt.Errorf("OLLAMA_HOST: %w", err)
	}
	// People paste the whole endpoint as often as its base, and write /v1 or leave it out.
	c.base.Path = strings.TrimSuffix(strings.TrimRight(c.base.Path, "/"), c.api.path)
	switch {
	case c.preset.API == config.OllamaAPI:
		c.base.Path = strings.TrimSuffix(strings.TrimSuffix(c.base.Path, "/v1"), "/api")
	case c.base.Path == "", c.preset.API == config.MessagesAPI && !strings.HasSuffix(c.base.Path, "/v1"):
		c.base.Path += "/v1"
	}
	return c, nil
}

// String names the model and its server, for people.
func (c *Client) String() string {
	return cmp.Or(c.profile.Name, c.settings.Name, c.preset.Name) + " at " + c.base.Scheme + "://" + c.base.Host
}

// findKey reads the key from where the configuration says it is.
func (c *Client) findKey() (err error) {
	s := c.settings
	c.key = cmp.Or(c.key, os.Getenv(s.APIKeyEnv), s.APIKey)
	if c.key == "" && s.APIKeyKeyring != "" {
		if c.key, err = secret.Get(s.APIKeyKeyring); err != nil {
			return &Error{Kind: BadKey, Detail: "its key could not be read from the keyring: " + err.Error()}
		}
	}
	c.key = strings.TrimSpace(c.key)
	if strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return &Error{Kind: BadKey, Detail: "its key holds a line break or a character outside ASCII"}
	}
	if c.key == "" && s.APIBase == "" && !c.preset.Local {
		return &Error{Kind: BadKey, Detail: "no key is set"}
	}
	return nil
}

// complete asks once.
func (c *Client) complete(ctx context.Context, req Request) (Reply, error) {
	req, names := c.adapt(req)
	header := http.Header{}
	body := withExtras(action.Encode(c.api.encode(c, req, header)), c.settings.ExtraBody)

	start := time.Now()
	var reply Reply
	err := c.exchange(ctx, c.api.path, header, body, func(events stream) (err error) {
		reply, err = c.api.decode(events)
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	reply.Role, reply.author, reply.Usage.Time = Assistant, c, time.Since(start)
	if reply.Usage.Input == 0 {
		reply.Usage.Input, reply.Usage.Output = req.Tokens(), reply.Tokens()
	}
	if thought, said, ok := splitThinking(reply.Text); ok {
		reply.Reasoning, reply.Text = cmp.Or(reply.Reasoning, thought), said
	}
	if reply.Cut {
		reply.Calls, reply.author, reply.replay = nil, nil, nil
	}
	c.nameCalls(reply.Calls, names)
	return reply, nil
}

// nameCalls gives calls their tools' real names, and ids where the server gave none or one twice.
func (c *Client) nameCalls(calls []Call, names map[string]string) {
	for i := range calls {
		call := &calls[i]
		call.Name = cmp.Or(names[call.Name], call.Name)
		if call.ID == "" || slices.ContainsFunc(calls[:i], func(earlier Call) bool { return earlier.ID == call.ID }) {
			c.madeIDs++
			call.ID = fmt.Sprintf("call_%d", c.madeIDs)
		}
	}
}

// adapt returns the request as this model may have it, and the real name of each tool in it.
func (c *Client) adapt(req Request) (Request, map[string]string) {
	names := map[string]string{}
	req.Tools = slices.Clone(req.Tools)
	for i, tool := range req.Tools {
		req.Tools[i].Name, req.Tools[i].Schema = wireName(tool.Name), Acceptable(tool.Schema)
		names[req.Tools[i].Name] = tool.Name
	}
	var ids map[string]string // in place of another server's, whose form this one may refuse
	req.Messages = slices.Clone(req.Messages)
	for i := range req.Messages {
		m := &req.Messages[i]
		if !c.profile.Vision {
			m.Pictures = nil // whatever the caller did, this is where the promise of vision: false is kept
		}
		if m.Role == ToolRole {
			m.Answers.ID, m.Answers.Name = cmp.Or(ids[m.Answers.ID], m.Answers.ID), wireName(m.Answers.Name)
			continue
		}
		ids, m.Calls = map[string]string{}, slices.Clone(m.Calls)
		for j, call := range m.Calls {
			if m.Calls[j].Name = wireName(call.Name); m.author != c {
				m.Calls[j].ID = fmt.Sprintf("call_%d_%d", i, j)
				ids[call.ID] = m.Calls[j].ID
			}
		}
		if m.author != c {
			m.replay = nil
		}
		if strings.TrimSpace(m.Text) == "" && len(m.Calls) == 0 {
			m.Text, m.replay = "(nothing)", nil // an empty message is refused
		}
	}
	if !c.profile.Constrained {
		req.Format = nil
	}
	req.MaxOutput = cmp.Or(c.settings.MaxOutputTokens, req.MaxOutput)
	return req, names
}

// skipsThinking reports whether to turn reasoning off. Left to itself, a small model spends minutes on it.
func (c *Client) skipsThinking() bool {
	return c.settings.ReasoningEffort == "none" || c.settings.ReasoningEffort == "" && c.profile.Short
}

// splitThinking takes reasoning out of a reply's text. Some templates open the tag themselves, so that only its end
// shows; but the same characters within an action's JSON are the user's text.
func splitThinking(text string) (thought, said string, ok bool) {
	thought, said, closed := strings.Cut(text, "</think>")
	thought, opened := strings.CutPrefix(strings.TrimSpace(thought), "<think>")
	ok = opened || closed && !strings.HasPrefix(thought, "{") && !strings.HasPrefix(thought, "[")
	return strings.TrimSpace(thought), strings.TrimSpace(said), ok
}

// withExtras merges the user's own fields into a JSON object, at any depth.
func withExtras(object json.RawMessage, extras map[string]any) json.RawMessage {
	if len(extras) == 0 {
		return object
	}
	fields := map[string]json.RawMessage{}
	_ = json.Unmarshal(object, &fields) // what is no object is replaced
	for name, value := range extras {
		if inner, ok := value.(map[string]any); ok && len(inner) > 0 {
			fields[name] = withExtras(fields[name], inner)
		} else {
			fields[name] = action.Encode(value)
		}
	}
	return action.Encode(fields)
}

// learn changes the profile after a refusal that shows it to be wrong, and returns what to tell the person. It reports
// false if there is nothing to learn, or the configuration insists.
func (c *Client) learn(refusal *Error, req Request) (notice string, ok bool) {
	says := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(refusal.Detail) }
	p := &c.profile
	switch {
	case refusal.Kind == Overflow:
		p.Context = min(p.Context, req.Tokens()) * 3 / 4
		return fmt.Sprintf("the context of %s is full; sending less", p.Name), true
	case refusal.Kind != Rejected:
		return "", false
	case req.hasPictures() && p.Vision && c.settings.Vision == config.Auto && says(aboutPictures):
		p.Vision = false
		return p.Name + " takes no pictures; it gets the screen as text", true
	case says(`/v1/responses`):
		refusal.Fix = lang.Both("set provider: responses", "请设置 provider: responses")
		return "", false
	case len(req.Tools) > 0 && c.settings.Tools == config.Auto && says(aboutTools):
		p.Tools = false
		return p.Name + " has no native tool calls; it writes its actions as JSON", true
	case req.Format != nil && p.Constrained && says(`response_format|json_schema|grammar|format`):
		p.Constrained = false
		return p.Name + " cannot be held to a schema", true
	case !c.plain && says(`stream_options|anthropic-beta|block_binding|adaptive|encrypted[_ ]content|cache_control`):
		c.plain = true
		return "", true
	}
	return "", false
}

const (
	aboutPictures = `image|vision|multi-?modal|mmproj|图片|图像`
	aboutTools    = `(support|allow|enable|unknown|unrecognized).{0,40}(tool|function)|(tool|function).{0,60}(support|requires)`
)
