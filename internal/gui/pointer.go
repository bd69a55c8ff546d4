package gui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

const (
	pressTime = 10 * time.Millisecond
	dragSteps = 16
	dragPace  = 12 * time.Millisecond
)

// press is a click, with what is held during it.
type press struct {
	button    desktop.Button
	count     int
	modifiers desktop.Chord
}

var leftClick = press{button: desktop.Left, count: 1}

func (p press) String() string {
	words := map[int]string{2: "double-", 3: "triple-"}[p.count]
	if p.button != desktop.Left {
		words += string(p.button) + "-"
	}
	if len(p.modifiers) > 0 {
		words = p.modifiers.String() + "+" + words
	}
	return words + "click"
}

// ClickArgs are the arguments of click.
type ClickArgs struct {
	Target    action.Target `json:"target"`
	Button    string        `json:"button,omitempty" enum:"left,right,middle"`
	Count     int           `json:"count,omitempty" jsonschema:"2 is a double click"`
	Modifiers keyNames      `json:"modifiers,omitempty" jsonschema:"keys to hold, such as ctrl"`
}

func (a ClickArgs) press() (press, error) {
	p := press{button: cmp.Or(desktop.Button(a.Button), desktop.Left), count: cmp.Or(a.Count, 1)}
	if p.count < 1 || p.count > 3 {
		return p, action.Errorf(action.BadArguments, "count is 1, 2 or 3")
	}
	if len(a.Modifiers) == 0 {
		return p, nil
	}
	var err error
	if p.modifiers, err = desktop.ParseChord(a.Modifiers...); err != nil || !p.modifiers[len(p.modifiers)-1].IsModifier() {
		return p, action.Errorf(action.BadArguments, "modifiers are ctrl, alt, shift and win")
	}
	return p, nil
}

func (c *Controller) clickTool() action.Tool {
	traits := action.Traits{
		Gesture: action.Clicking, Commits: true, Usual: []string{"target", "x", "y", "count", "button", "expect", "repeat"},
		Brief: "Click a target.",
	}
	return define(c, "click", action.Write, traits, "Click a target once it is enabled, still and on top, and report what changed. All tools take such targets.",
		func(ctx context.Context, o *operation, args ClickArgs) (*action.Step, error) {
			p, err := args.press()
			if err != nil {
				return nil, err
			}
			at, err := o.Find(ctx, args.Target, toPress)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Button: string(p.button), Keys: p.modifiers}}
			if p.count > 1 {
				step.Intent.Clicks = p.count
			}
			o.aimAt(&step.Intent, p.String(), at)
			step.Ready = func(ctx context.Context) (err error) {
				at, err = o.ready(ctx, at, toPress)
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.reportTarget(result, at)
				return o.click(ctx, at, p)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.verifyClick(ctx, result, at, p, wait)
			}
			return step, nil
		})
}

// ready approaches a spot and takes the baseline. A menu that opens as the pointer arrives counts as the effect.
func (o *operation) ready(ctx context.Context, at *locate.Spot, wanted locate.Criteria) (*locate.Spot, error) {
	known := o.Menus(o.Now.Windows)
	approached := o.Now
	at, err := o.approach(ctx, at, wanted)
	if err != nil {
		return nil, err
	}
	o.takeBaseline(ctx)
	menus := o.Menus(o.Now.Windows)
	o.openedByHover = len(known) > 0 && len(menus) > 0 && !known.Has(menus[0].ID) && menus[0].ID != at.Window.ID &&
		approached.Windows.Has(at.Window.ID)
	if o.openedByHover {
		o.before = approached
	}
	return at, nil
}

// click presses at a spot that has been approached.
func (o *operation) click(ctx context.Context, at *locate.Spot, p press) error {
	if err := o.OnTop(ctx, at); err != nil { // a window may have popped up while the journal was written
		return action.AsError(err)
	}
	if o.openedByHover {
		return o.sent.note(nil)
	}
	return o.press(ctx, at, p)
}

// pointAt moves the pointer to a spot again, since the person may have nudged the mouse, and returns the input to use.
func (o *operation) pointAt(ctx context.Context, at *locate.Spot) (desktop.Input, error) {
	input, err := o.input(at.Window)
	if err != nil {
		return nil, err
	}
	return input, input.Move(ctx, at.Point)
}

func (o *operation) press(ctx context.Context, at *locate.Spot, p press) error {
	e := at.Element
	if o.Background() && at.Target == nil && e.Node != "" && p.String() == leftClick.String() && !e.Editable() {
		if err := o.sent.note(o.Desk.Invoke(ctx, at.Window, e.Node)); !errors.Is(err, desktop.ErrUnsupported) {
			return err
		}
	}
	input, err := o.pointAt(ctx, at)
	if err != nil {
		return err
	}
	defer func() { o.state.lastPress = pressMark{at.Point, time.Now()} }()
	return holding(ctx, input, p.modifiers, func() error {
		for i := range p.count {
			err := withButton(ctx, input, p.button, func() error { return poll.Sleep(ctx, pressTime) })
			if err == nil && i+1 < p.count {
				err = poll.Sleep(ctx, pressTime)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (o *operation) verifyClick(ctx context.Context, result *action.Result, at *locate.Spot, p press, wait bool) error {
	if err := o.settle(ctx, result, verify.Settler{Cause: scene.Cause{Pressed: at.Element, Pointer: true}}, wait); err != nil {
		return err
	}
	o.noteOpener(func(ctx context.Context, o *operation) error {
		again, err := o.ready(ctx, at, toPress)
		if err != nil {
			return err
		}
		return o.click(ctx, again, p)
	})
	e := at.Element
	switch {
	case e == nil:
	case result.Outcome == action.Unchanged && e.Drawn && e.Editable():
		result.Outcome = action.Unverified // pixels show a field's focus by its caret alone
	case at.Target == nil && !scene.IsMenu(at.Window) && !e.Is(desktop.RoleMenuItem, desktop.RoleComboBox) && !e.Drawn &&
		slices.Equal(result.Diff, []action.Change{{Kind: action.WindowClosed, WindowKind: desktop.KindMenu}}):
		result.Outcome = action.Unverified
		result.Detail = "a pop-up closed, and may have swallowed the click"
	}
	return nil
}

type hoverArgs struct {
	Target action.Target `json:"target"`
}

func (c *Controller) hoverTool() action.Tool {
	return define(c, "hover", action.Write, action.Traits{Arranges: true, Harmless: true},
		"Rest the pointer on a target, to open its tooltip or submenu.",
		func(ctx context.Context, o *operation, args hoverArgs) (*action.Step, error) {
			at, err := o.Find(ctx, args.Target, toPoint)
			if err != nil {
				return nil, err
			}
			step := &action.Step{}
			o.aimAt(&step.Intent, "hover over", at)
			step.Ready = func(ctx context.Context) (err error) {
				if err := o.reopenMenu(ctx, at); err != nil {
					return err
				}
				if err := o.raise(ctx, at.Window); err != nil {
					return err
				}
				way := &uncoverer{operation: o}
				err = o.Await(ctx, way.patience, func() error {
					again, err := o.Recheck(ctx, at, toPoint)
					if err != nil {
						return err
					}
					at = again
					if err := way.uncover(ctx, at); err != nil {
						return err
					}
					return o.OnTop(ctx, at)
				})
				if err == nil {
					o.takeBaseline(ctx)
				}
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.reportTarget(result, at)
				return o.sent.note(o.hoverOver(ctx, at))
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.settle(ctx, result, verify.Settler{Cause: scene.Cause{Pressed: at.Element, Pointer: true, Hover: true}}, wait)
			}
			return step, nil
		})
}

// DragArgs are the arguments of drag.
type DragArgs struct {
	Target action.Target `json:"target"`
	To     action.Target `json:"to"`
}

func (c *Controller) dragTool() action.Tool {
	return define(c, "drag", action.Write, action.Traits{Gesture: action.Dragging},
		"Drag from a target to another with the left button. Both must show.",
		func(ctx context.Context, o *operation, args DragArgs) (*action.Step, error) {
			there := o.Locator // the drop may be in another window, which is observed apart
			to, err := there.Find(ctx, args.To, toPoint)
			if err != nil {
				return nil, fmt.Errorf("to: %w", err)
			}
			at, err := o.Find(ctx, args.Target, toPress)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Button: string(desktop.Left), Drop: there.Place(to)}}
			o.aimAt(&step.Intent, "drag", at)
			step.Intent.Summary += " to " + there.DescribeSpot(to)
			step.Ready = func(ctx context.Context) (err error) {
				if at, err = o.ready(ctx, at, toPress); err != nil {
					return err
				}
				if to, err = there.Recheck(ctx, to, toPoint); err != nil {
					return err
				}
				return there.OnTop(ctx, to)
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.reportTarget(result, at)
				return o.drag(ctx, at, to.Point)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.settle(ctx, result, verify.Settler{Cause: scene.Cause{Pressed: at.Element, Pointer: true}, Moves: true}, wait)
			}
			return step, nil
		})
}

// drag moves in steps, since programs start a drag only once the pointer has travelled with the button down.
func (o *operation) drag(ctx context.Context, from *locate.Spot, to image.Point) error {
	input, err := o.pointAt(ctx, from)
	if err != nil {
		return err
	}
	return withButton(ctx, input, desktop.Left, func() error {
		for i := range dragSteps + 1 {
			if err := cmp.Or(input.Move(ctx, from.Point.Add(to.Sub(from.Point).Mul(i).Div(dragSteps))), poll.Sleep(ctx, dragPace)); err != nil {
				return err
			}
		}
		return poll.Sleep(ctx, 2*hoverRest)
	})
}
