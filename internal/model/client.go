package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/config"
	"deskbot/internal/secret"
)

// An api translates requests and replies.
type api struct {
	path string
	// encode returns the body.
	encode func(c *Client, req Request) any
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

	profile      Profile // empty until the server has been asked
	family       family
	quirks       quirks
	uncalibrated bool // the profile's coordinates are a guess
	tookPictures bool // a request with pictures has been answered
	tookMarks    bool // and one with cache marks
	madeIDs      int  // how many ids have been made up for calls

	// Of Ollama alone.
	window int   // the context size that it is asked for; the profile's shrinks if our estimates prove low
	thinks bool  // it says that the model can reason
	onCPU  *bool // nil until it has been asked
}

// New makes a client. It does not reach the server yet.
func New(settings config.Model) (*Client, error) {
	settings, err := settings.Resolve()
	if err != nil {
		return nil, err
	}
	preset := settings.Preset()
	base, deployment, err := baseOf(settings.Address(), preset)
	if err != nil {
		return nil, fmt.Errorf("OLLAMA_HOST: %w", err) // any other address has been checked
	}
	if deployment != "" {
		settings.Family = cmp.Or(settings.Family, settings.Name)
		settings.Name = deployment
	}
	return &Client{settings: settings, preset: preset, api: apiOf(preset.API), base: base}, nil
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
	if err := c.findProcessor(ctx); err != nil {
		return Reply{}, err
	}
	req, tools := c.adapt(req)
	past := c.dropStaleThinking(req)
	body := withExtras(action.Encode(c.api.encode(c, req)), c.settings.ExtraBody)

	start := time.Now()
	var reply Reply
	err := c.exchange(ctx, c.api.path, body, func(events stream) (err error) {
		reply, err = c.api.decode(events)
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	c.tookPictures = c.tookPictures || req.hasPictures()
	c.tookMarks = c.tookMarks || len(req.Messages) > 1 // a first request has no result, where marks are least known
	reply.Role, reply.author, reply.past = Assistant, c, past
	reply.Usage.Time = time.Since(start)
	if reply.Usage.Input == 0 {
		reply.Usage.Input, reply.Usage.Output = req.Tokens(), reply.Tokens()
	}
	if thought, said, ok := splitThinking(reply.Text); ok {
		reply.Reasoning, reply.Text = cmp.Or(reply.Reasoning, thought), said
	}
	if reply.Cut {
		reply.Calls, reply.author, reply.replay = nil, nil, nil
	}
	c.restoreCalls(reply.Calls, tools)
	return reply, nil
}

// restoreCalls undoes what adapt did to the calls' tools, and gives ids where the server gave none or one twice.
func (c *Client) restoreCalls(calls []Call, tools map[string]Tool) {
	for i := range calls {
		call := &calls[i]
		tool := tools[call.Name]
		call.Name = cmp.Or(tool.Name, call.Name)
		if c.closesObjects() {
			call.Args = openObjects(call.Args, tool.Schema)
		}
		if call.ID == "" || slices.ContainsFunc(calls[:i], func(earlier Call) bool { return earlier.ID == call.ID }) {
			c.madeIDs++
			call.ID = fmt.Sprintf("call_%d", c.madeIDs)
		}
	}
}

// adapt returns the request as this model may have it, and its tools by the names that they have there.
func (c *Client) adapt(req Request) (Request, map[string]Tool) {
	tools := map[string]Tool{}
	req.Tools = slices.Clone(req.Tools)
	for i, tool := range req.Tools {
		tool.Schema = Acceptable(tool.Schema)
		tools[wireName(tool.Name)] = tool
		tool.Name = wireName(tool.Name)
		if c.closesObjects() {
			tool.Schema = closeObjects(tool.Schema)
		}
		req.Tools[i] = tool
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
			m.Calls[j].Name = wireName(call.Name)
			if m.author != c {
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
	return req, tools
}

// skipsThinking reports whether to turn reasoning off. Left to itself, a small model spends minutes on it, and so does
// any model without a GPU.
func (c *Client) skipsThinking() bool {
	if c.settings.ReasoningEffort != "" {
		return c.settings.ReasoningEffort == "none"
	}
	return c.profile.Short || c.onCPU != nil && *c.onCPU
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
