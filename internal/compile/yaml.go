package compile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/routine"
)

func render(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return out.Bytes(), err
}

// nodeOf turns JSON into YAML on one line, in the same order, with quotes only where they are needed.
func nodeOf(data json.RawMessage) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var next func() *yaml.Node
	next = func() *yaml.Node {
		token, _ := decoder.Token() // it is our own
		switch token := token.(type) {
		case json.Delim:
			n := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
			if token == '[' {
				n.Kind = yaml.SequenceNode
			}
			for decoder.More() {
				n.Content = append(n.Content, next())
			}
			_, _ = decoder.Token()
			return n
		case string:
			n := text(token)
			if strings.ContainsAny(token, "\n\t") || strings.Contains(token, "{{") && !strings.Contains(token, `\`) {
				n.Style = yaml.DoubleQuotedStyle
			}
			return n
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(action.Encode(token))}
	}
	return next()
}

// nodeOfValue writes a routine's value on one line.
func nodeOfValue(v *routine.Value) *yaml.Node {
	switch {
	case v.Kind == routine.Scalar && string(v.Literal) == v.Text:
		return nodeOf(v.Literal)
	case v.Kind == routine.Scalar:
		return nodeOf(action.Encode(v.Text))
	}
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	if v.Kind == routine.Map {
		n.Kind = yaml.MappingNode
	}
	for _, item := range v.Items {
		if v.Kind == routine.Map {
			n.Content = append(n.Content, text(item.Key))
		}
		n.Content = append(n.Content, nodeOfValue(item))
	}
	return n
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// field returns the value of a map's key, or nil.
func field(n *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func setField(n *yaml.Node, key string, value *yaml.Node) {
	if old := field(n, key); old != nil {
		*old = *value
	} else {
		n.Content = append(n.Content, text(key), value)
	}
}
