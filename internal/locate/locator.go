package locate

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// Locator resolves targets to spots.
type Locator struct {
	Tracker
	Grounder scene.Grounder // nil where no model may see the screen

	hitTested image.Point // where a browser was last asked what is on top
}

// Spot is where a target was found.
type Spot struct {
	Window  desktop.Window
	Element *scene.Element // what is there, if anything is known of it
	Box     image.Rectangle
	Point   image.Point
	Via     string
	// Target is set if the place was not found as an element, so that finding it again means searching again.
	Target *action.Target
	// Landmark is the element from which an anchor's offset led here.
	Landmark *scene.Element

	// picture is the window when a vision model chose the point, which holds only while the pixels there stay the same.
	picture *image.RGBA
}

// SpotOf is the place at which to press an element.
func SpotOf(e *scene.Element) *Spot {
	return &Spot{Window: e.Pane.Window, Element: e, Box: e.Box, Point: e.Point(), Via: e.Via()}
}

// SpotAt is the middle of a box in the observed family, with what lies there.
func (l *Locator) SpotAt(box image.Rectangle, via string, target action.Target) (*Spot, error) {
	point := scene.Centre(box)
	for _, pane := range l.Now.Panes {
		if point.In(pane.Window.Frame) {
			return &Spot{Window: pane.Window, Element: pane.At(point), Box: box, Point: point, Via: via, Target: &target}, nil
		}
	}
	return nil, action.Errorf(action.OutsideWindow, "(%d,%d) is outside %s", point.X, point.Y, scene.Title(l.Home))
}

// Criteria are what a tool asks of its target.
type Criteria struct {
	Prefer func(*scene.Element) bool // where some matches pass, only those count
	Checks []Check
	// ByPlace says that the place was chosen for itself, whichever control is read there.
	ByPlace bool
}

// Find waits for a target to exist and to pass its checks.
func (l *Locator) Find(ctx context.Context, target action.Target, wanted Criteria) (at *Spot, err error) {
	err = l.Await(ctx, l.TargetTimeout, func() (err error) {
		if at, err = l.locate(ctx, target, wanted); err != nil {
			return err
		}
		return l.Check(at, wanted.Checks)
	})
	return at, err
}

// locate looks once. A target's further ways are tried only while nothing is found; two matches stay an error.
func (l *Locator) locate(ctx context.Context, target action.Target, wanted Criteria) (*Spot, error) {
	at, err := l.locateOneWay(ctx, target, wanted)
	for _, other := range target.Or {
		if action.CodeOf(err) != action.TargetNotFound {
			break
		}
		other.Window = cmp.Or(other.Window, target.Window)
		at, failure := l.locateOneWay(ctx, other, wanted)
		if action.CodeOf(failure) != action.TargetNotFound && (failure != nil || !namedOtherwise(at, target, other)) {
			return at, failure
		}
	}
	return at, err
}

// namedOtherwise reports whether a further way that names nothing has led to a control with a name of its own.
func namedOtherwise(at *Spot, target, way action.Target) bool {
	return target.Text != "" && way.Text == "" && at.Element != nil && at.Element.Name != "" &&
		!scene.SameName(at.Element.Name, target.Text)
}

func (l *Locator) locateOneWay(ctx context.Context, target action.Target, wanted Criteria) (*Spot, error) {
	switch target.Form() {
	case action.ByRef:
		return l.byRef(ctx, target.Ref)
	case action.ByPixel, action.ByFraction:
		return l.byPoint(ctx, target)
	case action.ByAnchor:
		return l.byAnchor(ctx, target)
	}
	if err := l.Enter(ctx, cmp.Or(target.Window, l.Window)); err != nil {
		return nil, err
	}
	if len(l.Now.Panes) == 0 {
		return nil, poll.NotYet(action.TargetNotFound, "no window is open to look for %s in", target)
	}
	if err := l.minimized(ctx); err != nil {
		return nil, err
	}
	switch target.Form() {
	case action.ByTemplate:
		return l.byTemplate(ctx, target)
	case action.ByCorner:
		return l.byCorner(target)
	case action.ByVision:
		return l.byVision(ctx, target)
	}
	return l.byText(ctx, target, wanted)
}

// minimized reports a window whose elements cannot be seen, since locating changes nothing.
func (l *Locator) minimized(ctx context.Context) error {
	if !l.Home.Minimized {
		return nil
	}
	if err := l.Observer.Name(ctx, l.Now); err != nil {
		return err
	}
	return &MinimizedError{
		Ref: l.Now.WindowRef(l.Home.ID),
		err: action.Errorf(action.TargetNotFound, `%s is minimised; first use {"action":"window","op":"focus"}`, scene.Title(l.Home)),
	}
}

// MinimizedError reports a target that cannot be looked for until its window is restored.
type MinimizedError struct {
	Ref string // of the window
	err error
}

func (e *MinimizedError) Error() string { return e.err.Error() }
func (e *MinimizedError) Unwrap() error { return e.err }

// byText searches the tree, and the pixels only if the tree has no such name.
func (l *Locator) byText(ctx context.Context, target action.Target, wanted Criteria) (*Spot, error) {
	if target.Near != nil && target.Near.Ref != "" {
		if err := l.Observer.Name(ctx, l.Now); err != nil {
			return nil, err
		}
	}
	element, err := l.Now.Find(target, wanted.Prefer)
	miss, missed := errors.AsType[*scene.Miss](err)
	switch {
	case !missed:
		return SpotOf(element), nil
	case miss.Code == action.AmbiguousTarget:
		return nil, l.Observer.Explain(ctx, l.Now, miss)
	}
	if hung := l.Hung(); hung != nil {
		return nil, hung
	}
	if at, err := l.inPixels(ctx, target, wanted); at != nil || err != nil {
		return at, err
	}
	miss.Detail += " in " + scene.Title(l.Home) + "; " + cmp.Or(l.Now.Partial(), `observe to see what is there, or name another "window"`)
	return nil, poll.Retry(l.Observer.Explain(ctx, l.Now, miss))
}

// inPixels looks for a name in what a program with a tree draws besides. It returns nothing if it is not there either.
func (l *Locator) inPixels(ctx context.Context, target action.Target, wanted Criteria) (*Spot, error) {
	unread := func(p *scene.Pane) bool { return !p.Drawn }
	if target.Text == "" || !slices.ContainsFunc(l.Now.Panes, unread) || l.Observer.Reader.Available() != nil {
		return nil, nil
	}
	read, err := l.Observer.ObserveSteady(ctx, l.Now.Windows, l.Windows, l.Family, scene.AllSenses)
	if err != nil {
		return nil, err
	}
	element, err := read.Find(target, wanted.Prefer)
	if miss, missed := errors.AsType[*scene.Miss](err); missed && miss.Code == action.TargetNotFound {
		return nil, nil
	} else if missed {
		return nil, l.Observer.Explain(ctx, read, miss)
	}
	l.Now, l.Sense = read, scene.AllSenses
	return SpotOf(element), nil
}

func (l *Locator) byRef(ctx context.Context, ref string) (*Spot, error) {
	all, err := l.Windows(ctx)
	if err != nil {
		return nil, err
	}
	w, drawn, err := l.Observer.WindowOf(ctx, all, ref)
	if err != nil {
		return nil, err
	}
	if drawn {
		l.Sense = scene.AllSenses
	}
	if err := l.moveTo(ctx, all, w); err != nil {
		return nil, err
	}
	if strings.HasPrefix(ref, "w") {
		return &Spot{Window: w, Box: w.Client, Point: scene.Centre(w.Client), Via: "point", Target: &action.Target{Ref: ref}}, nil
	}
	if err := cmp.Or(l.Hung(), l.minimized(ctx), l.Observer.Name(ctx, l.Now)); err != nil {
		return nil, err
	}
	element := l.Now.ByRef(ref)
	if element == nil && l.Now.Unsure() {
		return nil, poll.NotYet(action.Timeout, "%s", l.Now.Partial())
	} else if element == nil {
		return nil, scene.Stale(ref)
	}
	return SpotOf(element), nil
}
