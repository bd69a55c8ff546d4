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
	"deskbot/internal/poll"
	"deskbot/internal/scene"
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

type clickArgs struct {
	Target    action.Target `json:"target"`
	Button    string        `json:"button,omitempty" enum:"left,right,middle"`
	Count     int           `json:"count,omitempty" jsonschema:"2 is a double click"`
	Modifiers keyNames      `json:"modifiers,omitempty" jsonschema:"keys to hold, such as ctrl"`
}

func (a clickArgs) press() (press, error) {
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

func (h *Hands) clickTool() action.Tool {
	return define(h, "click", action.Write, "Click a target once it is enabled, still and on top, and report what changed.",
		func(ctx context.Context, o *operation, args clickArgs) (*action.Step, error) {
			p, err := args.press()
			if err != nil {
				return nil, err
			}
			at, err := o.find(ctx, args.Target, toPress)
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
			step.Perform = func(ctx context.Context, result *action.Result) error { return o.click(ctx, result, at, p) }
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.verifyClick(ctx, result, at, p, wait)
			}
			return step, nil
		})
}

// ready approaches a spot and takes the baseline. A menu that opens as the pointer arrives counts as the effect.
func (o *operation) ready(ctx context.Context, at *spot, wanted aim) (*spot, error) {
	known := o.family(o.now.Windows).Where(scene.IsMenu)
	approached := o.now
	at, err := o.approach(ctx, at, wanted)
	if err != nil {
		return nil, err
	}
	o.baseline(ctx)
	menus := o.family(o.now.Windows).Where(scene.IsMenu)
	if len(known) > 0 && len(menus) > 0 && !known.Has(menus[0].ID) && menus[0].ID != at.window.ID && approached.Windows.Has(at.window.ID) {
		o.before = approached
	}
	return at, nil
}

// click presses at a spot that has been approached.
func (o *operation) click(ctx context.Context, result *action.Result, at *spot, p press) error {
	if err := o.onTop(ctx, at); err != nil { // a window may have popped up while the journal was written
		return action.AsError(err)
	}
	o.report(result, at)
	var err error
	if o.before == o.now { // otherwise its menu is open already, and a press would close it
		err = o.press(ctx, at, p)
	}
	result.Sent = result.Sent || p.count > 1 || !errors.Is(err, desktop.ErrCovered)
	return err
}

func (o *operation) press(ctx context.Context, at *spot, p press) error {
	if e := at.element; o.background() && at.target == nil && e.Node != "" && p.String() == leftClick.String() && !e.Editable() {
		if err := o.desk.Invoke(ctx, at.window, e.Node); !errors.Is(err, desktop.ErrUnsupported) {
			return err
		}
	}
	input, err := o.input(at.window)
	if err == nil {
		err = input.Move(ctx, at.point) // the person may have nudged the mouse since it came to rest
	}
	if err != nil {
		return err
	}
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

// withButton holds a button during do, and lets go of it whatever happens.
func withButton(ctx context.Context, input desktop.Input, button desktop.Button, do func() error) error {
	err := input.Button(ctx, button, true)
	if errors.Is(err, desktop.ErrCovered) {
		return err
	} else if err == nil {
		err = do()
	}
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
	defer cancel()
	return cmp.Or(err, input.Button(release, button, false))
}

// holding holds keys during do, and lets go of them whatever happens.
func holding(ctx context.Context, input desktop.Input, keys desktop.Chord, do func() error) error {
	if len(keys) == 0 {
		return do()
	}
	err := input.Key(ctx, keys[0], true)
	if errors.Is(err, desktop.ErrFocusLost) { // some keys act when they are let go
		return err
	} else if err == nil {
		err = holding(ctx, input, keys[1:], do)
	}
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
	defer cancel()
	return cmp.Or(err, input.Key(release, keys[0], false))
}

func (o *operation) verifyClick(ctx context.Context, result *action.Result, at *spot, p press, wait bool) error {
	if err := o.settle(ctx, result, scene.Cause{Pressed: at.element, Pointer: true}, wait); err != nil {
		return err
	}
	o.noteOpener(func(ctx context.Context, o *operation) error {
		again, err := o.ready(ctx, at, toPress)
		if err != nil {
			return err
		}
		return o.click(ctx, &action.Result{}, again, p)
	})
	switch e := at.element; {
	case e == nil:
	case result.Outcome == action.Unchanged && e.Drawn && e.Editable():
		result.Outcome = action.Unverified // pixels show a field's focus by its caret alone
	case at.target == nil && !scene.IsMenu(at.window) && !e.Is(desktop.RoleMenuItem, desktop.RoleComboBox) && !e.Drawn &&
		slices.Equal(result.Changes, []string{"menu closed"}):
		result.Outcome = action.Unverified
		result.Detail = "a pop-up closed, and may have swallowed the click"
	}
	return nil
}

type hoverArgs struct {
	Target action.Target `json:"target"`
}

func (h *Hands) hoverTool() action.Tool {
	return define(h, "hover", action.Write, "Rest the pointer on a target, to open its tooltip or submenu.",
		func(ctx context.Context, o *operation, args hoverArgs) (*action.Step, error) {
			at, err := o.find(ctx, args.Target, toPoint)
			if err != nil {
				return nil, err
			}
			step := &action.Step{}
			o.aimAt(&step.Intent, "hover over", at)
			step.Ready = func(ctx context.Context) (err error) {
				if err := o.reopenMenu(ctx, at); err != nil {
					return err
				}
				if err := o.raise(ctx, at.window); err != nil {
					return err
				}
				err = poll.Until(ctx, o.settleLimit(), func() error {
					again, err := o.recheck(ctx, at, toPoint)
					if err != nil {
						return err
					}
					at = again
					return o.onTop(ctx, at)
				})
				o.baseline(ctx)
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.report(result, at)
				result.Sent = true
				return o.hoverOver(ctx, at)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.settle(ctx, result, scene.Cause{Pressed: at.element, Pointer: true, Hover: true}, wait)
			}
			return step, nil
		})
}

type dragArgs struct {
	Target action.Target `json:"target"`
	To     action.Target `json:"to"`
}

func (h *Hands) dragTool() action.Tool {
	return define(h, "drag", action.Write, "Drag from a target to another with the left button. Both must show.",
		func(ctx context.Context, o *operation, args dragArgs) (*action.Step, error) {
			there := *o // the drop may be in another window, which is observed apart
			to, err := there.find(ctx, args.To, toPoint)
			if err != nil {
				return nil, fmt.Errorf("to: %w", err)
			}
			at, err := o.find(ctx, args.Target, toPress)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Button: string(desktop.Left), Drop: &action.Place{
				Point: *action.PointOf(to.point), Window: describeWindow(there.now.Windows, to.window),
				Control: describeControl(there.now, to.element),
			}}}
			o.aimAt(&step.Intent, "drag", at)
			step.Intent.Summary += " to " + there.describeSpot(to)
			step.Ready = func(ctx context.Context) (err error) {
				if at, err = o.ready(ctx, at, toPress); err != nil {
					return err
				}
				if to, err = there.recheck(ctx, to, toPoint); err != nil {
					return err
				}
				return there.onTop(ctx, to)
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.report(result, at)
				result.Sent = true
				return o.drag(ctx, at, to.point)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return (&settling{operation: o, cause: scene.Cause{Pressed: at.element, Pointer: true}, moves: true}).run(ctx, result, wait)
			}
			return step, nil
		})
}

// drag moves in steps, since programs start a drag only once the pointer has travelled with the button down.
func (o *operation) drag(ctx context.Context, from *spot, to image.Point) error {
	input, err := o.input(from.window)
	if err == nil {
		err = input.Move(ctx, from.point)
	}
	if err != nil {
		return err
	}
	return withButton(ctx, input, desktop.Left, func() error {
		for i := range dragSteps + 1 {
			if err := cmp.Or(input.Move(ctx, from.point.Add(to.Sub(from.point).Mul(i).Div(dragSteps))), poll.Sleep(ctx, dragPace)); err != nil {
				return err
			}
		}
		return poll.Sleep(ctx, 2*hoverRest)
	})
}
