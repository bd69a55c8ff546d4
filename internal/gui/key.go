package gui

import (
	"context"
	"encoding/json"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/poll"
	"deskbot/internal/scene"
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

type keyArgs struct {
	Keys keyNames `json:"keys" jsonschema:"one chord, such as [\"ctrl\",\"s\"] or [\"enter\"]"`
}

func (h *Hands) keyTool() action.Tool {
	tool := action.Define("key", action.Write, "Press one chord in the window that is being worked in. For text use type.",
		func(ctx context.Context, req action.Request, args keyArgs) (*action.Step, error) {
			chord, err := desktop.ParseChord(args.Keys...)
			if err != nil {
				return nil, action.Errorf(action.BadArguments, "%v", err)
			}
			step := &action.Step{Intent: action.Intent{Keys: chord, Input: true, Summary: "press " + chord.String()}}
			o, err := h.begin(ctx, req, true)
			if err != nil {
				return step, err
			}
			at, err := o.findFocus(ctx, toKey)
			if err != nil {
				return step, err
			}
			o.aimAt(&step.Intent, step.Intent.Summary+" on", at)
			step.Ready = func(ctx context.Context) (err error) {
				at, err = o.readyFocus(ctx, at)
				return err
			}
			step.Perform = func(ctx context.Context, result *action.Result) error {
				o.report(result, at)
				result.Sent = true
				return o.strike(ctx, at.window, chord)
			}
			step.Verify = func(ctx context.Context, result *action.Result, wait bool) error {
				err := o.settle(ctx, result, scene.Cause{}, wait)
				o.noteOpener(func(ctx context.Context, o *operation) error {
					if err := o.raise(ctx, at.window); err != nil {
						return err
					}
					return o.strike(ctx, at.window, chord)
				})
				return err
			}
			return step, nil
		})
	tool.Desktop = true
	return tool
}

var toKey = aim{checks: []check{answering, reachable}}

// strike presses chords one after another, each only if w still has the keyboard.
func (o *operation) strike(ctx context.Context, w desktop.Window, chords ...desktop.Chord) error {
	input, err := o.input(w)
	for _, chord := range chords {
		if err == nil {
			err = o.hasKeyboard(ctx, w)
		}
		if err == nil {
			err = holding(ctx, input, chord, func() error { return nil })
		}
	}
	return err
}

func (o *operation) hasKeyboard(ctx context.Context, w desktop.Window) error {
	if o.background() {
		return nil
	}
	all, err := o.windows(ctx)
	if err != nil {
		return err
	}
	active, found := all.First(func(w desktop.Window) bool { return w.Active })
	_, menuOpen := all.Family(w).First(scene.IsMenu)
	if active.ID == w.ID && all.Has(w.ID) || menuOpen && (!found || all.Family(w).Has(active.ID)) {
		return nil
	}
	return action.Errorf(action.FocusLost, "%s has lost the keyboard, so the keys were not sent; observe again", scene.Title(w))
}

// findFocus returns where keys would go: the focus of the job's window or of the dialog over it, even if something else
// has taken the keyboard meanwhile.
func (o *operation) findFocus(ctx context.Context, wanted aim) (at *spot, err error) {
	err = poll.Until(ctx, o.patience(), func() error {
		if err := o.enter(ctx, o.Window); err != nil {
			return err
		}
		adrift := o.Window == "" && len(o.Scope.Locks) == 0 && o.Scope.Attention.Window == 0
		if active, _ := o.now.Windows.First(func(w desktop.Window) bool { return w.Active }); adrift && active.Own {
			return denyHidden(active)
		}
		if at = o.focusSpot(); at == nil {
			return poll.NotYet(action.FocusLost, "no window is open to take keys")
		}
		return o.check(at, wanted.checks)
	})
	return at, err
}

func (o *operation) focusSpot() *spot {
	family := o.family(o.now.Windows).Where(func(w desktop.Window) bool {
		_, blocked := o.now.Windows.Blocker(w)
		return scene.Workable(w) && !blocked
	})
	if len(family) == 0 {
		return nil
	}
	w, active := family.First(func(w desktop.Window) bool { return w.Active })
	if !active {
		w = family[0]
	}
	at := &spot{window: w}
	if pane := o.now.Pane(w.ID); pane != nil {
		at.element = pane.Focus()
	}
	if top := o.now.Panes[0]; scene.IsMenu(top.Window) {
		for _, e := range top.Elements {
			if e.Role == desktop.RoleMenuItem && e.State.Has(desktop.Selected|desktop.Focused) {
				at.element = e
			}
		}
	}
	return at
}

// readyFocus gives the keyboard back to the place that was approved, and takes the baseline.
func (o *operation) readyFocus(ctx context.Context, approved *spot) (*spot, error) {
	if err := o.raise(ctx, approved.window); err != nil {
		return nil, err
	}
	var at *spot
	began := time.Now()
	err := poll.Until(ctx, o.settleLimit(), func() error {
		if err := o.refreshSteady(ctx); err != nil {
			return err
		}
		at = o.focusSpot()
		pane := o.now.Pane(approved.window.ID)
		switch {
		case at == nil || pane == nil || at.window.ID != approved.window.ID:
			return action.Errorf(action.FocusLost, "%s is no longer the one that takes keys, so none was sent; observe again",
				scene.Title(approved.window))
		case approved.element != nil && at.element != pane.Again(approved.element) && !approved.element.Same(at.element):
			o.readAt = time.Time{}
			return poll.NotYet(action.FocusLost, "%s no longer has the focus, so no key was sent; observe again", o.describeSpot(approved))
		case at.element == nil && pane.HasTree && !approved.window.Active && !o.background() && time.Since(began) < focusLag:
			o.readAt = time.Time{}
			return poll.NotYet(action.FocusLost, "%s has no focus", scene.Title(at.window))
		}
		return o.check(at, toKey.checks)
	})
	if err != nil {
		return nil, err
	}
	o.baseline(ctx)
	return at, nil
}
