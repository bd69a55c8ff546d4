package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// spot is where a target was found, in the operation's latest observation.
type spot struct {
	window  desktop.Window
	element *scene.Element // what is there, if anything is known of it
	box     image.Rectangle
	point   image.Point
	via     string

	// target is set if the place was not found as an element, so that finding it again means searching again.
	target *action.Target
	// picture is the window when a vision model chose the point, which holds only while the pixels there stay the same.
	picture *image.RGBA
}

func spotOf(e *scene.Element) *spot {
	return &spot{window: e.Pane.Window, element: e, box: e.Box, point: e.Point(), via: e.Via()}
}

// spotAt is the middle of a box in the observed family, with what lies there.
func (o *operation) spotAt(box image.Rectangle, via string, target action.Target) (*spot, error) {
	point := scene.Centre(box)
	for _, pane := range o.now.Panes {
		if point.In(pane.Window.Frame) {
			return &spot{window: pane.Window, element: pane.At(point), box: box, point: point, via: via, target: &target}, nil
		}
	}
	return nil, action.Errorf(action.OutsideWindow, "(%d,%d) is outside %s", point.X, point.Y, scene.Title(o.home))
}

func (o *operation) describeSpot(at *spot) string {
	var words []string
	switch e := at.element; {
	case e != nil && e.Row != "" && e.Row != e.Name:
		words = append(words, fmt.Sprintf("%s of the row %s in", e, scene.Quote(scene.Shorten(e.Row, 80))))
	case e != nil:
		words = append(words, e.String()+" in")
	case at.via != "":
		words = append(words, fmt.Sprintf("(%d,%d) in", at.point.X, at.point.Y))
	}
	w := at.window
	if scene.IsMenu(w) {
		words, w = append(words, "a menu of"), o.now.Windows.Main(w)
	}
	return strings.Join(append(words, fmt.Sprintf("%s (%s)", scene.Title(w), w.App)), " ")
}

// aim is what a tool asks of its target.
type aim struct {
	prefer func(*scene.Element) bool // where some matches pass, only those count
	checks []check
	// byPlace says that the place was chosen for itself, whichever control is read there.
	byPlace bool
}

// find waits for a target to exist and to pass its checks.
func (o *operation) find(ctx context.Context, target action.Target, wanted aim) (at *spot, err error) {
	err = poll.Until(ctx, o.patience(), func() (err error) {
		if at, err = o.locate(ctx, target, wanted); err != nil {
			return err
		}
		return o.check(at, wanted.checks)
	})
	return at, err
}

// locate looks once. A target's further ways are tried only while nothing is found; two matches stay an error.
func (o *operation) locate(ctx context.Context, target action.Target, wanted aim) (*spot, error) {
	at, err := o.locateOneWay(ctx, target, wanted)
	for _, other := range target.Or {
		if action.CodeOf(err) != action.TargetNotFound {
			break
		}
		other.Window = cmp.Or(other.Window, target.Window)
		at, failure := o.locateOneWay(ctx, other, wanted)
		if action.CodeOf(failure) != action.TargetNotFound && (failure != nil || !namedOtherwise(at, target, other)) {
			return at, failure
		}
	}
	return at, err
}

// namedOtherwise reports whether a further way that names nothing has led to a control with a name of its own.
func namedOtherwise(at *spot, target, way action.Target) bool {
	return target.Text != "" && way.Text == "" && at.element != nil && at.element.Name != "" &&
		!scene.SameName(at.element.Name, target.Text)
}

func (o *operation) locateOneWay(ctx context.Context, target action.Target, wanted aim) (*spot, error) {
	switch target.Form() {
	case action.ByRef:
		return o.byRef(ctx, target.Ref)
	case action.ByPixel, action.ByFraction:
		return o.byPoint(ctx, target)
	case action.ByAnchor:
		return o.byAnchor(ctx, target)
	}
	if err := o.enter(ctx, cmp.Or(target.Window, o.Window)); err != nil {
		return nil, err
	}
	if len(o.now.Panes) == 0 {
		return nil, poll.NotYet(action.TargetNotFound, "no window is open to look for %s in", target)
	}
	if err := o.minimized(); err != nil {
		return nil, err
	}
	switch target.Form() {
	case action.ByTemplate:
		return o.byTemplate(ctx, target)
	case action.ByCorner:
		return o.byCorner(target)
	case action.ByVision:
		return o.byVision(ctx, target)
	}
	return o.byText(ctx, target, wanted)
}

// minimized reports a window whose elements cannot be seen, since locating changes nothing.
func (o *operation) minimized() error {
	if o.home.Minimized {
		return action.Errorf(action.TargetNotFound, `%s is minimised; first use {"action":"window","op":"focus"}`, scene.Title(o.home))
	}
	return nil
}

// byText searches the tree, and the pixels only if the tree has no such name.
func (o *operation) byText(ctx context.Context, target action.Target, wanted aim) (*spot, error) {
	if target.Near != nil && target.Near.Ref != "" {
		if err := o.eyes.Name(ctx, o.now); err != nil {
			return nil, err
		}
	}
	element, err := o.now.Find(target, wanted.prefer)
	miss, missed := errors.AsType[*scene.Miss](err)
	switch {
	case !missed:
		return spotOf(element), nil
	case miss.Code == action.AmbiguousTarget:
		return nil, o.eyes.Explain(ctx, o.now, miss)
	}
	if hung := o.hung(); hung != nil {
		return nil, hung
	}
	if at, err := o.inPixels(ctx, target, wanted); at != nil || err != nil {
		return at, err
	}
	miss.Detail += " in " + scene.Title(o.home) + cmp.Or(prefixed("; ", o.now.Partial()), `; observe to see what is there, or name another "window"`)
	return nil, poll.Retry(o.eyes.Explain(ctx, o.now, miss))
}

// inPixels looks for a name in what a program with a tree draws besides. It returns nothing if it is not there either.
func (o *operation) inPixels(ctx context.Context, target action.Target, wanted aim) (*spot, error) {
	unread := func(p *scene.Pane) bool { return !p.Drawn }
	if target.Text == "" || !slices.ContainsFunc(o.now.Panes, unread) || o.opts.Reader.Available() != nil {
		return nil, nil
	}
	read, err := o.eyes.ObserveSteady(ctx, o.now.Windows, o.windows, o.family, scene.AllSenses)
	if err != nil {
		return nil, err
	}
	element, err := read.Find(target, wanted.prefer)
	if miss, missed := errors.AsType[*scene.Miss](err); missed && miss.Code == action.TargetNotFound {
		return nil, nil
	} else if missed {
		return nil, o.eyes.Explain(ctx, read, miss)
	}
	o.now, o.sense = read, scene.AllSenses
	return spotOf(element), nil
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (o *operation) hung() error {
	for _, pane := range o.now.Panes {
		if pane.Hung {
			return action.Errorf(action.Timeout, "%s", pane.Partial)
		}
	}
	return nil
}

func (o *operation) byRef(ctx context.Context, ref string) (*spot, error) {
	all, err := o.windows(ctx)
	if err != nil {
		return nil, err
	}
	w, drawn, err := o.eyes.WindowOf(ctx, all, ref)
	if err != nil {
		return nil, err
	}
	if drawn {
		o.sense = scene.AllSenses
	}
	if err := o.moveTo(ctx, all, w); err != nil {
		return nil, err
	}
	if strings.HasPrefix(ref, "w") {
		return &spot{window: w, box: w.Client, point: scene.Centre(w.Client), via: "point", target: &action.Target{Ref: ref}}, nil
	}
	if err := cmp.Or(o.hung(), o.minimized(), o.eyes.Name(ctx, o.now)); err != nil {
		return nil, err
	}
	element := o.now.ByRef(ref)
	if element == nil && o.now.Unsure() {
		return nil, poll.NotYet(action.Timeout, "%s", o.now.Partial())
	} else if element == nil {
		return nil, scene.Stale(ref)
	}
	return spotOf(element), nil
}

// moveTo makes w's main window the home, if the lock allows w, and observes it.
func (o *operation) moveTo(ctx context.Context, all scene.Windows, w desktop.Window) error {
	if err := o.confine(ctx, all, w); err != nil {
		return err
	}
	if o.eyes.Hidden(w) {
		return denyHidden(w)
	}
	if o.home = all.Main(w); o.confine(ctx, all, o.home) != nil || !all.Family(o.home).Has(w.ID) {
		o.home = w
	}
	return o.observe(ctx, all)
}
