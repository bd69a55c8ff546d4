// Package action is the vocabulary that every part of deskbot shares: calls, tools, targets, results and error codes.
// It does no I/O.
package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"time"
)

// Call is one action as it was asked for. In JSON it is one object: {"action": NAME, …arguments}.
type Call struct {
	Name string
	Args json.RawMessage // an object

	// Seen is the picture from which a model took this call's coordinates, with desktop coordinates as its bounds.
	// The coordinates are stale if the pixels around them have changed since.
	Seen image.Image
}

// NewCall makes a call from a struct of arguments.
func NewCall(name string, args any) Call { return Call{Name: name, Args: Encode(args)} }

// Common holds the arguments that any action may carry.
type Common struct {
	Comment string  `json:"comment,omitempty"`
	Window  string  `json:"window,omitempty"` // where a desktop action works: a ref, or part of a title or program name
	Expect  *Expect `json:"expect,omitempty"`
	Timeout Seconds `json:"timeout,omitempty"`
	Repeat  bool    `json:"repeat,omitempty"` // send a write again although it showed nothing, or saved the same form, before
}

var commonNames = []string{"comment", "window", "expect", "timeout", "repeat"}

// Split separates the common arguments from the tool's own, which come back in a canonical order.
func (c Call) Split() (Common, json.RawMessage, error) {
	own, shared := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	if len(c.Args) > 0 && json.Unmarshal(c.Args, &own) != nil {
		return Common{}, nil, Errorf(BadArguments, "the arguments of %s are not a JSON object", c.Name)
	}
	for name, value := range own {
		if slices.Contains(commonNames, name) {
			shared[name] = value
			delete(own, name)
		}
	}
	var common Common
	if err := DecodeStrict(Encode(shared), &common); err != nil {
		return Common{}, nil, err
	}
	if common.Timeout == 0 && common.Expect != nil {
		common.Timeout = common.Expect.Timeout
	}
	return common, Encode(own), nil
}

// UnmarshalJSON reads {"action": NAME, …arguments}.
func (c *Call) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil || json.Unmarshal(fields["action"], &c.Name) != nil || c.Name == "" {
		return Errorf(BadArguments, `an action is an object with its name under "action", such as {"action":"observe"}`)
	}
	delete(fields, "action")
	c.Args = Encode(fields)
	return nil
}

// MarshalJSON writes {"action": NAME, …arguments}. Arguments that are no object, as a model may send, are kept as text.
func (c Call) MarshalJSON() ([]byte, error) {
	head, args := fmt.Appendf(nil, `{"action":%s`, Encode(c.Name)), bytes.TrimSpace(c.Args)
	var fields map[string]json.RawMessage
	if len(args) > 0 && json.Unmarshal(args, &fields) != nil {
		return fmt.Appendf(head, `,"unreadable":%s}`, Encode(string(args))), nil
	}
	if len(fields) == 0 {
		return append(head, '}'), nil
	}
	return append(append(head, ','), args[1:]...), nil
}

// MaxBatch is the most actions in one batch.
const MaxBatch = 1000

// ParseBatch reads one action or an array of them.
func ParseBatch(data []byte) (calls []Call, isArray bool, err error) {
	data = bytes.TrimSpace(data)
	isArray = bytes.HasPrefix(data, []byte("["))
	if isArray {
		err = DecodeStrict(data, &calls)
	} else {
		calls = make([]Call, 1)
		err = DecodeStrict(data, &calls[0])
	}
	if err == nil && (len(calls) == 0 || len(calls) > MaxBatch) {
		err = Errorf(BadArguments, "a batch has 1 to %d actions, not %d", MaxBatch, len(calls))
	}
	return calls, isArray, err
}

// Seconds is a length of time, written as a number of seconds or as "30s".
type Seconds float64

const maxSeconds = 24 * 60 * 60

// UnmarshalJSON reads either form.
func (s *Seconds) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, (*float64)(s))
	if err != nil && json.Unmarshal(data, &text) == nil {
		var d time.Duration
		d, err = time.ParseDuration(text)
		*s = Seconds(d.Seconds())
	}
	if err != nil || *s < 0 || *s > maxSeconds {
		return Errorf(BadArguments, "%s is not a time: give seconds from 0 to %d", data, maxSeconds)
	}
	return nil
}

// Or returns the time, or fallback where none was given.
func (s Seconds) Or(fallback time.Duration) time.Duration {
	if s == 0 {
		return fallback
	}
	return time.Duration(float64(s) * float64(time.Second))
}
