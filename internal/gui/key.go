package gui

import (
	"context"
	"encoding/json"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/locate"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
	"deskbot/internal/verify"
)

// focusLag is how long a window that was just raised may take to say which of its controls has the focus.
const focusLag = 300 * time.Millisecond

// keyNames are the keys of a chord, as an array or as one string such as "ctrl+s".
type keyNames []string

func (k *keyNames) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*k = keyNames{joined}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(k))
}

// KeyArgs are the arguments of key.
type KeyArgs struct {
	Keys keyNames `json:"keys" jsonschema:"one chord, such as [\"ctrl\",\"s\"] or [\"enter\"]"`
}

func (a KeyArgs) intent() (action.Intent, error) {
	chord, err := desktop.ParseChord(a.Keys...)
	if err != nil {
		return action.Intent{}, action.Errorf(action.BadArguments, "%v", err)
	}
	return action.Intent{Keys: chord, Input: true, Summary: "press " + chord.String()}, nil
}

func (c *Controller) keyTool() action.Tool {
	traits := action.Traits{
		Gesture: action.Pressing, Commits: true, Usual: []string{"keys", "expect", "repeat"},
		Brief: `Press one chord, such as ["ctrl","s"].`,
	}
	return defineChecked(c, "key", action.Write, traits, "Press one chord in the window that is being worked in. For text use type.",
		KeyArgs.intent, func(ctx context.Context, o *operation, _ KeyArgs) (*action.Step, error) {
			at, err := o.FindFocus(ctx, toKey)
			if err != nil {
				return nil, err
			}
			step, chord := &action.Step{Intent: o.known}, o.known.Keys
			o.aimAt(&step.Intent, step.Intent.Summary+" on", at)
			step.Ready = func(ctx context.Context) (err error) {
				at, err = o.readyFocus(ctx, at)
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.reportTarget(result, at)
				return o.pressKeys(ctx, at.Window, chord)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				err := o.settle(ctx, result, verify.Settler{}, wait)
				o.noteOpener(func(ctx context.Context, o *operation) error {
					if err := o.raise(ctx, at.Window); err != nil {
						return err
					}
					return o.pressKeys(ctx, at.Window, chord)
				})
				return err
			}
			return step, nil
		})
}

var toKey = locate.Criteria{Checks: []locate.Check{locate.Answering, reachable}}

// readyFocus gives the keyboard back to the place that was approved, and takes the baseline.
func (o *operation) readyFocus(ctx context.Context, approved *locate.Spot) (*locate.Spot, error) {
	if err := o.raise(ctx, approved.Window); err != nil {
		return nil, err
	}
	var at *locate.Spot
	began := time.Now()
	err := poll.Until(ctx, o.SettleLimit(), func() error {
		if err := o.RefreshSteady(ctx); err != nil {
			return err
		}
		at = o.FocusSpot()
		pane := o.Now.Pane(approved.Window.ID)
		switch {
		case at == nil || pane == nil || at.Window.ID != approved.Window.ID:
			return action.Errorf(action.FocusLost, "%s is no longer the one that takes keys, so none was sent; observe again",
				scene.Title(approved.Window))
		case approved.Element != nil && at.Element != pane.Again(approved.Element) && !approved.Element.Same(at.Element):
			o.Invalidate()
			return poll.NotYet(action.FocusLost, "%s no longer has the focus, so no key was sent; observe again", o.DescribeSpot(approved))
		case at.Element == nil && pane.HasTree && !approved.Window.Active && !o.Background() && time.Since(began) < focusLag:
			o.Invalidate()
			return poll.NotYet(action.FocusLost, "%s has no focus", scene.Title(at.Window))
		}
		return o.Check(at, toKey.Checks)
	})
	if err != nil {
		return nil, err
	}
	o.takeBaseline(ctx)
	return at, nil
}
