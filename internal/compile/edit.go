package compile

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	"deskbot/internal/routine"
)

// edit returns a routine's file with a change, and the difference. The file keeps its comments.
func edit(r *routine.Routine, change func(root *yaml.Node)) (file []byte, diff string, err error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(r.Source, &doc); err != nil {
		return nil, "", err
	}
	change(doc.Content[0])
	if file, err = render(&doc); err != nil {
		return nil, "", err
	}
	if _, err := routine.Parse(file, r.Path); err != nil {
		return nil, "", err
	}
	return file, udiff.Unified(r.Path, r.Path, string(r.Source), string(file)), nil
}

// findStep returns the list that holds a step, and its place there. The list is nil if there is none.
func findStep(n *yaml.Node, step *routine.Step) (list *yaml.Node, at int) {
	for i, child := range n.Content {
		if n.Kind == yaml.SequenceNode && child.Kind != yaml.SequenceNode && [2]int{child.Line, child.Column} == step.Source.At {
			return n, i
		}
		if list, at := findStep(child, step); list != nil {
			return list, at
		}
	}
	return nil, 0
}

// prepend puts an item first in the list under a key, which may be missing or hold a single item.
func prepend(n *yaml.Node, key string, item *yaml.Node, style yaml.Style) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	old := field(n, key)
	switch {
	case old == nil || old.Tag == "!!null":
	case old.Kind == yaml.SequenceNode:
		list = new(*old)
	default:
		list.Content = []*yaml.Node{new(*old)}
	}
	list.Content = slices.Insert(list.Content, 0, item)
	setField(n, key, list)
}

// Rename returns a routine's file with another name in it.
func Rename(r *routine.Routine, name string) ([]byte, error) {
	if r.Declares("name") {
		file, _, err := edit(r, func(root *yaml.Node) {
			old := field(root, "name")
			old.Value, old.Tag = name, "!!str"
		})
		return file, err
	}
	return r.Source, nil
}
