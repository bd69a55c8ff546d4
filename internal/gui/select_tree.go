package gui

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// openingTime is how long a node gets to open before the next key is tried.
const openingTime = 400 * time.Millisecond

// treeWalk follows a path down a tree, or looks for one item of a list. Every toolkit shows a node's level by its indent.
type treeWalk struct {
	*scroller
	path []string
}

func (s *selection) planWalk(holder *scene.Element, path []string) error {
	s.walk, s.reached = &treeWalk{s.scrollerOf(holder), path}, isChosen
	s.at = locate.SpotOf(holder)
	return s.Check(s.at, toPress.Checks)
}

// performWalk opens each level, and clicks the last node unless it is chosen already.
func (s *selection) performWalk(ctx context.Context, result *action.Result) (err error) {
	w := s.walk
	s.reportTarget(result, s.at)
	if err := w.toTop(ctx); err != nil {
		return err
	}
	var node *scene.Element
	for depth, name := range w.path {
		if depth > 0 {
			if node, err = w.open(ctx, node); err != nil {
				return err
			}
		}
		if node, err = w.child(ctx, node, name); err != nil {
			return err
		}
	}
	s.origin = node
	if isChosen(node) {
		return nil
	}
	s.last, err = w.clickNode(ctx, node)
	if err == nil {
		s.origin = s.last.Element
		s.reportTarget(result, s.last)
	}
	return err
}

func (w *treeWalk) clickNode(ctx context.Context, node *scene.Element) (*locate.Spot, error) {
	at := locate.SpotOf(node)
	intent := action.Intent{Tool: "select", Effect: action.Write, Choice: []string{node.Name}}
	w.aimAt(&intent, "select", at)
	if err := cmp.Or(w.Scope.Permit(intent), w.Check(at, toPress.Checks)); err != nil {
		return nil, action.AsError(err)
	}
	at, err := w.ready(ctx, at, toPress)
	if err != nil {
		return nil, err
	}
	return at, w.click(ctx, at, leftClick)
}

// nodes returns what names each row: the item itself, or its first cell with a text.
func nodes(items []*scene.Element) []*scene.Element {
	named := slices.Clone(items)
	for i, item := range items {
		if at := slices.IndexFunc(item.Children, func(cell *scene.Element) bool { return cell.Name != "" }); item.Is(desktop.RoleRow) && at >= 0 {
			named[i] = item.Children[at]
		}
	}
	return named
}

// deeper compares the levels of two nodes.
func deeper(a, b *scene.Element) int {
	gap := a.Box.Min.X - b.Box.Min.X
	if max(gap, -gap) <= int(6*max(a.Pane.Window.Scale, 1)) {
		return 0
	}
	return gap
}

// placeOf returns the rows in view, and where among them a node is now; or -1.
func (w *treeWalk) placeOf(node *scene.Element) ([]*scene.Element, int) {
	rows := nodes(w.items())
	at := -1
	distance := func(e *scene.Element) int { return max(e.Box.Min.Y-node.Box.Min.Y, node.Box.Min.Y-e.Box.Min.Y) }
	for i, row := range rows {
		if scene.SameName(row.Name, node.Name) && deeper(row, node) == 0 && (at < 0 || distance(row) < distance(rows[at])) {
			at = i
		}
	}
	return rows, at
}

// open makes a node show its children, and returns it as it is then. Right does so in most trees.
func (w *treeWalk) open(ctx context.Context, node *scene.Element) (*scene.Element, error) {
	shows := func() error {
		rows, at := w.placeOf(node)
		if at >= 0 {
			node = rows[at]
		}
		if at >= 0 && (at+1 < len(rows) && deeper(rows[at+1], node) > 0 || at+1 == len(rows) && node.State.Has(desktop.Expanded)) {
			return nil
		}
		return poll.NotYet(action.TargetNotFound, "nothing opened below %s", node)
	}
	if shows() == nil {
		return node, nil
	}
	if !isChosen(node) || !node.State.Has(desktop.Focused) { // a click on the current node would rename it
		if _, err := w.clickNode(ctx, node); err != nil {
			return nil, err
		}
	}
	// GTK's take Plus, which would be text to a cell that is no node, or Shift+Right, which opens every level.
	other := desktop.Chord{desktop.Shift, desktop.ArrowRight}
	if node.State.Has(desktop.Expandable) {
		other = desktop.Chord{"+"}
	}
	var err error
	for _, try := range []struct {
		keys desktop.Chord
		wait time.Duration
	}{{desktop.Chord{desktop.ArrowRight}, openingTime}, {other, w.Timeout.Or(w.SettleLimit())}} {
		if !node.State.Has(desktop.Expanded) {
			if err := w.pressKeys(ctx, node.Pane.Window, try.keys); err != nil {
				return nil, err
			}
		}
		err = poll.Until(ctx, try.wait, func() error { return cmp.Or(w.AwaitStill(ctx, node.Pane.Window), w.Reread(ctx), shows()) })
		if rows, at := w.placeOf(node); err != nil && at >= 0 && at == len(rows)-1 { // its children may be out of view
			if moved, _ := w.turn(ctx, image.Pt(0, 1)); moved {
				err = shows()
			}
		}
		if action.CodeOf(err) != action.TargetNotFound {
			break
		}
	}
	return node, err
}

// child finds a node by its name among those right below a parent, or at the top of the tree. A program may still be
// fetching them.
func (w *treeWalk) child(ctx context.Context, parent *scene.Element, name string) (found *scene.Element, err error) {
	err = poll.Until(ctx, w.Timeout.Or(w.SettleLimit()), func() (err error) {
		found, err = w.searchChildren(ctx, parent, name)
		if found != nil || err != nil {
			return err
		}
		missing := action.Errorf(action.TargetNotFound, "nothing is named %s in %s", scene.Quote(name), cmp.Or(parent, w.holder))
		if parent == nil {
			return missing
		}
		if _, at := w.placeOf(parent); at < 0 || w.Reread(ctx) != nil {
			return missing
		}
		return poll.Retry(missing)
	})
	return found, err
}

func (w *treeWalk) searchChildren(ctx context.Context, parent *scene.Element, name string) (found *scene.Element, err error) {
	start := 0
	if parent != nil {
		_, at := w.placeOf(parent)
		start = at + 1
	}
	var first *scene.Element // of the children, which has their indent
	var matches []*scene.Element
	visit := func(items []*scene.Element, top int) (done bool) {
		rows := nodes(items)
		matches = nil
		for _, row := range rows[min(max(start-top, 0), len(rows)):] {
			if parent != nil && deeper(row, parent) <= 0 {
				return true
			}
			first = cmp.Or(first, row)
			if scene.SameName(row.Name, name) && (len(w.path) == 1 || deeper(row, first) <= 0) {
				matches = append(matches, row)
			}
		}
		return len(matches) > 0 && matches[0] != rows[len(rows)-1] // the last row may be cut
	}
	_, err = w.scan(ctx, visit)
	switch {
	case err != nil || len(matches) == 0:
		return nil, err
	case len(matches) > 1:
		return nil, w.Observer.Explain(ctx, w.Now, &scene.Miss{
			Code: action.AmbiguousTarget, Detail: "more than one item is named " + scene.Quote(name), Elements: matches,
		})
	}
	return matches[0], nil
}
