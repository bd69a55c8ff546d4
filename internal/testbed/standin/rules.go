package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

var toolName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)

// schema is the part of JSON Schema that all the makers take. Any other keyword fails to decode.
type schema struct {
	Type               string
	Description        string
	Properties         map[string]*schema
	Required, Enum     []string
	Items              *schema
	AnyOf              []*schema
	Minimum, Maximum   *float64
	MinItems, MaxItems *int
}

func (s *schema) check() error {
	switch {
	case s == nil || s.Type == "" && s.AnyOf == nil:
		return errors.New("a schema has no type")
	case s.Type == "array" && s.Items == nil:
		return errors.New("an array schema is missing items")
	}
	var errs []error
	for _, name := range s.Required {
		errs = append(errs, s.Properties[name].check())
	}
	for _, property := range s.Properties {
		errs = append(errs, property.check())
	}
	for _, branch := range s.AnyOf {
		errs = append(errs, branch.check())
	}
	if s.Items != nil {
		errs = append(errs, s.Items.check())
	}
	return errors.Join(errs...)
}

func (s *schema) hasOpenObject() bool {
	if s == nil {
		return false
	}
	inner := slices.Concat(slices.Collect(maps.Values(s.Properties)), s.AnyOf, []*schema{s.Items})
	return s.Type == "object" && len(s.Properties) == 0 || slices.ContainsFunc(inner, (*schema).hasOpenObject)
}

type function struct {
	Name, Description string
	Parameters        *schema
}

func (r *Request) addTool(name string, parameters *schema) error {
	switch {
	case !toolName.MatchString(name) || slices.Contains(r.Tools, name):
		return fmt.Errorf("the name %q is malformed or used twice", name)
	case len(r.Tools) == 128:
		return errors.New("more than 128 names")
	case parameters == nil || parameters.Type != "object" || parameters.AnyOf != nil:
		return fmt.Errorf("the schema of %s must be a plain object", name)
	}
	r.Tools = append(r.Tools, name)
	return parameters.check()
}

// pairing checks that each call is answered, once, before anything else is said.
type pairing struct{ open []string }

func (p *pairing) call(id, name string, args []byte) error {
	var object map[string]json.RawMessage
	if id == "" || slices.Contains(p.open, id) || !toolName.MatchString(name) || json.Unmarshal(args, &object) != nil {
		return fmt.Errorf("an earlier call is malformed: id %q, name %q, arguments %s", id, name, args)
	}
	p.open = append(p.open, id)
	return nil
}

func (p *pairing) answer(id string) error {
	at := slices.Index(p.open, id)
	if at < 0 {
		return fmt.Errorf("the result %q answers no call", id)
	}
	p.open = slices.Delete(p.open, at, at+1)
	return nil
}

func (p *pairing) settled() error {
	if len(p.open) > 0 {
		return fmt.Errorf("the calls %q have no results", p.open)
	}
	return nil
}

// unless returns the error that a rule is broken, if it is.
func unless(holds bool, rule string) error {
	if holds {
		return nil
	}
	return errors.New(rule)
}
