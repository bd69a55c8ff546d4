package compile

import (
	"context"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/action"
	"deskbot/internal/routine"
)

// StepChange is what a person changes in a step. What is nil stays as it is.
type StepChange struct {
	Target   *action.Target // takes the place of the whole target
	Caption  *string        // the target's name; empty removes the target
	Value    *string        // what it types, chooses or presses
	Expect   *string        // the text that must show afterwards; empty removes it
	Optional *bool
	Param    string // turns the value into a parameter of this name
}

// ValueKey names the argument that holds what an action enters, or is "".
func ValueKey(tool string) string {
	return map[string]string{
		"type": "text", "select": "value", "key": "keys", "launch": "app", "notify": "text", "write_file": "content",
	}[tool]
}

// editStep returns a routine's file after a change in the list that holds a step. Parameters that lose their last use go.
func editStep(r *routine.Routine, step *routine.Step, change func(root, list *yaml.Node, at int)) ([]byte, error) {
	found := false
	file, _, err := edit(r, func(root *yaml.Node) {
		list, at := findStep(root, step)
		found = list != nil
		if found {
			change(root, list, at)
		}
	})
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, action.Errorf(action.BadArguments, "this step stands in no list of its own, so it can be changed only in the file")
	}
	changed, err := routine.Parse(file, r.Path)
	if err != nil {
		return nil, err
	}
	unused := slices.DeleteFunc(changed.ParamNames(), func(name string) bool { return changed.Uses(name) || !r.Uses(name) })
	if len(unused) > 0 {
		file, _, err = edit(changed, func(root *yaml.Node) { dropParams(root, unused) })
	}
	return file, err
}

func paramList(root *yaml.Node) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	switch old := field(root, "params"); {
	case old == nil:
		at := slices.IndexFunc(root.Content, func(n *yaml.Node) bool { return n == field(root, "steps") })
		root.Content = slices.Insert(root.Content, at-1, text("params"), list)
		return list
	case old.Kind == yaml.SequenceNode:
		return old
	case old.Tag != "!!null":
		list.Content = []*yaml.Node{new(*old)}
	}
	setField(root, "params", list)
	return field(root, "params")
}

func dropParams(root *yaml.Node, names []string) {
	list := paramList(root)
	list.Content = slices.DeleteFunc(list.Content, func(n *yaml.Node) bool {
		if n.Kind == yaml.MappingNode {
			n = field(n, "name")
		}
		return slices.Contains(names, n.Value)
	})
}

// setKept is setField that keeps the comments around the old value.
func setKept(n *yaml.Node, key string, value *yaml.Node) {
	if old := field(n, key); old != nil {
		value.HeadComment, value.LineComment, value.FootComment = old.HeadComment, old.LineComment, old.FootComment
	}
	setField(n, key, value)
}

func dropField(n *yaml.Node, key string) {
	if at := slices.Index(n.Content, field(n, key)); at > 0 {
		n.Content = slices.Delete(n.Content, at-1, at+1)
	}
}

// ownMap returns the map under a key, which it makes if there is none. A map that other steps share is copied.
func ownMap(n *yaml.Node, key string, written *routine.Value) *yaml.Node {
	switch old := field(n, key); {
	case written == nil || written.Kind != routine.Map:
		setKept(n, key, &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle})
	case old.Kind == yaml.AliasNode:
		setKept(n, key, nodeOfValue(written))
	}
	return field(n, key)
}

func quotedText(value string) *yaml.Node { return nodeOf(action.Encode(value)) }

// ChangeStep returns a routine's file with a step changed. Like every edit, it keeps the file's comments.
func ChangeStep(r *routine.Routine, step *routine.Step, change StepChange) ([]byte, error) {
	if err := change.check(); err != nil {
		return nil, err
	}
	return editStep(r, step, func(root, list *yaml.Node, at int) {
		if list.Content[at].Kind == yaml.AliasNode {
			list.Content[at] = nodeOfValue(step.Source)
		}
		change.apply(r, root, list.Content[at], step)
	})
}

func (c StepChange) check() error {
	if c.Param == "" {
		return nil
	}
	return checkParams(routine.Values{c.Param: "value"})
}

func (c StepChange) apply(r *routine.Routine, root, node *yaml.Node, step *routine.Step) {
	switch {
	case c.Target != nil:
		setKept(node, "target", nodeOf(action.Encode(c.Target)))
	case c.Caption == nil:
	case *c.Caption == "":
		dropField(node, "target")
	default:
		written := step.Source.Get("target")
		if written.Get("text") == nil {
			written = nil // it was found by something else than a name
		}
		target := ownMap(node, "target", written)
		setKept(target, "text", quotedText(*c.Caption))
		dropField(target, "or") // those are pictures of the old control
	}
	key := ValueKey(step.Action)
	if c.Value != nil && key == "keys" {
		setKept(node, key, nodeOf(action.Encode(strings.Split(*c.Value, "+"))))
	} else if c.Value != nil {
		setKept(node, key, quotedText(*c.Value))
	}
	if c.Expect != nil {
		expect := ownMap(node, "expect", step.Source.Get("expect"))
		setKept(expect, "text", quotedText(*c.Expect))
		if *c.Expect == "" {
			dropField(expect, "text")
		}
		if len(expect.Content) == 0 {
			dropField(node, "expect")
		}
	}
	if c.Optional != nil {
		setKept(node, "optional", nodeOf(action.Encode(true)))
		if !*c.Optional {
			dropField(node, "optional")
		}
	}
	if c.Param != "" {
		setKept(node, key, quotedText("{{"+c.Param+"}}"))
		if !slices.Contains(r.ParamNames(), c.Param) {
			list := paramList(root)
			list.Content = append(list.Content, text(c.Param))
		}
		if constant := step.Argument(key); strings.TrimSpace(constant) != "" {
			followParam(field(root, "steps"), bindingsOf(routine.Values{c.Param: constant}), false)
		}
	}
}

// followParam lets the texts that are expected follow a constant which has become a parameter.
func followParam(n *yaml.Node, bound bindings, expected bool) {
	for i, child := range n.Content {
		key := ""
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			key = n.Content[i-1].Value
		}
		if expected && key == "text" && child.Kind == yaml.ScalarNode {
			followed := routine.Rewrite(child.Value, bound.plain, func(name string) string { return "{{" + name + "}}" })
			if followed != child.Value {
				setKept(n, key, quotedText(followed))
			}
		}
		followParam(child, bound, expected || key == "expect" || key == "dialog" || key == "rejected")
	}
}

// AddStep returns a routine's file with a new action after a step.
func AddStep(r *routine.Routine, after *routine.Step, tool string, change StepChange) ([]byte, error) {
	if err := change.check(); err != nil {
		return nil, err
	}
	return editStep(r, after, func(root, list *yaml.Node, at int) {
		node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{text("action"), text(tool)}}
		if window := after.Source.Get("window"); window != nil {
			setField(node, "window", nodeOfValue(window))
		}
		change.apply(r, root, node, &routine.Step{Action: tool})
		list.Content = slices.Insert(list.Content, at+1, node)
	})
}

// MoveStep returns a routine's file in which a step has changed places with the one before it, or after it.
func MoveStep(r *routine.Routine, step *routine.Step, up bool) ([]byte, error) {
	return editStep(r, step, func(_, list *yaml.Node, at int) {
		other := min(at+1, len(list.Content)-1)
		if up {
			other = max(at-1, 0)
		}
		list.Content[at], list.Content[other] = list.Content[other], list.Content[at]
	})
}

// RemoveStep returns a routine's file without a step. The comments above and below it stay, as they may head a section.
func RemoveStep(r *routine.Routine, step *routine.Step) ([]byte, error) {
	return editStep(r, step, func(root, list *yaml.Node, at int) {
		gone := list.Content[at]
		list.Content = slices.Delete(list.Content, at, at+1)
		heir := &root.FootComment
		if at < len(list.Content) {
			heir = &list.Content[at].HeadComment
		}
		*heir = strings.TrimSpace(strings.TrimSpace(gone.HeadComment+"\n"+gone.FootComment) + "\n" + *heir)
	})
}

// Describe returns a routine's file with another description.
func Describe(r *routine.Routine, description string) ([]byte, error) {
	file, _, err := edit(r, func(root *yaml.Node) { setKept(root, "description", quotedText(description)) })
	return file, err
}

// OnlyStep returns a routine that takes one step of another, for trying it. It is not saved.
func OnlyStep(r *routine.Routine, step *routine.Step) (*routine.Routine, error) {
	file, _, err := edit(r, func(root *yaml.Node) {
		for _, key := range []string{"setup", "popups", "recover", "key", "group"} {
			dropField(root, key)
		}
		setField(root, "name", text(r.Name))
		only := nodeOfValue(step.Source)
		dropField(only, "optional") // a target that is missing is what the person wants to hear of
		setField(root, "steps", &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{only}})
		dropParams(root, slices.DeleteFunc(r.ParamNames(), func(name string) bool {
			return step.Source.Mentions(name) || (&routine.Value{Text: strings.Join(r.Windows, "\n")}).Mentions(name)
		}))
	})
	if err != nil {
		return nil, err
	}
	return routine.Parse(file, r.Path+".step") // an approval is kept by the file's name
}

// TargetAt returns the target that a recording would give a place in a picture, and keeps its pictures beside the routine.
func (c *Compiler) TargetAt(ctx context.Context, r *routine.Routine, at *action.Place, picture *image.RGBA) (*action.Target, error) {
	dir, file := filepath.Split(r.Path)
	w := c.writer(strings.TrimSuffix(file, filepath.Ext(file)), nil, nil, nil)
	asked := action.Target{Ref: "picked"}
	if at.Control == nil {
		asked = action.Target{X: &at.Point[0], Y: &at.Point[1]}
	}
	target, err := w.targetFor(ctx, place{asked, at.Control, at.Window, at.Point.Pt(), picture})
	if err != nil {
		return nil, err
	}
	return &target, w.writePictures(filepath.Clean(dir))
}
