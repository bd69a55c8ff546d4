package routine

import (
	"context"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/engine"
)

// Node is a statement as an editor shows it.
type Node struct {
	*Step
	Control bool     // it is no action. Action then names its kind, and Args has what is not a step
	Blocks  [][]Node // the steps inside it: those of then and of else, or a body
	Callee  *Routine // what it runs, once the routine is linked
}

// Tree is a routine's statements, by section.
type Tree struct{ Setup, Popups, Steps, Recover []Node }

// Tree returns the statements of the routine's own file.
func (r *Routine) Tree() Tree {
	tree := Tree{Setup: nodesOf(r.setup), Steps: nodesOf(r.body), Recover: nodesOf(r.recover)}
	for _, p := range r.popups {
		tree.Popups = append(tree.Popups, Node{Step: p.step, Control: true, Blocks: [][]Node{nodesOf(p.body)}})
	}
	return tree
}

func nodesOf(block []statement) (nodes []Node) {
	for _, s := range block {
		node := Node{Step: s.head(), Control: s.head().control}
		for _, inner := range s.blocks() {
			node.Blocks = append(node.Blocks, nodesOf(inner))
		}
		if c, isCall := s.(*call); isCall {
			node.Callee = c.callee
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// All lists every node of the tree, each before those inside it.
func (t Tree) All() []Node { return flatten(slices.Concat(t.Setup, t.Popups, t.Steps, t.Recover)) }

func flatten(nodes []Node) (all []Node) {
	for _, node := range nodes {
		all = append(append(all, node), flatten(slices.Concat(node.Blocks...))...)
	}
	return all
}

// Caption is the name of the step's target, or "".
func (s *Step) Caption() string { return s.caption() }

// Argument returns an argument's text. A list's items are joined with +.
func (s *Step) Argument(name string) string { return s.argument(name) }

// TypesPassword reports a step that types a password which stands in the file itself.
func (s *Step) TypesPassword() bool {
	varies := slices.ContainsFunc(split(s.argument("text")), func(part segment) bool { return part.kind != plainText })
	return s.Action == "type" && !varies && (&action.Control{Name: s.caption()}).TakesPassword()
}

// Template returns the file of the first picture by which the step finds its target, or "".
func (s *Step) Template() string {
	if len(s.pictures) == 0 {
		return ""
	}
	return s.owner.resolve(s.pictures[0].Text)
}

// Inline writes the value on one line, as the file would.
func (v *Value) Inline() string { return v.inline(nil) }

// Mentions reports whether a parameter stands anywhere in the value.
func (v *Value) Mentions(param string) bool {
	return slices.ContainsFunc(v.all(), func(part *Value) bool {
		return slices.ContainsFunc(split(part.Text), func(s segment) bool {
			return s == segment{placeholder, param} || s.kind == cellRef && strings.HasSuffix(s.text, "."+param)
		})
	})
}

// Uses reports whether the routine does anything with a parameter.
func (r *Routine) Uses(param string) bool {
	return r.root.Mentions(param) || r.Key == param || r.Group == param
}

// Rewrite changes a text of a routine: what stands for itself by plain, and each placeholder, given its name, by named.
func Rewrite(template string, plain, named func(string) string) string {
	var out strings.Builder
	for _, part := range split(template) {
		switch part.kind {
		case plainText:
			out.WriteString(plain(part.text))
		case secretRef:
			out.WriteString(named(strings.Trim(part.text, "{}")))
		default:
			out.WriteString(named(part.text))
		}
	}
	return out.String()
}

// IsSecret reports a parameter whose value is not to be shown or stored.
func (r *Routine) IsSecret(param string) bool {
	if r.linkErr != nil || slices.ContainsFunc(r.calls, func(c *call) bool { return c.callee == nil }) {
		return r.secretParams()[param]
	}
	return newSession(&shared{}, r).Secret(param)
}

// Files lists the routine's file and pictures, and those of the routines that it runs. It must be linked.
func (r *Routine) Files() (paths []string) {
	for _, member := range r.family() {
		paths = append(append(paths, member.Path), member.picturePaths()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Inspect opens a session that only checks values. It must not be run.
func (rn *Runner) Inspect(ctx context.Context, e *engine.Engine, r *Routine) (*Session, error) {
	return rn.open(ctx, e, r)
}

type approvalKey struct{}

// BeingApproved returns the routine about which an approver is asked under ctx, or nil.
func BeingApproved(ctx context.Context) *Routine {
	r, _ := ctx.Value(approvalKey{}).(*Routine)
	return r
}
