package routine

import (
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/shell"
)

// maxNodes bounds a file whose aliases multiply it, or lead back into themselves.
const maxNodes = 100_000

// Kind is the shape of a Value.
type Kind int

// The kinds.
const (
	Scalar Kind = iota
	List
	Map
)

// Value is data as it is written in a routine. Its texts may hold placeholders.
type Value struct {
	Kind  Kind
	Key   string   // in the map that holds it
	Line  int      // of the key, if it has one
	Items []*Value // of a list or map, in order
	At    [2]int   // the line and column of its node, by which an editor finds it in the file

	// A scalar is kept both ways, since only the tool's schema says whether 1.50 is a text or a number.
	Text    string
	Literal json.RawMessage
}

func textValue(key, text string) *Value {
	return &Value{Key: key, Text: text, Literal: action.Encode(text)}
}

// Get returns a map's entry, or nil. It may be called on any value, and on nil.
func (v *Value) Get(key string) *Value {
	for _, entry := range v.entries() {
		if entry.Key == key {
			return entry
		}
	}
	return nil
}

func (v *Value) entries() []*Value {
	if v == nil || v.Kind != Map {
		return nil
	}
	return v.Items
}

// each visits a list's items, or a single value as a list of one.
func (v *Value) each(visit func(*Value) error) error {
	items := v.Items
	if v.Kind != List && string(v.Literal) != "null" {
		items = []*Value{v}
	}
	for _, item := range items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// all lists v and every value below it.
func (v *Value) all() []*Value {
	if v == nil {
		return nil
	}
	all := []*Value{v}
	for _, item := range v.Items {
		all = append(all, item.all()...)
	}
	return all
}

// valueOf converts a node, and expands its aliases. An unquoted {{name}}, which to YAML is a map in a map, becomes a text.
func (r *Routine) valueOf(n *yaml.Node, budget *int) (*Value, error) {
	*budget--
	v := &Value{Line: n.Line, At: [2]int{n.Line, n.Column}}
	switch {
	case *budget < 0:
		return nil, r.errorAt(n.Line, "the routine has over %d values, counting each alias anew", maxNodes)
	case n.Kind == yaml.AliasNode:
		target, err := r.valueOf(n.Alias, budget)
		if err == nil {
			target.At = v.At
		}
		return target, err
	case n.Kind == yaml.ScalarNode:
		v.Text, v.Literal = n.Value, literal(n)
		return v, nil
	case n.Kind == yaml.SequenceNode:
		v.Kind = List
	case len(n.Content) == 2 && len(n.Content[0].Content) == 2:
		v = textValue("", "{{"+n.Content[0].Content[0].Value+"}}")
		v.Line = n.Line
		return v, nil
	default:
		v.Kind = Map
	}
	var key *Value
	seen := map[string]bool{}
	for i, child := range n.Content {
		item, err := r.valueOf(child, budget)
		switch {
		case err != nil:
			return nil, err
		case v.Kind == List:
			v.Items = append(v.Items, item)
		case i%2 == 0 && seen[item.Text]:
			return nil, r.errorAt(child.Line, "%s is given twice", item.Text)
		case i%2 == 0:
			key, seen[item.Text] = item, true
		default:
			item.Key, item.Line = key.Text, key.Line
			v.Items = append(v.Items, item)
		}
	}
	return v, nil
}

// literal writes a scalar as what YAML takes it for, except that a number which JSON would spell otherwise is a text.
func literal(n *yaml.Node) json.RawMessage {
	var state bool
	switch {
	case n.Tag == "!!null":
		return json.RawMessage("null")
	case n.Tag == "!!bool" && n.Decode(&state) == nil:
		return action.Encode(state)
	case n.Tag == "!!str":
		return action.Encode(n.Value)
	}
	return bareJSON(n.Value)
}

// bareJSON leaves a number, a truth value or null as it is, and quotes anything else.
func bareJSON(text string) json.RawMessage {
	if json.Valid([]byte(text)) && !strings.ContainsAny(text, `{["`) {
		return json.RawMessage(text)
	}
	return action.Encode(text)
}

// inline writes v on one line, with the values if there are any. Comments and a target's fallbacks are left out.
func (v *Value) inline(values Values) string {
	var parts []string
	for _, item := range v.Items {
		if v.Kind == List {
			parts = append(parts, item.inline(values))
		} else if item.Key != "comment" && item.Key != "or" {
			parts = append(parts, item.Key+": "+item.inline(values))
		}
	}
	text := v.Text
	if values != nil {
		text = fillPlain(text, values)
	}
	switch {
	case v.Kind == Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Kind == List:
		return "[" + strings.Join(parts, ", ") + "]"
	case shell.IsWord(text):
		return text
	}
	return strconv.QuoteToGraphic(text)
}
