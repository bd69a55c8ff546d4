package gui

import (
	"cmp"
	"context"
	"image"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

const maxNotches = 100

type scrollArgs struct {
	Target    *action.Target `json:"target,omitempty" jsonschema:"what to scroll; by default the middle of the window"`
	Direction string         `json:"direction,omitempty" enum:"down,up,left,right"`
	Amount    int            `json:"amount,omitempty" jsonschema:"notches of the wheel, 3 by default"`
}

var directions = map[string]image.Point{"down": {Y: 1}, "up": {Y: -1}, "left": {X: -1}, "right": {X: 1}}

func (h *Hands) scrollTool() action.Tool {
	return define(h, "scroll", action.Write, "Turn the mouse wheel over a target. At the end of a list it is NO_CHANGE.",
		func(ctx context.Context, o *operation, args scrollArgs) (*action.Step, error) {
			direction, notches := cmp.Or(args.Direction, "down"), cmp.Or(args.Amount, 3)
			if notches < 1 || notches > maxNotches {
				return nil, action.Errorf(action.BadArguments, "amount is 1 to %d; direction says which way", maxNotches)
			}
			at, err := o.scrollSpot(ctx, args.Target)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Choice: []string{direction}}}
			o.aimAt(&step.Intent, "scroll "+direction+" over", at)
			step.Ready = func(ctx context.Context) (err error) {
				at, err = o.ready(ctx, at, aim{checks: toPoint.checks, byPlace: args.Target == nil})
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.report(result, at)
				result.Sent = true
				return o.wheel(ctx, at, directions[direction].Mul(notches))
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				if err := o.awaitStill(ctx, at.window); err != nil {
					return err
				}
				return (&settling{operation: o, moves: true}).run(ctx, result, wait)
			}
			return step, nil
		})
}

// scrollSpot finds the target, or else the largest thing in the front window that holds rows or text, or its middle.
func (o *operation) scrollSpot(ctx context.Context, target *action.Target) (*spot, error) {
	if target != nil {
		return o.find(ctx, *target, toPoint)
	}
	front, err := o.findFocus(ctx, toPoint)
	if err != nil {
		return nil, err
	}
	pane, box := o.now.Panes[0], front.window.Client
	if scene.IsMenu(pane.Window) {
		box = pane.Window.Client
	}
	largest := box.Dx() * box.Dy() / 4
	for _, e := range pane.Elements {
		if size := e.Box.Dx() * e.Box.Dy(); size > largest && !e.State.Has(desktop.Offscreen) && !e.Is(desktop.RoleGroup) {
			box, largest = e.Box, size
		}
	}
	centre := scene.Centre(box)
	return o.spotAt(box, "point", action.Target{X: &centre.X, Y: &centre.Y, Window: cmp.Or(o.Window, o.home.Title)})
}

func (o *operation) wheel(ctx context.Context, at *spot, notches image.Point) error {
	input, err := o.input(at.window)
	if err == nil {
		err = input.Move(ctx, at.point)
	}
	if err != nil {
		return err
	}
	return input.Wheel(ctx, notches.X, notches.Y)
}

// awaitStill lets smooth scrolling come to rest, so that the next scene holds.
func (o *operation) awaitStill(ctx context.Context, w desktop.Window) error {
	var last *image.RGBA
	for range 12 {
		if err := poll.Sleep(ctx, 2*hoverRest); err != nil {
			return err
		}
		picture, err := o.eyes.Capture(ctx, o.now.Windows, w)
		if err != nil || scene.Identical(picture, last) {
			break
		}
		last = picture
	}
	return nil
}
