// Package model talks to language models. One conversation format is translated to four APIs; a Client knows what its
// model can do, and a Chain retries and falls back.
package model

import (
	"encoding/json"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbot/internal/action"
	"deskbot/internal/textmetric"
)

// Role says who speaks.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	ToolRole  Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role     Role
	Text     string
	Pictures []*Picture // of a user's message: not every API takes them elsewhere
	Calls    []Call     // of an assistant's message
	Answers  Call       // the call whose result a tool's message holds
	Failed   bool       // that result is a failure

	// An assistant's message as its API gave it, with the reasoning and signatures that its author wants back.
	author *Client
	replay any
	past   digest
}

// Call is a model's request to run a tool.
type Call struct {
	ID   string
	Name string
	Args json.RawMessage // as the model wrote them, which need not be JSON
}

// object returns the arguments in a form that servers take back: they refuse a history with broken JSON in it.
func (c Call) object() json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(c.Args, &fields) != nil || fields == nil {
		return json.RawMessage("{}")
	}
	return c.Args
}

// Tool is what a model is told of a tool. Any name and schema will do: the client makes them acceptable.
type Tool struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Schema      *jsonschema.Schema `json:"parameters,omitempty"`
}

// Request asks for the next turn.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// Settled is how many of the messages will stay as they are in later requests, and so are worth caching.
	Settled int
	// Format holds the reply's text to a schema, where the profile says that the server can.
	Format *jsonschema.Schema
	// MaxOutput caps the reply, unless the configuration does.
	MaxOutput int
}

// Tokens estimates the size of the request, erring on the large side.
func (r Request) Tokens() int {
	total := textmetric.Tokens(r.System)
	if len(r.Tools) > 0 {
		total += textmetric.Tokens(string(action.Encode(r.Tools)))
	}
	for _, m := range r.Messages {
		total += m.Tokens()
	}
	return total
}

func (r Request) hasPictures() bool {
	for _, m := range r.Messages {
		if len(m.Pictures) > 0 {
			return true
		}
	}
	return false
}

// Tokens estimates the size of the message.
func (m Message) Tokens() int {
	const framing, pixelsPerToken = 8, 750
	total := framing + textmetric.Tokens(m.Text)
	for _, call := range m.Calls {
		total += framing + textmetric.Tokens(call.Name) + textmetric.Tokens(string(call.Args))
	}
	for _, picture := range m.Pictures {
		total += picture.Size.X * picture.Size.Y / pixelsPerToken
	}
	return total
}

// Reply is a model's turn.
type Reply struct {
	Message
	Reasoning string
	Usage     Usage
	Cut       bool // it ran into the limit on its length, and its calls have been taken out
}

// Usage is what requests have cost. It is estimated where the server does not say.
type Usage struct {
	Input  int           `json:"input_tokens"` // the cached ones included
	Cached int           `json:"cached_tokens"`
	Output int           `json:"output_tokens"`
	Time   time.Duration `json:"-"`
}

// Add counts more usage in.
func (u *Usage) Add(more Usage) {
	u.Input += more.Input
	u.Cached += more.Cached
	u.Output += more.Output
	u.Time += more.Time
}

// Profile says how a model is to be spoken to.
type Profile struct {
	Name        string
	Vision      bool
	Tools       bool // it has native tool calls
	Constrained bool // its server can hold a reply to a schema
	Short       bool // it is small, and gets the small-model driver; this never changes once it is known
	Context     int  // in tokens
	Coordinates Convention
	Limits      Limits
}
