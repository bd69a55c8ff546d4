package gui

import (
	"cmp"
	"context"
	"image"
	"slices"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// MaxNotches is the most that one scroll turns the wheel.
const MaxNotches = 100

// ScrollArgs are the arguments of scroll.
type ScrollArgs struct {
	Target    *action.Target `json:"target,omitempty" jsonschema:"by default the middle of the window"`
	Direction string         `json:"direction,omitempty" enum:"down,up,left,right"`
	Amount    int            `json:"amount,omitempty" jsonschema:"notches of the wheel, 3 by default"`
}

// Directions are the turns of the wheel, by the names that scroll takes.
var Directions = map[string]image.Point{"down": {Y: 1}, "up": {Y: -1}, "left": {X: -1}, "right": {X: 1}}

func (c *Controller) scrollTool() action.Tool {
	return define(c, "scroll", action.Write, action.Traits{Gesture: action.Scrolling, Cancellable: true, Arranges: true, Harmless: true},
		"Turn the mouse wheel over a target. At the end of a list it is NO_CHANGE.",
		func(ctx context.Context, o *operation, args ScrollArgs) (*action.Step, error) {
			direction, notches := cmp.Or(args.Direction, "down"), cmp.Or(args.Amount, 3)
			if notches < 1 || notches > MaxNotches {
				return nil, action.Errorf(action.BadArguments, "amount is 1 to %d; direction says which way", MaxNotches)
			}
			at, err := o.scrollSpot(ctx, args.Target)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Choice: []string{direction}}}
			o.aimAt(&step.Intent, "scroll "+direction+" over", at)
			step.Ready = func(ctx context.Context) (err error) {
				at, err = o.ready(ctx, at, locate.Criteria{Checks: toPoint.Checks, ByPlace: args.Target == nil})
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.reportTarget(result, at)
				return o.wheel(ctx, at, Directions[direction].Mul(notches))
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				if err := o.AwaitStill(ctx, at.Window); err != nil {
					return err
				}
				err := o.settle(ctx, result, verify.Settler{Moves: true}, wait)
				if err != nil || o.Expect != nil {
					return err
				}
				return o.checkWheel(at, args.Target != nil)
			}
			return step, nil
		})
}

// scrollSpot finds the target, or else the largest thing in the front window that holds rows or text, or its middle.
func (o *operation) scrollSpot(ctx context.Context, target *action.Target) (*locate.Spot, error) {
	if target != nil {
		return o.Find(ctx, *target, toPoint)
	}
	front, err := o.FindFocus(ctx, toPoint)
	if err != nil {
		return nil, err
	}
	pane, box := o.Now.Panes[0], front.Window.Client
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
	return o.SpotAt(box, "point", action.Target{X: &centre.X, Y: &centre.Y, Window: cmp.Or(o.Window, o.Home.Title)})
}

func (o *operation) wheel(ctx context.Context, at *locate.Spot, notches image.Point) error {
	input, err := o.pointAt(ctx, at)
	if err != nil {
		return err
	}
	return input.Wheel(ctx, notches.X, notches.Y)
}

// checkWheel reports a wheel that has turned a number or a drop-down beside the pointer, and scrolled nothing. The old
// value becomes an entry, so that the form is not saved until the field has been given one.
func (o *operation) checkWheel(at *locate.Spot, aimed bool) error {
	before, now := o.before.Pane(at.Window.ID), o.Now.Pane(at.Window.ID)
	if before == nil || now == nil {
		return nil
	}
	turned := slices.DeleteFunc(slices.Clone(before.Elements), func(e *scene.Element) bool {
		if !e.Is(desktop.RoleTextBox, desktop.RoleComboBox) || e.Drawn || e.State.Has(desktop.Multiline) || e.State.Has(desktop.ReadOnly) {
			return true
		}
		again := now.Again(e)
		return again == nil || again.Box != e.Box || again.Value == e.Value
	})
	if len(turned) != 1 { // several change where the wheel turns to another record
		return nil
	}
	field := turned[0]
	if at.Point.Y < field.Box.Min.Y || at.Point.Y >= field.Box.Max.Y || aimed && at.Point.In(field.Box) {
		return nil
	}
	o.state.entries.Add(field, field.Value)
	value := now.Again(field).Value
	err := action.Errorf(action.ExpectationFailed, "the wheel changed %s from %s to %s; enter its value again, and scroll over something else",
		field, scene.Quote(field.Value), scene.Quote(value))
	err.Actual = &value
	return err
}
