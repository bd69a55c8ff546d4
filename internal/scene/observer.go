package scene

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"deskbot/internal/desktop"
	"deskbot/internal/diag"
	"deskbot/internal/ocr"
)

// maxNodes is a window's budget of controls.
const maxNodes = 2500

// Observer reads one desktop. It is safe for concurrent use.
type Observer struct {
	Desk      desktop.Desktop
	Reader    *ocr.Reader
	TreeLimit time.Duration                       // a window's budget of time
	Shared    string                              // the folder in which refs and corrections are kept for this desktop
	Hides     func(app, class, title string) bool // whether a window is never seen
	Redact    func(string) string                 // changes a text that holds a secret
	// Recognize makes Redact cover a text that looks like the named secret, which was typed in its window or its field.
	Recognize func(name, text string, inField bool)

	Memo *Memo // may be nil
	// Trusting lets a window that a dialog blocks keep its tree from the Memo. It may have changed out of view since, so such
	// a scene is no baseline for an expectation.
	Trusting bool
}

// Sense says when a window's pixels are read.
type Sense int

// The senses, the cheapest first.
const (
	TreeOnly Sense = iota
	AsNeeded       // where the tree is missing, or known to leave things out
	AllSenses
)

// ObserveSteady observes the windows that choose picks, and then lists the windows again. If one of those opened, closed,
// moved or was renamed, the reading may mix two moments; if another came over them, its pixels may have passed for theirs.
// Such a reading is repeated, and after three tries it is returned marked as torn.
func (o *Observer) ObserveSteady(ctx context.Context, all Windows, list func(context.Context) (Windows, error),
	choose func(Windows) Windows, sense Sense,
) (s *Scene, err error) {
	var moved bool
	var crossed []*Pane // those whose cover changed
	for try := range 3 {
		chosen := choose(all)
		if s, err = o.Observe(ctx, all, chosen, sense); err != nil {
			return nil, err
		}
		if all, err = list(ctx); err != nil {
			return nil, err
		}
		moved = !samePlaces(chosen, choose(all))
		crossed = slices.DeleteFunc(slices.Clone(s.Panes), func(p *Pane) bool {
			return samePlaces(s.Windows.Over(p.Window, p.Window.Client), all.Over(p.Window, p.Window.Client))
		})
		// A browser's title changes with its page. Another's may be a clock, so it gets one more try only.
		retitled := try == 0 && !slices.EqualFunc(chosen, choose(all), func(a, b desktop.Window) bool { return a.Title == b.Title })
		if !moved && !retitled && len(crossed) == 0 {
			return s, nil
		}
	}
	for _, pane := range s.Panes {
		if moved || pane.Drawn && slices.Contains(crossed, pane) { // a cover does not affect a tree
			pane.Torn, pane.Partial = true, Title(pane.Window)+", or a window over it, keeps moving; observe again"
		}
	}
	return s, nil
}

func samePlaces(a, b Windows) bool {
	return slices.EqualFunc(a, b, func(a, b desktop.Window) bool { return a.ID == b.ID && a.Client == b.Client })
}

// Observe reads the members of one family, out of all windows. A member that has closed meanwhile is left out.
func (o *Observer) Observe(ctx context.Context, all, family Windows, sense Sense) (*Scene, error) {
	s := &Scene{Windows: all, Panes: make([]*Pane, len(family))}
	trees := make([]desktop.Tree, len(family))
	o.Memo.keepOnly(all)
	var group errgroup.Group
	for i, w := range family {
		s.Panes[i] = &Pane{Window: w}
		group.Go(diag.Guarded(func() (err error) {
			trees[i], err = o.readPane(ctx, all, s.Panes[i])
			if errors.Is(err, desktop.ErrGone) {
				s.Panes[i].Window.Minimized, err = true, nil
			}
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	adoptMenuItems(family, trees)
	for i, pane := range s.Panes {
		if trees[i].Root != nil {
			pane.markUnexplained(trees[i].Root)
			pane.Top = flatten(trees[i].Root.Children, pane.Window.Client)
			pane.tree = trees[i].Root
			pane.HasTree = len(pane.Top) > 0
			pane.Loading = firstNode(pane.tree, func(n *desktop.Node) bool { return n.State.Has(desktop.Loading) }) != nil
		}
		if err := o.readChoices(ctx, pane); err != nil {
			return nil, err
		}
		secrets := o.typedSecrets(pane.Window) // which cannot be blanked in a picture without being read
		wanted := sense == AllSenses || (sense == AsNeeded || len(secrets) > 0) && (!pane.HasTree || trees[i].Sparse || hasCanvas(pane.Top))
		if wanted && pane.Picture != nil && !pane.Hung {
			if err := o.readPixels(ctx, pane); err != nil {
				return nil, err
			}
		}
		pane.arrange()
		o.recognizeSecrets(pane, secrets)
	}
	return s, nil
}

// readPane takes a pane's picture and returns its tree.
func (o *Observer) readPane(ctx context.Context, all Windows, pane *Pane) (tree desktop.Tree, err error) {
	w := pane.Window
	switch {
	case o.Hidden(w):
		pane.Partial = Title(w) + " is deskbot's own or listed in safety.hide_apps, and is not looked at"
		return tree, nil
	case w.Minimized:
		pane.Partial = Title(w) + " is minimised; focus it to see it"
		return tree, nil
	}
	if pane.Picture, err = o.Capture(ctx, all, w); err != nil || w.ID == 0 {
		return tree, err
	}
	limited, cancel := context.WithTimeout(ctx, o.TreeLimit)
	defer cancel()
	if !w.Hung {
		tree, err = o.readTree(limited, all, pane)
	}
	pane.Opening = tree.Modals > len(all.Where(func(o desktop.Window) bool { return o.PID == w.PID && (o.Modal || o.Kind == desktop.KindDialog) }))
	switch {
	case ctx.Err() != nil:
		return tree, ctx.Err()
	case w.Hung || errors.Is(err, context.DeadlineExceeded):
		pane.Hung = true
		pane.Partial = fmt.Sprintf("%s does not answer: %s is busy or hung; wait, or work in another window", Title(w), w.App)
	case tree.Partial && (tree.TimedOut || limited.Err() != nil):
		pane.TimedOut, pane.Partial = true, Title(w)+" answers too slowly to be read whole; observe again"
	case tree.Partial:
		pane.Long, pane.Partial = true, "only the visible part of "+Title(w)+" was read; scroll to see more"
	case errors.Is(err, desktop.ErrGone):
		return tree, err
	}
	return tree, nil // whatever else kept the tree away, the pixels are still there
}

func (o *Observer) readTree(ctx context.Context, all Windows, pane *Pane) (desktop.Tree, error) {
	_, blocked := all.Blocker(pane.Window)
	if tree, kept := o.Memo.tree(pane); kept && blocked && o.Trusting {
		pane.Remembered, tree.Modals = true, 0 // the dialog's own tree counts them anew
		return tree, nil
	}
	tree, err := o.Desk.Tree(ctx, pane.Window, maxNodes)
	if blocked && err == nil && ctx.Err() == nil {
		o.Memo.keepTree(pane, tree)
	}
	return tree, err
}

// Capture returns w's client area as it is drawn, also where other windows cover it. What cannot be had is blank.
// Secrets in it are not yet blanked.
func (o *Observer) Capture(ctx context.Context, all Windows, w desktop.Window) (*image.RGBA, error) {
	covers := all.Over(w, w.Client)
	switch {
	case w.Client.Empty():
		return nil, desktop.ErrGone
	case w.ID == 0: // the bare desktop, which lies under everything
		covers = all.Where(func(o desktop.Window) bool { return !o.Minimized })
	case len(covers) > 0:
		picture, err := o.Desk.CaptureWindow(ctx, w)
		if err == nil && picture.Rect.Overlaps(w.Client) {
			return Crop(picture, w.Client), nil
		} else if errors.Is(err, desktop.ErrGone) {
			return nil, err
		}
	}
	picture, err := o.Desk.Capture(ctx, w.Client)
	if err != nil {
		return nil, err
	}
	for _, cover := range covers { // another window's text must not pass for this one's
		blank(picture, cover.Frame)
	}
	return picture, nil
}

// readPixels adds what OCR finds to a pane. Without the models, the pane says so and the scene goes on.
func (o *Observer) readPixels(ctx context.Context, pane *Pane) error {
	known := knownIn(pane.tree, pane.Top)
	nodes, err := o.findDrawn(ctx, pane, spokenFor(known))
	if errors.Is(err, ocr.ErrNoModels) {
		pane.Long, pane.Partial = false, fmt.Sprintf("what %s draws itself cannot be read: %v", Title(pane.Window), err)
		return nil
	} else if err != nil {
		return err
	}
	pane.Drawn = true
	walk(pane.Top, func(e *Element) {
		if e.Role == desktop.RoleCanvas {
			pane.areas = append(pane.areas, &Element{Role: e.Role, Box: e.Box, State: e.State, Node: e.Node, Pane: pane})
		}
	})
	for _, n := range nodes {
		if IsMenu(pane.Window) { // the arrow of a submenu
			n.Name = strings.TrimRight(n.Name, " >›▶►")
		}
	}
	pane.Top = merge(pane.Top, known, pane.withoutIcon(flatten(nodes, pane.Window.Client)))
	return nil
}

func (o *Observer) findDrawn(ctx context.Context, pane *Pane, skipped []image.Rectangle) ([]*desktop.Node, error) {
	if nodes, kept := o.Memo.nodes(pane, skipped); kept {
		return nodes, nil
	}
	nodes, err := drawnNodes(ctx, o.Reader, pane.Picture, max(pane.Window.Scale, 1), skipped...)
	if err == nil {
		o.Memo.keepNodes(pane, skipped, nodes)
	}
	return nodes, err
}

// Crop returns the part of picture within r, sharing its pixels.
func Crop(picture *image.RGBA, r image.Rectangle) *image.RGBA {
	return picture.SubImage(r).(*image.RGBA)
}

func hasCanvas(elements []*Element) bool {
	return slices.ContainsFunc(elements, func(e *Element) bool {
		return e.Role == desktop.RoleCanvas && e.Box.Dx() > 48 && e.Box.Dy() > 16 || hasCanvas(e.Children)
	})
}

// adoptMenuItems moves the items of each open menu out of its owner's tree, where some toolkits hang them.
func adoptMenuItems(family Windows, trees []desktop.Tree) {
	for i, menu := range family {
		if !IsMenu(menu) {
			continue
		}
		var items []*desktop.Node
		for j := i + 1; j < len(family); j++ {
			if trees[j].Root != nil {
				items = append(items, takeItems(trees[j].Root, menu.Frame, false)...)
			}
		}
		if own := trees[i].Root; len(items) > 0 && (own == nil || len(own.Children) == 0) {
			trees[i].Root = &desktop.Node{Children: items}
		}
	}
}

// takeItems removes and returns the items within frame that hang under a menu item or combo box.
func takeItems(n *desktop.Node, frame image.Rectangle, inPopup bool) (taken []*desktop.Node) {
	inPopup = inPopup || n.Role == desktop.RoleMenuItem || n.Role == desktop.RoleComboBox
	n.Children = slices.DeleteFunc(n.Children, func(child *desktop.Node) bool {
		isItem := child.Role == desktop.RoleMenuItem || child.Role == desktop.RoleOption
		if inPopup && isItem && Centre(child.Bounds).In(frame) {
			taken = append(taken, child)
			return true
		}
		taken = append(taken, takeItems(child, frame, inPopup)...)
		return false
	})
	return taken
}
