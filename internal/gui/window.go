package gui

import (
	"cmp"
	"context"
	"image"
	"strings"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
)

// WindowArgs are the arguments of window.
type WindowArgs struct {
	Op     string `json:"op" enum:"focus,move,minimise,maximise,close,minimize,maximize"`
	Window string `json:"window,omitempty" jsonschema:"its ref, or part of its title; by default the one being worked in"`
	X      *int   `json:"x,omitempty"`
	Y      *int   `json:"y,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// arrangement is something done to a whole window.
type arrangement struct {
	request func(desktop.Desktop, context.Context, desktop.Window) error
	// reached reports whether the window is as asked; it is nil where only a change can be seen.
	reached func(now desktop.Window, open bool) bool
	frame   *action.Box // where a move puts it
}

func (a WindowArgs) arrangement(w desktop.Window) (arrangement, error) {
	switch strings.Replace(a.Op, "ize", "ise", 1) {
	case "minimise":
		return arrangement{request: desktop.Desktop.Minimize, reached: func(now desktop.Window, _ bool) bool { return now.Minimized }}, nil
	case "maximise":
		return arrangement{request: desktop.Desktop.Maximize}, nil
	case "close":
		return arrangement{request: desktop.Desktop.RequestClose, reached: func(_ desktop.Window, open bool) bool { return !open }}, nil
	case "focus":
		return arrangement{request: desktop.Desktop.Raise, reached: func(now desktop.Window, _ bool) bool { return now.Active && !now.Minimized }}, nil
	}
	if a.X == nil && a.Y == nil && a.Width == 0 && a.Height == 0 || min(a.Width, a.Height) < 0 {
		return arrangement{}, action.Errorf(action.BadArguments, "move needs x and y, or a width and height, in pixels")
	}
	corner := image.Pt(*cmp.Or(a.X, &w.Frame.Min.X), *cmp.Or(a.Y, &w.Frame.Min.Y))
	frame := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(cmp.Or(a.Width, w.Frame.Dx()), cmp.Or(a.Height, w.Frame.Dy())))}
	return arrangement{
		frame: new(action.BoxOf(frame)),
		request: func(desk desktop.Desktop, ctx context.Context, w desktop.Window) error {
			return desk.Place(ctx, w, frame)
		},
		reached: func(now desktop.Window, _ bool) bool { return now.Frame == frame },
	}, nil
}

func (c *Controller) windowTool() action.Tool {
	return define(c, "window", action.Write, action.Traits{ReadsBack: true, Arranges: true},
		"Focus, move, minimise, maximise or close a window. Later actions work in the one that is focused.",
		func(ctx context.Context, o *operation, args WindowArgs) (*action.Step, error) {
			o.Sense = scene.TreeOnly
			if err := poll.Until(ctx, o.TargetTimeout(), func() error { return o.Enter(ctx, o.Window) }); err != nil {
				return nil, err
			}
			w := o.Home
			if w.ID == 0 {
				return nil, action.Errorf(action.TargetNotFound, "no window is open")
			}
			if dialog, blocked := o.Now.Windows.Blocker(w); blocked && args.Op == "focus" {
				w = dialog
			}
			wanted, err := args.arrangement(w)
			if err != nil {
				return nil, err
			}
			step := &action.Step{Intent: action.Intent{Choice: []string{args.Op}, Frame: wanted.frame}}
			o.aimAt(&step.Intent, args.Op, &locate.Spot{Window: w})
			step.Ready = func(ctx context.Context) error {
				err := o.Refresh(ctx, locate.MaxAge)
				o.takeBaseline(ctx)
				return err
			}
			step.Perform = func(ctx context.Context, _ *action.Result) error {
				if args.Op == "focus" || args.Op == "move" {
					o.WorkIn(o.Now.Windows, w)
				}
				return o.sent.note(wanted.request(o.Desk, ctx, w))
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				return o.verifyArrangement(ctx, result, w, wanted, wait)
			}
			return step, nil
		})
}

// verifyArrangement confirms a window that is as asked. A question about unsaved work, or a size that the program chose
// instead, is only a change.
func (o *operation) verifyArrangement(ctx context.Context, result *action.Result, w desktop.Window, wanted arrangement, wait bool) error {
	var changes []scene.Change
	var changedAt time.Time
	result.Outcome = action.Unchanged
	err := poll.Until(ctx, limitIf(wait, o.SettleLimit()), func() error {
		if err := o.Refresh(ctx, locate.MaxAge); err != nil {
			return err
		}
		changes = scene.CompareWindows(o.before, o.Now, scene.Cause{})
		if len(changes) > 0 && changedAt.IsZero() {
			result.Outcome, changedAt = action.Changed, time.Now()
		}
		if wanted.reached != nil && wanted.reached(o.Now.Windows.ByID(w.ID)) {
			result.Outcome = action.Confirmed
			return nil
		}
		if !changedAt.IsZero() && (wanted.reached == nil || time.Since(changedAt) > focusLag) {
			return nil
		}
		return poll.NotYet(action.NoChange, "the window is as it was")
	})
	o.reportEffect(result, changes)
	if action.CodeOf(err) == action.NoChange {
		return nil
	}
	return err
}
